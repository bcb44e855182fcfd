"""Shaded relief: how brightly each cell of an elevation model is lit."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

DARKEST, BRIGHTEST = 0.5, 1.1
_SUN = np.array([-0.5, 0.5, math.sqrt(0.5)])  # from the page's upper left, or hills look hollow
_STEEP = 0.55  # the slope as which the steepest tenth is drawn, so that lowlands show too
_MOST_EXAGGERATION = 30


def lighting(
    heights: NDArray[np.float64], sizes: list[Any], axes_on_page: NDArray[np.float64]
) -> NDArray[np.float64]:
    """A factor for each cell's colour, which is 1 where the ground is level or has no height.

    Args:
        sizes: The distance between rows, and between columns; each a length or a column of them.
        axes_on_page: A row for each of those axes, with its direction rightward and upward.
    """
    slopes = np.stack([_rises(heights, axis) / size for axis, size in enumerate(sizes)], axis=-1)
    slopes = slopes @ (axes_on_page / np.linalg.norm(axes_on_page, axis=1, keepdims=True))
    steepness = np.hypot(slopes[..., 0], slopes[..., 1])
    if not steepness.any():
        return np.ones(heights.shape)
    stretch = min(_STEEP / np.quantile(steepness[steepness > 0], 0.9), _MOST_EXAGGERATION)
    lit = (1 - stretch * slopes @ _SUN[:2] / _SUN[2]) / np.hypot(1, stretch * steepness)
    return np.interp(lit, [0.1, 1, 1.35], [DARKEST, 1, BRIGHTEST])


def shaded(colours: NDArray[Any], light: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Level ground is a little dimmed, which leaves room for the slopes that face the sun."""
    return (colours * (light / BRIGHTEST)[..., None]).astype(np.uint8)


def _rises(heights: NDArray[np.float64], axis: int) -> NDArray[np.float64]:
    """For each cell along an axis, from the neighbours that have a height."""
    steps = np.diff(heights, axis=axis, prepend=np.nan, append=np.nan)
    before, after = np.delete(steps, -1, axis), np.delete(steps, 0, axis)
    return np.nan_to_num((np.fmin(before, after) + np.fmax(before, after)) / 2)
