"""The index of a graph: a contraction hierarchy of all its nodes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leastway._core.methods.hierarchy import HierarchySearch
from leastway._indexes.base import Index, Report, RowFiller, watch_of
from leastway._indexes.hierarchy import ARCS_PER_NODE, Hierarchy, bucket_filler, build_hierarchy
from leastway._indexes.small_worlds import is_small_world

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.graph.network import Network
    from leastway._core.routing.method import Method
    from leastway._core.routing.router import Router
    from leastway._core.routing.workspace import Workspace
    from leastway._indexes.stored import Arrays


class GraphIndex(Index):
    kind = "hierarchy"

    def __init__(self, network: Network, arrays: Arrays) -> None:
        self.size = network.size
        self.hierarchy = Hierarchy(arrays, network.size)

    def arrays(self, network: Network) -> Arrays:
        return self.hierarchy.arrays

    def method(self, workspace: Workspace, rest: Method) -> Method:
        return HierarchySearch(workspace, rest, self.hierarchy.new_query(workspace.watch))

    def beats_sweeps(self, rows: int, columns: int) -> bool:
        return self.hierarchy.buckets_pay(rows, columns, self.size, 100)

    def row_filler(self, router: Router, targets: NDArray[np.intc]) -> RowFiller:
        return bucket_filler(router, targets)


def build_graph_index(network: Network, report: Report) -> GraphIndex | None:
    """None if so large a core is left that searching it would gain little."""
    first_out, heads, weights, _ = network.out.arrays()
    watch = watch_of(network.size, report)
    arrays = build_hierarchy(first_out, heads, weights, watch, None, is_small_world(network))
    index = GraphIndex(network, arrays)
    # A* that positions guide well sees only a small part of what two-way search does.
    plain_effort = (network.size + len(heads) / ARCS_PER_NODE) / (8 if network.rate else 2)
    if index.hierarchy.table.size or index.hierarchy.search_effort() <= plain_effort:
        return index
    return None
