"""Estimates from landmarks and the triangle inequality (Goldberg and Harrelson 2005).

Costs to and from the landmarks are found with every step's price rounded down to whole units.
They then fit 32 bits exactly, and the estimates stay consistent with no allowance for rounding.
"""

import cython
import numpy as np
from numpy.typing import NDArray

if not cython.compiled:
    from leastway._core.lists import IntList
    from leastway._core.machine import floor
    from leastway._core.search import Guide, Space

    MOST_GOALS = 8

FAR = 2**32


class WholeSteps(Space):
    """Another space, with its prices in whole units. `unit` must be a power of two."""

    def __init__(self, steps: Space, most_steps: int, unit: float) -> None:
        Space.__init__(self, Guide(), most_steps)
        self.steps = steps
        self.per_unit = 1 / unit

    def list_steps(self, node: int) -> int:
        count = self.steps.list_steps(node)
        for step in range(count):
            self.heads[step] = self.steps.heads[step]
            self.prices[step] = floor(self.steps.prices[step] * self.per_unit)
        return count


class LandmarkGuide(Guide):
    """Sharpens the estimates of `compass` while it `is_on`, for up to `MOST_GOALS` goals.

    `potentials` has a row for each node. No step raises any column by more than its price.
    """

    def __init__(self, compass: Guide, potentials: NDArray[np.intc], unit: float) -> None:
        self.compass, self.potentials, self.unit = compass, potentials, unit
        self.at_goals = np.empty((MOST_GOALS, potentials.shape[1]), np.longlong)
        self.is_on = False

    def aim(self, start: int, goals: IntList) -> int:
        self.goal_count = goals.size if self.is_on and goals.size <= MOST_GOALS else 0
        for goal in range(self.goal_count):
            for column in range(self.at_goals.shape[1]):
                self.at_goals[goal, column] = self.potentials[goals.items[goal], column]
        return self.compass.aim(start, goals)

    def estimate(self, node: int) -> float:
        least = FAR if self.goal_count else 0
        for goal in range(self.goal_count):
            most = 0
            for column in range(self.at_goals.shape[1]):
                most = max(most, self.at_goals[goal, column] - self.potentials[node, column])
            least = min(least, most)
        return max(least * self.unit, self.compass.estimate(node))

    def gap(self, node: int) -> float:
        return self.compass.gap(node)

    def drift(self, node: int) -> float:
        return self.compass.drift(node)
