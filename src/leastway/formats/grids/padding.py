"""Gaps in a map: a spreadsheet's padding, a program's missing values, or the end of one map."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np

from leastway import _checks
from leastway.formats.source import Source, counted

if TYPE_CHECKING:
    from numpy.typing import NDArray

# How likely the file makes it that an empty row or column at its edge is part of the map.
Doubt = Literal["none", "slight", "great"]

IF_WALLS = "give empty='wall' if empty cells are walls"
_ADVICE = f"{IF_WALLS}, or empty='skip' if they are padding"
# For each doubt, what becomes of an empty row or column before the cells, and of one after them.
# Leaving out one before them is riskier, since it renumbers the cells.
_OUTCOMES = {
    "none": ("skip", "skip"),
    "slight": ("warn", "skip"),
    "great": ("refuse", "warn"),
}


def checked_empty(empty: object) -> str | None:
    return (
        None if empty is None else _checks.choice(empty, "empty", ("wall", "skip"), any_case=True)
    )


def without_padding(
    source: Source,
    is_used: tuple[NDArray[np.bool_], NDArray[np.bool_]],
    lines: Sequence[int],
    empty: str | None,
    doubt: Doubt,
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows and the columns that belong to the map, given which of each hold anything."""
    if empty == "wall":
        return np.arange(len(is_used[0])), np.arange(len(is_used[1]))
    rows, columns = map(np.flatnonzero, is_used)
    if not len(rows) or not len(columns):
        raise source.error("the file has no cells")
    if empty == "skip":
        return rows, columns

    left_out = []
    for noun, used, kept in (("row", is_used[0], rows), ("column", is_used[1], columns)):
        for at in np.flatnonzero(~used).tolist():
            is_inside = kept[0] < at < kept[-1]
            outcome = "refuse" if is_inside else _OUTCOMES[doubt][bool(at > kept[-1])]
            line = lines[at if noun == "row" else rows[0]]
            if outcome == "refuse":
                what = "the row" if noun == "row" else f"the empty cell in column {at}"
                problem = "is empty" if noun == "row" else "is one of a whole column"
                raise source.error(f"{what} {problem}; {_ADVICE}", line)
            if outcome == "warn":
                left_out.append((noun, line))
    if left_out:
        nouns = [noun for noun, _ in left_out]
        counts = (counted(nouns.count(noun), f"empty {noun}") for noun in dict.fromkeys(nouns))
        source.warn(
            f"left out at the map's edge: {' and '.join(counts)}; {_ADVICE}", left_out[0][1]
        )
    return rows, columns


def warn_of_blocks(source: Source, lines: Sequence[int], is_titled: bool = False) -> None:
    """Rows in blocks of one height, or each under a comment, may be several maps or layers."""
    starts = np.flatnonzero(np.diff(lines) > 1) + 1
    heights = np.diff([0, *starts, len(lines)])
    if len(starts) and (heights.min() > 1 if is_titled else heights.min() == heights.max() > 2):
        source.warn(
            f"the rows stand in {len(heights)} blocks, which are read as one map; save each map in "
            "a file of its own and layers as .npy, or close the gaps",
            lines[starts[0]],
        )
