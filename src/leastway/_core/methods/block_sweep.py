"""The block sweep, for any grid on which jumps do not apply."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import (
        AUTO,
        FEW_GOALS,
        FOUND,
        LEAST_BUDGET,
        LIMIT,
        PAUSED,
        UNREACHABLE,
    )
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.blocks.estimates import Estimates
    from leastway._core.blocks.trails import Trails
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.routing.method import Method
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.heuristic import Heuristic
    from leastway._core.search.request import Request, copy_of, is_plain

SHORT_TRIP = 4  # steps
MILD_TRIP = 16  # the same, where costs differ so little that estimates are good
FEW_NODES = 256  # with the border

# The stages of a run.
TRYING = 0  # whether A* gets there at once
CLEARING = 1
SWEEPING = 2
GIVEN_UP = 3  # on a sweep, which passed the budget of expansions


class SweepByBlocks(Method):
    """`heuristic` replaces the map's own. The methods of one router share the `trails` of the last
    of them that is a sweep. They are made on first use.

    `spent` expansions were gone before the run, and its trial may take them to `trial_budget`.
    """

    grid: GridWorkspace
    heuristic: Heuristic
    trails: Trails
    estimates: Estimates
    stage: int
    spent: cython.longlong
    trial_budget: cython.longlong

    def __init__(
        self, workspace: GridWorkspace, rest: Method, heuristic: Heuristic | None = None
    ) -> None:
        Method.__init__(self, workspace, rest, "sweep")
        self.grid, self.checks_reachability = workspace, True
        self.heuristic = self.grid.heuristic if heuristic is None else heuristic
        self.trails = None  # type: ignore[assignment]

    def fits(self, request: Request, goals: IntList) -> bool:
        return (
            (request.algorithm == AUTO or request.may_sweep)
            and is_plain(request)
            and request.max_expansions >= LEAST_BUDGET
            and not request.has_small_slices
        )

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if not self.is_paused:
            self.spent, self.stage = outcome.expanded, TRYING
            self.trial_budget = self.spent + self._worth_trying(request, goals)
        if self.stage == TRYING:
            trial = copy_of(request)
            trial.max_expansions = min(self.trial_budget, request.max_expansions)
            if trial.max_expansions > self.spent:
                status = self.rest.solve(trial, goals, outcome)
                if status != LIMIT or outcome.expanded < trial.max_expansions:
                    return status
                outcome.restart(self.algorithm)
            self.stage = CLEARING
        if self.stage == CLEARING and not self._begin_sweep(request, goals):
            return PAUSED
        if self.stage == SWEEPING:
            status = self._sweep(request, outcome)
            if outcome.expanded + self.trails.sweep.visitor.reached <= request.max_expansions:
                return self._finish(request, status, outcome)
            # A* expands fewer cells than a sweep reaches, so it may yet get there.
            outcome.expanded, self.stage = self.spent, GIVEN_UP
        return self.rest.solve(request, goals, outcome)

    def need_trails(self) -> Trails:
        if self.trails is None:
            last, method = self, self.rest
            while method is not None:
                if isinstance(method, SweepByBlocks):
                    last = method
                method = method.rest
            if last is self:
                trails = Trails(
                    self.grid.terrain, self.grid.watch, self.grid.heuristic, self.algorithm
                )
            else:
                trails = last.need_trails()
            self.estimates = self.new_estimates(trails)
            self.trails = trails
        return self.trails

    def new_estimates(self, trails: Trails) -> Estimates:
        return Estimates(trails.sweep.tiling, self.grid.heuristic, self.heuristic)

    def aim(self, request: Request, goals: IntList) -> int:
        return self.estimates.aim(request.start, goals)

    def _make_trails(self) -> int:
        self.need_trails()
        return 0

    def _worth_trying(self, request: Request, goals: IntList) -> int:
        """How many expansions A* gets first: about as many as take the time of the least sweep.

        On even ground it goes straight to a goal that nothing hides, where a sweep would cover all
        the paths that tie. Elsewhere it is ahead only on the shortest trips.
        """
        if not 0 < goals.size <= FEW_GOALS:
            return 0
        goal = goals.items[0]
        steps = self.grid.steps_between(request.start, goal)
        for at in range(1, goals.size):
            if self.grid.steps_between(request.start, goals.items[at]) < steps:
                goal = goals.items[at]
                steps = self.grid.steps_between(request.start, goal)
        is_flat = cython.declare(cython.bint, self.grid.lattice.ndim == 2)
        is_level = cython.declare(cython.bint, self.grid.terrain.slopes is None)
        if self.grid.terrain.odd_cells == 0 and is_level:
            box = self.grid.cells_between(request.start, goal, 16 if is_flat else 8)
            # A long search leaves the cache, and each expansion then takes several times as long.
            share = min(box / (16.0 if is_flat else 5.0), 2000 + box / 64)
            return cython.cast(cython.int, min(32 + 3.0 * steps + share, 1e9))
        if self.needs_index:
            return 0
        is_mild = cython.declare(cython.bint)
        is_mild = is_level and self.grid.terrain.cheapest > 0.8 * self.grid.terrain.typical
        if steps <= (MILD_TRIP if is_mild else SHORT_TRIP) or self.grid.terrain.size <= FEW_NODES:
            return (96 if is_flat else 500) + 4 * steps * is_mild
        return 0

    def _begin_sweep(self, request: Request, goals: IntList) -> bool:
        """False if it has paused."""
        if self.trails is None:
            self._make_trails()
        if not self.trails.sweep.clear(True):
            return False
        max_cost, self.stage = request.max_cost, SWEEPING
        self.aim(request, goals)
        self.trails.source = request.start
        self.trails.sweep.begin(False, max_cost)
        # The closest cell may lie where the goal is out of reach.
        self.trails.sweep.guide(self.estimates, INF if request.closest else max_cost * (1 + 1e-9))
        self.trails.sweep.arrive(request.start, 0.0)
        for at in range(goals.size):
            self.trails.sweep.add_goal(goals.items[at])
        return True

    def _sweep(self, request: Request, outcome: Outcome) -> int:
        budget = request.max_expansions - outcome.expanded
        status = cython.declare(cython.int, LIMIT)
        while status == LIMIT and self.trails.sweep.visitor.reached <= budget:
            reached = self.trails.sweep.visitor.reached
            if self.trails.sweep.best > 0 and request.timeout < INF and self.grid.watch.poll():
                return LIMIT
            if self.grid.reachability.rules_out(reached // 12):
                return UNREACHABLE
            status = self.trails.sweep.run(0, min(reached + reached // 4 + 2000, budget))
        if status == UNREACHABLE and self.trails.sweep.visitor.block.was_cut_off:
            return LIMIT
        return status

    def _finish(self, request: Request, status: int, outcome: Outcome) -> int:
        if status != PAUSED:
            outcome.expanded += self.trails.sweep.visitor.reached
        if status == FOUND or request.closest:
            end = self.trails.sweep.nearest_goal if status == FOUND else self.trails.closest()
            outcome.cost, outcome.ends_closest = self.trails.cost_of(end), True
            if request.wants_trail:
                self._lay_trail(request, end, outcome.trail)
            if status == PAUSED:  # with landmarks its total need not be final
                self.grid.price(outcome)
        return status

    def _lay_trail(self, request: Request, end: int, trail: IntList) -> int:
        may_straighten = cython.declare(cython.bint, self.grid.may_straighten(request))
        may_straighten &= not self.grid.rounding_hides_steps(self.trails.cost_of(end))
        self.trails.lay(end, trail, self.grid.terrain.is_even() and not may_straighten)
        trail.reverse(0)
        return self.grid.straightener.draw(trail, True) if may_straighten else 0
