"""What the graph readers share: checks on weights, and positions from a table of nodes."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.points import spare_columns
from leastway.formats.points import read_positions
from leastway.formats.source import Source, listed

if TYPE_CHECKING:
    from numpy.typing import NDArray


def chosen_weight(source: Source, weight: object, attributes: Sequence[str]) -> str | None:
    """The user's weight=, which must be None or one of the edges' attributes."""
    if weight is None or (isinstance(weight, str) and weight in attributes):
        return weight
    there = listed(attributes) or "none"
    raise source.error(f"no edge has the attribute {weight!r}; the attributes are {there}")


def check_weights(source: Source, weights: NDArray[Any], line_of: Callable[[int], int]) -> None:
    if len(bad := np.flatnonzero(~(weights >= 0))):
        problem = f"the weight is {weights[bad[0]]:g}, but weights must be 0 or more"
        raise source.error(problem, line_of(int(bad[0])))


def with_positions(rules: dict[str, Any], labels: Collection[Hashable]) -> dict[str, Any]:
    """The graph's keywords, with positions= read in if it names a file."""
    positions = rules.get("positions")
    if isinstance(positions, str | os.PathLike):
        return rules | {"positions": read_positions(positions, labels)}
    if type(positions) in (list, tuple, np.ndarray) and np.iterable(positions):
        if spare_columns(next(iter(positions), None)):
            return rules  # records, which may say whose each is
        # Row i is the node i, as for any Graph, whatever order the file lists the nodes in.
        return rules | {"positions": dict(enumerate(positions))}
    return rules
