"""Several routes between two ends: the cheapest ones, or ones that share little."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, NamedTuple

from leastway._core.roads.detours import Detours
from leastway._core.roads.loopless import LooplessPaths

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.roads.trips import Trip
    from leastway._roads.turns import Turns

ROUNDING = 1 + 1e-12


class Route(NamedTuple):
    """`edges` includes those travelled in part. `expanded` counts the nodes expanded in the whole
    query by the time that this route was found."""

    nodes: NDArray[np.intc]
    edges: NDArray[np.intc]
    cost: float
    expanded: int


def find_routes(
    trip: Trip, turns: Turns | None, k: int, max_overlap: float, max_stretch: float
) -> list[Route]:
    """Up to `k` routes, cheapest first."""
    paths = LooplessPaths(trip, max_overlap < 1)
    if not paths.advance():
        return []
    routes = [Route(*paths.walk.route(), trip.expanded)]
    limit = inf if max_stretch == inf else routes[0].cost * max_stretch * ROUNDING
    paths.limit = limit
    finder = Detours(paths, max_overlap) if max_overlap < 1 and k > 1 else paths
    # Parallel edges may lead to different nodes of a junction, and so give one path twice.
    merged = turns.junctions if turns is not None and finder is paths else None
    seen = set() if merged is None else {merged[routes[0].nodes].tobytes()}
    while len(routes) < k and finder.advance():
        route = Route(*finder.walk.route(), trip.expanded)
        if merged is not None:
            passed = merged[route.nodes].tobytes()
            if passed in seen:
                continue
            seen.add(passed)
        if route.cost <= limit:
            routes.append(route)
    return sorted(routes, key=lambda route: route.cost)
