"""Paths and points as GeoJSON. RFC 7946 fixes its system as longitude and latitude on WGS 84."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.crs import WGS84, lonlat_of, reprojected
from leastway.errors import InputError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._describe import World

Json = dict[str, Any]


def of_path(world: World, nodes: Any, properties: Json) -> Json:
    """A collection of one feature through the nodes, or of none if there are no nodes."""
    if not len(nodes):
        return _collection([])
    points = _in_degrees(world, nodes)
    points = points.repeat(2, axis=0) if len(points) == 1 else points  # a line needs two positions
    is_on_a_globe = world.crs is not None or world.geographic
    parts = _cut_at_the_antimeridian(points) if is_on_a_globe else [points.tolist()]
    if len(parts) == 1:
        return _collection([_feature("LineString", parts[0], properties)])
    return _collection([_feature("MultiLineString", parts, properties)])


def of_nodes(world: World, nodes: Any, properties: Iterable[Json]) -> Json:
    """A collection with a point for each node."""
    points = zip(_in_degrees(world, nodes).tolist(), properties, strict=True)
    return _collection([_feature("Point", *point) for point in points])


def _in_degrees(world: World, nodes: Any) -> NDArray[np.float64]:
    points = world.locate(nodes)
    if world.crs is None and not world.geographic:
        warn(
            "the map has no CRS, so the GeoJSON is in the map's own coordinates; "
            "in a GIS, give its layer the same CRS as the map"
        )
        return points.round(9)
    source = world.crs or WGS84
    if (target := lonlat_of(source)) != WGS84:
        warn("the map is not of the Earth, so the GeoJSON is in its own longitudes and latitudes")
    points = reprojected(points, source, target).round(9)
    if not np.isfinite(points).all():
        raise InputError("a point lies beyond the area that the map's CRS covers")
    longitudes = points[:, 0]
    points[:, 0] = np.where(abs(longitudes) > 180, (longitudes + 180) % 360 - 180, longitudes)
    return points.round(9)


def _cut_at_the_antimeridian(points: NDArray[np.float64]) -> list[list[list[float]]]:
    """A step over it would be drawn the long way round the globe (RFC 7946, 3.1.9)."""
    line = points.tolist()
    parts: list[list[list[float]]] = [[]]
    first = 0
    for at in np.flatnonzero(np.abs(np.diff(points[:, 0])) > 180).tolist():
        before, after = points[at], points[at + 1].copy()
        edge = math.copysign(180, before[0])
        after[0] += 2 * edge
        share = (edge - before[0]) / (after[0] - before[0]) if after[0] != before[0] else 0
        rest = (before + share * (after - before)).round(9).tolist()[1:]
        parts[-1] += [*line[first : at + 1], [edge, *rest]]
        parts.append([[-edge, *rest]])
        first = at + 1
    if not first:
        return [line]
    parts[-1] += line[first:]
    # A node on the meridian itself is also the place of the cut.
    distinct = ([point for point, _ in groupby(part)] for part in parts)
    return [part for part in distinct if len(part) > 1] or [[line[0], line[0]]]


def _feature(kind: str, place: Any, properties: Json) -> Json:
    geometry = {"type": kind, "coordinates": place}
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def _collection(features: list[Json]) -> Json:
    return {"type": "FeatureCollection", "features": features}
