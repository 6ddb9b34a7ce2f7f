import json
import os
import re
import signal
import threading
import typing
from pathlib import Path
from typing import Any

import cofi
import pandas as pd
import pytest
from support import ROOT, TEST, digest, program, python, quick


def test_settings_reach_the_library(frame: pd.DataFrame) -> None:
    settings = {
        "model": "plain",
        "seed": 7,
        "lambda_": 2.0,
        "lambda_per_rating": 0.01,
        "learning_rate": 0.01,
        "init_std": 0.2,
        "schedule": "constant",
        "kernel": "baseline",
        "loss": "absolute",
        "nonnegative": True,
    }
    model = quick(frame, memory="64M", validate=pd.read_csv(TEST), **settings)
    assert model.info.items() >= settings.items()
    assert [epoch["epoch"] for epoch in model.history] == [1, 2, 3]
    assert model.history[-1]["validation_rmse"] == pytest.approx(model.evaluate(TEST)["rmse"])


def test_each_annotated_keyword_is_taken(model: cofi.Model, frame: pd.DataFrame) -> None:
    few = frame[:200]
    calls: list[tuple[Any, tuple[Any, ...]]] = [
        (cofi.train, (few,)),
        (cofi.resume, (model,)),
        (cofi.update, (model, few)),
        (cofi.convert, (few, "store")),
        (cofi.split, (few, "a", "b")),
        (cofi.cost, (few, model)),
        (cofi.tune, ("absent",)),
        (model.evaluate, (few,)),
        (model.recommend, ()),
        (model.similar, (model.item_ids[0],)),
        (model.export, ("out",)),
    ]
    for function, arguments in calls:
        (options,) = typing.get_args(typing.get_type_hints(function)["options"])
        keywords = dict.fromkeys(options.__annotations__)
        if function == model.recommend:
            keywords["ratings"] = few
        with pytest.raises(TypeError, match="unexpected keyword argument 'last'"):
            function(*arguments, **keywords, last=1)


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"rank": 5000}, cofi.ArgumentError, "1024"),
        ({"rank": 0}, ValueError, "rank must be from 1"),
        ({"epochs": 0}, ValueError, "epochs must be from 1"),
        ({"seed": -1}, ValueError, "seed must be from 0"),
        ({"rank": 2.5}, TypeError, "rank cannot be"),
        ({"solver": "svd"}, ValueError, "solver must be one of .*sgd, gd"),
        ({"memory": "1M"}, MemoryError, "needs at least --memory"),
        ({"memory": "plenty"}, ValueError, "a size is"),
        ({"validate": "absent.csv"}, OSError, "cannot open absent.csv"),
        ({"path": "m"}, FileExistsError, "--force"),
    ],
)
def test_failures_are_exceptions(
    model: cofi.Model, options: dict[str, Any], kind: type[Exception], message: str
) -> None:
    with pytest.raises(kind, match=message):
        quick(TEST, **options)


def test_an_update_is_the_programs_and_is_safe_to_repeat(
    model: cofi.Model, caplog: pytest.LogCaptureFixture
) -> None:
    Path("gone").write_text("1\n2\n")
    program("update", "m", TEST, "-o", "theirs", "--remove-users", "gone")
    new = pd.read_csv(TEST)
    updated = cofi.update(model, new, remove_users=[1, 2], threads=1)
    assert updated.info == cofi.info("theirs")
    assert 1 not in updated.user_ids
    assert cofi.update(updated, new).info["digest"] == updated.info["digest"]
    assert "skipping table, whose content has already been merged" in caplog.text


def test_tuning_gives_settings_to_train_with(frame: pd.DataFrame) -> None:
    best, second = cofi.tune(frame, trials=2, folds=2, epochs=3, rank=4, threads=1)
    assert best.metric == "rmse" and best.score <= second.score
    assert cofi.train(frame, threads=1, **best.settings).info["rank"] == 4


def test_a_trial_leaves_out_the_settings_that_are_defaults(frame: pd.DataFrame) -> None:
    (trial,) = cofi.tune(frame[:2000], trials=1, folds=2, threads=1)
    assert not trial.settings.keys() & {"solver", "model", "rank", "epochs", "lambda_"}
    assert cofi.train(frame[:2000], threads=1, **trial.settings).info["rank"] == 32


