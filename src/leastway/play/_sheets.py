"""A map as the page knows it: numbered nodes, and a list of values that a brush can change.

Those are the costs of a grid's cells, row by row, or the weights of a graph's edges.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._describe import CellMap, view_graph, view_grid, world_of
from leastway._drawing.layout import lay_out
from leastway._drawing.relief import BRIGHTEST, lighting
from leastway._roads.place import Place
from leastway.errors import InputError, InputTypeError, OutsideError, TooLargeError
from leastway.graph import Graph
from leastway.play._parcel import narrowed

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import NDArray

    from leastway.path import Path

MOST_ACROSS, MOST_CELLS = 16_384, 4096 * 4096  # the largest canvas that every browser allows
MOST_EDGES = 2_000_000
ANY_DISTANCE = 1e300  # for a pin, whose way to the road the page shows; inf would warn of it
MOST_LABELLED = 200
LONGEST_NAME = 80


def sheet_of(map: Any) -> Sheet:
    if isinstance(map, CellMap):
        return CellSheet(map)
    if isinstance(map, Graph):
        return GraphSheet(map)
    raise InputTypeError(f"a page shows a Grid, HexGrid or Graph, not {_checks.brief(map)}")


class Sheet:
    """`labels` are nodes as the map names them, and `numbers` as the page does.

    Attributes:
        size: The number of nodes.
    """

    size: int

    def values(self) -> NDArray[np.float64]:
        """The costs or weights, in a new array."""
        raise NotImplementedError

    def with_values(self, map: Any, values: NDArray[np.float64]) -> Any:
        raise NotImplementedError

    def picture(self) -> dict[str, Any]:
        """All that the page needs to draw the map."""
        raise NotImplementedError

    def labels(self, numbers: NDArray[Any]) -> Any:
        raise NotImplementedError

    def numbers(self, labels: Any) -> NDArray[np.intc]:
        raise NotImplementedError

    def points(self, numbers: NDArray[Any]) -> NDArray[np.float64]:
        """Roughly where they lie on the page."""
        raise NotImplementedError

    def spots(self, labels: Sequence[Any]) -> dict[str, Any]:
        """What the page needs to find and name these nodes."""
        return {"nodes": self.numbers(labels)}

    def route(self, path: Path) -> dict[str, Any]:
        """The nodes or points that the path's line joins."""
        raise NotImplementedError

    def end(self, given: Any, role: str) -> Any:
        """The node, or place, on which the page has put the start or the goal."""
        if (number := _checks.whole(given, role, 0)) >= self.size:
            raise OutsideError(f"{role} is node {number}, but the map has {self.size:,}")
        return self._label(number)

    def end_at(self, number: int) -> Any:
        """The inverse of `end`: what the page sends for an end on this node."""
        return number

    def _label(self, number: int) -> Any:
        raise NotImplementedError


class CellSheet(Sheet):
    def __init__(self, grid: CellMap) -> None:
        self._grid, self._view, self.shape = grid, view_grid(grid), grid.shape
        self.size, measures = math.prod(grid.shape), " x ".join(map(str, grid.shape))
        if len(grid.shape) != 2:
            raise InputError(f"a page shows flat maps, and this grid is 3-D: {measures}")
        if self.size > MOST_CELLS or max(grid.shape) > MOST_ACROSS:
            raise TooLargeError(
                f"a page shows up to {MOST_CELLS:,} cells, {MOST_ACROSS:,} across, and this grid "
                f"is {measures}"
            )

    def values(self) -> NDArray[np.float64]:
        return self._grid[:].ravel()

    def with_values(self, map: Any, values: NDArray[np.float64]) -> Any:
        return map.with_costs(values.reshape(self.shape))

    def picture(self) -> dict[str, Any]:
        view = self._view
        height, width = (float(np.mean(size)) for size in view.rules.spacing)
        downward = -1 if view.rows_run_upward() else 1
        cells, moves, are_two_way = view.blocked_steps()
        picture = {
            "kind": "squares" if view.hexes is None else "hexes",
            "shape": self.shape,
            "layout": view.rules.layout,
            "stretch": downward * min(max(height / width, 0.1), 10),
            "values": narrowed(self.values()),
            "links": np.column_stack(view.links()).astype(np.intc),
            "blocked": np.column_stack([cells, cells + moves, are_two_way]).astype(np.intc),
        }
        if (heights := view.elevation()) is not None:
            sizes = [np.reshape(size, (-1, 1)) for size in view.rules.spacing]
            light = lighting(heights, sizes, np.array([(0.0, -downward), (1.0, 0.0)])) / BRIGHTEST
            # No light marks a cell with no elevation, which stays a wall whatever is painted.
            picture["light"] = np.where(np.isnan(heights), 0, 255 * light).astype(np.uint8)
        return picture

    def labels(self, numbers: NDArray[Any]) -> Any:
        return np.stack(np.divmod(numbers, self.shape[1]), axis=1)

    def numbers(self, labels: Any) -> NDArray[np.intc]:
        names = self._view.names
        return names.cell_numbers(names.nodes(labels, "the cells")).astype(np.intc)

    def points(self, numbers: NDArray[Any]) -> NDArray[np.float64]:
        return self.labels(numbers)[:, ::-1].astype(np.float64)

    def route(self, path: Path) -> dict[str, Any]:
        """A node of -1 makes a gap in the line, for a link or a seam."""
        portals = np.flatnonzero(self._view.portals(path.nodes, path.cost))
        return {"nodes": np.insert(self.numbers(path.nodes), portals + 1, -1)}

    def _label(self, number: int) -> Any:
        return divmod(number, self.shape[1])


