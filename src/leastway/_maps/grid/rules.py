"""Checks a grid's rules of movement, and turns them into its lattice."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _checks
from leastway._core.grid.lattice import Lattice
from leastway._core.grid.moves import CORNER_RULES, move_vectors
from leastway.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._geometry.hexes import HexLayout


class Rules(NamedTuple):
    """Checked, and in one form. A `spacing` entry is a length, or a tuple of one for each row.
    `layout` is None unless the cells are hexes."""

    diagonal: bool
    corners: str
    step_cost: str
    spacing: tuple[Any, ...]
    diagonal_cost: float | None
    wrap: tuple[bool, ...]
    layout: str | None

    @property
    def hexes(self) -> "HexLayout | None":
        if self.layout is None:
            return None
        from leastway._geometry.hexes import LAYOUTS

        return LAYOUTS[self.layout]


def check_rules(shape: tuple[int, ...], given: Rules) -> Rules:
    ndim = len(shape)
    rules = Rules(
        _checks.flag(given.diagonal, "diagonal"),
        _checks.choice(given.corners, "corners", CORNER_RULES[1:]),
        _checks.choice(given.step_cost, "step_cost", ("enter", "mean")),
        tuple(_length(size, shape) for size in _per_axis(given.spacing, ndim, "spacing", 1.0)),
        None
        if given.diagonal_cost is None
        else _checks.length(given.diagonal_cost, "diagonal_cost"),
        tuple(_checks.flag(flag, "wrap") for flag in _per_axis(given.wrap, ndim, "wrap", False)),
        given.layout,
    )
    is_square = len(set(rules.spacing)) == 1 and isinstance(rules.spacing[0], float)
    if rules.diagonal_cost is not None:
        if not rules.diagonal:
            raise InputError("diagonal_cost prices diagonal steps, so it needs diagonal=True")
        if ndim != 2:
            raise InputError("diagonal_cost is for 2-D grids; in 3-D, lengths follow from spacing")
        if not is_square:
            raise InputError("diagonal_cost counts in cells, so spacing must be one number")
    if rules.layout is not None:
        from leastway._geometry.hexes import LAYOUTS

        axis = LAYOUTS[_checks.choice(rules.layout, "layout", list(LAYOUTS))].axis
        if ndim != 2:
            raise InputError(f"a HexGrid is 2-D, but its cells have shape {shape}")
        if not is_square:
            raise InputError("a HexGrid's spacing is one number, the distance between centres")
        lines = "columns" if axis else "rows"
        if rules.wrap[axis] and shape[axis] % 2:
            raise InputError(
                f"hexes in layout {rules.layout!r} join up only round an even number of {lines}, "
                f"and there are {shape[axis]}"
            )
    return rules


def check_legs(lattice: Lattice, rules: Rules, feature: str) -> None:
    """Raise unless a straight leg between two cells has one length, and is the shortest way."""
    refuse_wrap(lattice, feature)
    if lattice.rows_differ:
        raise InputError(
            f"{feature} needs cells of one size, but this grid's rows differ; build it with "
            "one spacing for each axis"
        )
    if rules.diagonal_cost is not None and not 1 <= rules.diagonal_cost <= 2:
        raise InputError(
            f"{feature} needs a diagonal_cost from 1 to 2: at {rules.diagonal_cost:g} a straight "
            "line is not the shortest way"
        )


def refuse_wrap(lattice: Lattice, feature: str) -> None:
    if lattice.wraps:
        raise InputError(
            f"{feature} needs one straight line between two cells, and on a grid that wraps "
            "there are several; build the grid without wrap"
        )


def make_lattice(shape: tuple[int, ...], rules: Rules) -> Lattice:
    corners = CORNER_RULES.index(rules.corners if rules.diagonal else "never")
    hex_axis, shifts = 0, (0, 0)
    if (hexes := rules.hexes) is not None:
        corners = CORNER_RULES.index("squeeze")
        hex_axis, shifts = 1 + hexes.axis, (hexes.shift(0), hexes.shift(1))
    usual = tuple(
        size if isinstance(size, float) else float(np.mean(size)) for size in rules.spacing
    )
    lengths, norm = _lengths(shape, rules), _norm(rules.diagonal_cost)
    return Lattice(shape, corners, lengths, usual, rules.wrap, hex_axis, shifts, norm)


def _norm(diagonal: float | None) -> float:
    """The p of the p-norm in which a cell's diagonal has this length, if there is one."""
    if diagonal is None or not 1 <= diagonal <= 2:
        return 2.0
    return math.inf if diagonal == 1 else 1 / math.log2(diagonal)


def _lengths(shape: tuple[int, ...], rules: Rules) -> "NDArray[np.float64]":
    vectors = move_vectors(len(shape))
    if rules.layout is not None:
        return np.full((1, len(vectors)), rules.spacing[0])
    if all(isinstance(size, float) for size in rules.spacing):
        lengths = np.sqrt(np.square(vectors * rules.spacing).sum(axis=1))
        if rules.diagonal_cost is not None:
            lengths[vectors.all(axis=1)] = rules.diagonal_cost * rules.spacing[0]
        return lengths[None]
    # A step between two rows takes the mean of their cell sizes.
    sizes = np.stack([np.broadcast_to(size, shape[0]) for size in rules.spacing], axis=1)
    next_rows = (np.arange(shape[0])[:, None] + vectors[:, 0]) % shape[0]
    means = (sizes[:, None] + sizes[next_rows]) / 2
    return np.ascontiguousarray(np.sqrt(np.square(means * vectors).sum(axis=2)))


def _per_axis(value: Any, ndim: int, name: str, default: Any) -> list[Any]:
    if not _is_sequence(value):
        return [default if value is None else value] * ndim
    if len(value) != ndim:
        raise InputError(
            f"{name} must be one value, or {ndim} for this grid, not {_checks.brief(value)}"
        )
    return list(value)


def _length(size: Any, shape: tuple[int, ...]) -> Any:
    if not _is_sequence(size):
        return _checks.length(size, "spacing")
    if len(shape) != 2 or len(size) != shape[0]:
        raise InputError(
            f"spacing may give a length for each row of a 2-D grid, but it has {len(size)} and "
            f"the grid's shape is {shape}"
        )
    return tuple(_checks.length(item, f"the spacing of row {row}") for row, item in enumerate(size))


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
