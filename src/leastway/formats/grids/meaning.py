"""Turns an array of numbers into a grid, once it is settled what the numbers mean."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway.errors import InputError
from leastway.formats.source import Source
from leastway.grid import Grid

if TYPE_CHECKING:
    from numpy.typing import NDArray

GOAL = 9


def grid_of_numbers(
    source: Source,
    array: NDArray[Any],
    lines: Sequence[int] | None = None,
    /,
    *,
    values: str | None = None,
    legend: Mapping[Any, float] | None = None,
    **rules: Any,
) -> Grid:
    """`lines` gives the line of each row, for errors."""
    if legend is not None:
        if values is not None:
            raise InputError("give values= or legend=, not both")
        return Grid(tiles=array, legend=legend, **rules)
    if values is not None:
        values = _checks.choice(values, "values", ("walls", "walkable", "costs"), any_case=True)
    elif is_textbook(array):
        return Grid(walls=array == 1, **rules)
    elif not array.all():
        raise source.error(
            "0 could mean free ground or a wall; give values='walls' (nonzero is a wall), "
            "values='walkable' (zero is a wall), values='costs', or legend="
        )

    if values in (None, "costs") and lines is not None and (array < 0).any():
        row, col = np.argwhere(array < 0)[0].tolist()
        raise source.error(
            f"the cost {array[row, col]:g} of the cell {row, col} is negative; "
            "write inf for a wall, or give legend=",
            lines[row],
        )
    rules[values or "costs"] = array
    return Grid(**rules)


def is_textbook(array: NDArray[Any]) -> bool:
    """Whether the numbers are 0 for free ground, 1 for walls and at most one 9 for the goal."""
    free = array.size - np.count_nonzero(array)
    if not free:
        return False
    rest = array.size - free - np.count_nonzero(array == 1)
    return bool(rest == 0 or rest == 1 == np.count_nonzero(array == GOAL))


def marks_in(
    array: NDArray[Any], values: object = None, legend: object = None
) -> tuple[list[tuple[int, ...]], list[tuple[int, ...]]]:
    """The starts, of which numbers mark none, and the goals."""
    if values is not None or legend is not None or not is_textbook(array):
        return [], []
    return [], [tuple(cell) for cell in np.argwhere(array == GOAL).tolist()]
