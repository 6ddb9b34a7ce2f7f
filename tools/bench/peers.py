"""The peers that come as Python packages, set up as their documentation advises."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits


def threads(count: int) -> Any:
    return threadpool_limits(count)


def read_matrix(path: Path) -> Any:
    """Users by items, from rows of two whole numbers and a rating with blanks between them."""
    rows = pd.read_csv(path, sep=" ", header=None)
    return sparse.csr_matrix((rows[2].to_numpy(np.float32), (rows[0], rows[1])))


def fit_als(ratings: Any, rank: int, epochs: int, count: int) -> tuple[Any, list[float]]:
    """The implicit package's model, and the seconds of each of its epochs."""
    from implicit.cpu.als import AlternatingLeastSquares

    seconds: list[float] = []
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(rank, iterations=epochs, num_threads=count, random_state=1)
        model.fit(ratings, False, lambda _epoch, elapsed, _loss: seconds.append(elapsed))
    return model, seconds
