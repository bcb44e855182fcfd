"""The index of even ground: a contraction hierarchy over the corners of the walls."""

from __future__ import annotations

from math import inf, isqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.lattice import padded_shape
from leastway._core.moves import CORNER_RULES
from leastway._core.prepared import SubgoalRouter, step_prices
from leastway._core.subgoals import Corners, SubgoalQuery
from leastway._core.watch import Watch
from leastway._indexes.base import Index, Report, watch_of
from leastway._indexes.hierarchy import Hierarchy, build_hierarchy
from leastway._indexes.matrix import buckets_pay, fill_by_buckets
from leastway._indexes.stored import require

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.router import Pool, Router
    from leastway._indexes.stored import Arrays
    from leastway._progress import Progress

MOST_ARCS = 2**26
GRAIN = 2.0**-40  # prices are multiples of this, so that sums are exact and equal ways tie


class SubgoalIndex(Index):
    """Only the hierarchy is stored. The corners are quick to find again."""

    kind = "subgoals"

    def __init__(self, atlas: Any, arrays: Arrays) -> None:
        require(has_subgoals(atlas), "kind of index")
        self.corners = _corners(atlas)
        self.hierarchy = Hierarchy(arrays, self.corners.count)

    def arrays(self) -> Arrays:
        return self.hierarchy.arrays

    def new_router(self, atlas: Any) -> Router:
        return SubgoalRouter(
            atlas, lambda watch: SubgoalQuery(self.corners, *self.hierarchy.query_parts(watch))
        )

    def fill_matrix(
        self,
        pool: Pool,
        sources: NDArray[np.intc],
        targets: NDArray[np.intc],
        matrix: NDArray[np.float64],
        workers: int | None,
        progress: Progress,
    ) -> bool:
        terrain: Any = pool.atlas
        if not buckets_pay(self.hierarchy, matrix.shape, terrain.size, 2000):
            return False
        sources, targets = (
            np.where(terrain.free_array[nodes >> 3] >> (nodes & 7) & 1, nodes, np.intc(-1))
            for nodes in (sources, targets)
        )
        fill_by_buckets(pool, sources, targets, matrix, workers, progress)
        matrix *= min(step_prices(terrain))
        return True


def has_subgoals(terrain: Any) -> bool:
    cuts_corners = CORNER_RULES[terrain.lattice.corners] in ("cut", "squeeze")
    return terrain.has_canonical_paths() and not cuts_corners


def build_subgoal_index(terrain: Any, report: Report) -> SubgoalIndex | None:
    """None if the corners see so many of each other that their graph is too large."""
    corners = _corners(terrain)
    graph = corners.list_arcs(MOST_ARCS, Watch())
    if graph is None:
        return None
    table_side = isqrt(max(2 * terrain.size, 6 * len(graph[1])))
    first_out, heads, weights = graph
    watch = watch_of(corners.count, report)
    return SubgoalIndex(terrain, build_hierarchy(first_out, heads, weights, watch, table_side))


def _corners(terrain: Any) -> Corners:
    """Prices count in the cheapest step, so that square cells cost whole numbers."""
    prices = step_prices(terrain)
    row, col, diagonal = (
        round(price / min(prices) / GRAIN) * GRAIN if price < inf else inf for price in prices
    )
    free = np.unpackbits(terrain.free_array, count=terrain.size, bitorder="little").view(bool)
    return Corners(free.reshape(padded_shape(terrain.lattice.shape)), (row, col, diagonal))
