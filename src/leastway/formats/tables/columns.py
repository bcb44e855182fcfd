"""Finds the header of an edge table, and which columns or attributes hold its ends and weights."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from leastway import _checks
from leastway.formats.source import Source, listed
from leastway.formats.tables.flags import FLAGS
from leastway.formats.tables.table import MOST_NOTES, SAMPLE_ROWS, Table, is_number, plain

_END_NAMES = (
    ("from", "to"),
    ("source", "target"),
    ("source", "destination"),
    ("source", "dest"),
    ("src", "dst"),
    ("src", "dest"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("tail", "head"),
    ("start", "end"),
    ("init", "term"),
    ("u", "v"),
)
_NOUN = "(node|vertex|city|station|stop|place|point|name)?(id)?"
_END_PATTERNS = [
    *((f"{_NOUN}{tail}{_NOUN}", f"{_NOUN}{head}{_NOUN}") for tail, head in _END_NAMES),
    (f"(?=..){_NOUN}[1a]", f"(?=..){_NOUN}[2b]"),
]
_MEASURE = re.compile(
    r"(edge|travel)?(length|len|distance|dist|time|duration)(m|km|mi|miles|s|sec|min|minutes|h)?"
)
_IDENTIFIER = re.compile(r"(edge|link|osm|f)?id|key|index|no|unnamed\d*|")

# The default of weight=, since None asks for no weights.
OBVIOUS = object()


def named_ends(names: Sequence[str]) -> tuple[int, int] | None:
    """The columns of an edge's two ends, if exactly one pair of usual names is there."""
    plain_names = [plain(name) for name in names]

    def columns(pattern: str) -> list[int]:
        return [c for c, name in enumerate(plain_names) if re.fullmatch(pattern, name)][:2]

    pairs = {pair for tail, head in _END_PATTERNS for pair in product(columns(tail), columns(head))}
    return pairs.pop() if len(pairs) == 1 else None


def with_edge_header(table: Table, header: object, given: Sequence[object] = ()) -> Table:
    """The table with its column names, if it has any. `given` are names that options mention."""
    if header is not None and not _checks.flag(header, "header"):
        return table
    wanted = {plain(name) for name in given if isinstance(name, str) and not name.isdigit()}

    def has_names(row: Sequence[str]) -> bool:
        if any(map(is_number, row)):
            return False
        return named_ends(row) is not None or bool(wanted and wanted <= set(map(plain, row)))

    for index in range(min(len(table), MOST_NOTES)):
        row = table.row(index)
        if has_names(row) and not _recurs(table, index) and _can_follow_notes(table, index):
            return table.with_header(index)
    if len(table.last_comment) == table.width and has_names(table.last_comment):
        return replace(table, names=table.last_comment)
    if header is not None or (_heads_numbers(table) and not _recurs(table, 0, len(table))):
        return table.with_header(0)
    return table


def _recurs(table: Table, index: int, rows: int = SAMPLE_ROWS) -> bool:
    """Whether a row's first words turn up in other rows, as nodes' names do and columns' do not."""
    row = table.row(index)
    words = {cell for cell in row[:2] if cell}
    others = (table.row(other) for other in range(min(len(table), rows)))
    return any(other != row and not words.isdisjoint(other[:2]) for other in others)


def _can_follow_notes(table: Table, index: int) -> bool:
    """Whether the rows above this one can be an export's notes rather than edges."""
    filled = sum(map(bool, table.row(index)))
    above = (table.row(other) for other in range(index))
    return all(sum(map(bool, row)) < filled or filled > 2 for row in above)


def is_header(row: Sequence[str]) -> bool:
    """Whether a row has the usual names of an edge table's columns, or a node table's."""
    names = set(map(plain, row))
    has_points = any(names >= pair for pair in ({"x", "y"}, {"lat", "lon"}, {"id", "label"}))
    return not any(map(is_number, row)) and (has_points or named_ends(row) is not None)


def _heads_numbers(table: Table) -> bool:
    """Whether the first row has no number, though some column below it is made of them."""
    if any(map(is_number, table.row(0))):
        return False
    return any(
        name and (below := table.sample(column, 1)) and 2 * sum(map(is_number, below)) > len(below)
        for column, name in enumerate(table.row(0))
    )


def is_weight_name(name: str) -> bool:
    return plain(name) in ("weight", "cost") or bool(_MEASURE.fullmatch(plain(name)))


def _is_flag(name: str, cells: Sequence[str]) -> bool:
    return plain(name) in FLAGS and all(re.fullmatch(r"-?[012](\.0)?", cell) for cell in cells)


def obvious_weight(source: Source, samples: Mapping[str, Sequence[str]]) -> str | None:
    """Which column or attribute is the weight, given some values of each; None if none can be."""
    for fits in ("weight".__eq__, "cost".__eq__, _MEASURE.fullmatch):
        if candidates := [name for name in samples if fits(plain(name))]:
            break
    else:
        # A column of "$5" or "5 km" counts, so that it is refused rather than passed over.
        # A colour such as #00ff00 does not.
        candidates = [
            name
            for name, cells in samples.items()
            if not _IDENTIFIER.fullmatch(plain(name))
            and not _is_flag(name, cells)
            and 2 * sum(bool(re.match(r"[^\w#]{0,3}\d", cell)) for cell in cells) > len(cells)
        ]
    if len(candidates) > 1:
        raise source.error(
            f"the weight could be any of {listed(candidates)}; name one with weight=, "
            "or give weight=None to count each edge as 1"
        )
    return candidates[0] if candidates else None
