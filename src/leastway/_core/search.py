"""The one best-first loop: A* (Hart, Nilsson and Raphael 1968), weighted A* and Dijkstra.

The loop owns the budgets, Ctrl-C, the trace and the closest node. What differs between maps
lies in a `Space`, which lists successors, and a `Guide`, which estimates what is left.
"""

from collections.abc import Callable

import cython
import numpy as np

from leastway._core.lists import doubled
from leastway._core.pages import lazy_zeros

if not cython.compiled:
    from leastway._core.codes import (
        CLOSED,
        FOUND,
        GOAL,
        LIMIT,
        NO_LIMIT,
        RUNNING,
        STAMP_STEP,
        STAY,
        UNREACHABLE,
    )
    from leastway._core.frontier import Frontier
    from leastway._core.lists import IntList
    from leastway._core.machine import INF
    from leastway._core.watch import Watch

RECORD = np.dtype([("g", np.float64), ("parent", np.intc), ("mark", np.uintc)])
ARRIVAL = np.dtype([("cost", np.float64), ("node", np.intc), ("parent", np.intc)])
LAST_STAMP = 2**32 - 256


class Guide:
    """Estimates for one query. This one knows nothing, which turns A* into Dijkstra."""

    def aim(self, start: int, goals: IntList) -> int:
        return 0

    def estimate(self, node: int) -> float:
        """A lower bound on the cost from `node` to the nearest goal."""
        return 0.0

    def gap(self, node: int) -> float:
        """Grows with the straight-line distance to the nearest goal."""
        return self.estimate(node)

    def drift(self, node: int) -> float:
        """Grows with the distance from the straight line between start and goal."""
        return 0.0


class Tally:
    """What a sweep knows so far of each node, and the `batch` that it is about to expand."""

    def __init__(self, size: int, largest_batch: int) -> None:
        self.costs = np.empty(size)
        self.parents = np.empty(size, np.intc)
        self.batch = np.empty(largest_batch, ARRIVAL)
        self.batch_size = 0
        self.gains = np.empty(largest_batch * 27, ARRIVAL)

    def grow_gains(self) -> int:
        self.gains = doubled(self.gains)
        return 0


