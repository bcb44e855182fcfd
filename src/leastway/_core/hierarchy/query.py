"""Finds a path in a contraction hierarchy: climb from both ends, cross the core, unpack.

A small core is crossed by its table of all costs, as in transit node routing (Arz, Luxen and
Sanders 2013), and a large one by two-way search.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, prefetch
    from leastway._core.base.watch import Watch
    from leastway._core.hierarchy.crossing import TableCrossing
    from leastway._core.hierarchy.unpacking import Unpacker
    from leastway._core.hierarchy.upward import UpwardSearch


def leads_upward(
    first_out: NDArray[np.intc], arcs: NDArray[Any], core_start: int, piece_count: int
) -> bool:
    """Whether a `UpwardSearch` can safely follow these arcs. `first_out` must not be empty."""
    node_count = first_out.shape[0] - 1
    if first_out[0] != 0:
        return False
    for node in range(node_count):
        if not first_out[node] <= first_out[node + 1] <= arcs.shape[0]:
            return False
        lowest = min(node + 1, core_start)
        for arc in range(first_out[node], first_out[node + 1]):
            if not (
                lowest <= arcs[arc].head < node_count
                and 0 <= arcs[arc].piece < piece_count
                and arcs[arc].weight >= 0
            ):
                return False
    return True


class HierarchyQuery:
    """One thread's workspace. Call `find`, and then `unpack` if the nodes are wanted.

    The hierarchy here holds every node of the map. Where it holds only some, a subclass says how
    the others `enter` it, and which of them are joined without it.
    """

    def __init__(
        self,
        ranks: NDArray[np.intc],
        nodes_by_rank: NDArray[np.intc],
        unpacker: Unpacker,
        table: NDArray[np.float64],
        table_before: NDArray[np.ushort],
        forward: UpwardSearch,
        backward: UpwardSearch,
        watch: Watch,
    ) -> None:
        self.ranks, self.nodes_by_rank, self.unpacker = ranks, nodes_by_rank, unpacker
        self.table_before = table_before
        self.forward, self.backward = forward, backward
        self.crossing = TableCrossing(table)
        self.forward_end = self.backward_end = self.direct_goal = self.goal = -1
        self.trusts_direct_ways = False
        self.route = IntList()
        self.expanded = 0
        self.watch = watch

    def find(self, start: int, goals: IntList) -> float:
        """The cost to the nearest goal, or infinity. None of the nodes may be a wall."""
        best = INF
        self.expanded = 0
        self.forward_end = -1
        if self.has_direct_ways(start):
            for at in range(goals.size):
                cost = self.direct_cost(start, goals.items[at], best)
                if cost < best:
                    best, self.direct_goal = cost, goals.items[at]
                if at & 255 == 255:
                    self.watch.poll()
            if best < INF and goals.size == 1 and self.trusts_direct_ways:
                return best
        self.forward.clear()
        self.backward.clear()
        for at in range(goals.size):
            self.enter(self.backward, goals.items[at])
            if at & 255 == 255:
                self.watch.poll()
        self.enter(self.forward, start)
        return self._meet(best)

    def unpack(self, start: int, cost: float, trail: IntList) -> int:
        """Put in `trail` the path that `find` has just found at this cost.

        Returns 0 if the index gives no path of a sane length, as a forged one might not.
        """
        trail.size = 0
        self.goal = self.direct_goal
        if self.forward_end >= 0:
            first = self._list_route()
            if first < 0 or not self.unpacker.unpack(
                self.nodes_by_rank[first], self.route, cost, trail
            ):
                return 0
        self._lay_trail(start, self.goal, trail)
        return 1

    def enter(self, climb: UpwardSearch, node: int) -> int:
        climb.add_start(self.ranks[node], 0.0, node)
        return 0

    def has_direct_ways(self, start: int) -> bool:
        return self.trusts_direct_ways

    def direct_cost(self, start: int, goal: int, to_beat: float) -> float:
        """The cost of a way outside the hierarchy, or infinity. If the query `trusts_direct_ways`,
        no other beats it."""
        return INF

    def _lay_trail(self, start: int, goal: int, trail: IntList) -> int:
        """Turn a trail of the hierarchy's nodes into one of the map's."""
        return 0

    def _meet(self, best: float) -> float:
        self.forward.sweep()
        self.backward.sweep()
        self.expanded = self.forward.reached_count + self.backward.reached_count
        for at in range(self.forward.first_entry):
            node = self.forward.reached[at]
            cost = self.forward.labels[node].cost + self.backward.labels[node].cost
            if cost < best:
                best = cost
                self.forward_end = self.backward_end = node
        if self.table_before.shape[0]:
            return self._cross_by_table(best)
        return self._cross_by_search(best)

    def _cross_by_table(self, best: float) -> float:
        cost = self.crossing.cross(self.forward, self.backward, best)
        if cost < best:
            self.forward_end = self.forward.core_start + self.crossing.ends[0]
            self.backward_end = self.forward.core_start + self.crossing.ends[1]
        return cost

    def _cross_by_search(self, best: float) -> float:
        self.forward.enter_core()
        self.backward.enter_core()
        while self.forward.frontier() + self.backward.frontier() < best:
            if self.forward.heap.size <= self.backward.heap.size:
                node = self.forward.settle()
            else:
                node = self.backward.settle()
            cost = self.forward.labels[node].cost + self.backward.labels[node].cost
            if cost < best:
                best = cost
                self.forward_end = self.backward_end = node
            self.expanded += 1
            if self.expanded & 1023 == 0:
                self.watch.poll()
        return best

    def _list_route(self) -> int:
        """List the path's pieces in `route`. Returns the rank of its start, or -1; sets `goal`."""
        self.route.size = 0
        if not self._list_crossing():
            return -1
        node = self.forward_end
        while self.forward.labels[node].before >= 0:
            self._add_piece(self.forward.labels[node].piece)
            node = self.forward.labels[node].before
        first = node
        self.route.reverse(0)
        node = self.backward_end
        while self.backward.labels[node].before >= 0:
            self._add_piece(self.backward.labels[node].piece ^ 1)
            node = self.backward.labels[node].before
        self.goal = self.backward.labels[node].piece
        return first

    def _add_piece(self, piece: int) -> int:
        self.unpacker.prefetch_piece(piece)
        return self.route.append(piece)

    def _list_crossing(self) -> bool:
        """List the pieces between the two ends in the core, last first. False if there are none."""
        core_start, node = self.forward.core_start, self.backward_end
        if node != self.forward_end:
            for at in range(0, self.table_before.shape[1], 32):  # a cache line at a time
                prefetch(cython.address(self.table_before[self.forward_end - core_start, at]))
        # Nodes first and pieces after, so that the waits for their arcs overlap.
        while node != self.forward_end:
            if self.route.size == self.table_before.shape[0]:
                return False
            node = core_start + self.table_before[self.forward_end - core_start, node - core_start]
            self.route.append(node)
            self.forward.prefetch_arcs(node)
        node = self.backward_end
        for at in range(self.route.size):
            before = self.route.items[at]
            arc, end = self.forward.first_out[before], self.forward.first_out[before + 1]
            while arc < end and self.forward.arcs[arc].head != node:
                arc += 1
            if arc == end:
                return False
            self.route.items[at], node = self.forward.arcs[arc].piece, before
            self.unpacker.prefetch_piece(self.forward.arcs[arc].piece)
        return True
