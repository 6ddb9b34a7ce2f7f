#!/usr/bin/env python3
"""Times cofi convert on 25M generated rows, beside pandas with SciPy, and beside DuckDB's load."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import duckdb
import numpy as np
import pandas as pd
from programs import Cofi, parser_for, report
from scipy.sparse import coo_matrix


def write_files(cofi: Cofi, folder: Path) -> dict[str, Path]:
    """The columns of MovieLens, and the same rows in other ordinary forms."""
    with cofi.synth(162_541, 59_047, 25_000_095) as synth:
        rows = pd.read_csv(synth.stdout, header=0, names=["userId", "movieId", "rating"])
    rows["timestamp"] = np.random.default_rng(1).integers(8 * 10**8, 16 * 10**8, len(rows))
    queries = {
        "sorted by user": "FROM rows) TO '{}' (HEADER",
        "shuffled": "FROM rows ORDER BY timestamp) TO '{}' (HEADER",
        "quoted, text ids": "SELECT 'user-' || userId AS userId, 'movie-' || movieId AS movieId, "
        "rating, timestamp FROM rows) TO '{}' (HEADER, FORCE_QUOTE *",
    }
    files = {form: folder / f"{number}.csv" for number, form in enumerate(queries)}
    with duckdb.connect() as database:
        database.register("rows", rows)
        for form, query in queries.items():
            database.execute(f"COPY ({query.format(files[form])})")
    return files


def with_pandas(path: Path) -> None:
    rows = pd.read_csv(path)
    matrix = coo_matrix(
        (rows.rating, (pd.factorize(rows.userId)[0], pd.factorize(rows.movieId)[0]))
    )
    matrix.tocsr().tocsc()


def with_duckdb(path: Path, threads: int) -> None:
    with duckdb.connect(config={"threads": threads}) as database:
        database.execute("SET enable_progress_bar = false")
        database.execute("CREATE TABLE ratings AS FROM read_csv(?)", [str(path)])


def main() -> None:
    given = parser_for(__doc__).parse_args()
    cofi = Cofi(given.cofi.resolve(), given.threads)
    with tempfile.TemporaryDirectory(dir=given.scratch) as scratch:
        files = write_files(cofi, Path(scratch))
        plain = files["sorted by user"]

        def converter(path: Path) -> Callable[[], object]:
            return lambda: cofi.run("convert", path, "-o", Path(scratch) / "store", "--force")

        jobs = {f"cofi, {form}": converter(path) for form, path in files.items()}
        jobs["pandas and SciPy"] = lambda: with_pandas(plain)
        jobs["DuckDB, loading only"] = lambda: with_duckdb(plain, given.threads)
        times: dict[str, list[float]] = {name: [] for name in jobs}
        for _ in range(1 + given.repeats):
            for name, job in jobs.items():
                began = time.perf_counter()
                job()
                times[name].append(time.perf_counter() - began)
        for name, seconds in times.items():
            report(name, f"{median(seconds[1:]):.2f} s")


if __name__ == "__main__":
    main()
