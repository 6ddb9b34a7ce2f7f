"""The jobs of the survey: every command and solver, each with its peers."""

from __future__ import annotations

import statistics
import subprocess
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import cofi
import numpy as np
import peers
from bench import Bench, Case, Measure, stopwatch
from programs import Argument

RANKS = (8, 20, 50, 100, 256)
MYFM_RATINGS = 5_000_000  # a sweep of more takes minutes


def files(b: Bench) -> Iterator[Case]:
    store, train, test = b.path("copy"), b.path("a.csv"), b.path("b.csv")
    load = f"CREATE TABLE rows AS FROM '{b.train}'"
    duckdb = partial(peers.duckdb_seconds, b.threads)
    yield Case(
        "convert",
        b.command("convert", b.train, "-o", store, "--force"),
        stopwatch(lambda: cofi.convert(b.frame, store, force=True, threads=b.threads)),
        {"pandas and SciPy": stopwatch(lambda: peers.pandas_convert(b.train))},
    )
    divide = [
        f"COPY (FROM rows WHERE hash(user, item) % 10 {is_test} 0) TO '{path}'"
        for path, is_test in ((train, "!="), (test, "="))
    ]
    yield Case(
        "split",
        b.command("split", b.train, "--train", train, "--test", test),
        stopwatch(lambda: cofi.split(b.train, train, test, threads=b.threads)),
        {"DuckDB": lambda: duckdb([], [load, *divide])},
    )
    yield Case(
        "export a store",
        b.command("export", b.store, "-o", train),
        peers={"DuckDB": lambda: duckdb([load], [f"COPY rows TO '{train}'"])},
    )
    yield Case("verify", b.command("verify", b.store), stopwatch(lambda: cofi.verify(b.store)))
    sizes = ["--users", b.shape.users, "--items", b.shape.items, "--ratings", b.shape.ratings]
    yield Case("synth", b.command("synth", *map(str, sizes)))


def epoch(b: Bench, solver: Any, rank: int, epochs: int, theirs: dict[str, Measure]) -> Case:
    """The median epoch of a short run."""
    options: list[Argument] = ["--solver", solver, "--rank", rank, "--epochs", epochs]

    def in_python() -> float:
        settings: Any = {"solver": solver, "rank": rank, "epochs": epochs, "threads": b.threads}
        model = cofi.train(b.store, b.path("model"), force=True, **settings)
        return float(statistics.median(line["seconds"] for line in model.history))

    return Case(
        f"{solver} epoch, rank {rank}",
        lambda more: b.program.train(b.store, *options, *more).epoch_seconds(),
        in_python,
        theirs,
    )


def solvers(b: Bench) -> Iterator[Case]:
    def libmf(rank: int) -> float:
        epochs = b.libmf.train(b.split.train, "-k", rank, "-t", 4)
        return statistics.median(seconds for seconds, _ in epochs[1:])

    def als(rank: int) -> float:
        return peers.fit_als(b.pattern, rank, 1, b.threads)[1][0]

    for rank in RANKS:
        yield epoch(b, "sgd", rank, 5, {"LIBMF": partial(libmf, rank)})
    for rank in RANKS:
        for solver in ("ials", "als"):
            yield epoch(b, solver, rank, 1 if rank > 50 else 3, {"implicit": partial(als, rank)})
    for rank in (20, 100):
        yield epoch(b, "bpr", rank, 3, {"implicit": partial(bpr, b, rank)})
        gradient: dict[str, Measure] = {"GraphBLAS": partial(graphblas, b, rank)}
        yield epoch(b, "gd", rank, 3, gradient)
        yield epoch(b, "cg", rank, 3, gradient)
    myfm = {"myFM": lambda: peers.myfm_sweep(b.matrix, 20)}
    yield epoch(b, "bayes", 20, 4, myfm if b.shape.ratings <= MYFM_RATINGS else {})


def bpr(b: Bench, rank: int) -> float:
    return peers.bpr_epoch(b.pattern, rank, b.threads)


def graphblas(b: Bench, rank: int) -> float:
    return peers.graphblas_gradient(b.matrix, rank, b.threads)


