"""A contraction hierarchy as arrays: how one is built, stored and checked."""

from functools import cached_property
from math import inf, isqrt
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from leastway._core.base.watch import Watch
from leastway._core.hierarchy.buckets import Buckets
from leastway._core.hierarchy.contraction import Contraction
from leastway._core.hierarchy.ordering import post_order
from leastway._core.hierarchy.query import leads_upward
from leastway._core.hierarchy.unpacking import RunWriter, Unpacker, can_unpack
from leastway._core.hierarchy.upward import ARC, UpwardSearch
from leastway._core.methods.hierarchy import HierarchySearch
from leastway._core.routing.router import Router
from leastway._indexes.base import MOST_COLUMNS, RowFiller
from leastway._indexes.stored import Arrays, all_below, require, take

LARGEST_TABLE = 2048  # core nodes; the table takes 10 bytes for each pair
ARCS_PER_NODE = 30  # a search scans about this many arcs in the time that it settles a node
WORK_PER_ARC = 2000  # a road network needs a small part of this
# A small world seldom has a hierarchy. It gets as much work as a grid needs to begin, or a second's
# worth if that is more, and must earn the rest by losing nodes.
FIRST_WORK_PER_ARC, LEAST_WORK, EARNED_PER_NODE = 100, 10**8, 800


class Hierarchy:
    """The index of a graph. Any `arrays` are safe to pass.

    A symmetric graph has no `down` arrays, since its `up` arrays serve both ways.
    """

    def __init__(self, arrays: Arrays, node_count: int) -> None:
        self.arrays = dict(arrays)
        self.ranks = take(arrays, "ranks", np.intc, node_count)
        require(all_below(self.ranks, node_count), "ranks")
        self.nodes_by_rank = np.full(node_count, -1, np.intc)
        self.nodes_by_rank[self.ranks] = np.arange(node_count, dtype=np.intc)
        require(all_below(self.nodes_by_rank, node_count), "ranks")

        self.pieces = take(arrays, "pieces", np.intc, None, 2)
        self.runs = take(arrays, "runs", np.intc, None)
        require(all_below(self.runs, node_count), "shortcuts")
        require(can_unpack(self.pieces, len(self.runs)), "shortcuts")

        self.core_size = int(take(arrays, "core_size", np.intc, 1)[0])
        require(0 <= self.core_size <= node_count, "core")
        self.core_start = node_count - self.core_size
        self.table, self.table_before = np.empty((0, 0)), np.empty((0, 0), np.ushort)
        if size := self.core_size if "table" in arrays else 0:
            self.table = take(arrays, "table", np.float64, size, size)
            self.table_before = take(arrays, "table_before", np.ushort, size, size)
        require(all_below(self.table_before, size), "table")
        require(size == 0 or self.table.min() >= 0, "table")

        self.up = self._checked_arcs(arrays, "up")
        self.down = self._checked_arcs(arrays, "down") if "down_first" in arrays else self.up

    @classmethod
    def unchecked(cls, arrays: Arrays, nodes_by_rank: NDArray[np.intc], lightest: float) -> Self:
        """For arrays with no core that a kernel has just made: checking takes as long as that."""
        self = cls.__new__(cls)
        self.arrays, self.ranks, self.nodes_by_rank = dict(arrays), arrays["ranks"], nodes_by_rank
        self.pieces, self.runs, self.lightest = arrays["pieces"], arrays["runs"], lightest
        self.core_size, self.core_start = 0, len(nodes_by_rank)
        self.table, self.table_before = np.empty((0, 0)), np.empty((0, 0), np.ushort)
        self.up = self.down = arrays["up_first"], arrays["up_arcs"]
        if "down_first" in arrays:
            self.down = arrays["down_first"], arrays["down_arcs"]
        return self

    def _checked_arcs(self, arrays: Arrays, name: str) -> tuple[NDArray[np.intc], NDArray[Any]]:
        first_out = take(arrays, f"{name}_first", np.intc, len(self.ranks) + 1)
        arcs = take(arrays, f"{name}_arcs", ARC, None)
        require(leads_upward(first_out, arcs, self.core_start, self.pieces.size), "hierarchy")
        return first_out, arcs

    @cached_property
    def lightest(self) -> float:
        """The least weight of an arc."""
        return min(float(arcs["weight"].min(initial=inf)) for _, arcs in (self.up, self.down))

    def search_effort(self) -> float:
        """What searching the whole core costs, counted in settled nodes."""
        first_out = self.up[0]
        return self.core_size + int(first_out[-1] - first_out[self.core_start]) / ARCS_PER_NODE

    def buckets_pay(self, rows: int, columns: int, size: int, climb: float) -> bool:
        """Whether they beat a sweep over `size` nodes for each node of a matrix's shorter side.

        An upward search costs as much as sweeping `climb` nodes.
        """
        climb = min(climb, size / 4)
        row = climb + (0 if self.table.size else self.search_effort())
        blocks = len(range(0, columns, MOST_COLUMNS))
        return 0 < rows * blocks * row + columns * climb < min(rows, columns) * size

    def query_parts(self, watch: Watch) -> tuple[Any, ...]:
        up, down = self.up, self.down
        forward = UpwardSearch(*up, *down, self.core_start, self.table, False)
        backward = UpwardSearch(*down, *up, self.core_start, self.table, down is not up)
        unpacker = Unpacker(self.pieces, self.runs, len(self.ranks), self.lightest)
        tables = self.table, self.table_before
        return self.ranks, self.nodes_by_rank, unpacker, *tables, forward, backward, watch


