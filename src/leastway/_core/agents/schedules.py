"""Tidies and prices a schedule: an array of nodes, with a row for each tick and a column for each
agent."""

import cython
import numpy as np

from leastway._core.base.pages import lazy_zeros

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.agents.roadmap import Roadmap
    from leastway._core.base.watch import Watch


def calmed(roadmap: Roadmap, schedule: NDArray[np.intc], watch: Watch) -> NDArray[np.intc]:
    """An agent that would leave a node and come back, with nobody there in between, waits on it
    instead. That costs no more, and meets no one. It changes the schedule given."""
    visits = lazy_zeros(2 * roadmap.size, np.intc, True).reshape(-1, 2)
    with cython.nogil:
        while _cut_loops(schedule, visits):
            watch.poll()
        ticks = _drop_idle_ticks(schedule)
    return np.asarray(schedule)[:ticks]


def _cut_loops(schedule: NDArray[np.intc], visits: NDArray[np.intc]) -> int:
    """`visits` has the agent and tick of the last to each node. One that has been cut fails the
    check against the schedule. Returns the number of loops cut."""
    count = 0
    for tick in range(schedule.shape[0]):
        for agent in range(schedule.shape[1]):
            node = schedule[tick, agent]
            visitor, left = visits[node, 0], visits[node, 1]
            if left < tick - 1 and visitor == agent and schedule[left, agent] == node:
                for between in range(left + 1, tick):
                    schedule[between, agent] = node
                count += 1
            visits[node, 0], visits[node, 1] = agent, tick
    return count


def _drop_idle_ticks(schedule: NDArray[np.intc]) -> int:
    kept = 1
    for tick in range(1, schedule.shape[0]):
        moves = False
        for agent in range(schedule.shape[1]):
            moves |= schedule[tick, agent] != schedule[kept - 1, agent]
            schedule[kept, agent] = schedule[tick, agent]
        kept += moves
    return kept


def arrivals_and_costs(
    roadmap: Roadmap, schedule: NDArray[np.intc]
) -> tuple[NDArray[np.intc], NDArray[np.float64]]:
    """For each agent, the tick of its last move, and what it pays up to then."""
    arrivals, costs = np.zeros(schedule.shape[1], np.intc), np.zeros(schedule.shape[1])
    lasts, totals = arrivals, costs
    with cython.nogil:
        for tick in range(1, schedule.shape[0]):
            for agent in range(schedule.shape[1]):
                tail, head = schedule[tick - 1, agent], schedule[tick, agent]
                if tail != head:
                    if not roadmap.is_even:
                        price = roadmap.prices[roadmap.arc_between(tail, head)]
                        totals[agent] += (tick - 1 - lasts[agent]) * roadmap.wait_price + price
                    lasts[agent] = tick
    return arrivals, arrivals * roadmap.wait_price if roadmap.is_even else costs
