#!/usr/bin/env python3
"""Trains on generated ratings with 2 GB of memory left, beside the same training in memory.

Run nothing else meanwhile: this takes all the rest of the machine's memory.
"""

from __future__ import annotations

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from programs import Cofi, Run, parser_for, report
from scarcity import disk_speed, memory_left

LEFT_MIB = 2048
GB = 1e9


@dataclass(frozen=True)
class Training:
    solver: str
    rank: int
    epochs: int
    budgets: tuple[str | None, ...]
    """None is the default budget."""


@dataclass(frozen=True)
class Shape:
    users: int
    items: int
    ratings: int
    trainings: tuple[Training, ...]


IALS = Training("ials", 128, 2, ("1G",))
SHAPES = {
    "tall": Shape(
        4_000_000, 200_000, 120_000_000, (Training("sgd", 256, 7, ("1G", None, "256M")), IALS)
    ),
    "sparse": Shape(8_000_000, 3_000_000, 40_000_000, (Training("sgd", 128, 7, ("1G",)), IALS)),
    "billion": Shape(6_000_000, 400_000, 1_000_000_000, (Training("sgd", 64, 3, (None,)),)),
}


def convert(cofi: Cofi, store: Path, shape: Shape) -> None:
    with cofi.synth(shape.users, shape.items, shape.ratings) as synth:
        run = cofi.run("convert", "-", "-o", store, stdin=synth.stdout)
    report(f"{store.stem}: generate and convert", f"{run.seconds:.0f} s, {run.peak_mib:.0f} MiB")


def train(cofi: Cofi, store: Path, training: Training, budget: str | None) -> tuple[Run, str]:
    """Returns the run and its model's digest."""
    options = ["--solver", training.solver, "--rank", training.rank, "--epochs", training.epochs]
    run = cofi.train(store, *map(str, options), *(["--memory", budget] if budget else []))
    model = store.with_suffix(".model")
    digest = cofi.run("info", model).lines[0]["digest"]
    shutil.rmtree(model)
    return run, digest


def describe(run: Run) -> str:
    read, written = (
        median(line[key] for line in run.lines) / GB for key in ("bytes_read", "bytes_written")
    )
    return (
        f"{run.epoch_seconds():.2f} s an epoch, {read:.1f} GB read, {written:.1f} GB written, "
        f"{run.seconds:.0f} s in all, {run.peak_mib:.0f} MiB"
    )


def measure(cofi: Cofi, store: Path, shape: Shape) -> None:
    short = {}
    with memory_left(LEFT_MIB):
        report(f"{store.stem}: the disk", f"{disk_speed(store.parent) / GB:.1f} GB/s")
        convert(cofi, store, shape)
        for training in shape.trainings:
            for budget in training.budgets:
                short[training, budget] = train(cofi, store, training, budget)
    for training in shape.trainings:
        name = f"{store.stem}: {training.solver}, rank {training.rank}"
        in_memory, expected = train(cofi, store, training, None)
        report(f"{name}, in memory", describe(in_memory))
        for budget in training.budgets:
            run, digest = short[training, budget]
            if digest != expected:
                raise RuntimeError(f"{name}: the budget changed the model")
            ratio = run.epoch_seconds() / in_memory.epoch_seconds()
            report(f"{name}, {budget or 'default budget'}", f"{describe(run)} ({ratio:.2f}x)")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--sets", nargs="+", choices=SHAPES, default=["tall", "sparse"])
    given = parser.parse_args()
    cofi = Cofi(given.cofi.resolve(), given.threads)
    for name in given.sets:
        with tempfile.TemporaryDirectory(dir=given.scratch) as scratch:
            measure(cofi, Path(scratch) / f"{name}.store", SHAPES[name])


if __name__ == "__main__":
    main()
