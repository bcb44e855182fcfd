"""The regions of a map: sets of nodes that steps join, whichever way those steps lead."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.grid_guide import GridGuide
from leastway._core.grid_steps import GridSteps
from leastway._core.network import NetworkGuide, NetworkSteps
from leastway._core.regions import Census
from leastway._grids.base import CellMap

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._maps.base import Map


def region_sizes(map: Map, progress: Callable[[int, int], object]) -> NDArray[np.intc]:
    """The number of nodes in each region, largest first."""
    with map._pinned() as pool:
        census, unseen = _census(map, pool.atlas)
        total = int(np.count_nonzero(unseen))
        census.watch.listener = lambda done: progress(done, total)
        return np.sort(census.sizes())[::-1]


def share_a_region(map: Map, start: Any, goals: list[Any]) -> bool:
    """Whether any of the goals lies in the start's region. None of them may be a wall."""
    with map._pinned() as pool:
        census, unseen = _census(map, pool.atlas)
        census.flood(pool.atlas.names.node(start, "start"))
        return not unseen[pool.atlas.names.nodes(goals, "goals")].all()


def _census(map: Map, atlas: Any) -> tuple[Census, NDArray[np.uint8]]:
    steps: Any
    back: Any
    if isinstance(map, CellMap):
        # Costs do not matter here, nor do diagonals that have a way round by straight steps.
        rules = map._rules
        rules = rules._replace(
            diagonal=rules.diagonal and rules.corners == "squeeze", diagonal_cost=None
        )
        bare: Any = map._under_rules(atlas, rules, with_costs=False).atlas
        steps, back = (GridSteps(bare, GridGuide(bare), backward) for backward in (False, True))
        unseen = np.unpackbits(atlas.free_array, count=atlas.size, bitorder="little")
    else:
        steps, back = (NetworkSteps(arcs, NetworkGuide(atlas)) for arcs in (atlas.out, atlas.back))
        unseen = np.ones(atlas.size, np.uint8)
    return Census(steps, None if atlas.two_way else back, unseen), unseen
