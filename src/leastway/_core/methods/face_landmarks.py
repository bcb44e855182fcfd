"""The block sweep on a prepared grid, with estimates that landmarks sharpen."""

import cython

if not cython.compiled:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.blocks.estimates import MOST_GOALS, Estimates
    from leastway._core.blocks.landmarks import place_goals
    from leastway._core.blocks.trails import Trails
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.methods.block_sweep import SweepByBlocks
    from leastway._core.routing.method import Method
    from leastway._core.search.request import Request, has_budget


class FaceLandmarkSearch(SweepByBlocks):
    potentials: object
    unit: float

    def __init__(
        self, workspace: GridWorkspace, rest: Method, potentials: NDArray[np.int16], unit: float
    ) -> None:
        SweepByBlocks.__init__(self, workspace, rest)
        Method.__init__(self, workspace, rest, "landmarks")
        self.needs_index, self.potentials, self.unit = True, potentials, unit

    def fits(self, request: Request, goals: IntList) -> bool:
        # Only consistent estimates show which cells a search that was cut short has settled.
        return (
            SweepByBlocks.fits(self, request, goals)
            and 0 < goals.size <= MOST_GOALS
            and not (request.closest and (has_budget(request) or self._has_wall(goals)))
        )

    def new_estimates(self, trails: Trails) -> Estimates:
        geometry = self.grid.heuristic
        return Estimates(trails.sweep.tiling, geometry, geometry, self.potentials, self.unit)  # type: ignore[arg-type]

    def aim(self, request: Request, goals: IntList) -> int:
        self.estimates.aim(request.start, goals)
        return place_goals(self.trails.sweep, self.estimates, goals)

    def _has_wall(self, goals: IntList) -> bool:
        at = 0
        while at < goals.size and self.grid.terrain.is_free(goals.items[at]):
            at += 1
        return at < goals.size
