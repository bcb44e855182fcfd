"""Estimates for the cells that blocks share, which are all that the block sweep asks about."""

import cython

if not cython.compiled:
    from typing import Any

    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import lowest_bit
    from leastway._core.blocks.tiling import Tiling
    from leastway._core.grid.heuristic import GridHeuristic
    from leastway._core.search.heuristic import Heuristic

    MOST_GOALS, FARTHEST = 8, 32767


class Estimates:
    """`heuristic` is `geometry`, or one that aims it. `potentials`, if given, sharpen it.

    They have an entry for each face, column and cell, from 0 to `FARTHEST`. Between two such cells
    no column rises by as much as the cost of the way in `unit`s, plus one. They count once
    `place_goals` has put in `at_goals` what each column is at least at each goal.
    """

    if not cython.compiled:
        goal: list[int]
        terms: list[float]
        given: list[float]
        at_goals: list[list[int]]

    def __init__(
        self,
        tiling: Tiling,
        geometry: Heuristic,
        heuristic: Heuristic,
        potentials: "NDArray[np.int16] | None" = None,
        unit: float = 0.0,
    ) -> None:
        self.tiling, self.heuristic, self.unit = tiling, heuristic, unit
        self.geometry: GridHeuristic = geometry  # type: ignore[assignment]
        if potentials is not None:
            self.potentials = potentials

    def aim(self, start: int, goals: IntList) -> int:
        self.heuristic.aim(start, goals)
        self.goal_count = 0
        self.is_blind = self.heuristic is self.geometry and self.geometry.is_blind
        self.is_simple = (
            self.heuristic is self.geometry
            and goals.size == 1
            and self.geometry.portal_count == 0
            and not (self.tiling.lattice.wraps or self.tiling.lattice.hex_axis)
        )
        self.goal[0], self.goal[1], self.goal[2] = self.tiling.lattice.locate(
            goals.items[0] if self.is_simple else start
        )
        # The price of a step along some axes is the sum of the terms of all their subsets.
        for axes in range(8):
            self.terms[axes] = self.geometry.price[axes] if self.is_simple and axes else 0.0
        for axis in range(3):
            for axes in range(8):
                if axes >> axis & 1:
                    self.terms[axes] -= self.terms[axes ^ 1 << axis]
        return 0

    def bound(self, bounds: "Any", place: tuple[int, int, int], side: int, cells: int) -> int:
        """Fill in the kernel's bounds for these cells, by their bits, on a side of a block. The
        kernel itself works out the way to one goal on a grid that `is_simple`."""
        bounds.goal[0] = self.goal[0] - place[0] * self.tiling.pitch
        bounds.goal[1] = self.goal[1] - place[1] * self.tiling.pitch
        bounds.goal[2] = self.goal[2] - place[2] * self.tiling.pitch
        bounds.terms, bounds.given = self.terms, cython.NULL
        if self.goal_count:
            bounds.given = self.given
            for part in range(self.tiling.face_size // 16):
                if cells >> 16 * part & 0xFFFF:
                    self._read_sixteen(self.tiling.face_of(place, side), 16 * part)
        if not (self.is_simple or self.is_blind):
            bounds.given = self.given
            while cells:
                cell, cells = lowest_bit(cells), cells & (cells - 1)
                estimate = self.heuristic.estimate(self.tiling.node_on_face(place, side, cell))
                self.given[cell] = max(estimate, self.given[cell]) if self.goal_count else estimate
        return 0

    def _read_sixteen(self, face: int, first: int) -> None:
        """The loops over cells have a fixed length, so that the compiler makes vectors of them."""
        most = cython.declare(cython.short[16])
        least = cython.declare(cython.short[16])
        for cell in range(16):
            least[cell] = FARTHEST
        for goal in range(self.goal_count):
            for cell in range(16):
                most[cell] = 0
            for column in range(self.potentials.shape[1]):
                at_goal = self.at_goals[goal][column]
                for cell in range(16):
                    bound = at_goal - self.potentials[face, column, first + cell]
                    most[cell] = max(most[cell], bound)
            for cell in range(16):
                least[cell] = min(least[cell], most[cell])
        for cell in range(16):
            self.given[first + cell] = (least[cell] - 1) * self.unit
