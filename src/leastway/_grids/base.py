"""What `Grid` and `HexGrid` share: cells that can be read, edited and linked."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from leastway import _checks
from leastway._core.grid_router import GridRouter
from leastway._core.router import Pool
from leastway._core.terrain import Links, Terrain
from leastway._grids.cells import CellNames
from leastway._grids.ground import Ground, check_costs, fits_float32
from leastway._grids.rules import Rules, check_rules, make_lattice
from leastway._maps.base import Map
from leastway.errors import InputError, InputTypeError, OutsideError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.lists import IntList
    from leastway._maps.query import Query
    from leastway.frame import Frame


class CellMap(Map):
    _frame: Frame | None = None

    def __init__(self, ground: Ground, rules: Rules) -> None:
        self._rules = check_rules(ground.shape, rules)
        self._names = CellNames(ground.shape, self._rules.layout)
        self._lattice = make_lattice(ground.shape, self._rules)
        terrain = self._terrain(ground.free, ground.costs, ground.level)
        terrain.survey()
        super().__init__(Pool(terrain, GridRouter))

    @property
    def shape(self) -> tuple[int, ...]:
        return self._names.shape

    def __getitem__(self, index: Any) -> Any:
        """The cost of a cell, or a copy of those that slices or a mask pick; `inf` for walls."""
        terrain: Any = self._pool.atlas
        if self._names.is_one(index):
            return terrain.read(self._names.node(index, "the cell"))
        nodes = self._names.select(index)
        with self._pinned() as pool:
            terrain = pool.atlas
            if terrain.cost_array is not None:
                return terrain.cost_array[nodes].astype(np.float64)
            return np.where(
                terrain.free_array[nodes >> 3] >> (nodes & 7) & 1, terrain.ground, np.inf
            )

    def __setitem__(self, index: Any, cost: Any) -> None:
        """Set the cost of a cell, slices or a mask. `lw.WALL` and NaN are walls.

        A search that is running goes on with the map as it was when that search began.
        """
        node = self._lattice.node_of(index)
        if node >= 0 and type(cost) in (int, float) and (0 <= cost < 1e38 or cost == np.inf):
            with self._editing:
                terrain: Any = self._pool.atlas
                if terrain.edit_cell(self._pool, node, cost):
                    return
        nodes, costs = self._checked_edit(index, cost)
        with self._editing:
            terrain = self._pool.atlas
            # After a large edit the costs are surveyed afresh, which keeps the estimates sharp.
            is_small = len(nodes) <= max(64, terrain.size // 64)
            if not (is_small and terrain.edit_cells(self._pool, nodes, costs)):
                self._pool = Pool(self._edited_copy(terrain, nodes, costs), GridRouter)

    def link(self, a: Any, b: Any, cost: float, both_ways: bool = True) -> None:
        """Add a portal or stair from cell `a` to cell `b`. `cost` is the step's whole cost.

        A link is closed while either end is a wall. Linking the same cells again replaces it,
        and a cost of `lw.WALL` removes it.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[0, 1, 0]])
        >>> grid.link((0, 0), (0, 2), 5)
        >>> grid.path((0, 2), (0, 0)).cost
        5.0
        """
        tail, head = self._names.node(a, "the link's end"), self._names.node(b, "the link's end")
        cost = _checks.cost(cost, f"the cost of the link from {self._names.label(tail)}")
        pairs = [(tail, head), (head, tail)][: 1 + _checks.flag(both_ways, "both_ways")]
        with self._editing:
            terrain: Any = self._pool.atlas
            tails, heads, costs = terrain.links.arrays()
            for tail, head in pairs:
                keep = (tails != tail) | (heads != head)
                tails, heads, costs = tails[keep], heads[keep], costs[keep]
                if cost < np.inf:
                    tails, heads = np.append(tails, tail), np.append(heads, head)
                    costs = np.append(costs, cost)
            self._set_links(tails, heads, costs)

    def inflated(self, radius: float, *, margin: float = 0.0, penalty: float | None = None) -> Self:
        """A new grid for a round agent, with the same rules, links and world coordinates.

        A cell becomes a wall if its centre is within `radius` of a wall's centre, in the units
        of `spacing`. The edge of the map is not a wall.

        >>> import leastway as lw
        >>> lw.Grid(walls=[[1, 0, 0, 0, 0]]).inflated(1, margin=3)[0, :]
        array([inf, inf,  3.,  2.,  1.])

        Args:
            margin: The width of a band beyond the radius, in which the ground costs more.
            penalty: At the band's inner edge a cell costs `1 + penalty` times as much. That falls
                evenly to no extra at its outer edge. 3 if not given.
        """
        from leastway._grids.inflate import inflate

        state = self.__getstate__()
        state["index"] = None
        grid = object.__new__(type(self))
        try:
            state["ground"] = inflate(state["ground"], self._rules, radius, margin, penalty)
            grid.__setstate__(state)
        except MemoryError as error:
            raise _checks.out_of_memory(error, "inflating this grid") from None
        return grid

    def cell_at(self, x: float, y: float) -> tuple[int, ...]:
        """The cell that holds a point in world coordinates, on a grid that a file gave a frame."""
        point = _checks.real(x, "x"), _checks.real(y, "y")
        frame = self._need_frame("cell_at")
        cell = (
            frame.to_cells(np.array(point)).tolist()
            if max(map(abs, point)) < 1e15 and np.isfinite(point).all()
            else [-1, -1]
        )
        if not all(0 <= at < extent for at, extent in zip(cell, self.shape, strict=True)):
            rows, cols = self.shape
            xs, ys = frame.to_world(np.array([(0, 0), (0, cols), (rows, 0), (rows, cols)]) - 0.5).T
            raise OutsideError(
                f"the point ({point[0]:.10g}, {point[1]:.10g}) is outside the map, which lies "
                f"within x {xs.min():.10g} to {xs.max():.10g} "
                f"and y {ys.min():.10g} to {ys.max():.10g}"
            )
        return tuple(cell)

    def to_world(self, cells: Any) -> NDArray[np.float64]:
        """The world (x, y) of the centre of a cell, or of each of several or of a path."""
        frame = self._need_frame("to_world")
        if self._names.is_one(cells):
            return self.to_world([cells])[0]
        return frame.to_world(
            self._names.labels(self._names.nodes(getattr(cells, "nodes", cells), "cells"))
        )

    def __repr__(self) -> str:
        from leastway._grids.views import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from leastway._grids.views import as_html

        return as_html(self)

    def __getstate__(self) -> dict[str, Any]:
        with self._pinned() as pool:
            terrain: Any = pool.atlas
            costs = None if terrain.cost_array is None else terrain.cost_array.copy()
            ground = Ground(self.shape, terrain.free_array.copy(), costs, terrain.ground)
            links = terrain.links.arrays()
        return {
            "ground": ground,
            "rules": self._rules,
            "links": links,
            "frame": self._frame,
            "index": self._index_state(pool),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        shape, free, costs, level = state["ground"]
        # Arrays that arrive as pickle buffers may be read-only, or shared with another copy.
        ground = Ground(shape, free.copy(), None if costs is None else costs.copy(), level)
        CellMap.__init__(self, ground, state["rules"])
        self._set_links(*state["links"])
        self._frame = state["frame"]
        self._restore_index(state["index"])

    def _check_fit(self, query: Query, atlas: Any, goal_count: int) -> None:
        if query.algorithm != "jps":
            return
        if not atlas.has_canonical_paths():
            reason = self._why_no_jumps(atlas)
            raise InputError(f"algorithm='jps' needs even ground on a plain 2-D grid, but {reason}")
        if goal_count > 1:
            raise InputError(
                "algorithm='jps' takes one goal; use 'astar' for the nearest of several"
            )

    def _why_no_jumps(self, terrain: Terrain) -> str:
        reasons = {
            "this one has hexes": self._rules.layout is not None,
            "this one is 3-D": len(self.shape) == 3,
            "this one wraps": self._lattice.wraps,
            "this one has links": len(terrain.links.arrays()[0]) > 0,
            "its rows differ in size": self._lattice.rows_differ,
            "its cells differ in cost, or cost nothing": not terrain.is_even(),
        }
        lengths = (
            "its diagonals are shorter than one straight step or longer than two, or its cells "
            "are over 64 times as long as wide"
        )
        return next((reason for reason, holds in reasons.items() if holds), lengths)

    def _unpack(self, atlas: Any, trail: IntList) -> tuple[Any, None]:
        return self._lattice.cells_of(trail), None

    def _field_details(
        self, atlas: Any, parents: NDArray[np.intc], backward: bool
    ) -> tuple[None, NDArray[np.uint8]]:
        return None, atlas.free_array.copy()

    def _terrain(
        self, free: NDArray[np.uint8], costs: NDArray[Any] | None, level: float
    ) -> Terrain:
        terrain = Terrain(self._lattice, free, costs, level, self._rules.step_cost == "mean")
        terrain.names = self._names
        return terrain

    def _under_rules(self, terrain: Terrain, rules: Rules, with_costs: bool) -> Pool:
        """The same cells and links, for as long as `terrain`, whose arrays it shares, is pinned."""
        costs, level = (terrain.cost_array, terrain.ground) if with_costs else (None, 1.0)
        lattice = make_lattice(self.shape, rules)
        other = Terrain(lattice, terrain.free_array, costs, level, terrain.takes_mean)
        other.names = self._names
        other.survey()
        pool = Pool(other, GridRouter)
        other.edit_links(pool, terrain.links, terrain.links_back, terrain.two_way)
        return pool

    def _checked_edit(self, index: Any, cost: Any) -> tuple[NDArray[np.intc], NDArray[np.float64]]:
        if self._names.is_one(index):
            nodes = np.array(self._names.node(index, "the cell"), np.intc)
        else:
            nodes = self._names.select(index)
        try:
            values = np.asarray(cost)
            if values.dtype.kind not in "iuf":
                raise TypeError
            costs = np.where(
                getattr(cost, "mask", False) | np.isnan(values), np.inf, values.astype(np.float64)
            )
            costs = np.broadcast_to(costs, nodes.shape).flatten()
        except TypeError:
            raise InputTypeError(
                f"a cell takes a cost, or lw.WALL for a wall, not {_checks.brief(cost)}"
            ) from None
        except ValueError:
            raise InputError(
                f"the costs {_checks.brief(cost)} do not fit cells of shape {nodes.shape}"
            ) from None
        nodes = nodes.flatten()
        check_costs(costs, lambda at: self._names.label(int(nodes[at])))
        return nodes, costs

    def _edited_copy(
        self, old: Terrain, nodes: NDArray[np.intc], costs: NDArray[np.float64]
    ) -> Terrain:
        laid = old.cost_array
        try:
            if laid is not None:
                laid = laid.astype(laid.dtype if fits_float32(costs) else np.float64)
            elif ((costs != old.ground) & (costs < np.inf)).any():
                dtype = np.float32 if fits_float32(np.append(costs, old.ground)) else np.float64
                _checks.room_for((1 + dtype().itemsize) * old.size, "a cost for each cell")
                is_free = np.unpackbits(old.free_array, count=old.size, bitorder="little").view(
                    bool
                )
                laid = np.where(is_free, dtype(old.ground), dtype(np.inf))
            new = self._terrain(old.free_array.copy(), laid, old.ground)
            new.write_cells(nodes, costs)
            new.survey()
        except MemoryError as error:
            raise _checks.out_of_memory(error, "this edit") from None
        new.edit_links(Pool(new, GridRouter), old.links, old.links_back, old.two_way)
        return new

    def _set_links(self, tails: NDArray[Any], heads: NDArray[Any], costs: NDArray[Any]) -> None:
        forward, back = (
            np.sort(a.astype(np.int64) << 32 | b) for a, b in ((tails, heads), (heads, tails))
        )
        links = (
            Links(tails, heads, costs),
            Links(heads, tails, costs),
            np.array_equal(forward, back),
        )
        terrain: Any = self._pool.atlas
        if not terrain.edit_links(self._pool, *links):
            terrain = self._edited_copy(terrain, np.empty(0, np.intc), np.empty(0))
            pool = Pool(terrain, GridRouter)
            terrain.edit_links(pool, *links)
            self._pool = pool

    def _need_frame(self, method: str) -> Frame:
        if self._frame is None:
            raise InputError(
                f"{method} needs world coordinates, which only a grid loaded from a ROS map, "
                "a GeoTIFF or the like has"
            )
        return self._frame
