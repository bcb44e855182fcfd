"""The routers of prepared maps. Each uses its index for the queries that the index suits."""

from collections.abc import Callable
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

if not cython.compiled:
    from leastway._core.codes import (
        ASTAR,
        EAST,
        FOUND,
        HIERARCHY,
        JPS,
        LANDMARKS,
        LIMIT,
        NEVER,
        NO_LIMIT,
        RUNNING,
        SOUTH,
        SOUTH_EAST,
        SUBGOALS,
        UNREACHABLE,
    )
    from leastway._core.grid_router import GridRouter
    from leastway._core.hierarchy import HierarchyQuery
    from leastway._core.landmarks import MOST_GOALS, LandmarkGuide, WholeSteps
    from leastway._core.machine import INF
    from leastway._core.network import Network, NetworkRouter
    from leastway._core.router import Router
    from leastway._core.search import Space
    from leastway._core.terrain import Terrain
    from leastway._core.watch import Watch


def suits_hierarchy(router: Router, query: HierarchyQuery) -> bool:
    """A hierarchy takes no estimate and cannot stop halfway. With a table it has no need to."""
    if router.has_callbacks or router.weight != 1 or router.max_expansions < NO_LIMIT:
        return False
    if query.forward.core_start < query.ranks.shape[0] and not query.table_before.shape[0]:
        return not router.has_budget()
    return router.watch.deadline == INF or not router.watch.poll()


def consult(router: Router, query: HierarchyQuery, start: int, unpacks: bool) -> int:
    """Answer the router's query. RUNNING if the index fails to, and a search must."""
    router.cost = query.find(start, router.goals)
    router.expanded += query.expanded
    router.trail.size = 0
    if router.cost == INF:
        return UNREACHABLE
    if not unpacks or query.unpack(start, router.trail):
        return FOUND
    router.cost, router.trail.size = INF, 0
    return RUNNING


def step_prices(terrain: Terrain) -> tuple[float, float, float]:
    """On even ground: to the next row, to the next column, and to both (infinite if barred)."""
    diagonal = INF if terrain.lattice.corners == NEVER else terrain.exact_prices[SOUTH_EAST]
    return terrain.exact_prices[SOUTH], terrain.exact_prices[EAST], diagonal


class HierarchyRouter(NetworkRouter):
    def __init__(self, network: Network, new_query: Callable[[Watch], HierarchyQuery]) -> None:
        NetworkRouter.__init__(self, network)
        self.query = new_query(self.watch)

    def _choose(self, start: int) -> int:
        if suits_hierarchy(self, self.query):
            return HIERARCHY
        return NetworkRouter._choose(self, start)

    def _find(self, start: int) -> int:
        if self.method == HIERARCHY:
            status = consult(self, self.query, start, self.needs_trail)
            if status != RUNNING:
                return status
            self.method = NetworkRouter._choose(self, start)
        return NetworkRouter._find(self, start)

    def _finish(self) -> float:
        return self.cost if self.method == HIERARCHY else NetworkRouter._finish(self)


class SubgoalRouter(GridRouter):
    """On a trip of up to `short_trip` rows and columns it first tries `few_jumps` jumps."""

    def __init__(
        self,
        terrain: Terrain,
        new_query: Callable[[Watch], HierarchyQuery],
        short_trip: int,
        few_jumps: int,
    ) -> None:
        GridRouter.__init__(self, terrain)
        self.query = new_query(self.watch)
        self.short_trip, self.few_jumps = short_trip, few_jumps

    def _choose(self, start: int) -> int:
        # With `closest`, walls count among the goals.
        if suits_hierarchy(self, self.query) and not (self.closest and self.goals.size > 1):
            return SUBGOALS
        return GridRouter._choose(self, start)

    def _find(self, start: int) -> int:
        if self.method != SUBGOALS:
            return GridRouter._find(self, start)
        if self._is_short_trip(start):
            # A few jumps often settle it, for less than it takes to enter the hierarchy.
            self.method, self.max_expansions, self.has_plan = JPS, self.few_jumps, True
            status = GridRouter._find(self, start)
            self.max_expansions = NO_LIMIT
            if status != LIMIT:
                return status
            self.method = SUBGOALS
        status = consult(self, self.query, start, True)
        if status != RUNNING:
            return status
        self.method = GridRouter._choose(self, start)
        return GridRouter._find(self, start)

    def _is_short_trip(self, start: int) -> bool:
        if self.short_trip == 0 or self.goals.size > 1:
            return False
        here = self.terrain.lattice.locate(start)
        there = self.terrain.lattice.locate(self.goals.items[0])
        return max(abs(here[1] - there[1]), abs(here[2] - there[2])) <= self.short_trip


class LandmarkRouter(GridRouter):
    def __init__(self, terrain: Terrain, potentials: NDArray[np.intc], unit: float) -> None:
        GridRouter.__init__(self, terrain)
        self.landmarks = LandmarkGuide(self.steps.compass, potentials, unit)
        self.steps.guide = self.steps.compass = self.landmarks
        self.steps_back.guide = self.steps_back.compass = self.landmarks

    def _choose(self, start: int) -> int:
        if not self._is_plain_query() or self.goals.size > MOST_GOALS:
            return GridRouter._choose(self, start)
        # A failed search for the closest cell is run again without landmarks, on what is left.
        if self.closest and (self.goals.size > 1 or self.has_budget()):
            return GridRouter._choose(self, start)
        return LANDMARKS

    def _find(self, start: int) -> int:
        self.landmarks.is_on = self.has_landmarks = self.method == LANDMARKS
        if not self.has_landmarks:
            return GridRouter._find(self, start)
        self.method = JPS if self.goals.size == 1 and self.terrain.has_canonical_paths() else ASTAR
        status = GridRouter._find(self, start)
        self.method = LANDMARKS
        return status


class Surveyor(GridRouter):
    """Measures the map for its landmarks, at the prices that a search will use."""

    def whole_costs(self, node: int, backward: bool, unit: float) -> NDArray[Any]:
        """The cost from a free node to every other, or back, until the next call.

        Each step counts its whole units only; with a `unit` of 0, its true price.
        """
        space: Space = self.steps_back if backward else self.steps
        self.begin_sweep()
        self.forward.ties = self.backward.ties = self.terrain.is_even()
        if unit:
            space = WholeSteps(space, space.heads.shape[0], unit)
            self.sweep.begin(
                self.atlas.cheapest_step() / unit - 1, self.atlas.typical_step() / unit
            )
        self.goals.size = 0
        with cython.nogil:
            self.sweep.add_source(node)
            self.sweep.run(space, self.goals, INF)
        return np.asarray(self.sweep.costs)
