"""A graph as adjacency arrays, and the searches' view of it."""

from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

if not cython.compiled:
    from leastway._core.codes import ASTAR, BIDIRECTIONAL, DIJKSTRA
    from leastway._core.lists import IntList
    from leastway._core.machine import INF, sqrt
    from leastway._core.router import Atlas, Pool, Router
    from leastway._core.search import Guide, Space

    MOST_GOALS = 16

NO_POINTS = np.empty((0, 3))


class Arcs:
    """The arcs out of node n lie at `first_out[n]` up to `first_out[n + 1]`, in the order given.
    `edges` says which edge each one stands for. A weight of inf closes an arc.

    Every tail and head must be below `size`. With `both_ways` each edge gives two arcs.
    """

    def __init__(self, size: int, tails: Any, heads: Any, weights: Any, both_ways: bool) -> None:
        count = len(tails) * (2 if both_ways else 1)
        self.first_out = np.zeros(size + 2, np.intc)
        self.heads, self.edges = np.empty(count, np.intc), np.empty(count, np.intc)
        self.weights = np.empty(count, np.float64)
        self._fill(tails, heads, weights, both_ways)
        self.first_out = np.asarray(self.first_out)[: size + 1]

    def arrays(self) -> tuple[NDArray[Any], ...]:
        first_out, heads = np.asarray(self.first_out), np.asarray(self.heads)
        return first_out, heads, np.asarray(self.weights), np.asarray(self.edges)

    def cheapest_edge(self, tail: int, head: int) -> int:
        """The first of the cheapest edges from `tail` to `head`; -1 if none is open."""
        edge, least = -1, INF
        for arc in range(self.first_out[tail], self.first_out[tail + 1]):
            if self.heads[arc] == head and self.weights[arc] < least:
                edge, least = self.edges[arc], self.weights[arc]
        return edge

    def edges_between(self, tail: int, head: int) -> list[int]:
        edges = []
        for arc in range(self.first_out[tail], self.first_out[tail + 1]):
            if self.heads[arc] == head:
                edges.append(self.edges[arc])
        return edges

    def set_weight(self, tail: int, head: int, weight: float) -> None:
        for arc in range(self.first_out[tail], self.first_out[tail + 1]):
            if self.heads[arc] == head:
                self.weights[arc] = weight

    def _fill(
        self,
        tails: NDArray[np.intc],
        heads: NDArray[np.intc],
        weights: NDArray[np.float64],
        both_ways: bool,
    ) -> None:
        """A counting sort. Counts start two places up, and end one place up as the cursors."""
        for edge in range(tails.shape[0]):
            self.first_out[tails[edge] + 2] += 1
            if both_ways:
                self.first_out[heads[edge] + 2] += 1
        self.most_from_one = 0
        for node in range(2, self.first_out.shape[0]):
            self.most_from_one = max(self.most_from_one, self.first_out[node])
            self.first_out[node] += self.first_out[node - 1]
        for edge in range(tails.shape[0]):
            self._add(tails[edge], heads[edge], weights[edge], edge)
            if both_ways:
                self._add(heads[edge], tails[edge], weights[edge], edge)

    def _add(self, tail: int, head: int, weight: float, edge: int) -> None:
        arc = self.first_out[tail + 1]
        self.first_out[tail + 1] = arc + 1
        self.heads[arc], self.weights[arc], self.edges[arc] = head, weight, edge


