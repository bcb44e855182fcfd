"""Matrices in CSV, TSV or space-separated text: one number for each cell."""

from __future__ import annotations

import re
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway.formats.grids.meaning import (
    GOAL,
    Numbers,
    grid_of_numbers,
    marks_in,
    raster_of_numbers,
)
from leastway.formats.grids.padding import (
    IF_WALLS,
    Doubt,
    checked_empty,
    warn_of_blocks,
    without_padding,
)
from leastway.formats.source import Source
from leastway.formats.tables.marks import LETTERS, Cells
from leastway.formats.tables.sheet import (
    WORDS,
    Layout,
    Sheet,
    are_labels,
    counts_up,
    is_cell,
    read_sheet,
    with_labels,
)
from leastway.formats.tables.table import SAMPLE_ROWS, Table, read_table

if TYPE_CHECKING:
    from leastway._rasters.raster import Raster
    from leastway.grid import Grid


def read(
    source: Source,
    *,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    empty: str | None = None,
    **rest: Any,
) -> Grid:
    return grid_of_numbers(source, *_numbers(source, header, delimiter, decimal, empty), **rest)


def as_raster(source: Source, _: object) -> AbstractContextManager[Raster]:
    return nullcontext(raster_of_numbers(source, _numbers(source, None, None, None, None)))


def marks(source: Source, **given: Any) -> tuple[Cells, Cells]:
    numbers = _numbers(source, *map(given.get, ("header", "delimiter", "decimal", "empty")))
    return marks_in(numbers, given.get("values"), given.get("legend"))


def _numbers(source: Source, header: Any, delimiter: Any, decimal: Any, empty: Any) -> Numbers:
    """The matrix without its headings and padding."""
    empty = checked_empty(empty)
    whole = read_table(source, delimiter, SAMPLE_ROWS)
    head = whole.without_title()
    has_title = head is not whole
    layout = _layout(head, header) or Layout(head, head.lines[0] - 1 if has_title else 0)
    sheet = read_sheet(layout, decimal, LETTERS, WORDS, "; in a matrix of costs, a wall is inf")

    # pandas writes NaN as an empty cell, and then gives every number a decimal mark.
    sample = (cell for c in range(layout.left, head.width) for cell in layout.head.sample(c))
    has_floats = all(re.search(r"(?i)[.,]|e[-+]|inf", cell) for cell in sample)
    is_binary = _is_binary(sheet)
    doubt: Doubt = "great"
    if has_title:
        doubt = "none"
    elif not has_floats and (is_binary or not (np.isfinite(sheet.numbers) | sheet.is_empty).all()):
        doubt = "slight"  # the matrix has another way to write a wall

    used_rows, used_columns = (np.asarray(~sheet.is_empty.all(axis)) for axis in (1, 0))
    used_rows |= layout.index is not None
    named = [column for column, name in enumerate(layout.across) if name]
    used_columns[named] = True
    span = slice(None)
    if named:  # a header shows which columns are padding
        first, last = np.flatnonzero(used_columns)[[0, -1]].tolist()
        span = slice(first, last + 1)
    used = used_rows, used_columns[span]
    rows, columns = without_padding(source, used, sheet.lines, empty, doubt)
    columns = columns + (span.start or 0)

    values, is_empty = sheet.numbers, sheet.is_empty
    if (len(rows), len(columns)) != values.shape:
        values, is_empty = values[np.ix_(rows, columns)], is_empty[np.ix_(rows, columns)]
    lines = [sheet.lines[row] for row in rows]
    are_walls = empty == "wall" or has_floats or (layout.index is not None and not is_binary)
    if not are_walls and is_empty.any():
        row, column = np.unravel_index(is_empty.argmax(), is_empty.shape)
        what = layout.head.describe_cell("", layout.left + int(columns[column]))
        raise source.error(f"{what} is not a number; {IF_WALLS}", lines[row])
    warn_of_blocks(source, sheet.lines, any(head.last_comment))
    if layout.index is None:
        _warn_of_index(source, values[:, 0], lines)
    letters = {
        (int(rows.searchsorted(row)), int(columns.searchsorted(column))): letter
        for (row, column), letter in sheet.letters.items()
    }
    return Numbers(values, lines, letters)


def _is_binary(sheet: Sheet) -> bool:
    numbers = sheet.numbers
    return bool(((numbers == 0) | (numbers == 1) | (numbers == GOAL) | np.isnan(numbers)).all())


def _layout(head: Table, header: object) -> Layout | None:
    """Where the numbers lie, if the first row is a header."""
    if header is not None and not _checks.flag(header, "header"):
        return None
    left, right = head.used_span()
    top, side = head.row(0)[left : right + 1], head.column(left)[1:]
    names = [name for name in top if name]
    # A row of x or # is walls, and S is the start.
    is_worded = not any(map(is_cell, names)) and (len(set(names)) > 1 or len(names) == 1)

    if len(top) > 1 and all(top[1:]):
        if not top[0]:  # pandas and R leave the corner empty when they label rows and columns
            if header or is_worded or (counts_up(top[1:]) and are_labels(side)):
                return with_labels(head)
            if counts_up(top[1:]) and len(top) > 2:
                raise _either(head)
        elif _names_an_index(top, side) and (header or is_worded or counts_up(top[1:])):
            return with_labels(head)
    elif len(top) > 2 and all(top[:-1]) and are_labels(side) and all(head.column(right)[1:]):
        is_printed = len(names) > 2 and counts_up(names) and head.delimiter == " "
        if (header or is_worded or is_printed) and (counts_up(side) or not is_cell(side[0])):
            return with_labels(head)

    if header or is_worded:
        return Layout(head.with_header(0), head.lines[0])
    if top[0] == "0" and len(top) > 1 and counts_up(top):
        below = [cell for cell in head.cells[head.width :] if cell]
        if len(top) > 3 or (below and all(re.search("[.,]|inf", cell) for cell in below)):
            raise _either(head)
    return None


def _names_an_index(top: list[str], side: list[str]) -> bool:
    """Whether the first column stands apart from the rest, as in id, V1, V2."""
    if not side or is_cell(top[0]) or top[0] in LETTERS or not are_labels(side):
        return False
    first, *stems = (re.sub(r"\d+$", "0", name) for name in top)
    return not is_cell(side[0]) or (len(set(stems)) == 1 < len(stems) and first != stems[0])


def _either(head: Table) -> Exception:
    problem = "this row could be cells or column numbers; give header=True or header=False"
    return head.source.error(problem, head.lines[0])


def _warn_of_index(source: Source, column: Any, lines: list[int]) -> None:
    first = column[0]
    least = {0: 3, 1: 6}.get(first, np.inf)  # small maps count up by chance
    if len(column) >= least and (column == first + np.arange(len(column))).all():
        source.warn(
            f"the first column counts from {first:g} to {column[-1]:g}, and is read as cells; if "
            "it numbers the rows, save the table without it, or with an empty corner above it",
            lines[0],
        )
