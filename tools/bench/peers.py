"""The peers that come as Python packages, set up as their documentation advises."""

from __future__ import annotations

import contextlib
import io
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from programs import timed
from scipy import sparse
from threadpoolctl import threadpool_limits

SAMPLE_SCORES = 5 * 10**8  # a peer's time for all lists is scaled up from about so many scores


def threads(count: int) -> Any:
    return threadpool_limits(count)


def read_matrix(path: Path, shape: tuple[int, int] | None = None) -> Any:
    """Users by items, from rows of two whole numbers and a rating with blanks between them."""
    rows = pd.read_csv(path, sep=" ", header=None)
    return sparse.csr_matrix((rows[2].to_numpy(np.float32), (rows[0], rows[1])), shape)


def pandas_convert(csv: Path) -> None:
    rows = pd.read_csv(csv)
    places = pd.factorize(rows.user)[0], pd.factorize(rows.item)[0]
    sparse.coo_matrix((rows.rating, places)).tocsr().tocsc()


def duckdb_seconds(count: int, untimed: list[str], statements: list[str]) -> float:
    import duckdb

    with duckdb.connect(config={"threads": count}) as database:
        for statement in ["SET enable_progress_bar = false", *untimed]:
            database.execute(statement)
        return timed(lambda: [database.execute(statement) for statement in statements])


def fit_als(ratings: Any, rank: int, epochs: int, count: int) -> tuple[Any, list[float]]:
    """The implicit package's model, and the seconds of each of its epochs."""
    from implicit.cpu.als import AlternatingLeastSquares

    seconds: list[float] = []
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(rank, iterations=epochs, num_threads=count, random_state=1)
        model.fit(ratings, False, lambda _epoch, elapsed, _loss: seconds.append(elapsed))
    return model, seconds


def bpr_epoch(ratings: Any, rank: int, count: int) -> float:
    from implicit.cpu.bpr import BayesianPersonalizedRanking

    seconds: list[float] = []
    model = BayesianPersonalizedRanking(rank, iterations=1, num_threads=count)
    model.fit(ratings, False, lambda _epoch, elapsed, *_: seconds.append(elapsed))
    return seconds[0]


def shared_raters(ratings: Any, count: int) -> float:
    """Each item's neighbours by their shared raters, which a shrunk cosine has to count too."""
    from implicit.nearest_neighbours import CosineRecommender

    with warnings.catch_warnings(action="ignore"):  # of a conversion that it makes itself
        return timed(lambda: CosineRecommender(10, count).fit(ratings.astype(float), False))


def myfm_sweep(ratings: Any, rank: int) -> float:
    from myfm import MyFMRegressor

    rows = ratings.tocoo()
    stamps: list[float] = []
    sides = [
        sparse.identity(n, format="csr")[at] for n, at in zip(rows.shape, rows.coords, strict=True)
    ]

    def stamp(*_: object) -> tuple[bool, None]:
        stamps.append(time.perf_counter())
        return False, None

    with contextlib.redirect_stderr(io.StringIO()):
        MyFMRegressor(rank).fit(
            sparse.hstack(sides, "csr"),
            rows.data.astype(float),
            n_iter=2,
            n_kept_samples=1,
            group_shapes=list(rows.shape),
            callback=stamp,
        )
    return stamps[1] - stamps[0]


def graphblas_gradient(ratings: Any, rank: int, count: int) -> float:
    """The masked product, and the two multiplies that give the gradient."""
    import graphblas as gb

    gb.ss.config["nthreads"] = count
    known = gb.io.from_scipy_sparse(ratings)
    theta, x = (
        gb.Matrix.from_dense(np.random.default_rng(1).random((rows, rank), dtype=np.float32))
        for rows in ratings.shape
    )

    def cost_and_gradient() -> None:
        predicted = theta.mxm(x.T).new(mask=known.S)
        residuals = predicted.ewise_mult(known, gb.binary.minus).new()
        residuals.mxm(x).new().wait()
        residuals.T.mxm(theta).new().wait()

    return timed(cost_and_gradient)


def scaled_up(rows: Any, targets: int, lists: Callable[[Any], object]) -> float:
    """The seconds that `lists` would take for all `rows`, from an even sample of them."""
    sample = rows[:: max(1, len(rows) * targets // SAMPLE_SCORES)]
    return timed(lambda: lists(sample)) * len(rows) / len(sample)
