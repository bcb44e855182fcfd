"""Edits of a grid's cells. Each returns the snapshot that holds the result: the same
one if nothing changed or it could be changed in place, and otherwise a new one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays, _checks
from leastway._core.grid.terrain import write_walls
from leastway._maps.grid.arrays import fits_float32, without_nodata
from leastway._maps.grid.ground import Ground, check_costs
from leastway.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.grid.snapshot import GridSnapshot
    from leastway._names.cells import CellNames


def checked_edit(
    names: CellNames, index: Any, cost: Any
) -> tuple[NDArray[np.intc], NDArray[np.float64]]:
    """`grid[index] = cost` as flat arrays of nodes and their costs."""
    if names.is_one(index):
        nodes = np.array(names.node(index, "the cell"), np.intc)
    else:
        nodes = names.select(index)
    try:
        values = _arrays.with_mask(cost)
        if values.dtype == bool:
            raise TypeError
        values = without_nodata(_arrays.real_numbers(values, str), cost, "the costs")
        values = _arrays.filled(values.astype(np.float64), np.inf)
        costs = np.where(np.isnan(values), np.inf, values)
        costs = np.broadcast_to(costs, nodes.shape).flatten()
    except TypeError:
        raise InputTypeError(
            f"a cell takes a cost, or lw.WALL for a wall, not {_checks.brief(cost)}"
        ) from None
    except ValueError:
        raise InputError(
            f"the costs {_checks.brief(cost)} do not fit cells of shape {nodes.shape}"
        ) from None
    nodes = nodes.flatten()
    check_costs(costs, lambda at: names.label(int(nodes[at])))
    return nodes, costs


def set_cells(
    old: GridSnapshot, nodes: NDArray[np.intc], costs: NDArray[np.float64]
) -> GridSnapshot:
    if not old.terrain.differs(nodes, costs):
        return old
    # After a large edit the costs are surveyed afresh, which keeps the estimates sharp.
    is_small = len(nodes) <= max(64, old.terrain.size // 64)
    index = old.index
    in_place = is_small and (index is None or index.allows_cells(nodes, costs))
    if in_place and old.terrain.edit_cells(old.caches, nodes, costs):
        return old
    with old.pinned("this edit"):
        new = old.with_ground(_edited_copy(old.ground(), old.terrain.size, nodes, costs))
        if index is not None:
            costs = new.costs_at(nodes)
            if index.allows_cells(nodes, costs) or index.survives(old.costs_at(nodes), costs):
                return new.with_index(index)
    return new


def copy_to_edit(old: GridSnapshot) -> GridSnapshot:
    """Nothing pins it, and it has no index."""
    with old.pinned("this edit"):
        no_nodes = np.empty(0, np.intc)
        return old.with_ground(_edited_copy(old.ground(), old.terrain.size, no_nodes, np.empty(0)))


def _edited_copy(
    old: Ground, size: int, nodes: NDArray[np.intc], costs: NDArray[np.float64]
) -> Ground:
    free, laid = old.free.copy(), old.costs
    if laid is not None:
        laid = laid.astype(laid.dtype if fits_float32(costs) else np.float64)
    elif ((costs != old.even_cost) & (costs < np.inf)).any():
        dtype = np.float32 if fits_float32(np.append(costs, old.even_cost)) else np.float64
        _checks.room_for((1 + dtype().itemsize) * size, "a cost for each cell")
        is_free = np.unpackbits(free, count=size, bitorder="little").view(bool)
        laid = np.where(is_free, dtype(old.even_cost), dtype(np.inf))
    write_walls(free, nodes, costs)
    if laid is not None:
        laid.put(nodes, costs)  # in order, so that of two costs for one cell the later holds
    return old._replace(free=free, costs=laid)
