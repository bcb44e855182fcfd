"""Jump point search, for one goal on even 2-D ground."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import AUTO, JPS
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
            and self.grid.terrain.has_canonical_paths()
            and not (request.closest and has_budget(request))
        )

    def algorithm_for(self, request: Request, goals: IntList) -> int:
        return JPS

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        self.aim_jumps(request, goals, True)
        self.begin(request, goals, outcome, self.grid.terrain.rounded_by_axes[1] / 16)
        # Which jumps leave a node depends on the way it was reached, so a weighted search must
        # take up a better way even to a closed node.
        self.grid.search.reopens |= request.weight > 1
        status = self.search(self.grid.jumps, request, outcome)
        if outcome.trail.size:
            self.grid.draw(outcome, self.grid.may_straighten(request))
        return status
