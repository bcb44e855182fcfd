"""Draws a graph whose edges have shapes, as a road map."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb

from leastway._describe import QuantileScale, roots_of, view_graph, world_of
from leastway._roads.place import Place
from leastway.field import Field
from leastway.plot._courses import DrawnCourses, Pieces, as_lines
from leastway.plot._graphs import DOT_DEPTH, GraphScene
from leastway.plot._scene import FAINT, ROAD_FIELD, along, points_per_unit

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from leastway._geometry.shapes import Shapes
    from leastway.graph import Graph
    from leastway.path import Path

SHADES = 48
PIECES_ACROSS = 150  # a field's colour changes at least this often along a road across the map


class RoadScene(GraphScene):
    field_colours = ROAD_FIELD

    def __init__(self, graph: Graph, shapes: Shapes) -> None:
        super().__init__(graph)
        self.is_small = False
        world = world_of(graph)
        assert world is not None  # shapes lie between positions
        self._graph, self._heights = graph, world.outline[:, 2:]
        xs = self._places[:, 0]
        self._spans_the_antimeridian = self.geographic and np.ptp(xs % 360) < 180 < np.ptp(xs)
        self._places, bends = self.placed(self._places), self.placed(shapes.bends)
        self._courses = DrawnCourses(view_graph(graph), self._places, shapes._replace(bends=bends))
        points = np.vstack([self._places, bends])
        low, high = points.min(axis=0), points.max(axis=0)
        margin = ((high - low).max() or 1) * 0.02
        self.bounds = self._whole = np.array([low - margin, high + margin])

    def placed(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        points = points[:, :2].copy()
        if self._spans_the_antimeridian:
            points[:, 0] %= 360
        return points

    def route(self, path: Path) -> NDArray[np.float64]:
        geometry = getattr(path, "geometry", None)  # a plain list of nodes has none
        return self.points(path.nodes) if geometry is None else self.placed(geometry)

    def follow(self, path: Path, times: NDArray[np.float64]) -> NDArray[np.float64]:
        """Along each edge's shape, at an even pace."""
        line = self.route(path)
        walked = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
        strides = np.zeros(len(path))
        is_move = np.diff(self.names.nodes(path.nodes, "the path's nodes")) != 0
        strides[1:][is_move] = self._edge_lengths[path.edges]
        return along(np.interp(times, np.arange(len(path)), strides.cumsum()), walked, line)

    def node_width(self, ax: Axes) -> float:
        return 2 * self._dot + 4

    def focus(self, points: NDArray[np.float64]) -> None:
        """Narrow the bounds to these points and their surroundings."""
        if not len(points):
            return
        low, high = points.min(axis=0), points.max(axis=0)
        scale = np.array([1, self._aspect()])
        sides = (high - low) * scale
        if longest := sides.max():
            half = (np.maximum(sides, 0.55 * longest) / 2 + 0.1 * longest) / scale
            middle = (low + high) / 2
            self.bounds = np.clip([middle - half, middle + half], *self._whole)
            self.bounds = np.array([self.bounds[0].clip(max=low), self.bounds[1].clip(high)])

    def reached_by(self, field: Field) -> NDArray[np.float64]:
        """Points of all the road that the field colours."""
        pieces = self._fine_pieces()
        return pieces.ends[self._travelled(field, pieces) < np.inf].reshape(-1, 2)

    def frame(self, ax: Axes) -> None:
        super().frame(ax)
        # Lines are as wide as the junctions in view leave room for.
        low, high = self.bounds
        in_view = np.count_nonzero(((self._places >= low) & (self._places <= high)).all(axis=1))
        side = np.sqrt((high - low).prod() * self._aspect()) * points_per_unit(ax)
        room = side / np.sqrt(in_view or 1)
        self._dot, self._width = np.clip([room / 3, room / 14], [1.5, 0.35], [8, 1.6]).tolist()

    def draw_ground(self, ax: Axes) -> None:
        lines = as_lines(self._courses.pieces(self._aspect()).ends)
        ax.add_collection(_collection(lines, FAINT, self._width, 2.5), autolim=False)

    def draw_field_of(self, ax: Axes, field: Field | NDArray[np.float64]) -> QuantileScale:
        at_nodes = self.costs_of(field)
        pieces = self._fine_pieces()
        if isinstance(field, Field):
            costs = self._travelled(field, pieces)
            # So that the scale starts where the field does.
            at_nodes = np.append(at_nodes, [field.path(r).cost for r in roots_of(field, 1000)[0]])
        else:
            share = pieces.fraction.clip(1e-9, 1 - 1e-9)  # 0 times inf is NaN
            costs = at_nodes[self._courses.tails[pieces.course]] * (1 - share)
            costs += at_nodes[self._courses.heads[pieces.course]] * share
        reached = np.flatnonzero(costs < np.inf)
        scale = QuantileScale(np.append(at_nodes, costs[reached]))
        shades = np.rint(scale.share_of(costs[reached]) * (SHADES - 1))
        lines, colours = [], []
        for shade in range(SHADES - 1, -1, -1):
            some = as_lines(pieces.ends[reached[shades == shade]])
            lines += some
            colours += [ROAD_FIELD(shade / (SHADES - 1))] * len(some)
        ax.add_collection(_collection(lines, colours, 2 * self._width + 0.3, 2.6), autolim=False)
        return scale

    def tint(self, ax: Axes, nodes: Sequence[Any], colour: str) -> list[Artist]:
        x, y = self.points(nodes).T
        shade = np.power(to_rgb(colour), DOT_DEPTH)
        return [ax.scatter(x, y, self._dot**2, [shade], linewidths=0, zorder=2.7)]

    @cached_property
    def _edge_lengths(self) -> NDArray[np.float64]:
        """In the picture's coordinates."""
        courses, pieces = self._courses, self._courses.pieces(1.0)
        lengths = np.hypot(*(pieces.ends[:, 1] - pieces.ends[:, 0]).T)
        return np.bincount(pieces.course, lengths, len(courses.tails))[courses.of_edge]  # type: ignore[return-value]

    def _fine_pieces(self) -> Pieces:
        longest = np.ptp(self._whole, axis=0).max() / PIECES_ACROSS
        return self._courses.pieces(self._aspect(), longest)

    def _travelled(self, field: Field, pieces: Pieces) -> NDArray[np.float64]:
        """The cost at each piece, by way of either end of its course or of a root that is on it."""
        courses, course, fraction = self._courses, pieces.course, pieces.fraction
        roots, are_goals = roots_of(field, 100_000)
        forward, backward = courses.forward[course], courses.backward[course]
        if are_goals:
            forward, backward = backward, forward
        at_tail, at_head = field.costs[courses.tails[course]], field.costs[courses.heads[course]]
        with np.errstate(invalid="ignore"):
            costs = np.fmin(at_tail + fraction * forward, at_head + (1 - fraction) * backward)
            for root in roots:
                if isinstance(root, Place):
                    own, at = courses.of_edge[root.edge], root.fraction
                    on = slice(*np.searchsorted(course, [own, own + 1]))
                    ahead = fraction[on] - (1 - at if courses.is_against[root.edge] else at)
                    direct = np.where(ahead > 0, ahead * forward[on], -ahead * backward[on])
                    costs[on] = np.fmin(costs[on], field.path(root).cost + direct)
        costs[np.isnan(costs)] = np.inf

        def is_past_the_limit(at: int) -> bool:
            point = (*pieces.ends[at].mean(axis=0), *self._heights[courses.tails[course[at]]])
            return field.path(self._graph.snap(point)).status == "limit"

        # A field does not tell its max_cost, so bisect for it among the pieces past its last node.
        highest = field.costs.max(where=field.costs < np.inf, initial=-np.inf)
        beyond = np.flatnonzero((costs > highest) & (costs < np.inf))
        beyond = beyond[costs[beyond].argsort()]
        costs[beyond[bisect_left(beyond, True, key=is_past_the_limit) :]] = np.inf
        return costs


def _collection(lines: list[Any], colours: Any, width: float, zorder: float) -> LineCollection:
    style: dict[str, Any] = {"capstyle": "round", "joinstyle": "round", "zorder": zorder}
    return LineCollection(lines, colors=colours, linewidths=width, **style)
