"""Lower bounds from the distances to and from a few far nodes (Goldberg and Harrelson 2005).

A search that drops every node which these prove to lie on no cheapest path still meets the rest in
the same order, so it picks the same path among equals. A hierarchy would be faster, but would not.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.integrations.networkx._arcs import Arcs

NO_BOUNDS = np.empty((0, 0)), np.empty(0)
SLACK = 1e-6  # more than rounding can add to a sum of a billion weights
UNREACHED = 1e300  # not inf, so that two of them can be subtracted
_COUNT = 6


class Landmarks:
    """A row for each node: its distance from each landmark, and minus its distance to each."""

    def __init__(self, out: Arcs, is_directed: bool, seed: int) -> None:
        back = out.reversed() if is_directed else out
        self.table = np.empty((len(out.first_out) - 1, 2 * _COUNT))
        gaps = _distances(out, seed)
        gaps[gaps == UNREACHED] = -1
        for column in range(_COUNT):
            landmark = int(gaps.argmax())
            away = _distances(out, landmark)
            toward = _distances(back, landmark) if is_directed else away
            self.table[:, column], self.table[:, _COUNT + column] = away, -toward
            gaps = np.minimum(gaps, np.minimum(away, toward))

    def bounds_to(self, goal: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The `table` and `aim` that a search takes."""
        row = self.table[goal]
        return self.table, row - SLACK * np.abs(row)


def _distances(arcs: Arcs, source: int) -> NDArray[np.float64]:
    with arcs.borrowed() as search:
        search.begin(np.inf, False, None, *NO_BOUNDS)
        search.add_start(source)
        search.run(-1)
        reached = search.expanded()
    distances = np.full(len(arcs.first_out) - 1, UNREACHED)
    distances[reached["node"]] = reached["g"]
    return distances
