"""Traces paths down a continuous field, and finds each cell's source.

The cheapest path into a cell comes from a point between two of its neighbours, as in
blocks/wedges.h. Always stepping to the nearer of the two would bend every path toward the eight
grid directions, and so every border between two sources too. Instead a path steps to each in
proportion to how near the point is to it, and the two vote on the cell's source with those weights.
"""

from typing import Any

import cython
import numpy as np

from leastway._core.base.pages import lazy_zeros

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.codes import EAST, SOUTH
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, fabs, lowest_bit, sqrt
    from leastway._core.base.watch import Watch
    from leastway._core.blocks.kernel import decoded, encoded
    from leastway._core.grid.steps import GridSteps
    from leastway._core.grid.terrain import Terrain

    UNKNOWN, LEVEL = 0, 1  # as parents; both are nodes of the border

ORIGIN = np.dtype([("other", np.intc), ("root", np.intc), ("share", np.float32)])


class Descent:
    """`costs` has an entry for each of `nodes`, or for every node if that is None.

    `parents` has -1 for a root. After `complete` it has an entry for every node reached, and so has
    `origins` if there are several roots. An origin's `share` is at first the weight of the `other`
    neighbour, and after the vote on its `root` the margin by which that root won.

    `_look_at(node)` sets these:

    - `first` and `second`: the two neighbours between which the path to the node comes
    - `share`: the weight of the second
    - `aside`: the move from the first to the second
    - `excess`: the total by way of a step from the first, less the node's own total
    """

    def __init__(
        self,
        terrain: Terrain,
        backward: bool,
        nodes: "NDArray[np.intc] | None",
        costs: "NDArray[np.float64]",
    ) -> None:
        self.back = GridSteps(terrain, not backward, False)
        self.onward = GridSteps(terrain, backward, False)
        self.lattice, self.watch, self.is_sparse = self.back.lattice, Watch(), nodes is not None
        self.totals, self.coding, self.count = costs.view(np.uint64), encoded(0.0), len(costs)
        if nodes is not None:
            totals = self._zeros(np.uint64)
            totals[nodes] = costs.view(np.uint64) ^ np.uint64(self.coding)
            self.nodes, self.totals, self.coding = nodes, totals, 0
        self.parents = self.parent_array = self._zeros(np.intc)
        self.is_whole = self.has_rivals = False

    def _zeros(self, dtype: Any) -> Any:
        return lazy_zeros(self.lattice.size, dtype, False, self.is_sparse)

    def give(self, nodes: "NDArray[np.intc]", parents: "NDArray[np.intc]") -> None:
        """The parents that are known: those of the roots, and those of steps off avoided cells."""
        self.parent_array[nodes] = parents
        self.has_rivals = bool(np.count_nonzero(parents < 0) > 1)

    def complete(self) -> None:
        """If it raises, this descent is of no more use."""
        if self.is_whole:
            return
        if self.has_rivals:
            self.origins = self._zeros(ORIGIN)
        level, stack = IntList(), IntList()
        with cython.nogil:
            self._choose_parents(level)
        if level.size:
            self._cross_levels(level.to_array(), stack)
        with cython.nogil:
            for at in range(self.count * self.has_rivals):
                if at % 65536 == 0:
                    self.watch.poll()
                self._hold_votes(self.nodes[at] if self.is_sparse else at, stack)
        self.is_whole = True

    def way_down(self, node: int) -> "NDArray[np.intc]":
        """Cells from one that was reached to its root, a step or a link apart."""
        trail = IntList()
        if self.has_rivals or not self._follow(node, trail):
            self.complete()
            self._follow(node, trail)
        return trail.to_array()

    def _follow(self, node: int, trail: IntList) -> bool:
        """False if it meets level ground, whose parents only `complete` works out. `rows` and
        `cols` are how far the true path lies from the present cell."""
        trail.size, rows, cols = 0, 0.0, 0.0
        with cython.nogil:
            while node >= 0:
                trail.append(node)
                if trail.size % 16384 == 0:
                    self.watch.poll()
                parent, is_lower = self.parents[node], self._look_at(node)
                if parent == UNKNOWN and not is_lower:
                    return False
                if parent == UNKNOWN or (is_lower and self._has_choice(node)):
                    by_row = self.lattice.d_row[self.aside]
                    by_col = self.lattice.d_col[self.aside]
                    rows, cols = rows + self.share * by_row, cols + self.share * by_col
                    parent = self.first
                    if self.share > 0 and rows * by_row + cols * by_col > 0.5:
                        parent, rows, cols = self.second, rows - by_row, cols - by_col
                node = parent
        return True

    def _has_choice(self, node: int) -> bool:
        """Whether the node, just looked at, may go to either neighbour and keep to its root."""
        if self.parents[node] != self.first and self.parents[node] != self.second:
            return False
        return not self.has_rivals or (
            self.origins[self.first].root == self.origins[self.second].root
        )

    def _total_at(self, node: int) -> float:
        return decoded(self.totals[node] ^ self.coding)

    def _look_at(self, node: int) -> bool:
        """False if no neighbour is lower, or if a step leads to it from level ground."""
        here, best, least, is_level = self._total_at(node), -1, INF, False
        self.first, self.share, self.aside, self.excess = UNKNOWN, 0.0, 4, INF
        if not self.back.terrain.is_free(node):
            return False
        for step in range(self.back.list_steps(node)):
            total = self._total_at(self.back.heads[step])
            if total < here and total + self.back.prices[step] < least:
                best, least = step, total + self.back.prices[step]
            is_level |= total == here and _is_lost(self.back.prices[step], here)
        if best < 0:
            return False
        self.first = self.second = self.back.heads[best]
        self.excess = least - here
        if not is_level:
            self._try_wedges(node, best, least)
        return not is_level

    def _try_wedges(self, node: int, best: int, least: float) -> None:
        """Try the wedge on each side of the best step, unless that step is a link."""
        steps = cython.declare(cython.int[9])
        moves, count, move = self.back.listed, 0, -1
        while moves:
            steps[lowest_bit(moves)] = count
            move = lowest_bit(moves) if count == best else move
            moves, count = moves & (moves - 1), count + 1
        line = self.lattice.locate(node)[1] if self.lattice.rows_differ else 0
        for side in range(2 * (move >= 0)):
            if move & 1:
                straight, slanting = move, move + (2 * side - 1) * (3 if 2 < move < 6 else 1)
            else:
                straight, slanting = move // 3 * 3 + 1 if side else 3 + move % 3, move
            if self.back.listed >> straight & self.back.listed >> slanting & 1:
                least = self._try_wedge(node, line, straight, slanting, steps, least)

    def _try_wedge(
        self, node: int, line: int, straight: int, slanting: int, steps: list[int], least: float
    ) -> float:
        """Take the wedge between two moves if its total is below `least`. Returns the lesser."""
        a, b = self.back.heads[steps[straight]], self.back.heads[steps[slanting]]
        if max(self._total_at(a), self._total_at(b)) >= self._total_at(node):
            return least
        along, slant = self.lattice.lengths[line, straight], self.lattice.lengths[line, slanting]
        width = self.lattice.lengths[line, SOUTH if 2 < straight < 6 else EAST]
        price_a, price_b = self.back.prices[steps[straight]], self.back.prices[steps[slanting]]
        rate = min(price_a / along, price_b / slant)
        near = self._total_at(a) + price_a - rate * along
        far = self._total_at(b) + price_b - rate * slant
        if not 0 < near - far < rate * width * width / max(slant, width):
            return least
        sine = (near - far) / (rate * width)
        cosine = sqrt(1 - sine * sine)
        if not near + rate * along * cosine < least:
            return least
        self.first, self.second, self.aside = a, b, 4 + slanting - straight
        self.share = min(along * sine / (width * cosine), 1.0)
        return near + rate * along * cosine

    def _choose_parents(self, level: IntList) -> int:
        for at in range(self.count):
            if at % 16384 == 0:
                self.watch.poll()
            node = self.nodes[at] if self.is_sparse else at
            if self._total_at(node) == INF:
                self.parents[node] = -1
            elif self.parents[node] != UNKNOWN:
                continue
            elif self._look_at(node):
                is_second = self.share > 0.5
                self.parents[node] = self.second if is_second else self.first
                if self.has_rivals:
                    self.origins[node].other = self.first if is_second else self.second
                    self.origins[node].share = min(self.share, 1 - self.share)
            else:
                self.parents[node] = LEVEL
                level.append(node)
        return 0

    def _cross_levels(self, level: "NDArray[np.intc]", queue: IntList) -> None:
        """Where steps add nothing, flood from cells with parents, then from the best ways in."""
        array = np.empty(level.shape[0])
        excess = array
        with cython.nogil:
            for at in range(level.shape[0]):
                if at % 16384 == 0:
                    self.watch.poll()
                self._join_level(level[at], queue)
                self._look_at(level[at])
                excess[at] = self.excess
        entries = np.flatnonzero(array < INF)
        nodes = np.asarray(level)[entries[array[entries].argsort(kind="stable")]]
        with cython.nogil:
            for at in range(nodes.shape[0]):
                if self.parents[nodes[at]] == LEVEL:
                    self._look_at(nodes[at])
                    self.parents[nodes[at]] = self.first
                    self._flood(nodes[at], queue)

    def _join_level(self, node: int, queue: IntList) -> int:
        here = self._total_at(node)
        for step in range(self.back.list_steps(node) if self.parents[node] == LEVEL else 0):
            tail = self.back.heads[step]
            is_level = self._total_at(tail) == here and _is_lost(self.back.prices[step], here)
            if is_level and self.parents[tail] != LEVEL:
                return self._flood(tail, queue)
        return 0

    def _flood(self, node: int, queue: IntList) -> int:
        here, at, queue.size = self._total_at(node), 0, 0
        queue.append(node)
        while at < queue.size:
            if at % 16384 == 16383:
                self.watch.poll()
            node, at = queue.items[at], at + 1
            for step in range(self.onward.list_steps(node)):
                head = self.onward.heads[step]
                is_level = self._total_at(head) == here and self.parents[head] == LEVEL
                if is_level and _is_lost(self.onward.prices[step], here):
                    self.parents[head] = node
                    queue.append(head)
        return 0

    def _hold_votes(self, node: int, stack: IntList) -> int:
        """Decide the node's root, and before that the roots of the cells that it comes from."""
        if self.origins[node].root == UNKNOWN and self._total_at(node) < INF:
            stack.append(node)
        while stack.size:
            node = stack.items[stack.size - 1]
            parent, other = self.parents[node], self.origins[node].other
            if parent < 0:
                self.origins[node].root, self.origins[node].share = node, 1.0
            elif self.origins[parent].root == UNKNOWN:
                stack.append(parent)
                continue
            elif other != UNKNOWN and self.origins[other].root == UNKNOWN:
                stack.append(other)
                continue
            else:
                self._vote(node, parent, other if other != UNKNOWN else parent)
            stack.size -= 1
            self.watch.done += 1
            if self.watch.done % 65536 == 0:
                self.watch.poll()
        return 0

    def _vote(self, node: int, parent: int, other: int) -> None:
        share = self.origins[node].share
        margin, rival = (1 - share) * self.origins[parent].share, share * self.origins[other].share
        margin += rival if self.origins[other].root == self.origins[parent].root else -rival
        self.parents[node] = other if margin < 0 else parent
        self.origins[node].root = self.origins[self.parents[node]].root
        self.origins[node].share = max(fabs(margin), 1e-20)


def _is_lost(price: float, total: float) -> bool:
    """Whether rounding may take all of the price, or of a wedge beside its step."""
    return price <= 1e-15 * fabs(total)
