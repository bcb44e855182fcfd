"""Tells a matrix from an edge table, or says that only an option can."""

import re
from collections.abc import Mapping
from typing import Any

from leastway.formats.catalog import FORMATS
from leastway.formats.source import Source
from leastway.formats.tables.columns import with_edge_header
from leastway.formats.tables.table import SAMPLE_ROWS, is_number, read_table

# A table with this many times more rows than columns has the shape of a list, not of a map.
TALL = 10


def table_kind(source: Source, options: Mapping[str, Any]) -> str:
    """Either "matrix" or "edges", or "text" for rows of digits that a legend prices."""
    table = read_table(source, options.get("delimiter"), SAMPLE_ROWS).without_title()
    columns = table.used_columns()
    if len(columns) < 2 and options.get("legend"):
        return "text"
    if len(columns) < 2:
        raise source.error(
            "this is neither a text map of # . S G or 0 1 9, nor a table of several columns; "
            "give format='text' with legend= for other symbols, or delimiter= for a table"
        )
    if options.keys() & {"source", "target", "weight"}:
        return "edges"
    if options.keys() & {"values", "legend"}:
        return "matrix"

    names = table.row(0)[1:]
    if len(names) > 1 and not any(map(is_number, names)) and names == table.column(0)[1:]:
        raise source.error(
            "this is a graph's adjacency matrix; save it as an edge table, with one row for each "
            "edge, or build it with Graph.from_scipy"
        )

    body = with_edge_header(table, options.get("header"))
    ends = body.sample(columns[0]) + body.sample(columns[1])
    if 2 * sum(map(is_number, ends)) <= len(ends) and len(columns) <= 3:
        return "edges"
    if body.names is not None:
        # Programs head a matrix with 0, 1, 2 or V1, V2, V3 or A, B, C.
        numbered = [re.fullmatch(r"[^\d]{0,8}\d+|[A-Z]{1,3}|", name) for name in body.names]
        if len(columns) <= 3 or not all(numbered):
            return "edges"
        return "matrix"
    if 2 * sum(map(is_number, ends)) <= len(ends):
        return "edges"

    filled = {cell for cell in body.cells if cell}
    ends_are_ids = all(re.fullmatch(r"\d+(\.0*)?|\d(\.\d+)?[eE]\+\d+", cell) for cell in ends)
    if not ends_are_ids or filled <= {"0", "1", "9"}:
        return "matrix"
    is_narrow, is_tall = len(columns) <= 3, len(body) > TALL * len(columns)
    if not is_narrow and not is_tall:
        return "matrix"

    fitting = [name for name in ("edges", "matrix") if options.keys() <= {*FORMATS[name].options}]
    if len(fitting) == 1:
        return fitting[0]
    if is_narrow and is_tall:
        return "edges"
    raise source.error(
        f"these {len(columns)} columns of numbers could be a matrix or an edge table; "
        "give format='matrix' or format='edges'"
    )
