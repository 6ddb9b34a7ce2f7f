"""What the survey's cases share for one shape: its files, the programs, and what peers hold."""

from __future__ import annotations

import itertools
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import cofi
import pandas as pd
import peers
from programs import Argument, Cofi, Libmf, timed
from shapes import SHAPES, Split, as_csv

Measure = Callable[[], float]


@dataclass
class Case:
    """One job. Each way of doing it returns its seconds."""

    name: str
    program: Callable[[list[str]], float]  # takes further options
    python: Measure | None = None
    peers: dict[str, Measure] = field(default_factory=dict)


def stopwatch(work: Callable[[], object]) -> Measure:
    return lambda: timed(work)


class Bench:
    def __init__(self, program: Cofi, libmf: Libmf, folder: Path, name: str) -> None:
        self.program, self.libmf, self.threads = program, libmf, program.threads
        self.name, self.shape = name, SHAPES[name]
        self.split = Split.make(program, folder, name)
        self.train, self.test = (as_csv(p, self.shape) for p in (self.split.train, self.split.test))
        self.frame, self.test_frame = pd.read_csv(self.train), pd.read_csv(self.test)
        self.store = self.path("data")
        program.run("convert", self.train, "-o", self.store, "--force")

    def path(self, kind: str) -> Path:
        return self.train.with_name(f"{self.name}.{kind}")

    def command(self, *arguments: Argument) -> Callable[[list[str]], float]:
        def run(options: list[str]) -> float:
            command = self.program.command(*arguments, *options)
            return timed(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))

        return run

    def model(self, solver: str = "sgd", rank: int = 32) -> Path:
        path = self.path(f"{solver}{rank}")
        if not path.exists():
            options: list[Argument] = ["--solver", solver, "--rank", rank, "--epochs", 5]
            self.program.run("train", self.store, "-o", path, *options)
        return path

    def loaded(self, solver: str = "sgd", rank: int = 32) -> Any:
        return cofi.load(self.model(solver, rank))

    def head(self, rows: int) -> Path:
        """The first test rows."""
        with self.test.open() as test, self.path("head.csv").open("w") as head:
            head.writelines(itertools.islice(test, 1 + rows))
        return self.path("head.csv")

    def matrix_of(self, rows: Path) -> Any:
        return peers.read_matrix(rows, (self.shape.users + 1, self.shape.items + 1))

    @cached_property
    def matrix(self) -> Any:
        return self.matrix_of(self.split.train)

    @cached_property
    def pattern(self) -> Any:
        pattern = self.matrix.copy()
        pattern.data[:] = 1
        return pattern
