"""Matrices in JSON: a list of rows of numbers, or a list of such layers. null is a wall."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.formats.grids.meaning import grid_of_numbers, marks_in
from leastway.formats.source import Source, shown

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.grid import Grid

_CELL_TYPES = {float, bool, type(None)}


def read(source: Source, **options: Any) -> Grid:
    return grid_of_numbers(source, _numbers(source), **options)


def marks(source: Source, **given: Any) -> tuple[list[tuple[int, ...]], list[tuple[int, ...]]]:
    return marks_in(_numbers(source), given.get("values"), given.get("legend"))


def _numbers(source: Source) -> NDArray[np.float64]:
    content = source.json(parse_int=float)
    shape, first = [], content
    while isinstance(first, list) and first:
        shape.append(len(first))
        first = first[0]
    if len(shape) not in (2, 3):
        raise source.error("a matrix is a list of rows, each a list of numbers")

    def check(item: Any, depth: int, where: str) -> None:
        if not isinstance(item, list) or len(item) != shape[depth]:
            found = f"has {len(item)} items" if isinstance(item, list) else f"is {shown(item)}"
            raise source.error(f"{where} {found}, where a list of {shape[depth]} belongs")
        if depth + 1 < len(shape):
            for index, inner in enumerate(item):
                check(inner, depth + 1, f"{where}[{index}]")
        elif not _CELL_TYPES.issuperset(map(type, item)):
            index = next(i for i, cell in enumerate(item) if type(cell) not in _CELL_TYPES)
            kind = "text" if isinstance(item[index], str) else "a list or object"
            raise source.error(f"{where}[{index}], {shown(item[index])}, is {kind}, not a number")

    check(content, 0, "the item ")
    return np.array(content, np.float64)
