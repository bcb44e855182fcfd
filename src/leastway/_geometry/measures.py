"""What a grid's place in the world implies: its cells' size, and whether it goes round a globe."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from leastway._geometry.crs import globe_of, lonlat_of, reprojected
from leastway.errors import InputError, LeastwayError, warn
from leastway.frame import Frame


def measured(
    frame: Frame,
    shape: tuple[int, ...],
    spacing: Any,
    wrap: Any,
    if_not_degrees: str = "is its crs right?",
) -> tuple[Any, Any]:
    """`spacing` and `wrap`, each as the frame implies it if it is None."""
    sizes = _cell_sizes(frame, shape[0], if_not_degrees) if spacing is None else spacing
    if wrap is not None:
        return sizes, wrap
    overlap = _overlap(frame, shape)
    # Grids with cells of one size offer straight legs, which wrapping would take from them.
    if frame.geographic and spacing is None and abs(overlap) < 0.5:
        return sizes, (False, True)
    if overlap > -0.5:
        repeats = f", and repeats {overlap:.0f} of its columns" if overlap >= 0.5 else ""
        warn(
            f"the map goes all round the globe{repeats}, but no path crosses its east and west "
            "edges; wrap=(False, True) joins them, and wrap=False keeps them apart"
        )
    return sizes, False


def _overlap(frame: Frame, shape: tuple[int, ...]) -> float:
    """The columns beyond one turn round the globe; negative if the grid falls short of that."""
    a, b, _, d, _, _ = frame.transform
    if b or d or shape[1] < 3:
        return -math.inf
    if frame.geographic:
        return shape[1] - 360 / globe_of(frame.crs).degrees / abs(a)
    if frame.crs is not None and abs(a) * shape[1] > 1e6:
        # Only a cylindrical projection has the same width in degrees in every cell.
        cells = [(row, col) for row in (0, shape[0] // 2) for col in (0, 1, shape[1] - 2)]
        with suppress(LeastwayError), np.errstate(invalid="ignore"):
            west, east = (
                reprojected(frame.to_world(np.add(cells, side)), frame.crs, lonlat_of(frame.crs))
                for side in ((0, 0), (0, 1))
            )
            widths = np.abs(((east - west)[:, 0] + 180) % 360 - 180)
            if widths[0] > 0 and np.allclose(widths, widths[0]):
                return float(shape[1] - 360 / widths[0])
    return -math.inf


def _cell_sizes(frame: Frame, rows: int, if_not_degrees: str) -> tuple[Any, Any]:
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
    radius, flattening, degrees = globe_of(frame.crs)
    latitudes = (f + e * (np.arange(rows) + 0.5)) * degrees
    if (furthest := np.abs(latitudes).max()) > 90 + 1e-6:
        raise InputError(f"the raster reaches latitude {furthest:g}; {if_not_degrees}")
    latitudes = np.radians(latitudes.clip(-90, 90))
    eccentricity_squared = flattening * (2 - flattening)
    bulge = 1 - eccentricity_squared * np.sin(latitudes) ** 2
    meridian_radius = radius * (1 - eccentricity_squared) / bulge**1.5
    parallel_radius = radius * np.cos(latitudes) / np.sqrt(bulge)
    height, width = math.radians(height * degrees), math.radians(width * degrees)
    return meridian_radius * height, parallel_radius * width
