"""The block sweep: Dijkstra or A* with blocks of cells in the queue, in place of single cells.

A block is queued when one of its cells is lowered from outside. Its key is the least total of
those cells, plus the estimate if there is one. A visit settles the whole block, and it may come up
again. No total ever falls below Dijkstra's, and a cell's is final once it is no higher than the
least key, less its estimate. The totals so do not depend on the order of the visits.
"""

from typing import Any

import cython
import numpy as np

from leastway._core.base.pages import lazy_zeros

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.codes import FOUND, LIMIT, PAUSED, UNREACHABLE
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import EFFORT_PER_LOOK, Watch
    from leastway._core.blocks.estimates import Estimates
    from leastway._core.blocks.kernel import ESTIMATE_WEIGHT, encoded
    from leastway._core.blocks.tiling import Tiling
    from leastway._core.blocks.visit import Visitor
    from leastway._core.grid.terrain import Terrain
    from leastway._core.queues.heap import Heap

BLOCK_STATE = np.dtype(
    [
        ("key", np.float64),
        ("last_goal", np.intc),
        ("dirty", np.uint16, 3),
        ("is_touched", np.uint8),
        ("has_totals", np.uint8),
    ],
    align=True,
)
NO_TOTALS = np.empty(0, np.uint64)


class BlockSweep:
    """A sweep is `begin`, perhaps `guide`, `arrive` and `add_goal` as often as needed, then `run`.

    A block is in the queue while it has dirty lines. `goals` holds pairs of a node and the end of
    the pair before it with the same home; a block's `last_goal` is such an end too, or 0.
    """

    if not cython.compiled:
        total_at: "Callable[[int], float]"  # in the .pxd

    def __init__(self, terrain: Terrain, watch: Watch) -> None:
        self.terrain, self.watch = terrain, watch
        self.lattice = self.terrain.lattice
        self.tiling = Tiling(self.lattice)
        self.totals = self.total_array = lazy_zeros(
            self.terrain.size, np.uint64, False, self.watch.is_sliced
        )
        self.blocks = lazy_zeros(self.tiling.count, BLOCK_STATE, False, self.watch.is_sliced)
        self.visitor = Visitor(terrain, self.tiling, self.total_array)
        self.queue, self.touched, self.goals = Heap(), IntList(), IntList()
        self.spare_parents: NDArray[np.intc] | None = None  # by node, for sparse fields
        self.estimates: Estimates = None  # type: ignore[assignment]

    def begin(self, backward: bool, max_cost: float) -> int:
        """It goes on from no cell that costs more than `max_cost`."""
        self.clear(False)
        if self.lacks_totals:
            self._make_totals()
        self.queue.size = self.goals.size = self.visits = 0
        self.max_cost = self.max_key = max_cost
        self.best, self.nearest_goal = INF, -1
        self.is_guided = False
        return self.visitor.begin(backward, max_cost)

    def clear(self, may_pause: bool) -> bool:
        """Undo the last sweep. False if it has paused first."""
        while self.touched.size:
            if may_pause and self.watch.must_pause(0, 1):
                return False
            self._clear(self.touched.items[self.touched.size - 1])
            self.touched.size -= 1
            if self.touched.size % 4096 == 4095:
                self.watch.poll()
        return True

    def take_totals(self) -> "NDArray[np.uint64]":
        """The caller may keep them, and change them once this sweep has run."""
        self.lacks_totals = True
        return self.total_array

    def let_go(self) -> None:
        """Of totals that were taken, so that they are freed with whatever took them."""
        self.visitor.totals = self.totals = self.total_array = NO_TOTALS
        self.spare_parents = None

    def _make_totals(self) -> int:
        self.totals = self.total_array = lazy_zeros(
            self.terrain.size, np.uint64, False, self.watch.is_sliced
        )
        self.visitor.totals = self.totals
        self.lacks_totals = False
        return 0

    def guide(self, estimates: Estimates, max_key: float) -> int:
        """The estimates have been aimed, and are never too high. They need not be consistent."""
        if self.estimates is not estimates:
            self._adopt(estimates)
        self.is_guided, self.max_key = True, max_key
        return 0

    def add_goal(self, node: int) -> int:
        """`run` ends when it has proved one of the goals the nearest."""
        home = self.tiling.home_of(node)
        self._touch(home, False)
        self.goals.append(node)
        self.goals.append(self.blocks[home].last_goal)
        self.blocks[home].last_goal = self.goals.size
        self._compare_goal(node)
        return 0

    def arrive(self, node: int, total: float) -> int:
        """Come to a free node at this cost: as a source, by a link, or across a seam."""
        if total >= self.total_at(node):
            return 0
        self._touch(self.tiling.home_of(node), True)
        self.totals[node] = encoded(total)
        if total > self.max_cost:
            self.visitor.block.was_cut_off = True
            return 0
        key = total
        if self.is_guided:
            key += ESTIMATE_WEIGHT * self.estimates.heuristic.estimate(node)
        place, pitch = self.lattice.locate(node), self.tiling.pitch
        cell, first, last = [place[0], place[1], place[2]], [0, 0, 0], [0, 0, 0]
        for axis in range(3):
            first[axis] = self.tiling.index_of(axis, max(cell[axis] - 1, 0))
            last[axis] = self.tiling.index_of(axis, cell[axis])
        dirty = [0, 0, 0]
        for layer in range(first[0], last[0] + 1):
            for row in range(first[1], last[1] + 1):
                for col in range(first[2], last[2] + 1):
                    dirty[0] = 1 << (cell[0] - layer * pitch)
                    dirty[1] = 1 << (cell[1] - row * pitch)
                    dirty[2] = 1 << (cell[2] - col * pitch)
                    block = layer * self.tiling.strides[0] + row * self.tiling.strides[1] + col
                    self.enqueue(block, key, dirty)
        return 0

    def run(self, awaited: int, most_reached: int) -> int:
        """FOUND once a goal is proved the nearest, or the `awaited` node's total is final; 0 is
        no node. UNREACHABLE if the queue runs empty first. LIMIT if time runs out, or more than so
        many cells are reached; it may then be run again, as after PAUSED."""
        while self.least_key() < min(self.best, self.total_at(awaited)):
            if self.visitor.reached > most_reached:
                return LIMIT
            if self.visits % 64 == 63:
                self.watch.done = self.visitor.reached
                if self.watch.poll():
                    return LIMIT
            if self.watch.must_pause(self.tiling.side * self.tiling.face_size, EFFORT_PER_LOOK):
                return PAUSED
            reached = self.visitor.reached
            self._step()
            self.watch.spent += self.visitor.reached - reached
        return FOUND if min(self.best, self.total_at(awaited)) < INF else UNREACHABLE

    def least_key(self) -> float:
        # A block whose key was lowered has several entries; the first one to come out cleaned it.
        while self.queue.size:
            block = self.queue.nodes[0]
            if self.blocks[block].dirty[2] and self.blocks[block].key == self.queue.keys[0]:
                return self.queue.keys[0]
            self.queue.pop()
        return INF

    def take_block(self, dirty: Any) -> int:
        """The block of `least_key`, which must have been asked. Its dirty lines go to `dirty`."""
        block = self.queue.pop()
        for axis in range(3):
            dirty[axis], self.blocks[block].dirty[axis] = self.blocks[block].dirty[axis], 0
        self.visits += 1
        return block

    def hear_calls(self, visitor: Visitor) -> int:
        for at in range(visitor.call_count):
            self.enqueue(visitor.calls[at].target, visitor.calls[at].key, visitor.calls[at].dirty)
        visitor.call_count = 0
        return 0

    def enqueue(self, block: int, key: float, dirty: Any) -> int:
        if key > self.max_key or key == INF:
            self.visitor.block.was_cut_off |= key < INF
            return 0
        if not self.blocks[block].dirty[2] or key < self.blocks[block].key:
            self._touch(block, True)
            self.queue.push(key, block)
            self.blocks[block].key = key
        for axis in range(3):
            self.blocks[block].dirty[axis] |= dirty[axis]
        return 0

    def _step(self) -> int:
        dirty = [0, 0, 0]
        block = self.take_block(dirty)
        if self.least_key() < INF:
            self.visitor.prefetch(self.queue.nodes[0])
        if self.is_guided:
            self.visitor.visit(block, dirty, self.estimates)
        else:
            self.visitor.visit(block, dirty, None)
        self.hear_calls(self.visitor)
        for at in range(self.visitor.arrival_count):
            self.arrive(self.visitor.arrivals[at].target, self.visitor.arrivals[at].key)
        self.visitor.arrival_count = 0
        end = self.blocks[block].last_goal
        while end:
            goal, end = self.goals.items[end - 2], self.goals.items[end - 1]
            self._compare_goal(goal)
        return 0

    def _compare_goal(self, goal: int) -> None:
        total = self.total_at(goal)
        if self.max_cost < total < INF:
            self.visitor.block.was_cut_off = True
        elif total < self.best:
            self.best, self.nearest_goal = total, goal

    def _touch(self, block: int, has_totals: bool) -> int:
        if not self.blocks[block].is_touched:
            self.touched.append(block)
            self.blocks[block].is_touched = True
        self.blocks[block].has_totals |= has_totals
        return 0

    def _clear(self, block: int) -> None:
        if self.blocks[block].has_totals and not self.lacks_totals:
            self.visitor.clear(block)
        self.blocks[block].last_goal = 0
        self.blocks[block].is_touched = self.blocks[block].has_totals = False
        self.blocks[block].dirty[0] = self.blocks[block].dirty[1] = self.blocks[block].dirty[2] = 0

    def _adopt(self, estimates: Estimates) -> int:
        self.estimates = estimates  # counting the reference takes the GIL
        return 0
