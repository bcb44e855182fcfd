"""How results are spelt in JSON and CSV."""

from __future__ import annotations

import csv
import json
import math
import re
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from numpy.typing import NDArray

_MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|(nov|dec)(ember)?)"
)
# What a spreadsheet would run as a formula, or turn into a truth value, a number or a date.
_NOT_KEPT = re.compile(
    r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20].*|[\t\r\n'].*|true|false"
    r"|\s*\(?[$\u20ac\u00a3]?[.,]?\d[\d\s./:%)-]*(e[+-]?\d+|[ap]m)?"
    rf"|\d+[ /-]?{_MONTH}([ /-]?\d+)?|{_MONTH}[ /-]?\d+",
    re.IGNORECASE | re.DOTALL,
)
_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")  # a spreadsheet keeps 15 digits


def finite(value: Any) -> Any:
    """A number or nested lists of them, with None for infinity, which JSON lacks."""
    if isinstance(value, list):
        return list(map(finite, value))
    return value if value < math.inf else None


def as_json(value: Any) -> str:
    return json.dumps(value, allow_nan=False, default=str) + "\n"


def as_csv(header: Sequence[Any], rows: Iterable[Iterable[Any]]) -> str:
    """Labels in the rows must have passed through `kept_as_text`."""
    written: list[str] = []
    # The writer quotes a label with a carriage return only if its own lines end in one.
    writer = csv.writer(SimpleNamespace(write=written.append), lineterminator="\r\n")
    writer.writerow(header)
    writer.writerows(rows)
    return "".join(f"{row[:-2]}\n" for row in written)


def kept_as_text(label: Any) -> str:
    """The label, behind an apostrophe if a spreadsheet would run it or change it."""
    text = str(label)
    if _PLAIN_INTEGER.fullmatch(text):
        return text
    # Where the list separator is a semicolon or tab, what follows one starts a cell.
    guarded = re.sub(r"([;\t\r\n])(?=[\s\"]*[=+\-@])", r"\1'", text)
    return "'" + guarded if _NOT_KEPT.fullmatch(text) else guarded


def cell_columns(cells: NDArray[Any]) -> dict[str, list[Any]]:
    axes = ("row", "col") if cells.shape[1] == 2 else ("x", "y", "z")
    return dict(zip(axes, cells.T.tolist(), strict=True))


def encoded(text: str, is_csv: bool) -> bytes:
    # Excel takes a CSV for UTF-8 only if it starts with a byte order mark.
    needs_mark = is_csv and not text.isascii()
    return text.encode("utf-8-sig" if needs_mark else "utf-8", "backslashreplace")
