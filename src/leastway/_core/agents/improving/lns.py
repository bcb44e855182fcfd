"""Large neighbourhood search (Li and others, 2021): take a few agents out of a plan, find their
paths again one by one, and keep the result unless it costs more."""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.agents.dice import Dice, roll
    from leastway._core.agents.distances import Distances
    from leastway._core.agents.improving.reservations import FOREVER, Reservations
    from leastway._core.agents.improving.sipp import Sipp
    from leastway._core.base.machine import acquire, free_lock, new_lock, release
    from leastway._core.base.watch import Watch

    BLOCKERS, PASSERS, ANYONE, KINDS, SIZES, ARMS, LARGEST = 0, 1, 2, 3, 4, 12, 16

ROUNDING = 1e-9


class Paths:
    """Each agent's `nodes` by tick, up to its arrival, and its cost in the roadmap's weights.

    Threads share one under its `lock`. An agent's version is the `version` at its last change.
    """

    def __init__(self, agents: int, ticks: int) -> None:
        self.nodes, self.arrivals = np.zeros((agents, ticks), np.intc), np.zeros(agents, np.intc)
        self.costs, self.versions = np.zeros(agents), np.zeros(agents, np.longlong)
        self.version = 0

    def __cinit__(self) -> None:
        self.lock = new_lock()
        if not self.lock:
            raise MemoryError

    def __dealloc__(self) -> None:
        if self.lock:
            free_lock(self.lock)

    def follow(
        self, schedule: NDArray[np.intc], arrivals: NDArray[np.intc], costs: NDArray[np.float64]
    ) -> None:
        np.asarray(self.nodes)[:, : len(schedule)] = schedule.T
        self.arrivals, self.costs = arrivals.copy(), costs.copy()
        self.version += 1
        self.versions[:] = self.version

    def schedule(self) -> NDArray[np.intc]:
        arrivals = np.asarray(self.arrivals)
        ticks = np.minimum(np.arange(arrivals.max() + 1, dtype=np.intc)[:, None], arrivals)
        return np.take_along_axis(np.asarray(self.nodes).T, ticks, 0).copy("C")

    def node_at(self, agent: int, tick: int) -> int:
        return self.nodes[agent, min(tick, self.arrivals[agent])]

    def take(self, agent: int, other: "Paths", row: int) -> None:
        for tick in range(other.arrivals[row] + 1):
            self.nodes[agent, tick] = other.nodes[row, tick]
        self.arrivals[agent], self.costs[agent] = other.arrivals[row], other.costs[row]
        self.versions[agent] = other.versions[row]


