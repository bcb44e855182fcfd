"""A grid for a unit that covers several cells. Each cell stands for the unit's first corner."""

from __future__ import annotations

import math
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays, _checks
from leastway._maps.grid.ground import packed
from leastway.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.grid.snapshot import GridSnapshot

MOST_COVERED = 2**16  # cells of a footprint


def for_footprint(grid: GridSnapshot, footprint: Any) -> GridSnapshot:
    """The grid must be pinned."""
    if grid.rules.layout is not None:
        raise InputError(
            "on hexes, rows and columns make another shape wherever they are shifted, so a "
            "HexGrid takes no footprint; give a radius"
        )
    names, ground = grid.names, grid.ground()
    covered = _checked(footprint, len(names.shape))
    _checks.room_for(16 * grid.terrain.size, "inflating this grid")
    fits = ~_meets(names.shaped(grid.open_nodes()) == 0, covered, grid.rules.wrap, True)
    if (slopes := grid.terrain.slopes) is not None:
        # A mask may leave out its first corner, whose height the steps still go by.
        fits &= ~np.isnan(names.shaped(slopes.height_array[: grid.terrain.size]))

    tails, heads = (names.labels(ends) for ends in grid.terrain.barriers.arrays())
    blocked = _by_move(tails, heads, grid)
    for move, is_blocked in blocked.items():
        back = tuple(-by for by in move)
        if sum(move) == sum(map(abs, move)) == 1 and back in blocked:
            # It cannot stand astride a thin wall, though it can astride a ledge.
            is_wall = is_blocked & _shifted(blocked[back], move, grid.rules.wrap, False)
            inner = covered & _shifted(covered, move, (False,) * len(move), False)
            fits &= ~_meets(is_wall, inner, grid.rules.wrap, False)

    costs = None
    if ground.costs is not None:
        first = np.argwhere(covered)[0]
        paid = _shifted(names.shaped(ground.costs), first, grid.rules.wrap, np.inf)
        costs = names.by_node(np.where(fits, paid, np.inf).astype(paid.dtype), np.inf)
    made = grid.with_ground(
        ground._replace(free=packed(names.by_node(fits, False)), costs=costs), False
    )
    for move, is_blocked in blocked.items():
        is_stopped = _meets(is_blocked, covered, grid.rules.wrap, False)
        cells = np.argwhere(is_stopped & _shifted(np.ones_like(fits), move, grid.rules.wrap, False))
        ends = names.nodes(cells, "cells"), names.nodes((cells + move) % names.shape, "cells")
        made.terrain.edit_barriers(made.caches, *ends, True)
    return made


def _checked(footprint: Any, ndim: int) -> NDArray[np.bool_]:
    """As a mask."""
    form = f"{ndim} whole numbers, as in {(2,) * ndim}, or a {ndim}-D mask"
    try:
        array = _arrays.filled(_arrays.with_mask(footprint), 0)
    except ValueError:  # ragged
        array = np.empty(0)
    are_sides = array.shape == (ndim,) and array.dtype != bool
    if array.dtype.kind not in "biuf" or not (are_sides or array.ndim == ndim):
        raise InputTypeError(f"footprint must be {form}, not {_checks.brief(footprint)}")
    shape = array.shape
    if are_sides:
        shape = tuple(_checks.whole(side, "a side of the footprint", 1) for side in array.tolist())
    if math.prod(shape) > MOST_COVERED:
        raise InputError(
            f"a footprint spans at most {MOST_COVERED:,} cells, not {_checks.brief(shape)}"
        )
    covered = np.ones(shape, bool) if are_sides else array != 0
    if not covered.any():
        raise InputError("the footprint covers no cell")
    begins_at_origin = shape[1:] == (ndim,) and not covered[0].any()
    if not are_sides and array.dtype != bool and (begins_at_origin or (array != covered).any()):
        raise InputError(
            f"the footprint {_checks.brief(footprint)} looks like a list of offsets; give its "
            "size, or a mask of True and False"
        )
    return covered


def _by_move(
    tails: NDArray[np.int64], heads: NDArray[np.int64], grid: GridSnapshot
) -> dict[tuple[int, ...], NDArray[np.bool_]]:
    """For each move that is blocked anywhere, the cells that cannot make it."""
    shape, blocked = grid.names.shape, {}
    for move in product((-1, 0, 1), repeat=len(shape)) if len(tails) else ():
        reached = np.where(grid.rules.wrap, (tails + move) % shape, tails + move)
        is_step = grid.rules.diagonal or sum(map(abs, move)) == 1
        if is_step and (makes_it := (reached == heads).all(axis=1)).any():
            blocked[move] = np.zeros(shape, bool)
            blocked[move][tuple(tails[makes_it].T)] = True
    return blocked


def _meets(
    marked: NDArray[np.bool_], covered: NDArray[np.bool_], wrap: tuple[bool, ...], outside: bool
) -> NDArray[np.bool_]:
    """For each first corner, whether the unit covers a marked cell. A box is spread one axis at a
    time, which takes as many passes as it has cells along its sides."""
    parts = [np.argwhere(covered)]
    if covered.all():
        units = np.eye(covered.ndim, dtype=int)
        parts = [
            np.outer(range(side), unit) for side, unit in zip(covered.shape, units, strict=True)
        ]
    for offsets in parts:
        meets = np.zeros_like(marked)
        for offset in offsets:
            meets |= _shifted(marked, offset, wrap, outside)
        marked = meets
    return marked


def _shifted(array: NDArray[Any], by: Any, wrap: tuple[bool, ...], outside: Any) -> NDArray[Any]:
    """At each cell, the value of the cell so far from it."""
    moved = np.roll(array, np.negative(by), range(array.ndim))
    for axis, (step, wraps) in enumerate(zip(by, wrap, strict=True)):
        if step and not wraps:
            moved.swapaxes(0, axis)[slice(-step, None) if step > 0 else slice(-step)] = outside
    return moved
