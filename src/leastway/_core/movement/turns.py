"""The states of a search in which each change of direction has a price.

A state is a cell and the heading in which the path entered it. The start has no heading, so the
first step is never a turn, and a link keeps the heading. A cell gets its states when the search
first meets it, so memory follows what is explored and not the size of the map.
"""

import cython
import numpy as np

from leastway._core.base.pages import lazy_zeros, lengthened

if not cython.compiled:
    from leastway._core.base.codes import STAY
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, lowest_bit
    from leastway._core.grid.heuristic import GridHeuristic
    from leastway._core.grid.steps import GridSteps
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.search.best_first import Expander, Search
    from leastway._core.search.heuristic import Heuristic
    from leastway._core.search.request import Request

MET_CELL = np.dtype([("least_key", np.float64), ("cell", np.intc), ("is_goal", np.intc)])
BEST_PATH = np.dtype([("length", np.float64), ("turns", np.longlong)])
MOST_STATES = 2**31 - 1
# Copying the states of more cells would overrun a slice, so a search in slices then sets aside
# pages for so many states at once.
QUICK_COPY, MOST_SET_ASIDE = 1024, 2**24
# Two paths of equal length may differ in their last bits, since their steps are summed in another
# order. So that this rounding cannot outweigh a tiny turn cost, the search charges each turn at
# least SMALLEST_TURN of the path's length, and takes keys within ROUNDING of each other as equal.
SMALLEST_TURN = 2.0**-40
ROUNDING = 2.0**-44


