"""A table of distances to each goal, filled outward only as far as agents ask."""

import cython
import numpy as np

from leastway._core.agents.records import record
from leastway._core.base.pages import lazy_zeros, sparse_copy

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.agents.floats import farther, float_bits
    from leastway._core.agents.roadmap import Roadmap
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch


AT_GOAL = 1e-30  # since 0 stands for a node that has not been reached
ROW = record("first count room", radius=np.float32)
if not cython.compiled:
    NEAR, FAR, KEPT = 1, 2, 3


class Distances:
    """Each of `capacity` rows has a value for each node, which is final if it is within the row's
    radius. The nodes that its sweep will go on from lie in `frontiers`.

    `weights`, by arc into a node, stand in for the roadmap's own. After an exception it is of no
    more use.
    """

    if not cython.compiled:  # these are in the .pxd
        exact: "Callable[[int, int], float]"
        bound: "Callable[[int, int], float]"

    def __init__(
        self,
        roadmap: Roadmap,
        capacity: int,
        watch: Watch,
        weights: NDArray[np.float32] | None = None,
    ) -> None:
        self.roadmap, self.capacity, self.watch = roadmap, capacity, watch
        self.size, self.width = self.roadmap.size, 2.0
        self.is_even = self.roadmap.is_even and weights is None
        self.weights = self.roadmap.weights_in if weights is None else weights
        self.values, self.rows = (
            lazy_zeros(capacity * self.size, np.float32),
            np.zeros(capacity, ROW),
        )
        self.bits = np.asarray(self.values).view(np.uintc)
        self.frontiers, self.near, self.far = IntList(), IntList(), IntList()
        self.marks = lazy_zeros(0 if self.is_even else self.size, np.uint8)

    def grow(self, capacity: int) -> None:
        self.values = sparse_copy(self.values, capacity * self.size)
        self.rows = np.concatenate([self.rows.base, np.zeros(capacity - self.capacity, ROW)])
        self.bits, self.capacity = np.asarray(self.values).view(np.uintc), capacity

    def aim(self, row: int, goal: int) -> int:
        """Give the row a new goal. That may be -1, which no node reaches."""
        base = row * self.size
        if self.rows[row].radius:
            for node in range(self.size):
                self.values[base + node] = 0
        self.far.size = 0
        if goal >= 0:
            self.values[base + goal] = self.rows[row].radius = AT_GOAL
            self.far.append(goal)
        return self._keep_frontier(row)

    def measure(
        self, starts: NDArray[np.intc], goals: NDArray[np.intc], distances: NDArray[np.float32]
    ) -> int:
        """Aim a row at each goal, and measure its start. Returns how many were done in time."""
        done = starts.shape[0]
        with cython.nogil:
            for agent in range(starts.shape[0]):
                if agent and starts[agent] != goals[agent] and self.watch.poll():
                    done = agent
                    break
                self.aim(agent, goals[agent])
                distances[agent] = self.exact(agent, starts[agent])
        return done

    def widen(self, row: int, radius: float) -> int:
        return self._fill(row, -1, radius)

    def _reach(self, row: int, node: int) -> float:
        if self.rows[row].radius < INF:
            self._fill(row, node, INF)
        return self.bound(row, node)

    def _fill(self, row: int, node: int, radius: float) -> int:
        """Up to the radius, or else a little past the node, which spares many small fills."""
        self.far.size = 0
        self.far.reserve(self.rows[row].count)
        for at in range(self.rows[row].count):
            self.far.append(self.frontiers.items[self.rows[row].first + at])
            if not self.is_even:
                self.marks[self.far.items[at]] = FAR
        work = 0
        while self.far.size and self.rows[row].radius < radius:
            work += self._next_level(row) if self.is_even else self._next_band(row)
            value = self.values[row * self.size + node] if node >= 0 else 0
            if 0 < value <= self.rows[row].radius:
                radius = min(radius, 1.1 * value + 3)
            if work > 100_000:
                work = 0
                self.watch.poll()
        if not self.is_even:
            for at in range(self.far.size):
                self.marks[self.far.items[at]] = 0
        return self._keep_frontier(row)

    def _next_level(self, row: int) -> int:
        """Breadth first. Returns the number of nodes expanded."""
        self.rows[row].radius = farther(self.rows[row].radius, 1)
        base, level = row * self.size, float_bits(self.rows[row].radius)
        self.near.size = count = 0
        self.near.reserve(self.size + 1)
        for at in range(self.far.size):
            node = self.far.items[at]
            for arc in range(self.roadmap.first_in[node], self.roadmap.first_in[node + 1]):
                tail = self.roadmap.tails[arc]
                old = self.bits[base + tail]  # with no branch, which would be hard to predict
                self.bits[base + tail], self.near.items[count] = old | level * (old == 0), tail
                count += old == 0
        expanded = self.far.size
        self.far.size, self.near.size = 0, count
        self.far.extend(self.near)
        return expanded

    def _next_band(self, row: int) -> int:
        """Settle the nodes within `width` of the nearest, in any order and more than once if need
        be. That is far quicker than a heap. The width keeps the band about as long as the rest of
        the frontier. Returns the number of nodes expanded."""
        base, limit = row * self.size, INF
        for at in range(self.far.size):
            limit = min(limit, self.values[base + self.far.items[at]])
        limit += self.width
        self.near.size = kept = 0
        for at in range(self.far.size):
            node = self.far.items[at]
            if self.values[base + node] <= limit:
                self.near.append(node)
                self.marks[node] = NEAR
        frontier, at = self.far.size, 0
        while at < self.near.size:
            node = self.near.items[at]
            self.marks[node], value = 0, self.values[base + node]
            for arc in range(self.roadmap.first_in[node], self.roadmap.first_in[node + 1]):
                tail, distance = self.roadmap.tails[arc], farther(value, self.weights[arc])
                if distance < self.values[base + tail] or not self.values[base + tail]:
                    self.values[base + tail], mark = distance, NEAR if distance <= limit else FAR
                    if self.marks[tail] != mark:
                        self.marks[tail] = mark
                        if mark == NEAR:
                            self.near.append(tail)
                        else:
                            self.far.append(tail)
            at += 1
            if at > 8 * frontier + 64:  # the band is too wide, so the rest of it must wait
                self.width = max(self.width / 4, 1e-20)
                limit = self._put_off(row, at)
                break
        for at in range(self.far.size):
            if self.marks[self.far.items[at]] == FAR:
                self.marks[self.far.items[at]] = KEPT
                self.far.items[kept] = self.far.items[at]
                kept += 1
        for at in range(kept):
            self.marks[self.far.items[at]] = FAR
        if self.near.size < frontier:
            self.width = min(self.width * 1.5, 1e22)
        self.far.size, self.rows[row].radius = kept, limit
        return self.near.size

    def _put_off(self, row: int, first: int) -> float:
        """Return the rest of the band to the frontier. Gives the radius that is settled."""
        radius = INF
        for at in range(first, self.near.size):
            node = self.near.items[at]
            self.marks[node], radius = FAR, min(radius, self.values[row * self.size + node])
            self.far.append(node)
        for at in range(self.far.size):
            if self.marks[self.far.items[at]] == FAR:
                radius = min(radius, self.values[row * self.size + self.far.items[at]])
        return radius

    def _keep_frontier(self, row: int) -> int:
        if self.far.size > self.rows[row].room:
            self.rows[row].first, self.rows[row].room = self.frontiers.size, 2 * self.far.size
            self.frontiers.reserve(2 * self.far.size)
            self.frontiers.size += 2 * self.far.size
        for at in range(self.far.size):
            self.frontiers.items[self.rows[row].first + at] = self.far.items[at]
        self.rows[row].count = self.far.size
        if not self.far.size:
            self.rows[row].radius = INF
        return 0
