"""What every index offers its map."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from leastway._core.base.watch import Callbacks, Watch
from leastway._core.grid.workspace import GridWorkspace
from leastway._core.methods.lists import for_grid
from leastway._core.routing.batches import route_pairs
from leastway._core.routing.router import DEFAULTS, Router
from leastway._core.search.topology import Caches

if TYPE_CHECKING:
    from leastway._core.grid.terrain import Terrain
    from leastway._core.routing.method import Method
    from leastway._indexes.stored import Arrays

MOST_COLUMNS = 8192  # of a matrix at a time, which bounds an index's memory for it

Report = Callable[[float], object]  # takes the share of the work that is done
RowFiller = Callable[[Router, NDArray[np.intc], NDArray[np.float64]], object]


class Index:
    """Built from one version of a map, or from any `arrays` at all, which it must check."""

    kind: str

    def __init__(self, topology: Any, arrays: Arrays) -> None:
        raise NotImplementedError

    def arrays(self) -> Arrays:
        raise NotImplementedError

    def method(self, workspace: Any, rest: Method) -> Method:
        """The method that consults it, for one thread."""
        raise NotImplementedError

    def survives(self, old: NDArray[np.float64], new: NDArray[np.float64]) -> bool:
        """Whether it still holds once some cells or steps go from these costs to those."""
        return np.array_equal(old, new)

    def beats_sweeps(self, rows: int, columns: int) -> bool:
        """Whether `row_filler` is the quicker way to a cost matrix of this shape."""
        return False

    def row_filler(self, router: Router, targets: NDArray[np.intc]) -> RowFiller:
        """`fill(router, sources, rows)` writes the costs to these targets, in any thread."""
        raise NotImplementedError


class Trials:
    """Runs trips on a grid, with or without an index, to see whether that is worth keeping."""

    def __init__(self, terrain: Terrain, index: Index | None) -> None:
        workspace = GridWorkspace(terrain, Caches(terrain), Callbacks())
        self.router = Router(workspace, for_grid([] if index is None else [index.method]))

    def run(
        self, starts: NDArray[np.intc], goals: NDArray[np.intc]
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The algorithm of each trip, and the nodes that it expanded."""
        facts = route_pairs(self.router, DEFAULTS, starts, goals, False).facts
        return facts[:, 1], facts[:, 2]


def watch_of(total: int, report: Report) -> Watch:
    return Watch(lambda done: report(done / max(total, 1)))
