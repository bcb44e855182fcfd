"""Search on a graph that exists only as a function: puzzles, plans and other state spaces."""

from collections.abc import Callable, Iterable, Iterator
from inspect import isroutine
from math import inf
from typing import Any

from leastway import _checks
from leastway._checks import brief
from leastway._core.graph.implicit import ImplicitWorkspace
from leastway._core.methods.lists import for_implicit_graph
from leastway._core.routing.method import ALGORITHM_NAMES
from leastway._core.routing.router import Router
from leastway._failure import Failure
from leastway._maps.query import STATUSES, Heuristic, checked_query
from leastway.errors import InputError, InputTypeError, warn
from leastway.path import Path, Status

__all__ = ["search"]

Successors = Callable[[Any], Iterable[tuple[Any, float]]]

_GOAL = -1  # stands for the goal, which has no number until it is met


def search(
    start: Any,
    goal: Any = None,
    successors: Successors | None = None,
    heuristic: Heuristic | None = None,
    *,
    is_goal: Callable[[Any], object] | None = None,
    algorithm: str = "auto",
    heuristic_weight: float = 1.0,
    max_cost: float = inf,
    max_expansions: int | None = None,
    timeout: float | None = None,
    closest: bool = False,
    trace: bool = False,
    avoid: Iterable[Any] | None = None,
) -> Path:
    """The cheapest way from the state `start` to the state `goal`.

    >>> import leastway as lw
    >>> lw.search(1, 10, lambda n: [(n + 1, 1), (2 * n, 1)]).nodes
    [1, 2, 4, 5, 10]

    States must be hashable, and are never ordered. An endless space with no path is searched
    until a budget runs out. The other options are those of `Grid.path`.

    Args:
        successors: `successors(state)` yields `(next_state, cost)`, with costs of 0 or more.
        heuristic: `heuristic(state, goal)`; `closest` goes by it too.
        is_goal: `is_goal(state)`, in place of `goal`.
        avoid: States that the path does not enter. It may start on one.
    """
    query = checked_query(
        algorithm, heuristic, heuristic_weight, max_cost, max_expansions, timeout, closest, trace
    )
    if algorithm in ("bidirectional", "jps"):
        need = "a grid" if algorithm == "jps" else "predecessors too"
        raise InputError(f"algorithm={algorithm!r} needs {need}; lw.search has only successors")
    query.require_distances("a heuristic=")
    if successors is None or not callable(successors):
        raise InputTypeError(f"successors must be a function, not {brief(successors)}")
    if (goal is None) == (is_goal is None):
        raise InputError("give either a goal or is_goal=, with goal=None")
    if is_goal is not None:
        _checks.function(is_goal, "is_goal")
    if isroutine(goal) and not callable(start):
        warn("goal is a function, which no state may equal; give a test of states as is_goal=")

    space = _StateSpace(start, goal, is_goal, successors, avoid)
    is_blocked = is_goal is None and goal in space.avoided
    if is_blocked and not query.closest:
        query = query._replace(max_expansions=0)  # an endless space would be searched in vain
    if 0 in (query.max_expansions, query.timeout) and space.is_goal(start):
        query = query._replace(max_expansions=1, timeout=inf)  # arriving takes no search
    options, recorder = query.for_router(space.state_of, [_GOAL])
    outcome = Router(ImplicitWorkspace(space.steps_from), for_implicit_graph()).explore(options, 0)
    states = [space.states[node] for node in outcome.trail.to_array().tolist()]
    status, name = STATUSES[outcome.status], ALGORITHM_NAMES[outcome.algorithm]
    status = Status.BLOCKED if is_blocked else status
    path = Path(states, outcome.cost, status, outcome.expanded, name)
    if recorder is not None:
        path.trace = recorder.trace()
    if status is Status.UNREACHABLE and is_goal is not None:
        path._failure = f"no steps lead from the start {brief(start)} to any goal"
    elif not path:
        path._failure = failure = Failure(start, goal, 1)
        failure.budgets = query.budgets() if status is Status.LIMIT else {}
        failure.goals_are_walls, failure.avoids = is_blocked, bool(space.avoided)
    return path


class _StateSpace:
    """Numbers the states in the order in which they are met."""

    def __init__(
        self,
        start: Any,
        goal: Any,
        is_goal: Callable[[Any], object] | None,
        successors: Successors,
        avoid: Any,
    ) -> None:
        _check_hashable(start, "start")
        _check_hashable(goal, "goal")
        self.states, self.goal = [start], goal
        self.numbers = {start: 0}
        self.is_goal = {goal}.__contains__ if is_goal is None else is_goal
        self.successors = successors
        try:
            if isinstance(avoid, str | bytes):
                raise TypeError
            self.avoided = set(() if avoid is None else avoid) - {start}
        except TypeError:
            raise InputTypeError(
                f"avoid must be a sequence of hashable states, not {brief(avoid)}"
            ) from None

    def state_of(self, node: int) -> Any:
        return self.goal if node == _GOAL else self.states[node]

    def steps_from(self, node: int) -> list[tuple[int, float]] | None:
        states, numbers, state = self.states, self.numbers, self.states[node]
        if self.is_goal(state):
            return None
        try:
            found = self.successors(state)
            found = list(found) if isinstance(found, Iterator) else found
        except Exception as error:
            if type(state) is not type(states[0]):
                error.add_note(
                    f"successors was given {brief(state)}, though the start is {brief(states[0])}; "
                    "it must yield (state, cost)"
                )
            raise
        if not isinstance(found, Iterable):
            raise InputTypeError(
                f"successors({brief(state)}) must yield (state, cost), but returned {brief(found)}"
            )
        if isinstance(found, dict):  # its keys alone would pass for steps if states are pairs
            raise InputTypeError(
                f"successors({brief(state)}) returned a dict; return its .items() instead"
            )
        steps = []
        for step in found:
            try:
                following, cost = step
                head = numbers.setdefault(following, len(states))
                is_plain = type(cost) in (int, float) and 0 <= cost <= _checks.LARGEST_COST
            except (TypeError, ValueError):
                raise InputTypeError(
                    f"successors({brief(state)}) must yield (state, cost) with a hashable state, "
                    f"not {brief(step)}"
                ) from None
            if head == len(states):
                states.append(following)
            if not is_plain:
                cost = _checks.cost(cost, f"the cost from {brief(state)} to {brief(following)}")
            if not (self.avoided and following in self.avoided):
                steps.append((head, cost))
        return steps


def _check_hashable(state: Any, role: str) -> None:
    try:
        hash(state)
    except TypeError:
        raise InputTypeError(
            f"{role} must be hashable, as a tuple is; {brief(state)} is not"
        ) from None
