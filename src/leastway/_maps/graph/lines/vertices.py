"""The vertices of a layer's lines, and which of them are one spot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._geometry.crs import globe_of
from leastway._geometry.shapely_extra import require_shapely
from leastway.errors import InputError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._geometry.ground import Ground
    from leastway._maps.graph.lines.table import Table

_LINE, _RING, _FIRST_MULTIPLE = 1, 2, 4  # shapely's numbers for types
_SAME_HEIGHT = 0.5


class Vertices(NamedTuple):
    """A part is one unbroken line, with two vertices or more.

    Attributes:
        points, parts, spots: For each vertex, part by part. Those with the same spot are joined.
        rows, shapes: For each part.
    """

    points: NDArray[np.float64]
    parts: NDArray[np.intp]
    spots: NDArray[np.intp]
    rows: NDArray[np.intp]
    shapes: NDArray[Any]

    def ends(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which vertices are the first of their part, and which the last."""
        changes = self.parts[1:] != self.parts[:-1]
        return np.append(True, changes), np.append(changes, True)

    def steps(self, ground: Ground) -> NDArray[np.float64]:
        """The distance from each vertex to the next of its part; 0 for the last."""
        steps = np.append(ground.spanned(np.diff(ground.in_space(self.points), axis=0)), 0)
        steps[self.ends()[1]] = 0
        return steps

    def without_repeats(self) -> Vertices:
        """A vertex given twice in a row is no junction. A part of no length keeps two."""
        is_first, is_last = self.ends()
        is_kept = is_first | (self.spots != np.roll(self.spots, 1))
        is_kept[is_last] |= np.bincount(self.parts[is_kept]) == 1
        return self._replace(
            points=self.points[is_kept], parts=self.parts[is_kept], spots=self.spots[is_kept]
        )


def vertices_of(table: Table) -> Vertices:
    shapely = require_shapely("from_lines needs")
    shapes, rows = _parts(shapely, table.shapes)
    has_z = bool(shapely.has_z(shapes).any())
    coordinates, parts = shapely.get_coordinates(shapes, include_z=has_z, return_index=True)
    points = coordinates[:, :2] + 0.0  # -0.0 becomes 0.0
    degrees = globe_of(table.crs).degrees
    most = (360 / degrees, 90 / degrees) if table.geographic else 1e100
    if not (is_good := np.abs(points) <= most).all():
        at = is_good.all(axis=1).argmin()
        expected = "(longitude, latitude), as its CRS says" if table.geographic else "finite"
        raise InputError(
            f"row {rows[parts[at]]} has the point {tuple(points[at].tolist())}, "
            f"which is not {expected}"
        )
    keys = points[:, 0] + 1j * points[:, 1]
    if table.geographic:
        keys[points[:, 0] == -180 / degrees] += 360 / degrees  # where GeoJSON cuts its lines
    vertices = Vertices(points, parts, np.unique(keys, return_inverse=True)[1], rows, shapes)
    return (_by_height(vertices, coordinates[:, 2]) if has_z else vertices).without_repeats()


def _parts(shapely: Any, shapes: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The lines among the shapes and within them, and the row of each."""
    count, rows = len(shapes), np.arange(len(shapes))
    while (is_multiple := (types := shapely.get_type_id(shapes)) >= _FIRST_MULTIPLE).any():
        parts, owners = shapely.get_parts(shapes[is_multiple], return_index=True)
        places = np.append(np.flatnonzero(~is_multiple), np.flatnonzero(is_multiple)[owners])
        order = np.argsort(places, kind="stable")
        shapes, rows = np.append(shapes[~is_multiple], parts)[order], rows[places[order]]
    is_there = shapely.get_num_coordinates(shapes) > 0
    is_line = is_there & np.isin(types, (_LINE, _RING))
    if not is_line.any():
        kinds = {shape.geom_type for shape in shapes[is_there][:1000]}
        only = f", only shapes of the type {' and '.join(sorted(kinds))}" if kinds else ""
        raise InputError(f"there are no lines{only}")
    if len(others := np.flatnonzero(is_there & ~is_line)):
        warn(
            f"shapes that are not lines are left out ({len(others):,} in all); the first is a "
            f"{shapes[others[0]].geom_type} in row {rows[others[0]]}"
        )
    if len(blank := np.flatnonzero(np.bincount(rows[is_there], minlength=count) == 0)):
        warn(
            f"rows with no geometry are left out ({len(blank):,} in all); "
            f"the first is row {blank[0]}"
        )
    return shapes[is_line], rows[is_line]


def _by_height(vertices: Vertices, heights: NDArray[np.float64]) -> Vertices:
    """Lines that pass one point at different heights are a bridge, unless one ends there."""
    spots, size = vertices.spots, vertices.spots.max() + 1
    low, high = np.full(size, np.inf), np.full(size, -np.inf)
    is_known = np.isfinite(heights)
    np.minimum.at(low, spots[is_known], heights[is_known])
    np.maximum.at(high, spots[is_known], heights[is_known])
    is_uneven = high - low > _SAME_HEIGHT
    has_end = np.zeros(size, np.bool_)
    has_end[spots[np.logical_or(*vertices.ends())]] = True
    if len(joined := np.flatnonzero(is_uneven & has_end)):
        at = int((spots == joined[0]).argmax())
        warn(
            "lines are joined where one ends on another, though their heights differ "
            f"({len(joined):,} in all, such as in row {vertices.rows[vertices.parts[at]]}, at "
            f"{tuple(vertices.points[at].tolist())}); shapely.force_2d drops the heights"
        )
    apart = np.flatnonzero((is_uneven & ~has_end)[spots] & is_known)
    apart = apart[np.lexsort((heights[apart], spots[apart]))]
    is_new = np.diff(spots[apart], prepend=-1) != 0
    is_new[1:] |= np.diff(heights[apart]) > _SAME_HEIGHT
    spots = spots.copy()
    spots[apart] = size + np.cumsum(is_new)
    return vertices._replace(spots=spots)
