"""Remembers which nodes a failed search could reach, so that the next one is refused at once."""

import cython
import numpy as np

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