def test_cost_and_split_are_the_programs(model: cofi.Model, frame: pd.DataFrame) -> None:
    frame.to_csv("r.csv", index=False, float_format="%g")
    theirs = json.loads(program("cost", "r.csv", "--init", "m", "--lambda", 2, "--json"))
    assert cofi.cost(frame, model, lambda_=2) == pytest.approx(theirs)
    theirs = json.loads(program("split", "r.csv", "--train", "a", "--test", "b", "--json"))
    assert cofi.split(frame, "c", "d") == theirs
    assert Path("d").read_text() == Path("b").read_text()


def test_a_split_after_a_time_goes_by_time() -> None:
    rows = {"user": [1, 1, 2], "item": [1, 2, 1], "rating": [3, 4, 5], "time": [10, 20, 30]}
    assert cofi.split(rows, "a", "b", after=15)["test"] == 2


def test_ctrl_c_leaves_a_checkpoint_that_resumes_exactly(frame: pd.DataFrame) -> None:
    def interrupt(epoch: cofi.Epoch) -> None:
        if epoch["epoch"] == 2:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt) as caught:
        quick(frame, epochs=30, on_epoch=interrupt)
    found = re.search(r"of 30 epochs saved: cofi resume (\S+)", caught.value.__notes__[0])
    del caught
    assert found and not cofi.info(found[1])["complete"]
    assert cofi.resume(found[1], threads=1).info["digest"] == digest(frame, epochs=30)


def test_other_threads_run_and_signals_arrive_while_the_library_waits() -> None:
    os.mkfifo("pipe")
    done = threading.Event()

    def stay_silent() -> None:
        with open("pipe", "w"):
            os.kill(os.getpid(), signal.SIGINT)
            done.wait(60)

    writer = threading.Thread(target=stay_silent)
    writer.start()
    with pytest.raises(KeyboardInterrupt):
        quick("pipe")
    done.set()
    writer.join()


def test_progress_is_drawn_and_a_callback_can_stop_the_call(
    frame: pd.DataFrame, capsys: pytest.CaptureFixture[str]
) -> None:
    def stop_once_drawn(_epoch: cofi.Epoch) -> None:
        if re.search(r"training \[.*% .* left *\r", capsys.readouterr().err):
            raise LookupError("seen")

    def stop(progress: cofi.Progress) -> None:
        raise LookupError(progress.stage)

    with pytest.raises(LookupError, match="seen"):
        quick(frame, epochs=100_000, progress=True, on_epoch=stop_once_drawn)
    with pytest.raises(LookupError):
        quick(frame, epochs=100_000, progress=stop)
    capsys.readouterr()
    quick(frame)
    assert capsys.readouterr() == ("", "")


def test_a_forked_child_can_train_and_leaves_the_parents_model() -> None:
    code = f"""
import os, sys, cofi
model = cofi.train({str(TEST)!r}, threads=2, epochs=2)
if os.fork() == 0:
    sys.exit(cofi.train({str(TEST)!r}, threads=2, epochs=2).info != model.info)
print(os.wait()[1], model.path.exists())"""
    assert python(code) == "0 True\n"


def test_the_example_in_the_docs_runs(capsys: pytest.CaptureFixture[str]) -> None:
    Path("datasets").symlink_to(ROOT / "datasets")
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    exec(code, {})
    assert 0 < float(capsys.readouterr().out.split()[0]) < 1.5


def test_the_calls_for_newcomers_from_other_packages_run(frame: pd.DataFrame) -> None:
    from scipy import sparse

    df, test = frame[:600], frame[600:900]
    user_items = sparse.csr_array((df.rating, (df.user, df.item)))
    user, item = df.user[0], df.item[0]
    names = {
        "cofi": cofi,
        "df": df,
        "test": test,
        "user_items": user_items,
        "user": user,
        "item": item,
        "ids": df.item[:3],
        "row": 0,
        "path": "saved",
    }
    calls = re.findall(
        r"\| `((?:cofi\.|model)[^`]*)` \|$", (ROOT / "docs/migrating.md").read_text(), re.MULTILINE
    )
    assert len(calls) > 20
    for call in calls:
        exec(call, names)
