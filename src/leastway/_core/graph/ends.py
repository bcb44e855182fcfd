"""Where a query on a graph begins and ends: at a node, a split junction, or part-way along an edge.

Place k has the number `network.size + k`, so it passes through routers and trails as a node does.
"""

from typing import Any

import cython
import numpy as np

from leastway._core.base.lists import doubled

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.graph.network import Network

SPOT = np.dtype(
    [*((name, np.float64) for name in ("fraction", "x", "y", "z")), ("edge", np.intc)], True
)
ACCESS = np.dtype(
    [("cost", np.float64), ("share", np.float64), ("node", np.intc), ("edge", np.intc)]
)
LINK = np.dtype([("price", np.float64), ("ends", np.intc, 2), ("next", np.intc, 2)])
NO_LINKS, NO_FIRSTS = np.empty(0, LINK), np.empty((0, 2), np.intc)


class Places:
    """The places of one question. Edges that lie on each other share one of the `courses`, and one
    that is `flipped` runs against it.

    The first `cut_count` are avoided. The network has their edges closed, so parts of edges go by
    these `weights`.
    """

    def __init__(
        self, tails: Any, heads: Any, weights: Any, directed: bool, courses: Any, flipped: Any
    ) -> None:
        self.tails, self.heads, self.weights, self.directed = tails, heads, weights, directed
        self.courses, self.flipped, self.cut_count = courses, flipped, 0
        self.spots: NDArray[Any] = np.empty(4, SPOT)
        self.count = 0

    def add(self, edge: int, fraction: float, x: float, y: float, z: float) -> int:
        """The point is in the space of the network's own. No search may be reading the places."""
        if self.count == self.spots.shape[0]:
            self.spots = doubled(self.spots)
        self.spots[self.count].edge, self.spots[self.count].fraction = edge, fraction
        self.spots[self.count].x, self.spots[self.count].y, self.spots[self.count].z = x, y, z
        self.count += 1
        return self.count - 1

    def along(self, place: int) -> float:
        """The share of its course that lies before it."""
        fraction = self.spots[place].fraction
        return 1 - fraction if self.flipped[self.spots[place].edge] else fraction

    def is_cut(self, course: int, here: float, there: float) -> bool:
        """Whether the way between two shares of a course passes a cut, or ends on one."""
        for cut in range(self.cut_count):
            if self.courses[self.spots[cut].edge] == course:
                at = self.along(cut)
                if here < at <= there or there <= at < here:
                    return True
        return False


