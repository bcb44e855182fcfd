"""The options of one query: checks them, and hands them to a router."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from leastway import _checks
from leastway._core.router import METHOD_NAMES, STATUS_NAMES, Router
from leastway.errors import InputError
from leastway.path import Status

if TYPE_CHECKING:
    from leastway.trace import Trace, _Recorder

Heuristic = Callable[[Any, Any], float]

ALGORITHMS = METHOD_NAMES[:5]
STATUSES = tuple(map(Status, STATUS_NAMES))
_NO_LIMIT = 2**62


class Query:
    def __init__(
        self,
        algorithm: str,
        heuristic: Heuristic | None,
        heuristic_weight: float,
        max_cost: float | None,
        max_expansions: int | None,
        timeout: float | None,
        closest: bool,
        trace: bool,
    ) -> None:
        self.algorithm = _checks.choice(algorithm, "algorithm", ALGORITHMS)
        self.heuristic = heuristic
        if heuristic is not None:
            _checks.function(heuristic, "heuristic")
        self.weight = _checks.non_negative(heuristic_weight, "heuristic_weight")
        if self.weight > 1e12:
            raise InputError(f"heuristic_weight must be at most 1e12, not {self.weight:g}")
        self.max_cost = math.inf if max_cost is None else _checks.non_negative(max_cost, "max_cost")
        self.max_expansions = _NO_LIMIT
        if max_expansions is not None and max_expansions != math.inf:
            self.max_expansions = min(_checks.whole(max_expansions, "max_expansions", 0), _NO_LIMIT)
        self.timeout = math.inf if timeout is None else _checks.non_negative(timeout, "timeout")
        self.closest = _checks.flag(closest, "closest")
        self.traces = _checks.flag(trace, "trace")
        self._recorder: _Recorder | None = None
        if algorithm in ("dijkstra", "bidirectional") and (
            heuristic is not None or self.weight != 1
        ):
            option = "heuristic_weight" if heuristic is None else "heuristic"
            raise InputError(
                f"algorithm={algorithm!r} uses no estimate, so it takes no {option}; use 'astar'"
            )

    def require_distances(self, remedy: str) -> None:
        """For a map whose nodes have no positions."""
        if self.heuristic is None and self.closest:
            raise InputError(f"closest=True needs to know how near the goal is: give {remedy}")
        if self.heuristic is None and self.weight != 1:
            raise InputError(f"heuristic_weight has no estimate to weigh: give {remedy}")

    def hand_to(
        self, router: Router, label: Callable[[int], Any], goals: Callable[[], list[Any]]
    ) -> None:
        """`label(node)` is a node as the caller knows it, and `goals()` lists the goals so."""
        guide = None
        if self.heuristic is not None:
            from leastway._core.callbacks import CallbackGuide

            guide = CallbackGuide(_checked_estimate(self.heuristic, label, goals()))
        if self.traces:
            from leastway.trace import _Recorder

            self._recorder = _Recorder(label)
        router.plan(
            ALGORITHMS.index(self.algorithm),
            guide,
            self.weight,
            self.max_cost,
            self.max_expansions,
            self.timeout,
            self.closest,
            self._recorder,
        )

    def trace(self) -> Trace | None:
        return None if self._recorder is None else self._recorder.trace()


def _checked_estimate(
    heuristic: Heuristic, label: Callable[[int], Any], goals: list[Any]
) -> Callable[[int], float]:
    def estimate(node: int) -> float:
        here, least = label(node), math.inf
        for goal in goals:
            value = heuristic(here, goal)
            if (type(value) is not float and type(value) is not int) or value != value:
                what = f"the heuristic's value at {_checks.brief(here)}"
                value = _checks.real(value, what)
                if math.isnan(value):
                    raise InputError(f"{what} is NaN")
            least = min(least, value)
        return max(least, 0.0)  # no path costs less, and the goal's own estimate must not be below

    return estimate
