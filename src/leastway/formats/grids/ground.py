"""The size on the ground of a raster's cells."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from leastway.formats.source import Source
from leastway.frame import Frame

# The WGS 84 ellipsoid. Other datums differ from it by far less than a grid's steps distort a route.
EQUATORIAL_RADIUS = 6_378_137.0
FLATTENING = 1 / 298.257223563
# Nobody maps ground in cells of a centimetre or less, but that much of a degree is a kilometre.
SURELY_DEGREES = 0.01


def cell_sizes(source: Source, frame: Frame, rows: int) -> tuple[Any, Any]:
    """Height and width in the CRS's unit or, for cells in degrees, in metres for each row."""
    a, b, _, d, e, f = frame.transform
    height, width = math.hypot(b, e), math.hypot(a, d)
    if not frame.geographic:
        if abs(a * b + d * e) > 1e-6 * height * width:
            raise source.error("the cells are skewed; warp the raster, or give spacing=")
        return height, width

    if b or d:
        raise source.error("the cells are in degrees and turned; warp the raster, or give spacing=")
    latitudes = f + e * (np.arange(rows) + 0.5)
    if (furthest := np.abs(latitudes).max()) > 90 + 1e-6:
        raise source.error(f"the raster reaches latitude {furthest:g}; give geographic=False")
    latitudes = np.radians(latitudes.clip(-90, 90))
    eccentricity_squared = FLATTENING * (2 - FLATTENING)
    bulge = 1 - eccentricity_squared * np.sin(latitudes) ** 2
    meridian_radius = EQUATORIAL_RADIUS * (1 - eccentricity_squared) / bulge**1.5
    parallel_radius = EQUATORIAL_RADIUS * np.cos(latitudes) / np.sqrt(bulge)
    return meridian_radius * math.radians(height), parallel_radius * math.radians(width)


def looks_geographic(source: Source, transform: Sequence[float], shape: Sequence[int]) -> bool:
    """Whether a raster that has no CRS, like most Esri ASCII files, is in degrees."""
    width, _, west, _, height, top = transform
    east, bottom = west + width * shape[1], top + height * shape[0]
    fits_the_globe = max(abs(top), abs(bottom)) <= 90.5 and -180.5 <= west < east <= 360.5
    starts_at_zero = west == 0 and min(abs(top), abs(bottom)) < 1e-9
    if not fits_the_globe or starts_at_zero:
        return False
    if width <= SURELY_DEGREES:
        return True
    if width < 1 or east - west == 360:
        raise source.error(
            f"there is no CRS, and cells of {width:g} could be degrees or a length; "
            "give geographic=True or geographic=False"
        )
    return False
