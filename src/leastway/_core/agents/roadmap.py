"""A map as agents see it: its open nodes, numbered afresh, and one arc to each neighbour."""

import cython
import numpy as np

from leastway._core.base.pages import in_huge_pages, lazy_zeros

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch
    from leastway._core.grid.lattice import Lattice
    from leastway._core.search.neighbors import Neighbors


class Roadmap:
    """It never changes. `nodes` has the map's node for each of its own, and `numbers` the reverse,
    with -1 for a wall. The arcs out of node n lie from `first_out[n]` up to the next node's.

    Searches go by `weights`: the `prices` in a typical `unit`, and kept above 0. A roadmap that
    `is_even` has one price and stores neither, and each weight is 1.

    A resource is what only one agent may hold in a tick: a node, or a crossing, which is the point
    where diagonals meet. Those are numbered from `size` up to `resources`. `full_degree` is
    that of a cell with all its diagonals, and -1 on a map that has none, or on which a link makes
    up that number for some cell.
    """

    if not cython.compiled:  # these are in the .pxd
        degree: "Callable[[int], int]"
        weight: "Callable[[int], float]"
        crossing: "Callable[[int], int]"
        arc_between: "Callable[[int, int], int]"
        crossing_between: "Callable[[int, int], int]"

    def __init__(
        self,
        steps: Neighbors,
        is_open: NDArray[np.uint8],
        exits: NDArray[np.intc],
        two_way: bool,
        diagonals: Lattice | None,
        stride: int,
        check_size: "Callable[[int], object]",
    ) -> None:
        """`exits` are walls that can be left, though not entered; they are numbered last, from
        `first_exit`. `diagonals` is the lattice of a grid that has some. `stride` is that of a 2-D
        grid with no steps but the straight four, and otherwise 0. `check_size` is told the number
        of steps before they are stored, and must raise if an int cannot count them. On a large map
        it is first told a low estimate."""
        lister = cython.declare(Neighbors, steps)
        watch = cython.declare(Watch, Watch())
        if len(is_open) > 2**24:  # counting them all would make a refusal slow
            sample = np.random.default_rng(0).integers(len(is_open), size=2**16, dtype=np.intc)
            sampled = self._count_steps(lister, sample[np.asarray(is_open)[sample] != 0], watch)
            check_size(sampled * len(is_open) // len(sample) * 9 // 10)
        nodes = np.concatenate([np.flatnonzero(is_open), exits], dtype=np.intc)
        numbers = np.full(len(is_open), -1, np.intc)
        numbers[nodes] = np.arange(len(nodes), dtype=np.intc)
        self.nodes, self.numbers, self.size, self.resources = nodes, numbers, len(nodes), len(nodes)
        self.first_exit = len(nodes) - len(exits)
        self.two_way, self.stride = two_way and not len(exits), stride
        with cython.nogil:
            most = self._count_steps(lister, self.nodes, watch)
        check_size(most)
        self.first_out, self.heads = (
            in_huge_pages(self.size + 1, np.intc),
            in_huge_pages(most, np.intc),
        )
        self.prices = np.empty(most)
        scratch = cython.declare(cython.int[::1], np.full(self.size, -1, np.intc))
        with cython.nogil:
            count = self._list_arcs(lister, scratch, watch)
        self.heads, self.prices = self.heads[:count], self.prices[:count]
        self._weigh()

        self.first_in, self.tails, self.weights_in = self.first_out, self.heads, self.weights
        if not (self.is_even and self.two_way):
            self.first_in, self.tails = np.zeros(self.size + 2, np.intc), np.empty(count, np.intc)
            self.weights_in = np.empty_like(self.weights)
            with cython.nogil:
                self._transpose()

        self.has_crossings, self.full_degree = diagonals is not None, -1
        self.crossings = in_huge_pages(count * self.has_crossings, np.intc)
        if diagonals is not None:
            lattice = cython.declare(Lattice, diagonals)
            self.full_degree = 26 if lattice.ndim == 3 else 8
            scratch = lazy_zeros(len(is_open) * (4 if lattice.ndim == 3 else 1), np.intc)
            with cython.nogil:
                self._number_crossings(lattice, scratch)

    def _count_steps(self, steps: Neighbors, nodes: NDArray[np.intc], watch: Watch) -> int:
        count = cython.declare(cython.Py_ssize_t, 0)
        for node in range(nodes.shape[0]):
            count += steps.list_steps(nodes[node])
            if node & 0xFFFF == 0xFFFF:
                watch.poll()
        return count

    def _list_arcs(self, steps: Neighbors, slots: NDArray[np.intc], watch: Watch) -> int:
        """Of parallel steps only the cheapest is kept. `slots` has the last arc into each node."""
        count = self.most_arcs = 0
        for node in range(self.size):
            tail = self.nodes[node]
            for step in range(
                steps.list_steps(tail) if node < self.first_exit else steps.list_exits(tail, 1)
            ):
                head, price = self.numbers[steps.heads[step]], steps.prices[step]
                if head == node or price == INF:
                    continue
                if slots[head] >= self.first_out[node]:
                    self.prices[slots[head]] = min(price, self.prices[slots[head]])
                else:
                    self.heads[count], self.prices[count], slots[head] = head, price, count
                    count += 1
            self.first_out[node + 1] = count
            self.most_arcs = max(self.most_arcs, count - self.first_out[node])
            if node & 0xFFFF == 0xFFFF:
                watch.poll()
        return count

    def _weigh(self) -> None:
        prices = np.asarray(self.prices)
        self.wait_price = prices.min() if len(prices) else 0.0
        self.is_even = prices.max(initial=0) <= self.wait_price * (1 + 1e-14)
        if self.is_even:
            self.unit = self.wait_price
            self.prices, self.weights, self.wait_weight = np.empty(0), np.empty(0, np.float32), 1
            return
        positive = prices if self.wait_price else prices[prices > 0]
        self.unit = unit = np.median(positive[:: 1 + len(positive) // 999])
        least = max(positive.min() / unit * 1e-7, 1e-20)
        weights = in_huge_pages(len(prices), np.float32)
        np.divide(prices.clip(None, 1e20 * unit), unit, out=weights, casting="same_kind")
        self.weights = np.maximum(weights, least, out=weights, casting="same_kind")
        self.wait_weight = weights.min()

    def _transpose(self) -> None:
        """A counting sort. Counts start two places up, and end one place up as the cursors."""
        for arc in range(self.first_out[self.size]):
            self.first_in[self.heads[arc] + 2] += 1
        for node in range(self.size):
            self.first_in[node + 2] += self.first_in[node + 1]
        for node in range(self.size):
            for arc in range(self.first_out[node], self.first_out[node + 1]):
                slot = self.first_in[self.heads[arc] + 1]
                self.first_in[self.heads[arc] + 1] = slot + 1
                self.tails[slot] = node
                if not self.is_even:
                    self.weights_in[slot] = self.weights[arc]

    def _number_crossings(self, lattice: Lattice, numbers: NDArray[np.intc]) -> None:
        """Diagonals cross if they span the same square or cube. That is known by its first corner,
        and in 3-D by the axes that it spans."""
        a, b = [0, 0, 0], [0, 0, 0]
        for node in range(self.size):
            for arc in range(self.first_out[node], self.first_out[node + 1]):
                a[0], a[1], a[2] = lattice.locate(self.nodes[node])
                b[0], b[1], b[2] = lattice.locate(self.nodes[self.heads[arc]])
                axes = 0
                for axis in range(3):
                    gap = max(a[axis] - b[axis], b[axis] - a[axis])
                    if gap <= 1:
                        a[axis] = min(a[axis], b[axis])
                    elif lattice.wrap[axis] and gap == lattice.extent[axis] - 1:
                        a[axis] = gap
                    else:  # a link
                        if self.degree(node) == self.full_degree:
                            self.full_degree = -1
                        axes = 0
                        break
                    axes |= (gap > 0) << axis
                self.crossings[arc] = -1
                if axes & (axes - 1):
                    slot = lattice.node_at(a[0], a[1], a[2])
                    if lattice.ndim == 3:
                        slot = 4 * slot + (0 if axes == 3 else axes - 4)
                    if not numbers[slot]:
                        numbers[slot] = self.resources
                        self.resources += 1
                    self.crossings[arc] = numbers[slot]
