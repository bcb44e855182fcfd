"""`alternatives`: checks the question, and makes paths of the routes that are found."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._core.graph.ends import Ends
from leastway._maps.graph.alternatives import Accesses, find_routes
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

    def path(nodes: Any, edges: Any, cost: float, expanded: int) -> Path:
        labels = names.labels(np.array(nodes, np.intc))
        return Path(
            labels, cost, Status.FOUND, expanded, "alternatives", edges, None, snapshot.roads
        )

    if source == target:
        return [path([source], np.empty(0, np.intc), 0.0, 0)]
    ends = Ends(network)
    ends.places = getattr(names, "places", None)  # type: ignore[assignment]
    with snapshot.pinned():
        direct = ends.direct_way(source, target)
        routes = find_routes(
            network,
            network.turns and network.turns.junctions,
            _accesses(ends, source, False),
            _accesses(ends, target, True),
            direct if direct[0] < np.inf else None,
            k,
            max_overlap,
            max_stretch,
        )
    before, after = ([end] * (end >= network.size) for end in (source, target))
    return [path([*before, *route.nodes.tolist(), *after], *route[1:]) for route in routes]


def _accesses(ends: Ends, end: int, arrives: bool) -> Accesses:
    nodes, costs, edges = np.array(ends.accesses_of(end, arrives), np.float64).reshape(-1, 3).T
    return Accesses(nodes.astype(np.intc), costs.copy(), edges.astype(np.intc))
