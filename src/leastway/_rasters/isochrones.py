"""Polygons round the cells that a field reaches within each level.

contourpy traces the rings between the cells within a level and the rest. Each vertex then slides
along the step that it lies on: to where the cost meets the level or, if the step leads to a cell
that has no cost, to that cell's edge. No vertex reaches a centre, so no ring touches another.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.levels import read_levels
from leastway._geometry.shapely_extra import require_shapely
from leastway.errors import MissingExtraError, NotOnThisMapError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.frame import Frame

    Floats = NDArray[np.float64]
    Cells = NDArray[np.intp]

_CLEAR = 2.0**-12  # of a cell, between a ring and a centre or another ring


def isochrones(
    costs: Floats,
    first: tuple[int, ...],
    shape: tuple[int, ...],
    frame: Frame | None,
    layout: str | None,
    levels: Any,
    limit: float = math.inf,
) -> list[Any]:
    """`costs` is a window that begins at the cell `first` and holds every reached cell. `limit` is
    the field's `max_cost`."""
    if layout is not None or len(shape) != 2:
        raise NotOnThisMapError(
            "isochrones are contours on a 2-D grid of rectangles, and this field is "
            f"{'on hexes' if layout else 'in 3-D'}; field.costs <= level marks the cells within one"
        )
    numbers = read_levels(levels, limit)
    shapely = require_shapely("isochrones need")
    areas = {}
    for level in set(numbers):
        within = costs <= min(level, np.finfo(float).max)
        if not within.any():
            areas[level] = shapely.Polygon()
            continue
        cells, *offsets = _outlines(costs, within, level)
        cells += first
        points = np.ascontiguousarray(cells[:, ::-1] if frame is None else frame.to_world(cells))
        parts = shapely.from_ragged_array(shapely.GeometryType.POLYGON, points, offsets)
        area = parts[0] if len(parts) == 1 else shapely.multipolygons(parts)
        areas[level] = shapely.orient_polygons(area)
    return [areas[level] for level in numbers]


def _outlines(costs: Floats, within: NDArray[np.bool_], level: float) -> tuple[Floats, Any, Any]:
    """The vertices as (row, col), where each ring begins in those, and each polygon in those."""
    inner, outer, rings, polygons = _crossings(within)
    near, far = _costs_at(costs, inner), _costs_at(costs, outer)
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
    room = np.where(_costs_at(costs, outer[wall] + along) < np.inf, 0.5 - _CLEAR, 1)
    lengths = np.where(is_convex, np.minimum(shares[other], room), 0.5)
    vertices = np.insert(vertices, sides + 1, vertices[wall] + along * lengths[:, None], axis=0)
    return vertices, rings + np.searchsorted(sides, rings), polygons


def _crossings(within: NDArray[np.bool_]) -> tuple[Cells, Cells, Cells, Cells]:
    """For each vertex the cells inside and outside it; and the offsets of rings and polygons."""
    try:
        import contourpy
    except ImportError:
        raise MissingExtraError(
            'isochrones on a grid need contourpy; run pip install ".[geo]" in the Leastway checkout'
        ) from None
    rows, cols = (np.flatnonzero(within.any(axis=axis)) for axis in (1, 0))
    box = np.pad(within[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1], 1)
    tracer = contourpy.contour_generator(z=box, fill_type="ChunkCombinedOffsetOffset")
    # At this height a vertex is nearest to its inner cell, and cells that meet at a corner part.
    traced: Any = tracer.filled(0.75, 2)
    [points], [rings], [polygons] = traced
    places = points[:, ::-1] + (rows[0] - 1, cols[0] - 1)
    inner = np.rint(places).astype(np.intp)
    outer = inner + np.rint(4 * (places - inner)).astype(np.intp)
    return inner, outer, rings.astype(np.intp), polygons.astype(np.intp)


def _costs_at(costs: Floats, cells: Cells) -> Floats:
    nearest = cells.clip(0, np.subtract(costs.shape, 1))
    return np.where((nearest == cells).all(axis=1), costs[tuple(nearest.T)], np.inf)
