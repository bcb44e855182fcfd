"""A table of numbers with perhaps a header and an index, read a row at a time to spare memory."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from leastway.formats.source import Source, shown
from leastway.formats.tables.comments import filled_width, warn_of_comments
from leastway.formats.tables.numbers import Locate, as_numbers, decimal_mark, is_number
from leastway.formats.tables.rows import Rows
from leastway.formats.tables.table import Table, plain

if TYPE_CHECKING:
    from numpy.typing import NDArray

# What R, pandas and spreadsheets write in place of a number, in lower case.
WORDS = {"na": "nan", "<na>": "nan", "true": "1", "false": "0"}


@dataclass(frozen=True)
class Layout:
    """Where the numbers lie. `head` has their first rows, and any header as its names."""

    head: Table
    after_line: int = 0  # that of the header, or the last of a title
    index: int | None = None  # the column that labels the rows

    @property
    def left(self) -> int:
        return 0 if self.index is None else self.index + 1

    @property
    def across(self) -> list[str]:
        """The labels of the columns."""
        names = self.head.names or []
        return names[self.left : filled_width(names)]


@dataclass(frozen=True)
class Sheet:
    numbers: NDArray[np.float64]  # NaN where a cell is empty or holds a letter
    is_empty: NDArray[np.bool_]
    lines: list[int]
    down: list[str]  # the labels of the rows, if there is an index
    letters: dict[tuple[int, int], str]


def with_labels(head: Table) -> Layout:
    """The layout in which the first row is a header and the first column an index."""
    left, right = head.used_span()
    table = head.with_header(0)
    top = head.row(0)
    if top[left] and not top[right]:  # R's write.table leaves out the corner
        table = replace(table, names=[*top[:left], "", *top[left:-1]])
    return Layout(table, head.lines[0], left)


def counts_up(cells: Sequence[str]) -> bool:
    """Whether the cells number rows or columns, from 0 or 1."""
    return any(all(cell == str(n) for n, cell in enumerate(cells, first)) for first in (0, 1))


def are_labels(cells: Sequence[str]) -> bool:
    """Whether the cells could be an index: different words, or numbers in order."""
    if all(re.fullmatch(r"-?\d{1,18}", cell) for cell in cells):
        return all(first < second for first, second in pairwise(map(int, cells)))
    return len(set(cells)) == len(cells) and not any(map(is_cell, cells))


def is_cell(cell: str) -> bool:
    return is_number(cell) or cell.lower() in WORDS


def read_sheet(
    layout: Layout, decimal: str | None, letters: str, words: Mapping[str, str], advice: str
) -> Sheet:
    """`letters` may stand among the numbers, and `words` stand for numbers."""
    head, source = layout.head, layout.head.source
    groups = ((cells, locate) for _, _, cells, locate in body_rows(layout))
    decimal = decimal_mark(source, groups, head.delimiter, decimal)

    width = head.width - layout.left
    numbers, is_empty, down = array("d"), bytearray(), []
    lines: list[int] = []
    found: dict[tuple[int, int], str] = {}
    given, shortest = 0, (width, 0)
    marks = set(letters)
    stand_ins = dict.fromkeys(["", *marks], "nan") | {
        case(word): value for word, value in words.items() for case in (str, str.upper, str.title)
    }
    for line, label, cells, locate in body_rows(layout):
        if any(cells[width:]):
            raise _ragged(source, filled_width(cells), "the first have", width, line)
        if label or any(cells):
            shortest = min(shortest, (len(cells), line))
        given += len(cells)
        source.check_filling(len(numbers), given, head.lines[0])
        cells = cells[:width] + [""] * (width - len(cells))
        is_empty += bytes(not cell for cell in cells) if "" in cells else bytes(width)
        if not stand_ins.keys().isdisjoint(cells):
            found |= {(len(lines), c): cell for c, cell in enumerate(cells) if cell in marks}
            cells = [stand_ins.get(cell, cell) for cell in cells]
        numbers.fromlist(as_numbers(source, cells, decimal, locate, advice))
        lines.append(line)
        down.append(label)

    shape = len(lines), width
    mask = np.frombuffer(is_empty, np.bool_).reshape(shape)
    needed = max([len(layout.across), *np.flatnonzero(~mask.all(axis=0))[-1:] + 1])
    if shortest[0] < needed:
        raise _ragged(source, shortest[0], "the longest has", needed, shortest[1])
    # A column that some rows lack is no part of the table, nor is one beyond an index's header.
    kept = slice(shortest[0] if layout.index is None else needed)
    values = np.frombuffer(numbers).reshape(shape)
    return Sheet(values[:, kept], mask[:, kept], lines, down, found)


def body_rows(layout: Layout) -> Iterator[tuple[int, str, list[str], Locate]]:
    """Each row below the header: its line, its label, its other cells, and how to name those."""
    head, left = layout.head, layout.left
    source, width = head.source, head.used_columns()[-1] + 1
    across, unsure = set(layout.across), []
    is_numbered = layout.index is not None and head.row(0)[layout.index].isdigit()
    # A line of blanks is a row only if it has a row's length, and a program may have written it.
    full = range(width, head.width + 1) if head.delimiter != " " or "." in head.cells[-1] else ()

    def locate(line: int, cells: list[str], index: int) -> tuple[str, int]:
        column = left + index
        return head.describe_cell(cells[column] if column < len(cells) else "", column), line

    for line, cells, is_comment in Rows(source, head.delimiter):
        if line <= layout.after_line:
            continue
        if is_comment and cells[0] not in across:
            # np.savetxt writes a header as a comment above the first row.
            may_be_row = line > head.lines[0] or len(cells[0]) == 1
            if may_be_row and cells[0][1:2] in " " and filled_width(cells) == width:
                unsure += [line] * all(is_cell(cell) or cell in "#" for cell in cells[1:])
            continue
        if not any(cells) and (left or (head.delimiter.isspace() and len(cells) not in full)):
            continue
        label = "" if layout.index is None else "".join(cells[layout.index : left])
        is_header = head.names and cells[:width] == head.names[:width] and not is_number(cells[0])
        if is_header or plain(label) == "total" or (is_numbered and label and not is_number(label)):
            problem = f"the row that begins {shown(cells[:3])[1:-1]} is no part of the table above"
            raise source.error(f"{problem}; remove it, and save one table in a file", line)
        if any(cells[: max(left - 1, 0)]):
            raise source.error("the row begins to the left of the index", line)
        yield line, label, cells[left:], partial(locate, line, cells)
    warn_of_comments(source, unsure, "left out as a comment")


def _ragged(source: Source, count: int, others: str, width: int, line: int) -> Exception:
    return source.error(f"the row has {count} cells, but {others} {width}", line)
