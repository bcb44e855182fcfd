"""Adjacency matrices: a cell has the weight from the node of its row to that of its column."""

from typing import Any

import numpy as np

from leastway import _checks
from leastway.formats.graphs.common import check_weights, with_positions
from leastway.formats.source import Source, counted, listed, shown
from leastway.formats.tables.columns import OBVIOUS
from leastway.formats.tables.labels import distinct_labels_of, labels_of
from leastway.formats.tables.sheet import Layout, is_cell, with_labels
from leastway.formats.tables.squares import read_square
from leastway.formats.tables.table import SAMPLE_ROWS, Table, read_table
from leastway.graph import Graph


def read(
    source: Source,
    *,
    weight: object = OBVIOUS,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    **rules: Any,
) -> Graph:
    if weight not in (OBVIOUS, None):
        raise source.error("the cells are the weights; leave out weight=, or give weight=None")
    head = read_table(source, delimiter, SAMPLE_ROWS).without_title()
    layout = _layout(head, header)
    sheet = read_square(layout, decimal)
    numbers = sheet.numbers
    if len(numbers) != numbers.shape[1]:
        problem = "an adjacency matrix is square, but this one is {} x {}".format(*numbers.shape)
        if sheet.down[0] and (odd := sorted(set(sheet.down) ^ set(layout.across))):
            problem += f"; give {listed(odd)} both a row and a column, or neither"
        raise source.error(problem)
    across = layout.across or list(map(str, range(len(numbers))))
    down = across if layout.index is None else sheet.down
    if len(across) != len(numbers):
        raise source.error(f"{len(across)} labels head {len(numbers)} columns", layout.after_line)
    nodes, columns = _nodes(source, down, across, sheet.lines)

    is_other = np.arange(len(nodes))[:, None] != columns
    is_edge = (numbers != 0) & (numbers != np.inf) & ~np.isnan(numbers)
    zeros = int(np.count_nonzero(is_other & (numbers == 0)))
    if 0 < zeros < np.count_nonzero(is_other & ~is_edge):
        source.warn(
            f"0 is taken for no edge ({counted(zeros, 'cell')}), as the empty and infinite cells "
            "are; for edges that cost nothing, save an edge table"
        )
    tails, at = np.nonzero(is_edge)
    heads, weights = columns[at], numbers[is_edge]
    check_weights(source, weights, lambda edge: sheet.lines[tails[edge]])
    for is_below in (np.greater, np.less) if "directed" not in rules and len(nodes) > 2 else ():
        if sheet.is_empty[is_below(np.arange(len(nodes))[:, None], columns)].all() and len(tails):
            source.warn(
                "one half of the table is empty, so every edge is one-way; give directed=False "
                "if they lead both ways, or directed=True"
            )
    labels = np.array(nodes, np.int64 if all(_fits(node) for node in nodes) else object)
    return Graph.from_arrays(
        labels[tails],
        labels[heads],
        None if weight is None else weights,
        nodes=nodes,
        **with_positions(rules, nodes),
    )


def _layout(head: Table, header: object) -> Layout:
    left, right = head.used_span()
    top = head.row(0)[left : right + 1]
    if header is None:
        header = not is_cell(top[0]) or not top[-1]
    if not _checks.flag(header, "header"):
        return Layout(head, head.lines[0] - 1)
    if all(top) and not any(map(is_cell, top)) and all(map(is_cell, head.sample(left, 1))):
        return Layout(head.with_header(0), head.lines[0])  # the rows go in the columns' order
    return with_labels(head)


def _fits(label: object) -> bool:
    return isinstance(label, int) and abs(label) < 2**63


def _nodes(
    source: Source, down: list[str], across: list[str], lines: list[int]
) -> tuple[list[Any], Any]:
    """The label of each row, and for each column the row of the same label."""
    labels = (distinct_labels_of if set(down) == set(across) else labels_of)([*down, *across])
    rows: dict[Any, int] = {}
    for row, (text, line) in enumerate(zip(down, lines, strict=True)):
        if not text or rows.setdefault(labels[text], row) != row:
            raise source.error(f"the row's label, {shown(text)}, is empty or repeated", line)
    columns = [rows.get(labels[text], -1) for text in across]
    if sorted(columns) != list(range(len(rows))):
        missing = down[min(set(rows.values()) - set(columns), default=0)]
        raise source.error(f"the labels down and across differ: {shown(missing)} has no column")
    return list(rows), np.array(columns)
