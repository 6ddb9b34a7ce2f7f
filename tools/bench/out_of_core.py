#!/usr/bin/env python3
"""Measures time and peak memory on generated ratings that are far larger than the budget."""

import os
import subprocess
import tempfile
import threading
from pathlib import Path
from statistics import median

from programs import Cofi, Run, parser_for, report

BUDGET = ["--memory", "256M"]
EPOCHS = ["--rank", "64", "--epochs", "3"]


def convert(cofi: Cofi, store: Path, shape: tuple[int, int, int], long_ids: bool = False) -> int:
    """Pipes generated ratings into a store, and returns how many there are."""
    pad = ["awk", "-F,", r'NR > 1 { printf "user-%015d,%s,%s\n", $1, $2, $3 }']
    with cofi.synth(*shape) as synth:
        rows = (
            subprocess.Popen(pad, stdin=synth.stdout, stdout=subprocess.PIPE) if long_ids else synth
        )
        run = cofi.run("convert", "-", "-o", store, *BUDGET, stdin=rows.stdout)
        rows.wait()
    report(f"{store.stem}: generate and convert", f"{run.seconds:.1f} s, {run.peak_mib:.0f} MiB")
    return int(run.lines[0]["ratings"])


def summarise(what: str, runs: list[Run], ratings: int) -> None:
    epoch = median(run.epoch_seconds() for run in runs)
    report(
        what,
        f"{epoch:.3f} s an epoch, {epoch / ratings * 1e9:.2f} ns a rating, "
        f"{median(run.seconds for run in runs):.1f} s in all, "
        f"{max(run.peak_mib for run in runs):.0f} MiB",
    )


def evict(folder: Path) -> None:
    for path in folder.iterdir():
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def train(cofi: Cofi, store: Path, ratings: int, repeats: int) -> None:
    free, bounded, cold = [], [], []
    for _ in range(repeats):
        free.append(cofi.train(store, *EPOCHS))
        bounded.append(cofi.train(store, *EPOCHS, *BUDGET))
        evict(store)
        cold.append(cofi.train(store, *EPOCHS, *BUDGET))
        del cold[-1].lines[1:]
    summarise(f"{store.stem}: no budget", free, ratings)
    summarise(f"{store.stem}: 256M", bounded, ratings)
    summarise(f"{store.stem}: 256M, first epoch after eviction", cold, ratings)


def time_checkpoints(cofi: Cofi, store: Path, epochs: int) -> None:
    """All time outside the epochs counts against checkpoints: start-up and the final save too."""
    model, seen, done = store.with_suffix(".checkpointed"), set[str](), threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            seen.update(path.name for path in model.glob("*.factors"))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        run = cofi.run("train", store, "-o", model, "--rank", 64, "--epochs", epochs, *BUDGET)
    finally:
        done.set()
        watcher.join()
    saves = len(seen | {path.name for path in model.glob("*.factors")})
    outside = 1 - run.training_seconds() / run.seconds
    report(
        f"{store.stem}: {epochs} epochs with default checkpoints",
        f"{run.seconds:.0f} s, {saves} saves, {outside:.1%} outside the epochs",
    )


SHAPES = {
    "25M": (162_541, 59_047, 25_000_095),
    "250M": (2_000_000, 200_000, 250_000_000),
    "sparse": (8_000_000, 3_000_000, 20_000_000),
    "1000M": (6_000_000, 400_000, 1_000_000_000),
}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--sets", nargs="+", choices=SHAPES, default=["25M", "250M", "sparse"])
    parser.add_argument("--checkpoints", action="store_true", help="also time a long run on 250M")
    given = parser.parse_args()
    cofi = Cofi(given.cofi.resolve(), given.threads)
    for name in given.sets:
        with tempfile.TemporaryDirectory(dir=given.scratch) as scratch:
            store = Path(scratch) / f"{name}.store"
            ratings = convert(cofi, store, SHAPES[name], long_ids=name == "sparse")
            train(cofi, store, ratings, given.repeats)
            if name == "250M" and given.checkpoints:
                time_checkpoints(cofi, store, 100)


if __name__ == "__main__":
    main()
