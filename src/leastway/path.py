"""The answer to one query."""

from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from leastway import _pickles
from leastway.errors import NotOnThisMapError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._failure import Failure
    from leastway._roads.routes import Route, StoredRoute
    from leastway.trace import Trace

__all__ = ["Path", "Status"]


class Status(StrEnum):
    """How a search ended. Each member equals its string, such as `"found"`."""

    FOUND = "found"
    UNREACHABLE = "unreachable"
    BLOCKED = "blocked"
    LIMIT = "limit"


# For a path that does not know its ends, such as one that 0.1.0 pickled.
_BARE_REASONS = {
    Status.UNREACHABLE: "no steps lead from the start to the goal",
    Status.BLOCKED: "an end is on a wall",
    Status.LIMIT: "the search stopped at its limit",
}


class Path:
    """A path, or the reason that there is none. It is true if the goal was reached.

    >>> import leastway as lw
    >>> path = lw.Grid(walls=[[0, 1], [0, 0]]).path((0, 0), (1, 1))
    >>> list(path), path.cost, path.found
    ([(0, 0), (1, 0), (1, 1)], 2.0, True)

    Attributes:
        nodes: On a grid an `(n, ndim)` array of cells; on a graph a list of labels, and places.
        cost: `inf` if there are no nodes.
        status: `"found"`, `"unreachable"`, `"blocked"` (an end is on a wall) or `"limit"`.
        expanded: How many nodes the search took from its open list.
        algorithm: The one that ran.
        trace: The search step by step, if `trace=True` was asked for.
    """

    __slots__ = (
        *("nodes", "cost", "status", "expanded", "algorithm", "trace"),
        *("_edges", "_layout", "_failure", "_stops", "_roads", "_passed"),
    )

    def __init__(
        self,
        nodes: Any,
        cost: float,
        status: Status,
        expanded: int,
        algorithm: str,
        _edges: Any = None,
        _layout: str | None = None,
        _roads: Any = None,
    ) -> None:
        self.nodes = nodes
        self.cost = cost
        self.status = status
        self.expanded = expanded
        self.algorithm = algorithm
        self.trace: Trace | None = None
        self._edges = _edges
        self._layout = _layout
        self._roads = _roads  # its graph's; after pickling, a dict of what it needs of those
        # Users pop and reverse `nodes`. Edges that are looked up late hold their own.
        self._passed = tuple(nodes) if _roads is not None and type(_edges) is np.ndarray else None
        self._failure: Failure | str | None = None
        self._stops: tuple[int, ...] = ()  # for a trip, the position of the end of each leg

    @property
    def found(self) -> bool:
        return self.status is Status.FOUND

    @property
    def reason(self) -> str | None:
        """Why the goal was not reached, as a sentence; None if it was.

        >>> import leastway as lw
        >>> lw.Grid(walls=[[0, 1]]).path((0, 0), (0, 1)).reason
        'the goal (0, 1) is on a wall'
        """
        if self.status == Status.FOUND:
            return None
        return str(self._failure or _BARE_REASONS[self.status])

    @property
    def index(self) -> "tuple[NDArray[np.int64], ...]":
        """The cells as a NumPy index: `image[path.index] = 1` draws the path."""
        return tuple(self._cells("index").T)

    @property
    def waypoints(self) -> "NDArray[np.int64]":
        """The two ends, and the cells at which the path turns."""
        cells = self._cells("waypoints")
        places = cells
        if self._layout is not None:
            from leastway._geometry.hexes import LAYOUTS

            places = np.stack(LAYOUTS[self._layout].to_doubled(*cells.T), axis=1)
        steps = np.diff(places, axis=0)
        steps //= np.maximum(np.gcd.reduce(steps, axis=1, keepdims=True), 1)
        keep = np.ones(len(cells), bool)
        keep[1:-1] = (steps[1:] != steps[:-1]).any(axis=1)
        return cells[keep]

    @property
    def edges(self) -> list[int]:
        """The position, in the graph's input, of each edge taken."""
        if self._edges is None:
            raise NotOnThisMapError("only a path on a Graph has edges")
        return self._edges.tolist()

    @property
    def geometry(self) -> "NDArray[np.float64]":
        """The points along the edges' true shapes, a row for each, in the graph's coordinates.

        >>> import leastway as lw
        >>> road = lw.Graph([("a", "b")], positions={"a": (0, 0), "b": (4, 0)})
        >>> road.path(road.snap((1, 1)), "b").geometry.tolist()
        [[1.0, 0.0], [4.0, 0.0]]
        """
        line = self._route("a geometry").geometry()
        if line is None:
            raise NotOnThisMapError("only a path on a Graph with positions has a geometry")
        return line

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The geometry as a LineString, which shapely and GeoPandas take."""
        points = list(map(tuple, self.geometry.tolist()))
        return {"type": "LineString", "coordinates": points * (2 if len(points) == 1 else 1)}

    def total(self, values: Any) -> float:
        """The sum of a value over the edges, or over the parts of them that the path takes.

        >>> import leastway as lw
        >>> lw.Graph([("a", "b", 1), ("b", "c", 1)]).path("a", "c").total([300, 450])
        750.0

        `values` is a name in the graph's `edge_data`, or an array by edge number. Like the cost,
        the total is inf if there are no nodes.
        """
        total = self._route("totals").total(values)
        return total if self.cost < np.inf else np.inf

    def __bool__(self) -> bool:
        return self.status is Status.FOUND

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Any]:
        if isinstance(self.nodes, np.ndarray):
            return map(tuple, self.nodes.tolist())
        return iter(self.nodes)

    def __getitem__(self, at: int | slice) -> Any:
        if not (self.found or len(self.nodes) or isinstance(at, slice)):
            raise IndexError(f"the path is empty: {self.reason}")
        if not isinstance(self.nodes, np.ndarray):
            return self.nodes[at]
        cells = self.nodes[at].tolist()
        return list(map(tuple, cells)) if isinstance(at, slice) else tuple(cells)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Path):
            return NotImplemented
        return (self.status, self.cost, list(self)) == (other.status, other.cost, list(other))

    def __repr__(self) -> str:
        if not len(self):
            return f"<Path {self.status}>"
        shown = [*map(repr, self[:3]), "...", *map(repr, self[-2:])]
        route = " ".join(shown if len(self) > 6 else map(repr, self))
        count = f"{len(self)} node{'s' * (len(self) != 1)}"
        return f"<Path {self.status}, cost {self.cost:.6g}, {count}: {route}>"

    def __str__(self) -> str:
        return repr(self) if self.found or len(self) else f"<Path {self.status}: {self.reason}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickles.reduced(self)

    def __getstate__(self) -> dict[str, Any]:
        in_dict, in_slots = cast(Any, object.__getstate__(self))
        held, trace = (in_dict or {}) | in_slots, None  # a subclass may hold more
        if self.trace is not None:
            expanded, still_open, opened = self.trace
            trace = [list(map(tuple, visits)) for visits in (expanded, still_open, *opened)]
        return {
            "version": _pickles.VERSION,
            "nodes": self.nodes,
            "cost": self.cost,
            "status": str(self.status),
            "expanded": self.expanded,
            "algorithm": self.algorithm,
            "edges": None if self._edges is None else np.array(self.edges, np.intc),
            "layout": self._layout,
            "reason": self.reason,
            "stops": self._stops,
            "trace": trace,
            "route": None if self._edges is None else self._route("").stored(),
            "attributes": {name: held[name] for name in held.keys() - Path.__slots__},
        }

    def __setstate__(self, state: Any) -> None:
        self._failure, self._stops, self._roads, self._passed = None, (), None, None
        if _pickles.is_from_0_1(state):
            attributes = (state[0] or {}) | state[1]
        else:
            facts = state["cost"], Status(state["status"]), state["expanded"], state["algorithm"]
            Path.__init__(
                self, state["nodes"], *facts, state["edges"], state["layout"], state.get("route")
            )
            self._failure, self._stops = state["reason"], state["stops"]
            if state["trace"] is not None:
                from leastway.trace import Trace, Visit

                expanded, still_open, *opened = (list(map(Visit._make, v)) for v in state["trace"])
                self.trace = Trace(expanded, still_open, opened)
            attributes = state["attributes"]
        for name, value in attributes.items():
            setattr(self, name, value)

    def _route(self, wanted: str) -> "Route | StoredRoute":
        if self._edges is None:
            is_on_grid = isinstance(self.nodes, np.ndarray)
            hint = "; grid.to_world(path) gives the coordinates of its cells" * is_on_grid
            raise NotOnThisMapError(f"only a path on a Graph has {wanted}{hint}")
        from leastway._roads.routes import Route, StoredRoute

        edges = np.ascontiguousarray(self._edges, np.intc)
        if self._roads is None or type(self._roads) is dict:
            return StoredRoute(edges, self._roads)
        if self._passed is None:
            return Route.from_node(self._roads, self._edges.start, edges)
        return Route(self._roads, self._passed, edges, self._stops)

    def _cells(self, wanted: str) -> "NDArray[np.int64]":
        if not isinstance(self.nodes, np.ndarray):
            raise NotOnThisMapError(f"only a path on a grid has {wanted}")
        return self.nodes
