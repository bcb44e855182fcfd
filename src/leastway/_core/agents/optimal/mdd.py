"""All of an agent's quickest paths under its bans, as a layer of nodes for each tick: the field
calls that a multi-valued decision diagram, or MDD."""

import cython
import numpy as np

from leastway._core.agents.records import record
from leastway._core.base.lists import doubled
from leastway._core.base.pages import lazy_zeros

if not cython.compiled:
    from leastway._core.agents.distances import Distances
    from leastway._core.agents.optimal.marks import ANYWHERE, Marks
    from leastway._core.agents.records import Struct as State
    from leastway._core.base.codes import FOUND, LIMIT, UNREACHABLE
    from leastway._core.base.lists import IntList

    MOST_STATES = 1 << 23

STATE = record("node parent conflicts meetings is_live")


class Diagram:
    """The `states` of tick t begin at `layers[t]`. Each has the `parent` by which it is reached
    with the fewest `conflicts` with the `others`; its own `meetings` are among those. It `is_live`
    if it leads to the goal in time. `places` has the last state made or read for each node.
    """

    def __init__(self, distances: Distances, bans: Marks, others: Marks) -> None:
        self.distances, self.bans, self.others = distances, bans, others
        self.roadmap, self.watch = self.distances.roadmap, self.distances.watch
        self.states, self.layers = np.empty(1024, STATE), IntList()
        self.places = lazy_zeros(self.roadmap.size, np.intc, True)

    def build(
        self, agent: int, start: int, goal: int, earliest: int, likely: int, latest: int
    ) -> int:
        """For the first `arrival` from `earliest` to `latest`, which cannot be before `likely`. An
        arrival is a step onto the goal. LIMIT if the time or the memory runs out."""
        self.agent, self.goal, bound, slack = agent, goal, max(likely, earliest), 1
        while bound <= latest:
            status = self._sweep(start, earliest, bound)
            if status == FOUND:
                self._prune()
            if status != UNREACHABLE or bound == latest:
                return status
            bound, slack = min(bound + slack, latest), 2 * slack
        return UNREACHABLE

    def write(self, nodes: IntList, forced: IntList) -> int:
        """Add the path with the fewest conflicts to `nodes`, and to `forced` a 1 for each tick at
        which all paths are on one node."""
        first, state = nodes.size, self.final
        for tick in range(self.arrival + 1):
            live = 0
            for at in range(self.layers.items[tick], self.layers.items[tick + 1]):
                live += self.states[at].is_live
            forced.append(live <= 1)
            nodes.append(self.goal)
        for tick in range(self.arrival - 1, -1, -1):
            nodes.items[first + tick], state = self.states[state].node, self.states[state].parent
        return 0

    def holds(self, node: int, tick: int) -> bool:
        """Whether a path is on the node at the tick, which is at most the arrival."""
        for at in range(self.layers.items[tick], self.layers.items[tick + 1]):
            if self.states[at].node == node:
                return self.states[at].is_live
        return False

    def _sweep(self, start: int, earliest: int, bound: int) -> int:
        """Through all states from which the goal is near enough to arrive by the bound. `final` is
        the state from which the best path steps onto it."""
        self.states[0], self.size, self.layers.size = State(start, -1, 0, 0, 0), 1, 0
        self.layers.append(0)
        self.layers.append(1)
        self.final, self.fewest, self.arrival, work = -1, 0, 0, 0
        if start == self.goal and earliest == 0:
            return FOUND
        for tick in range(1, bound + 1):
            first, end = self.layers.items[tick - 1], self.size
            for state in range(first, end):
                node = self.states[state].node
                self._enter(state, node, -1, tick, bound, False)
                for arc in range(self.roadmap.first_out[node], self.roadmap.first_out[node + 1]):
                    head, crossing = self.roadmap.heads[arc], self.roadmap.crossing(arc)
                    self._enter(state, head, crossing, tick, bound, tick >= earliest)
            self.layers.append(self.size)
            if self.final >= 0:
                self.arrival = tick
                return FOUND
            if self.size == end:
                break
            work += end - first
            if work > 20_000:
                work = 0
                if self.watch.poll() or self.size > MOST_STATES:
                    return LIMIT
        return UNREACHABLE

    def _enter(
        self, parent: int, head: int, crossing: int, tick: int, bound: int, may_end: bool
    ) -> int:
        tail = self.states[parent].node
        if self.distances.exact(self.agent, head) > bound - tick + 0.5:
            return 0
        if self.bans.bans(tail, head, tick):
            return 0
        state = self.places[head]
        if not self.layers.items[tick] <= state < self.size or self.states[state].node != head:
            if self.size == self.states.shape[0]:
                self._grow()
            state = self.places[head] = self.size
            meetings = self.others.holders(self.agent, head, tick, ANYWHERE)
            self.states[state] = State(head, -1, 0, meetings, 0)
            self.size += 1
        conflicts = self.states[parent].conflicts + self.states[state].meetings
        conflicts += self.others.passings(self.agent, tail, head, crossing, tick)
        if self.states[state].parent < 0 or conflicts < self.states[state].conflicts:
            self.states[state].parent, self.states[state].conflicts = parent, conflicts
        if may_end and head == self.goal and (self.final < 0 or conflicts < self.fewest):
            self.final, self.fewest = parent, conflicts
        return 0

    def _prune(self) -> None:
        for state in range(self.layers.items[self.arrival], self.size):
            self.states[state].is_live = self.states[state].node == self.goal
        for tick in range(self.arrival, 0, -1):
            for state in range(self.layers.items[tick], self.layers.items[tick + 1]):
                self.places[self.states[state].node] = state
            for state in range(self.layers.items[tick - 1], self.layers.items[tick]):
                node = self.states[state].node
                self.states[state].is_live = tick < self.arrival and self._leads_on(
                    node, node, tick
                )
                for arc in range(self.roadmap.first_out[node], self.roadmap.first_out[node + 1]):
                    if self.states[state].is_live:
                        break
                    self.states[state].is_live = self._leads_on(node, self.roadmap.heads[arc], tick)

    def _leads_on(self, tail: int, head: int, tick: int) -> bool:
        state = self.places[head]
        return (
            self.layers.items[tick] <= state < self.layers.items[tick + 1]
            and self.states[state].node == head
            and self.states[state].is_live
            and not self.bans.bans(tail, head, tick)
        )

    def _grow(self) -> int:
        self.states = doubled(self.states)
        return 0
