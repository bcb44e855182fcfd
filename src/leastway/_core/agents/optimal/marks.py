"""Spans of time at nodes and crossings, which may overlap: one agent's bans, or all paths."""

import cython
import numpy as np

from leastway._core.agents.records import record
from leastway._core.base.lists import doubled
from leastway._core.base.pages import lazy_zeros

if not cython.compiled:
    from collections.abc import Callable

    from leastway._core.agents.records import Struct as Mark
    from leastway._core.agents.roadmap import Roadmap
    from leastway._core.base.lists import IntList

    FOREVER, ANYWHERE = 1 << 30, -1

MARK = record("resource first last source agent next")


class Marks:
    """Each resource has a list of marks, from its `newest` on to 0. A mark runs from the `first`
    tick to the `last`, for an agent that comes from the node `source`.

    A path lies in a list of nodes, from the `first` place on, with one for each tick to `arrival`.
    """

    if not cython.compiled:  # these are in the .pxd
        bans: "Callable[[int, int, int], bool]"
        holders: "Callable[[int, int, int, int], int]"

    def __init__(self, roadmap: Roadmap) -> None:
        self.roadmap = roadmap
        self.newest = lazy_zeros(self.roadmap.resources, np.intc, True)
        self.marks, self.size = np.empty(256, MARK), 1

    def clear(self) -> None:
        for at in range(1, self.size):
            self.newest[self.marks[at].resource] = 0
        self.size = 1

    def add(self, resource: int, first: int, last: int, source: int, agent: int) -> int:
        if self.size == self.marks.shape[0]:
            self._grow()
        self.marks[self.size] = Mark(resource, first, last, source, agent, self.newest[resource])
        self.newest[resource] = self.size
        self.size += 1
        return 0

    def add_path(self, agent: int, nodes: IntList, first: int, arrival: int) -> int:
        """The stay after its arrival has a mark of its own, the only kind that lasts FOREVER."""
        for tick in range(arrival + 1):
            tail, head = nodes.items[first + max(tick - 1, 0)], nodes.items[first + tick]
            self.add(head, tick, tick, tail, agent)
            if (crossing := self.roadmap.crossing_between(tail, head)) >= 0:
                self.add(crossing, tick, tick, tail, agent)
        goal = nodes.items[first + arrival]
        return self.add(goal, arrival + 1, FOREVER, goal, agent)

    def passings(self, agent: int, tail: int, head: int, crossing: int, tick: int) -> int:
        """How many others a step would swap with or cross."""
        if crossing >= 0:
            return self.holders(agent, crossing, tick, ANYWHERE)
        return self.holders(agent, tail, tick, head) if tail != head else 0

    def conflicts(self, agent: int, nodes: IntList, first: int, arrival: int) -> int:
        """How often a path would meet those of other agents."""
        count, head = 0, nodes.items[first]
        for tick in range(1, arrival + 1):
            tail, head = head, nodes.items[first + tick]
            count += self.holders(agent, head, tick, ANYWHERE)
            count += self.passings(
                agent, tail, head, self.roadmap.crossing_between(tail, head), tick
            )
        at = self.newest[head]
        while at:
            count += self.marks[at].agent != agent and self.marks[at].first > arrival
            at = self.marks[at].next
        return count

    def _grow(self) -> int:
        self.marks = doubled(self.marks)
        return 0
