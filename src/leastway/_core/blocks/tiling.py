"""How a grid is cut into blocks.

Neighbouring blocks share a line of cells. Every step, with the cells that its corner rule looks
at, then lies within one block, unless it is a link or crosses the seam of a grid that wraps.
"""

import cython

if not cython.compiled:
    from collections.abc import Callable

    from leastway._core.blocks.kernel import CUBE, SQUARE
    from leastway._core.grid.lattice import Lattice


class Tiling:
    """Blocks are `side` cells long and `pitch` apart, and are numbered in NumPy's order."""

    if not cython.compiled:  # these are written in the .pxd
        index_of: "Callable[[int, int], int]"
        place_of: "Callable[[int], tuple[int, int, int]]"
        extent_of: "Callable[[int, int], int]"
        first_node: "Callable[[tuple[int, int, int]], int]"

    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        self.side = CUBE if self.lattice.ndim == 3 else SQUARE
        self.pitch = self.side - 1
        self.counts, self.strides, self.count = [1, 1, 1], [1, 1, 1], 1
        for axis in range(2, -1, -1):
            self.counts[axis] = max(self.lattice.extent[axis] - 2, 0) // self.pitch + 1
            self.strides[axis] = self.count
            self.count *= self.counts[axis]

    def home_of(self, node: int) -> int:
        """The last block that holds the node."""
        layer, row, col = self.lattice.locate(node)
        block = self.index_of(0, layer) * self.strides[0] + self.index_of(1, row) * self.strides[1]
        return block + self.index_of(2, col)
