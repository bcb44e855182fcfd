"""A grid as it is shown: its summary, a sketch in text, and a sample of its cells."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from leastway._maps.grid.colours import ground_colours, seen_from_above

if TYPE_CHECKING:
    from collections.abc import Mapping

    from numpy.typing import NDArray

    from leastway._maps.grid.snapshot import GridSnapshot


class GridView:
    """It changes nothing. `hexes` is None for squares and cubes."""

    def __init__(self, snapshot: GridSnapshot) -> None:
        self._snapshot, self.names, self.shape = snapshot, snapshot.names, snapshot.names.shape
        self.rules, self.hexes, self.frame = snapshot.rules, snapshot.rules.hexes, snapshot.frame

    def neighbour_count(self) -> int:
        if self.hexes is not None:
            return 6
        return 3 ** len(self.shape) - 1 if self.rules.diagonal else 2 * len(self.shape)

    def wall_count(self) -> int:
        free = self._snapshot.ground().free
        return math.prod(self.shape) - int.from_bytes(free.tobytes()).bit_count()

    def cost_range(self) -> tuple[float, float]:
        """The least and greatest cost of a free cell."""
        _, _, costs, even_cost = self._snapshot.ground()
        if costs is None:
            return even_cost, even_cost
        least = float(costs.min())
        return least, float(costs.max(where=costs < np.inf, initial=least))

    def rows_run_upward(self) -> bool:
        """Whether row 0 is the bottom of the picture that the map came from, as in ROS."""
        if self.frame is None or self.frame.y_down:
            return False
        a, b, _, d, e, _ = self.frame.transform
        return a * e - b * d > 0

    def overview(self, most_across: int) -> tuple[NDArray[np.float64], int]:
        """The costs of every `step`-th row and column, and that step."""
        step = math.ceil(max(self.shape) / most_across)
        nodes = self.names.select((slice(None, None, step),) * len(self.shape))
        return self._snapshot.costs_at(nodes), step

    def colours(self, costs: NDArray[np.float64]) -> NDArray[np.uint8]:
        """A picture of an overview."""
        if costs.ndim == 2:
            return ground_colours(costs, *self.cost_range())
        return seen_from_above(costs)

    def summary(self, kind: str) -> str:
        walls, (least, most) = self.wall_count(), self.cost_range()
        facts = [
            " x ".join(map(str, self.shape)),
            self.rules.layout or f"{self.neighbour_count()} neighbours",
            f"{walls:,} wall{'s' * (walls != 1)}",
        ]
        if least < most:
            facts.append(f"costs {least:.4g} to {most:.4g}")
        return f"{kind}: {', '.join(facts)}"

    def sketch(self, marks: Mapping[tuple[int, ...], str], height: int, width: int) -> list[str]:
        """Lines of one symbol a cell, with `marks` on top. Empty if they would not fit."""
        if len(self.shape) != 2:
            return []
        hexes, (rows, cols) = self.hexes, self.shape
        page_height = rows if hexes is None else rows * (1 + hexes.axis)
        if page_height > height or cols * (1 if hexes is None else 2) > width:
            return []
        costs, _ = self.overview(max(self.shape))
        least = costs.min()
        symbols = [[_symbol(cost, least) for cost in row] for row in costs.tolist()]
        for (row, col), mark in marks.items():
            symbols[row][col] = mark
        if hexes is None:
            return ["".join(row) for row in symbols]

        page = [[" "] * (2 * cols) for _ in range(page_height)]
        for row, col in np.ndindex(rows, cols):
            line, halves = hexes.to_doubled(row, col)
            down, across = (halves, 2 * line) if hexes.axis else (line, halves)
            page[down][across] = symbols[row][col]
        return ["".join(line).rstrip() for line in page]


def _symbol(cost: float, least: float) -> str:
    if cost == math.inf:
        return "#"
    if cost == least:
        return "."
    return str(int(cost)) if cost in range(2, 10) else "+"
