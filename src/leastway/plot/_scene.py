"""What every kind of map supplies to a picture, and the colours that they share."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import LinearSegmentedColormap, to_hex

from leastway._describe import GROUND_COLOURS, WALL_COLOUR

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.legend import Legend
    from numpy.typing import NDArray

    from leastway._describe import QuantileScale
    from leastway._names import Names
    from leastway.field import Field
    from leastway.path import Path
    from leastway.trace import Visit

INK = to_hex(tuple(part / 255 for part in WALL_COLOUR))  # type: ignore[arg-type]
FAINT = "#8a909c"
OPEN, CLOSED = "#ffd97d", "#b5d8f2"
START, GOAL = "#12936a", "#d62f4b"
ROUTES = ("#e8442e", "#7b3fc4", "#0b6fd1", "#c2188b", "#0a8a6a", "#b36b00")
PALE_ROUTES = ("#5aa5ee", "#f2c14e", "#8fd3a8", "#c9a8ee", "#f5b3cf")
FIELD = LinearSegmentedColormap.from_list("field", colormaps["YlGnBu"](np.linspace(0, 0.8, 32)))
GROUND = LinearSegmentedColormap.from_list("ground", np.divide(GROUND_COLOURS, 255))
HEIGHTS = LinearSegmentedColormap.from_list(
    "heights", ["#a9cf9f", "#dbe6b0", "#f3e3b5", "#e6cdb4", "#ffffff"]
)
# A thin line needs a deeper colour than an area, or its yellow end would not show on white.
ROAD_FIELD = LinearSegmentedColormap.from_list(
    "road field", ["#f0b400", "#7fb832", "#1fa187", "#2a78b5", "#3b3a94"]
)


class Scene:
    """One map, ready to draw. `nodes` are cells or labels, as the map names them.

    Attributes:
        is_small: Whether each node has room for its F, G and H.
        bounds: The lowest and highest corners of what is shown, as rows of (x, y).
        avoided: The nodes to cross out.
        is_backdrop: Whether other colours will be drawn over the ground, so it should be plain.
    """

    names: Names
    is_small: bool
    bounds: NDArray[np.float64]
    avoided: Any = ()
    y_down = False
    geographic = False
    is_backdrop = False
    field_colours = FIELD
    ground_key = GROUND, "cost of a cell"

    def points(self, nodes: Any) -> NDArray[np.float64]:
        """The x and y of each node."""
        raise NotImplementedError

    def line(self, nodes: Any, cost: float) -> NDArray[np.float64]:
        """The points of a path of this cost. A row of NaN makes a gap in the line."""
        return self.points(nodes)

    def route(self, path: Path) -> NDArray[np.float64]:
        return self.line(path.nodes, path.cost)

    def follow(self, path: Path, times: NDArray[np.float64]) -> NDArray[np.float64]:
        """The x and y at each time of an agent whose path has a node for each tick. It passes
        through a portal at once, half-way through the tick."""
        line = self.route(path)
        is_lift = np.isnan(line[:, 0])
        jumps = np.flatnonzero(is_lift) - np.arange(1, is_lift.sum() + 1)
        times = np.where(np.isin(np.floor(times), jumps), np.floor(times + 0.5), times)
        return along(times, np.arange(len(path)), line[~is_lift])

    def node_width(self, ax: Axes) -> float:
        """The room that a node has, in printer's points."""
        raise NotImplementedError

    def placed(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """The x and y of some world coordinates."""
        return points[:, :2]

    def draw_ground(self, ax: Axes) -> QuantileScale | None:
        """Returns the scale of the colours, if they stand for costs."""
        raise NotImplementedError

    def draw_field_of(self, ax: Axes, field: Field | NDArray[np.float64]) -> QuantileScale:
        """Colour what a field, or an array of costs, reaches. Returns the scale of the colours."""
        raise NotImplementedError

    def tint(self, ax: Axes, nodes: Sequence[Any], colour: str) -> list[Artist]:
        """Colour some nodes, opaquely, so that a replay can paint one frame over the last."""
        raise NotImplementedError

    def write_scores(self, ax: Axes, visit: Visit) -> list[Artist]:
        """F, G and H, within the area that `tint` covers."""
        raise NotImplementedError

    def ring(self, ax: Axes, node: Any, colour: str) -> Artist:
        """Outline one node of a small map."""
        raise NotImplementedError

    def include(self, nodes: Sequence[Any]) -> None:
        """Widen the bounds to hold these nodes."""
        points = np.vstack([self.bounds, self.points(nodes)])
        self.bounds = np.array([points.min(axis=0), points.max(axis=0)])

    def figure_size(self, has_scores: bool) -> tuple[float, float]:
        """The map's width and height in inches."""
        width, height = np.ptp(self.bounds, axis=0) * (1, self._aspect())
        scale = min(8 / width, 6.5 / height)
        return max(width * scale, 1), max(height * scale, 1)

    def frame(self, ax: Axes) -> None:
        (left, low), (right, high) = self.bounds
        ax.set_xlim(left, right)
        ax.set_ylim((high, low) if self.y_down else (low, high))
        ax.set_aspect(self._aspect())
        ax.ticklabel_format(style="plain", useOffset=False)
        ax.tick_params(colors=FAINT, labelsize=8, length=2)
        ax.spines[:].set_visible(False)

    def _aspect(self) -> float:
        if not self.geographic:
            return 1.0
        return 1 / max(math.cos(math.radians(self.bounds[:, 1].mean())), 0.1)


def along(
    where: NDArray[Any], marks: NDArray[Any], points: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Points between `points`, each of which lies at one of the rising `marks`."""
    return np.stack([np.interp(where, marks, axis) for axis in points.T], axis=1)


def ends_of_gaps(line: NDArray[np.float64]) -> NDArray[np.intp]:
    """The positions in a line of the points before and after each row of NaN."""
    gaps = np.flatnonzero(np.isnan(line[:, 0]))
    return np.union1d(gaps - 1, gaps + 1)


def points_per_unit(ax: Axes) -> float:
    """The length in printer's points of one unit of x, as the axes are now laid out."""
    ax.apply_aspect()
    (left, _), (right, _) = ax.transData.transform([(0, 0), (1, 0)])
    return abs(right - left) * 72 / ax.figure.dpi


def score(value: float) -> str:
    """A cost in at most five characters or so."""
    if value >= 1e5:
        return f"{value:.0e}".replace("e+0", "e").replace("e+", "e")
    if value >= 100:
        return f"{value:.0f}"
    return f"{value:.2g}" if value < 1 else f"{value:.1f}".removesuffix(".0")


def shortened(name: str, longest: int) -> str:
    return name if len(name) <= longest else name[: longest - 1] + "…"


def show_as_written(legend: Legend) -> None:
    """Dollar signs and backslashes in its entries are shown as they are."""
    for text in legend.get_texts():
        text.set(parse_math=False, usetex=False)


def plain_text(ax: Axes, x: float, y: float, text: str, **style: Any) -> Artist:
    """Dollar signs and backslashes in a label are shown as they are."""
    style = {
        "ha": "center",
        "va": "center_baseline",
        "color": INK,
        "zorder": 6,
        "clip_on": True,
        **style,
    }
    return ax.text(x, y, text, parse_math=False, usetex=False, **style)
