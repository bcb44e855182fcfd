"""Draws agents: a disc for each, a diamond on its goal, and its route, all in its own colour."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.path import Path as Outline
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, IdentityTransform, ScaledTranslation

from leastway._checks import printable
from leastway.plot._graphs import GraphScene
from leastway.plot._scene import Scene, ends_of_gaps, points_per_unit, shortened

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from leastway._describe import Plan
    from leastway.path import Path

# Each is dark enough for a white number, and light enough to tell from a wall.
COLOURS = to_rgba_array(
    [
        *("#e8442e", "#0b6fd1", "#12936a", "#e08a00", "#7b3fc4", "#d6338f"),
        *("#00a0b8", "#7a9a01", "#a8552b", "#5a6ee8", "#b3123c", "#66788a"),
    ]
)
MOST_KEYED = len(COLOURS)  # with more agents, a colour no longer tells which is which
LEAST_WIDTH, MOST_WIDTH = 3.6, 34.0  # points across the room of one agent
LEAST_NUMBERED_WIDTH, MOST_NUMBERED = 11.0, 100
LONGEST_NAME = 14

_DISC = Outline.circle(radius=0.5)
_DIAMOND = Outline.unit_regular_polygon(4).transformed(Affine2D().scale(0.5))


class Agents:
    """The marks of the agents with these `numbers`, sized for the axes as they now are.

    Attributes:
        width: The room of one agent, in printer's points.
    """

    def __init__(self, scene: Scene, ax: Axes, numbers: Sequence[int]) -> None:
        self._scene, self._ax, self._count = scene, ax, len(numbers)
        self._colours = COLOURS[np.array(numbers, int) % len(COLOURS)]
        self._is_labelled = scene.is_small and isinstance(scene, GraphScene)
        room = scene.node_width(ax)
        if self._is_labelled:  # an agent stands below its node's label
            self.width, drop = 0.55 * room, 0.23 * room
        else:  # a few agents can afford to be larger than their cells
            least = max(LEAST_WIDTH, min(9, 60 / max(self._count, 1) ** 0.5))
            self.width, drop = float(np.clip(room, least, MOST_WIDTH)), 0
        self._placing = ax.transData + ScaledTranslation(0, -drop / 72, ax.figure.dpi_scale_trans)
        is_numbered = self.width >= LEAST_NUMBERED_WIDTH and self._count <= MOST_NUMBERED
        self._numerals = list(map(_numeral, numbers)) if is_numbered else []

    def mark(self, points: NDArray[np.float64]) -> Artist:
        shapes, faces, rims = [_DISC], self._colours, [self.width / 22 if self.width > 6 else 0]
        if self._numerals:  # each on its own disc, and under the next, for where they overlap
            shapes = [shape for numeral in self._numerals for shape in (_DISC, numeral)]
            faces = np.hstack([faces, np.ones_like(faces)]).reshape(-1, 4)
            points, rims = points.repeat(2, axis=0), [*rims, 0]
        style = {"facecolors": faces, "edgecolors": "white", "linewidths": rims}
        return self._stamp(shapes, points, 0.8, zorder=7, **style)

    def mark_goals(self, points: NDArray[np.float64]) -> None:
        """Goals are pale, so that they are not mistaken for agents. Unless there are many, a
        goal's corners show round an agent that stands on it."""
        is_few = self._count <= MOST_NUMBERED
        style = {
            "facecolors": 0.82 + 0.18 * self._colours,
            "edgecolors": self._colours if is_few else 0.45 + 0.55 * self._colours,
            "linewidths": float(np.clip(self.width / 18, 0.5, 1.5)),
        }
        self._stamp([_DIAMOND], points, 1.0 if is_few else 0.8, zorder=6, **style)

    def draw_routes(self, paths: Sequence[Path], strength: float = 1.0) -> None:
        """A few routes are drawn side by side. Many are faint, so that busy edges stand out."""
        scene, count = self._scene, self._count
        lines = [scene.route(path) for path in paths]
        if 1 < count <= MOST_NUMBERED:
            spread = min(self.width, scene.node_width(self._ax)) / points_per_unit(self._ax)
            spread /= 2 if isinstance(scene, GraphScene) else 1  # to stay by the edges
            lanes = np.linspace(-1, 1, min(count, MOST_KEYED)) * spread * min(0.05 * count, 0.24)
            # The shift is diagonal, so it separates routes along both rows and columns.
            shifts = np.resize(lanes, count)[:, None] * (1, 0.8 / self._ax.get_aspect())  # type: ignore[operator]
            lines = [line + shift for line, shift in zip(lines, shifts, strict=True)]
        routes = LineCollection(
            lines,
            colors=self._colours,
            linewidths=float(np.clip(self.width / 4 / count**0.3, 0.7, 2.6)),
            alpha=strength * float(np.clip(5 / count**0.5, 0.2, 0.9)),
            capstyle="round",
            joinstyle="round",
            zorder=4,
        )
        self._ax.add_collection(routes, autolim=False)
        if count <= MOST_NUMBERED:
            self._ring_portals(lines, strength)

    def _ring_portals(self, lines: list[NDArray[np.float64]], strength: float) -> None:
        for line, colour in zip(lines, self._colours, strict=True):
            if len(ends := line[ends_of_gaps(line)]):
                style = {"facecolors": "white", "edgecolors": [colour], "alpha": strength}
                self._stamp([_DISC], ends, 0.3, zorder=4.5, linewidths=1.2, **style)

    def _stamp(
        self, shapes: list[Outline], points: NDArray[np.float64], share: float, **style: Any
    ) -> Artist:
        """Each shape is one unit across, and is drawn as that `share` of an agent's room."""
        stamps = PathCollection(
            shapes,
            [(share * self.width) ** 2],
            offsets=points,
            offset_transform=self._placing,
            transform=IdentityTransform(),
            snap=False,  # or an agent would move in jerks of a pixel
            clip_on=False,
            **style,
        )
        return self._ax.add_collection(stamps, autolim=False)


def draw_plan(scene: Scene, ax: Axes, plan: Plan) -> None:
    """If there is no plan, there is nothing to draw."""
    if plan and (paths := plan.paths):
        agents = Agents(scene, ax, range(len(paths)))
        agents.draw_routes(paths)
        agents.mark_goals(scene.points(plan.positions[-1]))
        agents.mark(scene.points(plan.positions[0]))


def key_of(numbers: Sequence[int], names: Sequence[str] | None) -> list[Line2D]:
    """An entry for each of those agents, if they have names and are few."""
    if names is None or len(numbers) > MOST_KEYED:
        return []
    key = []
    for number in numbers:
        name = shortened(printable(names[number]), LONGEST_NAME)
        colour = tuple(COLOURS[number % len(COLOURS)])
        key.append(Line2D([], [], color=colour, marker="o", ls="", label=f"{number}  {name}"))
    return key


def _numeral(number: int) -> Outline:
    """An outline that fits a disc one unit across. Outlines draw far faster than text."""
    text = str(number)
    shape = TextPath((0, 0), text, 1, FontProperties(weight="bold"), usetex=False)
    box = shape.get_extents()
    middle = (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2
    size = min(0.62, 1.05 / len(text))
    return Outline(np.subtract(shape.vertices, middle) * size, shape.codes)
