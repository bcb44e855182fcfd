"""The cheapest plan. Conflict-based search raises a bound on the cost, and takes turns with
improving the best plan known, which prunes that search and is the answer if the time runs out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leastway._core.agents.optimal.cbs import ConflictSearch
from leastway._core.agents.schedules import arrivals_and_costs, calmed
from leastway._maps.agents.improving import better_of, improver, shared_paths
from leastway._maps.agents.problem import SEARCH_MEMORY

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._maps.agents.problem import Problem

# The first turn's expansions, and its rounds of improving. Turns are counted and not timed, so that
# the same seed gives the same plan.
FIRST_TURN = 64


def cheapest(
    problem: Problem, schedule: NDArray[np.intc], seed: int
) -> tuple[NDArray[np.intc], int]:
    """The best schedule found, and the least cost in ticks of any. The roadmap must be even."""
    watch = problem.distances.watch
    search = ConflictSearch(problem.distances, problem.starts, problem.goals, SEARCH_MEMORY)
    paths = shared_paths(problem, schedule)
    worker = improver(problem, paths, seed, watch)
    expansions = rounds = FIRST_TURN
    while True:
        worker.run(rounds)
        before, schedule = schedule, better_of(problem, schedule, paths)
        ticks = int(arrivals_and_costs(problem.roadmap, schedule)[0].sum())
        if not search.run(ticks, expansions):
            break
        expansions, rounds = 2 * expansions, rounds if schedule is before else 2 * rounds
    if search.solution >= 0:
        schedule = calmed(problem.roadmap, search.schedule(), watch)
    return schedule, search.bound
