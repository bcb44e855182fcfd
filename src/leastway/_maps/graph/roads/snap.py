"""`snap`: a user's points as places."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._core.search.topology import Cache
from leastway._roads.components import MainEdges
from leastway.errors import InputError

if TYPE_CHECKING:
    from leastway._maps.graph.snapshot import GraphSnapshot
    from leastway._roads.place import Place

FEW_POINTS = 12  # which are quicker one by one


class _KeptMainEdges(Cache):
    """Any edit drops it."""

    def __init__(self, network: object) -> None:
        self.main: MainEdges | None = None


def _main_edges(snapshot: GraphSnapshot) -> MainEdges:
    """The main edges depend only on which edges are closed, so those found for one version of the
    graph often serve the next."""
    main = snapshot.roads.last_main_edges
    closed = np.flatnonzero(snapshot.network.weights == inf)
    if main is None or not np.array_equal(main.closed, closed):
        main = snapshot.roads.last_main_edges = MainEdges(snapshot.network)
    return main


def snap(snapshot: GraphSnapshot, given: Any, max_distance: float) -> Place | list[Place]:
    positions, roads, network = snapshot.positions, snapshot.roads, snapshot.network
    if positions is None:
        raise InputError("snap needs a graph with positions=")
    if type(max_distance) is not float or max_distance != inf:
        max_distance = _checks.non_negative(max_distance, "max_distance")
    # Pinned by hand, since `with snapshot.pinned()` would show in the time of one snap.
    network.pin(1)
    try:
        kept = snapshot.caches.need(_KeptMainEdges)
        main = kept.main = kept.main or _main_edges(snapshot)
    finally:
        network.pin(-1)
    if not len(main.edges):
        raise InputError("the graph has no open edge to snap to")
    snapper, chosen = roads.snapper, main.chosen(roads.courses)

    if is_one := positions.holds_plain(given):
        places = [snapper.one(given, chosen)]
    elif (
        type(given) is list
        and 0 < len(given) <= FEW_POINTS
        and all(map(positions.holds_plain, given))
    ):
        places = [snapper.one(point, chosen) for point in given]
    else:
        rows, is_one = positions.rows_of(given)
        if len(rows) <= FEW_POINTS:
            places = [snapper.one(tuple(row), chosen) for row in rows.tolist()]
        else:
            places = snapper.many(rows, chosen)
    if max_distance < inf:
        _check_distances(places, max_distance, is_one, " m" * positions.extent.is_on_a_globe)
    return places[0] if is_one else places


def _check_distances(places: list[Place], max_distance: float, is_one: bool, unit: str) -> None:
    if far := [at for at, place in enumerate(places) if place.distance > max_distance]:
        point = "the point" if is_one else f"point {far[0]}"
        others = f", and so {'is' if len(far) == 2 else 'are'} {len(far) - 1:,} more"
        raise InputError(
            f"{point} is {places[far[0]].distance:,.6g}{unit} from the nearest edge of the main "
            f"network, beyond max_distance={max_distance:g}{others * (len(far) > 1)}; to sift "
            "points, snap with no limit and read each place's distance"
        )
