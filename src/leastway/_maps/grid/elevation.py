"""Reads a grid's elevation, and prices its slopes by a caller's function."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays, _checks
from leastway._core.grid.moves import move_vectors
from leastway._core.grid.slopes import SPARE, Slopes
from leastway._maps.grid.arrays import real_array
from leastway._maps.grid.ground import Ground, packed, read_ground
from leastway._names.cells import CellNames
from leastway.errors import InputError, InputTypeError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.grid.lattice import Lattice

SlopeCost = Callable[[Any], Any]
SLOPES_AT_A_TIME = 2**16


def read_hills(
    elevation: Any, unnamed: Any, walls: Any, walkable: Any, costs: Any, tiles: Any, legend: Any
) -> tuple[Ground, NDArray[np.float64]]:
    """As `read_ground`, with `Slopes.heights`."""
    array = real_array(elevation, "elevation")
    if array.ndim != 2:
        hint = "; take its one band, as in elevation[0]" if len(array) == 1 else ""
        raise InputError(f"elevation must be 2-D, but has shape {array.shape}{hint}")
    if array.dtype == bool:
        raise InputTypeError("elevation must hold heights, not flags")
    if walls is None and walkable is None and costs is None and tiles is None:
        walkable = np.broadcast_to(True, array.shape)
    ground = read_ground(unnamed, walls, walkable, costs, tiles, legend)
    if ground.shape != array.shape:
        given = {"costs": costs, "tiles": tiles, "walls": walls, "walkable": walkable}
        name = next(name for name in given if given[name] is not None)
        raise InputError(f"elevation has shape {array.shape}, but {name} has {ground.shape}")
    try:
        heights = laid_out(array)
        return with_voids(ground, heights), heights
    except MemoryError as error:
        raise _checks.out_of_memory(error, "this grid") from None


def laid_out(elevation: NDArray[Any]) -> NDArray[np.float64]:
    """As `Slopes.heights`."""
    names = CellNames(elevation.shape, None)
    size = math.prod(names.padded)
    _checks.room_for(10 * size, f"an elevation of shape {elevation.shape}")
    heights = np.full(size + SPARE, np.nan)
    cells = names.shaped(heights[:size])
    cells[...] = np.asarray(elevation)
    if hasattr(elevation, "mask"):
        np.copyto(cells, np.nan, where=elevation.mask)
    if elevation.dtype.kind == "f" and not are_heights(heights):
        np.copyto(heights, np.nan, where=np.isinf(heights))
        if not are_heights(heights):
            node = int((abs(heights) > _checks.LARGEST_COST).argmax())
            raise InputError(
                f"the elevation at {names.label(node)} is {heights[node]:g}; it must lie within "
                f"{_checks.LARGEST_COST:g} of 0, or be NaN for a wall"
            )
    return heights


def are_heights(heights: NDArray[np.float64]) -> bool:
    return not max(np.fmax.reduce(heights), -np.fmin.reduce(heights)) > _checks.LARGEST_COST


def checked_rules(slope_cost: Any, max_slope: Any) -> tuple[SlopeCost | None, float]:
    """None stands for Tobler's function."""
    if not callable(slope_cost):
        if not isinstance(slope_cost, str):
            raise InputTypeError(
                "slope_cost must be 'tobler', or a function of an array of slopes, not "
                + _checks.brief(slope_cost)
            )
        _checks.choice(slope_cost, "slope_cost", ("tobler",), any_case=True)
    limit = _checks.within(max_slope, "max_slope (rise over run)", 0, math.inf)
    return slope_cost if callable(slope_cost) else None, limit


def warn_if_sheer(max_slope: float) -> None:
    if _checks.STEEPEST_LIKELY <= max_slope <= 100:
        warn(
            f"max_slope={max_slope:g} is rise over run, which is nearly sheer; for a percentage "
            "divide by 100, and for degrees give math.tan(math.radians(degrees))"
        )


def make_slopes(
    heights: NDArray[np.float64], slope_cost: SlopeCost | None, max_slope: float, lattice: Lattice
) -> Slopes:
    if slope_cost is None:
        return Slopes(lattice, heights, max_slope)
    _checks.room_for(64 * lattice.size, "the price of every slope")
    table = np.full((8, len(heights)), np.inf)
    names = CellNames(lattice.shape, None)
    cells = names.shaped(heights[: lattice.size])
    for move, by in _moves(lattice):
        factors = names.shaped(table[move - (move > 4), : lattice.size])
        runs = np.broadcast_to(lattice.length_array[:, move, None], (len(cells), 1))
        for rows, ahead in _bands(cells, by, lattice.wrapping, np.nan):
            slopes = (ahead - cells[rows]) / runs[rows]
            is_open = abs(slopes) <= max_slope
            if is_open.any():
                factors[rows][is_open] = _priced(slope_cost, slopes[is_open])
    return tabled_slopes(heights, table, max_slope, lattice)


