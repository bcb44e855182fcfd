"""Grids of hexagons."""

from collections.abc import Mapping, Sequence
from typing import Any

from leastway import _checks
from leastway._geometry.hexes import LAYOUTS
from leastway._maps.grid.base import CellMap
from leastway._maps.grid.ground import read_ground
from leastway._maps.grid.rules import Rules, check_rules
from leastway._maps.grid.snapshot import GridSnapshot
from leastway._saving.storable import Storable
from leastway.frame import Frame
from leastway.path import Path

__all__ = ["HexGrid"]


class HexGrid(CellMap, Storable):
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
        frame = None
        if isinstance(layout, Frame):  # a reader gives a whole `HexFrame`
            frame, layout = layout, layout.layout
        _checks.choice(layout, "layout", list(LAYOUTS))
        ground = read_ground(unnamed, walls, walkable, costs, tiles, legend)
        given: Any = False, "avoid", step_cost, spacing, None, wrap, layout
        self._snapshot = GridSnapshot.of(ground, check_rules(ground.shape, Rules(*given)), frame)

    def line_of_sight(self, a: Any, b: Any, *, avoid: Any = None) -> bool:
        """Whether the straight line between the centres of two hexes is clear, ends included.

        A line that runs exactly along an edge needs the hexes on one of its sides free.

        >>> import leastway as lw
        >>> grid = lw.HexGrid(walls=[[0, 1, 0], [0, 0, 0]])
        >>> grid.line_of_sight((0, 0), (0, 2)), grid.line_of_sight((0, 0), (1, 1))
        (False, True)
        """
        from leastway._maps.grid.movement import sight

        return sight.line_of_sight(self._snapshot, a, b, avoid)

    def smooth(self, path: Any, *, avoid: Any = None) -> Path:
        """Drop from a path, or a sequence of cells, those that a leg can skip for no more cost.

        >>> import leastway as lw
        >>> grid = lw.HexGrid(walls=[[0] * 5] * 3)
        >>> grid.smooth(grid.path((0, 0), (2, 4)))
        <Path found, cost 4.3589, 2 nodes: (0, 0) (2, 4)>
        """
        from leastway._maps.grid.movement import sight

        return sight.smooth(self._snapshot, path, avoid)
