"""Answers one thread's requests on one map: what holds whichever method runs.

A router refuses what needs no search, hands the rest to its methods, falls back on the closest
node, and labels a region that explains why a search failed. A pool lends routers to threads.
"""

import cython

if not cython.compiled:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.base.codes import (
        ASTAR,
        AUTO,
        BLOCKED,
        DIJKSTRA,
        FEW_GOALS,
        FOUND,
        JPS,
        LEAST_BUDGET,
        LIMIT,
        NO_LIMIT,
        PAUSED,
        RUNNING,
        UNREACHABLE,
    )
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, seconds
    from leastway._core.routing.method import Method, chained, chained_for_defaults
    from leastway._core.routing.workspace import Outcome, Workspace
    from leastway._core.search.request import (
        Request,
        calls_python,
        copy_of,
        is_plain,
        is_too_dear,
    )
    from leastway._core.search.topology import Topology

    Kind = TypeVar("Kind", bound=Method)
    TO_GOAL, BESIDE_WALL, EXHAUSTIVE, WITHIN_BUDGET = range(4)

STATUS_NAMES = ("found", "unreachable", "blocked", "limit")  # in the order of codes.pxd


class Options:
    """Makes requests: all of one but its start, and the functions that a struct cannot hold.

    Immutable. The algorithm must fit the map and the other options.
    """

    request: Request

    def __init__(
        self,
        algorithm: int = AUTO,
        weight: float = 1.0,
        max_cost: float = INF,
        max_expansions: float = INF,
        timeout: float = INF,
        closest: bool = False,
        any_angle: bool = False,
        turn_cost: float = 0.0,
        heuristic: "Callable[[int], float] | None" = None,
        tracer: "Callable[[bool, int, int, float, float, int, bool], object] | None" = None,
    ) -> None:
        self.heuristic, self.tracer = heuristic, tracer
        self.request.algorithm, self.request.weight = algorithm, weight
        self.request.max_cost, self.request.timeout = max_cost, timeout
        self.request.max_expansions = _as_count(max_expansions)
        self.request.closest, self.request.any_angle = closest, any_angle
        self.request.turn_cost = turn_cost
        self.request.has_heuristic = heuristic is not None
        self.request.is_traced = tracer is not None
        self.request.may_sweep, self.request.wants_trail = False, True
        self.request.has_small_slices = False


def _as_count(expansions: float) -> int:
    return cython.cast(cython.longlong, expansions) if expansions < NO_LIMIT else NO_LIMIT


DEFAULTS = Options()


