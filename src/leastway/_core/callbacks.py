"""Guides and spaces whose answers come from Python functions."""

from collections.abc import Callable

import cython

if not cython.compiled:
    from leastway._core.codes import ASTAR, DIJKSTRA, STAY
    from leastway._core.machine import INF
    from leastway._core.router import Atlas, Router
    from leastway._core.search import Guide, Search, Space


class CallbackGuide(Guide):
    """`function(node)` must return a number that is neither negative nor NaN."""

    def __init__(self, function: Callable[[int], float]) -> None:
        self.function = function

    def estimate(self, node: int) -> float:
        with cython.gil:
            return self.function(node)


class CallbackSteps(Space):
    """`successors(node)` returns a list of (node, price), or None if `node` is a goal. Nodes are
    numbered from 0 in the order met."""

    def __init__(
        self, successors: Callable[[int], list[tuple[int, float]] | None], guide: Guide
    ) -> None:
        Space.__init__(self, guide, 0)
        self.successors = successors
        self.price_from_parent: dict[int, float] = {}

    def expand(self, search: Search, node: int) -> int:
        with cython.gil:
            return self._expand(search, node)

    def _expand(self, search: Search, node: int) -> int:
        steps = self.successors(node)
        if steps is None:
            return 1
        for head, price in steps:
            search.make_room(head + 1)
            g = search.records[node].g + price
            if g < INF and search.improves(head, g):
                h = self.guide.estimate(head) if search.weight else 0.0
                search.open(head, g, h, node, STAY)
                if search.cost_of(head) == g:
                    self.price_from_parent[head] = price
        return 0


class CallbackRouter(Router):
    """Answers one query, from node 0, on a graph that is discovered as it is searched."""

    def __init__(self, successors: Callable[[int], list[tuple[int, float]] | None]) -> None:
        atlas = Atlas(256)
        atlas.has_distances = False
        self.forward = CallbackSteps(successors, Guide())
        Router.__init__(self, atlas, self.forward, Space(Guide(), 0))

    def explore(self) -> int:
        self.method = self.algorithm or (ASTAR if self.has_own_guide else DIJKSTRA)
        self.has_callbacks = True
        self.cost = INF
        self._find_within_budget(0)
        return self.status

    def _find(self, start: int) -> int:
        return self._best_first(self.steps, start, 1 / 64.0)

    def _finish(self) -> float:
        # Not the last node's g: one of its ancestors may have been improved since.
        with cython.gil:
            cost = 0.0
            for at in range(1, self.trail.size):
                cost += cython.cast(
                    cython.double, self.forward.price_from_parent[self.trail.items[at]]
                )
        return cost
