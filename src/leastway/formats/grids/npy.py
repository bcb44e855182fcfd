"""NumPy's .npy arrays, in two or three dimensions."""

from __future__ import annotations

import tokenize
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.formats.grids.meaning import Numbers, grid_of_numbers, raster_of_numbers
from leastway.formats.source import Source
from leastway.grid import Grid

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._rasters.raster import Raster


def read(source: Source, **options: Any) -> Grid:
    array = _array(source)
    if options.get("bounds") is None:
        source.check_shape(array.shape)
    return grid_of_numbers(source, array, **options)


def as_raster(source: Source, _: object) -> AbstractContextManager[Raster]:
    return nullcontext(raster_of_numbers(source, Numbers(_array(source), None, {})))


def _array(source: Source) -> NDArray[Any]:
    source.require_unpacked()
    try:
        # Mapping the file allocates nothing for a false header, and never unpickles.
        with np.errstate(over="raise"):
            array = np.lib.format.open_memmap(source.path, mode="r")
    except (ValueError, TypeError, ArithmeticError, SyntaxError, tokenize.TokenError) as error:
        raise source.error(f"this is not a whole .npy array of numbers: {error}") from None
    if array.ndim not in (2, 3) or array.dtype.kind not in "biuf":
        raise source.error(
            "a map is a 2-D or 3-D array of real numbers, "
            f"but this one has the shape {array.shape} and the type {array.dtype}"
        )
    if (rest := source.size - array.offset - array.nbytes) > 0:
        source.warn(f"{rest:,} bytes after the first array are left out; save one array a file")
    return np.asarray(array)
