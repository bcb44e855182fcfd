"""Node labels from text: integers if every one of them is, and otherwise the text itself."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from decimal import Decimal

# R writes 100000 as 1e+05 and pandas may write 100000.0, but 007 is a name.
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,37})(\.0+)?|-?[0-9](\.[0-9]{1,30})?[eE]\+[0-2]?[0-9]")
_PLAIN = re.compile(r"0|-?[1-9][0-9]{0,37}")
_GROUPED = re.compile("[1-9][0-9]{0,2}([\u00a0\u202f][0-9]{3}){1,12}")  # by no-break spaces


def whole_number(text: str) -> int | None:
    if _PLAIN.fullmatch(text):
        return int(text)
    if _GROUPED.fullmatch(text):
        return int("".join(text.split()))
    if _WHOLE.fullmatch(text) and (value := Decimal(text)) == int(value):
        return int(value)
    return None


def are_plain_integers(texts: Iterable[str]) -> bool:
    """Whether all are digits alone and fit 64 bits, so that they need no table of labels."""
    return bool(re.fullmatch(r"(?:(?:0|[1-9][0-9]{0,17})\0)*+", "\0".join(texts) + "\0"))


def was_rounded(text: str) -> bool:
    """Whether this is a long id as a spreadsheet shortens it: 1.23457E+11."""
    return bool(re.fullmatch(r"[1-9]\.[0-9]{1,5}E\+[12][0-9]", text))


def as_text(text: str) -> str:
    """One spelling for letters that look the same: macOS stores é as e and an accent."""
    return unicodedata.normalize("NFC", text)


def labels_of(texts: Iterable[str]) -> dict[str, Hashable]:
    """The label for each of the distinct texts, in order of first appearance."""
    distinct = dict.fromkeys(texts)
    labels: dict[str, Hashable] = {}
    for text in distinct:
        if (number := whole_number(text)) is None:
            return {text: as_text(text) for text in distinct}
        labels[text] = number
    return labels


def distinct_labels_of(texts: Iterable[str]) -> dict[str, Hashable]:
    """As `labels_of`, for files that spell each node one way: 1 and 1.0 stay two, as text."""
    labels = labels_of(texts)
    if len(set(labels.values())) < len(set(map(as_text, labels))):
        return {text: as_text(text) for text in labels}
    return labels
