"""A contraction hierarchy as arrays: building one, and checking one that was stored."""

from functools import cached_property
from math import inf, isqrt
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from leastway._core.base.watch import Watch
from leastway._core.hierarchy.buckets import Buckets
from leastway._core.hierarchy.contraction import Contraction
from leastway._core.hierarchy.query import leads_upward
from leastway._core.hierarchy.unpacking import Unpacker, can_unpack
from leastway._core.hierarchy.upward import ARC, UpwardSearch
from leastway._core.methods.hierarchy import HierarchySearch
from leastway._core.routing.router import Router
from leastway._indexes.base import MOST_COLUMNS, RowFiller
from leastway._indexes.layout import laid_out
from leastway._indexes.stored import Arrays, all_below, require, take

LARGEST_TABLE = 2048  # core nodes; the table takes 10 bytes for each pair
ARCS_PER_NODE = 30  # a search scans about this many arcs in the time that it settles a node
WORK_PER_ARC = 2000  # a road network needs a small part of this
# A small-world graph seldom has a useful hierarchy, so its contraction starts with a small budget
# of work: what a grid-like graph needs to get going, or about a second's worth if that is more.
# Each node that is contracted adds to the budget.
FIRST_WORK_PER_ARC, LEAST_WORK, EARNED_PER_NODE = 100, 10**8, 800


class Hierarchy:
    """A hierarchy over a graph's nodes or a grid's subgoals. Any `arrays` are safe to pass.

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
        """For arrays with no core that a kernel has just made. Checking them would take as long as
        making them did."""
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
        """Whether buckets fill a matrix sooner than sweeps would. A sweep covers `size` nodes, and
        there is one for each node of the matrix's shorter side.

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
    """The arrays of a `Hierarchy`, whose core has `table_side` nodes. The core is larger if the
    graph grows dense first, or the budget of work runs out.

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
    return laid_out(contraction, LARGEST_TABLE, watch)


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
