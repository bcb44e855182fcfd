"""Tables of points: cells, world coordinates or node labels, each perhaps with a name."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from leastway._geometry import axes
from leastway._geometry.points import Points, points_by_node
from leastway.errors import InputError
from leastway.formats.source import File, Source, shown
from leastway.formats.tables.labels import as_text, whole_number
from leastway.formats.tables.table import MOST_NOTES, Table, is_number, plain, read_table

if TYPE_CHECKING:
    from numpy.typing import NDArray

Kind = Literal["cells", "world", "nodes"]

_NAME = ("name", "label", "title", "place", "site", "id")
_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks", "description")
_ADVICE = "; a header should say row, col or x, y or lon, lat"


@dataclass(frozen=True)
class PointTable:
    """`values` are tuples of int for cells, (x, y) for world points, and labels for nodes."""

    kind: Kind
    values: list[Any]
    names: list[str] | None
    lines: list[int]
    has_header: bool
    geographic: bool  # the header called the coordinates longitude and latitude


class Header(NamedTuple):
    """What a header says: the rows below it, the kind of point, its columns, and if in degrees."""

    table: Table
    kind: Kind
    columns: list[int]
    geographic: bool = False


def read_points(
    file: File,
    *,
    nodes: Collection[Hashable] | None = None,
    ndim: int = 2,
    world: bool = False,
    degrees_first: bool = True,
    encoding: str | None = None,
    place_columns: Sequence[str] = (),
    id_column: str | None = None,
) -> PointTable:
    """Read points for a graph that has these `nodes`, or else for a grid with `ndim` axes.

    A header says which kind they are: row, col; x, y; lon, lat; or node. Without one, or in
    `place_columns` of other names, they are world coordinates if `world` is true, and otherwise
    nodes or cells; a name may come first.
    """
    source = Source(file, encoding)
    with source.named_in_errors():
        kind: Kind = "world" if world else "cells" if nodes is None else "nodes"
        known = None if nodes is None else set(nodes)
        # Where a whole line is a label, its spaces and commas separate nothing.
        is_list = known and any(find_label(line.strip(), known) for _, line in source.lines())
        table = read_table(source, "\t" if is_list else None, labels=known or ())
        table.check_width()

        def form_of(row: Sequence[str]) -> Header | None:
            return header_form(table, row, kind, ndim, known is not None, degrees_first)

        header: Header | None
        if place_columns:
            header = chosen_header(table, place_columns, kind, ndim, form_of)
        else:
            header = _find_header(table, known or set(), form_of)
        if header:
            table, kind, columns, geographic = header
            name = name_column(table, columns)
        else:
            table, columns, name = _by_position(table, kind, ndim)
            geographic = False
        name = name if id_column is None else table.find_column("id_column", id_column)

        values = values_under(Header(table, kind, columns, geographic), known or set())
        names = None if name is None else names_in(table, name, kind)
        return PointTable(kind, values, names, table.lines, header is not None, geographic)


def names_in(table: Table, column: int, kind: Kind) -> list[str]:
    names = list(map(as_text, table.column(column)))
    if kind != "nodes" and plain(names[-1]) in ("total", "sum", "grandtotal"):
        raise table.source.error("remove this row of totals, or rename the point", table.lines[-1])
    return names


def values_under(header: Header, nodes: set[Hashable], advice: str | None = None) -> list[Any]:
    """The point in each row. `advice` ends an error, if the table has no header."""
    table, kind, columns, geographic = header
    if kind == "nodes":
        return _nodes(table, columns[0], nodes, "" if table.names else advice or "")
    points = _coordinates(table, columns, kind == "cells", geographic, advice or _ADVICE)
    return list(map(tuple, points.tolist()))


def read_positions(file: File, labels: Collection[Hashable]) -> Points:
    """A mapping from each label to its point, from a table of node, x, y."""
    source = Source(file)
    with source.named_in_errors():
        known = set(labels)
        table = read_table(source, labels=known)

        def form_of(row: Sequence[str]) -> Header | None:
            found = axes.world_columns(row, "keep one pair of them")
            return found and Header(table, "world", *found)

        if header := _find_header(table, set(), form_of):
            table, _, columns, geographic = header
            node = _node_column(table, columns, known)
            height = axes.height_column(table.names or [], axes.Axes(columns, geographic))
            if height is not None and not geographic and len(set(table.column(height))) > 1:
                name = table.column_name(height)
                source.warn(f"{name} is left out, so nearest nodes go by x and y")
        else:
            table, columns, node = _by_position(table, "world", 2)
            geographic = False
        if node is None:
            raise source.error("a table of positions needs a column of nodes beside x and y")
        nodes = [(find_label(text, known) or (text,))[0] for text in table.column(node)]
        points = _coordinates(table, columns, False, geographic).tolist()
        positions = points_by_node(nodes, points, lambda row: source.place(table.lines[row]))
        for label in labels:
            if label not in positions:
                raise source.error(f"there is no row for the node {shown(label)}")
        return Points(positions, None, geographic)


def _find_header(
    table: Table, nodes: set[Hashable], form_of: Callable[[Sequence[str]], Header | None]
) -> Header | None:
    for index in range(min(len(table), MOST_NOTES)):
        row = table.row(index)
        is_data = any(is_number(cell) or find_label(cell, nodes) for cell in row)
        if not is_data and (form := form_of(row)):
            return form._replace(table=table.with_header(index))
    return None


def header_form(
    table: Table,
    row: Sequence[str],
    expected: Kind,
    ndim: int,
    on_graph: bool,
    degrees_first: bool,
) -> Header | None:
    """What the row says as a header, if it is one."""
    own = None
    if on_graph and (node := axes.named(row, axes.NODE_NAMES)) is not None:
        own = Header(table, "nodes", [node])
    elif not on_graph and (columns := axes.cell_columns(row, ndim)):
        own = Header(table, "cells", columns)
    if ndim == 2 and (own is None or expected == "world"):
        remedy = "choose with place_columns="
        if found := axes.world_columns(row, remedy, degrees_first):
            return Header(table, "world", *found)
    # Beside coordinates, a column called id or name only names the point.
    if on_graph and own is None:
        column = next(
            (c for name in axes.ID_NAMES if (c := axes.named(row, (name,))) is not None), None
        )
        if column is not None or row[0].lower().endswith("_id"):
            return Header(table, "nodes", [column or 0])
    return own


def chosen_header(
    table: Table,
    wanted: Sequence[str],
    kind: Kind,
    ndim: int,
    form_of: Callable[[Sequence[str]], Header | None],
    option: str = "place_columns",
) -> Header:
    rows = range(min(len(table), MOST_NOTES))
    index = next((i for i in rows if plain(wanted[0]) in map(plain, table.row(i))), None)
    table = table.without_title().with_header(0) if index is None else table.with_header(index)
    columns = [table.find_column(option, name) for name in wanted]
    form = form_of([(table.names or [])[column] for column in columns])
    if form and len(form.columns) == len(columns):
        return form._replace(table=table, columns=[columns[at] for at in form.columns])
    if len(set(columns)) != (needed := columns_needed(kind, ndim)):
        what = {"nodes": "a node", "cells": "a cell", "world": "a point"}[kind]
        hint = "" if kind == "world" else "; for coordinates add --world"
        raise InputError(f"{option} must name {needed} for {what}, not {len(set(columns))}{hint}")
    return Header(table, kind, columns)


def name_column(table: Table, taken: list[int]) -> int | None:
    """The column of the points' names, if any. One with a heading such as "name" is preferred.
    Otherwise its values must all differ, and it must be called an id, come first or hold text."""
    names = table.names or []
    for column in (axes.named(names, (name,)) for name in _NAME):
        if column is not None and column not in taken:
            return column
    used = table.used_columns()
    worded = (column for column in used if not any(map(is_number, table.sample(column))))
    for column in (*axes.id_columns(names), used[0], *worded):
        cells = table.column(column)
        is_spare = column not in taken and plain(names[column]) not in _NOTES
        if is_spare and not axes.is_axis(names[column]) and len(set(cells)) == len(cells):
            return column
    return None


def _node_column(table: Table, taken: list[int], nodes: set[Hashable]) -> int | None:
    def has_all_nodes(column: int) -> bool:
        found = {find_label(text, nodes) for text in table.column(column)} - {None}
        return len(found) == len(nodes)

    spare = [column for column in table.used_columns() if column not in taken]
    found = axes.node_column(table.names or [], spare, has_all_nodes)
    return spare[0] if found is None and spare else found


def columns_needed(kind: Kind, ndim: int) -> int:
    return {"nodes": 1, "world": 2, "cells": ndim}[kind]


def _by_position(table: Table, kind: Kind, ndim: int) -> tuple[Table, list[int], int | None]:
    headers = {"nodes": "node, or x and y", "world": "x and y, or lon and lat"}.get(
        kind, "row and col" if ndim == 2 else "x, y and z"
    )
    return unnamed_columns(table, kind, columns_needed(kind, ndim), "the point", headers)


def unnamed_columns(
    table: Table, kind: Kind, needed: int, what: str, headers: str
) -> tuple[Table, list[int], int | None]:
    """The table, the columns that hold `what` and the name's, where no header tells them."""
    if needed > 1:
        table = table.without_title()
    columns = table.used_columns()
    if len(columns) == needed:
        return table, columns, None
    if len(columns) == needed + 1:
        first, last = (table.sample(columns[end]) for end in (0, -1))
        if kind != "nodes" and all(map(is_number, first)) and not any(map(is_number, last)):
            return table, columns[:-1], columns[-1]
        if not all(map(is_number, first)):
            return table, columns[1:], columns[0]
    raise table.source.error(
        f"it is unclear which of {len(columns)} columns hold {what}; "
        f"add a header that calls them {headers}",
        table.lines[0],
    )


