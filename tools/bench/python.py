#!/usr/bin/env python3
"""Times the Python package beside the program. It and pandas must be installed."""

from __future__ import annotations

import logging
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import cofi
import numpy as np
import pandas as pd
from programs import Argument, Cofi, compare, parser_for, report, timed


def run_plainly(program: Cofi, *arguments: Argument) -> float:
    """The seconds of a command that writes CSV, which is quicker than JSON."""
    return timed(lambda: subprocess.run(program.command(*arguments), check=True))


def compare_reading(program: Cofi, frame: Any, csv: Path, repeats: int) -> None:
    store = csv.with_suffix(".store")
    compare(
        f"convert, {frame.dtypes.iloc[0]} ids",
        lambda: timed(lambda: cofi.convert(frame, store, force=True, threads=program.threads)),
        {"the program": lambda: program.run("convert", csv, "-o", store, "--force").seconds},
        repeats,
    )


def compare_training(program: Cofi, frame: Any, csv: Path, repeats: int) -> None:
    digests = set()

    def train() -> None:
        model = cofi.train(frame, csv.with_suffix(".ours"), force=True, threads=program.threads)
        digests.add(model.info["digest"])

    def train_after_blas() -> float:
        square = np.random.default_rng(1).random((2000, 2000))
        np.linalg.cholesky(square @ square.T + np.eye(len(square)))
        return timed(train)

    compare(
        "train, from a DataFrame",
        lambda: timed(train),
        {"the program": lambda: program.train(csv).seconds, "after BLAS": train_after_blas},
        repeats,
    )
    digests.add(cofi.info(csv.with_suffix(".model"))["digest"])
    report("distinct digests of those runs", str(len(digests)))


def compare_lists(program: Cofi, path: Path, repeats: int) -> None:
    compare(
        "recommend 10 items to every user",
        lambda: timed(lambda: cofi.load(path).recommend(threads=program.threads)),
        {
            "the program": lambda: run_plainly(
                program, "recommend", path, "--all", "-o", "/dev/null"
            )
        },
        repeats,
    )


def main() -> None:
    given = parser_for(__doc__).parse_args()
    program = Cofi(given.cofi, given.threads)
    logging.getLogger("cofi").setLevel("ERROR")
    with tempfile.TemporaryDirectory(dir=given.scratch) as name:
        csv = Path(name, "25m.csv")
        shape = ["--users", "162541", "--items", "59047", "--ratings", "25000095"]
        run_plainly(program, "synth", *shape, "-o", csv)
        frame = pd.read_csv(csv)
        compare_training(program, frame, csv, given.repeats)
        compare_lists(program, csv.with_suffix(".model"), given.repeats)
        compare_reading(program, frame, csv, given.repeats)
        for kind in ("category", "str"):
            ids = dict.fromkeys(frame.columns[:2], kind)
            compare_reading(program, pd.read_csv(csv, dtype=ids), csv, given.repeats)


if __name__ == "__main__":
    main()
