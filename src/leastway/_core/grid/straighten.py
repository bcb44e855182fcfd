"""Draws a path's cells on a plain 2-D grid, as straight as its cost allows.

A stretch that uses only two neighbouring directions costs the same in any order. Those steps
are dealt out evenly, along the straight line (Bresenham 1965). Where that meets a wall, the
stretch is split at the point farthest from the line, and each half is tried.
"""

import cython

if not cython.compiled:
    from leastway._core.base.codes import AVOID, CUT, EAST, NEVER, SOUTH, SOUTH_EAST
    from leastway._core.base.lists import IntList
    from leastway._core.grid.terrain import Terrain

    # How the cells of a line are tested for walls. See `_allows`.
    NO_TEST, IN_ROW, IN_COLUMN, ANY_RULE = 0, 1, 2, 3


class Straightener:
    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self.stride = terrain.lattice.stride
        corners = terrain.lattice.corners
        self.has_diagonals = corners != NEVER
        self.sides_needed = 2 if corners == AVOID else 1 if corners == CUT else 0
        self.rows, self.cols, self.ends = IntList(), IntList(), IntList()

    def draw(self, trail: IntList, straighten: bool) -> int:
        """Replace the points in `trail` by every cell of the path.

        The way from one point to the next must be legal when taken diagonally first (with 4
        neighbours, vertically first). On uneven ground the points must be neighbours.
        """
        return self.draw_legs(trail, straighten, False)

    def draw_legs(self, trail: IntList, straighten: bool, are_clear: bool) -> int:
        """`draw`, which need not look for walls between two points in a row if the legs
        `are_clear`: if their steps are legal in any order."""
        count = trail.size
        self.rows.size = self.cols.size = 0
        self.rows.reserve(count)
        self.cols.reserve(count)
        for at in range(count):
            row = self.terrain.lattice.whole_rows(trail.items[at])
            self.rows.items[at], self.cols.items[at] = row, trail.items[at] - row * self.stride
        trail.size = 1
        self.across = self.down = self.diagonal = 0
        first = 0
        while first < count - 1:
            self.ends.size = 0
            self.ends.append(self._end_of_stretch(first, count) if straighten else first + 1)
            while self.ends.size:
                last = self.ends.items[self.ends.size - 1]
                if self._draw_leg(trail, first, last, straighten, are_clear and last == first + 1):
                    first = last
                    self.ends.size -= 1
                else:
                    self.ends.append(self._farthest_point(first, last))
        return 0

    def drawn_cost(self) -> float:
        """What the path just drawn costs on even ground."""
        return (
            self.across * self.terrain.even_price(EAST)
            + self.down * self.terrain.even_price(SOUTH)
            + self.diagonal * self.terrain.even_price(SOUTH_EAST)
        )

    def _end_of_stretch(self, first: int, count: int) -> int:
        """The last point to which the path is as short as it would be with no walls."""
        steps = straight_steps = 0
        for last in range(first + 1, count):
            rows = self.rows.items[last] - self.rows.items[last - 1]
            cols = self.cols.items[last] - self.cols.items[last - 1]
            rows, cols = max(rows, -rows), max(cols, -cols)
            steps += max(rows, cols)
            straight_steps += rows + cols
            rows = self.rows.items[last] - self.rows.items[first]
            cols = self.cols.items[last] - self.cols.items[first]
            rows, cols = max(rows, -rows), max(cols, -cols)
            if (
                rows + cols != straight_steps
                or (self.has_diagonals and max(rows, cols) != steps)
                or not self._costs_alike(self._node(first), self._node(last))
            ):
                return max(last - 1, first + 1)
        return count - 1

    def _farthest_point(self, first: int, last: int) -> int:
        rows = self.rows.items[last] - self.rows.items[first]
        cols = self.cols.items[last] - self.cols.items[first]
        if last == first + 2:
            return first + 1
        # Splitting a long stretch near its middle keeps the work from growing quadratically.
        margin = (last - first) // 4 if last - first > 256 else 1
        farthest, most = first + 1, -1
        for at in range(first + margin, last - margin + 1):
            distance = abs(
                (self.rows.items[at] - self.rows.items[first]) * cols
                - (self.cols.items[at] - self.cols.items[first]) * rows
            )
            farthest = at if distance > most else farthest
            most = max(most, distance)
        return farthest

    def _draw_leg(
        self, trail: IntList, first: int, last: int, straighten: bool, is_clear: bool
    ) -> bool:
        """Append the cells up to point `last`. False if it has to be split first."""
        rows = self.rows.items[last] - self.rows.items[first]
        cols = self.cols.items[last] - self.cols.items[first]
        row_step, col_step = self.stride if rows > 0 else -self.stride, 1 if cols > 0 else -1
        rows, cols = abs(rows), abs(cols)
        diagonal = min(rows, cols) if self.has_diagonals else 0
        slant, slants, run, runs = row_step, rows, col_step, cols
        if self.has_diagonals:
            slant, slants = row_step + col_step, diagonal
            run, runs = row_step if rows > cols else col_step, abs(rows - cols)

        trail.reserve(slants + runs)
        is_mixed = slants > 0 and runs > 0
        if not is_mixed or (is_clear and straighten):
            self._deal_out(trail, run, runs, slant, slants, NO_TEST)
        elif not (straighten and self._try_line(trail, run, runs, slant, slants)):
            if last > first + 1:
                return False
            self._repeat(trail, slant, slants)
            self._repeat(trail, run, runs)
        self.across += cols - diagonal
        self.down += rows - diagonal
        self.diagonal += diagonal
        return True

    def _try_line(self, trail: IntList, run: int, runs: int, slant: int, slants: int) -> bool:
        if self.terrain.odd_cells or self.terrain.barriers.count or self.sides_needed != 2:
            return self._deal_out(trail, run, runs, slant, slants, ANY_RULE)
        origin = trail.items[trail.size - 1]
        end = origin + runs * run + slants * slant
        if not self.terrain.is_free(origin + run) & self.terrain.is_free(end - run):
            return False
        if run == 1 or run == -1:
            return self._deal_out(trail, run, runs, slant, slants, IN_ROW)
        return self._deal_out(trail, run, runs, slant, slants, IN_COLUMN)

    def _deal_out(
        self, trail: IntList, run: int, runs: int, slant: int, slants: int, test: int
    ) -> bool:
        """Append the steps evenly mixed, unless one fails the test."""
        steps, size = runs + slants, trail.size
        node = origin = along = trail.items[size - 1]
        # The slanting steps so far, with 32 bits of fraction. Rounding up keeps the last one.
        slanted = 1 << 31
        slope = cython.cast(cython.longlong, slants * 4294967296.0 / max(steps, 1)) + 1
        for at in range(size, size + steps):
            slanted += slope
            along += run
            before, node = node, along + (slanted >> 32) * (slant - run)
            trail.items[at] = node
            if not self._allows(origin, before, node, run, test) and (
                test == ANY_RULE or at < size + steps - 1
            ):
                return False
        trail.size += steps
        return True

    def _allows(self, origin: int, before: int, node: int, run: int, test: int) -> bool:
        """Whether the step from `before` to `node` passes the test.

        Where diagonals avoid corners, a line needs the cells one `run` before and after each of its
        inner cells: those lie on it or beside one of its diagonals. The three are read at once.
        """
        if test == IN_ROW:
            byte = (node - 1) >> 3
            cells = self.terrain.free[byte] | self.terrain.free[byte + 1] << 8
            return cells >> ((node - 1) & 7) & 7 == 7
        if test == IN_COLUMN:  # rows are whole bytes
            byte, row = node >> 3, self.stride >> 3
            cells = self.terrain.free[byte - row] & self.terrain.free[byte + row]
            return (cells & self.terrain.free[byte]) >> (node & 7) & 1
        if test == NO_TEST:
            return True
        if self.sides_needed:
            sides = self.terrain.is_free(before + run) + self.terrain.is_free(node - run)
            if sides < self.sides_needed:
                return False
        return (
            self.terrain.is_free(node) != 0
            and self._costs_alike(origin, node)
            and self.terrain.lets_pass(before, node, False)
        )

    def _repeat(self, trail: IntList, step: int, count: int) -> None:
        node = trail.items[trail.size - 1]
        for at in range(trail.size, trail.size + count):
            node += step
            trail.items[at] = node
        trail.size += count

    def _costs_alike(self, a: int, b: int) -> bool:
        return self.terrain.odd_cells == 0 or self.terrain.cost_at(a) == self.terrain.cost_at(b)

    def _node(self, point: int) -> int:
        return self.rows.items[point] * self.stride + self.cols.items[point]
