"""The index of a grid that is searched by jumps but has no subgoals:
each cell's cost to and from a few far-flung landmarks."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.grid.landmarks import LandmarkSweep
from leastway._core.grid.lattice import padded_shape
from leastway._core.methods.landmarks import LandmarkSearch
from leastway._core.routing.method import Method
from leastway._indexes.base import Report, free_flags
from leastway._indexes.baseline import LowerBounds, costs_in_large_region, usual_distance
from leastway._indexes.stored import require, take
from leastway._indexes.trials import pays

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.grid.terrain import Terrain
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._indexes.stored import Arrays

MOST_LANDMARKS = 8  # at 8 bytes each, a cell's entries fill one line of the cache
MOST_BYTES = 2**30
FARTHEST = 2**31 - 1  # in units; capping the costs keeps the estimates consistent


class LandmarkIndex(LowerBounds):
    """`potentials` has a row for each node: costs from landmarks, and costs to them, negated."""

    kind = "landmarks"
    effort = 300.0

    def __init__(self, terrain: Terrain, arrays: Arrays) -> None:
        super().__init__(terrain, arrays)
        self.shape = terrain.lattice.shape
        self.unit = float(take(arrays, "unit", np.float64, 1)[0])
        require(0 < self.unit < 1e298, "landmarks")
        by_cell = take(arrays, "potentials", np.intc, math.prod(self.shape), None)
        require(0 < by_cell.shape[1] <= 2 * MOST_LANDMARKS, "landmarks")
        self.potentials = _line_aligned(terrain.size, by_cell.shape[1])
        cells, given = _cells(self.potentials, self.shape), by_cell.reshape(*self.shape, -1)
        for row in range(0, len(cells), 16):  # in parts, between which Ctrl-C is answered
            cells[row : row + 16] = given[row : row + 16]

    def arrays(self, terrain: Terrain) -> Arrays:
        by_cell = _cells(self.potentials, self.shape).reshape(-1, self.potentials.shape[1])
        return {"unit": np.array([self.unit]), "potentials": by_cell, **super().arrays(terrain)}

    def method(self, workspace: GridWorkspace, rest: Method) -> Method:
        return LandmarkSearch(workspace, rest, self.potentials, self.unit)


def build_landmark_index(terrain: Terrain, report: Report) -> LandmarkIndex | None:
    """None if trial trips show that the grid's own estimate does about as well."""
    index = place_landmarks(terrain, report)
    return index if index is not None and _helps(index, terrain) else None


def place_landmarks(terrain: Terrain, report: Report) -> LandmarkIndex | None:
    """Each landmark lies as far as it can from those before it, all in one large region."""
    count = min(MOST_LANDMARKS, MOST_BYTES // (8 * terrain.size))
    if count == 0:
        return None
    sweep = LandmarkSweep(terrain)
    costs = costs_in_large_region(
        _free_nodes(terrain), 8, (terrain.size,), lambda node: sweep.costs_from(node, False, 0.0)
    )
    is_reached = costs < np.inf
    if not is_reached.any():
        return None
    span = max(4 * usual_distance(costs), 1e-290)
    unit = math.ldexp(1.0, min(math.frexp(span)[1] - 31, 980))
    remoteness = np.where(is_reached, costs, -1.0)

    blank = np.zeros((math.prod(terrain.lattice.shape), 2 * count), np.intc)
    index = LandmarkIndex(terrain, {"unit": np.array([unit]), "potentials": blank})
    for column in range(2 * count):
        report(column / (2 * count + 2))
        backward = column % 2 == 1
        if not backward:
            landmark = int(remoteness.argmax())
        costs = np.minimum(sweep.costs_from(landmark, backward, unit), FARTHEST)
        index.potentials[:, column] = -costs if backward else costs
        if column == 0:
            remoteness = np.where(is_reached, costs, -1.0)
        elif not backward:
            np.minimum(remoteness, costs, out=remoteness)
    return index


def _helps(index: LandmarkIndex, terrain: Terrain) -> bool:
    region = _free_nodes(terrain)
    return pays(index, terrain, region[index.potentials[region, 0] < FARTHEST])


def _free_nodes(terrain: Terrain) -> NDArray[np.intc]:
    return np.flatnonzero(free_flags(terrain)).astype(np.intc)


def _cells(by_node: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """A view in the grid's shape, with no border, and a last axis for each node's entries."""
    inside = tuple(slice(1, extent + 1) for extent in shape)
    return by_node.reshape(*padded_shape(shape), -1)[inside]


def _line_aligned(rows: int, columns: int) -> NDArray[np.intc]:
    room = np.zeros(rows * columns + 16, np.intc)
    skip = -room.ctypes.data % 64 // room.itemsize
    return room[skip : skip + rows * columns].reshape(rows, columns)
