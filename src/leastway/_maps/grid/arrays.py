"""Takes what a user gives for a grid's cells as an array, or says what is wrong with it."""

from __future__ import annotations

import math
from collections.abc import Container
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays
from leastway._core.grid.lattice import padded_shape
from leastway.errors import InputError, InputTypeError, TooLargeError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

MOST_CELLS = 2_000_000_000  # with the border; node numbers are 32-bit
CELLS_IN_A_BAND = 2**16
_NODATA = ("_FillValue", "missing_value", "nodata", "nodatavals", "fill_value")


def as_array(source: Any, name: str, dtype: Any = None) -> NDArray[Any]:
    """A 2-D or 3-D array that is neither empty nor too large; masked, if `source` is."""
    try:
        array = _arrays.with_mask(source, dtype)
    except TypeError as error:
        raise InputTypeError(f"{name} must be an array: {error}") from None
    except ValueError:
        raise InputError(_ragged(source, name)) from None
    if array.dtype == object and array.size and isinstance(array.flat[0], list | np.ndarray):
        raise InputError(_ragged(source, name))
    if array.ndim not in (2, 3):
        raise InputError(f"{name} must be 2-D or 3-D, but has shape {array.shape}")
    if array.size == 0:
        raise InputError(f"{name} has no cells: its shape is {array.shape}")
    if math.prod(padded_shape(array.shape)) > MOST_CELLS:
        raise TooLargeError(
            f"{name} has shape {array.shape}; a grid holds at most {MOST_CELLS:,} cells, "
            "counting a border round it"
        )
    return array


def real_array(source: Any, name: str) -> NDArray[Any]:
    if isinstance(source, list | tuple) and source and isinstance(source[0], str):
        raise InputTypeError(f"{name} must hold numbers; rows of text go in tiles=, with a legend=")
    array = as_array(source, name)
    if array.dtype.kind in "US":  # NumPy has turned the numbers beside some text into text too
        array = as_array(source, name, object)

    def place(at: int) -> str:
        return f"{name} at {tuple(map(int, np.unravel_index(at, array.shape)))}"

    array = _arrays.real_numbers(array, place)
    # As walls, nodata is a wall already unless it is 0, and then it stands for free ground.
    return array if name == "walls" else without_nodata(array, source, name)


def without_nodata(
    array: NDArray[Any], source: Any, name: str, kept: Container[Any] = ()
) -> NDArray[Any]:
    """The array, masked where it holds what the attributes of an xarray `source` call nodata."""
    attributes = getattr(source, "attrs", None)
    if not attributes or array.dtype.kind not in "iuf":
        return array
    if (attributes.get("scale_factor", 1), attributes.get("add_offset", 0)) != (1, 0):
        warn(
            f"{name} has a scale_factor or add_offset that has not been applied, and its numbers "
            "are used as they stand; open the file with mask_and_scale=True"
        )
    for key in _NODATA:
        for value in np.ravel(attributes.get(key, ())).tolist():
            if isinstance(value, int | float) and value == value and value not in kept:
                with np.errstate(over="ignore"):
                    value = array.dtype.type(value) if array.dtype.kind == "f" else value
                array = np.ma.masked_where(array == value, array, copy=False)
    return array


def bands(array: NDArray[Any]) -> list[slice]:
    """Runs of rows, each small enough to stay in the processor's cache over several passes."""
    height = len(array)
    step = max(CELLS_IN_A_BAND * height // max(array.size, 1), 1)
    return [slice(first, min(first + step, height)) for first in range(0, height, step)]


def fits_float32(costs: NDArray[Any]) -> bool:
    if costs.dtype.itemsize <= 2 or (costs.dtype.kind, costs.dtype.itemsize) == ("f", 4):
        return True
    with np.errstate(over="ignore", invalid="ignore"):
        parts = [costs[rows] for rows in bands(costs)] if costs.ndim else [costs]
        return all(((part.astype(np.float32) == part) | (part != part)).all() for part in parts)


def _ragged(source: Any, name: str) -> str:
    """Says where nested lists first stop being a box."""
    level = [(name, source)]
    while level:
        sizes = [
            len(item) if hasattr(item, "__len__") and not isinstance(item, str) else None
            for _, item in level
        ]
        for (place, _), size in zip(level, sizes, strict=True):
            if size != sizes[0]:
                first, other = (
                    "is not a row" if n is None else f"has length {n}" for n in (sizes[0], size)
                )
                return f"the rows are ragged: {level[0][0]} {first}, but {place} {other}"
        if sizes[0] is None:
            break
        level = [(f"{place}[{at}]", part) for place, item in level for at, part in enumerate(item)]
    return f"{name} must be nested lists of equal length, or an array"
