"""The agents of a scenario or a table, with their starts and goals on the map."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from leastway.cli import console
from leastway.cli.flags import as_flag
from leastway.cli.places import tables
from leastway.errors import InputError

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile
    from leastway.formats.points import PointTable


class Roster(NamedTuple):
    """`names` is None if the file gives none, and has "" for an agent that lacks one."""

    starts: list[Any]
    goals: list[Any]
    names: list[str] | None
    lines: list[int]
    is_scenario: bool

    def name_of(self, agent: int) -> str | int:
        """Its name, or else its number from 0."""
        return (self.names and self.names[agent]) or agent


class AgentsFile:
    """The file of agents. It is opened first, because a scenario changes the map's rules.

    `table_flags` say how to read a table; one that was not given is None.
    """

    def __init__(
        self, file: str, count: int | None, world: bool, **table_flags: str | None
    ) -> None:
        from leastway.formats.pipes import open_source

        if count is not None and count < 1:
            raise InputError(f"--count must be 1 or more, not {count}")
        self._count, self._world, self._table_flags = count, world, table_flags
        self._source = source = open_source(file, table_flags["points_encoding"])
        with tables.table_errors(file), source.named_in_errors():
            has_version = re.match(r"version[ \t]+[\d.]+\s*\n", source.beginning, re.IGNORECASE)
        self.is_scenario = bool(has_version) or source.suffix in (".scen", ".3dscen")
        for name, value in {"world": world or None, **table_flags}.items():
            if self.is_scenario and value is not None and name != "points_encoding":
                raise InputError(f"{as_flag(name)} is for a table, but {source.name} is a scenario")

    def on(self, opened: MapFile) -> Roster:
        return self._of_scenario(opened) if self.is_scenario else self._of_table(opened)

    def _of_scenario(self, opened: MapFile) -> Roster:
        from leastway.formats.scenarios import read_scenarios

        scenarios = read_scenarios(self._source)
        starts, goals = tables.ends_of(opened, scenarios, self._source.name)
        first = self._first(len(scenarios))
        return Roster(starts[first], goals[first], None, scenarios.lines[first].tolist(), True)

    def _of_table(self, opened: MapFile) -> Roster:
        from leastway.formats.agents import read_agents

        how: dict[str, Any] = {"world": self._world, "id_column": self._table_flags["id_column"]}
        for name in ("start_columns", "goal_columns"):
            if (text := self._table_flags[name]) is not None:
                how[name] = text.split(",")
        starts, goals = tables.read_with(read_agents, opened, self._source, **how)
        first, file = self._first(len(starts.lines)), self._source.name

        def nodes_of(points: PointTable, role: str) -> list[Any]:
            if points.kind == "world":
                opened.require_world(
                    f"{file} gives coordinates, and {opened.name} has none",
                    "for cells, call the columns start_row, start_col, goal_row and goal_col",
                )
            points = replace(points, values=points.values[first], lines=points.lines[first])
            return tables.located(opened, file, points, self._world, False, role)

        ends = nodes_of(starts, "the start"), nodes_of(goals, "the goal")
        return Roster(*ends, starts.names and starts.names[first], starts.lines[first], False)

    def _first(self, rows: int) -> slice:
        if self._count is not None and self._count > rows:
            listed = console.counted(rows, "agent")
            raise InputError(f"--count is {self._count}, but {self._source.name} has {listed}")
        return slice(self._count)