class GraphSheet(Sheet):
    """On the page, y runs down, and the graph is 1,000 across and has its middle at 0.

    If its edges have shapes, an end is a pin: a point, which is snapped onto the nearest of them.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph, self._view, world = graph, view_graph(graph), world_of(graph)
        view = self._view
        self.size, self.has_pins = len(view.names.array), view.shapes is not None
        if self.size == 0:
            raise InputError("the graph has no nodes to draw")
        if max(self.size, len(view.tails)) > MOST_EDGES:
            raise TooLargeError(
                f"a page shows up to {MOST_EDGES:,} nodes and as many edges, and this graph has "
                f"{self.size:,} and {len(view.tails):,}"
            )
        places = world.outline if world else lay_out(self.size, view.tails, view.heads)
        self._is_geographic, self._meridian = bool(world and world.geographic), places[0, 0]
        flat = self._unwrapped(places)
        low, high = flat.min(axis=0), flat.max(axis=0)
        self._middle, self._scale = low / 2 + high / 2, np.array([1.0, -1.0])
        if self._is_geographic:
            self._scale[0] = max(math.cos(math.radians(self._middle[1])), 0.1)
        self._scale *= 1000 / (abs((high - low) * self._scale).max() or 1)
        self._points = self._on_page(places)

    def values(self) -> NDArray[np.float64]:
        return np.array(self._view.weights)

    def with_values(self, map: Any, values: NDArray[np.float64]) -> Any:
        return map.with_weights(values)

    def picture(self) -> dict[str, Any]:
        view, shapes = self._view, self._view.shapes
        is_labelled = self.size <= MOST_LABELLED and shapes is None
        return {
            "kind": "graph",
            "points": self._points,
            "tails": view.tails,
            "heads": view.heads,
            "values": narrowed(self.values()),
            "isDirected": view.directed,
            "hasTurns": bool(view.forbidden),
            "firstBends": shapes and shapes.first.astype(np.intc),
            "bends": shapes and self._on_page(shapes.bends),
            "names": list(map(_name, self._graph.nodes)) if is_labelled else None,
        }

    def labels(self, numbers: NDArray[Any]) -> Any:
        return self._view.names.labels(numbers)

    def numbers(self, labels: Any) -> NDArray[np.intc]:
        """Places on edges get the numbers after the last node's."""
        places: dict[Place, int] = {}
        node = self._view.names.node
        numbers = [
            places.setdefault(label, self.size + len(places))
            if isinstance(label, Place)
            else node(label, "the node")
            for label in labels
        ]
        return np.array(numbers, np.intc)

    def points(self, numbers: NDArray[Any]) -> NDArray[np.float64]:
        return self._points[numbers]

    def spots(self, labels: Sequence[Any]) -> dict[str, Any]:
        numbers = self.numbers(labels)
        points = self._points[np.minimum(numbers, self.size - 1)]
        for at in np.flatnonzero(numbers >= self.size).tolist():
            points[at] = self._on_page(np.array([labels[at].point]))
        return {"nodes": numbers, "points": points, "names": list(map(_name, labels))}

    def route(self, path: Path) -> dict[str, Any]:
        if self.has_pins and len(path):
            return {"points": self._on_page(path.geometry)}
        return {"points": self.spots(path.nodes)["points"]}

    def end(self, given: Any, role: str) -> Any:
        if not self.has_pins:
            return super().end(given, role)
        return self._graph.snap(self.pin(given, role), ANY_DISTANCE)

    def end_at(self, number: int) -> Any:
        return self._points[number].tolist() if self.has_pins else number

    def pin(self, given: Any, role: str) -> tuple[float, ...]:
        """A point of the page in the graph's coordinates, rounded for the copied program."""
        if not isinstance(given, list) or len(given) != 2:
            raise InputError(f"{role} must be a point, not {_checks.brief(given)}")
        on_page = [_checks.within(at, role, -1e9, 1e9) for at in given]
        x, y = np.clip(on_page, -2000, 2000) / self._scale + self._middle
        if self._is_geographic:
            x, y = (x + 180) % 360 - 180, min(max(y, -90), 90)
        digits = 4 + math.ceil(math.log10(abs(self._scale[1])))
        return round(float(x), digits), round(float(y), digits)

    def _label(self, number: int) -> Any:
        return self._view.names.label(number)

    def _on_page(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        return (self._unwrapped(points) - self._middle) * self._scale

    def _unwrapped(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """A map that lies across longitude 180 stays in one piece."""
        flat = np.array(points[:, :2])
        if self._is_geographic:
            flat[:, 0] -= 360 * np.round((flat[:, 0] - self._meridian) / 360)
        return flat


def _name(label: Any) -> str:
    return "the pin" if isinstance(label, Place) else _checks.printable(label)[:LONGEST_NAME]
