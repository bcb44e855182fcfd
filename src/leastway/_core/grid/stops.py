"""Where a straight jump stops, as bitmaps that are scanned a word at a time.

Harabor and Grastien, "Improving Jump Point Search" (2014). Each of the four directions has a
bitmap of the walls and of the cells at which a wall forces a turn. Those for north and south
are transposed, so that every scan runs along consecutive bits.

Jumps also stop at every "uneven" cell: one that has a free cell of another cost among the eight
round it, that a link leaves, or that is near a barrier.
"""

import cython
import numpy as np

if not cython.compiled:
    from leastway._core.base.codes import CUT, NEVER
    from leastway._core.base.machine import INF
    from leastway._core.grid.terrain import Terrain
    from leastway._core.search.topology import Cache

    MARGIN, PARTS = 8, 1024

SINGLES, PAIRS, FOURS = 0x00AA00AA00AA00AA, 0x0000CCCC0000CCCC, 0x00000000F0F0F0F0


class Stops(Cache):
    """`east` and `west` are the bits of `bits` at which those bitmaps start, indexed by node.
    `south` and `north` are indexed by col * `column_stride` + row, the border counted.

    `shortfall` sums what the cheap cells lack of the terrain's `even_cost`, in `PARTS` of it and
    rounded up. Whole numbers do not drift, however many edits add to them.
    """

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        lattice, free = terrain.lattice, terrain.free_array
        self.row_bytes, self.rows = lattice.stride // 8, lattice.shape[0] + 2
        self.column_bytes, self.columns = (self.rows + 7) // 8, lattice.stride
        self.column_stride = 8 * self.column_bytes
        # Cutting corners moves the forced turn from just after a wall's end to just before it.
        self.turns_early = lattice.corners >= CUT
        self.has_columns = lattice.corners != NEVER

        # The bitmaps share one array, each with room round it for a word that overhangs.
        span = self.columns * self.column_bytes + 2 * MARGIN
        self.free_rows = 8 * MARGIN
        self.east, self.west = self.free_rows + 8 * span, self.free_rows + 16 * span
        self.uneven_rows = self.free_rows + 24 * span
        self.free_columns = self.free_rows + 32 * span
        self.south, self.north = self.east + 32 * span, self.west + 32 * span
        self.uneven_columns = self.uneven_rows + 32 * span
        array = np.zeros((8 if self.has_columns else 4) * span, np.uint8)
        used = self.rows * self.row_bytes
        array[MARGIN : MARGIN + used] = free[:used]
        self.bits = array
        self.shortfall = 0
        self.has_uneven = self.terrain.odd_cells > 0 or self.terrain.links.count > 0
        if self.terrain.barriers.count:
            first, self.has_uneven = self.uneven_rows // 8, True
            array[first : first + used] = free[:used] & self.terrain.barriers.near[:used]
        with cython.nogil:
            self._find_uneven()
            self._mark(False, self.row_bytes, (self.rows - 1) * self.row_bytes)
            if self.has_columns:
                self._transpose(self.free_rows >> 3, self.free_columns >> 3)
                if self.has_uneven:
                    self._transpose(self.uneven_rows >> 3, self.uneven_columns >> 3)
                self._mark(True, self.column_bytes, (self.columns - 1) * self.column_bytes)

    def most_saved(self) -> float:
        """The most that all the cheap cells can save a path, which enters each only once."""
        longest = max(self.terrain.rounded_by_axes[1], self.terrain.rounded_by_axes[2])
        if self.has_columns:
            longest = self.terrain.rounded_by_axes[3]
        return longest * self.shortfall / PARTS

    def survives_cell(self, node: int, old: float, new: float) -> bool:
        if (old < INF) != (new < INF):
            self._flip(node, self.free_rows, self.free_columns)
        if self.terrain.odd_cells or (old < INF and old != self.terrain.even_cost):
            self.shortfall += self._shortfall_of(new) - self._shortfall_of(old)
            for move in range(9):
                self._review(node + self.terrain.lattice.offset[move])
        elif self.terrain.links.count or self.terrain.barriers.count:
            self._review(node)
        return True

    def survives_step(self, tail: int, head: int, old: float, new: float) -> bool:
        for move in range(9):
            self._review(tail + self.terrain.lattice.offset[move])
        return True

    def _find_uneven(self) -> None:
        for link in range(self.terrain.links.size):
            tail = self.terrain.links.tails[link]
            if self.terrain.is_free(tail) and not self.terrain.links.is_removed(link):
                self._set(self.uneven_rows + tail)
        node = self.terrain.next_odd_cell(0)
        while node < self.terrain.size:
            cost = self.terrain.stored_cost(node)
            self.shortfall += self._shortfall_of(cost)
            for move in range(9):
                near = node + self.terrain.lattice.offset[move]
                if cost != self.terrain.stored_cost(near) < INF:
                    self._set(self.uneven_rows + node)
                    self._set(self.uneven_rows + near)
            node = self.terrain.next_odd_cell(node + 1)

    def _shortfall_of(self, cost: float) -> int:
        if cost >= self.terrain.even_cost:
            return 0
        return PARTS - cython.cast(cython.int, PARTS * (cost / self.terrain.even_cost))

    def _is_uneven(self, node: int) -> bool:
        if not self.terrain.is_free(node):
            return False
        if self.terrain.odd_cells:
            cost = self.terrain.stored_cost(node)
            for move in range(9):
                if cost != self.terrain.stored_cost(node + self.terrain.lattice.offset[move]) < INF:
                    return True
        return self.terrain.barriers.is_near(node) or self.terrain.links.first_from(node) >= 0

    def _review(self, node: int) -> None:
        if self._is_uneven(node) != (self.bits[(self.uneven_rows + node) >> 3] >> (node & 7)) & 1:
            self.has_uneven = True
            self._flip(node, self.uneven_rows, self.uneven_columns)

    def _set(self, bit: int) -> None:
        self.bits[bit >> 3] |= 1 << (bit & 7)

    def _flip(self, node: int, in_rows: int, in_columns: int) -> None:
        """Flip a cell's bit in a bitmap and in its transpose, and follow that with the stops."""
        row, col = node // self.columns, node % self.columns
        self.bits[(in_rows + node) >> 3] ^= 1 << (node & 7)
        self._mark_round(False, node, row, self.rows)
        if self.has_columns:
            position = col * self.column_stride + row
            self.bits[(in_columns + position) >> 3] ^= 1 << (position & 7)
            self._mark_round(True, position, col, self.columns)

    def _mark_round(self, by_columns: bool, position: int, line: int, lines: int) -> None:
        line_bytes = self.column_bytes if by_columns else self.row_bytes
        for near in range(max(line - 1, 1), min(line + 2, lines - 1)):
            middle = (position >> 3) + (near - line) * line_bytes
            self._mark(
                by_columns, max(middle - 1, line_bytes), min(middle + 2, (lines - 1) * line_bytes)
            )

    def _mark(self, by_columns: bool, first: int, end: int) -> None:
        """Work out the stops in a range of bytes, which must leave out the first and last line."""
        line = self.column_bytes if by_columns else self.row_bytes
        free = (self.free_columns if by_columns else self.free_rows) >> 3
        onward = (self.south if by_columns else self.east) >> 3
        back = (self.north if by_columns else self.west) >> 3
        # An early turn is where a wall is about to end: the same test, on walls, looking ahead.
        invert = 0xFFFFFF if self.turns_early else 0
        if self.turns_early:
            onward, back = back, onward
        # Each holds three bytes of its line, with the one in hand in the middle.
        above = (self._three_bytes(free + first - line) ^ invert) << 8 & 0xFFFFFF
        below = (self._three_bytes(free + first + line) ^ invert) << 8 & 0xFFFFFF
        for at in range(first, end):
            above = above >> 8 | ((self.bits[free + at + 1 - line] ^ invert) & 255) << 16
            below = below >> 8 | ((self.bits[free + at + 1 + line] ^ invert) & 255) << 16
            walls = ~self.bits[free + at]
            opens = (above & ~(above << 1)) | (below & ~(below << 1))
            closes = (above & ~(above >> 1)) | (below & ~(below >> 1))
            self.bits[onward + at] = (walls | (opens >> 8)) & 255
            self.bits[back + at] = (walls | (closes >> 8)) & 255
        if self.has_uneven:
            uneven = (self.uneven_columns if by_columns else self.uneven_rows) >> 3
            for at in range(first, end):
                self.bits[onward + at] |= self.bits[uneven + at]
                self.bits[back + at] |= self.bits[uneven + at]

    def _three_bytes(self, middle: int) -> int:
        return self.bits[middle - 1] | (self.bits[middle] << 8) | (self.bits[middle + 1] << 16)

    def _transpose(self, source: int, target: int) -> None:
        """Turn the bitmap at one byte into that at another, in tiles of 8 x 8 bits, by swapping
        ever larger squares across the diagonal."""
        for tile_row in range(self.column_bytes):
            for tile_col in range(self.row_bytes):
                tile = 0
                for row in range(min(8, self.rows - 8 * tile_row)):
                    byte = self.bits[source + (8 * tile_row + row) * self.row_bytes + tile_col]
                    tile |= byte << (8 * row)
                swap = (tile ^ (tile >> 7)) & SINGLES
                tile ^= swap | (swap << 7)
                swap = (tile ^ (tile >> 14)) & PAIRS
                tile ^= swap | (swap << 14)
                swap = (tile ^ (tile >> 28)) & FOURS
                tile ^= swap | (swap << 28)
                for col in range(8):
                    at = target + (8 * tile_col + col) * self.column_bytes + tile_row
                    self.bits[at] = (tile >> (8 * col)) & 255
