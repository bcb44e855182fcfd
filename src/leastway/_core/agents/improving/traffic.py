"""Spreads the agents' routes, so that they keep out of crowded places and off oncoming traffic
(compare Chen and others, "Traffic Flow Optimisation for Lifelong Multi-Agent Path Finding", 2024).
"""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.agents.distances import Distances
    from leastway._core.agents.floats import farther
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF


class Traffic:
    """Each agent's row of the `distances` is filled under weights that rise with the others'
    routes, and so leads it round them from wherever it is pushed.

    `flows` counts the routes by arc into a node, and `loads` by node. The `routes` lie end to end,
    each from its place in `firsts` up to a -1.
    """

    def __init__(self, alone: Distances, starts: NDArray[np.intc], goals: NDArray[np.intc]) -> None:
        self.alone, self.starts, self.goals = alone, starts, goals
        self.roadmap = roadmap = self.alone.roadmap
        self.weights = weights = np.ones(self.roadmap.tails.shape[0], np.float32)
        self.distances = Distances(roadmap, len(starts), self.alone.watch, weights)
        self.flows, self.loads = np.zeros(len(weights), np.intc), np.zeros(roadmap.size, np.intc)
        self.routes, self.earlier, self.firsts = (
            IntList(),
            IntList(),
            np.full(len(starts), -1, np.intc),
        )

    def spread(self, against: float, along: float, late: float) -> bool:
        """Route each agent afresh. A step weighs so many waits more for each route `against` it,
        for each `along` through its head, and for each tick by which it is `late` at another's
        goal. False if the time ran out, after which it is of no more use."""
        self.against, self.along, self.late, done = against, along, late, 0
        self.routes, self.earlier = self.earlier, self.routes
        self.routes.size = 0
        with cython.nogil:
            for node in range(self.roadmap.size):
                self._weigh_into(node)
            while done < self.starts.shape[0] and not self.distances.watch.poll():
                if self.firsts[done] >= 0:
                    self._load(self.earlier, self.firsts[done], -1)
                self._spare_goals(done)
                self._route(done)
                for other in range(self.goals.shape[0]):
                    self._weigh_into(self.goals[other])
                self._load(self.routes, self.firsts[done], 1)
                done += 1
        return done == self.starts.shape[0]

    def _spare_goals(self, agent: int) -> None:
        """To pass a goal after its agent has arrived makes that one pay for the time between."""
        length = self.alone.bound(agent, self.starts[agent])
        for other in range(self.goals.shape[0]):
            goal = self.goals[other]
            delay = length - self.alone.bound(agent, goal)
            delay -= self.alone.bound(other, self.starts[other])
            if delay > 0:
                for arc in range(self.roadmap.first_in[goal], self.roadmap.first_in[goal + 1]):
                    self.weights[arc] += self.late * delay

    def _route(self, agent: int) -> int:
        self.distances.aim(agent, self.goals[agent])
        self.distances.widen(agent, INF)
        self.firsts[agent], node = self.routes.size, self.starts[agent]
        self.routes.append(node)
        while node != self.goals[agent]:
            best, least = -1, INF
            for arc in range(self.roadmap.first_out[node], self.roadmap.first_out[node + 1]):
                head = self.roadmap.heads[arc]
                weight = self.weights[self._arc_in(node, head)]
                distance = farther(self.distances.bound(agent, head), weight)
                if distance < least:
                    best, least = head, distance
            node = best
            self.routes.append(node)
        return self.routes.append(-1)

    def _load(self, routes: IntList, at: int, change: int) -> None:
        while routes.items[at + 1] >= 0:
            tail, head = routes.items[at], routes.items[at + 1]
            self.flows[self._arc_in(tail, head)] += change
            self.loads[head] += change
            self._weigh_into(tail)
            at += 1
        self._weigh_into(routes.items[at])

    def _weigh_into(self, node: int) -> None:
        for arc in range(self.roadmap.first_in[node], self.roadmap.first_in[node + 1]):
            back = self._arc_in(node, self.roadmap.tails[arc])
            oncoming = self.flows[back] if back >= 0 else 0
            base = 1 if self.roadmap.is_even else self.roadmap.weights_in[arc]
            delay = self.against * oncoming + self.along * self.loads[node]
            self.weights[arc] = base + self.roadmap.wait_weight * delay

    def _arc_in(self, tail: int, head: int) -> int:
        """-1 if there is none."""
        for arc in range(self.roadmap.first_in[head], self.roadmap.first_in[head + 1]):
            if self.roadmap.tails[arc] == tail:
                return arc
        return -1
