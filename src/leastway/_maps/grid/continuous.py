"""The ways down a continuous field. They are worked out only when they are asked for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import TYPE_CHECKING, Any
from weakref import finalize

import numpy as np

from leastway import _checks, _pickles
from leastway._core.continuous.descent import Descent
from leastway._core.continuous.legs import Legs
from leastway._core.grid.moves import CORNER_RULES
from leastway._core.grid.terrain import Terrain, write_walls
from leastway._fields.sparse import Sparse

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.typing import NDArray


class WaysDown:
    """It pins the terrain for as long as it lives, so that an edit of the grid is made on a copy.
    `given` has the parents that the sweep knows; `snapshot_of` makes the grid's snapshot anew."""

    def __init__(
        self,
        terrain: Terrain,
        snapshot_of: Callable[[Terrain], object],
        backward: bool,
        costs: Any,
        given: Sparse,
        avoided: NDArray[np.intc] | None,
    ) -> None:
        terrain.pin(1)
        finalize(self, terrain.pin, -1)
        self._terrain, self._snapshot_of, self._backward = terrain, snapshot_of, backward
        self._costs, self._given, self._avoided = costs, given, avoided
        self._lock = RLock()
        self._kernels: tuple[Descent, Legs] | None = None
        self._parents: Any = None

    def parents(self) -> Any:
        """By node, in the form of the costs."""
        with self._working() as (descent, _):
            if self._parents is None:
                descent.complete()
                costs, parents = self._costs, descent.parent_array
                if isinstance(costs, Sparse):
                    parents = Sparse(costs.size, costs.nodes, parents[costs.nodes], -1)
                self._parents = parents
            return self._parents

    def waypoints(self, node: int) -> NDArray[np.intc]:
        """Of the way between a node that was reached and its root, in the order of travel."""
        with self._working() as (descent, legs):
            way = descent.way_down(node)
            return legs.waypoints(way if self._backward else way[::-1].copy())

    def grid(self) -> object:
        """As it was, for a pickle."""
        grid: Any = _pickles._unpickle("Grid")
        grid._snapshot = self._snapshot_of(self._terrain)
        return grid

    @contextmanager
    def _working(self) -> Iterator[tuple[Descent, Legs]]:
        """Kernels whose work is cut short are dropped."""
        with self._lock:
            try:
                kernels, self._kernels = self._kernels or self._make_kernels(), None
                yield kernels
            except MemoryError as error:
                raise _checks.out_of_memory(error, "the ways down this field") from None
            self._kernels = kernels

    def _make_kernels(self) -> tuple[Descent, Legs]:
        terrain = self._terrain
        if self._avoided is not None:
            # Ways and legs go by the bits alone, so the costs need not be copied.
            free = terrain.free_array.copy()
            write_walls(free, self._avoided, np.full(len(self._avoided), np.inf))
            rest = terrain.even_cost, terrain.takes_mean, terrain.links, terrain.barriers
            terrain = Terrain(terrain.lattice, free, terrain.cost_array, *rest, model=terrain)
        if CORNER_RULES[terrain.lattice.corners] == "never":
            terrain = terrain.with_corners(CORNER_RULES.index("avoid"), True)
        costs = self._costs
        reached = (costs.nodes, costs.values) if isinstance(costs, Sparse) else (None, costs)
        descent = Descent(terrain, self._backward, *reached)
        descent.give(self._given.nodes, self._given.values)
        return descent, Legs(terrain)
