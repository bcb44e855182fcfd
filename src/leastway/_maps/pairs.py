"""Many paths or costs in one call, each start paired with one goal."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.routing.batches import Outcomes, route_pairs, route_to_shared_end
from leastway._core.routing.method import ALGORITHM_NAMES
from leastway._core.routing.router import DEFAULTS, Router
from leastway._maps import shared_ends
from leastway._maps.progress import Progress, reporter
from leastway._maps.query import STATUSES, Query
from leastway._maps.workers import share_out
from leastway.errors import InputError
from leastway.path import Path

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.snapshot import Snapshot


class Batch:
    """The pairs as nodes, and their options. No query stands for the defaults. The snapshot must be
    pinned throughout."""

    def __init__(
        self,
        snapshot: Snapshot,
        starts: Any,
        goals: Any,
        query: Query | None,
        roles: tuple[str, str] = ("starts", "goals"),
    ) -> None:
        names, (first, second) = snapshot.names, roles
        self.sources, self.targets = names.nodes(starts, first), names.nodes(goals, second)
        if len(self.sources) != len(self.targets):
            raise InputError(
                f"{first} and {second} are paired one by one, but there are {len(self.sources)} "
                f"{first} and {len(self.targets)} {second}; cost_matrix pairs each with each"
            )
        if query is not None:
            snapshot.check_fit(query, 1)
        self.snapshot, self.query = snapshot, query
        self.lender = snapshot.lender(query and query.avoid)


def paths(
    snapshot: Snapshot,
    starts: Any,
    goals: Any,
    query: Query | None,
    workers: int | None,
    progress: Progress,
) -> list[Path]:
    def keep(pairs: NDArray[np.intp], outcomes: Outcomes) -> None:
        for pair, path in zip(pairs.tolist(), _paths_of(batch, pairs, outcomes), strict=True):
            answers[pair] = path

    def search(query: Query, router: Router, part: slice) -> None:
        for pair in range(part.start, part.stop):
            source, target = batch.sources.item(pair), batch.targets[pair : pair + 1]
            answers[pair] = snapshot.search(router, batch.lender, source, target, query)

    with snapshot.pinned():
        batch = Batch(snapshot, starts, goals, query)
        answers: list[Any] = [None] * len(batch.sources)
        if query is not None and query.calls_python():  # each pair has functions of its own
            share_out(batch.lender, len(answers), partial(search, query), workers, progress)
        else:
            route(batch, True, keep, workers, progress)
    return answers


def path_costs(
    snapshot: Snapshot,
    starts: Any,
    goals: Any,
    query: Query | None,
    workers: int | None,
    progress: Progress,
) -> NDArray[np.float64]:
    def keep(pairs: NDArray[np.intp], outcomes: Outcomes) -> None:
        costs[pairs] = outcomes.costs

    if query is not None and query.trace:
        raise InputError("path_costs gives no paths to hold a trace; use paths")
    if query is not None and query.calls_python():
        found = paths(snapshot, starts, goals, query, workers, progress)
        return np.array([path.cost for path in found], np.float64)
    with snapshot.pinned():
        batch = Batch(snapshot, starts, goals, query)
        costs = np.empty(len(batch.sources))
        route(batch, False, keep, workers, progress)
    return costs


def route(
    batch: Batch,
    keeps_trails: bool,
    keep: Callable[[NDArray[np.intp], Outcomes], None],
    workers: int | None,
    progress: Progress,
) -> None:
    """Hand `keep` every pair, with others and by their positions, in any thread. If a pair comes
    twice, the second answer holds."""
    snapshot, sources, targets, query = batch.snapshot, batch.sources, batch.targets, batch.query
    options = DEFAULTS if query is None else query.for_router(snapshot.names.label, ())[0]
    total, report, lender = len(sources), reporter(progress), batch.lender
    is_done, work_done = np.zeros(total, bool), np.empty((total, 3), np.int64)
    finished: list[int] = []

    def finish(pairs: NDArray[np.intp], outcomes: Outcomes, is_swept: bool = False) -> None:
        keep(pairs, outcomes)
        if is_swept and query is not None and (query.closest or query.max_cost < np.inf):
            # A sweep knows neither option, so the pairs that they bear on are left to go singly.
            pairs = pairs[(outcomes.costs < np.inf) & (outcomes.costs <= query.max_cost)]
        is_done[pairs] = True
        finished.append(len(pairs))

    def tell(*_: int) -> None:
        if report and (done := sum(finished)) < total:
            report(done, total)

    def route_singly(pairs: NDArray[np.intp], is_trial: bool) -> None:
        def work(router: Router, part: slice) -> None:
            some = pairs[part]
            outcomes = route_pairs(router, options, sources[some], targets[some], keeps_trails)
            finish(some, outcomes)
            if is_trial:
                work_done[some] = outcomes.facts[:, :3]

        share_out(lender, len(pairs), work, workers, report and tell)

    def route_together(router: Router, part: slice) -> None:
        for pairs, backward, budget in sweeps[part]:
            ends, others = (targets, sources) if backward else (sources, targets)
            sweeper, end = snapshot.sweeper(router), ends.item(pairs[0])
            outcomes = route_to_shared_end(
                router, sweeper, end, others[pairs], backward, budget, keeps_trails
            )
            if outcomes is not None:
                finish(pairs, outcomes, True)

    may_share = query is None or query.allows_sweeps()
    if may_share and (groups := shared_ends.groups_of(sources, targets)) is not None:
        route_singly(groups.trials(), True)
        sweeps = [
            (pairs, backward, budget)
            for pairs, backward, budget in groups.worth_sweeping(snapshot, work_done)
            if not backward or snapshot.sweeps_back_to(sources[pairs], lender)
        ]
        if sweeps:
            share_out(lender, len(sweeps), route_together, workers, report and tell)
    route_singly(np.flatnonzero(~is_done), False)
    if report:
        report(total, total)


def _paths_of(batch: Batch, pairs: NDArray[np.intp], outcomes: Outcomes) -> list[Path]:
    snapshot, sources, targets = batch.snapshot, batch.sources[pairs], batch.targets[pairs]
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
        roads = snapshot.roads if end > first else snapshot.roads and snapshot.roads.of_no_path
        paths.append(path := Path(labels[first:end].copy(), *facts, taken, layout, roads))
        if status:
            snapshot.explain(
                path, sources.item(pair), [targets.item(pair)], batch.query, batch.lender
            )
        first, first_edge = end, edges_end
    return paths
