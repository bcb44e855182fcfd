"""The options of one query: checks them, and turns them into the kernels' form."""

from collections.abc import Callable, Iterable
from math import inf, isnan
from typing import TYPE_CHECKING, Any, NamedTuple

from leastway import _checks
from leastway._core.routing.method import ALGORITHMS
from leastway._core.routing.router import STATUS_NAMES, Options
from leastway._roads.place import listed
from leastway.errors import InputError
from leastway.path import Status

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway.trace import _Recorder

Heuristic = Callable[[Any, Any], float]

STATUSES = tuple(map(Status, STATUS_NAMES))
_TEXTBOOK_NAMES = {
    "bfs": "where all steps cost the same, 'dijkstra' is breadth-first search",
    "greedy": "'astar' with a large heuristic weight is a greedy search",
}


def dearest_allowed(max_cost: float) -> float:
    """The limit that the kernels get for a caller's `max_cost`. Two methods may sum one path's
    steps in different orders, and 0.1 + 0.2 is over 0.3, so the last bits do not count."""
    return max_cost * (1 + 1e-12 if max_cost >= 0 else 1 - 1e-12)


def checked_limit(max_cost: float | None) -> float:
    """`dearest_allowed`, for a question that has no `Query`."""
    return inf if max_cost is None else dearest_allowed(_checks.non_negative(max_cost, "max_cost"))


def checked_budgets(max_expansions: int | None, timeout: float | None) -> tuple[float, float]:
    """Inf for one that was not given."""
    expansions = inf
    is_array = getattr(max_expansions, "ndim", 0)
    if max_expansions is not None and (is_array or max_expansions != inf):
        expansions = min(_checks.whole(max_expansions, "max_expansions", 0), 2**62)
    return expansions, inf if timeout is None else _checks.non_negative(timeout, "timeout")


class Query(NamedTuple):
    """The keywords of `path`, checked. A budget that was not given is inf. `spent` is what the
    earlier legs of a trip have taken of `max_cost`. `avoid` is as it was given, until a snapshot
    has made it an `Avoidance`."""

    algorithm: str
    heuristic: Heuristic | None
    heuristic_weight: float
    max_cost: float
    max_expansions: float
    timeout: float
    closest: bool
    trace: bool
    avoid: Any
    any_angle: bool
    turn_cost: float
    spent: float = 0.0

    def budgets(self) -> dict[str, float]:
        names = "max_cost", "max_expansions", "timeout"
        return {name: getattr(self, name) for name in names if getattr(self, name) < inf}

    def calls_python(self) -> bool:
        return self.heuristic is not None or self.trace

    def allows_sweeps(self) -> bool:
        """Whether any cheapest path of steps will do, where one is within `max_cost`."""
        steering = self.algorithm, self.heuristic_weight, self.max_expansions, self.timeout
        is_free = steering == ("auto", 1, inf, inf) and not self.calls_python()
        return is_free and not (self.any_angle or self.turn_cost)

    def require_distances(self, remedy: str) -> None:
        """For a map whose nodes have no positions."""
        if self.heuristic is None and self.closest:
            raise InputError(f"closest=True needs to know how near the goal is: give {remedy}")
        if self.heuristic is None and self.heuristic_weight != 1:
            raise InputError(f"heuristic_weight has no estimate to weigh: give {remedy}")

    def for_router(
        self, label: Callable[[int], Any], goals: Iterable[Any]
    ) -> "tuple[Options, _Recorder | None]":
        """`goals` are node numbers, and `label(node)` is a node as the caller knows it."""
        estimate = recorder = None
        if self.heuristic is not None:
            estimate = _checked_estimate(self.heuristic, label, [label(int(g)) for g in goals])
        if self.trace:
            from leastway.trace import _Recorder

            recorder = _Recorder(label)
        options = Options(
            ALGORITHMS.index(self.algorithm),
            self.heuristic_weight,
            max(dearest_allowed(self.max_cost) - self.spent, 0.0),
            self.max_expansions,
            self.timeout,
            self.closest,
            self.any_angle,
            self.turn_cost,
            estimate,
            recorder,
        )
        return options, recorder


