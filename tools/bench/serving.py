#!/usr/bin/env python3
"""Times recommend, similar and predict beside implicit and LIBMF, on the 25M set."""

from __future__ import annotations

import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import peers
from programs import Cofi, Split, compare, parser_for, report, timed

PEER_USERS = 20_000  # the peer's time for all users is scaled up from so many


def whole_command(cofi: Cofi, *arguments: str | int | Path) -> float:
    command = cofi.command(*arguments)
    return timed(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))


def one_user(cofi: Cofi, model: Path, what: str) -> None:
    seconds = [whole_command(cofi, "recommend", model, "--user", user) for user in range(1, 22)]
    report(f"recommend --user, {what}", f"{1000 * statistics.median(seconds):.1f} ms")


def all_users(cofi: Cofi, split: Split, rank: int, repeats: int) -> None:
    ratings = peers.read_matrix(split.train)
    peer, _ = peers.fit_als(ratings, rank, 1, cofi.threads)
    users = np.arange(1, PEER_USERS + 1)
    model = split.store.with_suffix(".model")
    scale = (ratings.shape[0] - 1) / PEER_USERS
    theirs = {"implicit": lambda: scale * timed(lambda: peer.recommend(users, ratings[users], 10))}
    for solver, order in (("ials", "score"), ("sgd", "rating"), ("sgd", "score")):
        cofi.train(split.store, "--rank", rank, "--solver", solver, "--epochs", 5)
        ours = partial(whole_command, cofi, "recommend", model, "--all", "--by", order)
        compare(f"recommend --all, {solver} by {order}, rank {rank}", ours, theirs, repeats)


def predictions(cofi: Cofi, split: Split, peer: Path, repeats: int) -> None:
    model = split.store.with_suffix(".model")
    text, out = split.store.with_suffix(".libmf"), split.store.with_suffix(".out")
    subprocess.run(cofi.command("export", model, "--format", "libmf", "-o", text), check=True)
    command = [peer, split.test, text, out]
    compare(
        "predict, 2.5M pairs",
        lambda: whole_command(cofi, "predict", model, split.test, "-o", out),
        {"LIBMF": lambda: timed(lambda: subprocess.run(command, capture_output=True, check=True))},
        repeats,
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("mf_predict", type=Path, help="LIBMF's program")
    parser.add_argument("--ranks", type=int, nargs="*", default=[128, 32])
    parser.add_argument("--tenfold", action="store_true", help="also a model ten times the size")
    given = parser.parse_args()
    cofi = Cofi(given.cofi, given.threads)
    with tempfile.TemporaryDirectory(dir=given.scratch) as name, peers.threads(given.threads):
        split = Split.make(cofi, Path(name))
        model = split.store.with_suffix(".model")
        for rank in given.ranks:
            all_users(cofi, split, rank, given.repeats)
        cofi.train(split.store)
        predictions(cofi, split, given.mf_predict, given.repeats)
        one_user(cofi, model, "25M")
        report("similar --item", f"{whole_command(cofi, 'similar', model, '--item', 1):.3g} s")
        if given.tenfold:
            with cofi.synth(1_625_410, 590_470, 250_000_000) as synth:
                cofi.run("train", "-", "-o", model, "--force", "--epochs", 3, stdin=synth.stdout)
            one_user(cofi, model, "250M")


if __name__ == "__main__":
    main()
