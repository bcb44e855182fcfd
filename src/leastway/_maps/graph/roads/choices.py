"""`alternatives`: checks the question, and makes paths of the routes that are found."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._core.roads.trips import Trip
from leastway._maps.graph.alternatives import find_routes
from leastway._roads.names import PlaceNames, ends_of
from leastway._roads.place import Place, places_among
from leastway.errors import InputError
from leastway.path import Path, Status

if TYPE_CHECKING:
    from leastway._maps.graph.snapshot import GraphSnapshot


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
    # On a loop, a route goes round the way that does not pass its other end.
    roads = snapshot.roads.avoiding(places_among([start, goal]))

    def path(nodes: Any, edges: Any, cost: float, expanded: int) -> Path:
        labels = names.labels(np.array(nodes, np.intc))
        return Path(labels, cost, Status.FOUND, expanded, "alternatives", edges, None, roads)

    if source == target:
        return [path([source], np.empty(0, np.intc), 0.0, 0)]
    with snapshot.pinned():
        trip = _trip(snapshot, start, goal)
        routes = find_routes(trip, network.turns, k, max_overlap, max_stretch)
    before, after = ([end] * (end >= network.size) for end in (source, target))
    return [path([*before, *route.nodes.tolist(), *after], *route[1:]) for route in routes]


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
    """Those that do not pass the other end, as a route would then double back. Of the two ways
    round a loop, only the shorter."""
    names, network = snapshot.names, snapshot.network
    if type(end) is type(other) is Place:
        names = PlaceNames(
            snapshot.roads.names, snapshot.roads, network.size, network.weights, [other]
        )
    number = names.find(end)
    by_cost = sorted(ends_of(names, network).accesses_of(number, arrives), key=lambda way: -way[1])
    return list({(way[0], way[2]): way for way in by_cost}.values())
