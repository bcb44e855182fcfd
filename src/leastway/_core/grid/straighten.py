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
        count = trail.size
        self.rows.size = self.cols.size = 0
        self.rows.reserve(count)
        self.cols.reserve(count)
        for at in range(count):
            self.rows.items[at] = trail.items[at] // self.stride
            self.cols.items[at] = trail.items[at] % self.stride
        trail.size = 1
        self.across = self.down = self.diagonal = 0
        first = 0
        while first < count - 1:
            self.ends.size = 0
            self.ends.append(self._end_of_stretch(first, count) if straighten else first + 1)
            while self.ends.size:
                last = self.ends.items[self.ends.size - 1]
                if self._draw_leg(trail, first, last, straighten):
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
            rows = abs(self.rows.items[last] - self.rows.items[last - 1])
            cols = abs(self.cols.items[last] - self.cols.items[last - 1])
            steps += max(rows, cols)
            straight_steps += rows + cols
            rows = abs(self.rows.items[last] - self.rows.items[first])
            cols = abs(self.cols.items[last] - self.cols.items[first])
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
        # Splitting a long stretch near its middle keeps the work from growing quadratically.
        margin = (last - first) // 4 if last - first > 256 else 1
        farthest, most = first + 1, -1
        for at in range(first + margin, last - margin + 1):
            distance = abs(
                (self.rows.items[at] - self.rows.items[first]) * cols
                - (self.cols.items[at] - self.cols.items[first]) * rows
            )
            if distance > most:
                farthest, most = at, distance
        return farthest

    def _draw_leg(self, trail: IntList, first: int, last: int, straighten: bool) -> bool:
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
        if not (is_mixed and straighten and self._deal_out(trail, run, runs, slant, slants)):
            if is_mixed and last > first + 1:
                return False
            self._repeat(trail, slant, slants)
            self._repeat(trail, run, runs)
        self.across += cols - diagonal
        self.down += rows - diagonal
        self.diagonal += diagonal
        return True

    def _deal_out(self, trail: IntList, run: int, runs: int, slant: int, slants: int) -> bool:
        steps, size = runs + slants, trail.size
        node = origin = trail.items[size - 1]
        error = steps
        for at in range(size, size + steps):
            error += 2 * slants
            slanting = -(error >= 2 * steps)  # all ones or all zeros: the pattern defeats a branch
            error -= 2 * steps & slanting
            side = (slant - run) & slanting
            sides = self.terrain.is_free(node + run) + self.terrain.is_free(node + side)
            node += run + side
            if (
                sides < self.sides_needed
                or not self.terrain.is_free(node)
                or not self._costs_alike(origin, node)
            ):
                return False
            trail.items[at] = node
        trail.size += steps
        return True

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
