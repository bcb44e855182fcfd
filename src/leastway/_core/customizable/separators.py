"""Finds a few nodes that cut a connected graph into parts of like size.

This is inertial flow (Schild and Sommer 2015): order the nodes along an axis, and take the least
cut between the first of them and the last. An axis here runs between two nodes that lie many hops
apart, so it needs no positions.
"""

import cython
import numpy as np

if not cython.compiled:
    from leastway._core.base.watch import Watch

    POLES, MIDDLE, SOURCE, SINK, NONE, OUTSIDE = 4, 0, 1, 2, -1, -2


class Cutter:
    """Write a graph of at most `size` nodes to `first` and `heads`, and call `separate`.

    A flow passes through each node at most once. `before` names the node that it comes from, or is
    OUTSIDE where it begins. The search for more flow has two states for a node: 2n is its way in,
    and 2n + 1 its way out. The cut is the nodes that the last search enters but cannot leave.
    """

    def __init__(self, size: int, arc_count: int, watch: Watch) -> None:
        self.first, self.heads = np.zeros(size + 1, np.intc), np.empty(arc_count, np.intc)
        self.hops = np.empty((POLES, size), np.intc)
        self.nearest, self.before = np.empty(size, np.intc), np.empty(size, np.intc)
        self.along, self.starts = np.empty(size, np.intc), np.empty(size, np.intc)
        self.counts = np.empty(2 * size + 2, np.intc)
        self.queue, self.came_from = np.empty(2 * size, np.intc), np.empty(2 * size, np.intc)
        self.keys = np.empty(size, np.intc)
        self.roles = np.empty(size, np.uint8)
        self.separator = np.empty(size, np.intc)
        self.size = self.start_count = self.separator_size = self.work = 0
        self.watch = watch

    def separate(self, size: int, most_nodes: int) -> int:
        """List the best cut in `separator`. Returns its size, or 0 if all have too many nodes."""
        self.size, self.separator_size, self.best_score = size, 0, 0.0
        self._find_poles()
        for gap in range(1, POLES):
            for pole in range(POLES - gap):
                self._sort_along(pole, pole + gap)
                self._cut(size // 4, most_nodes)
        return self.separator_size

    def _find_poles(self) -> int:
        """Count the hops from nodes that each lie as far as can be from those before."""
        pole = self.size - 1
        for at in range(POLES):
            self._count_hops(pole, at)
            farthest = -1
            for node in range(self.size):
                hops = min(self.nearest[node], self.hops[at, node]) if at else self.hops[at, node]
                self.nearest[node] = hops
                if hops > farthest:
                    pole, farthest = node, hops
        return 0

    def _count_hops(self, start: int, pole: int) -> int:
        for node in range(self.size):
            self.hops[pole, node] = -1
        self.queue[0], self.hops[pole, start], end = start, 0, 1
        for at in range(self.size):
            node = self.queue[at]
            for arc in range(self.first[node], self.first[node + 1]):
                head = self.heads[arc]
                if self.hops[pole, head] < 0:
                    self.hops[pole, head] = self.hops[pole, node] + 1
                    self.queue[end] = head
                    end += 1
        return self._spend(self.first[self.size])

    def _sort_along(self, one: int, other: int) -> None:
        """Order the nodes by how much nearer they are to one pole than to the other."""
        reach = 0
        for node in range(self.size):
            self.keys[node] = self.hops[one, node] - self.hops[other, node]
            reach = max(reach, abs(self.keys[node]))
        for key in range(2 * reach + 2):
            self.counts[key] = 0
        for node in range(self.size):
            self.counts[self.keys[node] + reach + 1] += 1
        for key in range(2 * reach):
            self.counts[key + 1] += self.counts[key]
        for node in range(self.size):
            key = self.keys[node] + reach
            self.along[self.counts[key]] = node
            self.counts[key] += 1

    def _cut(self, ends: int, most_nodes: int) -> int:
        """Cut between so many nodes at each end of the axis, and keep the cut if it is the best.

        It scores the pairs of nodes that it parts, for each node that it takes.
        """
        for at in range(self.size):
            role = SOURCE if at < ends else SINK if at >= self.size - ends else MIDDLE
            self.roles[self.along[at]], self.before[at] = role, NONE
        self.start_count = 0
        for at in range(ends):
            node = self.along[at]
            for arc in range(self.first[node], self.first[node + 1]):
                if self.roles[self.heads[arc]] != SOURCE:
                    self.starts[self.start_count] = node
                    self.start_count += 1
                    break
        flow, gain = 0, 1
        while gain:
            gain = self._add_flow()
            flow += gain
            if flow > most_nodes or flow * self.best_score > 0.25 * self.size * self.size:
                return 0
        near = ends - self.start_count
        for node in range(self.size):
            is_near = self.came_from[2 * node + 1] != NONE
            near += is_near
        score = (near + 0.5) * (self.size - near - flow + 0.5) / flow
        if score > self.best_score:
            self.best_score, self.separator_size = score, 0
            for node in range(self.size):
                is_entered = self.came_from[2 * node] != NONE or self.before[node] == OUTSIDE
                if is_entered and self.came_from[2 * node + 1] == NONE:
                    self.separator[self.separator_size] = node
                    self.separator_size += 1
        return 0

    def _add_flow(self) -> int:
        """Seek a path from each free start in turn, and return how many were found. The searches
        share no state, so together they pass over the graph once at most."""
        for state in range(2 * self.size):
            self.came_from[state] = NONE
        gain = 0
        for at in range(self.start_count):
            if self.before[self.starts[at]] == NONE:
                gain += self._seek_path(self.starts[at])
        self._spend(self.size // 4)
        return gain

    def _seek_path(self, start: int) -> int:
        """Depth first, and farthest along the axis first, so it seldom strays in open country."""
        self.queued = work = 0
        self._reach(2 * start, OUTSIDE)
        while self.queued:
            self.queued -= 1
            state, siblings = self.queue[self.queued], self.queued
            node = state >> 1
            if self.roles[node] == SINK:
                self._augment(state)
                self._spend(work)
                return 1
            if self.before[node] != NONE:
                self._reach(state - 1, state)
            for arc in range(self.first[node], self.first[node + 1]):
                if self.roles[self.heads[arc]] != SOURCE:
                    self._reach(2 * self.heads[arc], state)
            for at in range(siblings, self.queued - 1):
                one, other = self.queue[at], self.queue[at + 1]
                if self.keys[one >> 1] > self.keys[other >> 1]:
                    self.queue[at], self.queue[at + 1] = other, one
            work += self.first[node + 1] - self.first[node]
        self._spend(work)
        return 0

    def _reach(self, way_in: int, came_from: int) -> None:
        """A way in has one way on: through its node if that is free, else back along the flow."""
        if self.came_from[way_in] != NONE:
            return
        self.came_from[way_in] = came_from
        before = self.before[way_in >> 1]
        way_out = way_in + 1 if before == NONE else 2 * before + 1
        if before != OUTSIDE and self.came_from[way_out] == NONE:
            self.came_from[way_out] = way_in
            self.queue[self.queued] = way_out
            self.queued += 1

    def _augment(self, way_out: int) -> None:
        while way_out != OUTSIDE:
            way_in = self.came_from[way_out]
            way_out = self.came_from[way_in]
            if way_out == OUTSIDE:
                self.before[way_in >> 1] = OUTSIDE
            else:
                self.before[way_in >> 1] = NONE if way_out == way_in + 1 else way_out >> 1

    def _spend(self, work: int) -> int:
        self.work += work
        if self.work >> 16 != (self.work - work) >> 16:
            self.watch.poll()
        return 0
