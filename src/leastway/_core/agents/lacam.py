"""A first plan, by a lazy depth-first search over all agents' positions (LaCAM; Okumura, 2023).

PIBT proposes each next configuration. Whenever the search returns to one, it tries another way of
fixing the moves of the first agents, and in the end of all. So it finds a plan if there is one.
"""

import cython
import numpy as np

from leastway._core.agents.records import record

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.agents.dice import roll
    from leastway._core.agents.pibt import Pibt
    from leastway._core.base.codes import FOUND, LIMIT, RUNNING, UNREACHABLE
    from leastway._core.base.lists import scrambled
    from leastway._core.base.watch import Watch

    RESTART_ODDS = 1000

CONFIGURATION = record("depth parent hash chain above below", tries=np.longlong)

PLANNED, NO_PLAN, NO_MEMORY = FOUND, UNREACHABLE, LIMIT  # as Python sees them


class JointSearch:
    """From where the agents of `pibt` are. `ranking` lists them by priority at the start.

    Each of the `size` configurations `seen` has a row of `records`: the agents' nodes, and then the
    agents by priority. Its `tries` count the ways of fixing the first `depth` of them. The open
    ones are a stack, linked from the `top`. `closest` has the fewest agents off their goals.
    """

    def __init__(
        self, pibt: Pibt, ranking: NDArray[np.intc], memory: int, watch: Watch, spare: int = 0
    ) -> None:
        """So many agents are `spare`, and need not arrive: they have no way, or share a goal."""
        self.pibt, self.ranking, self.watch, self.spare = pibt, ranking, watch, spare
        self.roadmap, self.agents = self.pibt.roadmap, self.pibt.count
        self.most = min(2 + memory // (8 * self.agents + CONFIGURATION.itemsize + 8), 2**30)
        self.seen, self.records = (
            np.empty(0, CONFIGURATION),
            np.empty((0, 2 * self.agents), np.intc),
        )
        self.size, self.top, self.fewest_astray = 0, -1, self.agents + 1
        for agent in range(self.agents):
            self.pibt.agents[agent].there = self.pibt.agents[agent].here
        self._add(-1, self._hash())

    def run(self, attempts: int) -> int:
        """Go on for so many attempts at a tick. RUNNING if they or the time ran out, and LIMIT if
        the memory did."""
        with cython.nogil:
            status = self._run(attempts)
        return status

    def way_to_closest(self) -> NDArray[np.intc]:
        """A row of nodes for each tick."""
        way, at = [], self.closest
        while at >= 0:
            way.append(at)
            at = self.seen[at].parent
        return np.asarray(self.records)[way[::-1], : self.agents]

    def _run(self, attempts: int) -> int:
        work = 0
        while self.fewest_astray and attempts:
            if self.top < 0:
                return UNREACHABLE
            if self.size == self.most:
                return LIMIT
            parent = self.top
            if self._try_next(parent):
                hash = self._hash()
                known = self._find(hash)
                if known < 0:
                    self._add(parent, hash)
                else:  # a fresh start now and then gets the search out of a long detour
                    self._raise(known if roll(self.pibt.dice, RESTART_ODDS) else 0)
            elif roll(self.pibt.dice, RESTART_ODDS) == 0:  # few ticks may obey its constraints
                self._raise(roll(self.pibt.dice, self.size))
            attempts, work = attempts - 1, work + self.agents
            if work > 10_000:
                work = 0
                if self.watch.poll():
                    break
        return RUNNING if self.fewest_astray else FOUND

    def _try_next(self, parent: int) -> int:
        """Take a tick under the configuration's next constraint. 0 if no tick obeys it."""
        for at in range(self.agents):
            self.pibt.agents[at].here = self.records[parent, at]
        self.pibt.begin()
        rest, is_free, is_last = self.seen[parent].tries, True, True
        for at in range(self.seen[parent].depth):
            agent = self.records[parent, self.agents + at]
            choices = self.roadmap.degree(self.records[parent, agent]) + 1
            turn = scrambled(parent + cython.cast(cython.longlong, at << 20)) >> 40
            is_free = is_free and self.pibt.fix(agent, (rest + turn) % choices)
            is_last &= rest % choices == choices - 1
            rest //= choices
        self.seen[parent].tries += 1
        if is_last:
            self.seen[parent].tries = 0
            self.seen[parent].depth += 1
            if self.seen[parent].depth > self.agents:
                self._drop(parent)
        for at in range(self.agents):
            is_free = is_free and self.pibt.move(self.records[parent, self.agents + at]) > 0
        self.pibt.end()
        return is_free

    def _hash(self) -> int:
        hash = 0
        for agent in range(self.agents):
            hash = scrambled(hash ^ hash >> 29 ^ self.pibt.agents[agent].there)
        return hash >> 33

    def _find(self, hash: int) -> int:
        at = self.buckets[hash % self.buckets.shape[0]]
        while at >= 0:
            if self.seen[at].hash == hash:
                agent = 0
                while self.records[at, agent] == self.pibt.agents[agent].there:
                    agent += 1
                    if agent == self.agents:
                        return at
            at = self.seen[at].chain
        return -1

    def _add(self, parent: int, hash: int) -> int:
        """Agents on their way keep their order, and those that yield come after them."""
        if self.size == self.seen.shape[0]:
            self._grow()
        new, count, astray = self.size, 0, -self.spare
        self.size += 1
        for at in range(self.agents):
            self.records[new, at] = self.pibt.agents[at].there
            agent = self.records[parent, self.agents + at] if parent >= 0 else self.ranking[at]
            astray += self.pibt.agents[at].there != self.pibt.agents[at].goal
            self.records[new, self.agents + count] = agent
            count += not self._yields(agent)
        if astray < self.fewest_astray:
            self.closest, self.fewest_astray = new, astray
        for at in range(self.agents):
            agent = self.ranking[at]
            if self._yields(agent):
                self.records[new, self.agents + count] = agent
                count += 1
        self.seen[new].parent, self.seen[new].hash = parent, hash
        self.seen[new].tries = self.seen[new].depth = 0
        self.seen[new].above = self.seen[new].below = -1
        self._file(new)
        self._raise(new)
        return 0

    def _yields(self, agent: int) -> bool:
        """Whether it has arrived, or is stuck."""
        state = self.pibt.agents[agent]
        return state.there == state.goal or state.is_stuck

    def _drop(self, at: int) -> None:
        above, below = self.seen[at].above, self.seen[at].below
        if above >= 0:
            self.seen[above].below = below
        elif self.top == at:
            self.top = below
        if below >= 0:
            self.seen[below].above = above
        self.seen[at].above = self.seen[at].below = -1

    def _raise(self, at: int) -> None:
        """To the top of the stack, unless all its ticks have been tried."""
        if self.seen[at].depth <= self.agents:
            self._drop(at)
            if self.top >= 0:
                self.seen[self.top].above = at
            self.seen[at].below, self.top = self.top, at

    def _file(self, at: int) -> None:
        bucket = self.seen[at].hash % self.buckets.shape[0]
        self.seen[at].chain, self.buckets[bucket] = self.buckets[bucket], at

    def _grow(self) -> int:
        room = min(max(2 * self.size, 64), self.most)
        seen, records = np.empty(room, CONFIGURATION), np.empty((room, 2 * self.agents), np.intc)
        seen[: self.size], records[: self.size] = cython.cast(object, self.seen).base, self.records
        self.seen, self.records, self.buckets = seen, records, np.full(2 * room, -1, np.intc)
        for at in range(self.size):
            self._file(at)
        return 0
