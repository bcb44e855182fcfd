"""Splits delimited text into rows, one at a time."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from leastway.errors import InputError
from leastway.formats.source import Source

COMMENT = re.compile(r"[#%]+( |$)")
_DELIMITERS = "\t;|, "  # of two that fit equally well, the earlier is taken: 1,5;2,5


class Rows:
    """Gives each row's line, its cells, and whether it begins as a comment does.

    Blank lines are left out, but not rows of empty cells.
    """

    def __init__(self, source: Source, delimiter: str | None = None) -> None:
        if delimiter is not None and (
            not isinstance(delimiter, str) or len(delimiter) != 1 or delimiter in '"\r\n'
        ):
            raise InputError(f"delimiter must be one character, not {delimiter!r}")
        self.source = source
        # Excel takes a first line such as sep=; to declare the delimiter.
        self._declared = re.match(r'"?sep=(.)"?\n', source.beginning, re.IGNORECASE)
        if delimiter is None and self._declared:
            delimiter = self._declared[1]
        if delimiter is None:
            sample = self._sample(comments=False) or self._sample(comments=True)
            delimiter = max(_DELIMITERS, key=lambda choice: _fit(sample, choice))
        self.delimiter = delimiter

    def __iter__(self) -> Iterator[tuple[int, list[str], bool]]:
        delimiter, lines = self.delimiter, self._lines()
        held: list[str] = []

        def feed() -> Iterator[str]:
            """The line at hand, and then any that its last quoted cell runs on to."""
            while line := held.pop() if held else next(lines, (0, ""))[1]:
                yield line

        reader = _reader(feed(), delimiter)
        for number, line in lines:
            if not (text := line.strip()):
                if delimiter in line:
                    yield number, [""] * (line.count(delimiter) + 1), False
                continue
            is_comment = line[0] in "#%" and bool(COMMENT.match(line))
            if "\0" in line:
                problem = "there is a NUL character; if this is UTF-16, give encoding="
                raise self.source.error(problem, number)
            if '"' in line and is_comment:
                cells = self._quoted(_reader([line], delimiter), number)
            elif '"' in line:
                held.append(line)
                cells = self._quoted(reader, number)
            elif delimiter == " ":
                cells = list(filter(None, text.replace("\t", " ").split(" ")))
            elif " " not in text and text.isprintable() and delimiter.isprintable():
                yield number, text.split(delimiter), is_comment  # there is nothing to strip
                continue
            else:
                cells = line.split(delimiter)
            yield number, list(map(str.strip, cells)), is_comment

    def _lines(self) -> Iterator[tuple[int, str]]:
        lines = enumerate(self.source.stream(), 1)
        if self._declared:
            next(number for number, line in lines if line.strip())
        return lines

    def _sample(self, comments: bool) -> list[str]:
        lines = (line for _, line in self._lines() if line.strip())
        return list(islice((line for line in lines if comments or not COMMENT.match(line)), 50))

    def _quoted(self, reader: Iterator[list[str]], number: int) -> list[str]:
        try:
            cells = next(reader)
        except csv.Error as error:
            raise self.source.error(f"the row cannot be read: {error}", number) from None
        if self.delimiter in "".join(cells).partition("\n")[2]:
            raise self.source.error("a quotation mark is opened and not closed", number)
        return cells


def _reader(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":  # columns lined up with blanks may mix tabs with spaces
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _fit(sample: list[str], delimiter: str) -> float:
    """How many of the lines the delimiter splits into the same number of columns."""
    try:
        counts = Counter(len(row) for row in _reader(sample, delimiter) if len(row) > 1)
    except csv.Error:
        return 0
    fit = max(counts.values(), default=0)
    # Spaces also stand inside names and after commas, so they must fit far better to be taken.
    return fit / 2 if delimiter == " " else fit
