"""Edits of a grid's links and barriers, one or many. They return a snapshot, as `edits` does."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays, _checks
from leastway._maps.grid.edits import copy_to_edit
from leastway.errors import InputError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.grid.snapshot import GridSnapshot
    from leastway._names.cells import CellNames

    Nodes = NDArray[np.intc]


def checked_links(
    grid: GridSnapshot, a: Any, b: Any, cost: Any, both_ways: bool
) -> tuple[Nodes, Nodes, NDArray[np.float64]]:
    """The tail, head and cost of each one-way link."""
    ends = _checked_ends(grid.names, a, b, "the link's end")
    if type(cost) not in (int, float) and _arrays.is_collection(cost):
        for cells, name in ((a, "a"), (b, "b")):
            _checks.in_order(cells, name, "cost")
    costs = _arrays.one_for_each(cost, len(ends), "cost", "links")
    is_plain = type(cost) in (int, float) and 0 <= cost <= _checks.LARGEST_COST
    if len(costs) and not is_plain:
        at = int(_checks.are_costs(costs).argmin())
        _checks.cost(costs[at], f"the cost of the link from {grid.names.label(ends.item(at, 0))}")
    both_ways = _checks.flag(both_ways, "both_ways")
    links = *_one_way_steps(ends, both_ways), costs.repeat(1 + both_ways)
    _warn_if_idle(grid, *links, both_ways)
    return links


def checked_steps(grid: GridSnapshot, a: Any, b: Any, both_ways: bool) -> tuple[Nodes, Nodes]:
    """The tail and head of each step to block or unblock."""
    ends = _checked_ends(grid.names, a, b, "the step's end")
    tails, heads = _one_way_steps(ends, _checks.flag(both_ways, "both_ways"))
    if (at := grid.lattice.next_pair(tails, heads, 0, False)) >= 0:
        tail, head = grid.names.label(tails.item(at)), grid.names.label(heads.item(at))
        place = f" (pair {at // (1 + both_ways)})" if len(ends) > 1 else ""
        is_linked = grid.terrain.links.price(tails.item(at), heads.item(at)) < inf
        hint = "; to remove their link, give it the cost lw.WALL" if is_linked else ""
        raise InputError(
            f"{tail} and {head}{place} are not neighbours on this grid, so there is no step "
            f"between them to block or unblock{hint}"
        )
    return tails, heads


def set_links(
    old: GridSnapshot, tails: Nodes, heads: Nodes, costs: NDArray[np.float64]
) -> GridSnapshot:
    """A cost of inf removes a link."""
    if not old.terrain.links.differs(tails, heads, costs):
        return old
    holds = old.index is None or old.index.allows_links(tails, heads, costs)
    return _edited(old, holds, "edit_links", tails, heads, costs)


def set_barriers(old: GridSnapshot, tails: Nodes, heads: Nodes, blocks: bool) -> GridSnapshot:
    if old.terrain.barriers.count_among(tails, heads) == blocks * len(tails):
        return old
    holds = old.index is None or old.index.allows_barriers(tails, heads, blocks)
    return _edited(old, holds, "edit_barriers", tails, heads, blocks)


def _edited(old: GridSnapshot, index_holds: bool, edit: str, *change: Any) -> GridSnapshot:
    """`edit` names a method of `Terrain`."""
    try:
        if index_holds and getattr(old.terrain, edit)(old.caches, *change):
            return old
        new = copy_to_edit(old)
        getattr(new.terrain, edit)(new.caches, *change)
    except MemoryError as error:
        raise _checks.out_of_memory(error, "this edit") from None
    return new.with_index(old.index) if index_holds and old.index is not None else new


def _checked_ends(names: CellNames, a: Any, b: Any, role: str) -> Nodes:
    """A row for each pair. One cell goes with each of many."""
    tails, heads = names.one_or_many(a, role, "a"), names.one_or_many(b, role, "b")
    if isinstance(tails, int) and isinstance(heads, int):
        return np.array([(tails, heads)], np.intc)
    if np.ndim(tails) == np.ndim(heads):
        _checks.in_order(a, "a", "b")
        _checks.in_order(b, "b", "a")
    if np.ndim(tails) == np.ndim(heads) and np.size(tails) != np.size(heads):
        raise InputError(
            f"a and b are paired one by one, but a has {_checks.counted(np.size(tails), 'cell')} "
            f"and b has {np.size(heads):,}"
        )
    return np.stack(np.broadcast_arrays(tails, heads), axis=1).astype(np.intc)


def _one_way_steps(ends: Nodes, both_ways: bool) -> tuple[Nodes, Nodes]:
    """In the order given, so that of two edits to one step the later holds."""
    if both_ways:
        return ends.ravel(), ends[:, ::-1].flatten()
    return ends[:, 0].copy(), ends[:, 1].copy()


def _warn_if_idle(
    grid: GridSnapshot, tails: Nodes, heads: Nodes, costs: NDArray[np.float64], both_ways: bool
) -> None:
    """Of the first link that a cheaper plain step leaves of no use."""
    label, links, first = grid.names.label, grid.terrain.links, 0
    while (at := grid.lattice.next_pair(tails, heads, first, True)) >= 0:
        tail, head = tails.item(at), heads.item(at)
        pairs, first = [(tail, head), (head, tail)][: 1 + both_ways], at + 1 + both_ways
        if all(
            links.price(a, b) == inf and dict(grid.steps(label(a))).get(label(b), inf) < costs[at]
            for a, b in pairs
        ):
            warn(
                f"the link from {label(tail)} to {label(head)} changes nothing: a link adds a "
                "step, and the plain one between these neighbours stays and costs less. To make "
                "a way dearer, write grid[cell] = cost; to close it, grid.block(a, b)"
            )
            return
