"""The cheapest way between every node and the nearest of some sources or goals."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _pickles
from leastway._checks import brief
from leastway._core.search.sweep import spread_owners
from leastway._names.cells import CellNames
from leastway._roads.place import listed, places_among
from leastway.errors import NotOnThisMapError, warn
from leastway.path import Path, Status

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._names import Names
    from leastway._roads.reach import Reach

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

    def __init__(
        self,
        names: Names,
        roots: NDArray[np.intc],
        costs: NDArray[np.float64],
        parents: NDArray[np.intc],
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
            self._shaped = self._names.shaped(self._costs)
        return self._shaped

    @property
    def owner(self) -> NDArray[np.intc]:
        """The position, among those given, of the nearest source or goal; -1 where none."""
        if self._owner is None:
            owners = np.full(len(self._parents), -1, np.intc)
            initial = 0.0 if self._initial is None else self._initial
            costs = self._costs[self._roots]
            # Another may lead to a root for less than its own initial cost.
            own = np.flatnonzero((costs == initial) & (costs < np.inf))[::-1]
            owners.put(self._roots[own], own)  # in order, so that the first given holds
            if self._reach is not None:
                owners[self._reach.size :] = np.arange(len(self._reach.roots))
            spread_owners(self._parents, owners)
            self._owner = self._names.shaped(owners)
        return self._owner

    def path(self, node: Any) -> Path:
        """From the nearest source to `node`, or from `node` to the nearest goal. Its cost is the
        field's, and so includes that end's `initial` cost."""
        if self._is_place(node):
            return self._path_of_place(node)
        return self._path_of(self._names.node(node, "node"))

    def _path_of(self, node: int) -> Path:
        trail, cost = [node], float(self._costs[node])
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
            status, reason = self._why_unreached(place, is_cut_off)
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
            self._check_memory(self._parents[node : node + 1])
            return self._names.label(node if self._parents[node] < 0 else int(self._parents[node]))
        here = self._names.nodes(nodes, "nodes")
        parents = self._parents[here]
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
        """For each level, a shapely polygon round the roads that are reached at that cost or less.

        >>> import leastway as lw
        >>> road = lw.Graph([("a", "b", 10)], positions={"a": (0, 0), "b": (100, 0)})
        >>> near, far = road.field_from(["a"]).isochrones([3, 8])
        >>> near.within(far), round(near.bounds[2], -1)
        (True, 30.0)

        Parts of edges count. The polygons are in the graph's coordinates.
        """
        if self._reach is None or self._reach.roads.points is None:
            raise NotOnThisMapError("only a field on a Graph with positions has isochrones")
        from leastway._roads.stretches import isochrones_of

        sweep = self._costs, self._leads_to_roots, self._roots, self._avoided
        return isochrones_of(self._reach, levels, *sweep)

    def __repr__(self) -> str:
        reached = np.count_nonzero(self.costs < np.inf)
        kind = "to {} goal{}" if self._leads_to_roots else "from {} source{}"
        count = len(self._roots)
        return f"<Field {kind.format(count, 's' * (count != 1))}, {reached} nodes reached>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickles.reduced(self)

    def __getstate__(self) -> dict[str, Any]:
        """Cells are numbered in NumPy's order with no border, whatever the kernels do."""
        names, costs, parents = self._names, self._costs, self._parents
        roots: NDArray[Any] = self._roots
        avoided: NDArray[Any] | None = self._avoided
        state: dict[str, Any] = {
            "version": _pickles.VERSION,
            "leads_to_roots": self._leads_to_roots,
            "was_cut_off": self._was_cut_off,
            "initial": self._initial,
            "attributes": {name: vars(self)[name] for name in vars(self).keys() - _OWN - _NEWER},
        }
        if isinstance(names, CellNames):
            roots, costs = names.cell_numbers(roots), names.shaped(costs).ravel()
            parents = _by_cell(parents, names.shaped)
            avoided = None if avoided is None else names.cell_numbers(avoided)
            state |= {"shape": names.shape, "layout": names.layout}
            state["free"] = None if self._free is None else names.bits_by_cell(self._free)
        else:
            state |= {"labels": names.array, "edges": self._edges}  # type: ignore[attr-defined]
            state["reach"] = self._reach and self._reach.state()
        return state | {"roots": roots, "costs": costs, "parents": parents, "avoided": avoided}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _upgraded(state) if _pickles.is_from_0_1(state) else state
        roots, costs, parents, free = state["roots"], state["costs"], state["parents"], None
        avoided, reach = state.get("avoided"), None
        names: Names
        if "shape" in state:
            names = cells = CellNames(state["shape"], state["layout"])
            roots, costs = cells.nodes_of_numbers(roots), cells.by_node(costs, np.inf)
            nodes = np.append(cells.shaped(np.arange(len(costs), dtype=np.intc)), np.intc(-1))
            parents = cells.by_node(nodes.take(parents), -1)
            free = cells.bits_by_node(state["free"])
            avoided = None if avoided is None else cells.nodes_of_numbers(avoided)
        elif state.get("reach"):
            from leastway._roads.reach import Reach

            reach = Reach.of_state(state["labels"], state["reach"])
            names = reach.names(costs, state["leads_to_roots"])
        else:
            from leastway._names.labels import LabelNames

            names = LabelNames(state["labels"])
        facts = state["leads_to_roots"], free, state["was_cut_off"], state.get("initial"), avoided
        Field.__init__(self, names, roots, costs, parents, state.get("edges"), *facts, reach)
        vars(self).update(state["attributes"])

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
        if self._leads_to_roots and np.isin(self._roots[are_free], avoided).all() and not is_root:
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


# The attributes that are not a user's or a subclass's: those of 0.1.0, and those added since.
_OWN = {"_names", "_roots", "_leads_to_roots", "_costs", "_parents", "_edges", "_free", "_owner"}
_OWN |= {"_was_cut_off", "_spread_owners"}
_NEWER = {"_initial", "_avoided", "_reach", "_shaped"}


def _by_cell(
    parents: NDArray[np.intc], inside: Callable[[NDArray[Any]], NDArray[Any]]
) -> NDArray[np.intc]:
    """For each cell its parent's number among the cells. `inside` takes the border off an array."""
    nodes = inside(np.arange(len(parents), dtype=np.intc)).ravel()
    numbers = np.full(len(parents), -1, np.intc)  # no parent, -1, reads the border's last node
    numbers[nodes] = np.arange(len(nodes), dtype=np.intc)
    return numbers.take(inside(parents).ravel())


def _upgraded(old: dict[str, Any]) -> dict[str, Any]:
    """The attributes that 0.1.0 pickled, as a state."""
    state = {name.removeprefix("_"): old[name] for name in _OWN}
    state["attributes"] = {name: old[name] for name in old.keys() - _OWN}
    names = state.pop("names")
    if isinstance(names, np.ndarray):
        return state | {"labels": names}
    padding = _pickles.Padding01(names.shape)
    return state | {
        "shape": names.shape,
        "layout": names.layout,
        "roots": padding.cell_numbers(state["roots"]),
        "costs": padding.by_cell(state["costs"]),
        "parents": _by_cell(state["parents"], padding.by_cell),
        "free": padding.bits_by_cell(state["free"]),
    }
