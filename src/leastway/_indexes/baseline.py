"""What both kinds of landmarks share: the costs under which they hold, and where they begin."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.grid.links import Links
from leastway._core.grid.terrain import Terrain
from leastway._core.search.topology import Caches
from leastway._indexes.base import Index, free_flags
from leastway._indexes.stored import blocked_arrays, require, take, take_blocked, take_cells
from leastway._names.cells import CellNames

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._indexes.stored import Arrays


class LowerBounds(Index):
    """An index of lower bounds on costs. `baseline` is the grid on which they were measured.

    The bounds hold while no step is cheaper than it is there: no cell or link costs less, and no
    barrier is gone. `arrays` stores only where the baseline differs from the present grid.
    """

    def __init__(self, terrain: Terrain, arrays: Arrays) -> None:
        self.names = CellNames(terrain.lattice.shape, None)
        free, costs, links = terrain.free_array.copy(), terrain.cost_array, terrain.links.copy()
        if "raised_cells" in arrays:
            nodes = self._nodes(arrays, "raised_cells", None)
            earlier = _costs(arrays, "raised_from", len(nodes))
            costs = _cost_of_each(terrain).astype(np.float64)
            require((earlier <= costs[nodes]).all(), "landmarks")
            costs[nodes] = earlier
            free[: terrain.size // 8] = np.packbits(costs < np.inf, bitorder="little")
        elif costs is not None:
            costs = costs.copy()
        if "link_costs" in arrays:
            prices = _costs(arrays, "link_costs", None)
            ends = (self._nodes(arrays, name, len(prices)) for name in ("link_tails", "link_heads"))
            links = Links(next(ends), next(ends), prices)
        lattice, mean = terrain.lattice, terrain.takes_mean
        self.baseline = Terrain(lattice, free, costs, terrain.even_cost, mean, links)
        if "blocked_tails" in arrays:
            steps = take_blocked(arrays, self.names, lattice)
            require(terrain.barriers.count_among(*steps) == len(steps[0]), "landmarks")
        else:
            steps = terrain.barriers.arrays()
        if len(steps[0]):
            self.baseline.edit_barriers(Caches(self.baseline), *steps, True)

    def arrays(self, terrain: Terrain) -> Arrays:
        arrays: dict[str, NDArray[Any]] = {}
        number = self.names.cell_numbers
        earlier = _cost_of_each(self.baseline)
        raised = np.flatnonzero(earlier != _cost_of_each(terrain)).astype(np.intc)
        if len(raised):
            arrays["raised_cells"] = number(raised)
            arrays["raised_from"] = earlier[raised].astype(np.float64)
        tails, heads, costs = links = self.baseline.links.arrays()
        if not all(map(np.array_equal, links, terrain.links.arrays())):
            arrays |= {
                "link_tails": number(tails),
                "link_heads": number(heads),
                "link_costs": costs,
            }
        if self.baseline.barriers.count != terrain.barriers.count:
            arrays |= blocked_arrays(self.baseline, self.names)
        return arrays

    def is_sharp(self, terrain: Terrain) -> bool:
        return not LowerBounds.arrays(self, terrain)

    def allows_cell(self, node: int, cost: float) -> bool:
        return cost >= self.baseline.read(node)

    def allows_cells(self, nodes: NDArray[np.intc], costs: NDArray[np.float64]) -> bool:
        return bool((costs >= self.baseline.read_all(nodes)).all())

    def allows_links(
        self, tails: NDArray[np.intc], heads: NDArray[np.intc], costs: NDArray[np.float64]
    ) -> bool:
        return not self.baseline.links.is_undercut(tails, heads, costs)

    def allows_barriers(
        self, tails: NDArray[np.intc], heads: NDArray[np.intc], blocks: bool
    ) -> bool:
        return blocks or self.baseline.barriers.count_among(tails, heads) == 0

    def _nodes(self, arrays: Arrays, name: str, count: int | None) -> NDArray[np.intc]:
        return take_cells(arrays, name, count, self.names, "landmarks")


def costs_in_large_region(
    free: NDArray[Any],
    tries: int,
    shape: tuple[int, ...],
    costs_from: Callable[[int], NDArray[np.float64]],
) -> NDArray[np.float64]:
    """The costs, in this `shape`, from whichever of a few free cells reaches the most others. The
    cells in `free`, and the one that `costs_from` takes, are flat positions in that shape."""
    best, most = np.full(shape, np.inf), 0
    for at in free[:: len(free) // tries + 1].tolist():
        if best.item(at) == np.inf and 2 * most < len(free):
            costs = costs_from(at)
            if (reached := np.count_nonzero(costs < np.inf)) > most:
                best, most = costs.copy(), int(reached)
    return best


def usual_distance(costs: NDArray[np.float64]) -> float:
    """The 95th percentile of the finite costs. Landmarks choose their unit by this and not by the
    largest, so that a few very costly cells do not coarsen it for all the others."""
    return float(np.quantile(costs[costs < np.inf][:: costs.size // 100_000 + 1], 0.95))


def _costs(arrays: Arrays, name: str, count: int | None) -> NDArray[np.float64]:
    costs = take(arrays, name, np.float64, count)
    require(((costs >= 0) & (costs < np.inf)).all(), "landmarks")
    return costs


def _cost_of_each(terrain: Terrain) -> NDArray[Any]:
    """By node. It may be the terrain's own array."""
    if terrain.cost_array is not None:
        return terrain.cost_array
    return np.where(free_flags(terrain), terrain.even_cost, np.inf)
