from pathlib import Path
from typing import Any

import cofi
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from support import digest, program, python, quick


def program_digest(frame: pd.DataFrame) -> str:
    frame.to_csv("r.csv", index=False)
    program("train", "r.csv", "-o", "theirs", "--rank", 5, "--epochs", 3)
    return str(cofi.info("theirs")["digest"])


def test_every_kind_of_source_gives_the_programs_model(frame: pd.DataFrame) -> None:
    expected = program_digest(frame)
    frame[:5000].to_csv("a.csv", index=False)
    frame[5000:].to_csv("b.csv", index=False)
    cofi.convert(frame, "store")
    users, items, ratings = (frame[name].to_numpy() for name in frame)
    records = np.rec.fromarrays([users, items, ratings], formats="u2,>i4,f8")
    sources = {
        "path": Path("r.csv"),
        "paths": ["a.csv", "b.csv"],
        "store": "store",
        "frame": frame,
        "reordered": frame[["rating", "item", "user"]].assign(review="fine"),
        "unnamed": frame.set_axis([0, 1, 2], axis=1),
        "text": frame.astype(str),
        "objects": frame.astype(object),
        "categories": frame.astype("category"),
        "nullable": frame.convert_dtypes(),
        "dict": {"movieId": items, "stars": ratings, "userId": users},
        "lists": (users.tolist(), items.astype(str).tolist(), ratings.tolist()),
        "backwards": (users[::-1], items[::-1], ratings[::-1].astype(np.float16)),
        "packed": (records.f0, records.f1, records.f2),
        "floats": tuple(frame.to_numpy(np.float32).T),
        "bytes": (users.astype("S"), items.astype("U"), ratings),
    }
    assert {name for name, source in sources.items() if digest(source) != expected} == set()


@pytest.mark.parametrize("names", [["user", "item", "plays"], ["user", "item"]])
def test_counts_are_known_by_their_column(frame: pd.DataFrame, names: list[str]) -> None:
    plays = frame.rename(columns={"rating": "plays"})[names]
    info = quick(plays).info
    assert (info["solver"], info["digest"]) == ("ials", program_digest(plays))


def test_an_unclear_frame_is_refused_until_a_keyword_settles_it(frame: pd.DataFrame) -> None:
    unclear = frame.rename(columns={"rating": "a"}).assign(b=1.0)
    with pytest.raises(cofi.InputError, match="more than one column could be the rating"):
        quick(unclear)
    assert digest(unclear, rating_column="a") == digest(unclear, rating_column=3) == digest(frame)


def test_text_that_nothing_reads_is_not_coded(frame: pd.DataFrame) -> None:
    unhashable: list[object] = [""] * 100 + [[]] * (len(frame) - 100)
    assert digest(frame.assign(tags=unhashable)) == digest(frame)


@pytest.mark.parametrize("form", ["coo", "csr", "csc"])
def test_a_matrix_keeps_its_zeros_and_its_empty_rows(form: str) -> None:
    matrix = sparse.coo_array(([0.0, 4.0], ([0, 2], [0, 1])), shape=(5, 3)).asformat(form)
    model = quick(matrix)
    assert (model.info["ratings"], model.info["mean"]) == (2, 2)
    assert sorted(model.user_ids) == [0, 1, 2, 3, 4]
    assert sorted(model.item_ids) == [0, 1, 2]
    assert len(quick(matrix, transpose=True).user_ids) == 3


@pytest.mark.parametrize(
    "ratings",
    [
        [4, np.nan, 0],
        [4, None, 0],
        ["4", "NA", "0"],
        pd.array([4, pd.NA, 0], "Int8"),
        pd.array(["4", pd.NA, "0"], "string"),
        pd.Categorical([4, None, 0]),
        pd.array([4, pd.NA, 0], "Float32"),
        np.ma.masked_equal([4, 1, 0], 1),
    ],
)
def test_what_is_missing_is_unrated_and_zero_is_not(ratings: Any) -> None:
    info = cofi.convert(([1, 2, 3], [1, 1, 1], ratings), "store")
    assert (info["ratings"], info["unrated"], info["mean"]) == (2, 1, 2)


@pytest.mark.parametrize("form", ["text", "naive", "zoned", "number"])
def test_the_latest_time_wins(form: str) -> None:
    text = pd.Series(["1971-02-01", "1970-06-01"])
    naive = pd.to_datetime(text)
    times = {"text": text, "naive": naive, "zoned": naive.dt.tz_localize("UTC"), "number": [9, 8]}
    frame = pd.DataFrame({"user": "a", "item": "x", "rating": [1, 5], "time": times[form]})
    assert cofi.convert(frame, "store")["mean"] == 1


@pytest.mark.parametrize(
    ("ids", "dtype"),
    [
        ([7, -3, 0, 2**63 - 1, -(2**63)], "int64"),
        ([2**53, 2**53 + 1], "int64"),
        ([1, 2**64 - 1], "uint64"),
        (["007", "7"], "object"),
        (["-0", "1"], "object"),
        (["1", str(2**64)], "object"),
        (["é", "a,b\n", "\udcff", "\udcfe"], "object"),
        (["a\0b", "a\0c"], "object"),
    ],
)
def test_ids_come_back_as_they_went_in(ids: list[Any], dtype: str) -> None:
    model = quick((ids, ids, range(len(ids))))
    assert model.user_ids.dtype == dtype
    assert sorted(model.user_ids.tolist()) == sorted(ids)
    lists = model.recommend(ids[0])
    assert lists["user"].dtype == lists["item"].dtype == dtype
    assert set(lists["user"].tolist()) == {ids[0]}
    assert sorted(lists["item"].tolist()) == sorted(ids[1:])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (([1, 2], [1, 1], [3, np.inf]), 'table:2: rating "inf" is beyond the limit'),
        (([1, 2], [1, 1], ["3", "five"]), 'table:2: rating "five" is not a number'),
        ((["a", np.nan], [1, 1], [3, 4]), "table:2: the user id is empty"),
        (([1, 2], [1.5, 1], [3, 4]), "table:1: the item id 1.5 is not a whole number"),
        (([], [], []), "table is empty"),
        (pd.DataFrame(np.ones((9, 9))), "table has no user column"),
        (([1, 2], [1], [3, 4]), r"the same length, and not \(2,\), \(1,\), \(2,\)"),
    ],
)
def test_bad_columns_are_refused(columns: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        cofi.train(columns, "m")
    assert not Path("m").exists()


@pytest.mark.parametrize("source", [np.ones((3, 3)), [(1, 2, 3)], None, []])
def test_other_objects_are_not_guessed_at(source: Any) -> None:
    with pytest.raises(TypeError, match="ratings are a path"):
        cofi.train(source)


def test_numpy_is_all_that_is_needed() -> None:
    code = """
import sys, cofi
model = cofi.train((["a", "b", "a"], ["x", "x", "y"], [1, 2, None]), threads=1)
print(sorted(model.user_ids), {"pandas", "scipy"} & set(sys.modules))"""
    assert python(code) == "['a', 'b'] set()\n"
