"""Paths and points as GeoJSON. RFC 7946 fixes its system as longitude and latitude on WGS 84."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.crs import WGS84, reprojected
from leastway.errors import warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._describe import World

Json = dict[str, Any]


def of_path(world: World, nodes: Any, properties: Json) -> Json:
    """A collection of one line through the nodes, or of none if there are no nodes."""
    if not len(nodes):
        return _collection([])
    points = _in_degrees(world, nodes)
    if world.crs is not None or world.geographic:
        # A step over the 180th meridian must not be drawn the long way round the globe.
        points[:, 0] = np.unwrap(points[:, 0], period=360)
    line = points.tolist() * (2 if len(points) == 1 else 1)  # a line needs two positions
    return _collection([_feature("LineString", line, properties)])


def of_nodes(world: World, nodes: Any, properties: Iterable[Json]) -> Json:
    """A collection with a point for each node."""
    points = zip(_in_degrees(world, nodes).tolist(), properties, strict=True)
    return _collection([_feature("Point", *point) for point in points])


def _in_degrees(world: World, nodes: Any) -> NDArray[np.float64]:
    points = world.locate(nodes)
    if world.crs is not None:
        points = reprojected(points, world.crs, WGS84)
    elif not world.geographic:
        warn(
            "the map has no CRS, so the GeoJSON is in the map's own coordinates; "
            "in a GIS, give its layer the same CRS as the map"
        )
    return points.round(9)


def _feature(kind: str, place: Any, properties: Json) -> Json:
    geometry = {"type": kind, "coordinates": place}
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def _collection(features: list[Json]) -> Json:
    return {"type": "FeatureCollection", "features": features}
