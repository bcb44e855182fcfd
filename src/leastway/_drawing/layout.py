"""Places for the nodes of a small graph that has no positions."""

import numpy as np
from numpy.typing import NDArray

from leastway.errors import InputError

MOST_LAID_OUT = 500


def lay_out(size: int, tails: NDArray[np.intc], heads: NDArray[np.intc]) -> NDArray[np.float64]:
    """Points whose distances follow the number of edges between nodes, by stress majorisation
    (Gansner, Koren and North 2004)."""
    if size > MOST_LAID_OUT:
        raise InputError(f"to draw a graph of over {MOST_LAID_OUT} nodes, give it positions=")
    hops = np.full((size, size), np.inf)
    hops[tails, heads] = hops[heads, tails] = 1
    np.fill_diagonal(hops, 0)
    for middle in range(size):
        np.minimum(hops, hops[:, middle, None] + hops[middle], out=hops)
    hops[hops == np.inf] = hops[hops < np.inf].max() + 1

    centring = np.eye(size) - 1 / size
    spreads, axes = np.linalg.eigh(-centring @ hops**2 @ centring / 2)
    # The jitter parts nodes that have the same neighbours.
    points = np.random.default_rng(0).normal(0, 0.05, (size, 2))
    points += axes[:, :-3:-1] * np.sqrt(spreads[:-3:-1].clip(0))
    weights = 1 / np.maximum(hops, 1) ** 2 - np.eye(size)
    solve = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(80):
        x, y = points.T
        pull = weights * hops / np.maximum(np.hypot(x[:, None] - x, y[:, None] - y), 1e-9)
        points = solve @ (np.diag(pull.sum(axis=1)) - pull) @ points
    return points