def _coordinates(
    table: Table, columns: list[int], whole: bool, geographic: bool, advice: str = _ADVICE
) -> NDArray[Any]:
    advice = "" if table.names else advice
    decimal = None
    if geographic:  # degrees have no thousands, so any mark is the decimal one
        decimal = "," if any("," in "".join(table.sample(c)) for c in columns) else "."
    values = table.numbers(columns, decimal, advice)
    usable = np.abs(values) < 2.0**53
    if whole:
        usable &= values == np.floor(values)
    if len(bad := np.flatnonzero(~usable.all(axis=1))):
        kind = "a cell, which has whole numbers" if whole else "a finite point"
        problem = f"{tuple(values[bad[0]].tolist())} is not {kind}"
        raise table.source.error(problem + advice, table.lines[bad[0]])
    return values.astype(np.int64) if whole else values


def find_label(text: str, nodes: set[Hashable]) -> tuple[Hashable] | None:
    """The label that the text stands for, in a tuple because a label may be falsy."""
    for label in (text, as_text(text), whole_number(text)):
        if label is not None and label in nodes:
            return (label,)
    return None


def _nodes(table: Table, column: int, nodes: set[Hashable], advice: str) -> list[Hashable]:
    labels = []
    for line, text in zip(table.lines, table.column(column), strict=True):
        if not (match := find_label(text, nodes)):
            raise table.source.error(f"the graph has no node {shown(text)}{advice}", line)
        labels.append(match[0])
    return labels
