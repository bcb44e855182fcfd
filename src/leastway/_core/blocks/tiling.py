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
    """Blocks are `side` cells long and `pitch` apart, and are numbered in NumPy's order.

    A block has two sides for each axis: 0 and 1 for layers (in 3-D), 2 and 3 for rows, 4 and 5 for
    columns. The cells of a side are a face, which the next block shares. Faces are numbered axis by
    axis, and their cells, like them, in NumPy's order. Saved maps depend on all this.
    """

    if not cython.compiled:  # these are written in the .pxd
        index_of: "Callable[[int, int], int]"
        place_of: "Callable[[int], tuple[int, int, int]]"
        extent_of: "Callable[[int, int], int]"
        first_node: "Callable[[tuple[int, int, int]], int]"
        face_of: "Callable[[tuple[int, int, int], int], int]"

    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        self.side = CUBE if self.lattice.ndim == 3 else SQUARE
        self.pitch = self.side - 1
        self.counts, self.strides, self.count = [1, 1, 1], [1, 1, 1], 1
        for axis in range(2, -1, -1):
            self.counts[axis] = max(self.lattice.extent[axis] - 2, 0) // self.pitch + 1
            self.strides[axis] = self.count
            self.count *= self.counts[axis]
        self.face_size = self.side * self.side if self.lattice.ndim == 3 else self.side
        self.first_faces, self.face_count = [0, 0, 0], 0
        for axis in range(3 - self.lattice.ndim, 3):
            self.first_faces[axis] = self.face_count
            self.face_count += self.count + self.count // self.counts[axis]

    def node_on_face(self, place: tuple[int, int, int], side: int, cell: int) -> int:
        """0 if it would lie outside the grid."""
        within = [place[0], place[1], place[2]]
        for axis in range(2, -1, -1):
            extent = self.extent_of(axis, within[axis])
            if axis == side >> 1:
                within[axis] = (extent - 1) * (side & 1)
            else:
                within[axis], cell = cell & self.pitch, cell >> (3 if self.side == CUBE else 4)
                if within[axis] >= extent:
                    return 0
        offset = within[0] * self.lattice.plane + within[1] * self.lattice.stride + within[2]
        return self.first_node(place) + offset

    def home_of(self, node: int) -> int:
        """The last block that holds the node."""
        layer, row, col = self.lattice.locate(node)
        block = self.index_of(0, layer) * self.strides[0] + self.index_of(1, row) * self.strides[1]
        return block + self.index_of(2, col)
