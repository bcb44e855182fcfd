"""What `Grid` and `HexGrid` share: cells that can be read, edited, linked and walled off."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from leastway import _arrays, _checks
from leastway._maps.base import Map
from leastway._maps.grid.ground import read_ground
from leastway._maps.grid.snapshot import GridSnapshot
from leastway.errors import InputError, InputTypeError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.frame import Frame

_SKETCH_SHAPE = 24, 80


class CellMap(Map[GridSnapshot]):
    _make_field = staticmethod(GridSnapshot.field)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._snapshot.names.shape

    @property
    def spacing(self) -> tuple[Any, ...]:
        """A cell's size along each axis: a length, or a tuple with one for each row."""
        return self._snapshot.rules.spacing

    @property
    def transform(self) -> tuple[float, float, float, float, float, float] | None:
        """The six numbers that place the grid in the world, in rasterio's order; or None."""
        frame = self._snapshot.frame
        return None if frame is None else frame.transform

    @property
    def crs(self) -> str | None:
        """The reference system of the world coordinates as text, such as "EPSG:32632"; or None."""
        frame = self._snapshot.frame
        return None if frame is None else frame.crs

    def __getitem__(self, index: Any) -> Any:
        """The cost of a cell, or a copy of those that slices or a mask pick; `inf` for walls."""
        snapshot = self._snapshot
        if snapshot.names.is_one(index):
            return snapshot.terrain.read(snapshot.names.node(index, "the cell"))
        from leastway._maps.chained import is_assigned_into

        costs = snapshot.costs_at(snapshot.names.select(index))
        if is_assigned_into(sys._getframe(1)):
            warn(
                "grid[...] is a copy, so grid[...][...] = cost does not change the grid; "
                "write one index, as in grid[row, col] = cost"
            )
        return costs

    def __setitem__(self, index: Any, cost: Any) -> None:
        """Set the cost of a cell, slices or a mask. `lw.WALL` and NaN are walls.

        A search that is running goes on with the map as it was when that search began.
        """
        node = self._snapshot.lattice.node_of(index)
        slopes = self._snapshot.terrain.slopes
        if slopes is not None and np.isnan(slopes.height_array[node]):
            node = -1
        if node >= 0 and type(cost) in (int, float) and (0 <= cost < 1e38 or cost == np.inf):
            with self._editing:
                now = self._snapshot
                index_holds = now.index is None or now.index.allows_cell(node, cost)
                if index_holds and now.terrain.edit_cell(now.caches, node, cost):
                    return
                if now.terrain.read(node) == cost:
                    return
        from leastway._maps.grid import edits

        for layer, name in ((index, "the mask"), (cost, "the array of costs")):
            if problem := self._snapshot.misplacement(layer, name):
                warn(problem)
        nodes, costs = edits.checked_edit(self._snapshot.names, index, cost)
        if slopes is not None:
            from leastway._maps.grid.elevation import keep_voids

            keep_voids(slopes, self._snapshot.names, nodes, costs)
        with self._editing:
            self._snapshot = edits.set_cells(self._snapshot, nodes, costs)

    def link(self, a: Any, b: Any, cost: Any, both_ways: bool = True) -> None:
        """Add a portal or stair from cell `a` to cell `b`. `cost` is the step's whole cost.

        A link is closed while either end is a wall. Linking the same cells again replaces it,
        and a cost of `lw.WALL` removes it.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[0, 1, 0]])
        >>> grid.link((0, 0), (0, 2), 5)
        >>> grid.path((0, 2), (0, 0)).cost
        5.0

        `a`, `b` and `cost` may each be many, which are paired one by one.
        """
        from leastway._maps.grid import step_edits

        links = step_edits.checked_links(self._snapshot, a, b, cost, both_ways)
        with self._editing:
            self._snapshot = step_edits.set_links(self._snapshot, *links)

    def block(self, a: Any, b: Any, both_ways: bool = True) -> None:
        """Close the step from cell `a` to its neighbour `b`: a thin wall, or one way a ledge.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[0, 0], [0, 0]])
        >>> grid.block((0, 0), (0, 1), both_ways=False)
        >>> grid.path((0, 0), (0, 1)).cost, grid.path((0, 1), (0, 0)).cost
        (3.0, 1.0)

        `a` and `b` may each be many cells, which are paired one by one. Under `corners="avoid"` a
        diagonal needs both ways round unblocked, and under `"cut"` one. Links stay open.
        """
        self._set_barriers(a, b, both_ways, True)

    def unblock(self, a: Any, b: Any, both_ways: bool = True) -> None:
        """Open the steps that `block` closes, given the same way.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[0, 0]])
        >>> grid.block((0, 0), (0, 1))
        >>> grid.unblock((0, 0), (0, 1))
        >>> grid.path((0, 0), (0, 1)).cost
        1.0
        """
        self._set_barriers(a, b, both_ways, False)

    def with_costs(self, costs: Any) -> Self:
        """A new grid of these costs, with the same rules, links, blocks and world coordinates.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[0, 1, 0]], spacing=10)
        >>> grid.with_costs([[1, 2, 3]]).path((0, 0), (0, 2)).cost
        50.0

        The costs replace the walls too: `inf`, NaN and masked cells are the new ones. An elevation
        stays, and so do the walls where it has none.
        """
        if costs is None:
            raise InputTypeError("costs must be an array, not None")
        if problem := self._snapshot.misplacement(costs, "costs"):
            raise InputError(problem)
        ground = read_ground((), None, None, costs, None, None)
        if ground.shape != self.shape:
            raise InputError(f"the costs have shape {ground.shape}, but the grid {self.shape}")
        with self._snapshot.pinned("this grid") as snapshot:
            if snapshot.terrain.slopes is not None:
                from leastway._maps.grid.elevation import with_voids

                ground = with_voids(ground, snapshot.terrain.slopes.height_array)
            return self._of(snapshot.with_ground(ground))

    def inflated(
        self,
        radius: float | None = None,
        *,
        margin: float = 0.0,
        penalty: float | None = None,
        footprint: Any = None,
    ) -> Self:
        """A new grid for a large agent, with the same rules, links and world coordinates.

        For a round one, a cell becomes a wall if its centre is within `radius` of a wall's centre,
        in the units of `spacing`. The edge of the map is not a wall.

        >>> import leastway as lw
        >>> lw.Grid(walls=[[1, 0, 0, 0, 0]]).inflated(1, margin=3)[0, :]
        array([inf, inf,  3.,  2.,  1.])
        >>> lw.Grid(walls=[[0, 0, 0, 1, 0]]).inflated(footprint=(1, 2))[0, :]
        array([ 1.,  1., inf, inf, inf])

        Args:
            margin: The width of a band beyond the radius, in which the ground costs more.
            penalty: At the band's inner edge a cell costs `1 + penalty` times as much. That falls
                evenly to no extra at its outer edge. 3 if not given.
            footprint: In place of those, the agent's size in cells, or a mask of the cells that it
                covers. A cell then stands for its first corner, and all of it must lie on the map.
        """
        from leastway._maps.grid.movement.footprint import for_footprint
        from leastway._maps.grid.movement.inflate import inflate

        if (radius is None) == (footprint is None):
            raise InputTypeError("inflated needs either a radius or a footprint")
        if radius is None and (penalty is not None or _checks.real(margin, "margin")):
            raise InputError(
                "margin and penalty go with a radius; for both, write "
                "inflated(0, margin=...).inflated(footprint=...)"
            )
        with self._snapshot.pinned("inflating this grid") as snapshot:
            if radius is None:
                return self._of(for_footprint(snapshot, footprint))
            ground = inflate(snapshot.ground(), snapshot.rules, radius, margin, penalty)
            is_wide = _checks.real(radius, "radius") >= min(snapshot.rules.spacing)
            if radius and not (is_wide or margin):
                warn(
                    f"a radius of {_checks.brief(radius)} changes nothing: it is measured between "
                    f"the centres of cells, which are {min(snapshot.rules.spacing):g} apart"
                )
            if is_wide and snapshot.terrain.barriers.count:
                warn(
                    "the radius keeps clear of walls, but not of blocked steps: they stay as they "
                    "are, however narrow the gaps between them. A footprint minds them"
                )
            return self._of(snapshot.with_ground(ground))

    def nearest_free(self, cell: Any, *, avoid: Any = None) -> Any:
        """The free cell nearest to this one in a straight line, which is itself if it is free.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[1, 1, 0, 0]])
        >>> grid.nearest_free((0, 0)), grid.nearest_free((0, 0), avoid=[(0, 2)])
        ((0, 2), (0, 3))

        Several cells give an array with a row for each. Of cells as near, it is the first in
        NumPy's order.
        """
        from leastway._core.routing.batches import nearest_free

        snapshot = self._snapshot
        given = snapshot.names.one_or_many(cell, "the cell", "cells")
        nodes, lender = np.array(given, np.intc, ndmin=1), snapshot.lender(avoid)
        with snapshot.borrowed(lender) as router:
            found = nearest_free(router, nodes)
        if len(found) < len(nodes):
            closed = "a wall" if lender is snapshot.pool else "a wall or avoided"
            raise InputError(f"there is no nearest free cell: every cell is {closed}")
        return (
            snapshot.names.label(found.item(0))
            if isinstance(given, int)
            else snapshot.names.labels(found)
        )

    def cell_at(self, x: Any, y: Any = None) -> Any:
        """The cell that holds a point in world coordinates, on a grid with a `transform`.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[0, 0, 0]], transform=(10, 0, 0, 0, -10, 10))
        >>> grid.cell_at(25, 5), grid.cell_at([(5, 5), (15, 5)]).tolist()
        ((0, 2), [[0, 0], [0, 1]])

        Give `x` and `y`, or else points in any form that `Graph.nearest_node` takes. Several
        points give an array with a row for each.
        """
        from leastway._geometry.frames import cells_at

        if y is not None:
            are_many = _arrays.is_collection(x) and not isinstance(x, str)
            x = {"x": x, "y": y} if are_many else (_checks.real(x, "x"), _checks.real(y, "y"))
        return cells_at(self._need_frame("cell_at"), self.shape, x)

    def to_world(self, cells: Any) -> NDArray[np.float64]:
        """The world (x, y) of the centre of a cell, or of each of several or of a path."""
        frame = self._need_frame("to_world")
        names = self._snapshot.names
        if names.is_one(cells):
            return self.to_world([cells])[0]
        if isinstance(cells, np.ndarray) and cells.shape[2:] == (2,):  # such as a plan's positions
            return self.to_world(cells.reshape(-1, 2)).reshape(cells.shape)
        return frame.to_world(names.labels(names.nodes(getattr(cells, "nodes", cells), "cells")))

    def __repr__(self) -> str:
        from leastway._maps.grid.view import GridView

        view = GridView(self._snapshot)
        lines = view.sketch({}, *_SKETCH_SHAPE)
        return "\n".join([f"<{view.summary(type(self).__name__)}>", *lines])

    def _repr_html_(self) -> str:
        from leastway._maps.grid.thumbnail import as_html
        from leastway._maps.grid.view import GridView

        return as_html(GridView(self._snapshot), type(self).__name__)

    def _set_barriers(self, a: Any, b: Any, both_ways: bool, blocks: bool) -> None:
        from leastway._maps.grid import step_edits

        steps = step_edits.checked_steps(self._snapshot, a, b, both_ways)
        with self._editing:
            self._snapshot = step_edits.set_barriers(self._snapshot, *steps, blocks)

    def _need_frame(self, method: str) -> Frame:
        if self._snapshot.frame is None:
            raise InputError(
                f"{method} needs world coordinates, which only a Grid that was given transform=, "
                "or loaded from a ROS map, a GeoTIFF or the like has"
            )
        return self._snapshot.frame
