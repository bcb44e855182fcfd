"""The cheapest path when each change of direction has a price: A* over cells with headings."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import DIJKSTRA, PAUSED
    from leastway._core.base.lists import IntList
    from leastway._core.grid.steps import GridSteps
    from leastway._core.grid.workspace import GridWorkspace
    from leastway._core.methods.best_first import BestFirst
    from leastway._core.movement.turns import States, TurnExpander
    from leastway._core.routing.method import Method
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.best_first import Search
    from leastway._core.search.request import Request


class TurnSearch(BestFirst):
    """It has a search of its own, `by_state`, which is made on first use."""

    grid: GridWorkspace
    states: States
    turns: TurnExpander
    by_state: Search
    origin: int

    def __init__(self, workspace: GridWorkspace, rest: Method) -> None:
        BestFirst.__init__(self, workspace, rest)
        self.grid = workspace
        self.by_state = None  # type: ignore[assignment]

    def fits(self, request: Request, goals: IntList) -> bool:
        return request.turn_cost > 0

    def run(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if not self.is_paused:
            self._begin(request, goals, outcome)
        status = self.by_state.run(self.turns)
        if status != PAUSED:
            outcome.expanded += self.by_state.expanded
        outcome.ends_closest = True
        self.by_state.lay_trail(self.by_state.end_of_trail(status, self.origin), outcome.trail)
        if outcome.trail.size:
            outcome.cost = self.turns.price(outcome.trail, request.turn_cost)
        for at in range(outcome.trail.size):
            outcome.trail.items[at] = self.states.cell_of(outcome.trail.items[at])
        return status

    def _begin(self, request: Request, goals: IntList, outcome: Outcome) -> int:
        if self.by_state is None:
            self._make_search()
        weight = 0.0 if outcome.algorithm == DIJKSTRA else request.weight
        bucket_width = self.grid.terrain.typical_step() / 256
        self.by_state.begin(request, self.states, weight, bucket_width, outcome.expanded)
        # Rounding can close a state just before a path to it with fewer turns comes up.
        self.by_state.reopens |= weight <= 1
        self.states.begin(request, goals, self.grid.terrain.links.count > 0)

        self.origin = self.states.start_at(request.start)
        if self.origin >= self.by_state.records.shape[0]:
            self.by_state.make_room(self.origin + 1)
        if self.states.is_goal(self.origin):
            self.by_state.add_goal(self.origin)  # a start that is known for a goal needs no budget
        return self.by_state.add_start(self.origin)

    def _make_search(self) -> int:
        self.states = States(self.grid)
        self.turns = TurnExpander(self.states, GridSteps(self.grid.terrain, False, False))
        self.by_state = Search(self.states.paths.shape[0], self.grid.callbacks)
        self.by_state.reachability = self.grid.reachability
        # Without the cast, Cython would bind the C function and not the Python method.
        self.by_state.node_of = cython.cast(object, self.states).cell_of
        return 0
