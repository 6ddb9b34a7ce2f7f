#!/usr/bin/env python3
"""Compares the ranking of ials and bpr with that of the implicit package."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import peers
from programs import Cofi, parser_for, report
from scipy import sparse

EPOCHS = 3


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
        "--split", type=Path, nargs=2, action="append", required=True, help="CSV files"
    )
    given = parser.parse_args()
    cofi = Cofi(given.cofi, given.threads)
    with tempfile.TemporaryDirectory(dir=given.scratch) as name, peers.threads(given.threads):
        for train, test in given.split:
            ranking(cofi, train, test, Path(name))


if __name__ == "__main__":
    main()
