"""The length, climb, descent and time of a path over elevation, and a sketch of the heights."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from leastway._describe import view_grid
from leastway.cli import console

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile
    from leastway.path import Path

HEIGHT_SYMBOLS = ".-~=^"  # from low to high


def figures(opened: MapFile, path: Path, is_timed: bool) -> dict[str, float | None]:
    """The length is horizontal, as in a slope's cost. Each is None if there are no cells."""
    names = ("length", "climb", "descent", "time")[: 3 + is_timed]
    if not len(path):
        return dict.fromkeys(names)
    view, cells = view_grid(opened.map), path.nodes
    strides = np.abs(np.diff(cells, axis=0))
    strides = np.where(view.rules.wrap, np.minimum(strides, view.shape - strides), strides)
    sizes = np.stack(
        [np.broadcast_to(size, view.shape[:1])[cells[:, 0]] for size in view.rules.spacing], axis=1
    )
    length = np.hypot(*(strides * (sizes[:-1] + sizes[1:]) / 2).T).sum()
    rises = np.diff(opened.elevation[path.index].astype(np.float64))
    values = length, rises[rises > 0].sum(), abs(rises[rises < 0].sum()), path.cost
    return dict(zip(names, map(float, values), strict=False))


def shown(opened: MapFile, name: str, value: float) -> str:
    if name == "time":
        return console.duration(value)
    if not opened.is_in_metres:
        return console.number(value)
    return console.metres(value) if name == "length" else f"{value:,.0f} m"


def shaded(opened: MapFile, sketch: list[str]) -> tuple[list[str], str]:
    """The sketch with its plain ground in bands of height, and their key, if there are several."""
    heights = opened.elevation.astype(np.float64)
    known = heights[np.isfinite(heights)]
    if not len(known) or known.min() == known.max():
        return sketch, ""
    floors = np.linspace(known.min(), known.max(), len(HEIGHT_SYMBOLS), endpoint=False)
    bands = np.searchsorted(floors, heights, "right") - 1
    lines = [
        "".join(HEIGHT_SYMBOLS[b] if s == "." else s for s, b in zip(line, row, strict=True))
        for line, row in zip(sketch, bands.tolist(), strict=True)
    ]
    steps = zip(HEIGHT_SYMBOLS, floors, strict=True)
    return lines, "heights from  " + "  ".join(f"{s} {console.number(h)}" for s, h in steps)
