"""Tables of points: cells, world coordinates or node labels, each perhaps with a name."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from leastway.formats.source import File, Source, shown
from leastway.formats.tables.labels import as_text, whole_number
from leastway.formats.tables.table import Table, is_number, plain, read_table

if TYPE_CHECKING:
    from numpy.typing import NDArray

Kind = Literal["cells", "world", "nodes"]

_NAME = ("name", "label", "title", "place", "site", "id")
_NODE = ("node", "nodeid", "nodes", "vertex", "osmid", "id", "label", "name")
_DEGREES = (("lon", "long", "lng", "longitude"), ("lat", "latitude"))
_PLANE = (("x", "easting", "east"), ("y", "northing", "north"))
_CELL = (("row", "r"), ("col", "column", "c"))
_CELL_3D = ((("x",), ("y",), ("z",)), (("layer", "level", "floor"), *_CELL))


@dataclass(frozen=True)
class Points:
    """`values` are tuples of int for cells, (x, y) for world points, and labels for nodes."""

    kind: Kind
    values: list[Any]
    names: list[str] | None
    lines: list[int]
    geographic: bool = False  # the header called the coordinates longitude and latitude


def read_points(
    file: File,
    *,
    nodes: Collection[Hashable] | None = None,
    ndim: int = 2,
    world: bool = False,
    encoding: str | None = None,
) -> Points:
    """Read points for a graph that has these `nodes`, or else for a grid with `ndim` axes.

    A header says which kind they are: row, col; x, y; lon, lat; or node. Without one they are
    world coordinates if `world` is true, and otherwise nodes or cells; a name may come first.
    """
    source = Source(file, encoding)
    with source.named_in_errors():
        kind: Kind = "world" if world else "cells" if nodes is None else "nodes"
        known = set(() if nodes is None else nodes)
        # Where a whole line is a label, its spaces and commas separate nothing.
        is_list = any(_find(line.strip(), known) for _, line in source.lines())
        table = read_table(source, "\t" if is_list else None)

        geographic = False
        if header := _find_header(table, kind, ndim, None if nodes is None else known):
            table, kind, columns, geographic = header
            others = (_named(table.names or [], (name,)) for name in _NAME)
            name = next((c for c in others if c is not None and c not in columns), None)
        else:
            table, columns, name = _by_position(table, kind, ndim, known)

        values: list[Any]
        if kind == "nodes":
            values = _nodes(table, columns[0], known)
        else:
            values = list(map(tuple, _coordinates(table, columns, kind == "cells").tolist()))
        names = None if name is None else list(map(as_text, table.column(name)))
        if names and kind != "nodes" and plain(names[-1]) in ("total", "sum", "grandtotal"):
            raise source.error("remove this row of totals, or rename the point", table.lines[-1])
        return Points(kind, values, names, table.lines, geographic)


def read_positions(
    file: File, labels: Collection[Hashable]
) -> tuple[dict[Hashable, tuple[float, ...]], bool]:
    """The point of each label from a table of node, x, y, and whether the points are degrees."""
    source = Source(file)
    with source.named_in_errors():
        known = set(labels)
        table = read_table(source)
        if header := _find_header(table, "world", 2, None):
            table, _, columns, geographic = header
            found = (_named(table.names or [], (name,)) for name in _NODE)
            spare = [column for column in table.used_columns() if column not in columns]
            node = next((c for c in (*found, *spare[:1]) if c is not None), None)
        else:
            table, columns, node = _by_position(table, "world", 2, known)
            geographic = False
        if node is None:
            raise source.error("a table of positions needs a column of nodes beside x and y")
        points = _coordinates(table, columns, whole=False).tolist()
        positions = {
            match[0]: tuple(point)
            for text, point in zip(table.column(node), points, strict=True)
            if (match := _find(text, known))
        }
        for label in labels:
            if label not in positions:
                raise source.error(f"there is no row for the node {shown(label)}")
        return positions, geographic


def _named(names: Sequence[str], choices: Sequence[str]) -> int | None:
    return next((column for column, name in enumerate(names) if plain(name) in choices), None)


def _find_header(
    table: Table, expected: Kind, ndim: int, nodes: set[Hashable] | None
) -> tuple[Table, Kind, list[int], bool] | None:
    """The table below its header, the kind of point, its columns, and whether they are degrees."""
    forms: list[tuple[Kind, Sequence[Sequence[str]]]] = []
    if nodes is not None:
        forms.append(("nodes", [_NODE[:5]]))
    else:
        forms += [("cells", axes) for axes in ([_CELL] if ndim == 2 else _CELL_3D)]
    if ndim == 2:
        forms += [("world", _DEGREES), ("world", _PLANE)]
    if nodes is not None:
        # Beside coordinates, a column called id or name only names the point.
        forms += [("nodes", [(name,)]) for name in _NODE[5:]]
    if expected == "world":
        forms.sort(key=lambda form: form[0] != "world")

    for index in range(min(len(table), 20)):
        row = table.row(index)
        if any(map(is_number, row)) or (nodes and any(_find(cell, nodes) for cell in row)):
            continue
        for kind, axes in forms:
            columns = [c for choices in axes if (c := _named(row, choices)) is not None]
            if len(columns) == len(axes):
                return table.with_header(index), kind, columns, axes is _DEGREES
    return None


def _by_position(
    table: Table, kind: Kind, ndim: int, nodes: set[Hashable]
) -> tuple[Table, list[int], int | None]:
    """The table, the point's columns and the name's, where no header tells them."""
    needed = {"nodes": 1, "world": 2, "cells": ndim}[kind]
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
    headers = {"nodes": "node, or x and y", "world": "x and y, or lon and lat"}.get(
        kind, "row and col" if ndim == 2 else "x, y and z"
    )
    raise table.source.error(
        f"it is unclear which of {len(columns)} columns hold the point; "
        f"add a header that calls them {headers}",
        table.lines[0],
    )


def _coordinates(table: Table, columns: list[int], whole: bool) -> NDArray[Any]:
    advice = "" if table.names else "; a header should say row, col or x, y or lon, lat"
    values = table.numbers(columns, advice=advice)
    usable = np.abs(values) < 2.0**53
    if whole:
        usable &= values == np.floor(values)
    if len(bad := np.flatnonzero(~usable.all(axis=1))):
        kind = "a cell, which has whole numbers" if whole else "a finite point"
        problem = f"{tuple(values[bad[0]].tolist())} is not {kind}"
        raise table.source.error(problem + advice, table.lines[bad[0]])
    return values.astype(np.int64) if whole else values


def _find(text: str, nodes: set[Hashable]) -> tuple[Hashable] | None:
    """The label that the text stands for, in a tuple because a label may be falsy."""
    for label in (text, as_text(text), whole_number(text)):
        if label is not None and label in nodes:
            return (label,)
    return None


def _nodes(table: Table, column: int, nodes: set[Hashable]) -> list[Hashable]:
    labels = []
    for line, text in zip(table.lines, table.column(column), strict=True):
        if not (match := _find(text, nodes)):
            raise table.source.error(f"the graph has no node {shown(text)}", line)
        labels.append(match[0])
    return labels
