"""One drawing, and the questions that the page asks of it."""

from __future__ import annotations

import tempfile
import warnings
from pathlib import Path as File
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._roads.place import Place
from leastway.errors import InputError, LeastwayWarning, TooLargeError
from leastway.grid import Grid
from leastway.play._outcomes import outcome_of, steps_of
from leastway.play._preparing import Preparation
from leastway.play._timeline import MOST_STEPS

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.path import Path
    from leastway.play._origins import Origin

Request = dict[str, Any]
MOST_AGENTS = 5000
SLOW = 0.003  # seconds for a path


class Board:
    """An origin under the page's rules, with its edits.

    The map is built afresh for each drawing, as the copied program builds it. One that was edited
    in place could keep another method, and so choose another of several equal paths.

    Args:
        edits: Runs of (first, count, value) over the sheet's values, in order. None is a wall.

    Attributes:
        used_index: Whether the last automatic path was found on a copy that had been prepared.
    """

    def __init__(self, origin: Origin, rules: Any, edits: Any) -> None:
        self.origin, self.sheet, self.changes = origin, origin.sheet, origin.changes_for(rules)
        self.map, self.values = origin.under(self.changes), self.sheet.values()
        self.runs = _checked_runs(edits, len(self.values))
        for first, stop, value in self.runs:
            self.values[first:stop] = value
        if self.runs:
            self.map = self.sheet.with_values(self.map, self.values)
        self.used_index = False
        self._preparation: Preparation | None = None
        self._crowd: Any = None
        self._crowd_at: Any = None  # its goal and agents, as the page will next send them

    def path(self, request: Request) -> dict[str, Any]:
        ends, options = self.ends(request), self.options(request)
        if "algorithm" in options:  # only the automatic one takes an index
            return self._answer(ends, options, *_timed(self.map, ends, options))
        prepared = self._preparation and self._preparation.map
        self.used_index = prepared is not None
        path, seconds = _timed(prepared or self.map, ends, options)
        if seconds > SLOW and self.origin.is_grid and not self.map.is_prepared:
            self._preparation = self._preparation or Preparation(self.map)
        return self._answer(ends, options, path, seconds)

    def search(self, request: Request) -> dict[str, Any]:
        ends, options = self.ends(request), self.options(request)
        traced = self.map.path(*ends, **options, trace=True, max_expansions=MOST_STEPS)
        # Tracing takes many times as long as searching, so the time is that of a second run.
        plain, seconds = _timed(self.map, ends, options | {"algorithm": traced.algorithm})
        is_cut = traced.status == "limit"
        steps = steps_of(self.sheet, self.map, traced.trace, is_cut, "any_angle" in options)
        return self._answer(ends, options, plain if is_cut else traced, seconds) | steps

    def field(self, request: Request) -> dict[str, Any]:
        """The cost to the goal from every node, and the way down from the start."""
        ends, options = self.ends(request), self.options(request, "field")
        start, goal = ends
        began = perf_counter()
        field = self.map.field_to([goal], **options)
        seconds = perf_counter() - began
        costs, onward = field.costs.ravel(), np.arange(self.sheet.size, dtype=np.intc)
        reached = np.flatnonzero(costs < np.inf)
        # `next` warns of forbidden turns, for which the page has a note of its own.
        with warnings.catch_warnings(action="ignore", category=LeastwayWarning):
            onward[reached] = self.sheet.numbers(field.next(self.sheet.labels(reached)))
        answer = self._answer(ends, options, field.path(start), seconds)
        return answer | {"costs": costs, "next": onward, "reached": len(reached)}

    def tick(self, request: Request) -> dict[str, Any]:
        """Moves the agents toward the goal. One that has arrived is not sent again."""
        goal, agents = self.sheet.end(request.get("goal"), "the goal"), request.get("agents")
        if self.origin.picture.get("hasTurns"):
            raise InputError("a crowd cannot heed forbidden turns, and this map has some")
        if isinstance(goal, Place):
            goal = self.map.nearest_node(goal.point)
        began = perf_counter()
        if self._crowd is None or (goal, agents) != self._crowd_at:
            starts = self._off_walls(self._checked_agents(agents))
            self._crowd = self.map.crowd(starts, [goal] * len(starts))
        crowd = self._crowd
        before, after = map(self.sheet.numbers, (crowd.positions, crowd.step()))
        arrived = crowd.arrived
        crowd.remove(arrived)
        self._crowd_at = goal, after[~arrived].tolist()
        moves = {"before": before, "after": after, "arrived": arrived.astype(np.uint8)}
        reason = "the goal is on a wall" if self._is_wall(request["goal"]) else None
        return moves | {"seconds": perf_counter() - began, "reason": reason}

    def download(self, request: Request) -> dict[str, Any]:
        with tempfile.TemporaryDirectory(prefix="leastway-") as folder:
            self.map.save(file := File(folder, "map.lw"))
            return {"content": np.fromfile(file, np.uint8)}

    def ends(self, request: Request) -> list[Any]:
        return [self.sheet.end(request.get(role), f"the {role}") for role in ("start", "goal")]

    def options(self, request: Request, view: str = "path") -> dict[str, Any]:
        """The keywords of `path` or `field_to` that differ from their defaults, unchecked."""
        usual = {"algorithm": "auto", "heuristic_weight": 1, "any_angle": False}
        options = {
            name: request[name] for name in usual if request.get(name, usual[name]) != usual[name]
        }
        if view == "field" and options.keys() - {"any_angle"}:
            raise InputError("a field has no choice of algorithm, nor a heuristic to weigh")
        if "any_angle" in options and not isinstance(self.map, Grid):
            raise InputError("any-angle paths are for grids of squares")
        return options

    def _answer(
        self, ends: list[Any], options: dict[str, Any], path: Path, seconds: float
    ) -> dict[str, Any]:
        outcome = outcome_of(self.sheet, path, options.get("heuristic_weight", 1))
        return outcome | {"ends": self.sheet.spots(ends), "seconds": seconds}

    def _checked_agents(self, agents: Any) -> NDArray[np.intp]:
        if not isinstance(agents, list):
            raise InputError(f"agents must be a list of nodes, not {_checks.brief(agents)}")
        if len(agents) > MOST_AGENTS:
            raise TooLargeError(f"the page moves up to {MOST_AGENTS:,} agents")
        if not all(type(node) is int and 0 <= node < self.sheet.size for node in agents):
            raise InputError("an agent is not on a node of this map")
        return np.array(agents, np.intp)

    def _is_wall(self, node: Any) -> bool:
        return self.origin.is_grid and self.values[int(node)] == np.inf

    def _off_walls(self, agents: NDArray[np.intp]) -> Any:
        """The agents' nodes. One under a new wall moves to the nearest free cell, if any."""
        nodes = self.sheet.labels(agents)
        if not self.origin.is_grid:
            return nodes
        buried = np.flatnonzero(self.values[agents] == np.inf)
        room = max(np.count_nonzero(self.values < np.inf) - (len(agents) - len(buried)), 0)
        for agent in buried[:room]:
            nodes[agent] = self.map.nearest_free(nodes[agent], avoid=nodes)
        return np.delete(nodes, buried[room:], axis=0)


def _timed(map: Any, ends: list[Any], options: dict[str, Any]) -> tuple[Path, float]:
    began = perf_counter()
    path = map.path(*ends, **options)
    return path, perf_counter() - began


def _checked_runs(edits: Any, size: int) -> list[tuple[int, int, float]]:
    """As (first, stop, value). They may not overlap, which bounds the work."""
    if not isinstance(edits, list):
        raise InputError(f"edits must be a list, not {_checks.brief(edits)}")
    runs, stop = [], 0
    for run in edits:
        if not isinstance(run, list) or len(run) != 3:
            raise InputError(f"an edit is [first, count, cost], not {_checks.brief(run)}")
        first = _checks.whole(run[0], "an edit's place", stop)
        if (stop := first + _checks.whole(run[1], "an edit's length", 1)) > size:
            raise InputError(f"the edit {_checks.brief(run)} lies outside the map")
        runs.append((first, stop, np.inf if run[2] is None else _checks.cost(run[2], "a cost")))
    return runs
