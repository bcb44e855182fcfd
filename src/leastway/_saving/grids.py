"""A grid as a file's facts and arrays, and back.

The file numbers cells in NumPy's order with no border, whatever the kernels do.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastway import _checks
from leastway._core.grid.lattice import Lattice
from leastway._core.grid.links import Links
from leastway._core.grid.slopes import Slopes
from leastway._geometry.frames import LabelledFrame, frame_of_state, frame_state
from leastway._indexes.stored import (
    Arrays,
    are_costs,
    blocked_arrays,
    require,
    take,
    take_blocked,
    take_cells,
    take_floats,
)
from leastway._maps.grid import elevation
from leastway._maps.grid.arrays import MOST_CELLS, fits_float32
from leastway._maps.grid.ground import Ground, with_spare_bytes
from leastway._maps.grid.rules import Rules, check_rules
from leastway._maps.grid.snapshot import GridSnapshot
from leastway._names.cells import CellNames
from leastway.frame import Frame


def pack(grid: GridSnapshot) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    shape, free, costs, even_cost = grid.ground()
    arrays: dict[str, NDArray[Any]] = {"free": grid.names.bits_by_cell(free)}
    if costs is not None:
        arrays["costs"] = grid.names.shaped(costs).flatten()
    tails, heads, arrays["link_costs"] = grid.terrain.links.arrays()
    arrays["link_tails"], arrays["link_heads"] = map(grid.names.cell_numbers, (tails, heads))
    if grid.terrain.barriers.count:
        arrays |= blocked_arrays(grid.terrain, grid.names)
    facts: dict[str, Any] = {
        "kind": "grid" if grid.rules.layout is None else "hexgrid",
        "shape": shape,
        "cost": even_cost if costs is None else None,
        "rules": grid.rules._asdict(),
        "frame": frame_state(grid.frame),
    }
    if (slopes := grid.terrain.slopes) is not None:
        size = grid.terrain.size
        heights = grid.names.shaped(slopes.height_array[:size]).flatten()
        arrays["elevation"] = heights.astype(np.float32) if fits_float32(heights) else heights
        if slopes.has_table:
            by_move = [grid.names.shaped(row[:size]) for row in slopes.table_array]
            arrays["slope_factors"] = np.array(by_move).reshape(8, -1)
        facts["max_slope"] = slopes.max_slope if slopes.max_slope < math.inf else None
    return facts, arrays


def unpack(facts: dict[str, Any], arrays: Arrays) -> GridSnapshot:
    shape = tuple(facts["shape"])
    require(len(shape) in (2, 3) and all(type(n) is int and n > 0 for n in shape), "shape")
    size = math.prod(shape)
    names = CellNames(shape, None)
    require(math.prod(names.padded) <= MOST_CELLS, "shape")
    bits = take(arrays, "free", np.uint8, (size + 7) // 8)
    _checks.room_for(2 * math.prod(names.padded), f"a grid of shape {shape}")
    free = names.bits_by_node(bits)
    costs, even_cost = None, 1.0
    if "costs" in arrays:
        costs = names.by_node(take_floats(arrays, "costs", size), np.inf)
        require(are_costs(costs), "costs")
        require(np.array_equal(np.packbits(costs < np.inf, bitorder="little"), free), "walls")
    else:
        even_cost = _checks.cost(facts["cost"], "the cost of a cell")
        require(even_cost < math.inf, "cost")
    ground = Ground(shape, with_spare_bytes(free), costs, even_cost)

    link_costs = take(arrays, "link_costs", np.float64, None)
    require(are_costs(link_costs) and np.isfinite(link_costs).all(), "links")
    tails = take_cells(arrays, "link_tails", len(link_costs), names, "links")
    heads = take_cells(arrays, "link_heads", len(link_costs), names, "links")

    rules = Rules(**facts["rules"])
    require((rules.layout is None) == (facts["kind"] == "grid"), "layout")
    frame = _frame(facts["frame"], shape, rules.layout)
    slopes_on = None
    if "max_slope" in facts or not {"elevation", "slope_factors"}.isdisjoint(arrays):
        require(len(shape) == 2 and rules.layout is None, "elevation")
        slopes_on = _slopes(facts, arrays, names, ground)
    links = Links(tails, heads, link_costs)
    grid = GridSnapshot.of(ground, check_rules(shape, rules), frame, links, slopes_on)
    if "blocked_tails" in arrays or "blocked_heads" in arrays:
        grid.terrain.edit_barriers(grid.caches, *take_blocked(arrays, names, grid.lattice), True)
    return grid


def _slopes(
    facts: dict[str, Any], arrays: Arrays, names: CellNames, ground: Ground
) -> Callable[[Lattice], Slopes]:
    cells, size = math.prod(names.shape), math.prod(names.padded)
    heights = elevation.laid_out(take_floats(arrays, "elevation", cells).reshape(names.shape))
    walled = elevation.with_voids(ground._replace(costs=None), heights)
    require(np.array_equal(walled.free, ground.free), "elevation")
    max_slope = math.inf if facts["max_slope"] is None else facts["max_slope"]
    _, max_slope = elevation.checked_rules("tobler", max_slope)
    if "slope_factors" not in arrays:
        return partial(elevation.make_slopes, heights, None, max_slope)
    factors = take(arrays, "slope_factors", np.float64, 8, cells)
    require(factors.min() >= 0, "slope factors")
    _checks.room_for(64 * size, "the price of every slope")
    table = np.full((8, len(heights)), np.inf)
    for row, by_cell in zip(table, factors, strict=True):
        names.shaped(row[:size])[...] = by_cell.reshape(names.shape)
    return partial(elevation.tabled_slopes, heights, table, max_slope)


def _frame(state: Any, shape: tuple[int, ...], layout: str | None) -> Frame | None:
    if (frame := frame_of_state(state)) is not None:
        require(len(shape) == 2 and isinstance(frame.crs, str | None), "frame")
        require(getattr(frame, "layout", None) == layout, "frame")
    if isinstance(frame, LabelledFrame):
        axes = zip(frame.labels, shape, strict=True)
        require(all(len(labels) in (0, extent) for labels, extent in axes), "coordinates")
    return frame
