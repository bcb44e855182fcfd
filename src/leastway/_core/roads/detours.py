"""Routes that share little with each other. Finding the best is NP-hard, so these are heuristics.

1. Via routes: a cheapest way to an arc, and a cheapest way on from it. One that follows both trees
   for a long stretch, its plateau, has no kink that a driver would cut (Abraham, Delling, Goldberg
   and Werneck, "Alternative Routes in Road Networks").
2. Penalties: make the roads of the routes so far dearer, and search again.
3. The loopless paths in order, for a while. On a small graph that leaves none out.
"""

import cython
import numpy as np

from leastway._core.base.lists import doubled
from leastway._core.roads.trips import scratch

if not cython.compiled:
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.queues.heap import Heap
    from leastway._core.roads.loopless import LooplessPaths
    from leastway._core.roads.trips import Tree, Trip, Walk

TALLY = np.dtype([("cost", float), ("shared", float), ("count", np.intc)], align=True)

ROUNDING = 1 + 1e-12
FIRST_SLACK, LAST_SLACK = 0.15, 1.0  # shares of the least cost that via routes may add to it
LONG_PLATEAU = 0.1  # of the least cost
SURCHARGE, TOLL = 0.2, 0.02  # of a road's weight, in each round; of the least cost
MOST_ROUNDS = 8  # of penalties, for one route
MOST_WORK = 200_000  # arcs looked at for one route, in going through via routes or all paths
VIA_WORK_PER_NODE = 16


class Chosen:
    """The routes so far. The uses of a road are a list: from `last_use[road]`, through `earlier`,
    to 0, with the route of each in `users`."""

    def __init__(self, trip: "Trip", max_overlap: float) -> None:
        self.trip, self.max_overlap = trip, max_overlap
        self.last_use = scratch(self.trip.arc_count, np.intc)
        self.earlier, self.users, self.roads = IntList(), IntList(), IntList()
        self.tallies = np.zeros(16, TALLY)
        self.count = 0
        self._add_use(0, -1)

    def admits(self, walk: "Walk") -> bool:
        for route in range(self.count):
            self.tallies[route].shared, self.tallies[route].count = 0.0, 0
        for at in range(walk.arcs.size):
            arc = walk.arcs.items[at]
            use = self.last_use[self.trip.road_of(arc)]
            while use:
                route = self.users.items[use]
                self.tallies[route].count += 1
                if self.trip.edge_of(arc) >= 0:
                    self.tallies[route].shared += self.trip.weight_of(arc)
                most = self.max_overlap * min(walk.cost, self.tallies[route].cost) * ROUNDING
                # A route that costs nothing shares nothing of worth, even with itself.
                if self.tallies[route].shared > most or self.tallies[route].count == walk.arcs.size:
                    return False
                use = self.earlier.items[use]
                self.trip.work += 1
        return True

    def add(self, walk: "Walk") -> int:
        if self.count == self.tallies.shape[0]:
            self._grow()
        self.tallies[self.count].cost = walk.cost
        for at in range(walk.arcs.size):
            road = self.trip.road_of(walk.arcs.items[at])
            if self.users.items[self.last_use[road]] != self.count:
                self.last_use[road] = self._add_use(road, self.count)
        self.count += 1
        return 0

    def _add_use(self, road: int, route: int) -> int:
        self.earlier.append(self.last_use[road])
        self.users.append(route)
        self.roads.append(road)
        return self.users.size - 1

    def _grow(self) -> int:
        self.tallies = doubled(self.tallies)
        return 0


