"""Turns rows of characters into a grid, for Moving AI and plain text maps."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from leastway.errors import InputTypeError
from leastway.formats.source import Source, listed
from leastway.grid import Grid


def grid_of_symbols(
    source: Source,
    rows: Sequence[tuple[int, str]],
    free: str,
    walls: str,
    legend: Mapping[Any, float] | None,
    rules: Mapping[str, Any],
) -> Grid:
    """`rows` are numbered lines of one length. `legend` adds symbols, or reprices them."""
    costs = dict.fromkeys(free, 1.0) | dict.fromkeys(walls, math.inf)
    if legend is not None:
        if not isinstance(legend, Mapping) or any(len(str(symbol)) != 1 for symbol in legend):
            raise InputTypeError(f"legend must map single characters to costs, not {legend!r}")
        costs |= {str(symbol): cost for symbol, cost in legend.items()}

    known = dict.fromkeys(map(ord, costs))
    for line, row in rows:
        if unknown := row.translate(known):
            raise source.error(
                f"{unknown[0]!r} in column {row.index(unknown[0])} is not one of "
                f"{listed(list(costs))}; give its cost with legend=",
                line,
            )

    if legend is not None:
        return Grid(tiles=[row for _, row in rows], legend=costs, **rules)
    is_wall = bytes(chr(code) in walls for code in range(256))
    cells = "".join(row for _, row in rows).encode("ascii").translate(is_wall)
    return Grid(walls=np.frombuffer(cells, np.bool_).reshape(len(rows), -1), **rules)
