"""Successors on even 2-D ground, where most paths are reorderings of one another.

Jump point search (Harabor and Grastien 2011, 2014; Baier's JPS4 for 4 neighbours) follows only
the canonical order, and opens only the cells at which a wall forces a turn. With `leaps` off it
opens every cell on the way, which is canonical A* (Sturtevant and Rabin 2016).
"""

import cython

from leastway._core.grid.moves import canonical_moves

if not cython.compiled:
    from leastway._core.base.codes import EAST, MOVE_BITS, NEVER, NORTH, SOUTH, STAY, WEST
    from leastway._core.base.machine import highest_bit, load_word, lowest_bit
    from leastway._core.grid.stops import Stops
    from leastway._core.grid.terrain import Terrain
    from leastway._core.search.best_first import Expander, Search

    SCAN_BITS, LONGEST_JUMP = 56, 2048


class Jumps(Expander):
    """A "slant" is a move that scans sideways at each step: a diagonal, or with 4 neighbours a
    vertical move. The cell at which a scan leaves a slant is never opened, so a node's parent
    lies a slant and then a straight run away. Rows and columns here count the border.
    """

    def __init__(self, terrain: Terrain, stops: Stops) -> None:
        self.terrain = terrain
        self.stops = stops
        self.bits = self.stops.bits
        self.stride = terrain.lattice.stride
        self.column_stride = self.stops.column_stride
        self.free, self.east, self.west = self.stops.free_rows, self.stops.east, self.stops.west
        self.south, self.north = self.stops.south, self.stops.north
        self.has_diagonals = terrain.lattice.corners != NEVER
        self.canonical = canonical_moves(terrain.lattice.corners)

    def aim(self, goal: int, leaps: bool, asks_heuristic: bool) -> None:
        """Leaps need `goal` to be the only goal, and free. Unless it `asks_heuristic`, so does
        the estimate, which is then worked out here from the row and column in hand."""
        self.goal, self.leaps, self.asks_heuristic = goal, leaps, asks_heuristic
        self.goal_row, self.goal_col = goal // self.stride, goal % self.stride
        self.across_price = self.terrain.rounded_by_axes[1]
        self.down_price = self.terrain.rounded_by_axes[2]
        self.slant_price = (
            self.terrain.rounded_by_axes[3] if self.has_diagonals else self.down_price
        )
        self.steps_per_price = 1 / self.across_price
        self.diagonal_saving = 0.0
        if self.has_diagonals:
            self.diagonal_saving = self.across_price + self.down_price - self.slant_price

    def expand(self, search: Search, node: int) -> int:
        row = node // self.stride
        col = node - row * self.stride
        g = search.records[node].g
        moves = self._moves(node, search.records[node].mark & MOVE_BITS)
        self.parent = node
        if self.leaps:
            # A jump is cut short, and resumed if its end is ever expanded, at a length in
            # proportion to the trip: a short trip must not scan a whole empty map.
            self.reach = cython.cast(
                cython.int, min(search.frontier.key * self.steps_per_price, LONGEST_JUMP)
            )
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            d_row, d_col = self.terrain.lattice.d_row[move], self.terrain.lattice.d_col[move]
            if not self.leaps:
                head = node + self.terrain.lattice.offset[move]
                g_head = g + self.terrain.rounded_prices[move]
                self._offer(search, head, row + d_row, col + d_col, g_head, move)
            elif d_row == 0:
                self._jump_across(search, node, row, col, g, d_col)
            elif d_col == 0 and self.has_diagonals:
                self._jump_down(search, node, row, col, g, d_row)
            else:
                self._slant(search, node, row, col, g, d_row, d_col)
        return 0

    def _slant(
        self, search: Search, node: int, row: int, col: int, g: float, d_row: int, d_col: int
    ) -> int:
        """The first step must be legal."""
        move = STAY + 3 * d_row + d_col
        sideways = (
            (1 << (STAY + 3 * d_row)) | (1 << (STAY + d_col))
            if d_col
            else (1 << EAST) | (1 << WEST)
        )
        toward_goal = (self.goal_row - row) * d_row
        if d_col:
            toward_goal = min(toward_goal, (self.goal_col - col) * d_col)
        steps_left = min(max(toward_goal, 0) + (self.reach >> 3) + 2, LONGEST_JUMP)
        while True:
            node += d_row * self.stride + d_col
            row += d_row
            col += d_col
            g += self.slant_price
            steps_left -= 1
            moves = self._moves(node, move)
            if moves & ~(sideways | (1 << move)) or node == self.goal or steps_left == 0:
                return self._offer(search, node, row, col, g, move)
            if d_col:
                self._jump_across(search, node, row, col, g, d_col)
                self._jump_down(search, node, row, col, g, d_row)
            else:
                self._jump_across(search, node, row, col, g, 1)
                self._jump_across(search, node, row, col, g, -1)
            if not moves & (1 << move):
                return 0

    def _jump_across(
        self, search: Search, node: int, row: int, col: int, g: float, d_col: int
    ) -> int:
        run = self._scan_up(self.east + node) if d_col > 0 else self._scan_down(self.west + node)
        if row == self.goal_row and 0 < (self.goal_col - col) * d_col <= run:
            run = (self.goal_col - col) * d_col
        end = node + run * d_col
        if not self._is_free(end):
            return 0
        g += run * self.across_price
        return self._offer(search, end, row, col + run * d_col, g, EAST if d_col > 0 else WEST)

    def _jump_down(
        self, search: Search, node: int, row: int, col: int, g: float, d_row: int
    ) -> int:
        at = col * self.column_stride + row
        run = self._scan_up(self.south + at) if d_row > 0 else self._scan_down(self.north + at)
        if col == self.goal_col and 0 < (self.goal_row - row) * d_row <= run:
            run = (self.goal_row - row) * d_row
        end = node + run * d_row * self.stride
        if not self._is_free(end):
            return 0
        g += run * self.down_price
        return self._offer(search, end, row + run * d_row, col, g, SOUTH if d_row > 0 else NORTH)

    def _offer(self, search: Search, node: int, row: int, col: int, g: float, move: int) -> int:
        if search.records[node].mark >= search.stamp and g >= search.records[node].g:
            return 0
        if self.asks_heuristic:
            h = search.heuristic.estimate(node)
        else:
            rows, cols = abs(row - self.goal_row), abs(col - self.goal_col)
            h = (
                rows * self.down_price
                + cols * self.across_price
                - min(rows, cols) * self.diagonal_saving
            )
        return search.open(node, g, h, self.parent, move)

    def _scan_up(self, bit: int) -> int:
        """How far above `bit` the next stop lies; or a length past `reach` that holds none."""
        run = 0
        while True:
            at = bit + run + 1
            word = self._word(at >> 3) >> (at & 7)
            if word:
                return run + 1 + lowest_bit(word)
            run += SCAN_BITS
            if run > self.reach:
                return run

    def _scan_down(self, bit: int) -> int:
        run = 0
        while True:
            at = bit - run - 1
            with cython.overflowcheck(False):  # the bits above `at` are meant to fall off
                word = self._word((at >> 3) - 7) << (7 - (at & 7))
            if word:
                return run + 64 - highest_bit(word)
            run += SCAN_BITS
            if run > self.reach:
                return run

    def _moves(self, node: int, came_by: int) -> int:
        at, shift, row = (self.free + node - 1) >> 3, (node - 1) & 7, self.stride >> 3
        above, level, below = self._word(at - row), self._word(at), self._word(at + row)
        block = (
            ((above >> shift) & 7) | (((level >> shift) & 7) << 3) | (((below >> shift) & 7) << 6)
        )
        return self.canonical[512 * came_by + block]

    def _is_free(self, node: int) -> bool:
        return (self.bits[(self.free + node) >> 3] >> (node & 7)) & 1

    def _word(self, at: int) -> int:
        return load_word(cython.address(self.bits[at]), cython.address(self.bits[at + 7]))