class Ends:
    """One thread's view of them. An access is a node by which a path leaves or reaches an end, with
    the cost between the two, and the `share` of an edge that this covers; or with no edge, -1.

    `links` are the steps to and from the places of the current search. Each node has a list of
    those that leave it and one of those that enter it, numbered from 1.
    """

    def __init__(self, network: Network) -> None:
        self.network, self.size = network, network.size
        self.places: Places = None  # type: ignore[assignment]
        most = (self.network.most_copies + 1) * (2 * self.network.out.most_from_one + 1)
        self.accesses: NDArray[Any] = np.empty(most, ACCESS)
        self.links: NDArray[Any] = NO_LINKS
        self.first_link, self.link_count = NO_FIRSTS, 0
        self.step: Any

    def list_accesses(self, end: int, arrives: bool) -> int:
        """Write them to `accesses`, and return their number. A path leaves a junction as if it
        had come by no edge, and may arrive at any of its copies."""
        if end >= self.size:
            return self._list_round(end - self.size, arrives)
        self.accesses[0].node, self.accesses[0].edge = end, -1
        self.accesses[0].cost = self.accesses[0].share = 0.0
        count = 1
        if arrives and end < self.network.first_copy.shape[0] - 1:
            for copy in range(self.network.first_copy[end], self.network.first_copy[end + 1]):
                self.accesses[count] = self.accesses[0]
                self.accesses[count].node = copy
                count += 1
        return count

    def _list_round(self, place: int, arrives: bool) -> int:
        count, edge = 0, self.places.spots[place].edge
        for side in range(1 if self.places.tails[edge] == self.places.heads[edge] else 2):
            junction = self.places.heads[edge] if side else self.places.tails[edge]
            count = self._list_arcs(place, junction, arrives, count)
            if arrives and self.network.most_copies:
                for copy in range(
                    self.network.first_copy[junction], self.network.first_copy[junction + 1]
                ):
                    count = self._list_arcs(place, copy, arrives, count)
        return count

    def _list_arcs(self, place: int, node: int, arrives: bool, count: int) -> int:
        """Those by the open arcs out of the node that pass the place."""
        course = self.places.courses[self.places.spots[place].edge]
        for arc in range(self.network.out.first_out[node], self.network.out.first_out[node + 1]):
            edge = self.network.out.edges[arc]
            weight = self.places.weights[edge]
            if self.places.courses[edge] != course or weight == INF:
                continue
            goes_along = self.network.junction_of(node) == self.places.tails[edge]
            goes_along ^= self.places.flipped[edge]
            # Nothing tells the two arcs of an undirected loop apart, so each stands for both.
            is_loop = self.places.tails[edge] == self.places.heads[edge]
            for way in range(2 if is_loop and not self.places.directed else 1):
                here, is_behind = self.places.along(place), (goes_along ^ way) == arrives
                end = 0.0 if is_behind else 1.0
                share = here if is_behind else 1 - here
                if self.places.is_cut(course, end if arrives else here, here if arrives else end):
                    continue
                self.accesses[count].node = node if arrives else self.network.out.heads[arc]
                self.accesses[count].cost, self.accesses[count].share = weight * share, share
                self.accesses[count].edge = edge
                count += 1
        return count

    def direct_cost(self, start: int, goal: int) -> float:
        """Of the way between two places that passes no node, or inf. It is left in `step`."""
        self.step.cost, self.step.share, self.step.edge = INF, 0.0, -1
        if start < self.size or goal < self.size:
            return INF
        if start == goal:
            self.step.cost = 0.0
            return 0.0
        start, goal = start - self.size, goal - self.size
        edge = self.places.spots[start].edge
        if self.places.courses[edge] != self.places.courses[self.places.spots[goal].edge]:
            return INF
        here, there = self.places.along(start), self.places.along(goal)
        share, ahead = max(here - there, there - here), there > here
        course = self.places.courses[edge]
        if self.places.is_cut(course, here, there):
            return INF
        for side in range(2):
            node = self.places.heads[course] if side else self.places.tails[course]
            for arc in range(
                self.network.out.first_out[node], self.network.out.first_out[node + 1]
            ):
                edge = self.network.out.edges[arc]
                flips, weight = self.places.flipped[edge], self.places.weights[edge]
                leads_there = share == 0 or not self.places.directed or ahead != flips
                if leads_there and self.places.courses[edge] == course and weight < INF:
                    self._offer(weight * share, share, edge)
        return self.step.cost

    def price(self, tail: int, head: int) -> float:
        """Of the cheapest step between two ends, at least one a place. It is left in `step`."""
        self.direct_cost(tail, head)
        if tail < self.size or head < self.size:
            arrives = tail < self.size
            for at in range(self.list_accesses(head if arrives else tail, arrives)):
                if self.accesses[at].node == (tail if arrives else head):
                    access = self.accesses[at]
                    self._offer(access.cost, access.share, access.edge)
        return self.step.cost

    def _offer(self, cost: float, share: float, edge: int) -> None:
        if cost < self.step.cost or (cost == self.step.cost and share < self.step.share):
            self.step.cost, self.step.share, self.step.edge = cost, share, edge

    def link(self, start: int, goals: IntList) -> int:
        """Join the places among these ends to the graph, until `unlink`."""
        if start >= self.size:
            for way in range(self.list_accesses(start, False)):
                self._add_link(start, self.accesses[way].node, self.accesses[way].cost)
        for at in range(goals.size):
            goal = goals.items[at]
            if goal >= self.size and goal != start:
                for way in range(self.list_accesses(goal, True)):
                    self._add_link(self.accesses[way].node, goal, self.accesses[way].cost)
                if self.direct_cost(start, goal) < INF:
                    self._add_link(start, goal, self.step.cost)
        return 0

    def unlink(self) -> None:
        for at in range(1, self.link_count + 1):
            for side in range(2):
                self.first_link[self.links[at].ends[side], side] = 0
        self.link_count = 0

    def _add_link(self, tail: int, head: int, price: float) -> int:
        if (
            self.link_count + 1 >= self.links.shape[0]
            or self.first_link.shape[0] < self.size + self.places.count
        ):
            self._make_room()
        self.link_count += 1
        self.links[self.link_count].price = price
        for side in range(2):
            end = head if side else tail
            self.links[self.link_count].ends[side] = end
            self.links[self.link_count].next[side] = self.first_link[end, side]
            self.first_link[end, side] = self.link_count
        return 0

    def _make_room(self) -> int:
        if self.link_count + 1 >= self.links.shape[0]:
            self.links = doubled(self.links) if self.link_count else np.empty(16, LINK)
        if self.first_link.shape[0] < self.size + self.places.count:  # and so it holds no links
            self.first_link = np.zeros((self.size + 2 * self.places.count, 2), np.intc)
        return 0

    def add_loads(
        self,
        trail: IntList,
        stops: NDArray[np.int64],
        trips: NDArray[np.float64],
        loads: NDArray[np.float64],
    ) -> None:
        """Add each path's trips to its edges. The paths lie end to end in the trail, up to their
        `stops`. It holds the GIL, so threads may share the loads."""
        for path in range(stops.shape[0]):
            for at in range(stops[path - 1] + 1 if path else 1, stops[path]):
                tail, head = trail.items[at - 1], trail.items[at]
                if max(tail, head) >= self.size:
                    self.price(tail, head)
                else:
                    self.step.edge, self.step.share = self.network.out.cheapest_edge(tail, head), 1
                if self.step.edge >= 0:
                    loads[self.step.edge] += trips[path] * self.step.share

    def accesses_of(self, end: int, arrives: bool) -> list[tuple[int, float, int]]:
        """The node, cost and edge of each."""
        found = []
        for at in range(self.list_accesses(end, arrives)):
            found.append((self.accesses[at].node, self.accesses[at].cost, self.accesses[at].edge))
        return found

    def direct_way(self, start: int, goal: int) -> tuple[float, int]:
        """The `direct_cost`, and its edge."""
        cost = self.direct_cost(start, goal)
        return cost, self.step.edge
