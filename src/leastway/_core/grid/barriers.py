"""The steps between neighbouring cells that are blocked: thin walls, fences and ledges."""

from typing import Any

import cython
import numpy as np

from leastway._core.base.pages import lazy_zeros, sparse_copy
from leastway._core.grid.moves import inner_moves

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import lowest_bit
    from leastway._core.grid.lattice import Lattice

    SIDE, PITCH, TILE = 16, 15, 288


class Barriers:
    """A barrier blocks one move out of one cell. What that means for the diagonals round it is up
    to the terrain's corner rule. With no lattice it is empty for good.

    `masks` has each node's blocked moves, and `tails` a bit for each node that has any. `near` has
    a bit for each cell with a barrier wholly within the 3 x 3 (x 3) cells round it: no other
    cell's steps are affected, in or out. `unpaired` counts the barriers with none the other way.

    In 2-D the block sweep reads them from `tiles`, one for each of its blocks, laid out as kernel.h
    says. `tile_counts` has the number in each.
    """

    if not cython.compiled:  # these are written in the .pxd
        is_near: "Callable[[int], bool]"
        near_from: "Callable[[int], int]"
        blocks: "Callable[[int, int], bool]"

    def __init__(self, lattice: Lattice | None) -> None:
        self.count = self.unpaired = 0
        if lattice is not None:
            self.lattice = lattice
            self.masks = lazy_zeros(self.lattice.size, np.uintc, True)
            self.tails, self.near = np.zeros((2, self.lattice.size // 8 + 8), np.uint8)
            self.inner = inner_moves(self.lattice.ndim)
            self.tile_rows = max(self.lattice.extent[1] - 2, 0) // PITCH + 1
            self.tile_cols = max(self.lattice.extent[2] - 2, 0) // PITCH + 1
            tiles = self.tile_rows * self.tile_cols * (self.lattice.ndim == 2)
            self.tiles = lazy_zeros(tiles * TILE, np.ushort, True)
            self.tile_counts = np.zeros(tiles, np.ushort)

    def separates(self, tail: int, head: int) -> bool:
        """Whether the step between two neighbours is itself blocked."""
        return self.count != 0 and self.masks[tail] & self.lattice.moves_between(tail, head) != 0

    def count_among(self, tails: NDArray[np.intc], heads: NDArray[np.intc]) -> int:
        """How many of these steps between neighbours are blocked."""
        count = 0
        for at in range(tails.shape[0]):
            count += self.separates(tails[at], heads[at])
        return count

    def arrays(self) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
        """The tail and the head of each, sorted by tail."""
        tails, heads = IntList(), IntList()
        for byte in range(self.tails.shape[0] if self.count else 0):
            bits = self.tails[byte]
            while bits:
                tail, bits = 8 * byte + lowest_bit(bits), bits & (bits - 1)
                moves = self.masks[tail]
                while moves:
                    tails.append(tail)
                    heads.append(self.lattice.neighbor(tail, lowest_bit(moves)))
                    moves &= moves - 1
        return tails.to_array(), heads.to_array()

    def copy(self) -> "Barriers":
        if self.count == 0:
            return NO_BARRIERS
        made = cython.declare(Barriers, Barriers(self.lattice))
        made.masks, made.tiles = sparse_copy(self.masks), sparse_copy(self.tiles)
        made.tails, made.near = np.array(self.tails), np.array(self.near)
        made.tile_counts = np.array(self.tile_counts)
        made.count, made.unpaired = self.count, self.unpaired
        return made

    def set(self, tail: int, head: int, is_blocked: bool) -> None:
        """On a narrow grid that wraps, several moves may lead from one cell to the other."""
        moves = self.lattice.moves_between(tail, head)
        moves &= ~self.masks[tail] if is_blocked else self.masks[tail]
        while moves:
            self._flip(tail, lowest_bit(moves))
            moves &= moves - 1

    def _flip(self, tail: int, move: int) -> None:
        last = self.lattice.move_count - 1  # less a move, it is the opposite one
        self.masks[tail] ^= 1 << move
        change = 1 if self.blocks(tail, move) else -1
        self.count += change
        is_paired = self.blocks(self.lattice.neighbor(tail, move), last - move)
        self.unpaired += -change if is_paired else change
        _set_bit(cython.address(self.tails[tail >> 3]), tail, self.masks[tail] != 0)
        for place in range(last + 1):
            if self.inner[place] >> move & 1:
                cell = self.lattice.neighbor(tail, last - place)
                if self.lattice.holds(cell):
                    is_near = cython.declare(cython.bint, change > 0 or self._has_one_round(cell))
                    _set_bit(cython.address(self.near[cell >> 3]), cell, is_near)

        if self.lattice.ndim == 2:
            self._flip_in_tiles(tail, move, change)

    def _flip_in_tiles(self, tail: int, move: int, change: int) -> None:
        """Neighbouring tiles share a line of cells."""
        _, row, col = self.lattice.locate(tail)
        turned = move % 3 * 3 + move // 3
        for down in range(max(row - 1, 0) // PITCH, min(row // PITCH + 1, self.tile_rows)):
            for across in range(max(col - 1, 0) // PITCH, min(col // PITCH + 1, self.tile_cols)):
                tile, y, x = (
                    down * self.tile_cols + across,
                    row - down * PITCH,
                    col - across * PITCH,
                )
                self.tiles[tile * TILE + move * SIDE + y] ^= 1 << x
                self.tiles[tile * TILE + (9 + turned) * SIDE + x] ^= 1 << y
                self.tile_counts[tile] += change

    def _has_one_round(self, node: int) -> bool:
        for place in range(self.lattice.move_count):
            if self.masks[self.lattice.neighbor(node, place)] & self.inner[place]:
                return True
        return False


def _set_bit(byte: Any, node: int, value: bool) -> None:
    byte[0] = byte[0] & ~(1 << (node & 7)) | value << (node & 7)


NO_BARRIERS = Barriers(None)
