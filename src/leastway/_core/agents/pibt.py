"""One tick for all agents, by priority inheritance with backtracking (Okumura and others, 2022).

Each agent in turn takes its best free node, and pushes whoever stands there to move first. Two that
must pass in a corridor back up to a junction together (Okumura, 2023).
"""

import cython
import numpy as np

from leastway._core.agents.records import record
from leastway._core.base.lists import doubled
from leastway._core.base.pages import lazy_zeros

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.agents.dice import Dice, roll
    from leastway._core.agents.distances import Distances
    from leastway._core.agents.floats import farther, float_bits
    from leastway._core.agents.records import Struct as Option
    from leastway._core.agents.records import Struct as Push
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF

    UNDECIDED, FARTHEST_LOOK, DEAD_END, JUNCTION = -1, 256, -1, -2

AGENT = record("here there goal row crossing wanted")
SPOT = record("now next")
PUSH = record("agent first end partner is_forced backs_off")
OPTION = record("node crossing", rank=np.ulonglong)


class Pibt:
    """A tick is `begin`, then `fix` or `move` for each agent, then `end`. It takes the agents from
    `here` to `there`. Each has the `row` of its goal in the distances.

    `spots` says who holds each resource now and next: the agent's number plus 1, or else 0.
    """

    if not cython.compiled:
        occupant: "Callable[[int], int]"  # in the .pxd

    def __init__(self, distances: Distances, seed: int) -> None:
        self.distances, self.dice = distances, Dice(seed)
        self.roadmap = self.distances.roadmap
        self.spots = lazy_zeros(self.roadmap.resources, SPOT, True)
        self.options = np.empty(self.roadmap.most_arcs + 64, OPTION)

    def enlist(
        self, nodes: NDArray[np.intc], goals: NDArray[np.intc], rows: NDArray[np.intc]
    ) -> None:
        """Take these agents in place of any others."""
        agents = np.zeros(len(nodes), AGENT)
        agents["here"], agents["goal"], agents["row"] = nodes, goals, rows
        self.agents, self.count = agents, len(agents)
        self.pushes, self.resting = np.empty(len(agents), PUSH), np.empty(len(agents), np.intc)

    def tick(self, order: NDArray[np.intc], nodes: IntList) -> None:
        """Move the agents in this order, and list the map's nodes that they reach. Those that
        rest go to the end of the order, so that whoever has been longest on the way comes first."""
        with cython.nogil:
            self.begin()
            for at in range(self.count):
                if self.agents[order[at]].there == UNDECIDED:
                    self._move(order[at])
            number = 0
            for at in range(self.count):
                agent = order[at]
                if self._rests(agent):
                    self.resting[at - number] = agent
                else:
                    order[number] = agent
                    number += 1
            for at in range(number, self.count):
                order[at] = self.resting[at - number]
            self.end()
            nodes.size = 0
            for agent in range(self.count):
                self.agents[agent].here = self.agents[agent].there
                nodes.append(self.roadmap.nodes[self.agents[agent].here])

    def begin(self) -> None:
        for agent in range(self.count):
            self.spots[self.agents[agent].here].now = agent + 1
            self.agents[agent].there, self.agents[agent].crossing = UNDECIDED, -1
            self.agents[agent].wanted = self.agents[agent].here

    def fix(self, agent: int, choice: int) -> bool:
        """Send it along that one of its arcs, or with its degree make it wait. False if it would
        collide, or could then never arrive."""
        node, crossing = self.agents[agent].here, -1
        if choice < self.roadmap.degree(node):
            arc = self.roadmap.first_out[node] + choice
            node, crossing = self.roadmap.heads[arc], self.roadmap.crossing(arc)
        if self.distances.bound(self.agents[agent].row, node) == INF:
            return False
        if not self._is_free(agent, node, crossing):
            return False
        self._claim(agent, node, crossing)
        return True

    def move(self, agent: int) -> int:
        """0 if it has nowhere to be, as can happen only after a `fix`."""
        return self.agents[agent].there != UNDECIDED or self._move(agent)

    def end(self) -> None:
        for agent in range(self.count):
            self.spots[self.agents[agent].here].now = 0
            if self.agents[agent].there != UNDECIDED:
                self.spots[self.agents[agent].there].next = 0
            if self.agents[agent].crossing >= 0:
                self.spots[self.agents[agent].crossing].next = 0

    def _move(self, agent: int) -> int:
        """`pushes` is the stack of a depth-first search for a free node."""
        depth = 0
        self._begin_push(0, agent, False)
        while depth >= 0:
            agent, first = self.pushes[depth].agent, self.pushes[depth].first
            if first == self.pushes[depth].end:  # it stays, and its pusher tries elsewhere
                self._claim(agent, self.agents[agent].here, -1)
                depth -= 1
                if depth >= 0:
                    self.pushes[depth].partner = -1
                continue
            best = self._best(first, self.pushes[depth].end, self.pushes[depth].backs_off)
            node, crossing = self.options[best].node, self.options[best].crossing
            self.pushes[depth].end -= 1
            self.options[best] = self.options[self.pushes[depth].end]
            if not self._is_free(agent, node, crossing):
                self.pushes[depth].partner = -1
                continue
            self._claim(agent, node, crossing)
            other = self.occupant(node)
            if other < 0 or self.agents[other].there != UNDECIDED:
                if self.pushes[0].partner >= 0:
                    self._pull(self.pushes[0].partner, self.agents[self.pushes[0].agent].here)
                return 1
            is_forced = self.pushes[depth].is_forced or self.pushes[depth].backs_off
            is_forced = is_forced or self.agents[other].row != self.agents[agent].row
            depth += 1
            self._begin_push(depth, other, is_forced)
        return 0

    def _begin_push(self, depth: int, agent: int, is_forced: bool) -> int:
        """List the agent's options. One that is pushed only by agents with its own goal is not
        forced to give way: they queue behind it.

        Options are ranked by the cost of arriving through them, with a wait added to those that
        gain nothing; then by how many neighbours they hinder; and then at random."""
        here, row = self.agents[agent].here, self.agents[agent].row
        first = count = self.pushes[depth - 1].end if depth else 0
        while first + self.roadmap.degree(here) >= self.options.shape[0]:
            self._grow()
        own, wait = self.distances.exact(row, here), self.roadmap.wait_weight
        is_lost = own == INF  # it has no way to its goal, and so stays unless it must move
        noise = roll(self.dice, 1 << 30)
        if depth == 0:
            rank = 0 if is_lost else float_bits(farther(own, wait))
            if here >= self.roadmap.first_exit:  # it is on a wall, which it leaves if it can
                rank = float_bits(INF) + 1
            self.options[count] = Option(rank << 32, here, -1)
            count += 1
        for arc in range(self.roadmap.first_out[here], self.roadmap.first_out[here + 1]):
            node = self.roadmap.heads[arc]
            ahead = self.distances.exact(row, node)
            distance = farther(ahead, self.roadmap.weight(arc))
            if ahead >= own:
                if (depth and not is_forced) or (ahead == INF and not is_lost):
                    continue
                distance = farther(distance, wait)
            noise = noise * cython.cast(cython.uint, 40503) >> 3 ^ noise >> 9
            rank = float_bits(distance)
            rank = rank << 32 | self._hindrance(agent, node) << 16 | noise & 0xFFFF
            self.options[count] = Option(rank, node, self.roadmap.crossing(arc))
            count += 1
        partner = -1
        if count > first and not is_lost:
            self.agents[agent].wanted = self.options[self._best(first, count, False)].node
            if depth == 0 or is_forced:
                partner = self._partner(agent, self.agents[agent].wanted)
        self.pushes[depth] = Push(agent, first, count, partner, is_forced, partner >= 0)
        return 0

    def _best(self, first: int, end: int, backs_off: bool) -> int:
        best = first
        for at in range(first + 1, end):
            if (self.options[at].rank < self.options[best].rank) != backs_off:
                best = at
        return best

    def _hindrance(self, agent: int, node: int) -> int:
        """How many of the agent's neighbours would find it in their way on that node. One that
        has arrived there counts for more."""
        here, other = self.agents[agent].here, self.occupant(node)
        count = 2 * (other >= 0 and self.agents[other].goal == node)
        first = self.roadmap.first_out[here]
        for arc in range(first, min(self.roadmap.first_out[here + 1], first + 26)):
            other = self.occupant(self.roadmap.heads[arc])
            if other >= 0 and self.roadmap.heads[arc] != node:
                row = self.agents[other].row
                count += self.distances.bound(row, node) < self.distances.bound(row, here)
        return count

    def _is_free(self, agent: int, node: int, crossing: int) -> bool:
        if self.spots[node].next or (crossing >= 0 and self.spots[crossing].next):
            return False
        other = self.occupant(node)
        return other < 0 or other == agent or self.agents[other].there != self.agents[agent].here

    def _claim(self, agent: int, node: int, crossing: int) -> None:
        """Any node that it claimed before has since been taken back by the agent on it."""
        if self.agents[agent].crossing >= 0:
            self.spots[self.agents[agent].crossing].next = 0
        if crossing >= 0:
            self.spots[crossing].next = agent + 1
        self.spots[node].next = agent + 1
        self.agents[agent].there, self.agents[agent].crossing = node, crossing

    def _pull(self, partner: int, node: int) -> None:
        arc = self.roadmap.arc_between(self.agents[partner].here, node)
        if (
            self.agents[partner].there == UNDECIDED
            and arc >= 0
            and self.distances.bound(self.agents[partner].row, node) < INF
            and self._is_free(partner, node, self.roadmap.crossing(arc))
        ):
            self._claim(partner, node, self.roadmap.crossing(arc))

    def _partner(self, agent: int, wanted: int) -> int:
        """The agent that this one must back off for; -1 if none. That is one which it faces in a
        corridor, or one beside it which would follow it into a corridor and need to get past."""
        here, other = self.agents[agent].here, self.occupant(wanted)
        if wanted == here or self._way_on(here, wanted) == JUNCTION:
            return -1
        if (
            other >= 0
            and self.agents[other].there == UNDECIDED
            and self._must_swap(agent, other, here, wanted)
        ):
            return other if self._can_swap(wanted, here) else -1
        for arc in range(self.roadmap.first_out[here], self.roadmap.first_out[here + 1]):
            other = self.occupant(self.roadmap.heads[arc])
            if (
                other >= 0
                and self.roadmap.heads[arc] != wanted
                and self._must_swap(other, agent, here, wanted)
            ):
                return other if self._can_swap(wanted, here) else -1
        return -1

    def _must_swap(self, pusher: int, other: int, behind: int, ahead: int) -> int:
        """Whether pushing the other along the corridor would only leave it wanting to come back,
        with no junction on the way at which to step aside."""
        row, other_row = self.agents[pusher].row, self.agents[other].row
        if row == other_row:
            return False
        for _ in range(FARTHEST_LOOK):
            if self.distances.exact(row, ahead) >= self.distances.exact(row, behind):
                if behind != self.agents[pusher].goal:
                    return False
                break
            way = self._way_on(behind, ahead)
            if way == JUNCTION:
                return False
            if way == DEAD_END:
                break
            behind, ahead = ahead, way
        return self.distances.exact(other_row, behind) < self.distances.exact(other_row, ahead)

    def _can_swap(self, behind: int, ahead: int) -> bool:
        """Whether the corridor leads on to a junction."""
        start = behind
        for _ in range(self.roadmap.size):
            way = self._way_on(behind, ahead)
            if way < 0 or way == start:
                return way == JUNCTION
            behind, ahead = ahead, way
        return False

    def _way_on(self, behind: int, ahead: int) -> int:
        """The corridor's next node, or DEAD_END, or JUNCTION. An alcove in which an agent has
        arrived is no way."""
        way = DEAD_END
        for arc in range(self.roadmap.first_out[ahead], self.roadmap.first_out[ahead + 1]):
            node = self.roadmap.heads[arc]
            if node == behind:
                continue
            other = self.occupant(node)
            if other >= 0 and self.agents[other].goal == node and self.roadmap.degree(node) == 1:
                continue
            if way >= 0:
                return JUNCTION
            way = node
        return way

    def _rests(self, agent: int) -> bool:
        """Whether it has arrived, has nowhere to go, or queues behind an agent with its goal."""
        there = self.agents[agent].there
        if there != self.agents[agent].here:
            return there == self.agents[agent].goal
        other = self.occupant(self.agents[agent].wanted)
        return other >= 0 and self.agents[other].row == self.agents[agent].row

    def _grow(self) -> int:
        self.options = doubled(self.options)
        return 0
