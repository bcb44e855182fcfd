"""Cost matrices in a contraction hierarchy (Knopp, Sanders, Schultes, Schulz and Wagner 2007).

Each target climbs once, and leaves its cost in a bucket at every node that it reaches. A row
is then one climb from its source, which reads the buckets on its way.
"""

from typing import Any

import cython
import numpy as np

from leastway._core.base.lists import doubled

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch
    from leastway._core.hierarchy.query import HierarchyQuery
    from leastway._core.hierarchy.upward import UpwardSearch

NOTE = np.dtype([("cost", np.float64), ("place", np.intc), ("column", np.intc)])


class Notes:
    """A growing list of the cost from some place to the target of some column."""

    def __init__(self) -> None:
        self.items: NDArray[Any] = np.empty(256, NOTE)
        self.size = 0

    def append(self, cost: float, place: int, column: int) -> int:
        if self.size == self.items.shape[0]:
            self._grow()
        self.items[self.size].cost = cost
        self.items[self.size].place = place
        self.items[self.size].column = column
        self.size += 1
        return 0

    def _grow(self) -> int:
        self.items = doubled(self.items)
        return 0


class Buckets:
    """The targets' buckets. They are only read once built, so threads can share them.

    A source or target of -1 stands for a wall.
    """

    def __init__(self, query: HierarchyQuery, targets: NDArray[np.intc]) -> None:
        self.targets = targets
        self.bucket_count = self.core_bucket_count = 0
        self.notes, self.exit_notes = Notes(), Notes()
        self._fill(query)

    def fill_rows(
        self, query: HierarchyQuery, sources: NDArray[np.intc], rows: NDArray[np.float64]
    ) -> None:
        """Write a row for each source, with a column for each target."""
        with cython.nogil:
            for at in range(sources.shape[0]):
                query.watch.poll()
                row, source = rows[at], sources[at]
                row[:] = INF
                if source < 0:
                    continue
                query.forward.clear()
                query.enter(query.forward, source)
                self._fill_row(query.forward, row, query.watch)
                for column in range(row.shape[0] if query.has_direct_ways(source) else 0):
                    if self.targets[column] >= 0:
                        direct = query.direct_cost(source, self.targets[column], row[column])
                        row[column] = min(row[column], direct)

    def _fill(self, query: HierarchyQuery) -> None:
        self.bucket_of = np.zeros(query.ranks.shape[0], np.intc)  # bucket 0 stays empty
        with cython.nogil:
            for column in range(self.targets.shape[0]):
                if column & 15 == 0:
                    query.watch.poll()
                if self.targets[column] >= 0:
                    query.backward.clear()
                    query.enter(query.backward, self.targets[column])
                    self._add_target(query.backward, column)
        self._sort(query.backward.table.shape[0])

    def _add_target(self, backward: UpwardSearch, column: int) -> int:
        backward.sweep()
        end = backward.reached_count
        if backward.table.shape[0]:
            end = backward.first_entry
            backward.choose_portals()
            # In whole fours, so that a row reads them with no branch to mispredict.
            for at in range((backward.portal_count + 3) & ~3):
                portal = min(at, backward.portal_count - 1)
                cost = backward.portal_costs[portal]
                self.exit_notes.append(cost, backward.portals[portal], column)
        for at in range(end):
            node = backward.reached[at]
            if not self.bucket_of[node]:
                self.bucket_count += 1
                self.bucket_of[node] = self.bucket_count
                if node >= backward.core_start:
                    self.core_bucket_count += 1
            self.notes.append(backward.labels[node].cost, self.bucket_of[node], column)
        return 0

    def _sort(self, core_size: int) -> None:
        """Sort the notes, so that bucket b runs from `ends[b]` to `ends[b + 1]`."""
        self.ends = np.zeros(self.bucket_count + 2, np.intp)
        self.contents: NDArray[Any] = np.empty(self.notes.size, NOTE)
        is_exit = np.zeros(core_size, np.uint8)
        with cython.nogil:
            for at in range(self.notes.size):
                self.ends[self.notes.items[at].place] += 1
            for at in range(1, self.ends.shape[0]):
                self.ends[at] += self.ends[at - 1]
            for at in range(self.notes.size):
                bucket = self.notes.items[at].place
                self.ends[bucket] -= 1
                self.contents[self.ends[bucket]] = self.notes.items[at]
            for at in range(self.exit_notes.size):
                is_exit[self.exit_notes.items[at].place] = True
        self.notes = Notes()
        self.exits = np.flatnonzero(is_exit).astype(np.intc)

    def _fill_row(self, forward: UpwardSearch, row: NDArray[np.float64], watch: Watch) -> int:
        forward.sweep()
        for at in range(forward.first_entry):
            self._scan(forward.reached[at], forward.labels[forward.reached[at]].cost, row)
        if forward.table.shape[0]:
            self._cross_by_table(forward, row)
            return 0
        forward.enter_core()
        missing, settled = self.core_bucket_count, 0
        while missing and forward.frontier() < INF:
            node = forward.settle()
            if self.bucket_of[node]:
                missing -= 1
                self._scan(node, forward.labels[node].cost, row)
            settled += 1
            if settled & 1023 == 0:
                watch.poll()
        return 0

    def _cross_by_table(self, forward: UpwardSearch, row: NDArray[np.float64]) -> None:
        forward.choose_portals()
        for at in range(self.exits.shape[0]):
            forward.across[self.exits[at]] = INF
        last = forward.portal_count - 1
        for first in range(0, forward.portal_count, 4):
            second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
            a, to_a = forward.portals[first], forward.portal_costs[first]
            b, to_b = forward.portals[second], forward.portal_costs[second]
            c, to_c = forward.portals[third], forward.portal_costs[third]
            d, to_d = forward.portals[fourth], forward.portal_costs[fourth]
            for at in range(self.exits.shape[0]):
                out = self.exits[at]
                by_ab = min(to_a + forward.table[a, out], to_b + forward.table[b, out])
                by_cd = min(to_c + forward.table[c, out], to_d + forward.table[d, out])
                forward.across[out] = min(forward.across[out], by_ab, by_cd)
        for at in range(0, self.exit_notes.size, 4):
            w, x = self.exit_notes.items[at], self.exit_notes.items[at + 1]
            y, z = self.exit_notes.items[at + 2], self.exit_notes.items[at + 3]
            by_wx = min(forward.across[w.place] + w.cost, forward.across[x.place] + x.cost)
            by_yz = min(forward.across[y.place] + y.cost, forward.across[z.place] + z.cost)
            row[w.column] = min(row[w.column], min(by_wx, by_yz))

    def _scan(self, node: int, cost: float, row: NDArray[np.float64]) -> None:
        bucket = self.bucket_of[node]
        for at in range(self.ends[bucket], self.ends[bucket + 1]):
            note = self.contents[at]
            row[note.column] = min(row[note.column], cost + note.cost)
