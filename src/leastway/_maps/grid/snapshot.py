"""One version of a grid."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

import numpy as np

from leastway._core.grid.barriers import NO_BARRIERS
from leastway._core.grid.links import NO_LINKS, Links
from leastway._core.grid.moves import CORNER_RULES
from leastway._core.grid.steps import GridSteps
from leastway._core.grid.stops import Stops
from leastway._core.grid.terrain import Terrain
from leastway._core.grid.workspace import GridWorkspace
from leastway._core.methods.block_sweep import SweepByBlocks
from leastway._core.methods.lists import for_grid
from leastway._core.routing.method import ALGORITHM_NAMES
from leastway._core.search.topology import Caches
from leastway._maps.avoidance import Avoidance, Lender
from leastway._maps.grid.ground import Ground
from leastway._maps.grid.rules import Rules, check_legs, make_lattice
from leastway._maps.query import STATUSES, Query
from leastway._maps.snapshot import Snapshot
from leastway._names.cells import CellNames
from leastway.errors import InputError
from leastway.path import Path

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.routing.router import Router
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.sweep import Sweeper
    from leastway._indexes.base import Index
    from leastway.frame import Frame


class GridSnapshot(Snapshot):
    names: CellNames
    sweep_name = "sweep"

    def __init__(
        self,
        terrain: Terrain,
        rules: Rules,
        frame: Frame | None,
        index: Index | None = None,
        caches: Caches | None = None,
    ) -> None:
        self.terrain, self.lattice, self.rules, self.frame = terrain, terrain.lattice, rules, frame
        names = CellNames(self.lattice.shape, rules.layout)
        super().__init__(caches or Caches(terrain), names, index, GridWorkspace, for_grid)

    @classmethod
    def of(cls, ground: Ground, rules: Rules, frame: Frame | None, links: Links = NO_LINKS) -> Self:
        """It takes the ground's arrays and the links for its own. The rules must be checked."""
        lattice, takes_mean = make_lattice(ground.shape, rules), rules.step_cost == "mean"
        terrain = Terrain(lattice, ground.free, ground.costs, ground.even_cost, takes_mean, links)
        return cls(terrain, rules, frame)

    def with_index(self, index: Index) -> Self:
        return type(self)(self.terrain, self.rules, self.frame, index, self.caches)

    def with_ground(self, ground: Ground, keeps_barriers: bool = True) -> Self:
        """Other cells of the same shape, and no index."""
        old = self.terrain
        steps = old.links.copy(), old.barriers.copy() if keeps_barriers else NO_BARRIERS
        terrain = Terrain(
            self.lattice, ground.free, ground.costs, ground.even_cost, old.takes_mean, *steps
        )
        terrain.splits = 1
        return type(self)(terrain, self.rules, self.frame)

    def ground(self) -> Ground:
        """The terrain's own arrays, not copies."""
        terrain = self.terrain
        return Ground(self.names.shape, terrain.free_array, terrain.cost_array, terrain.even_cost)

    def costs_at(self, nodes: NDArray[np.intc]) -> NDArray[np.float64]:
        with self.pinned():
            return self.terrain.read_all(nodes)

    def check_fit(self, query: Query, goal_count: int) -> None:
        if query.algorithm == "jps":
            if not self.terrain.allows_jumps():
                raise InputError(
                    "algorithm='jps' needs a plain 2-D grid, but " + self._why_no_jumps()
                )
            if goal_count > 1:
                raise InputError(
                    "algorithm='jps' takes one goal; use 'astar' for the nearest of several"
                )
        if query.any_angle:
            check_legs(self.lattice, self.rules, "any_angle")

    def path_of(self, outcome: Outcome) -> Path:
        return Path(
            self.lattice.cells_of(outcome.trail),
            outcome.cost,
            STATUSES[outcome.status],
            outcome.expanded,
            ALGORITHM_NAMES[outcome.algorithm],
            None,
            self.names.layout,
        )

    def labels_of(self, trail: IntList) -> NDArray[np.int64]:
        return self.lattice.cells_of(trail)

    def skips_nodes(self) -> bool:
        return self.index is not None or self.terrain.cost_array is None or self.terrain.jumps_pay()

    def fill_caches(self, caches: Caches) -> None:
        if self.terrain.jumps_pay():
            caches.need(Stops)

    def are_open(self, nodes: NDArray[np.intc]) -> NDArray[np.bool_]:
        return self.costs_at(nodes) < np.inf

    def sweeps_back_to(self, starts: NDArray[np.intc], lender: Lender) -> bool:
        """A path may turn the corner of its own start, which is open to it. That pays only where
        the step straight from the start can be the dearer, or is blocked."""
        rules, terrain, is_flat = self.rules, self.terrain, len(self.names.shape) == 2
        if not (isinstance(lender, Avoidance) and rules.diagonal) or rules.corners == "squeeze":
            return True
        steps_differ = not is_flat or len(set(rules.spacing)) > 1 or terrain.links.count > 0
        may_pay = (
            self.lattice.rows_differ
            or (rules.diagonal_cost or 1) < 1
            or (terrain.barriers.count > 0 and not is_flat)
            or (terrain.takes_mean and terrain.cost_array is not None and steps_differ)
        )
        return not (may_pay and np.isin(starts, lender.nodes).any())

    def nodes_as_near(
        self, ends: NDArray[np.intc], others: NDArray[np.intc]
    ) -> NDArray[np.float64]:
        cells = self.names.labels(ends)
        radius = abs(cells - self.names.labels(others)).max(axis=1, keepdims=True)
        box = np.minimum(cells + radius + 1, self.names.shape) - np.maximum(cells - radius, 0)
        return box.prod(axis=1, dtype=np.float64)

    def sweeper(self, router: Router) -> Sweeper:
        return router.method(SweepByBlocks).need_trails()

    def sweep(
        self,
        router: Router,
        sources: NDArray[np.intc],
        initial: NDArray[np.float64],
        backward: bool,
        max_cost: float,
        workers: int | None,
    ) -> tuple[NDArray[np.float64], NDArray[np.intc], bool]:
        from leastway._maps.grid.sweeps import sweep_blocks

        sweep = router.method(SweepByBlocks).need_trails().sweep
        return sweep_blocks(sweep, self.pool, sources, initial, backward, max_cost, workers)

    def field_details(
        self, parents: NDArray[np.intc], backward: bool
    ) -> tuple[None, NDArray[np.uint8]]:
        return None, self.terrain.free_array.copy()

    def open_nodes(self) -> NDArray[np.uint8]:
        return np.unpackbits(self.terrain.free_array, count=self.terrain.size, bitorder="little")

    @staticmethod
    def bare_steps(topology: Terrain, backward: bool) -> GridSteps:
        # Only a diagonal that squeezes between walls has no way round by straight steps.
        corners = topology.lattice.corners
        corners = corners if CORNER_RULES[corners] == "squeeze" else CORNER_RULES.index("never")
        return GridSteps(topology.with_corners(corners, False), backward, False)

    def _why_no_jumps(self) -> str:
        reasons = {
            "this one has hexes": self.rules.layout is not None,
            "this one is 3-D": len(self.names.shape) == 3,
            "this one wraps": self.lattice.wraps,
            "its rows differ in size": self.lattice.rows_differ,
        }
        lengths = (
            "its diagonals are shorter than one straight step or longer than two, or its cells "
            "are over 64 times as long as wide"
        )
        return next((reason for reason, holds in reasons.items() if holds), lengths)
