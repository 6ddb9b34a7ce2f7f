import gc
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cofi
import numpy as np
import pandas as pd
import pytest
from support import TEST, program, program_table, quick


def assert_same(ours: Any, theirs: pd.DataFrame) -> None:
    pd.testing.assert_frame_equal(pd.DataFrame(ours), theirs, check_dtype=False, atol=1e-4)


def test_predictions_are_the_programs(model: cofi.Model) -> None:
    theirs = program_table("predict", "m", TEST)
    users, items, expected = (theirs[name] for name in theirs)
    for ours in (model.predict(TEST), model.predict(theirs), model.predict(users, items)):
        np.testing.assert_allclose(ours, expected, atol=1e-4)
    first = model.predict(int(users[0]), int(items[0]))
    assert first == pytest.approx(expected[0], abs=1e-4)
    assert model.predict(users[0], items[:3])[0] == first
    assert model.predict("nobody", "nothing") == pytest.approx(model.global_mean)


def test_metrics_are_the_programs(model: cofi.Model) -> None:
    for options, keywords in (
        ([], {}),
        (["--top", 5], {"top": 5}),
        (["--top", 5, "--no-baselines"], {"top": 5, "no_baselines": True}),
    ):
        theirs = json.loads(program("eval", "m", TEST, "--json", *options))
        ours = model.evaluate(pd.read_csv(TEST), **keywords)  # type: ignore[arg-type]
        assert ours == pytest.approx({k: v for k, v in theirs.items() if v is not None}, rel=1e-5)


def test_lists_are_the_programs(model: cofi.Model) -> None:
    assert_same(model.recommend(n=3), program_table("recommend", "m", "--all", "-n", 3))
    assert_same(model.recommend(2), program_table("recommend", "m", "--user", 2))
    assert_same(model.similar(n=2), program_table("similar", "m", "--all", "-n", 2))
    assert_same(model.similar(2, of="users"), program_table("similar", "m", "--user", 2))


def test_new_users_get_the_programs_lists(model: cofi.Model, frame: pd.DataFrame) -> None:
    for new in (frame[:50].assign(user=lambda f: -f.user), frame[["item", "rating"]][:5]):
        new.to_csv("new.csv", index=False)
        theirs = program_table("recommend", "m", "--ratings", "new.csv")
        assert_same(model.recommend(ratings=new), theirs)


def test_lists_are_filtered_and_never_padded(caplog: pytest.LogCaptureFixture) -> None:
    Path("names.csv").write_text("item,title\nx,Heat\ny,Up\n")
    model = quick((list("abbb"), list("xxyz"), [5, 5, 1, 2]), names="names.csv")
    lists = model.recommend(["b", "a"], deny="z")
    assert [lists[key].tolist() for key in ("user", "rank", "name")] == [["a"], [1], ["Up"]]
    assert len(model.recommend("a", allow=[])["item"]) == len(model.recommend([])["item"]) == 0
    assert set(model.similar("Heat")["item"]) == {"x"}
    assert dict(zip(model.item_ids, model.item_names, strict=True))["y"] == "Up"
    assert len(model.recommend("stranger")["item"]) == 3
    assert "1 of the users got the best general list" in caplog.text


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"rank": 16},
        {"model": "item-mean", "solver": "als"},
        {"solver": "bayes"},
        {"solver": "ials", "rank": 17},
        {"holdout": 0.1, "patience": 1},
    ],
)
def test_the_arrays_give_the_predictions(frame: pd.DataFrame, options: dict[str, Any]) -> None:
    model = quick(frame, **options)
    sums = model.global_mean + model.user_bias[:, None] + model.item_bias + model.Theta @ model.X.T
    users, items = np.meshgrid(model.user_ids, model.item_ids, indexing="ij")
    expected = model.predict(users.ravel(), items.ravel(), threads=1)
    np.testing.assert_allclose(sums.clip(*model.clip).ravel(), expected, atol=1e-5)


def mapped_file(array: Any) -> str:
    for line in Path("/proc/self/maps").read_text().splitlines():
        start, end = (int(address, 16) for address in line.split()[0].split("-"))
        if start <= array.ctypes.data < end:
            return line
    return ""


def test_the_arrays_are_the_file_and_outlive_it(frame: pd.DataFrame) -> None:
    model = quick(frame, path="m")
    arrays = [model.X[2:], model.Theta, model.item_bias, model.user_bias]
    copies = [array.copy() for array in arrays]
    for array in arrays:
        assert mapped_file(array).endswith(".factors")
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True
    del model, array
    quick(frame, path="m", force=True, seed=2)
    shutil.rmtree("m")
    gc.collect()
    assert all(map(np.array_equal, arrays, copies))
    del arrays
    assert str(Path("m").absolute()) + "/" not in Path("/proc/self/maps").read_text()


def test_damage_is_found_before_the_arrays_are_given(model: cofi.Model) -> None:
    assert cofi.verify(model)["files"] > 1
    (factors,) = model.path.glob("*.factors")
    with factors.open("r+b") as file:
        file.seek(100)
        file.write(b"harm")
    with pytest.raises(cofi.DamagedError, match=factors.name):
        model.X.sum()


def test_a_temporary_model_goes_with_its_object(frame: pd.DataFrame) -> None:
    model = cofi.resume(quick(frame), epochs=4, threads=1)
    path, info = model.path, model.info
    model.save("kept")
    with pytest.raises(FileExistsError):
        model.save("kept")
    del model
    assert not path.parent.exists()
    assert cofi.load("kept").info == cofi.info("kept") == info
    assert info["epochs_done"] == 4


def test_threads_share_a_model(model: cofi.Model) -> None:
    def best(user: int) -> Any:
        return model.recommend(user, threads=1)["item"].tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(best, range(1, 30))) == list(map(best, range(1, 30)))


def test_an_export_holds_the_same_rows(model: cofi.Model) -> None:
    model.export("arrays", "npy")
    np.testing.assert_array_equal(np.load("arrays/X.npy"), model.X[model.item_ids.argsort()])


def test_a_report_measures_the_given_ratings(model: cofi.Model) -> None:
    model.report("page.html", pd.read_csv(TEST), title="Films")
    page = Path("page.html").read_text()
    assert "Films" in page and f"{model.evaluate(TEST)['rmse']:.4f}" in page


def test_training_refuses_a_model_whose_link_has_moved(tmp_path: Path) -> None:
    ratings = ([1, 1, 2], [1, 2, 2], [3.0, 4.0, 5.0])
    for seed in (1, 2):
        cofi.train(ratings, tmp_path / str(seed), seed=seed)
    live = tmp_path / "live"
    live.symlink_to("1")
    loaded = cofi.load(live)
    live.unlink()
    live.symlink_to("2")
    with pytest.raises(cofi.ExistsError, match="another model"):
        cofi.update(loaded, ([3], [1], [2.0]))
    with pytest.raises(cofi.ExistsError, match="another model"):
        cofi.train(ratings, init=loaded)
