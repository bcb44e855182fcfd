"""A path's edges, looked up only when they are asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.graph.network import Arcs


class LateEdges:
    """Stands in for the array of the edges between `nodes`, which are C ints. `arcs` must never
    change, and those of a prepared graph never do.

    After a hierarchy's query, looking them up would take about as long as finding the path.
    """

    __slots__ = ("arcs", "nodes")

    def __init__(self, arcs: Arcs, nodes: bytes) -> None:
        self.arcs = arcs
        self.nodes = nodes

    @property
    def start(self) -> int:
        return memoryview(self.nodes).cast("i")[0]

    def __array__(self, *how: Any, **copying: Any) -> NDArray[np.intc]:
        return self.arcs.edges_along(memoryview(self.nodes).cast("i"))  # type: ignore[arg-type]

    def tolist(self) -> list[int]:
        return self.__array__().tolist()
