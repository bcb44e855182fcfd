"""The cheapest path when each change of direction has a price. A state is a cell and a heading.

A cell gets its states when the search first meets it, so memory and state numbers follow what is
explored and not the size of the map. The start has no heading, and a link keeps the heading.
"""

import cython
import numpy as np

from leastway._core.lists import doubled
from leastway._core.pages import lazy_zeros

if not cython.compiled:
    from leastway._core.codes import ASTAR, DIJKSTRA, FOUND, STAY
    from leastway._core.grid_guide import GridGuide
    from leastway._core.grid_steps import GridSteps
    from leastway._core.machine import INF, lowest_bit
    from leastway._core.router import Router
    from leastway._core.search import Guide, Search, Space
    from leastway._core.terrain import Terrain

PLACE = np.dtype([("least", np.float64), ("cell", np.intc), ("is_goal", np.intc)])
WAY = np.dtype([("length", np.float64), ("turns", np.longlong)])
MOST_STATES = 2**31 - 1
# Equal lengths differ in their last bits when summed in another order. A turn weighs at least
# this share of the length, so that however little it costs, that noise cannot outweigh it.
FAINTEST_TURN = 2.0**-40
NOISE = 2.0**-44


class States(Guide):
    """Numbers the states, and estimates for them: `headings` * a cell's place + the heading.

    `ways` has the cost, without turns, of the best way to each state, and its turns. A place's
    `least` is the least key at which any of its states was expanded.
    """

    def __init__(self, terrain: Terrain, guide: GridGuide, search: Search) -> None:
        self.lattice = terrain.lattice
        self.guide, self.search = guide, search
        self.own_guide: Guide = None  # type: ignore[assignment]
        self.place_of = lazy_zeros(terrain.size, np.intc)  # believed only if the place agrees
        self.count = self.headings = 0
        self.heading_of = [-1] * 27
        for move in range(self.lattice.move_count):
            if self.lattice.shortest[self.lattice.axes[move]] < INF and self.lattice.axes[move]:
                self.heading_of[move] = self.headings
                self.headings += 1
        self.no_heading = self.headings
        self.headings += 1
        self.places = np.empty(64, PLACE)
        self.ways = np.empty(64 * self.headings, WAY)
        self.search.make_room(self.ways.shape[0])
        self.turn_cost = 0.0
        self.goal = 0, 0, 0
        self.knows_goal = False

    def first_of(self, cell: int) -> int:
        place = self.place_of[cell]
        if place >= self.count or self.places[place].cell != cell:
            if self.count == self.places.shape[0]:
                self._grow()
            place = self.place_of[cell] = self.count
            self.count += 1
            self.places[place].cell = cell
            self.places[place].least = INF
            self.places[place].is_goal = False
        return place * self.headings

    def cell_of(self, state: int) -> int:
        return self.places[state // self.headings].cell

    def key(self, length: float, turns: int) -> float:
        return length + turns * max(self.turn_cost, length * FAINTEST_TURN)

    def estimate(self, node: int) -> float:
        return self.rest(node, 0.0, 0)

    def rest(self, state: int, length: float, turns: int) -> float:
        """The least by which the key of such a way to `state` must yet grow."""
        if self.own_guide is not None:
            return self.own_guide.estimate(state)
        cell = self.cell_of(state)
        must_turn = self.knows_goal and self._must_turn(cell, state % self.headings)
        at_goal = self.key(length + self.guide.estimate(cell), turns + must_turn)
        return at_goal - self.key(length, turns)

    def gap(self, node: int) -> float:
        return self.guide.gap(self.cell_of(node))

    def _must_turn(self, cell: int, heading: int) -> bool:
        """Whether the goal lies off the line ahead. Open ground is crossed at once for this."""
        layer, row, col = self.lattice.locate(cell)
        layers, rows, cols = self.goal[0] - layer, self.goal[1] - row, self.goal[2] - col
        steps = max(abs(layers), abs(rows), abs(cols))
        if steps == 0:
            return False
        if 0 < abs(layers) < steps or 0 < abs(rows) < steps or 0 < abs(cols) < steps:
            return True
        move = self.lattice.move_count // 2 + (9 * layers + 3 * rows + cols) // steps
        return heading != self.no_heading and heading != self.heading_of[move]

    def _grow(self) -> int:
        if 2 * self.ways.shape[0] > MOST_STATES:
            raise MemoryError(f"turn_cost has met {self.count:,} cells, the most that it can hold")
        # In this order, running out of memory halfway leaves nothing too short for `places`.
        self.search.make_room(2 * self.places.shape[0] * self.headings)
        if self.ways.shape[0] == self.places.shape[0] * self.headings:
            self.ways = doubled(self.ways)
        self.places = doubled(self.places)
        return 0


class Turns(Space):
    def __init__(self, states: States, steps: GridSteps) -> None:
        Space.__init__(self, states, 0)
        self.states, self.steps = states, steps

    def expand(self, search: Search, node: int) -> int:
        cython.declare(may_turn=cython.bint, turns=cython.longlong)
        place, heading = node // self.states.headings, node % self.states.headings
        if self.states.places[place].is_goal:
            return 1
        # Turning is the same from every heading, so only the cheapest arrival need try it.
        may_turn = search.records[node].g < self.states.places[place].least
        if may_turn:
            self.states.places[place].least = search.records[node].g
        count = self.steps.list_steps(self.states.places[place].cell)
        moves = self.steps.listed
        for step in range(count):
            onward = self.heading_after(moves, heading)
            moves &= moves - 1
            if self.is_turn(heading, onward) and not may_turn:
                continue
            length = self.states.ways[node].length + self.steps.prices[step]
            turns = self.states.ways[node].turns + self.is_turn(heading, onward)
            g = self.states.key(length, turns)
            first = self.states.first_of(self.steps.heads[step])
            head = first + onward
            by_turning = self.states.key(self.states.places[first // self.states.headings].least, 1)
            if g <= by_turning and search.improves(head, g * (1 + NOISE)):
                h = self.states.rest(head, length, turns) if search.weight else 0.0
                search.open(head, g, h, node, STAY)
                if search.cost_of(head) == g:
                    self.states.ways[head].length = length
                    self.states.ways[head].turns = turns
        return 0

    def heading_after(self, moves: int, heading: int) -> int:
        """After the first of `moves`; if there are none left, after a link."""
        return self.states.heading_of[lowest_bit(moves)] if moves else heading

    def is_turn(self, heading: int, onward: int) -> bool:
        return onward != heading and heading != self.states.no_heading


class TurnRouter(Router):
    """Its recorder and the caller's guide are told states, which `states.cell_of` names."""

    def __init__(self, terrain: Terrain) -> None:
        guide = GridGuide(terrain)
        guide.ties = False  # rounding the prices would move them by more than a tiny turn cost
        self.cells = GridSteps(terrain, guide, False)
        Router.__init__(self, terrain, self.cells, self.cells)
        self.states = States(terrain, guide, self.search)
        self.turns = Turns(self.states, self.cells)

    def charge(self, turn_cost: float) -> None:
        """Call it before each query."""
        self.states.turn_cost = turn_cost
        self.states.own_guide = self.steps.guide if self.has_own_guide else None  # type: ignore[assignment]
        self.known_regions = self.atlas.regions.finished

    def _choose(self, start: int) -> int:
        return ASTAR

    def _find(self, start: int) -> int:
        weight = 0.0 if self.method == DIJKSTRA else self.weight
        self.begin_search(self.search, self.atlas.typical_step() / 256, weight)
        # Rounding can close a state just ahead of a way to it that has fewer turns.
        self.search.reopens = self.search.reopens or weight <= 1
        self.states.guide.aim(start, self.goals)
        self.states.count = 0
        for at in range(self.goals.size):
            goal = self.states.first_of(self.goals.items[at]) // self.states.headings
            self.states.places[goal].is_goal = True
        self.states.goal = self.states.lattice.locate(self.goals.items[0])
        self.states.knows_goal = self.goals.size == 1 and not (
            self.states.lattice.wraps or self.cells.links.count
        )
        origin = self.states.first_of(start) + self.states.no_heading
        self.states.ways[origin].length = self.states.ways[origin].turns = 0
        if self.states.places[origin // self.states.headings].is_goal:
            self.search.add_goal(origin)  # which no budget can deny
        self.search.add_start(self.turns, origin)
        status = self.search.run(self.turns)
        self.expanded += self.search.expanded
        self._lay_trail(self.search.last if status == FOUND else self._partial_end(origin))
        return status

    def _finish(self) -> float:
        cython.declare(turns=cython.longlong)
        length, turns = 0.0, 0
        for at in range(1, self.trail.size):
            tail, head = self.trail.items[at - 1], self.trail.items[at]
            heading, onward = tail % self.states.headings, head % self.states.headings
            count = self.cells.list_steps(self.states.cell_of(tail))
            moves, price = self.cells.listed, INF
            for step in range(count):
                if (
                    self.cells.heads[step] == self.states.cell_of(head)
                    and self.turns.heading_after(moves, heading) == onward
                ):
                    price = min(price, self.cells.prices[step])
                moves &= moves - 1
            length += price
            turns += self.turns.is_turn(heading, onward)
        for at in range(self.trail.size):
            self.trail.items[at] = self.states.cell_of(self.trail.items[at])
        return length + turns * self.states.turn_cost
