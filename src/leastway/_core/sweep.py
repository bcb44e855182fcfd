"""Dijkstra's algorithm for searches that cover much of the map (Dial 1969, Dinitz 1978).

No step is cheaper than a bucket is wide, so the nodes of one bucket cannot improve each other
and need no sorting. With no stamps, budgets or estimates either, a node costs about half of
what it does in the best-first loop. Where some steps are nearly free the buckets are sorted.
"""

from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

if not cython.compiled:
    from leastway._core.frontier import Frontier
    from leastway._core.lists import IntList
    from leastway._core.machine import INF, prefetch
    from leastway._core.search import Space
    from leastway._core.watch import Watch

    LOOK_AHEAD = 6


class Sweep:
    """After `run`, `costs` holds each node's cost and, where that is finite, `parents` the node
    before it (-1 for a source)."""

    def __init__(self, size: int, watch: Watch) -> None:
        self.costs = np.full(size, np.inf)
        self.parents = np.empty(size, np.intc)
        self.frontier = Frontier()
        self.watch = watch
        self.lowest, self.highest = size, -1

    def begin(self, cheapest_step: float, typical_step: float) -> None:
        for node in range(self.lowest, self.highest + 1):
            self.costs[node] = INF
        self.lowest, self.highest = self.costs.shape[0], -1
        self.expanded = 0
        self.was_cut_off = False
        if cheapest_step > 1e-300 and 512 * cheapest_step >= typical_step:
            self.frontier.reset(cheapest_step, False)
        else:
            self.frontier.reset(typical_step / 512, True)

    def add_source(self, node: int) -> int:
        return self._reach(node, 0.0, -1) if self.costs[node] > 0 else 0

    def run(self, space: Space, goals: IntList, max_cost: float) -> int:
        """Sweep until every goal has its final cost; with no goals, until nothing is left."""
        waiting = 0
        while True:
            node = self.frontier.pop()
            if node < 0:
                return 0
            cost_here = self.frontier.key
            if cost_here > self.costs[node]:
                continue
            self.expanded += 1
            if self.expanded & 4095 == 0:
                self.watch.done = self.expanded
                self.watch.poll()
            while waiting < goals.size and self.costs[goals.items[waiting]] <= cost_here:
                waiting += 1
                if waiting == goals.size:
                    return 0
            if self.frontier.near_size > LOOK_AHEAD:
                self._foresee(space, self.frontier.near[self.frontier.near_size - LOOK_AHEAD].node)

            # Which steps improve on their head is hard to predict, so gather them without a branch.
            better = 0
            for step in range(space.list_steps(node)):
                head = space.heads[step]
                cost = cost_here + space.prices[step]
                space.heads[better] = head
                space.prices[better] = cost
                better += cost < self.costs[head]
            for step in range(better):
                head, cost = space.heads[step], space.prices[step]
                if cost > max_cost:
                    self.was_cut_off = True
                elif cost < self.costs[head]:  # again, as parallel steps share a head
                    self._reach(head, cost, node)

    def trace_back(self, node: int, trail: IntList) -> int:
        while node >= 0:
            trail.append(node)
            node = self.parents[node]
        return 0

    def arrays(self) -> tuple[NDArray[np.float64], NDArray[Any], bool]:
        """`costs`, `parents` with -1 where not reached, and whether `max_cost` cut a step off."""
        with cython.nogil:
            for node in range(self.costs.shape[0]):
                self.parents[node] = self.parents[node] if self.costs[node] < INF else -1
        return np.asarray(self.costs), np.asarray(self.parents), self.was_cut_off

    def _reach(self, node: int, cost: float, parent: int) -> int:
        self.costs[node] = cost
        self.parents[node] = parent
        self.lowest = min(self.lowest, node)
        self.highest = max(self.highest, node)
        return self.frontier.push(cost, node)

    def _foresee(self, space: Space, node: int) -> None:
        prefetch(cython.address(self.costs[node]))
        prefetch(cython.address(self.parents[node]))
        space.foresee(node)


def spread_owners(parents: NDArray[np.intc], owners: NDArray[np.intc]) -> None:
    """Give each node with a parent the owner of its root. Only the roots have one at first."""
    with cython.nogil:
        for first in range(parents.shape[0]):
            node = first
            while owners[node] < 0 and parents[node] >= 0:
                node = parents[node]
            owner = owners[node]
            node = first
            while owners[node] < 0 and parents[node] >= 0:
                owners[node] = owner
                node = parents[node]
