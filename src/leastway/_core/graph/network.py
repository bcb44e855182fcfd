"""A graph as adjacency arrays."""

from itertools import product
from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.machine import INF, prefetch, sqrt
    from leastway._core.search.topology import Caches, Topology

NO_POINTS, NO_LENGTHS, NO_NODES = np.empty((0, 3)), np.empty(0), np.empty(0, np.intc)
LOOK_AHEAD = 8  # edges
LONG_LIST = 256  # of arcs; going through a longer one at each edit would take a hub quadratic time


class Arcs:
    """The arcs out of node n lie at `first_out[n]` up to `first_out[n + 1]`, in the order given.
    `edges` says which edge each one stands for. A weight of inf closes an arc.

    Every tail and head must be below `size`. With `both_ways` each edge gives two arcs.

    `by_head` has the arcs of each hub that `arcs_between` was asked about, sorted by head, and
    `work` counts the arcs that it has looked at.
    """

    def __init__(self, size: int, tails: Any, heads: Any, weights: Any, both_ways: bool) -> None:
        count = len(tails) * (2 if both_ways else 1)
        self.first_out = np.zeros(size + 2, np.intc)
        self.heads, self.edges = np.empty(count, np.intc), np.empty(count, np.intc)
        self.weights = np.empty(count, np.float64)
        self.by_head: dict[int, NDArray[np.intp]] = {}
        self.work = 0
        self._fill(tails, heads, weights, both_ways)
        self.first_out = np.asarray(self.first_out)[: size + 1]

    def arrays(self) -> tuple[NDArray[Any], ...]:
        first_out, heads = np.asarray(self.first_out), np.asarray(self.heads)
        return first_out, heads, np.asarray(self.weights), np.asarray(self.edges)

    def cheapest_arc(self, tail: int, head: int) -> int:
        """The first of the cheapest arcs from `tail` to `head`; -1 if none is open."""
        best, least = -1, INF
        for arc in range(self.first_out[tail], self.first_out[tail + 1]):
            if self.heads[arc] == head and self.weights[arc] < least:
                best, least = arc, self.weights[arc]
        return best

    def cheapest_edge(self, tail: int, head: int) -> int:
        arc = self.cheapest_arc(tail, head)
        return self.edges[arc] if arc >= 0 else -1

    def edges_along(self, nodes: NDArray[np.intc]) -> NDArray[np.intc]:
        """The `cheapest_edge` from each node to the next. There must be a node."""
        array = np.empty(nodes.shape[0] - 1, np.intc)
        edges = array
        for at in range(edges.shape[0]):
            edges[at] = self.cheapest_edge(nodes[at], nodes[at + 1])
        return array

    def reweighted(self, weights: NDArray[np.float64]) -> "Arcs":
        """The same arcs, with these weights by edge."""
        made = Arcs.__new__(Arcs)
        made.first_out, made.heads, made.edges = self.first_out, self.heads, self.edges
        made.most_from_one, made.by_head = self.most_from_one, self.by_head
        made.weights = np.empty(self.edges.shape[0])
        for arc in range(self.edges.shape[0]):
            made.weights[arc] = weights[self.edges[arc]]
        return made

    def arcs_between(self, tail: int, head: int) -> list[int]:
        """In the order given. It may let go of the GIL."""
        first, end = self.first_out[tail], self.first_out[tail + 1]
        arcs = []
        if end - first <= LONG_LIST:
            for arc in range(first, end):
                if self.heads[arc] == head:
                    arcs.append(arc)
            self.work += end - first
            return arcs
        if tail not in self.by_head:
            self.by_head[tail] = first + np.argsort(self.heads[first:end], kind="stable")
            self.work += end - first
        order = self.by_head[tail]
        low, high = 0, end - first
        while low < high:
            middle = (low + high) >> 1
            if self.heads[order[middle]] < head:
                low = middle + 1
            else:
                high = middle
            self.work += 1
        while low < end - first and self.heads[order[low]] == head:
            arcs.append(order[low])
            low += 1
        return arcs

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
            if edge + 2 * LOOK_AHEAD < tails.shape[0]:
                self._foresee(tails[edge + LOOK_AHEAD], tails[edge + 2 * LOOK_AHEAD])
                if both_ways:
                    self._foresee(heads[edge + LOOK_AHEAD], heads[edge + 2 * LOOK_AHEAD])
            self._add(tails[edge], heads[edge], weights[edge], edge)
            if both_ways:
                self._add(heads[edge], tails[edge], weights[edge], edge)

    def _foresee(self, soon: int, later: int) -> None:
        """Fetch what `_add` will touch for these tails. Edges often come in no useful order."""
        prefetch(cython.address(self.first_out[later + 1]))
        arc = self.first_out[soon + 1]
        prefetch(cython.address(self.heads[arc]))
        prefetch(cython.address(self.weights[arc]))
        prefetch(cython.address(self.edges[arc]))

    def _add(self, tail: int, head: int, weight: float, edge: int) -> None:
        arc = self.first_out[tail + 1]
        self.first_out[tail + 1] = arc + 1
        self.heads[arc], self.weights[arc], self.edges[arc] = head, weight, edge


