"""A graph's `edge_data`, and the values by edge that questions take."""

from __future__ import annotations

from collections.abc import Mapping, Set
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays
from leastway._checks import brief
from leastway.errors import InputError, InputTypeError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

Columns = Mapping[str, "NDArray[Any]"]


class _ReadOnly(dict[str, Any]):
    """A dict, since that is what dataframes take. A copy or a pickle is a plain one."""

    def _refuse(self, *arguments: Any, **more: Any) -> Any:
        raise InputTypeError(
            "edge_data cannot be changed; with_weights and total take arrays of your own"
        )

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def frozen(columns: Columns) -> Columns:
    """Read-only views of columns of floats, 64-bit integers, flags or text. They are not copied."""
    columns = {name: np.ascontiguousarray(column).view() for name, column in columns.items()}
    for column in columns.values():
        column.flags.writeable = False
    return _ReadOnly(columns)


def with_blank_row(columns: Columns) -> Columns:
    """With a row for a new edge: empty text, False or NaN. A column of integers too large for
    floats to hold exactly gets -1, and so stays one of integers."""

    def blank(array: NDArray[Any]) -> Any:
        if array.dtype.kind == "i" and (abs(array) > 2**53).any():
            return -1
        return {"O": "", "b": False}.get(array.dtype.kind, np.nan)

    return frozen({name: np.append(array, blank(array)) for name, array in columns.items()})


def numbers_by_edge(values: Any, columns: Columns, count: int | None, role: str) -> NDArray[Any]:
    """The column of that name, or the user's own array, with its mask if it has one. A `count` of
    None stands for any number of edges."""
    if isinstance(values, str):
        if values not in columns or columns[values].dtype == object:
            numeric = [repr(name) for name, column in columns.items() if column.dtype != object]
            problem = f"{values!r} is text" if values in columns else f"no edge has {values!r}"
            there = f"the numbers in edge_data are {', '.join(numeric)}"
            raise InputError(
                f"{role}: {problem}; {there if numeric else 'give an array by edge number'}"
            )
        return columns[values]
    if isinstance(values, bytes | Mapping | Set) or not _arrays.is_collection(values):
        raise InputTypeError(
            f"{role} must be a name in edge_data or an array by edge number, not {brief(values)}"
        )
    if isinstance(values, range) and count is not None and values[count:]:  # it may be huge
        raise InputError(f"{role} needs a number for each of the {count:,} edges, not {values}")
    values = values if _arrays.is_array(values) else list(values)
    try:
        given = _arrays.with_mask(values)
    except ValueError:  # ragged, and the item to blame is named below
        given = np.fromiter(values, object)
    if given.ndim != 1 or count not in (None, len(given)):
        edges = "each edge" if count is None else f"each of the {count:,} edges"
        raise InputError(f"{role} needs a number for {edges}, but has shape {given.shape}")
    if hasattr(values, "iloc") and _is_shuffled(np.asarray(values.index)):
        warn(
            f"{role} takes a Series by position, but its index looks like edge numbers out of "
            "order; give series.sort_index() if it is, and series.to_numpy() if not"
        )
    return _arrays.real_numbers(given, f"{role}[{{}}]".format)


def _is_shuffled(index: NDArray[Any]) -> bool:
    if index.dtype.kind not in "iu" or (index[1:] > index[:-1]).all():
        return False
    return np.array_equal(np.sort(index), np.arange(len(index)))


def summands(values: Any, columns: Columns, count: int | None, role: str) -> NDArray[np.float64]:
    """`numbers_by_edge` as floats. A missing one is NaN, and so is any sum that includes it."""
    numbers = numbers_by_edge(values, columns, count, role)
    return np.ascontiguousarray(_arrays.filled(numbers, np.nan), np.float64)
