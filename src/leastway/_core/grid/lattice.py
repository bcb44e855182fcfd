"""A grid's geometry: how cells are numbered, which are neighbours and how far apart they lie.

Cells are numbered row by row inside a border of walls, so a step is one addition and never
leaves the arrays. A 2-D grid is one layer. Immutable.
"""

import math
from typing import Any

import cython
import numpy as np

from leastway._core.grid import moves

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.codes import AVOID, CUT, NEVER
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, lowest_bit, small_int

    Cell = tuple[int, int, int]
    steps_between: Callable[[Cell, Cell], int]  # in the .pxd

# Looking these up would show on a short path.
_empty, _INT64, _INTC = np.empty, np.dtype(np.int64), np.dtype(np.intc)


def padded_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    """Rows start on whole bytes of a bitmap. Their odd length in bytes keeps the cells of a
    column from all competing for the same lines of the cache."""
    *outer, width = shape
    return (*[extent + 2 for extent in outer], 8 * ((width + 9) // 8 | 1))


def node_of_cell(shape: tuple[int, ...], strides: tuple[int, ...], cell: Any) -> int:
    """The node of a tuple of Python ints that lies in the grid; -1 for anything else."""
    if type(cell) is not tuple or len(cell) != len(shape):
        return -1
    indexes, node = cell, 0
    for axis in range(len(shape)):
        index = indexes[axis]
        if type(index) is not int or not 0 <= index < shape[axis]:
            return -1
        place, stride = index, strides[axis]
        node += (place + 1) * stride
    return node


def nodes_of_tuples(shape: tuple[int, ...], strides: tuple[int, ...], cells: list[Any]) -> Any:
    """`node_of_cell` for each tuple or list; None if any is not such a cell."""
    extents, steps, ndim = [*shape, 0][:3], [*strides, 0][:3], len(shape)
    array = nodes = _empty(len(cells), _INTC)
    for at in range(len(array)):
        if at >= len(cells):  # a finalizer has changed the list
            return None
        given = cells[at]
        if type(given) is not tuple and type(given) is not list:
            return None
        cell, node = tuple(given), 0
        if len(cell) != ndim:
            return None
        for axis in range(ndim):
            index = small_int(cell[axis])
            if not 0 <= index < extents[axis]:
                return None
            node += (index + 1) * steps[axis]
        nodes[at] = node
    return array


def nodes_of_rows(
    shape: tuple[int, ...], strides: tuple[int, ...], cells: NDArray[np.int64]
) -> Any:
    """The same for an array with a column for each axis."""
    extents, steps = [*shape, 0][:3], [*strides, 0][:3]
    array = nodes = _empty(cells.shape[0], _INTC)
    for at in range(cells.shape[0]):
        node = 0
        for axis in range(cells.shape[1]):
            if not 0 <= cells[at, axis] < extents[axis]:
                return None
            node += (cells[at, axis] + 1) * steps[axis]
        nodes[at] = node
    return array


class Lattice:
    """`lengths` has a row of each move's length; one such row for each row of the grid, if its
    cells differ in size. `hex_axis` is 0 for squares, 1 for shifted rows, 2 for shifted columns;
    `line_shifts` has a 1 if even such lines are shifted, and then one if odd lines are. A straight
    leg is measured in the p-norm with p = `norm`.

    A set of axes is a mask: 1 for columns, 2 for rows, 4 for layers.
    """

    if not cython.compiled:  # these are written in the .pxd
        whole_rows: "Callable[[int], int]"
        neighbor: "Callable[[int, int], int]"
        move_by: "Callable[[int], int]"

    def __init__(
        self,
        shape: tuple[int, ...],
        corners: int,
        lengths: NDArray[np.float64],
        spacing: tuple[float, ...],
        wrap: tuple[bool, ...],
        hex_axis: int,
        line_shifts: tuple[int, int],
        norm: float,
    ) -> None:
        self.geometry = lengths, spacing, wrap, hex_axis, line_shifts, norm
        padded = padded_shape(shape)
        self.shape = shape
        self.ndim = len(shape)
        self.size = math.prod(padded)
        self.stride = padded[self.ndim - 1]
        self.plane = padded[self.ndim - 2] * self.stride
        self.strides = (self.plane, self.stride, 1)[3 - self.ndim :]
        self.origin = (self.ndim - 2) * self.plane + self.stride + 1
        shift = 31 + padded[self.ndim - 1].bit_length()
        self.row_factor, self.row_shift = (1 << shift) // padded[self.ndim - 1] + 1, shift
        flat = 3 - self.ndim
        self.extent = [1] * flat + list(shape)
        self.spacing = [1.0] * flat + list(spacing)
        self.wrap = [False] * flat + list(wrap)
        self.wraps = any(wrap)
        self.corners = corners
        self.hex_axis, self.line_shifts, self.norm = hex_axis, list(line_shifts), norm
        self.hex_moves = list(moves.hex_moves(hex_axis == 1))
        self.lengths = lengths
        self.rows_differ = len(lengths) > 1
        self.is_plain = self.ndim == 2 and not (self.wraps or hex_axis or self.rows_differ)
        self.legal_2d = moves.legal_moves(corners)
        self.straight_3d, diagonals, parts = moves.diagonal_parts(3)
        self.diagonals_3d = diagonals
        self.parts_3d = parts

        self.move_count = 27 if self.ndim == 3 else 9
        self.d_layer, self.d_row, self.d_col = [0] * 27, [0] * 27, [0] * 27
        self.offset, self.axes = [0] * 27, [0] * 27
        self.shortest = [INF] * 8
        for move in range(self.move_count):
            layer = move // 9 - 1 if self.ndim == 3 else 0
            row, col = move // 3 % 3 - 1, move % 3 - 1
            self.d_layer[move], self.d_row[move], self.d_col[move] = layer, row, col
            self.offset[move] = layer * self.plane + row * self.stride + col
            axes = 4 * layer * layer + 2 * row * row + col * col
            self.axes[move] = axes
            if corners != NEVER or axes & (axes - 1) == 0:
                for line in range(self.lengths.shape[0]):
                    self.shortest[axes] = min(self.shortest[axes], self.lengths[line, move])

    def with_corners(self, corners: int) -> "Lattice":
        """The same cells and numbering, under another rule for diagonal steps."""
        return Lattice(self.shape, corners, *self.geometry)

    @property
    def length_array(self) -> NDArray[np.float64]:
        return self.geometry[0]

    @property
    def wrapping(self) -> tuple[bool, ...]:
        return self.geometry[2]

    def node_of(self, cell: Any) -> int:
        return node_of_cell(self.shape, self.strides, cell)

    def node_at(self, layer: int, row: int, col: int) -> int:
        return self.origin + layer * self.plane + row * self.stride + col

    def locate(self, node: int) -> tuple[int, int, int]:
        rest = node - self.origin
        layer = rest // self.plane if self.ndim == 3 else 0
        rest -= layer * self.plane
        row = rest // self.stride
        return layer, row, rest - row * self.stride

    def cells_of(self, nodes: IntList) -> NDArray[np.int64]:
        array = cells = _empty((nodes.size, self.ndim), _INT64)
        if self.ndim == 3:
            for at in range(nodes.size):
                cells[at, 0], cells[at, 1], cells[at, 2] = self.locate(nodes.items[at])
            return array
        # Locals, since the compiler must assume that writing a cell can change a field.
        stride, origin, factor, shift = self.stride, self.origin, self.row_factor, self.row_shift
        for at in range(nodes.size):
            rest = nodes.items[at] - origin
            row = rest * factor >> shift
            cells[at, 0], cells[at, 1] = row, rest - row * stride
        return array

    def legal_moves(self, block: int, row: int, col: int) -> int:
        """The moves allowed out of a cell, given the free cells round it."""
        if self.hex_axis:
            return block & self.hex_moves[self.shift_of(row, col)]
        if self.ndim == 2:
            return self.legal_2d[block]
        legal = block & self.straight_3d
        if self.corners == NEVER:
            return legal
        if block == (1 << 27) - 1 or self.corners > CUT:
            return block & ~(1 << 13)
        for at in range(20):
            ways = legal & self.parts_3d[at]
            if ways == self.parts_3d[at] or (ways and self.corners != AVOID):
                legal |= block & (1 << self.diagonals_3d[at])
        return legal

    def shift_of(self, row: int, col: int) -> int:
        """1 if the hex lies in a line that is shifted by half a cell, else 0."""
        return self.line_shifts[(row if self.hex_axis == 1 else col) & 1]

    def touches_seam(self, layer: int, row: int, col: int) -> bool:
        return (
            (self.wrap[0] and (layer == 0 or layer == self.extent[0] - 1))
            or (self.wrap[1] and (row == 0 or row == self.extent[1] - 1))
            or (self.wrap[2] and (col == 0 or col == self.extent[2] - 1))
        )

    def wrapped_neighbor(self, layer: int, row: int, col: int, move: int) -> int:
        return self.node_at(
            self._wrapped(0, layer + self.d_layer[move]),
            self._wrapped(1, row + self.d_row[move]),
            self._wrapped(2, col + self.d_col[move]),
        )

    def neighbor_by_place(self, node: int, move: int) -> int:
        layer, row, col = self.locate(node)
        return self.wrapped_neighbor(layer, row, col, move)

    def holds(self, node: int) -> bool:
        """Whether the node is a cell, and not of the border."""
        layer, row, col = self.locate(node)
        return (
            node >= self.origin
            and layer < self.extent[0]
            and row < self.extent[1]
            and col < self.extent[2]
        )

    def moves_between(self, tail: int, head: int) -> int:
        """The mask of those that lead from one cell to another where there are no walls."""
        _, row, col = self.locate(tail)
        moves, joining = self.legal_moves((1 << self.move_count) - 1, row, col), 0
        while moves and tail != head:
            move, moves = lowest_bit(moves), moves & (moves - 1)
            joining |= (self.neighbor(tail, move) == head) << move
        return joining

    def next_pair(
        self, tails: NDArray[np.intc], heads: NDArray[np.intc], first: int, are_neighbors: bool
    ) -> int:
        """From `first` on, the position of two cells that are neighbours, or are not; or -1."""
        for at in range(first, tails.shape[0]):
            if (self.moves_between(tails[at], heads[at]) != 0) == are_neighbors:
                return at
        return -1

    def _wrapped(self, axis: int, index: int) -> int:
        return (index + self.extent[axis]) % self.extent[axis] if self.wrap[axis] else index
