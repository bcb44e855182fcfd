"""What a grid cost when its landmarks were measured."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.grid.links import Links
from leastway._core.grid.terrain import Terrain
from leastway._core.search.topology import Caches
from leastway._indexes.base import Index
from leastway._indexes.stored import require, take
from leastway._indexes.stored_cells import blocked_arrays, take_blocked, take_cells
from leastway._names.cells import CellNames

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._indexes.stored import Arrays


class LowerBounds(Index):
    """An index of bounds on costs. They hold while no cell or link is cheaper than in `baseline`,
    and none of its barriers is gone, since no step then is cheaper. Only where the grid differs
    from that does `arrays` store it."""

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


def _costs(arrays: Arrays, name: str, count: int | None) -> NDArray[np.float64]:
    costs = take(arrays, name, np.float64, count)
    require(((costs >= 0) & (costs < np.inf)).all(), "landmarks")
    return costs


def _cost_of_each(terrain: Terrain) -> NDArray[Any]:
    """By node. It may be the terrain's own array."""
    if terrain.cost_array is not None:
        return terrain.cost_array
    is_free = np.unpackbits(terrain.free_array, count=terrain.size, bitorder="little")
    return np.where(is_free, terrain.even_cost, np.inf)
