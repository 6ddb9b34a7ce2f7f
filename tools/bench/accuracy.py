#!/usr/bin/env python3
"""Measures each solver's test RMSE and time, what folding in costs, and bayes beside myFM."""

from __future__ import annotations

import io
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from programs import Cofi, parser_for, report, timed

COLUMNS = ["user", "item", "rating"]


def read_rows(cofi: Cofi, path: Path, folder: Path) -> Any:
    cofi.run("convert", path, "-o", folder / "data", "--force")
    text = subprocess.check_output(cofi.command("export", folder / "data"))
    return pd.read_csv(io.BytesIO(text), dtype={"user": str, "item": str})


def table_of(cofi: Cofi, *arguments: str | int | Path) -> Any:
    text = subprocess.check_output(cofi.command(*arguments))
    return pd.read_csv(io.BytesIO(text), dtype={"user": str, "item": str})


def fold_in_rmse(cofi: Cofi, train: Any, test: Any, solver: str, folder: Path) -> float:
    """Pooled, with each tenth of the users left out in turn."""
    tenth = {user: n % 10 for n, user in enumerate(sorted(set(train.user) | set(test.user)))}
    model, errors = folder / "part", []
    for left_out in range(10):
        is_new, rows = train.user.map(tenth) == left_out, test[test.user.map(tenth) == left_out]
        for name, part in (("old", train[~is_new]), ("new", train[is_new])):
            part.to_csv(folder / name, index=False)
        cofi.run("train", folder / "old", "-o", model, "--force", "--solver", solver)
        options = ["--ratings", str(folder / "new"), "--by", "rating", "-n", "1000000"]
        lists = table_of(cofi, "recommend", model, *options)
        scores = rows.merge(lists, "left", ["user", "item"])
        # A list has no place for an unseen item, which gets the user's mean score.
        unseen = scores.user.map(lists.groupby("user").score.mean()).fillna(train.rating.mean())
        errors.append(
            scores.score.fillna(unseen).clip(*train.rating.agg(["min", "max"])) - scores.rating
        )
    return float(np.sqrt((pd.concat(errors) ** 2).mean()))


def beside_myfm(cofi: Cofi, train: Any, test: Any, paths: list[Path], folder: Path) -> None:
    from myfm import MyFMRegressor
    from sklearn.preprocessing import OneHotEncoder

    encoder = OneHotEncoder(handle_unknown="ignore")
    known = encoder.fit_transform(train[COLUMNS[:2]])
    peer, values = MyFMRegressor(rank=32), train.rating.to_numpy(float, copy=True)
    groups = [len(ids) for ids in encoder.categories_]
    seconds = timed(lambda: peer.fit(known, values, n_iter=50, group_shapes=groups))
    predicted = peer.predict(encoder.transform(test[COLUMNS[:2]])).clip(
        *train.rating.agg(["min", "max"])
    )
    target = float(np.sqrt(((predicted - test.rating) ** 2).mean()))
    report("  myFM, 50 sweeps", f"{target:.4f} in {seconds:.3g} s")
    for epochs in range(4, 51):
        options = ["--force", "--solver", "bayes", "--epochs", str(epochs)]
        run = cofi.run("train", paths[0], "-o", folder / "m", *options)
        rmse = cofi.run("eval", folder / "m", paths[1]).lines[0]["rmse"]
        if rmse <= target:
            report(f"  bayes, {epochs} sweeps", f"{rmse:.4f} in {run.seconds:.3g} s")
            return


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--split", type=Path, nargs=2, action="append", required=True)
    parser.add_argument("--solvers", nargs="+", default=["sgd", "als", "cg", "bayes"])
    parser.add_argument("--fold-in", action="store_true")
    parser.add_argument("--myfm", action="store_true")
    given = parser.parse_args()
    cofi = Cofi(given.cofi, given.threads)
    with tempfile.TemporaryDirectory(dir=given.scratch) as name:
        folder = Path(name)
        for paths in given.split:
            train, test = (read_rows(cofi, path, folder) for path in paths)
            for solver in given.solvers:
                run = cofi.run("train", paths[0], "-o", folder / "m", "--force", "--solver", solver)
                found = cofi.run("eval", folder / "m", paths[1]).lines[0]
                figures = (
                    f"{found['rmse']:.4f} in {run.seconds:.3g} s (biases {found['bias_rmse']:.4f})"
                )
                if given.fold_in:
                    folded = fold_in_rmse(cofi, train, test, solver, folder)
                    figures += f", folded in {folded:.4f} ({folded / found['rmse'] - 1:+.2%})"
                report(f"{paths[0].name}, {solver}", figures)
            if given.myfm:
                beside_myfm(cofi, train, test, paths, folder)


if __name__ == "__main__":
    main()
