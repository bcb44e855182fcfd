"""Dijkstra as a bucket sweep, for long trips over ground so rough that estimates save little."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import AUTO, FOUND, UNREACHABLE
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.routing.method import Method
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.request import Request, has_budget, is_plain


class BucketSweep(Method):
    grid: GridWorkspace

    def __init__(self, workspace: GridWorkspace, rest: Method) -> None:
        Method.__init__(self, workspace, rest, "dijkstra")
        self.grid = workspace

    def fits(self, request: Request, goals: IntList) -> bool:
        # A* explores an ellipse that the sweep's circle outgrows as the estimate gets truer. A
        # node costs it about twice as much, so the two draw level near this ratio.
        return (
            request.algorithm == AUTO
            and goals.size == 1
            and is_plain(request)
            and not (request.closest or has_budget(request))
            and self.grid.terrain.cheapest < 0.6 * self.grid.terrain.typical
            and self.grid.sweep_pays(request.start, goals)
        )

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        self.grid.begin_sweep()
        self.grid.sweep.add_source(request.start)
        self.grid.sweep.run(self.grid.forward, goals, INF)
        outcome.expanded += self.grid.sweep.expanded
        if self.grid.sweep.costs[goals.items[0]] == INF:
            return UNREACHABLE
        self.grid.sweep.trace_back(goals.items[0], outcome.trail)
        outcome.trail.reverse(0)
        self.grid.finish(request, outcome)
        return FOUND
