"""Many answers from one router in one call, with the GIL released throughout."""

import cython
import numpy as np

from leastway._core.routing.router import DEFAULTS

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.routing.router import Options, Router
    from leastway._core.routing.workspace import Workspace
    from leastway._core.search.best_first import Expander, StepExpander
    from leastway._core.search.request import Request


class Outcomes:
    """A cost for each pair, and a row of `facts`: its status, algorithm and nodes expanded, and
    where its part of `trail` and of `edges` ends. Those hold all the pairs' lists end to end."""

    def __init__(self, count: int) -> None:
        self.costs = np.empty(count)
        self.facts = np.zeros((count, 5), np.int64)
        self.trail, self.edges = IntList(), IntList()


def route_pairs(
    router: Router,
    options: Options,
    starts: NDArray[np.intc],
    goals: NDArray[np.intc],
    keeps_trails: bool,
) -> Outcomes:
    outcomes, outcome = Outcomes(starts.shape[0]), router.outcome
    costs, facts = outcomes.costs, outcomes.facts
    request = router.request_for(options, 0)
    request.wants_trail = keeps_trails
    with cython.nogil:
        for pair in range(starts.shape[0]):
            router.workspace.watch.poll()
            request.start = starts[pair]
            router.goals.size = 0
            router.goals.append(goals[pair])
            router.answer(request)
            if keeps_trails:
                outcomes.trail.extend(outcome.trail)
                outcomes.edges.extend(outcome.edges)
            costs[pair] = outcome.cost
            facts[pair, 0], facts[pair, 1] = outcome.status, outcome.algorithm
            facts[pair, 2] = outcome.expanded
            facts[pair, 3], facts[pair, 4] = outcomes.trail.size, outcomes.edges.size
    return outcomes


def fill_rows(
    router: Router,
    sources: NDArray[np.intc],
    targets: NDArray[np.intc],
    backward: bool,
    rows: NDArray[np.float64],
) -> None:
    """Write the cost from each source to each target (or back), by one search a source."""
    workspace, goals = router.workspace, router.goals
    steps = workspace.backward if backward else workspace.forward
    expander = StepExpander(steps)
    request = router.request_for(DEFAULTS, 0)
    with cython.nogil:
        goals.size = 0
        for column in range(targets.shape[0]):
            if workspace.topology.is_open(targets[column]):
                goals.append(targets[column])
        for row in range(sources.shape[0]):
            workspace.watch.poll()
            request.start = sources[row]
            if goals.size == 0 or not workspace.topology.is_open(request.start):
                for column in range(targets.shape[0]):
                    rows[row, column] = INF
            elif workspace.sweep_pays(request.start, goals):
                workspace.begin_sweep()
                workspace.sweep.add_source(request.start)
                workspace.sweep.run(steps, goals, INF)
                for column in range(targets.shape[0]):
                    rows[row, column] = workspace.sweep.costs[targets[column]]
            else:
                _search_for_all(workspace, expander, request, goals)
                for column in range(targets.shape[0]):
                    rows[row, column] = workspace.search.cost_of(targets[column])


def sweep_field(
    router: Router, sources: NDArray[np.intc], backward: bool, max_cost: float
) -> tuple[NDArray[np.float64], NDArray[np.intc], bool]:
    """What `Sweep.arrays` gives. The caller owns the arrays."""
    workspace = router.workspace
    steps = workspace.backward if backward else workspace.forward
    router.goals.size = 0
    with cython.nogil:
        workspace.begin_sweep()
        for at in range(sources.shape[0]):
            if workspace.topology.is_open(sources[at]):
                workspace.sweep.add_source(sources[at])
        workspace.sweep.run(steps, router.goals, max_cost)
    sweep, workspace.sweep = workspace.sweep, None  # type: ignore[assignment]
    return sweep.arrays()


def _search_for_all(
    workspace: Workspace, expander: Expander, request: Request, goals: IntList
) -> int:
    bucket_width = workspace.topology.typical_step() / 256
    workspace.search.begin(request, workspace.heuristic, 0.0, bucket_width, 0)
    workspace.search.goals_left = 0
    for at in range(goals.size):
        workspace.search.goals_left += workspace.search.add_goal(goals.items[at])
    workspace.search.add_start(request.start)
    return workspace.search.run(expander)
