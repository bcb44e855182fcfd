"""One path through several stops, and why there is none."""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.cli import places
from leastway.cli.flags import as_flag
from leastway.path import Path, Status
from leastway.trace import Trace

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile

BUDGETS = ("max_cost", "max_expansions", "timeout")


class Trip:
    """Visits `stops` in order, the start first, and then the nearest of `goals`.

    Attributes:
        path: The legs joined. The budgets among the options hold for all of them together.
        reason: Why the goal was not reached, or None if it was.
        has_legs: Whether the path holds only its waypoints, with straight lines between them.
    """

    def __init__(
        self,
        opened: MapFile,
        stops: list[Any],
        goals: list[Any],
        options: dict[str, Any],
        smooth: bool,
    ) -> None:
        self._opened, self._stops, self._goals, self._options = opened, stops, goals, options
        for name in ("any_angle", "turn_cost"):
            if name in options:
                opened.require_squares(as_flag(name))
        self.has_legs = smooth or "any_angle" in options
        if smooth:
            opened.require_squares("--smooth")

        legs = self._search()
        self.reason = None if legs[-1] else self._why_not(len(legs) - 1, legs[-1].status)
        if smooth:
            legs = [opened.map.smooth(leg) if len(leg) else leg for leg in legs]
        self.path = _joined(legs)

    def _search(self) -> list[Path]:
        map, left, legs = self._opened.map, dict(self._options), []
        for number, start in enumerate(self._stops):
            began, ends = time.monotonic(), self._ends(number)
            if len(ends) == 1:
                legs.append(leg := map.path(start, ends[0], **left))
            else:
                legs.append(leg := map.path_to_nearest(start, ends, **left))
            if not leg:
                break
            spent = leg.cost, leg.expanded, time.monotonic() - began
            for budget, amount in zip(BUDGETS, spent, strict=True):
                if budget in left:
                    # A little over, or rounding could refuse a trip that costs just the limit.
                    slack = math.ulp(left[budget]) if budget == "max_cost" else 0
                    left[budget] = max(left[budget] - amount + slack, 0)
        return legs

    def _ends(self, leg: int) -> list[Any]:
        return self._stops[leg + 1 : leg + 2] or self._goals

    def _why_not(self, leg: int, status: Status) -> str:
        opened, start, ends = self._opened, self._stops[leg], self._ends(leg)
        here = f"the {'waypoint' if leg else 'start'} {places.shown(start)}"
        role = "waypoint" if leg + 1 < len(self._stops) else "goal"
        there = f"the {role} {places.shown(ends[0])}" if len(ends) == 1 else "every goal"
        if status is Status.LIMIT:
            limits = [f"{as_flag(b)} {self._options[b]:g}" for b in BUDGETS if b in self._options]
            return f"the search stopped at its limit, {' or '.join(limits)}"

        free = [end for end in ends if not places.on_wall(opened, end)]
        blocked = [(here, start), *([] if free else [(there, ends[0])])]
        faults = [f"{end} {how}" for end, node in blocked if (how := places.on_wall(opened, node))]
        if faults:
            return ", and ".join(faults)

        from leastway._census import share_a_region

        if not opened.map._pool.atlas.two_way and share_a_region(opened.map, start, free):
            hint = "" if opened.is_grid or opened.format == "saved" else "; try --undirected"
            return f"one-way steps cut {there} off from {here}{hint}"
        radius = f" for the radius {opened.radius:g}" if opened.radius else ""
        return f"{here} and {there} lie in separate regions{radius}"


def _joined(legs: list[Path]) -> Path:
    first, last = legs[0], legs[-1]
    if len(legs) == 1:
        return first
    used = legs if len(last) else [last]
    pieces = [used[0].nodes, *(leg.nodes[1:] for leg in used[1:])]
    nodes: Any
    if isinstance(first.nodes, np.ndarray):
        nodes, edges = np.concatenate(pieces), None
    else:
        nodes = [node for piece in pieces for node in piece]
        edges = np.array([edge for leg in used for edge in leg.edges], np.intc)
    algorithm = "+".join(dict.fromkeys(leg.algorithm for leg in legs))
    cost, expanded = sum(leg.cost for leg in used), sum(leg.expanded for leg in legs)
    path = Path(nodes, cost, last.status, expanded, algorithm, edges, first._layout)
    if traces := [leg.trace for leg in legs if leg.trace is not None]:
        path.trace = Trace(
            [visit for trace in traces for visit in trace.expanded],
            [visit for trace in traces for visit in trace.open],
            [visits for trace in traces for visits in trace.opened],
        )
    return path
