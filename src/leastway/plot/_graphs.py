"""Draws graphs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import FancyArrowPatch
from matplotlib.transforms import ScaledTranslation

from leastway._checks import printable
from leastway._describe import QuantileScale, view_graph, world_of
from leastway._drawing.layout import MOST_LAID_OUT, lay_out
from leastway._roads.place import Place
from leastway.errors import InputError
from leastway.field import Field
from leastway.plot._scene import (
    FAINT,
    FIELD,
    INK,
    Scene,
    plain_text,
    points_per_unit,
    score,
    shortened,
)

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from leastway.graph import Graph
    from leastway.trace import Visit

MOST_LABELLED_NODES, MOST_LABELLED_EDGES = 30, 120
DISC = 44  # points across a labelled node, where there is room
DOT_DEPTH = 2.2  # small dots need a deeper colour than a disc that is written on


class GraphScene(Scene):
    def __init__(self, graph: Graph) -> None:
        view = view_graph(graph)
        names, tails, heads, weights = view.names, view.tails, view.heads, view.weights
        self.names, self._directed = names, view.directed
        is_open, size, world = weights < np.inf, len(names.array), world_of(graph)
        self._tails, self._heads, self._weights = tails[is_open], heads[is_open], weights[is_open]
        if size == 0:
            raise InputError("the graph has no nodes to draw")
        if world is not None:
            self._places, self.geographic = world.outline[:, :2], world.geographic
        else:
            self._places = lay_out(size, self._tails, self._heads)
        self._has_positions = world is not None
        self.is_small = size <= MOST_LABELLED_NODES and len(self._tails) <= MOST_LABELLED_EDGES
        low, high = self._places.min(axis=0), self._places.max(axis=0)
        margin = ((high - low).max() or 1) * (0.09 if self.is_small else 0.02)
        self.bounds = np.array([low - margin, high + margin])

    def points(self, nodes: Any) -> NDArray[np.float64]:
        nodes = list(nodes)
        is_place = np.array([isinstance(node, Place) for node in nodes], bool)
        points = np.empty((len(nodes), 2))
        labels = [node for node in nodes if not isinstance(node, Place)]
        points[~is_place] = self._places[self.names.nodes(labels, "the path's nodes")]
        if is_place.any():
            given = [node.point for node in nodes if isinstance(node, Place)]
            points[is_place] = self.placed(np.array(given))
        return points

    def node_width(self, ax: Axes) -> float:
        return self._dot if self.is_small else 2 * self._dot

    def line_between_discs(self, ax: Axes, nodes: Any) -> NDArray[np.float64]:
        """A path in pieces that stop short of the labels, for drawing on top of them."""
        pixels = ax.transData.transform(self.points(nodes))
        steps = np.diff(pixels, axis=0)
        radius = (self._dot / 2 + 2) * ax.figure.dpi / 72
        trim = steps * radius / np.maximum(np.hypot(*steps.T), 2 * radius)[:, None]
        pieces = np.stack([pixels[:-1] + trim, pixels[1:] - trim, steps * np.nan], axis=1)
        return ax.transData.inverted().transform(pieces.reshape(-1, 2))

    def frame(self, ax: Axes) -> None:
        super().frame(ax)
        side = np.sqrt(np.ptp(self.bounds, axis=0).prod()) * points_per_unit(ax)
        room = side / len(self._places) ** 0.5
        least, most = (DISC * 0.6, DISC) if self.is_small else (1, 9)
        # The width of a node, in printer's points.
        self._dot = float(np.clip(room * (0.5 if self.is_small else 0.75), least, most))
        ax.locator_params(nbins=6)
        if self.is_small or not self._has_positions:
            ax.set(xticks=[], yticks=[])

    def draw_ground(self, ax: Axes) -> None:
        if self.is_small:
            self._draw_weighted_edges(ax)
            self._draw_nodes(ax, np.arange(len(self._places)), "white", 4.1)
            return
        low, high = np.minimum(self._tails, self._heads), np.maximum(self._tails, self._heads)
        ends = np.divmod(np.unique(low.astype(np.int64) << 32 | high), 1 << 32)
        pieces = np.full((len(ends[0]), 3, 2), np.nan)
        pieces[:, 0], pieces[:, 1] = self._places[ends[0]], self._places[ends[1]]
        # Broken lines of many edges each draw far faster than one line an edge, and one line for
        # all would overflow the renderer.
        lines = [pieces[at : at + 2000].reshape(-1, 2) for at in range(0, len(pieces), 2000)]
        width = float(np.clip(self._dot / 5, 0.3, 1))
        ax.add_collection(LineCollection(lines, colors=FAINT, linewidths=width, zorder=2.5))
        if len(self._places) <= MOST_LAID_OUT:
            x, y = self._places.T
            ax.scatter(x, y, (self._dot / 2) ** 2, FAINT, linewidths=0, zorder=2.5)

    def costs_of(self, field: Field | NDArray[np.float64]) -> NDArray[np.float64]:
        costs = field.costs if isinstance(field, Field) else field
        if costs.shape != (len(self._places),):
            raise InputError(
                f"the field has shape {costs.shape}, but the graph {len(self._places)} nodes"
            )
        return costs

    def draw_field_of(self, ax: Axes, field: Field | NDArray[np.float64]) -> QuantileScale:
        costs = self.costs_of(field)
        reached = np.flatnonzero(costs < np.inf)
        scale = QuantileScale(costs)
        self._draw_nodes(ax, reached, FIELD(scale.share_of(costs[reached])), 4.2)
        return scale

    def tint(self, ax: Axes, nodes: Sequence[Any], colour: str) -> list[Artist]:
        shade = np.power(to_rgb(colour), 1 if self.is_small else DOT_DEPTH)
        return self._draw_nodes(ax, self.names.nodes(list(nodes), "the trace"), [shade], 4.3)

    def write_scores(self, ax: Axes, visit: Visit) -> list[Artist]:
        place = self.points([visit.node])[0]
        return [
            self._write(ax, place, -3, score(visit.f), size=9, weight="bold"),
            self._write(ax, place, -12, f"{score(visit.g)}+{score(visit.h)}", size=6),
        ]

    def ring(self, ax: Axes, node: Any, colour: str) -> Artist:
        x, y = self.points([node])[0]
        return ax.scatter(
            x, y, self._dot**2, "none", clip_on=False, edgecolors=colour, linewidths=2.4, zorder=5
        )

    def _draw_nodes(
        self, ax: Axes, nodes: NDArray[Any], colours: Any, zorder: float
    ) -> list[Artist]:
        x, y = self._places[nodes].T
        if not self.is_small:
            return [ax.scatter(x, y, self._dot**2, colours, linewidths=0, zorder=2.6)]
        artists: list[Artist] = [
            ax.scatter(
                x,
                y,
                self._dot**2,
                colours,
                clip_on=False,
                edgecolors=INK,
                linewidths=0.8,
                zorder=zorder,
            )
        ]
        for node in nodes.tolist():
            name = shortened(printable(" ".join(str(self.names.label(node)).split())), 10)
            size = min(10, 52 / max(len(name), 1))
            artists.append(self._write(ax, self._places[node], 7, name, size=size, zorder=zorder))
        return artists

    def _draw_weighted_edges(self, ax: Axes) -> None:
        cheapest: dict[tuple[int, int], float] = {}
        for tail, head, weight in zip(self._tails, self._heads, self._weights, strict=True):
            for pair in [(tail, head), (head, tail)][: 1 if self._directed else 2]:
                cheapest[pair] = min(weight, cheapest.get(pair, np.inf))
        for (tail, head), weight in cheapest.items():
            back = cheapest.get((head, tail))
            if tail == head or (back == weight and tail > head):
                continue
            start, end = self._places[tail], self._places[head]
            style = {
                "color": FAINT,
                "shrinkA": self._dot / 2,
                "shrinkB": self._dot / 2,
                "mutation_scale": 14,
            }
            arrow = "-" if back == weight else "-|>"
            ax.add_artist(FancyArrowPatch(start, end, arrowstyle=arrow, **style))  # type: ignore[arg-type]
            # Where the two directions differ, each weight stands nearer to its own arrowhead.
            x, y = start + (end - start) * (0.5 if back in (None, weight) else 0.62)
            box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0}
            plain_text(ax, x, y, score(weight), size=8, bbox=box, zorder=4.05)

    def _write(
        self,
        ax: Axes,
        place: NDArray[np.float64],
        rise: float,
        text: str,
        size: float,
        **style: Any,
    ) -> Artist:
        scale = self._dot / DISC
        lifted = ax.transData + ScaledTranslation(0, rise * scale / 72, ax.figure.dpi_scale_trans)
        return plain_text(
            ax,
            place[0],
            place[1],
            text,
            size=size * scale,
            transform=lifted,
            clip_on=False,
            **style,
        )
