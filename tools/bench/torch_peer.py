"""Biased matrix factorisation in PyTorch, as a peer for the GPU back end."""

import time
from pathlib import Path
from statistics import median

import numpy as np
import torch

BATCH = 1 << 20


def epoch_seconds(ratings: Path, rank: int) -> float:
    """The faster of sparse and dense gradients, with the ratings shuffled and on the card."""
    rows = torch.from_numpy(np.loadtxt(ratings, dtype=np.float32)).cuda()
    rows = rows[torch.randperm(len(rows), device="cuda")]
    users, items, stars = rows[:, 0].long(), rows[:, 1].long(), rows[:, 2] - rows[:, 2].mean()
    return min(time_epochs(users, items, stars, rank, sparse) for sparse in [False, True])


def time_epochs(
    users: torch.Tensor, items: torch.Tensor, stars: torch.Tensor, rank: int, sparse: bool
) -> float:
    tables = [
        torch.nn.Embedding(int(ids.max()) + 1, width, sparse=sparse, device="cuda")
        for width in [rank, 1]
        for ids in [users, items]
    ]
    theta, x, user_bias, item_bias = tables
    for table in tables:
        torch.nn.init.normal_(table.weight, std=0.03)
    optimiser = torch.optim.SGD([table.weight for table in tables], lr=1e-4)
    times = []
    for _ in range(5):
        torch.cuda.synchronize()
        began = time.perf_counter()
        for u, i, y in zip(users.split(BATCH), items.split(BATCH), stars.split(BATCH), strict=True):
            prediction = (theta(u) * x(i)).sum(1) + user_bias(u)[:, 0] + item_bias(i)[:, 0]
            optimiser.zero_grad()
            (prediction - y).square().sum().backward()
            optimiser.step()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - began)
    return median(times[1:])
