"""Where a straight jump stops, as bitmaps that are scanned a word at a time.

Harabor and Grastien, "Improving Jump Point Search" (2014). Each of the four directions has a
bitmap of the walls and of the cells at which a wall forces a turn. Those for north and south
are transposed, so that every scan runs along consecutive bits.
"""

import cython
import numpy as np

if not cython.compiled:
    from leastway._core.base.codes import CUT, NEVER
    from leastway._core.base.machine import INF
    from leastway._core.grid.terrain import Terrain
    from leastway._core.search.topology import Cache

    MARGIN = 8

SINGLES, PAIRS, FOURS = 0x00AA00AA00AA00AA, 0x0000CCCC0000CCCC, 0x00000000F0F0F0F0


class Stops(Cache):
    """`east` and `west` are the bits of `bits` at which those bitmaps start, indexed by node.
    `south` and `north` are indexed by col * `column_stride` + row, the border counted."""

    def __init__(self, terrain: Terrain) -> None:
        lattice, free = terrain.lattice, terrain.free_array
        self.row_bytes, self.rows = lattice.stride // 8, lattice.shape[0] + 2
        self.column_bytes, self.columns = (self.rows + 7) // 8, lattice.stride
        self.column_stride = 8 * self.column_bytes
        # Cutting corners moves the forced turn from just after a wall's end to just before it.
        self.turns_early = lattice.corners >= CUT
        self.has_columns = lattice.corners != NEVER

        # The bitmaps share one array, each with room round it for a word that overhangs.
        span = self.columns * self.column_bytes + 2 * MARGIN
        self.free_rows, self.east, self.west = (
            8 * MARGIN,
            8 * (MARGIN + span),
            8 * (MARGIN + 2 * span),
        )
        self.free_columns = self.free_rows + 24 * span
        self.south, self.north = self.east + 24 * span, self.west + 24 * span
        array = np.zeros((6 if self.has_columns else 3) * span, np.uint8)
        used = self.rows * self.row_bytes
        array[MARGIN : MARGIN + used] = free[:used]
        self.bits = array
        with cython.nogil:
            self._mark(False, self.row_bytes, (self.rows - 1) * self.row_bytes)
            if self.has_columns:
                self._transpose()
                self._mark(True, self.column_bytes, (self.columns - 1) * self.column_bytes)

    def survives_cell(self, node: int, old: float, new: float) -> bool:
        if (old < INF) != (new < INF):
            row, col = node // self.columns, node % self.columns
            self._flip(False, node, row, self.rows)
            if self.has_columns:
                self._flip(True, col * self.column_stride + row, col, self.columns)
        return True

    def survives_step(self, tail: int, head: int, old: float, new: float) -> bool:
        return True

    def _flip(self, by_columns: bool, position: int, line: int, lines: int) -> None:
        free = self.free_columns if by_columns else self.free_rows
        line_bytes = self.column_bytes if by_columns else self.row_bytes
        self.bits[(free + position) >> 3] ^= 1 << (position & 7)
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
        for at in range(first, end):
            above = self._three_bytes(free + at - line) ^ invert
            below = self._three_bytes(free + at + line) ^ invert
            walls = ~self.bits[free + at]
            opens = (above & ~(above << 1)) | (below & ~(below << 1))
            closes = (above & ~(above >> 1)) | (below & ~(below >> 1))
            self.bits[onward + at] = (walls | (opens >> 8)) & 255
            self.bits[back + at] = (walls | (closes >> 8)) & 255

    def _three_bytes(self, middle: int) -> int:
        return self.bits[middle - 1] | (self.bits[middle] << 8) | (self.bits[middle + 1] << 16)

    def _transpose(self) -> None:
        """Turn the map in tiles of 8 x 8 bits, swapping ever larger squares across the diagonal."""
        source, target = self.free_rows >> 3, self.free_columns >> 3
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
