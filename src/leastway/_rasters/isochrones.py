"""Polygons round the cells that a field reaches within each level.

contourpy traces the rings between the cells within a level and the rest. Each vertex then slides
along the step that it lies on: to where the cost meets the level or, if the step leads to a cell
that has no cost, to that cell's edge. No vertex reaches a centre, so no ring touches another.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _checks
from leastway._geometry.levels import read_levels
from leastway._geometry.shapely_extra import require_shapely
from leastway._rasters.rings import box_of, boxes_of, crossings
from leastway.errors import NotOnThisMapError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._rasters.rings import Box
    from leastway.frame import Frame

    Floats = NDArray[np.float64]
    Cells = NDArray[np.intp]

_CLEAR = 2.0**-12  # of a cell, between a ring and a centre or another ring


class Reached(NamedTuple):
    """The costs of all cells, in `shape`, or only of those with these rising `numbers`."""

    shape: tuple[int, ...]
    costs: Floats
    numbers: Cells | None = None

    def at(self, cells: Cells) -> Floats:
        nearest = cells.clip(0, np.subtract(self.shape, 1))
        is_known = (nearest == cells).all(axis=1)
        if self.numbers is None:
            return np.where(is_known, self.costs[tuple(nearest.T)], np.inf)
        numbers = nearest[:, 0] * self.shape[1] + nearest[:, 1]
        at = self.numbers.searchsorted(numbers).clip(max=len(self.numbers) - 1)
        return np.where(is_known & (self.numbers[at] == numbers), self.costs[at], np.inf)

    def boxes(self, level: float) -> Iterator[Box]:
        within = self.costs <= min(level, np.finfo(float).max)
        if self.numbers is None:
            return box_of(within)
        return boxes_of(np.column_stack(np.divmod(self.numbers[within], self.shape[1])))


def isochrones(
    reached: Reached, frame: Frame | None, layout: str | None, levels: Any, limit: float = math.inf
) -> list[Any]:
    """`limit` is the field's `max_cost`."""
    if layout is not None or len(reached.shape) != 2:
        raise NotOnThisMapError(
            "isochrones are contours on a 2-D grid of rectangles, and this field is "
            f"{'on hexes' if layout else 'in 3-D'}; field.costs <= level marks the cells within one"
        )
    numbers = read_levels(levels, limit)
    try:
        areas = {level: _area(reached, frame, level) for level in set(numbers)}
    except MemoryError as error:
        raise _checks.out_of_memory(error, "these isochrones") from None
    return [areas[level] for level in numbers]


def _area(reached: Reached, frame: Frame | None, level: float) -> Any:
    shapely = require_shapely("isochrones need")
    if (traced := crossings(reached.boxes(level))) is None:
        return shapely.Polygon()
    cells, *offsets = _outlines(reached, level, *traced)
    points = np.ascontiguousarray(cells[:, ::-1] if frame is None else frame.to_world(cells))
    parts = shapely.from_ragged_array(shapely.GeometryType.POLYGON, points, offsets)
    return shapely.orient_polygons(parts[0] if len(parts) == 1 else shapely.multipolygons(parts))


def _outlines(
    reached: Reached, level: float, inner: Cells, outer: Cells, rings: Cells, polygons: Cells
) -> tuple[Floats, Cells, Cells]:
    """The vertices as (row, col), where each ring begins in those, and each polygon in those."""
    near, far = reached.at(inner), reached.at(outer)
    at_wall = far == np.inf
    with np.errstate(invalid="ignore"):
        shares = np.where(at_wall, 0.5, (level - near) / (far - near)).clip(_CLEAR, 1 - _CLEAR)
    steps = outer - inner
    vertices = inner + steps * shares[:, None]

    # A side that leaves a wall's edge follows it to its corner first, and does not cut across.
    is_bent = at_wall[:-1] | at_wall[1:]
    is_bent &= ~(at_wall[:-1] & at_wall[1:] & (steps[:-1] == steps[1:]).all(axis=1))
    is_bent[rings[1:-1] - 1] = False
    sides = np.flatnonzero(is_bent)
    wall, other = np.where(at_wall[sides], (sides, sides + 1), (sides + 1, sides))
    along = np.sign(inner[other] + outer[other] - inner[wall] - outer[wall]) * (steps[wall] == 0)
    # Round a cell's own corner it stops where the level does, and short of the cell opposite.
    is_convex = (inner[wall] == inner[other]).all(axis=1)
    room = np.where(reached.at(outer[wall] + along) < np.inf, 0.5 - _CLEAR, 1)
    lengths = np.where(is_convex, np.minimum(shares[other], room), 0.5)
    vertices = np.insert(vertices, sides + 1, vertices[wall] + along * lengths[:, None], axis=0)
    return vertices, rings + np.searchsorted(sides, rings), polygons
