"""The index of a graph: a contraction hierarchy of all its nodes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from leastway._core.prepared import HierarchyRouter
from leastway._indexes.base import Index, Report, watch_of
from leastway._indexes.hierarchy import ARCS_PER_NODE, Hierarchy, build_hierarchy
from leastway._indexes.matrix import buckets_pay, fill_by_buckets

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.router import Pool, Router
    from leastway._indexes.stored import Arrays
    from leastway._maps.progress import Progress


class GraphIndex(Index):
    kind = "hierarchy"

    def __init__(self, atlas: Any, arrays: Arrays) -> None:
        self.hierarchy = Hierarchy(arrays, atlas.size)

    def arrays(self) -> Arrays:
        return self.hierarchy.arrays

    def new_router(self, atlas: Any) -> Router:
        return HierarchyRouter(atlas, self.hierarchy.new_query)

    def fill_matrix(
        self,
        pool: Pool,
        sources: NDArray[np.intc],
        targets: NDArray[np.intc],
        matrix: NDArray[np.float64],
        workers: int | None,
        progress: Progress,
    ) -> bool:
        if not buckets_pay(self.hierarchy, matrix.shape, pool.atlas.size, 100):
            return False
        fill_by_buckets(pool, sources, targets, matrix, workers, progress)
        return True


def build_graph_index(network: Any, report: Report) -> GraphIndex | None:
    """None if so large a core is left that searching it would gain little."""
    first_out, heads, weights, _ = network.out.arrays()
    arrays = build_hierarchy(first_out, heads, weights, watch_of(network.size, report))
    index = GraphIndex(network, arrays)
    # A* that positions guide well sees only a small part of what two-way search does.
    plain_effort = (network.size + len(heads) / ARCS_PER_NODE) / (8 if network.rate else 2)
    if index.hierarchy.table.size or index.hierarchy.search_effort() <= plain_effort:
        return index
    return None
