"""The one best-first loop: A* (Hart, Nilsson and Raphael 1968), weighted A* and Dijkstra.

The loop owns the budgets, Ctrl-C, the trace and the closest node. What differs between maps
lies in an `Expander`, which opens successors, and a `Heuristic`, which estimates what is left.
"""

import cython
import numpy as np

from leastway._core.base.pages import lazy_zeros, lengthened

if not cython.compiled:
    from collections.abc import Callable

    from leastway._core.base.codes import (
        CLOSED,
        FOUND,
        GOAL,
        LIMIT,
        PAUSED,
        RUNNING,
        STAMP_STEP,
        STAY,
        UNREACHABLE,
    )
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import EFFORT_PER_LOOK, Callbacks
    from leastway._core.queues.frontier import Frontier
    from leastway._core.search.flood import Reachability
    from leastway._core.search.heuristic import Heuristic, remoteness_to_match
    from leastway._core.search.neighbors import Neighbors
    from leastway._core.search.request import Request, calls_python

    FIRST_LOOK = 32

RECORD = np.dtype([("g", np.float64), ("parent", np.intc), ("mark", np.uintc)])
LAST_STAMP = 2**32 - 256
SPARE_RECORDS = 16  # so that a few places beyond a graph's nodes need no `make_room`


class Expander:
    """A map as one thread's best-first search sees it. Its successors need not be single steps."""

    def expand(self, search: "Search", node: int) -> int:
        """Open the successors of `node`. Returning 1 declares it a goal and ends the search."""
        raise NotImplementedError


class StepExpander(Expander):
    """Opens every neighbour, as the textbook does."""

    def __init__(self, steps: Neighbors) -> None:
        self.steps = steps

    def expand(self, search: "Search", node: int) -> int:
        count = self.steps.list_steps(node)
        if search.prefers_straight:
            return self._expand_along_line(search, node, count)
        g_here = search.records[node].g
        for step in range(count):
            head = self.steps.heads[step]
            g = g_here + self.steps.prices[step]
            if search.improves(head, g):
                h = search.heuristic.estimate(head) if search.weight else 0.0
                search.open(head, g, h, node, STAY)
        return 0

    def _expand_along_line(self, search: "Search", node: int, count: int) -> int:
        """Like `expand`, but settle ties in favour of the straight line from start to goal."""
        g_here = search.records[node].g
        held, held_g, held_h, held_drift = -1, 0.0, 0.0, 0.0
        for step in range(count):
            head = self.steps.heads[step]
            g = g_here + self.steps.prices[step]
            if not search.improves(head, g):
                if search.weight == 0 and g > g_here and search.ties(head, g):
                    rival = search.records[head].parent
                    if search.heuristic.drift(node) < search.heuristic.drift(rival):
                        search.open(head, g, 0.0, node, STAY)
                continue
            h = search.heuristic.estimate(head) if search.weight else 0.0
            if g + search.weight * h <= search.frontier.key:
                # One of these is expanded next: the one opened last. Hold back the straightest.
                drift = search.heuristic.drift(head)
                if held < 0 or drift < held_drift:
                    head, held = held, head
                    g, held_g = held_g, g
                    h, held_h = held_h, h
                    held_drift = drift
            if head >= 0 and search.improves(head, g):
                search.open(head, g, h, node, STAY)
        if held >= 0 and search.improves(held, held_g):
            search.open(held, held_g, held_h, node, STAY)
        return 0


