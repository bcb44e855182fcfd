"""A grid's fields, by the block sweep, on as many threads as pay."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from leastway._core.blocks.fields import FieldArrays, begin_field, run_field
from leastway._maps.workers import share_out, worker_count

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.base.watch import Watch
    from leastway._core.blocks.sweep import BlockSweep
    from leastway._core.routing.router import Pool

CELLS_FOR_A_THREAD = 400_000
BLOCKS_FOR_A_THREAD = 32  # in the queue; with a shorter front the threads would only wait
MOST_BY_DEFAULT = 4  # threads, since they share one queue


def sweep_blocks(
    sweep: BlockSweep,
    pool: Pool,
    watch: Watch,
    sources: NDArray[np.intc],
    backward: bool,
    max_cost: float,
    workers: int | None,
) -> tuple[NDArray[np.float64], NDArray[np.intc], bool]:
    """Costs and parents by node, and whether `max_cost` left any cell out. The sweep's `watch`
    hears how many cells have been reached."""
    threads = sweep.terrain.size // CELLS_FOR_A_THREAD
    if threads > 1:
        threads = min(threads, workers or min(worker_count(None), MOST_BY_DEFAULT))
    begin_field(sweep, sources, backward, max_cost)
    arrays = FieldArrays(sweep)
    stages = arrays.decode, arrays.choose_parents
    if threads <= 1:
        run_field(sweep)
        for stage in stages:
            stage(0, arrays.rows, watch)
    else:
        from leastway._core.blocks.crew import Crew

        def report(done: int, total: int) -> None:
            watch.done = crew.reached
            if watch.listener is not None:
                watch.listener(crew.reached)

        def share(total: int, stage: Callable[[int, int, Watch], object]) -> None:
            share_out(
                pool,
                total,
                lambda router, part: stage(part.start, part.stop, router.workspace.watch),
                threads,
                report,
                largest_slice=total,
            )

        crew = Crew(sweep, BLOCKS_FOR_A_THREAD)
        share(threads, lambda first, end, watch: crew.serve(watch))
        for stage in stages:
            share(arrays.rows, stage)
    arrays.decide_the_rest(sources, watch)
    return arrays.cost_array, arrays.parent_array, arrays.was_cut_off
