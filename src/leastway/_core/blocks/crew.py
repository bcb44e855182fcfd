"""Several threads on one block sweep.

They share its queue, and take a few blocks at a time under a lock. No two hold blocks that touch,
so none reads a cell that another writes.
"""

import cython
import numpy as np

if not cython.compiled:
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, acquire, free_lock, new_lock, release
    from leastway._core.base.watch import Watch
    from leastway._core.blocks.sweep import BlockSweep
    from leastway._core.blocks.visit import Visitor

    BATCH = 16


class Worker:
    """One thread's visitor, and the `count` blocks that it holds with their dirty lines."""

    blocks: list[int]
    dirty: list[list[int]]

    def __init__(self, sweep: BlockSweep, number: int) -> None:
        self.visitor = Visitor(sweep.terrain, sweep.tiling, sweep.total_array)
        self.number, self.count = number, 0


class Crew:
    """For a sweep with no goals that has its sources. `claims` has the number of the worker that
    holds each block, or 0, between margins. A thread joins those that are `busy` only while the
    queue has `least_share` entries for each."""

    def __init__(self, sweep: BlockSweep, least_share: int) -> None:
        self.sweep, self.least_share = sweep, least_share
        self.margin = self.sweep.tiling.strides[0] + self.sweep.tiling.strides[1] + 1
        self.claims = np.zeros(self.sweep.tiling.count + 2 * self.margin, np.intc)
        self.passed_over = IntList()
        self.hired = self.busy = self.reached = 0
        self.lock, self.never_free = new_lock(), new_lock()
        if not (self.lock and self.never_free):
            raise MemoryError
        acquire(self.never_free, 0)

    def __dealloc__(self) -> None:
        if self.never_free:
            release(self.never_free)
            free_lock(self.never_free)
        if self.lock:
            free_lock(self.lock)

    def serve(self, watch: Watch) -> None:
        """Work until the sweep is done. If one thread raises, the others must be made to."""
        self.hired += 1
        worker = Worker(self.sweep, self.hired)
        is_done = False
        with cython.nogil:
            worker.visitor.begin(self.sweep.visitor.is_backward, self.sweep.max_cost)
            while not is_done:
                watch.poll()
                self._take_lock()
                try:
                    self._hand_in(worker)
                    self._deal(worker)
                    is_done = not (self.busy or worker.visitor.arrival_count)
                finally:
                    release(self.lock)
                for at in range(worker.count):
                    if at + 1 < worker.count:
                        worker.visitor.prefetch(worker.blocks[at + 1])
                    worker.visitor.visit(worker.blocks[at], worker.dirty[at], None)
                if not (worker.count or is_done):
                    acquire(self.never_free, 100)

    def _take_lock(self) -> None:
        """It is held for far less time than it takes to wake a thread."""
        for _ in range(2000):
            if acquire(self.lock, 0):
                return
        acquire(self.lock, -1)

    def _hand_in(self, worker: Worker) -> int:
        for at in range(worker.count):
            self.claims[self.margin + worker.blocks[at]] = 0
        self.busy -= worker.count > 0
        self.reached += worker.visitor.reached
        worker.count = worker.visitor.reached = 0
        self.sweep.hear_calls(worker.visitor)
        kept = 0
        for at in range(worker.visitor.arrival_count):
            node = worker.visitor.arrivals[at].target
            if self._is_beside_another(self.sweep.tiling.home_of(node), worker.number):
                worker.visitor.arrivals[kept] = worker.visitor.arrivals[at]
                kept += 1
            else:
                self.sweep.arrive(node, worker.visitor.arrivals[at].key)
        worker.visitor.arrival_count = kept
        return 0

    def _deal(self, worker: Worker) -> int:
        """If no other thread is busy, it leaves the worker idle only when the queue is empty."""
        if self.sweep.queue.size < self.least_share * self.busy:
            return 0
        # A block taken long before its turn would only have to be visited again.
        share = 1 + min(self.sweep.queue.size // 16, BATCH - 1)
        self.passed_over.size = 0
        while (
            worker.count < share and self.passed_over.size < BATCH and self.sweep.least_key() < INF
        ):
            if self._is_beside_another(self.sweep.queue.nodes[0], worker.number):
                self.passed_over.append(self.sweep.queue.pop())
                continue
            block = self.sweep.take_block(worker.dirty[worker.count])
            self.claims[self.margin + block] = worker.number
            worker.blocks[worker.count] = block
            worker.count += 1
        for at in range(self.passed_over.size):
            block = self.passed_over.items[at]
            self.sweep.queue.push(self.sweep.blocks[block].key, block)
        self.busy += worker.count > 0
        return 0

    def _is_beside_another(self, block: int, number: int) -> bool:
        """At the edge of the grid it also looks at some blocks that are no neighbours."""
        layers = self.sweep.tiling.counts[0] > 1
        for layer in range(-layers, layers + 1):
            for row in range(-1, 2):
                middle = self.margin + block + layer * self.sweep.tiling.strides[0]
                middle += row * self.sweep.tiling.strides[1]
                for col in range(-1, 2):
                    if self.claims[middle + col] not in (0, number):
                        return True
        return False
