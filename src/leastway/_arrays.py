"""Takes the columns and arrays of any library through NumPy's array protocol."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from numpy.typing import NDArray


def is_array(values: Any) -> bool:
    return hasattr(values, "__array__") or hasattr(values, "__array_interface__")


def is_collection(value: Any) -> bool:
    return np.iterable(value) or (is_array(value) and np.ndim(value) > 0)


def is_missing(item: Any) -> bool:
    """Whether it is pandas' NA or NaT."""
    return type(item).__name__ in ("NAType", "NaTType")


def with_mask(values: Any, dtype: Any = None) -> NDArray[Any]:
    """An array, which is a masked one only if `values` or the rows in it are."""
    first = values
    while isinstance(first, list | tuple) and first:
        first = first[0]
    if first is not values and _is_masked(first) and first.ndim:
        return np.ma.stack([with_mask(row, dtype) for row in values])
    if hasattr(getattr(values, "type", None), "index_type"):
        values = values.cast(values.type.value_type)  # Arrow's dictionaries would lose their nulls
    array = np.asanyarray(values, dtype)
    return array if _is_masked(array) else np.asarray(array)


def filled(array: NDArray[Any], missing: Any) -> NDArray[Any]:
    """A plain array, with `missing` for each masked item."""
    if _is_masked(array) and np.ma.is_masked(array):
        return np.where(np.ma.getmaskarray(array), missing, np.asarray(array))
    return np.asarray(array)


def real_numbers(array: NDArray[Any], place: Callable[[int], str]) -> NDArray[Any]:
    """The array as real numbers, with its mask. `place` names the item at a flat position."""
    if array.dtype.kind in "biuf":
        return array
    items = np.asarray(array).ravel()
    if array.dtype.kind == "m":
        numbers = _checks.seconds(items, place(0)) if len(items) else np.empty(0)
    else:
        if array.dtype == object:
            items = filled(array, 0).ravel()
        numbers = np.empty(len(items))
        for at, item in enumerate(items):
            is_plain = type(item) is float or (type(item) is int and abs(item) < 2**63)
            if not is_plain:
                item = np.nan if is_missing(item) else _checks.real(item, place(at))
            numbers[at] = item
    numbers = numbers.reshape(array.shape)
    return np.ma.array(numbers, mask=np.ma.getmask(array)) if _is_masked(array) else numbers


def one_for_each(values: Any, count: int, name: str, items: str) -> NDArray[np.float64]:
    """A number for each of so many `items`, given in their order or as one for all. A masked one
    is NaN."""
    if isinstance(values, str | bytes) or not is_collection(values):
        return np.full(count, _checks.real(values, name) + 0.0)
    if isinstance(values, Mapping | Set):
        raise InputTypeError(f"{name} goes by the order of the {items}, so it must be a sequence")
    values = values if is_array(values) else list(values)
    try:
        given = with_mask(values)
    except ValueError:  # ragged, and the item to blame is named below
        given = np.fromiter(values, object)
    if given.shape != (count,):
        raise InputError(
            f"{name} is one number, or one for each of the {items}, {count:,} in all; but it has "
            f"shape {given.shape}"
        )
    return filled(real_numbers(given, f"{name}[{{}}]".format).astype(np.float64), np.nan) + 0.0


def column_names(table: Any) -> list[str]:
    """Those of a table's columns, or of one record's fields. Anything else has none."""
    if isinstance(table, Mapping):
        keys: Any = table
    elif hasattr(table, "iloc") and table.ndim == 1:  # a dataframe's row
        keys = table.index
    else:
        lists = (getattr(table, name, None) for name in ("column_names", "columns", "_fields"))
        fields = getattr(getattr(table, "dtype", None), "names", None) or ()
        keys = next((names for names in lists if names is not None), fields)
    return [key for key in keys if isinstance(key, str)]


def column(table: Any, name: str) -> Any:
    return getattr(table, name) if isinstance(table, tuple) else table[name]


def _is_masked(array: Any) -> bool:
    # Importing numpy.ma, to ask it, would slow the start of every program.
    return isinstance(array, np.ndarray) and hasattr(array, "mask")
