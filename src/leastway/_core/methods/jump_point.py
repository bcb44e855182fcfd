"""Jump point search, for one goal on 2-D ground that is mostly even."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import AUTO, FOUND, JPS
    from leastway._core.base.lists import IntList
    from leastway._core.methods.canonical import CanonicalAStar
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.request import Request, has_budget, is_plain


class JumpPointSearch(CanonicalAStar):
    def fits(self, request: Request, goals: IntList) -> bool:
        if request.algorithm != AUTO:
            return request.algorithm == JPS
        # Jumps pass over the cell that a search with a budget would have to call closest.
        return (
            goals.size == 1
            and is_plain(request)
            and self.grid.terrain.jumps_pay()
            and not (request.closest and has_budget(request))
        )

    def algorithm_for(self, request: Request, goals: IntList) -> int:
        return JPS

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if not self.is_paused:
            self.aim_jumps(request, goals, True)
            self.begin(request, goals, outcome, self.grid.terrain.rounded_by_axes[1] / 16)
            # Which jumps leave a node depends on the way it was reached, so unless the estimates
            # are consistent to the last bit, a better way even to a closed node must be taken.
            self.grid.search.reopens |= (
                request.weight > 1 or self.grid.jumps.is_mixed or self.has_own_heuristic()
            )
        status = self.search(self.grid.jumps, request, outcome)
        if outcome.trail.size:
            self.grid.draw_jumps(
                outcome, not request.is_traced, status == FOUND and is_plain(request)
            )
        return status
