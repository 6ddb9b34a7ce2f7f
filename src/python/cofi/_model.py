"""A trained model, and the questions that it answers."""

from __future__ import annotations

import os
import shutil
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _options
from ._call import calling
from ._errors import ExistsError
from ._folder import Folder
from ._monitor import logger
from ._options import Epoch, Id, Ids, StrPath
from ._ratings import Source, as_ids, as_optional_source, as_source

Floats: TypeAlias = NDArray[np.float32]
Lists: TypeAlias = dict[str, NDArray[Any]]
"""Columns of equal length, with a row for each place in each list. A DataFrame takes them as is."""


class _Mapped:
    """Floats in a model's file. An array over them holds this, and so holds the mapping."""

    def __init__(
        self, owner: object, address: int, shape: tuple[int, ...], strides: tuple[int, ...]
    ) -> None:
        self._owner = owner
        self.__array_interface__ = {
            "version": 3,
            "typestr": "<f4",
            "data": (address, True),
            "shape": shape,
            "strides": strides,
        }


class _Side(NamedTuple):
    factors: Floats
    biases: Floats

    @staticmethod
    def over(owner: object, rank: int, rows: _native.Rows) -> _Side:
        count, factors, factor_stride, biases, bias_stride = rows
        return _Side(
            np.asarray(_Mapped(owner, factors, (count, rank), (factor_stride, 4))),
            np.asarray(_Mapped(owner, biases, (count,), (bias_stride,))),
        )


class _Factors(NamedTuple):
    users: _Side
    items: _Side
    mean: float
    clip: tuple[float, float]


def _id_array(ids: _native.Ids, like: NDArray[Any] | None = None) -> NDArray[Any]:
    """Where `like` holds text, so does the result, although these few may all be numbers."""
    if isinstance(ids, list):
        return np.array(ids, dtype=object)
    array = np.frombuffer(ids[1], ids[0])
    if like is None or (like.dtype == np.uint64 and (array < 0).any()):
        return array
    if like.dtype == object:
        return array.astype(str).astype(object)
    return array.astype(np.uint64) if like.dtype == np.uint64 else array


