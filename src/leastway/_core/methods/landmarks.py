"""The usual searches on a prepared grid, with estimates from landmarks that every cell keeps."""

import cython

if not cython.compiled:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.base.codes import AUTO
    from leastway._core.base.lists import IntList
    from leastway._core.grid.landmarks import MOST_GOALS, LandmarkHeuristic
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.methods.best_first import BestFirst
    from leastway._core.methods.block_sweep import SweepByBlocks
    from leastway._core.methods.canonical import CanonicalAStar
    from leastway._core.methods.jump_point import JumpPointSearch
    from leastway._core.routing.method import Method
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.request import Request, has_budget, is_plain


class LandmarkSearch(Method):
    guided: Method

    def __init__(
        self, workspace: GridWorkspace, rest: Method, potentials: NDArray[np.intc], unit: float
    ) -> None:
        Method.__init__(self, workspace, rest, "landmarks")
        self.needs_index = True
        heuristic = LandmarkHeuristic(self.workspace.heuristic, potentials, unit)
        self.guided = None  # type: ignore[assignment]
        for kind in (BestFirst, SweepByBlocks, CanonicalAStar, JumpPointSearch):
            self.guided = kind(workspace, self.guided, heuristic)

    def fits(self, request: Request, goals: IntList) -> bool:
        # A failed search for the closest cell is run again without landmarks, on what is left.
        return (
            request.algorithm == AUTO
            and is_plain(request)
            and goals.size <= MOST_GOALS
            and not (request.closest and (goals.size > 1 or has_budget(request)))
        )

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        status = self.guided.solve(request, goals, outcome)
        outcome.algorithm, outcome.ends_closest = self.algorithm, False
        return status
