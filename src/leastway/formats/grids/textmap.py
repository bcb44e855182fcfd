"""Maps of one character a cell: # and . with the marks S and G, or 0 and 1 with the goal 9."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from leastway.formats.grids.meaning import checked_values
from leastway.formats.grids.padding import checked_empty, warn_of_blocks, without_padding
from leastway.formats.grids.symbols import grid_of_symbols
from leastway.formats.source import Source, counted
from leastway.formats.tables.marks import Cells, mark_letters
from leastway.grid import Grid

NumberedRows = list[tuple[Any, str]]  # each with its line, where that is known

# For each meaning of the numbers, the digits that are free and those that are walls.
_DIGITS = {
    None: ("09", "1"),
    "walls": ("0", "123456789"),
    "walkable": ("123456789", "0"),
    "costs": ("", ""),
}


def read(source: Source, *, empty: str | None = None, **rest: Any) -> Grid:
    rows = _rows(source, rest.get("legend"), empty)
    if empty is None:
        warn_of_blocks(source, [number for number, _ in rows])
    return grid_of_rows(source, rows, **rest)


def marks(source: Source, **given: Any) -> tuple[Cells, Cells]:
    return marks_of_rows(_rows(source, given.get("legend"), given.get("empty")), **given)


def grid_of_rows(
    source: Source,
    rows: NumberedRows,
    *,
    values: str | None = None,
    legend: Mapping[Any, float] | None = None,
    **rules: Any,
) -> Grid:
    values = checked_values(values)
    free, walls = _DIGITS[values]
    free = "." + free + "".join(_mark_letters(rows, legend))
    if not any("." in row or "0" in row for _, row in rows):
        free += " "
    if values == "costs" and isinstance(legend, Mapping | None):
        legend = {str(digit): digit for digit in range(10)} | dict(legend or {})
    return grid_of_symbols(source, rows, free, "#" + walls, legend, rules)


def marks_of_rows(
    rows: NumberedRows, *, values: object = None, legend: object = None, **_: Any
) -> tuple[Cells, Cells]:
    def cells_with(symbols: str) -> Cells:
        find = re.compile(f"[{symbols}]").finditer
        return [(r, found.start()) for r, (_, row) in enumerate(rows) for found in find(row)]

    starts, goals = _mark_letters(rows, legend)
    # Once the digits are priced, 9 is terrain like the rest.
    priced = values is not None or "9" in _symbols_in(legend)
    return cells_with(starts), cells_with(goals if priced else goals + "9")


def _symbols_in(legend: object) -> set[str]:
    return set(map(str, legend)) if isinstance(legend, Mapping) else set()


def _mark_letters(rows: NumberedRows, legend: object) -> tuple[str, str]:
    terrain = _symbols_in(legend) - set("SsGg")
    cells = "".join(row for _, row in rows)
    return mark_letters(lambda letter: 0 if letter in terrain else cells.count(letter))


def _rows(source: Source, legend: object, empty: object) -> NumberedRows:
    """The numbered rows, all of one length, without the padding around or between their cells."""
    symbols, empty = _symbols_in(legend), checked_empty(empty)
    for delimiter in ",;\t":
        is_there = delimiter in source.text and delimiter not in symbols
        if is_there and (rows := _delimited(source, delimiter, symbols, empty)):
            return rows

    rows = list(source.lines())
    # A maze drawn with no dots has spaces for its floor.
    has_floor = " " in symbols or ("#" in source.text and not re.search("[.0,;\t]", source.text))
    if has_floor and any(" " in row.rstrip() for _, row in rows):
        return _filled_out(source, rows)

    rows = [(number, row.strip()) for number, row in rows]
    gap = r"\s" + "".join(mark for mark in ',;"' if mark not in symbols)
    separated = re.compile(rf"[{gap}]*+([^{gap}]([{gap}]++|\Z))*+").fullmatch
    if all(separated(row) for _, row in rows):
        rows = [(number, cells) for number, row in rows if (cells := re.sub(f"[{gap}]", "", row))]
    if not rows:
        raise source.error("the file has no cells")
    check_lengths(source, rows)
    return rows


def check_lengths(source: Source, rows: NumberedRows) -> None:
    width = Counter(len(row) for _, row in rows).most_common(1)[0][0]
    for number, row in rows:
        if len(row) != width:
            raise source.error(f"the row has {len(row)} cells, but others have {width}", number)


def _filled_out(source: Source, drawn: NumberedRows) -> NumberedRows:
    """A maze's rows, with the floor that editors trim from the ends of lines."""
    longest, width = max(((n, len(row.rstrip())) for n, row in drawn), key=lambda item: item[1])
    lines = source.text.split("\n")
    first, last = drawn[0][0], drawn[-1][0]
    if is_open := any(row[0] == " " for _, row in drawn):
        while first > 1 and lines[first - 2] == " " * width:
            first -= 1
        while last < len(lines) and lines[last] == " " * width:
            last += 1
    numbers = [n for n in range(first, last + 1) if lines[n - 1]]
    source.check_filling(width * len(numbers), len(source.text), longest)

    blank = [n for n in range(first, last) if not lines[n - 1]]
    if is_open and 0 < len(blank) < len(numbers) - 1:  # more than that is double spacing
        source.warn(
            f"left out: {counted(len(blank), 'blank line')} in the maze; "
            "write a space on a row that is all floor",
            blank[0],
        )
    return [(n, lines[n - 1][:width].ljust(width)) for n in numbers]


def _delimited(
    source: Source, delimiter: str, symbols: set[str], empty: str | None
) -> NumberedRows | None:
    """The rows of a map that a spreadsheet saved, if it has at most one symbol in each cell."""
    rows = []
    for number, line in enumerate(source.text.split("\n"), 1):
        if (delimiter in line or line.strip()) and line.strip('"') != f"sep={delimiter}":
            cells = [cell.strip(' "\t') or " " for cell in line.split(delimiter)]
            if len(row := "".join(cells)) > len(cells):
                return None
            rows.append((number, row))
    if not rows:
        return None
    longest, width = max(((n, len(row)) for n, row in rows), key=lambda item: item[1])
    needed = max(len(row.rstrip()) for _, row in rows)
    rows = [(n, row) for n, row in rows if len(row) >= needed or not row.isspace()]
    for number, row in rows:
        if len(row) < needed:
            raise source.error(f"the row has {len(row)} cells, but others have {needed}", number)
    source.check_filling(width * len(rows), len(source.text), longest)
    width = min(len(row) for _, row in rows)
    if " " in symbols and empty is None:
        return [(number, row[:width]) for number, row in rows]

    grid = np.array([list(row[:width]) for _, row in rows], object)  # NumPy's text drops a NUL
    is_filled, lines = grid != " ", [number for number, _ in rows]
    used = is_filled.any(axis=1), is_filled.any(axis=0)
    kept, columns = without_padding(source, used, lines, empty, "slight")
    rows = [(lines[at], "".join(grid[at, columns].tolist())) for at in kept]
    if empty == "wall":
        return [(number, row.replace(" ", "#")) for number, row in rows]
    for number, row in rows:
        if " " in row and " " not in symbols:
            raise source.error(
                f"the cell in column {columns[row.index(' ')]} is empty; give empty='wall' if such "
                "cells are walls, or legend= with a cost for ' ' if they are floor",
                number,
            )
    return rows
