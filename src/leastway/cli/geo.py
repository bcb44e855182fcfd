"""World coordinates, and the files that a GIS reads: GeoJSON and GeoTIFF."""

from __future__ import annotations

import warnings
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.cli import console
from leastway.errors import InputError, MissingExtraError

if TYPE_CHECKING:
    from collections.abc import Iterator

    from numpy.typing import NDArray

WGS84 = "EPSG:4326"


def has_coordinates(map: Any) -> bool:
    return (map._frame if hasattr(map, "shape") else map._positions) is not None


def reference(map: Any) -> tuple[str | None, bool]:
    """The map's CRS, and whether its coordinates are degrees."""
    if not hasattr(map, "shape"):
        return map._crs, map._geographic
    return (None, False) if map._frame is None else (map._frame.crs, map._frame.geographic)


def coordinates(map: Any, nodes: Any) -> NDArray[np.float64]:
    """Where the nodes lie, in the map's own system. It must have one."""
    if hasattr(map, "shape"):
        return map._frame.to_world(nodes)
    return map._positions[map._pool.atlas.names.nodes(nodes, "nodes")]


def from_degrees(map: Any, points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Longitudes and latitudes in the map's own system."""
    crs, geographic = reference(map)
    if crs is None and not geographic:
        raise InputError(
            "the points are longitude and latitude, but the map has no CRS to place them by; "
            "if it is in degrees too, give --geographic"
        )
    return points if crs in (None, WGS84) else _reprojected(points, WGS84, crs)


def require_geojson(map: Any) -> None:
    if not has_coordinates(map):
        remedy = "write CSV or JSON instead" if hasattr(map, "shape") else "give it --positions"
        raise InputError(f"GeoJSON needs world coordinates, and this map has none; {remedy}")


def for_geojson(map: Any, nodes: Any) -> NDArray[np.float64]:
    """RFC 7946 fixes GeoJSON's system as longitude and latitude on WGS 84."""
    points = coordinates(map, nodes)
    crs, geographic = reference(map)
    if crs is None and not geographic:
        console.warn(
            "the map has no CRS, so the GeoJSON is in the map's own coordinates; "
            "in a GIS, give its layer the same CRS as the map"
        )
    elif crs not in (None, WGS84) and len(points):
        points = _reprojected(points[:, :2], crs, WGS84)
    return points.round(9)


def feature(kind: str, place: Any, properties: dict[str, Any]) -> dict[str, Any]:
    geometry = {"type": kind, "coordinates": place}
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def collection(features: list[dict[str, Any]]) -> dict[str, Any]:
    return {"type": "FeatureCollection", "features": features}


def line_string(map: Any, nodes: Any) -> list[list[float]]:
    points = for_geojson(map, nodes)
    if reference(map) != (None, False):
        # A step over the 180th meridian must not be drawn the long way round the globe.
        points[:, 0] = np.unwrap(points[:, 0], period=360)
    return points.tolist() * (2 if len(points) == 1 else 1)  # a line needs two positions


def geotiff(grid: Any, costs: NDArray[np.float64]) -> bytes:
    """One band that lies exactly over the grid, with NaN as nodata where the cost is infinite."""
    crs, geographic = reference(grid)
    with _rasterio("GeoTIFF") as rasterio, rasterio.MemoryFile() as memory:
        placing = {}
        if grid._frame is not None:
            transform = rasterio.Affine(*grid._frame.transform)
            placing = {"transform": transform, "crs": crs or (WGS84 if geographic else None)}
        height, width = costs.shape
        band = {"count": 1, "dtype": "float64", "nodata": np.nan, "compress": "deflate"}
        with memory.open("GTiff", width, height, bigtiff="if_safer", **band, **placing) as dataset:
            dataset.write(np.where(costs < np.inf, costs, np.nan), 1)
            dataset.set_band_description(1, "cost")
        return memory.read()


def _reprojected(points: NDArray[np.float64], source: Any, target: Any) -> NDArray[np.float64]:
    with _rasterio("converting between the map's CRS and degrees") as rasterio:
        moved = np.transpose(rasterio.warp.transform(source, target, *points.T))
    if not np.isfinite(moved).all():
        raise InputError("a point lies beyond the area that the map's CRS covers")
    return moved


@contextmanager
def _rasterio(purpose: str) -> Iterator[Any]:
    try:
        import rasterio
        import rasterio.warp
        from rasterio._err import CPLE_BaseError  # GDAL's errors, some of which arrive unwrapped
        from rasterio.errors import CRSError, NotGeoreferencedWarning, RasterioError
    except ImportError:
        raise MissingExtraError(
            f'{purpose} needs rasterio; run pip install ".[geo]" in the Leastway checkout'
        ) from None
    try:
        with (
            warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning),
            rasterio.Env(),
        ):
            yield rasterio
    except (RasterioError, CRSError, CPLE_BaseError) as error:
        raise InputError(f"{purpose} failed: {error}") from None