class Detours:
    """Each `advance` leaves another route in `walk`, in no order of cost. `paths` must have just
    given the cheapest, and its `limit` holds for all."""

    def __init__(self, paths: "LooplessPaths", max_overlap: float) -> None:
        self.paths = paths
        self.trip, self.to_goal = self.paths.trip, self.paths.tree
        self.from_start = Tree(self.trip, self.to_goal)
        self.walk, self.chosen = Walk(self.trip), Chosen(self.trip, max_overlap)
        self.chosen.add(self.paths.walk)
        self.least, self.limit = self.paths.walk.cost, self.paths.limit
        self.vias, self.via_tails, self.via_arcs = Heap(), IntList(), IntList()
        self.slack, self.radius = 0.0, -1.0
        self.surcharges = scratch(self.trip.arc_count, np.float32)
        self.stage = 0

    def advance(self) -> bool:
        """False if it finds no more."""
        with cython.nogil:
            if self.stage == 0 and not self._by_via():
                self.stage = 1
                self._surcharge_chosen()
            if self.stage == 1 and not self._by_penalties():
                self.stage = 2
            if self.stage == 2 and not self._in_order():
                self.stage = 3
        return self.stage < 3

    def _choose(self) -> int:
        """1 if the walk's arcs are good for another route."""
        self.walk.trace()
        if self.walk.cost > self.limit or self.walk.first_loop():
            return 0
        if not self.chosen.admits(self.walk):
            return 0
        self.chosen.add(self.walk)
        return 1

    def _by_via(self) -> int:
        while True:
            allowed = MOST_WORK + VIA_WORK_PER_NODE * self.to_goal.settled.size
            began = self.trip.work
            while self.vias.size and self.trip.work - began < allowed:
                via = self.vias.pop()
                self.walk.arcs.size = 0
                self.from_start.add_way(self.via_tails.items[via], self.walk.arcs)
                self.walk.arcs.append(self.via_arcs.items[via])
                self.to_goal.add_way(self.trip.head_of(self.via_arcs.items[via]), self.walk.arcs)
                if self._choose():
                    return 1
            if self.vias.size or self.radius >= self.limit or self.slack >= LAST_SLACK:
                return 0
            self._list_vias()

    def _list_vias(self) -> int:
        """Widen the trees, and queue the via routes that this adds. Most trips have enough close
        to the least cost, where the trees are much smaller."""
        self.slack = max(FIRST_SLACK, 3 * self.slack)
        listed, self.radius = self.radius, min(self.limit, self.least * (1 + self.slack) * ROUNDING)
        self.to_goal.grow(self.radius, self.trip.sink + 1, -1)
        self.from_start.restart()
        self.from_start.grow(self.radius, self.trip.sink + 1, -1)
        for at in range(self.from_start.settled.size):
            tail = self.from_start.settled.items[at]
            arc = self.trip.next_arc(tail, -1)
            while arc >= 0:
                cost = self._via_cost(tail, arc)
                # A kink wastes no more than the whole route does, so a cheap one needs less proof.
                needed = min(cost - self.least * ROUNDING, LONG_PLATEAU * self.least)
                if listed < cost <= self.radius and self._plateau(tail, arc) >= needed:
                    self.vias.push(cost, self.via_arcs.size)
                    self.via_tails.append(tail)
                    self.via_arcs.append(arc)
                arc = self.trip.next_arc(tail, arc)
            self.trip.spend(1)
        return 0

    def _via_cost(self, tail: int, arc: int) -> float:
        """Each via route is listed once, by the arc on which it leaves the tree from the start.
        inf for any other arc, and for one that turns straight back."""
        head = self.trip.head_of(arc)
        if not self.to_goal.has(head) or self.to_goal.branches[head].parent == tail:
            return INF
        if self.from_start.branches[tail].parent == head:
            return INF
        if self.from_start.has(head) and self.from_start.branches[head].arc == arc:
            return INF
        before = self.from_start.branches[tail].cost + self.trip.weight_of(arc)
        return before + self.to_goal.branches[head].cost

    def _plateau(self, tail: int, arc: int) -> float:
        """The cost of the arc, and of the stretch before it that lies in both trees."""
        first, node, onward = tail, tail, self.trip.head_of(arc)
        while node >= 0 and self.to_goal.has(node) and self.to_goal.branches[node].parent == onward:
            first, onward, node = node, node, self.from_start.branches[node].parent
        before = self.from_start.branches[tail].cost - self.from_start.branches[first].cost
        return before + self.trip.weight_of(arc)

    def _surcharge_chosen(self) -> None:
        """The toll keeps a route from hopping off and on at every side street."""
        self.from_start.surcharges, self.from_start.toll = self.surcharges, TOLL * self.least
        for use in range(1, self.chosen.roads.size):
            self.surcharges[self.chosen.roads.items[use]] = SURCHARGE

    def _by_penalties(self) -> int:
        for _ in range(MOST_ROUNDS):
            self.from_start.restart()
            self.from_start.grow(INF, self.trip.sink + 1, self.trip.sink)
            if not self.from_start.has(self.trip.sink):  # the costs have overflowed
                return 0
            self.walk.arcs.size = 0
            self.from_start.add_way(self.trip.sink, self.walk.arcs)
            for at in range(self.walk.arcs.size):
                self.surcharges[self.trip.road_of(self.walk.arcs.items[at])] += SURCHARGE
            if self._choose():
                return 1
            if self.walk.cost > self.limit:
                return 0
        return 0

    def _in_order(self) -> int:
        most_work = self.trip.work + MOST_WORK
        while self.paths.advance_within(most_work):
            if self.chosen.admits(self.paths.walk):
                self.walk.arcs.size = 0
                self.walk.arcs.extend(self.paths.walk.arcs)
                if self._choose():
                    return 1
        return 0
