"""The index of a graph: a contraction hierarchy of all its nodes, and an order for new weights."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.base.watch import Watch
from leastway._core.hierarchy.graph_query import GraphQuery
from leastway._core.methods.hierarchy import HierarchySearch
from leastway._indexes.base import Index, Report, RowFiller, watch_of
from leastway._indexes.hierarchy import ARCS_PER_NODE, Hierarchy, bucket_filler, build_hierarchy
from leastway._indexes.small_worlds import is_small_world
from leastway._indexes.stored import is_permutation, require, take
from leastway.errors import TooLargeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.graph.network import Network
    from leastway._core.routing.method import Method
    from leastway._core.routing.router import Router
    from leastway._indexes.customizable import Customizer
    from leastway._indexes.stored import Arrays
    from leastway._indexes.totals import Totals

# After an edit, PATIENCE single queries run without the hierarchy before it is brought up to date.
# Together they take about as long as that update. A small graph's hierarchy is updated at once.
PATIENCE, SMALL_GRAPH = 8, 10_000  # queries; nodes
_NO_RANKS = np.empty(0, np.intc)


class Dissection:
    """An order of the nodes that suits any weights, shared by the graphs that differ only in those.
    `ranks` is empty if there is none, and None if none has been sought yet."""

    def __init__(self, ranks: NDArray[np.intc] | None) -> None:
        self.ranks = ranks
        self._customizer: Customizer | None = None

    def find(self, network: Network, watch: Watch) -> None:
        from leastway._indexes.customizable import dissection_ranks

        ranks = dissection_ranks(network, watch)
        self.ranks = _NO_RANKS if ranks is None else ranks

    def index_for(self, network: Network) -> GraphIndex | None:
        """An index for the network's weights. It takes one pass if there is an order; otherwise the
        graph is contracted afresh."""
        from leastway._indexes.customizable import Customizer

        if self.ranks is None:
            self.find(network, Watch())
        if self._customizer is None and self.ranks is not None and len(self.ranks):
            with suppress(TooLargeError):
                self._customizer = Customizer(network, self.ranks)
        if self._customizer is None:
            self.ranks = _NO_RANKS
            return build_graph_index(network, lambda share: None, self)
        return GraphIndex.of(self._customizer.hierarchy(network), self, True)

    def outdated(self) -> Outdated | None:
        """What an edit leaves of an index. None if it would have to be built afresh."""
        return Outdated(self) if self.ranks is None or len(self.ranks) else None


class Outdated:
    """Stands in for an index that has yet to take up edited weights. `queries` counts the queries
    since the last edit."""

    def __init__(self, dissection: Dissection) -> None:
        self.dissection, self.queries = dissection, 0.0

    def is_due(self, network: Network, queries: float) -> bool:
        """Count this many more queries, and say whether the index should be updated for them."""
        self.queries += queries
        return queries > 0 and (self.queries > PATIENCE or network.size < SMALL_GRAPH)


class GraphIndex(Index):
    """A hierarchy that `is_customized` follows the `dissection`, and is slower to query than one
    that was contracted for its weights."""

    kind = "hierarchy"
    _totals: Totals | None = None

    def __init__(self, network: Network, arrays: Arrays) -> None:
        own = {name: arrays[name] for name in arrays if name not in ("dissection", "customized")}
        self.hierarchy, self.is_customized = Hierarchy(own, network.size), "customized" in arrays
        ranks = take(arrays, "dissection", np.intc, None) if "dissection" in arrays else None
        if ranks is not None and len(ranks):
            require(is_permutation(ranks, network.size), "dissection")
        self.dissection = Dissection(ranks)

    @classmethod
    def of(cls, hierarchy: Hierarchy, dissection: Dissection, is_customized: bool) -> GraphIndex:
        index = cls.__new__(cls)
        index.hierarchy, index.dissection = hierarchy, dissection
        index.is_customized = is_customized
        return index

    def arrays(self, network: Network) -> Arrays:
        arrays = dict(self.hierarchy.arrays)
        if self.dissection.ranks is not None:
            arrays["dissection"] = self.dissection.ranks
        if self.is_customized:
            arrays["customized"] = np.ones(1, np.uint8)
        return arrays

    def is_sharp(self, topology: Any) -> bool:
        return not self.is_customized

    def method(self, workspace: Any, rest: Method) -> Method:
        query = GraphQuery(workspace.ends, *self.hierarchy.query_parts(workspace.watch))
        return HierarchySearch(workspace, rest, query)

    def beats_sweeps(self, rows: int, columns: int) -> bool:
        return self.hierarchy.buckets_pay(rows, columns, len(self.hierarchy.ranks), 100)

    def row_filler(self, router: Router, targets: NDArray[np.intc]) -> RowFiller:
        return bucket_filler(router, targets)

    def total_filler(
        self,
        network: Network,
        values: NDArray[np.float64],
        max_cost: float,
        router: Router,
        targets: NDArray[np.intc],
    ) -> RowFiller:
        """A `row_filler` for the sums of these values by edge."""
        from leastway._indexes.totals import Totals

        totals = self._totals
        if totals is None or totals.network is not network:
            totals = self._totals = Totals(self.hierarchy, network)
        return totals.row_filler(values, max_cost, router, targets)


def build_graph_index(
    network: Network, report: Report, dissection: Dissection | None = None
) -> GraphIndex | None:
    """None if so large a core is left that searching it would gain little."""
    first_out, heads, weights, _ = network.out.arrays()
    watch = watch_of(network.size, lambda share: report(0.8 * share))
    arrays = build_hierarchy(first_out, heads, weights, watch, None, is_small_world(network))
    hierarchy = Hierarchy(arrays, network.size)
    # A* that positions guide well sees only a small part of what two-way search does.
    plain_effort = (network.size + len(heads) / ARCS_PER_NODE) / (8 if network.rate else 2)
    if not hierarchy.table.size and hierarchy.search_effort() > plain_effort:
        return None
    if dissection is None:
        dissection = Dissection(None)
        dissection.find(network, Watch(lambda done: report(0.8)))
    return GraphIndex.of(hierarchy, dissection, False)
