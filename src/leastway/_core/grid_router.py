"""Chooses and runs the search for a query on a grid."""

import cython

if not cython.compiled:
    from leastway._core.codes import ASTAR, AUTO, BLOCKED, JPS, SWEEP
    from leastway._core.grid_guide import GridGuide
    from leastway._core.grid_steps import GridSteps
    from leastway._core.jumps import Jumps
    from leastway._core.machine import INF, sqrt
    from leastway._core.pen import Pen
    from leastway._core.router import Router
    from leastway._core.terrain import Terrain


class GridRouter(Router):
    def __init__(self, terrain: Terrain) -> None:
        self.terrain, self.lattice = terrain, terrain.lattice
        guide = GridGuide(terrain)
        self.forward, self.backward = (
            GridSteps(terrain, guide, False),
            GridSteps(terrain, guide, True),
        )
        Router.__init__(self, terrain, self.forward, self.backward)
        self.pen = Pen(terrain)
        self.has_landmarks = False
        self.jumps: Jumps = None  # type: ignore[assignment]

    def _choose(self, start: int) -> int:
        if self.goals.size != 1 or not self._is_plain_query():
            return ASTAR
        if self.terrain.has_canonical_paths():
            # Jumps pass over the cell that a search with a budget would have to call closest.
            return ASTAR if self.closest and self.has_budget() else JPS
        # A* explores an ellipse that the sweep's circle outgrows as the estimate gets truer. A
        # node costs it about twice as much, so the two draw level near this ratio.
        cython.declare(is_blind=cython.bint)
        is_blind = self.terrain.cheapest < 0.6 * self.terrain.typical
        if is_blind and not self.closest and not self.has_budget() and self.sweep_pays(start):
            return SWEEP
        return ASTAR

    def sweep_pays(self, start: int) -> bool:
        cython.declare(radius=cython.int)
        layer, row, col = self.lattice.locate(start)
        radius = 0
        for at in range(self.goals.size):
            goal = self.lattice.locate(self.goals.items[at])
            radius = max(radius, abs(goal[0] - layer), abs(goal[1] - row), abs(goal[2] - col))
        cells = 1.0
        for axis in range(3):
            cells *= min(2.0 * radius, self.lattice.extent[axis])
        return 64 * cells >= self.terrain.size

    def use_exact_prices(self) -> None:
        self.forward.ties = self.backward.ties = False

    def _find(self, start: int) -> int:
        cython.declare(is_even=cython.bint, steps_canonically=cython.bint)
        is_even = self.terrain.is_even()
        self.forward.ties = self.backward.ties = is_even
        self.forward.keeps_straight = self.backward.keeps_straight = not (
            is_even and self._may_straighten()
        )
        steps_canonically = (
            self.method == ASTAR and self._is_plain_query() and self.terrain.has_canonical_paths()
        )
        if self.method != JPS and not steps_canonically:
            return Router._find(self, start)
        if self.jumps is None or self.jumps.guide is not self.steps.guide:
            self._make_jumps()
        self.jumps.aim(
            self.goals.items[0],
            self.method == JPS,
            self.has_own_guide or self.has_landmarks or self.goals.size > 1,
        )
        bucket_width = self.terrain.tied_by_axes[1] / (16 if self.method == JPS else 256)
        return self._best_first(self.jumps, start, bucket_width)

    def _stop_beside_wall(self, start: int) -> bool:
        """If one of the free cells nearest the goal can be reached, nothing else need be seen."""
        if self.has_budget() or not self._is_plain_query():
            return False
        goal, method = self.goals.items[0], self.method
        self.steps.compass.aim(start, self.goals)
        if self._aim_at_nearest_free(goal):
            self.closest = False
            if self.algorithm == AUTO:
                self.method = self._choose(start)
            elif self.method == JPS and self.goals.size > 1:
                self.method = ASTAR
            self._find_within_budget(start)
        self.closest, self.status = True, BLOCKED
        self.goals.items[0], self.goals.size = goal, 1
        if self.trail.size == 0:
            self.method = method
        return self.trail.size > 0

    def _aim_at_nearest_free(self, goal: int) -> bool:
        """Look in ever larger boxes round the goal, and put the nearest free cells in `goals`."""
        if self.lattice.wraps or self.lattice.hex_axis:
            return False
        layer, row, col = self.lattice.locate(goal)
        cell_size = min(self.lattice.spacing[1], self.lattice.spacing[2])
        if self.lattice.ndim == 3:
            cell_size = min(cell_size, self.lattice.spacing[0])
        reach, least = 1, INF
        while reach <= (128 if self.lattice.ndim == 2 else 16):
            self.goals.size = 0
            for z in range(max(layer - reach, 0), min(layer + reach + 1, self.lattice.extent[0])):
                for y in range(max(row - reach, 0), min(row + reach + 1, self.lattice.extent[1])):
                    for x in range(
                        max(col - reach, 0), min(col + reach + 1, self.lattice.extent[2])
                    ):
                        node = self.lattice.node_at(z, y, x)
                        gap = self.steps.compass.gap(node) if self.terrain.is_open(node) else INF
                        if gap < least * (1 - 1e-13):
                            least, self.goals.size = gap, 0
                        if gap < INF and gap <= least * (1 + 1e-13):
                            self.goals.append(node)
            if sqrt(least) < (reach + 0.5) * cell_size:  # so nothing outside the box is as near
                return True
            reach *= 2
        return False

    def _finish(self) -> float:
        if self.method == JPS or self._may_straighten():
            self.pen.draw(self.trail, self._may_straighten())
            if self.terrain.off_ground == 0:
                return self.pen.even_cost()
        self.use_exact_prices()
        return Router._finish(self)

    def _is_plain_query(self) -> bool:
        return self.weight == 1 and not self.has_own_guide and self.search.recorder is None

    def _may_straighten(self) -> bool:
        # A traced path is left as found, so that it follows the parents in the trace. So is
        # one over ground that costs nothing, where a line could cross another part of the path.
        return (
            self.lattice.is_plain
            and self.terrain.links.count == 0
            and self.terrain.cheapest > 0
            and self.search.recorder is None
        )

    def _make_jumps(self) -> int:
        if self.jumps is None:
            self.jumps = Jumps(self.terrain, self.steps.compass)
        self.jumps.guide = self.steps.guide
        return 0
