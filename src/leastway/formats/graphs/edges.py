"""Edge tables: one row for each edge, with its two ends and perhaps a weight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.formats.graphs.common import with_positions
from leastway.formats.graphs.directions import Edges, is_about_ways, weight_among
from leastway.formats.graphs.printed import is_printed_edge_list, read_printed_edges
from leastway.formats.source import Source, counted, shown
from leastway.formats.tables.columns import OBVIOUS, is_weight_name, named_ends, with_edge_header
from leastway.formats.tables.comments import filled_width
from leastway.formats.tables.labels import are_plain_integers, labels_of, was_rounded
from leastway.formats.tables.sections import check_one_table
from leastway.formats.tables.table import SAMPLE_ROWS, Table, is_number, read_table

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.graph import Graph


def read(
    file: Source,
    /,
    *,
    source: str | int | None = None,
    target: str | int | None = None,
    weight: object = OBVIOUS,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    **rules: Any,
) -> Graph:
    if source is target is decimal is None and not header and is_printed_edge_list(file):
        return read_printed_edges(file, weight, delimiter, rules)

    table = read_table(file, delimiter).without_title()
    table = with_edge_header(table, header, (source, target, weight))
    _check_widths(table)
    weight_column = None if weight in (OBVIOUS, None) else table.find_column("weight", weight)
    ends = _end_columns(table, source, target, weight_column)
    check_one_table(table, ends)
    tails, heads = (_end_cells(table, column) for column in ends)

    others = [c for c in table.used_columns() if c not in ends and c != weight_column]
    others += [] if weight_column is None else [weight_column]
    columns = _by_name(table, others)
    if weight is OBVIOUS:
        name = _weight_name(table, columns)
        _warn_of_unnamed(table, ends, [c for key, c in columns.items() if key != name], name)
    else:
        name = next((name for name, column in columns.items() if column == weight_column), None)

    if "positions" not in rules and are_plain_integers(tails + heads):
        labelled: Any = [np.fromiter(map(int, end), np.int64, len(end)) for end in (tails, heads)]
    else:
        labels = labels_of(tails + heads)
        _warn_of_spellings(table, ends, labels)
        labelled = [[labels[text] for text in end] for end in (tails, heads)]
        rules = with_positions(rules, labels.values())
    advice = "" if weight is not OBVIOUS else "; if the weights are elsewhere, give weight="
    edges = _Rows(table, labelled, columns, decimal, advice)
    return edges.graph(name, rules.pop("directed", None), **rules)


class _Rows(Edges):
    def __init__(
        self, table: Table, ends: Any, columns: dict[str, int], decimal: str | None, advice: str
    ) -> None:
        super().__init__(table.source, ends[0], ends[1], list(columns))
        self.table, self.columns, self.decimal, self.advice = table, columns, decimal, advice

    def cells(self, name: str) -> list[str]:
        return self.table.column(self.columns[name])

    def numbers(self, names: Sequence[str]) -> NDArray[np.float64]:
        table, columns = self.table, [self.columns[name] for name in names]
        # NetworkX writes no third field for an edge that has no weight.
        if table.names is None and table.delimiter == " " and columns == [2] == [table.width - 1]:
            cells = table.column(2)
            if "" in cells[1:]:
                self.warn_of_unweighted(np.array([not cell for cell in cells]), "weight")
                table = replace(table, cells=[cell or "1" for cell in table.cells])
        return table.numbers(columns, self.decimal, self.advice, has_option=True)

    def line_of(self, edge: int) -> int:
        return self.table.lines[edge]


def _by_name(table: Table, columns: list[int]) -> dict[str, int]:
    """The columns by their names. A name that two share gains their positions."""
    names = [table.names[column] if table.names else str(column) for column in columns]
    counts = Counter(names)
    return {
        name if counts[name] == 1 else f"{name} (column {column})": column
        for name, column in zip(names, columns, strict=True)
    }


def _check_widths(table: Table) -> None:
    """Refuse a row that spills past the rest, as one does that holds an unquoted 1,5."""
    if table.names is not None:
        width = filled_width(table.names) or table.width
    else:
        sample = (table.row(index) for index in range(min(len(table), SAMPLE_ROWS)))
        widths = Counter(map(filled_width, sample))
        width = max(widths.most_common(1)[0][0], 3)
    for column in range(width, table.width):
        for line, cell in zip(table.lines, table.column(column), strict=True):
            if cell:
                problem = f"{shown(cell)} lies beyond the table's {width} columns"
                raise table.source.error(f"{problem}; quote a value that holds a delimiter", line)


def _end_columns(
    table: Table, source: object, target: object, weight: int | None
) -> tuple[int, int]:
    if (source is None) != (target is None):
        raise table.source.error("give both source= and target=, or neither")
    if source is not None:
        ends = table.find_column("source", source), table.find_column("target", target)
        if ends[0] == ends[1]:
            raise table.source.error(f"source= and target= are both {table.column_name(ends[0])}")
        return ends

    columns = [column for column in table.used_columns() if column != weight]
    if table.names is not None:
        if named := named_ends(table.names):
            return named
        columns = [c for c in columns if table.names[c] and not is_weight_name(table.names[c])]
        if len(columns) > 2:
            columns = [c for c in columns if not is_about_ways(table.names[c])]
        worded = [c for c in columns if not any(map(is_number, table.sample(c)))]
        if len(columns) > 2:
            columns = worded if len(worded) == 2 else []
    if len(columns) < 2:
        if len(used := table.used_columns()) > 1:
            check_one_table(table, (used[0], used[1]))  # the header may be that of a list of nodes
        problem = "name the columns of each edge's ends with source= and target=; "
        problem += table.describe_columns()
        if 1 < len(table) <= len(used) <= len(table) + 2:
            problem += (
                "; for an adjacency matrix, give format='adjacency-matrix' and put any labels of "
                "its rows in the first column"
            )
        raise table.source.error(problem)
    return columns[0], columns[1]


def _weight_name(table: Table, columns: dict[str, int]) -> str | None:
    if table.names is None and len(columns) == 1:
        return next(iter(columns))
    return weight_among(table.source, {name: table.sample(c) for name, c in columns.items()})


def _warn_of_unnamed(
    table: Table, ends: tuple[int, int], unused: list[int], weight: str | None
) -> None:
    """A column with no name may be weights, or nodes if the ends are not where they seem."""
    for column in unused:
        if table.names and table.names[column]:
            continue
        cells = table.sample(column)
        if not all(map(is_number, cells)):
            nodes = {*table.column(ends[0]), *table.column(ends[1])}
            if any(cell in nodes for cell in cells):
                table.source.warn(
                    f"column {column} is left out, though it names nodes; an edge has one row, "
                    "and source= and target= give the columns of its ends"
                )
        elif weight is None and column > max(ends):
            table.source.warn(
                f"column {column} has numbers but no name, so each edge counts as 1; "
                "give its position with weight=, or give weight=None"
            )


def _warn_of_spellings(table: Table, ends: tuple[int, int], labels: Mapping[str, Any]) -> None:
    """A program spells a whole number one way in a column, so 1 and 1.0 there may be two nodes."""
    if len(set(labels.values())) == len(labels):
        return
    clashes: dict[int, tuple[int, str, str]] = {}
    for column in ends:
        spellings: dict[Any, str] = {}
        for line, text in zip(table.lines, table.column(column), strict=True):
            if isinstance(labels[text], int) and spellings.setdefault(labels[text], text) != text:
                clashes.setdefault(labels[text], (line, spellings[labels[text]], text))
    if clashes:
        line, first, second = min(clashes.values())
        table.source.warn(
            f"{shown(first)} and {shown(second)} are read as one node "
            f"({counted(len(clashes), 'such node')}); spell it one way, or give two nodes names "
            "that are not the same number",
            line,
        )


def _end_cells(table: Table, column: int) -> list[str]:
    cells = table.column(column)
    if "" in cells:
        problem = f"the edge has no node in {table.column_name(column)}"
        raise table.source.error(problem, table.lines[cells.index("")])
    if "E+" in "".join(cells):
        for line, cell in zip(table.lines, cells, strict=True):
            if was_rounded(cell):
                problem = f"a spreadsheet has rounded the id {cell}; save that column as text"
                raise table.source.error(problem, line)
    return cells
