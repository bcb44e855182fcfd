"""`snap`: a user's points as places."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._core.search.topology import Cache
from leastway._roads.components import MainEdges, first_on_each
from leastway.errors import InputError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.graph.snapshot import GraphSnapshot
    from leastway._roads.place import Place
    from leastway._roads.roads import Roads

FEW_POINTS = 12  # which are quicker one by one
TUNNEL_REACH = 5.0  # in metres; a point that near to a tunnel's line is taken to be in it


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
    chosen = main.chosen(roads.courses)

    points: Any = given
    if is_one := positions.holds_plain(given):
        points = [given]
    elif not (
        type(given) is list
        and 0 < len(given) <= FEW_POINTS
        and all(map(positions.holds_plain, given))
    ):
        rows, is_one = positions.rows_of(given)
        points = rows if len(rows) > FEW_POINTS else list(map(tuple, rows.tolist()))
    places = _nearest(roads, points, chosen)
    is_in_metres = positions.extent.is_on_a_globe
    if is_in_metres and any(place.distance > TUNNEL_REACH for place in places):
        _leave_tunnels(roads, main, points, places)
        if max_distance == inf:
            _warn_if_far(places, is_one)
    if max_distance < inf:
        _check_distances(places, max_distance, is_one, " m" * is_in_metres)
    return places[0] if is_one else places


def _nearest(roads: Roads, points: Any, chosen: NDArray[np.intc]) -> list[Place]:
    if type(points) is list:
        return [roads.snapper.one(point, chosen) for point in points]
    return roads.snapper.many(points, chosen)


def _leave_tunnels(roads: Roads, main: MainEdges, points: Any, places: list[Place]) -> None:
    """Snap again, to the surface, the points that only lie above a tunnel."""
    is_tunnel = roads.data.get("tunnel")
    if is_tunnel is None or is_tunnel.dtype != bool:
        return
    above = [
        at
        for at, place in enumerate(places)
        if is_tunnel.item(place.edge) and place.distance > TUNNEL_REACH
    ]
    if above and len(surface := main.edges[~is_tunnel[main.edges]]):
        again = [points[at] for at in above] if type(points) is list else points[above]
        found = _nearest(roads, again, first_on_each(roads.courses, surface))
        for at, place in zip(above, found, strict=True):
            places[at] = place


def _warn_if_far(places: list[Place], is_one: bool) -> None:
    if far := [at for at, place in enumerate(places) if place.distance > _checks.FAR_METRES]:
        point = "the point" if is_one else f"point {far[0]}"
        others = f", and {len(far) - 1:,} more by over {_checks.FAR_METRES:g} m" * (len(far) > 1)
        warn(
            f"snap moved {point} by {places[far[0]].distance:,.0f} m{others}, and paths do not "
            "count that distance; give a max_distance to refuse or to allow such points"
        )


def _check_distances(places: list[Place], max_distance: float, is_one: bool, unit: str) -> None:
    if far := [at for at, place in enumerate(places) if place.distance > max_distance]:
        point = "the point" if is_one else f"point {far[0]}"
        others = f", and so {'is' if len(far) == 2 else 'are'} {len(far) - 1:,} more"
        raise InputError(
            f"{point} is {places[far[0]].distance:,.6g}{unit} from the nearest edge that it can "
            f"snap to, beyond max_distance={max_distance:g}{others * (len(far) > 1)}; to sift "
            "points, snap with a wide limit and read each place's distance"
        )
