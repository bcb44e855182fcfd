"""Turns a finished block sweep into a field's costs and parents.

The parents follow from the costs alone, so they too are the same for any number of threads.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.codes import AVOID, CUT, NEVER, NO_LIMIT
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, load_word, lowest_bit
    from leastway._core.base.watch import Watch
    from leastway._core.blocks.kernel import NO_PARENT, UNDECIDED, Arrivals, decoded
    from leastway._core.blocks.sweep import BlockSweep
    from leastway._core.grid.steps import GridSteps

    RUN = 48  # cells at a time: whole sixteens, whose free bits one word holds

EVERY_CELL = 2**64 - 1  # as a mask; a third of it is every other cell


def begin_field(sweep: BlockSweep, backward: bool, max_cost: float) -> "FieldArrays":
    with cython.nogil:
        sweep.begin(backward, max_cost)
    return FieldArrays(sweep)


def add_sources(sweep: BlockSweep, sources: NDArray[np.intc], initial: NDArray[np.float64]) -> None:
    with cython.nogil:
        for at in range(sources.shape[0]):
            if sweep.terrain.is_free(sources[at]):
                sweep.arrive(sources[at], initial[at])
            if at % 16384 == 16383:
                sweep.watch.poll()


def run_field(sweep: BlockSweep) -> None:
    with cython.nogil:
        sweep.run(0, NO_LIMIT)


class FieldArrays:
    """It takes the sweep's totals for its costs. After the sweep all of its `rows` are decoded,
    then all are given parents, in any parts and by any threads. `decide_the_rest` comes last."""

    def __init__(self, sweep: BlockSweep) -> None:
        self.visitor = sweep.visitor
        self.terrain, self.lattice = self.visitor.terrain, self.visitor.lattice
        self.stored = totals = sweep.take_totals()
        self.costs = self.cost_array = totals.view(np.float64)
        self.parents = self.parent_array = np.empty(self.terrain.size, np.intc)
        self.rows = self.terrain.size // self.lattice.stride
        self.is_reached, self.is_undecided = np.zeros((2, self.rows), np.uint8)
        self.was_cut_off = False
        # The border lies beside no diagonal step.
        cells = self.lattice.extent[0] * self.lattice.extent[1] * self.lattice.extent[2]
        self.minds_corners = self.lattice.corners in (AVOID, CUT) and (
            self.terrain.cost_array is None
            or self.terrain.even_cells + self.terrain.odd_cells < cells
        )
        # Of steps that tie the kernel takes the last, so the straight ones come last.
        self.moves, self.move_count = [0] * 26, 0
        for length in range(1 if self.lattice.corners == NEVER else 3, 0, -1):
            for move in range(self.lattice.move_count):
                axes = self.lattice.axes[move]
                if (axes & 1) + (axes >> 1 & 1) + (axes >> 2) == length:
                    self.moves[self.move_count] = move
                    self.move_count += 1

    def bring_in(self, first: int, end: int, watch: Watch) -> None:
        """Write to every page of memory, before there are sources. Threads that met the pages
        during the sweep would wait for each other, and take two faults for each."""
        start, stop = first * self.lattice.stride, end * self.lattice.stride
        with cython.nogil:
            for page in range((stop - start + 511) // 512):
                if page % 512 == 511:
                    watch.poll()
                self.stored[start + 512 * page] = 0

    def decode(self, first: int, end: int, watch: Watch) -> None:
        max_cost, stride, is_cut_off = self.visitor.max_cost, self.lattice.stride, False
        with cython.nogil:
            for row in range(first, end):
                if row * stride % 262144 < stride:
                    watch.poll()
                bits = 0
                for node in range(row * stride, (row + 1) * stride):
                    bits |= self.stored[node]
                    self.costs[node] = decoded(self.stored[node])
                self.is_reached[row] = bits != 0
                for node in range(row * stride, (row + (bits != 0 and max_cost < INF)) * stride):
                    if max_cost < self.costs[node] < INF:
                        self.costs[node], is_cut_off = INF, True
        self.was_cut_off |= is_cut_off

    def choose_parents(self, first: int, end: int, watch: Watch) -> None:
        arrivals = cython.declare(Arrivals)
        arrivals.count = self.move_count
        with cython.nogil:
            for row in range(first, end):
                if row * self.lattice.stride % 65536 < self.lattice.stride:
                    watch.poll()
                self._choose_in_row(row, cython.address(arrivals))

    def _choose_in_row(self, row: int, arrivals: Any) -> None:
        node, end = row * self.lattice.stride, (row + 1) * self.lattice.stride
        for at in range(node + 1 + self.lattice.extent[2] * self.is_reached[row], end):
            self.parents[at] = NO_PARENT
        self.parents[node] = NO_PARENT
        if not self.is_reached[row]:
            return
        line = self.lattice.locate(node + 1)[1]
        for at in range(self.move_count):
            arrivals.offsets[at] = self.lattice.offset[self.moves[at]]
            arrivals.weights[at] = self.terrain.weights[
                line * self.lattice.rows_differ, self.moves[at]
            ]
            arrivals.legal[at] = EVERY_CELL
        if self.lattice.hex_axis:
            self._mind_hexes(line, arrivals)
        for run in range((self.lattice.extent[2] + RUN - 1) // RUN):
            col = run * RUN
            node, count = row * self.lattice.stride + 1 + col, self.lattice.extent[2] - col
            count = count if count < RUN else RUN
            if node + (count | 15) + self.lattice.origin >= self.terrain.size:
                # The kernel would read past the end of the arrays.
                for at in range(node, node + count):
                    self.parents[at] = UNDECIDED if self.costs[at] < INF else NO_PARENT
                self.is_undecided[row] = True
                continue
            if self.minds_corners:
                self._mind_corners(node, arrivals)
            self.is_undecided[row] |= self.visitor.kernel.choose_parents(
                cython.address(self.visitor.ground),
                arrivals,
                node,
                count,
                cython.address(self.parents[0]),
            )
            if self.terrain.barriers.count:
                self.is_undecided[row] |= self._undo_blocked(node, count)

    def _undo_blocked(self, first: int, count: int) -> bool:
        """The kernel may choose a blocked step that ties with the right one. Returns if it has."""
        near, has_undone = self.terrain.barriers.near_from(first), False
        while near and lowest_bit(near) < count:
            node, near = first + lowest_bit(near), near & (near - 1)
            tail, head = self.parents[node], node
            if tail < 0:
                continue
            if self.visitor.is_backward:
                tail, head = head, tail
            if not self.terrain.lets_pass(tail, head, False):
                self.parents[node], has_undone = UNDECIDED, True
        return has_undone

    def _mind_corners(self, node: int, arrivals: Any) -> None:
        """`Lattice.legal_moves`, for the cells from this node on, with a bit for each."""
        legal = cython.declare(cython.ulonglong[27])
        for at in range(self.move_count - 1, -1, -1):
            move = self.moves[at]
            first = node + self.lattice.offset[move]
            legal[move] = load_word(
                cython.address(self.terrain.free[first >> 3]),
                cython.address(self.terrain.free[(first >> 3) + 7]),
            ) >> (first & 7)
            parts = self.lattice.axes[move]
            if parts & (parts - 1):
                ways = legal[move] if self.lattice.corners == AVOID else 0
                while parts:
                    axis, parts = lowest_bit(parts), parts & (parts - 1)
                    place = 1 if axis == 0 else 3 if axis == 1 else 9
                    shorter = legal[move - (move // place % 3 - 1) * place]
                    ways = ways & shorter if self.lattice.corners == AVOID else ways | shorter
                legal[move] &= ways
            arrivals.legal[at] = legal[move]

    def _mind_hexes(self, row: int, arrivals: Any) -> None:
        for at in range(self.move_count):
            arrivals.legal[at] = 0
            for odd in range(2):
                shift = self.lattice.line_shifts[row & 1 if self.lattice.hex_axis == 1 else odd]
                if self.lattice.hex_moves[shift] >> self.moves[at] & 1:
                    arrivals.legal[at] |= EVERY_CELL // 3 << odd

    def decide_the_rest(
        self, sources: NDArray[np.intc], initial: NDArray[np.float64], watch: Watch
    ) -> None:
        """Those reached by a link or across a seam, and those on level ground, where steps add
        nothing to the cost. Level ground is crossed by the fewest steps, which rules out cycles."""
        back = self.visitor.forward if self.visitor.is_backward else self.visitor.backward
        onward = self.visitor.backward if self.visitor.is_backward else self.visitor.forward
        chosen, decided = IntList(), IntList()
        with cython.nogil:
            for at in range(sources.shape[0]):
                if self.costs[sources[at]] == initial[at]:
                    self.parents[sources[at]] = NO_PARENT
            for row in range(self.rows):
                if not self.is_undecided[row]:
                    continue
                watch.poll()
                for node in range(row * self.lattice.stride, (row + 1) * self.lattice.stride):
                    if self.parents[node] != UNDECIDED:
                        continue
                    parent = self._parent_of(back, node)
                    if parent != UNDECIDED:
                        decided.append(node)
                        chosen.append(parent)
            # The first steps onto level ground are all found before any is taken.
            for at in range(decided.size):
                self.parents[decided.items[at]] = chosen.items[at]
            at = 0
            while at < decided.size:
                if at % 16384 == 0:
                    watch.poll()
                node, at = decided.items[at], at + 1
                for step in range(onward.list_steps(node)):
                    head, cost = onward.heads[step], self.costs[node] + onward.prices[step]
                    if self.parents[head] == UNDECIDED and cost == self.costs[head]:
                        self.parents[head] = node
                        decided.append(head)

    def _parent_of(self, back: GridSteps, node: int) -> int:
        """A lower neighbour whose step accounts for the cost; or a level one that is decided."""
        parent = UNDECIDED
        for step in range(back.list_steps(node)):
            tail = back.heads[step]
            if self.costs[tail] + back.prices[step] == self.costs[node]:
                if self.costs[tail] < self.costs[node]:
                    return tail
                if self.parents[tail] != UNDECIDED:
                    parent = tail
        return parent
