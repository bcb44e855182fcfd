"""Straight legs between the centres of hexes: the cells that they cross, and what they cost.

A place here is (line, half cells along it), in which a hex's centre has whole coordinates.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

from leastway._core.grid.terrain import Terrain
from leastway._geometry.hexes import LAYOUTS
from leastway._maps.grid.snapshot import GridSnapshot

Place = tuple[int, int]

_DIRECTIONS = ((0, 2), (1, 1), (1, -1))


class HexLines:
    """On this version of the grid's terrain. If it `is_sight`, one-way barriers stop nothing."""

    def __init__(self, grid: GridSnapshot, terrain: Terrain, is_sight: bool = False) -> None:
        self.terrain, self.rules, self.names = terrain, grid.rules, grid.names
        self.is_sight = is_sight
        self.hexes = LAYOUTS[str(grid.rules.layout)]

    def price(self, a: int, b: int) -> float:
        """What the leg costs; inf if it is blocked. One that runs exactly along an edge or
        through a corner keeps to its left or its right throughout, whichever is cheaper."""
        if self.terrain.read(a) == math.inf:
            return math.inf
        if a == b:
            return 0.0
        start, end = self._place(a), self._place(b)
        lines, halves = end[0] - start[0], end[1] - start[1]
        length = self.rules.spacing[0] * math.sqrt(3 * lines**2 + halves**2) / 2
        return length * min(self._mean_cost(start, (lines, halves), side) for side in (1, -1))

    def pull(self, nodes: list[int]) -> tuple[list[int], list[float]]:
        """Fewer of the nodes, and the price of each leg between them. If a leg is blocked, all
        the nodes, with inf as that leg's price."""
        steps = [
            min(self.price(a, b), self.terrain.links.price(a, b))
            if self.terrain.read(b) < math.inf
            else math.inf
            for a, b in pairwise(nodes)
        ]
        if math.inf in steps:
            return nodes, steps
        kept, prices, anchor = nodes[:1], [], 0
        while anchor < len(steps):
            # Try the end, then half as far, and so on; then creep on from the first that works.
            reach, price, stride = anchor + 1, steps[anchor], len(steps) - anchor - 1
            while stride:
                ahead = min(reach + stride, len(steps))
                direct = self.price(nodes[anchor], nodes[ahead])
                if direct <= (price + sum(steps[reach:ahead])) * (1 + 1e-12):
                    reach, price = ahead, direct
                stride = 0 if reach == len(steps) else stride // 2
            if nodes[reach] != kept[-1]:
                kept.append(nodes[reach])
                prices.append(price)
            anchor = reach
        return kept, prices

    def cells_between(self, a: list[int], b: list[int]) -> list[tuple[int, ...]]:
        """Those that the leg crosses, on its cheaper side."""
        (line, half), end = self.hexes.to_doubled(*a), self.hexes.to_doubled(*b)
        offset = end[0] - line, end[1] - half
        side = min((1, -1), key=lambda side: self._mean_cost((line, half), offset, side))
        return [self.hexes.to_cell(line + i, half + j) for (i, j), _ in _crossed(offset, side)]

    def _mean_cost(self, start: Place, offset: Place, side: int) -> float:
        costs, shares, before = [], [], -1
        for (line, half), share in _crossed(offset, side):
            cell = self.hexes.to_cell(start[0] + line, start[1] + half)
            node = self.terrain.lattice.node_of(cell)
            if node < 0 or self.terrain.is_wall(node) or self._is_barred(before, node):
                return math.inf
            costs.append(self.terrain.read(node))
            shares.append(share)
            before = node
        if self.rules.step_cost == "enter":  # the last cell takes the first one's share
            costs[0] = costs[-1]
        return sum(cost * share for cost, share in zip(costs, shares, strict=True))

    def _place(self, node: int) -> Place:
        return self.hexes.to_doubled(*self.names.label(node))

    def _is_barred(self, tail: int, head: int) -> bool:
        separates = self.terrain.barriers.separates
        return tail >= 0 and separates(tail, head) and (not self.is_sight or separates(head, tail))


def _crossed(end: Place, side: int) -> Iterator[tuple[Place, float]]:
    """Each hex from (0, 0) to `end`, and the share of the line that lies in it. The line is moved
    aside by next to nothing, which decides only the ties."""
    totals = _projections(end)
    asides = _projections((2 * side * end[1], -6 * side * end[0]))
    whole = math.prod(abs(total) or 1 for total in totals)  # makes every crossing a whole time
    here, now = (0, 0), 0
    while here != end:
        exits = []
        for at, total, aside, step in zip(
            _projections(here), totals, asides, _DIRECTIONS, strict=True
        ):
            if total:
                sign, pace = 1 if total > 0 else -1, whole // total
                exits.append(((at + sign) * pace, -aside * pace, sign * step[0], sign * step[1]))
        then, _, lines, halves = min(exits)
        yield here, (then - now) / whole
        here, now = (here[0] + lines, here[1] + halves), then
    yield here, (whole - now) / whole


def _projections(place: Place) -> tuple[int, int, int]:
    """How far a place lies in each direction, in half steps. A hex reaches 1 from its centre."""
    line, half = place
    return half, (3 * line + half) // 2, (3 * line - half) // 2
