"""Cost matrices: by the map's index if that pays, or else by a sweep for each row or column."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._core.routing.batches import fill_rows
from leastway._indexes.base import MOST_COLUMNS, RowFiller
from leastway._maps.progress import Progress, reporter
from leastway._maps.query import checked_limit
from leastway._maps.workers import share_out

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.routing.router import Router
    from leastway._maps.snapshot import Snapshot


def cost_matrix(
    snapshot: Snapshot,
    sources: Any,
    targets: Any,
    max_cost: float | None,
    avoid: Any,
    workers: int | None,
    progress: Progress,
) -> NDArray[np.float64]:
    def work(router: Router, part: slice) -> None:
        fill_rows(router, snapshot.sweeper(router), few[part], many, backward, limit, rows[part])

    limit = checked_limit(max_cost)
    with snapshot.pinned():
        names, lender = snapshot.names, snapshot.lender(avoid)
        index = snapshot.index if lender is snapshot.pool else None
        few, many = names.nodes(sources, "sources"), names.nodes(targets, "targets")
        _checks.room_for(8 * len(few) * len(many), f"a {len(few)} x {len(many)} matrix")
        rows = matrix = np.empty((len(few), len(many)))
        if index is not None and index.beats_sweeps(len(few), len(many)):
            fill_by_index(snapshot, index.row_filler, few, many, matrix, workers, progress)
            for row in matrix if limit < np.inf else ():
                row[row > limit] = np.inf
            return matrix
        # One sweep for each node of the smaller side.
        backward = len(many) < len(few) and snapshot.sweeps_back_to(few, lender)
        if backward:
            few, many, rows = many, few, matrix.T
        share_out(lender, len(few), work, workers, progress, largest_slice=16)
    return matrix


def fill_by_index(
    snapshot: Snapshot,
    row_filler: Callable[[Router, NDArray[np.intc]], RowFiller],
    sources: NDArray[np.intc],
    targets: NDArray[np.intc],
    matrix: NDArray[np.float64],
    workers: int | None,
    progress: Progress,
) -> None:
    report = reporter(progress)
    firsts = range(0, len(targets), MOST_COLUMNS)

    def work(fill: RowFiller, block: NDArray[np.float64], router: Router, part: slice) -> None:
        fill(router, sources[part], block[part])

    def report_block(blocks_done: int, done: int, rows: int) -> None:
        if report:
            report(blocks_done * rows + done, len(firsts) * rows)

    for number, first in enumerate(firsts):
        columns = slice(first, first + MOST_COLUMNS)
        with snapshot.borrowed() as router:
            fill = partial(work, row_filler(router, targets[columns]), matrix[:, columns])
        share_out(snapshot.pool, len(sources), fill, workers, partial(report_block, number))
