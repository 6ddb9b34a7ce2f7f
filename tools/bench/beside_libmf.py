#!/usr/bin/env python3
"""Times cofi's SGD beside LIBMF's on generated ratings of the shape of MovieLens 25M."""

from __future__ import annotations

import itertools
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

import chart
from programs import Argument, Cofi, Libmf, compare, parser_for, report, timed
from shapes import Split

TIMED_EPOCHS = 10
USUAL_EPOCHS = 20
MOST_EPOCHS = 50
RANK = 32

Race = tuple[Callable[[], float], Callable[[], float]]  # cofi, and LIBMF


def epoch(cofi: Cofi, libmf: Libmf, data: Split, rank: int, *options: str) -> Race:
    def theirs() -> float:
        epochs = libmf.train(data.train, "-k", rank, "-t", TIMED_EPOCHS)
        return median(seconds for seconds, _ in epochs[1:])

    ours: list[Argument] = ["--rank", rank, "--epochs", TIMED_EPOCHS, *options]
    return lambda: cofi.train(data.store, *ours).epoch_seconds(), theirs


def text_to_model(cofi: Cofi, libmf: Libmf, data: Split, rank: int) -> Race:
    model = data.train.with_suffix(".libmf")
    return (
        lambda: cofi.train(data.train, "--rank", rank, "--epochs", USUAL_EPOCHS).seconds,
        lambda: timed(lambda: libmf.save(data.train, model, "-k", rank, "-t", USUAL_EPOCHS)),
    )


def tune_libmf(libmf: Libmf, data: Split) -> tuple[float, list[Argument]]:
    """Its best test RMSE at any setting and epoch, and the options that first reach it."""
    trials = []
    for rate, penalty in itertools.product([0.05, 0.1, 0.2], [0.02, 0.03, 0.04, 0.05]):
        options: list[Argument] = ["-k", RANK, "-r", rate, "-l2", penalty]
        epochs = libmf.train(data.train, *options, "-t", MOST_EPOCHS, "-p", data.test)
        rmse, count = min((float(cells[2]), int(cells[0]) + 1) for _, cells in epochs)
        trials.append((rmse, count, options))
    rmse, count, options = min(trials, key=lambda trial: trial[:2])
    return rmse, [*options, "-t", count]


def shortest_run(cofi: Cofi, data: Split, target: float) -> tuple[float, list[Argument]]:
    """The fewest epochs that reach `target` with no other setting, and their test RMSE."""
    for epochs in range(1, MOST_EPOCHS + 1):
        options: list[Argument] = ["--rank", RANK, "--epochs", epochs]
        run = cofi.train(data.store, *options, "--validate", data.test)
        if (rmse := run.lines[-1]["validation_rmse"]) <= target:
            return rmse, options
    raise SystemExit(f"cofi did not reach {target} in {MOST_EPOCHS} epochs")


def convergence(cofi: Cofi, libmf: Libmf, data: Split) -> Race:
    target, theirs = tune_libmf(libmf, data)
    reached, ours = shortest_run(cofi, data, target)
    untuned = cofi.train(data.store, "--validate", data.test).lines[-1]["validation_rmse"]
    report(f"LIBMF tuned: RMSE {target:.4f}", " ".join(map(str, theirs)))
    report(f"cofi: RMSE {reached:.4f}", " ".join(map(str, ours)))
    report(f"cofi: RMSE {untuned:.4f}", "no options")
    return (
        lambda: cofi.train(data.store, *ours).training_seconds(),
        lambda: sum(seconds for seconds, _ in libmf.train(data.train, *theirs)),
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("libmf", type=Path, help="the path of LIBMF's mf-train")
    parser.add_argument("--no-tuning", action="store_true", help="skip the race to the best RMSE")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the results in")
    given = parser.parse_args()
    cofi = Cofi(given.cofi.resolve(), given.threads)
    libmf = Libmf(given.libmf.resolve(), given.threads)
    with tempfile.TemporaryDirectory(dir=given.scratch) as scratch:
        data = Split.make(cofi, Path(scratch))
        store = cofi.run("info", data.store).lines[0]
        csr, csc = (store[key] / store["ratings"] for key in ["csr_bytes", "csc_bytes"])
        report("bytes a rating", f"CSR {csr:.2f}, CSC {csc:.2f}")
        races = {
            "An epoch at rank 32": epoch(cofi, libmf, data, 32),
            "An epoch at rank 128": epoch(cofi, libmf, data, 128),
            "An epoch at rank 32, cofi in 64 MiB": epoch(cofi, libmf, data, 32, "--memory=64M"),
            "Text file to saved model, rank 32": text_to_model(cofi, libmf, data, 32),
            "Text file to saved model, rank 128": text_to_model(cofi, libmf, data, 128),
        }
        if not given.no_tuning:
            races["Training to LIBMF's best RMSE"] = convergence(cofi, libmf, data)
        seconds = {}
        for job, (ours, theirs) in races.items():
            own, other = compare(job, ours, {"LIBMF": theirs}, given.repeats)
            seconds[job] = own, other
    if given.chart:
        title = f"22.5 million generated ratings, on {given.threads} threads"
        chart.draw(given.chart, title, seconds)


if __name__ == "__main__":
    main()
