"""A crowd's state, and the kernels that it keeps in step with its agents and its map."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.agents.distances import Distances
from leastway._core.agents.lacam import PLANNED, JointSearch
from leastway._core.agents.pibt import Pibt
from leastway._core.agents.schedules import calmed
from leastway._core.base.lists import IntList
from leastway._core.base.watch import Watch
from leastway._maps.agents.problem import SEARCH_MEMORY
from leastway._maps.agents.roadmaps import KeptRoadmap, check_room, roadmap_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.snapshot import Snapshot

PATIENCE = 32  # ticks between looks at the crowd's progress
SEARCH_WORK = 50_000  # moves of an agent, for each look so far


class March:
    """`nodes` and `goals` are the map's, by agent, and `order` lists the agents by priority. All
    else can be made again from those.

    `rows` gives a goal's row of the distances. It keeps one that is out of use until another goal
    needs the room, since fleets come back to the same stations.
    """

    def __init__(self, seed: int) -> None:
        self.nodes = self.goals = self.order = np.empty(0, np.intc)
        self.seed, self.trail = seed, IntList()
        self.kept: KeptRoadmap | None = None  # marks the version of the map that is in use
        self.is_enlisted = False
        self.script: list[NDArray[np.intc]] = []  # positions to follow; the next come last
        self.ticks, self.next_search, self.least = 0, 0, np.inf  # since the last change

    def add(self, snapshot: Snapshot, nodes: NDArray[np.intc], goals: NDArray[np.intc]) -> None:
        check_room(roadmap_of(snapshot), len(np.union1d(self.goals, goals)))
        # Any order would do. Sorted by goal and node, agents in turn read nearby memory.
        order = len(self.nodes) + np.lexsort((nodes, goals)).astype(np.intc)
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

    def tick(self, snapshot: Snapshot) -> Any:
        """The new positions. The snapshot must be pinned. If it raises, no agent has moved."""
        kept, self.kept = self.kept, None
        if kept is not snapshot.caches.need(KeptRoadmap):
            self._take_up(snapshot)
        if not self.is_enlisted:
            self._enlist()
        self.ticks += 1
        if not self.script and self.ticks % PATIENCE == 0 and len(self.nodes):
            self._check_progress()
        if self.script:
            self.nodes = np.asarray(self.roadmap.nodes)[self.script.pop()]
            self.is_enlisted = bool(self.script)
            positions = snapshot.names.labels(self.nodes)
        else:
            self.pibt.tick(self.order, self.trail)
            self.nodes, positions = self.trail.to_array(), snapshot.labels_of(self.trail)
        self.kept = snapshot.caches.need(KeptRoadmap)
        return positions

    def _check_progress(self) -> None:
        """A few agents in a tight place can chase each other round for long. If the crowd has come
        no nearer, a short complete search writes a `script` for it. One that fails is tried again
        ever more rarely, and for longer."""
        distances, least = self.pibt.remaining(), self.least
        has_way = distances < np.inf
        self.least = min(least, distances.sum(dtype=float, where=has_way))
        if self.least < least or self.ticks < self.next_search:
            return
        self.next_search = 2 * self.ticks
        numbers = np.asarray(self.roadmap.numbers)
        pibt = Pibt(self.distances, self.seed ^ self.ticks)
        pibt.enlist(numbers[self.nodes], numbers[self.goals], self.agents_rows)
        spare = len(self.goals) - len(np.unique(self.goals[has_way]))
        search = JointSearch(pibt, self.order, SEARCH_MEMORY, self.distances.watch, spare)
        work = SEARCH_WORK * min(self.ticks // PATIENCE, 16)
        if search.run(work // len(self.goals)) == PLANNED:
            schedule = calmed(self.roadmap, search.way_to_closest(), self.distances.watch)
            self.script = list(schedule[:0:-1])

    def _change(
        self, nodes: NDArray[np.intc], goals: NDArray[np.intc], order: NDArray[np.intc]
    ) -> None:
        self.is_enlisted = False
        self.nodes, self.goals, self.order = nodes, goals, order

    def _take_up(self, snapshot: Snapshot) -> None:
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
        self.agents_rows = np.array([self.rows[goal] for goal in goals.tolist()], np.intc)[which]
        self.pibt.enlist(numbers[self.nodes], numbers[self.goals], self.agents_rows)
        self.script, self.ticks, self.next_search, self.least = [], 0, 0, np.inf
        self.is_enlisted = True
