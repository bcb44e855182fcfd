"""Regions: those that failed searches found, so that the next is refused at once, and a census."""

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch
    from leastway._core.search.neighbors import Neighbors
    from leastway._core.search.topology import Cache, Topology

MOST_REGIONS = 2**16 - 1


class Regions(Cache):
    """Flood k gives label k to every unlabelled node that it reaches, so no step leads out of
    the nodes labelled 1 to k. That holds with one-way steps too.

    Threads read the labels while one floods. Each trusts only the `known` floods that were
    `finished` when it last held the GIL.
    """

    def __init__(self, topology: Topology) -> None:
        self.size = topology.size
        self.finished = 0
        self.flooding = False

    def survives_cell(self, node: int, old: float, new: float) -> bool:
        return self.finished == 0 or (old < INF) == (new < INF)

    def survives_step(self, tail: int, head: int, old: float, new: float) -> bool:
        return self.survives_cell(tail, old, new)

    def separates(self, start: int, goal: int, known: int, two_way: bool) -> bool:
        if known == 0:
            return False
        start_label = min(self.labels[start], known + 1) or known + 1
        goal_label = min(self.labels[goal], known + 1) or known + 1
        return start_label != goal_label if two_way else start_label < goal_label

    def label_from(self, steps: Neighbors, start: int, watch: Watch) -> int:
        """Flood from `start`, unless another thread is at it. Returns `finished`."""
        if self.flooding or self.finished == MOST_REGIONS:
            return self.finished
        self.flooding = True
        label, complete = self.finished + 1, False
        try:
            if label == 1:
                self.labels = np.zeros(self.size, np.uint16)
            if self.labels[start]:
                return self.finished
            queue = IntList()
            try:
                with cython.nogil:
                    complete = self._flood(steps, start, label, queue, watch)
            finally:
                if complete:
                    self.finished = label
                else:
                    for at in range(queue.size):
                        self.labels[queue.items[at]] = 0
        finally:
            self.flooding = False
        return self.finished

    def _flood(
        self, steps: Neighbors, start: int, label: int, queue: IntList, watch: Watch
    ) -> bool:
        queue.append(start)
        self.labels[start] = label
        at = 0
        while at < queue.size:
            if at & 8191 == 8191 and watch.poll():
                return False
            for step in range(steps.list_steps(queue.items[at])):
                head = steps.heads[step]
                if self.labels[head] == 0:
                    queue.append(head)
                    self.labels[head] = label
            at += 1
        return True


class UndirectedRegions(Regions):
    """The same, but for floods that take one-way steps in both directions. It goes stale even
    before its first flood, so that whoever holds it can tell that the regions may have changed."""

    def survives_cell(self, node: int, old: float, new: float) -> bool:
        return (old < INF) == (new < INF)

    def joins(
        self, make_steps: "Callable[[], Neighbors]", start: int, goals: list[int]
    ) -> bool | None:
        """Whether any of the goals lies in the start's region; None if that cannot be labelled
        now. The steps must lead both ways."""
        if self.finished == 0 or not 0 < self.labels[start] <= self.finished:
            known = self.label_from(make_steps(), start, Watch())
            if known == 0 or not 0 < self.labels[start] <= known:
                return None
        for goal in goals:  # noqa: SIM110, as Cython takes no generator here
            if self.labels[goal] == self.labels[start]:
                return True
        return False


class Census:
    """Measures regions by flooding them. `unseen` has a 1 for each node that no flood has reached.
    The steps must lead both ways."""

    def __init__(self, steps: Neighbors, unseen: NDArray[np.uint8]) -> None:
        self.steps, self.unseen = steps, unseen
        self.level, self.next_level = IntList(), IntList()
        self.watch = Watch()

    def sizes(self) -> NDArray[np.intc]:
        """The number of nodes in each region that is still unseen."""
        sizes = IntList()
        for node in range(self.unseen.shape[0]):
            if self.unseen[node]:
                sizes.append(self._flood(node))
        return sizes.to_array()

    def _flood(self, start: int) -> int:
        """Returns how many nodes it reached."""
        count = 0
        self.unseen[start] = 0
        self.next_level.size = 0
        self.next_level.append(start)
        while self.next_level.size:
            self.level, self.next_level = self.next_level, self.level
            self.next_level.size = 0
            at = 0
            while at < self.level.size:
                self.watch.done += 1
                if self.watch.done & 8191 == 0:
                    self.watch.poll()
                self._spread(self.level.items[at])
                at += 1
            count += self.level.size
        return count

    def _spread(self, node: int) -> int:
        for step in range(self.steps.list_steps(node)):
            head = self.steps.heads[step]
            if self.unseen[head]:
                self.unseen[head] = 0
                # A whole row joins this level at once, so that memory is read in order.
                if -1 <= head - node <= 1:
                    self.level.append(head)
                else:
                    self.next_level.append(head)
        return 0
