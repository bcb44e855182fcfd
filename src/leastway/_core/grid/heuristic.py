"""Lower bounds on a grid: the cost of the way there if nothing stood in it."""

import cython

if not cython.compiled:
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, sqrt
    from leastway._core.grid.terrain import Terrain
    from leastway._core.search.heuristic import Heuristic

    MOST_GOALS, MOST_PORTALS = 16, 8


class GridHeuristic(Heuristic):
    """Consistent under every option. A "portal" is a link that is cheaper than walking.

    If it `assumes_even`, it is a lower bound only while no cell costs less than `even_cost`.
    """

    def __init__(self, terrain: Terrain, rounds: bool, assumes_even: bool = False) -> None:
        self.terrain = terrain
        self.lattice = terrain.lattice
        self.targets = IntList()  # layer, row and column of each goal
        self.portals = IntList()  # the same, of each portal's tail
        self.price = [0.0] * 8
        self.rounds = rounds  # as the `GridSteps` that are searched do
        self.assumes_even = assumes_even

    def aim(self, start: int, goals: IntList) -> int:
        self.start = self.lattice.locate(start)
        self.targets.size = 0
        for at in range(goals.size):
            self._remember(self.targets, goals.items[at])
        self.is_blind = not 0 < goals.size <= MOST_GOALS
        self._set_prices()
        self.portals.size = 0
        self.after_portal, self.portal_ratio = INF, 1.0
        if self.terrain.links.count and not self.is_blind:
            self._study_links()
        return 0

    def estimate(self, node: int) -> float:
        if self.is_blind:
            return 0.0
        place = self.lattice.locate(node)
        walk = self._to_nearest(place, self.targets)
        if self.portals.size == 0:
            return walk
        # Two bounds, each consistent: the way through a portal, and walking at a portal's rate.
        to_portal = 0.0
        if self.portals.size <= 3 * MOST_PORTALS:
            to_portal = self._to_nearest(place, self.portals)
        return max(min(walk, to_portal + self.after_portal), walk * self.portal_ratio)

    def remoteness(self, node: int) -> float:
        place = self.lattice.locate(node)
        least = INF
        for at in range(0, self.targets.size, 3):
            x, y, z = self._vector(place, self._place(self.targets, at))
            least = min(least, x * x + y * y + z * z)
        return least

    def drift(self, node: int) -> float:
        if self.targets.size != 3:
            return 0.0
        goal = self._place(self.targets, 0)
        x, y, z = self._vector(self.lattice.locate(node), goal)
        u, v, w = self._vector(self.start, goal)
        i, j, k = y * w - z * v, z * u - x * w, x * v - y * u
        return i * i + j * j + k * k

    def _set_prices(self) -> None:
        """For each set of axes, the least that one step along all of them can cost."""
        for axes in range(1, 8):
            if self.assumes_even or (self.rounds and self.terrain.is_even()):
                price = self.terrain.rounded_by_axes[axes]
            elif self.lattice.shortest[axes] < INF:
                price = self.lattice.shortest[axes] * self.terrain.cheapest
            else:
                price = INF
            for bit in range(3):
                if axes & (1 << bit) and axes != 1 << bit:
                    price = min(price, self.price[1 << bit] + self.price[axes ^ (1 << bit)])
            self.price[axes] = 0.0 if axes > 3 and self.lattice.ndim == 2 else price
        # Diagonals that are cheaper than a straight step can zigzag along an axis.
        self.price[1] = min(self.price[1], self.price[3])
        self.price[2] = min(self.price[2], self.price[3])

    def _study_links(self) -> int:
        for link in range(self.terrain.links.count):
            tail = self.lattice.locate(self.terrain.links.tails[link])
            head = self.lattice.locate(self.terrain.links.heads[link])
            cost, walk = self.terrain.links.costs[link], self._walk(tail, head)
            if cost < walk:
                self._remember(self.portals, self.terrain.links.tails[link])
                self.after_portal = min(
                    self.after_portal, cost + self._to_nearest(head, self.targets)
                )
                self.portal_ratio = min(self.portal_ratio, cost / walk)
        return 0

    def _to_nearest(self, place: tuple[int, int, int], places: IntList) -> float:
        least = INF
        for at in range(0, places.size, 3):
            least = min(least, self._walk(place, self._place(places, at)))
        return least

    def _walk(self, a: tuple[int, int, int], b: tuple[int, int, int]) -> float:
        if self.lattice.hex_axis:
            lines, halves = self._hex_offset(a, b)
            lines, halves = abs(lines), abs(halves)
            return (lines + max(0, halves - lines) // 2) * self.price[1]
        rows, cols = abs(self._offset(1, a[1], b[1])), abs(self._offset(2, a[2], b[2]))
        both = min(rows, cols)
        if self.lattice.ndim == 2:
            return (
                both * self.price[3] + (rows - both) * self.price[2] + (cols - both) * self.price[1]
            )
        layers = abs(self._offset(0, a[0], b[0]))
        all_three = min(layers, both)
        with_cols, with_rows = min(layers, cols), min(layers, rows)
        return (
            all_three * self.price[7]
            + (both - all_three) * self.price[3]
            + (with_cols - all_three) * self.price[5]
            + (with_rows - all_three) * self.price[6]
            + (cols - max(both, with_cols)) * self.price[1]
            + (rows - max(both, with_rows)) * self.price[2]
            + (layers - max(with_cols, with_rows)) * self.price[4]
        )

    def _vector(
        self, a: tuple[int, int, int], b: tuple[int, int, int]
    ) -> tuple[float, float, float]:
        """The straight line from `a` to `b`, in proportion to its true length."""
        if self.lattice.hex_axis:
            lines, halves = self._hex_offset(a, b)
            return 0.0, sqrt(3.0) * lines, 1.0 * halves
        return (
            self._offset(0, a[0], b[0]) * self.lattice.spacing[0],
            self._offset(1, a[1], b[1]) * self.lattice.spacing[1],
            self._offset(2, a[2], b[2]) * self.lattice.spacing[2],
        )

    def _offset(self, axis: int, a: int, b: int) -> int:
        return self._shorter_way(axis, b - a, self.lattice.extent[axis])

    def _hex_offset(self, a: tuple[int, int, int], b: tuple[int, int, int]) -> tuple[int, int]:
        """How many lines apart two hexes lie, and how many half cells along those lines."""
        shift = self.lattice.shift_of(b[1], b[2]) - self.lattice.shift_of(a[1], a[2])
        if self.lattice.hex_axis == 1:
            along, lines, cells = 2, self._offset(1, a[1], b[1]), b[2] - a[2]
        else:
            along, lines, cells = 1, self._offset(2, a[2], b[2]), b[1] - a[1]
        return lines, self._shorter_way(along, 2 * cells + shift, 2 * self.lattice.extent[along])

    def _shorter_way(self, axis: int, offset: int, period: int) -> int:
        if self.lattice.wrap[axis] and 2 * abs(offset) > period:
            return offset - period if offset > 0 else offset + period
        return offset

    def _remember(self, places: IntList, node: int) -> int:
        layer, row, col = self.lattice.locate(node)
        places.append(layer)
        places.append(row)
        return places.append(col)

    def _place(self, places: IntList, at: int) -> tuple[int, int, int]:
        return places.items[at], places.items[at + 1], places.items[at + 2]
