"""A grid as text for the prompt, and as a small picture for a notebook, with NumPy alone."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Mapping

    from numpy.typing import NDArray

    from leastway._grids.base import CellMap

WALL_COLOUR = (44, 52, 68)
GROUND_COLOURS = ((250, 247, 240), (226, 208, 168), (176, 138, 92))  # from cheap to dear
HEX_PITCH = math.sqrt(3) / 2  # between two lines of hexes whose centres are 1 apart

_SKETCH_SHAPE = 24, 80
_THUMBNAIL_PIXELS = 360


def neighbour_count(grid: CellMap) -> int:
    if grid._rules.layout is not None:
        return 6
    return 3 ** len(grid.shape) - 1 if grid._rules.diagonal else 2 * len(grid.shape)


def wall_count(grid: CellMap) -> int:
    terrain: Any = grid._pool.atlas
    return math.prod(grid.shape) - int.from_bytes(terrain.free_array.tobytes()).bit_count()


def cost_range(grid: CellMap) -> tuple[float, float]:
    """The least and greatest cost of a free cell."""
    terrain: Any = grid._pool.atlas
    costs = terrain.cost_array
    if costs is None:
        return terrain.ground, terrain.ground
    least = float(costs.min())
    return least, float(costs.max(where=costs < np.inf, initial=least))


def summary(grid: CellMap) -> str:
    walls, (least, most) = wall_count(grid), cost_range(grid)
    facts = [
        " x ".join(map(str, grid.shape)),
        grid._rules.layout or f"{neighbour_count(grid)} neighbours",
        f"{walls:,} wall{'s' * (walls != 1)}",
    ]
    if least < most:
        facts.append(f"costs {least:.4g} to {most:.4g}")
    return f"{type(grid).__name__}: {', '.join(facts)}"


def as_text(grid: CellMap) -> str:
    lines = sketch(grid, {}, *_SKETCH_SHAPE)
    return "\n".join([f"<{summary(grid)}>", *lines])


def sketch(
    grid: CellMap, marks: Mapping[tuple[int, ...], str], height: int, width: int
) -> list[str]:
    """Lines of one symbol a cell, with `marks` on top. None if they would not fit."""
    layout = grid._rules.layout
    if len(grid.shape) != 2:
        return []
    rows, cols = grid.shape
    shifts_columns = layout is not None and layout.endswith("q")
    if rows * (1 + shifts_columns) > height or cols * (1 if layout is None else 2) > width:
        return []
    costs = grid[:, :]
    least = costs.min()
    symbols = [[_symbol(cost, least) for cost in row] for row in costs.tolist()]
    for (row, col), mark in marks.items():
        symbols[row][col] = mark
    if layout is None:
        return ["".join(row) for row in symbols]

    page = [[" "] * (2 * cols) for _ in range(rows * (1 + shifts_columns))]
    for row, col in np.ndindex(rows, cols):
        shift = (col if shifts_columns else row) % 2 == layout.startswith("odd")
        line, place = (2 * row + shift, 2 * col) if shifts_columns else (row, 2 * col + shift)
        page[line][place] = symbols[row][col]
    return ["".join(line).rstrip() for line in page]


def _symbol(cost: float, least: float) -> str:
    if cost == math.inf:
        return "#"
    if cost == least:
        return "."
    return str(int(cost)) if cost in range(2, 10) else "+"


def rows_run_upward(grid: CellMap) -> bool:
    """Whether row 0 is the bottom of the picture that the map came from, as in ROS."""
    if grid._frame is None or grid._frame.y_down:
        return False
    a, b, _, d, e, _ = grid._frame.transform
    return a * e - b * d > 0


def overview(grid: CellMap, most_across: int) -> tuple[NDArray[np.float64], int]:
    """The costs of every `step`-th row and column, and that step."""
    step = math.ceil(max(grid.shape) / most_across)
    return grid[(slice(None, None, step),) * len(grid.shape)], step


def ground_colours(costs: NDArray[np.float64], least: float, most: float) -> NDArray[np.uint8]:
    """Red, green and blue along a new last axis."""
    stops = np.linspace(0, 254, len(GROUND_COLOURS))
    ramps = [np.interp(np.arange(255), stops, part) for part in zip(*GROUND_COLOURS, strict=True)]
    palette = np.vstack([np.transpose(ramps), WALL_COLOUR]).astype(np.uint8)
    shades = np.full(costs.shape, 255, np.uint8)
    is_free = costs < np.inf
    shades[is_free] = ((costs[is_free] - least) / (most - least or 1)).clip(0, 1) * 254
    return palette[shades]


def seen_from_above(costs: NDArray[np.float64]) -> NDArray[np.uint8]:
    """A 3-D grid along its last axis: the more walls lie on a line, the darker its colour."""
    walls = np.isinf(costs).sum(axis=2, keepdims=True)
    darkness = np.where(walls, 0.3 + 0.7 * walls / max(walls.max(), 1), 0)
    return ((1 - darkness) * GROUND_COLOURS[0] + darkness * WALL_COLOUR).astype(np.uint8)


def as_html(grid: CellMap) -> str:
    import base64

    costs, _ = overview(grid, _THUMBNAIL_PIXELS if len(grid.shape) == 2 else 128)
    pixels = ground_colours(costs, *cost_range(grid)) if costs.ndim == 2 else seen_from_above(costs)
    scale = min(_THUMBNAIL_PIXELS // max(pixels.shape[:2]), 24)
    if grid._rules.layout is not None and scale > 3:
        pixels = _as_hexes(pixels, grid._rules.layout, scale)
    else:
        pixels = pixels.repeat(scale, axis=0).repeat(scale, axis=1)
    image = base64.b64encode(_png(pixels[::-1] if rows_run_upward(grid) else pixels)).decode()
    return (
        f'<div><code>{summary(grid)}</code><br><img alt="Walls are dark; dear cells are brown" '
        f'style="border:1px solid #999" src="data:image/png;base64,{image}"></div>'
    )


def _as_hexes(colours: NDArray[np.uint8], layout: str, scale: int) -> NDArray[np.uint8]:
    """Each pixel takes the colour of the nearest centre, which lies on one of two lines."""
    if layout.endswith("q"):
        return _as_hexes(colours.swapaxes(0, 1), layout[:-1] + "r", scale).swapaxes(0, 1)
    rows, cols = colours.shape[:2]
    down, across = np.mgrid[-0.6 : rows * HEX_PITCH - 0.25 : 1 / scale, -0.5 : cols : 1 / scale]
    row = np.floor(down / HEX_PITCH).astype(int) + np.array([0, 1])[:, None, None]
    shift = (row % 2 == layout.startswith("odd")) / 2
    col = np.rint(across - shift).astype(int)
    nearer = np.hypot(down - row * HEX_PITCH, across - col - shift).argmin(axis=0)
    padded = np.pad(colours, ((2, 2), (2, 2), (0, 0)), constant_values=255)
    return padded[nearer.choose(row) + 2, nearer.choose(col) + 2]


def _png(pixels: NDArray[np.uint8]) -> bytes:
    import struct
    import zlib

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    height, width = pixels.shape[:2]
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # 8-bit RGB
    lines = zlib.compress(b"".join(b"\0" + line.tobytes() for line in pixels))
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (b"IHDR" + header, b"IDAT" + lines, b"IEND")))
