"""Shares out a cost matrix that a hierarchy answers."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from leastway._core.buckets import Buckets
from leastway._maps.progress import Progress, reporter
from leastway._maps.workers import share_out

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.router import Pool
    from leastway._indexes.hierarchy import Hierarchy

MOST_COLUMNS = 8192  # at a time, which bounds the buckets' memory


def buckets_pay(hierarchy: Hierarchy, shape: tuple[int, ...], size: int, climb: float) -> bool:
    """Whether they beat a sweep over `size` nodes for each node of the matrix's shorter side.

    A climb costs as much as sweeping `climb` nodes.
    """
    rows, columns = shape
    climb = min(climb, size / 4)
    row = climb + (0 if hierarchy.table.size else hierarchy.search_effort())
    return (
        0 < rows * len(range(0, columns, MOST_COLUMNS)) * row + columns * climb < min(shape) * size
    )


def fill_by_buckets(
    pool: Pool,
    sources: NDArray[np.intc],
    targets: NDArray[np.intc],
    matrix: NDArray[np.float64],
    workers: int | None,
    progress: Progress,
) -> None:
    report = reporter(progress)
    firsts = range(0, len(targets), MOST_COLUMNS)

    def work(buckets: Buckets, block: NDArray[np.float64], router: Any, part: slice) -> None:
        buckets.fill_rows(router.query, sources[part], block[part])

    def report_block(blocks_done: int, done: int, rows: int) -> None:
        if report:
            report(blocks_done * rows + done, len(firsts) * rows)

    for number, first in enumerate(firsts):
        columns = slice(first, first + MOST_COLUMNS)
        router = pool.borrow()
        try:
            buckets = Buckets(router.query, targets[columns])
        finally:
            pool.give_back(router)
        fill = partial(work, buckets, matrix[:, columns])
        share_out(pool, len(sources), fill, workers, partial(report_block, number))
