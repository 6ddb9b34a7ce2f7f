#!/usr/bin/env python3
"""Times and checks --device cuda beside this machine's CPU cores, and beside PyTorch."""

import tempfile
from pathlib import Path
from statistics import median

from programs import Argument, Cofi, parser_for, report
from shapes import Split

CUDA = ["--device", "cuda"]


def time_runs(cofi: Cofi, data: Split, repeats: int, *options: Argument) -> float:
    """Reports the median epoch and whole command, and returns the first."""
    runs = [cofi.train(data.store, *options) for _ in range(repeats)]
    epoch = median(run.epoch_seconds() for run in runs)
    model = data.store.with_suffix(".model")
    rmse = cofi.run("eval", model, data.test).lines[0]["rmse"]
    ratings = cofi.run("info", model).lines[0]["ratings"]
    report(
        " ".join(map(str, options)),
        f"{1000 * epoch:.2f} ms an epoch, {ratings / epoch / 1e9:.2f} billion a second, "
        f"{median(run.seconds for run in runs):.2f} s in all, "
        f"{max(run.peak_mib for run in runs):.0f} MiB, test RMSE {rmse:.4f}",
    )
    return epoch


def compare_speed(cofi: Cofi, data: Split, repeats: int, with_torch: bool) -> None:
    for rank in [32, 128]:
        time_runs(cofi, data, repeats, "--rank", rank)
        ours = time_runs(cofi, data, repeats, "--rank", rank, *CUDA)
        if with_torch:
            from torch_peer import epoch_seconds

            theirs = epoch_seconds(data.train, rank)
            report(
                f"PyTorch, rank {rank}", f"{1000 * theirs:.1f} ms an epoch: {theirs / ours:.1f}x"
            )
    for limit in ["96M", "16M"]:
        time_runs(cofi, data, repeats, *CUDA, "--device-memory", limit)
    for device in ["cpu", "cuda"]:
        time_runs(cofi, data, repeats, "--solver", "cg", "--epochs", 20, "--device", device)


def compare_gradient(cofi: Cofi, data: Split) -> None:
    cofi.train(data.store, "--epochs", 2)
    costs, gradients = [], []
    for device in ["cpu", "cuda"]:
        path = data.store.with_suffix(f".{device}")
        options: list[Argument] = ["--init", data.store.with_suffix(".model"), "--gradient", path]
        costs.append(cofi.run("cost", data.store, *options, "--device", device).lines[0]["cost"])
        lines = path.read_text().splitlines()[1:]
        gradients.append([float(cell) for line in lines for cell in line.split(",")[2:]])
    difference = sum((a - b) ** 2 for a, b in zip(*gradients, strict=True))
    report(
        "relative difference from the CPU",
        f"cost {abs(costs[1] / costs[0] - 1):.1e}, "
        f"gradient {(difference / sum(a * a for a in gradients[0])) ** 0.5:.1e}",
    )


def compare_accuracy(cofi: Cofi, train: Path, test: Path, scratch: Path) -> None:
    store = scratch / "real.store"
    cofi.run("convert", train, "-o", store, "--force")
    cpu, gpu = (
        cofi.train(store, "--validate", test, "--device", device).lines[-1]["validation_rmse"]
        for device in ["cpu", "cuda"]
    )
    report(train.name, f"test RMSE: CPU {cpu:.4f}, GPU {gpu:.4f} ({gpu / cpu - 1:+.2%})")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--no-torch", action="store_true")
    parser.add_argument(
        "--split", nargs=2, type=Path, action="append", default=[], metavar=("TRAIN", "TEST")
    )
    given = parser.parse_args()
    cofi = Cofi(given.cofi.resolve(), given.threads)
    with tempfile.TemporaryDirectory(dir=given.scratch) as scratch:
        data = Split.make(cofi, Path(scratch))
        compare_speed(cofi, data, given.repeats, not given.no_torch)
        compare_gradient(cofi, data)
        for train, test in given.split:
            compare_accuracy(cofi, train, test, Path(scratch))


if __name__ == "__main__":
    main()
