"""Ranks a graph's nodes by nested dissection, so that contraction adds few arcs for any weights.

Chains and dead ends go lowest, and hubs highest. The rest is cut into cells, each separator ranking
above the cells that it parts, until they are small enough to rank by least degree.
"""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import lowest_bit
    from leastway._core.base.watch import Watch
    from leastway._core.customizable.separators import Cutter

    SMALL_CELL = 64  # a bit for each node fits in a word

HUB_DEGREE = 64
LARGE_SHARE = 8  # a cell is large if it holds one node in so many
LEAST_SHARE = 100  # a round of peeling must take one node in so many, or it is the last


class Dissection:
    """Call `run`. Arcs count in both directions, and their weights not at all.

    A node's neighbours are `degrees[node]` of `heads`, from `first[node]` on. The nodes of a cell
    lie together in `order`, within the ranks that they will get.
    """

    def __init__(self, first_out: NDArray[np.intc], heads: NDArray[np.intc], watch: Watch) -> None:
        self.size, self.watch = len(first_out) - 1, watch
        self.first = np.zeros(self.size + 2, np.intp)
        self.heads, self.degrees = np.empty(2 * len(heads), np.intc), np.empty(self.size, np.intc)
        self.order, self.pending = np.arange(self.size, dtype=np.intc), np.empty(self.size, np.intc)
        self.ranks = np.full(self.size, -1, np.intc)
        self.places = np.empty(self.size, np.intc)
        self.marks, self.mark = np.zeros(self.size, np.longlong), 0
        self.inner, self.outer = (
            np.empty(SMALL_CELL, np.ulonglong),
            np.empty(SMALL_CELL, np.ulonglong),
        )
        self.cells = IntList()
        self.triangles = 0.0
        self._list_neighbours(first_out, heads)

    def run(self, most_triangles: float, most_work: int) -> NDArray[np.intc] | None:
        """Each node's rank; None as soon as the order proves too poor, or too slow to find."""
        with cython.nogil:
            start = self._peel()
            end = self._raise_hubs(start)
            self._count_clique(self.size - end, 0)
            arc_count = 0
            for at in range(start, end):
                arc_count += self.degrees[self.order[at]]
        if self.triangles > most_triangles or max(arc_count, 2 * self.size) >= 2**31 - 2:
            return None
        self.cutter = Cutter(end - start, arc_count, self.watch)
        widest = int((most_triangles / 3) ** (1.0 / 3.0))
        with cython.nogil:
            self._split(start, end)
            # Large cells come first, and soon show if there are no small separators. They get a
            # part of the triangles only, so that an order seldom fails when it is nearly made.
            at = 0
            while at < self.cells.size:
                cell, cell_end = self.cells.items[at], self.cells.items[at + 1]
                share = 0.5 if (cell_end - cell) * LARGE_SHARE > end - start else 1.0
                if not self._dissect(cell, cell_end, widest):
                    break
                if self.triangles > share * most_triangles or self.cutter.work > most_work:
                    break
                at += 2
        return np.asarray(self.ranks) if at == self.cells.size else None

    def _list_neighbours(self, first_out: NDArray[np.intc], heads: NDArray[np.intc]) -> None:
        with cython.nogil:
            for node in range(self.size):
                self.first[node + 2] += first_out[node + 1] - first_out[node]
                for arc in range(first_out[node], first_out[node + 1]):
                    self.first[heads[arc] + 2] += 1
            for node in range(self.size):
                self.degrees[node] = self.first[node + 2]
                self.first[node + 2] += self.first[node + 1]
            for node in range(self.size):
                for arc in range(first_out[node], first_out[node + 1]):
                    self._add_neighbour(node, heads[arc])
                    self._add_neighbour(heads[arc], node)
                if node & 4095 == 0:
                    self.watch.poll()

    def _add_neighbour(self, node: int, head: int) -> None:
        self.heads[self.first[node + 1]] = head
        self.first[node + 1] += 1

    def _peel(self) -> int:
        """Contract nodes with two neighbours or fewer, and return how many. A round takes no two
        that are neighbours, so a chain halves each time and a search climbs it in few steps."""
        start, is_worthwhile = 0, True
        while True:
            for at in range(start, self.size):
                self._tidy(self.order[at])
                if at & 4095 == 0:
                    self.watch.poll()
            if not is_worthwhile:
                return start
            self.mark += 1
            end, left = start, 0
            for at in range(start, self.size):
                node = self.order[at]
                if self.degrees[node] <= 2 and self.marks[node] != self.mark:
                    self.ranks[node] = end
                    end += 1
                    for arc in range(self.first[node], self.first[node] + self.degrees[node]):
                        self.marks[self.heads[arc]] = self.mark
                else:
                    self.pending[left] = node
                    left += 1
            for at in range(left):
                self.order[end + at] = self.pending[at]
            start, is_worthwhile = end, (end - start) * LEAST_SHARE > left

    def _tidy(self, node: int) -> None:
        """Drop loops and repeats, and put what lies beyond a contracted neighbour in its place."""
        self.mark += 1
        self.marks[node] = self.mark
        end = self.first[node]
        for arc in range(self.first[node], self.first[node] + self.degrees[node]):
            head = self.heads[arc]
            if self.ranks[head] >= 0:
                one, last = self.first[head], self.first[head] + self.degrees[head] - 1
                head = self.heads[one] if self.heads[one] != node else self.heads[last]
            if self.marks[head] != self.mark:
                self.marks[head], self.heads[end] = self.mark, head
                end += 1
        self.degrees[node] = end - self.first[node]

    def _raise_hubs(self, start: int) -> int:
        """A hub would bring all nodes within a few hops. Returns the lowest rank given."""
        end, kept = self.size, start
        for at in range(start, self.size):
            node = self.order[at]
            if self.degrees[node] > HUB_DEGREE:
                end -= 1
                self.ranks[node] = end
            else:
                self.order[kept] = node
                kept += 1
        return end

    def _split(self, start: int, end: int) -> int:
        """Make a cell of each connected part of the nodes here that have no rank yet.

        Each is left in breadth-first order, so its last node lies at its rim.
        """
        count = 0
        for at in range(start, end):
            if self.ranks[self.order[at]] < 0:
                self.pending[count] = self.order[at]
                self.places[self.order[at]] = -1
                count += 1
        end = start
        for seed in range(count):
            if self.places[self.pending[seed]] >= 0:
                continue
            start = at = end
            self.order[end], self.places[self.pending[seed]] = self.pending[seed], 0
            end += 1
            while at < end:
                node = self.order[at]
                at += 1
                for arc in range(self.first[node], self.first[node] + self.degrees[node]):
                    head = self.heads[arc]
                    if self.ranks[head] < 0 and self.places[head] < 0:
                        self.order[end], self.places[head] = head, end - start
                        end += 1
            self.cells.append(start)
            self.cells.append(end)
        return 0

    def _dissect(self, start: int, end: int, widest: int) -> int:
        """0 if the cell has no separator of at most `widest` nodes."""
        if start >> 10 != end >> 10:
            self.watch.poll()
        if end - start <= SMALL_CELL:
            self._rank_by_degree(start, end - start)
            return 1
        self.mark += 1
        count = border = 0
        for at in range(start, end):
            node = self.order[at]
            for arc in range(self.first[node], self.first[node] + self.degrees[node]):
                head = self.heads[arc]
                if self.ranks[head] < 0:
                    self.cutter.heads[count] = self.places[head]
                    count += 1
                elif self.marks[head] != self.mark:
                    self.marks[head] = self.mark
                    border += 1
            self.cutter.first[at - start + 1] = count
        width = self.cutter.separate(end - start, widest)
        if not width:
            return 0
        for at in range(width):
            self.ranks[self.order[start + self.cutter.separator[at]]] = end - 1 - at
        self._count_clique(width, border)
        self._split(start, end)
        return 1

    def _count_clique(self, width: float, border: float) -> None:
        """A separator's nodes end up joined to each other, and to the border of their cell."""
        self.triangles += width * (width * width / 3 + width * border + border * border) / 2

    def _rank_by_degree(self, start: int, size: int) -> None:
        """Contract the node with the fewest neighbours, again and again. They are sets of bits:
        `inner` for the cell, and `outer` for its border, where several may have to share one."""
        self.mark += 1
        one, left, border = 1, 0, 0
        for at in range(size):
            node, inner, outer = self.order[start + at], 0, 0
            for arc in range(self.first[node], self.first[node] + self.degrees[node]):
                head = self.heads[arc]
                if self.ranks[head] < 0:
                    inner |= one << self.places[head]
                    continue
                if self.marks[head] != self.mark:
                    self.marks[head], self.places[head] = self.mark, border & 63
                    border += 1
                outer |= one << self.places[head]
            self.inner[at], self.outer[at] = inner, outer
            self.pending[at] = _count_bits(inner) + _count_bits(outer)
            left |= one << at
        for rank in range(start, start + size):
            least, others = lowest_bit(left), left
            while others:
                at = lowest_bit(others)
                others &= others - 1
                if self.pending[at] < self.pending[least]:
                    least = at
            self.ranks[self.order[start + least]] = rank
            left ^= one << least
            others = self.inner[least]
            while others:
                at = lowest_bit(others)
                others &= others - 1
                self.inner[at] = (self.inner[at] | self.inner[least]) & left & ~(one << at)
                self.outer[at] |= self.outer[least]
                self.pending[at] = _count_bits(self.inner[at]) + _count_bits(self.outer[at])


def _count_bits(word: int) -> int:
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count
