"""Estimates of the cost that is left, and distances in a straight line."""

import cython

if not cython.compiled:
    from leastway._core.base.lists import IntList
    from leastway._core.base.watch import Callbacks


class PointSet:
    """What a heuristic asks of `KdTree`, whose module is thus not loaded until one is made.
    `work` counts the points and boxes that `gap` has measured."""

    work: int

    def clear(self, room: int) -> int:
        """Then `add` at most so many points."""
        raise NotImplementedError

    def add(self, point: tuple[float, float, float]) -> int:
        raise NotImplementedError

    def gap(
        self, low: tuple[float, float, float], high: tuple[float, float, float], bound: float
    ) -> float:
        """The square of the distance from a box to the nearest point; inf if above `bound`."""
        raise NotImplementedError


class Heuristic:
    """Call `aim` before each search. This one knows nothing, which turns A* into Dijkstra."""

    def aim(self, start: int, goals: IntList) -> int:
        return 0

    def estimate(self, node: int) -> float:
        """A lower bound on the cost from `node` to the nearest goal."""
        return 0.0

    def remoteness(self, node: int, bound: float) -> float:
        """Grows with the straight-line distance to the nearest goal. `closest` goes by it. Where
        it is above `bound`, inf will do."""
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

    def remoteness(self, node: int, bound: float) -> float:
        return self.geometry.remoteness(node, bound) if self.has_distances else self.estimate(node)

    def drift(self, node: int) -> float:
        return self.geometry.drift(node)


def remoteness_to_match(least: float, is_cheaper: bool) -> float:
    """The most at which a node displaces the closest so far: it must be nearer, or as near and
    cheaper. Equal distances may differ in their last bits, after the cell size is multiplied in."""
    return least * (1 + 1e-13 if is_cheaper else 1 - 1e-13)
