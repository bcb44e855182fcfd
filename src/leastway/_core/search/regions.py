"""Regions: those that failed searches found, so that the next is refused at once, and a census."""

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch
    from leastway._core.search.flood import Flood
    from leastway._core.search.neighbors import Neighbors
    from leastway._core.search.topology import Cache, Topology

    DOOR, MOST_REGIONS, MOST_DOORWAYS = 65535, 32766, 256


class Regions(Cache):
    """Flood k labels all that it reached: with 2k if it ran forward, so that no step leaves those
    nodes, and with 2k + 1 if it ran backward, so that none enters them. Rank the first kind as -k,
    the second as k and the rest of the map as 0: no step leads to a higher rank. That holds with
    one-way steps too, and whatever closes afterwards.

    Where all steps are two-way, a cell that opens between labels becomes a `DOOR`. It is listed in
    `doors` once for each label beside it, and that label in `doorways`, until it closes again.

    Threads read the labels while one paints. Each trusts only the `known` floods that were
    `finished` when it last held the GIL.
    """

    def __init__(self, topology: Topology) -> None:
        self.topology = topology
        self.finished = 0
        self.painting = False

    def survives_cell(self, node: int, old: float, new: float) -> bool:
        if self.finished == 0 or (old < INF) == (new < INF):
            return True
        if old < INF:
            self._close(node)
        elif not self._open(node):
            return False
        return self.finished < MOST_REGIONS

    def survives_step(self, tail: int, head: int, old: float, new: float) -> bool:
        if self.finished == 0 or (old < INF) == (new < INF):
            return True
        if self.doors.size or self.finished == MOST_REGIONS:
            return False
        return old < INF or self.labels[tail] == self.labels[head]

    def separates(self, start: int, goal: int, known: int) -> bool:
        if known == 0:
            return False
        start_label, goal_label = self.labels[start], self.labels[goal]
        if start_label == goal_label or max(start_label, goal_label) > 2 * known + 1:
            return False
        if self.topology.two_way:
            return not (self._has_door(start_label) and self._has_door(goal_label))
        return self._rank(start_label) < self._rank(goal_label)

    def has_label(self, node: int) -> bool:
        """Whether a finished flood has reached it. It needs the GIL."""
        return self.finished > 0 and 0 < self.labels[node] <= 2 * self.finished + 1

    def takes_more(self) -> bool:
        """Whether it can `adopt` a flood now."""
        return not self.painting and self.finished < MOST_REGIONS

    def adopt(self, flood: Flood) -> int:
        """Label what a flood that ran dry has reached, unless another thread is at it."""
        if not self.takes_more():
            return 0
        self.painting = True
        try:
            if self.finished == 0:
                self.labels = np.zeros(self.topology.size, np.uint16)
                self.doors, self.doorways = IntList(), IntList()
                # Only edits use these, and no flood runs during an edit.
                self.forward, self.backward = flood.forward, flood.backward
            label = 2 * (self.finished + 1) + flood.is_backward
            with cython.nogil:
                flood.paint(self.labels, label)
            self.finished += 1
        finally:
            self.painting = False
        return 0

    def _rank(self, label: int) -> int:
        return label >> 1 if label & 1 else -(label >> 1)

    def _has_door(self, label: int) -> bool:
        at = 0
        while at < self.doorways.size and self.doorways.items[at] != label:
            at += 1
        return at < self.doorways.size

    def _open(self, node: int) -> bool:
        """Label a cell that has opened. False if that cannot be done. A diagonal that it lets
        pass joins only cells that are joined through the cell itself, unless it is a lone one."""
        if self.topology.has_lone_diagonals:
            return False
        label = self._label_round(self.forward, node, -1)
        if not self.topology.two_way:
            label = self._label_round(self.backward, node, label)
        self.labels[node] = max(label, 0)
        if label != DOOR:
            return True
        if not self.topology.two_way:
            return False
        listed = self.doorways.size
        for step in range(self.forward.list_steps(node)):
            label = self.labels[self.forward.heads[step]]
            at = listed
            while at < self.doorways.size and self.doorways.items[at] != label:
                at += 1
            if label != DOOR and at == self.doorways.size:
                if at == MOST_DOORWAYS:
                    return False
                self.doors.append(node)
                self.doorways.append(label)
        return True

    def _label_round(self, steps: Neighbors, node: int, label: int) -> int:
        """The label that a node's neighbours share with `label`, or else DOOR. -1 is none yet."""
        for step in range(steps.list_steps(node)):
            if steps.heads[step] != node and self.labels[steps.heads[step]] != label:
                label = self.labels[steps.heads[step]] if label < 0 else DOOR
        return label

    def _close(self, node: int) -> None:
        kept = 0
        for at in range(self.doors.size):
            self.doors.items[kept] = self.doors.items[at]
            self.doorways.items[kept] = self.doorways.items[at]
            kept += self.doors.items[at] != node
        self.doors.size = self.doorways.size = kept


class UndirectedRegions(Regions):
    """For floods that take one-way steps in both directions, so that a label is exactly a region.
    It goes stale even before its first flood, so that whoever holds it can tell that the regions
    may have changed."""

    def survives_cell(self, node: int, old: float, new: float) -> bool:
        return (old < INF) == (new < INF)

    def survives_step(self, tail: int, head: int, old: float, new: float) -> bool:
        return (old < INF) == (new < INF)

    def joins(
        self, make_steps: "Callable[[], Neighbors]", start: int, goals: list[int]
    ) -> bool | None:
        """Whether any of the goals lies in the start's region; None if that cannot be labelled
        now. The steps must lead both ways."""
        if not self.has_label(start):
            steps = make_steps()
            flood = Flood(self.topology.size, steps, steps, Watch())
            with cython.nogil:
                flood.fill_from(start)
            if not self.has_label(start):  # another thread may have been quicker
                self.adopt(flood)
            if not self.has_label(start):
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
