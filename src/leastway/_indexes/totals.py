"""A second value for each shortcut of a hierarchy, so that a matrix of it needs no unpacking."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.hierarchy.totals import (
    TotalBuckets,
    edges_of_runs,
    totals_of_pieces,
    totals_of_table,
)
from leastway._core.methods.hierarchy import HierarchySearch

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.graph.network import Network
    from leastway._core.routing.router import Router
    from leastway._indexes.base import RowFiller
    from leastway._indexes.hierarchy import Hierarchy

MOST_KEPT = 2  # such as length and time


class Totals:
    """It keeps the sums for the last few arrays of values."""

    def __init__(self, hierarchy: Hierarchy, network: Network) -> None:
        self.hierarchy, self.network = hierarchy, network
        self._run_edges = edges_of_runs(hierarchy.runs, network.out)
        self._kept: list[tuple[NDArray[np.float64], ...]] = []

    def row_filler(
        self,
        values: NDArray[np.float64],
        max_cost: float,
        router: Router,
        targets: NDArray[np.intc],
    ) -> RowFiller:
        buckets = TotalBuckets(_query(router), targets, *self._sums(values, router))
        return lambda own, sources, rows: buckets.fill_rows(_query(own), sources, max_cost, rows)

    def _sums(self, values: NDArray[np.float64], router: Router) -> tuple[NDArray[np.float64], ...]:
        """The values, and their sums by piece and for the table."""
        for sums in self._kept:
            if np.array_equal(sums[0].view(np.int64), values.view(np.int64)):
                return sums
        hierarchy, padded = self.hierarchy, np.append(0.0, values)
        of_pieces = totals_of_pieces(hierarchy.pieces, padded.take(self._run_edges))
        watch = router.workspace.watch
        of_table = totals_of_table(hierarchy.table_before, *hierarchy.up, of_pieces, watch)
        sums = padded[1:], of_pieces, of_table
        self._kept = [sums, *self._kept[: MOST_KEPT - 1]]
        return sums


def _query(router: Router) -> Any:
    return router.method(HierarchySearch).query
