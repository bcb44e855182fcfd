"""A grid as a file's facts and arrays, and back.

The file numbers cells in NumPy's order with no border, whatever the kernels do.
"""

import math
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastway import _checks
from leastway._core.grid.links import Links
from leastway._indexes.stored import Arrays, require, take
from leastway._indexes.stored_cells import blocked_arrays, take_blocked, take_cells
from leastway._maps.grid.arrays import MOST_CELLS
from leastway._maps.grid.ground import Ground, with_spare_bytes
from leastway._maps.grid.rules import Rules, check_rules
from leastway._maps.grid.snapshot import GridSnapshot
from leastway._names.cells import CellNames
from leastway._saving.graphs import are_costs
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
    facts = {
        "kind": "grid" if grid.rules.layout is None else "hexgrid",
        "shape": shape,
        "cost": even_cost if costs is None else None,
        "rules": grid.rules._asdict(),
        "frame": None if grid.frame is None else asdict(grid.frame),
    }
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
        dtype = np.float32 if arrays["costs"].dtype == np.float32 else np.float64
        costs = names.by_node(take(arrays, "costs", dtype, size), np.inf)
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
    frame = None if facts["frame"] is None else _frame(facts["frame"], rules.layout)
    require(frame is None or (len(shape) == 2 and isinstance(frame.crs, str | None)), "frame")
    grid = GridSnapshot.of(
        ground, check_rules(shape, rules), frame, Links(tails, heads, link_costs)
    )
    if "blocked_tails" in arrays or "blocked_heads" in arrays:
        grid.terrain.edit_barriers(grid.caches, *take_blocked(arrays, names, grid.lattice), True)
    return grid


def _frame(facts: dict[str, Any], layout: str | None) -> Frame:
    if layout is None:
        return Frame(**facts)
    from leastway._geometry.frames import HexFrame

    require(facts["layout"] == layout, "frame")
    return HexFrame(**facts)
