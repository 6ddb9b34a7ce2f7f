#!/usr/bin/env python3
"""Measures an update with 1% new ratings beside converting and training again."""

from __future__ import annotations

import subprocess
import tempfile
from pathlib import Path

from programs import Cofi, compare, parser_for, report
from shapes import Split

CHAIN = 20

# For awk: a number from 0 to 99 for each row. Users' ids must be numbers.
WAYS = {"at random": "int(100 * rand())", "as new users": "$1 * 37 % 100"}


def hold_back(ratings: Path, way: str, parts: int, folder: Path) -> tuple[Path, list[Path]]:
    """Divides the ratings into `parts` hundredths, and the rest."""
    script = f'{{ n = {WAYS[way]}; print > (folder "/part-" (n < {parts} ? n : "rest")) }}'
    subprocess.run(["awk", "-F[, \t]", "-v", f"folder={folder}", script, ratings], check=True)
    return folder / "part-rest", [folder / f"part-{n}" for n in range(parts)]


def measure(cofi: Cofi, train: Path, test: Path, folder: Path, repeats: int) -> None:
    store, old, new, again = (folder / name for name in ("store", "old", "new", "again"))

    def retrain() -> float:
        converting = cofi.run("convert", train, "-o", store, "--force")
        return converting.seconds + cofi.run("train", store, "-o", again, "--force").seconds

    def update(model: Path, ratings: Path) -> float:
        return cofi.run("update", model, ratings, "-o", new, "--force").seconds

    def report_error(what: str) -> None:
        ours, theirs = (cofi.run("eval", model, test).lines[-1]["rmse"] for model in (new, again))
        report(what, f"RMSE {ours:.4f}, retrained {theirs:.4f} ({ours / theirs - 1:+.2%})")

    def in_one_step(way: str) -> None:
        what = f"{train.name}, 1% {way}"
        rest, (part,) = hold_back(train, way, 1, folder)
        cofi.run("train", rest, "-o", old, "--force")
        compare(what, lambda: update(old, part), {"retraining": retrain}, repeats)
        report_error(what)

    def in_a_chain(way: str) -> None:
        rest, parts = hold_back(train, way, CHAIN, folder)
        cofi.run("train", rest, "-o", new, "--force")
        for part in parts:
            update(new, part)
        report_error(f"{train.name}, {CHAIN} times 1% {way}")

    for way in WAYS:
        in_one_step(way)
        in_a_chain(way)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument(
        "--split",
        nargs=2,
        type=Path,
        metavar=("TRAIN", "TEST"),
        help="ratings without a header, in place of the generated 25M",
    )
    given = parser.parse_args()
    cofi = Cofi(given.cofi, given.threads)
    with tempfile.TemporaryDirectory(dir=given.scratch) as name:
        if not given.split:
            split = Split.make(cofi, Path(name))
            given.split = split.train, split.test
        train, test = given.split
        measure(cofi, train, test, Path(name), given.repeats)


if __name__ == "__main__":
    main()
