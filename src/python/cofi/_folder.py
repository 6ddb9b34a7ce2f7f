"""Where a model lives."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path

from ._options import StrPath


def _remove(folder: str, owner: int) -> None:
    # A forked child leaves it to its parent.
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


class Folder:
    """The given path, or a temporary one that goes when this object does."""

    def __init__(self, path: StrPath | None) -> None:
        self._removal = None
        if path is None:
            # /tmp is often in memory, and a model need not fit there.
            parent = tempfile.mkdtemp(prefix="cofi-", dir=os.environ.get("TMPDIR") or "/var/tmp")
            self._removal = weakref.finalize(self, _remove, parent, os.getpid())
            path = Path(parent, "model")
        self.path = Path(path).absolute()

    def keep(self) -> None:
        if self._removal:
            self._removal.detach()
