"""The index of even ground: a contraction hierarchy over the corners of the walls."""

from __future__ import annotations

from math import inf, isqrt
from typing import TYPE_CHECKING

import numpy as np

from leastway._core.base.watch import Watch
from leastway._core.grid.lattice import padded_shape
from leastway._core.grid.moves import CORNER_RULES, move_vectors
from leastway._core.hierarchy.subgoals import Corners, SubgoalQuery
from leastway._core.methods.subgoals import SubgoalSearch
from leastway._indexes.base import Index, Report, RowFiller, free_flags, watch_of
from leastway._indexes.hierarchy import Hierarchy, bucket_filler, build_hierarchy
from leastway._indexes.stored import require, take
from leastway._indexes.trials import Trials

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.grid.terrain import Terrain
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.routing.method import Method
    from leastway._core.routing.router import Router
    from leastway._indexes.stored import Arrays

MOST_ARCS = 2**26
FEW_JUMPS = 48
TRIAL_TRIPS = 24
GRAIN = 2.0**-40  # prices are multiples of this, so that sums are exact and equal paths tie


class SubgoalIndex(Index):
    """Only the hierarchy is stored. The corners are quick to find again."""

    kind = "subgoals"

    def __init__(self, terrain: Terrain, arrays: Arrays) -> None:
        require(has_subgoals(terrain), "kind of index")
        self.terrain, self.corners = terrain, _corners(terrain)
        self.hierarchy = Hierarchy(arrays, self.corners.count)
        self.short_trip, self.few_jumps = take(arrays, "short_trips", np.intc, 2).tolist()
        require(self.short_trip >= 0 and self.few_jumps >= 0, "short trips")

    def arrays(self, terrain: Terrain) -> Arrays:
        short_trips = np.array([self.short_trip, self.few_jumps], np.intc)
        return self.hierarchy.arrays | {"short_trips": short_trips}

    def method(self, workspace: GridWorkspace, rest: Method) -> Method:
        query = SubgoalQuery(self.corners, *self.hierarchy.query_parts(workspace.watch))
        return SubgoalSearch(workspace, rest, query, self.short_trip, self.few_jumps)

    def beats_sweeps(self, rows: int, columns: int) -> bool:
        return self.hierarchy.buckets_pay(rows, columns, self.terrain.size, 2000)

    def row_filler(self, router: Router, targets: NDArray[np.intc]) -> RowFiller:
        fill_in_steps = bucket_filler(router, self._unless_walls(targets))
        cheapest_step = min(_step_prices(self.terrain))

        def fill(own: Router, sources: NDArray[np.intc], rows: NDArray[np.float64]) -> None:
            fill_in_steps(own, self._unless_walls(sources), rows)
            with np.errstate(over="ignore"):  # a forged file's weights may be of any size
                rows *= cheapest_step

        return fill

    def _unless_walls(self, nodes: NDArray[np.intc]) -> NDArray[np.intc]:
        return np.where(self.terrain.free_array[nodes >> 3] >> (nodes & 7) & 1, nodes, np.intc(-1))


def has_subgoals(terrain: Terrain) -> bool:
    cuts_corners = CORNER_RULES[terrain.lattice.corners] in ("cut", "squeeze")
    return terrain.has_canonical_paths() and not cuts_corners


def build_subgoal_index(terrain: Terrain, report: Report) -> SubgoalIndex | None:
    """None if the corners' graph is too large, or jump point search is quicker on any trip."""
    corners = _corners(terrain)
    graph = corners.list_arcs(MOST_ARCS, Watch())
    if graph is None:
        return None
    table_side = isqrt(max(2 * terrain.size, 6 * len(graph[1])))
    first_out, heads, weights = graph
    watch = watch_of(corners.count, report)
    arrays = build_hierarchy(first_out, heads, weights, watch, table_side)
    index = SubgoalIndex(terrain, {**arrays, "short_trips": np.zeros(2, np.intc)})
    side = max(terrain.lattice.shape)
    if side >= 128:  # on a smaller map the hierarchy is quick enough for any trip
        index.short_trip, index.few_jumps = _reach_of_jumps(index, terrain)
    # A hierarchy with a table is kept even if jumps win most trips: it speeds up the hardest ones.
    return index if index.short_trip < side or index.hierarchy.table.size else None


def _reach_of_jumps(index: SubgoalIndex, terrain: Terrain) -> tuple[int, int]:
    """Up to what length trial trips go quicker by jumps, and how many jumps to allow them.

    This counts expansions, not seconds, so that one map always gets the same index.
    """
    side = max(terrain.lattice.shape)
    reach, jumps = side // 16, FEW_JUMPS
    is_free, hierarchy = _free(terrain), index.hierarchy
    if not hierarchy.core_size:
        return reach, jumps
    # The number of jumps that take as long as expanding one node of the hierarchy.
    jumps_per_node = (
        0.25 if hierarchy.table.size else hierarchy.search_effort() / hierarchy.core_size
    )
    random = np.random.default_rng(0)
    free = np.flatnonzero(is_free)
    trials = Trials(terrain, index), Trials(terrain, None)
    while reach < side:
        starts = random.choice(free, 8 * TRIAL_TRIPS)
        rows, cols = random.integers(-2 * reach, 2 * reach + 1, (2, len(starts)))
        rows += starts // terrain.lattice.stride
        cols += starts % terrain.lattice.stride
        goals = np.ravel_multi_index((rows, cols), is_free.shape, mode="clip")
        trips = np.stack([starts, goals])[:, is_free.flat[goals]][:, :TRIAL_TRIPS]
        starts, goals = np.ascontiguousarray(trips, np.intc)
        climbed, jumped = (trial.run(starts, goals)[1] for trial in trials)
        if jumped.sum() >= jumps_per_node * climbed.sum():
            break
        reach, jumps = 2 * reach, max(jumps, int(2 * jumps_per_node * climbed.mean()))
    return reach, jumps


def _free(terrain: Terrain) -> NDArray[np.bool_]:
    return free_flags(terrain).reshape(padded_shape(terrain.lattice.shape))


def _corners(terrain: Terrain) -> Corners:
    """Prices are in units of the cheapest step, so that straight steps on square cells cost 1."""
    prices = _step_prices(terrain)
    row, col, diagonal = (
        round(price / min(prices) / GRAIN) * GRAIN if price < inf else inf for price in prices
    )
    return Corners(_free(terrain), (row, col, diagonal))


def _step_prices(terrain: Terrain) -> tuple[float, float, float]:
    """To the next row, to the next column, and to both (infinite if that is barred)."""
    moves = move_vectors(2).tolist()
    row, col, both = (terrain.even_price(moves.index(move)) for move in ([1, 0], [0, 1], [1, 1]))
    return row, col, inf if CORNER_RULES[terrain.lattice.corners] == "never" else both
