"""The bends of a graph's edges."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Shapes(NamedTuple):
    """Edge e runs from its tail's position, by `bends[first[e] : first[e + 1]]`, to its head's. The
    bends are in the coordinates of the positions, and a straight edge has none."""

    first: NDArray[np.int64]
    bends: NDArray[np.float64]

    def of_edges(self, edges: NDArray[Any]) -> Shapes:
        counts = self.first[edges + 1] - self.first[edges]
        return Shapes(firsts_of(counts), self.bends[spans(self.first[edges], counts)])


def firsts_of(counts: NDArray[Any]) -> NDArray[np.int64]:
    """Where each of several lists begins when they lie end to end, and where the last one ends."""
    first = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=first[1:])
    return first


def spans(starts: NDArray[Any], counts: NDArray[Any]) -> NDArray[np.int64]:
    """The ranges of these starts and lengths, end to end."""
    first = firsts_of(counts)
    return np.repeat(starts - first[:-1], counts) + np.arange(first[-1])
