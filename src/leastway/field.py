"""The cheapest way between every node and the nearest of some sources or goals."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _pickles
from leastway._checks import brief
from leastway._core.search.sweep import spread_owners
from leastway._fields.sparse import Sparse
from leastway._names.cells import CellNames
from leastway._roads.place import listed, places_among
from leastway.errors import NotOnThisMapError, warn
from leastway.path import Path, Status

if TYPE_CHECKING:
    from os import PathLike

    from numpy.typing import NDArray

    from leastway._names import Names
    from leastway._roads.reach import Reach
    from leastway.frame import Frame

__all__ = ["Field"]


class Field:
    """What `field_from` and `field_to` return. Later edits of the map do not change it.

    >>> import leastway as lw
    >>> field = lw.Grid(walls=[[0, 0, 0], [0, 1, 0]]).field_to([(1, 2)])
    >>> field.costs
    array([[ 3.,  2.,  1.],
           [ 4., inf,  0.]])
    >>> field.next([(1, 0), (0, 2), (1, 2)]).tolist()
    [[0, 0], [1, 2], [1, 2]]
    """

    # Of a field on a grid. Its costs and parents may be `Sparse`.
    _frame: Frame | None = None
    _limit = np.inf
    _ways: Any = None  # a continuous field's `WaysDown`, which has the parents

    def __init__(
        self,
        names: Names,
        roots: NDArray[np.intc],
        costs: Any,
        parents: Any,
        edges: NDArray[np.intc] | None,
        leads_to_roots: bool,
        free: NDArray[np.uint8] | None,
        was_cut_off: bool,
        initial: NDArray[np.float64] | None = None,
        avoided: NDArray[np.intc] | None = None,
        reach: Reach | None = None,
    ) -> None:
        self._names, self._roots, self._leads_to_roots = names, roots, leads_to_roots
        self._costs, self._parents, self._edges = costs, parents, edges
        self._free, self._was_cut_off = free, was_cut_off
        self._initial, self._avoided, self._reach = initial, avoided, reach
        self._shaped: NDArray[np.float64] | None = None
        self._owner: NDArray[np.intc] | None = None

    @property
    def costs(self) -> NDArray[np.float64]:
        """In the grid's shape, or in the order of `graph.nodes`; `inf` where not reached."""
        if self._shaped is None:
            costs = self._costs
            if isinstance(costs, Sparse):
                costs = costs.whole()
            elif self._ways is not None:
                costs = costs.copy()  # the caller may write to it, and the ways follow the costs
            self._shaped = self._names.shaped(costs)
        return self._shaped

    @property
    def owner(self) -> NDArray[np.intc]:
        """The position, among those given, of the nearest source or goal; -1 where none."""
        if self._owner is None:
            owners = self._owners()
            owners = owners.whole() if isinstance(owners, Sparse) else owners
            self._owner = self._names.shaped(owners)
        return self._owner

    def _owners(self) -> Any:
        """By node, in the form of the costs."""
        initial = 0.0 if self._initial is None else self._initial
        costs, at_roots = self._costs, self._costs[self._roots]
        # Another may lead to a root for less than its own initial cost.
        own = np.flatnonzero((at_roots == initial) & (at_roots < np.inf))[::-1]
        if self._ways is not None and len(own) == 1 and not isinstance(costs, Sparse):
            return np.where(costs < np.inf, np.intc(own[0]), np.intc(-1))
        roots, parents = self._roots[own], self._all_parents()
        if isinstance(costs, Sparse):
            roots, parents = costs.positions(roots), parents[costs.nodes]
            parents = np.where(parents < 0, -1, costs.positions(parents)).astype(np.intc)
        owners = np.full(len(parents), -1, np.intc)
        owners.put(roots, own)  # in order, so that the first given holds
        if self._reach is not None:
            owners[self._reach.size :] = np.arange(len(self._reach.roots))
        spread_owners(parents, owners)
        return Sparse(costs.size, costs.nodes, owners, -1) if isinstance(costs, Sparse) else owners

    def _all_parents(self) -> Any:
        return self._parents if self._ways is None else self._ways.parents()

    def path(self, node: Any) -> Path:
        """From the nearest source to `node`, or from `node` to the nearest goal. Its cost is the
        field's, and so includes that end's `initial` cost. With `any_angle` it has waypoints."""
        if self._is_place(node):
            return self._path_of_place(node)
        return self._path_of(self._names.node(node, "node"))

    def _path_of(self, node: int) -> Path:
        trail, cost = [node], self._costs.item(node)
        if self._ways is not None and cost < np.inf:
            waypoints = self._names.labels(self._ways.waypoints(node))
            return Path(waypoints, cost, Status.FOUND, 0, "eikonal")
        parent_of = self._parents.item
        while (parent := parent_of(trail[-1])) >= 0:
            trail.append(parent)
        status, reason = Status.FOUND, None
        if cost == np.inf:
            (status, reason), trail = self._why_not(trail[0]), []
        if self._edges is not None and len(trail) > 1 and self._edges[trail[-2]] < 0:
            trail.pop()  # a copy of the goal is the goal
        nodes, order = np.array(trail, np.intc), 1 if self._leads_to_roots else -1
        edges = None if self._edges is None else self._edges[nodes[:-1]][::order]
        labels = self._names.labels(nodes[::order])
        roads = self._reach and self._reach.roads
        path = Path(labels, cost, status, 0, "dijkstra", edges, self._names.layout, roads)
        path._failure = reason
        return path

    def _is_place(self, node: Any) -> bool:
        return self._reach is not None and self._reach.takes(node)

    def _path_of_place(self, place: Any) -> Path:
        reach, backward = self._reach, self._leads_to_roots
        assert reach is not None
        if (node := reach.place_names().find(place)) < reach.size:
            return self.path(reach.roads.names.label(node))
        avoided = () if self._avoided is None else self._avoided
        cost, node, edge = reach.approach(place, self._costs, backward, avoided)
        if cost == np.inf or cost > reach.limit:
            is_cut_off = self._was_cut_off or cost < np.inf
            status, reason = self._why_unreached(place, is_cut_off, place in reach.roots)
            if not backward and place in reach.roads.cuts and place not in reach.roots:
                status, reason = Status.BLOCKED, f"the goal {brief(place)} is avoided"
            path = Path([], np.inf, status, 0, "dijkstra", np.empty(0, np.intc), None, reach.roads)
            path._failure = reason
            return path
        path = self._path_of(node)
        if edge < 0:
            return path
        nodes = [place, *path.nodes] if backward else [*path.nodes, place]
        edges = np.insert(path._edges, 0 if backward else len(path._edges), edge)
        return Path(nodes, cost, Status.FOUND, 0, "dijkstra", edges, None, reach.roads)

    def next(self, nodes: Any) -> Any:
        """One step toward the owner, for each of `nodes` (or for one node).

        A node that has arrived, or that was not reached, stays where it is.
        """
        if self._is_place(nodes):
            way = self.path(nodes).nodes
            return nodes if len(way) < 2 else way[1 if self._leads_to_roots else -2]
        if self._reach is not None and not self._names.is_one(nodes):
            nodes = listed(nodes)
            if any(map(self._is_place, places_among(nodes))):
                return list(map(self.next, nodes))
        if self._names.is_one(nodes):
            node = self._names.node(nodes, "node")
            parent = self._all_parents().item(node)
            if self._reach is not None:
                self._check_memory(self._parents[node : node + 1])
            return self._names.label(node if parent < 0 else parent)
        here = self._names.nodes(nodes, "nodes")
        parents = self._all_parents()[here]
        self._check_memory(parents)
        return self._names.labels(np.where(parents < 0, here, parents))

    def _check_memory(self, parents: NDArray[np.intc]) -> None:
        """A label does not say which way its node was entered, on which the turns depend."""
        if self._reach is not None and self._reach.turns is not None:
            junctions = self._reach.turns.junctions
            parents = parents[(parents >= 0) & (parents < len(junctions))]
            if (self._costs[parents] != self.costs[junctions[parents]]).any():
                warn(
                    "next has led to a junction with forbidden turns, from where it may take one, "
                    "since it does not know the way that led there; follow field.path(node) instead"
                )

    def isochrones(self, levels: Any) -> list[Any]:
        """For each level, a shapely polygon round the cells or roads reached at that cost or less.

        >>> import leastway as lw
        >>> road = lw.Graph([("a", "b", 10)], positions={"a": (0, 0), "b": (100, 0)})
        >>> near, far = road.field_from(["a"]).isochrones([3, 8])
        >>> near.within(far), round(near.bounds[2], -1)
        (True, 30.0)

        Parts of edges count. The polygons are in the map's world coordinates; on a grid that has
        none, x is the column and y the row.
        """
        if isinstance(names := self._names, CellNames):
            from leastway._rasters.isochrones import Reached, isochrones

            if isinstance(costs := self._costs, Sparse):
                reached = Reached(names.shape, costs.values, names.cell_numbers(costs.nodes))
            else:
                reached = Reached(names.shape, names.shaped(costs))
            return isochrones(reached, self._frame, names.layout, levels, self._limit)
        if self._reach is None or self._reach.roads.points is None:
            raise NotOnThisMapError(
                "only a field on a grid, or on a Graph with positions, has isochrones"
            )
        from leastway._roads.stretches import isochrones_of

        sweep = self._costs, self._leads_to_roots, self._roots, self._avoided
        return isochrones_of(self._reach, levels, *sweep)

    def to_xarray(self) -> Any:
        """A grid's `costs` as a DataArray on its coordinates, with NaN where not reached. Its
        coordinate `owner` is this field's.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[0, 0, 1]], transform=(10, 0, 500, 0, -10, 90))
        >>> cost = grid.field_from([(0, 0)]).to_xarray()
        >>> cost.values.tolist(), cost.x.values.tolist()
        ([[0.0, 10.0, nan]], [505.0, 515.0, 525.0])
        """
        from leastway._rasters.xarrays import field_array

        return field_array(*self._as_raster("to_xarray"))

    def save(self, file: str | PathLike[str]) -> None:
        """Write a 2-D grid's field as a GeoTIFF that lies over it, with bands cost and owner."""
        from leastway._rasters.geotiff import write_field

        write_field(file, *self._as_raster("save"))

    def _as_raster(
        self, method: str
    ) -> tuple[NDArray[np.float64], NDArray[np.intc], Frame | None, str | None]:
        if not isinstance(self._names, CellNames):
            raise NotOnThisMapError(f"{method} makes a raster, so it needs a field on a grid")
        return self.costs, self.owner, self._frame, self._names.layout

    def __repr__(self) -> str:
        is_sparse = isinstance(self._costs, Sparse)
        costs = self._costs.values if is_sparse else self._names.shaped(self._costs)
        reached = np.count_nonzero(costs < np.inf)
        kind = "to {} goal{}" if self._leads_to_roots else "from {} source{}"
        count = len(self._roots)
        return f"<Field {kind.format(count, 's' * (count != 1))}, {reached} nodes reached>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickles.reduced(self)

    def __getstate__(self) -> dict[str, Any]:
        from leastway._fields.state import state_of

        return state_of(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        from leastway._fields.state import restore

        restore(self, state, Field.__init__)

    def _why_not(self, node: int) -> tuple[Status, str]:
        end = f"the {'start' if self._leads_to_roots else 'goal'} {brief(self._names.label(node))}"
        avoided = () if self._avoided is None else self._avoided
        if not self._are_free(node):
            return Status.BLOCKED, f"{end} is on a wall"
        if node in avoided and not (self._leads_to_roots or node in self._roots):
            return Status.BLOCKED, f"{end} is avoided"
        return self._why_unreached(self._names.label(node), self._was_cut_off, node in self._roots)

    def _why_unreached(
        self, label: Any, is_cut_off: bool, is_root: bool = False
    ) -> tuple[Status, str]:
        role, root = ("start", "goal") if self._leads_to_roots else ("goal", "source")
        end, avoided = f"the {role} {brief(label)}", () if self._avoided is None else self._avoided
        if not len(self._roots):
            return Status.UNREACHABLE, f"no {root} was given"
        if not (are_free := self._are_free(self._roots)).any():
            return Status.BLOCKED, f"every {root} is on a wall"
        are_avoided = np.isin(self._roots, avoided)
        if self._reach is not None and self._reach.roots and (cuts := self._reach.roads.cuts):
            are_avoided |= [root in cuts for root in self._reach.roots]
        if self._leads_to_roots and are_avoided[are_free].all() and not is_root:
            return Status.BLOCKED, "every goal is avoided or on a wall"
        if is_cut_off:
            return Status.LIMIT, f"the field stopped at its max_cost without reaching {end}"
        way = f"{end} to any goal" if self._leads_to_roots else f"any source to {end}"
        if len(avoided):
            way += " and keep off all that is avoided"
        return Status.UNREACHABLE, f"no steps lead from {way}"

    def _are_free(self, nodes: Any) -> Any:
        if self._free is None:
            return np.ones(np.shape(nodes), bool)
        return self._free[nodes >> 3] >> (nodes & 7) & 1 == 1
