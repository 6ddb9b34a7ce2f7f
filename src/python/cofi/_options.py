"""The keywords of each call. They are the program's options, and None is the default."""

import os
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

import numpy as np

StrPath: TypeAlias = str | os.PathLike[str]
Id: TypeAlias = int | str | bytes | np.integer[Any]
Ids: TypeAlias = Id | Iterable[Id] | os.PathLike[str]
"""One id, several, or a file that lists them."""

ModelKind: TypeAlias = Literal["biased", "plain", "item-mean"]


class Progress(NamedTuple):
    stage: str
    unit: str
    done: int
    total: int
    """0 when it is unknown."""


class Epoch(TypedDict, total=False):
    """A figure that does not apply is left out."""

    epoch: int
    epochs: int
    seconds: float
    train_rmse: float
    cost: float
    validation_rmse: float
    metric: str
    validation: float
    bytes_read: int
    bytes_written: int


class Runtime(TypedDict, total=False):
    threads: int | None
    memory: int | str | None
    progress: bool | Callable[[Progress], object] | None


class Reading(Runtime, total=False):
    user_column: str | int | None
    item_column: str | int | None
    rating_column: str | int | None
    time_column: str | int | None
    time_format: str | None
    separator: str | None
    encoding: str | None
    missing: str | float | None
    wide: bool
    transpose: bool
    skip_bad_rows: bool
    max_bad_rows: float | None


class Storing(Reading, total=False):
    values: Literal["ratings", "counts"] | None
    duplicates: Literal["latest", "mean", "sum", "error"] | None
    names: StrPath | None


class Device(TypedDict, total=False):
    device: Literal["cpu", "cuda"] | None
    device_memory: int | str | None


class Penalties(TypedDict, total=False):
    model: ModelKind | None
    lambda_: float | None
    lambda_per_rating: float | None
    lambda_bias: float | None


class Settings(Penalties, total=False):
    solver: Literal["sgd", "gd", "cg", "als", "bayes", "ials", "bpr"] | None
    rank: int | None
    epochs: int | None
    seed: int | None
    learning_rate: float | None
    tolerance: float | None
    init_std: float | None
    confidence: float | None
    loss: Literal["squared", "absolute", "logistic"] | None
    nonnegative: bool
    holdout: float | None
    fold: int | None
    patience: int | None
    freeze: Literal["none", "users", "items"] | None
    schedule: Literal["linear", "constant"] | None
    kernel: Literal["best", "baseline", "avx2", "avx512"] | None


class Run(Device, total=False):
    checkpoint_every: float | None
    on_epoch: Callable[[Epoch], object] | None


class Train(Settings, Storing, Run, total=False):
    init: StrPath | None
    force: bool


class Resume(Runtime, Run, total=False):
    epochs: int | None


class Update(Storing, Run, total=False):
    epochs: int | None
    remove_users: Ids | None
    remove_items: Ids | None
    force: bool


class Convert(Storing, total=False):
    force: bool


class Tune(Settings, Storing, total=False):
    folds: int | None
    trials: int | None


class Cost(Penalties, Storing, Device, total=False):
    pass


class Split(Reading, total=False):
    by: Literal["random", "time"] | None
    test_fraction: float | None
    leave_out: int | None
    after: str | float | None
    seed: int | None


class Evaluate(Reading, total=False):
    top: int | None
    relevant_from: float | None
    candidates: StrPath | None
    popularity: float | None
    no_baselines: bool


class Listing(TypedDict, total=False):
    min_ratings: int | None
    allow: Ids | None
    deny: Ids | None


class Recommend(Listing, Reading, total=False):
    include_seen: bool
    popularity: float | None


class Similar(Listing, Runtime, total=False):
    shrink: float | None


class Export(Runtime, total=False):
    predictions: bool
