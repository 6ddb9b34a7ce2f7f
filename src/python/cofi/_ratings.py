"""Describes arrays, DataFrames and sparse matrices to the library, which reads them in place.

pandas and SciPy are never imported here: whoever has one of their objects has done that.
"""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._options import Ids, StrPath


class _Frame(Protocol):
    @property
    def columns(self) -> Any: ...


class _Sparse(Protocol):
    def tocoo(self) -> Any: ...


Source: TypeAlias = (
    StrPath
    | list[str]
    | list[os.PathLike[str]]
    | tuple[ArrayLike, ...]
    | Mapping[str, ArrayLike]
    | _Frame
    | _Sparse
)
"""A path or a list of them, columns in a tuple or by name, a DataFrame, or a sparse matrix."""


class Column(NamedTuple):
    """A cofi_column."""

    name: str | None
    values: NDArray[Any] | None
    labels: tuple[bytes, ...] | None = None


class Table(NamedTuple):
    """A cofi_table."""

    name: str
    columns: tuple[Column, ...]
    rows: int
    shape: tuple[int, int] = (0, 0)


def _is_missing(value: object) -> bool:
    return (
        value is None or value is getattr(sys.modules.get("pandas"), "NA", None) or value != value
    )


def _spell(value: object) -> bytes:
    """As a file would hold it."""
    if isinstance(value, str):
        return value.encode(errors="surrogateescape")
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int) or (
        isinstance(value, float) and abs(value) < 2**53 and value % 1 == 0
    ):
        return b"%d" % value
    if isinstance(value, bytes):
        return value
    return b"" if _is_missing(value) else str(value).encode()


def as_ids(ids: Ids | None) -> tuple[bytes, ...] | os.PathLike[str] | None:
    if ids is None or isinstance(ids, os.PathLike):
        return ids
    if isinstance(ids, np.ndarray):
        ids = ids.tolist()
    is_one = isinstance(ids, str | bytes) or not isinstance(ids, Iterable)
    return tuple(map(_spell, [ids] if is_one else ids))  # type: ignore[arg-type]


def _as_array(values: Any) -> Any:
    """A NumPy array, or one of the arrays of pandas that NumPy has no type for."""
    if np.ma.isMaskedArray(values):
        return np.array(values.tolist(), dtype=object)
    if not hasattr(values, "dtype"):
        array = np.asarray(values)
        # From a list, NumPy makes text of NaN, and floats of large integers.
        is_rounded = array.dtype.kind == "f" and (abs(array) >= 2**53).any()
        return np.array(values, dtype=object) if is_rounded or array.dtype.kind in "SU" else array
    dtype = values.dtype
    if not hasattr(dtype, "na_value") or getattr(dtype, "storage", None) == "python":
        return np.asarray(values)
    if dtype.kind == "M":
        return values.to_numpy("datetime64[us]")
    if dtype.kind == "f":
        return values.to_numpy(np.float64, na_value=np.nan)
    return getattr(values, "array", values)


def _is_numeric(array: Any) -> bool:
    return isinstance(array, np.ndarray) and array.dtype.kind in "biuf"


def _factorize(array: Any) -> tuple[Any, Iterable[object]]:
    """The index of each value among the distinct ones, and those."""
    if hasattr(array, "categories"):
        return array.codes, array.categories.tolist()
    if isinstance(array, np.ndarray):
        codes = np.empty(len(array), np.uint32)
        return codes, _native.code(array.astype(object, copy=False), codes)
    codes, labels = array.factorize()
    return codes, labels.tolist()


def _head(array: Any, rows: int) -> Any:
    head = array[:rows]
    return np.asarray(head) if hasattr(head, "categories") else head


def _column(name: str | None, array: Any) -> Column:
    if array.dtype.kind == "M":
        return Column(name, (array - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
    if not _is_numeric(array):
        codes, labels = _factorize(array)
        return Column(name, codes, tuple(map(_spell, labels)))
    if array.dtype.kind == "f" and array.itemsize not in (4, 8):
        return Column(name, array.astype(np.float64))
    is_readable = array.dtype.isnative and array.strides != (0,)
    return Column(name, array if is_readable else array.astype(array.dtype.newbyteorder("=")))


def _table(name: str, given: Iterable[tuple[object, Any]], keywords: dict[str, Any]) -> Table:
    arrays = [(key if isinstance(key, str) else None, _as_array(values)) for key, values in given]
    if any(array.ndim != 1 or len(array) != len(arrays[0][1]) for _, array in arrays):
        shapes = ", ".join(str(array.shape) for _, array in arrays)
        raise ValueError(f"columns must have one dimension and the same length, and not {shapes}")
    rows = len(arrays[0][1]) if arrays else 0

    # Coding text takes time, so it is left out of the columns that nothing will read.
    few = min(rows, _native.TELLING_ROWS)
    head = Table(name, tuple(_column(key, _head(array, few)) for key, array in arrays), few)
    columns = (
        _column(key, array) if needed or _is_numeric(array) else Column(key, None)
        for (key, array), needed in zip(
            arrays, _native.needs(None, dict(keywords), head), strict=True
        )
    )
    return Table(name, tuple(columns), rows)


def as_source(source: Any, keywords: dict[str, Any], name: str = "table") -> list[bytes] | Table:
    if isinstance(source, str | os.PathLike):
        return [os.fsencode(source)]
    if (
        isinstance(source, list)
        and source
        and all(isinstance(s, str | os.PathLike) for s in source)
    ):
        return [os.fsencode(path) for path in source]
    if isinstance(source, tuple):
        return _table(name, enumerate(source), keywords)
    if hasattr(source, "tocoo"):
        cells = source.tocoo()
        if len(cells.shape) == 2:
            table = _table(name, enumerate((cells.row, cells.col, cells.data)), keywords)
            return table._replace(shape=cells.shape)
    elif isinstance(source, Mapping) or (hasattr(source, "columns") and hasattr(source, "items")):
        return _table(name, source.items(), keywords)
    raise TypeError(
        "ratings are a path, a tuple or dict of columns, a DataFrame or a sparse matrix, "
        f"and not this {type(source).__name__}"
    )


def as_optional_source(
    source: Any, keywords: dict[str, Any], name: str = "table"
) -> list[bytes] | Table | None:
    return None if source is None else as_source(source, keywords, name)