class FieldQuery:
    """What a field is asked for, checked."""

    def __init__(
        self,
        roots: "NDArray[np.intc]",
        initial: "NDArray[np.float64] | None",
        backward: bool,
        limit: float,
        avoided: "NDArray[np.intc] | None",
        workers: int | None,
        any_angle: bool,
    ) -> None:
        self.roots, self.initial, self.backward, self.limit = roots, initial, backward, limit
        self.avoided, self.workers, self.any_angle = avoided, workers, any_angle


def checked_query(
    algorithm: str = "auto",
    heuristic: Heuristic | None = None,
    heuristic_weight: float = 1.0,
    max_cost: float | None = None,
    max_expansions: int | None = None,
    timeout: float | None = None,
    closest: bool = False,
    trace: bool = False,
    avoid: Any = None,
    any_angle: bool = False,
    turn_cost: float = 0.0,
) -> Query:
    """Refuses what is wrong on any map. A snapshot's `check_fit` refuses the rest."""
    algorithm = _checked_algorithm(algorithm)
    if heuristic is not None:
        _checks.function(heuristic, "heuristic")
    weight = _checks.non_negative(heuristic_weight, "heuristic_weight")
    if weight > 1e12:
        raise InputError(f"heuristic_weight must be at most 1e12, not {weight:g}")
    max_cost = inf if max_cost is None else _checks.non_negative(max_cost, "max_cost")
    expansions, timeout = checked_budgets(max_expansions, timeout)
    closest, trace = _checks.flag(closest, "closest"), _checks.flag(trace, "trace")
    if algorithm in ("dijkstra", "bidirectional") and (heuristic is not None or weight != 1):
        option = "heuristic_weight" if heuristic is None else "heuristic"
        raise InputError(
            f"algorithm={algorithm!r} uses no estimate, so it takes no {option}; use 'astar'"
        )
    if any_angle is not False or turn_cost != 0.0:
        any_angle, turn_cost = _checked_movement(algorithm, any_angle, turn_cost)
    return Query(
        algorithm,
        heuristic,
        weight,
        max_cost,
        expansions,
        timeout,
        closest,
        trace,
        listed(avoid),
        any_angle,
        turn_cost,
    )


def _checked_algorithm(algorithm: Any) -> str:
    try:
        return _checks.choice(algorithm, "algorithm", ALGORITHMS)
    except InputError as error:
        if isinstance(algorithm, str) and (advice := _TEXTBOOK_NAMES.get(algorithm.lower())):
            raise InputError(f"{error}; {advice}") from None
        raise


def _checked_movement(algorithm: str, any_angle: bool, turn_cost: float) -> tuple[bool, float]:
    any_angle = _checks.flag(any_angle, "any_angle")
    turn_cost = _checks.non_negative(turn_cost, "turn_cost")
    if turn_cost > _checks.LARGEST_COST:
        raise InputError(f"turn_cost must be at most {_checks.LARGEST_COST:g}, not {turn_cost:g}")
    if any_angle and turn_cost:
        raise InputError(
            "turn_cost counts turns between steps, and an any-angle path has legs in their "
            "place; give any_angle or turn_cost, not both"
        )
    if turn_cost and algorithm not in ("auto", "astar", "dijkstra"):
        raise InputError(
            f"algorithm={algorithm!r} does not know which way a path is heading, so it "
            "takes no turn_cost; use 'astar'"
        )
    return any_angle, turn_cost


def _checked_estimate(
    heuristic: Heuristic, label: Callable[[int], Any], goals: list[Any]
) -> Callable[[int], float]:
    def estimate(node: int) -> float:
        here, least = label(node), inf
        for goal in goals:
            try:
                value = heuristic(here, goal)
            except TypeError as error:
                error.add_note("the heuristic is called as heuristic(node, goal)")
                raise
            if (type(value) is not float and type(value) is not int) or value != value:
                what = f"the heuristic's value at {_checks.brief(here)}"
                value = _checks.real(value, what)
                if isnan(value):
                    raise InputError(f"{what} is NaN")
            least = min(least, value)
        return max(least, 0.0)  # no path costs less, and the goal's own estimate must not be below

    return estimate
