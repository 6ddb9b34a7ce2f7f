"""Generated ratings of several shapes, with every tenth row held out."""

from __future__ import annotations

import subprocess
from dataclasses import dataclass
from pathlib import Path

from programs import Cofi


@dataclass(frozen=True)
class Shape:
    users: int
    items: int
    ratings: int
    tight_budget: str
    ids: str = "%d,%d"  # of a user and an item, for printf
    rating: str = "$3"  # for awk


SHAPES = {
    "small": Shape(610, 9_724, 100_836, "64M"),
    "narrow": Shape(
        73_421, 100, 4_136_360, "64M", rating="int(400 * $3 + 200 * rand()) / 100 - 12"
    ),
    "sparse": Shape(1_000_000, 300_000, 5_000_000, "96M", ids="reader-%012d,B%09d"),
    "25M": Shape(162_541, 59_047, 25_000_095, "96M"),
    "tenth": Shape(48_019, 17_770, 10_048_051, "128M"),  # of the next, to show how time grows
    "netflix": Shape(480_189, 17_770, 100_480_507, "128M"),
}


@dataclass
class Split:
    """Files as LIBMF wants them, with blanks and no header, and a store of the training rows."""

    train: Path
    test: Path
    store: Path

    @staticmethod
    def make(cofi: Cofi, folder: Path, name: str = "25M") -> Split:
        shape = SHAPES[name]
        split = Split(*(folder / f"{name}.{part}" for part in ("train", "test", "store")))
        if split.store.exists():
            return split
        script = f"NR > 1 {{ print $1, $2, {shape.rating} > ((NR - 1) % 10 ? train : test) }}"
        names = ["-v", f"train={split.train}", "-v", f"test={split.test}"]
        with cofi.synth(shape.users, shape.items, shape.ratings) as synth:
            subprocess.run(["awk", "-F,", *names, script], stdin=synth.stdout, check=True)
        cofi.run("convert", split.train, "-o", split.store)
        return split


def as_csv(rows: Path, shape: Shape) -> Path:
    """One file of a split, with a header and the shape's kind of ids."""
    csv = rows.with_name(f"{rows.name}.csv")
    script = f'BEGIN {{ print "user,item,rating" }} {{ printf "{shape.ids},%s\\n", $1, $2, $3 }}'
    if not csv.exists():
        with csv.open("wb") as out:
            subprocess.run(["awk", script, rows], stdout=out, check=True)
    return csv
