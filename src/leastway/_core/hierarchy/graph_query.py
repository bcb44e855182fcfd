"""A query of a graph's hierarchy, whose ends may be places or split junctions."""

from typing import Any

import cython

if not cython.compiled:
    from leastway._core.base.lists import IntList
    from leastway._core.graph.ends import Ends
    from leastway._core.hierarchy.query import HierarchyQuery
    from leastway._core.hierarchy.upward import UpwardSearch


class GraphQuery(HierarchyQuery):
    def __init__(self, ends: Ends, *parts: Any) -> None:
        HierarchyQuery.__init__(self, *parts)
        self.ends = ends

    def enter(self, climb: UpwardSearch, node: int) -> int:
        for way in range(self.ends.list_accesses(node, climb is self.backward)):
            climb.add_start(
                self.ranks[self.ends.accesses[way].node], self.ends.accesses[way].cost, node
            )
        return 0

    def has_direct_ways(self, start: int) -> bool:
        return start >= self.ends.size

    def direct_cost(self, start: int, goal: int, to_beat: float) -> float:
        return self.ends.direct_cost(start, goal)

    def _lay_trail(self, start: int, goal: int, trail: IntList) -> int:
        if start >= self.ends.size:
            trail.reverse(0)
            trail.append(start)
            trail.reverse(0)
        if goal >= self.ends.size and goal != start:
            trail.append(goal)
        return 0