class Improver:
    """One thread's work on the `shared` paths. It plans on its `own` copy, and takes the lock only
    to catch up and to publish. The `drafts` are the new paths of the agents in the `group`.

    An arm is a kind of group and a size. Those that have lately gained most for their work are
    tried most.
    """

    if not cython.compiled:
        group, gains, works = list[int](), list[float](), list[float]()

    def __init__(
        self,
        distances: Distances,
        shared: Paths,
        least: NDArray[np.float64],
        seed: int,
        watch: Watch,
    ) -> None:
        """`least` is what each agent would pay alone."""
        self.distances, self.shared, self.least, self.watch = distances, shared, least, watch
        self.roadmap, self.agents, self.dice = self.distances.roadmap, len(least), Dice(seed)
        self.reservations = Reservations(self.roadmap)
        self.sipp = Sipp(distances, self.reservations, seed ^ 1, watch)
        self.own = Paths(self.agents, self.shared.nodes.shape[1])
        self.drafts = Paths(LARGEST, self.shared.nodes.shape[1])
        self.total, self.bound = 0, least.sum() * (1 if self.roadmap.is_even else 1 + 1e-6)
        for arm in range(ARMS):
            self.gains[arm], self.works[arm] = 1, 1

    def run(self, rounds: int) -> None:
        """So many rounds, unless the time runs out or no agent is delayed."""
        with cython.nogil:
            self.size = 0
            self._publish()
            while rounds and self.total > self.bound and not self.watch.poll():
                self._round()
                rounds -= 1

    def _round(self) -> int:
        arm, work = self._choose_arm(), self.sipp.work
        self.size, self.wanted = 0, min(2 << arm % SIZES, self.agents)
        self._add(self._delayed_agent())
        for _ in range(2 * self.wanted):
            if self.size == self.wanted:
                break
            if arm // SIZES == BLOCKERS:
                self._add_blockers(self.group[roll(self.dice, self.size) * roll(self.dice, 2)])
            elif arm // SIZES == PASSERS:
                self._add_passers(self.group[0])
            else:
                self._add(roll(self.dice, self.agents))
        gain = self._replan()
        self.gains[arm] = 0.995 * self.gains[arm] + max(gain, 0)
        self.works[arm] = 0.995 * self.works[arm] + (self.sipp.work - work) + 30 * self.size
        return 0

    def _choose_arm(self) -> int:
        if roll(self.dice, 10) == 0:
            return roll(self.dice, ARMS)
        total = 0.0
        for arm in range(ARMS):
            total += self._merit(arm)
        total *= roll(self.dice, 1 << 20) / 1048576.0
        for arm in range(ARMS):
            total -= self._merit(arm)
            if total < 0:
                return arm
        return roll(self.dice, ARMS)

    def _merit(self, arm: int) -> float:
        rate = self.gains[arm] / self.works[arm]
        return rate * rate

    def _delayed_agent(self) -> int:
        """The most delayed of a few, or of as many as it takes to find one."""
        best = roll(self.dice, self.agents)
        for tries in range(4 * self.agents):
            if tries >= 8 and self.own.costs[best] > self.least[best]:
                break
            agent = roll(self.dice, self.agents)
            if self.own.costs[agent] - self.least[agent] > self.own.costs[best] - self.least[best]:
                best = agent
        return best

    def _add_blockers(self, agent: int) -> int:
        """Those that cross its goal late, or that it would meet on a better way from some tick."""
        goal = self.own.node_at(agent, FOREVER)
        if roll(self.dice, 8):
            slot = self.reservations.slot_at(goal, FOREVER) - 1
            while slot >= self.reservations.spans[goal].first and roll(self.dice, 4):
                if self.reservations.stays[slot].end < self.least[agent]:
                    break
                self._add(self.reservations.stays[slot].agent)
                slot -= 1
        tick = roll(self.dice, self.own.arrivals[agent]) if roll(self.dice, 4) == 0 else 0
        node = self.own.nodes[agent, tick]
        while node != goal and self.size < self.wanted:
            onward, choices, tick = -1, 0, tick + 1
            for arc in range(self.roadmap.first_out[node], self.roadmap.first_out[node + 1]):
                head = self.roadmap.heads[arc]
                if self.distances.bound(agent, head) < self.distances.bound(agent, node):
                    choices += 1
                    onward = head if roll(self.dice, choices) == 0 else onward
            if onward < 0:
                break
            self._add(self.reservations.holder(onward, tick))
            other = self.reservations.holder(node, tick)
            if other >= 0 and self.own.node_at(other, tick - 1) == onward:
                self._add(other)
            node = onward
        return 0

    def _add_passers(self, agent: int) -> int:
        """Those that pass near it at about one time, where it loses ground."""
        tick = 0
        for _ in range(20):
            tick = roll(self.dice, self.own.arrivals[agent])
            node, onward = self.own.nodes[agent, tick], self.own.node_at(agent, tick + 1)
            if self.distances.bound(agent, onward) >= self.distances.bound(agent, node):
                break
        node = self.own.nodes[agent, tick]
        for _ in range(4 * self.wanted):
            slot = self.reservations.slot_at(node, tick + roll(self.dice, 7) - 3)
            if self.reservations.stays[slot].begin <= tick + 3:
                self._add(self.reservations.stays[slot].agent)
            if not self.roadmap.degree(node):
                break
            arc = self.roadmap.first_out[node] + roll(self.dice, self.roadmap.degree(node))
            node = self.roadmap.heads[arc]
        return 0

    def _add(self, agent: int) -> None:
        for at in range(self.size):
            if self.group[at] == agent:
                return
        if agent >= 0 and self.size < self.wanted:
            self.group[self.size] = agent
            self.size += 1

    def _replan(self) -> float:
        """In a random order, but mostly with the delayed agent first. Returns the gain."""
        first = roll(self.dice, 4) > 0
        for at in range(first, self.size):
            other = first + roll(self.dice, at + 1 - first)
            self.group[at], self.group[other] = self.group[other], self.group[at]
        before = 0
        for at in range(self.size):
            self._cancel(self.group[at])
            before += self.own.costs[self.group[at]] - self.least[self.group[at]]
        slack, done = before + ROUNDING, 0
        while done < self.size:
            agent = self.group[done]
            start, goal = self.own.nodes[agent, 0], self.own.node_at(agent, FOREVER)
            budget = self.least[agent] + slack
            if not self.sipp.find(agent, start, goal, budget, self.drafts.nodes, done):
                break
            self.drafts.arrivals[done], self.drafts.costs[done] = self.sipp.arrival, self.sipp.cost
            self.reservations.book(agent, self.drafts.nodes, done, self.sipp.arrival)
            slack, done = budget - self.sipp.cost, done + 1
        if done < self.size:
            self._restore(done)
            return 0
        self._publish()
        return slack

    def _restore(self, booked: int) -> int:
        """Book the group's old paths in place of the first drafts."""
        for at in range(booked):
            self.reservations.cancel(self.drafts.nodes, at, self.drafts.arrivals[at])
        for at in range(self.size):
            self._book(self.group[at])
        return 0

    def _publish(self) -> int:
        """Share the drafts, which are booked, if they still fit after what others have shared."""
        acquire(self.shared.lock, -1)
        try:
            if self.own.version != self.shared.version:
                self._restore(self.size)
                self._catch_up()
                booked, gain = 0, ROUNDING
                for at in range(self.size):
                    self._cancel(self.group[at])
                    gain += self.own.costs[self.group[at]] - self.drafts.costs[at]
                while booked < self.size and gain >= 0:
                    arrival = self.drafts.arrivals[booked]
                    if not self.reservations.admits(self.drafts.nodes, booked, arrival):
                        break
                    self.reservations.book(self.group[booked], self.drafts.nodes, booked, arrival)
                    booked += 1
                if booked < self.size:
                    return self._restore(booked)
            self.shared.version = self.own.version = self.own.version + 1
            for at in range(self.size):
                self.total += self.drafts.costs[at] - self.own.costs[self.group[at]]
                self.drafts.versions[at] = self.own.version
                self.own.take(self.group[at], self.drafts, at)
                self.shared.take(self.group[at], self.drafts, at)
        finally:
            release(self.shared.lock)
        return 0

    def _catch_up(self) -> int:
        for agent in range(self.agents):
            if 0 < self.own.versions[agent] < self.shared.versions[agent]:
                self._cancel(agent)
        for agent in range(self.agents):
            if self.own.versions[agent] < self.shared.versions[agent]:
                self.total += self.shared.costs[agent] - self.own.costs[agent]
                self.own.take(agent, self.shared, agent)
                self._book(agent)
        self.own.version = self.shared.version
        return 0

    def _book(self, agent: int) -> int:
        return self.reservations.book(agent, self.own.nodes, agent, self.own.arrivals[agent])

    def _cancel(self, agent: int) -> int:
        return self.reservations.cancel(self.own.nodes, agent, self.own.arrivals[agent])
