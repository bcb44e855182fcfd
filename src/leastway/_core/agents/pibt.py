"""One tick for all agents, by priority inheritance with backtracking (Okumura and others, 2022).

Each agent in turn takes its best free node, and pushes whoever stands there to move first. Two that
must pass in a corridor back up to a junction together (Okumura, 2023).
"""

import cython
import numpy as np

from leastway._core.agents.records import record
from leastway._core.base.lists import doubled
from leastway._core.base.pages import in_huge_pages

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.agents.dice import Dice, roll
    from leastway._core.agents.distances import Distances
    from leastway._core.agents.floats import farther, float_bits
    from leastway._core.agents.records import Struct as Option
    from leastway._core.agents.records import Struct as Push
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, lowest_bit, prefetch

    UNDECIDED, FARTHEST_LOOK, DEAD_END, JUNCTION = -1, 256, -1, -2
    BLIND_ODDS, STUBBORN_ODDS, YIELD_ODDS, MOST_NEIGHBORS = 16, 50, 6, 27

AGENT = record("here there goal row crossing wanted root is_stuck is_trapped")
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
        self.roadmap, self.is_crowd = self.distances.roadmap, False
        self.spots = in_huge_pages(self.roadmap.resources, SPOT, True)
        self.options = np.empty(self.roadmap.most_arcs + 64, OPTION)

    def enlist(
        self, nodes: NDArray[np.intc], goals: NDArray[np.intc], rows: NDArray[np.intc]
    ) -> None:
        """Take these agents in place of any others."""
        agents = np.zeros(len(nodes), AGENT)
        agents["here"], agents["goal"], agents["row"] = nodes, goals, rows
        self.agents, self.count = agents, len(agents)
        self.pushes, self.set_aside = np.empty(len(agents), PUSH), np.empty(len(agents), np.intc)

    def tick(self, order: NDArray[np.intc], nodes: IntList) -> None:
        """Move the agents in this order, update it, and list the map's nodes that they reach."""
        self.is_crowd = True
        with cython.nogil:
            self.begin()
            for at in range(self.count):
                if at + 12 < self.count:
                    self._foresee(order[at + 3], order[at + 7], order[at + 12])
                if self.agents[order[at]].there == UNDECIDED and not self._move_freely(order[at]):
                    self._move(order[at])
            self._reorder(order)
            self.end()
            nodes.size = 0
            for agent in range(self.count):
                self.agents[agent].here = self.agents[agent].there
                nodes.append(self.roadmap.nodes[self.agents[agent].here])

    def remaining(self) -> NDArray[np.float32]:
        """Each agent's distance; inf if it has no way."""
        distances = np.empty(self.count, np.float32)
        for agent in range(self.count):
            distances[agent] = self.distances.exact(self.agents[agent].row, self.agents[agent].here)
        return np.asarray(distances)

    def begin(self) -> None:
        for agent in range(self.count):
            self.spots[self.agents[agent].here].now = agent + 1
            self.agents[agent].there, self.agents[agent].crossing = UNDECIDED, -1
            self.agents[agent].root, self.agents[agent].is_trapped = -1, False
            self.agents[agent].wanted, self.agents[agent].is_stuck = self.agents[agent].here, False

    def fix(self, agent: int, choice: int) -> bool:
        """Send it along that one of its arcs, or with its degree make it wait. False if it would
        collide, or could then never arrive."""
        node, crossing = self.agents[agent].here, -1
        if choice < self.roadmap.degree(node):
            arc = self.roadmap.first_out[node] + choice
            node, crossing = self.roadmap.heads[arc], self.roadmap.crossing(arc)
        if self._strands(agent, node) or not self._is_free(agent, node, crossing):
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

    def _move_freely(self, agent: int) -> int:
        """In the open an agent hinders little, so it takes any best step to a node that is
        empty or being left, without ranking them all. 0 if it has not moved.

        Only a neighbour could cross its diagonal, so with none it leaves the crossings alone."""
        here, row = self.agents[agent].here, self.agents[agent].row
        if not self._is_in_the_open(here):
            return 0
        own, first, best = self.distances.exact(row, here), self.roadmap.first_out[here], 0
        company = 0
        for at in range(self.roadmap.full_degree):
            company |= self.spots[self.roadmap.heads[first + at]].now
            ahead = self.distances.bound(row, self.roadmap.heads[first + at])
            best |= ((ahead < own) & (ahead + self.roadmap.weight(first + at) <= own)) << at
        while best:
            arc, best = first + lowest_bit(best), best & (best - 1)
            node, crossing = self.roadmap.heads[arc], self.roadmap.crossings[arc] if company else -1
            other = self.occupant(node)
            needs_push = other >= 0 and self.agents[other].there == UNDECIDED
            if not needs_push and self._is_free(agent, node, crossing):
                self._claim(agent, node, crossing)
                self.agents[agent].root = agent
                return 1
        return 0

    def _move(self, agent: int) -> int:
        """`pushes` is the stack of a depth-first search for a free node. If a push fails with no
        earlier agent's move to hem it in, it has met a full dead end. The agent then `is_stuck`,
        and must lose its priority, so that those inside can come out. So must one now and then
        that backs off a junction, since its partner may find no room there to pass.

        A queue does not back off, so an agent that it shuts in `is_trapped`, and gains priority."""
        depth, root, is_hemmed_in = 0, agent, False
        self._begin_push(0, agent, False)
        if self.pushes[0].backs_off and self.roadmap.degree(self.agents[root].here) > 2:
            self.agents[root].is_stuck = roll(self.dice, YIELD_ODDS) == 0
        while depth >= 0:
            agent, first = self.pushes[depth].agent, self.pushes[depth].first
            if first == self.pushes[depth].end:  # it stays, and its pusher tries elsewhere
                self._claim(agent, self.agents[agent].here, -1)
                depth -= 1
                if depth >= 0:
                    self.pushes[depth].partner = -1
                if depth > 0 and not is_hemmed_in and not self.pushes[depth].is_forced:
                    self.agents[agent].is_trapped = self.pushes[depth + 1].is_forced
                self.agents[root].is_stuck |= depth == 0 and not is_hemmed_in
                continue
            best = self._best(first, self.pushes[depth].end, self.pushes[depth].backs_off)
            node, crossing = self.options[best].node, self.options[best].crossing
            self.pushes[depth].end -= 1
            self.options[best] = self.options[self.pushes[depth].end]
            if not self._is_free(agent, node, crossing):
                self.pushes[depth].partner = -1
                other = self.spots[node].next - 1
                is_hemmed_in = is_hemmed_in or (other >= 0 and self.agents[other].root != root)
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
        gain nothing; then by how much they hinder others; and then at random."""
        here, row = self.agents[agent].here, self.agents[agent].row
        pusher = self.pushes[depth - 1].agent if depth else -1
        first = count = self.pushes[depth - 1].end if depth else 0
        while first + self.roadmap.degree(here) >= self.options.shape[0]:
            self._grow()
        own, wait = self.distances.exact(row, here), self.roadmap.wait_weight
        is_lost = own == INF  # it has no way to its goal, and so stays unless it must move
        if depth == 0:
            rank = 0 if is_lost else float_bits(farther(own, wait))
            if here >= self.roadmap.first_exit:  # it is on a wall, which it leaves if it can
                rank = float_bits(INF) + 1
            self.options[count] = Option(rank << 32, here, -1)
            count += 1
        company, noise = 0, roll(self.dice, 1 << 30)
        for arc in range(self.roadmap.first_out[here], self.roadmap.first_out[here + 1]):
            node = self.roadmap.heads[arc]
            ahead, company = self.distances.exact(row, node), company | self.spots[node].now
            noise = noise * 0x278DDE6D & 0x3FFFFFFF
            rank = float_bits(farther(ahead, self.roadmap.weight(arc) + (ahead >= own) * wait))
            self.options[count] = Option(rank << 32 | noise >> 14, node, self.roadmap.crossing(arc))
            count += ahead < own or ((is_forced or not depth) and (ahead < INF or is_lost))
        self.agents[agent].root, partner = self.pushes[0].agent if depth else agent, -1
        if company and count > first and not is_lost:
            if count > first + 1 and roll(self.dice, BLIND_ODDS):
                self._rank_hindrance(here, pusher, first, count)
            self.agents[agent].wanted = self.options[self._best(first, count, False)].node
            if (is_forced or not depth) and roll(self.dice, STUBBORN_ODDS):
                partner = self._partner(agent, self.agents[agent].wanted)
        self.pushes[depth] = Push(agent, first, count, partner, is_forced, partner >= 0)
        return 0

    def _best(self, first: int, end: int, backs_off: bool) -> int:
        flip = -cython.cast(cython.ulonglong, backs_off)
        best, least = first, self.options[first].rank ^ flip
        for at in range(first + 1, end):
            rank = self.options[at].rank ^ flip
            best, least = at if rank < least else best, min(rank, least)
        return best

    def _rank_hindrance(self, here: int, pusher: int, first: int, end: int) -> None:
        """By how much each option would be in the way: most of all in the pusher's, then in that of
        an agent that has arrived there, and then in that of neighbours with other goals.
        A crowd in the open spares itself the last, since it reads each neighbour's distances."""
        own_row = self.agents[self.occupant(here)].row
        heeds_all = not (self.is_crowd and self._is_in_the_open(here))
        for at in range(first, min(end, first + MOST_NEIGHBORS)):
            node = self.options[at].node
            other = self.occupant(node)
            if other < 0 or (self.agents[other].row == own_row and other != pusher):
                continue
            self.options[at].rank += 3 * (self.agents[other].goal == node) << 16
            if other != pusher and not heeds_all:
                continue
            row, weight = self.agents[other].row, 8 if other == pusher else 2
            behind = self.distances.bound(row, here)
            for option in range(first, end):
                is_in_way = self.distances.bound(row, self.options[option].node) < behind
                self.options[option].rank += (is_in_way & (option != at)) * weight << 16

    def _is_in_the_open(self, node: int) -> bool:
        """Whether it has all its diagonals, so that no neighbour is in a corridor."""
        return self.roadmap.degree(node) == self.roadmap.full_degree

    def _strands(self, agent: int, node: int) -> bool:
        """Whether it has a way to its goal now, and would have none from that node."""
        here, row = self.agents[agent].here, self.agents[agent].row
        return self.distances.bound(row, here) < self.distances.bound(row, node) == INF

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
            and not self._strands(partner, node)
            and self._is_free(partner, node, self.roadmap.crossing(arc))
        ):
            self._claim(partner, node, self.roadmap.crossing(arc))

    def _partner(self, agent: int, wanted: int) -> int:
        """The agent that this one must back off for; -1 if none. That is one which it faces in a
        corridor, or one beside it which would follow it into a corridor and need to get past."""
        here, other = self.agents[agent].here, self.occupant(wanted)
        if wanted == here or self._is_in_the_open(here) or self._way_on(here, wanted) == JUNCTION:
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
                if self.distances.exact(other_row, ahead) == INF:  # it would never leave by itself
                    return True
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

    def _reorder(self, order: NDArray[np.intc]) -> None:
        """Those that rest go to the end, so that whoever has been longest on the way comes first,
        after any that are trapped."""
        moving = resting = trapped = 0
        for at in range(self.count):
            agent = order[at]
            if self._rests(agent):
                self.set_aside[resting] = agent
                resting += 1
            elif self.agents[agent].is_trapped:
                trapped += 1
                self.set_aside[self.count - trapped] = agent
            else:
                order[moving] = agent
                moving += 1
        for at in range(moving - 1 if trapped else -1, -1, -1):
            order[trapped + at] = order[at]
        for at in range(trapped):
            order[at] = self.set_aside[self.count - 1 - at]
        for at in range(resting):
            order[trapped + moving + at] = self.set_aside[at]

    def _rests(self, agent: int) -> bool:
        """Whether it has arrived, is stuck, has nowhere to go, or queues behind one that rests."""
        if self.agents[agent].is_stuck:
            return True
        if self.agents[agent].there != self.agents[agent].here:
            return self.agents[agent].there == self.agents[agent].goal
        head = agent
        while (ahead := self._queues_behind(head)) >= 0:
            head = ahead
        while agent != head:  # shorten the queue for those behind
            ahead = self._queues_behind(agent)
            self.agents[agent].wanted, agent = self.agents[head].here, ahead
        state = self.agents[head]
        is_lost = self.distances.bound(state.row, state.here) == INF
        return state.there == state.here and (state.is_stuck or state.here == state.goal or is_lost)

    def _queues_behind(self, agent: int) -> int:
        """The agent with the same goal for whose node it waits; -1 if none."""
        state = self.agents[agent]
        other, row = self.occupant(state.wanted), state.row
        if other < 0 or state.there != state.here or self.agents[other].row != row:
            return -1
        is_ahead = self.distances.bound(row, state.wanted) < self.distances.bound(row, state.here)
        return other if is_ahead else -1

    def _foresee(self, soon: int, later: int, last: int) -> None:
        """Fetch what these agents' moves will read."""
        here, base = self.agents[soon].here, self.agents[soon].row * self.distances.size
        for arc in range(self.roadmap.first_out[here], self.roadmap.first_out[here + 1]):
            prefetch(cython.address(self.distances.values[base + self.roadmap.heads[arc]]))
            prefetch(cython.address(self.spots[self.roadmap.heads[arc]]))
        prefetch(cython.address(self.roadmap.first_out[self.agents[last].here]))
        arc = self.roadmap.first_out[self.agents[later].here]
        end = self.roadmap.first_out[self.agents[later].here + 1]
        if arc < end:  # the arcs may lie across two cache lines
            prefetch(cython.address(self.roadmap.heads[arc]))
            prefetch(cython.address(self.roadmap.heads[end - 1]))
            if not self.roadmap.is_even:
                prefetch(cython.address(self.roadmap.weights[arc]))
                prefetch(cython.address(self.roadmap.weights[end - 1]))
            if self.roadmap.has_crossings:
                prefetch(cython.address(self.roadmap.crossings[arc]))

    def _grow(self) -> int:
        self.options = doubled(self.options)
        return 0
