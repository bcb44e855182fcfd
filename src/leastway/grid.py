"""Square and cubic grids: tile maps, cost rasters and voxels."""

from collections.abc import Mapping, Sequence
from typing import Any

from leastway._cell_map import CellMap
from leastway._ground import read_ground
from leastway._rules import Rules

__all__ = ["Grid"]


class Grid(CellMap):
    """A 2-D or 3-D grid. A cell is a tuple in NumPy's order, `(row, col)`.

    >>> import leastway as lw
    >>> rows = ["..#.",
    ...         "..#.",
    ...         "...."]
    >>> grid = lw.Grid(tiles=rows, legend={".": 1, "#": lw.WALL}, diagonal=True)
    >>> list(grid.path((0, 1), (0, 3)))
    [(0, 1), (1, 1), (2, 1), (2, 2), (2, 3), (1, 3), (0, 3)]

    The grid keeps its own copy of what it is given.

    Args:
        walls: Nonzero is a wall.
        walkable: Nonzero is free.
        costs: Each cell's cost, 0 or more. `inf`, NaN and masked cells are walls. It may be
            joined by `walls` or `walkable`.
        tiles: Codes, or rows of text, which `legend` turns into costs.
        diagonal: 8 or 26 neighbours in place of 4 or 6.
        corners: A diagonal step needs every cell of its bounding box free (`"avoid"`), one way
            round by straight steps (`"cut"`), or nothing (`"squeeze"`).
        step_cost: A step costs its length times the cell entered (`"enter"`), or times the mean
            of both cells (`"mean"`).
        spacing: The size of a cell: one number, or one for each axis. In 2-D either of those may
            be a sequence with one length for each row.
        diagonal_cost: In 2-D, a diagonal's length in cells, in place of the root of 2.
        wrap: Whether opposite edges join: one flag, or one for each axis.
    """

    def __init__(
        self,
        *unnamed: Any,
        walls: Any = None,
        walkable: Any = None,
        costs: Any = None,
        tiles: Any = None,
        legend: Mapping[Any, float] | None = None,
        diagonal: bool = False,
        corners: str = "avoid",
        step_cost: str = "enter",
        spacing: float | Sequence[Any] | None = None,
        diagonal_cost: float | None = None,
        wrap: bool | Sequence[bool] = False,
    ) -> None:
        ground = read_ground(unnamed, walls, walkable, costs, tiles, legend)
        given: Any = diagonal, corners, step_cost, spacing, diagonal_cost, wrap, None
        super().__init__(ground, Rules(*given))
