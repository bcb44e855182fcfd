"""Gives the cells round each source of a continuous field the cost of the straight leg to them.

The eikonal update errs most where the front is most curved. Beginning it some way out takes the
error on even ground from 0.8% to 0.2%. Each seed is the cost of a real way, so none can do harm.
"""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.codes import EAST, SOUTH
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.blocks.sweep import BlockSweep
    from leastway._core.grid.lattice import Cell
    from leastway._core.movement.sight import Sight

    RADIUS = 16  # in the longer sides of a cell
    SEEDS_EACH = 800  # in that radius
    MOST_STRETCH = 16  # of the radius, along the shorter side


class Seeds:
    """Seeds spread ring by ring, each from the cell before it on the line from its source, and only
    where they lower a total. A ring has, for each seed, its source's position, its row, its
    column and the last bits of its total, which show whether a better one has taken its place."""

    def __init__(
        self, sweep: BlockSweep, sources: "NDArray[np.intc]", initial: "NDArray[np.float64]"
    ) -> None:
        self.sweep, self.sources, self.initial = sweep, sources, initial
        self.lattice, self.sight = self.sweep.lattice, Sight(self.sweep.terrain)
        self.ring, self.next_ring = IntList(), IntList()

    def plant(self) -> None:
        """The sweep has its sources."""
        are_many = self.sources.shape[0] * SEEDS_EACH > 65536 + self.lattice.size // 8
        if are_many:
            self._choose_blocks()
        with cython.nogil:
            for at in range(self.sources.shape[0]):
                if at % 16384 == 16383:
                    self.sweep.watch.poll()
                node = self.sources[at]
                if are_many and not self.blocks[self.sweep.tiling.home_of(node)]:
                    continue
                if self._stands(at):
                    self._keep(at, self.lattice.locate(node))
        number = 0
        while self.next_ring.size:
            self.ring, self.next_ring = self.next_ring, self.ring
            self.next_ring.size = 0
            with cython.nogil:
                for at in range(self.ring.size // 4):
                    if at % 1024 == 0:
                        self.sweep.watch.poll()
                    self._spread(4 * at, number)
            number += 1

    def _stands(self, at: int) -> bool:
        return self.sweep.total_at(self.sources[at]) == self.initial[at] < INF

    def _choose_blocks(self) -> None:
        """Mark the blocks whose sources get seeds: those within four blocks of a 3 x 3 square of
        blocks with no source. Only a source there can be the nearest to a cell 50 cells away, and
        seeding all the others would take longer than the sweep."""
        has_source = np.zeros((self.sweep.tiling.counts[1], self.sweep.tiling.counts[2]), np.uint8)
        self.blocks = has_source.reshape(-1)
        with cython.nogil:
            for at in range(self.sources.shape[0]):
                self.blocks[self.sweep.tiling.home_of(self.sources[at])] |= self._stands(at)
        self.blocks = _grown(1 - _grown(has_source, 1), 4).reshape(-1)

    def _spread(self, at: int, number: int) -> int:
        """From a seed of the ring with this number, to the cells of the next that lie behind it."""
        position, cell = self.ring.items[at], (0, self.ring.items[at + 1], self.ring.items[at + 2])
        if self._mark_of(cell) != self.ring.items[at + 3]:
            return 0
        source = self.lattice.locate(self.sources[position])
        rows, cols = cell[1] - source[1], cell[2] - source[2]
        for row in range(rows - 1, rows + 2):
            for col in range(cols - 1, cols + 2):
                if (
                    max(row, -row, col, -col) > number
                    and _drawn_in(row, number) == rows
                    and _drawn_in(col, number) == cols
                    and self._is_near(source, row, col)
                ):
                    self._try(position, source, cell, (0, source[1] + row, source[2] + col))
        return 0

    def _is_near(self, source: "Cell", rows: int, cols: int) -> bool:
        line = source[1] * self.lattice.rows_differ
        aspect = self.lattice.lengths[line, SOUTH] / self.lattice.lengths[line, EAST]
        y = rows * max(min(aspect, 1.0), 1.0 / MOST_STRETCH)
        x = cols * max(min(1 / aspect, 1.0), 1.0 / MOST_STRETCH)
        return y * y + x * x <= RADIUS * RADIUS

    def _try(self, position: int, source: "Cell", before: "Cell", cell: "Cell") -> int:
        """A seed needs a step from a lower cell, by which a way can lead back down."""
        node = self._node(cell)
        floor, old = self.sweep.total_at(self._node(before)), self.sweep.total_at(node)
        if old <= floor or not self.sweep.terrain.is_free(node):
            return 0
        total = self.initial[position] + self._leg(source, cell, old - self.initial[position])
        is_gain = floor < total < old and total <= self.sweep.max_cost
        if is_gain and self._leg(before, cell, INF) < INF:
            self.sweep.arrive(node, total)
            self._keep(position, cell)
        return 0

    def _leg(self, inner: "Cell", outer: "Cell", limit: float) -> float:
        if self.sweep.visitor.is_backward:
            return self.sight.leg_price(outer, inner, limit)
        return self.sight.leg_price(inner, outer, limit)

    def _node(self, cell: "Cell") -> int:
        return self.lattice.origin + cell[1] * self.lattice.stride + cell[2]

    def _keep(self, position: int, cell: "Cell") -> int:
        self.next_ring.append(position)
        self.next_ring.append(cell[1])
        self.next_ring.append(cell[2])
        return self.next_ring.append(self._mark_of(cell))

    def _mark_of(self, cell: "Cell") -> int:
        bits = self.sweep.totals[self._node(cell)]
        return (bits ^ bits >> 32) & 0x7FFFFFFF


def _drawn_in(offset: int, number: int) -> int:
    """Where the line to an offset in the next ring crosses the ring with this number."""
    return offset + (2 * offset < -number) - (2 * offset > number)


def _grown(marks: "NDArray[np.uint8]", reach: int) -> "NDArray[np.uint8]":
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(marks, reach), [2 * reach + 1] * 2)
    return np.ascontiguousarray(windows.max(axis=(2, 3)))
