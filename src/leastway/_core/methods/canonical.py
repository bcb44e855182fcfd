"""Canonical A* on even 2-D ground: of all the reorderings of a path, it follows only one."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import ASTAR, AUTO, FEW_GOALS
    from leastway._core.base.lists import IntList
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.methods.best_first import BestFirst
    from leastway._core.routing.method import Method
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.heuristic import Heuristic
    from leastway._core.search.request import Request, is_plain


class CanonicalAStar(BestFirst):
    grid: GridWorkspace

    def __init__(
        self, workspace: GridWorkspace, rest: Method, heuristic: Heuristic | None = None
    ) -> None:
        BestFirst.__init__(self, workspace, rest, heuristic)
        self.grid = workspace

    def fits(self, request: Request, goals: IntList) -> bool:
        return (
            request.algorithm in (AUTO, ASTAR)
            and is_plain(request)
            # With no estimates, a sweep covers the region sooner in search of the closest cell.
            and not (request.may_sweep and goals.size > FEW_GOALS)
            and self.grid.terrain.has_canonical_paths()
        )

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if not self.is_paused:
            self.aim_jumps(request, goals, False)
            self.begin(request, goals, outcome, self.grid.terrain.rounded_by_axes[1] / 256)
            # Other estimates are consistent only up to rounding, and pruning needs the best way.
            self.grid.search.reopens |= self.has_own_heuristic()
        status = self.search(self.grid.jumps, request, outcome)
        self.grid.finish(request, outcome)
        outcome.ends_closest = True
        return status

    def aim_jumps(self, request: Request, goals: IntList, leaps: bool) -> int:
        self.grid.need_jumps()
        return self.grid.jumps.aim(
            request.start,
            goals,
            leaps,
            request.has_heuristic or goals.size != 1 or self.has_own_heuristic(),
        )

    def has_own_heuristic(self) -> bool:
        return self.heuristic is not self.grid.heuristic
