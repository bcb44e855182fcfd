"""Edge tables: one row for each edge, with its two ends and perhaps a weight."""

from collections import Counter
from typing import Any

import numpy as np

from leastway.formats.graphs.common import check_weights, with_positions
from leastway.formats.source import Source, shown
from leastway.formats.tables.columns import (
    OBVIOUS,
    is_weight_name,
    named_ends,
    obvious_weight,
    with_edge_header,
)
from leastway.formats.tables.labels import are_plain_integers, labels_of, was_rounded
from leastway.formats.tables.table import Table, is_number, read_table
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
    table = read_table(file, delimiter).without_title()
    table = with_edge_header(table, header, (source, target, weight))
    _check_widths(table)
    weight_column = None if weight in (OBVIOUS, None) else table.find_column("weight", weight)
    ends = _end_columns(table, source, target, weight_column)
    if weight is OBVIOUS:
        weight_column = _weight_column(table, ends)

    tails, heads = (_end_cells(table, column) for column in ends)
    if weight_column is None:
        weights = np.ones(len(table))
    else:
        advice = "" if weight is not OBVIOUS else "; if the weights are elsewhere, give weight="
        weights = table.numbers([weight_column], decimal, advice)[:, 0]
        check_weights(file, weights, table.lines.__getitem__)

    if "positions" not in rules and are_plain_integers(tails + heads):
        numbered = (np.fromiter(map(int, cells), np.int64, len(cells)) for cells in (tails, heads))
        return Graph.from_arrays(next(numbered), next(numbered), weights, **rules)
    labels = labels_of(tails + heads)
    return Graph.from_arrays(
        [labels[text] for text in tails],
        [labels[text] for text in heads],
        weights,
        **with_positions(rules, labels.values()),
    )


def _check_widths(table: Table) -> None:
    """Refuse a row that spills past the rest, as one does that holds an unquoted 1,5."""
    if table.names is not None:
        width = max((c + 1 for c, name in enumerate(table.names) if name), default=table.width)
    else:
        sample = (table.row(index) for index in range(min(len(table), 200)))
        widths = Counter(max(c + 1 for c, cell in enumerate(row) if cell) for row in sample)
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
        worded = [c for c in columns if not any(map(is_number, table.sample(c)))]
        if len(columns) > 2:
            columns = worded if len(worded) == 2 else []
    if len(columns) < 2:
        raise table.source.error(
            "name the columns of each edge's ends with source= and target=; "
            + table.describe_columns()
        )
    return columns[0], columns[1]


def _weight_column(table: Table, ends: tuple[int, int]) -> int | None:
    others = [column for column in table.used_columns() if column not in ends]
    if table.names is None and len(others) == 1:
        return others[0]
    names = [table.names[column] if table.names else str(column) for column in others]
    name = obvious_weight(table.source, dict(zip(names, map(table.sample, others), strict=True)))
    return None if name is None else table.find_column("weight", name)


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
