"""Matrices in JSON or a program's own notation: a list of rows, or of layers. null is a wall."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.errors import FormatError
from leastway.formats.grids.meaning import Numbers, grid_of_numbers, marks_in
from leastway.formats.grids.printed import read_printed
from leastway.formats.grids.textmap import NumberedRows, check_lengths, grid_of_rows, marks_of_rows
from leastway.formats.source import Source, shown
from leastway.formats.tables.marks import LETTERS, Cells

if TYPE_CHECKING:
    from leastway.grid import Grid

_CELL_TYPES = {float, bool, type(None)}


def read(source: Source, **options: Any) -> Grid:
    content = _content(source)
    if rows := _drawn_rows(source, content):
        return grid_of_rows(source, rows, **options)
    return grid_of_numbers(source, *_numbers(source, content), **options)


def marks(source: Source, **given: Any) -> tuple[Cells, Cells]:
    content = _content(source)
    if rows := _drawn_rows(source, content):
        return marks_of_rows(rows, **given)
    return marks_in(_numbers(source, content), given.get("values"), given.get("legend"))


def _content(source: Source) -> Any:
    try:
        return source.json(parse_int=float)
    except FormatError:
        # A slip in a file that is meant to be JSON is named as one.
        if source.suffix == ".json" and re.match(r"\[[^,]*,", source.beginning):
            raise
    return read_printed(source)


def _drawn_rows(source: Source, content: Any) -> NumberedRows | None:
    """The rows of a text map, if each is text or a list of characters."""

    def is_drawn(row: Any) -> bool:
        return isinstance(row, str | list) and all(type(c) is str and len(c) == 1 for c in row)

    if not isinstance(content, list) or not content or not all(map(is_drawn, content)):
        return None
    rows: NumberedRows = [(None, "".join(row)) for row in content]
    check_lengths(source, rows)
    return rows if rows[0][1] else None


def _numbers(source: Source, content: Any) -> Numbers:
    shape, first = [], content
    while isinstance(first, list) and first:
        shape.append(len(first))
        first = first[0]
    if len(shape) not in (2, 3):
        raise source.error("a matrix is a list of rows, each a list of numbers")

    letters: dict[tuple[int, ...], str] = {}

    def where(place: tuple[int, ...]) -> str:
        return "the item " + "".join(f"[{index}]" for index in place)

    def check(item: Any, place: tuple[int, ...]) -> None:
        if not isinstance(item, list) or len(item) != shape[len(place)]:
            found = f"has {len(item)} items" if isinstance(item, list) else f"is {shown(item)}"
            raise source.error(
                f"{where(place)} {found}, where a list of {shape[len(place)]} belongs"
            )
        if len(place) + 1 < len(shape):
            for index, inner in enumerate(item):
                check(inner, (*place, index))
        elif not _CELL_TYPES.issuperset(map(type, item)):
            for index, cell in enumerate(item):
                if cell in tuple(LETTERS):
                    letters[*place, index], item[index] = cell, None
                elif type(cell) not in _CELL_TYPES:
                    kind = "text" if isinstance(cell, str) else "a list or object"
                    problem = f"{shown(cell)}, is {kind}, not a number"
                    raise source.error(f"{where((*place, index))}, {problem}")

    check(content, ())
    return Numbers(np.array(content, np.float64), None, letters)
