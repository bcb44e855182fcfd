"""Makes a plan cheaper for a time: first by spreading the routes, and then a few agents at once."""

from __future__ import annotations

from itertools import count
from threading import Thread
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np

from leastway._core.agents.improving.lns import Improver, Paths
from leastway._core.agents.improving.traffic import Traffic
from leastway._core.agents.lacam import PLANNED
from leastway._core.agents.schedules import arrivals_and_costs, calmed
from leastway._core.base.watch import Watch
from leastway._maps.workers import THREADS_PER_CORE, worker_count

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.agents.problem import Problem


# Spreading the routes pays only where agents are crowded.
SPARSEST = 20  # the most nodes for each agent
LEAST_EXCESS = 1.25  # the least ratio of the plan's cost to its lower bound
SPREADING_SHARE = 0.4  # of the time allowed
PATIENCE = 4  # tries with no gain, after which it stops

# What spreading charges a route for the traffic that it meets.
AGAINST = 4.0  # ticks lost at a node, for each oncoming agent that passes it in a tick
ALONG = 1.0  # the same, for each other agent
LATE = 0.15  # for pushing an agent off its goal: this share of that agent's wait there


def improved(
    problem: Problem, schedule: NDArray[np.intc], seconds: float, seed: int, workers: int
) -> NDArray[np.intc]:
    watch, deadline = problem.distances.watch, monotonic() + seconds
    is_crowded = problem.roadmap.size <= SPARSEST * len(problem.starts)
    least = problem.lengths.sum(dtype=float) * problem.roadmap.unit
    if is_crowded and problem.cost(schedule) > LEAST_EXCESS * least:
        watch.set_timeout(SPREADING_SHARE * seconds)
        schedule = _spread(problem, schedule, seed)
    watch.set_timeout(deadline - monotonic())
    paths = shared_paths(problem, schedule)
    failures: list[BaseException] = []

    def help_out(own_watch: Watch, seed: int) -> None:
        try:
            improver(problem, paths, seed, own_watch).run(-1)
        except BaseException as error:
            failures.append(error)
            watch.set_timeout(0)

    watches = [Watch() for _ in range(min(workers, THREADS_PER_CORE * worker_count(None)) - 1)]
    threads = [
        Thread(target=help_out, args=(own, (seed + 2 * at) % 2**64), name="leastway")
        for at, own in enumerate(watches, 1)
    ]
    try:
        for thread in threads:
            thread.start()
        improver(problem, paths, seed, watch).run(-1)
    finally:
        for own in watches:
            own.set_timeout(0)
        for thread in filter(Thread.is_alive, threads):
            thread.join()
    if failures:
        raise failures[0]
    return better_of(problem, schedule, paths)


def shared_paths(problem: Problem, schedule: NDArray[np.intc]) -> Paths:
    """The schedule as paths that threads can improve together. The distances are filled far enough
    for detours first, since the threads may only read them."""
    for row, length in enumerate(problem.lengths.tolist()):
        if problem.distances.watch.poll():
            break
        problem.distances.widen(row, 1.25 * length + 16)
    arrivals, costs = arrivals_and_costs(problem.roadmap, schedule)
    paths = Paths(len(arrivals), len(schedule) * 5 // 4 + 16)
    paths.follow(schedule, arrivals, costs / problem.roadmap.unit)
    return paths


def improver(problem: Problem, paths: Paths, seed: int, watch: Watch) -> Improver:
    return Improver(problem.distances, paths, problem.lengths.astype(float), seed, watch)


def better_of(problem: Problem, schedule: NDArray[np.intc], paths: Paths) -> NDArray[np.intc]:
    """The improved paths, unless the old schedule is cheaper. It can be, since the improver
    compares costs in float32."""
    other = calmed(problem.roadmap, paths.schedule(), problem.distances.watch)
    return min(schedule, other, key=problem.cost)


def _spread(problem: Problem, schedule: NDArray[np.intc], seed: int) -> NDArray[np.intc]:
    traffic = Traffic(problem.distances, problem.starts, problem.goals)
    guided = problem._replace(distances=traffic.distances)
    ticks = max(float(problem.lengths.mean(dtype=float)), 1.0)
    cost, attempts, last_gain = problem.cost(schedule), 4 * len(schedule), 0
    for turn in count():
        if turn - last_gain > PATIENCE or not traffic.spread(AGAINST / ticks, ALONG / ticks, LATE):
            break
        search = guided.search((seed + turn) % 2**64)
        if search.run(attempts) == PLANNED:
            found = guided.schedule(search)
            if problem.cost(found) < cost:
                schedule, cost, last_gain = found, problem.cost(found), turn
    return schedule
