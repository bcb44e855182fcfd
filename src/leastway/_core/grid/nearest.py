"""The free cells that lie nearest to a cell in a straight line, found by reading rows outward."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import FEW_GOALS
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, sqrt
    from leastway._core.grid.heuristic import GridHeuristic
    from leastway._core.grid.terrain import Terrain

TIE = 1e-13  # squared distances that differ by a smaller share are equal, but for rounding


class NearestFree:
    """Distances are the `geometry`'s, squared. Cells so many lines apart along an axis are at least
    as many `units` apart, less the `slack` of hexes that are shifted."""

    def __init__(self, terrain: Terrain, geometry: GridHeuristic) -> None:
        self.terrain, self.lattice, self.geometry = terrain, terrain.lattice, geometry
        self.units, self.slack = self.lattice.spacing, [0.0, 0.0, 0.0]
        if self.lattice.hex_axis:
            along = 3 - self.lattice.hex_axis
            self.units[self.lattice.hex_axis], self.units[along] = sqrt(3.0), 2.0
            self.slack[along] = 1.0

    def find(self, nodes: IntList, found: IntList) -> bool:
        """List all that tie for the `least` distance to any of these. False if there are none; or,
        for many nodes, none within two cells."""
        self.least, found.size = INF, 0
        if nodes.size > FEW_GOALS:
            self.least = min(self._gap(1, 2), self._gap(2, 2)) * (1 + TIE)
        for at in range(nodes.size):
            self._look_round(nodes.items[at], found)
        return found.size > 0

    def _look_round(self, node: int, found: IntList) -> int:
        self.middle = self.lattice.locate(node)
        for z in range(self._turns(0)):
            layer = self._line(0, self.middle[0], z)
            if self._gap(0, (z + 1) // 2) > self.least:
                break
            for y in range(self._turns(1) if layer >= 0 else 0):
                gap = self._gap(0, (z + 1) // 2) + self._gap(1, (y + 1) // 2)
                if gap > self.least:
                    break
                row = self._line(1, self.middle[1], y)
                if row >= 0:
                    self._scan(layer, row, 1, gap, found)
                    self._scan(layer, row, -1, gap, found)
        return 0

    def _scan(self, layer: int, row: int, way: int, gap: float, found: IntList) -> int:
        """One way along a row, from the middle, for as long as a cell could be near enough."""
        extent, steps = self.lattice.extent[2], 0 if way > 0 else 1
        last = extent - 1 - self.middle[2] if way > 0 else self.middle[2]
        if self.lattice.wrap[2]:
            last = (extent - steps) // 2
        while steps <= last and gap + self._gap(2, steps) <= self.least:
            col = (self.middle[2] + way * steps + extent) % extent
            node = self.lattice.node_at(layer, row, col)
            if self.terrain.free[node >> 3] == 0:  # on to the next byte, or to the seam
                steps += min(8 - (node & 7), extent - col) if way > 0 else min(node & 7, col) + 1
                continue
            steps += 1
            if self.terrain.is_free(node):
                distance = self.geometry.squared_distance((layer, row, col), self.middle)
                if distance < self.least * (1 - 2 * TIE):
                    self.least, found.size = distance * (1 + TIE), 0
                if distance <= self.least:
                    found.append(node)
        return 0

    def _turns(self, axis: int) -> int:
        return self.lattice.extent[axis] * cython.cast(cython.longlong, 2 - self.lattice.wrap[axis])

    def _line(self, axis: int, middle: int, turn: int) -> int:
        """The middle one, and then those after and before it by turns; -1 if it is outside."""
        line = middle + ((turn + 1) // 2 if turn & 1 else -(turn // 2))
        if self.lattice.wrap[axis]:
            return (line + self.lattice.extent[axis]) % self.lattice.extent[axis]
        return line if 0 <= line < self.lattice.extent[axis] else -1

    def _gap(self, axis: int, lines: int) -> float:
        gap = max(lines * self.units[axis] - self.slack[axis], 0.0)
        return gap * gap
