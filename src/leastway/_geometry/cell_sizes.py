"""The size on the ground of a raster's cells."""

import math
from typing import Any

import numpy as np

from leastway.errors import InputError
from leastway.frame import Frame

# The WGS 84 ellipsoid. Other datums differ from it by far less than a grid's steps distort a route.
EQUATORIAL_RADIUS = 6_378_137.0
FLATTENING = 1 / 298.257223563


def cell_sizes(
    frame: Frame, rows: int, if_not_degrees: str = "is its crs right?"
) -> tuple[Any, Any]:
    """Height and width in the CRS's unit or, for cells in degrees, in metres for each row."""
    a, b, _, d, e, f = frame.transform
    height, width = math.hypot(b, e), math.hypot(a, d)
    if not frame.geographic:
        if abs(a * b + d * e) > 1e-6 * height * width:
            raise InputError("the cells are skewed; warp the raster, or give spacing=")
        # Square cells often differ in their last bits, when worked out from bounds.
        return width if math.isclose(height, width) else height, width

    if b or d:
        raise InputError("the cells are in degrees and turned; warp the raster, or give spacing=")
    latitudes = f + e * (np.arange(rows) + 0.5)
    if (furthest := np.abs(latitudes).max()) > 90 + 1e-6:
        raise InputError(f"the raster reaches latitude {furthest:g}; {if_not_degrees}")
    latitudes = np.radians(latitudes.clip(-90, 90))
    eccentricity_squared = FLATTENING * (2 - FLATTENING)
    bulge = 1 - eccentricity_squared * np.sin(latitudes) ** 2
    meridian_radius = EQUATORIAL_RADIUS * (1 - eccentricity_squared) / bulge**1.5
    parallel_radius = EQUATORIAL_RADIUS * np.cos(latitudes) / np.sqrt(bulge)
    return meridian_radius * math.radians(height), parallel_radius * math.radians(width)
