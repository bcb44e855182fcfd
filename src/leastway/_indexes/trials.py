"""Trial trips on a grid, which show whether an index is worth keeping."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from leastway._core.base.watch import Callbacks
from leastway._core.grid.workspace import GridWorkspace
from leastway._core.methods.lists import for_grid
from leastway._core.routing.batches import route_pairs
from leastway._core.routing.router import DEFAULTS, Router
from leastway._core.search.topology import Caches
from leastway._indexes.base import Index, effort_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.grid.terrain import Terrain

TRIAL_TRIPS = 12


class Trials:
    """Runs trips on a grid, with or without an index."""

    def __init__(self, terrain: Terrain, index: Index | None) -> None:
        workspace = GridWorkspace(terrain, Caches(terrain), Callbacks())
        self.router = Router(workspace, for_grid([] if index is None else [index.method]))

    def run(
        self, starts: NDArray[np.intc], goals: NDArray[np.intc]
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The algorithm of each trip, and the nodes that it expanded."""
        facts = route_pairs(self.router, DEFAULTS, starts, goals, False).facts
        return facts[:, 1], facts[:, 2]


def trial_trips(region: NDArray[np.intc]) -> NDArray[np.intc]:
    """A row of starts and a row of goals."""
    return region[np.random.default_rng(0).integers(len(region), size=(2, TRIAL_TRIPS))]


def pays(index: Index, terrain: Terrain, region: NDArray[np.intc]) -> bool:
    """Whether trips between the nodes of `region` take less effort with the index."""
    starts, goals = trial_trips(region)
    guided = effort_of(*Trials(terrain, index).run(starts, goals), index)
    return bool(guided.sum() < effort_of(*Trials(terrain, None).run(starts, goals), None).sum())
