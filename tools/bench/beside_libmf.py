#!/usr/bin/env python3
"""Times cofi's SGD beside LIBMF's on generated ratings of the shape of MovieLens 25M."""

import itertools
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from programs import Argument, Cofi, Libmf, compare, parser_for, report, timed
from shapes import Split

TIMED_EPOCHS = 10
MOST_EPOCHS = 50
RANK = 32


def compare_epochs(cofi: Cofi, libmf: Libmf, data: Split, repeats: int) -> None:
    cases: list[tuple[int, list[str]]] = [(32, []), (128, []), (32, ["--memory", "64M"])]
    for rank, options in cases:
        ours, theirs, peak = [], [], 0.0
        for _ in range(repeats):
            run = cofi.train(data.store, "--rank", rank, "--epochs", TIMED_EPOCHS, *options)
            ours.append(run.epoch_seconds())
            peak = max(peak, run.peak_mib)
            epochs = libmf.train(data.train, "-k", rank, "-t", TIMED_EPOCHS)
            theirs.append(median(seconds for seconds, _ in epochs[1:]))
        report(
            " ".join([f"epoch at rank {rank}", *options]),
            f"cofi {median(ours):.3f} s ({peak:.0f} MiB), LIBMF {median(theirs):.3f} s: "
            f"{median(theirs) / median(ours):.2f}x",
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


def compare_convergence(cofi: Cofi, libmf: Libmf, data: Split, repeats: int) -> None:
    target, their_options = tune_libmf(libmf, data)
    reached, our_options = shortest_run(cofi, data, target)
    report(f"LIBMF tuned: RMSE {target:.4f}", " ".join(map(str, their_options)))
    report(f"cofi: RMSE {reached:.4f}", " ".join(map(str, our_options)))
    compare(
        "training time to LIBMF's best RMSE",
        lambda: cofi.train(data.store, *our_options).training_seconds(),
        {"LIBMF": lambda: sum(seconds for seconds, _ in libmf.train(data.train, *their_options))},
        repeats,
    )
    untuned = cofi.train(data.store, "--validate", data.test)
    report("cofi with no options", f"RMSE {untuned.lines[-1]['validation_rmse']:.4f}")


def compare_commands(cofi: Cofi, libmf: Libmf, data: Split, rank: int, repeats: int) -> None:
    save = partial(libmf.save, data.train, data.train.with_suffix(".libmf"), "-k", rank, "-t", 20)
    compare(
        f"text to saved model, rank {rank}, 20 epochs",
        lambda: cofi.train(data.train, "--rank", rank, "--epochs", 20).seconds,
        {"LIBMF": lambda: timed(save)},
        repeats,
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("libmf", type=Path, help="the path of LIBMF's mf-train")
    parser.add_argument("--no-tuning", action="store_true", help="leave out the race to the best RMSE")
    given = parser.parse_args()
    cofi, libmf = (
        Cofi(given.cofi.resolve(), given.threads),
        Libmf(given.libmf.resolve(), given.threads),
    )
    with tempfile.TemporaryDirectory(dir=given.scratch) as scratch:
        data = Split.make(cofi, Path(scratch))
        store = cofi.run("info", data.store).lines[0]
        csr, csc = (store[key] / store["ratings"] for key in ["csr_bytes", "csc_bytes"])
        report("bytes a rating", f"CSR {csr:.2f}, CSC {csc:.2f}")
        compare_epochs(cofi, libmf, data, given.repeats)
        for rank in (32, 128):
            compare_commands(cofi, libmf, data, rank, given.repeats)
        if not given.no_tuning:
            compare_convergence(cofi, libmf, data, given.repeats)


if __name__ == "__main__":
    main()
