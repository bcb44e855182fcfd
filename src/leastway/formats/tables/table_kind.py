"""Tells a matrix from an edge table, or says that only an option can."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from leastway.formats.catalog import FORMATS
from leastway.formats.source import Source
from leastway.formats.tables.columns import with_edge_header
from leastway.formats.tables.marks import LETTERS, mark_letters
from leastway.formats.tables.sections import check_one_table
from leastway.formats.tables.sheet import WORDS, is_cell
from leastway.formats.tables.squares import square_kind
from leastway.formats.tables.table import SAMPLE_ROWS, Table, is_number, read_table

# A table with this many times more rows than columns has the shape of a list, not of a map.
TALL = 10
_ID = re.compile(rf"\d+(\.0*)?|\d(\.\d+)?[eE]\+\d+|[{LETTERS}]")


def table_kind(source: Source, options: Mapping[str, Any]) -> str:
    """The name of a format: "matrix", "edges", "adjacency-matrix", or "text"."""
    table = read_table(source, options.get("delimiter"), SAMPLE_ROWS).without_title()
    columns = table.used_columns()
    if len(columns) < 2 and options.get("legend"):
        return "text"
    symbols = [cell for cell in table.cells if cell]
    if 2 * sum(cell in ("#", ".") for cell in symbols) > len(symbols):
        return "text"  # with something above or beside it, which that reader will name
    if options.keys() & {"values", "legend", "empty"} and table.width > 1:
        return "edges" if options.keys() & {"source", "target", "weight"} else "matrix"
    if len(columns) < 2:
        raise source.error(
            "this is neither a text map of # . S G or 0 1 9, nor a table of several columns; "
            "give values='costs' for rows of digits, format='text' with legend= for other "
            "symbols, or delimiter= for a table"
        )
    if options.keys() & {"source", "target"}:
        return "edges"
    if options.get("header") is not False and (kind := square_kind(table, options)):
        return kind
    if "weight" in options:
        return "edges"
    if _has_marks(table, columns):
        return "matrix"

    table = _with_words_as_numbers(table)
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
    ends_are_ids = all(map(_ID.fullmatch, ends))
    is_narrow, is_tall = len(columns) <= 3, len(body) > TALL * len(columns)
    if is_narrow and not ends_are_ids and all(map(str.isdigit, body.column(columns[0]))):
        whole = read_table(source, table.delimiter).without_title()
        check_one_table(whole, (columns[0], columns[1]))
    if not ends_are_ids or filled <= {"0", "1", "9"}:
        return "matrix"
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


def _has_marks(table: Table, columns: list[int]) -> bool:
    """Whether letters stand among numbers where they cannot be the names of edges' ends."""
    others = [cell for cell in table.cells if cell and not is_cell(cell)]
    marks = "".join(mark_letters(others.count))
    if not others or len(table) < 2 or not all(cell in tuple(marks) for cell in others):
        return False
    if not any(map(is_cell, table.row(0))):
        return False  # a header such as A,B
    is_maze = {"0"} <= set(table.cells) - {*others, ""} <= {"0", "1"} and len(others) <= 2
    is_beyond = any(not set(others).isdisjoint(table.column(c)) for c in columns[2:])
    return is_beyond or is_maze or (len(columns) > 3 and len(others) <= 2)


def _with_words_as_numbers(table: Table) -> Table:
    """NA among numbers, and TRUE and FALSE among themselves, are cells rather than labels."""
    # The first row and column may be a header and an index.
    below = {cell.lower() for row in range(1, len(table)) for cell in table.row(row)[1:] if cell}
    if not below:
        return table
    if below <= {"true", "false"} or all(is_number(c) or c in ("na", "<na>") for c in below):
        return replace(table, cells=[WORDS.get(cell.lower(), cell) for cell in table.cells])
    return table
