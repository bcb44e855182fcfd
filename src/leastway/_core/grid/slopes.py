"""The elevation of a 2-D grid, and what the slope of each step does to its price."""

import math
from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.grid.lattice import Lattice

    TOBLER_LEAST = TOBLER_STEEPEST = 0.0  # in tobler.h

SPARE = 16  # entries after the last node, which the block sweep may read


class Slopes:
    """Immutable. `heights` has an entry for each node, NaN if it has none, and `SPARE` more.

    Tobler's function is worked out as it is needed. For any other, `table` has such a row for each
    of the 8 moves: the factor of that step out of the node, or inf. No factor is below `least`,
    and a `usual` one sets the width of buckets.
    """

    if not cython.compiled:
        factor: "Callable[[int, int, int, float], float]"  # in the .pxd

    def __init__(
        self,
        lattice: Lattice,
        heights: NDArray[np.float64],
        max_slope: float,
        table: NDArray[np.float64] | None = None,
        closes_steps: bool = False,
        two_way: bool = True,
    ) -> None:
        """Of a table, say whether it closes any step between two heights, and only both ways."""
        self.heights = self.height_array = heights
        self.table_array: Any = table
        self.max_slope, self.has_table = max_slope, table is not None
        self.closes_steps, self.two_way = closes_steps, two_way
        if table is not None:
            self.table = table
            least = float(table.min())
            self.least = least if least < math.inf else 1.0
            sample = np.sort(table.ravel()[:: table.size // 2000 | 1])
            sample = sample[(sample > 0) & (sample < math.inf)]
            self.usual = sample[len(sample) // 2] if len(sample) else 1.0
            return
        self.least, self.usual = TOBLER_LEAST, 1.0
        self.too_steep = math.nextafter(min(max_slope, TOBLER_STEEPEST), math.inf)
        relief = float(np.fmax.reduce(heights)) - float(np.fmin.reduce(heights))
        shortest = float(np.delete(lattice.length_array, 4, axis=1).min())
        self.closes_steps = relief / shortest >= self.too_steep
