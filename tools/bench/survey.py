#!/usr/bin/env python3
"""Times every command and solver on several shapes, in three ways, beside the best peer for each.

The ways are the program, the program under a tight budget, and the Python package. Each line gives
their seconds, then the peer's, and how many times faster than it each way is.
"""

from __future__ import annotations

import logging
import math
import re
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import peers
from bench import Bench, Case, Measure
from cases import GROUPS
from programs import Cofi, Libmf, medians, parser_for, report
from shapes import SHAPES


def within(budget: str, case: Case) -> float:
    try:
        return case.program(["--memory", budget])
    except subprocess.CalledProcessError:
        return math.nan  # the program has said what it needs


def figure(number: float, unit: str = "") -> str:
    return f"{'-' if math.isnan(number) else f'{number:.3g}{unit}':>10}"


def measure(bench: Bench, case: Case, with_peers: bool, repeats: int) -> None:
    theirs = case.peers if with_peers else {}
    ways: list[Measure] = [
        partial(case.program, []),
        partial(within, bench.shape.tight_budget, case),
        case.python or (lambda: math.nan),
    ]
    seconds = medians([*ways, *theirs.values()], repeats)
    ours, line = seconds[: len(ways)], ""
    if theirs:
        best, name = min(zip(seconds[len(ways) :], theirs, strict=True))
        line = figure(best) + "".join(figure(best / own, "x") for own in ours) + f"  {name}"
    report(f"{bench.name}: {case.name}", "".join(map(figure, ours)) + line)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("libmf", type=Path, help="LIBMF's mf-train, with mf-predict beside it")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--only", default="", help="the jobs that match this regular expression")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the data for further runs")
    given = parser.parse_args()
    program = Cofi(given.cofi.resolve(), given.threads)
    libmf = Libmf(given.libmf.resolve(), given.threads)
    logging.getLogger("cofi").setLevel("ERROR")
    report("", "".join(f"{title:>10}" for title in ("program", "budget", "Python", "peer")))
    for name in given.shapes:
        with tempfile.TemporaryDirectory(dir=given.scratch) as scratch, peers.threads(
            given.threads
        ):
            bench = Bench(program, libmf, given.keep or Path(scratch), name)
            for case in (case for group in GROUPS for case in group(bench)):
                if re.search(given.only, case.name):
                    measure(bench, case, not given.no_peers, given.repeats)


if __name__ == "__main__":
    main()
