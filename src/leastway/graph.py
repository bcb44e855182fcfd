"""Graphs with any labels: road networks, waypoint graphs and the like."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from operator import length_hint
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from leastway import _checks
from leastway._core.network import Network, NetworkRouter
from leastway._core.router import Pool
from leastway._graphs import edges as _edges
from leastway._graphs import positions as _positions
from leastway._graphs.labels import LabelNames, as_labels, number_ends
from leastway._graphs.late_edges import LateEdges
from leastway._maps.base import Map
from leastway.errors import InputError, InputTypeError, TooLargeError, UnknownNodeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.lists import IntList
    from leastway._core.nearest import PointTree
    from leastway._maps.query import Query

__all__ = ["Graph"]

_MOST_EDGES = 1_000_000_000  # arcs, two for each undirected edge, are numbered in 32 bits


class Graph(Map):
    """A graph from an adjacency dict, or from edges `(tail, head)` or `(tail, head, weight)`.

    >>> import leastway as lw
    >>> graph = lw.Graph({"A": {"B": 1, "D": 2}, "B": {"C": 2}})
    >>> graph.path("A", "C").nodes
    ['A', 'B', 'C']

    Nodes may be any hashable values. Weights are 0 or more; `lw.WALL` closes an edge.

    Args:
        directed: If false, each edge leads both ways.
        positions: A mapping from node to point, or an array whose row i is the node i. They
            guide A*, in whatever unit the weights are.
        geographic: The positions are (longitude, latitude).
    """

    _crs: str | None = None
    _positions: NDArray[np.float64] | None
    _tree: PointTree | None = None

    def __init__(
        self,
        edges: Mapping[Any, Mapping[Any, float]] | Iterable[Any],
        *,
        directed: bool = True,
        positions: Any = None,
        geographic: bool = False,
    ) -> None:
        self._build(_edges.from_python(edges), directed, positions, geographic, False)

    @classmethod
    def from_arrays(
        cls,
        tails: Any,
        heads: Any,
        weights: Any = None,
        *,
        directed: bool = True,
        nodes: Any = None,
        positions: Any = None,
        geographic: bool = False,
    ) -> Self:
        """A graph from arrays or dataframe columns, whose values are the node labels.

        >>> import leastway as lw
        >>> lw.Graph.from_arrays([7, 7], [9, 9], [2.5, 1.5]).path(7, 9).edges
        [1]

        `nodes` lists all the labels, those without edges too, in the order that `graph.nodes`
        and an array of `positions` then have.
        """
        edges = _edges.Edges(tails, heads, weights, nodes)
        return cls.__new__(cls)._build(edges, directed, positions, geographic, nodes is not None)

    @classmethod
    def from_scipy(
        cls, matrix: Any, *, directed: bool = True, positions: Any = None, geographic: bool = False
    ) -> Self:
        """A graph of the nodes 0 to n - 1. Each stored entry is an edge, even a zero, in the
        order of `matrix.tocoo()`."""
        edges = _edges.from_scipy(matrix)
        return cls.__new__(cls)._build(edges, directed, positions, geographic, True)

    @classmethod
    def from_networkx(
        cls,
        G: Any,
        weight: str | Callable[[Any, Any, Any], float | None] | None = "weight",
        *,
        positions: Any = None,
        geographic: bool = False,
    ) -> Self:
        """A copy of a NetworkX graph or multigraph, with its edges in the order of `G.edges`.

        `weight` is an attribute's name (1 where an edge lacks it), a function of (tail, head,
        attributes), or None for 1 throughout. An OSMnx graph brings its own positions.
        """
        edges, crs, are_own = _edges.from_networkx(G, weight), None, positions is None
        if are_own:
            positions, in_degrees, crs = _edges.own_positions(G)
            geographic = geographic or in_degrees
        graph = cls.__new__(cls)._build(edges, G.is_directed(), positions, geographic, are_own)
        graph._crs = crs
        return graph

    @property
    def nodes(self) -> list[Any]:
        """The labels, in the order that a field's `costs` and `owner` have."""
        return self._pool.atlas.names.listed.copy()

    def nearest_node(self, point: Any) -> Any:
        """The node nearest to a point, or a list of those nearest to each of several.

        >>> import leastway as lw
        >>> graph = lw.Graph([("a", "b")], positions={"a": (0, 0), "b": (10, 0)})
        >>> graph.nearest_node((7, 1)), graph.nearest_node([(1, 1), (9, 9)])
        ('b', ['a', 'b'])
        """
        if self._positions is None or not len(self._positions):
            raise InputError("nearest_node needs a graph with positions=")
        if isinstance(point, list | tuple | np.ndarray) and np.size(np.asarray(point, object)) == 0:
            return []
        given = _positions.as_points(point, "point")
        points = np.atleast_2d(given)
        if points.shape[1] != self._positions.shape[1]:
            raise InputError(
                f"the graph's positions have {self._positions.shape[1]} numbers each, but the "
                f"point has {points.shape[1]}"
            )
        _positions.check_points(points, self._geographic, lambda at: f"point {at}")
        if self._tree is None:
            from leastway._core.nearest import PointTree

            self._tree = PointTree(_positions.in_space(self._positions, self._geographic))
        nodes = self._tree.nearest(_positions.in_space(points, self._geographic))
        labels = self._pool.atlas.names.labels(nodes)
        return labels[0] if given.ndim == 1 else labels

    def __getitem__(self, edge: tuple[Any, Any]) -> float:
        """The weight of the cheapest edge from one node to another."""
        network: Any = self._pool.atlas
        tail, head = (network.names.node(end, "the edge's end") for end in _ends(edge))
        edges = network.out.edges_between(tail, head)
        if not edges:
            raise UnknownNodeError(
                f"no edge leads from {_checks.brief(edge[0])} to {_checks.brief(edge[1])}"
            )
        return float(network.weights[edges].min())

    def __setitem__(self, edge: tuple[Any, Any], weight: float) -> None:
        """Change, add or close (with `lw.WALL`) the edge from one node to another.

        >>> import leastway as lw
        >>> graph = lw.Graph([("a", "b", 1)])
        >>> graph["b", "c"] = 2
        >>> graph.path("a", "c").cost
        3.0

        Parallel edges all get the weight. A search that is running goes on with the graph as it
        was when that search began.
        """
        ends = _ends(edge)
        shown = f"from {_checks.brief(ends[0])} to {_checks.brief(ends[1])}"
        weight = _checks.cost(weight, f"the weight of the edge {shown}")
        with self._editing:
            network: Any = self._pool.atlas
            tail, head = map(network.names.find, ends)
            edges = network.out.edges_between(tail, head) if min(tail, head) >= 0 else []
            if edges and network.edit_edges(self._pool, tail, head, weight):
                return
            if not edges and weight == np.inf:
                raise UnknownNodeError(f"there is no edge {shown} to close")
            names, tails, heads = network.names, network.tails, network.heads
            if edges:
                weights = network.weights.copy()
                weights[edges] = weight
            else:
                names = self._names_with(names, ends)
                tails = np.append(tails, np.intc(names.find(ends[0])))
                heads = np.append(heads, np.intc(names.find(ends[1])))
                weights = np.append(network.weights, weight)
            self._pool = self._new_pool(names, tails, heads, weights)

    def __repr__(self) -> str:
        network: Any = self._pool.atlas
        kind = "directed" if self._directed else "undirected"
        return f"<Graph: {network.size:,} nodes, {len(network.tails):,} {kind} edges>"

    def __getstate__(self) -> dict[str, Any]:
        with self._pinned() as pool:
            network: Any = pool.atlas
            edges = network.tails, network.heads, network.weights.copy()
        return {
            "labels": network.names.array,
            "edges": edges,
            "directed": self._directed,
            "positions": self._positions,
            "geographic": self._geographic,
            "crs": self._crs,
            "index": self._index_state(pool),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._directed, self._geographic = state["directed"], state["geographic"]
        self._positions, self._crs = state["positions"], state["crs"]
        tails, heads, weights = state["edges"]
        Map.__init__(
            self, self._new_pool(LabelNames(state["labels"]), tails, heads, weights.copy())
        )
        self._restore_index(state["index"])

    def _build(
        self,
        edges: _edges.Edges,
        directed: bool,
        positions: Any,
        geographic: bool,
        in_node_order: bool,
    ) -> Self:
        self._directed = _checks.flag(directed, "directed")
        self._geographic = _checks.flag(geographic, "geographic")
        if geographic and positions is None:
            raise InputError("geographic=True says what the positions are, so it needs positions=")
        for column in (edges.tails, edges.nodes):
            if length_hint(column) > _MOST_EDGES:
                raise TooLargeError(
                    f"a graph holds at most {_MOST_EDGES:,} edges, and as many nodes"
                )
        try:
            tails, heads = as_labels(edges.tails, "tails"), as_labels(edges.heads, "heads")
            _edges.check_ends(tails, heads)
            weights = _edges.checked_weights(edges.weights, tails, heads)
            names, tails, heads = number_ends(tails, heads, edges.nodes)
            self._positions = None
            if positions is not None:
                self._positions = _positions.read_positions(
                    positions, names, in_node_order, geographic
                )
            Map.__init__(self, self._new_pool(names, tails, heads, weights))
        except MemoryError as error:
            raise _checks.out_of_memory(error, "this graph") from None
        return self

    def _new_pool(
        self, names: LabelNames, tails: NDArray[np.intc], heads: NDArray[np.intc], weights: Any
    ) -> Pool:
        points = None
        if self._positions is not None:
            points = _positions.in_space(self._positions, self._geographic)
        network = Network(len(names.array), tails, heads, weights, self._directed, points)
        network.names = names
        return Pool(network, NetworkRouter)

    def _names_with(self, names: LabelNames, ends: tuple[Any, Any]) -> LabelNames:
        if all(names.find(end) >= 0 for end in ends):
            return names
        labels = as_labels(ends, "the edge")
        _edges.check_ends(labels[:1], labels[1:])
        added = [
            end
            for end in number_ends(labels[:1], labels[1:], None)[0].listed
            if names.find(end) < 0
        ]
        if self._positions is not None:
            raise UnknownNodeError(
                f"{_checks.brief(added[0])} is not a node of the graph, and a new one would have "
                "no position"
            )
        return LabelNames(as_labels([*names.listed, *added], "nodes"))

    def _check_fit(self, query: Query, atlas: Any, goal_count: int) -> None:
        if query.algorithm == "jps":
            raise InputError("algorithm='jps' needs even ground on a 2-D grid, but this is a graph")
        if self._positions is None:
            query.require_distances("the graph positions=, or the query a heuristic=")

    def _unpack(self, atlas: Any, trail: IntList) -> tuple[list[Any], Any]:
        nodes = trail.to_array()
        edges = LateEdges(atlas.out, nodes) if atlas.is_frozen else atlas.edges_along(trail)
        return atlas.names.labels(nodes), edges

    def _field_details(
        self, atlas: Any, parents: NDArray[np.intc], backward: bool
    ) -> tuple[NDArray[np.intc], None]:
        return atlas.edges_to_parents(parents, backward), None


def _ends(edge: Any) -> tuple[Any, Any]:
    if not isinstance(edge, tuple) or len(edge) != 2:
        raise InputTypeError(
            f"an edge is written graph[tail, head], not graph[{_checks.brief(edge)}]"
        )
    return edge
