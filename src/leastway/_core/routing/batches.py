"""Many answers from one router in one call, with the GIL released throughout."""

from typing import Any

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
    from leastway._core.search.neighbors import Neighbors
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
    request.wants_trail = keeps_trails or request.closest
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

    def settle(
        self, source: int, goals: IntList, backward: bool, max_cost: float, most_expanded: int
    ) -> bool:
        self.workspace.begin_sweep(0.0)
        self.workspace.sweep.add_source(source, 0.0, INF)
        if backward:
            is_done = self.workspace.sweep.run(
                self.workspace.backward, goals, max_cost, most_expanded
            )
        else:
            is_done = self.workspace.sweep.run(
                self.workspace.forward, goals, max_cost, most_expanded
            )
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
    outcomes, outcome, workspace = Outcomes(others.shape[0]), router.outcome, router.workspace
    costs, facts = outcomes.costs, outcomes.facts
    request, last = router.request_for(DEFAULTS, end), 0
    with cython.nogil:
        is_done = settle_for(router, sweeper, end, others, backward, INF, most_expanded)
        for pair in range(others.shape[0] if is_done else 0):
            workspace.watch.poll()
            node = others[pair]
            outcome.restart(sweeper.algorithm)
            costs[pair] = _cost_of(workspace, sweeper, node, backward, cython.address(last))
            facts[pair, 0] = FOUND if costs[pair] < INF else UNREACHABLE
            if not (workspace.topology.is_open(node) or (backward and workspace.is_avoided(node))):
                facts[pair, 0] = BLOCKED
            if keeps_trails and costs[pair] < INF:
                if last != node:
                    outcome.trail.append(node)
                sweeper.trace_back(last, outcome.trail)
                if not backward:
                    outcome.trail.reverse(0)
                workspace.admit(outcome.trail.items[0])
                workspace.finish(request, outcome)
                workspace.admit(-1 if backward else end)
                outcomes.trail.extend(outcome.trail)
                outcomes.edges.extend(outcome.edges)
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
    max_cost: float,
    rows: NDArray[np.float64],
) -> None:
    """Write the cost from each source to each target (or back), by one sweep a source."""
    workspace, last = router.workspace, 0
    with cython.nogil:
        for row in range(sources.shape[0]):
            workspace.watch.poll()
            is_swept = settle_for(
                router, sweeper, sources[row], targets, backward, max_cost, NO_LIMIT
            )
            for column in range(targets.shape[0]):
                cost = INF
                if is_swept:
                    cost = _cost_of(
                        workspace, sweeper, targets[column], backward, cython.address(last)
                    )
                elif targets[column] == sources[row] and workspace.is_avoided(sources[row]):
                    cost = 0.0
                rows[row, column] = cost if cost <= max_cost else INF


def settle_for(
    router: Router,
    sweeper: Sweeper,
    end: int,
    others: NDArray[np.intc],
    backward: bool,
    max_cost: float,
    most_expanded: int,
) -> bool:
    """Sweep so that `_cost_of` is right for the others. False if it gave up, or never began. A
    backward sweep does not reach an avoided start, but the nodes that it steps off to."""
    router.workspace.admit(-1 if backward else end)
    router.goals.size = 0
    for at in range(others.shape[0] if router.workspace.topology.is_open(end) else 0):
        if router.workspace.topology.is_open(others[at]):
            router.goals.append(others[at])
        elif backward:
            for step in range(router.workspace.list_exits(others[at])):
                router.goals.append(router.workspace.forward.heads[step])
    if router.goals.size == 0:
        return False
    return sweeper.settle(end, router.goals, backward, max_cost, most_expanded)


def _cost_of(workspace: Workspace, sweeper: Sweeper, node: int, backward: bool, last: Any) -> float:
    """`last` gets the node from which to trace that way: this one, or one that it steps off to."""
    least, last[0] = sweeper.cost_of(node), node
    for step in range(workspace.list_exits(node) if backward and least == INF else 0):
        cost = sweeper.cost_of(workspace.forward.heads[step]) + workspace.forward.prices[step]
        if cost < least:
            least, last[0] = cost, workspace.forward.heads[step]
    return least


def sweep_field(
    router: Router,
    sources: NDArray[np.intc],
    initial: NDArray[np.float64],
    backward: bool,
    max_cost: float,
) -> tuple[NDArray[np.float64], NDArray[np.intc], bool]:
    """What `Sweep.arrays` gives. The caller owns the arrays."""
    workspace, least = router.workspace, 0.0
    steps = workspace.backward if backward else workspace.forward
    router.goals.size = 0
    with cython.nogil:
        for at in range(sources.shape[0]):
            least = min(least, initial[at])
        workspace.begin_sweep(least)
        for at in range(sources.shape[0]):
            if workspace.topology.is_open(sources[at]):
                workspace.sweep.add_source(sources[at], initial[at], max_cost)
        workspace.sweep.run(steps, router.goals, max_cost, NO_LIMIT)
    sweep, workspace.sweep = workspace.sweep, None  # type: ignore[assignment]
    return sweep.arrays()


def exits_of(
    workspace: Workspace, steps: Neighbors, nodes: NDArray[np.intc]
) -> tuple[NDArray[np.intc], NDArray[np.intc], NDArray[np.float64]]:
    """For each step off an avoided one of these: that one's position, the head and the price."""
    positions, heads, prices = IntList(), IntList(), []
    for at in range(nodes.shape[0]):
        node, count = nodes[at], 0
        if workspace.is_avoided(node):
            count = steps.list_exits(node, workspace.overlay.original.cost_of(node))
        for step in range(count):
            positions.append(at)
            heads.append(steps.heads[step])
            prices.append(steps.prices[step])
        if at % 16384 == 16383:
            workspace.watch.poll()
    return positions.to_array(), heads.to_array(), np.array(prices, np.float64)


def nearest_free(router: Router, nodes: NDArray[np.intc]) -> NDArray[np.intc]:
    """For each node the first of the open nodes nearest to it. It stops short if there are none."""
    nearest, found = IntList(), router.nearest_free
    with cython.nogil:
        for at in range(nodes.shape[0]):
            router.workspace.watch.poll()
            router.goals.size = 0
            router.goals.append(nodes[at])
            if not router.workspace.list_nearest_free(router.goals, found):
                break
            first = found.items[0]
            for other in range(found.size):
                first = min(first, found.items[other])
            nearest.append(first)
    return nearest.to_array()
