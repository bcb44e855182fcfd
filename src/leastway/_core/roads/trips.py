"""What searches for several routes share: the graph between two ends, its trees, and one walk."""

from typing import Any

import cython
import numpy as np

from leastway._core.base.lists import doubled
from leastway._core.base.pages import lazy_zeros

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList, Table
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch
    from leastway._core.graph.network import Network
    from leastway._core.queues.heap import Heap

BRANCH = np.dtype(
    [("cost", float), ("parent", np.intc), ("arc", np.intc), ("stamp", np.intc)], align=True
)
NO_JUNCTIONS, NO_SURCHARGES = np.empty(0, np.intc), np.empty(0, np.float32)

WORK_PER_POLL = 16384


def scratch(size: int, dtype: Any) -> NDArray[Any]:
    """Zeros for one query, which pays only for the pages that it touches."""
    return lazy_zeros(size, dtype, is_one_of_many=True)


class Trip:
    """A network with two more nodes, `source` and `sink`, and a few more arcs, the accesses.

    `accesses` has a row of (tail, head, weight, edge) for each. They are numbered after the
    network's arcs. The edges on which the ends lie are `closed`, except to the accesses: to travel
    the whole of one would be a loop.

    Arcs that are the same stretch of road have the same `road_of`, which is below `arc_count`.
    """

    def __init__(
        self,
        network: "Network",
        junctions: "NDArray[np.intc] | None",
        accesses: list[tuple[int, int, float, int]],
        closed: set[int],
    ) -> None:
        self.network = network
        self.out, self.back = self.network.out, self.network.back
        self.source, self.sink = network.size, network.size + 1
        self.junctions = NO_JUNCTIONS if junctions is None else junctions
        self.first_access = self.out.heads.shape[0]
        self.arc_count = self.first_access + len(accesses)
        self.tails, self.heads, self.edges, self.roads = np.empty((4, len(accesses)), np.intc)
        self.weights = np.empty(len(accesses))
        self.ends, self.closed = Table(2 * len(accesses), 0), Table(len(closed), 0)
        self.has_closed = bool(closed)
        for edge in closed:
            self.closed.put(edge, 1)
        roads: dict[object, int] = {}
        for at in range(len(accesses)):
            tail, head, weight, edge = accesses[at]
            self.tails[at], self.heads[at] = tail, head
            self.weights[at], self.edges[at] = weight, edge
            road = self.junction_of(tail), self.junction_of(head), weight, edge
            self.roads[at] = roads.setdefault(road, self.first_access + at)
            self.ends.put(tail, 1)
            self.ends.put(head, 1)
        self.watch = Watch()
        self.work = self.expanded = 0
        self.next_poll = WORK_PER_POLL

    def is_closed(self, edge: int) -> bool:
        return self.has_closed and self.closed.get(edge) != 0

    def junction_of(self, node: int) -> int:
        return self.junctions[node] if node < self.junctions.shape[0] else node

    def head_of(self, arc: int) -> int:
        at = arc - self.first_access
        return self.out.heads[arc] if at < 0 else self.heads[at]

    def weight_of(self, arc: int) -> float:
        at = arc - self.first_access
        return self.out.weights[arc] if at < 0 else self.weights[at]

    def edge_of(self, arc: int) -> int:
        at = arc - self.first_access
        return self.out.edges[arc] if at < 0 else self.edges[at]

    def road_of(self, arc: int) -> int:
        at = arc - self.first_access
        return self.out.edges[arc] if at < 0 else self.roads[at]

    def next_arc(self, node: int, arc: int) -> int:
        """The open arc out of `node` that comes after `arc`. -1 stands before and after all."""
        if node < self.source:
            for later in range(
                max(arc + 1, self.out.first_out[node]), self.out.first_out[node + 1]
            ):
                if self.out.weights[later] < INF and not self.is_closed(self.out.edges[later]):
                    return later
        if self.ends.get(node):
            for later in range(max(arc + 1, self.first_access), self.arc_count):
                if self.tails[later - self.first_access] == node:
                    return later
        return -1

    def follow(self, node: int, edge: int) -> int:
        """Where `edge` leads from `node`; -1 if that turn is forbidden."""
        arc = self.next_arc(node, -1)
        while arc >= 0 and self.edge_of(arc) != edge:
            arc = self.next_arc(node, arc)
        return self.head_of(arc) if arc >= 0 else -1

    def spend(self, work: int) -> int:
        self.work += work
        if self.work >= self.next_poll:
            self.next_poll = self.work + WORK_PER_POLL
            self.watch.poll()
        return 0


