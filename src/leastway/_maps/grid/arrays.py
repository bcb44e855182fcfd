"""Takes what a user gives for a grid's cells as an array, or says what is wrong with it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._core.grid.lattice import padded_shape
from leastway.errors import InputError, InputTypeError, TooLargeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

MOST_CELLS = 2_000_000_000  # with the border; node numbers are 32-bit


def as_array(source: Any, name: str, dtype: Any = None) -> NDArray[Any]:
    """A 2-D or 3-D array that is neither empty nor too large; masked, if `source` is."""
    try:
        is_masked = isinstance(source, np.ndarray) and hasattr(source, "mask")
        array = source if is_masked else np.asarray(source, dtype)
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
    if array.dtype.kind in "biuf":
        return array
    items = np.asarray(source, object)
    numbers = np.empty(items.shape)
    for cell, item in np.ndenumerate(items):
        numbers[cell] = _checks.real(item, f"{name} at {cell}")
    return numbers


def fits_float32(costs: NDArray[Any]) -> bool:
    if costs.dtype.itemsize <= 2 or (costs.dtype.kind, costs.dtype.itemsize) == ("f", 4):
        return True
    with np.errstate(over="ignore", invalid="ignore"):
        # The first row settles most cases, without a pass over the whole.
        parts = (costs[:1], costs) if costs.ndim else (costs,)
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
