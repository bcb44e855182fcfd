"""Who holds each node and crossing, and when."""

import cython
import numpy as np

from leastway._core.agents.records import record
from leastway._core.base.lists import doubled
from leastway._core.base.pages import lazy_zeros

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.agents.records import Struct as Stay
    from leastway._core.agents.roadmap import Roadmap

    FOREVER = 1 << 30

STAY = record("begin end agent onward search label")
SPAN = record("first count room")


class Reservations:
    """Each resource has a span of `stays`, in order of time, and last one that never begins. A stay
    includes its `end`, after which the agent goes `onward`. Its `search` and `label` are for the
    search to note what it knows of the gap before it.

    A path is a row of nodes by tick, up to its `arrival`. The agent then stays for ever.
    """

    if not cython.compiled:  # these are in the .pxd
        slot_at: "Callable[[int, int], int]"
        holder: "Callable[[int, int], int]"
        free_from: "Callable[[int, int], int]"
        swaps: "Callable[[int, int, int, int], bool]"

    def __init__(self, roadmap: Roadmap) -> None:
        self.roadmap = roadmap
        self.spans = lazy_zeros(self.roadmap.resources, SPAN, True)
        self.stays, self.used = np.empty(1024, STAY), 0

    def book(self, agent: int, paths: NDArray[np.intc], row: int, arrival: int) -> int:
        begin = 0
        for tick in range(arrival):
            node, onward = paths[row, tick], paths[row, tick + 1]
            if node != onward:
                self._insert(node, begin, tick, agent, onward)
                begin = tick + 1
                if (crossing := self.roadmap.crossing_between(node, onward)) >= 0:
                    self._insert(crossing, begin, begin, agent, -1)
        return self._insert(paths[row, arrival], begin, FOREVER, agent, -1)

    def cancel(self, paths: NDArray[np.intc], row: int, arrival: int) -> int:
        self._delete(paths[row, 0], 0)
        for tick in range(1, arrival + 1):
            behind, node = paths[row, tick - 1], paths[row, tick]
            if node != behind:
                self._delete(node, tick)
                if (crossing := self.roadmap.crossing_between(behind, node)) >= 0:
                    self._delete(crossing, tick)
        return 0

    def admits(self, paths: NDArray[np.intc], row: int, arrival: int) -> int:
        """Whether the path meets none that is booked."""
        for tick in range(arrival + 1):
            behind, node = paths[row, max(tick - 1, 0)], paths[row, tick]
            crossing = self.roadmap.crossing_between(behind, node)
            if crossing >= 0 and self.holder(crossing, tick) >= 0:
                return False
            slot = self.slot_at(node, tick)
            if self.stays[slot].begin <= (tick if tick < arrival else FOREVER):
                return False
            if self.swaps(behind, node, slot, tick):
                return False
        return True

    def _insert(self, resource: int, begin: int, end: int, agent: int, onward: int) -> int:
        while self.spans[resource].count == self.spans[resource].room:
            self._widen(resource)
        first = self.spans[resource].first
        slot = first + self.spans[resource].count
        while slot > first and self.stays[slot - 1].begin > begin:
            self.stays[slot] = self.stays[slot - 1]
            slot -= 1
        self.stays[slot] = Stay(begin, end, agent, onward, 0, 0)
        self.spans[resource].count += 1
        return 0

    def _delete(self, resource: int, begin: int) -> int:
        found = self.slot_at(resource, begin)
        self.spans[resource].count -= 1
        for slot in range(found, self.spans[resource].first + self.spans[resource].count):
            self.stays[slot] = self.stays[slot + 1]
        return 0

    def _widen(self, resource: int) -> int:
        """Move its stays to a span that is twice as long."""
        count, room = self.spans[resource].count, max(2 * self.spans[resource].room, 2)
        while self.used + room > self.stays.shape[0]:
            self._grow()
        first = self.used
        for at in range(count):
            self.stays[first + at] = self.stays[self.spans[resource].first + at]
        if not count:
            self.stays[first] = Stay(FOREVER + 1, FOREVER + 1, -1, -1, 0, 0)
        self.used += room
        self.spans[resource].first, self.spans[resource].room = first, room
        self.spans[resource].count = max(count, 1)
        return 0

    def _grow(self) -> int:
        if self.stays.shape[0] >= 2**30:
            raise MemoryError("the plan has too many moves to improve")
        self.stays = doubled(self.stays)
        return 0
