"""The values of one attribute, of whatever types, as a column of `edge_data`."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from numbers import Integral, Number
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LISTS = (list, tuple, set, frozenset, np.ndarray)
_FLAGS = {"true": True, "false": False}
# A leading zero makes a code, such as 007, and not a number.
_NUMBER = re.compile(r"(?i)[-+]?(((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|inf|nan)")
_EXACT = 2**53  # the whole numbers that a float holds


def column_of(values: list[Any], parse: bool = False) -> NDArray[Any] | None:
    """Flags, whole numbers, floats with NaN for none, or else text with "" for none.

    A list becomes its items with semicolons between, as in OpenStreetMap. With `parse`, text is
    what it spells if every value spells a number or a flag. Other objects give no column.
    """
    types = set(map(type, values))
    if types <= {bool, np.bool_}:
        return np.array(values, np.bool_)
    if types <= {float, np.float64, type(None)}:
        return np.array(values, np.float64)
    if types <= {int, np.int64}:
        with suppress(OverflowError):
            return np.array(values, np.int64)
    if types <= {str, type(None)}:
        return _of_texts(values, parse)
    if types == {int, list}:  # OSMnx's ids of ways
        with suppress(ValueError):
            texts = [str(v) if type(v) is int else ";".join(map(str, v)) for v in values]
            return np.fromiter(texts, object, len(texts))
    if not all(map(_is_plain, types)):
        return None
    if any(issubclass(kind, (str, *_LISTS)) or hasattr(kind, "isoformat") for kind in types):
        return _of_texts([v if v is None or type(v) is str else _text(v) for v in values], parse)
    with suppress(OverflowError, TypeError, ValueError):
        if all(issubclass(kind, Integral) for kind in types):
            return np.array([int(value) for value in values], np.int64)
        numbers = np.array([None if _arrays.is_missing(v) else v for v in values], np.float64)
        if not any(
            isinstance(values[at], Integral) for at in np.flatnonzero(abs(numbers) > _EXACT)
        ):
            return numbers
    return np.array([_text(value) for value in values], object)


def commonest(counts: dict[str, int], size: int) -> tuple[list[str], str | None]:
    """The attributes to keep, given how many of `size` edges have each, and what was left out.

    A column has a cell for every edge, so rare attributes without end would fill the memory.
    """
    most = 100 + (1_000_000 + sum(counts.values())) // max(size, 1)
    if not (rare := set(sorted(counts, key=counts.__getitem__)[:-most])):
        return list(counts), None
    problem = f"edge_data leaves out the rarest {len(rare):,} of {len(counts):,} attributes"
    return [name for name in counts if name not in rare], problem


def _is_plain(kind: type) -> bool:
    return (
        issubclass(kind, (str, Number, np.bool_, type(None), *_LISTS))
        or hasattr(kind, "isoformat")
        or kind.__name__ in ("NAType", "Timedelta", "timedelta")
    )


def _text(value: Any) -> str:
    if isinstance(value, _LISTS):
        items = map(str, value.flat if isinstance(value, np.ndarray) else value)
        return ";".join(sorted(items) if isinstance(value, set | frozenset) else items)
    if value is None or _arrays.is_missing(value) or (isinstance(value, float) and value != value):
        return ""
    return hex(value) if isinstance(value, int) and value.bit_length() > 2000 else str(value)


def _of_texts(texts: list[Any], parse: bool) -> NDArray[Any]:
    distinct = {text: text or "" for text in dict.fromkeys(texts)}  # so that equal texts are one
    if parse:
        if (spelled := _spelled(distinct)) is not None:
            return spelled[_places(distinct, texts)]
        distinct = {
            key: _unlisted(text) if text[:1] == "[" else text for key, text in distinct.items()
        }
    return np.fromiter(map(distinct.__getitem__, texts), object, len(texts))


def _places(distinct: dict[Any, str], texts: list[Any]) -> NDArray[np.intp]:
    places = dict(zip(distinct, range(len(distinct)), strict=True))
    return np.fromiter(map(places.__getitem__, texts), np.intp, len(texts))


def _spelled(distinct: dict[Any, str]) -> NDArray[Any] | None:
    """The number or flag that each text spells, if each does."""
    values: list[Any] = []
    for text in distinct.values():
        if not text:
            values.append(None)
        elif len(text) < 100 and _NUMBER.fullmatch(text):
            values.append(int(text) if text.lstrip("+-").isdecimal() else float(text))
        elif (flag := _FLAGS.get(text.lower())) is not None:
            values.append(flag)
        else:
            return None
    return column_of(values) if any(distinct.values()) else None


def _unlisted(text: str) -> str:
    """OSMnx saves a list as Python prints it."""
    if len(text) < 10_000 and "\\" not in text:
        if re.fullmatch(r"\[\d+(, \d+)*\]", text):
            return text[1:-1].replace(", ", ";")
        if re.fullmatch(r"""\[(('[^']*'|"[^"]*"|[\w.-]+)(, |\]$))+""", text):
            with suppress(SyntaxError, ValueError):
                return _text(ast.literal_eval(text))
    return text
