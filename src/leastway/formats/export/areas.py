"""Polygons in longitude and latitude, cut at the 180th meridian."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
from shapely.affinity import translate

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.typing import NDArray

    Convert = Callable[[NDArray[np.float64]], NDArray[np.float64]]

PRECISION = 1e-9


def on_the_globe(area: Any, in_degrees: Convert) -> Any:
    """A side over the meridian would be drawn the long way round (RFC 7946, 3.1.9)."""
    parts: list[Any] = []
    for polygon in shapely.get_parts(area):
        if polygon.is_empty:
            continue
        shell, *holes = (_filled(ring, in_degrees) for ring in shapely.get_rings(polygon))
        parts += polygons_of(shell.difference(shapely.union_all(holes)) if holes else shell)
    return shapely.union_all(parts, grid_size=PRECISION)


def polygons_of(shape: Any) -> list[Any]:
    """Shells run anticlockwise and holes clockwise (RFC 7946, 3.1.6)."""
    parts = shapely.get_parts(shapely.get_parts(shapely.orient_polygons(shape)))
    return [part for part in parts if part.geom_type == "Polygon" and not part.is_empty]


def _filled(ring: Any, in_degrees: Convert) -> Any:
    """All that a ring encloses, between -180 and 180."""
    points = in_degrees(shapely.get_coordinates(ring))
    points[:, 0] = np.unwrap(points[:, 0], period=360)
    if abs(points[-1, 0] - points[0, 0]) > 180:  # it goes round a pole
        pole = math.copysign(90, points[0, 1])
        points = np.vstack([points, (points[-1, 0], pole), (points[0, 0], pole)])
    # Converting and rounding may make a sliver cross itself.
    inside = shapely.make_valid(shapely.Polygon(points), method="structure", keep_collapsed=False)
    west, east = points[:, 0].min(), points[:, 0].max()
    if west >= -180 and east <= 180:
        return inside
    world = shapely.box(-180, -90, 180, 90)
    turned = (translate(inside, turn).intersection(world) for turn in (-360, 0, 360))
    return shapely.union_all([part for shape in turned for part in polygons_of(shape)])
