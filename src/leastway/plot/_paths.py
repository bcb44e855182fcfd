"""Turns what `draw` is given into paths: a `Path`, a list of nodes, or several of either."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Set
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._arrays import column_names
from leastway._checks import brief
from leastway._names.cells import CellNames
from leastway._roads.place import Place
from leastway.errors import InputTypeError
from leastway.field import Field
from leastway.path import Path, Status

if TYPE_CHECKING:
    from leastway._names import Names


def listed_paths(names: Names, given: Any) -> list[Path]:
    if isinstance(given, Iterator):
        given = list(given)
    is_one = isinstance(given, Path) or not _is_ordered(given) or column_names(given)
    if is_one or any(_is_node(names, x) for x in given):
        return [_as_path(names, given, "paths")]
    return [_as_path(names, item, f"paths[{at}]") for at, item in enumerate(given)]


def _as_path(names: Names, given: Any, role: str) -> Path:
    if isinstance(given, Path):
        return given
    if not _is_ordered(given):
        hint = "; give a field as field=" if isinstance(given, Field) else ""
        raise InputTypeError(
            f"{role} must be a Path, or a list of cells or nodes in order, not {brief(given)}{hint}"
        )
    if isinstance(given, Iterator):
        given = list(given)
    if isinstance(given, list | tuple) and any(isinstance(node, Place) for node in given):
        return through(list(given))
    return through(names.labels(names.nodes(given, role)))


def through(nodes: Any) -> Path:
    return Path(nodes, math.inf, Status.FOUND, 0, "given")


def _is_node(names: Names, item: Any) -> bool:
    """Whether it was meant as one node and not as a path, even if the map has no such node."""
    if isinstance(item, Path | Field | Iterator):
        return False
    if isinstance(names, CellNames) and np.iterable(item):
        return np.isscalar(next(iter(item), None)) and not hasattr(item, "columns")
    return not np.iterable(item) or names.is_one(item)


def _is_ordered(given: Any) -> bool:
    return np.iterable(given) and not isinstance(given, str | bytes | Set | Mapping | Field)
