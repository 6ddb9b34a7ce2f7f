"""Collaborative filtering on ratings that need not fit in memory.

model = cofi.train(ratings, rank=64)  # a path, a DataFrame, arrays or a sparse matrix
model.evaluate(test)["rmse"]
model.recommend(42, n=5)["item"]
"""

from ._errors import (
    ArgumentError,
    BudgetError,
    DamagedError,
    DivergedError,
    Error,
    ExistsError,
    FileError,
    InputError,
    UnsupportedError,
)
from ._jobs import Trial, convert, cost, info, load, resume, split, train, tune, update, verify
from ._model import Model
from ._native import VERSION as __version__
from ._options import Epoch, Progress, Settings
from ._ratings import Source

__all__ = [
    "ArgumentError",
    "BudgetError",
    "DamagedError",
    "DivergedError",
    "Epoch",
    "Error",
    "ExistsError",
    "FileError",
    "InputError",
    "Model",
    "Progress",
    "Settings",
    "Source",
    "Trial",
    "UnsupportedError",
    "__version__",
    "convert",
    "cost",
    "info",
    "load",
    "resume",
    "split",
    "train",
    "tune",
    "update",
    "verify",
]
