"""Estimates for the cells that blocks share, which are all that the block sweep asks about."""

import cython

if not cython.compiled:
    from collections.abc import Callable

    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.blocks.tiling import Tiling
    from leastway._core.grid.heuristic import GridHeuristic
    from leastway._core.search.heuristic import Heuristic

    MOST_COLUMNS, MOST_GOALS, FARTHEST = 64, 8, 32767
    key_of: Callable[[float, float], float]  # in the .pxd


class Estimates:
    """`heuristic` is `geometry`, or one that aims it. `potentials`, if given, sharpen it.

    They have an entry for each face, column and cell, from 0 to `FARTHEST`. Between two such cells
    no column rises by as much as the cost of the way in `unit`s, plus one. They count once
    `place_goals` has put in `at_goals` what each column is at least at each goal.
    """

    if not cython.compiled:
        of_cell: "Callable[[int, int, int, int], float]"  # in the .pxd
        goal: list[int]
        at_goals: list[list[int]]
        on_faces: list[list[int]]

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
            and self.geometry.portals.size == 0
            and not (self.tiling.lattice.wraps or self.tiling.lattice.hex_axis)
        )
        if self.is_simple:
            self.goal[0], self.goal[1], self.goal[2] = self.tiling.lattice.locate(goals.items[0])
            self.price = self.geometry.price
        return 0

    def read_face(self, face: int, side: int) -> None:
        """Put the estimates of its cells in `on_faces[side]`, in units; they may be 1 over."""
        for part in range(self.potentials.shape[2] // 16):
            self._read_sixteen(face, side, 16 * part)

    def _read_sixteen(self, face: int, side: int, first: int) -> None:
        """The loops over cells have a fixed length, so that the compiler makes vectors of them."""
        most = cython.declare(cython.short[16])
        for goal in range(self.goal_count):
            for cell in range(16):
                most[cell] = 0
            for column in range(self.potentials.shape[1]):
                at_goal = self.at_goals[goal][column]
                for cell in range(16):
                    bound = at_goal - self.potentials[face, column, first + cell]
                    most[cell] = max(most[cell], bound)
            for cell in range(16):
                bound = self.on_faces[side][first + cell] if goal else most[cell]
                self.on_faces[side][first + cell] = min(bound, most[cell])