class Network(Topology):
    """`points` has three coordinates for each node, or is None. No edge is cheaper than `rate`
    times its length, so that product never overestimates, whatever the weights' unit.

    `tails`, `heads` and `weights` are the edges. Where some `turns` are forbidden, the arcs are
    those of that split graph: junction n has the copies from `first_copy[n]` up to the next one's.

    Only a copy `has_walls`: a bit for each node.
    """

    walls: "NDArray[np.uint8]"

    def __init__(
        self,
        size: int,
        tails: Any,
        heads: Any,
        weights: Any,
        directed: bool,
        points: Any,
        turns: Any = None,
    ) -> None:
        self.tails, self.heads, self.directed, self.turns = tails, heads, directed, turns
        self.junctions, self.first_copy, self.most_copies = NO_NODES, NO_NODES, 0
        arc_weights = weights
        if turns is not None:
            self.junctions, self.first_copy = turns.junctions, turns.first_copy
            self.most_copies = np.diff(turns.first_copy).max()
            size, tails, heads, directed = len(turns.junctions), turns.tails, turns.heads, True
            points = None if points is None else points[turns.junctions]
            arc_weights = weights[turns.edges]
        Topology.__init__(self, size, not directed, points is not None)
        self.out = Arcs(size, tails, heads, arc_weights, not directed)
        self.back = Arcs(size, heads, tails, arc_weights, False) if directed else self.out
        if turns is not None:
            self.out.edges = turns.edges.take(self.out.edges)
            self.back.edges = turns.edges.take(self.back.edges)
        self.points = NO_POINTS if points is None else points
        self.lengths = NO_LENGTHS
        if self.has_distances:
            self._measure(self.tails, self.heads)
        self._weigh(weights)

    def reweighted(self, weights: Any) -> "Network":
        """With these weights by edge, which it takes for its own. It shares all else."""
        made = Network.__new__(Network)
        Topology.__init__(made, self.size, self.two_way, self.has_distances)
        made.tails, made.heads, made.points = self.tails, self.heads, self.points
        made.lengths = self.lengths
        made.directed, made.turns, made.most_copies = self.directed, self.turns, self.most_copies
        made.junctions, made.first_copy = self.junctions, self.first_copy
        made.out = self.out.reweighted(weights)
        made.back = made.out if self.two_way else self.back.reweighted(weights)
        made._weigh(weights)
        return made

    def _weigh(self, weights: Any) -> None:
        self.weights = self.edge_weights = weights
        self.cheapest = weights.min(initial=np.inf)
        sample = np.sort(weights[:: len(weights) // 1000 + 1])
        sample = sample[(sample > 0) & (sample < np.inf)]
        self.typical = sample[len(sample) // 2] if len(sample) else 1.0
        self.rate = self.usual_rate = 0.0
        if self.has_distances:
            self._find_rates()
        self.has_walls = False

    if not cython.compiled:
        junction_of: "Callable[[int], int]"  # in the .pxd

    def with_copies(self, junction: int) -> list[int]:
        if not self.most_copies:
            return [junction]
        return [junction, *range(self.first_copy[junction], self.first_copy[junction + 1])]

    def _steps_between(self, tail: int, head: int) -> list[tuple[int, int]]:
        """The pairs of nodes that an edge from one junction to the other may join."""
        steps = list(product(self.with_copies(tail), self.with_copies(head)))
        if self.most_copies and not self.directed:
            steps += product(self.with_copies(head), self.with_copies(tail))
        return steps

    def edges_between(self, tail: int, head: int) -> list[int]:
        """From one junction to another. It may let go of the GIL."""
        edges = []
        for node in self.with_copies(head):
            for arc in self.out.arcs_between(tail, node):
                edges.append(self.out.edges[arc])
        return edges

    def is_open(self, node: int) -> bool:
        """A place, beyond the nodes, always is."""
        return not (
            self.has_walls and node < self.size and (self.walls[node >> 3] >> (node & 7)) & 1
        )

    def write(self, caches: Caches, node: int, cost: float) -> int:
        old = self.cost_of(node)
        if old == cost:
            return 0
        self.walls[node >> 3] ^= 1 << (node & 7)
        return caches.tell_cell(node, old, cost)

    def copy(self) -> Topology:
        made = cython.declare(Network, Network.__new__(Network))
        Topology.__init__(made, self.size, self.two_way, self.has_distances)
        made.out, made.back, made.points = self.out, self.back, self.points
        made.junctions, made.first_copy = self.junctions, self.first_copy
        made.most_copies = self.most_copies
        made.walls, made.has_walls = np.zeros(self.size // 8 + 1, np.uint8), True
        made.cheapest, made.typical, made.usual_rate = self.cheapest, self.typical, self.usual_rate
        made.follow(self)
        return made

    def follow(self, original: Topology) -> None:
        self.rate = cython.cast(Network, original).rate

    def cheapest_step(self) -> float:
        return self.cheapest if self.cheapest < INF else 0.0

    def typical_step(self) -> float:
        return self.typical

    def has_weak_heuristic(self) -> bool:
        # One cheap edge drags every estimate down.
        return not (self.has_distances and self.rate > 0.3 * self.usual_rate)

    def distance(self, a: int, b: int) -> float:
        x = self.points[a, 0] - self.points[b, 0]
        y = self.points[a, 1] - self.points[b, 1]
        z = self.points[a, 2] - self.points[b, 2]
        return sqrt(x * x + y * y + z * z)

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

    def edit_edges(self, caches: Caches, tail: int, head: int, weight: float) -> bool:
        """Reweigh the edges from one junction to another, under the GIL from the check to the end.
        False, with nothing changed, if a search is running or open."""
        steps = []
        for a, b in self._steps_between(tail, head):
            if arcs := self.out.arcs_between(a, b):
                steps.append((a, b, arcs, self.back.arcs_between(b, a)))
        if self.readers or self.keepers:
            return False
        self.cheapest = min(self.cheapest, weight)
        if self.has_distances:
            self._bound_rate(weight, self.distance(tail, head))
        for a, b, arcs, arcs_back in steps:
            old = INF
            for arc in arcs:
                old = min(old, self.out.weights[arc])
                self.edge_weights[self.out.edges[arc]] = self.out.weights[arc] = weight
            for arc in arcs_back:
                self.back.weights[arc] = weight
            caches.tell_step(a, b, old, weight)
        return True

    def _measure(self, tails: NDArray[np.intc], heads: NDArray[np.intc]) -> None:
        self.lengths = np.empty(tails.shape[0])
        for edge in range(tails.shape[0]):
            self.lengths[edge] = self.distance(tails[edge], heads[edge])

    def _find_rates(self) -> None:
        self.rate = INF
        total_weight = total_length = 0.0
        for edge in range(self.lengths.shape[0]):
            weight, length = self.edge_weights[edge], self.lengths[edge]
            if weight < self.rate * length * (1 + 2e-9) or self.rate == INF:  # to spare a division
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
