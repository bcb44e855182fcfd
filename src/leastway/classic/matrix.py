"""A* on a matrix in which 0 is free, 9 is the food, and anything else is a wall."""

from collections.abc import Mapping
from typing import Any

from leastway._checks import brief
from leastway.classic._tiles import as_numbers
from leastway.errors import InputError, UnknownNodeError
from leastway.grid import Grid

__all__ = ["A_star", "path_parser"]

Cell = tuple[int, int]

_BEFORE_START = (-1, -1)


def A_star(pos_start: Any, pos_end: Any, map: Any) -> tuple[bool, dict[Cell, Cell], int]:
    """Search in 4 directions between two `(row, col)` cells.

    >>> from leastway.classic.matrix import A_star
    >>> A_star((0, 0), (0, 1), [[0, 9], [1, 1]])
    (True, {(0, 0): (-1, -1), (0, 1): (0, 0)}, 2)

    Returns:
        `(True, last_dict, count)`, or `(False, {}, 0)` if there is no path. `last_dict` maps each
        reached cell to the one before it, and the start to `(-1, -1)`. `count` is the number of
        cells taken from the open list.
    """
    tiles = as_numbers(map, "map")
    grid = Grid(walkable=(tiles == 0) | (tiles == 9))
    path = grid.path(pos_start, pos_end, algorithm="astar", trace=True)
    if not path or path.trace is None:
        return False, {}, 0
    reached = path.trace.expanded + path.trace.open
    return True, {visit.node: visit.parent or _BEFORE_START for visit in reached}, path.expanded


def path_parser(food_pos: Any, last_dict: Mapping[Cell, Cell]) -> list[Cell]:
    """The cells from `food_pos` back to the start; none if the search found no path.

    >>> from leastway.classic.matrix import path_parser
    >>> path_parser((0, 1), {(0, 0): (-1, -1), (0, 1): (0, 0)})
    [(0, 1), (0, 0)]
    """
    cells: list[Cell] = []
    cell = tuple(food_pos)
    while last_dict and cell != _BEFORE_START:
        if cell not in last_dict:
            raise UnknownNodeError(
                f"{brief(cell)} is not in last_dict: the search did not reach it"
            )
        if len(cells) == len(last_dict):
            raise InputError(f"last_dict leads round in a circle through {brief(cell)}")
        cells.append(cell)
        cell = last_dict[cell]
    return cells
