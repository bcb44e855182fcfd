"""Estimates from landmarks and the triangle inequality (Goldberg and Harrelson 2005).

Costs to and from the landmarks are found with every step's price rounded down to whole units.
They then fit 32 bits exactly, and the estimates stay consistent with no allowance for rounding.
"""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.codes import NO_LIMIT
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, floor
    from leastway._core.base.watch import Watch
    from leastway._core.grid.steps import GridSteps
    from leastway._core.grid.terrain import Terrain
    from leastway._core.search.heuristic import Heuristic
    from leastway._core.search.neighbors import Neighbors
    from leastway._core.search.sweep import Sweep

    MOST_GOALS = 8

FAR = 2**32


class WholeSteps(Neighbors):
    """Other steps, with their prices in whole units. `unit` must be a power of two."""

    def __init__(self, steps: Neighbors, unit: float) -> None:
        Neighbors.__init__(self, 32)
        self.steps = steps
        self.per_unit = 1 / unit

    def list_steps(self, node: int) -> int:
        count = self.steps.list_steps(node)
        while count > self.heads.shape[0]:
            self.grow()
        for step in range(count):
            self.heads[step] = self.steps.heads[step]
            self.prices[step] = floor(self.steps.prices[step] * self.per_unit)
        return count


class LandmarkSweep:
    """Measures a grid for its landmarks, at the prices that a search will use."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self.sweep = Sweep(terrain.size, Watch())

    def costs_from(self, node: int, backward: bool, unit: float) -> NDArray[np.float64]:
        """The cost from a free node to every other, or back, until the next call.

        Each step counts its whole units only; with a `unit` of 0, its true price.
        """
        steps: Neighbors = GridSteps(self.terrain, backward, True)
        cheapest, typical = self.terrain.cheapest_step(), self.terrain.typical_step()
        if unit:
            steps, cheapest, typical = WholeSteps(steps, unit), cheapest / unit - 1, typical / unit
        no_goals = IntList()
        with cython.nogil:
            self.sweep.begin(cheapest, typical, 0.0)
            self.sweep.add_source(node, 0.0, INF)
            self.sweep.run(steps, no_goals, INF, NO_LIMIT)
        return np.asarray(self.sweep.costs)


class LandmarkHeuristic(Heuristic):
    """Sharpens the estimates of `geometry`, for up to `MOST_GOALS` goals.

    `potentials` has a row for each node. No step raises any column by more than its price.
    """

    def __init__(self, geometry: Heuristic, potentials: NDArray[np.intc], unit: float) -> None:
        self.geometry, self.potentials, self.unit = geometry, potentials, unit
        self.at_goals = np.empty((MOST_GOALS, potentials.shape[1]), np.longlong)

    def aim(self, start: int, goals: IntList) -> int:
        self.goal_count = goals.size if goals.size <= MOST_GOALS else 0
        for goal in range(self.goal_count):
            for column in range(self.at_goals.shape[1]):
                self.at_goals[goal, column] = self.potentials[goals.items[goal], column]
        return self.geometry.aim(start, goals)

    def estimate(self, node: int) -> float:
        least = FAR if self.goal_count else 0
        for goal in range(self.goal_count):
            most = 0
            for column in range(self.at_goals.shape[1]):
                most = max(most, self.at_goals[goal, column] - self.potentials[node, column])
            least = min(least, most)
        return max(least * self.unit, self.geometry.estimate(node))

    def remoteness(self, node: int, bound: float) -> float:
        return self.geometry.remoteness(node, bound)

    def drift(self, node: int) -> float:
        return self.geometry.drift(node)
