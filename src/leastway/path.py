"""The answer to one query."""

from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.errors import NotOnThisMapError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.trace import Trace

__all__ = ["Path", "Status"]


class Status(StrEnum):
    """How a search ended. Each member equals its string, such as `"found"`."""

    FOUND = "found"
    UNREACHABLE = "unreachable"
    BLOCKED = "blocked"
    LIMIT = "limit"


class Path:
    """A path, or the reason that there is none. It is true if the goal was reached.

    >>> import leastway as lw
    >>> path = lw.Grid(walls=[[0, 1], [0, 0]]).path((0, 0), (1, 1))
    >>> list(path), path.cost, path.found
    ([(0, 0), (1, 0), (1, 1)], 2.0, True)

    Attributes:
        nodes: On a grid an `(n, ndim)` array of cells; on a graph a list of labels.
        cost: `inf` if there are no nodes.
        status: `"found"`, `"unreachable"`, `"blocked"` (an end is on a wall) or `"limit"`.
        expanded: How many nodes the search took from its open list.
        algorithm: The one that ran.
        trace: The search step by step, if `trace=True` was asked for.
    """

    __slots__ = ("_edges", "_layout", "algorithm", "cost", "expanded", "nodes", "status", "trace")

    def __init__(
        self,
        nodes: Any,
        cost: float,
        status: Status,
        expanded: int,
        algorithm: str,
        _edges: Any = None,
        _layout: str | None = None,
    ) -> None:
        self.nodes = nodes
        self.cost = cost
        self.status = status
        self.expanded = expanded
        self.algorithm = algorithm
        self.trace: Trace | None = None
        self._edges = _edges
        self._layout = _layout

    @property
    def found(self) -> bool:
        return self.status is Status.FOUND

    @property
    def index(self) -> "tuple[NDArray[np.int64], ...]":
        """The cells as a NumPy index: `image[path.index] = 1` draws the path."""
        return tuple(self._cells("index").T)

    @property
    def waypoints(self) -> "NDArray[np.int64]":
        """The two ends, and the cells at which the path turns."""
        cells = self._cells("waypoints")
        steps = np.diff(
            cells if self._layout is None else _unstaggered(cells, self._layout), axis=0
        )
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

    def __bool__(self) -> bool:
        return self.status is Status.FOUND

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Any]:
        if isinstance(self.nodes, np.ndarray):
            return map(tuple, self.nodes.tolist())
        return iter(self.nodes)

    def __getitem__(self, at: int | slice) -> Any:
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

    def _cells(self, wanted: str) -> "NDArray[np.int64]":
        if not isinstance(self.nodes, np.ndarray):
            raise NotOnThisMapError(f"only a path on a grid has {wanted}")
        return self.nodes


def _unstaggered(cells: "NDArray[np.int64]", layout: str) -> "NDArray[np.int64]":
    """Hexes in half cells along their lines, where a straight path takes equal steps."""
    line = 0 if layout.endswith("r") else 1
    doubled = cells.copy()
    doubled[:, 1 - line] = 2 * cells[:, 1 - line] + (cells[:, line] % 2 == layout.startswith("odd"))
    return doubled
