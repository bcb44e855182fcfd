"""A grid's fields, by the block sweep, on as many threads as pay."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from leastway._core.blocks.fields import FieldArrays, add_sources, begin_field, run_field
from leastway._maps.workers import share_out, worker_count

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.base.watch import Watch
    from leastway._core.blocks.sweep import BlockSweep
    from leastway._core.routing.router import Pool, Router

CELLS_FOR_A_THREAD = 400_000
BLOCKS_FOR_A_THREAD = 32  # in the queue; with a shorter front the threads would only wait
MOST_BY_DEFAULT = 4  # threads, since they share one queue


def sweep_blocks(
    sweep: BlockSweep,
    pool: Pool,
    sources: NDArray[np.intc],
    initial: NDArray[np.float64],
    backward: bool,
    max_cost: float,
    workers: int | None,
) -> tuple[NDArray[np.float64], NDArray[np.intc], bool]:
    """Costs and parents by node, and whether `max_cost` left any cell out. The sweep's `watch`
    hears how many cells have been reached."""
    watch, threads = sweep.watch, sweep.terrain.size // CELLS_FOR_A_THREAD
    if threads > 1:
        threads = min(threads, workers or min(worker_count(None), MOST_BY_DEFAULT))
    arrays = begin_field(sweep, backward, max_cost)
    try:
        if threads > 1:
            _run_on_threads(sweep, arrays, sources, initial, pool, threads, watch.listener)
        else:
            add_sources(sweep, sources, initial)
            run_field(sweep)
            arrays.decode(0, arrays.rows, watch)
            arrays.choose_parents(0, arrays.rows, watch)
        arrays.decide_the_rest(sources, initial, watch)
    finally:
        sweep.let_go()
    return arrays.cost_array, arrays.parent_array, arrays.was_cut_off


def _run_on_threads(
    sweep: BlockSweep,
    arrays: FieldArrays,
    sources: NDArray[np.intc],
    initial: NDArray[np.float64],
    pool: Pool,
    threads: int,
    listener: Callable[[int], object] | None,
) -> None:
    from leastway._core.blocks.crew import Crew

    def share(total: int, stage: Callable[[int, int, Watch], object]) -> None:
        def work(router: Router, part: slice) -> None:
            stage(part.start, part.stop, router.workspace.watch)

        share_out(pool, total, work, threads, report, largest_slice=total)

    def report(done: int, total: int) -> None:
        if listener is not None:
            listener(crew.reached)

    crew = Crew(sweep, BLOCKS_FOR_A_THREAD)
    share(arrays.rows, arrays.bring_in)
    add_sources(sweep, sources, initial)
    share(threads, lambda first, end, watch: crew.serve(watch))
    share(arrays.rows, arrays.decode)
    share(arrays.rows, arrays.choose_parents)
    sweep.watch.done = crew.reached