class Tree:
    """Shortest paths to the sink, grown on demand; or with such a tree as `guide`, from the source
    in the order of A*. The guide must not grow between `restart` and the last `grow`.

    With `surcharges`, each road costs so many times its weight more, and turning off a road that
    has a surcharge costs the `toll`.
    """

    def __init__(self, trip: Trip, guide: "Tree | None") -> None:
        self.trip, self.is_forward = trip, guide is not None
        if guide is not None:
            self.guide = guide
        self.arcs = self.trip.out if self.is_forward else self.trip.back
        self.branches = scratch(self.trip.sink + 1, BRANCH)
        self.surcharges, self.toll = NO_SURCHARGES, 0.0
        self.open, self.settled = Heap(), IntList()
        self.stamp = 0
        self.restart()

    def restart(self) -> int:
        self.stamp += 2  # a node has one less while it is open
        self.open.size = self.settled.size = 0
        return self._reach(self.trip.source if self.is_forward else self.trip.sink, 0.0, -1, -1)

    def has(self, node: int) -> bool:
        return self.branches[node].stamp == self.stamp

    def estimate(self, node: int) -> float:
        """A consistent lower bound of the cost to the sink, exact for the nodes that it `has`."""
        if self.has(node):
            return self.branches[node].cost
        return self.open.keys[0] if self.open.size else INF

    def grow(self, radius: float, most_nodes: int, last: int) -> int:
        """Stop beyond `radius`, at `most_nodes` in all, or on settling the node `last`."""
        while self.open.size and self.open.keys[0] <= radius and self.settled.size < most_nodes:
            node = self.open.pop()
            if self.has(node):
                continue
            self.branches[node].stamp = self.stamp
            self.settled.append(node)
            self._expand(node)
            if node == last:
                break
        return 0

    def add_way(self, node: int, arcs: "IntList") -> int:
        """Append the arcs between the root and a node that it `has`, in the order of travel."""
        first = arcs.size
        while self.branches[node].parent >= 0:
            arcs.append(self.branches[node].arc if self.is_forward else self._arc_out(node))
            node = self.branches[node].parent
        if self.is_forward:
            arcs.reverse(first)
        return 0

    def _arc_out(self, node: int) -> int:
        """The network numbers its backward arcs differently."""
        back = self.branches[node].arc
        if back >= self.trip.first_access:
            return back
        edge, head = self.arcs.edges[back], self.branches[node].parent
        arc = self.trip.out.first_out[node]
        while self.trip.out.edges[arc] != edge or self.trip.out.heads[arc] != head:
            arc += 1
        return arc

    def _expand(self, node: int) -> int:
        cost, work = self.branches[node].cost, 1
        if node < self.trip.source:
            for arc in range(self.arcs.first_out[node], self.arcs.first_out[node + 1]):
                if not self.trip.is_closed(self.arcs.edges[arc]):
                    weight = self.arcs.weights[arc]
                    if self.surcharges.shape[0]:
                        weight = self._surcharged(node, self.arcs.edges[arc], weight)
                    self._reach(self.arcs.heads[arc], cost + weight, node, arc)
                work += 1
        if self.trip.ends.get(node):
            for arc in range(self.trip.first_access, self.trip.arc_count):
                near, far = self.trip.tails[arc - self.trip.first_access], self.trip.head_of(arc)
                if not self.is_forward:
                    near, far = far, near
                if near == node:
                    weight = self.trip.weight_of(arc)
                    if self.surcharges.shape[0]:
                        weight = self._surcharged(node, self.trip.road_of(arc), weight)
                    self._reach(far, cost + weight, node, arc)
        self.trip.expanded += 1
        return self.trip.spend(work)

    def _surcharged(self, node: int, road: int, weight: float) -> float:
        if self.surcharges[road]:
            return weight * (1 + self.surcharges[road])
        before = self.branches[node].arc
        if before >= 0 and self.surcharges[self.trip.road_of(before)]:
            return weight + self.toll
        return weight

    def _reach(self, node: int, cost: float, parent: int, arc: int) -> int:
        stamp = self.branches[node].stamp
        if stamp == self.stamp or (stamp == self.stamp - 1 and self.branches[node].cost <= cost):
            return 0
        key = cost + self.guide.estimate(node) if self.is_forward else cost
        if key < INF:
            self.branches[node].cost, self.branches[node].stamp = cost, self.stamp - 1
            self.branches[node].parent, self.branches[node].arc = parent, arc
            self.open.push(key, node)
        return 0


