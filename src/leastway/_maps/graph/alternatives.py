"""Several routes between two ends: the cheapest ones, or ones that share little."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, NamedTuple

from leastway._core.roads.detours import Detours
from leastway._core.roads.loopless import LooplessPaths
from leastway._core.roads.trips import Trip

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.graph.network import Network

ROUNDING = 1 + 1e-12


class Accesses(NamedTuple):
    """The nodes at which a route may begin or end, and the cost between each and the end itself.
    The edge is the one travelled in part, or -1 if the end is that very node."""

    nodes: NDArray[np.intc]
    costs: NDArray[np.float64]
    edges: NDArray[np.intc]


class Route(NamedTuple):
    """`edges` includes those travelled in part. `expanded` counts the nodes expanded in the whole
    query by the time that this route was found."""

    nodes: NDArray[np.intc]
    edges: NDArray[np.intc]
    cost: float
    expanded: int


class Access(NamedTuple):
    node: int
    junction: int
    cost: float
    edge: int


def find_routes(
    network: Network,
    junctions: NDArray[np.intc] | None,
    departures: Accesses,
    arrivals: Accesses,
    direct: tuple[float, int] | None,
    parted: set[int],
    k: int,
    max_overlap: float,
    max_stretch: float,
) -> list[Route]:
    """Up to `k` routes, cheapest first. `junctions` gives each node's junction, where turns are
    restricted. `direct` is the cost and edge of the way between two places on one edge; no
    access may pass the other of those. `parted` has the edges that either end lies on."""
    trip = _trip(network, junctions, departures, arrivals, direct, parted)
    paths = LooplessPaths(trip, max_overlap < 1)
    if not paths.advance():
        return []
    routes = [Route(*paths.walk.route(), trip.expanded)]
    limit = inf if max_stretch == inf else routes[0].cost * max_stretch * ROUNDING
    paths.limit = limit
    finder = Detours(paths, max_overlap) if max_overlap < 1 and k > 1 else paths
    # Parallel edges may lead to different nodes of a junction, and so give one path twice.
    merged = junctions if finder is paths else None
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


def _trip(
    network: Network,
    junctions: NDArray[np.intc] | None,
    departures: Accesses,
    arrivals: Accesses,
    direct: tuple[float, int] | None,
    parted: set[int],
) -> Trip:
    source, sink = network.size, network.size + 1
    leaving, arriving = _listed(departures, junctions), _listed(arrivals, junctions)
    arcs = []
    if direct is not None and direct[0] < inf:
        arcs.append((source, sink, *direct))
    arcs += [(source, node, cost, edge) for node, _, cost, edge in leaving]
    arcs += [(node, sink, cost, edge) for node, _, cost, edge in arriving]
    return Trip(network, junctions, arcs, parted)


def _listed(accesses: Accesses, junctions: NDArray[np.intc] | None) -> list[Access]:
    nodes, costs, edges = accesses
    columns = nodes, nodes if junctions is None else junctions[nodes], costs, edges
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return [access for access in map(Access._make, rows) if access.cost < inf]
