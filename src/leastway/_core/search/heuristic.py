"""Estimates of the cost that is left, and distances in a straight line."""

import cython

if not cython.compiled:
    from leastway._core.base.lists import IntList
    from leastway._core.base.watch import Callbacks


class Heuristic:
    """Call `aim` before each search. This one knows nothing, which turns A* into Dijkstra."""

    def aim(self, start: int, goals: IntList) -> int:
        return 0

    def estimate(self, node: int) -> float:
        """A lower bound on the cost from `node` to the nearest goal."""
        return 0.0

    def remoteness(self, node: int) -> float:
        """Grows with the straight-line distance to the nearest goal. `closest` goes by it."""
        return self.estimate(node)

    def drift(self, node: int) -> float:
        """Grows with the distance from the straight line between start and goal."""
        return 0.0


class CallbackHeuristic(Heuristic):
    """The caller's estimates. Straight lines are still measured by `geometry`, the map's own
    heuristic, if the map `has_distances`."""

    def __init__(self, callbacks: Callbacks, geometry: Heuristic, has_distances: bool) -> None:
        self.callbacks, self.geometry, self.has_distances = callbacks, geometry, has_distances

    def aim(self, start: int, goals: IntList) -> int:
        return self.geometry.aim(start, goals)

    def estimate(self, node: int) -> float:
        with cython.gil:
            return self.callbacks.heuristic(node)  # type: ignore[misc]

    def remoteness(self, node: int) -> float:
        return self.geometry.remoteness(node) if self.has_distances else self.estimate(node)

    def drift(self, node: int) -> float:
        return self.geometry.drift(node)
