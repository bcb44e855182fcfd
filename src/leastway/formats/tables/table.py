"""Delimited text as spreadsheets save it, for edge tables, lists of points and matrices' heads."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from leastway._geometry.axes import plain as plain
from leastway.errors import TooLargeError
from leastway.formats.source import Source, counted, listed, shown
from leastway.formats.tables.comments import rows_among
from leastway.formats.tables.numbers import as_numbers, decimal_mark
from leastway.formats.tables.numbers import is_number as is_number
from leastway.formats.tables.rows import Rows

if TYPE_CHECKING:
    from numpy.typing import NDArray

SAMPLE_ROWS = 200
MOST_NOTES = 20  # rows above a header
MAX_COLUMNS = 100_000  # where each heading is matched against many patterns
_SAMPLE_CELLS = 20_000


@dataclass(frozen=True)
class Table:
    """The rows that hold anything. `cells` has them end to end, each filled out to `width`."""

    source: Source
    cells: list[str]
    width: int
    delimiter: str
    lines: list[int]
    last_comment: list[str]  # the one above the first row, where some programs put the header
    names: list[str] | None = None

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        return self.cells[index * self.width : (index + 1) * self.width]

    def column(self, index: int) -> list[str]:
        return self.cells[index :: self.width]

    def sample(self, column: int, first_row: int = 0) -> list[str]:
        """The first cells of a column that are not empty."""
        places = range(first_row * self.width + column, len(self.cells), self.width)
        return list(islice(filter(None, map(self.cells.__getitem__, places)), SAMPLE_ROWS))

    def used_columns(self) -> list[int]:
        """The columns that have a name or a value."""
        names = self.names or [""] * self.width
        return [c for c in range(self.width) if names[c] or self.sample(c)]

    def used_span(self) -> tuple[int, int]:
        """The first and the last of `used_columns`."""
        used = self.used_columns()
        return used[0], used[-1]

    def check_width(self) -> None:
        if self.width > MAX_COLUMNS:
            raise TooLargeError(f"{self.width:,} columns is over the limit of {MAX_COLUMNS:,}")

    def from_row(self, index: int) -> Table:
        if index >= len(self):
            raise self.source.error("the table has no rows below this line", self.lines[-1])
        return replace(self, cells=self.cells[index * self.width :], lines=self.lines[index:])

    def without_title(self) -> Table:
        """Drop the lines of prose above a table of several columns."""
        for index in range(min(len(self), MOST_NOTES)):
            filled = [cell for cell in self.row(index) if cell]
            if len(filled) > 1:
                return self._below_notes(index, index) if index else self
            if is_number(filled[0]):
                break
        return self

    def with_header(self, index: int) -> Table:
        """Take the column names from a row, and drop the notes above it."""
        return replace(self._below_notes(index, index + 1), names=self.row(index))

    def _below_notes(self, notes: int, first_row: int) -> Table:
        """The table from a row on. Notes that look like its rows are not dropped in silence."""
        body = self.from_row(first_row)
        if not notes:
            return body
        columns = body.used_columns()
        numeric = [all(map(is_number, body.sample(column))) for column in columns]
        labels = {cell for column in columns[:3] for cell in body.column(column)}

        def fits(cells: list[str]) -> bool:
            return any(numeric) and list(map(is_number, cells)) == numeric

        titles = []
        for index in range(notes):
            cells = [cell for cell in self.row(index) if cell]
            if len(cells) > 1 and (cells[0] in labels or fits(cells)):
                raise self.source.error(
                    f"this header stands below data, on line {self.lines[index]}; "
                    "save each table in a file of its own, with its header first",
                    self.lines[notes],
                )
            words = re.split(r"[,;|\s]+", cells[0])
            if cells[0] in labels or (fits(words) and not labels.isdisjoint(words[:2])):
                titles.append((cells[0], self.lines[index]))
        if titles:
            self.source.warn(
                f"{shown(titles[0][0])} is left out as a title, though it may be data "
                f"({counted(len(titles), 'such line')}); give a row all its cells, between "
                f"{self.delimiter!r}, or begin a title with '# '",
                titles[0][1],
            )
        return body

    def find_column(self, option: str, wanted: object) -> int:
        """The column that an option names, by its header or its position from 0."""
        names = self.names or []
        if isinstance(wanted, str):
            found = [c for c, name in enumerate(names) if name == wanted]
            found = found or [c for c, name in enumerate(names) if plain(name) == plain(wanted)]
            if len(found) == 1:
                return found[0]
            if found:
                raise self.source.error(f"{option}={wanted!r} fits the columns {listed(found)}")
        if re.fullmatch(r"\d{1,9}", str(wanted)) and int(str(wanted)) < self.width:
            return int(str(wanted))
        raise self.source.error(f"{option}={wanted!r} is not a column; {self.describe_columns()}")

    def describe_columns(self) -> str:
        if self.names is None:
            return f"there is no header, and the columns are numbered 0 to {self.width - 1}"
        return f"the columns are {listed([name for name in self.names if name])}"

    def column_name(self, column: int) -> str:
        return (
            f"column {shown(self.names[column] if self.names and self.names[column] else column)}"
        )

    def describe_cell(self, cell: str, column: int) -> str:
        return f"{shown(cell) if cell else 'the empty cell'} in {self.column_name(column)}"

    def numbers(
        self,
        columns: Sequence[int],
        decimal: str | None = None,
        advice: str = "",
        has_option: bool = False,
    ) -> NDArray[np.float64]:
        """Those columns as an array of numbers, one row for each row of the table.

        `has_option` says whether the user can give decimal=.
        """
        cells = [cell for column in columns for cell in self.column(column)]

        def locate(index: int) -> tuple[str, int]:
            column, row = divmod(index, len(self))
            return self.describe_cell(cells[index], columns[column]), self.lines[row]

        decimal = decimal_mark(self.source, [(cells, locate)], self.delimiter, decimal, has_option)
        values = as_numbers(self.source, cells, decimal, locate, advice)
        return np.array(values, np.float64).reshape(len(columns), -1).T


def read_table(
    source: Source,
    delimiter: str | None = None,
    limit: int | None = None,
    labels: Container[object] = (),
) -> Table:
    """The file's rows, without empty ones and comments.

    With a `limit`, only that many are read, or fewer if they are long. A row that begins with one
    of the `labels` is no comment.
    """
    rows = Rows(source, delimiter)
    cells: list[str] = []
    lines: list[int] = []
    widths: list[int] = []
    comments: dict[int, list[str]] = {}
    for line, row, is_comment in rows:
        if is_comment:
            comments[line] = row
        elif any(row):
            cells += row
            lines.append(line)
            widths.append(len(row))
            if limit and len(lines) >= (limit if len(cells) < _SAMPLE_CELLS else MOST_NOTES + 5):
                break

    rest = iter(cells)
    given = (list(islice(rest, n)) for n in widths)
    sample = list(islice(given, SAMPLE_ROWS))
    if more := rows_among(rows, comments, sample, cells, labels, warns=limit is None):
        by_line = dict(zip(lines, chain(sample, given), strict=True)) | more
        lines = sorted(by_line)
        cells = [cell for line in lines for cell in by_line[line]]
        widths = [len(by_line[line]) for line in lines]
    if not lines:
        raise source.error("the table has no rows")

    width = max(widths)
    source.check_filling(width * len(lines), len(cells), lines[widths.index(width)])
    if min(widths) < width:
        rest = iter(cells)
        cells = [cell for n in widths for cell in (*islice(rest, n), *[""] * (width - n))]
    above = [row for line, row in comments.items() if line < lines[0]]
    comment = [above[-1][0].lstrip("#% "), *above[-1][1:]] if above else []
    return Table(source, cells, width, rows.delimiter, lines, comment[rows.delimiter == " " :])
