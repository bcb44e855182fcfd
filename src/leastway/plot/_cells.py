"""Where a grid's cells and blocked steps lie in a picture."""

from __future__ import annotations

import math
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.transforms import Affine2D

from leastway._describe import view_grid
from leastway._geometry.hexes import PITCH

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._describe import CellMap

_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_TURNS = np.radians(np.arange(0, 360, 60))
_HEXAGON = np.stack([np.sin(_TURNS), np.cos(_TURNS)], axis=1) / math.sqrt(3)


class CellLayout:
    """A grid with a frame lies in world coordinates; on any other, x is the column and y the row.

    Attributes:
        placing: The transform from (col, row) to (x, y), before the shift of hexes.
        outline: The corners of one cell, measured from its centre.
    """

    def __init__(self, map: CellMap) -> None:
        grid = view_grid(map)
        self._grid, self._hexes = grid, grid.hexes
        self.placing, self.outline = Affine2D(), _SQUARE
        if grid.frame is not None:
            a, b, c, d, e, f = grid.frame.transform
            self.placing = Affine2D.from_values(a, d, b, e, c + (a + b) / 2, f + (d + e) / 2)
            self.outline = _SQUARE @ np.array([(a, d), (b, e)])
        elif self._hexes is not None:
            is_pointy = self._hexes.axis == 0
            self.placing.scale(*((1, PITCH) if is_pointy else (PITCH, 1)))
            self.outline = _HEXAGON if is_pointy else _HEXAGON[:, ::-1]

    def centres(self, cells: NDArray[np.int64]) -> NDArray[np.float64]:
        places = cells[:, 1::-1].astype(np.float64)
        if self._hexes is not None:
            axis = self._hexes.axis  # the lines along it are shifted along the other one
            places[:, axis] += self._hexes.shift(cells[:, axis]) / 2
        return self.placing.transform(places)

    def bounds(self, top: int, bottom: int, left: int, right: int) -> NDArray[np.float64]:
        """The lowest and highest x and y of the cells in these rows and columns, ends included."""
        # The second row and column count too, because hexes there are shifted.
        rows, cols = (top, min(top + 1, bottom), bottom), (left, min(left + 1, right), right)
        centres = self.centres(np.array(list(product(rows, cols))))
        corners = (centres[:, None] + self.outline).reshape(-1, 2)
        return np.array([corners.min(axis=0), corners.max(axis=0)])

    def barriers(self) -> NDArray[np.float64]:
        """The points of a bar across each blocked step, with a row of NaN after each bar. If the
        step back is open, the bar is bent to point in that direction."""
        cells, moves, are_two_way = self._grid.blocked_steps()
        if self._hexes is None:
            to_cells = self.placing.inverted()
            half_lengths = np.where(moves.all(axis=1), 0.12, 0.5)  # a diagonal's bar is short
        else:
            to_cells, half_lengths = Affine2D(), np.full(len(moves), 0.5 / math.sqrt(3))
        tails, heads = (to_cells.transform(self.centres(ends)) for ends in (cells, cells + moves))
        onward, middles = heads - tails, (tails + heads) / 2
        aside = onward[:, ::-1] * (1, -1) * half_lengths[:, None]
        tips, gaps = middles - 0.2 * onward * ~are_two_way[:, None], np.full_like(middles, np.nan)
        points = np.stack([middles - aside, tips, middles + aside, gaps], axis=1).reshape(-1, 2)
        return to_cells.inverted().transform(points)
