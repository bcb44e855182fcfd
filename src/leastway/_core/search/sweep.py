"""Dijkstra's algorithm for searches that cover much of the map.

The open list is a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan 1990) whose smallest buckets are
as wide as the cheapest step. The nodes of such a bucket cannot improve each other, so they need
no sorting (Dinitz 1978). Where steps may be free, a bucket holds one exact cost.

Buckets far narrower than the usual step hold an entry or two, and sorting down to them is slow.
The lowest few entries are then expanded together, in any order. One that is improved afterwards
is simply expanded again, and each batch settles at least its lowest entry for good.
"""

from typing import Any

import cython
import numpy as np

from leastway._core.base.lists import doubled
from leastway._core.search.neighbors import ARRIVAL

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, bits_of, highest_bit, lowest_bit
    from leastway._core.base.watch import Watch
    from leastway._core.search.neighbors import Neighbors, SweepState

    CHUNK, LEVELS, FEW, STRETCH = 128, 11, 32, 2**18


class Sweeper:
    """One thread's way to the costs between one node and many. Each kind of map has its own."""

    algorithm: int  # the number of its name, for `path.algorithm`
    expanded: int

    def settle(
        self, source: int, goals: IntList, backward: bool, max_cost: float, most_expanded: int
    ) -> bool:
        """Find the cost from an open node to each of some others, or back; where that is above
        `max_cost`, any such cost will do. False if it gave up."""
        raise NotImplementedError

    def cost_of(self, node: int) -> float:
        """That of one of the goals, or of a wall."""
        return INF

    def trace_back(self, node: int, trail: IntList) -> int:
        """Append the nodes from a goal that was reached, back to the source."""
        raise NotImplementedError


