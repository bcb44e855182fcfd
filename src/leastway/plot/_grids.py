"""Draws squares, hexes and voxels."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator

from leastway._describe import CellMap, QuantileScale, reached, view_grid
from leastway._drawing.relief import BRIGHTEST, lighting, shaded
from leastway.errors import InputError
from leastway.field import Field
from leastway.plot._cells import CellLayout
from leastway.plot._scene import (
    FIELD,
    GROUND,
    HEIGHTS,
    INK,
    Scene,
    plain_text,
    points_per_unit,
    score,
)

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from leastway.trace import Visit

MOST_ACROSS = 2400  # a larger grid is sampled; no picture has that many pixels
MOST_VOXELS_ACROSS = 320
MOST_SCORED_ACROSS = 24
MOST_OUTLINED_ACROSS = 64
MOST_HEXAGONS = 40_000
MOST_WHOLE_ACROSS = 200  # a larger grid may be cropped to an answer
LEAST_CROPPED_ACROSS = 40
CELL_INCHES = 0.62


class GridScene(Scene):
    """A 3-D grid is seen along its last axis.

    Attributes:
        has_relief: Whether it has elevation.
        is_large: Whether `focus` may crop it.
    """

    def __init__(self, grid: CellMap) -> None:
        self._grid = view = view_grid(grid)
        self.names, self._hexes, self._frame = view.names, view.hexes, view.frame
        self._is_flat = len(grid.shape) == 2
        rows, cols = grid.shape[:2]
        sample, self._step = view.overview(MOST_ACROSS if self._is_flat else MOST_VOXELS_ACROSS)
        self._map, self._sample, self._heights = grid, sample, view.elevation()
        self._window = slice(0, rows, self._step), slice(0, cols, self._step)
        self.has_relief = self._heights is not None
        is_plane = self._is_flat and self._hexes is None
        self.is_large = is_plane and max(rows, cols) > MOST_WHOLE_ACROSS

        self._layout = CellLayout(grid)
        self.geographic = self._frame is not None and self._frame.geographic
        self.y_down = self._frame is None or self._frame.y_down

        self.bounds = self._layout.bounds(*self._worth_showing(sample))
        self.is_small = self._is_flat and max(rows, cols) <= MOST_SCORED_ACROSS
        self._has_outlines = self._is_flat and max(rows, cols) <= MOST_OUTLINED_ACROSS
        self._has_polygons = self._has_outlines or (
            self._hexes is not None and rows * cols <= MOST_HEXAGONS and self._step == 1
        )

    def points(self, nodes: Any) -> NDArray[np.float64]:
        return self._layout.centres(self._cells(nodes))

    def line(self, nodes: Any, cost: float) -> NDArray[np.float64]:
        cells = self._cells(nodes)
        portals = np.flatnonzero(self._grid.portals(cells, cost))
        return np.insert(self._layout.centres(cells), portals + 1, np.nan, axis=0)

    def node_width(self, ax: Axes) -> float:
        steps = (
            np.eye(2) if self._hexes is not None else self._layout.placing.get_matrix()[:2, :2].T
        )
        return float(np.hypot(*(steps * (1, self._aspect())).T).min()) * points_per_unit(ax)

    def focus(self, points: NDArray[np.float64]) -> None:
        """Keep only the cells round these points, unless that is most of the grid."""
        if not len(points):
            return
        cells, shape = self._layout.placing.inverted().transform(points)[:, ::-1], self._grid.shape
        low, high = cells.min(axis=0), cells.max(axis=0)
        longest = max(*(high - low), LEAST_CROPPED_ACROSS)
        half, middle = np.maximum(high - low, 0.7 * longest) / 2 + 0.15 * longest, (low + high) / 2
        ends = np.clip([middle - half, middle + half], 0, np.subtract(shape, 1)).round().astype(int)
        if np.ptp(ends, axis=0).prod() > math.prod(shape) / 2:
            return
        (top, left), (bottom, right) = ends.tolist()
        self._step = step = math.ceil((np.ptp(ends, axis=0).max() + 1) / MOST_ACROSS)
        self._window = slice(top, bottom + 1, step), slice(left, right + 1, step)
        self._sample = self._map[self._window]
        self.bounds = self._layout.bounds(top, bottom, left, right)

    def reached_by(self, field: Field) -> NDArray[np.float64]:
        """Points that span what the field reaches."""
        return self._layout.centres(reached.span_of(field).reshape(-1, 2))

    def figure_size(self, has_scores: bool) -> tuple[float, float]:
        width, height = super().figure_size(has_scores)
        if not self.is_small:
            return width, height
        cell = width * np.ptp(self._layout.outline[:, 0]) / np.ptp(self.bounds[:, 0])
        scale = CELL_INCHES * (1 if self._hexes is None else 1.25) / cell
        scale = scale if has_scores else min(scale, 1)
        return width * scale, height * scale

    def frame(self, ax: Axes) -> None:
        super().frame(ax)
        if self._frame is not None:
            ax.locator_params(nbins=6)
            return
        scales = self._layout.placing.transform((1, 1))
        for axis, part, scale in zip((ax.xaxis, ax.yaxis), self._window[::-1], scales, strict=True):
            first, stop = part.start, part.stop
            ticks = MaxNLocator(stop if self.is_small else 8, integer=True, steps=[1, 2, 5, 10])
            lines = sorted({int(at) for at in ticks.tick_values(first, stop) if first <= at < stop})
            axis.set_ticks(np.multiply(lines, scale), list(map(str, lines)))

    def draw_ground(self, ax: Axes) -> QuantileScale | None:
        colours, scale = self._grid.colours(self._sample)
        if self._heights is not None:
            colours, scale = self._in_relief(self._heights, colours, scale)
        self._colours = colours
        self._paint(ax, np.ones(colours.shape[:2], bool), colours, 0)
        if self._is_flat and self._grid.blocked_count():
            self._draw_barriers(ax)
        return scale

    def draw_field_of(self, ax: Axes, field: Field | NDArray[np.float64]) -> QuantileScale:
        shape = reached.shape_of(field) if isinstance(field, Field) else field.shape
        if shape != self._grid.shape:
            raise InputError(f"the field has shape {shape}, but the grid {self._grid.shape}")
        window = self._window
        costs = reached.costs_in(field, window) if isinstance(field, Field) else field[window]
        if not self._is_flat:
            costs = costs.min(axis=2)
        scale = QuantileScale(costs)
        colours = FIELD(scale.share_of(costs), bytes=True)[..., :3]
        if self.has_relief:  # at half strength, so that shade is not mistaken for cost
            colours = shaded(colours, (self._light + BRIGHTEST) / 2)
        self._paint(ax, costs < np.inf, colours, 1)
        return scale

    def tint(self, ax: Axes, nodes: Sequence[Any], colour: str) -> list[Artist]:
        chosen = np.zeros(self._colours.shape[:2], bool)
        cells = (self._cells(nodes)[:, :2] - self._corner()) // self._step
        where = tuple(cells[((cells >= 0) & (cells < chosen.shape)).all(axis=1)].T)
        chosen[where] = True
        colours = np.zeros_like(self._colours)
        colours[where] = self._colours[where] * to_rgb(colour)  # costly cells stay darker
        return [self._paint(ax, chosen, colours, 2)]

    def write_scores(self, ax: Axes, visit: Visit) -> list[Artist]:
        ((x, y),) = self.points([visit.node])
        size = np.ptp(self._layout.outline, axis=0) * (1 if self._hexes is None else 0.76)
        right, down = size * (1, 1 if self.y_down else -1)
        em = size[0] * points_per_unit(ax)
        return [
            plain_text(ax, x, y - 0.22 * down, score(visit.f), size=0.26 * em, weight="bold"),
            plain_text(
                ax, x - 0.42 * right, y + 0.3 * down, score(visit.g), size=0.19 * em, ha="left"
            ),
            plain_text(
                ax, x + 0.42 * right, y + 0.3 * down, score(visit.h), size=0.19 * em, ha="right"
            ),
        ]

    def ring(self, ax: Axes, node: Any, colour: str) -> Artist:
        corners = self.points([node]) + 0.96 * self._layout.outline
        return ax.add_artist(Polygon(corners, fill=False, color=colour, linewidth=2.4, zorder=5))

    def _in_relief(
        self, heights: NDArray[Any], colours: NDArray[np.uint8], scale: QuantileScale | None
    ) -> tuple[NDArray[np.uint8], QuantileScale | None]:
        """The colours tell the friction, if it varies, and otherwise the height."""
        heights, is_free = heights[self._window].astype(np.float64), self._sample < np.inf
        sizes = [
            np.broadcast_to(size, self._grid.shape[:1])[self._window[0], None] * self._step
            for size in self._grid.rules.spacing
        ]
        axes = self._layout.placing.get_matrix()[:2, 1::-1].T * (1, -1 if self.y_down else 1)
        self._light, ground = lighting(heights, sizes, axes), colours
        if scale is not None:
            self.ground_key = GROUND, "friction"
        elif not self.is_backdrop and is_free.any() and np.ptp(known := heights[is_free]):
            scale = QuantileScale(np.linspace(known.min(), known.max(), 255))
            ground = HEIGHTS(scale.share_of(heights), bytes=True)[..., :3]
            self.ground_key = HEIGHTS, "elevation"
        return np.where(is_free[..., None], shaded(ground, self._light), colours), scale

    def _corner(self) -> tuple[int, int]:
        return self._window[0].start, self._window[1].start

    def _draw_barriers(self, ax: Axes) -> None:
        width = np.clip(0.12 * np.ptp(self._layout.outline[:, 0]) * points_per_unit(ax), 0.4, 3.5)
        x, y = self._layout.barriers().T
        ax.add_artist(Line2D(x, y, color=INK, linewidth=width, solid_capstyle="round", zorder=3))

    def _worth_showing(self, sample: NDArray[np.float64]) -> tuple[int, int, int, int]:
        """The first and last row and column to show, without a wide border of walls."""
        rows, cols = self._grid.shape[:2]
        is_free = sample < np.inf
        if self._frame is None or max(rows, cols) <= MOST_OUTLINED_ACROSS or not is_free.any():
            return 0, rows - 1, 0, cols - 1
        (top, bottom), (left, right) = (
            np.flatnonzero(is_free.any(axis))[[0, -1]] * self._step for axis in (1, 0)
        )
        rim = max(bottom - top, right - left) // 20 + 2 * self._step
        return (
            max(top - rim, 0),
            min(bottom + rim, rows - 1),
            max(left - rim, 0),
            min(right + rim, cols - 1),
        )

    def _cells(self, nodes: Any) -> NDArray[np.int64]:
        return self.names.labels(self.names.nodes(nodes, "the path's cells"))

    def _paint(
        self, ax: Axes, chosen: NDArray[np.bool_], colours: NDArray[Any], zorder: int
    ) -> Artist:
        if self._has_polygons:
            faces = colours[chosen] / 255
            tiles = PolyCollection(
                self._layout.centres(np.argwhere(chosen))[:, None] + self._layout.outline,
                facecolors=faces,
                edgecolors=0.88 * faces if self._has_outlines else faces,
                linewidths=0.5,
                zorder=zorder,
            )
            return ax.add_collection(tiles, autolim=False)
        (top, left), (rows, cols) = np.subtract(self._corner(), 0.5), chosen.shape
        extent = left, left + cols * self._step, top + rows * self._step, top
        image = AxesImage(ax, origin="upper", extent=extent)
        image.set_data(np.dstack([colours, chosen * np.uint8(255)]))
        # Cells that are larger than a pixel keep their edges; smaller ones blend, and none is lost.
        is_enlarged = max(chosen.shape) < ax.bbox.width / 2
        image.set(
            transform=self._layout.placing + ax.transData,
            interpolation="nearest" if is_enlarged else "hanning",
            resample=True,
            zorder=zorder,
            clip_path=ax.patch,
        )
        return ax.add_image(image)
