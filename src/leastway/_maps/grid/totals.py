"""A field's costs alone, for callers that want no parents: those take a quarter of the time."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from leastway._core.blocks.fields import FieldCosts, add_sources, begin_field, run_field
from leastway._core.methods.block_sweep import SweepByBlocks

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.grid.base import CellMap


def totals_from(
    grid: CellMap, cells: NDArray[np.intp], initial: NDArray[np.float64], limit: float
) -> NDArray[np.float64]:
    """`grid.field_from(...).costs` on one thread. `limit` is from `dearest_allowed`."""
    snapshot = grid._snapshot
    sources = snapshot.names.nodes(cells, "sources")
    with snapshot.borrowed() as router:
        sweep = router.method(SweepByBlocks).need_trails().sweep
        begin_field(sweep, False, limit, False)
        costs = FieldCosts(sweep)
        try:
            add_sources(sweep, sources, initial)
            run_field(sweep, sweep.terrain.size)
            costs.decode(0, costs.rows, sweep.watch)
        finally:
            sweep.let_go()
    return snapshot.names.shaped(costs.cost_array)
