"""The colours of costs, in a notebook's thumbnail and in plots."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

WALL_COLOUR = (44, 52, 68)
GROUND_COLOURS = ((250, 247, 240), (226, 208, 168), (176, 138, 92))  # from cheap to dear
_SHADES = 255
_KEPT_BITS = 36  # equal paths' costs differ in their last digits, which must not part them


class QuantileScale:
    """Gives each cost a share from 0 to 1 by its rank, so that a few very dear cells do not make
    all others look alike.

    The share blends two ranks. That among all the values parts the commonest costs, and that among
    the distinct values parts the rare ones. A little of the cost itself sets outliers apart.

    Attributes:
        costs, shares: Rising points of the scale, which runs straight between them. Each is a
            cost that occurs; if none is finite, 0 stands in.
    """

    def __init__(self, costs: NDArray[np.float64]) -> None:
        ordered = np.sort(costs[costs < np.inf]) if (costs < np.inf).any() else np.zeros(1)
        fractions, exponents = np.frexp(ordered)
        rounded = np.ldexp(np.rint(fractions * 2**_KEPT_BITS), exponents - _KEPT_BITS)
        firsts = np.flatnonzero(np.append(True, rounded[1:] != rounded[:-1]))
        distinct, middles = ordered[firsts], firsts + np.diff(firsts, append=len(ordered)) / 2
        ranks = _stretched(middles) + np.linspace(0, 1, len(distinct))
        shares = _stretched(3 * ranks + _stretched(distinct))
        # The costs on either side of each shade are enough, and far quicker to look up.
        above = np.searchsorted(shares, np.linspace(0, shares[-1], _SHADES))
        kept = np.union1d(above, (above - 1).clip(0))
        self.costs, self.shares = distinct[kept], shares[kept]

    def share_of(self, costs: Any) -> Any:
        return np.interp(costs, self.costs, self.shares)

    def cost_at(self, shares: Any) -> Any:
        return np.interp(shares, self.shares, self.costs)


def _stretched(rising: NDArray[np.float64]) -> NDArray[np.float64]:
    return (rising - rising[0]) / (rising[-1] - rising[0] or 1)


def ground_colours(costs: NDArray[np.float64], scale: QuantileScale) -> NDArray[np.uint8]:
    """Red, green and blue along a new last axis."""
    stops = np.linspace(0, _SHADES - 1, len(GROUND_COLOURS))
    ramps = [
        np.interp(np.arange(_SHADES), stops, part) for part in zip(*GROUND_COLOURS, strict=True)
    ]
    palette = np.vstack([np.transpose(ramps), WALL_COLOUR]).astype(np.uint8)
    shades = np.full(costs.shape, _SHADES, np.uint8)
    is_free = costs < np.inf
    shades[is_free] = scale.share_of(costs[is_free]) * (_SHADES - 1)
    return palette[shades]


def seen_from_above(costs: NDArray[np.float64]) -> NDArray[np.uint8]:
    """A 3-D grid along its last axis: the more walls lie on a line, the darker its colour."""
    walls = np.isinf(costs).sum(axis=2, keepdims=True)
    darkness = np.where(walls, 0.3 + 0.7 * walls / max(walls.max(), 1), 0)
    return ((1 - darkness) * GROUND_COLOURS[0] + darkness * WALL_COLOUR).astype(np.uint8)
