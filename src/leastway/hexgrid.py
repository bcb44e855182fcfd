"""Grids of hexagons."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from leastway import _checks
from leastway._cell_map import CellMap
from leastway._ground import read_ground
from leastway._rules import LAYOUTS, Rules
from leastway.errors import NotOnThisMapError

__all__ = ["HexGrid"]


class HexGrid(CellMap):
    """Hexagons stored as a 2-D array, each with six neighbours. A cell is `(row, col)`.

    >>> import leastway as lw
    >>> grid = lw.HexGrid(walls=[[0, 1, 0], [0, 0, 0]], layout="odd-r")
    >>> list(grid.path((0, 0), (0, 2)))
    [(0, 0), (1, 0), (1, 1), (0, 2)]

    The sources, `step_cost` and `wrap` are those of `Grid`.

    Args:
        layout: Which lines are shifted by half a cell. `"odd-r"` and `"even-r"` shift those rows
            to the right; `"odd-q"` and `"even-q"` shift those columns down.
        spacing: The distance between the centres of two neighbours.
    """

    def __init__(
        self,
        *unnamed: Any,
        walls: Any = None,
        walkable: Any = None,
        costs: Any = None,
        tiles: Any = None,
        legend: Mapping[Any, float] | None = None,
        layout: str = "odd-r",
        step_cost: str = "enter",
        spacing: float | None = None,
        wrap: bool | Sequence[bool] = False,
    ) -> None:
        _checks.choice(layout, "layout", LAYOUTS)
        ground = read_ground(unnamed, walls, walkable, costs, tiles, legend)
        given: Any = False, "avoid", step_cost, spacing, None, wrap, layout
        super().__init__(ground, Rules(*given))

    def line_of_sight(self, a: Any, b: Any) -> NoReturn:
        """Not on hexes."""
        raise NotOnThisMapError("line_of_sight needs a Grid of squares or cubes, not a HexGrid")

    def smooth(self, path: Any) -> NoReturn:
        """Not on hexes."""
        raise NotOnThisMapError(
            "smooth needs a Grid of squares or cubes; on a HexGrid, path.waypoints has the turns"
        )
