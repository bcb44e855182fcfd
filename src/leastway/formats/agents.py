"""Tables of agents: a start and a goal in each row, and perhaps a name."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from leastway._geometry import axes
from leastway.errors import InputError
from leastway.formats import points
from leastway.formats.pipes import open_source
from leastway.formats.points import Header, Kind, PointTable
from leastway.formats.source import File, shown
from leastway.formats.tables.table import MOST_NOTES, Table, plain, read_table

if TYPE_CHECKING:
    from collections.abc import Collection, Hashable, Sequence

# What a heading may have before or after the name of an axis, as in start_row or LatTo.
_ROLES = {
    "start": "start|from|source|src|origin",
    "goal": "goal|to|target|destination|dest|dst|end",
}
_LEVELS = ("z", "layer", "level", "floor")
_NAMES = ("agent", "agentname", "agentid", "robot", "robotname", "robotid", "unit")
_UNHEEDED = re.compile(
    r"time|tick|delay|deadline|speed|priority|size|radius|^via|waypoint|(goal|target|stop)\d"
)


class AgentTable(NamedTuple):
    """The agents' starts and goals. Each of the two also has the agents' names and lines."""

    starts: PointTable
    goals: PointTable


class _Wanted(NamedTuple):
    """What the map takes: a `kind` of point, which a header may override, and a graph's `nodes`."""

    kind: Kind
    ndim: int
    nodes: set[Hashable] | None
    degrees_first: bool

    def form_of(self, table: Table, row: Sequence[str]) -> Header | None:
        on_graph = self.nodes is not None
        return points.header_form(table, row, self.kind, self.ndim, on_graph, self.degrees_first)

    def headings(self) -> str:
        """An example of a header, for error messages."""
        if self.kind == "nodes":
            return "start, goal"
        parts = "xyz"[: self.ndim] if self.kind == "world" or self.ndim > 2 else ("row", "col")
        return ", ".join(f"{role}_{part}" for role in _ROLES for part in parts)


def read_agents(
    file: File,
    *,
    nodes: Collection[Hashable] | None = None,
    ndim: int = 2,
    world: bool = False,
    degrees_first: bool = True,
    encoding: str | None = None,
    start_columns: Sequence[str] = (),
    goal_columns: Sequence[str] = (),
    id_column: str | None = None,
) -> AgentTable:
    """Read agents for a graph that has these `nodes`, or else for a grid with `ndim` axes.

    The header is that of a table of points twice over, as in start_row, start_col, goal_row,
    goal_col. Without one, the start comes before the goal, and a name may come first.
    """
    if bool(start_columns) != bool(goal_columns):
        raise InputError("give both start_columns= and goal_columns=, or neither")
    source = open_source(file, encoding)
    with source.named_in_errors():
        known = None if nodes is None else set(nodes)
        kind: Kind = "world" if world else "cells" if known is None else "nodes"
        wanted = _Wanted(kind, ndim, known, degrees_first)
        table = read_table(source, labels=known or ())
        table.check_width()
        ends = _chosen(table, wanted, start_columns, goal_columns) or _headed(table, wanted)
        if ends:
            table, name = ends[0].table, _name_column(ends)
        else:
            each = points.columns_needed(kind, ndim)
            table, columns, name = points.unnamed_columns(
                table, kind, 2 * each, "the start and the goal", wanted.headings()
            )
            ends = [Header(table, kind, columns[:each]), Header(table, kind, columns[each:])]
        name = name if id_column is None else table.find_column("id_column", id_column)
        names = None if name is None else _names(table, name, ends[0].kind)

        def points_of(end: Header) -> PointTable:
            advice = f"; a header should say {wanted.headings()}"
            values = points.values_under(_unpacked(end, wanted), known or set(), advice)
            return PointTable(
                end.kind, values, names, table.lines, bool(table.names), end.geographic
            )

        return AgentTable(*map(points_of, ends))


def _chosen(
    table: Table, wanted: _Wanted, starts: Sequence[str], goals: Sequence[str]
) -> list[Header] | None:
    if not starts:
        return None

    def form_of(row: Sequence[str]) -> Header | None:
        return wanted.form_of(table, row)

    ends = [
        points.chosen_header(table, names, wanted.kind, wanted.ndim, form_of, f"{role}_columns")
        for role, names in zip(_ROLES, (starts, goals), strict=True)
    ]
    if ends[0].table.lines != ends[1].table.lines:
        raise table.source.error("start_columns= and goal_columns= are not in one header")
    return ends


def _headed(table: Table, wanted: _Wanted) -> list[Header] | None:
    for index in range(min(len(table), MOST_NOTES)):
        row = table.row(index)
        start, goal = (_end_in(table, index, role, wanted) for role in _ROLES)
        if start and goal:
            cells = [row[column] for column in (*start.columns, *goal.columns)]
            if all(points.find_label(cell, wanted.nodes or set()) for cell in cells):
                problem = f"{shown(cells[0])} and {shown(cells[-1])} are taken for a header"
                table.source.warn(f"{problem}, though they are nodes too", table.lines[index])
            body = table.with_header(index)
            return [start._replace(table=body), goal._replace(table=body)]
    return None


