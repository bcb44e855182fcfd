"""One version of a grid."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from leastway._core.grid.barriers import NO_BARRIERS
from leastway._core.grid.links import NO_LINKS, Links
from leastway._core.grid.moves import CORNER_RULES
from leastway._core.grid.steps import GridSteps
from leastway._core.grid.stops import Stops
from leastway._core.grid.terrain import Terrain
from leastway._core.grid.workspace import GridWorkspace
from leastway._core.methods.lists import ANY_ANGLE, SWEEP, for_grid
from leastway._core.routing.method import ALGORITHM_NAMES
from leastway._core.search.topology import Cache, Caches
from leastway._maps.avoidance import Avoidance, Lender
from leastway._maps.grid.ground import Ground
from leastway._maps.grid.rules import Rules, check_legs, make_lattice
from leastway._maps.query import STATUSES, FieldQuery, Query
from leastway._maps.snapshot import Snapshot, Swept
from leastway._names.cells import CellNames
from leastway.errors import InputError, warn
from leastway.path import Path

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.blocks.trails import Trails
    from leastway._core.grid.lattice import Lattice
    from leastway._core.grid.slopes import Slopes
    from leastway._core.routing.router import Router
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.sweep import Sweeper
    from leastway._indexes.base import Index
    from leastway._maps.fields import Sweeping
    from leastway._maps.grid.continuous import WaysDown
    from leastway.field import Field
    from leastway.frame import Frame


class KeptWalls(Cache):
    """A copy of the free cells' bits, which all fields share until a cell is edited."""

    def __init__(self, terrain: Terrain) -> None:
        self.free = terrain.free_array.copy()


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
        names.is_placed = frame is not None
        super().__init__(caches or Caches(terrain), names, index, GridWorkspace, for_grid)

    @classmethod
    def of(
        cls,
        ground: Ground,
        rules: Rules,
        frame: Frame | None,
        links: Links = NO_LINKS,
        slopes_on: Callable[[Lattice], Slopes] | None = None,
    ) -> Self:
        """It takes the ground's arrays and the links for its own. The rules must be checked."""
        lattice, takes_mean = make_lattice(ground.shape, rules), rules.step_cost == "mean"
        steps = links, NO_BARRIERS, None if slopes_on is None else slopes_on(lattice)
        terrain = Terrain(lattice, ground.free, ground.costs, ground.even_cost, takes_mean, *steps)
        return cls(terrain, rules, frame)

    def with_index(self, index: Index) -> Self:
        return type(self)(self.terrain, self.rules, self.frame, index, self.caches)

    def with_ground(self, ground: Ground, keeps_barriers: bool = True) -> Self:
        """Other cells of the same shape, and no index."""
        old = self.terrain
        steps = old.links.copy(), old.barriers.copy() if keeps_barriers else NO_BARRIERS, old.slopes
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

    def lender(self, avoid: Any) -> Lender:
        if avoid is None:
            return self.pool
        if problem := self.misplacement(avoid, "avoid"):
            raise InputError(problem)
        return super().lender(avoid)

    def misplacement(self, layer: Any, name: str) -> str | None:
        """Of a DataArray whose coordinates say that it lies elsewhere."""
        if not hasattr(layer, "coords"):
            return None
        from leastway._rasters.alignment import misplacement

        return misplacement(layer, name, self.frame, self.names.shape)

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
            self.refuse_slopes("any_angle")
            check_legs(self.lattice, self.rules, "any_angle")

    def check_continuous(self) -> None:
        self.refuse_slopes("any_angle")
        if self.rules.layout is not None or len(self.names.shape) == 3:
            kind = "has hexes" if self.rules.layout else "is 3-D"
            raise InputError(f"a field with any_angle needs a 2-D Grid, but this one {kind}")
        diagonal = self.rules.diagonal_cost
        if diagonal is not None and abs(diagonal - 2**0.5) > 1e-12:
            raise InputError(
                "a field with any_angle measures true lengths; build the grid without "
                f"diagonal_cost={diagonal:g}"
            )

    def refuse_slopes(self, feature: str) -> None:
        if self.terrain.slopes is not None:
            raise InputError(
                f"{feature} does not work with elevation: only steps have slopes, and a straight "
                "line would take no account of the hills"
            )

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
        is_even = self.terrain.cost_array is None and self.terrain.slopes is None
        return self.index is not None or is_even or self.terrain.jumps_pay()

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
            or terrain.slopes is not None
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
        return router.method(SWEEP.load()).need_trails()

    def sweep(
        self,
        router: Router,
        sources: NDArray[np.intc],
        initial: NDArray[np.float64],
        asked: FieldQuery,
    ) -> Swept:
        from leastway._maps.grid.sweeps import sweep_blocks

        return sweep_blocks(_trails_for(router, asked).sweep, self.pool, sources, initial, asked)

    def steps_of_field(self, router: Router, asked: FieldQuery) -> GridSteps:
        return _trails_for(router, asked).forward

    def steps_of_agents(self) -> tuple[GridSteps, Lattice | None, int]:
        lattice, steps = self.lattice, GridSteps(self.terrain, False, False)
        if self.rules.layout is None and self.rules.diagonal:
            return steps, lattice, 0
        is_flat = self.rules.layout is None and lattice.ndim == 2 and not lattice.wraps
        return steps, None, lattice.stride if is_flat and not self.terrain.links.count else 0

    def field(self, router: Router, asked: Sweeping) -> Field:
        from leastway.field import Field

        if self.terrain.slopes is not None or (self.frame is not None and self.frame.crs):
            self._warn_of_voids(asked)
        costs, parents, was_cut_off = asked.run(self, router, asked.own())
        free = self.caches.need(KeptWalls).free
        facts = asked.backward, free, was_cut_off, asked.initial, asked.avoided
        field = Field(self.names, asked.roots, costs, parents, None, *facts)
        field._frame, field._limit = self.frame, asked.limit
        if asked.any_angle:
            field._ways = self.ways_down(asked.backward, costs, parents, asked.avoided)
        return field

    def ways_down(self, *field: Any) -> WaysDown:
        from leastway._maps.grid.continuous import WaysDown

        again = partial(GridSnapshot, rules=self.rules, frame=self.frame)
        return WaysDown(self.terrain, again, *field)

    def open_nodes(self) -> NDArray[np.uint8]:
        return np.unpackbits(self.terrain.free_array, count=self.terrain.size, bitorder="little")

    @staticmethod
    def bare_steps(topology: Terrain, backward: bool) -> GridSteps:
        # Other diagonals have a way round by straight steps.
        corners = topology.lattice.corners
        if CORNER_RULES[corners] != "squeeze" and not topology.has_lone_diagonals:
            corners = CORNER_RULES.index("never")
        return GridSteps(topology.with_corners(corners, False), backward, False)

    def _warn_of_voids(self, asked: FieldQuery) -> None:
        """A game's goal may be built over, but a raster's walls are mostly gaps in its data."""
        if len(walled := asked.roots[~self.are_open(asked.roots)]):
            role = "goal" if asked.backward else "source"
            others = f", and so do {len(walled) - 1:,} more" * (len(walled) > 1)
            warn(
                f"the {role} {self.names.label(walled.item(0))} lies on a wall or on a cell with "
                f"no data{others}; the field leaves such cells out, and nearest_free moves them"
            )

    def _why_no_jumps(self) -> str:
        reasons = {
            "this one has hexes": self.rules.layout is not None,
            "this one is 3-D": len(self.names.shape) == 3,
            "this one has elevation": self.terrain.slopes is not None,
            "this one wraps": self.lattice.wraps,
            "its rows differ in size": self.lattice.rows_differ,
        }
        lengths = (
            "its diagonals are shorter than one straight step or longer than two, or its cells "
            "are over 64 times as long as wide"
        )
        return next((reason for reason, holds in reasons.items() if holds), lengths)


def _trails_for(router: Router, asked: FieldQuery) -> Trails:
    return router.method((ANY_ANGLE if asked.any_angle else SWEEP).load()).need_trails()
