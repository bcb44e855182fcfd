"""A grid as one thread's searches see it."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import EAST, MOVE_BITS, SOUTH, SOUTH_EAST, STAY
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Callbacks
    from leastway._core.grid.flood import GridFlood
    from leastway._core.grid.heuristic import GridHeuristic
    from leastway._core.grid.jumps import Jumps
    from leastway._core.grid.lattice import steps_between
    from leastway._core.grid.nearest import NearestFree
    from leastway._core.grid.steps import GridSteps
    from leastway._core.grid.stops import Stops
    from leastway._core.grid.straighten import Straightener
    from leastway._core.grid.terrain import Terrain
    from leastway._core.routing.workspace import Outcome, Workspace
    from leastway._core.search.best_first import Expander, StepExpander
    from leastway._core.search.flood import Flood
    from leastway._core.search.request import Request
    from leastway._core.search.topology import Caches


class GridWorkspace(Workspace):
    """Its expanders and its heuristic give even ground rounded prices, so that equal routes tie."""

    def __init__(self, terrain: Terrain, caches: Caches, callbacks: Callbacks) -> None:
        self.terrain, self.lattice = terrain, terrain.lattice
        self.straightener = Straightener(terrain)
        self.jumps: Jumps = None  # type: ignore[assignment]
        self.points, self.piece = IntList(), IntList()
        forward, backward = GridSteps(terrain, False, False), GridSteps(terrain, True, False)
        heuristic = GridHeuristic(terrain, True)
        self.nearest = NearestFree(terrain, heuristic)
        Workspace.__init__(self, caches, callbacks, heuristic, forward, backward)
        self.floods_beside_search = True

    def new_expander(self, backward: bool) -> Expander:
        return StepExpander(GridSteps(self.terrain, backward, True))

    def new_flood(self) -> Flood:
        return GridFlood(self.terrain, self.watch)

    def nodes_within_trip(self, request: Request, goals: IntList) -> float:
        cython.declare(radius=cython.double)
        radius = 0.0
        for at in range(goals.size):
            radius = max(radius, self.steps_between(request.start, goals.items[at]))
        if request.max_cost < radius * self.terrain.cheapest_step():
            radius = request.max_cost / self.terrain.cheapest_step()
        cells = 1.0
        for axis in range(3):
            cells *= min(2.0 * radius + 1, self.lattice.extent[axis])
        return cells

    def prefers_straight(self, request: Request) -> bool:
        return not (self.terrain.is_even() and self.may_straighten(request))

    def steps_between(self, a: int, b: int) -> int:
        """Along the axis on which the nodes lie farthest apart."""
        return steps_between(self.lattice.locate(a), self.lattice.locate(b))

    def cells_between(self, a: int, b: int, margin: int) -> float:
        """Those of the box that has the nodes at its corners, made so much longer each way."""
        here, there = self.lattice.locate(a), self.lattice.locate(b)
        cells = 1.0 * min(abs(there[0] - here[0]) + 1.0 * margin, self.lattice.extent[0])
        cells *= min(abs(there[1] - here[1]) + 1.0 * margin, self.lattice.extent[1])
        return cells * min(abs(there[2] - here[2]) + 1.0 * margin, self.lattice.extent[2])

    def list_nearest_free(self, nodes: IntList, found: IntList) -> bool:
        return self.nearest.find(nodes, found)

    def finish(self, request: Request, outcome: Outcome) -> int:
        if outcome.trail.size == 0:
            return 0
        if not self.may_straighten(request):
            return self.price(outcome)
        self.points.size = 0
        self.points.extend(outcome.trail)
        self.draw(outcome, True)
        if not self.rounding_hides_steps(outcome.cost):
            return 0
        outcome.trail.size = 0
        outcome.trail.extend(self.points)
        return self.draw(outcome, False)

    def draw(self, outcome: Outcome, straighten: bool) -> int:
        """Finish a trail that is not empty, and on even ground may hold only its turns."""
        self.straightener.draw(outcome.trail, straighten)
        if self.terrain.odd_cells:
            return self.price(outcome)
        outcome.cost = self.straightener.drawn_cost()
        return 0

    def draw_jumps(self, outcome: Outcome, straighten: bool, is_cheapest: bool) -> int:
        """Finish the trail of a jump point search. The cells between its points were never opened,
        so the path may cross itself if it is not the cheapest, or if rounding hides a loop."""
        least_ground = self.terrain.even_cost
        if self.terrain.has_canonical_paths():
            self.draw(outcome, straighten)
        else:
            least_ground = self._draw_pieces(outcome, straighten)
        if is_cheapest and least_ground * self.terrain.shortest_step > 1e-8 * outcome.cost:
            return 0
        # A link may also be cheaper than a step that was drawn.
        if self._cut_loops(outcome.trail) or self.terrain.links.count:
            self.price(outcome)
        return 0

    def _draw_pieces(self, outcome: Outcome, straighten: bool) -> float:
        """Between a trail's links and changes of cost lie pieces of even ground. Returns the least
        cost of a cell, above 0, in any of them."""
        self.points.size = 0
        self.points.extend(outcome.trail)
        outcome.trail.size, outcome.cost = 0, 0.0
        first, least_ground = 0, INF
        while first < self.points.size:
            node, end = self.points.items[first], first + 1
            ground = self.terrain.cost_at(node)
            while end < self.points.size and self._goes_on_evenly(self.points.items[end], ground):
                end += 1
            if first:
                outcome.cost += self.forward.price_between(self.points.items[first - 1], node)
            self.piece.size = 0
            for at in range(first, end):
                self.piece.append(self.points.items[at])
            self._draw_piece(outcome, ground, straighten and ground > 0)
            if 0 < ground < least_ground:
                least_ground = ground
            first = end
        return least_ground

    def _cut_loops(self, trail: IntList) -> bool:
        """Whether there were any. The search's records hold each cell's position in the trail for
        a moment; any other entry fails to point back at its cell."""
        kept = self.points.size = 0
        self.points.reserve(2 * trail.size)
        for at in range(trail.size):
            node = trail.items[at]
            earlier = self.search.records[node].parent
            self.points.items[2 * at], self.points.items[2 * at + 1] = node, earlier
            if 0 <= earlier < kept and trail.items[earlier] == node:
                kept = earlier
            trail.items[kept], self.search.records[node].parent = node, kept
            kept += 1
        for at in range(trail.size - 1, -1, -1):  # a search that has paused needs them back
            self.search.records[self.points.items[2 * at]].parent = self.points.items[2 * at + 1]
        had_loops, trail.size = kept < trail.size, kept
        return had_loops

    def _goes_on_evenly(self, node: int, ground: float) -> bool:
        came_by = self.search.records[node].mark & MOVE_BITS
        return came_by != STAY and self.terrain.cost_at(node) == ground

    def _draw_piece(self, outcome: Outcome, ground: float, straighten: bool) -> int:
        self.straightener.draw(self.piece, straighten)
        outcome.cost += (
            self.straightener.across * (self.lattice.lengths[0, EAST] * ground)
            + self.straightener.down * (self.lattice.lengths[0, SOUTH] * ground)
            + self.straightener.diagonal * (self.lattice.lengths[0, SOUTH_EAST] * ground)
        )
        return outcome.trail.extend(self.piece)

    def may_straighten(self, request: Request) -> bool:
        # A traced path is left as found, so that it follows the parents in the trace. So is
        # one over ground that costs nothing, where a line could cross another part of the path.
        return (
            self.lattice.is_plain
            and self.terrain.slopes is None
            and self.terrain.links.count == 0
            and self.terrain.cheapest * self.terrain.shortest_step > 0
            and not request.is_traced
        )

    def rounding_hides_steps(self, cost: float) -> bool:
        """Whether a step may be lost in a path's cost, and so be like one that costs nothing."""
        return self.terrain.cheapest_step() <= 1e-12 * cost

    def need_jumps(self) -> int:
        """Make sure of `jumps`."""
        if self.jumps is None:
            self._make_jumps()
        return 0

    def _make_jumps(self) -> int:
        self.jumps = Jumps(self.terrain, self.caches.need(Stops))
        return 0

    def price(self, outcome: Outcome) -> int:
        outcome.cost = 0.0
        for at in range(1, outcome.trail.size):
            tail, head = outcome.trail.items[at - 1], outcome.trail.items[at]
            outcome.cost += self.forward.price_between(tail, head)
        return 0
