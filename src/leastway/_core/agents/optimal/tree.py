"""The constraint tree, whose branches each add constraints and give one agent a new path."""

import cython
import numpy as np

from leastway._core.agents.records import record
from leastway._core.base.lists import doubled

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.agents.distances import Distances
    from leastway._core.agents.optimal.marks import ANYWHERE, FOREVER, Marks
    from leastway._core.agents.optimal.mdd import Diagram
    from leastway._core.agents.records import Struct as Branch
    from leastway._core.agents.records import Struct as Constraint
    from leastway._core.base.lists import IntList

    ARRIVES_AFTER, ARRIVES_BY = -1, -2

CONSTRAINT = record("agent node source first last")
BRANCH = record("parent agent path arrival first end cost bound conflicts")


class Tree:
    """A constraint bans a node from the `first` tick to the `last`, or only the step there from
    `source`. One that ARRIVES_BY its first tick also bans all others from the goal from then on.

    A branch has the constraints from its `first` up to its `end`, and its `path` begins at that
    place in `nodes` and `forced`. No plan under it costs less than its `bound`. `paths`, `arrivals`
    and `others` are those of the branch last visited.
    """

    if not cython.compiled:  # these are in the .pxd
        node_at: "Callable[[int, int], int]"
        is_forced: "Callable[[int, int], bool]"

    def __init__(
        self, distances: Distances, starts: NDArray[np.intc], goals: NDArray[np.intc]
    ) -> None:
        self.roadmap, self.starts, self.goals = distances.roadmap, starts, goals
        self.agents, self.size, self.used = len(starts), 0, 0
        self.branches, self.constraints = np.empty(256, BRANCH), np.empty(256, CONSTRAINT)
        self.nodes, self.forced = IntList(), IntList()
        self.bans, self.others = Marks(self.roadmap), Marks(self.roadmap)
        self.diagram = Diagram(distances, self.bans, self.others)
        self.paths, self.arrivals = (
            np.full(len(starts), -1, np.intc),
            np.zeros(len(starts), np.intc),
        )

    def visit(self, branch: int) -> int:
        for agent in range(self.agents):
            self.paths[agent] = -1
        self.others.clear()
        while branch >= 0:
            agent = self.branches[branch].agent
            if self.paths[agent] < 0:
                self.paths[agent] = self.branches[branch].path
                self.arrivals[agent] = self.branches[branch].arrival
                self.others.add_path(agent, self.nodes, self.paths[agent], self.arrivals[agent])
            branch = self.branches[branch].parent
        return 0

    def constrain(self, agent: int, node: int, source: int, first: int, last: int) -> int:
        if self.used == self.constraints.shape[0]:
            self._grow()
        self.constraints[self.used] = Constraint(agent, node, source, first, last)
        self.used += 1
        return 0

    def gather(self, branch: int, agent: int, first: int, end: int) -> int:
        """Set `bans`, `earliest` and `latest` for the agent, under the branch and these further
        constraints."""
        self.bans.clear()
        self.earliest, self.latest = 0, FOREVER
        self._obey(agent, first, end)
        while branch >= 0:
            self._obey(agent, self.branches[branch].first, self.branches[branch].end)
            branch = self.branches[branch].parent
        return 0

    def draw(self, agent: int, latest: int) -> int:
        """Build the diagram under what was gathered, and return its status."""
        start, goal, likely = self.starts[agent], self.goals[agent], self.arrivals[agent]
        return self.diagram.build(
            agent, start, goal, self.earliest, likely, min(latest, self.latest)
        )

    def sprout(self, parent: int, agent: int, first: int, end: int) -> int:
        """A new branch, with the diagram's best path. The parent must be the one last visited."""
        if self.size == self.branches.shape[0]:
            self._grow()
        path, arrival = self.nodes.size, self.diagram.arrival
        self.diagram.write(self.nodes, self.forced)
        cost, conflicts = arrival, self.others.conflicts(agent, self.nodes, path, arrival)
        if self.paths[agent] >= 0:
            cost -= self.arrivals[agent]
            conflicts -= self.others.conflicts(
                agent, self.nodes, self.paths[agent], self.arrivals[agent]
            )
        bound = cost
        if parent >= 0:
            cost += self.branches[parent].cost
            conflicts += self.branches[parent].conflicts
            bound = max(cost, self.branches[parent].bound)
        self.branches[self.size] = Branch(
            parent, agent, path, arrival, first, end, cost, bound, conflicts
        )
        self.size += 1
        return self.size - 1

    def bypass(self, branch: int) -> None:
        """Let a new branch that costs no more stand for its parent, without its own constraints."""
        agent, self.branches[branch].end = self.branches[branch].agent, self.branches[branch].first
        for tick in range(self.arrivals[agent] + 1):
            self.forced.items[self.branches[branch].path + tick] = self.is_forced(agent, tick)

    def memory(self) -> int:
        """In bytes."""
        return 8 * self.nodes.size + 20 * cython.cast(cython.Py_ssize_t, self.used + 3 * self.size)

    def _obey(self, agent: int, first: int, end: int) -> int:
        for at in range(first, end):
            rule = self.constraints[at]
            if rule.agent != agent:
                if rule.node == ARRIVES_BY:
                    self.bans.add(self.goals[rule.agent], rule.first, FOREVER, ANYWHERE, agent)
            elif rule.node == ARRIVES_BY:
                self.latest = min(self.latest, rule.first)
            elif rule.node == ARRIVES_AFTER:
                self.earliest = max(self.earliest, rule.first + 1)
            else:
                self.bans.add(rule.node, rule.first, rule.last, rule.source, agent)
                if rule.node == self.goals[agent] and rule.source == ANYWHERE:
                    self.earliest = max(self.earliest, rule.last + 1)
        return 0

    def _grow(self) -> int:
        if self.size == self.branches.shape[0]:
            self.branches = doubled(self.branches)
        if self.used == self.constraints.shape[0]:
            self.constraints = doubled(self.constraints)
        return 0
