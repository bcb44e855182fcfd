"""The index of a grid that is swept by blocks: the costs to and from far-flung landmarks, for the
cells on the faces of the blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from leastway._core.base.watch import Watch
from leastway._core.blocks.landmarks import costs_on_faces, face_nodes
from leastway._core.blocks.sweep import BlockSweep
from leastway._core.blocks.tiling import Tiling
from leastway._core.methods.face_landmarks import FaceLandmarkSearch
from leastway._core.routing.method import ALGORITHM_NAMES
from leastway._indexes.base import Report
from leastway._indexes.baseline import LowerBounds, costs_in_large_region, usual_distance
from leastway._indexes.stored import require, take
from leastway._indexes.trials import Trials, pays, trial_trips

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.grid.terrain import Terrain
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.routing.method import Method
    from leastway._indexes.stored import Arrays

MOST_LANDMARKS = 32  # and half as many in 3-D, where over half of all cells lie on a face
MOST_BYTES = 2**30
FARTHEST = 2**15 - 1  # in units; a capped cost still gives a bound


class FaceLandmarkIndex(LowerBounds):
    """For each face, `potentials` has two rows for each landmark: the costs from it, and `FARTHEST`
    less the costs to it."""

    kind = "face landmarks"
    effort = 14.0

    def __init__(self, terrain: Terrain, arrays: Arrays) -> None:
        super().__init__(terrain, arrays)
        tiling = Tiling(terrain.lattice)
        self.unit = float(take(arrays, "unit", np.float64, 1)[0])
        require(1e-300 < self.unit < 1e298, "landmarks")
        flat = take(arrays, "potentials", np.uint16, tiling.face_count, None)
        rows, rest = divmod(flat.shape[1], tiling.face_size)
        require(0 < rows <= 2 * MOST_LANDMARKS and not rest and flat.max() <= FARTHEST, "landmarks")
        self.potentials = flat.view(np.int16).reshape(-1, rows, tiling.face_size)

    def arrays(self, terrain: Terrain) -> Arrays:
        flat = self.potentials.view(np.uint16).reshape(len(self.potentials), -1)
        return {"unit": np.array([self.unit]), "potentials": flat, **super().arrays(terrain)}

    def method(self, workspace: GridWorkspace, rest: Method) -> Method:
        return FaceLandmarkSearch(workspace, rest, self.potentials, self.unit)


def build_face_landmark_index(terrain: Terrain, report: Report) -> FaceLandmarkIndex | None:
    """Each landmark goes as far as it can from those before it, all in one large region. None if
    trial trips show that jumps, or A* on even ground, do about as well."""
    sweep = BlockSweep(terrain, Watch())
    size = sweep.tiling.face_count * sweep.tiling.face_size
    count = min(MOST_LANDMARKS // (terrain.lattice.ndim - 1), MOST_BYTES // (4 * size))
    if count == 0:
        return None
    nodes = face_nodes(sweep)
    free = np.flatnonzero(terrain.read_all(nodes) < np.inf)
    costs = costs_in_large_region(
        free, 16, nodes.shape, lambda at: costs_on_faces(sweep, nodes, nodes.item(at), False)
    )
    is_reached = costs < np.inf
    if not is_reached.any():
        return None
    unit = min(max(2.5 * usual_distance(costs), 1e-290), 1e300) / FARTHEST

    potentials = np.empty((len(nodes), 2 * count, nodes.shape[1]), np.uint16)
    remoteness = np.where(is_reached, costs, -1.0)
    for number in range(count):
        report(number / (count + 1))
        landmark = nodes.item(remoteness.argmax())
        costs_back = costs_on_faces(sweep, nodes, landmark, True)
        potentials[:, 2 * number + 1] = FARTHEST - _in_units(costs_back, unit)
        costs = costs_on_faces(sweep, nodes, landmark, False)
        potentials[:, 2 * number] = _in_units(costs, unit)
        remoteness = np.minimum(remoteness, costs) if number else np.where(is_reached, costs, -1.0)
    arrays = {"unit": np.array([unit]), "potentials": potentials.reshape(len(nodes), -1)}
    index = FaceLandmarkIndex(terrain, arrays)
    return index if _helps(index, terrain, nodes[is_reached]) else None


def _in_units(costs: NDArray[np.float64], unit: float) -> NDArray[np.uint16]:
    return np.minimum(np.minimum(costs, (FARTHEST + 1) * unit) / unit, FARTHEST).astype(np.uint16)


def _helps(index: FaceLandmarkIndex, terrain: Terrain, region: NDArray[np.intc]) -> bool:
    """Landmarks add next to nothing to a sweep's work, so they help wherever one runs."""
    if terrain.jumps_pay():
        return pays(index, terrain, region)
    if terrain.cost_array is not None or terrain.slopes is not None:
        return True
    algorithms, _ = Trials(terrain, None).run(*trial_trips(region))
    return bool(np.mean(np.array(ALGORITHM_NAMES)[algorithms] == "sweep") > 0.25)
