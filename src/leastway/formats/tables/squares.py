"""Tables with the same labels down and across: a graph's adjacency matrix, or a numbered grid."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from leastway.formats.catalog import GRAPH, GRID
from leastway.formats.tables.labels import labels_of
from leastway.formats.tables.sheet import (
    WORDS,
    Layout,
    Sheet,
    body_rows,
    counts_up,
    is_cell,
    read_sheet,
    with_labels,
)
from leastway.formats.tables.table import Table, is_number, plain

_NO_EDGE = dict.fromkeys(("-", "\u2013", "\u2014", "x", "\u221e"), "nan")


def read_square(layout: Layout, decimal: str | None) -> Sheet:
    return read_sheet(layout, decimal, "", WORDS | _NO_EDGE, "; leave it empty for no edge")


def square_kind(head: Table, options: Mapping[str, Any]) -> str | None:
    """The format of a table that has the same labels down and across; None for any other."""
    if len(head) < 3:
        return None
    layout = with_labels(head)
    across, body = layout.across, layout.head
    corner = (body.names or [""])[layout.left - 1]
    labels = labels_of([*across, *body.column(layout.left - 1)])
    places = {labels[name]: column for column, name in enumerate(across, layout.left)}
    if is_cell(corner) or len(places) < len(across):
        return None
    is_numbered = all(map(is_number, across))
    cells = [cell for column in places.values() for cell in body.column(column) if cell]
    words = sum(not is_cell(cell) and cell.lower() not in _NO_EDGE for cell in cells)
    common = set(map(plain, across)).intersection(map(plain, body.column(layout.left - 1)))
    is_near = len(body) < 2 * len(common) and not any(map(is_number, common))
    if is_near and (2 * words < len(cells) or not corner):
        return "adjacency-matrix"  # whose reader names any slip
    if len(places) < len(set(labels.values())) or words:
        return None

    if is_numbered and not options.keys() & {"weight", *GRAPH}:
        rows = map(body.row, range(len(body)))
        diagonal = (row[places[labels[row[layout.left - 1]]]] for row in rows)
        may_be_grid = counts_up(across) or options.get("header")
        if options.keys() & GRID or (may_be_grid and any(map(_is_a_cost, diagonal))):
            return "matrix"
        if may_be_grid:
            return _numbered_kind(layout, options.get("decimal"))
    down = [label for _, label, _, _ in body_rows(layout)]
    return "adjacency-matrix" if len(down) == len(set(down)) == len(across) else None


def _is_a_cost(cell: str) -> bool:
    return any(digit in cell.lower().partition("e")[0] for digit in "123456789")


def _numbered_kind(layout: Layout, decimal: str | None) -> str:
    """pandas numbers a grid's rows and columns as it does a graph's nodes."""
    sheet = read_square(layout, decimal)
    numbers, source = sheet.numbers, layout.head.source
    if len(numbers) != numbers.shape[1] or not numbers.any():
        return "matrix"
    diagonal = numbers.diagonal()
    if (np.isfinite(diagonal) & (diagonal != 0)).any():
        return "matrix"
    others = numbers[(numbers != 0) & (numbers != 1) & ~sheet.is_empty]
    is_binary = others[:2].tolist() in ([], [9]) and not numbers.all()  # 9 marks a maze's goal
    is_mirrored = np.array_equal(numbers, numbers.T, equal_nan=True)
    if is_binary:
        is_graph = layout.across[0] != "0" or (is_mirrored and numbers.any(axis=1).all())
    elif numbers.all():
        is_graph = bool(is_mirrored and sheet.is_empty.diagonal().all())
    else:
        return "adjacency-matrix"  # no grid has a zero among its costs, unless values= says so
    kind, other = ("adjacency-matrix", "matrix") if is_graph else ("matrix", "adjacency-matrix")
    source.warn(
        "with the same numbers down and across, this could be a grid or a graph's adjacency "
        f"matrix, and is read as {'a graph' if is_graph else 'a grid'}; give format='{kind}' to "
        f"confirm that, or format='{other}'",
        layout.after_line,
    )
    return kind
