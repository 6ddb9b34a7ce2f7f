"""The calls that start from ratings or from a folder."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, NamedTuple, Unpack

from . import _native, _options
from ._call import calling
from ._folder import Folder
from ._model import Model
from ._monitor import Monitor
from ._options import StrPath
from ._ratings import Source, as_optional_source, as_source


def _make(folder: Folder, monitor: Monitor, work: Callable[[bytes], _native.Handle]) -> Model:
    try:
        return Model(work(os.fsencode(folder.path)), folder, monitor.history)
    except KeyboardInterrupt:
        # The exception's note names the checkpoint, so even a temporary one has to stay.
        if (folder.path / "manifest.json").exists():
            folder.keep()
        raise


def _check_unchanged(model: object) -> None:
    """Training reads a model's folder, which may since have been replaced, or be a moved link."""
    if isinstance(model, Model):
        model._check_is_in(model.path)


def _folder_of(model: StrPath) -> Folder:
    return model._folder if isinstance(model, Model) else Folder(model)


def train(
    source: Source,
    path: StrPath | None = None,
    *,
    validate: Source | None = None,
    **options: Unpack[_options.Train],
) -> Model:
    """Trains a model in the folder `path`, or in a temporary one that lasts as long as it does.

    Ctrl-C saves a checkpoint for `resume`, and then raises KeyboardInterrupt.
    """
    _check_unchanged(options.get("init"))
    with calling(options) as (monitor, keywords):
        ratings = as_source(source, keywords), as_optional_source(validate, keywords, "validate")
        return _make(
            Folder(path), monitor, lambda to: _native.train(monitor, keywords, to, *ratings)
        )


def resume(model: StrPath, **options: Unpack[_options.Resume]) -> Model:
    """Finishes a run from its last checkpoint. `epochs` is a new total, which extends it."""
    _check_unchanged(model)
    with calling(options) as (monitor, keywords):
        return _make(_folder_of(model), monitor, lambda to: _native.resume(monitor, keywords, to))


def update(
    model: StrPath,
    source: Source | None = None,
    path: StrPath | None = None,
    *,
    validate: Source | None = None,
    **options: Unpack[_options.Update],
) -> Model:
    """A new model: `model` with these ratings merged in, trained briefly from its own factors."""
    _check_unchanged(model)
    with calling(options) as (monitor, keywords):
        given = (
            os.fsencode(model),
            as_optional_source(source, keywords),
            as_optional_source(validate, keywords, "validate"),
        )
        folder = Folder(None) if path is None else _folder_of(path)
        return _make(folder, monitor, lambda to: _native.update(monitor, keywords, to, *given))


def load(path: StrPath) -> Model:
    """Opens a model, or the last checkpoint of an unfinished one."""
    with calling({}) as call:
        return Model(_native.open(*call, os.fsencode(path)), _folder_of(path), [])


def convert(source: Source, path: StrPath, **options: Unpack[_options.Convert]) -> dict[str, Any]:
    """Writes a store, which `train` and `tune` start from at once, and describes it."""
    with calling(options) as (monitor, keywords):
        return _native.convert(monitor, keywords, as_source(source, keywords), os.fsencode(path))


def split(
    source: Source, train: StrPath, test: StrPath, **options: Unpack[_options.Split]
) -> dict[str, int]:
    """Writes each row to one of two CSV files, and counts them."""
    with calling(options) as (monitor, keywords):
        paths = os.fsencode(train), os.fsencode(test)
        return _native.split(monitor, keywords, as_source(source, keywords), *paths)


class Trial(NamedTuple):
    settings: _options.Settings
    """Keywords for `train`. What the trial left to the default is absent."""
    metric: str
    score: float
    spread: float
    """The standard error of the score."""
    folds: int


def tune(source: Source, **options: Unpack[_options.Tune]) -> list[Trial]:
    """Cross-validates the settings that are given, and searches the others. The best is first."""
    with calling(options) as (monitor, keywords):
        return [Trial(*row) for row in _native.tune(monitor, keywords, as_source(source, keywords))]


def cost(source: Source, init: StrPath, **options: Unpack[_options.Cost]) -> dict[str, float]:
    """The objective, and the norm of its gradient, at the parameters of a model or MATLAB file."""
    _check_unchanged(init)
    with calling(options) as (monitor, keywords):
        return _native.cost(monitor, keywords, as_source(source, keywords), os.fsencode(init))


def info(path: StrPath) -> dict[str, Any]:
    """What a store or a model holds."""
    with calling({}) as call:
        return _native.info(*call, os.fsencode(path))


def verify(path: StrPath, **options: Unpack[_options.Runtime]) -> dict[str, int]:
    """Checks every checksum of a store or a model, and raises DamagedError if one fails."""
    with calling(options) as call:
        return _native.verify(*call, os.fsencode(path))
