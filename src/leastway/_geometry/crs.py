"""Coordinate reference systems, through pyproj. Leastway holds each one whole, as text."""

from __future__ import annotations

import ast
import math
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._checks import brief
from leastway._geometry.axes import plain
from leastway.errors import (
    InputError,
    InputTypeError,
    MissingExtraError,
    OutsideError,
    install_advice,
    missing_extra,
    warn,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray

WGS84 = "EPSG:4326"
# The one system that must be known without pyproj, as OSMnx and GDAL write it.
_SPELLINGS_OF_WGS84 = (
    r"(urn:ogc:def:crs:)?(epsg:+4326|ogc:[\d.:]*crs84)"
    r"|(?=.*\+proj=(longlat|latlong))(\s*\+(proj=\w+|(datum|ellps)=wgs84|no_defs|type=crs"
    r"|towgs84=[0,]+))+"
    r'|geogcr?s\["(gcs_)?wgs[ _](19)?84".*'
)


class Globe(NamedTuple):
    """An ellipsoid in metres, and the degrees in one unit of longitude or latitude."""

    radius: float
    flattening: float
    degrees: float


EARTH = Globe(6_378_137.0, 1 / 298.257223563, 1.0)


def read_crs(crs: Any) -> tuple[str | None, bool]:
    """A CRS as text that loses nothing of it, and whether it is in longitude and latitude."""
    if crs is None or (hasattr(crs, "to_wkt") and not crs):  # rasterio has an empty one
        return None, False
    text = _as_text(crs)
    if text.upper() == WGS84:
        return WGS84, True
    try:
        with _pyproj(f"reading the CRS {brief(text)}") as pyproj:
            system = _system(pyproj, text)
            if system.equals(WGS84, ignore_axis_order=True):
                return WGS84, True
    except MissingExtraError:
        if re.fullmatch(_SPELLINGS_OF_WGS84, text, re.IGNORECASE | re.DOTALL):
            return WGS84, True
        geographic = bool(getattr(crs, "is_geographic", False))
        meaning = "degrees on WGS 84" if geographic else "lengths, not degrees"
        warn(
            f"without pyproj the CRS {brief(text)} is taken to be in {meaning}; "
            f"to have it looked up, {install_advice('geo')}"
        )
        return text, geographic
    # PROJ settles for a part of a name: "Pulkovo" finds Pulkovo 1995, and not 1942.
    if not re.search(r"[:=\[]", text) and plain(text) != plain(system.name):
        raise InputError(
            f"{brief(text)} is not a CRS's full name; give a code, such as "
            f"{brief(system.to_string())} for {system.name}"
        )
    code = system.to_authority(min_confidence=100)
    return ":".join(code) if code else text, bool(system.is_geographic)


def stated_crs(crs: Any, what: str) -> tuple[str | None, bool]:
    """`read_crs` for what a graph says of itself, which its paths can do without."""
    try:
        return read_crs(None if crs == "" else crs)
    except (InputError, InputTypeError) as error:
        warn(f"{what} is left out, and the positions are taken as lengths: {error}")
        return None, False


def globe_of(crs: str | None) -> Globe:
    """What a map's longitudes and latitudes are measured on: WGS 84, unless its CRS says else."""
    if crs not in (None, WGS84):
        with suppress(MissingExtraError, InputError), _pyproj("measuring") as pyproj:
            if (system := _system(pyproj, crs)).is_geographic:
                radius, polar = system.ellipsoid.semi_major_metre, system.ellipsoid.semi_minor_metre
                degrees = round(math.degrees(system.axis_info[0].unit_conversion_factor), 12)
                return Globe(radius, 1 - polar / radius, degrees)
    return EARTH


def metres_per_unit(crs: str) -> float:
    """Of a CRS that is not in longitude and latitude."""
    with _pyproj("measuring") as pyproj:
        axes = _system(pyproj, crs).axis_info
        return float(axes[0].unit_conversion_factor) if axes else 1.0


def height_unit(crs: str) -> float | None:
    """In metres, if the CRS has a vertical axis."""
    with _pyproj("measuring") as pyproj:
        axes = [axis for axis in _system(pyproj, crs).axis_info if axis.direction == "up"]
        return float(axes[0].unit_conversion_factor) if axes else None


def are_alike(one: str, other: str) -> bool:
    """Whether x and y mean the same in both, whatever they say of heights."""
    if one == other:
        return True
    with _pyproj("comparing two reference systems") as pyproj:
        flat = [_system(pyproj, crs).to_2d() for crs in (one, other)]
        first, second = (system.source_crs if system.is_bound else system for system in flat)
        # A .prj has no axis order, and names of its own.
        return bool(first.equals(second, ignore_axis_order=True)) or (
            first.to_authority() == (second.to_authority() or ())
        )


def crs_of_cf(attributes: Mapping[str, Any]) -> Any:
    with _pyproj("reading the grid mapping") as pyproj:
        try:
            return pyproj.CRS.from_cf(dict(attributes))
        except KeyError as error:
            raise InputError(f"the grid mapping lacks {error}; give crs=") from None


def cf_attributes(crs: str) -> dict[str, Any]:
    """The CRS as a grid mapping of the CF conventions, which xarray and NetCDF follow."""
    with _pyproj("writing the CRS") as pyproj, warnings.catch_warnings(action="ignore"):
        system = _system(pyproj, crs)  # what CF's own attributes lose, the WKT among them keeps
        with suppress(KeyError):
            return dict(system.to_cf())
        return {"crs_wkt": system.to_wkt()}


def lonlat_of(crs: str) -> str:
    """The system that plain longitudes and latitudes are in: WGS 84, or another planet's own."""
    if crs != WGS84:
        with _pyproj("converting between the map's CRS and degrees") as pyproj:
            system = _system(pyproj, crs)
            radius = system.ellipsoid.semi_major_metre if system.ellipsoid else EARTH.radius
            if abs(radius / EARTH.radius - 1) > 0.01:
                return str(system.geodetic_crs.to_wkt())
    return WGS84


def reprojected(
    points: NDArray[np.float64], source: str, target: str, wraps: bool = True
) -> NDArray[np.float64]:
    """Rows of (x, y) or (longitude, latitude), whatever order the systems give their axes.

    A point that the systems do not cover becomes infinite. Unless it `wraps`, a longitude may lie
    beyond 180.
    """
    if source == target or not len(points):
        return points
    moved = points.copy()
    with _pyproj("converting between two reference systems") as pyproj:
        transformer = _transformer(pyproj, source, target, wraps)
        moved[:, :2] = np.transpose(transformer.transform(*points[:, :2].T.tolist()))
    return moved


def require_covered(points: NDArray[np.float64], moved: NDArray[np.float64]) -> None:
    """Refuse the first of the points that `reprojected` could not move."""
    if not (is_covered := np.isfinite(moved).all(axis=1)).all():
        point = tuple(points[is_covered.argmin()].tolist())
        raise OutsideError(f"{point} lies beyond the area that the map's CRS covers")


def _as_text(crs: Any) -> str:
    if hasattr(crs, "to_wkt"):  # rasterio's to_string() would settle for a near match
        return str(crs.to_wkt())
    if isinstance(crs, str) and crs.lstrip().startswith("{'") and len(crs) < 2000:
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            crs = ast.literal_eval(crs.strip())  # early OSMnx saved a dict of PROJ's settings
    if isinstance(crs, dict):
        settings = ((key, value) for key, value in crs.items() if value is not False)
        crs = " ".join(f"+{key}" if value is True else f"+{key}={value}" for key, value in settings)
    if isinstance(crs, int | np.integer) and not isinstance(crs, bool):
        crs = str(crs)
    if not isinstance(crs, str):
        raise InputTypeError(
            f"crs must be an EPSG code, text or a CRS of rasterio or pyproj, not {brief(crs)}"
        )
    text = re.sub(r"^\+init=(\w+:\d+)( \+(no_defs|type=crs))*$", r"\1", crs.strip())
    return f"EPSG:{text}" if text.isdecimal() else text


@lru_cache(maxsize=32)
def _system(pyproj: Any, text: str) -> Any:
    return pyproj.CRS(text)


@lru_cache(maxsize=32)
def _transformer(pyproj: Any, source: str, target: str, wraps: bool) -> Any:
    """Choosing among a datum's transformations takes many milliseconds."""
    return pyproj.Transformer.from_crs(source, target, always_xy=True, force_over=not wraps)


@contextmanager
def _pyproj(purpose: str) -> Iterator[Any]:
    try:
        import pyproj
    except ImportError:
        raise missing_extra(f"{purpose} needs pyproj", "geo") from None
    try:
        yield pyproj
    except (pyproj.exceptions.ProjError, UnicodeError) as error:
        raise InputError(f"{purpose} failed: {error}") from None