class Walk:
    """A way from the source. Fill `arcs`, then `trace` them.

    Position 0 is the source, and `arcs[p]` leads on from `nodes[p]`, reached at `costs[p]`.
    A junction's visits are a list of positions: from `visits[junction]`, through `later`, to 0.
    """

    def __init__(self, trip: Trip) -> None:
        self.trip = trip
        self.arcs, self.nodes, self.later = IntList(), IntList(), IntList()
        self.costs = np.zeros(256)
        self.visits = scratch(self.trip.sink + 1, np.intc)

    def trace(self) -> int:
        for at in range(self.nodes.size):
            self.visits[self.trip.junction_of(self.nodes.items[at])] = 0
        self.nodes.size = self.later.size = 0
        self.nodes.append(self.trip.source)
        while self.costs.shape[0] <= self.arcs.size:
            self._grow()
        for at in range(self.arcs.size):
            self.nodes.append(self.trip.head_of(self.arcs.items[at]))
            self.costs[at + 1] = self.costs[at] + self.trip.weight_of(self.arcs.items[at])
        self.cost = self.costs[self.arcs.size]
        self.later.reserve(self.nodes.size)
        for at in range(self.arcs.size, 0, -1):
            junction = self.trip.junction_of(self.nodes.items[at])
            self.later.items[at], self.visits[junction] = self.visits[junction], at
        return self.trip.spend(self.arcs.size)

    def first_visit(self, node: int) -> int:
        return self.visits[self.trip.junction_of(node)]

    def position_of(self, node: int) -> int:
        """The first, or 0."""
        at = self.first_visit(node)
        while at and self.nodes.items[at] != node:
            at = self.later.items[at]
        return at

    def first_loop(self) -> int:
        """The first position by which a loop has proved needless, or 0."""
        first = self.nodes.size
        for left in range(1, self.nodes.size):
            back = self.later.items[left]
            while 0 < back < first:
                shadow, at = self.nodes.items[left], back
                while shadow >= 0 and shadow != self.nodes.items[at] and at < self.arcs.size:
                    shadow = self.trip.follow(shadow, self.trip.edge_of(self.arcs.items[at]))
                    at += 1
                if shadow == self.nodes.items[at]:
                    first = min(first, at)
                back = self.later.items[back]
        return first if first < self.nodes.size else 0

    def route(self) -> "tuple[NDArray[np.intc], NDArray[np.intc], float]":
        """The network's nodes, its edges, and the cost."""
        made = np.empty(self.arcs.size, np.intc)
        edges = made
        count = 0
        for at in range(self.arcs.size):
            edges[count] = self.trip.edge_of(self.arcs.items[at])
            count += edges[count] >= 0
        return self.nodes.array[1 : self.arcs.size].copy(), made[:count], self.cost

    def _grow(self) -> int:
        self.costs = doubled(self.costs)
        return 0
