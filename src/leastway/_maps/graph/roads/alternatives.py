"""`alternatives`: several paths between two ends, the cheapest or ones that share little."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _checks
from leastway._core.roads.detours import Detours
from leastway._core.roads.loopless import LooplessPaths
from leastway._core.roads.trips import Trip
from leastway._maps.query import dearest_allowed
from leastway._roads.names import PlaceNames, ends_of
from leastway._roads.place import Place, places_among
from leastway.errors import InputError, TooLargeError
from leastway.path import Path, Status

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.graph.snapshot import GraphSnapshot
    from leastway._roads.turns import Turns

# A huge k asks for every route, and even a small graph may have more than any memory holds. Routes
# that share little have the lower limit, since each is compared with all those before it.
MOST_ROUTES, MOST_DETOURS = 100_000, 1000


class _Route(NamedTuple):
    """`edges` includes those travelled in part. `expanded` counts the nodes expanded in the whole
    query by the time that this route was found."""

    nodes: NDArray[np.intc]
    edges: NDArray[np.intc]
    cost: float
    expanded: int


def alternatives(
    snapshot: GraphSnapshot, start: Any, goal: Any, k: int, max_overlap: float, max_stretch: float
) -> list[Path]:
    k = _checks.whole(k, "k", 1)
    max_overlap = _checks.within(max_overlap, "max_overlap", 0, 1)
    if not (max_stretch := _checks.real(max_stretch, "max_stretch")) >= 1:
        raise InputError(
            f"max_stretch multiplies the least cost, so it must be 1 or more, not {max_stretch:g}"
        )
    names, network = snapshot.names, snapshot.network
    source, target = names.node(start, "start"), names.node(goal, "goal")
    # On an edge that is a loop, a route's geometry must not pass through the route's other end.
    roads = snapshot.roads.avoiding(places_among([start, goal]))

    def path(nodes: Any, edges: Any, cost: float, expanded: int) -> Path:
        labels = names.labels(np.array(nodes, np.intc))
        return Path(labels, cost, Status.FOUND, expanded, "alternatives", edges, None, roads)

    if source == target:
        return [path([source], np.empty(0, np.intc), 0.0, 0)]
    before, after = ([end] * (end >= network.size) for end in (source, target))
    with snapshot.pinned("these alternatives"):
        trip = _trip(snapshot, start, goal)
        routes = _find_routes(trip, network.turns, k, max_overlap, max_stretch)
        return [path([*before, *route.nodes.tolist(), *after], *route[1:]) for route in routes]


def _find_routes(
    trip: Trip, turns: Turns | None, k: int, max_overlap: float, max_stretch: float
) -> list[_Route]:
    """Up to `k` routes, cheapest first."""
    paths = LooplessPaths(trip, max_overlap < 1)
    if not paths.advance():
        return []
    routes = [_Route(*paths.walk.route(), trip.expanded)]
    limit = inf if max_stretch == inf else dearest_allowed(routes[0].cost * max_stretch)
    paths.limit = limit
    finder = Detours(paths, max_overlap) if max_overlap < 1 and k > 1 else paths
    # Parallel edges may lead to different nodes of a junction, and so give one path twice.
    merged = turns.junctions if turns is not None and finder is paths else None
    seen = set() if merged is None else {merged[routes[0].nodes].tobytes()}
    most = MOST_ROUTES if finder is paths else MOST_DETOURS
    while len(routes) < k and finder.advance():
        route = _Route(*finder.walk.route(), trip.expanded)
        if merged is not None:
            passed = merged[route.nodes].tobytes()
            if passed in seen:
                continue
            seen.add(passed)
        if route.cost <= limit:
            routes.append(route)
        if len(routes) > most:
            raise TooLargeError(
                f"there are over {most:,} alternatives, which is the limit with "
                f"max_overlap={max_overlap:g}; give a k of at most that"
            )
    return sorted(routes, key=lambda route: route.cost)


def _trip(snapshot: GraphSnapshot, start: Any, goal: Any) -> Trip:
    names, network = snapshot.names, snapshot.network
    first, last = names.find(start), names.find(goal)
    ends, source, sink = ends_of(names, network), network.size, network.size + 1
    cost, edge = ends.direct_way(first, last)
    arcs = [(source, sink, cost, edge)] if cost < np.inf else []
    arcs += [(source, *way) for way in _accesses(snapshot, start, goal, False)]
    arcs += [(way[0], sink, *way[1:]) for way in _accesses(snapshot, goal, start, True)]
    parted = {way[2] for way in ends.accesses_of(first, False) + ends.accesses_of(last, True)}
    return Trip(network, network.turns and network.turns.junctions, arcs, parted - {-1})


def _accesses(
    snapshot: GraphSnapshot, end: Any, other: Any, arrives: bool
) -> list[tuple[int, float, int]]:
    """The (node, cost, edge) of each way to leave or reach an end. One that passes the `other` end
    is left out, as a route would then double back. So is the longer way round a loop."""
    names, network = snapshot.names, snapshot.network
    if type(end) is type(other) is Place:
        names = PlaceNames(
            snapshot.roads.names, snapshot.roads, network.size, network.weights, [other]
        )
    number = names.find(end)
    by_cost = sorted(ends_of(names, network).accesses_of(number, arrives), key=lambda way: -way[1])
    return list({(way[0], way[2]): way for way in by_cost}.values())
