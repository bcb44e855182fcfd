"""The canvas on which an animation's frames are painted."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from leastway.plot._scene import FAINT, INK, Scene, show_as_written
from leastway.plot._still import cross_avoided

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.artist import Artist

DPI = 90
KEY_ROW = 0.25  # inches


class Stage:
    """A canvas that keeps what is painted on it, and forgets what only passes through a frame.

    The `key` stands below the map, with `across` entries in a row. What is added to `ax` before
    `draw_background` is part of the background.
    """

    def __init__(self, scene: Scene, key: Sequence[Artist], across: int, has_scores: bool) -> None:
        self.scene = scene
        width, height = scene.figure_size(has_scores)
        below = 0.45 + KEY_ROW * ceil(len(key) / across)
        page = max(width + 0.9, 6.2), height + below + 0.45
        self._figure = figure = Figure(page, DPI, facecolor="white")
        FigureCanvasAgg(figure)
        self._canvas: Any = figure.canvas
        left = (page[0] - width + 0.4) / 2
        self.ax = figure.add_axes(
            (left / page[0], below / page[1], width / page[0], height / page[1])
        )
        scene.is_backdrop = True
        scene.frame(self.ax)
        scene.draw_ground(self.ax)
        cross_avoided(scene, self.ax)
        if key:
            legend = figure.legend(
                handles=key, loc="lower center", ncols=across, frameon=False, labelcolor=FAINT
            )
            show_as_written(legend)

    def draw_background(self) -> None:
        self._canvas.draw()

    def paint(self, artists: list[Artist]) -> None:
        for artist in sorted(artists, key=lambda artist: artist.get_zorder()):
            self._figure.draw_artist(artist)
            artist.remove()

    def capture(self, passing: list[Artist], caption: str) -> Image.Image:
        """One frame, with the `passing` artists painted on it alone."""
        kept = self._canvas.copy_from_bbox(self._figure.bbox)
        top = 1 - 0.3 / self._figure.get_figheight()
        title = self._figure.text(
            0.5, top, caption, ha="center", size=11, color=INK, parse_math=False, usetex=False
        )
        self.paint([*passing, title])
        frame = Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")
        self._canvas.restore_region(kept)
        return frame