class Model:
    """Comes from `train`, `load`, `resume` or `update`. Threads may share one.

    It answers as it did when it was opened, whatever becomes of its folder. Wherever a path is
    wanted, it stands for that folder, but training from it fails once that holds another model.
    """

    def __init__(self, handle: _native.Handle, folder: Folder, history: list[Epoch]) -> None:
        self._handle = handle
        self._folder = folder
        self.history = history
        """The epochs of the call that made it."""

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return "<cofi.Model: {solver}, rank {rank}, {users} users, {items} items>".format_map(
            self.info
        )

    @property
    def path(self) -> Path:
        return self._folder.path

    @property
    def info(self) -> dict[str, Any]:
        """The counts, the settings in effect, and the `digest` of what was learned."""
        return _native.describe(self._handle)

    @cached_property
    def _factors(self) -> _Factors:
        with calling({}) as call:
            owner, rank, users, items, mean, clip = _native.factors(*call, self._handle)
        return _Factors(_Side.over(owner, rank, users), _Side.over(owner, rank, items), mean, clip)

    @property
    def X(self) -> Floats:
        """A row for each of `item_ids`. Like the next three, a read-only view of the file."""
        return self._factors.items.factors

    @property
    def Theta(self) -> Floats:
        """A row for each of `user_ids`."""
        return self._factors.users.factors

    @property
    def item_bias(self) -> Floats:
        return self._factors.items.biases

    @property
    def user_bias(self) -> Floats:
        return self._factors.users.biases

    @property
    def global_mean(self) -> float:
        return self._factors.mean

    @property
    def clip(self) -> tuple[float, float]:
        """The least and the most that `predict` gives."""
        return self._factors.clip

    def _list(self, of_items: bool, titles: bool = False) -> NDArray[Any]:
        with calling({}) as call:
            array = _id_array(_native.ids(*call, self._handle, of_items, titles))
        array.flags.writeable = False
        return array

    @cached_property
    def user_ids(self) -> NDArray[Any]:
        """Integers if every one is, and otherwise str. They are in no particular order."""
        return self._list(of_items=False)

    @cached_property
    def item_ids(self) -> NDArray[Any]:
        """Likewise."""
        return self._list(of_items=True)

    @cached_property
    def item_names(self) -> NDArray[Any]:
        """The title of each of `item_ids`, or ""."""
        return self._list(of_items=True, titles=True)

    @overload
    def predict(self, users: Id, items: Id, /, **options: Unpack[_options.Reading]) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def predict(
        self, users: ArrayLike, items: ArrayLike, /, **options: Unpack[_options.Reading]
    ) -> Floats: ...
    @overload
    def predict(self, pairs: Source, /, **options: Unpack[_options.Reading]) -> Floats: ...

    def predict(
        self, pairs: Any, items: Any = None, /, **options: Unpack[_options.Reading]
    ) -> float | Floats:
        """The rating of each pair, in order. One user goes with many items, and the reverse."""
        if items is not None:
            lengths = [len(ids) for ids in (pairs, items) if not np.isscalar(ids)]
            count = max(lengths, default=1)
            columns = tuple([ids] * count if np.isscalar(ids) else ids for ids in (pairs, items))
            found = self.predict(columns, **options)
            return found if lengths else float(found[0])
        with calling(options) as (monitor, keywords):
            source = as_source(pairs, keywords)
            return np.frombuffer(
                _native.predict(monitor, keywords, self._handle, source), np.float32
            )

    def evaluate(self, test: Source, **options: Unpack[_options.Evaluate]) -> dict[str, float]:
        """Errors and, with `top`, ranking metrics. What does not apply is left out."""
        with calling(options) as (monitor, keywords):
            return _native.evaluate(monitor, keywords, self._handle, as_source(test, keywords))

    def recommend(
        self,
        users: Ids | None = None,
        n: int = 10,
        *,
        ratings: Source | None = None,
        **options: Unpack[_options.Recommend],
    ) -> Lists:
        """The best `n` items for `users`, for all users, or for the new users who gave `ratings`.

        The columns are user, rank, item, score and, if items have titles, name. `popularity=0`
        orders by the predicted rating alone, as `--by rating` does.
        """
        if users is not None and ratings is not None:
            raise TypeError("give users or ratings, and not both")
        as_text, titled = self.item_ids.dtype == object, bool(self.info["titles"])
        with calling(options, n=n) as (monitor, keywords):
            new = as_optional_source(ratings, keywords)
            found = _native.recommend(
                monitor, keywords, self._handle, as_text, titled, as_ids(users), new
            )
        if unknown := found[-1]:
            logger.warning("%d of the users got the best general list, being unknown", unknown)
        return _columns(found, ("user", self.user_ids), ("item", self.item_ids), titled)

    def similar(
        self,
        ids: Ids | None = None,
        n: int = 10,
        *,
        of: Literal["items", "users"] = "items",
        **options: Unpack[_options.Similar],
    ) -> Lists:
        """The `n` nearest neighbours of each of `ids`, or of all. A title may stand for an item.

        The columns are item or user, rank, similar, score and, if items have titles, name.
        """
        if of not in ("items", "users"):
            raise ValueError(f"of must be 'items' or 'users', and is {of!r}")
        known = self.user_ids if of == "users" else self.item_ids
        titled = of == "items" and bool(self.info["titles"])
        with calling(options, n=n, of_users=of == "users") as call:
            found = _native.similar(*call, self._handle, known.dtype == object, titled, as_ids(ids))
        return _columns(found, (of.removesuffix("s"), known), ("similar", known), titled)

    def export(
        self,
        path: StrPath,
        format: Literal["csv", "npy", "mat", "libmf", "titles"] = "csv",
        **options: Unpack[_options.Export],
    ) -> None:
        """Writes the factors and biases for other programs, without the ratings."""
        with calling(options, format=format) as call:
            _native.export(*call, self._handle, os.fsencode(path))

    def report(
        self,
        path: StrPath,
        test: Source | None = None,
        *,
        title: str | None = None,
        **options: Unpack[_options.Reading],
    ) -> None:
        """Writes one HTML page about the model and its errors."""
        with calling(options) as (monitor, keywords):
            source = as_optional_source(test, keywords)
            _native.report(monitor, keywords, self._handle, os.fsencode(path), title, source)

    def save(self, path: StrPath) -> None:
        """Copies the model's folder to `path`, which must be new, for `load` and the program."""
        target = Path(path)
        if os.path.lexists(target):
            raise ExistsError(f"{target} already exists")
        with tempfile.TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as staging:
            copy = Path(shutil.copytree(self.path, Path(staging, "model")))
            self._check_is_in(copy)
            copy.rename(target)

    def _check_is_in(self, folder: Path) -> None:
        with calling({}) as call:
            if _native.info(*call, os.fsencode(folder))["digest"] != self.info["digest"]:
                raise ExistsError(f"{self.path} now holds another model")


def _columns(
    found: _native.Lists,
    subject: tuple[str, NDArray[Any]],
    choice: tuple[str, NDArray[Any]],
    titled: bool,
) -> Lists:
    """`subject` and `choice` are each a column's name, and the model's ids of that side."""
    subjects, sizes, choices, scores, titles, _ = found
    lengths = np.frombuffer(sizes, np.int64)
    starts = np.repeat(lengths.cumsum() - lengths, lengths)
    return {
        subject[0]: np.repeat(_id_array(subjects, subject[1]), lengths),
        "rank": np.arange(1, len(starts) + 1) - starts,
        choice[0]: _id_array(choices, choice[1]),
        "score": np.frombuffer(scores, np.float32),
        **({"name": np.array(titles, dtype=object)} if titled else {}),
    }
