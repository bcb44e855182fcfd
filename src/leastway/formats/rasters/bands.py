"""One band of a dataset that GDAL has opened, with its nodata, its masks and its place."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._rasters.raster import Raster, Window, checked_band, shape_of
from leastway.formats.rasters.folders import mask_of
from leastway.formats.rasters.opening import guarded, opened, transform_of
from leastway.formats.rasters.text_grids import check_surfer
from leastway.formats.source import MAX_PIXELS, Source

if TYPE_CHECKING:
    from numpy.typing import NDArray


def raster_of(source: Source, dataset: Any, options: Mapping[str, Any] | None) -> Raster:
    """The band, which can be read while the dataset is open. `options` is None for friction."""
    band = _band(source, dataset, options)
    if "complex" in dataset.dtypes[band - 1]:
        raise source.error("the cells are complex numbers, which cannot be costs")
    transform, nodata = transform_of(dataset), dataset.nodatavals[band - 1]
    is_unplaced = transform is None and (options or {}).get("transform") is None
    if is_unplaced and (dataset.gcps[0] or dataset.rpcs or dataset.tags(ns="GEOLOCATION")):
        source.warn(
            "control points, uneven coordinates or a camera model place this raster, and they are "
            "not read, so lengths count in cells; warp the raster, or give transform="
        )

    def read(window: Window) -> NDArray[Any]:
        source.check_shape(shape_of(window), MAX_PIXELS)
        size = np.dtype(dataset.dtypes[band - 1]).itemsize + 2
        _checks.room_for(size * int(np.prod(shape_of(window))), "this raster")
        if dataset.driver == "GSAG":  # after the limits, since it reads the whole file
            check_surfer(source, dataset)
        with guarded(source, "a raster", alone=False):  # friction is read within another's guard
            return _cells(source, dataset, band, tuple((part.start, part.stop) for part in window))

    return Raster(
        dataset.shape,
        read,
        transform,
        dataset.crs,
        nodata=() if nodata is None else (nodata,),
        scale=dataset.scales[band - 1],
        offset=dataset.offsets[band - 1],
        unit=dataset.units[band - 1],
        error=source.error,
    )


def _band(source: Source, dataset: Any, options: Mapping[str, Any] | None) -> int:
    if (band := (options or {}).get("band")) is None:
        bands = [n for n, use in enumerate(dataset.colorinterp, 1) if use.name != "alpha"]
        if len(bands) == 1 or dataset.descriptions == ("cost", "owner"):  # a saved field
            return bands[0]
        advice = "choose one with band=, counting from 1, or give format='image' for a picture"
        raise source.error(
            f"there are {dataset.count} bands; "
            + ("friction must have one" if options is None else advice)
        )
    return checked_band(band, dataset.count)


def _cells(source: Source, dataset: Any, band: int, window: Any) -> NDArray[Any]:
    """The cells of the window, masked where the raster or its .msk file says so.

    While it reads cells, GDAL opens any mask or overview beside a raster with any driver. So a TIFF
    is opened again with its neighbours hidden. Other formats are in a folder of their own.
    """
    masks = []
    is_tiff = dataset.driver == "GTiff"
    with opened(source, source.path, ["GTiff"], True) if is_tiff else nullcontext(dataset) as alone:
        if alone.tags(ns="OVERVIEWS"):
            raise source.error("it names another file as its overview, which is not opened")
        cells = alone.read(band, window=window)
        if "per_dataset" in [flag.name for flag in alone.mask_flag_enums[band - 1]]:
            masks.append(alone.read_masks(band, window=window) == 0)
    if os.path.isfile(file := mask_of(source)):
        with opened(source, file, ["GTiff"], alone=True) as mask:
            if mask.shape != dataset.shape or mask.tags(ns="OVERVIEWS"):
                raise source.error("the .msk file beside it is not a mask of its size")
            masks.append(mask.read(min(band, mask.count), window=window) == 0)
    return np.ma.array(cells, mask=np.logical_or.reduce(masks)) if masks else cells