def _end_in(table: Table, index: int, role: str, wanted: _Wanted) -> Header | None:
    """The columns that a row gives to the start or the goal, if it is a header."""
    row = table.row(index)
    parts = [_part(heading, role) for heading in row]
    form = wanted.form_of(table, parts)
    if "node" in parts and (form is None or form.kind == "nodes"):
        column = parts.index("node")
        if within := _form_within(table, row[column], wanted):  # all its numbers in one cell
            form = within._replace(columns=[column])
        elif form is None and wanted.kind != "nodes":
            form = Header(table, wanted.kind, [column])
    for column in form.columns if form else ():
        if parts.count(parts[column]) > 1:
            other = row[parts.index(parts[column], column + 1)]
            raise table.source.error(
                f"the {role} could be in the column {shown(row[column])} or {shown(other)}; "
                "choose with start_columns= and goal_columns=",
                table.lines[index],
            )
    return form


def _form_within(table: Table, heading: str, wanted: _Wanted) -> Header | None:
    """The order of the axes, if one heading lists them as "start (col, row)" does."""
    words = re.findall(r"[^\W\d_]+", "".join(re.findall(r"[(\[].*", heading[:100])))
    if sum(axes.is_axis(plain(word)) for word in words) < 2:
        return None
    form = wanted.form_of(table, words)
    if form is None or sorted(form.columns) != list(range(len(words))):
        raise table.source.error(
            f"the axes in {shown(heading)} do not fit the map; a header should say "
            f"{wanted.headings()}"
        )
    return form


def _part(heading: str, role: str) -> str:
    """What a heading would be called in a table of points, or "" if it is not of this role."""
    words = _ROLES[role]
    # `plain` drops brackets as a unit, but in "Start (row)" they hold the axis.
    for text in (plain(re.sub(r"[(\[]", "", heading)), plain(heading)):
        if found := re.fullmatch(rf"(?:{words})(.*)|(.*?)(?:{words})", text[:100]):
            part = found[1] or found[2] or "node"
            if axes.is_axis(part) or part in (*_LEVELS, *axes.NODE_NAMES, *axes.ID_NAMES):
                return part
    return ""


def _unpacked(end: Header, wanted: _Wanted) -> Header:
    """Split a column of cells such as "(3, 4)" into one column for each number."""
    table, size = end.table, points.columns_needed(end.kind, wanted.ndim)
    if len(end.columns) == size:
        return end
    column, cells = end.columns[0], []
    for line, text in zip(table.lines, table.column(column), strict=True):
        numbers = re.split(r"[\s,;]+", text.strip("()[] "))
        if len(numbers) != size:
            problem = f"{table.describe_cell(text, column)} is not {size} numbers"
            raise table.source.error(f"{problem}; give each a column, or quote them", line)
        cells += numbers
    names = [(table.names or [])[column]] * size
    spread = replace(table, cells=cells, width=size, delimiter=",", names=names)
    form = _form_within(table, names[0], wanted) or end._replace(columns=list(range(size)))
    return form._replace(table=spread)


def _name_column(ends: list[Header]) -> int | None:
    """The column of the agents' names. Warns of columns, such as a speed, that are not read."""
    table = ends[0].table
    headings = table.names or []
    taken = [column for end in ends for column in end.columns]
    for column, heading in enumerate(headings):
        part = "".join(_part(heading, role) for role in _ROLES)
        is_unheeded = part in _LEVELS or bool(_UNHEEDED.search(plain(heading)))
        if is_unheeded and column not in taken:
            table.source.warn(
                f"{table.column_name(column)} is left out: an agent has only a start and a goal "
                "on the map, and all set off at once"
            )
        if part or is_unheeded:
            taken.append(column)
    own = (axes.named(headings, (name,)) for name in ("name", *_NAMES))
    named = next((column for column in own if column is not None and column not in taken), None)
    return points.name_column(table, taken) if named is None else named


def _names(table: Table, column: int, kind: Kind) -> list[str]:
    names = points.names_in(table, column, kind)
    first: dict[str, int] = {}
    for line, name in zip(table.lines, names, strict=True):
        if name and first.setdefault(name, line) != line:
            raise table.source.error(
                f"the agent on line {first[name]} is called {shown(name)} too; rename one, or "
                "take the names from another column with id_column=",
                line,
            )
    for number, (line, name) in enumerate(zip(table.lines, names, strict=True)):
        if not name and str(number) in first:
            raise table.source.error(
                f"the agent has no name, and its number, {number}, is the name of the one on line "
                f"{first[str(number)]}",
                line,
            )
    return names
