#!/usr/bin/env python3
"""Times processes beside threads on this machine, and measures what each holds and what moves."""

from __future__ import annotations

import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from programs import Argument, Cofi, compare, parser_for, report
from shapes import Split

MPIRUN = (
    "mpirun --allow-run-as-root --host localhost --oversubscribe --bind-to none "
    "--mca plm isolated --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader"
)


@dataclass
class Team(Cofi):
    """Its runs give the peak of the largest process."""

    processes: int

    def command(self, *arguments: Argument) -> list[str]:
        return [*MPIRUN.split(), "-n", str(self.processes), *super().command(*arguments)]


def beside_threads(cofi: Cofi, store: Path, rank: int, repeats: int) -> None:
    team = Team(cofi.program, 1, cofi.threads)
    compare(
        f"rank {rank}, an epoch on {team.processes} processes",
        lambda: team.train(store, "--rank", rank).epoch_seconds(),
        {"as threads": lambda: cofi.train(store, "--rank", rank).epoch_seconds()},
        repeats,
    )
    compare(
        f"rank {rank}, the whole command",
        lambda: team.train(store, "--rank", rank).seconds,
        {"as threads": lambda: cofi.train(store, "--rank", rank).seconds},
        repeats,
    )


def traffic(cofi: Cofi, store: Path, processes: int) -> None:
    run = Team(cofi.program, 1, processes).train(store)
    moved = statistics.mean(line.get("bytes_moved", 0) for line in run.lines)
    digest = cofi.run("info", store.with_suffix(".model")).lines[0]["digest"]
    report(
        f"rank 32, -n {processes}",
        f"{moved / 1e6:.0f} MB an epoch, peak {run.peak_mib:.0f} MiB, digest {digest[:8]}",
    )


def main() -> None:
    given = parser_for(__doc__).parse_args()
    cofi = Cofi(given.cofi, given.threads)
    with tempfile.TemporaryDirectory(dir=given.scratch) as name:
        store = Split.make(cofi, Path(name)).store
        for rank in (32, 128):
            beside_threads(cofi, store, rank, given.repeats)
        for processes in range(1, 5):
            traffic(cofi, store, processes)


if __name__ == "__main__":
    main()
