"""Straight legs at any angle: the cheapest path of steps, pulled tight."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import NEVER, PAUSED, UNREACHABLE
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.blocks.trails import Trails
    from leastway._core.grid.terrain import WithDiagonals
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.methods.block_sweep import SweepByBlocks
    from leastway._core.movement.sight import Sight
    from leastway._core.movement.tighten import Tightener, no_dearer
    from leastway._core.routing.method import Method, chained
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.request import Request, copy_of, is_too_dear

# On even ground no path of steps is this many times as long as the line that it follows.
MOST_STRETCH = 2.0


class AnyAngle(Method):
    """`by_steps` are the methods that find the path of steps. They are made on first use.

    The steps in hand were found within `stretch` times the limit, with that `status` and `cost`.
    """

    grid: GridWorkspace
    by_steps: Method
    diagonals: WithDiagonals
    tightener: Tightener
    stretch: float
    status: int
    cost: float
    is_unreachable: bool

    def __init__(self, workspace: GridWorkspace, rest: Method) -> None:
        Method.__init__(self, workspace, rest, "auto")
        self.grid = workspace
        self.checks_reachability = True  # the methods that find the steps do
        self.by_steps = None  # type: ignore[assignment]
        self.diagonals = None  # type: ignore[assignment]
        self.tightener = None  # type: ignore[assignment]

    def fits(self, request: Request, goals: IntList) -> bool:
        return request.any_angle

    def algorithm_for(self, request: Request, goals: IntList) -> int:
        self._need_steps()
        return self.by_steps.choose(self._in_steps(request, MOST_STRETCH), goals)

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if not self.is_paused:
            self._need_steps()
            # Steps that cost more than the limit may still pull tight to within it.
            self.stretch, self.is_unreachable = MOST_STRETCH, False
        status = self._find_and_tighten(request, goals, outcome)
        ends_too_far = cython.declare(
            cython.bint,
            request.closest and outcome.trail.size > 0 and is_too_dear(request, outcome.cost),
        )
        if ends_too_far and self.stretch > 1 and status != PAUSED:
            self.stretch, self.is_unreachable = 1.0, status == UNREACHABLE
            status = self._find_and_tighten(request, goals, outcome)
        return UNREACHABLE if self.is_unreachable and status != PAUSED else status

    def need_tightener(self) -> Tightener:
        if self.tightener is None:
            self.tightener = Tightener(Sight(self.grid.terrain), self.grid.watch)
        return self.tightener

    def need_trails(self) -> Trails:
        """Those of a block sweep that takes diagonal steps."""
        self._need_steps()
        method = self.by_steps
        while not isinstance(method, SweepByBlocks):
            method = method.rest
        return cython.cast(SweepByBlocks, method).need_trails()

    def _in_steps(self, request: Request, stretch: float) -> Request:
        changed = copy_of(request)
        changed.any_angle, changed.wants_trail = False, True
        changed.max_cost *= stretch
        return changed

    def _find_and_tighten(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if not self.tightener.is_paused:
            self.status = self.by_steps.solve(self._in_steps(request, self.stretch), goals, outcome)
            self.cost = outcome.cost
            if self.status == PAUSED or outcome.trail.size == 0:
                return self.status
        outcome.cost = no_dearer(self.tightener.tighten(outcome.trail), self.cost)
        if not self.tightener.is_paused:
            return self.status
        if not request.closest:
            outcome.trail.size, outcome.cost = 0, INF
        return PAUSED

    def _need_steps(self) -> int:
        if self.by_steps is None or (self.diagonals is not None and self.diagonals.is_stale):
            self._make_steps()
        if self.diagonals is not None:
            self.diagonals.terrain.cheapest = self.grid.terrain.cheapest  # an overlay may reset it
        return 0

    def _make_steps(self) -> int:
        self.need_tightener()
        if self.grid.lattice.corners != NEVER:
            self.by_steps = self.rest
            return 0
        # The same list of methods on the other grid, for which no index was built.
        kinds, method = [], self.rest
        while method is not None:
            if not method.needs_index:
                kinds.append(type(method))
            method = method.rest
        diagonals = cython.cast(WithDiagonals, self.grid.caches.need(WithDiagonals))
        workspace = GridWorkspace(diagonals.terrain, diagonals.caches, self.grid.callbacks)
        workspace.share_reachability(self.grid)
        self.by_steps, self.diagonals = chained(workspace, kinds), diagonals
        return 0
