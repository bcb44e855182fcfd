"""Finds the cheapest way across a core by its table, without trying each pair of entries.

The two sides take turns to give up one entry, the pivot. Its row of the table prices every way
through it, and by the triangle inequality it bounds those through the other entries. A few rows
leave one side with no entry that could do better.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.machine import INF, fabs, prefetch
    from leastway._core.hierarchy.upward import UpwardSearch

    Entry = Any

# `cost` lies between the entry and its own end of the trip; `onward` adds the way to the pivot.
ENTRY = np.dtype([("cost", np.float64), ("onward", np.float64), ("node", np.intp)])
ROUNDING = 1e-12  # a bound is a difference of sums, and must not cut off a way by its last bits


class TableCrossing:
    """One thread's workspace. Side 0 is the start's, and side 1 the goal's.

    Nodes are numbered from the core's start, as in the table.
    """

    def __init__(self, table: NDArray[np.float64]) -> None:
        self.table = table
        self.entries: NDArray[Any] = np.empty((2, len(table)), ENTRY)
        self.counts, self.pivots, self.ends = [0, 0], [0, 0], [-1, -1]
        self.best = INF

    def cross(self, forward: UpwardSearch, backward: UpwardSearch, best: float) -> float:
        """The cost between two swept searches, by way of `ends`, if that beats `best`."""
        self.best = best
        self._list_entries(0, forward)
        self._list_entries(1, backward)
        if self.counts[0] and self.counts[1] and not backward.by_column:
            second = self.entries[1, self.pivots[1]].node
            for side in range(2):
                for at in range(self.counts[side]):
                    prefetch(cython.address(self.table[second, self.entries[side, at].node]))
        side = 0
        while self.counts[0] and self.counts[1]:
            if side and backward.by_column:
                self._take_pivot(1, True)
            else:
                self._take_pivot(side, False)
            side ^= 1
        return self.best

    def _list_entries(self, side: int, climb: UpwardSearch) -> None:
        count = cheapest = 0
        least = best = self.best
        for at in range(climb.first_entry, climb.reached_count):
            node = climb.reached[at]
            cost = climb.labels[node].cost
            self.entries[side, count].cost = cost
            self.entries[side, count].node = node - climb.core_start
            cheapest = count if cost < least else cheapest
            least = min(least, cost)
            is_useful = cost < best
            count += is_useful
        self.counts[side], self.pivots[side] = count, cheapest

    def _take_pivot(self, side: int, by_column: bool) -> None:
        pivot = self.entries[side, self.pivots[side]]
        self.counts[side] -= 1
        self.entries[side, self.pivots[side]] = self.entries[side, self.counts[side]]
        onward = self._price_from(pivot.node, 1 - side, by_column)
        lead = self._drop_dominated(side, pivot, by_column)
        if pivot.cost + onward < self.best:
            self.best = pivot.cost + onward
            at = 0
            while self.entries[1 - side, at].onward != onward:
                at += 1
            self.ends[side], self.ends[1 - side] = pivot.node, self.entries[1 - side, at].node
        if self.counts[side]:
            self._drop_beyond(1 - side, self.best + lead + ROUNDING * (self.best + fabs(lead)))

    def _drop_dominated(self, side: int, pivot: Entry, by_column: bool) -> float:
        """Drop the entries that are reached as cheaply through the pivot.

        Returns the most by which a way through one of the rest can undercut `onward`.
        """
        kept, lead = 0, -INF
        for at in range(self.counts[side]):
            cost, node = self.entries[side, at].cost, self.entries[side, at].node
            between = self._between(pivot.node, node, by_column)
            self.entries[side, kept].cost, self.entries[side, kept].node = cost, node
            lead = max(lead, between - cost)
            is_useful = cost < pivot.cost + between
            kept += is_useful
        self.counts[side] = kept
        return lead

    def _price_from(self, pivot: int, side: int, by_column: bool) -> float:
        """Set each entry's `onward`, and return the least."""
        least = INF
        for at in range(self.counts[side]):
            between = self._between(pivot, self.entries[side, at].node, by_column)
            onward = between + self.entries[side, at].cost
            self.entries[side, at].onward = onward
            least = min(least, onward)
        return least

    def _drop_beyond(self, side: int, limit: float) -> None:
        """Keep the entries whose `onward` is within the limit. The cheapest is the next pivot."""
        kept = cheapest = 0
        least = INF
        for at in range(self.counts[side]):
            is_useful = self.entries[side, at].onward <= limit
            cost, node = self.entries[side, at].cost, self.entries[side, at].node
            self.entries[side, kept].cost, self.entries[side, kept].node = cost, node
            kept += is_useful
        for at in range(kept):
            cost = self.entries[side, at].cost
            cheapest = at if cost < least else cheapest
            least = min(least, cost)
        self.counts[side], self.pivots[side] = kept, cheapest

    def _between(self, pivot: int, node: int, by_column: bool) -> float:
        return self.table[node, pivot] if by_column else self.table[pivot, node]
