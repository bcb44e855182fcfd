"""Turns a finished contraction into a hierarchy's arrays, laid out so that queries miss the
processor's cache as seldom as can be."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastway._core.base.watch import Watch
from leastway._core.hierarchy.contraction import Contraction
from leastway._core.hierarchy.ordering import post_order
from leastway._core.hierarchy.unpacking import RunWriter
from leastway._core.hierarchy.upward import UpwardSearch
from leastway._indexes.stored import Arrays


def laid_out(contraction: Contraction, largest_table: int, watch: Watch) -> Arrays:
    """A core of up to `largest_table` nodes gets a table of the costs between them."""
    levels, spans, pool, halves = contraction.outcome()
    node_count, core_size = len(levels), int(np.count_nonzero(levels < 0))
    nodes_by_rank = np.argsort(levels.astype(np.uintc), kind="stable")  # the core, at -1, is last
    arrays: dict[str, NDArray[Any]] = {"core_size": np.array([core_size], np.intc)}
    if 0 < core_size <= largest_table:
        core = nodes_by_rank[-core_size:]
        core_arcs = _gathered(spans[core], pool, _places(core, node_count))
        order, arrays["table"], arrays["table_before"] = _table(*core_arcs, watch)
        core[:] = core[order]

    below = node_count - core_size
    nodes_by_rank[:below] = _in_climbing_order(spans, pool, levels, nodes_by_rank, below)
    arrays["ranks"] = ranks = _places(nodes_by_rank, node_count)
    for name, lists in (("up", spans[:node_count]), ("down", spans[node_count:])):
        if name == "up" or len(lists):
            first_out, arcs = _gathered(lists[nodes_by_rank], pool, ranks)
            arrays[f"{name}_first"], arrays[f"{name}_arcs"] = first_out, arcs
    arrays["pieces"], arrays["runs"] = RunWriter(halves.reshape(-1, 2)).write(watch)
    return arrays


def _table(
    first_out: NDArray[np.intc], arcs: NDArray[Any], watch: Watch
) -> tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.ushort]]:
    """A new order for the core's nodes and, in that order, the cost between each two of them and
    the last node but one on the path."""
    size = len(first_out) - 1
    costs, before = np.empty((size, size)), np.empty((size, size), np.ushort)
    UpwardSearch(first_out, arcs, first_out, arcs, 0, costs, False).tabulate(costs, before, watch)
    order = _neighbours_together(costs, np.arange(size))
    cells = np.ix_(order, order)
    return order, costs[cells], _places(order, size).astype(np.ushort)[before[cells]]


def _in_climbing_order(
    spans: NDArray[Any],
    pool: NDArray[Any],
    levels: NDArray[np.intc],
    by_level: NDArray[np.intp],
    count: int,
) -> NDArray[np.intc]:
    """The `count` nodes below the core, each before those above it and near them in memory.

    The highest tenth stay together, since most searches pass there and keep them in the cache.
    """
    order = post_order(spans, pool, levels, by_level[::-1].copy())
    ordered_levels = levels[order]
    lowest_high = levels[by_level[count * 9 // 10]] + 1 if count else 0
    is_high = ordered_levels >= lowest_high
    return np.concatenate([order[(ordered_levels >= 0) & ~is_high], order[is_high]])


def _places(nodes: NDArray[np.intp], node_count: int) -> NDArray[np.intc]:
    """For each node, its position among `nodes`."""
    places = np.zeros(node_count, np.intc)
    places[nodes] = np.arange(len(nodes))
    return places


def _gathered(
    spans: NDArray[Any], pool: NDArray[Any], ranks: NDArray[np.intc]
) -> tuple[NDArray[np.intc], NDArray[Any]]:
    """The spans' arcs end to end, with ranks for heads, and where each span begins."""
    first = np.concatenate([[0], np.cumsum(spans["count"])])
    arcs = pool.take(np.repeat(spans["start"] - first[:-1], spans["count"]) + np.arange(first[-1]))
    arcs["head"] = ranks[arcs["head"]]
    return first.astype(np.intc), arcs


def _neighbours_together(table: NDArray[np.float64], nodes: NDArray[np.intp]) -> NDArray[np.intp]:
    """Order core nodes by halving them again and again between two that lie far apart.

    A query reads the table at nodes that are near each other, which then share cache lines.
    """
    if len(nodes) <= 8:
        return nodes

    def costs_from(node: int) -> NDArray[np.float64]:
        return np.nan_to_num(table[node, nodes], posinf=-1.0)

    from_one_end = costs_from(nodes[costs_from(nodes[len(nodes) // 2]).argmax()])
    leaning = from_one_end - costs_from(nodes[from_one_end.argmax()])
    halves = np.array_split(nodes[np.argsort(leaning, kind="stable")], 2)
    return np.concatenate([_neighbours_together(table, half) for half in halves])
