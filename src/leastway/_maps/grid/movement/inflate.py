"""Grows a grid's walls by an agent's radius, and makes the ground near them dearer."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._core.grid.lattice import padded_shape
from leastway._core.movement.clearance import spread
from leastway._geometry.hexes import PITCH, HexLayout
from leastway._maps.grid.ground import Ground, packed
from leastway.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.grid.rules import Rules

USUAL_PENALTY = 3.0
# Three cells of 0.05 are 0.15000000000000002 apart, and a radius of 0.15 must reach that far.
_ROUNDING = 1 + 1e-12


def inflate(ground: Ground, rules: Rules, radius: Any, margin: Any, penalty: Any) -> Ground:
    """It shares no array with `ground`."""
    radius, margin = _distance(radius, "radius"), _distance(margin, "margin")
    if penalty is not None and not margin:
        raise InputError("penalty is paid within the margin, so it needs a margin above 0")
    penalty = USUAL_PENALTY if penalty is None else _distance(penalty, "penalty")
    if not all(isinstance(size, float) for size in rules.spacing):
        raise InputError(
            "inflated needs cells of one size, but this grid's rows differ; build it with one "
            "spacing for each axis"
        )
    padded, inside = padded_shape(ground.shape), tuple(slice(1, n + 1) for n in ground.shape)
    size = math.prod(padded)
    _checks.room_for((28 if margin or rules.layout else 12) * size, "inflating this grid")

    free = np.unpackbits(ground.free, count=size, bitorder="little").view(bool).reshape(padded)
    limit = ((radius + margin) * _ROUNDING) ** 2
    if rules.hexes is None:
        squares = _squared_clearance(free[inside], rules, limit)
    else:
        squares = _squared_hex_clearance(free[inside], rules, rules.hexes, limit)
    np.greater(squares, (radius * _ROUNDING) ** 2, out=free[inside])
    if ground.costs is None and not margin:
        return ground._replace(free=packed(free))

    costs = np.where(
        free.ravel(), ground.even_cost if ground.costs is None else ground.costs, np.inf
    )
    if margin:
        costs = costs.astype(np.float64, copy=False)
        cells = costs.reshape(padded)[inside]
        near = free[inside] & (squares < ((radius + margin) / _ROUNDING) ** 2)
        raised = cells[near] * (1 + penalty * (1 - (np.sqrt(squares[near]) - radius) / margin))
        _checks.cost(raised.max(initial=0), "the highest cost in the margin")
        cells[near] = raised
    return ground._replace(free=packed(free), costs=costs)


def _distance(value: Any, name: str) -> float:
    number = _checks.non_negative(value, name)
    if number > 1e150:
        raise InputError(f"{name} must be at most 1e150, not {number:g}")
    return number


def _squared_clearance(free: NDArray[np.bool_], rules: Rules, limit: float) -> NDArray[np.float64]:
    """From each cell's centre to that of the nearest wall; exact up to `limit`."""
    squares = np.where(free, np.inf, 0.0)
    for axis in range(free.ndim):
        lines = np.moveaxis(squares, axis, -1)
        lines = lines if free.ndim == 3 else lines[None]
        spread(lines, rules.spacing[axis], rules.wrap[axis], limit)
    return squares


def _squared_hex_clearance(
    free: NDArray[np.bool_], rules: Rules, hexes: HexLayout, limit: float
) -> NDArray[np.float64]:
    """The centres of hexes are every other point of a rectangular grid of half cells."""
    order = -1 if hexes.axis else 1
    lines, length = free.shape[::order]
    centres = hexes.to_doubled(*np.ogrid[: free.shape[0], : free.shape[1]])
    halves = np.ones((lines, 2 * length), bool)
    halves[centres] = free
    spacing = rules.spacing[0] * PITCH, rules.spacing[0] / 2
    rectangles = rules._replace(spacing=spacing, wrap=rules.wrap[::order])
    return _squared_clearance(halves, rectangles, limit)[centres]
