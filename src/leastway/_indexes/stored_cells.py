"""Lists of cells and of blocked steps, as a saved grid and its index both hold them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._indexes.stored import all_below, require, take

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.grid.lattice import Lattice
    from leastway._core.grid.terrain import Terrain
    from leastway._indexes.stored import Arrays
    from leastway._names.cells import CellNames


def blocked_arrays(terrain: Terrain, names: CellNames) -> dict[str, NDArray[Any]]:
    tails, heads = map(names.cell_numbers, terrain.barriers.arrays())
    return {"blocked_tails": tails, "blocked_heads": heads}


def take_blocked(
    arrays: Arrays, names: CellNames, lattice: Lattice
) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
    """The reverse, as tails and heads."""
    tails = take_cells(arrays, "blocked_tails", None, names, "blocked steps")
    heads = take_cells(arrays, "blocked_heads", len(tails), names, "blocked steps")
    require(lattice.next_pair(tails, heads, 0, False) < 0, "blocked steps")
    return tails, heads


def take_cells(
    arrays: Arrays, name: str, count: int | None, names: CellNames, what: str
) -> NDArray[np.intc]:
    """The nodes of an array of flat cell numbers."""
    cells = take(arrays, name, np.int64, count)
    require(all_below(cells, math.prod(names.shape)), what)
    return names.nodes_of_numbers(cells)
