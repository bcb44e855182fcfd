"""Reads what a grid is built from (walls, costs or tiles) into the kernels' padded arrays."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _checks
from leastway._core.grid.lattice import padded_shape
from leastway._maps.grid.arrays import bands, fits_float32, real_array
from leastway.errors import InputError, InputTypeError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Ground(NamedTuple):
    """In the form that `Terrain` takes: `costs` is None if every free cell costs `even_cost`."""

    shape: tuple[int, ...]
    free: NDArray[np.uint8]
    costs: NDArray[Any] | None
    even_cost: float


def read_ground(
    unnamed: tuple[Any, ...], walls: Any, walkable: Any, costs: Any, tiles: Any, legend: Any
) -> Ground:
    if unnamed:
        raise InputTypeError(
            "say what the numbers mean, as in Grid(walls=a): walls= (nonzero is a wall), "
            "walkable= (nonzero is free), costs= or tiles="
        )
    if walls is not None and walkable is not None:
        raise InputError("give walls= or walkable=, not both")
    if costs is not None and tiles is not None:
        raise InputError("give costs= or tiles=, not both")
    if (tiles is None) != (legend is None):
        raise InputError("tiles= and legend= go together, as in legend={'.': 1, '#': lw.WALL}")
    if walls is None and walkable is None and costs is None and tiles is None:
        raise InputError("a grid needs one of walls=, walkable=, costs= or tiles=")
    try:
        if tiles is not None:
            from leastway._maps.grid.tiles import costs_of_tiles

            costs = costs_of_tiles(tiles, legend)
        costs = None if costs is None else real_array(costs, "costs")
        name = "walls" if walkable is None else "walkable"
        mask = walls if walkable is None else walkable
        mask = None if mask is None else real_array(mask, name)
        if mask is not None and costs is not None and mask.shape != costs.shape:
            raise InputError(f"{name} has shape {mask.shape}, but the costs have {costs.shape}")
        return _lay_out(costs, mask, name == "walls")
    except MemoryError as error:
        raise _checks.out_of_memory(error, "this grid") from None


def check_costs(costs: NDArray[Any], cell_of: Any) -> None:
    """`costs` are floats without NaN; `cell_of` names the cell at a flat position."""
    bad = None
    if costs.size and costs.min() < 0:
        bad = costs < 0
    elif costs.dtype == np.float64:
        bad = (costs > _checks.LARGEST_COST) & (costs < np.inf)
    if bad is not None and bad.any():
        at = int(bad.argmax())
        _checks.cost(costs.flat[at], f"the cost at {cell_of(at)}")


def packed(free: NDArray[np.bool_]) -> NDArray[np.uint8]:
    return with_spare_bytes(np.packbits(free, bitorder="little"))


def with_spare_bytes(bits: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The kernels read eight bytes at a time."""
    return np.concatenate((bits, np.zeros(8, np.uint8)))


def _lay_out(costs: NDArray[Any] | None, mask: NDArray[Any] | None, marks_walls: bool) -> Ground:
    sources = [source for source in (costs, mask) if source is not None]
    shape = sources[0].shape
    size = math.prod(padded_shape(shape))
    _checks.room_for(2 * size, f"a grid of shape {shape}")
    if costs is None:
        return Ground(shape, packed(_free_cells(sources, mask, marks_walls)), None, 1.0)

    values = np.asarray(costs)
    first = values.flat[0]
    may_be_even = 0 <= float(first) < 1e30 and (values[-1] == first).all()
    if may_be_even and values.min() == first == values.max():
        free = _free_cells(sources, mask, marks_walls)
        return Ground(shape, packed(free), None, float(first) + 0.0)
    has_walls = mask is not None or hasattr(costs, "mask")
    if mask is None and _looks_like_a_mask(values) and not np.any(getattr(costs, "mask", False)):
        warn(
            "every cost is 0 or 1, and neither is a wall: 0 is ground that costs nothing to cross. "
            "Give a mask as walls= or walkable=, and a wall among costs as lw.WALL"
        )
    _checks.room_for(7 * size, f"a grid of costs of shape {shape}")
    dtype = np.dtype(np.float32 if fits_float32(values) else np.float64)
    _checks.room_for((3 + dtype.itemsize) * size, f"a grid of costs of shape {shape}")
    return _with_costs(
        values, dtype, _free_cells(sources, mask, marks_walls) if has_walls else None
    )


def _looks_like_a_mask(costs: NDArray[Any]) -> bool:
    if costs.flat[0] not in (0, 1):
        return False
    return all(((part := costs[rows]) == (part != 0)).all() for rows in bands(costs))


def _free_cells(
    sources: list[NDArray[Any]], mask: NDArray[Any] | None, marks_walls: bool
) -> NDArray[np.bool_]:
    """Padded. A cell that is masked in any of the sources is a wall."""
    shape = sources[0].shape
    free = np.zeros(padded_shape(shape), bool)
    cells = free[tuple(slice(1, extent + 1) for extent in shape)]
    if mask is None:
        cells[...] = True
    else:
        values = np.asarray(mask)
        if values.dtype == bool:
            cells[...] = ~values if marks_walls else values
        else:
            (np.equal if marks_walls else np.not_equal)(values, values.dtype.type(0), out=cells)
        if values.dtype.kind == "f" and not marks_walls:
            cells &= values == values
    for source in sources:
        if hasattr(source, "mask"):
            cells &= ~np.broadcast_to(source.mask, shape)
    return free


def _with_costs(values: NDArray[Any], dtype: Any, free: NDArray[np.bool_] | None) -> Ground:
    """It copies and checks a band of rows at a time, while that is in the processor's cache."""
    shape, padded = values.shape, padded_shape(values.shape)
    laid = np.empty(padded, dtype)
    laid[0] = laid[-1] = np.inf
    bits = np.zeros((len(laid), laid[0].size // 8), np.uint8)
    inside = (slice(None), *(slice(1, extent + 1) for extent in shape[1:]))
    for rows in bands(values):
        own = slice(rows.start + 1, rows.stop + 1)
        band = laid[own]
        band[inside] = values[rows]
        if free is not None:
            np.copyto(band, np.inf, where=~free[own])
        else:
            for axis in range(1, len(shape)):
                lines = band.swapaxes(0, axis)
                lines[0] = lines[shape[axis] + 1 :] = np.inf
        if not band.min() >= 0 or dtype == np.float64:
            np.copyto(band, np.inf, where=np.isnan(band))
            check_costs(band, partial(_cell_at, padded, own.start * band[0].size))
        bits[own] = np.packbits(band < np.inf, bitorder="little").reshape(len(band), -1)
    return Ground(shape, with_spare_bytes(bits.ravel()), laid.ravel(), 1.0)


def _cell_at(padded: tuple[int, ...], first: int, at: int) -> tuple[int, ...]:
    return tuple(int(index) - 1 for index in np.unravel_index(first + at, padded))
