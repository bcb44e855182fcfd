"""Answers one thread's questions about one map, choosing among the searches.

An `Atlas` is the map itself, shared and read-only while searched. A `Router` is one thread's
workspace on it. A `Pool` lends routers out, and so knows whether anything is searching.
"""

from collections.abc import Callable
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

if not cython.compiled:
    from leastway._core.codes import (
        ASTAR,
        AUTO,
        BIDIRECTIONAL,
        BLOCKED,
        DIJKSTRA,
        FOUND,
        HIERARCHY,
        LIMIT,
        NO_LIMIT,
        RUNNING,
        SWEEP,
        UNREACHABLE,
    )
    from leastway._core.lists import IntList
    from leastway._core.machine import INF
    from leastway._core.regions import Regions
    from leastway._core.search import Guide, Search, Space
    from leastway._core.sweep import Sweep
    from leastway._core.watch import Watch

# In the order of codes.pxd.
STATUS_NAMES = ("found", "unreachable", "blocked", "limit")
METHOD_NAMES: tuple[str, ...] = ("auto", "astar", "dijkstra", "bidirectional", "jps", "dijkstra")
METHOD_NAMES += ("landmarks", "hierarchy", "subgoals")


class Atlas:
    """`two_way` says that wherever a step leads, another leads back; `has_distances`, that the
    nodes lie in space."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.regions = Regions(size)
        self.names: Any = None  # how the layer above names the nodes of this version of the map
        self.two_way = True
        self.is_frozen = False  # once true, no edit will ever change it
        self.has_distances = True

    def is_open(self, node: int) -> bool:
        return True

    def cheapest_step(self) -> float:
        """No step costs less."""
        return 0.0

    def typical_step(self) -> float:
        """Sets the width of the buckets, and so only the speed."""
        return 1.0


class Router:
    """After `route`, the answer is in `status`, `trail`, `cost`, `expanded` and `method`."""

    def __init__(self, atlas: Atlas, steps: Space, steps_back: Space) -> None:
        self.atlas = atlas
        self.steps, self.steps_back = steps, steps_back
        self.watch = Watch()
        self.search = Search(atlas.size, self.watch)
        self.search_back: Search = None  # type: ignore[assignment]
        self.sweep: Sweep = None  # type: ignore[assignment]
        self.goals = IntList()
        self.trail = IntList()
        self.needs_trail = True  # if not, a method that knows the cost may leave it empty
        self.known_regions = 0
        self.clear_plan()

    def plan(
        self,
        algorithm: int,
        guide: Guide | None,
        weight: float,
        max_cost: float,
        max_expansions: int,
        timeout: float,
        closest: bool,
        recorder: Callable[[bool, int, float, float, int], object] | None,
    ) -> None:
        """Set the options of the next query. The algorithm must fit the map and the options."""
        self.algorithm = algorithm
        self.has_own_guide = guide is not None
        self.steps.guide = guide if guide is not None else self.steps_back.compass
        # A map that knows no distances measures closeness by the caller's estimate.
        self.steps.compass = (
            self.steps_back.compass if self.atlas.has_distances else self.steps.guide
        )
        self.weight = weight
        self.max_cost = max_cost
        self.max_expansions = max_expansions
        self.watch.set_timeout(timeout)
        self.closest = closest
        self.search.recorder = recorder
        self.has_callbacks = guide is not None or recorder is not None
        self.has_plan = True

    def clear_plan(self) -> None:
        self.plan(AUTO, None, 1.0, INF, NO_LIMIT, INF, False, None)
        self.has_plan = False

    def has_budget(self) -> bool:
        return self.max_cost < INF or self.max_expansions < NO_LIMIT or self.watch.deadline < INF

    def route(self, start: int, goal: int) -> int:
        self.goals.size = 0
        self.goals.append(goal)
        return self._answer_released(start)

    def route_to_nearest(self, start: int, goals: NDArray[np.intc]) -> int:
        self._set_goals(goals)
        return self._answer_released(start)

    # What each kind of map supplies.

    def _choose(self, start: int) -> int:
        """The method that `auto` stands for in this query."""
        return ASTAR

    def sweep_pays(self, start: int) -> bool:
        """Whether the goals are so far off that setting up a sweep is worth its time."""
        return True

    def use_exact_prices(self) -> None:
        """Called before a search whose sums are reported as they are."""

    def _find(self, start: int) -> int:
        """Run `method`, and leave in `trail` the nodes from `start` on."""
        if self.method == BIDIRECTIONAL:
            return self._meet(start)
        if self.method == SWEEP:
            return self._sweep_to_goal(start)
        return self._best_first(self.steps, start, self.atlas.typical_step() / 256)

    def _stop_beside_wall(self, start: int) -> bool:
        """A quick way, if there is one, to the node closest to a goal that is on a wall."""
        return False

    def _finish(self) -> float:
        """Put the trail in its final form and return its cost."""
        cost = 0.0
        for at in range(1, self.trail.size):
            price = INF
            for step in range(self.steps.list_steps(self.trail.items[at - 1])):
                if self.steps.heads[step] == self.trail.items[at]:
                    price = min(price, self.steps.prices[step])
            cost += price
        return cost

    # The same for all maps.

    def _answer_released(self, start: int) -> int:
        if self.has_callbacks:
            return self.answer(start)  # calls Python at every node, so keep the GIL
        with cython.nogil:
            self.answer(start)
        return self.status

    def answer(self, start: int) -> int:
        """Find the way from `start` to the nearest of `goals`, as planned."""
        self.trail.size = 0
        self.cost = INF
        self.expanded = 0
        self.method = self._choose(start) if self.algorithm == AUTO else self.algorithm
        self.status = self._refusal(start)
        hopeless = self.status != RUNNING
        if not self.atlas.is_open(start):
            return self.status
        if not hopeless or (self.status == UNREACHABLE and self.search.recorder is not None):
            self._find_within_budget(start)
        if self.closest and self.status != FOUND:
            self._approach(start, hopeless)
        # A hierarchy needs no labels to refuse a goal quickly.
        if self.status == UNREACHABLE and not hopeless and self.method < HIERARCHY:
            self.known_regions = self.atlas.regions.label_from(self.steps, start, self.watch)
        return self.status

    def _refusal(self, start: int) -> int:
        """Why no search is needed to know that there is no path; else RUNNING."""
        status = BLOCKED if self.goals.size else UNREACHABLE
        if not self.atlas.is_open(start):
            return BLOCKED
        for at in range(self.goals.size):
            goal = self.goals.items[at]
            if self.atlas.is_open(goal):
                if not self.atlas.regions.separates(
                    start, goal, self.known_regions, self.atlas.two_way
                ):
                    return RUNNING
                status = UNREACHABLE
        return status

    def _find_within_budget(self, start: int) -> int:
        self.status = self._find(start)
        if self.trail.size:
            self.cost = self._finish()
        if self.status == FOUND and self.cost > self.max_cost * (1 + 1e-12):
            self.status, self.cost, self.trail.size = LIMIT, INF, 0
        return 0

    def _approach(self, start: int, hopeless: bool) -> int:
        """Make sure that the trail leads to the closest node: only A* and Dijkstra see them all."""
        if self.status == BLOCKED and self.goals.size == 1 and self._stop_beside_wall(start):
            return 0
        saw_all = self.method == ASTAR or self.method == DIJKSTRA
        if self.goals.size and not (self.trail.size and (saw_all or self._is_out_of_work())):
            verdict = self.status
            self.method = self.method if saw_all else ASTAR
            self.trail.size = 0
            self._find_within_budget(start)
            if hopeless:
                self.status = verdict
        return 0

    def _is_out_of_work(self) -> bool:
        return self.expanded >= self.max_expansions or self.watch.poll() == 1

    def _best_first(self, space: Space, start: int, bucket_width: float) -> int:
        self.begin_search(
            self.search, bucket_width, 0.0 if self.method == DIJKSTRA else self.weight
        )
        self.steps.compass.aim(start, self.goals)
        for at in range(self.goals.size):
            self.search.add_goal(self.goals.items[at])
        self.search.add_start(space, start)
        status = self.search.run(space)
        self.expanded += self.search.expanded
        self._lay_trail(self.search.last if status == FOUND else self._partial_end(start))
        return status

    def _meet(self, start: int) -> int:
        """Dijkstra from both ends, until the two radii together pass the best meeting."""
        if self.search_back is None or self.search.recorder is not None:
            self._make_search_back()
        bucket_width = self.atlas.typical_step() / 256
        self.begin_search(self.search, bucket_width, 0.0)
        self.begin_search(self.search_back, bucket_width, 0.0)
        self.search_back.tracks_closest = False
        self.steps.compass.aim(start, self.goals)
        self.search.add_start(self.steps, start)
        for at in range(self.goals.size):
            if self.atlas.is_open(self.goals.items[at]):
                self.search_back.add_start(self.steps_back, self.goals.items[at])

        best, meeting = self.search_back.cost_of(start), start
        status = RUNNING
        while status == RUNNING:
            radii = self.search.frontier.key + self.search_back.frontier.key
            if radii >= best:
                break
            if self.expanded >= self.max_expansions or radii > self.search.max_g:
                status, best = LIMIT, INF
                break
            if self.search.expanded <= self.search_back.expanded:
                status, node = self.search.step(self.steps), self.search.last
            else:
                status, node = self.search_back.step(self.steps_back), self.search_back.last
            if status == RUNNING:
                self.expanded += 1
                through = self.search.cost_of(node) + self.search_back.cost_of(node)
                if through < best:
                    best, meeting = through, node
            elif status == LIMIT and self.watch.poll():
                best = INF  # time ran out before the meeting was proved the best

        if best == INF:
            self._lay_trail(self._partial_end(start))
            return status
        self._lay_trail(meeting)
        self.search_back.trace_back(self.search_back.records[meeting].parent, self.trail)
        return FOUND

    def _sweep_to_goal(self, start: int) -> int:
        self.begin_sweep()
        self.sweep.add_source(start)
        self.sweep.run(self.steps, self.goals, INF)
        self.expanded += self.sweep.expanded
        if self.sweep.costs[self.goals.items[0]] == INF:
            return UNREACHABLE
        self.sweep.trace_back(self.goals.items[0], self.trail)
        self.trail.reverse(0)
        return FOUND

    def begin_search(self, search: Search, bucket_width: float, weight: float) -> int:
        search.weight = weight
        search.max_expansions = self.max_expansions - self.expanded
        search.poll_every = 1 if self.has_callbacks else 128
        search.tracks_closest = self.closest
        # Even ground is searched with rounded prices, so leave room; the true cost decides.
        search.max_g = self.max_cost * (1 + 1e-9)
        # The closest node may lie where the goal is out of reach, and the caller's estimate may
        # be too high: in both cases only the cost so far rules a node out.
        search.max_f = INF if self.closest or self.has_own_guide else search.max_g
        # With a consistent estimate a closed node is final. Weighted A* keeps its bound without
        # reopening, but could miss the one path within a budget.
        search.reopens = self.has_own_guide or (
            weight > 1 and (self.max_cost < INF or self.closest or self.method != ASTAR)
        )
        return search.begin(bucket_width)

    def begin_sweep(self) -> int:
        if self.sweep is None:
            self._make_sweep()
        self.use_exact_prices()
        self.sweep.begin(self.atlas.cheapest_step(), self.atlas.typical_step())
        return 0

    def _partial_end(self, start: int) -> int:
        """Where the trail of a failed search ends; -1 for no trail."""
        if not self.closest:
            return -1
        return self.search.closest if self.search.closest >= 0 else start

    def _lay_trail(self, end: int) -> int:
        self.search.trace_back(end, self.trail)
        self.trail.reverse(0)
        return 0

    def _set_goals(self, goals: NDArray[np.intc]) -> int:
        self.goals.size = 0
        for at in range(goals.shape[0]):
            if self.closest or self.atlas.is_open(goals[at]):
                self.goals.append(goals[at])
        if goals.shape[0] and self.goals.size == 0:
            self.goals.append(goals[0])  # all are blocked, and the answer must say so
        return 0

    def _make_search_back(self) -> int:
        if self.search_back is None:
            self.search_back = Search(self.atlas.size, self.watch)
        self.search_back.recorder = getattr(self.search.recorder, "backward", None)
        return 0

    def _make_sweep(self) -> int:
        self.sweep = Sweep(self.atlas.size, self.watch)
        return 0


class Pool:
    """Holding a router pins the map: an edit changes it in place only while `lent` is 0.

    Its methods run under the GIL from start to end, so they need no lock.
    """

    def __init__(self, atlas: Atlas, make_router: Callable[[Any], Router]) -> None:
        self.atlas = atlas
        self.make_router = make_router
        self.idle: list[Router] = []
        self.lent = 0
        self.index: Any = None  # what `prepare` built

    def pin(self, change: int) -> None:
        """Hold (1) or release (-1) the map without a router."""
        self.lent += change

    def borrow(self) -> Any:
        self.lent += 1
        try:
            router = self.idle.pop() if self.idle else self.make_router(self.atlas)
        except BaseException:
            self.lent -= 1
            raise
        router.known_regions = self.atlas.regions.finished
        return router

    def give_back(self, router: Router) -> None:
        if router.has_plan:
            router.clear_plan()
            if router.search_back is not None:
                router.search_back.recorder = None
        router.watch.listener = None
        self.idle.append(router)
        self.lent -= 1
