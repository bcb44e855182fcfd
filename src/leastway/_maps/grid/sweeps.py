"""A grid's fields, by the block sweep, on as many threads as pay."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._core.base.pages import lazy_zeros
from leastway._core.blocks import fields
from leastway._core.blocks.parents import Parents
from leastway._fields.sparse import Sparse
from leastway._maps.workers import share_out, worker_count

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.base.watch import Watch
    from leastway._core.blocks.sweep import BlockSweep
    from leastway._core.routing.router import Pool, Router
    from leastway._maps.query import FieldQuery
    from leastway._maps.snapshot import Swept

    Stage = Callable[[int, int, Watch], object]  # does the work from one number up to another

CELLS_FOR_A_THREAD = 400_000
BLOCKS_FOR_A_THREAD = 32  # in the queue; with a shorter front the threads would only wait
MOST_BY_DEFAULT = 4  # threads, since they share one queue
# A field with a `max_cost` is sparse if the grid has so many nodes for each one reached.
NODES_FOR_ONE_REACHED, FEWEST_FOR_SPARSE = 16, 2**16


def sweep_blocks(
    sweep: BlockSweep,
    pool: Pool,
    sources: NDArray[np.intc],
    initial: NDArray[np.float64],
    asked: FieldQuery,
) -> Swept:
    """The sweep's `watch` hears how many cells have been reached. Of a continuous field's parents
    it gives only those of the roots."""
    size = sweep.terrain.size
    may_be_sparse = asked.limit < inf and size >= FEWEST_FOR_SPARSE

    def add_sources() -> None:
        fields.add_sources(sweep, sources, initial)
        if asked.any_angle:
            from leastway._core.continuous.seeds import Seeds

            Seeds(sweep, sources, initial).plant()

    fields.begin_field(sweep, asked.backward, asked.limit, asked.any_angle)
    if may_be_sparse:
        add_sources()
    if may_be_sparse and fields.run_field(sweep, size // NODES_FOR_ONE_REACHED):
        swept = _few_cells(sweep, sources, initial, asked)
    else:
        _checks.room_for(12 * size, "a field of this map")
        try:
            swept = _all_cells(
                sweep, pool, sources, initial, asked, None if may_be_sparse else add_sources
            )
        finally:
            sweep.let_go()
    if not asked.any_angle:
        return swept
    costs, _, was_cut_off = swept
    roots = _sorted_set(sources[(costs[sources] == initial) & (initial < inf)])
    return costs, Sparse(size, roots, np.full(len(roots), -1, np.intc), -1), was_cut_off


def _few_cells(
    sweep: BlockSweep, sources: NDArray[np.intc], initial: NDArray[np.float64], asked: FieldQuery
) -> Swept:
    """The sweep keeps its totals, and clears only these for its next run."""
    size, (nodes, was_cut_off) = sweep.terrain.size, fields.list_reached(sweep)
    nodes = _sorted_set(nodes)
    costs = Sparse(size, nodes, fields.totals_at(sweep, nodes), inf)
    if asked.any_angle:
        return costs, None, was_cut_off
    if sweep.spare_parents is None:  # fresh pages would take most of the time
        sweep.spare_parents = lazy_zeros(size, np.intc, False, True)
    by_node = sweep.spare_parents
    parents = Parents(sweep.visitor, by_node, True)
    parents.choose_among(nodes, sweep.watch)
    parents.decide_the_rest(sources, initial, sweep.watch)
    return costs, Sparse(size, nodes, by_node[nodes], -1), was_cut_off


def _all_cells(
    sweep: BlockSweep,
    pool: Pool,
    sources: NDArray[np.intc],
    initial: NDArray[np.float64],
    asked: FieldQuery,
    add_sources: Callable[[], None] | None,
) -> Swept:
    """With no way to `add_sources`, the sweep is under way."""
    watch, costs, threads = sweep.watch, fields.FieldCosts(sweep), _thread_count(sweep, asked)
    crew: Any = None

    def share(total: int, stage: Stage) -> None:
        def work(router: Router, part: slice) -> None:
            stage(part.start, part.stop, router.workspace.watch)

        if threads > 1:
            share_out(pool, total, work, threads, report, largest_slice=total)
        else:
            stage(0, total, watch)

    def report(done: int, total: int) -> None:
        if listener is not None:
            listener(sweep.visitor.reached + crew.reached)

    if threads > 1:
        from leastway._core.blocks.crew import Crew

        crew, listener = Crew(sweep, BLOCKS_FOR_A_THREAD), watch.listener
    if add_sources is not None:
        if threads > 1:
            share(costs.rows, costs.bring_in)
        add_sources()
    if threads > 1:
        share(threads, lambda first, end, watch: crew.serve(watch))
        watch.done = sweep.visitor.reached + crew.reached
    else:
        fields.run_field(sweep, sweep.terrain.size)
    share(costs.rows, costs.decode)
    if asked.any_angle:
        return costs.cost_array, None, costs.was_cut_off
    by_node = np.empty(sweep.terrain.size, np.intc)
    parents = Parents(sweep.visitor, by_node, False)
    share(costs.rows, partial(parents.choose_in_rows, costs.is_reached))
    parents.decide_the_rest(sources, initial, watch)
    return costs.cost_array, by_node, costs.was_cut_off


def _thread_count(sweep: BlockSweep, asked: FieldQuery) -> int:
    """A continuous field's last digits depend on the order of the blocks, so it keeps to one."""
    threads = 1 if asked.any_angle else sweep.terrain.size // CELLS_FOR_A_THREAD
    if threads <= 1:
        return 1
    return min(threads, asked.workers or min(worker_count(None), MOST_BY_DEFAULT))


def _sorted_set(nodes: NDArray[np.intc]) -> NDArray[np.intc]:
    """Several times as fast as np.unique, which hashes them."""
    nodes = np.sort(nodes)
    return nodes[np.diff(nodes, prepend=np.intc(-1)) > 0]
