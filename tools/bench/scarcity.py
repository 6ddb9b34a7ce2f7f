"""Takes the page cache away, and measures the disk that is then left."""

from __future__ import annotations

import mmap
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

MIB = 1 << 20
PIECE = 8 * MIB


def available_bytes() -> int:
    lines = Path("/proc/meminfo").read_text().splitlines()
    return 1024 * next(int(line.split()[1]) for line in lines if line.startswith("MemAvailable:"))


def private_pages(size: int) -> mmap.mmap:
    pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    pages.madvise(mmap.MADV_HUGEPAGE)
    for at in range(0, size, mmap.PAGESIZE):
        pages[at] = 1
    return pages


def hold_all_but(left: int) -> None:
    """Until standard input ends. If memory does run out, this is the process to be killed."""
    Path("/proc/self/oom_score_adj").write_text("1000")
    held = []
    for _ in range(3):  # the kernel's figure settles a moment after others have freed memory
        while (excess := available_bytes() - left) > PIECE:
            held.append(private_pages(min(excess, 256 * MIB)))
        time.sleep(1)
    print("held", flush=True)
    sys.stdin.read()


@contextmanager
def memory_left(mebibytes: int) -> Iterator[None]:
    """Another process holds the rest. Swap would defeat this."""
    command = [sys.executable, __file__, str(mebibytes)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout is not None
        if not holder.stdout.readline():
            raise RuntimeError("the memory could not be held")
        yield
        if holder.poll() is not None:
            raise RuntimeError("the memory was not held throughout")


def disk_speed(folder: Path, size: int = 4096 * MIB) -> float:
    """Bytes a second, both ways together, as two threads read and rewrite a file by direct I/O."""
    with tempfile.NamedTemporaryFile(dir=folder) as scratch:
        fd = os.open(scratch.name, os.O_RDWR | os.O_DIRECT)

        def rewrite(first: int) -> None:
            piece = private_pages(PIECE)
            for at in range(first, size, 2 * PIECE):
                os.preadv(fd, [piece], at)
                os.pwrite(fd, piece, at)

        os.posix_fallocate(fd, 0, size)
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(rewrite, (0, PIECE)))  # until it is written, nothing is read
            began = time.perf_counter()
            list(threads.map(rewrite, (0, PIECE)))
            seconds = time.perf_counter() - began
        os.close(fd)
    return 2 * size / seconds


if __name__ == "__main__":
    hold_all_but(int(sys.argv[1]) * MIB)
