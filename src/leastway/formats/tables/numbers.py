"""Numbers as people write them: with either decimal mark, and perhaps with grouped thousands."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from leastway import _checks
from leastway.formats.source import Source

# Describes the cell at an index, and gives its line.
Locate = Callable[[int], tuple[str, int]]

_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([,'\s]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.'\s]\d{3})+(,\d*)?"),
}
_TWO_WAYS = r"[-+]?[1-9]\d{0,2}[.,]\d{3}$"
# These patterns search a column's cells, joined by line feeds.
_TELLING = re.compile(rf"^(?!{_TWO_WAYS})[^.,\n]*+[.,].*", re.MULTILINE)
_SIGNS = {
    name: re.compile(pattern, re.MULTILINE)
    for name, pattern in {
        "comma": r"^[-+]?[1-9]\d{0,2},\d{3}$",
        "point": r"^[-+]?[1-9]\d{0,2}\.\d{3}$",
        "spare zero": r"^[-+]?[1-9]\d{0,2}\.\d\d0$",
        "short": r"^\d{1,3}$",
        "ungrouped": r"^\d{4,}$",
    }.items()
}


def is_number(cell: str) -> bool:
    """Whether the cell reads as a number with either decimal mark."""
    return number(cell, ".") is not None or number(cell, ",") is not None


def number(cell: str, decimal: str) -> float | None:
    if _GROUPED[decimal].fullmatch(cell):
        cell = re.sub(rf"[^-\d{decimal}]", "", cell)
    elif decimal == "," and "." in cell:
        return None
    try:
        return float(cell.replace(decimal, "."))
    except ValueError:
        return None


def as_numbers(
    source: Source, cells: Sequence[str], decimal: str, locate: Locate, advice: str = ""
) -> list[float]:
    with suppress(ValueError):
        if decimal == ".":
            return list(map(float, cells))
        if "." not in "".join(cells):
            return [float(cell.replace(",", ".")) for cell in cells]
    values = []
    for index, cell in enumerate(cells):
        if (value := number(cell, decimal)) is None:
            what, line = locate(index)
            mark = f" with the decimal mark {decimal!r}" if is_number(cell) else advice
            raise source.error(f"{what} is not a number{mark}", line)
        values.append(value)
    return values


def decimal_mark(
    source: Source,
    groups: Iterable[tuple[Sequence[str], Locate]],
    delimiter: str,
    given: str | None,
    has_option: bool = True,
) -> str:
    """The mark that is given, or that of the first cell that reads only one way, as 1,5 does.

    `has_option` says whether the user can give decimal=. If not, most doubts are only warnings.
    """
    if given is not None:
        return _checks.choice(given, "decimal", (".", ","))
    seen: dict[str, tuple[str, int]] = {}
    for cells, locate in groups:
        text = "\n".join(cells)
        has_marks = "." in text or "," in text
        for match in _TELLING.finditer(text) if has_marks else ():
            with_point, with_comma = number(match[0], "."), number(match[0], ",")
            if (with_point is None) != (with_comma is None):
                return "," if with_point is None else "."
        for name in _SIGNS if has_marks else ("short", "ungrouped"):
            if name not in seen and (found := _SIGNS[name].search(text)):
                seen[name] = locate(min(text.count("\n", 0, found.start()), len(cells) - 1))

    remedy = "give decimal=',' or decimal='.'" if has_option else "write it without grouping"
    # Beside 950, 1.200 may be twelve hundred, as it is in the countries that use semicolons.
    doubtful = seen.get("comma")
    if delimiter == ";" and seen.keys() & {"short", "ungrouped"}:
        doubtful = doubtful or seen.get("point")
    elif doubtful is None and "short" in seen and "ungrouped" not in seen:
        # Programs write 1.125 beside 950, mostly between commas or spaces, but not 1.200.
        doubtful = seen.get("point" if has_option and delimiter not in ", " else "spare zero")
        if doubtful and (delimiter == "," or not has_option):
            problem = f"{doubtful[0]} can be read two ways, and is taken for a decimal"
            source.warn(f"{problem}; {remedy}", doubtful[1])
            return "."
    if doubtful:
        raise source.error(f"{doubtful[0]} can be read two ways; {remedy}", doubtful[1])
    return "."
