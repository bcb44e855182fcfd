"""Many paths or costs in one call, each start paired with one goal."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.routing.batches import Outcomes, route_pairs, route_to_shared_end
from leastway._core.routing.method import ALGORITHM_NAMES
from leastway._core.routing.router import DEFAULTS, Router
from leastway._maps import shared_ends
from leastway._maps.progress import Progress, reporter
from leastway._maps.query import STATUSES
from leastway._maps.workers import share_out
from leastway.errors import InputError
from leastway.path import Path

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.snapshot import Snapshot


def paths(
    snapshot: Snapshot, starts: Any, goals: Any, workers: int | None, progress: Progress
) -> list[Path]:
    def keep(pairs: NDArray[np.intp], outcomes: Outcomes) -> None:
        found = _paths_of(snapshot, outcomes, sources[pairs], targets[pairs])
        for pair, path in zip(pairs.tolist(), found, strict=True):
            answers[pair] = path

    with snapshot.pinned():
        sources, targets = _paired(snapshot, starts, goals)
        answers: list[Any] = [None] * len(sources)
        _route(snapshot, sources, targets, True, keep, workers, progress)
    return answers


def path_costs(
    snapshot: Snapshot, starts: Any, goals: Any, workers: int | None, progress: Progress
) -> NDArray[np.float64]:
    def keep(pairs: NDArray[np.intp], outcomes: Outcomes) -> None:
        costs[pairs] = outcomes.costs

    with snapshot.pinned():
        sources, targets = _paired(snapshot, starts, goals)
        costs = np.empty(len(sources))
        _route(snapshot, sources, targets, False, keep, workers, progress)
    return costs


def _route(
    snapshot: Snapshot,
    sources: NDArray[np.intc],
    targets: NDArray[np.intc],
    keeps_trails: bool,
    keep: Callable[[NDArray[np.intp], Outcomes], None],
    workers: int | None,
    progress: Progress,
) -> None:
    """Hand `keep` every pair once, with others and by their positions, in any thread."""
    total, report = len(sources), reporter(progress)
    is_done, work_done = np.zeros(total, bool), np.empty((total, 3), np.int64)
    finished: list[int] = []

    def finish(pairs: NDArray[np.intp], outcomes: Outcomes) -> None:
        keep(pairs, outcomes)
        is_done[pairs] = True
        finished.append(len(pairs))

    def tell(*_: int) -> None:
        if report and (done := sum(finished)) < total:
            report(done, total)

    def route_singly(pairs: NDArray[np.intp], is_trial: bool) -> None:
        def work(router: Router, part: slice) -> None:
            some = pairs[part]
            outcomes = route_pairs(router, DEFAULTS, sources[some], targets[some], keeps_trails)
            finish(some, outcomes)
            if is_trial:
                work_done[some] = outcomes.facts[:, :3]

        share_out(snapshot.pool, len(pairs), work, workers, report and tell)

    def route_together(router: Router, part: slice) -> None:
        for pairs, backward, budget in sweeps[part]:
            ends, others = (targets, sources) if backward else (sources, targets)
            sweeper, end = snapshot.sweeper(router), ends.item(pairs[0])
            outcomes = route_to_shared_end(
                router, sweeper, end, others[pairs], backward, budget, keeps_trails
            )
            if outcomes is not None:
                finish(pairs, outcomes)

    if (groups := shared_ends.groups_of(sources, targets)) is not None:
        route_singly(groups.trials(), True)
        if sweeps := groups.worth_sweeping(snapshot, work_done):
            share_out(snapshot.pool, len(sweeps), route_together, workers, report and tell)
    route_singly(np.flatnonzero(~is_done), False)
    if report:
        report(total, total)


def _paired(
    snapshot: Snapshot, starts: Any, goals: Any
) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
    sources, targets = snapshot.names.nodes(starts, "starts"), snapshot.names.nodes(goals, "goals")
    if len(sources) != len(targets):
        raise InputError(
            f"starts and goals are paired one by one, but there are {len(sources)} starts and "
            f"{len(targets)} goals; cost_matrix pairs each with each"
        )
    return sources, targets


def _paths_of(
    snapshot: Snapshot, outcomes: Outcomes, sources: NDArray[np.intc], targets: NDArray[np.intc]
) -> list[Path]:
    labels, layout = snapshot.labels_of(outcomes.trail), snapshot.names.layout
    trail, edges = outcomes.trail.to_array(), outcomes.edges.to_array()
    has_edges = snapshot.has_edges
    paths, first, first_edge = [], 0, 0
    for pair, (cost, (status, algorithm, expanded, end, edges_end)) in enumerate(
        zip(outcomes.costs.tolist(), outcomes.facts.tolist(), strict=True)
    ):
        taken = None
        if has_edges:
            taken = snapshot.edges_of(trail[first:end], edges[first_edge:edges_end])
        facts = cost, STATUSES[status], expanded, ALGORITHM_NAMES[algorithm]
        paths.append(path := Path(labels[first:end].copy(), *facts, taken, layout))
        if status:
            path._failure = snapshot.failure(
                path.status, sources.item(pair), [targets.item(pair)], None
            )
        first, first_edge = end, edges_end
    return paths
