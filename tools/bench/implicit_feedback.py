#!/usr/bin/env python3
"""Compares ials and bpr with the implicit package's: in speed on the 25M set, and in ranking."""

from __future__ import annotations

import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import peers
from programs import Cofi, Split, compare, parser_for, report, timed
from scipy import sparse

EPOCHS = 3


def our_epoch(cofi: Cofi, split: Split, solver: str, rank: int) -> float:
    options = ["--solver", solver, "--rank", str(rank), "--epochs", str(EPOCHS)]
    return cofi.train(split.store, *options).epoch_seconds()


def their_epoch(ratings: Any, solver: str, rank: int, threads: int) -> float:
    from implicit.cpu.bpr import BayesianPersonalizedRanking

    if solver == "ials":
        return statistics.median(peers.fit_als(ratings, rank, EPOCHS, threads)[1])

    def fit(epochs: int) -> float:
        model = BayesianPersonalizedRanking(rank, iterations=epochs, num_threads=threads)
        return timed(lambda: model.fit(ratings, False))

    return fit(2) - fit(1)


def their_ndcg(train: Path, test: Path, rank: int, epochs: int, threads: int) -> float:
    """By the package's own metric, for users who have rows on both sides."""
    from implicit.evaluation import ndcg_at_k

    parts = [pd.read_csv(path, dtype=str) for path in (train, test)]
    parts[1] = parts[1][parts[1].iloc[:, 0].isin(parts[0].iloc[:, 0])]
    rows = pd.concat(parts)
    users, items = (pd.factorize(rows.iloc[:, column])[0] for column in (0, 1))
    values = rows.iloc[:, 2].to_numpy(np.float32) if rows.shape[1] > 2 else np.ones(len(rows))
    shape = (users.max() + 1, items.max() + 1)
    known, held = (
        sparse.csr_matrix((values[part], (users[part], items[part])), shape, dtype=np.float32)
        for part in (slice(len(parts[0])), slice(len(parts[0]), None))
    )
    model, _ = peers.fit_als(known, rank, epochs, threads)
    return float(ndcg_at_k(model, known, held, K=10, show_progress=False))


def ranking(cofi: Cofi, train: Path, test: Path, folder: Path) -> None:
    def ndcg(*options: str | int) -> dict[str, Any]:
        cofi.run("train", train, "-o", folder / "m", "--force", *options)
        return cofi.run("eval", folder / "m", test).lines[0]

    usual, peer = ndcg(), their_ndcg(train, test, 100, 15, cofi.threads)
    figures = f"ials {usual['ndcg']:.4f}, bpr {ndcg('--solver', 'bpr')['ndcg']:.4f}"
    report(train.name, f"{figures}, popular {usual['popular_ndcg']:.4f}, implicit {peer:.4f}")
    for rank in (32, 128):
        ours = ndcg("--rank", rank, "--epochs", EPOCHS)["ndcg"]
        peer = their_ndcg(train, test, rank, EPOCHS, cofi.threads)
        report(f"  rank {rank}, {EPOCHS} epochs", f"ials {ours:.4f}, implicit {peer:.4f}")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument(
        "--split", type=Path, nargs=2, action="append", help="CSV files to rank on, and not time"
    )
    given = parser.parse_args()
    cofi = Cofi(given.cofi, given.threads)
    with tempfile.TemporaryDirectory(dir=given.scratch) as name, peers.threads(given.threads):
        for train, test in given.split or []:
            ranking(cofi, train, test, Path(name))
        if given.split:
            return
        split = Split.make(cofi, Path(name))
        ratings = peers.read_matrix(split.train)
        ratings.data[:] = 1
        pairs = ["convert", split.train, "-o", split.store, "--force", "--rating-column", "none"]
        subprocess.run(cofi.command(*map(str, pairs)), check=True)
        for solver, rank in (("ials", 32), ("ials", 128), ("bpr", 64)):
            compare(
                f"{solver}, an epoch at rank {rank}",
                partial(our_epoch, cofi, split, solver, rank),
                {"implicit": partial(their_epoch, ratings, solver, rank, given.threads)},
                given.repeats,
            )


if __name__ == "__main__":
    main()
