"""Delimited text as spreadsheets save it, for matrices, edge tables and lists of points."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from leastway import _checks
from leastway.errors import InputError
from leastway.formats.source import Source, listed, shown

if TYPE_CHECKING:
    from numpy.typing import NDArray

SAMPLE_ROWS = 200
_DELIMITERS = "\t;|, "  # of two that fit equally well, the earlier is taken: 1,5;2,5
_COMMENT = re.compile(r"[#%]+( |$)")
_TWO_WAYS = "can be read two ways; give decimal=',' or decimal='.'"
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([,'\s]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.'\s]\d{3})+(,\d*)?"),
}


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
        start = first_row * self.width + column
        return [c for c in self.cells[start : start + SAMPLE_ROWS * self.width : self.width] if c]

    def used_columns(self) -> list[int]:
        """The columns that have a name or a value."""
        names = self.names or [""] * self.width
        return [c for c in range(self.width) if names[c] or self.sample(c) or any(self.column(c))]

    def from_row(self, index: int) -> Table:
        if index >= len(self):
            raise self.source.error("the table has no rows below this line", self.lines[-1])
        return replace(self, cells=self.cells[index * self.width :], lines=self.lines[index:])

    def without_title(self) -> Table:
        """Drop the lines of prose above a table of several columns."""
        for index in range(min(len(self), 20)):
            filled = [cell for cell in self.row(index) if cell]
            if len(filled) > 1:
                return self.from_row(index) if index else self
            if is_number(filled[0]):
                break
        return self

    def with_header(self, index: int) -> Table:
        """Take the column names from a row, and drop what is above it."""
        return replace(self.from_row(index + 1), names=self.row(index))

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

    def numbers(
        self, columns: Sequence[int], decimal: str | None = None, advice: str = ""
    ) -> NDArray[np.float64]:
        """Those columns as an array of numbers, one row for each row of the table."""
        if decimal is not None:
            _checks.choice(decimal, "decimal", (".", ","))
        cells = [cell for column in columns for cell in self.column(column)]

        def refuse(index: int, problem: str) -> Exception:
            column, row = divmod(index, len(self))
            value = shown(cells[index]) if cells[index] else "the empty cell"
            where = self.column_name(columns[column])
            return self.source.error(f"{value} in {where} {problem}", self.lines[row])

        if decimal is None and self.delimiter == ";":
            # Semicolons come from countries that write a thousand and fifty as 1.050.
            pointed = [index for index, cell in enumerate(cells) if "." in cell or "," in cell]
            grouped = (re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", cells[index]) for index in pointed)
            if 0 < len(pointed) < len(cells) and all(grouped):
                raise refuse(pointed[0], _TWO_WAYS)
        return _numbers(cells, decimal, refuse, advice).reshape(len(columns), -1).T


def read_table(source: Source, delimiter: str | None = None, limit: int | None = None) -> Table:
    """The file's first `limit` rows, or all of them, without blank rows and comments."""
    if delimiter is not None and (
        not isinstance(delimiter, str) or len(delimiter) != 1 or delimiter in '"\r\n'
    ):
        raise InputError(f"delimiter must be one character, not {delimiter!r}")
    if (at := source.text.find("\0")) >= 0:
        line = source.text.count("\n", 0, at) + 1
        raise source.error("there is a NUL character; if this is UTF-16, give encoding=", line)

    stream = io.StringIO(source.text)
    declared = re.match(r'"?sep=(.)"?\n', source.text, re.IGNORECASE)  # a line for Excel
    comments: list[str] = []

    def content() -> Iterator[str]:
        """The lines, with comments blanked rather than dropped so that they are still counted."""
        stream.seek(0)
        comments.clear()
        started = False
        for line in stream:
            if line[0] in "#%" and _COMMENT.match(line):
                if not started:
                    comments.append(line.lstrip("#% "))
                line = "\n"
            elif declared and not started and line == declared[0]:
                line = "\n"
            started = started or not line.isspace()
            yield line

    if delimiter is None:
        sample = list(islice((line for line in content() if not line.isspace()), 50))
        delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda d: _fit(sample, d))

    cells: list[str] = []
    lines: list[int] = []
    widths: list[int] = []
    reader = csv.reader(_spaced(content(), delimiter), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if "".join(row).strip():
                cells += row
                lines.append(line)
                widths.append(len(row))
                if len(lines) == limit:
                    break
                if reader.line_num > line and delimiter in "".join(row).partition("\n")[2]:
                    raise source.error("a quotation mark is opened and not closed", line)
            line = reader.line_num + 1
    except csv.Error as error:
        raise source.error(f"the row cannot be read: {error}", line) from None
    if not lines:
        raise source.error("the table has no rows")

    width = max(widths)
    if width * len(lines) > 10 * len(cells) + 100_000:
        raise source.error("the row is far longer than the rest", lines[widths.index(width)])
    cells = list(map(str.strip, cells))
    if min(widths) < width:
        rest = iter(cells)
        cells = [cell for n in widths for cell in (*islice(rest, n), *[""] * (width - n))]
    comment = comments[-1].split(None if delimiter == " " else delimiter) if comments else []
    return Table(source, cells, width, delimiter, lines, [name.strip() for name in comment])


def _spaced(lines: Iterable[str], delimiter: str) -> Iterable[str]:
    """Columns lined up with blanks may mix tabs with spaces."""
    return (line.strip().replace("\t", " ") for line in lines) if delimiter == " " else lines


def _fit(sample: list[str], delimiter: str) -> float:
    """How many of the lines the delimiter splits into the same number of columns."""
    try:
        rows = csv.reader(_spaced(sample, delimiter), delimiter=delimiter, skipinitialspace=True)
        counts = Counter(len(row) for row in rows if len(row) > 1)
    except csv.Error:
        return 0
    fit = max(counts.values(), default=0)
    # Spaces also stand inside names and after commas, so they must fit far better to be taken.
    return fit / 2 if delimiter == " " else fit


def plain(name: str) -> str:
    """A column's name without its letter case, punctuation or bracketed unit."""
    return re.sub(r"[(\[].*|[\W_]", "", name.casefold())


def is_number(cell: str) -> bool:
    """Whether the cell reads as a number with either decimal mark."""
    return _number(cell, ".") is not None or _number(cell, ",") is not None


def _number(cell: str, decimal: str) -> float | None:
    if _GROUPED[decimal].fullmatch(cell):
        cell = re.sub(rf"[^-\d{decimal}]", "", cell)
    elif decimal == "," and "." in cell:
        return None
    try:
        return float(cell.replace(decimal, "."))
    except ValueError:
        return None


def _numbers(
    cells: list[str], decimal: str | None, refuse: Callable[[int, str], Exception], advice: str
) -> NDArray[np.float64]:
    if decimal != ",":
        try:
            return np.fromiter(map(float, cells), np.float64, len(cells))
        except ValueError:
            pass
    if decimal is None:
        # The mark is settled by a cell that reads only one way, as 1,5 and 1.5 do.
        doubtful = None
        for index, cell in enumerate(cells):
            if "," in cell or "." in cell:
                with_point, with_comma = _number(cell, "."), _number(cell, ",")
                if (with_point is None) != (with_comma is None):
                    decimal = "," if with_point is None else "."
                    break
                if doubtful is None and with_point is not None and "," in cell:
                    doubtful = index
        if decimal is None and doubtful is not None:
            raise refuse(doubtful, _TWO_WAYS)
    values = np.empty(len(cells))
    for index, cell in enumerate(cells):
        if (value := _number(cell, decimal or ".")) is None:
            mark = f" with the decimal mark {decimal!r}" if is_number(cell) else advice
            raise refuse(index, f"is not a number{mark}")
        values[index] = value
    return values
