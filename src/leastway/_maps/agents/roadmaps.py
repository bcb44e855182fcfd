"""A snapshot's roadmap, which is kept until the map is edited, and agents' ends as its nodes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._core.agents.roadmap import Roadmap
from leastway._core.search.topology import Cache, Topology
from leastway._roads.place import listed, places_among
from leastway.errors import InputError, InputTypeError, TooLargeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.snapshot import Snapshot

BYTES_PER_NODE, BYTES_PER_STEP, MOST_STEPS = 24, 40, 2**30
_NO_EXITS = np.empty(0, np.intc)


class KeptRoadmap(Cache):
    """Any edit makes it stale."""

    def __init__(self, topology: Topology) -> None:
        self.roadmap: Roadmap | None = None


def roadmap_of(snapshot: Snapshot, exits: NDArray[np.intc] = _NO_EXITS) -> Roadmap:
    """The snapshot must be pinned. `exits` are the walls on which agents stand."""
    if snapshot.roads is not None and snapshot.roads.forbidden:
        raise InputError(
            "agents need a graph without forbidden turns: a tick's move cannot depend on the one "
            "before it. For a graph that ignores them, give lw.Graph each node's steps"
        )
    if len(exits):
        return _build(snapshot, exits)
    kept = snapshot.caches.need(KeptRoadmap)
    if kept.roadmap is None:
        kept.roadmap = _build(snapshot, exits)
    return kept.roadmap


def _build(snapshot: Snapshot, exits: NDArray[np.intc]) -> Roadmap:
    _checks.room_for(BYTES_PER_NODE * snapshot.topology.size, "a roadmap for agents on this map")
    steps, diagonals, stride = snapshot.steps_of_agents()
    facts = snapshot.topology.two_way, diagonals, stride
    with np.errstate(over="ignore"):  # a `slope_cost` may price steps near the largest float
        return Roadmap(steps, snapshot.open_nodes(), exits, *facts, _check_steps)


def _check_steps(count: int) -> None:
    if count > MOST_STEPS:
        raise TooLargeError(f"agents can have a map of {MOST_STEPS:,} steps, and this one has more")
    _checks.room_for(BYTES_PER_STEP * count, "a roadmap for agents on this map")


def check_room(roadmap: Roadmap, goals: int) -> None:
    _checks.room_for(
        4 * goals * roadmap.size,
        f"a table of distances to {_checks.counted(goals, 'goal')} from {roadmap.size:,} nodes",
    )


def nodes_of(snapshot: Snapshot, values: Any, role: str) -> NDArray[np.intc]:
    """The map's nodes, in a new array."""
    values = listed(values)
    _checks.in_order(values, role, "the agents")
    if snapshot.has_edges and places_among(values):
        raise InputTypeError(f"agents stand on nodes, but {role} holds a Place; use nearest_node")
    return np.array(snapshot.names.nodes(values, role), np.intc)


def paired_ends(
    snapshot: Snapshot, starts: Any, goals: Any
) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
    sources, targets = nodes_of(snapshot, starts, "starts"), nodes_of(snapshot, goals, "goals")
    check_paired(sources, targets)
    return sources, targets


def check_paired(sources: NDArray[np.intc], targets: NDArray[np.intc]) -> None:
    if len(sources) != len(targets):
        raise InputError(
            f"each agent has a start and a goal, but there are "
            f"{_checks.counted(len(sources), 'start')} and {_checks.counted(len(targets), 'goal')}"
        )


def checked_seed(seed: Any) -> int:
    """As the 64 bits that the kernels take. Close seeds give unrelated bits."""
    return pow(0x9E3779B97F4A7C15, _checks.whole(seed, "seed", 0) + 2, 2**64 - 59)
