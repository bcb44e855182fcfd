"""Maps of one character a cell: # and . with the marks S and G, or 0 and 1 with the goal 9."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from leastway.formats.grids.symbols import grid_of_symbols
from leastway.formats.source import Source
from leastway.grid import Grid

STARTS, GOALS = "Ss", "Gg9"


def read(source: Source, *, legend: Mapping[Any, float] | None = None, **rules: Any) -> Grid:
    free = ".0" + STARTS + GOALS + (" " if _spaces_are_cells(source, legend) else "")
    return grid_of_symbols(source, _rows(source, legend), free, "#1", legend, rules)


def marks(
    source: Source, *, legend: Mapping[Any, float] | None = None, **_: Any
) -> tuple[list[tuple[int, ...]], list[tuple[int, ...]]]:
    rows = _rows(source, legend)

    def cells_with(symbols: str) -> list[tuple[int, ...]]:
        find = re.compile(f"[{symbols}]").finditer
        return [(r, found.start()) for r, (_, row) in enumerate(rows) for found in find(row)]

    # Once a legend prices the digits, 9 is terrain like the rest.
    priced = isinstance(legend, Mapping) and "9" in map(str, legend)
    return cells_with(STARTS), cells_with("Gg" if priced else GOALS)


def _spaces_are_cells(source: Source, legend: object) -> bool:
    """A maze drawn with no dots has spaces for its floor."""
    if isinstance(legend, Mapping) and " " in legend:
        return True
    return "#" in source.text and not re.search("[.0,;\t]", source.text)


def _rows(source: Source, legend: object) -> list[tuple[int, str]]:
    """The numbered rows, all of one length, without the padding around or between their cells."""
    rows = list(source.lines())
    if _spaces_are_cells(source, legend):
        # Editors trim the floor from the ends of lines, so every row is filled out again.
        width = max(len(row.rstrip()) for _, row in rows)
        lines = source.text.split("\n")
        numbers = range(rows[0][0], rows[-1][0] + 1)
        if any(" " in row.rstrip() for _, row in rows):
            return [(n, lines[n - 1][:width].ljust(width)) for n in numbers if lines[n - 1]]

    rows = [(number, row.strip()) for number, row in rows]
    separated = re.compile(r'[\s,;"]*+([^\s,;"]([\s,;"]++|\Z))*+').fullmatch
    if all(separated(row) for _, row in rows):
        rows = [(number, cells) for number, row in rows if (cells := re.sub(r'[\s,;"]', "", row))]
    if not rows:
        raise source.error("the file has no cells")
    width = Counter(len(row) for _, row in rows).most_common(1)[0][0]
    for number, row in rows:
        if len(row) != width:
            raise source.error(f"the row has {len(row)} cells, but others have {width}", number)
    return rows
