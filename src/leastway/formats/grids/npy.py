"""NumPy's .npy arrays, in two or three dimensions."""

import tokenize
from typing import Any

import numpy as np

from leastway.formats.grids.meaning import grid_of_numbers
from leastway.formats.source import Source
from leastway.grid import Grid


def read(source: Source, **options: Any) -> Grid:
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
    source.check_shape(array.shape)
    if (rest := source.size - array.offset - array.nbytes) > 0:
        source.warn(f"{rest:,} bytes after the first array are left out; save one array a file")
    return grid_of_numbers(source, np.asarray(array), **options)
