"""`cost_matrix(total=)`: a second value, summed along the cheapest paths."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._core.graph.sweeps import EndSweeper
from leastway._maps.matrices import fill_by_index
from leastway._maps.query import checked_limit
from leastway._maps.workers import share_out
from leastway._roads.data import summands

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.routing.router import Router
    from leastway._maps.graph.snapshot import GraphSnapshot
    from leastway._maps.progress import Progress


def total_matrix(
    snapshot: GraphSnapshot,
    sources: Any,
    targets: Any,
    total: Any,
    max_cost: float | None,
    avoid: Any,
    workers: int | None,
    progress: Progress,
) -> NDArray[np.float64]:
    def sweep(few: Any, many: Any, rows: Any, progress: Progress) -> None:
        def work(router: Router, part: slice) -> None:
            sweeper = EndSweeper(router.workspace)  # type: ignore[arg-type]
            sweeper.fill_totals(router, few[part], many, backward, limit, values, rows[part])

        if backward := len(many) < len(few) and lender is snapshot.pool:
            few, many, rows = many, few, rows.T
        share_out(lender, len(few), work, workers, progress, largest_slice=16)

    limit, roads = checked_limit(max_cost), snapshot.roads
    values = summands(total, roads.data, len(roads.tails), "total")
    with snapshot.pinned():
        names, lender = snapshot.names, snapshot.lender(avoid)
        index: Any = snapshot.index if lender is snapshot.pool else None
        starts, goals = names.nodes(sources, "sources"), names.nodes(targets, "targets")
        _checks.room_for(8 * len(starts) * len(goals), f"a {len(starts)} x {len(goals)} matrix")
        matrix = np.empty((len(starts), len(goals)))
        if index is None or not index.beats_sweeps(len(starts), len(goals)):
            sweep(starts, goals, matrix, progress)
            return matrix
        # A hierarchy may go round a loop that costs nothing, and would count its values. So those
        # edges get NaN, and the few sums that this spoils are made again.
        weights, marked = snapshot.network.weights, values
        least = 1e-13 * snapshot.network.size * weights.max(initial=0, where=weights < np.inf)
        if snapshot.network.cheapest <= least:
            marked = np.where((weights <= least) & (values != 0), np.nan, values)
        filler = partial(index.total_filler, snapshot.network, marked, limit)
        fill_by_index(snapshot, filler, starts, goals, matrix, workers, progress)
        if marked is not values and (is_spoilt := np.isnan(matrix)).any():
            for again, others, block in _to_redo(is_spoilt):
                rows = np.empty((len(again), len(others)))
                sweep(starts[again], goals[others], rows, None)
                matrix[block] = rows
    return matrix


def _to_redo(is_spoilt: NDArray[np.bool_]) -> list[tuple[Any, Any, Any]]:
    """Blocks of rows and columns that cover the spoilt entries. A marked edge near a source or a
    target spoils its whole row or column, so such columns get a block of their own."""
    is_bad_column = is_spoilt.mean(axis=0) > 0.5
    blocks = []
    for is_column in (is_bad_column, ~is_bad_column):
        part = is_spoilt & is_column
        if part.any():
            rows, columns = np.flatnonzero(part.any(axis=1)), np.flatnonzero(part.any(axis=0))
            blocks.append((rows, columns, np.ix_(rows, columns)))
    return blocks