def bucket_filler(router: Router, targets: NDArray[np.intc]) -> RowFiller:
    """For the routers of a map that has a hierarchy."""
    buckets = Buckets(router.method(HierarchySearch).query, targets)
    return lambda own, sources, rows: buckets.fill_rows(
        own.method(HierarchySearch).query, sources, rows
    )


def build_hierarchy(
    first_out: NDArray[np.intc],
    heads: NDArray[np.intc],
    weights: NDArray[np.float64],
    watch: Watch,
    table_side: int | None = None,
    is_small_world: bool = False,
) -> Arrays:
    """The arrays of a `Hierarchy`, whose core has `table_side` nodes unless it fills in first.

    `watch.done` counts up to the number of nodes.
    """
    node_count = len(first_out) - 1
    if table_side is None:
        table_side = isqrt(6 * len(heads))  # a table a little larger than the rest of the index
    contraction = Contraction(node_count, *_arc_lists(first_out, heads, weights), watch)
    most_work, earned = WORK_PER_ARC * len(heads) + 10**7, 0
    if is_small_world and most_work > LEAST_WORK:
        most_work = max(FIRST_WORK_PER_ARC * len(heads), LEAST_WORK)
        if contraction.work_to_begin() > most_work:
            most_work = 0
        earned = EARNED_PER_NODE
    contraction.run(min(table_side, LARGEST_TABLE), most_work, earned)
    levels, spans, pool, halves = contraction.outcome()

    nodes_by_rank = np.argsort(levels.astype(np.uintc), kind="stable")
    core_size = int(np.count_nonzero(levels < 0))
    arrays: dict[str, NDArray[Any]] = {"core_size": np.array([core_size], np.intc)}
    if 0 < core_size <= LARGEST_TABLE:
        core = nodes_by_rank[-core_size:]
        table, before = (
            np.empty((core_size, core_size)),
            np.empty((core_size, core_size), np.ushort),
        )
        core_arcs = _gathered(spans[core], pool, _places(core, node_count))
        UpwardSearch(*core_arcs, *core_arcs, 0, table, False).tabulate(table, before, watch)
        order = _neighbours_together(table, np.arange(core_size))
        core[:] = core[order]
        arrays["table"] = table[np.ix_(order, order)]
        arrays["table_before"] = _places(order, core_size).astype(np.ushort)[
            before[np.ix_(order, order)]
        ]

    below = node_count - core_size
    nodes_by_rank[:below] = _in_climbing_order(spans, pool, levels, nodes_by_rank, below)
    arrays["ranks"] = ranks = _places(nodes_by_rank, node_count)
    for name, lists in (("up", spans[:node_count]), ("down", spans[node_count:])):
        if name == "up" or len(lists):
            arrays[f"{name}_first"], arrays[f"{name}_arcs"] = _gathered(
                lists[nodes_by_rank], pool, ranks
            )
    arrays["pieces"], arrays["runs"] = RunWriter(halves.reshape(-1, 2)).write(watch)
    return arrays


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


def _arc_lists(
    first_out: NDArray[np.intc], heads: NDArray[np.intc], weights: NDArray[np.float64]
) -> tuple[NDArray[np.intp], NDArray[Any], NDArray[np.intc]]:
    """The lists that `Contraction` starts from: the cheapest open arc between each two nodes."""
    node_count = len(first_out) - 1
    tails = np.repeat(np.arange(node_count, dtype=np.int64), np.diff(first_out))
    chosen = np.flatnonzero((tails != heads) & (weights < np.inf))
    pairs = tails[chosen] * node_count + heads[chosen]
    order = np.argsort(pairs, kind="stable")
    chosen, pairs = chosen[order], pairs[order]
    is_new = np.diff(pairs, prepend=-1) != 0
    if not is_new.all():
        group = np.cumsum(is_new) - 1
        least = np.minimum.reduceat(weights[chosen], np.flatnonzero(is_new))
        cheapest = np.flatnonzero(weights[chosen] == least[group])
        chosen = chosen[cheapest[np.diff(group[cheapest], prepend=-1) != 0]]
    tails, heads, weights = tails[chosen], heads[chosen], weights[chosen]

    by_head = np.argsort(heads, kind="stable")
    outward = np.empty(len(chosen), ARC)
    outward["head"], outward["weight"] = heads, weights
    sizes = np.bincount(tails, minlength=node_count)
    if (
        np.array_equal(heads[by_head], tails)
        and np.array_equal(tails[by_head], heads)
        and np.array_equal(weights[by_head], weights)
    ):
        # Symmetric: arc `by_head[i]` is arc i turned round, and the two share a piece.
        ahead = np.flatnonzero(tails < heads)
        outward["piece"][ahead] = 2 * np.arange(len(ahead))
        outward["piece"][by_head[ahead]] = 2 * np.arange(len(ahead)) + 1
        halves = np.column_stack([~tails[ahead], ~heads[ahead]])
        return sizes, outward, halves.astype(np.intc).ravel()
    outward["piece"] = 2 * np.arange(len(chosen))
    inward = np.empty(len(chosen), ARC)
    inward["head"], inward["weight"] = tails[by_head], weights[by_head]
    inward["piece"] = 2 * by_head + 1
    sizes = np.concatenate([sizes, np.bincount(heads, minlength=node_count)])
    halves = np.column_stack([~tails, ~heads])
    return sizes, np.concatenate([outward, inward]), halves.astype(np.intc).ravel()