def training(b: Bench) -> Iterator[Case]:
    model, news = b.path("model"), b.head(b.shape.ratings // 100)
    train = stopwatch(lambda: b.libmf.save(b.split.train, b.path("libmf"), "-k", 32, "-t", 20))
    yield Case(
        "train, text to model",
        b.command("train", b.train, "-o", model, "--force"),
        stopwatch(lambda: cofi.train(b.frame, model, force=True, threads=b.threads)),
        {"LIBMF": train},
    )
    yield Case(
        "update with 1%",
        b.command("update", b.model(), news, "-o", model, "--force"),
        stopwatch(lambda: cofi.update(b.model(), news, model, force=True, threads=b.threads)),
    )
    yield Case(
        "cost",
        b.command("cost", b.store, "--init", b.model()),
        stopwatch(lambda: cofi.cost(b.store, b.model(), threads=b.threads)),
        {"GraphBLAS": partial(graphblas, b, 32)},
    )
    folds = stopwatch(lambda: b.libmf.save(b.split.train, None, "-k", 32, "-t", 5, "-v", 3))
    options: Any = {"trials": 1, "folds": 3, "rank": 32, "epochs": 5}
    yield Case(
        "tune, 3 folds of 5 epochs",
        b.command("tune", b.train, *(f"--{key}={value}" for key, value in options.items())),
        stopwatch(lambda: cofi.tune(b.frame, threads=b.threads, **options)),
        {"LIBMF": folds},
    )


def predictions(b: Bench) -> Iterator[Case]:
    out, text = b.path("out"), b.path("libmf")

    def mf_predict() -> float:
        if not text.exists():
            b.libmf.save(b.split.train, text, "-k", 32, "-t", 1)
        command = [b.libmf.program.with_name("mf-predict"), b.split.test, text, out]
        return stopwatch(lambda: subprocess.run(command, capture_output=True, check=True))()

    yield Case(
        "predict",
        b.command("predict", b.model(), b.test, "-o", out),
        stopwatch(lambda: b.loaded().predict(b.test_frame, threads=b.threads)),
        {"LIBMF": mf_predict},
    )
    yield Case(
        "eval",
        b.command("eval", b.model(), b.test),
        stopwatch(lambda: b.loaded().evaluate(b.test_frame, threads=b.threads)),
        {"LIBMF": mf_predict},
    )


def lists(b: Bench) -> Iterator[Case]:
    users, items = np.arange(1, b.shape.users + 1), np.arange(1, b.shape.items + 1)

    @cache
    def peer(rank: int) -> Any:
        return peers.fit_als(b.pattern, rank, 1, b.threads)[0]

    def implicit(rank: int, rows: Any, work: Callable[[Any, Any], object]) -> dict[str, Measure]:
        return {"implicit": lambda: peers.scaled_up(rows, len(items), partial(work, peer(rank)))}

    def recommend(model: Any, some: Any) -> None:
        model.recommend(some, b.pattern[some], 10)

    def all_users(solver: str, rank: int) -> Case:
        return Case(
            f"recommend --all, {solver}, rank {rank}",
            b.command("recommend", b.model(solver, rank), "--all"),
            stopwatch(lambda: b.loaded(solver, rank).recommend(threads=b.threads)),
            implicit(rank, users, recommend),
        )

    def neighbours(shrink: int, theirs: dict[str, Measure]) -> Case:
        return Case(
            f"similar --all --shrink {shrink}",
            b.command("similar", b.model(), "--all", "--shrink", shrink),
            stopwatch(lambda: b.loaded().similar(shrink=shrink, threads=b.threads)),
            theirs,
        )

    yield all_users("sgd", 32)
    yield all_users("ials", 100)
    yield neighbours(0, implicit(32, items, lambda model, some: model.similar_items(some, 10)))
    yield neighbours(50, {"implicit": lambda: peers.shared_raters(b.pattern, b.threads)})
    user, item = (b.shape.ids % (1, 1)).split(",")
    yield Case(
        "recommend --user",
        b.command("recommend", b.model(), "--user", user),
        stopwatch(lambda: b.loaded().recommend(user, threads=b.threads)),
    )
    yield Case(
        "similar --item",
        b.command("similar", b.model(), "--item", item),
        stopwatch(lambda: b.loaded().similar(item, threads=b.threads)),
    )
    yield Case(
        "recommend --ratings",
        b.command("recommend", b.model("ials", 100), "--ratings", b.test),
        stopwatch(lambda: b.loaded("ials", 100).recommend(ratings=b.test, threads=b.threads)),
        {"implicit": lambda: fold_in(b, peer(100))},
    )
    yield Case(
        "eval --top 10",
        b.command("eval", b.model("ials", 100), b.test),
        stopwatch(lambda: b.loaded("ials", 100).evaluate(b.test_frame, threads=b.threads)),
        {"implicit": lambda: ranking(b, peer(100))},
    )


def fold_in(b: Bench, model: Any) -> float:
    new = b.matrix_of(b.split.test)
    new.data[:] = 1

    def lists(some: Any) -> None:
        model.recommend(some, new[some], 10, recalculate_user=True)

    return peers.scaled_up(np.flatnonzero(new.getnnz(1)), max(b.shape.items, 50_000), lists)


def ranking(b: Bench, model: Any) -> float:
    from implicit.evaluation import ranking_metrics_at_k
    from scipy import sparse

    test = b.matrix_of(b.split.test)

    def metrics(some: Any) -> None:
        chosen = sparse.csr_matrix((np.ones(len(some)), (some, some)), (test.shape[0],) * 2)
        ranking_metrics_at_k(model, b.pattern, chosen @ test, show_progress=False)

    return peers.scaled_up(np.flatnonzero(test.getnnz(1)), b.shape.items, metrics)


def pictures(b: Bench) -> Iterator[Case]:
    out = b.path("exported")

    def savetxt() -> None:
        for factors in (b.loaded().X, b.loaded().Theta):
            np.savetxt(b.path("out"), factors, "%.9g", ",")

    yield Case(
        "export a model as CSV",
        b.command("export", b.model(), "--format", "csv", "-o", out),
        peers={"NumPy": stopwatch(savetxt)},
    )
    yield Case("heatmap", b.command("heatmap", b.model(), "-o", b.path("png")))
    yield Case(
        "report",
        b.command("report", b.model(), b.test, "-o", b.path("html")),
        stopwatch(lambda: b.loaded().report(b.path("html"), b.test, threads=b.threads)),
    )


GROUPS = (files, solvers, training, predictions, lists, pictures)
