"""Straight legs between the centres of two cells: whether they are clear, and what they cost.

A leg visits every cell whose inside it crosses (Amanatides and Woo 1987, in integers). Where it
passes exactly through a corner or an edge it takes a diagonal step, which the corner rule judges.
A barrier stops a leg that crosses it the blocked way, but sight only if it blocks both ways.
"""

import cython

if not cython.compiled:
    from math import pow

    from leastway._core.base.codes import CUT, EAST, SOUTH, SQUEEZE
    from leastway._core.base.machine import INF, sqrt
    from leastway._core.grid.lattice import Cell
    from leastway._core.grid.terrain import Terrain

NEVER_CROSSED = 2**62


class Sight:
    """Lengths are in the p-norm with p = `power`. `walked` counts the cells looked at."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self.lattice = terrain.lattice
        self.power = self.lattice.norm
        self.walked = 0

    def sees(self, a: int, b: int) -> bool:
        if not (self.terrain.is_free(a) and self.terrain.is_free(b)):
            return False
        return (
            a == b
            or self._mean_cost(self.lattice.locate(a), self.lattice.locate(b), INF, True) < INF
        )

    def length(self, a: "Cell", b: "Cell") -> float:
        if self.lattice.rows_differ:
            return self._length_by_rows(min(a[1], b[1]), abs(b[1] - a[1]), abs(b[2] - a[2]))
        z = abs(b[0] - a[0]) * self.lattice.spacing[0]
        y = abs(b[1] - a[1]) * self.lattice.spacing[1]
        x = abs(b[2] - a[2]) * self.lattice.spacing[2]
        if self.power == 2 or x == 0 or y == 0:
            return sqrt(z * z + y * y + x * x)
        return max(x, y) * pow(1 + pow(min(x, y) / max(x, y), self.power), 1 / self.power)

    def _length_by_rows(self, first: int, rows: int, cols: int) -> float:
        """A leg is straight in rows and columns. One to the border is never walked."""
        if first < 0 or first + rows >= self.lattice.extent[1]:
            return 1.0
        if rows == 0:
            return cols * self.lattice.lengths[first, EAST]
        length, share = 0.0, 0.5 * cols / rows
        for row in range(first, first + rows):
            y = self.lattice.lengths[row, SOUTH]
            x = share * (self.lattice.lengths[row, EAST] + self.lattice.lengths[row + 1, EAST])
            length += sqrt(y * y + x * x)
        return length

    def price(self, a: "Cell", b: "Cell", limit: float) -> float:
        """The cost of the leg, or of a link if that is less; inf if that is above `limit`.

        `a` must be free, and `b` inside the grid or its border.
        """
        price = self.leg_price(a, b, limit)
        if self.terrain.links.count and self.terrain.is_free(self._node(b)):
            price = min(price, self.terrain.links.price(self._node(a), self._node(b)))
        return price if price <= limit else INF

    def leg_price(self, a: "Cell", b: "Cell", limit: float) -> float:
        """The same without links. Above `limit` it may be inf, or the cost."""
        length = self.length(a, b)
        if length == 0:
            price = 0.0
        elif length * self.terrain.cheapest > limit:
            price = INF
        elif self.terrain.odd_cells == self.terrain.barriers.count == 0 and self.lattice.ndim == 2:
            price = length * self.terrain.even_cost if self._is_clear_2d(a, b) else INF
        else:
            price = length * self._mean_cost(a, b, limit / length, False)
        return price

    def _mean_cost(self, a: "Cell", b: "Cell", limit: float, is_sight: bool) -> float:
        """Each cell weighs as much as the leg spends in it. Inf at a wall, or well past `limit`.

        Time runs from 0 to 2 * `whole`, which makes every crossing fall on a whole number.
        """
        layers, rows, cols = abs(b[0] - a[0]), abs(b[1] - a[1]), abs(b[2] - a[2])
        whole = max(layers, 1) * max(rows, 1) * max(cols, 1)
        layer_step = self.lattice.plane if b[0] > a[0] else -self.lattice.plane
        row_step = self.lattice.stride if b[1] > a[1] else -self.lattice.stride
        col_step = 1 if b[2] > a[2] else -1
        next_layer = half_layer = whole // layers if layers else NEVER_CROSSED
        next_row = half_row = whole // rows if rows else NEVER_CROSSED
        next_col = half_col = whole // cols if cols else NEVER_CROSSED
        self.walked += layers + rows + cols

        # Where a step costs the cell entered, the last cell takes the first one's share.
        node = self._node(a)
        now = half_step = min(half_layer, half_row, half_col)
        total = half_step * self.terrain.cost_at(node) if self.terrain.takes_mean else 0.0
        end = 2 * whole if self.terrain.takes_mean else 2 * whole + half_step
        limit *= 2 * whole * (1 + 1e-12)
        while now < 2 * whole:
            up = layer_step if next_layer == now else 0
            down = row_step if next_row == now else 0
            across = col_step if next_col == now else 0
            is_diagonal = (up != 0 and down != 0) or (up + down != 0 and across != 0)
            if is_diagonal and not self._turns_corner(node, up, down, across):
                return INF
            if not self.terrain.lets_pass(node, node + up + down + across, is_sight):
                return INF
            node += up + down + across
            if not self.terrain.is_free(node) or total > limit:
                return INF
            next_layer += 2 * half_layer if up else 0
            next_row += 2 * half_row if down else 0
            next_col += 2 * half_col if across else 0
            then = min(next_layer, next_row, next_col, end)
            total += (then - now) * self.terrain.cost_at(node)
            now = then
        return total / (2 * whole) if self.terrain.odd_cells else self.terrain.even_cost

    def _is_clear_2d(self, a: "Cell", b: "Cell") -> bool:
        """The same walk, several times as fast where there is nothing to add up."""
        rows, cols = abs(b[1] - a[1]), abs(b[2] - a[2])
        down = self.lattice.stride if b[1] > a[1] else -self.lattice.stride
        across = 1 if b[2] > a[2] else -1
        self.walked += rows + cols
        node, end = self._node(a), self._node(b)
        lead = cols - rows  # by how much the next column comes before the next row
        while node != end:
            if lead == 0:
                if not self._turns_corner(node, 0, down, across):
                    return False
                node += down + across
                lead = 2 * (cols - rows)
            else:
                is_down = -(lead < 0)  # all ones or all zeros: the pattern defeats a branch
                node += across + ((down - across) & is_down)
                lead += (2 * (cols + rows) & is_down) - 2 * rows
            if not self.terrain.is_free(node):
                return False
        return True

    def _turns_corner(self, node: int, u: int, v: int, w: int) -> bool:
        """Whether the corner rule allows a step by `u + v + w`, one of which may be 0."""
        if self.lattice.corners == SQUEEZE:
            return True
        if u and v and w:
            ways = (
                self.terrain.is_free(node + u)
                * (self.terrain.is_free(node + u + v) + self.terrain.is_free(node + u + w))
                + self.terrain.is_free(node + v)
                * (self.terrain.is_free(node + v + u) + self.terrain.is_free(node + v + w))
                + self.terrain.is_free(node + w)
                * (self.terrain.is_free(node + w + u) + self.terrain.is_free(node + w + v))
            )
            return ways > 0 if self.lattice.corners == CUT else ways == 6
        ways = self.terrain.is_free(node + (u if u else v)) + self.terrain.is_free(
            node + (w if w else v)
        )
        return ways > 0 if self.lattice.corners == CUT else ways == 2

    def _node(self, cell: "Cell") -> int:
        first = self.lattice.origin + cell[0] * self.lattice.plane
        return first + cell[1] * self.lattice.stride + cell[2]
