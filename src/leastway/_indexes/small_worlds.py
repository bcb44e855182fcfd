"""Tells random, scale-free and small-world graphs from those that lie in a plane or in space."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from leastway._geometry.shapes import spans

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.graph.network import Arcs, Network

STARTS, MOST_HOPS = 4, 300
# Hubs stay in a hierarchy's core, so a map with a few of them is no harder than one without.
HUB_ARCS = 200
# A ball is the nodes within some number of hops. Its size grows by its last factor of 16 over a
# share of its radius: 0.75 in a plane, 0.6 in space, and about 0.3 if it grows exponentially.
LAST_SHARE = 0.47


def is_small_world(network: Network) -> bool:
    """Whether the nodes within so many hops of a start multiply with each hop."""
    size, is_judged = network.size // 8, False
    for start in np.random.default_rng(0).integers(network.size, size=STARTS) if size > 16 else ():
        balls = _ball_sizes(network, start, size)
        if balls[-1] >= size:
            inner, outer = np.interp(np.log([size / 16, size]), np.log(balls), range(len(balls)))
            if outer - inner > LAST_SHARE * outer:
                return False
            is_judged = True
        elif len(balls) > MOST_HOPS:
            return False
    return is_judged


def _ball_sizes(network: Network, start: int, enough: int) -> list[int]:
    """How many nodes lie within 0, 1, 2, ... hops, along edges in either direction."""
    is_seen, front, sizes = np.zeros(network.size, bool), np.array([start]), [1]
    while len(front) and sizes[-1] < enough and len(sizes) <= MOST_HOPS:
        is_seen[front] = True
        heads = np.concatenate([_heads_from(arcs, front) for arcs in {network.out, network.back}])
        front = np.unique(heads[~is_seen[heads]])
        sizes.append(sizes[-1] + len(front))
    return sizes


def _heads_from(arcs: Arcs, nodes: NDArray[np.intc]) -> NDArray[np.intc]:
    first_out, heads, weights, _ = arcs.arrays()
    counts = first_out[nodes + 1] - first_out[nodes]
    counts[counts > HUB_ARCS] = 0
    taken = spans(first_out[nodes], counts)
    return heads[taken[weights[taken] < np.inf]]
