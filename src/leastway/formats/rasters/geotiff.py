"""GeoTIFF, which is read where it lies, with the files beside it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._rasters.keywords import grid_keywords
from leastway._rasters.raster import Raster, Window
from leastway.formats.rasters.bands import raster_of
from leastway.formats.rasters.folders import set_apart
from leastway.formats.rasters.opening import opened
from leastway.formats.source import Source
from leastway.grid import Grid

if TYPE_CHECKING:
    from numpy.typing import NDArray


def read(source: Source, **options: Any) -> Grid:
    with as_raster(source, options) as raster:
        return Grid(**grid_keywords(raster, options))


@contextmanager
def as_raster(given: Source, options: Mapping[str, Any] | None) -> Iterator[Raster]:
    needs_folder = given.packing or _has_false_aux(given)
    # Files beside a raster may give its CRS, transform and nodata, so they are consulted for those.
    with (
        set_apart(given) if needs_folder else nullcontext(given) as source,
        opened(source, source.path, ["GTiff"], alone=False) as dataset,
    ):
        raster = raster_of(source, dataset, options)
        if (pages := len(dataset.subdatasets)) > 1:
            source.warn(f"only the first of its {pages:,} pages is read; save that alone")

        def read_unless_a_picture(window: Window) -> NDArray[Any]:
            if _is_two_toned(np.asarray(cells := raster.read(window))):
                raise source.error(
                    "this looks like a picture, not a cost raster; give format='image', or "
                    "values='costs'"
                )
            return cells

        may_be_a_picture = (
            options is not None
            and all(options.get(name) is None for name in ("values", "legend", "transform"))
            and (raster.transform, raster.scale, raster.offset) == (None, 1, 0)
        )
        yield raster._replace(read=read_unless_a_picture) if may_be_a_picture else raster


def _has_false_aux(source: Source) -> bool:
    """Whether an .aux file beside the raster is not a true Imagine file, and so is unsafe.

    GDAL offers that file to every driver. A true one has a zero byte after its signature, where the
    drivers for text formats, such as VRT, stop looking for theirs.
    """
    for start, suffix in product((source.path.stem, source.path.name), (".aux", ".AUX")):
        if os.path.isfile(path := source.path.with_name(start + suffix)):
            with path.open("rb") as stream:
                if stream.read(16) != b"EHFA_HEADER_TAG\0":
                    return True
    return False


def _is_two_toned(cells: NDArray[Any]) -> bool:
    black = cells.size - np.count_nonzero(cells)
    return bool(cells.dtype == np.uint8 and 0 < black == np.count_nonzero(cells != cells.max()))
