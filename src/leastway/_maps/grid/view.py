"""A grid as it is shown: its summary, a sketch, a sample of its cells, and a path's course."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from leastway._checks import counted
from leastway._core.movement.sight import Sight
from leastway._maps.grid.colours import QuantileScale, ground_colours, seen_from_above
from leastway._maps.grid.movement.hex_lines import HexLines

if TYPE_CHECKING:
    from collections.abc import Mapping

    from numpy.typing import NDArray

    from leastway._maps.grid.snapshot import GridSnapshot


class GridView:
    """It changes nothing. `hexes` is None for squares and cubes."""

    def __init__(self, snapshot: GridSnapshot) -> None:
        self._snapshot, self.names, self.shape = snapshot, snapshot.names, snapshot.names.shape
        self.rules, self.hexes = snapshot.rules, snapshot.rules.hexes
        self.frame = snapshot.frame if self.hexes is None else None  # hexes are shown as regular

    def neighbour_count(self) -> int:
        if self.hexes is not None:
            return 6
        return 3 ** len(self.shape) - 1 if self.rules.diagonal else 2 * len(self.shape)

    def wall_count(self) -> int:
        free = self._snapshot.ground().free
        return math.prod(self.shape) - int.from_bytes(free.tobytes()).bit_count()

    def links(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The cell that each leaves, and the one that it leads to. Each way counts."""
        with self._snapshot.pinned():
            tails, heads, _ = self._snapshot.terrain.links.arrays()
        return self.names.labels(tails), self.names.labels(heads)

    def blocked_count(self) -> int:
        """Each way counts."""
        return self._snapshot.terrain.barriers.count

    def blocked_steps(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.bool_]]:
        """For each, the cell that it leaves, its move, and whether the way back is blocked too."""
        with self._snapshot.pinned():
            tails, heads = (
                ends.astype(np.int64) for ends in self._snapshot.terrain.barriers.arrays()
            )
        cells = self.names.labels(tails)
        moves = self.names.labels(heads) - cells
        moves = np.where(abs(moves) > 1, -np.sign(moves), moves)  # across a seam
        return cells, moves, np.isin(heads << 32 | tails, tails << 32 | heads)

    def cost_range(self) -> tuple[float, float]:
        """The least and greatest cost of a free cell."""
        _, _, costs, even_cost = self._snapshot.ground()
        if costs is None:
            return even_cost, even_cost
        least = float(costs.min())
        return least, float(costs.max(where=costs < np.inf, initial=least))

    def elevation(self) -> NDArray[np.float64] | None:
        """It cannot be written to. NaN stands for none."""
        terrain = self._snapshot.terrain
        if terrain.slopes is None:
            return None
        cells = self.names.shaped(terrain.slopes.height_array[: terrain.size])
        cells.flags.writeable = False
        return cells

    def slope_rules(self) -> tuple[str, float] | None:
        """Whether `slope_cost` is "tobler" or a "function", and `max_slope`."""
        slopes = self._snapshot.terrain.slopes
        if slopes is None:
            return None
        return "function" if slopes.has_table else "tobler", slopes.max_slope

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

    def colours(self, costs: NDArray[np.float64]) -> tuple[NDArray[np.uint8], QuantileScale | None]:
        """A picture of an overview, and its scale if the colours tell costs apart."""
        if costs.ndim == 3:
            return seen_from_above(costs), None
        least, most = self.cost_range()
        # An overview may have missed the extremes.
        scale = QuantileScale(
            np.append(costs, (least, most)) if least < most else np.array([least])
        )
        return ground_colours(costs, scale), scale if len(scale.costs) > 1 else None

    def portals(self, cells: NDArray[np.int64], cost: float) -> NDArray[np.bool_]:
        """For each step of a path of this cost, whether it takes a link or crosses a seam."""
        strides = np.abs(np.diff(cells, axis=0))
        wraps = np.array(self.rules.wrap) & (np.array(self.shape) > 2)
        is_portal = (wraps & (strides == np.subtract(self.shape, 1))).any(axis=1)
        nodes = self.names.nodes(cells, "the path's cells").tolist()
        with self._snapshot.pinned():
            links = self._snapshot.terrain.links
            for at in np.flatnonzero(strides.sum(axis=1) > 1).tolist():
                a, b = nodes[at : at + 2]
                if (price := links.price(a, b)) < math.inf:
                    # A diagonal step or a straight leg may join the same cells as a link.
                    may_be_walked = price > cost or strides[at].max() == 1
                    is_portal[at] |= not (may_be_walked and self._is_clear(a, b))
        return is_portal

    def cells_between(self, a: NDArray[np.int64], b: NDArray[np.int64]) -> list[tuple[int, ...]]:
        """A line of cells that a straight leg crosses."""
        if self.hexes is None:
            points = np.linspace(a, b, np.abs(b - a).max() + 1)
            return list(map(tuple, np.rint(points).astype(int).tolist()))
        return HexLines(self._snapshot, self._snapshot.terrain).cells_between(
            a.tolist(), b.tolist()
        )

    def summary(self, kind: str) -> str:
        walls, (least, most) = self.wall_count(), self.cost_range()
        facts = [
            " x ".join(map(str, self.shape)),
            self.rules.layout or f"{self.neighbour_count()} neighbours",
            counted(walls, "wall"),
        ]
        if self.blocked_count():
            facts.append(counted(self.blocked_count(), "blocked step"))
        if least < most:
            facts.append(f"costs {least:.4g} to {most:.4g}")
        if (heights := self.elevation()) is not None and walls < heights.size:
            low, high = (extreme.reduce(heights, axis=None) for extreme in (np.fmin, np.fmax))
            facts.append(f"elevation {low:.6g} to {high:.6g}")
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

    def _is_clear(self, a: int, b: int) -> bool:
        if self.hexes is None:
            return Sight(self._snapshot.terrain).sees(a, b)
        return HexLines(self._snapshot, self._snapshot.terrain).price(a, b) < math.inf


def _symbol(cost: float, least: float) -> str:
    if cost == math.inf:
        return "#"
    if cost == least:
        return "."
    return str(int(cost)) if cost in range(2, 10) else "+"
