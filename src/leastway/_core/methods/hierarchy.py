"""A query of a prepared graph's contraction hierarchy."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import AUTO, FOUND, RUNNING, UNREACHABLE
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.hierarchy.query import HierarchyQuery
    from leastway._core.routing.method import Method
    from leastway._core.routing.workspace import Outcome, Workspace
    from leastway._core.search.request import Request, counts_expansions, has_budget, is_plain


class HierarchySearch(Method):
    query: HierarchyQuery

    def __init__(
        self, workspace: Workspace, rest: Method, query: HierarchyQuery, name: str = "hierarchy"
    ) -> None:
        Method.__init__(self, workspace, rest, name)
        self.query, self.needs_index = query, True

    def fits(self, request: Request, goals: IntList) -> bool:
        """A hierarchy takes no estimate and cannot stop halfway. With a table it has no need to."""
        if request.algorithm != AUTO or not is_plain(request) or counts_expansions(request):
            return False
        has_core = cython.declare(cython.bint)
        has_core = self.query.forward.core_start < self.query.ranks.shape[0]
        if has_core and not self.query.table_before.shape[0]:
            return not has_budget(request)
        return request.timeout == INF or not self.workspace.watch.poll()

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        """Its path is still the cheapest if it happens to meet no avoided node."""
        if not self.is_paused:
            unpacks = cython.declare(cython.bint, request.wants_trail | self.workspace.avoids_any())
            status = self.consult(request.start, goals, unpacks, outcome)
            if status != RUNNING and not self._meets_avoided(outcome.trail):
                if self.workspace.has_places and outcome.trail.size:
                    cost = outcome.cost
                    self.workspace.finish(request, outcome)  # later, the places would be gone
                    outcome.cost = cost
                return status
        return self.rest.solve(request, goals, outcome)

    def _meets_avoided(self, trail: IntList) -> bool:
        for at in range(trail.size if self.workspace.avoids_any() else 0):
            if not self.workspace.topology.is_open(trail.items[at]):
                return True
        return False

    def consult(self, start: int, goals: IntList, unpacks: bool, outcome: Outcome) -> int:
        """RUNNING if the index gives no path that it can unpack, as a forged one might not."""
        outcome.fails_quickly = True
        outcome.cost = self.query.find(start, goals)
        outcome.expanded += self.query.expanded
        if outcome.cost == INF:
            return UNREACHABLE
        if unpacks and not self.query.unpack(start, outcome.cost, outcome.trail):
            return RUNNING
        return FOUND
