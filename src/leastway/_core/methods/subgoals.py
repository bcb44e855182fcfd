"""A query of the hierarchy over the corners of a prepared grid with even ground."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import FOUND, JPS, LIMIT, RUNNING
    from leastway._core.base.lists import IntList
    from leastway._core.grid.lattice import Lattice
    from leastway._core.grid.straighten import Straightener
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.hierarchy.subgoals import SubgoalQuery
    from leastway._core.methods.hierarchy import HierarchySearch
    from leastway._core.routing.method import Method
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.request import Request, copy_of


class SubgoalSearch(HierarchySearch):
    """On a trip of up to `short_trip` rows and columns it first tries `few_jumps` jumps."""

    lattice: Lattice
    straightener: Straightener
    short_trip: int
    few_jumps: int
    is_trying: bool

    def __init__(
        self,
        workspace: GridWorkspace,
        rest: Method,
        query: SubgoalQuery,
        short_trip: int,
        few_jumps: int,
    ) -> None:
        HierarchySearch.__init__(self, workspace, rest, query, "subgoals")
        self.lattice, self.straightener = workspace.terrain.lattice, Straightener(workspace.terrain)
        self.short_trip, self.few_jumps = short_trip, few_jumps

    def fits(self, request: Request, goals: IntList) -> bool:
        # With `closest`, walls count among the goals.
        if (request.closest and goals.size > 1) or self.workspace.avoids_any():
            return False
        return HierarchySearch.fits(self, request, goals)

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if not self.is_paused:
            self.is_trying = self._is_short_trip(request.start, goals)
        elif not self.is_trying:
            return self.rest.solve(request, goals, outcome)
        if self.is_trying:
            # A few jumps often settle it, for less than it takes to enter the hierarchy.
            trial = copy_of(request)
            trial.algorithm, trial.max_expansions = JPS, self.few_jumps
            if self.rest.solve(trial, goals, outcome) != LIMIT:
                return outcome.status
            outcome.restart(self.algorithm)
            self.is_trying = False
        status = self.consult(request.start, goals, True, outcome)
        if status == RUNNING:
            return self.rest.solve(request, goals, outcome)
        if status == FOUND:
            # Every cheapest way between neighbours is free, but of a direct way only one may be.
            self.straightener.draw_legs(outcome.trail, True, self.query.forward_end >= 0)
            outcome.cost = self.straightener.drawn_cost()
        return status

    def _is_short_trip(self, start: int, goals: IntList) -> bool:
        if self.short_trip == 0 or goals.size != 1:
            return False
        here, there = self.lattice.locate(start), self.lattice.locate(goals.items[0])
        return max(abs(here[1] - there[1]), abs(here[2] - there[2])) <= self.short_trip
