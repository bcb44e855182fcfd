"""`edge_loads`: how many trips take each edge."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays, _checks
from leastway._maps.pairs import Batch, route
from leastway._roads.names import ends_of
from leastway.errors import InputError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.routing.batches import Outcomes
    from leastway._maps.graph.snapshot import GraphSnapshot


def edge_loads(
    snapshot: GraphSnapshot, origins: Any, destinations: Any, trips: Any
) -> NDArray[np.float64]:
    def keep(pairs: NDArray[np.intp], outcomes: Outcomes) -> None:
        ends.add_loads(outcomes.trail, outcomes.facts[:, 3], counts[pairs], loads)
        is_lost[pairs] = outcomes.costs == np.inf

    _checks.in_order(origins, "origins", "destinations")
    _checks.in_order(destinations, "destinations", "origins")
    with snapshot.pinned():
        batch = Batch(snapshot, origins, destinations, None, ("origins", "destinations"))
        counts = _arrays.one_for_each(trips, len(batch.sources), "trips", "pairs")
        if len(bad := np.flatnonzero(~((counts >= 0) & (counts < np.inf)))):
            name = f"trips[{bad[0]}]" if _arrays.is_collection(trips) else "trips"
            raise InputError(f"{name} is {counts[bad[0]]:g}; it must be finite, and 0 or more")
        loads, is_lost = np.zeros(len(snapshot.roads.tails)), np.zeros(len(counts), bool)
        ends = ends_of(snapshot.names, snapshot.network)
        route(batch, True, keep, None, None)
    if len(lost := np.flatnonzero(is_lost & (counts > 0))):
        start, goal = (
            _checks.brief(snapshot.names.label(nodes.item(lost[0])))
            for nodes in (batch.sources, batch.targets)
        )
        warn(
            f"{len(lost):,} of {len(counts):,} pairs {'has' if len(lost) == 1 else 'have'} no "
            f"path, so {counts[lost].sum():,.6g} of the trips load no edge; the first is pair "
            f"{lost[0]}, from {start} to {goal}"
        )
    return loads
