"""What is heard of a call while it runs: its progress, its notices and its epochs."""

import logging
import sys
import time
from collections.abc import Callable

from ._options import Epoch, Progress

logger = logging.getLogger("cofi")

_BAR_WIDTH = 24
_REDRAW_SECONDS = 0.1


def _is_watched() -> bool:
    """Whether standard error is a terminal, or the output of a notebook's cell."""
    stream = sys.stderr
    return stream is not None and (
        stream.isatty() or type(stream).__module__.startswith("ipykernel")
    )


class _Bar:
    """One line, which is drawn over. A call that ends at once shows none."""

    def __init__(self) -> None:
        self._first = Progress("", "", 0, 0)
        self._first_at = self._drawn_at = time.monotonic()
        self._width = 0

    def __call__(self, progress: Progress) -> None:
        now = time.monotonic()
        if progress.stage != self._first.stage or progress.done < self._first.done:
            self._first, self._first_at = progress, now
        if now - self._drawn_at >= _REDRAW_SECONDS:
            self._drawn_at = now
            self._draw(self._describe(progress, now - self._first_at))

    def _describe(self, now: Progress, seconds: float) -> str:
        gained = now.done - self._first.done
        if gained == 0:
            return now.stage
        if now.done > now.total:
            return f"{now.stage}  {now.done:,} {now.unit}"
        part = now.done / now.total
        minutes, rest = divmod(round((now.total - now.done) * seconds / gained), 60)
        bar = "#" * int(part * _BAR_WIDTH)
        return f"{now.stage} [{bar:{_BAR_WIDTH}}] {part:4.0%}  {minutes}:{rest:02} left"

    # Blanks erase, because notebooks ignore a terminal's codes for that.
    def _draw(self, line: str) -> None:
        print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(line)

    def clear(self) -> None:
        if self._width:
            self._draw("")


class Monitor:
    """The extension calls these methods on the caller's thread. An exception stops the call."""

    def __init__(
        self,
        progress: bool | Callable[[Progress], object] | None,
        on_epoch: Callable[[Epoch], object] | None,
    ) -> None:
        self.history: list[Epoch] = []
        self._bar = _Bar()
        self._on_epoch = on_epoch
        self._on_progress = progress if callable(progress) else None
        if progress is True or (progress is None and _is_watched()):
            self._on_progress = self._bar

    def progress(self, stage: str, unit: str, done: int, total: int) -> None:
        if self._on_progress:
            self._on_progress(Progress(stage, unit, done, total))

    def notice(self, message: str) -> None:
        self._bar.clear()
        logger.warning("%s", message)

    def epoch(self, epoch: Epoch) -> None:
        self.history.append(epoch)
        if self._on_epoch:
            self._bar.clear()
            self._on_epoch(epoch)

    def close(self) -> None:
        self._bar.clear()
