"""The ways in which games mark walls and costs in Tiled, which itself has no notion of either.

Only WALL_LAYERS make walls. A mark is no more than a reason to warn.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from leastway.formats.source import shown

WALL_LAYERS = ("collision", "collisions", "wall", "walls", "obstacle", "obstacles", "blocked")

_WALL = re.compile(
    r"colli(sion|de|der|dable)s?|(wall|obstacle|barrier|solid|blocker)s?|block(ed|ing)"
    r"|(im|un|non|not)(pass|walk)able"
)
_OPEN = re.compile(r"(can)?walk(able)?|passable|traversable")
_COST = re.compile(r"(move|movement|terrain|path|walk)?(cost|weight)")
_FALSE = ("false", "0", "no", "none", "")


def layer_mark(layer: Mapping[str, Any]) -> str | None:
    """As `mark`, or else the layer's own cost. A word of the name is enough, as in "Walls 2"."""
    name = str(layer.get("name", ""))
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    if any(map(_WALL.fullmatch, words)) and {"no", "non", "not"}.isdisjoint(words):
        return "a name that suggests walls"
    return mark(layer) or _cost_mark(layer)


def mark(item: Mapping[str, Any]) -> str | None:
    """The name, class or property by which a layer, tile or object seems to be a wall."""
    for key, what in (("name", "name"), ("class", "class"), ("type", "class")):
        if _WALL.fullmatch(_letters(item.get(key))):
            return f"the {what} {shown(item[key])}"
    for name, value in _properties(item):
        is_set, word = str(value).lower() not in _FALSE, _letters(name).removeprefix("is")
        if (_WALL if is_set else _OPEN).fullmatch(word) or _WALL.fullmatch(_letters(value)):
            return f"the property {shown(name)}"
    return None


def tile_mark(tile: Mapping[str, Any]) -> str | None:
    """As `mark`, or else the tile's collision shape or its own cost."""
    shapes = tile.get("objectgroup")
    if isinstance(shapes, dict) and shapes.get("objects"):
        return "a collision shape"
    return mark(tile) or _cost_mark(tile)


def _cost_mark(item: Mapping[str, Any]) -> str | None:
    for name, value in _properties(item):
        if _COST.fullmatch(_letters(name)) and str(value) not in ("1", "1.0"):
            return f"the property {shown(name)}"
    return None


def items_of(content: object) -> list[dict[str, Any]]:
    """The objects in a list. Nothing else can hold a mark, so nothing else is an error."""
    return [item for item in content if isinstance(item, dict)] if isinstance(content, list) else []


def _properties(item: Mapping[str, Any]) -> Iterator[tuple[object, object]]:
    properties = item.get("properties")
    if isinstance(properties, dict):  # JSON before Tiled 1.2
        yield from properties.items()
    yield from ((entry.get("name"), entry.get("value", "")) for entry in items_of(properties))


def _letters(text: object) -> str:
    return re.sub(r"[^a-z]", "", text.lower()) if isinstance(text, str) else ""
