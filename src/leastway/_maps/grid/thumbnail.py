"""A grid as a small picture for a notebook."""

import base64
import html
import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from leastway._geometry.hexes import PITCH, HexLayout
from leastway._maps.grid.view import GridView

_PIXELS = 360


def as_html(view: GridView, kind: str) -> str:
    pixels, _ = view.colours(view.overview(_PIXELS if len(view.shape) == 2 else 128)[0])
    scale = min(_PIXELS // max(pixels.shape[:2]), 24)
    if view.hexes is not None and scale > 3:
        pixels = _as_hexes(pixels, view.hexes, scale)
    else:
        pixels = pixels.repeat(scale, axis=0).repeat(scale, axis=1)
    stream = io.BytesIO()
    Image.fromarray(pixels[::-1] if view.rows_run_upward() else pixels).save(stream, "PNG")
    return (
        f"<div><code>{html.escape(view.summary(kind))}</code><br>"
        '<img alt="Walls are dark; dear cells are brown" style="border:1px solid #999" '
        f'src="data:image/png;base64,{base64.b64encode(stream.getvalue()).decode()}"></div>'
    )


def _as_hexes(colours: NDArray[np.uint8], hexes: HexLayout, scale: int) -> NDArray[np.uint8]:
    """Each pixel takes the colour of the nearest centre, which lies on one of two lines."""
    by_line = colours.swapaxes(0, hexes.axis)
    lines, length = by_line.shape[:2]
    down, across = np.mgrid[-0.6 : lines * PITCH - 0.25 : 1 / scale, -0.5 : length : 1 / scale]
    line = np.floor(down / PITCH).astype(int) + np.array([0, 1])[:, None, None]
    shift = hexes.shift(line) / 2
    along = np.rint(across - shift).astype(int)
    nearer = np.hypot(down - line * PITCH, across - along - shift).argmin(axis=0)
    padded = np.pad(by_line, ((2, 2), (2, 2), (0, 0)), constant_values=255)
    return padded[nearer.choose(line) + 2, nearer.choose(along) + 2].swapaxes(0, hexes.axis)
