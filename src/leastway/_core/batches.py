"""Many answers from one router in one call, with the GIL released throughout."""

from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

if not cython.compiled:
    from leastway._core.lists import IntList
    from leastway._core.machine import INF
    from leastway._core.router import Router
    from leastway._core.search import Space


def route_pairs(
    router: Router, starts: NDArray[np.intc], goals: NDArray[np.intc], trails: IntList | None
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Each pair's cost, and a row of status, method, expanded and its end in `trails`."""
    costs = np.empty(starts.shape[0])
    facts = np.zeros((starts.shape[0], 4), np.int64)
    router.needs_trail = trails is not None
    try:
        with cython.nogil:
            for pair in range(starts.shape[0]):
                router.watch.poll()
                router.goals.size = 0
                router.goals.append(goals[pair])
                facts[pair, 0] = router.answer(starts[pair])
                facts[pair, 1] = router.method
                facts[pair, 2] = router.expanded
                costs[pair] = router.cost
                if trails is not None:
                    trails.reserve(router.trail.size)
                    for at in range(router.trail.size):
                        trails.items[trails.size + at] = router.trail.items[at]
                    trails.size += router.trail.size
                    facts[pair, 3] = trails.size
    finally:
        router.needs_trail = True
    return np.asarray(costs), np.asarray(facts)


def fill_rows(
    router: Router,
    sources: NDArray[np.intc],
    targets: NDArray[np.intc],
    backward: bool,
    rows: NDArray[np.float64],
) -> None:
    """Write the cost from each source to each target (or back), by one search a source."""
    space = router.steps_back if backward else router.steps
    with cython.nogil:
        router.goals.size = 0
        for column in range(targets.shape[0]):
            if router.atlas.is_open(targets[column]):
                router.goals.append(targets[column])
        for row in range(sources.shape[0]):
            router.watch.poll()
            if router.goals.size == 0 or not router.atlas.is_open(sources[row]):
                for column in range(targets.shape[0]):
                    rows[row, column] = INF
            elif router.sweep_pays(sources[row]):
                router.begin_sweep()
                router.sweep.add_source(sources[row])
                router.sweep.run(space, router.goals, INF)
                for column in range(targets.shape[0]):
                    rows[row, column] = router.sweep.costs[targets[column]]
            else:
                _search_for_all_goals(router, space, sources[row])
                for column in range(targets.shape[0]):
                    rows[row, column] = router.search.cost_of(targets[column])


def sweep_field(
    router: Router, sources: NDArray[np.intc], backward: bool, max_cost: float
) -> tuple[NDArray[np.float64], NDArray[Any], bool]:
    """What `Sweep.arrays` gives. The caller owns the arrays."""
    space = router.steps_back if backward else router.steps
    router.goals.size = 0
    with cython.nogil:
        router.begin_sweep()
        for at in range(sources.shape[0]):
            if router.atlas.is_open(sources[at]):
                router.sweep.add_source(sources[at])
        router.sweep.run(space, router.goals, max_cost)
    sweep, router.sweep = router.sweep, None  # type: ignore[assignment]
    return sweep.arrays()


def _search_for_all_goals(router: Router, space: Space, source: int) -> int:
    router.use_exact_prices()
    router.begin_search(router.search, router.atlas.typical_step() / 256, 0.0)
    router.search.goals_left = 0
    for at in range(router.goals.size):
        router.search.goals_left += router.search.add_goal(router.goals.items[at])
    router.search.add_start(space, source)
    return router.search.run(space)