class Router:
    """An answer may take several searches, and `stage` says which is under way. `status` is that
    of the first. A router whose watch `is_sliced` answers by `begin_slices` and `run_slice`."""

    def __init__(self, workspace: Workspace, makers: "Sequence[Callable[..., Method]]") -> None:
        self.workspace, self.makers, self.has_all_methods = workspace, makers, False
        self.methods: Method = None  # type: ignore[assignment]
        self.outcome = Outcome()
        self.goals, self.nearest_free = IntList(), IntList()
        self.spent_on_pockets, self.is_paused, self.paused_at = 0, False, 0.0

    def method(self, kind: "type[Kind]") -> "Kind":
        """Its method of that class, for work other than a path."""
        self._need_all_methods()
        method = self.methods
        while method is not None:
            if isinstance(method, kind):
                return method
            method = method.rest
        raise LookupError(kind)

    def admit(self, node: int) -> None:
        """`Workspace.admit`, for work other than a path."""
        self.workspace.admit(node)

    def show(self, nodes: NDArray[np.intc], version: int, cheapest: float, start: int) -> None:
        """`Overlay.show` and `admit`, in one call that pins the original."""
        overlay = self.workspace.overlay
        overlay.original.readers += 1
        try:
            overlay.show(nodes, version, cheapest)
            self.workspace.admit(start)
            self.workspace.renew_regions()
        finally:
            overlay.original.readers -= 1

    def route(self, options: Options, start: int, goal: int) -> Outcome:
        self.goals.size = 0
        self.goals.append(goal)
        return self._answer_released(self.request_for(options, start))

    def route_to_nearest(self, options: Options, start: int, goals: NDArray[np.intc]) -> Outcome:
        request, spent = self.request_for(options, start), 0
        self.workspace.admit(start)  # it may be a goal too
        may_try_twice = request.max_expansions == NO_LIMIT and request.timeout == INF
        if request.closest and goals.shape[0] > FEW_GOALS and may_try_twice and is_plain(request):
            # Measuring each node against many goals is wasted if one of them can be reached.
            direct = copy_of(request)
            direct.closest = False
            if self._answer_among(direct, goals).status == FOUND:
                return self.outcome
            spent = self.outcome.expanded
        self._answer_among(request, goals)
        self.outcome.expanded += spent
        return self.outcome

    def _answer_among(self, request: Request, goals: NDArray[np.intc]) -> Outcome:
        self.goals.size = 0
        for at in range(goals.shape[0]):
            if request.closest or self.workspace.topology.is_open(goals[at]):
                self.goals.append(goals[at])
        if goals.shape[0] and self.goals.size == 0:
            self.goals.append(goals[0])  # all are blocked, and the answer must say so
        return self._answer_released(request)

    def explore(self, options: Options, start: int) -> Outcome:
        """For a map that knows a goal only when it meets one, so that nothing can be refused."""
        self.goals.size = self.outcome.expanded = 0
        self.workspace.watch.set_timeout(options.request.timeout)
        self.methods.solve(self.request_for(options, start), self.goals, self.outcome)
        return self.outcome

    def begin_slices(self, options: Options, start: int, goal: int, max_expansions: float) -> None:
        """Of about so many expansions each. Where the answer depends on the method, as it does with
        any angle or a budget of expansions, it keeps the usual one even for small slices."""
        self.goals.size = self.workspace.watch.spent = 0
        self.goals.append(goal)
        self._need_all_methods()
        self.sliced = self.request_for(options, start)
        if not self.sliced.any_angle and self.sliced.max_expansions == NO_LIMIT:
            self.sliced.has_small_slices = max_expansions < LEAST_BUDGET

    def run_slice(self, timeout: float, max_expansions: float) -> Outcome:
        """While it `is_paused` afterwards, the status is LIMIT and it can answer nothing else."""
        watch = self.workspace.watch
        watch.begin_slice(timeout, _as_count(max_expansions))
        if self.is_paused:
            watch.deadline += seconds() - self.paused_at
            self.outcome.trail.size = self.outcome.edges.size = 0
            self.outcome.cost = INF
        self._answer_released(self.sliced)
        self.paused_at = seconds()
        if self.is_paused:
            self.outcome.status = LIMIT
        return self.outcome

    def request_for(self, options: Options, start: int) -> Request:
        """Also makes the methods, before any clock runs, and hands the options' functions to the
        workspace."""
        if options is not DEFAULTS:
            self._need_all_methods()
        elif self.methods is None:
            self.methods = chained_for_defaults(self.workspace, self.makers)
        self.workspace.callbacks.heuristic = options.heuristic
        self.workspace.callbacks.tracer = options.tracer
        request = copy_of(options.request)
        request.start = start
        return request

    def _need_all_methods(self) -> int:
        if not self.has_all_methods:
            self.methods, self.has_all_methods = chained(self.workspace, self.makers), True
        return 0

    def _answer_released(self, request: Request) -> Outcome:
        if calls_python(request):
            self.answer(request)  # calls Python at every node, so keep the GIL
        else:
            with cython.nogil:
                self.answer(request)
        return self.outcome

    def answer(self, request: Request) -> int:
        """Write to `outcome` the way from the start to the nearest of `goals`."""
        if not self.is_paused:
            self._begin(request)
        self._go_on(request)
        if self.workspace.has_places and not self.is_paused:
            self.workspace.detach()
        return 0

    def _go_on(self, request: Request) -> int:
        self.is_paused = self.stage == TO_GOAL and self._search(request) == PAUSED
        if (
            self.is_paused
            or self.status == FOUND
            or not self.workspace.topology.is_open(request.start)
        ):
            return 0
        if request.closest and self.goals.size:
            self.is_paused = self._approach(request) == PAUSED
        is_news = self.refusal == RUNNING and not self.outcome.fails_quickly
        if self.outcome.status == UNREACHABLE and is_news and not self.workspace.has_places:
            self._label_region(request.start, self.is_flooded)
        return 0

    def _begin(self, request: Request) -> int:
        self.workspace.watch.set_timeout(request.timeout)
        self.workspace.admit(request.start)
        self.workspace.attach(request.start, self.goals)
        self.outcome.expanded, self.stage = 0, TO_GOAL
        self.refusal = self._refusal(request.start)
        # A trace should show the search, even if its end is known, and `closest` needs all of it.
        may_end_early = not (request.is_traced or request.closest)
        if may_end_early and self.refusal == RUNNING and self.workspace.floods_beside_search:
            self.workspace.reachability.aim(request.start, self.goals)
        return 0

    def _search(self, request: Request) -> int:
        if self.refusal == RUNNING or (self.refusal == UNREACHABLE and request.is_traced):
            self.status = self.methods.solve(request, self.goals, self.outcome)
        else:
            self.outcome.restart(self.methods.choose(request, self.goals))
            self.status = self.outcome.status = self.refusal
        if self.status != PAUSED:
            self.is_flooded = self.workspace.reachability.has_proof
            self.workspace.reachability.reset()
        return self.status

    def _label_region(self, start: int, is_flooded: bool) -> int:
        """So that the next such request is refused at once."""
        workspace, flood = self.workspace, self.workspace.reachability.flood
        workspace.renew_regions()
        if workspace.watch.is_sliced:
            # Labels are not worth overrunning a slice for. Painting takes about 1 ns a node.
            latest = workspace.watch.pause_at - 1e-9 * workspace.topology.size
            workspace.watch.deadline = min(workspace.watch.deadline, latest)
            if workspace.watch.poll():
                return 0
        if self._refusal(start) != RUNNING or not workspace.regions.takes_more():
            return 0
        if is_flooded and not workspace.regions.has_label(start):
            # A label for the start's region refuses all pockets at once, but takes longer.
            self.spent_on_pockets += 32 + self.outcome.expanded + flood.work
            is_flooded = self.spent_on_pockets < workspace.topology.size // 64
        if not is_flooded:
            self.spent_on_pockets = 0
            with cython.nogil:
                is_flooded = flood.fill_from(start)
        if is_flooded:
            workspace.regions.adopt(flood)
        return workspace.renew_regions()

    def _refusal(self, start: int) -> int:
        """Why no search is needed to know that there is no path; else RUNNING."""
        status = BLOCKED if self.goals.size else UNREACHABLE
        if not self.workspace.topology.is_open(start):
            return BLOCKED
        for at in range(self.goals.size):
            goal = self.goals.items[at]
            if self.workspace.topology.is_open(goal):
                if self.workspace.has_places:  # they belong to no region
                    return RUNNING
                if not self.workspace.regions.separates(start, goal, self.workspace.known_regions):
                    return RUNNING
                status = UNREACHABLE
        return status

    def _approach(self, request: Request) -> int:
        """Make sure that the trail leads to the closest node, which most methods may pass over."""
        if self.stage == TO_GOAL and self._lists_nearest_free(request):
            self.stage = BESIDE_WALL
        if self.stage == BESIDE_WALL:
            if self._stop_beside_wall(request) == FOUND:
                self.outcome.status = BLOCKED
                return BLOCKED
            if self.outcome.status == PAUSED:
                return PAUSED
        if self.stage < EXHAUSTIVE:
            if self._has_trail_in_budget(request) and (
                self.outcome.ends_closest
                or self.outcome.expanded >= request.max_expansions
                or self.workspace.watch.poll()
            ):
                return self.outcome.status
            self.stage = EXHAUSTIVE
        if self._search_everywhere(request) != PAUSED and self.refusal != RUNNING:
            self.outcome.status = self.status
        return self.outcome.status

    def _search_everywhere(self, request: Request) -> int:
        exhaustive = copy_of(request)
        exhaustive.algorithm = DIJKSTRA if request.algorithm == DIJKSTRA else ASTAR
        exhaustive.may_sweep = request.algorithm == AUTO
        if self.stage == EXHAUSTIVE:
            status = self.methods.solve(exhaustive, self.goals, self.outcome)
            if status == PAUSED or self._has_trail_in_budget(request):
                return status
        # It ended in the room that `Search` leaves for rounded prices, so take that away.
        self.stage = WITHIN_BUDGET
        exhaustive.max_cost *= 1 - 2e-9
        return self.methods.solve(exhaustive, self.goals, self.outcome)

    def _has_trail_in_budget(self, request: Request) -> bool:
        return self.outcome.trail.size > 0 and not is_too_dear(request, self.outcome.cost)

    def _lists_nearest_free(self, request: Request) -> bool:
        """If one of the open nodes nearest to walls can be reached, nothing else need be seen."""
        if self.status != BLOCKED or calls_python(request) or request.max_expansions < LEAST_BUDGET:
            return False
        return self.workspace.list_nearest_free(self.goals, self.nearest_free)

    def _stop_beside_wall(self, request: Request) -> int:
        """It gets a quarter of each budget, since the rest is needed if it fails."""
        direct = copy_of(request)
        # A paused search shows the closest node so far, where that does not change its answer.
        direct.closest = (
            self.workspace.watch.is_sliced and is_plain(request) and not request.any_angle
        )
        if request.algorithm == JPS and self.nearest_free.size > 1:
            direct.algorithm = ASTAR
        if request.max_expansions < NO_LIMIT:
            direct.max_expansions //= 4
        held_back = 0.75 * request.timeout if request.timeout < INF else 0.0
        self.workspace.watch.deadline -= held_back
        status = self.methods.solve(direct, self.nearest_free, self.outcome)
        self.workspace.watch.deadline += held_back
        if status not in (FOUND, PAUSED):
            self.outcome.restart(self.outcome.algorithm)
        return status


class Pool:
    """Lends routers, so that no two threads or nested calls share one. A router that is out pins
    the topology. These methods hold the GIL from start to end, and so need no lock."""

    def __init__(self, topology: Topology, make_router: "Callable[[], Router]") -> None:
        self.topology, self.make_router = topology, make_router
        self.idle: list[Router] = []

    def borrow(self) -> Router:
        self.topology.readers += 1
        try:
            router = self.idle.pop() if self.idle else self.make_router()
            router.workspace.renew_regions()
        except BaseException:
            self.topology.readers -= 1
            raise
        return router

    def give_back(self, router: Router) -> None:
        router.workspace.callbacks.clear()
        router.workspace.reachability.reset()  # an exception may have cut `answer` short
        if router.workspace.has_places:
            router.workspace.detach()
        self.idle.append(router)
        self.topology.readers -= 1
