"""The regions of a map: sets of nodes that steps join, whichever way those steps lead."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from leastway._core.search.neighbors import EitherWay, Neighbors
from leastway._core.search.regions import Census, UndirectedRegions
from leastway._core.search.topology import Caches, Topology

if TYPE_CHECKING:
    from numpy.typing import NDArray

BareSteps = Callable[[Topology, bool], Neighbors]  # see Snapshot.bare_steps


def region_sizes(
    topology: Topology,
    bare_steps: BareSteps,
    open_nodes: NDArray[np.uint8],
    progress: Callable[[int, int], object],
) -> NDArray[np.intc]:
    """The number of nodes in each region of a pinned topology, largest first."""
    total = int(np.count_nonzero(open_nodes))
    census = Census(_either_way(topology, bare_steps), open_nodes)
    census.watch.listener = lambda done: progress(done, total)
    return np.sort(census.sizes())[::-1]


def are_joined(
    topology: Topology,
    caches: Caches,
    bare_steps: BareSteps,
    edit_count: int,
    start: int,
    goals: Sequence[int],
) -> bool | None:
    """Whether any goal lies in the region of the start, which is open. None if the topology has
    been edited since it had that count."""
    topology.pin(1)
    try:
        if topology.edit_count != edit_count:
            return None
        steps = _either_way(topology, bare_steps)
        return caches.need(UndirectedRegions).joins(steps, start, list(goals))
    finally:
        topology.pin(-1)


def _either_way(topology: Topology, bare_steps: BareSteps) -> Neighbors:
    forward = bare_steps(topology, False)
    return forward if topology.two_way else EitherWay(forward, bare_steps(topology, True))
