"""The course of `plan`: checks, a first plan, and then a cheaper or the cheapest one."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from math import inf
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _checks
from leastway._core.agents.distances import Distances
from leastway._core.agents.lacam import NO_MEMORY, NO_PLAN, PLANNED
from leastway._core.agents.schedules import arrivals_and_costs
from leastway._core.base.watch import Watch
from leastway._maps.agents import reasons
from leastway._maps.agents.plan import Moves, Plan
from leastway._maps.agents.problem import Problem, total_of
from leastway._maps.agents.roadmaps import check_room, checked_seed, paired_ends, roadmap_of
from leastway._maps.progress import Progress, reporter
from leastway._maps.query import dearest_allowed
from leastway._maps.workers import worker_count
from leastway.errors import InputError
from leastway.path import Status

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.agents.roadmap import Roadmap
    from leastway._maps.snapshot import Snapshot

FIRST_WORK = 300_000  # moves of an agent, before a deadlock is suspected


class Options(NamedTuple):
    timeout: float
    improve: float
    optimal: bool
    seed: int
    workers: int
    report: Callable[[int, int], object] | None


class _NoPlanError(Exception):
    def __init__(self, status: Status, reason: reasons.Reason) -> None:
        self.status, self.reason = status, reason


def checked_options(
    timeout: Any, improve: Any, optimal: Any, seed: Any, workers: Any, progress: Progress
) -> Options:
    return Options(
        inf if timeout is None else _checks.non_negative(timeout, "timeout"),
        _checks.within(improve, "improve", 0, 1e9),
        _checks.flag(optimal, "optimal"),
        checked_seed(seed),
        worker_count(workers),
        reporter(progress),
    )


def plan(snapshot: Snapshot, starts: Any, goals: Any, options: Options) -> Plan:
    with snapshot.pinned("this plan"):
        sources, targets = paired_ends(snapshot, starts, goals)
        planner = _Planner(snapshot, sources, targets, options)
        try:
            answer = planner.plan()
        except _NoPlanError as failure:
            bound = planner.bound if failure.status is Status.LIMIT else inf
            moves = _moves(
                snapshot, np.empty((0, len(sources)), np.intc), np.full(len(sources), inf)
            )
            answer = Plan(failure.status, failure.reason, bound, moves)
    if options.report is not None:
        options.report(1000, 1000)
    return answer


class _Planner:
    """No plan costs less than `bound`. Progress is the share of the allowed time that has gone."""

    def __init__(
        self,
        snapshot: Snapshot,
        sources: NDArray[np.intc],
        targets: NDArray[np.intc],
        options: Options,
    ) -> None:
        self.snapshot, self.options, self.bound = snapshot, options, 0.0
        self.sources, self.targets = sources, targets
        self.began = began = monotonic()
        self.watch = Watch()
        self.watch.set_timeout(options.timeout)
        self.allowed = allowed = [options.timeout + options.improve]  # seconds
        if (report := options.report) is not None:
            self.watch.listener = lambda _: report(
                int(min(999, 1000 * (monotonic() - began) / (allowed[0] or 1))), 1000
            )

    def plan(self) -> Plan:
        roadmap, options = roadmap_of(self.snapshot), self.options
        if options.optimal and not roadmap.is_even:
            raise InputError(
                "optimal=True needs a map whose steps all cost the same, and this one's range from "
                f"{roadmap.wait_price:g} to {np.max(roadmap.prices):g}; use improve= instead, or "
                "on a 2-D grid with diagonals perhaps diagonal_cost=1"
            )
        if not len(self.sources):
            return self._answer(roadmap, np.empty((1, 0), np.intc))
        problem = self._problem(roadmap)
        schedule = self._first_plan(problem)
        spent = monotonic() - self.began
        if options.improve and not self._is_cheapest(problem.cost(schedule)):
            from leastway._maps.agents.improving import improved

            if not options.optimal:
                self.allowed[0] = spent + options.improve
            schedule = improved(problem, schedule, options.improve, options.seed, options.workers)
        if options.optimal and not self._is_cheapest(problem.cost(schedule)):
            from leastway._maps.agents.proving import cheapest

            self.watch.set_timeout(max(options.timeout - spent, 0))
            schedule, ticks = cheapest(problem, schedule, options.seed)
            self.bound = max(self.bound, ticks * roadmap.wait_price)
        return self._answer(roadmap, schedule)

    def _problem(self, roadmap: Roadmap) -> Problem:
        label, numbers = self.snapshot.names.label, np.asarray(roadmap.numbers)
        starts, goals = numbers[self.sources], numbers[self.targets]
        if reason := (
            reasons.on_walls(self.sources, starts >= 0, "start", label)
            or reasons.on_walls(self.targets, goals >= 0, "goal", label)
            or reasons.sharing(self.sources, "start", label)
            or reasons.sharing(self.targets, "goal", label)
        ):
            raise _NoPlanError(Status.BLOCKED, reason)
        check_room(roadmap, len(goals))
        distances, lengths = Distances(roadmap, len(goals), self.watch), np.zeros(len(goals), "f")
        measured = distances.measure(starts, goals, lengths)
        if lost := np.flatnonzero(lengths == inf).tolist():
            ends = label(self.sources.item(lost[0])), label(self.targets.item(lost[0]))
            raise _NoPlanError(Status.UNREACHABLE, reasons.out_of_reach(lost, *ends))
        if roadmap.is_even:
            self.bound = int(lengths.astype(np.int64).sum()) * roadmap.wait_price
        if measured < len(goals):
            waiting = range(measured, len(goals))
            raise _NoPlanError(Status.LIMIT, reasons.unmeasured(waiting, self.options.timeout))
        if not roadmap.is_even:  # the tables are float32, which is too coarse for a bound
            from leastway._maps.pairs import path_costs

            labels, workers = self.snapshot.names.labels, self.options.workers
            pairs = labels(self.sources), labels(self.targets)
            self.bound = total_of(path_costs(self.snapshot, *pairs, None, workers, None))
        return Problem(roadmap, distances, starts, goals, lengths)

    def _first_plan(self, problem: Problem) -> NDArray[np.intc]:
        search, work = problem.search(self.options.seed), FIRST_WORK
        work += 3 * len(problem.starts) * int(min(problem.lengths.max(), problem.roadmap.size))
        for turn in count():
            outcome = search.run(1 + work // len(problem.starts))
            if outcome == PLANNED:
                break
            from leastway._maps.agents.deadlocks import fewest_in_deadlock, find_deadlock

            closest = search.way_to_closest()[-1]
            stuck = find_deadlock(problem, closest, work, turn)
            if outcome == NO_PLAN and not stuck:
                stuck = fewest_in_deadlock(problem, list(range(len(closest))), work)
            if stuck:
                raise _NoPlanError(Status.UNREACHABLE, reasons.in_deadlock(stuck))
            if outcome == NO_MEMORY or self.watch.poll():
                astray = np.flatnonzero(closest != problem.goals).tolist()
                timeout = None if outcome == NO_MEMORY else self.options.timeout
                raise _NoPlanError(Status.LIMIT, reasons.cut_short(astray, timeout))
            work *= 2
        return problem.schedule(search)

    def _is_cheapest(self, cost: float) -> bool:
        return cost <= dearest_allowed(self.bound)

    def _answer(self, roadmap: Roadmap, schedule: NDArray[np.intc]) -> Plan:
        arrivals, costs = arrivals_and_costs(roadmap, schedule)
        moves = _moves(self.snapshot, np.asarray(roadmap.nodes)[schedule], costs)
        cost = int(arrivals.sum()) * roadmap.wait_price if roadmap.is_even else total_of(costs)
        return Plan(
            Status.FOUND, None, cost if self._is_cheapest(cost) else self.bound, moves, cost
        )


def _moves(snapshot: Snapshot, nodes: NDArray[np.intc], costs: NDArray[np.float64]) -> Moves:
    """`nodes` are the map's, with a row for each tick."""
    edges = None
    if snapshot.has_edges:
        arcs = snapshot.topology.out  # type: ignore[attr-defined]
        edges = [
            arcs.edges_along(way[np.diff(way, prepend=-1) != 0]) if len(way) else way
            for way in nodes.T
        ]
    return Moves(snapshot.names, nodes, costs, edges, snapshot.roads)
