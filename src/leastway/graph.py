"""Graphs with any labels: road networks, waypoint graphs and the like."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from math import inf
from operator import length_hint
from typing import TYPE_CHECKING, Any, Self

from leastway import _checks
from leastway._maps.base import Map
from leastway._maps.graph import edges as _edges
from leastway._maps.graph.edits import forbid_turns, set_edge
from leastway._maps.graph.fields import graph_field
from leastway._maps.graph.places import SnapshotWithPlaces
from leastway._maps.graph.positions import read_positions
from leastway._maps.graph.snapshot import GraphSnapshot
from leastway._names.labels import as_labels, number_ends
from leastway._roads.place import Place, listed, places_among
from leastway._saving.storable import Storable
from leastway.errors import InputError, InputTypeError, TooLargeError, UnknownNodeError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._maps.progress import Progress
    from leastway.path import Path

__all__ = ["Graph"]

_MOST_EDGES = 1_000_000_000  # arcs, two for each undirected edge, are numbered in 32 bits


class Graph(Map[GraphSnapshot], Storable):
    """A graph from an adjacency dict, or from edges `(tail, head)` or `(tail, head, weight)`.

    >>> import leastway as lw
    >>> graph = lw.Graph({"A": {"B": 1, "D": 2}, "B": {"C": 2}})
    >>> graph.path("A", "C").nodes
    ['A', 'B', 'C']

    Nodes may be any hashable values. Weights are 0 or more; `lw.WALL` closes an edge.

    Args:
        directed: If false, each edge leads both ways.
        positions: A mapping from node to point, an array whose row i is the node i, or a table.
            They guide A*, in whatever unit the weights are.
        geographic: The positions are (longitude, latitude). By default they are if their columns
            or their CRS say so.
    """

    _make_field = staticmethod(graph_field)

    def __init__(
        self,
        edges: Mapping[Any, Mapping[Any, float]] | Iterable[Any],
        *,
        directed: bool = True,
        positions: Any = None,
        geographic: bool | None = None,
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
        geographic: bool | None = None,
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
        cls,
        matrix: Any,
        *,
        directed: bool = True,
        positions: Any = None,
        geographic: bool | None = None,
    ) -> Self:
        """A graph of the nodes 0 to n - 1. Each stored entry is an edge, even a zero, in the
        order of `matrix.tocoo()`; but the zeros that fill out a BSR matrix's blocks are closed."""
        edges = _edges.from_scipy(matrix)
        return cls.__new__(cls)._build(edges, directed, positions, geographic, True)

    @classmethod
    def from_networkx(
        cls,
        G: Any,
        weight: str | Callable[[Any, Any, Any], float | None] | None = "weight",
        *,
        positions: Any = None,
        geographic: bool | None = None,
    ) -> Self:
        """A copy of a NetworkX graph or multigraph, with its edges in the order of `G.edges`.

        `weight` is an attribute's name (1, with a warning, where an edge lacks it), a function of
        (tail, head, attributes), or None for 1 throughout. The edges' attributes become
        `edge_data`, and an OSMnx graph brings its own positions and shapes.
        """
        from leastway._maps.graph.attributes import furnishings

        (edges, records), are_own = _edges.from_networkx(G, weight), positions is None
        if are_own and (positions := _edges.own_positions(G)) and positions.geographic:
            geographic = True
        graph = cls.__new__(cls)._build(edges, G.is_directed(), positions, geographic, are_own)
        shapes, data = furnishings(records, graph._snapshot.roads, are_own)
        graph._snapshot = graph._snapshot.furnished(shapes=shapes, edge_data=data)
        return graph

    @classmethod
    def from_lines(
        cls, lines: Any, weight: Any = None, oneway: Any = None, tolerance: float = 0.0
    ) -> Self:
        """A road network from a GeoDataFrame or shapely lines, joined where they share a vertex.

        >>> import leastway as lw
        >>> from shapely import LineString
        >>> lines = [LineString([(0, 0), (3, 4)]), LineString([(3, 4), (3, 6), (5, 6)])]
        >>> roads = lw.Graph.from_lines(lines)
        >>> roads.path(*roads.snap([(0, 0), (4, 7)])).cost
        8.0

        Args:
            weight: A column's name, or a number for each line. By default, its length.
            oneway: A column's name, or a flag for each line. By default all lead both ways.
            tolerance: An end this near to another line joins it. In metres, if there is a CRS.
        """
        from leastway._maps.graph.lines import from_lines

        return cls._of(from_lines(lines, weight, oneway, tolerance))

    @property
    def nodes(self) -> list[Any]:
        """The labels, in the order that a field's `costs` and `owner` have."""
        return self._snapshot.names.listed.copy()

    @property
    def edge_data(self) -> Mapping[str, NDArray[Any]]:
        """What came with the edges: for each name, a read-only array by edge number."""
        return self._snapshot.roads.data

    def snap(self, points: Any, max_distance: float = inf) -> Any:
        """The nearest `Place` on an edge, or a list of those nearest to each of several points.

        >>> import leastway as lw
        >>> road = lw.Graph([("a", "b")], directed=False, positions={"a": (0, 0), "b": (10, 0)})
        >>> road.snap((7, 1))
        <Place (7, 0), 70% along edge 0>

        The points are as for `nearest_node`. It passes over closed edges, and over islands that the
        main network cannot reach and leave, and tunnels more than 5 m away. A point farther
        than `max_distance` is an error; with no limit, one that moves over 300 m gets a warning.
        """
        from leastway._maps.graph.roads.snap import snap

        return snap(self._snapshot, points, max_distance)

    def cost_matrix(
        self,
        sources: Any,
        targets: Any,
        total: Any = None,
        *,
        max_cost: float = inf,
        avoid: Any = None,
        workers: int | None = None,
        progress: Progress = None,
    ) -> NDArray[np.float64]:
        """The cost from every source (rows) to every target (columns); `inf` for no path, or for
        none within `max_cost`.

        >>> import leastway as lw
        >>> roads = lw.Graph([("a", "b", 2), ("b", "c", 2), ("a", "c", 5)])
        >>> roads.cost_matrix(["a"], ["b", "c"], total=[100, 300, 50])
        array([[100., 400.]])

        With `total`, a name in `edge_data` or an array by edge number, it has the sums of those
        values along the cheapest paths in place of their costs.
        """
        if total is None:
            return super().cost_matrix(
                sources, targets, max_cost=max_cost, avoid=avoid, workers=workers, progress=progress
            )
        from leastway._maps.graph.roads.totals import total_matrix

        avoid = listed(avoid)
        options = max_cost, avoid, workers, progress
        return total_matrix(self._asked(inf, avoid), sources, targets, total, *options)

    def edge_loads(self, origins: Any, destinations: Any, trips: Any = 1) -> NDArray[np.float64]:
        """The trips on each edge, when those of each pair take its cheapest path.

        >>> import leastway as lw
        >>> lw.Graph([("a", "b"), ("b", "c")]).edge_loads(["a", "b"], ["c", "c"], trips=[10, 5])
        array([10., 15.])

        A trip along part of an edge counts for that share. Pairs with no path give a warning.
        """
        from leastway._maps.graph.roads.loads import edge_loads

        return edge_loads(self._asked(inf, None), origins, destinations, trips)

    def alternatives(
        self, start: Any, goal: Any, k: int = 3, max_overlap: float = 0.7, max_stretch: float = 1.4
    ) -> list[Path]:
        """Up to `k` different paths, the cheapest first; none if the goal cannot be reached.

        >>> import leastway as lw
        >>> roads = lw.Graph([("a", "b", 2), ("b", "c", 2), ("a", "c", 5)])
        >>> [path.nodes for path in roads.alternatives("a", "c")]
        [['a', 'b', 'c'], ['a', 'c']]

        With `max_overlap=1, max_stretch=inf` they are the `k` cheapest loopless paths.

        Args:
            max_overlap: No two share edges worth more than this share of the cheaper one's cost.
            max_stretch: None costs more than this many times the first.
        """
        from leastway._maps.graph.roads.alternatives import alternatives

        snapshot = self._asked(0, None, start, goal)
        return alternatives(snapshot, start, goal, k, max_overlap, max_stretch)

    def with_weights(self, values: Any) -> Self:
        """The same graph with other weights: a name in `edge_data`, or an array by edge number.

        >>> import leastway as lw
        >>> roads = lw.Graph([("a", "b", 1), ("b", "c", 1), ("a", "c", 3)]).prepare()
        >>> closed = roads.with_weights([1, lw.WALL, 3])
        >>> closed.path("a", "c").nodes, closed.is_prepared
        (['a', 'c'], True)
        """
        from leastway._maps.graph.roads.versions import with_weights

        return self._of(with_weights(self._snapshot, values))

    def largest_component(self) -> Self:
        """The largest part in which a path leads from every node to every other.

        >>> import leastway as lw
        >>> lw.Graph([("a", "b"), ("b", "a"), ("b", "c")]).largest_component().nodes
        ['a', 'b']

        Its edges keep their order, and are numbered afresh. It is not prepared.
        """
        from leastway._maps.graph.roads.versions import largest_component

        return self._of(largest_component(self._snapshot))

    def forbid_turns(self, from_edges: Any, to_edges: Any) -> None:
        """From now on, no path goes from one of these edges straight on to its partner.

        >>> import leastway as lw
        >>> roads = lw.Graph([("a", "b", 1), ("b", "c", 1), ("a", "c", 3)])
        >>> roads.forbid_turns([0], [1])
        >>> roads.path("a", "c").nodes
        ['a', 'c']

        They are edge numbers, paired one by one; a single one goes with each of many. Each call
        rebuilds the graph's arrays and drops its index, so give all the turns in one. A trip may
        still turn as it likes at a stop.
        """
        with self._editing:
            self._snapshot = forbid_turns(self._snapshot, from_edges, to_edges)

    def nearest_node(self, point: Any) -> Any:
        """The node nearest to a point, or a list of those nearest to each of several.

        >>> import leastway as lw
        >>> graph = lw.Graph([("a", "b")], positions={"a": (0, 0), "b": (10, 0)})
        >>> graph.nearest_node((7, 1)), graph.nearest_node([(1, 1), (9, 9)])
        ('b', ['a', 'b'])

        Points are in the graph's own coordinates, as tuples, an array or shapely points. A table
        goes by its columns' names. Columns called lon and lat, and a GeoSeries, are converted.
        """
        names, positions = self._snapshot.names, self._snapshot.positions
        if positions is None or not len(positions.points):
            raise InputError("nearest_node needs a graph with positions=")
        nodes, is_one = positions.nearest(point)
        return names.label(nodes[0]) if is_one else names.labels(nodes)

    def __getitem__(self, edge: tuple[Any, Any]) -> float:
        """The weight of the cheapest edge from one node to another."""
        snapshot = self._snapshot
        network = snapshot.network
        tail, head = (snapshot.names.node(end, "the edge's end") for end in _ends(edge))
        edges = network.edges_between(tail, head)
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
            self._snapshot = set_edge(self._snapshot, ends, weight)

    def __repr__(self) -> str:
        roads = self._snapshot.roads
        kind = "directed" if roads.directed else "undirected"
        return f"<Graph: {len(roads.names.array):,} nodes, {len(roads.tails):,} {kind} edges>"

    def _asked(self, queries: float, avoid: Any, *ends: Any) -> GraphSnapshot:
        snapshot = self._current(queries)
        if snapshot.positions is None:
            return snapshot
        avoided = () if avoid is None else places_among(avoid)
        if ends and not avoided and Place not in map(type, ends):
            return snapshot
        return SnapshotWithPlaces(snapshot, avoided)

    def _build(
        self,
        edges: _edges.Edges,
        directed: bool,
        positions: Any,
        geographic: bool | None,
        in_node_order: bool,
    ) -> Self:
        directed = _checks.flag(directed, "directed")
        geographic = None if geographic is None else _checks.flag(geographic, "geographic")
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
            placed = None
            if positions is not None:
                placed = read_positions(positions, names, in_node_order, geographic)
            self._snapshot = GraphSnapshot.of(names, tails, heads, weights, directed, placed)
        except MemoryError as error:
            raise _checks.out_of_memory(error, "this graph") from None
        return self


def _ends(edge: Any) -> tuple[Any, Any]:
    if not isinstance(edge, tuple) or len(edge) != 2:
        raise InputTypeError(
            f"an edge is written graph[tail, head], not graph[{_checks.brief(edge)}]"
        )
    return edge
