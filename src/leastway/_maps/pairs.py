"""Many paths or costs in one call, each start paired with one goal."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.routing.batches import Outcomes, route_pairs
from leastway._core.routing.method import ALGORITHM_NAMES
from leastway._core.routing.router import DEFAULTS, Router
from leastway._maps.query import STATUSES
from leastway._maps.workers import share_out
from leastway.errors import InputError
from leastway.path import Path

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.progress import Progress
    from leastway._maps.snapshot import Snapshot


def paths(
    snapshot: Snapshot, starts: Any, goals: Any, workers: int | None, progress: Progress
) -> list[Path]:
    answers: dict[int, list[Path]] = {}

    def work(router: Router, part: slice) -> None:
        outcomes = route_pairs(router, DEFAULTS, sources[part], targets[part], True)
        answers[part.start] = _paths_of(snapshot, outcomes, sources[part], targets[part])

    with snapshot.pinned():
        sources, targets = _paired(snapshot, starts, goals)
        share_out(snapshot.pool, len(sources), work, workers, progress)
    return [path for first in sorted(answers) for path in answers[first]]


def path_costs(
    snapshot: Snapshot, starts: Any, goals: Any, workers: int | None, progress: Progress
) -> NDArray[np.float64]:
    def work(router: Router, part: slice) -> None:
        costs[part] = route_pairs(router, DEFAULTS, sources[part], targets[part], False).costs

    with snapshot.pinned():
        sources, targets = _paired(snapshot, starts, goals)
        costs = np.empty(len(sources))
        share_out(snapshot.pool, len(sources), work, workers, progress)
    return costs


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
