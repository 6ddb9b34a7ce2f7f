#!/usr/bin/env python3
"""Times cg on the textbook's exercise beside SciPy, which must be installed."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import peers
from programs import Cofi, compare, parser_for, report, timed
from scipy import io, optimize


def scipy_seconds(exercise: Path, rank: int = 10, penalty: float = 10) -> float:
    """Conjugate gradient on the dense formula, with each item's mean taken out."""
    matrices = io.loadmat(exercise)
    rated = matrices["R"].astype(float)
    centred = matrices["Y"] - (matrices["Y"] * rated).sum(1, keepdims=True) / rated.sum(1)[:, None]

    def cost_and_gradient(flat: Any) -> tuple[float, Any]:
        x, theta = np.split(flat.reshape(-1, rank), [len(rated)])
        errors = (x @ theta.T - centred) * rated
        gradient = np.vstack([errors @ theta, errors.T @ x]).ravel() + penalty * flat
        return (np.vdot(errors, errors) + penalty * flat @ flat) / 2, gradient

    start = np.random.default_rng(1).standard_normal(sum(rated.shape) * rank)
    return timed(lambda: optimize.minimize(cost_and_gradient, start, jac=True, method="CG"))


def on_the_exercise(cofi: Cofi, exercise: Path, folder: Path, repeats: int) -> None:
    def train(solver: str) -> Any:
        options = ["--model", "item-mean", "--rank", "10", "--lambda", "10", "--solver", solver]
        return cofi.run("train", exercise, "-o", folder / "exercise", "--force", *options)

    for solver in ("cg", "als"):
        last = train(solver).lines[-1]
        report(f"exercise, {solver}", f"J = {last['cost']:.2f} after {last['epoch']} epochs")
    compare(
        "exercise, cg as a whole command",
        lambda: train("cg").seconds,
        {"SciPy": lambda: scipy_seconds(exercise)},
        repeats,
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("exercise", type=Path, help="ex8_movies.mat")
    given = parser.parse_args()
    cofi = Cofi(given.cofi, given.threads)
    with tempfile.TemporaryDirectory(dir=given.scratch) as name, peers.threads(given.threads):
        on_the_exercise(cofi, given.exercise, Path(name), given.repeats)


if __name__ == "__main__":
    main()
