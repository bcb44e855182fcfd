"""The cheapest way between every node and the nearest of some sources or goals."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from leastway.path import Path, Status

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["Field"]


class _Names(Protocol):
    """Turns a map's cells or labels into the kernels' node numbers, and back.

    `role` says in an error what the value was meant to be, such as "start".
    """

    layout: str | None

    def node(self, value: Any, role: str) -> int: ...
    def nodes(self, values: Any, role: str) -> NDArray[np.intc]: ...
    def is_one(self, value: Any) -> bool: ...
    def label(self, node: int) -> Any: ...
    def labels(self, nodes: NDArray[np.intc]) -> Any: ...
    def shaped(self, by_node: NDArray[Any]) -> NDArray[Any]: ...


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
        names: _Names,
        roots: NDArray[np.intc],
        costs: NDArray[np.float64],
        parents: NDArray[np.intc],
        edges: NDArray[np.intc] | None,
        leads_to_roots: bool,
        spread_owners: Callable[[NDArray[np.intc], NDArray[np.intc]], None],
        free: NDArray[np.uint8] | None,
        was_cut_off: bool,
    ) -> None:
        self._names, self._roots, self._leads_to_roots = names, roots, leads_to_roots
        self._costs, self._parents, self._edges = costs, parents, edges
        self._spread_owners = spread_owners
        self._free, self._was_cut_off = free, was_cut_off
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
            roots, first_given = np.unique(self._roots, return_index=True)
            owners[roots] = np.where(self._costs[roots] == 0, first_given, -1)
            self._spread_owners(self._parents, owners)
            self._owner = self._names.shaped(owners)
        return self._owner

    def path(self, node: Any) -> Path:
        """From the nearest source to `node`, or from `node` to the nearest goal."""
        trail = [self._names.node(node, "node")]
        cost = float(self._costs[trail[0]])
        parent_of = self._parents.item
        while (parent := parent_of(trail[-1])) >= 0:
            trail.append(parent)
        status = Status.FOUND
        if cost == np.inf:
            status, trail = self._why_not(trail[0]), []
        nodes, order = np.array(trail, np.intc), 1 if self._leads_to_roots else -1
        edges = None if self._edges is None else self._edges[nodes[:-1]][::order]
        labels = self._names.labels(nodes[::order])
        return Path(labels, cost, status, 0, "dijkstra", edges, self._names.layout)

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

    def _why_not(self, node: int) -> Status:
        if self._free is not None:
            is_free = self._free[node >> 3] >> (node & 7) & 1
            if not is_free or (len(self._roots) and self._costs[self._roots].min() > 0):
                return Status.BLOCKED
        return Status.LIMIT if self._was_cut_off else Status.UNREACHABLE
