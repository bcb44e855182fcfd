"""A grid's pickled state as a file's facts and arrays, and back.

The file numbers cells in NumPy's order with no border, whatever the kernels do.
"""

import math
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastway import _checks
from leastway._core.lattice import padded_shape
from leastway._grids.ground import read_ground
from leastway._grids.rules import Rules
from leastway._indexes.stored import Arrays, all_below, require, take
from leastway._saving.graphs import are_costs
from leastway.frame import Frame


def pack(state: dict[str, Any]) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    shape, free, costs, level = state["ground"]
    padded, inside = padded_shape(shape), tuple(slice(1, extent + 1) for extent in shape)
    is_free = np.unpackbits(free, count=math.prod(padded), bitorder="little").reshape(padded)
    arrays = {"free": np.packbits(is_free[inside], bitorder="little")}
    if costs is not None:
        arrays["costs"] = costs.reshape(padded)[inside].ravel()
    tails, heads, arrays["link_costs"] = state["links"]
    for name, nodes in (("link_tails", tails), ("link_heads", heads)):
        cells = tuple(index - 1 for index in np.unravel_index(nodes, padded))
        arrays[name] = np.asarray(np.ravel_multi_index(cells, shape), np.int64)
    facts = {
        "kind": "grid" if state["rules"].layout is None else "hexgrid",
        "shape": shape,
        "cost": level if costs is None else None,
        "rules": state["rules"]._asdict(),
        "frame": None if state["frame"] is None else asdict(state["frame"]),
    }
    return facts, arrays


def unpack(facts: dict[str, Any], arrays: Arrays) -> dict[str, Any]:
    """The rules are checked when the grid is built."""
    shape = tuple(facts["shape"])
    require(len(shape) in (2, 3) and all(type(n) is int and n > 0 for n in shape), "shape")
    size = math.prod(shape)
    bits = take(arrays, "free", np.uint8, (size + 7) // 8)
    free = np.unpackbits(bits, count=size, bitorder="little").view(bool).reshape(shape)
    if "costs" in arrays:
        dtype = np.float32 if arrays["costs"].dtype == np.float32 else np.float64
        ground = read_ground(
            (), None, free, take(arrays, "costs", dtype, size).reshape(shape), None, None
        )
    else:
        level = _checks.cost(facts["cost"], "the cost of a cell")
        require(level < math.inf, "cost")
        ground = read_ground((), None, free, None, None, None)._replace(level=level)

    link_costs = take(arrays, "link_costs", np.float64, None)
    require(are_costs(link_costs) and np.isfinite(link_costs).all(), "links")
    ends = []
    for name in ("link_tails", "link_heads"):
        cells = take(arrays, name, np.int64, len(link_costs))
        require(all_below(cells, size), "links")
        inside = tuple(index + 1 for index in np.unravel_index(cells, shape))
        ends.append(np.asarray(np.ravel_multi_index(inside, padded_shape(shape)), np.intc))

    rules = Rules(**facts["rules"])
    require((rules.layout is None) == (facts["kind"] == "grid"), "layout")
    frame = None if facts["frame"] is None else Frame(**facts["frame"])
    require(frame is None or (len(shape) == 2 and isinstance(frame.crs, str | None)), "frame")
    return {"ground": ground, "rules": rules, "links": (*ends, link_costs), "frame": frame}
