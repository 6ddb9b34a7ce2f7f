"""What the tests share."""

import io
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import cofi
import pandas as pd

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("COFI", ROOT / "build/cofi")).absolute()
TEST = ROOT / "datasets/sample-test.csv"


def program(*arguments: object) -> str:
    command = [str(PROGRAM), *map(str, arguments), "--threads", "1"]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def program_table(*arguments: object) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(program(*arguments)))


def python(code: str) -> str:
    """What `code` prints in a new interpreter."""
    command = [sys.executable, "-c", code]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=60).stdout


def quick(source: Any, **options: Any) -> cofi.Model:
    return cofi.train(source, **{"rank": 5, "epochs": 3, "threads": 1, **options})


def digest(source: Any, **options: Any) -> str:
    return str(quick(source, **options).info["digest"])
