"""Which way each line may be travelled, in the spellings that layers have."""

from __future__ import annotations

import re
from collections.abc import Mapping, Set
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays
from leastway._checks import brief, counted
from leastway._geometry.axes import plain
from leastway.errors import InputError, InputTypeError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._maps.graph.lines.table import Table

BOTH, ALONG, AGAINST, NEITHER, _UNKNOWN = range(5)

_WAYS = {
    **dict.fromkeys(("", "no", "n", "false", "f", "0", "0.0", "b", "both", "twoway"), BOTH),
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "ft", "forward", "oneway"), ALONG),
    **dict.fromkeys(("-1", "-1.0", "tf", "backward", "reverse"), AGAINST),
}
_OBVIOUS = re.compile(r"(is)?oneway.*|dirtravel|traveldir(ection)?|trafdir")
_VAGUE = ("dir", "direction")


def ways_of(table: Table, oneway: Any, is_used: NDArray[np.bool_]) -> NDArray[np.int8] | None:
    """A way for each row, or None for an undirected graph."""
    if oneway is None:
        _warn_of_unnamed(table, is_used)
        return None
    if isinstance(oneway, bool | np.bool_):
        return np.full(len(is_used), ALONG, np.int8) if oneway else None
    values = table.column(oneway, "oneway") if isinstance(oneway, str) else oneway
    if isinstance(values, bytes | Mapping | Set) or not _arrays.is_collection(values):
        raise InputTypeError(
            f"oneway is a column's name, a value for each line, or True, not {brief(oneway)}"
        )
    values = _listed(values)
    if len(values) != len(is_used):
        raise InputError(
            f"oneway has {counted(len(values), 'value')} for {counted(len(is_used), 'line')}"
        )
    words, places = _words(values, is_used)
    what = brief(oneway) if isinstance(oneway, str) else "oneway"
    meanings = dict(_WAYS)
    if "b" in words:  # as in Geofabrik's and HERE's layers
        meanings |= {"f": ALONG, "t": AGAINST}
    elif {"f", "t"} & set(words):
        row = int(np.isin(words, ("f", "t"))[places].argmax())
        if str(values[row]).isupper():  # PostgreSQL writes its flags in lower case
            raise InputError(
                f"the {what} of row {row} is {brief(values[row])}, and no row has B, so F and T "
                "may be false and true, or along and against; write no and yes, or FT and TF"
            )
    if {"ft", "tf"} & set(words) and "y" not in words:
        meanings["n"] = NEITHER
    ways = np.array([meanings.get(word, _UNKNOWN) for word in words], np.int8)[places]
    if len(unknown := np.flatnonzero(ways == _UNKNOWN)):
        raise InputError(
            f"the {what} of row {unknown[0]} is {brief(values[unknown[0]])}, which is no direction "
            f"({len(unknown):,} in all); write yes, 1 or FT for along the line, -1 or TF for "
            "against it, and no, 0 or B for both ways"
        )
    if len(shut := np.flatnonzero(ways == NEITHER)):
        warn(
            f"among FT and TF, the {what} N closes a line both ways, as in ArcGIS ({len(shut):,} "
            f"in all, the first in row {shut[0]}); write B if such lines are two-way"
        )
    return ways


def _listed(values: Any) -> list[Any]:
    return _arrays.with_mask(values).tolist() if _arrays.is_array(values) else list(values)


def _words(values: list[Any], is_used: NDArray[np.bool_]) -> tuple[list[str], NDArray[np.intp]]:
    """The different values as `_WAYS` spells them, and the place of each row's among those."""
    texts = np.fromiter(map(str, values), object, len(values))
    texts[~is_used] = ""
    numbers = {text: at for at, text in enumerate(dict.fromkeys(texts))}
    words = [
        ""
        if text in ("None", "nan", "<NA>")
        else re.sub(r"(?<=[a-z])[-_ ]", "", text.strip().lower())
        for text in numbers
    ]
    return words, np.fromiter(map(numbers.__getitem__, texts), np.intp, len(texts))


def _warn_of_unnamed(table: Table, is_used: NDArray[np.bool_]) -> None:
    for name in table.names:
        if _OBVIOUS.fullmatch(plain(name)) or plain(name) in _VAGUE:
            words = set(_words(_listed(table.column(name, "")), is_used)[0])
            if plain(name) in _VAGUE and not words <= _WAYS.keys():
                continue  # such as points of the compass
            if any(_WAYS.get(word) != BOTH for word in words) or {"b", "f"} <= words:
                warn(
                    f"every line leads both ways, though there is a column {brief(name)}; give "
                    f"oneway={brief(name)} to follow it, or oneway=False"
                )
                return
