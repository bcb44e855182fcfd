"""A plan in each form that `leastway agents` writes."""

from __future__ import annotations

from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from leastway._describe import plan_files, reason_in, view_grid
from leastway.cli import console, output, places
from leastway.cli.reasons import InFlags

if TYPE_CHECKING:
    from collections.abc import Callable

    from leastway._describe import Plan
    from leastway.cli.agents.roster import Roster
    from leastway.cli.maps import MapFile

MOST_LISTED = 20


class PlanReport:
    """`diagonal` is the flag, or None if it was not given."""

    def __init__(
        self, opened: MapFile, roster: Roster, plan: Plan, seconds: float, diagonal: bool | None
    ) -> None:
        self._opened, self._roster, self._plan = opened, roster, plan
        self._seconds, self._diagonal = seconds, diagonal
        self._reason = reason_in(plan, _ByName(opened, roster))
        self._names = list(map(roster.name_of, range(len(roster.lines))))

    def headline(self) -> str:
        plan = self._plan
        if not plan:
            return f"no plan ({plan.status})"
        size = console.counted(len(self._names), "agent"), console.counted(plan.makespan, "tick")
        return f"{', '.join(size)}, cost {console.number(plan.cost)}"

    def summary(self) -> list[str]:
        plan, bound = self._plan, console.number(self._plan.lower_bound)
        if not plan:
            return [f"no plan: {self._reason}", *self._rules()]
        quality = "optimal" if plan.is_optimal else f"lower bound {bound}"
        return [f"{self.headline()}, {quality} (in {self._seconds:.3f} s)", *self._rules()]

    def writers(self) -> dict[str, Callable[[], str]]:
        """With no plan, the forms that cannot say so are empty."""
        plan, columns = self._plan, partial(output.node_columns, self._opened.map)
        return {
            "text": self._as_text,
            "json": self._as_json,
            "csv": lambda: plan_files.as_csv(plan, self._names, columns) if plan else "",
            "visualizer": lambda: plan_files.as_visualizer_text(plan),
        }

    def _rules(self) -> list[str]:
        """Says which steps were allowed, since a .map is used with both 4 and 8 neighbours."""
        if not self._opened.is_grid:
            return []
        grid = view_grid(self._opened.map)
        steps = f"{grid.neighbour_count()} neighbours"
        if self._diagonal is not None or grid.hexes is not None:
            return []
        if self._opened.format == "saved":
            is_unusual = self._roster.is_scenario and grid.rules.diagonal
            return [f"{steps}, as saved, unlike the MAPF benchmarks"] if is_unusual else []
        if self._roster.is_scenario:
            return [f"{steps}, as in the MAPF benchmarks; --diagonal allows more"]
        return [f"{steps}; --no-diagonal allows fewer"] if grid.rules.diagonal else []

    def _as_text(self) -> str:
        if not self._plan or len(self._names) > MOST_LISTED:
            return output.lines(self.summary())
        rows: list[list[Any]] = [["agent", "start", "goal", "ticks", "waits", "cost"]]
        for name, path in zip(self._names, self._plan.paths, strict=True):
            ends = map(places.shown, (path[0], path[-1]))
            waits = sum(here == there for here, there in pairwise(path))
            rows.append([name, *ends, len(path) - 1, waits, path.cost])
        return output.lines([*console.table(rows), *self.summary()])

    def _as_json(self) -> str:
        facts, world = plan_files.facts_of(self._plan), self._opened.world
        facts["reason"] = self._reason
        for number, agent in enumerate(facts["agents"]):
            if self._roster.names is not None:
                agent["name"] = self._names[number]
            if world is not None:
                agent["world"] = world.locate(self._plan.paths[number].nodes).round(9).tolist()
        return output.as_json(facts)


class _ByName(InFlags):
    def __init__(self, opened: MapFile, roster: Roster) -> None:
        super().__init__(opened)
        self._roster = roster

    def agent(self, number: int) -> str:
        name = self._roster.name_of(number)
        return name if isinstance(name, str) else f"{number} (line {self._roster.lines[number]})"
