"""A*, weighted A* and Dijkstra over single steps: the method that fits every request."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import AUTO, DIJKSTRA, PAUSED
    from leastway._core.base.lists import IntList
    from leastway._core.routing.method import Method
    from leastway._core.routing.workspace import Outcome, Workspace
    from leastway._core.search.best_first import Expander
    from leastway._core.search.heuristic import Heuristic
    from leastway._core.search.request import Request


class BestFirst(Method):
    """A subclass runs the same search on other successors. `heuristic` replaces the map's own."""

    heuristic: Heuristic

    def __init__(
        self, workspace: Workspace, rest: Method, heuristic: Heuristic | None = None
    ) -> None:
        Method.__init__(self, workspace, rest, "astar")
        self.heuristic = self.workspace.heuristic if heuristic is None else heuristic
        self.checks_reachability = True

    def fits(self, request: Request, goals: IntList) -> bool:
        return True

    def algorithm_for(self, request: Request, goals: IntList) -> int:
        if request.algorithm == AUTO:
            has_estimates = self.workspace.topology.has_distances | request.has_heuristic
            return self.algorithm if has_estimates else DIJKSTRA
        return DIJKSTRA if request.algorithm == DIJKSTRA else self.algorithm

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if not self.is_paused:
            self.begin(request, goals, outcome, self.workspace.topology.typical_step() / 256)
        status = self.search(self.workspace.expander, request, outcome)
        self.workspace.finish(request, outcome)
        outcome.ends_closest = True
        return status

    def begin(self, request: Request, goals: IntList, outcome: Outcome, bucket_width: float) -> int:
        weight = 0.0 if outcome.algorithm == DIJKSTRA else request.weight
        self.workspace.begin_search(
            self.workspace.search, request, self.heuristic, weight, bucket_width, outcome.expanded
        )
        self.workspace.search.heuristic.aim(request.start, goals)
        for at in range(goals.size):
            self.workspace.search.add_goal(goals.items[at])
        return 0

    def search(self, expander: Expander, request: Request, outcome: Outcome) -> int:
        """Run the search that `begin` has set up, and leave its nodes in the trail."""
        if not self.is_paused:
            self.workspace.search.add_start(request.start)
        status = self.workspace.search.run(expander)
        if status != PAUSED:
            outcome.expanded += self.workspace.search.expanded
        end = self.workspace.search.end_of_trail(status, request.start)
        self.workspace.search.lay_trail(end, outcome.trail)
        return status
