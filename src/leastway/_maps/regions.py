"""The regions of a map: sets of nodes that steps join, whichever way those steps lead."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from leastway._core.search.neighbors import EitherWay, Neighbors
from leastway._core.search.regions import Census, UndirectedRegions
from leastway._core.search.topology import Topology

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
    regions: UndirectedRegions,
    bare_steps: BareSteps,
    start: int,
    goals: list[int],
) -> bool | None:
    """Whether any goal lies in the region of the start, which is open. None if an edit has made
    `regions` stale. The topology must be pinned."""
    if regions.is_stale:
        return None
    make_steps = partial(_either_way, topology, bare_steps)
    joined = regions.joins(make_steps, start, goals)
    if joined is None:  # another thread is flooding them
        return UndirectedRegions(topology).joins(make_steps, start, goals)
    return joined


def _either_way(topology: Topology, bare_steps: BareSteps) -> Neighbors:
    forward = bare_steps(topology, False)
    return forward if topology.two_way else EitherWay(forward, bare_steps(topology, True))
