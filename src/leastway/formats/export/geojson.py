"""Lines, points and areas as GeoJSON, which RFC 7946 puts in longitude and latitude on WGS 84."""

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


def of_lines(world: World, lines: Iterable[tuple[NDArray[np.float64], Json]]) -> Json:
    """A collection with a feature for each line's points, in the map's coordinates."""
    features = []
    for own, properties in lines:
        points = _in_degrees(world, own)
        if len(points) == 1:
            points = points.repeat(2, axis=0)  # a line needs two positions
        parts = _cut_at_the_antimeridian(points) if _is_on_a_globe(world) else [points.tolist()]
        features.append(_feature_of_parts("LineString", parts, properties))
    return _collection(features)


def of_nodes(world: World, nodes: Any, properties: Iterable[Json]) -> Json:
    """A collection with a point for each node."""
    points = zip(_in_degrees(world, world.locate(nodes)).tolist(), properties, strict=True)
    return _collection([_feature("Point", *point) for point in points])


def of_areas(world: World, areas: Iterable[tuple[Any, Json]]) -> Json:
    """A collection with a feature for each shapely polygon or multipolygon. An empty one has a
    null geometry."""
    from leastway.formats.export.areas import on_the_globe, polygons_of

    features = []
    for area, properties in areas:
        if _is_on_a_globe(world):
            area = on_the_globe(area, lambda points: _in_degrees(world, points))
        else:
            _warn_of_no_crs()
        parts = [part.__geo_interface__["coordinates"] for part in polygons_of(area)]
        feature = _feature_of_parts("Polygon", parts, properties)
        features.append(feature if parts else feature | {"geometry": None})
    return _collection(features)


def _is_on_a_globe(world: World) -> bool:
    return world.crs is not None or world.geographic


def _warn_of_no_crs() -> None:
    warn(
        "the map has no CRS, so the GeoJSON is in the map's own coordinates; "
        "in a GIS, give its layer the same CRS as the map"
    )


def _in_degrees(world: World, points: NDArray[np.float64]) -> NDArray[np.float64]:
    if not _is_on_a_globe(world):
        _warn_of_no_crs()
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


def _feature_of_parts(kind: str, parts: list[Any], properties: Json) -> Json:
    if len(parts) == 1:
        return _feature(kind, parts[0], properties)
    return _feature(f"Multi{kind}", parts, properties)


def _collection(features: list[Json]) -> Json:
    return {"type": "FeatureCollection", "features": features}