class Search:
    """One thread's workspace. A record counts only if its mark has the current query's stamp,
    so nothing is cleared between queries and untouched pages are never even allocated.

    A query is `begin`, `add_goal` and `add_start` as often as needed, then `run`. Where the
    states searched are not the map's nodes, `node_of` names the node of each, for the trace.
    Its owner may give it a `reachability`, which ends the search if the goals prove sealed in.
    An expander that works on nodes without opening them counts those in `passed_over`.
    """

    def __init__(self, size: int, callbacks: Callbacks) -> None:
        self.frontier = Frontier()
        self.callbacks = callbacks
        self.watch = self.callbacks.watch
        self.records = lazy_zeros(size + SPARE_RECORDS, RECORD, True, self.watch.is_sliced)
        self.heuristic: Heuristic = None  # type: ignore[assignment]
        self.reachability: Reachability = None  # type: ignore[assignment]
        self.node_of: Callable[[int], int] = int
        self.stamp = 0
        self.is_backward = False

    def begin(
        self, request: Request, heuristic: Heuristic, weight: float, bucket_width: float, spent: int
    ) -> int:
        """`weight` is 0 for Dijkstra. `spent` of the request's expansions are gone already."""
        if self.heuristic is not heuristic:
            self._adopt(heuristic)
        self.weight = weight
        self.max_expansions = request.max_expansions - spent
        self.poll_every = 1 if calls_python(request) else 128
        self.is_traced, self.tracks_closest = request.is_traced, request.closest
        self.prefers_straight = False
        # Even ground is searched with rounded prices, so leave room; the true cost decides.
        self.max_g = request.max_cost * (1 + 1e-9)
        # The closest node may lie where the goal is out of reach, and the caller's estimate may
        # be too high: in both cases only the cost so far rules a node out.
        self.max_f = INF if request.closest or request.has_heuristic else self.max_g
        # With a consistent estimate a closed node is final. Weighted A* keeps its bound without
        # reopening, but could miss the one path within a budget.
        self.reopens = request.has_heuristic or (
            weight > 1 and (request.max_cost < INF or request.closest)
        )
        if self.stamp >= LAST_STAMP:
            self._forget_stamps()
        self.stamp += STAMP_STEP
        self.frontier.reset(bucket_width)
        self.expanded = self.reopened = self.passed_over = 0
        self.next_check = 0
        self.pruned = False
        self.last = self.closest = -1
        self.least_remoteness = INF
        return 0

    def add_goal(self, node: int) -> None:
        """`run` ends at the first goal that it meets."""
        if self.records[node].mark < self.stamp:
            self.records[node].mark = self.stamp | GOAL
            self.records[node].g = INF

    def add_start(self, node: int) -> int:
        if self.improves(node, 0.0):
            self.open(node, 0.0, self.heuristic.estimate(node) if self.weight else 0.0, -1, STAY)
        return 0

    def run(self, expander: Expander) -> int:
        """After PAUSED it may be run again."""
        status = RUNNING
        while status == RUNNING and self.watch.is_sliced:
            status = self.step_or_pause(expander)
        while status == RUNNING:
            status = self.step(expander)
        return status

    def step_or_pause(self, expander: Expander) -> int:
        expanded, passed_over = self.expanded, self.passed_over
        if self.watch.must_pause(1, EFFORT_PER_LOOK if self.poll_every == 1 else 1):
            return PAUSED
        status = self.step(expander)
        self.watch.spent += self.expanded - expanded
        self.watch.unclocked += self.passed_over - passed_over
        return status

    def step(self, expander: Expander) -> int:
        """Expand the best open node, and leave it in `last`."""
        node = self.frontier.pop()
        # A node that was improved has several entries; the first one to come out closed it.
        while node >= 0 and self.records[node].mark & CLOSED:
            node = self.frontier.pop()
        if node < 0:
            return LIMIT if self.pruned else UNREACHABLE
        mark = self.records[node].mark
        if self.expanded >= self.next_check:
            at_goal_already = self.expanded == 0 and mark & GOAL != 0
            status = RUNNING if at_goal_already else self._check()
            if status != RUNNING:
                return status
        self.expanded += 1
        self.last = node
        self.records[node].mark = (mark | CLOSED) ^ (mark & GOAL)
        if self.is_traced:
            self._record(True, node, 0.0)
        if self.tracks_closest:
            self._compare_closest(node)
        if mark & GOAL:
            return FOUND
        return FOUND if expander.expand(self, node) else RUNNING

    def improves(self, node: int, g: float) -> bool:
        return self.records[node].mark < self.stamp or g < self.records[node].g

    def ties(self, node: int, g: float) -> bool:
        """Whether a node that this query has seen is still open, at just this cost."""
        return g == self.records[node].g and not self.records[node].mark & CLOSED

    def cost_of(self, node: int) -> float:
        return self.records[node].g if self.records[node].mark >= self.stamp else INF

    def open(self, node: int, g: float, h: float, parent: int, move: int) -> int:
        """Put a node on the open list, with a cost that `improves` on what it had."""
        mark = self.records[node].mark
        if mark < self.stamp:
            mark = 0
        if mark & CLOSED:
            if not self.reopens:
                return 0
            self.reopened += 1
        if g > self.max_g or g + h > self.max_f:
            self.pruned = True
            return 0
        self.records[node].g = g
        self.records[node].parent = parent
        self.records[node].mark = self.stamp | (mark & GOAL) | move
        if self.is_traced:
            self._record(False, node, h)
        return self.frontier.push(g + self.weight * h, node)

    def trace_back(self, node: int, trail: IntList) -> int:
        """Append `node` and its parents, back to the start."""
        while node >= 0:
            trail.append(node)
            node = self.records[node].parent
        return 0

    def lay_trail(self, end: int, trail: IntList) -> int:
        """Fill an empty trail with the nodes from the start to `end`; with none if that is -1."""
        self.trace_back(end, trail)
        trail.reverse(0)
        return 0

    def end_of_trail(self, status: int, start: int) -> int:
        """The goal that was met, or else the closest node if that is wanted, or else -1."""
        if status == FOUND:
            return self.last
        if not self.tracks_closest:
            return -1
        return self.closest if self.closest >= 0 else start

    def make_room(self, size: int) -> int:
        """For expanders that find their nodes as they go."""
        if size > self.records.shape[0]:
            size = max(size, 2 * self.records.shape[0])
            self.records = lengthened(self.records, size, self.watch.is_sliced)
        return 0

    def _check(self) -> int:
        """RUNNING, unless a budget is spent or a path is ruled out."""
        interval = min(max(self.expanded // 2, FIRST_LOOK), self.poll_every)
        self.next_check = min(self.expanded + interval, self.max_expansions)
        if self.expanded >= self.max_expansions:
            return LIMIT
        # Most small searches end before the first look at the clock.
        if (self.expanded >= self.poll_every or self.watch.deadline < INF) and self.watch.poll():
            return LIMIT
        if self.expanded < FIRST_LOOK or self.reachability is None:
            return RUNNING
        effort = self.expanded + self.passed_over // 2
        return UNREACHABLE if self.reachability.rules_out(effort) else RUNNING

    def _compare_closest(self, node: int) -> int:
        is_cheaper = self.closest < 0 or self.records[node].g < self.records[self.closest].g
        bound = remoteness_to_match(self.least_remoteness, is_cheaper)
        remoteness = self.heuristic.remoteness(node, bound)
        if remoteness <= bound and (is_cheaper or remoteness < self.least_remoteness):
            self.closest, self.least_remoteness = node, remoteness
        return 0

    def _record(self, closing: bool, state: int, h: float) -> int:
        """Tell the tracer that a state was closed, or else opened. No parent is -1."""
        g, parent = self.records[state].g, self.records[state].parent
        before = self.node_of(parent) if parent >= 0 else -1
        self.callbacks.tracer(closing, state, self.node_of(state), g, h, before, self.is_backward)  # type: ignore[misc]
        return 0

    def _adopt(self, heuristic: Heuristic) -> int:
        self.heuristic = heuristic  # counting the reference takes the GIL
        return 0

    def _forget_stamps(self) -> int:
        self.records = lazy_zeros(self.records.shape[0], RECORD, True, self.watch.is_sliced)
        self.stamp = 0
        return 0
