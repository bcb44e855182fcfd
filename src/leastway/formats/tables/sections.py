"""Finds a second table in a file that should hold one list of edges."""

import re
from collections import Counter
from itertools import pairwise

from leastway.formats.tables.columns import is_header, named_ends
from leastway.formats.tables.labels import are_plain_integers
from leastway.formats.tables.table import Table, is_number

_FRACTION = re.compile(r"[-+]?\d+[.,]\d*[1-9]\d*+")
_TWO_TABLES = "a second table begins here, and one of the two lists nodes"


def check_one_table(table: Table, ends: tuple[int, int]) -> None:
    """Refuse a second header, or a list of nodes above or below the edges."""
    tails, heads = map(table.column, ends)
    # Comments, blank lines and empty rows leave gaps in the lines.
    has_gaps = table.lines[-1] - table.lines[0] >= len(table)
    if not has_gaps and are_plain_integers(heads):
        return
    counts = Counter(tails + heads)
    if (at := _second_header(table, ends, counts)) is not None:
        raise _refusal(table, at, "a second header begins another table", "remove it")

    fractions = {label for label in counts if len(label) < 40 and _FRACTION.fullmatch(label)}
    starts = [at for at, (a, b) in enumerate(pairwise(table.lines), 1) if b - a > 1]
    turn = _turn(heads)
    if fractions and not starts and turn:
        starts = [turn]
    for first, end in pairwise([0, *starts, len(table)]) if starts else ():
        is_declared = first == 0 and named_ends(table.names or ()) is not None
        if not is_declared and _lists_nodes(tails[first:end], heads[first:end], counts, fractions):
            raise _refusal(table, first or end, _TWO_TABLES, "close the gap")
    if turn and _are_listed_apart(tails, heads, turn):
        if turn in starts:
            raise _refusal(table, turn, _TWO_TABLES, "close the gap")
        table.source.warn(
            "the second column changes here between numbers and names, and all rows are read as "
            "edges; if some list nodes, save those apart and name them with positions=",
            table.lines[turn],
        )


def _are_listed_apart(tails: list[str], heads: list[str], turn: int) -> bool:
    """Whether the rows on one side of `turn` list nodes, each once beside a number, and the rows
    on the other side use those nodes as the ends of edges."""
    above, below = slice(turn), slice(turn, None)
    nodes, edges = (above, below) if is_number(heads[0]) else (below, above)
    names = set(tails[nodes])
    return len(names) == len(tails[nodes]) > 1 and len(names & {*tails[edges], *heads[edges]}) > 1


def _turn(heads: list[str]) -> int:
    """The one row at which numbers give way to names, or names to numbers; else 0."""
    if is_number(heads[0]) == is_number(heads[-1]):
        return 0
    kinds = pairwise(map(is_number, heads))
    turns = [at for at, (before, after) in enumerate(kinds, 1) if before != after]
    return turns[0] if len(turns) == 1 else 0


def _refusal(table: Table, row: int, problem: str, joining: str) -> Exception:
    return table.source.error(
        f"{problem}; save the edges alone, and name a table of nodes with positions=, or "
        f"{joining} if all are edges",
        table.lines[row],
    )


def _second_header(table: Table, ends: tuple[int, int], counts: Counter[str]) -> int | None:
    """A row that repeats the header, or has usual names which are no other row's nodes."""
    if table.names is None:
        return None
    for at, (tail, head) in enumerate(zip(*map(table.column, ends), strict=True)):
        if tail == table.names[ends[0]] and table.row(at) == table.names:
            return at
        is_alone = counts[tail] == counts[head] == 1
        follows_gap = table.lines[at] - table.lines[at - 1] > 1
        if is_alone and at and (follows_gap or tail.isalpha()) and is_header(table.row(at)):
            return at
    return None


def _lists_nodes(
    firsts: list[str], seconds: list[str], counts: Counter[str], fractions: set[str]
) -> bool:
    """Whether rows name each node once, beside a coordinate or name that is no node."""
    own = Counter(firsts + seconds)
    has_header = all(counts[top] == 1 and not is_number(top) for top in (firsts[0], seconds[0]))
    firsts, seconds = firsts[has_header:], seconds[has_header:]
    if not firsts or len(set(firsts)) < len(firsts):
        return False
    shared = {label for label in own if counts[label] > own[label]}
    strangers = set(seconds) - shared - set(firsts)
    kinds = all(map(is_number, firsts)), all(map(is_number, seconds))
    if 2 * len(strangers) <= len(set(seconds)) or not (any(kinds) or has_header):
        return False
    if not kinds[0] and any(map(is_number, firsts)):
        return False
    listed = len(shared.intersection(firsts))
    if kinds[1] and listed and fractions and fractions <= strangers:
        return True
    # Among whole numbers alone, a few edges may have this form by chance.
    least = 3 if kinds[0] == kinds[1] else 2
    return least <= listed == len(counts) - len(own) + len(shared)
