"""Square and cubic grids: tile maps, cost rasters and voxels."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import inf
from typing import Any, Self

from leastway._maps.grid.base import CellMap
from leastway._maps.grid.ground import read_ground
from leastway._maps.grid.rules import Rules, check_rules
from leastway._maps.grid.snapshot import GridSnapshot
from leastway._maps.query import Heuristic, Query, checked_query
from leastway._saving.storable import Storable
from leastway.errors import InputError, warn
from leastway.path import Path

__all__ = ["Grid"]


class _Default(str):
    """Tells an option that was left out from the same one given."""


_TOBLER = _Default("tobler")


class Grid(CellMap, Storable):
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
        wrap: Whether opposite edges join: one flag, or one for each axis. By default only those
            of a raster in degrees that goes all round the globe do.
        transform: Where a 2-D grid lies in the world, as in rasterio: an `Affine` or its six
            numbers. It sets the spacing, unless that is given too.
        crs: The reference system of those coordinates: an EPSG code, text, or a CRS of rasterio
            or pyproj. If it is in degrees, the spacing is in metres.
        elevation: The height of each cell of a 2-D grid, in the units of the spacing. NaN and
            masked cells are walls. `costs` is then the friction, and 1 if not given.
        slope_cost: What a step's slope, rise over run, multiplies its price by. `"tobler"` is a
            walker's seconds a metre. A function takes an array of slopes, and may return `lw.WALL`.
        max_slope: Steps that are steeper than this, up or down, are closed.
    """

    _OPTIONS = Query._fields[: Query._fields.index("spent")]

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
        wrap: bool | Sequence[bool] | None = None,
        transform: Any = None,
        crs: Any = None,
        elevation: Any = None,
        slope_cost: str | Callable[[Any], Any] = _TOBLER,
        max_slope: float = inf,
    ) -> None:
        slopes_on = None
        if elevation is not None:
            from leastway._maps.grid import elevation as terrain
            from leastway._rasters import alignment

            function, max_slope = terrain.checked_rules(slope_cost, max_slope)
            terrain.warn_if_sheer(max_slope)
            layers = {"costs": costs, "walls": walls, "walkable": walkable, "tiles": tiles}
            alignment.check_aligned(elevation, layers)
            given = unnamed, walls, walkable, costs, tiles, legend
            ground, heights = terrain.read_hills(elevation, *given)
            if spacing is None and transform is None:
                alignment.warn_if_placed(elevation)
            slopes_on = partial(terrain.make_slopes, heights, function, max_slope)
        elif slope_cost is not _TOBLER or max_slope != inf:
            raise InputError("slope_cost and max_slope need heights; give elevation=")
        else:
            ground = read_ground(unnamed, walls, walkable, costs, tiles, legend)
        frame = None
        if transform is not None or crs is not None:
            from leastway._geometry.measures import measured
            from leastway._geometry.transforms import read_frame

            frame = read_frame(transform, crs, ground.shape)
            is_implied = spacing is None
            spacing, wrap = measured(frame, ground.shape, spacing, wrap)
            if elevation is not None and is_implied:
                from leastway._rasters.units import spacing_under_heights

                spacing = spacing_under_heights(frame, ground.shape, spacing, elevation, slope_cost)
        moves: Any = diagonal, corners, step_cost, spacing, diagonal_cost, wrap, None
        rules = check_rules(ground.shape, Rules(*moves))
        if corners != "avoid" and not diagonal:
            warn(f"corners={corners!r} changes nothing without diagonal steps; add diagonal=True")
        self._snapshot = GridSnapshot.of(ground, rules, frame, slopes_on=slopes_on)

    @classmethod
    def from_xarray(cls, array: Any, **options: Any) -> Self:
        """A DataArray, or a Dataset of one, with the rules and options that `load` has for rasters.

        >>> import leastway as lw, xarray as xr
        >>> heights = xr.DataArray([[0, 0], [0, 9]], {"y": [250, 150], "x": [550, 650]})
        >>> grid = lw.Grid.from_xarray(heights, values="elevation")
        >>> round(grid.path((0, 0), grid.cell_at(650, 250)).cost)
        71

        The coordinates are the cells' centres. A field's `to_xarray` gives the same ones back.
        """
        from leastway._rasters.keywords import keywords_of_xarray
        from leastway.formats import _with_friction

        with _with_friction(options) as opened:
            return cls(**keywords_of_xarray(array, opened))

    def path(
        self,
        start: Any,
        goal: Any,
        *,
        algorithm: str = "auto",
        heuristic: Heuristic | None = None,
        heuristic_weight: float = 1.0,
        max_cost: float = inf,
        max_expansions: int | None = None,
        timeout: float | None = None,
        closest: bool = False,
        trace: bool = False,
        avoid: Any = None,
        any_angle: bool = False,
        turn_cost: float = 0.0,
    ) -> Path:
        """The cheapest path from `start` to `goal`. If there is none, its `status` says why.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[0] * 5] * 4)
        >>> grid.path((0, 0), (3, 4)).cost
        7.0
        >>> grid.path((0, 0), (3, 4), turn_cost=0.5).cost
        7.5
        >>> grid.path((0, 0), (3, 4), any_angle=True)
        <Path found, cost 5, 2 nodes: (0, 0) (3, 4)>

        Args:
            algorithm: `"auto"`, `"astar"`, `"dijkstra"`, `"bidirectional"` or `"jps"`.
            heuristic: `heuristic(cell, goal)`, in place of the grid's own estimate. The path is
                the cheapest if it never overestimates.
            heuristic_weight: Above 1 the search is greedier, and the path may cost up to that
                many times the least.
            max_cost: Give up on paths that cost more.
            max_expansions: Give up after expanding this many nodes.
            timeout: Give up after this many seconds.
            closest: With no path to the goal, lead to the reached cell that is nearest to it.
            trace: Record the search in `path.trace`.
            avoid: Cells, or a mask, that are walls for this query alone. The path may start on one.
            any_angle: Give waypoints joined by straight legs, which cost no more than the steps.
            turn_cost: Add this for each change of direction. A tiny value gives the fewest turns
                among the cheapest paths.
        """
        # The check of `Map.path` again: on a small map a call to it would show in the time.
        if (
            algorithm == "auto"
            and heuristic is None
            and max_expansions is timeout is avoid is None
            and closest is trace is any_angle is False
            and heuristic_weight == 1.0
            and max_cost == inf
            and turn_cost == 0.0
        ):
            return self._snapshot.path(start, goal, None)
        rest = max_cost, max_expansions, timeout, closest, trace, avoid, any_angle, turn_cost
        query = checked_query(algorithm, heuristic, heuristic_weight, *rest)
        return self._snapshot.path(start, goal, query)

    def path_to_nearest(
        self,
        start: Any,
        goals: Any,
        *,
        algorithm: str = "auto",
        heuristic: Heuristic | None = None,
        heuristic_weight: float = 1.0,
        max_cost: float = inf,
        max_expansions: int | None = None,
        timeout: float | None = None,
        closest: bool = False,
        trace: bool = False,
        avoid: Any = None,
        any_angle: bool = False,
        turn_cost: float = 0.0,
    ) -> Path:
        """The cheapest path to any of `goals`, by one search. The options are those of `path`.

        >>> import leastway as lw
        >>> list(lw.Grid(walls=[[0, 0, 0, 0]]).path_to_nearest((0, 1), [(0, 3), (0, 0)]))
        [(0, 1), (0, 0)]
        """
        rest = max_cost, max_expansions, timeout, closest, trace, avoid, any_angle, turn_cost
        query = checked_query(algorithm, heuristic, heuristic_weight, *rest)
        return self._snapshot.path_to_nearest(start, goals, query)

    def line_of_sight(self, a: Any, b: Any, *, avoid: Any = None) -> bool:
        """Whether the straight line between the centres of two cells is clear, ends included.

        Where the line passes exactly through a corner, the `corners` rule decides. Without
        `diagonal` it may not touch a wall at all. Cells to `avoid` stop it, but for its ends.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[0, 1, 0], [0, 0, 0]])
        >>> grid.line_of_sight((0, 0), (0, 2)), grid.line_of_sight((1, 0), (1, 2))
        (False, True)
        """
        from leastway._maps.grid.movement import sight

        return sight.line_of_sight(self._snapshot, a, b, avoid)

    def smooth(self, path: Any, *, avoid: Any = None) -> Path:
        """Pull a path, or a sequence of cells, tight into straight legs that cost no more.

        Each cell must be in sight of the one before it, or linked from it. A path from
        `path_via` keeps its stops. One that was found with `avoid` needs it here again.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[0] * 5] * 4)
        >>> grid.smooth([(0, 0), (0, 4), (3, 4)])
        <Path found, cost 5, 2 nodes: (0, 0) (3, 4)>
        """
        from leastway._maps.grid.movement import sight

        return sight.smooth(self._snapshot, path, avoid)
