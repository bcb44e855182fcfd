"""Turns the cells of a way down a continuous field into waypoints."""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch
    from leastway._core.grid.lattice import steps_between
    from leastway._core.grid.terrain import Terrain
    from leastway._core.movement.sight import Sight
    from leastway._core.movement.tighten import Tightener

    LONGEST = 12  # steps, of a leg before the legs are pulled tight


class Legs:
    """`costs` and `befores` have, for each cell of the way, the least cost of legs that lead to it
    and where the last of those begins."""

    def __init__(self, terrain: Terrain) -> None:
        self.sight, self.watch = Sight(terrain), Watch()
        self.lattice, self.tightener = self.sight.lattice, Tightener(self.sight, self.watch)
        self.piece = IntList()

    def waypoints(self, way: "NDArray[np.intc]") -> "NDArray[np.intc]":
        """Links, steps across a seam and steps off an avoided cell stay as they are."""
        self.costs, self.befores = np.empty(way.shape[0]), np.empty(way.shape[0], np.intc)
        points, first = IntList(), 0
        with cython.nogil:
            for end in range(1, way.shape[0] + 1):
                if end == way.shape[0] or not self._is_leg(way[end - 1], way[end]):
                    self._choose_legs(way, first, end)
                    if self.piece.size > 2:
                        self.tightener.tighten(self.piece)
                    points.extend(self.piece)
                    first = end
        return points.to_array()

    def _is_leg(self, tail: int, head: int) -> bool:
        a, b = self.lattice.locate(tail), self.lattice.locate(head)
        if steps_between(a, b) > 1 or not self.sight.terrain.is_free(tail):
            return False
        return self.sight.price(a, b, INF) < INF

    def _choose_legs(self, way: "NDArray[np.intc]", first: int, end: int) -> int:
        """Put in `piece` the cheapest choice of short legs. Steps cost up to 8% more than the curve
        that they follow, and the tightener would take any leg that costs no more than they do."""
        self.costs[first], self.befores[first] = 0.0, -1
        for at in range(first + 1, end):
            if at % 1024 == 0:
                self.watch.poll()
            cell, self.costs[at], self.befores[at] = self.lattice.locate(way[at]), INF, at - 1
            for before in range(max(first, at - LONGEST), at):
                price = self.sight.price(self.lattice.locate(way[before]), cell, INF)
                if self.costs[before] + price < self.costs[at]:
                    self.costs[at], self.befores[at] = self.costs[before] + price, before
        self.piece.size, at = 0, end - 1
        while at >= 0:
            self.piece.append(way[at])
            at = self.befores[at]
        self.piece.reverse(0)
        return 0
