"""Matrices in CSV, TSV or space-separated text: one number for each cell."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from leastway import _checks
from leastway.formats.grids.meaning import grid_of_numbers, marks_in
from leastway.formats.source import Source
from leastway.formats.tables.table import is_number, read_table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway.grid import Grid


def read(
    source: Source,
    *,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    **rest: Any,
) -> Grid:
    return grid_of_numbers(source, *_numbers(source, header, delimiter, decimal), **rest)


def marks(source: Source, **given: Any) -> tuple[list[tuple[int, ...]], list[tuple[int, ...]]]:
    array, _ = _numbers(source, given.get("header"), given.get("delimiter"), given.get("decimal"))
    return marks_in(array, given.get("values"), given.get("legend"))


def _numbers(
    source: Source, header: bool | None, delimiter: str | None, decimal: str | None
) -> tuple[NDArray[np.float64], list[int]]:
    """The matrix without its headings, and the line of each row."""
    table = read_table(source, delimiter).without_title()
    used = table.used_columns()
    columns = list(range(used[0], used[-1] + 1))
    top = [table.row(0)[column] for column in columns]
    # pandas and R leave the corner empty when they label both rows and columns.
    has_corner = len(top) > 1 and top[0] == "" and all(top[1:])
    if header is not None:
        header = _checks.flag(header, "header")
    elif not any(map(is_number, top)) or (has_corner and _counts_up(top[1:])):
        header = True
    elif len(top) > 3 and top[0] == "0" and _counts_up(top):
        raise source.error(
            "this row could be cells or column numbers; give header=True or header=False",
            table.lines[0],
        )
    if header:
        table = table.with_header(0)
        columns = columns[1:] if has_corner else columns

    for index in range(len(table)):
        if not (row := table.row(index))[columns[-1]] and row[columns[0]]:
            filled = sum(bool(row[column]) for column in columns)
            problem = f"the row has {filled} cells, but the longest has {len(columns)}"
            raise source.error(problem, table.lines[index])
    return table.numbers(columns, decimal, "; in a matrix of costs, a wall is inf"), table.lines


def _counts_up(cells: list[str]) -> bool:
    return any(cells == [str(first + n) for n in range(len(cells))] for first in (0, 1))
