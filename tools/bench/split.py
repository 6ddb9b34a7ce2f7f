#!/usr/bin/env python3
"""Times the three ways of splitting beside pandas, which must be installed."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from programs import Cofi, compare, parser_for, timed

FRACTION = 0.1
LEFT_OUT = 5

# pandas is spared the search for repeated pairs, and the sync.
Choice = Callable[[Any], Any]


def at_random(rows: Any) -> Any:
    return rows.index.isin(rows.sample(frac=FRACTION, random_state=1).index)


def latest(rows: Any) -> Any:
    return rows["time"] > rows["time"].quantile(1 - FRACTION)


def latest_of_each_user(rows: Any) -> Any:
    times = rows.groupby("user")["time"]
    place = times.rank(method="first", ascending=False)
    return (place <= LEFT_OUT) & (place < times.transform("size"))


WAYS: dict[str, tuple[str, Choice]] = {
    "random": (f"--test-fraction {FRACTION}", at_random),
    "time": (f"--by time --test-fraction {FRACTION}", latest),
    "leave-out": (f"--by time --leave-out {LEFT_OUT}", latest_of_each_user),
}


def make_timed_ratings(cofi: Cofi, path: Path) -> None:
    """Of the shape of MovieLens 25M, with times drawn evenly from 1996 to 2019."""
    script = 'NR == 1 { print $0 ",time"; next } { printf "%s,%d\\n", $0, 8.2e8 + rand() * 7.5e8 }'
    with cofi.synth(162_541, 59_047, 25_000_095) as synth, path.open("wb") as out:
        subprocess.run(["awk", script], stdin=synth.stdout, stdout=out, check=True)


def measure(cofi: Cofi, ratings: Path, way: str, repeats: int) -> None:
    options, choose = WAYS[way]
    train, test = ratings.with_name("train.csv"), ratings.with_name("test.csv")

    def with_pandas() -> None:
        rows = pd.read_csv(ratings)
        tested = choose(rows)
        rows[~tested].to_csv(train, index=False)
        rows[tested].to_csv(test, index=False)

    compare(
        f"split, {way}",
        lambda: cofi.run(
            "split", ratings, "--train", train, "--test", test, *options.split()
        ).seconds,
        {"pandas": lambda: timed(with_pandas)},
        repeats,
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--way", choices=WAYS, help="only this one")
    given = parser.parse_args()
    cofi = Cofi(given.cofi, given.threads)
    with tempfile.TemporaryDirectory(dir=given.scratch) as name:
        ratings = Path(name) / "ratings.csv"
        make_timed_ratings(cofi, ratings)
        for way in [given.way] if given.way else WAYS:
            measure(cofi, ratings, way, given.repeats)


if __name__ == "__main__":
    main()
