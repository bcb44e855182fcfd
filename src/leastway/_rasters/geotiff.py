"""Writes a field as a GeoTIFF."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._files import name_of, replacing
from leastway._geometry.crs import WGS84
from leastway._rasters.gdal import guarded_rasterio, local_name
from leastway.errors import FileError, InputError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.frame import Frame

_TILE = 256
_LAYOUT = {
    "count": 2,
    "dtype": "float64",  # a GeoTIFF has one type and one nodata value for all of its bands
    "nodata": np.nan,
    "interleave": "band",
    "compress": "deflate",
    "zlevel": 1,
    "bigtiff": "if_safer",
}
_TILED = {"tiled": True, "blockxsize": _TILE, "blockysize": _TILE}


def write_field(
    file: str | os.PathLike[str],
    costs: NDArray[np.float64],
    owner: NDArray[np.intc],
    frame: Frame | None,
    layout: str | None,
) -> None:
    """The bands "cost" and "owner", which lie exactly over the grid."""
    name = _checked_name(file, costs.ndim, layout)
    options = _LAYOUT | (_TILED if min(costs.shape) > _TILE else {})
    crs = frame and (frame.crs or (WGS84 if frame.geographic else None))
    with (
        replacing(name) as draft,
        guarded_rasterio(
            "saving a field needs",
            lambda error: FileError(f"{name}: cannot be written: {error}"),
            GDAL_PAM_ENABLED="NO",  # a second file, named after the draft, would be left behind
            GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR",
            GDAL_CACHEMAX=32 << 20,
        ) as rasterio,
    ):
        if frame is not None:
            options |= {"transform": rasterio.Affine(*frame.transform), "crs": crs}
        path, (height, width) = local_name(draft.name), costs.shape
        with rasterio.open(path, "w", "GTiff", width, height, **options) as dataset:
            dataset.descriptions = "cost", "owner"
            for band, window, values in _pieces(costs, owner):
                dataset.write(values, band, window=window)
        # GDAL writes much as it closes the file, and rasterio does not tell of a full disk then.
        with rasterio.open(path, driver="GTiff") as written:
            for band, window, values in _pieces(costs, owner):
                if not np.array_equal(written.read(band, window=window), values, equal_nan=True):
                    raise FileError(f"{name}: cannot be written whole; is the disk full?")
            if crs and not written.crs:
                warn("a GeoTIFF cannot hold this map's CRS; in a GIS, give its layer that CRS")
    # As GDAL does: a GIS would lay an earlier raster's statistics and overviews over this one.
    for suffix in (".aux.xml", ".ovr", ".msk"):
        with suppress(OSError):
            os.unlink(os.path.expanduser(name) + suffix)


def _checked_name(file: str | os.PathLike[str], ndim: int, layout: str | None) -> str:
    name = name_of(file)
    if layout is not None or ndim != 2:
        raise InputError(
            "a GeoTIFF holds a 2-D grid of rectangles, and this field is "
            f"{'on hexes' if layout else 'in 3-D'}; use field.to_xarray() or field.costs"
        )
    if not name.lower().endswith((".tif", ".tiff")):
        raise InputError(
            f"{name}: a field is saved as a GeoTIFF, so the name must end in .tif or .tiff; "
            "for other formats use field.to_xarray(), and to keep its paths pickle it"
        )
    return name


def _pieces(
    costs: NDArray[np.float64], owner: NDArray[np.intc]
) -> Iterator[tuple[int, Any, NDArray[np.float64]]]:
    """Each band's number, with a window of whole tiles and the values in it."""
    height, width = costs.shape
    step = _TILE * max(1, 2048 // width)
    bands: tuple[NDArray[Any], ...] = costs, owner
    for band, values in enumerate(bands, 1):
        for top in range(0, height, step):
            rows = slice(top, min(top + step, height))
            piece = np.where(costs[rows] < np.inf, values[rows], np.nan)
            yield band, ((top, rows.stop), (0, width)), piece