class States(Heuristic):
    """Numbers the states, and estimates for them.

    Cells are numbered in the order in which they are met, and `cells` has an entry for each. A
    state's number is its cell's number * `headings` + its heading. `paths` has, for each state, the
    length (the cost without turns) and the number of turns of the best path to it so far.
    """

    def __init__(self, workspace: GridWorkspace) -> None:
        grid = cython.cast(GridWorkspace, workspace)
        self.lattice, self.is_sliced = grid.lattice, grid.watch.is_sliced
        # Rounding the prices would move them by more than a tiny turn cost.
        self.geometry = GridHeuristic(grid.terrain, False)
        self.callers = grid.callers_heuristic
        # Never cleared: an entry counts only if the cell that it points to in `cells` agrees.
        self.numbers = lazy_zeros(self.lattice.size, np.intc, False, self.is_sliced)
        self.count = self.headings = 0
        self.heading_of = [-1] * 27
        for move in range(self.lattice.move_count):
            if self.lattice.shortest[self.lattice.axes[move]] < INF and self.lattice.axes[move]:
                self.heading_of[move] = self.headings
                self.headings += 1
        self.no_heading = self.headings
        self.headings += 1
        self.cells = np.empty(64, MET_CELL)
        self.paths = np.empty(64 * self.headings, BEST_PATH)

    def begin(self, request: Request, goals: IntList, has_links: bool) -> int:
        """Forget the last query's states, and mark the goals."""
        self.count = 0
        self.turn_cost, self.asks_caller = request.turn_cost, request.has_heuristic
        self.geometry.aim(request.start, goals)
        for at in range(goals.size):
            goal = self.first_state(goals.items[at]) // self.headings
            self.cells[goal].is_goal = True
        # Round a seam or through a link, a goal that is not straight ahead may need no turn.
        self.foresees_turns = goals.size == 1 and not (self.lattice.wraps or has_links)
        if self.foresees_turns:
            self.goal = self.lattice.locate(goals.items[0])
        return 0

    def start_at(self, cell: int) -> int:
        """The state with no heading, to which the best path is empty."""
        state = self.first_state(cell) + self.no_heading
        self.paths[state].length = self.paths[state].turns = 0
        return state

    def is_goal(self, state: int) -> bool:
        return self.cells[state // self.headings].is_goal

    def first_state(self, cell: int) -> int:
        """The cell's state with heading 0. If the cell is new to this query, it is numbered now."""
        number = self.numbers[cell]
        if number >= self.count or self.cells[number].cell != cell:
            if self.count == self.cells.shape[0]:
                self._grow()
            number = self.numbers[cell] = self.count
            self.count += 1
            self.cells[number].cell = cell
            self.cells[number].least_key = INF
            self.cells[number].is_goal = False
        return number * self.headings

    def cell_of(self, state: int) -> int:
        return self.cells[state // self.headings].cell

    def key(self, length: float, turns: int) -> float:
        """A path's cost as the search counts it, its g."""
        return length + turns * max(self.turn_cost, length * SMALLEST_TURN)

    def estimate(self, node: int) -> float:
        return self.estimate_after(node, 0.0, 0)

    def estimate_after(self, state: int, length: float, turns: int) -> float:
        """A lower bound on what the way to the goal adds to the key of such a path to `state`."""
        cell = self.cell_of(state)
        if self.asks_caller:
            return self.callers.estimate(cell)
        must_turn = self.foresees_turns and self._must_turn(cell, state % self.headings)
        at_goal = self.key(length + self.geometry.estimate(cell), turns + must_turn)
        return at_goal - self.key(length, turns)

    def remoteness(self, node: int, bound: float) -> float:
        return self.geometry.remoteness(self.cell_of(node), bound)

    def _must_turn(self, cell: int, heading: int) -> bool:
        """Whether going straight on misses the goal. Counting that one turn makes the estimate
        nearly exact on open ground, where the search would otherwise fan out."""
        layer, row, col = self.lattice.locate(cell)
        layers, rows, cols = self.goal[0] - layer, self.goal[1] - row, self.goal[2] - col
        steps = max(abs(layers), abs(rows), abs(cols))
        if steps == 0:
            return False
        if 0 < abs(layers) < steps or 0 < abs(rows) < steps or 0 < abs(cols) < steps:
            return True  # no move leads straight there
        move = self.lattice.move_count // 2 + (9 * layers + 3 * rows + cols) // steps
        return heading != self.no_heading and heading != self.heading_of[move]

    def _grow(self) -> int:
        if 2 * self.cells.shape[0] * self.headings > MOST_STATES:
            raise MemoryError(f"turn_cost has met {self.count:,} cells, the most that it can hold")
        cells = 2 * self.cells.shape[0]
        if self.is_sliced and cells > QUICK_COPY:
            cells = max(cells, min(self.lattice.size, MOST_SET_ASIDE // self.headings))
        # `paths` grows first, so that it is never too short for `cells` if memory runs out.
        if self.paths.shape[0] < cells * self.headings:
            self.paths = lengthened(self.paths, cells * self.headings, self.is_sliced)
        self.cells = lengthened(self.cells, cells, self.is_sliced)
        return 0


class TurnExpander(Expander):
    def __init__(self, states: States, steps: GridSteps) -> None:
        self.states, self.steps = states, steps

    def expand(self, search: Search, node: int) -> int:
        cython.declare(may_turn=cython.bint, turns=cython.longlong)
        here, heading = node // self.states.headings, node % self.states.headings
        if self.states.cells[here].is_goal:
            return 1
        # A turn costs the same from every heading, so only a cell's cheapest state need turn.
        may_turn = search.records[node].g < self.states.cells[here].least_key
        if may_turn:
            self.states.cells[here].least_key = search.records[node].g
        count = self.steps.list_steps(self.states.cells[here].cell)
        moves = self.steps.listed
        for step in range(count):
            onward = self.heading_after(moves, heading)
            moves &= moves - 1
            if self.is_turn(heading, onward) and not may_turn:
                continue
            length = self.states.paths[node].length + self.steps.prices[step]
            turns = self.states.paths[node].turns + self.is_turn(heading, onward)
            g = self.states.key(length, turns)
            first = self.states.first_state(self.steps.heads[step])
            head = first + onward
            if head >= search.records.shape[0]:
                search.make_room(self.states.paths.shape[0])
            # The state is of no use if the cell's cheapest one can turn to this heading for less.
            least_key = self.states.cells[first // self.states.headings].least_key
            if g <= self.states.key(least_key, 1) and search.improves(head, g * (1 + ROUNDING)):
                h = self.states.estimate_after(head, length, turns) if search.weight else 0.0
                search.open(head, g, h, node, STAY)
                if search.cost_of(head) == g:
                    self.states.paths[head].length = length
                    self.states.paths[head].turns = turns
        return 0

    def heading_after(self, moves: int, heading: int) -> int:
        """The heading after the first of `moves`. With none left, the step is a link."""
        return self.states.heading_of[lowest_bit(moves)] if moves else heading

    def is_turn(self, heading: int, onward: int) -> bool:
        return onward != heading and heading != self.states.no_heading

    def price(self, trail: IntList, turn_cost: float) -> float:
        """The true cost of a trail of states. Their keys may charge a turn more than that."""
        length, turns = 0.0, 0
        for at in range(1, trail.size):
            tail, head = trail.items[at - 1], trail.items[at]
            heading, onward = tail % self.states.headings, head % self.states.headings
            count = self.steps.list_steps(self.states.cell_of(tail))
            moves, price = self.steps.listed, INF
            for step in range(count):
                if (
                    self.steps.heads[step] == self.states.cell_of(head)
                    and self.heading_after(moves, heading) == onward
                ):
                    price = min(price, self.steps.prices[step])
                moves &= moves - 1
            length += price
            turns += self.is_turn(heading, onward)
        return length + turns * turn_cost