def tabled_slopes(
    heights: NDArray[np.float64], table: NDArray[np.float64], max_slope: float, lattice: Lattice
) -> Slopes:
    """It finds out whether the table closes steps, and any only one way."""
    names, closes, two_way = CellNames(lattice.shape, None), False, True
    has_height = ~np.isnan(names.shaped(heights[: lattice.size]))
    for move, by in _moves(lattice):
        if move < 4:
            there, back = (names.shaped(table[row, : lattice.size]) for row in (move, 7 - move))
            ends = _bands(has_height, by, lattice.wrapping, False)
            returns = _bands(back, by, lattice.wrapping, np.inf)
            for (rows, ahead), (_, factors_back) in zip(ends, returns, strict=True):
                is_step, is_closed = has_height[rows] & ahead, there[rows] == np.inf
                closes |= bool((is_step & is_closed).any())
                two_way &= not (is_step & (is_closed != (factors_back == np.inf))).any()
    return Slopes(lattice, heights, max_slope, table, closes or not two_way, two_way)


def with_voids(ground: Ground, heights: NDArray[np.float64]) -> Ground:
    """With walls where there is no elevation. It may write to the ground's costs."""
    has_height = ~np.isnan(heights[:-SPARE])
    if ground.costs is not None:
        np.copyto(ground.costs, np.inf, where=~has_height)
    return ground._replace(free=ground.free & packed(has_height))


def keep_voids(
    slopes: Slopes, names: CellNames, nodes: NDArray[np.intc], costs: NDArray[np.float64]
) -> None:
    """Make walls of the `costs` that an edit would give to cells with no elevation."""
    is_void = np.isnan(slopes.height_array[nodes]) & (costs < np.inf)
    if count := int(np.count_nonzero(is_void)):
        others = f", and so do {count - 1:,} more" if count > 1 else ""
        cell = names.label(int(nodes[is_void.argmax()]))
        warn(f"the cell {cell} has no elevation, so it stays a wall{others}")
        costs[is_void] = np.inf


def _moves(lattice: Lattice) -> list[tuple[int, list[int]]]:
    moves = enumerate(move_vectors(2).tolist())
    return [(move, by) for move, by in moves if move & 1 or (move != 4 and lattice.corners)]


def _bands(
    cells: NDArray[Any], by: list[int], wrap: tuple[bool, ...], outside: Any
) -> Iterator[tuple[slice, NDArray[Any]]]:
    """A few rows at a time: what lies so many rows and columns from each of their cells."""
    height, width = cells.shape
    count = max(SLOPES_AT_A_TIME // width, 1)
    for first in range(0, height, count):
        rows = np.arange(first, min(first + count, height)) + by[0]
        ahead = np.roll(cells[rows % height], -by[1], axis=1)
        if not wrap[0]:
            ahead[(rows < 0) | (rows == height)] = outside
        if by[1] and not wrap[1]:
            ahead[:, -(by[1] > 0)] = outside
        yield slice(first, first + count), ahead


def _priced(slope_cost: SlopeCost, slopes: NDArray[np.float64]) -> NDArray[np.float64]:
    try:
        result = slope_cost(slopes.copy())
    except Exception as error:
        error.add_note("slope_cost is given an array of slopes, so write it with NumPy's functions")
        raise
    given = _arrays.with_mask(result)
    if given.dtype.kind not in "iuf" or given.shape not in ((), slopes.shape):
        raise InputTypeError(
            f"slope_cost must return a number for each of the {len(slopes):,} slopes that it is "
            f"given, not {_checks.brief(result)}"
        )
    factors = np.broadcast_to(_arrays.filled(given.astype(np.float64), np.inf) + 0.0, slopes.shape)
    if not (is_good := factors >= 0).all():
        at = is_good.argmin()
        raise InputError(
            f"slope_cost gives {factors[at]:g} for a slope of {slopes[at]:g}; it must be 0 or "
            "more, or lw.WALL for a slope that cannot be crossed"
        )
    return factors
