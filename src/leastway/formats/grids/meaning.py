"""Turns an array of numbers into a grid, once it is settled what the numbers mean."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _checks
from leastway.errors import InputError
from leastway.formats.catalog import HEIGHTS
from leastway.formats.source import Source
from leastway.formats.tables.marks import Cells, mark_letters
from leastway.grid import Grid

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._rasters.raster import Raster

GOAL = 9
Letters = Mapping[Any, str]  # by cell


class Numbers(NamedTuple):
    array: NDArray[Any]  # NaN where a letter stands
    lines: Sequence[int] | None
    letters: Letters


def checked_values(values: object, legend: object = None) -> str | None:
    if values is None:
        return None
    if legend is not None:
        raise InputError("give values= or legend=, not both")
    return _checks.choice(values, "values", ("walls", "walkable", "costs"), any_case=True)


def grid_of_numbers(
    source: Source,
    array: NDArray[Any],
    lines: Sequence[int] | None = None,
    letters: Letters | None = None,
    /,
    *,
    values: str | None = None,
    legend: Mapping[Any, float] | None = None,
    **rules: Any,
) -> Grid:
    """`lines` gives the line of each row, for errors. The cells with `letters` are overwritten."""
    if isinstance(values, str) and values.lower() == "elevation":
        from leastway._rasters.keywords import grid_keywords

        raster = raster_of_numbers(source, Numbers(array, lines, letters or {}))
        return Grid(**grid_keywords(raster, rules | {"values": values, "legend": legend}))
    for name in HEIGHTS:
        if rules.pop(name, None) is not None:
            raise InputError(f"in this format, {name} needs values='elevation'")
    values, letters = checked_values(values, legend), letters or {}
    marks = "".join(_mark_letters(letters))
    for cell, letter in letters.items():
        if letter not in marks:
            problem = f"{letter!r} in the cell {cell} is not a number, nor a mark such as S or G"
            raise source.error(problem, lines[cell[0]] if lines else None)
    if legend is not None:
        return _grid_of_tiles(array, letters, legend, rules)
    if values is None and is_textbook(array, len(letters)):
        return Grid(walls=array == 1, **rules)
    if values is None and not array.all():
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
    for cell in letters:
        array[cell] = values != "walls"
    rules[values or "costs"] = array
    return Grid(**rules)


def raster_of_numbers(source: Source, numbers: Numbers) -> Raster:
    from leastway._rasters.raster import of_array

    for cell, letter in numbers.letters.items():
        line = numbers.lines[cell[0]] if numbers.lines else None
        raise source.error(f"{letter!r} in the cell {cell} is not a number", line)
    return of_array(numbers.array, "the array")._replace(error=source.error)


def _grid_of_tiles(
    array: NDArray[Any], letters: Letters, legend: Any, rules: Mapping[str, Any]
) -> Grid:
    if array.dtype.kind != "f" or not isinstance(legend, Mapping):
        return Grid(tiles=array, legend=legend, **rules)
    missing = np.isnan(array)
    with np.errstate(invalid="ignore"):
        codes = array.astype(np.uint8 if np.fmax.reduce(array, None) < 256 else np.uint16)
    codes[missing] = 0
    # Small whole numbers are looked up with no sorting, and in a quarter of the memory.
    tiles = codes if ((codes == array) | missing).all() else array
    if not letters:
        tiles = np.ma.array(tiles, mask=missing) if missing.any() else tiles
        del missing
        return Grid(tiles=tiles, legend=legend, **rules)
    tiles = np.where(missing, "", tiles.astype(object))
    for cell, letter in letters.items():
        tiles[cell] = letter
    marks = dict.fromkeys(letters.values(), 1.0)
    return Grid(tiles=tiles, legend={**marks, **legend, "": np.inf}, **rules)


def is_textbook(array: NDArray[Any], letters: int = 0) -> bool:
    """Whether the numbers are 0 for free ground, 1 for walls and at most one 9 for the goal."""
    free = array.size - np.count_nonzero(array)
    if not free:
        return False
    rest = array.size - free - letters - np.count_nonzero(array == 1)
    return bool(rest == 0 or rest == 1 == np.count_nonzero(array == GOAL))


def marks_in(numbers: Numbers, values: object = None, legend: object = None) -> tuple[Cells, Cells]:
    """The starts and the goals."""
    array, _, letters = numbers
    starts, goals = (
        [cell for cell, letter in letters.items() if letter in kind]
        for kind in _mark_letters(letters)
    )
    if values is None and legend is None and is_textbook(array, len(letters)):
        goals += map(tuple, np.argwhere(array == GOAL).tolist())
    return starts, sorted(goals)


def _mark_letters(letters: Letters) -> tuple[str, str]:
    return mark_letters(Counter(letters.values()).__getitem__)
