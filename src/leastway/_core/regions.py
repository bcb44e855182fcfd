"""Regions: those that failed searches found, so that the next is refused at once, and a census."""

import cython
import numpy as np
from numpy.typing import NDArray

if not cython.compiled:
    from leastway._core.lists import IntList
    from leastway._core.search import Space
    from leastway._core.watch import Watch

MOST_REGIONS = 2**16 - 1


class Regions:
    """Flood k gives label k to every unlabelled node that it reaches, so no step leads out of
    the nodes labelled 1 to k. That holds with one-way steps too.

    Threads read the labels while one floods. Each trusts only the `known` floods that were
    `finished` when it last held the GIL.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.finished = 0
        self.flooding = False

    def forget(self) -> None:
        """After an edit. No search may be running."""
        self.finished = 0

    def separates(self, start: int, goal: int, known: int, two_way: bool) -> bool:
        if known == 0:
            return False
        start_label = min(self.labels[start], known + 1) or known + 1
        goal_label = min(self.labels[goal], known + 1) or known + 1
        return start_label != goal_label if two_way else start_label < goal_label

    def label_from(self, space: Space, start: int, watch: Watch) -> int:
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
                    complete = self._flood(space, start, label, queue, watch)
            finally:
                if complete:
                    self.finished = label
                else:
                    for at in range(queue.size):
                        self.labels[queue.items[at]] = 0
        finally:
            self.flooding = False
        return self.finished

    def _flood(self, space: Space, start: int, label: int, queue: IntList, watch: Watch) -> bool:
        queue.append(start)
        self.labels[start] = label
        at = 0
        while at < queue.size:
            if at & 8191 == 8191 and watch.poll():
                return False
            for step in range(space.list_steps(queue.items[at])):
                head = space.heads[step]
                if self.labels[head] == 0:
                    queue.append(head)
                    self.labels[head] = label
            at += 1
        return True


class Census:
    """Measures regions by flooding them. `unseen` has a 1 for each node that no flood has reached.
    Where steps are one-way, `back` lists them reversed, so that a region ignores direction."""

    def __init__(self, steps: Space, back: Space | None, unseen: NDArray[np.uint8]) -> None:
        self.steps, self.back, self.unseen = steps, back, unseen
        self.shore, self.next_shore = IntList(), IntList()
        self.watch = Watch()

    def sizes(self) -> NDArray[np.intc]:
        """The number of nodes in each region that is still unseen."""
        sizes = IntList()
        for node in range(self.unseen.shape[0]):
            if self.unseen[node]:
                sizes.append(self.flood(node))
        return sizes.to_array()

    def flood(self, start: int) -> int:
        """Returns how many nodes it reached."""
        count = 0
        self.unseen[start] = 0
        self.next_shore.size = 0
        self.next_shore.append(start)
        while self.next_shore.size:
            self.shore, self.next_shore = self.next_shore, self.shore
            self.next_shore.size = 0
            at = 0
            while at < self.shore.size:
                self.watch.done += 1
                if self.watch.done & 8191 == 0:
                    self.watch.poll()
                self._spread(self.steps, self.shore.items[at])
                if self.back is not None:
                    self._spread(self.back, self.shore.items[at])
                at += 1
            count += self.shore.size
        return count

    def _spread(self, space: Space, node: int) -> int:
        for step in range(space.list_steps(node)):
            head = space.heads[step]
            if self.unseen[head]:
                self.unseen[head] = 0
                # A whole row joins the shore at once, so that memory is read in order.
                if -1 <= head - node <= 1:
                    self.shore.append(head)
                else:
                    self.next_shore.append(head)
        return 0
