"""One agent's path among those of others, by A* over the gaps in which a node is free (safe
interval path planning; Phillips and Likhachev, 2011)."""

import cython
import numpy as np

from leastway._core.agents.records import record
from leastway._core.base.lists import doubled

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.agents.dice import Dice, roll
    from leastway._core.agents.distances import Distances
    from leastway._core.agents.improving.reservations import FOREVER, Reservations
    from leastway._core.agents.records import Struct as Label
    from leastway._core.base.watch import Watch
    from leastway._core.queues.heap import Heap

LABEL = record("node tick slot parent", cost=np.float64)


class Sipp:
    """Each gap keeps only its cheapest way in. Where steps differ in cost, a dearer but earlier one
    might have led to a better path, so the result is then not always the cheapest.

    `work` counts the expansions of all its searches.
    """

    def __init__(
        self, distances: Distances, reservations: Reservations, seed: int, watch: Watch
    ) -> None:
        self.distances, self.reservations, self.watch = distances, reservations, watch
        self.roadmap, self.dice = self.distances.roadmap, Dice(seed)
        self.queue, self.labels = Heap(), np.empty(256, LABEL)
        self.search = self.work = 0

    def find(
        self, row: int, start: int, goal: int, budget: float, paths: NDArray[np.intc], into: int
    ) -> int:
        """Write a path within the budget into that row of `paths`, and set its `cost` and
        `arrival`. 0 if there is none that fits, or if the time runs out."""
        self.search = self.search % FOREVER + 1
        self.row, self.budget, self.horizon = row, budget, paths.shape[1] - 1
        self.size = self.queue.size = 0
        self.goal_free = self.reservations.free_from(goal, self.reservations.slot_at(goal, FOREVER))
        slot = self.reservations.slot_at(start, 0)
        self._offer(start, 0, slot, 0, self.distances.bound(row, start), -1)
        while self.queue.size:
            label = self.queue.pop()
            if self.reservations.stays[self.labels[label].slot].label != label:
                continue
            if self.labels[label].node == goal and self.labels[label].tick >= self.goal_free:
                self._write(label, paths, into)
                return 1
            self._expand(label)
            self.work += 1
            if self.work & 0x3FFF == 0 and self.watch.poll():
                break
        return 0

    def _expand(self, label: int) -> int:
        """Enter each gap of each neighbour as early as can be."""
        node, now = self.labels[label].node, self.labels[label].tick
        last = min(self.reservations.stays[self.labels[label].slot].begin, self.horizon)
        wait = self.roadmap.wait_weight
        for arc in range(self.roadmap.first_out[node], self.roadmap.first_out[node + 1]):
            head, crossing = self.roadmap.heads[arc], self.roadmap.crossing(arc)
            cost = self.labels[label].cost + self.roadmap.weight(arc)
            ahead, tick = self.distances.bound(self.row, head), now + 1
            while tick <= last and cost + (tick - now - 1) * wait + ahead <= self.budget:
                if crossing >= 0 and self.reservations.holder(crossing, tick) >= 0:
                    tick += 1
                    continue
                slot = self.reservations.slot_at(head, tick)
                is_free = self.reservations.stays[slot].begin > tick
                if is_free and not self.reservations.swaps(node, head, slot, tick):
                    self._offer(head, tick, slot, cost + (tick - now - 1) * wait, ahead, label)
                tick = self.reservations.stays[slot].end + 1
        return 0

    def _offer(
        self, node: int, tick: int, slot: int, cost: float, ahead: float, parent: int
    ) -> int:
        """Of equal estimates the nearest to the goal comes first, and of those any."""
        if (
            self.reservations.stays[slot].search == self.search
            and self.labels[self.reservations.stays[slot].label].cost <= cost
        ):
            return 0
        least = cost + max(ahead, (self.goal_free - tick) * self.roadmap.wait_weight)
        if least > self.budget:
            return 0
        if self.size == self.labels.shape[0]:
            self._grow()
        self.labels[self.size] = Label(cost, node, tick, slot, parent)
        self.reservations.stays[slot].search = self.search
        self.reservations.stays[slot].label = self.size
        self.queue.push(least + 1e-5 * ahead + 1e-9 * roll(self.dice, 1000), self.size)
        self.size += 1
        return 0

    def _write(self, label: int, paths: NDArray[np.intc], into: int) -> None:
        self.cost, self.arrival = self.labels[label].cost, self.labels[label].tick
        until = self.arrival + 1
        while label >= 0:
            for tick in range(self.labels[label].tick, until):
                paths[into, tick] = self.labels[label].node
            until, label = self.labels[label].tick, self.labels[label].parent

    def _grow(self) -> int:
        self.labels = doubled(self.labels)
        return 0
