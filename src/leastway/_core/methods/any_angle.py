"""Straight legs at any angle: the cheapest path of steps, pulled tight."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import AVOID, NEVER, UNREACHABLE
    from leastway._core.base.lists import IntList
    from leastway._core.grid.terrain import Terrain
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.movement.sight import Sight
    from leastway._core.movement.tighten import Tightener, no_dearer
    from leastway._core.routing.method import Method, chained
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.request import Request, copy_of, is_too_dear
    from leastway._core.search.topology import Cache, Caches

# On even ground no path of steps is this many times as long as the line that it follows.
MOST_STRETCH = 2.0


class WithDiagonals(Cache):
    """A grid of straight steps, with the diagonal ones that touch no wall as well. Straight steps
    alone tie so often that they would pass obstacles on the long side."""

    terrain: Terrain
    caches: Caches

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain.with_corners(AVOID, True)
        self.caches = Caches(self.terrain)


class AnyAngle(Method):
    """`by_steps` are the methods that find the path of steps. They are made on first use."""

    grid: GridWorkspace
    by_steps: Method
    diagonals: WithDiagonals
    tightener: Tightener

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
        self._need_steps()
        # Steps that cost more than the limit may still pull tight to within it.
        status = self._find_and_tighten(self._in_steps(request, MOST_STRETCH), goals, outcome)
        if request.closest and outcome.trail.size and is_too_dear(request, outcome.cost):
            nearer = self._find_and_tighten(self._in_steps(request, 1.0), goals, outcome)
            return status if status == UNREACHABLE else nearer
        return status

    def need_tightener(self) -> Tightener:
        if self.tightener is None:
            self.tightener = Tightener(Sight(self.grid.terrain), self.grid.watch)
        return self.tightener

    def _in_steps(self, request: Request, stretch: float) -> Request:
        changed = copy_of(request)
        changed.any_angle, changed.wants_trail = False, True
        changed.max_cost *= stretch
        return changed

    def _find_and_tighten(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        status = self.by_steps.solve(request, goals, outcome)
        if outcome.trail.size:
            outcome.cost = no_dearer(self.tightener.tighten(outcome.trail), outcome.cost)
        return status

    def _need_steps(self) -> int:
        if self.by_steps is None or (self.diagonals is not None and self.diagonals.is_stale):
            self._make_steps()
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
