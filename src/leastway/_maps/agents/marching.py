"""A crowd's state, and the kernels that it keeps in step with its agents and its map."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from leastway._core.agents.distances import Distances
from leastway._core.agents.pibt import Pibt
from leastway._core.base.lists import IntList
from leastway._core.base.watch import Watch
from leastway._maps.agents.roadmaps import KeptRoadmap, check_room, roadmap_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.snapshot import Snapshot


class March:
    """`nodes` and `goals` are the map's, by agent, and `order` lists the agents by priority. All
    else can be made again from those.

    `rows` gives a goal's row of the distances. It keeps one that is out of use until another goal
    needs the room, since fleets come back to the same stations.
    """

    def __init__(self, seed: int) -> None:
        self.nodes = self.goals = self.order = np.empty(0, np.intc)
        self.seed, self.trail = seed, IntList()
        self.kept: KeptRoadmap | None = None  # that of the version for which the rest was made
        self.is_enlisted = False

    def add(self, snapshot: Snapshot, nodes: NDArray[np.intc], goals: NDArray[np.intc]) -> None:
        check_room(roadmap_of(snapshot), len(np.union1d(self.goals, goals)))
        order = np.arange(len(self.nodes), len(self.nodes) + len(nodes), dtype=np.intc)
        self._change(
            np.append(self.nodes, nodes), np.append(self.goals, goals), np.append(self.order, order)
        )

    def set_goals(self, agents: NDArray[np.intp], nodes: NDArray[np.intc]) -> None:
        if (self.goals[agents] != nodes).any():
            goals = self.goals.copy()
            goals.put(agents, nodes)
            self._change(self.nodes, goals, self.order)

    def remove(self, agents: NDArray[np.intp]) -> None:
        if len(agents):
            stays = np.ones(len(self.nodes), bool)
            stays[agents] = False
            order = (stays.cumsum(dtype=np.intc) - 1)[self.order[stays[self.order]]]
            self._change(self.nodes[stays], self.goals[stays], order)

    def tick(self, snapshot: Snapshot) -> IntList:
        """The new nodes. The snapshot must be pinned. If it raises, no agent has moved."""
        kept, self.kept = self.kept, None
        if kept is not snapshot.caches.need(KeptRoadmap):
            self._take_up(snapshot)
        if not self.is_enlisted:
            self._enlist()
        self.pibt.tick(self.order, self.trail)
        self.nodes, self.kept = self.trail.to_array(), snapshot.caches.need(KeptRoadmap)
        return self.trail

    def _change(
        self, nodes: NDArray[np.intc], goals: NDArray[np.intc], order: NDArray[np.intc]
    ) -> None:
        self.is_enlisted = False
        self.nodes, self.goals, self.order = nodes, goals, order

    def _take_up(self, snapshot: Snapshot) -> None:
        vars(self).pop("pibt", None), vars(self).pop("distances", None)  # to free their memory
        self.roadmap = roadmap_of(snapshot, self.nodes[~snapshot.are_open(self.nodes)])
        self.seed = (self.seed * 0x9E3779B97F4A7C15 + 1) % 2**64
        self.distances = Distances(self.roadmap, 0, Watch())
        self.pibt, self.is_enlisted = Pibt(self.distances, self.seed), False
        self.rows: dict[int, int] = {}

    def _enlist(self) -> None:
        numbers, distances = np.asarray(self.roadmap.numbers), self.distances
        goals, which = np.unique(self.goals, return_inverse=True)
        if new := [goal for goal in goals.tolist() if goal not in self.rows]:
            if len(goals) > distances.capacity:
                capacity = max(len(goals), distances.capacity * 3 // 2)
                check_room(self.roadmap, capacity)
                distances.grow(capacity)
            free = list(range(len(self.rows), distances.capacity))
            in_use = set(goals.tolist())
            unused = (goal for goal in list(self.rows) if goal not in in_use)
            for at, goal in enumerate(new):
                self.rows[goal] = free[at] if at < len(free) else self.rows.pop(next(unused))
                number = numbers.item(goal)
                distances.aim(self.rows[goal], number if number < self.roadmap.first_exit else -1)
        rows = np.array([self.rows[goal] for goal in goals.tolist()], np.intc)[which]
        self.pibt.enlist(numbers[self.nodes], numbers[self.goals], rows)
        self.is_enlisted = True
