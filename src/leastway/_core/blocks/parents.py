"""Works out a field's parents from a finished block sweep.

They follow from the totals alone, so they too are the same for any number of threads.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.codes import AVOID, CUT, NEVER
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, load_word, lowest_bit
    from leastway._core.base.watch import Watch
    from leastway._core.blocks.kernel import NO_PARENT, UNDECIDED, Arrivals, decoded, encoded
    from leastway._core.blocks.visit import Visitor
    from leastway._core.grid.steps import GridSteps

    RUN = 48  # cells at a time: whole sixteens, whose free bits one word holds

EVERY_CELL = 2**64 - 1  # as a mask; a third of it is every other cell


class Parents:
    """Fills in `parents`, by node. Either `choose_in_rows` is given all rows, in any parts and by
    any threads, once the totals are decoded; or `choose_among` is given the nodes reached, while
    they `are_coded`. `decide_the_rest` comes last."""

    def __init__(self, visitor: Visitor, parents: NDArray[np.intc], are_coded: bool) -> None:
        self.visitor, self.parents = visitor, parents
        self.terrain, self.lattice = self.visitor.terrain, self.visitor.lattice
        self.totals, self.coding = self.visitor.totals, 0 if are_coded else encoded(0.0)
        self.is_undecided = np.zeros(self.terrain.size // self.lattice.stride, np.uint8)
        self.undecided = IntList()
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

    def choose_in_rows(
        self, is_reached: NDArray[np.uint8], first: int, end: int, watch: Watch
    ) -> None:
        arrivals, stride = cython.declare(Arrivals), self.lattice.stride
        with cython.nogil:
            for row in range(first, end):
                if row * stride % 65536 < stride:
                    watch.poll()
                node, cols = row * stride, self.lattice.extent[2] * is_reached[row]
                for at in range(node + 1 + cols, node + stride):
                    self.parents[at] = NO_PARENT
                self.parents[node] = NO_PARENT
                if cols:
                    self._aim(node + 1, cython.address(arrivals))
                for run in range((cols + RUN - 1) // RUN):
                    self.is_undecided[row] |= self._choose_in_run(
                        node + 1 + run * RUN, min(cols - run * RUN, RUN), cython.address(arrivals)
                    )

    def choose_among(self, nodes: NDArray[np.intc], watch: Watch) -> None:
        """They are in rising order. The runs are those of whole rows, so ties fall alike."""
        arrivals, end = cython.declare(Arrivals), 0
        with cython.nogil:
            for at in range(nodes.shape[0]):
                if at % 65536 == 0:
                    watch.poll()
                if nodes[at] >= end:
                    col = self.lattice.locate(nodes[at])[2]
                    first = nodes[at] - col % RUN
                    end = first + min(self.lattice.extent[2] - col // RUN * RUN, RUN)
                    self._aim(first, cython.address(arrivals))
                    self._choose_in_run(first, end - first, cython.address(arrivals))
                if self.parents[nodes[at]] == UNDECIDED:
                    self.undecided.append(nodes[at])

    def _total_at(self, node: int) -> float:
        return decoded(self.totals[node] ^ self.coding)

    def _aim(self, node: int, arrivals: Any) -> None:
        """Describe the steps into the cells of this node's row."""
        line = self.lattice.locate(node)[1]
        arrivals.count, arrivals.is_coded = self.move_count, self.coding == 0
        for at in range(self.move_count):
            arrivals.moves[at] = self.moves[at]
            arrivals.offsets[at] = self.lattice.offset[self.moves[at]]
            arrivals.weights[at] = self.terrain.weights[
                line * self.lattice.rows_differ, self.moves[at]
            ]
            arrivals.legal[at] = EVERY_CELL
        if self.lattice.hex_axis:
            self._mind_hexes(line, arrivals)

    def _choose_in_run(self, node: int, count: int, arrivals: Any) -> bool:
        """Returns whether any cell is left undecided."""
        if node + (count | 15) + self.lattice.origin >= self.terrain.size:
            # The kernel would read past the end of the arrays.
            for at in range(node, node + count):
                self.parents[at] = UNDECIDED if self._total_at(at) < INF else NO_PARENT
            return True
        if self.minds_corners:
            self._mind_corners(node, arrivals)
        is_undecided = self.visitor.kernel.choose_parents(
            cython.address(self.visitor.ground),
            arrivals,
            node,
            count,
            cython.address(self.parents[0]),
        )
        if self.terrain.barriers.count:
            is_undecided |= self._undo_blocked(node, count)
        return is_undecided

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
                if self._total_at(sources[at]) == initial[at]:
                    self.parents[sources[at]] = NO_PARENT
            self._list_undecided(watch)
            for at in range(self.undecided.size):
                if at % 16384 == 0:
                    watch.poll()
                node = self.undecided.items[at]
                if self.parents[node] == UNDECIDED:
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
                    head, cost = onward.heads[step], self._total_at(node) + onward.prices[step]
                    if self.parents[head] == UNDECIDED and cost == self._total_at(head):
                        self.parents[head] = node
                        decided.append(head)

    def _list_undecided(self, watch: Watch) -> int:
        for row in range(self.is_undecided.shape[0]):
            if self.is_undecided[row]:
                watch.poll()
                for node in range(row * self.lattice.stride, (row + 1) * self.lattice.stride):
                    if self.parents[node] == UNDECIDED:
                        self.undecided.append(node)
        return 0

    def _parent_of(self, back: GridSteps, node: int) -> int:
        """A lower neighbour whose step accounts for the cost; or a level one that is decided."""
        parent = UNDECIDED
        for step in range(back.list_steps(node)):
            tail = back.heads[step]
            if self._total_at(tail) + back.prices[step] == self._total_at(node):
                if self._total_at(tail) < self._total_at(node):
                    return tail
                if self.parents[tail] != UNDECIDED:
                    parent = tail
        return parent