class Space:
    """A map as one thread's search sees it, in one direction.

    `guide` gives the estimates. `compass` is the map's own guide, and stays in charge of
    distances in a straight line when the caller brings a heuristic.
    """

    def __init__(self, guide: Guide, most_steps: int) -> None:
        self.guide = self.compass = guide
        self.heads = np.empty(max(most_steps, 1), np.intc)
        self.prices = np.empty(max(most_steps, 1), np.float64)
        self.keeps_straight = False

    def list_steps(self, node: int) -> int:
        """Write the steps out of `node` to `heads` and `prices`, and return their number."""
        return 0

    def list_gains(self, tally: Tally) -> int:
        """Note the parents of the tally's batch, and take every step out of it. Enter those that
        beat the tally in its `costs` and its `gains`, and return their number."""
        count = 0
        for at in range(tally.batch_size):
            node = tally.batch[at].node
            tally.parents[node] = tally.batch[at].parent
            for step in range(self.list_steps(node)):
                head, cost = self.heads[step], tally.batch[at].cost + self.prices[step]
                if cost < tally.costs[head]:
                    if count == tally.gains.shape[0]:
                        tally.grow_gains()
                    tally.costs[head] = tally.gains[count].cost = cost
                    tally.gains[count].node = head
                    tally.gains[count].parent = node
                    count += 1
        return count

    def expand(self, search: "Search", node: int) -> int:
        """Open the successors of `node`. Returning 1 declares it a goal and ends the search."""
        count = self.list_steps(node)
        if self.keeps_straight:
            return self._expand_along_line(search, node, count)
        g_here = search.records[node].g
        for step in range(count):
            head = self.heads[step]
            g = g_here + self.prices[step]
            if search.improves(head, g):
                h = self.guide.estimate(head) if search.weight else 0.0
                search.open(head, g, h, node, STAY)
        return 0

    def _expand_along_line(self, search: "Search", node: int, count: int) -> int:
        """Like `expand`, but settle ties in favour of the straight line from start to goal."""
        g_here = search.records[node].g
        held, held_g, held_h, held_drift = -1, 0.0, 0.0, 0.0
        for step in range(count):
            head = self.heads[step]
            g = g_here + self.prices[step]
            if not search.improves(head, g):
                if search.weight == 0 and g > g_here and search.ties(head, g):
                    rival = search.records[head].parent
                    if self.compass.drift(node) < self.compass.drift(rival):
                        search.open(head, g, 0.0, node, STAY)
                continue
            h = self.guide.estimate(head) if search.weight else 0.0
            if g + search.weight * h <= search.frontier.key:
                # One of these is expanded next: the one opened last. Hold back the straightest.
                drift = self.compass.drift(head)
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

    A query is `begin`, `add_goal` and `add_start` as often as needed, then `run`.
    """

    def __init__(self, size: int, watch: Watch) -> None:
        self.records = lazy_zeros(size, RECORD)
        self.frontier = Frontier()
        self.watch = watch
        self.stamp = 0
        self.poll_every = 128
        self.recorder: Callable[[bool, int, float, float, int], object] | None = None
        self.max_expansions = NO_LIMIT
        self.max_g = self.max_f = INF
        self.weight = 1.0
        self.reopens = self.tracks_closest = False

    def begin(self, bucket_width: float) -> int:
        if self.stamp >= LAST_STAMP:
            self._forget_stamps()
        self.stamp += STAMP_STEP
        self.frontier.reset(bucket_width)
        self.expanded = 0
        self.next_check = 0
        self.goals_left = 1
        self.pruned = False
        self.last = self.closest = -1
        self.closest_gap = INF
        return 0

    def add_goal(self, node: int) -> bool:
        """Say whether the goal is a new one. `run` ends when it has met `goals_left` of them."""
        if self.records[node].mark >= self.stamp:
            return False
        self.records[node].mark = self.stamp | GOAL
        self.records[node].g = INF
        return True

    def add_start(self, space: Space, node: int) -> int:
        if self.improves(node, 0.0):
            self.open(node, 0.0, space.guide.estimate(node) if self.weight else 0.0, -1, STAY)
        return 0

    def run(self, space: Space) -> int:
        status = RUNNING
        while status == RUNNING:
            status = self.step(space)
        return status

    def step(self, space: Space) -> int:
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
            if not at_goal_already and self._is_spent():
                return LIMIT
        self.expanded += 1
        self.last = node
        self.records[node].mark = (mark | CLOSED) ^ (mark & GOAL)
        if self.recorder is not None:
            self._record(True, node, 0.0)
        if self.tracks_closest:
            self._compare_closest(node, space.compass.gap(node))
        if mark & GOAL:
            self.goals_left -= 1
            if self.goals_left == 0:
                return FOUND
        return FOUND if space.expand(self, node) else RUNNING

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
        if mark & CLOSED and not self.reopens:
            return 0
        if g > self.max_g or g + h > self.max_f:
            self.pruned = True
            return 0
        self.records[node].g = g
        self.records[node].parent = parent
        self.records[node].mark = self.stamp | (mark & GOAL) | move
        if self.recorder is not None:
            self._record(False, node, h)
        return self.frontier.push(g + self.weight * h, node)

    def trace_back(self, node: int, trail: IntList) -> int:
        """Append `node` and its parents, back to the start."""
        while node >= 0:
            trail.append(node)
            node = self.records[node].parent
        return 0

    def make_room(self, size: int) -> int:
        """For spaces that find their nodes as they go."""
        while size > self.records.shape[0]:
            self.records = doubled(self.records)
        return 0

    def _is_spent(self) -> bool:
        self.next_check = min(self.expanded + self.poll_every, self.max_expansions)
        if self.expanded >= self.max_expansions:
            return True
        # Most small searches end before the first look at the clock.
        return (self.expanded > 0 or self.watch.deadline < INF) and self.watch.poll() == 1

    def _compare_closest(self, node: int, gap: float) -> None:
        # Equal distances may differ in their last bits, after the cell size is multiplied in.
        if (
            self.closest < 0
            or gap < self.closest_gap * (1 - 1e-13)
            or (
                gap <= self.closest_gap * (1 + 1e-13)
                and self.records[node].g < self.records[self.closest].g
            )
        ):
            self.closest, self.closest_gap = node, gap

    def _record(self, closing: bool, node: int, h: float) -> int:
        if self.recorder is not None:
            self.recorder(closing, node, self.records[node].g, h, self.records[node].parent)
        return 0

    def _forget_stamps(self) -> int:
        self.records = lazy_zeros(self.records.shape[0], RECORD)
        self.stamp = 0
        return 0
