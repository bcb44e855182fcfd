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
from leastway._core.routing.method import ALGORITHM_NAMES
from leastway._core.routing.router import DEFAULTS, Router
from leastway._core.search.topology import Caches

if TYPE_CHECKING:
    from leastway._core.grid.terrain import Terrain
    from leastway._core.routing.method import Method
    from leastway._indexes.stored import Arrays

MOST_COLUMNS = 8192  # of a matrix at a time, which bounds an index's memory for it
TRIAL_TRIPS = 12
EFFORTS = {"sweep": 10.0, "astar": 100.0, "dijkstra": 70.0, "bidirectional": 100.0, "jps": 120.0}

Report = Callable[[float], object]  # takes the share of the work that is done
RowFiller = Callable[[Router, NDArray[np.intc], NDArray[np.float64]], object]


class Index:
    """Built from one version of a map, or from any `arrays` at all, which it must check."""

    kind: str
    effort = 100.0  # of an expansion by its method, as in `EFFORTS`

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
        """Whether building it again would give the same."""
        return True

    # Changes to a grid that leave it right.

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


def trial_trips(region: NDArray[np.intc]) -> NDArray[np.intc]:
    """A row of starts and a row of goals."""
    return region[np.random.default_rng(0).integers(len(region), size=(2, TRIAL_TRIPS))]


def pays(index: Index, terrain: Terrain, region: NDArray[np.intc]) -> bool:
    """Whether trips between such nodes take less effort with the index."""
    starts, goals = trial_trips(region)
    guided = effort_of(*Trials(terrain, index).run(starts, goals), index)
    return bool(guided.sum() < effort_of(*Trials(terrain, None).run(starts, goals), None).sum())


def effort_of(
    algorithms: NDArray[np.int64], expanded: NDArray[np.int64], index: Index | None
) -> NDArray[np.float64]:
    """About how many nanoseconds each query took. Counts give the same choice every time, and the
    clock would not."""
    otherwise = Index.effort if index is None else index.effort
    efforts = np.array([EFFORTS.get(name, otherwise) for name in ALGORITHM_NAMES])
    return efforts[algorithms] * expanded


def watch_of(total: int, report: Report) -> Watch:
    return Watch(lambda done: report(done / max(total, 1)))
