"""A graph's main network: the largest set of nodes of which each can be reached from each other."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from leastway._core.graph.network import Arcs, Network
from leastway._core.roads.components import strong_components
from leastway._core.search.topology import Cache

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._roads.courses import Courses

LEAST_SHARE = 0.1  # of the nodes joined to each other, below which there is no main network


def in_largest(arcs: Arcs, network: Network) -> NDArray[np.bool_]:
    """For each node, whether it is in the strong component with the most junctions. Of several,
    that is the one with the first node."""
    components = strong_components(arcs)
    if not len(components):
        return np.zeros(0, bool)
    counted = components
    if network.turns is not None:
        counted = np.unique(components.astype(np.int64) << 32 | network.turns.junctions) >> 32
    sizes = np.bincount(counted)
    return components == components[(sizes[components] == sizes.max()).argmax()]


class MainEdges(Cache):
    """The edges that points snap to: those that the main network can reach and leave. Where one-way
    edges seldom lead back, as in rivers, they are all the open ones of the largest region."""

    def __init__(self, network: Network) -> None:
        first_out, heads, weights, edges = network.out.arrays()
        tails = np.repeat(np.arange(network.size, dtype=np.intc), np.diff(first_out))
        is_in = in_largest(network.out, network)
        is_main = is_in[tails] & is_in[heads] & (weights < np.inf)
        if is_in.sum() < max(2, LEAST_SHARE * network.size):
            region = in_largest(Arcs(network.size, tails, heads, weights, True), network)
            if is_in.sum() < max(2, LEAST_SHARE * region.sum()):
                is_main = (region[tails] | (region.sum() < 2)) & (weights < np.inf)
        self.edges = np.unique(edges[is_main])
        self._chosen: NDArray[np.intc] | None = None

    def chosen(self, courses: Courses) -> NDArray[np.intc]:
        """For the first edge of each course, the first main edge that lies on it; else -1."""
        if self._chosen is None:
            chosen = np.full(len(courses.first), -1, np.intc)
            chosen.put(courses.first[self.edges[::-1]], self.edges[::-1])
            self._chosen = chosen
        return self._chosen
