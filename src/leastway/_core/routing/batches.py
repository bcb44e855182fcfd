"""Many answers from one router in one call, with the GIL released throughout."""

import cython
import numpy as np

from leastway._core.routing.router import DEFAULTS

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.codes import BLOCKED, DIJKSTRA, FOUND, NO_LIMIT, UNREACHABLE
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.routing.router import Options, Router
    from leastway._core.routing.workspace import Workspace
    from leastway._core.search.sweep import Sweeper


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


class NodeSweeper(Sweeper):
    """For a map with no blocks: the workspace's own sweep."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.algorithm = workspace, DIJKSTRA

    def settle(self, source: int, goals: IntList, backward: bool, most_expanded: int) -> bool:
        self.workspace.begin_sweep()
        self.workspace.sweep.add_source(source)
        if backward:
            is_done = self.workspace.sweep.run(self.workspace.backward, goals, INF, most_expanded)
        else:
            is_done = self.workspace.sweep.run(self.workspace.forward, goals, INF, most_expanded)
        self.expanded = self.workspace.sweep.expanded
        return is_done

    def cost_of(self, node: int) -> float:
        return self.workspace.sweep.costs[node]

    def trace_back(self, node: int, trail: IntList) -> int:
        return self.workspace.sweep.trace_back(node, trail)


def route_to_shared_end(
    router: Router,
    sweeper: Sweeper,
    end: int,
    others: NDArray[np.intc],
    backward: bool,
    most_expanded: int,
    keeps_trails: bool,
) -> "Outcomes | None":
    """The pairs from one open node to each of the `others`, or back, by one sweep. None if
    that would expand too many nodes. Each pair is said to have expanded its share of them."""
    outcomes, outcome, goals = Outcomes(others.shape[0]), router.outcome, router.goals
    costs, facts = outcomes.costs, outcomes.facts
    request = router.request_for(DEFAULTS, end)
    with cython.nogil:
        goals.size = 0
        for pair in range(others.shape[0]):
            if router.workspace.topology.is_open(others[pair]):
                goals.append(others[pair])
        is_done = goals.size > 0 and sweeper.settle(end, goals, backward, most_expanded)
        for pair in range(others.shape[0] if is_done else 0):
            router.workspace.watch.poll()
            outcome.restart(sweeper.algorithm)
            costs[pair] = sweeper.cost_of(others[pair])
            if keeps_trails and costs[pair] < INF:
                sweeper.trace_back(others[pair], outcome.trail)
                if not backward:
                    outcome.trail.reverse(0)
                router.workspace.finish(request, outcome)
                outcomes.trail.extend(outcome.trail)
                outcomes.edges.extend(outcome.edges)
            facts[pair, 0] = FOUND if costs[pair] < INF else UNREACHABLE
            if not router.workspace.topology.is_open(others[pair]):
                facts[pair, 0] = BLOCKED
            facts[pair, 1] = sweeper.algorithm
            facts[pair, 2] = (sweeper.expanded + pair) // others.shape[0]
            facts[pair, 3], facts[pair, 4] = outcomes.trail.size, outcomes.edges.size
    return outcomes if is_done else None


def fill_rows(
    router: Router,
    sweeper: Sweeper,
    sources: NDArray[np.intc],
    targets: NDArray[np.intc],
    backward: bool,
    rows: NDArray[np.float64],
) -> None:
    """Write the cost from each source to each target (or back), by one sweep a source."""
    workspace, goals = router.workspace, router.goals
    with cython.nogil:
        goals.size = 0
        for column in range(targets.shape[0]):
            if workspace.topology.is_open(targets[column]):
                goals.append(targets[column])
        for row in range(sources.shape[0]):
            workspace.watch.poll()
            is_open = goals.size > 0 and workspace.topology.is_open(sources[row])
            if is_open:
                sweeper.settle(sources[row], goals, backward, NO_LIMIT)
            for column in range(targets.shape[0]):
                rows[row, column] = sweeper.cost_of(targets[column]) if is_open else INF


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
            workspace.sweep.add_source(sources[at])
        workspace.sweep.run(steps, router.goals, max_cost, NO_LIMIT)
    sweep, workspace.sweep = workspace.sweep, None  # type: ignore[assignment]
    return sweep.arrays()