class Network(Atlas):
    """`points` has three coordinates for each node, or is None. No edge is cheaper than `rate`
    times its length, so that product never overestimates, whatever the weights' unit."""

    def __init__(
        self, size: int, tails: Any, heads: Any, weights: Any, directed: bool, points: Any
    ) -> None:
        Atlas.__init__(self, size)
        self.tails, self.heads, self.weights = tails, heads, weights
        self.edge_weights = weights
        self.two_way = not directed
        self.out = Arcs(size, tails, heads, weights, not directed)
        self.back = Arcs(size, heads, tails, weights, False) if directed else self.out
        self.has_distances = points is not None
        self.points = NO_POINTS if points is None else points
        self.cheapest = weights.min(initial=np.inf)
        sample = np.sort(weights[:: len(weights) // 1000 + 1])
        sample = sample[(sample > 0) & (sample < np.inf)]
        self.typical = sample[len(sample) // 2] if len(sample) else 1.0
        self.rate = self.usual_rate = 0.0
        if self.has_distances:
            self._find_rates(tails, heads)

    def cheapest_step(self) -> float:
        return self.cheapest if self.cheapest < INF else 0.0

    def typical_step(self) -> float:
        return self.typical

    def distance(self, a: int, b: int) -> float:
        x = self.points[a, 0] - self.points[b, 0]
        y = self.points[a, 1] - self.points[b, 1]
        z = self.points[a, 2] - self.points[b, 2]
        return sqrt(x * x + y * y + z * z)

    def edges_along(self, trail: IntList) -> NDArray[np.intc]:
        array = np.empty(max(trail.size - 1, 0), np.intc)
        edges = array
        for at in range(trail.size - 1):
            edges[at] = self.out.cheapest_edge(trail.items[at], trail.items[at + 1])
        return array

    def edges_to_parents(self, parents: NDArray[np.intc], backward: bool) -> NDArray[np.intc]:
        """For each node of a field, the edge between it and its parent."""
        edges = np.full(parents.shape[0], -1, np.intc)
        with cython.nogil:
            for node in range(parents.shape[0]):
                if parents[node] >= 0 and backward:
                    edges[node] = self.out.cheapest_edge(node, parents[node])
                elif parents[node] >= 0:
                    edges[node] = self.back.cheapest_edge(node, parents[node])
        return np.asarray(edges)

    def edit_edges(self, pool: Pool, tail: int, head: int, weight: float) -> bool:
        """Reweigh the edges from `tail` to `head`, under the GIL throughout. False, with nothing
        changed, if a search is running."""
        if pool.lent:
            return False
        for arc in range(self.out.first_out[tail], self.out.first_out[tail + 1]):
            if self.out.heads[arc] == head:
                self.edge_weights[self.out.edges[arc]] = weight
        self.out.set_weight(tail, head, weight)
        self.back.set_weight(head, tail, weight)
        self.cheapest = min(self.cheapest, weight)
        if self.has_distances:
            self._bound_rate(weight, self.distance(tail, head))
        self.regions.forget()
        return True

    def _find_rates(self, tails: NDArray[np.intc], heads: NDArray[np.intc]) -> None:
        self.rate = INF
        total_weight = total_length = 0.0
        for edge in range(tails.shape[0]):
            weight, length = self.edge_weights[edge], self.distance(tails[edge], heads[edge])
            self._bound_rate(weight, length)
            if weight < INF:
                total_weight += weight
                total_length += length
        self.rate = self.rate if self.rate < INF else 0.0
        self.usual_rate = total_weight / total_length if total_length > 0 else INF

    def _bound_rate(self, weight: float, length: float) -> None:
        if length > 0:
            # A little under, so that rounding in the distances cannot tip an estimate over.
            self.rate = min(self.rate, weight / length * (1 - 1e-9))


class NetworkGuide(Guide):
    def __init__(self, network: Network) -> None:
        self.network = network
        self.targets = IntList()

    def aim(self, start: int, goals: IntList) -> int:
        self.targets.size = 0
        for at in range(goals.size):
            self.targets.append(goals.items[at])
        return 0

    def estimate(self, node: int) -> float:
        if self.network.rate == 0 or self.targets.size > MOST_GOALS:
            return 0.0
        return self.network.rate * self.gap(node)

    def gap(self, node: int) -> float:
        """The network must have points."""
        least = INF
        for at in range(self.targets.size):
            least = min(least, self.network.distance(node, self.targets.items[at]))
        return least


class NetworkSteps(Space):
    def __init__(self, arcs: Arcs, guide: Guide) -> None:
        self.arcs = arcs
        Space.__init__(self, guide, self.arcs.most_from_one)

    def list_steps(self, node: int) -> int:
        count = cython.declare(cython.Py_ssize_t, 0)
        for arc in range(self.arcs.first_out[node], self.arcs.first_out[node + 1]):
            self.heads[count] = self.arcs.heads[arc]
            self.prices[count] = self.arcs.weights[arc]
            count += self.arcs.weights[arc] < INF
        return count


class NetworkRouter(Router):
    def __init__(self, network: Network) -> None:
        self.network = network
        guide = NetworkGuide(network)
        Router.__init__(
            self, network, NetworkSteps(network.out, guide), NetworkSteps(network.back, guide)
        )

    def _choose(self, start: int) -> int:
        # One cheap edge drags every estimate down; below this, searching from both ends wins.
        cython.declare(is_guided=cython.bint)
        is_guided = self.network.has_distances and self.network.rate > 0.3 * self.network.usual_rate
        if is_guided or self.has_own_guide or self.weight != 1:
            return ASTAR
        if self.closest or self.search.recorder is not None:
            return ASTAR if self.network.has_distances else DIJKSTRA
        return BIDIRECTIONAL
