"""The colours of a grid's cells, in a notebook's thumbnail and in plots."""

import numpy as np
from numpy.typing import NDArray

WALL_COLOUR = (44, 52, 68)
GROUND_COLOURS = ((250, 247, 240), (226, 208, 168), (176, 138, 92))  # from cheap to dear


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