class RadixHeap:
    """For costs that never fall below the last one taken. An entry lies at the level of the
    highest 6-bit digit in which its rank differs from `current`, in the bucket of that digit.

    A bucket is a stack of chunks in `pool`. `top` is the place after its last entry; `below`
    is, for each chunk, the `top` that the bucket has without it, or else the next spare chunk.
    """

    def __init__(self) -> None:
        self.pool = np.empty(16 * CHUNK, ARRIVAL)
        self.below = np.empty(16, np.intp)
        self.top = [0] * 704  # 64 for each level
        self.filled = [0] * 11
        self.reset(0.0, 0.0)

    def reset(self, width: float, least: float) -> None:
        """No cost is below `least`."""
        for level in range(LEVELS):
            while self.filled[level]:
                self.top[64 * level + lowest_bit(self.filled[level])] = 0
                self.filled[level] &= self.filled[level] - 1
        # Adding 2 ** 52 rounds to whole buckets. The bits of a positive double rise with it.
        self.scale, self.bias = (1 / width, 2.0**52) if width > 1e-100 else (1.0, 0.0)
        self.bias -= least * self.scale
        self.current = bits_of(least * self.scale + self.bias)
        self.chunks, self.spare = 0, -1

    def push(self, cost: float, node: int, parent: int) -> int:
        rank = bits_of(cost * self.scale + self.bias)
        level = highest_bit((rank ^ self.current) | 1) // 6
        digit = (rank >> (6 * level)) & 63
        at = self.top[64 * level + digit]
        if at & (CHUNK - 1) == 0:
            one = 1
            self.filled[level] |= one << digit
            at = self._new_chunk(at)
        self.pool[at].cost = cost
        self.pool[at].node = node
        self.pool[at].parent = parent
        self.top[64 * level + digit] = at + 1
        return 0

    def take_chunk(self, few: int) -> int:
        """The end in `pool` of a chunk of the lowest entries, good until the next push; 0 if the
        heap is empty. They share one rank, or else are a whole bucket of at most `few`."""
        while self.filled[0] == 0:
            self.level = 1
            while self.level < LEVELS and self.filled[self.level] == 0:
                self.level += 1
            if self.level == LEVELS:
                return 0
            if end := self.take_bucket(few):
                return end
            self._spread(self.level)
        self.level = 0
        return self._take()

    def take_bucket(self, few: int) -> int:
        """Like `take_chunk`, but only the next bucket of the same level, and only if that small."""
        if self.filled[self.level] == 0:
            return 0
        last = self.top[64 * self.level + lowest_bit(self.filled[self.level])] - 1
        return self._take() if last % CHUNK < few and self.below[last // CHUNK] == 0 else 0

    def _take(self) -> int:
        bucket = 64 * self.level + lowest_bit(self.filled[self.level])
        end = self.top[bucket]
        self.top[bucket] = self._release(end)
        if self.top[bucket] == 0:
            self.filled[self.level] &= self.filled[self.level] - 1
        return end

    def _spread(self, level: int) -> int:
        """Move the lowest bucket of a level down to the levels below it, which are empty."""
        bucket = 64 * level + lowest_bit(self.filled[level])
        self.filled[level] &= self.filled[level] - 1
        least, end = INF, self.top[bucket]
        while end:
            for at in range((end - 1) & -CHUNK, end):
                least = min(least, self.pool[at].cost)
            end = self.below[(end - 1) // CHUNK]
        self.current = bits_of(least * self.scale + self.bias)
        end, self.top[bucket] = self.top[bucket], 0
        while end:
            for at in range((end - 1) & -CHUNK, end):
                self.push(self.pool[at].cost, self.pool[at].node, self.pool[at].parent)
            end = self._release(end)
        return 0

    def _new_chunk(self, old_top: int) -> int:
        chunk = self.spare
        if chunk >= 0:
            self.spare = self.below[chunk]
        else:
            if self.chunks == self.below.shape[0]:
                self._grow()
            chunk = self.chunks
            self.chunks += 1
        self.below[chunk] = old_top
        return chunk * CHUNK

    def _release(self, end: int) -> int:
        chunk = (end - 1) // CHUNK
        rest = self.below[chunk]
        self.below[chunk] = self.spare
        self.spare = chunk
        return rest

    def _grow(self) -> int:
        self.pool, self.below = doubled(self.pool), doubled(self.below)
        return 0


class Sweep(SweepState):
    """After `run`, each node that was settled has its cost in `costs`, and in `parents` the node
    before it (-1 for a source)."""

    def __init__(self, size: int, watch: Watch) -> None:
        SweepState.__init__(self, size, CHUNK)
        self.heap = RadixHeap()
        self.watch = watch
        self.lowest, self.highest = 0, size - 1  # the range of `costs` that is not all inf

    def begin(self, cheapest_step: float, typical_step: float, least: float) -> int:
        """No source starts at a cost below `least`."""
        while self.lowest <= self.highest:
            end = min(self.lowest + STRETCH, self.highest + 1)
            for node in range(self.lowest, end):
                self.costs[node] = INF
            self.lowest = end
            self.watch.poll()
        self.lowest, self.highest = self.costs.shape[0], -1
        self.expanded = self.next_poll = 0
        self.was_cut_off = False
        self.few = FEW if 256 * cheapest_step < typical_step else 0
        self.heap.reset(cheapest_step * (1 - 1e-6), least)
        return 0

    def add_source(self, node: int, cost: float, max_cost: float) -> int:
        if cost < self.costs[node]:
            self.costs[node] = self.improved[0].cost = cost
            self.improved[0].node, self.improved[0].parent = node, -1
            self._push_improved(1, max_cost)
        return 0

    def run(self, steps: Neighbors, goals: IntList, max_cost: float, most_expanded: int) -> bool:
        """Sweep until every goal is settled; with no goals, until nothing is left. False if it has
        expanded too many nodes before that."""
        waiting = 0
        while end := self.heap.take_chunk(self.few):
            self.batch_size = 0
            while end:
                self._add_to_batch(end)
                end = self.heap.take_bucket(self.few - self.batch_size)
            if self.batch_size == 0:
                continue
            while waiting < goals.size and self._is_passed(goals.items[waiting]):
                waiting += 1
                if waiting == goals.size:
                    return True
            if self.expanded > most_expanded:
                return False
            self._push_improved(steps.relax_batch(self), max_cost)
            self.expanded += self.batch_size
            if self.expanded >= self.next_poll:
                self.next_poll = self.expanded + 4096
                self.watch.done = self.expanded
                self.watch.poll()
        return True

    def trace_back(self, node: int, trail: IntList) -> int:
        while node >= 0:
            trail.append(node)
            node = self.parents[node]
        return 0

    def arrays(self) -> tuple[NDArray[np.float64], NDArray[Any], bool]:
        """`costs`, `parents` with -1 where not reached, and whether `max_cost` cut a step off."""
        with cython.nogil:
            for node in range(self.costs.shape[0]):
                if node % STRETCH == 0:
                    self.watch.poll()
                self.parents[node] = self.parents[node] if self.costs[node] < INF else -1
        return np.asarray(self.costs), np.asarray(self.parents), self.was_cut_off

    def _add_to_batch(self, end: int) -> None:
        """Batch a chunk's entries, less those since improved on. No branch could guess which."""
        count = self.batch_size
        for at in range((end - 1) & -CHUNK, end):
            is_current = self.heap.pool[at].cost <= self.costs[self.heap.pool[at].node]
            self.batch[count] = self.heap.pool[at]
            count += is_current
        self.batch_size = count

    def _is_passed(self, goal: int) -> bool:
        """Whether the whole batch ranks above the goal, whose entry has then been taken."""
        rank = self.costs[goal] * self.heap.scale + self.heap.bias
        at = 0
        while (
            at < self.batch_size and rank < self.batch[at].cost * self.heap.scale + self.heap.bias
        ):
            at += 1
        return at == self.batch_size

    def _push_improved(self, count: int, max_cost: float) -> int:
        lowest, highest = self.lowest, self.highest
        for at in range(count):
            node, cost = self.improved[at].node, self.improved[at].cost
            lowest, highest = min(lowest, node), max(highest, node)
            if cost <= max_cost:
                self.heap.push(cost, node, self.improved[at].parent)
            elif self.costs[node] > max_cost:
                self.costs[node] = INF
                self.was_cut_off = True
        self.lowest, self.highest = lowest, highest
        return 0


def spread_owners(parents: NDArray[np.intc], owners: NDArray[np.intc]) -> None:
    """Give each node with a parent the owner of its root. Only the roots have one at first."""
    with cython.nogil:
        for first in range(parents.shape[0]):
            node = first
            while owners[node] < 0 and parents[node] >= 0:
                node = parents[node]
            owner = owners[node]
            node = first
            while owners[node] < 0 and parents[node] >= 0:
                owners[node] = owner
                node = parents[node]
