"""GeoTIFF, with its nodata, masks and the files beside it."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.errors import InputError
from leastway.formats.rasters.raster import Raster, grid_of, opened
from leastway.formats.source import MAX_PIXELS, Source

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.grid import Grid


def read(source: Source, *, band: int | None = None, **options: Any) -> Grid:
    source.require_unpacked()
    # Files beside a raster may give its CRS, transform and nodata, so they are consulted for those.
    with opened(source, source.path, "GTiff", alone=False) as dataset:
        source.check_shape(dataset.shape, MAX_PIXELS)
        band = _band(source, dataset, band)
        transform, crs, nodata = dataset.transform, dataset.crs, dataset.nodatavals[band - 1]
        scale, offset = dataset.scales[band - 1], dataset.offsets[band - 1]
        is_unplaced = transform.is_identity and options.get("transform") is None
        if is_unplaced and (dataset.gcps[0] or dataset.rpcs):
            source.warn(
                "control points or a camera model place this raster, and they are "
                "not read, so lengths count in cells; warp the raster, or give transform="
            )
        if (pages := len(dataset.subdatasets)) > 1:
            source.warn(f"only the first of its {pages:,} pages is read; save that alone")
    cells, missing = _cells(source, band, nodata)
    if (scale, offset) != (1, 0):
        cells = cells * np.float64(scale) + offset

    has_meaning = options.get("values") is not None or options.get("legend") is not None
    if is_unplaced and not has_meaning and _is_two_toned(cells):
        raise source.error(
            "this looks like a picture, not a cost raster; give format='image', or values='costs'"
        )
    return grid_of(source, Raster(cells, missing, transform, crs), **options)


def _band(source: Source, dataset: Any, band: object) -> int:
    if band is None:
        bands = [n for n, use in enumerate(dataset.colorinterp, 1) if use.name != "alpha"]
        if len(bands) != 1:
            raise source.error(
                f"there are {dataset.count} bands; choose one with band=, counting from 1, "
                "or give format='image' for a picture"
            )
        return bands[0]
    if not isinstance(band, int | np.integer) or not 1 <= band <= dataset.count:
        raise InputError(f"band must be from 1 to {dataset.count}, not {band!r}")
    return int(band)


def _cells(
    source: Source, band: int, nodata: float | None
) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """A band's values, and where it has none."""
    # Asked for a mask, GDAL opens neighbouring files with any driver, so it is shown none.
    with opened(source, source.path, "GTiff", alone=True) as dataset:
        if "complex" in dataset.dtypes[band - 1]:
            raise source.error("the cells are complex numbers, which cannot be costs")
        cells = dataset.read(band)
        masks = []
        if [flag.name for flag in dataset.mask_flag_enums[band - 1]] != ["all_valid"]:
            masks.append(dataset.read_masks(band) == 0)
        if nodata is not None and nodata != dataset.nodatavals[band - 1]:
            with np.errstate(over="ignore"):
                masks.append(cells == nodata)
    if os.path.isfile(mask_file := Path(f"{source.path}.msk")):
        with opened(Source(mask_file), mask_file, "GTiff", alone=True) as dataset:
            if dataset.shape != cells.shape:
                raise source.error(f"the mask {mask_file} has another size than the raster")
            masks.append(dataset.read(min(band, dataset.count)) == 0)
    if cells.dtype.kind == "f":
        masks.append(np.isnan(cells))
    for mask in masks[1:]:
        masks[0] |= mask
    return cells, masks[0] if masks and masks[0].any() else None


def _is_two_toned(cells: NDArray[Any]) -> bool:
    black = cells.size - np.count_nonzero(cells)
    return bool(cells.dtype == np.uint8 and 0 < black == np.count_nonzero(cells != cells.max()))
