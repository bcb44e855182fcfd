"""A graph's main network: the largest set of nodes of which each can be reached from each other."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from leastway._core.graph.network import Arcs, Network
from leastway._core.roads.components import strong_components

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._roads.courses import Courses

# A smaller component counts as a main network too if it has this share of the largest one's
# junctions, and this many. A walk in a town that no footpath leaves must not snap to the next town.
LEAST_SHARE, LEAST_NETWORK = 0.1, 100


def sized_components(arcs: Arcs, network: Network) -> tuple[NDArray[np.intc], NDArray[np.intp]]:
    """The strong component of each node, and the number of junctions in that."""
    counted = components = strong_components(arcs)
    if network.turns is not None:
        counted = np.unique(components.astype(np.int64) << 32 | network.turns.junctions) >> 32
    return components, np.bincount(counted)[components]


def in_largest(components: NDArray[np.intc], sizes: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether each node is in the largest component. Of equals, that is the first node's."""
    return components == (components[sizes.argmax()] if len(sizes) else -1)


class MainEdges:
    """The edges that points snap to: the open ones within a main network's strong component. Where
    one-way edges seldom lead back, as in rivers, the components ignore the edges' direction."""

    def __init__(self, network: Network) -> None:
        self.closed = np.flatnonzero(network.weights == np.inf)
        first_out, heads, weights, edges = network.out.arrays()
        tails = np.repeat(np.arange(network.size, dtype=np.intc), np.diff(first_out))
        components, sizes = sized_components(network.out, network)
        if (most := sizes.max(initial=0)) < max(2, LEAST_SHARE * network.size):
            regions = sized_components(Arcs(network.size, tails, heads, weights, True), network)
            if most < max(2, LEAST_SHARE * regions[1].max(initial=0)):
                components, sizes = regions
        most = sizes.max(initial=0)
        is_in = in_largest(components, sizes) | (sizes >= max(LEAST_NETWORK, LEAST_SHARE * most))
        is_main = (is_in[tails] | (most < 2)) & (components[tails] == components[heads])
        is_main &= weights < np.inf
        self.edges = np.flatnonzero(np.bincount(edges[is_main]))
        self._chosen: NDArray[np.intc] | None = None

    def chosen(self, courses: Courses) -> NDArray[np.intc]:
        if self._chosen is None:
            self._chosen = first_on_each(courses, self.edges)
        return self._chosen


def first_on_each(courses: Courses, edges: NDArray[np.intp]) -> NDArray[np.intc]:
    """For the first edge of each course, the first of these edges that lies on it; else -1."""
    chosen = np.full(len(courses.first), -1, np.intc)
    chosen.put(courses.first[edges[::-1]], edges[::-1])
    return chosen
