"""Runs cofi and LIBMF, and measures them the same way."""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

Argument = str | int | float | Path


@dataclass
class Run:
    """One finished command."""

    lines: list[dict[str, Any]]
    seconds: float
    peak_mib: float

    def epoch_seconds(self) -> float:
        return float(statistics.median(line["seconds"] for line in self.lines))

    def training_seconds(self) -> float:
        return float(sum(line["seconds"] for line in self.lines))


@dataclass
class Cofi:
    program: Path
    threads: int

    def command(self, *arguments: Argument) -> list[str]:
        return [str(self.program), *map(str, arguments), "--threads", str(self.threads), "--quiet"]

    def run(self, *arguments: Argument, stdin: IO[bytes] | None = None) -> Run:
        # GNU time forks from a small process, so the peak is not this interpreter's.
        with tempfile.NamedTemporaryFile("r") as peak:
            command = ["time", "-f", "%M", "-o", peak.name, *self.command(*arguments, "--json")]
            began = time.perf_counter()
            done = subprocess.run(command, stdin=stdin, stdout=subprocess.PIPE, check=True)
            seconds = time.perf_counter() - began
            lines = [json.loads(line) for line in done.stdout.splitlines()]
            return Run(lines, seconds, int(peak.read()) / 1024)

    def train(self, data: Path, *options: Argument) -> Run:
        return self.run("train", data, "-o", data.with_suffix(".model"), "--force", *options)

    def synth(self, users: int, items: int, ratings: int) -> subprocess.Popen[bytes]:
        command = self.command("synth", "--users", users, "--items", items, "--ratings", ratings)
        return subprocess.Popen(command, stdout=subprocess.PIPE)


@dataclass
class Libmf:
    program: Path
    threads: int

    def train(self, data: Path, *options: Argument) -> list[tuple[float, list[str]]]:
        """For each epoch, its seconds and the cells of its line. LIBMF flushes after each."""
        command = [self.program, "-s", self.threads, *options, data, "/dev/null"]
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as peer:
            assert peer.stdout is not None
            stamped = [(time.perf_counter(), line.split()) for line in peer.stdout][1:]
        if peer.returncode != 0:
            raise subprocess.CalledProcessError(peer.returncode, peer.args)
        # Nothing marks the start of the first epoch, so it counts as free.
        return [(now - last, cells) for (last, _), (now, cells) in pairwise(stamped[:1] + stamped)]

    def save(self, data: Path, model: Path | None, *options: Argument) -> None:
        command = [self.program, "-s", self.threads, *options, data, *([model] if model else [])]
        subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--cofi", type=Path, default=Path("build/cofi"))
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3, help="runs behind each median")
    parser.add_argument("--scratch", type=Path, help="where generated data goes")
    return parser


def report(what: str, figure: str) -> None:
    print(f"{what:<46} {figure}", flush=True)


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def medians(measures: list[Callable[[], float]], repeats: int) -> list[float]:
    """Of interleaved runs."""

    def after_a_pause(measure: Callable[[], float]) -> float:
        time.sleep(0.2)  # the last one's threads may still be spinning
        return measure()

    runs = [[after_a_pause(measure) for measure in measures] for _ in range(repeats)]
    return [statistics.median(column) for column in zip(*runs, strict=True)]


def compare(
    what: str, ours: Callable[[], float], theirs: dict[str, Callable[[], float]], repeats: int
) -> list[float]:
    own, *others = medians([ours, *theirs.values()], repeats)
    ratios = (f"{name} {s:.3g} s ({s / own:.2f}x)" for name, s in zip(theirs, others, strict=True))
    report(what, ", ".join([f"cofi {own:.3g} s", *ratios]))
    return [own, *others]
