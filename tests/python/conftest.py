"""Each test runs in a fresh folder, which is also where temporary models go."""

import signal
from pathlib import Path

import cofi
import pandas as pd
import pytest
from support import ROOT

# A shell starts background jobs with SIGINT ignored, and Python leaves it so.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))


@pytest.fixture
def frame() -> pd.DataFrame:
    ratings = pd.read_csv(ROOT / "datasets/sample-train.csv").iloc[:, :3]
    return ratings.set_axis(["user", "item", "rating"], axis=1)


@pytest.fixture
def model(frame: pd.DataFrame) -> cofi.Model:
    return cofi.train(frame, "m", rank=5, epochs=3, threads=1)
