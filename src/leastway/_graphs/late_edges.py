"""A path's edges, looked up only when they are asked for."""

from __future__ import annotations

from itertools import pairwise, starmap
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.network import Arcs


class LateEdges:
    """Stands in for the array of the edges between `nodes`. `arcs` must never change.

    On a prepared graph, looking them up would take about as long as finding the path.
    """

    __slots__ = ("arcs", "nodes")

    def __init__(self, arcs: Arcs, nodes: NDArray[np.intc]) -> None:
        self.arcs = arcs
        self.nodes = nodes

    def __getitem__(self, part: slice) -> LateEdges:
        return LateEdges(self.arcs, self.nodes[part.start : part.stop + 1])

    def __reduce__(self) -> tuple[Any, ...]:
        return np.array, (self.tolist(), "intc")

    def copy(self) -> LateEdges:
        return LateEdges(self.arcs, self.nodes.copy())

    def tolist(self) -> list[int]:
        return list(starmap(self.arcs.cheapest_edge, pairwise(self.nodes.tolist())))
