"""Lower bounds on a grid: the cost of the way there if nothing stood in it."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import FEW_GOALS
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, sqrt
    from leastway._core.grid.links import Links
    from leastway._core.grid.terrain import Terrain
    from leastway._core.search.heuristic import Heuristic, PointSet

    MOST_PORTALS, MANY_PORTALS = 8, 256


class GridHeuristic(Heuristic):
    """Consistent under every option. A "portal" is a link that is cheaper than walking.

    If it `assumes_even`, it is a lower bound only while no cell costs less than `even_cost`.
    `work` counts the links and cells that it has looked at in aiming.
    """

    def __init__(self, terrain: Terrain, rounds: bool, assumes_even: bool = False) -> None:
        self.terrain = terrain
        self.lattice = terrain.lattice
        self.targets = IntList()  # layer, row and column of each goal
        self.portals = IntList()  # the same, of each portal's tail, if there are few
        self.portal_links = IntList()  # their numbers in `noted_links`, removed ones too
        self.noted_links: Links | None = None
        self.noted_prices = [0.0] * 8
        self.noted, self.least_ratio, self.work = 0, 1.0, 0
        self.goal_tree: PointSet = None  # type: ignore[assignment]
        self.price = [0.0] * 8
        self.rounds = rounds  # as the `GridSteps` that are searched do
        self.assumes_even = assumes_even

    def aim(self, start: int, goals: IntList) -> int:
        self.start = self.lattice.locate(start)
        self.targets.size = 0
        for at in range(goals.size):
            self._remember(self.targets, goals.items[at])
        self.is_blind = not 0 < goals.size <= FEW_GOALS
        self._set_prices()
        self.has_goal_tree = False
        self.portals.size = self.portal_count = 0
        self.after_portal, self.portal_ratio = INF, 1.0
        if self.terrain.links.count and not self.is_blind:
            self._study_links()
        return 0

    def estimate(self, node: int) -> float:
        if self.is_blind:
            return 0.0
        place = self.lattice.locate(node)
        walk = self._to_nearest(place, self.targets)
        if self.portal_count == 0:
            return walk
        # Two bounds, each consistent: the way through a portal, and walking at a portal's rate.
        to_portal = 0.0
        if self.portal_count <= MOST_PORTALS:
            to_portal = self._to_nearest(place, self.portals)
        return max(min(walk, to_portal + self.after_portal), walk * self.portal_ratio)

    def remoteness(self, node: int, bound: float) -> float:
        if self.targets.size > 3 * FEW_GOALS:
            return self.box_remoteness(node, node, bound)
        place = self.lattice.locate(node)
        least = INF
        for at in range(0, self.targets.size, 3):
            least = min(least, self.squared_distance(place, self._place(self.targets, at)))
        return least

    def squared_distance(self, a: tuple[int, int, int], b: tuple[int, int, int]) -> float:
        """Between hexes it counts in half cells."""
        x, y, z = self._vector(a, b)
        return x * x + y * y + z * z

    def box_remoteness(self, first: int, last: int, bound: float) -> float:
        """No more than the `remoteness` of any cell in the box that has these corners."""
        if not self.has_goal_tree:
            self._plant_goals()
        low, high = self._point(self.lattice.locate(first)), self._point(self.lattice.locate(last))
        if self.lattice.hex_axis and low[1] != high[1]:  # other lines are shifted by half a cell
            return self.goal_tree.gap((0.0, low[1], low[2] - 1), (0.0, high[1], high[2] + 1), bound)
        return self.goal_tree.gap(low, high, bound)

    def drift(self, node: int) -> float:
        if self.targets.size != 3:
            return 0.0
        goal = self._place(self.targets, 0)
        x, y, z = self._vector(self.lattice.locate(node), goal)
        u, v, w = self._vector(self.start, goal)
        i, j, k = y * w - z * v, z * u - x * w, x * v - y * u
        return i * i + j * j + k * k

    def _plant_goals(self) -> int:
        if self.goal_tree is None:
            self._make_goal_tree()
        self.goal_tree.clear(self.targets.size // 3)
        for at in range(0, self.targets.size, 3):
            self.goal_tree.add(self._point(self._place(self.targets, at)))
        self.has_goal_tree = True
        return 0

    def _make_goal_tree(self) -> int:
        from leastway._core.search.kdtree import KdTree

        scales, periods = [], []
        for axis in range(3):
            scales.append(self.lattice.spacing[axis])
            periods.append(self.lattice.extent[axis] if self.lattice.wrap[axis] else INF)
        if self.lattice.hex_axis:
            scales = [0.0, sqrt(3.0), 1.0]
            periods = [INF, periods[self.lattice.hex_axis], 2 * periods[3 - self.lattice.hex_axis]]
        self.goal_tree = KdTree(scales, periods)
        return 0

    def _point(self, place: tuple[int, int, int]) -> tuple[float, float, float]:
        """In whole numbers, so that offsets are exact. A hex has its line, and its half cell."""
        if not self.lattice.hex_axis:
            return place[0], place[1], place[2]
        shift = self.lattice.shift_of(place[1], place[2])
        if self.lattice.hex_axis == 1:
            return 0.0, place[1], 2.0 * place[2] + shift
        return 0.0, place[2], 2.0 * place[1] + shift

    def _set_prices(self) -> None:
        """For each set of axes, the least that one step along all of them can cost."""
        for axes in range(1, 8):
            if self.assumes_even or (self.rounds and self.terrain.is_even()):
                price = self.terrain.rounded_by_axes[axes]
            elif self.lattice.shortest[axes] < INF:
                price = self.lattice.shortest[axes] * self.terrain.cheapest
                price *= self.terrain.least_factor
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
        """Find the least cost of a way that begins with a portal, and their best rate."""
        self._note_portals()
        if self.portal_links.size > MANY_PORTALS and self._look_round_goals():
            self.portal_count, self.portal_ratio = self.portal_links.size, self.least_ratio
            return 0
        for at in range(self.portal_links.size):
            link = self.portal_links.items[at]
            if not self.terrain.links.is_removed(link):
                self.portal_count += 1
                if self.portal_count <= MOST_PORTALS:
                    self._remember(self.portals, self.terrain.links.tails[link])
                self.after_portal = min(self.after_portal, self._cost_by(link))
                self.portal_ratio = min(self.portal_ratio, self._ratio_of(link))
        self.work += self.portal_links.size
        return 0

    def _note_portals(self) -> int:
        """Read the links that are new since the last query; or all, if the prices have changed."""
        is_stale = self.noted_links is not self.terrain.links
        for axes in range(8):
            is_stale |= self.noted_prices[axes] != self.price[axes]
        if is_stale:
            self._clear_notes()
        for link in range(self.noted, self.terrain.links.size):
            ratio = self._ratio_of(link)
            if ratio < 1:
                self.portal_links.append(link)
                self.least_ratio = min(self.least_ratio, ratio)
            self.work += 1
        self.noted = self.terrain.links.size
        return 0

    def _clear_notes(self) -> int:
        self.noted_links, self.noted_prices = self.terrain.links, self.price
        self.noted = self.portal_links.size = 0
        self.least_ratio = 1.0
        return 0

    def _look_round_goals(self) -> bool:
        """Bound `after_portal` by the portals that end in ever larger boxes round the goals. False
        if it would be quicker to go through all portals."""
        least_price = INF
        for axes in range(1, 1 << self.lattice.ndim):
            least_price = min(least_price, self.price[axes])
        # A bound well above the start's own estimate steers the search as well as the true one.
        enough, reach = 4 * self._to_nearest(self.start, self.targets), 1
        while True:
            side = 2.0 * reach + 1
            cells = self.targets.size / 3.0 * side * side * (side if self.lattice.ndim == 3 else 1)
            if cells > self.portal_links.size:
                return False
            for at in range(0, self.targets.size, 3):
                self._look_in_box(self._place(self.targets, at), reach)
            beyond = self.terrain.links.cheapest + reach * least_price
            if beyond >= min(self.after_portal, enough):
                self.after_portal = min(self.after_portal, beyond)
                return True
            reach *= 2

    def _look_in_box(self, middle: tuple[int, int, int], reach: int) -> None:
        """It wraps at every edge, since a portal from elsewhere does no harm."""
        depth = reach if self.lattice.ndim == 3 else 0
        for z in range(middle[0] - depth, middle[0] + depth + 1):
            for y in range(middle[1] - reach, middle[1] + reach + 1):
                row = self.lattice.node_at(self._wrapped(0, z), self._wrapped(1, y), 0)
                for x in range(middle[2] - reach, middle[2] + reach + 1):
                    link = self.terrain.links.back.first_from(row + self._wrapped(2, x))
                    while link >= 0:
                        if self._ratio_of(link) < 1:
                            self.after_portal = min(self.after_portal, self._cost_by(link))
                        link = self.terrain.links.back.after[link]
                    self.work += 1

    def _wrapped(self, axis: int, index: int) -> int:
        extent = self.lattice.extent[axis]
        return index if 0 <= index < extent else (index % extent + extent) % extent

    def _ratio_of(self, link: int) -> float:
        """Its cost over that of walking; 1 if it is no portal."""
        tail = self.lattice.locate(self.terrain.links.tails[link])
        head = self.lattice.locate(self.terrain.links.heads[link])
        cost, walk = self.terrain.links.costs[link], self._walk(tail, head)
        return cost / walk if cost < walk else 1.0

    def _cost_by(self, link: int) -> float:
        """Of the link, and of walking on to a goal."""
        head = self.lattice.locate(self.terrain.links.heads[link])
        return self.terrain.links.costs[link] + self._to_nearest(head, self.targets)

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
