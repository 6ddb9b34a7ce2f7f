"""What every call does with its keywords."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ._monitor import Monitor
from ._ratings import as_ids


def _as_bytes(size: object) -> object:
    if not isinstance(size, str):
        return size
    found = re.fullmatch(r"(\d+\.?\d*) ?([KMGT])(?:i?B)?", size, re.IGNORECASE)
    if not found:
        raise ValueError(f"a size is a number of bytes, or text such as '256M', and not {size!r}")
    return int(float(found[1]) * 1024 ** (1 + "KMGT".index(found[2].upper())))


_CONVERSIONS: dict[str, Any] = {
    "memory": _as_bytes,
    "device_memory": _as_bytes,
    "allow": as_ids,
    "deny": as_ids,
    "remove_users": as_ids,
    "remove_items": as_ids,
}


@contextmanager
def calling(
    options: Mapping[str, object], **more: object
) -> Iterator[tuple[Monitor, dict[str, Any]]]:
    """The first two arguments of the extension's functions."""
    keywords: dict[str, Any] = {**options, **more}
    for key in _CONVERSIONS.keys() & keywords.keys():
        keywords[key] = _CONVERSIONS[key](keywords[key])
    monitor = Monitor(keywords.pop("progress", None), keywords.pop("on_epoch", None))
    try:
        yield monitor, keywords
    finally:
        monitor.close()
