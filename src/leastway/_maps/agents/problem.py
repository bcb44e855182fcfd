"""Agents' starts and goals on a roadmap, and the search for their first plan."""

from __future__ import annotations

from math import fsum, inf
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._core.agents.lacam import JointSearch
from leastway._core.agents.pibt import Pibt
from leastway._core.agents.schedules import arrivals_and_costs, calmed

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.agents.distances import Distances
    from leastway._core.agents.roadmap import Roadmap

SEARCH_MEMORY = 2**28  # bytes
TICKS_PER_STEP = 4  # a search gets more memory if it needs that for so many times the longest trip


class Problem(NamedTuple):
    """Agent n has row n of the `distances`, and `lengths[n]` is the distance of its start."""

    roadmap: Roadmap
    distances: Distances
    starts: NDArray[np.intc]
    goals: NDArray[np.intc]
    lengths: NDArray[np.float32]

    def search(self, seed: int, agents: Any = slice(None)) -> JointSearch:
        """For just those agents, as if there were no others. The farthest go first."""
        pibt, rows = Pibt(self.distances, seed), np.arange(len(self.starts), dtype=np.intc)[agents]
        pibt.enlist(self.starts[agents], self.goals[agents], rows)
        ranking = np.argsort(-self.lengths[agents], kind="stable").astype(np.intc)
        ticks = TICKS_PER_STEP * int(min(self.lengths.max(), self.roadmap.size))
        memory = max(SEARCH_MEMORY, 8 * len(rows) * ticks)
        return JointSearch(pibt, ranking, memory, self.distances.watch)

    def schedule(self, search: JointSearch) -> NDArray[np.intc]:
        return calmed(self.roadmap, search.way_to_closest(), self.distances.watch)

    def cost(self, schedule: NDArray[np.intc]) -> float:
        return total_of(arrivals_and_costs(self.roadmap, schedule)[1])


def total_of(costs: NDArray[np.float64]) -> float:
    """The exact sum, or inf if it overflows, as it can with a `slope_cost` of huge results."""
    try:
        return fsum(costs.tolist())
    except OverflowError:
        return inf
