"""The block sweep, for any grid on which jumps do not apply."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import AUTO, FOUND, LIMIT, NO_LIMIT
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.blocks.trails import Trails
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.routing.method import Method
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.heuristic import Heuristic
    from leastway._core.search.request import Request, is_plain


class SweepByBlocks(Method):
    """`heuristic` replaces the map's own."""

    grid: GridWorkspace
    heuristic: Heuristic
    trails: Trails

    def __init__(
        self, workspace: GridWorkspace, rest: Method, heuristic: Heuristic | None = None
    ) -> None:
        Method.__init__(self, workspace, rest, "sweep")
        self.grid = workspace
        self.heuristic = self.grid.heuristic if heuristic is None else heuristic
        self.trails = None  # type: ignore[assignment]

    def fits(self, request: Request, goals: IntList) -> bool:
        return (
            request.algorithm == AUTO and is_plain(request) and request.max_expansions == NO_LIMIT
        )

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if self.trails is None:
            self._make_trails()
        status = self._sweep(request, goals)
        outcome.expanded += self.trails.sweep.visitor.reached
        if status == FOUND or request.closest:
            end = self.trails.sweep.nearest_goal if status == FOUND else self.trails.closest()
            keeps_to_line = self.grid.terrain.is_even() and not self.grid.may_straighten(request)
            self.trails.lay(end, outcome.trail, keeps_to_line)
            outcome.trail.reverse(0)
            self.grid.finish(request, outcome)
        outcome.ends_closest = True
        return status

    def need_trails(self) -> Trails:
        if self.trails is None:
            self.trails = Trails(
                self.grid.terrain, self.grid.watch, self.grid.heuristic, self.algorithm
            )
        return self.trails

    def _make_trails(self) -> int:
        self.need_trails()
        return 0

    def _sweep(self, request: Request, goals: IntList) -> int:
        max_cost = request.max_cost * (1 + 1e-12)
        self.trails.source = request.start
        self.trails.sweep.begin(False, max_cost)
        self.heuristic.aim(request.start, goals)
        # The closest cell may lie where the goal is out of reach.
        self.trails.sweep.guide(self.heuristic, INF if request.closest else max_cost * (1 + 1e-9))
        for at in range(goals.size):
            self.trails.sweep.add_goal(goals.items[at])
        self.trails.sweep.arrive(request.start, 0.0)
        status = self.trails.sweep.run(0, request.max_expansions)
        if status == FOUND:
            return FOUND if self.trails.sweep.best <= max_cost else LIMIT
        return LIMIT if self.trails.sweep.visitor.was_cut_off else status
