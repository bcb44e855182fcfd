"""Coordinate reference systems, through pyproj. Leastway holds each one as text."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._checks import brief
from leastway.errors import InputError, InputTypeError, MissingExtraError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

WGS84 = "EPSG:4326"
_INSTALL = 'run pip install ".[geo]" in the Leastway checkout'


class Georeferenced(NamedTuple):
    """What a reader gives a graph as `positions=`, if its source says what system they are in."""

    positions: Any
    crs: str | None


def read_crs(crs: Any) -> tuple[str | None, bool]:
    """A `crs=` as text, and whether its coordinates are longitude and latitude."""
    if crs is None:
        return None, False
    if hasattr(crs, "is_geographic") and hasattr(crs, "to_string"):  # rasterio's or pyproj's
        return _described(crs)
    if isinstance(crs, int | np.integer) and not isinstance(crs, bool):
        crs = f"EPSG:{crs}"
    if not isinstance(crs, str):
        raise InputTypeError(
            f"crs must be an EPSG code, text or a CRS of rasterio or pyproj, not {brief(crs)}"
        )
    text = f"EPSG:{crs.strip()}" if crs.strip().isdecimal() else crs.strip()
    if text.upper() == WGS84:
        return WGS84, True
    try:
        with _pyproj(f"reading the CRS {brief(crs)}") as pyproj:
            system = pyproj.CRS(text)
    except MissingExtraError:
        warn(
            f"without pyproj the CRS {brief(crs)} is taken to be in lengths, not degrees; "
            f"to have it looked up, {_INSTALL}"
        )
        return text, False
    return _described(system)


def _described(system: Any) -> tuple[str | None, bool]:
    if system.is_geographic and 'UNIT["grad' in system.to_wkt():
        warn("the CRS is in grads, which are taken for degrees; for true lengths give spacing=")
    return system.to_string() or None, bool(system.is_geographic)


def reprojected(points: NDArray[np.float64], source: str, target: str) -> NDArray[np.float64]:
    """Rows of (x, y) or (longitude, latitude), whatever order the systems give their axes."""
    if source == target or not len(points):
        return points
    with _pyproj("converting between the map's CRS and degrees") as pyproj:
        transformer = pyproj.Transformer.from_crs(source, target, always_xy=True)
        moved = np.transpose(transformer.transform(points[:, 0].tolist(), points[:, 1].tolist()))
    if not np.isfinite(moved).all():
        raise InputError("a point lies beyond the area that the map's CRS covers")
    return moved


@contextmanager
def _pyproj(purpose: str) -> Iterator[Any]:
    try:
        import pyproj
    except ImportError:
        raise MissingExtraError(f"{purpose} needs pyproj; {_INSTALL}") from None
    try:
        yield pyproj
    except (pyproj.exceptions.ProjError, UnicodeError) as error:
        raise InputError(f"{purpose} failed: {error}") from None
