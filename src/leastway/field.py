"""The cheapest way between every node and the nearest of some sources or goals."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _pickles
from leastway._checks import brief
from leastway._core.search.sweep import spread_owners
from leastway._names.cells import CellNames
from leastway.path import Path, Status

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._names import Names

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
    ) -> None:
        self._names, self._roots, self._leads_to_roots = names, roots, leads_to_roots
        self._costs, self._parents, self._edges = costs, parents, edges
        self._free, self._was_cut_off = free, was_cut_off
        self._initial, self._avoided = initial, avoided
        self._owner: NDArray[np.intc] | None = None

    @property
    def costs(self) -> NDArray[np.float64]:
        """In the grid's shape, or in the order of `graph.nodes`; `inf` where not reached."""
        return self._names.shaped(self._costs)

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
            spread_owners(self._parents, owners)
            self._owner = self._names.shaped(owners)
        return self._owner

    def path(self, node: Any) -> Path:
        """From the nearest source to `node`, or from `node` to the nearest goal. Its cost is the
        field's, and so includes that end's `initial` cost."""
        trail = [self._names.node(node, "node")]
        cost = float(self._costs[trail[0]])
        parent_of = self._parents.item
        while (parent := parent_of(trail[-1])) >= 0:
            trail.append(parent)
        status, reason = Status.FOUND, None
        if cost == np.inf:
            (status, reason), trail = self._why_not(trail[0]), []
        nodes, order = np.array(trail, np.intc), 1 if self._leads_to_roots else -1
        edges = None if self._edges is None else self._edges[nodes[:-1]][::order]
        labels = self._names.labels(nodes[::order])
        path = Path(labels, cost, status, 0, "dijkstra", edges, self._names.layout)
        path._failure = reason
        return path

    def next(self, nodes: Any) -> Any:
        """One step toward the owner, for each of `nodes` (or for one node).

        A node that has arrived, or that was not reached, stays where it is.
        """
        if self._names.is_one(nodes):
            node = self._names.node(nodes, "node")
            return self._names.label(node if self._parents[node] < 0 else int(self._parents[node]))
        here = self._names.nodes(nodes, "nodes")
        parents = self._parents[here]
        return self._names.labels(np.where(parents < 0, here, parents))

    def __repr__(self) -> str:
        reached = np.count_nonzero(self._costs < np.inf)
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
        return state | {"roots": roots, "costs": costs, "parents": parents, "avoided": avoided}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _upgraded(state) if _pickles.is_from_0_1(state) else state
        roots, costs, parents, free = state["roots"], state["costs"], state["parents"], None
        avoided = state.get("avoided")
        names: Names
        if "shape" in state:
            names = cells = CellNames(state["shape"], state["layout"])
            roots, costs = cells.nodes_of_numbers(roots), cells.by_node(costs, np.inf)
            nodes = np.append(cells.shaped(np.arange(len(costs), dtype=np.intc)), np.intc(-1))
            parents = cells.by_node(nodes.take(parents), -1)
            free = cells.bits_by_node(state["free"])
            avoided = None if avoided is None else cells.nodes_of_numbers(avoided)
        else:
            from leastway._names.labels import LabelNames

            names = LabelNames(state["labels"])
        facts = state["leads_to_roots"], free, state["was_cut_off"], state.get("initial"), avoided
        Field.__init__(self, names, roots, costs, parents, state.get("edges"), *facts)
        vars(self).update(state["attributes"])

    def _why_not(self, node: int) -> tuple[Status, str]:
        role, root = ("start", "goal") if self._leads_to_roots else ("goal", "source")
        end = f"the {role} {brief(self._names.label(node))}"
        avoided = () if self._avoided is None else self._avoided
        if not self._are_free(node):
            return Status.BLOCKED, f"{end} is on a wall"
        if node in avoided and not (self._leads_to_roots or node in self._roots):
            return Status.BLOCKED, f"{end} is avoided"
        if not len(self._roots):
            return Status.UNREACHABLE, f"no {root} was given"
        if not (are_free := self._are_free(self._roots)).any():
            return Status.BLOCKED, f"every {root} is on a wall"
        if (
            self._leads_to_roots
            and np.isin(self._roots[are_free], avoided).all()
            and node not in self._roots
        ):
            return Status.BLOCKED, "every goal is avoided or on a wall"
        if self._was_cut_off:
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
_NEWER = {"_initial", "_avoided"}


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
