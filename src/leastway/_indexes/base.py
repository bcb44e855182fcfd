"""What every index offers its map."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from leastway._core.base.watch import Watch
from leastway._core.routing.method import ALGORITHM_NAMES
from leastway._core.routing.router import Router

if TYPE_CHECKING:
    from leastway._core.grid.terrain import Terrain
    from leastway._core.routing.method import Method
    from leastway._indexes.stored import Arrays

MOST_COLUMNS = 8192  # of a matrix at a time, which bounds an index's memory for it
# The nanoseconds that one expansion takes, roughly, by algorithm.
EFFORTS = {"sweep": 10.0, "astar": 100.0, "dijkstra": 70.0, "bidirectional": 100.0, "jps": 120.0}

Report = Callable[[float], object]  # takes the share of the work that is done
RowFiller = Callable[[Router, NDArray[np.intc], NDArray[np.float64]], object]


class Index:
    """The index of one version of a map. Its constructor checks `arrays`, which may come from a
    file and so hold anything."""

    kind: str
    effort = 100.0  # the nanoseconds that one expansion by its method takes, roughly

    def __init__(self, topology: Any, arrays: Arrays) -> None:
        raise NotImplementedError

    def arrays(self, topology: Any) -> Arrays:
        """What to store with the map, which may have had the edits that the index allows."""
        raise NotImplementedError

    def method(self, workspace: Any, rest: Method) -> Method:
        """The method that consults it, for one thread."""
        raise NotImplementedError

    def survives(self, old: NDArray[np.float64], new: NDArray[np.float64]) -> bool:
        """Whether it still holds once some cells or steps go from these costs to those."""
        return np.array_equal(old, new)

    def is_sharp(self, topology: Any) -> bool:
        """False if the map has changed so that building the index again would speed up queries."""
        return True

    # Each `allows_` method says whether the index stays right after that edit of a grid.

    def allows_cell(self, node: int, cost: float) -> bool:
        return False

    def allows_cells(self, nodes: NDArray[np.intc], costs: NDArray[np.float64]) -> bool:
        return False

    def allows_links(
        self, tails: NDArray[np.intc], heads: NDArray[np.intc], costs: NDArray[np.float64]
    ) -> bool:
        return False

    def allows_barriers(
        self, tails: NDArray[np.intc], heads: NDArray[np.intc], blocks: bool
    ) -> bool:
        return False

    def beats_sweeps(self, rows: int, columns: int) -> bool:
        """Whether `row_filler` is the quicker way to a cost matrix of this shape."""
        return False

    def row_filler(self, router: Router, targets: NDArray[np.intc]) -> RowFiller:
        """`fill(router, sources, rows)` writes the costs to these targets, in any thread."""
        raise NotImplementedError


def effort_of(
    algorithms: NDArray[np.int64], expanded: NDArray[np.int64], index: Index | None
) -> NDArray[np.float64]:
    """About how many nanoseconds each query took. It counts expansions and does not read the clock,
    so that one map always gets the same index."""
    otherwise = Index.effort if index is None else index.effort
    efforts = np.array([EFFORTS.get(name, otherwise) for name in ALGORITHM_NAMES])
    return efforts[algorithms] * expanded


def watch_of(total: int, report: Report) -> Watch:
    """A watch that reports its count of work done as a share of `total`."""
    return Watch(lambda done: report(done / max(total, 1)))


def free_flags(terrain: Terrain) -> NDArray[np.bool_]:
    """For each node, whether it is a free cell."""
    return np.unpackbits(terrain.free_array, count=terrain.size, bitorder="little").view(bool)
