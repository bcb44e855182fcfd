"""A* on a dict of `{node: {neighbour: distance}}`."""

from collections.abc import Callable, Mapping
from typing import Any

from leastway.graph import Graph

__all__ = ["astar"]


def astar(
    graph: Mapping[Any, Mapping[Any, float]],
    start: Any,
    end: Any,
    heuristic: Callable[[Any, Any], float] | None = None,
) -> list[Any] | None:
    """The nodes of the cheapest path, or None. `heuristic(node, end)` must never overestimate.

    >>> from leastway.classic.adjacency import astar
    >>> astar({"A": {"B": 1, "C": 5}, "B": {"C": 2}}, "A", "C")
    ['A', 'B', 'C']
    """
    path = Graph(graph).path(start, end, algorithm="astar", heuristic=heuristic)
    return path.nodes if path else None
