"""Finds the columns of a table that hold its points, and those that name them, by their names."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from leastway._checks import brief
from leastway.errors import InputError

NODE_NAMES = ("node", "nodeid", "nodes", "vertex", "osmid")
ID_NAMES = ("id", "label", "name")
_DEGREES = (("longitude", "long", "lon", "lng"), ("latitude", "lat"))
_PLANE = (("x", "easting", "east"), ("y", "northing", "north"))
_CELL = (("row", "r"), ("col", "column", "c"))
_CELL_3D = ((("x",), ("y",), ("z",)), (("layer", "level", "floor"), *_CELL))
# As words of their own: stop_id, stopId and GEOID20, but not grid or valid.
_ENDINGS = (
    re.compile(r"((?i:[\W_](id|code|key)|^(geo|object|[fg])id|zipcode|postcode)|Id|ID|Code)\d*$"),
    re.compile(r"(?i)(name|label)$"),
)


class Axes(NamedTuple):
    """The columns of x and y, and whether they are called longitude and latitude."""

    columns: list[int]
    geographic: bool


def plain(name: str) -> str:
    """A column's name without its letter case, punctuation or bracketed unit."""
    return re.sub(r"[(\[].*|[\W_]", "", name.casefold())


def named(names: Sequence[str], choices: Sequence[str]) -> int | None:
    return next((column for column, name in enumerate(names) if plain(name) in choices), None)


def cell_columns(names: Sequence[str], ndim: int) -> list[int] | None:
    forms = [_CELL] if ndim == 2 else _CELL_3D
    return next(filter(None, (_all_named(names, axes) for axes in forms)), None)


def world_columns(names: Sequence[str], remedy: str, degrees_first: bool = True) -> Axes | None:
    """Columns with the bare names, or else a pair such as stop_lon and stop_lat. `remedy` says
    how to choose among several pairs."""
    forms = [(_DEGREES, True), (_PLANE, False)][:: 1 if degrees_first else -1]
    for axes, geographic in forms:
        if columns := _all_named(names, axes):
            return Axes(columns, geographic)
    for axes, geographic in forms:
        xs, ys = (_by_stem(names, words) for words in axes)
        pairs = sorted({(xs[stem], ys[stem]) for stem in xs.keys() & ys.keys()})
        if len(pairs) > 1:
            choices = ", or ".join(f"{brief(names[x])} and {brief(names[y])}" for x, y in pairs[:4])
            raise InputError(f"the points could be in the columns {choices}; {remedy}")
        if pairs:
            return Axes(list(pairs[0]), geographic)
    return None


def is_axis(name: str) -> bool:
    return any(plain(name) in words for words in (*_DEGREES, *_PLANE, *_CELL, ("z",)))


def is_misplaced(names: Sequence[str]) -> bool:
    """Whether the first of the columns is named as a y, or the second as an x."""
    return any(
        plain(name) in (*_DEGREES[axis], *_PLANE[axis])
        for name, axis in zip(names, (1, 0), strict=False)
    )


def height_column(names: Sequence[str], axes: Axes) -> int | None:
    """The z that goes with these columns: pos_z beside pos_x."""
    x = axes.columns[0]
    stems = (stem for stem, column in _by_stem(names, _PLANE[0]).items() if column == x)
    heights = _by_stem(names, ("z",))
    return next((heights[stem] for stem in stems if stem in heights), named(names, ("z",)))


def id_columns(names: Sequence[str]) -> list[int]:
    """The columns whose names say that they tell rows apart, the likeliest first."""
    bare = (named(names, (name,)) for name in (*NODE_NAMES, *ID_NAMES))
    longer = (
        column for ending in _ENDINGS for column, name in enumerate(names) if ending.search(name)
    )
    return [column for column in dict.fromkeys([*bare, *longer]) if column is not None]


def node_column(
    names: Sequence[str], spare: Sequence[int], has_all_nodes: Callable[[int], bool]
) -> int | None:
    """Which of the `spare` columns of a table of positions has the nodes. One that is called so
    counts even if it lacks some, so that the caller refuses it."""
    ids = [column for column in id_columns(names) if column in spare]
    bare = [column for column in ids if plain(names[column]) in (*NODE_NAMES, *ID_NAMES)]
    first_named = [column for column in spare if names[column]][:1]
    for column in dict.fromkeys([*bare, *first_named, *ids, *spare[:1]]):
        if has_all_nodes(column):
            return column
    return next((column for column in bare if plain(names[column]) in (*NODE_NAMES, "id")), None)


def _all_named(names: Sequence[str], axes: Sequence[Sequence[str]]) -> list[int] | None:
    columns = [column for choices in axes if (column := named(names, choices)) is not None]
    return columns if len(columns) == len(axes) else None


def _by_stem(names: Sequence[str], words: Sequence[str]) -> dict[tuple[str, str], int]:
    """Each column that has one of the words in its name, by the text before and after that."""
    return {
        (text[: found.start()], text[found.end() :]): column
        for column, text in enumerate(map(plain, names))
        if len(text) < 100
        for found in re.finditer("|".join(words), text)
    }
