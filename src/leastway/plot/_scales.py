"""Colours for costs, and the bar that tells their values."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import FuncNorm, Normalize

from leastway._describe import QuantileScale
from leastway.plot._scene import FAINT

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap

MOST_TICKS = 7


def draw_scale(ax: Axes, scale: QuantileScale, colours: Colormap, meaning: str) -> None:
    least, most = scale.costs[[0, -1]]
    norm = Normalize(least, least + (abs(least) or 1))
    if least < most:
        norm = FuncNorm((scale.share_of, scale.cost_at), least, most)
    bar = ax.figure.colorbar(
        ScalarMappable(norm, colours), ax=ax, fraction=0.04, pad=0.02, aspect=30
    )
    ticks = _ticks(scale)
    spellings = ([f"{tick:.{digits}g}" for tick in ticks] for digits in range(6, 18))
    bar.set_ticks(ticks, labels=next(texts for texts in spellings if len(set(texts)) == len(ticks)))
    bar.set_label(meaning, color=FAINT, size=9)
    bar.ax.tick_params(colors=FAINT, labelsize=8, length=2)
    bar.ax.spines[:].set_visible(False)


def _ticks(scale: QuantileScale) -> list[float]:
    """Every cost if they are few; else the two ends, and round costs spread along the bar."""
    costs = scale.costs.tolist()
    if len(costs) <= MOST_TICKS:
        return costs
    ticks = {costs[0], costs[-1]}
    for share in np.linspace(0, 1, MOST_TICKS)[1:-1]:
        at = int(np.abs(scale.shares[1:-1] - share).argmin()) + 1
        roundings = (float(f"{costs[at]:.{digits}g}") for digits in range(1, 18))
        ticks.add(
            next(
                cost
                for cost in roundings
                if abs(scale.share_of(cost) - scale.shares[at]) < 0.02
                and costs[0] < cost < costs[-1]
                and abs(cost - costs[at]) <= 0.1 * abs(costs[at])
            )
        )
    return sorted(ticks)
