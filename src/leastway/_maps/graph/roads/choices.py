"""`alternatives`: checks the question, and makes paths of the routes that are found."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._core.graph.ends import Ends
from leastway._maps.graph.alternatives import Accesses, find_routes
from leastway._roads.names import PlaceNames
from leastway._roads.place import Place, places_among
from leastway.errors import InputError
from leastway.path import Path, Status

if TYPE_CHECKING:
    from leastway._core.graph.network import Network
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
        ends = _ends(names, network)
        direct = ends.direct_way(source, target)
        accesses = ends.accesses_of(source, False) + ends.accesses_of(target, True)
        routes = find_routes(
            network,
            network.turns and network.turns.junctions,
            _accesses(snapshot, start, goal, False),
            _accesses(snapshot, goal, start, True),
            direct if direct[0] < np.inf else None,
            {edge for _, _, edge in accesses} - {-1},
            k,
            max_overlap,
            max_stretch,
        )
    before, after = ([end] * (end >= network.size) for end in (source, target))
    return [path([*before, *route.nodes.tolist(), *after], *route[1:]) for route in routes]


def _ends(names: Any, network: Network) -> Ends:
    ends = Ends(network)
    ends.places = getattr(names, "places", None)  # type: ignore[assignment]
    return ends


def _accesses(snapshot: GraphSnapshot, end: Any, other: Any, arrives: bool) -> Accesses:
    """Those that do not pass the other end, as a route would then double back."""
    names, network = snapshot.names, snapshot.network
    if type(end) is type(other) is Place:
        graph = snapshot.roads.names, snapshot.roads, network.size, network.weights
        names = PlaceNames(*graph, lambda point: (0.0, 0.0, 0.0), [other])
    number = names.find(end)
    by_cost = sorted(_ends(names, network).accesses_of(number, arrives), key=lambda way: -way[1])
    listed = list(
        {(way[0], way[2]): way for way in by_cost}.values()
    )  # the shorter way round a loop
    nodes, costs, edges = np.array(listed, np.float64).reshape(-1, 3).T
    return Accesses(nodes.astype(np.intc), costs.copy(), edges.astype(np.intc))
