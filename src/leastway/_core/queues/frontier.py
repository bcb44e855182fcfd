"""The open list: a ring of narrow buckets, with a heap behind it for what does not fit.

On grids and roads a step raises the key by little, so an entry goes into a bucket in constant
time and is sorted only among the few that share it. Keys too far ahead, and crowded buckets,
spill into the heap. The order is exact for any keys; the bucket width decides only the speed.
"""

import cython
import numpy as np

from leastway._core.base.lists import doubled

if not cython.compiled:
    from leastway._core.base.machine import INF, lowest_bit
    from leastway._core.queues.heap import Heap

    RING, LONGEST_SHIFT = 4096, 24

ENTRY = np.dtype([("key", np.float64), ("node", np.intc), ("next", np.intc)])
LAST_BUCKET = 2.0**52  # beyond this a double no longer counts buckets one by one


class Frontier:
    """Among equal keys the newest comes first, which in A* is the one with the larger g.

    `near` holds the current bucket, largest key first. `pool` holds the later buckets as linked
    lists. Bit b of `filled` says that bucket b has entries; `filled_words` sums those words up.
    """

    def __init__(self) -> None:
        self.near = np.empty(64, ENTRY)
        self.pool = np.empty(256, ENTRY)
        self.first = np.full(RING, -1, np.intc)
        self.filled = [0] * 64
        self.filled_words = 0
        self.heap = Heap()
        self.reset(1.0)

    def reset(self, width: float) -> None:
        while self.filled_words:
            word = lowest_bit(self.filled_words)
            self._take_bucket(64 * word + lowest_bit(self.filled[word]))
        self.buckets_per_unit = 1 / width if width > 1e-300 else 1.0
        self.current = 0
        self.near_size = 0
        self.pool_size = 0
        self.spare = -1
        self.heap.size = 0
        self.key = 0.0

    def push(self, key: float, node: int) -> int:
        """Add an entry; `key` must not be negative or NaN."""
        position = key * self.buckets_per_unit
        if position < self.current + 1:
            return self._place(key, node)
        if position >= self.current + RING:
            return self.heap.push(key, node)
        entry = self.spare
        if entry >= 0:
            self.spare = self.pool[entry].next
        else:
            if self.pool_size == self.pool.shape[0]:
                self._grow_pool()
            entry = self.pool_size
            self.pool_size += 1
        bucket = cython.cast(cython.longlong, position) & (RING - 1)
        self.pool[entry].key = key
        self.pool[entry].node = node
        self.pool[entry].next = self.first[bucket]
        self.first[bucket] = entry
        one = 1
        self.filled[bucket >> 6] |= one << (bucket & 63)
        self.filled_words |= one << (bucket >> 6)
        return 0

    def pop(self) -> int:
        """The node with the least key, which is left in `key`; -1 if there is none."""
        if self.near_size == 0:
            self._advance()
        top = self.near_size - 1
        if self.heap.size and (top < 0 or self.heap.keys[0] < self.near[top].key):
            self.key = self.heap.keys[0]
            return self.heap.pop()
        if top < 0:
            return -1
        self.near_size = top
        self.key = self.near[top].key
        return self.near[top].node

    def _place(self, key: float, node: int) -> int:
        """Put an entry in its place in the current bucket."""
        hole = self.near_size
        if hole == self.near.shape[0]:
            self._grow_near()
        if hole >= LONGEST_SHIFT and self.near[hole - LONGEST_SHIFT].key < key:
            return self.heap.push(key, node)
        while hole > 0 and self.near[hole - 1].key < key:
            self.near[hole] = self.near[hole - 1]
            hole -= 1
        self.near[hole].key = key
        self.near[hole].node = node
        self.near_size += 1
        return 0

    def _advance(self) -> int:
        """Make the next bucket with entries the current one, unless the heap's turn is sooner."""
        following = self._next_filled() if self.filled_words else -1
        position = self.heap.keys[0] * self.buckets_per_unit if self.heap.size else INF
        if following < 0 or position < following:
            if self.current < position < LAST_BUCKET:
                self.current = cython.cast(cython.longlong, position)
            return 0
        self.current = following
        entry = self._reversed(self._take_bucket(following & (RING - 1)))
        while entry >= 0:
            self._place(self.pool[entry].key, self.pool[entry].node)
            later = self.pool[entry].next
            self.pool[entry].next = self.spare
            self.spare = entry
            entry = later
        return 0

    def _next_filled(self) -> int:
        """The number of the first bucket with entries. There must be one."""
        bucket = (self.current + 1) & (RING - 1)
        word = bucket >> 6
        rest = self.filled[word] >> (bucket & 63)
        if rest:
            return self.current + 1 + lowest_bit(rest)
        rest = self.filled_words >> word >> 1
        word = word + 1 + lowest_bit(rest) if rest else lowest_bit(self.filled_words)
        return (
            self.current + 1 + ((64 * word + lowest_bit(self.filled[word]) - bucket) & (RING - 1))
        )

    def _take_bucket(self, bucket: int) -> int:
        entry = self.first[bucket]
        self.first[bucket] = -1
        one = 1
        self.filled[bucket >> 6] ^= one << (bucket & 63)
        emptied = self.filled[bucket >> 6] == 0
        self.filled_words ^= emptied << (bucket >> 6)
        return entry

    def _reversed(self, entry: int) -> int:
        """Turn a bucket's list round, so that its oldest entry comes first."""
        previous = -1
        while entry >= 0:
            later = self.pool[entry].next
            self.pool[entry].next = previous
            previous = entry
            entry = later
        return previous

    def _grow_pool(self) -> int:
        self.pool = doubled(self.pool)
        return 0

    def _grow_near(self) -> int:
        self.near = doubled(self.near)
        return 0
