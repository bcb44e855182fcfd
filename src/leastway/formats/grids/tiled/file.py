"""Parses maps and tilesets from the Tiled editor, in XML (.tmx, .tsx) or JSON (.tmj, .tsj).

PyTMX and pytiled-parser are not used: both unpack layers without a limit, and both need the
tilesets, which a map of walls does not.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from leastway.formats.grids.tiled.chunks import Chunk
from leastway.formats.grids.tiled.marks import WALL_LAYERS, layer_mark
from leastway.formats.source import Source, shown
from leastway.formats.xmltree import Element, read_xml

_LINE = object()  # the key of an XML element's line, which no JSON file can hold
_LISTS = dict.fromkeys(("layer", "group", "objectgroup", "imagelayer"), "layers")
_LISTS |= {"tileset": "tilesets", "tile": "tiles", "object": "objects"}


@dataclass(frozen=True, eq=False)
class Layer:
    """A layer, with what it inherits from the groups that hold it."""

    names: tuple[str, ...] = ()  # those groups', then its own
    mark: str | None = None  # what suggests that it holds walls or costs
    offset: tuple[float, float] = (0, 0)  # x and y, in pixels
    has_parallax: bool = False
    is_hidden: bool = False
    chunks: list[Chunk] | None = None  # None for a layer of objects or an image
    objects: list[Any] = field(default_factory=list)
    has_image: bool = False

    @property
    def has_wall_name(self) -> bool:
        return any(name.lower() in WALL_LAYERS for name in self.names)

    def __str__(self) -> str:
        return f"layer {shown(self.names[-1])}"


def read_document(source: Source, root: str) -> Any:
    """A map or tileset in the shape that Tiled's JSON has, whichever form the file is in."""
    is_json = source.suffix in (".json", ".tmj", ".tsj")
    if is_json or re.match(rb"(\xef\xbb\xbf)?\s*\{", source.data):
        return source.json()
    return {"layers": [], **_as_json(read_xml(source, root))}


def read_map(source: Source) -> tuple[Mapping[str, Any], list[Layer]]:
    """The map's attributes, and its layers from the bottom up."""
    content = read_document(source, "map")
    if not isinstance(content, dict) or "layers" not in content:
        raise source.error("this file has no layers; for a tileset, load the map that uses it")
    try:
        return content, list(_layers(source, content, Layer()))
    except (AttributeError, KeyError, TypeError) as error:
        raise source.error(f"the layers are not as Tiled saves them: {error!r}") from None


def _as_json(element: Element) -> dict[Any, Any]:
    content: dict[Any, Any] = {**element.attributes, _LINE: element.line}
    lists: dict[str, list[Any]] = {"layers": []} if element.tag == "group" else {}
    if element.tag == "layer":
        lists["chunks"] = []
    for child in element.children:
        if child.tag == "data" and element.tag == "layer":
            content |= {key: child.attributes.get(key) for key in ("encoding", "compression")}
            for part in list(child.all("chunk")) or [child]:
                area = (element if part is child else part).attributes
                tiles = part.text or [tile.attributes.get("gid", "0") for tile in part.all("tile")]
                if tiles:  # an empty layer of an infinite map has no chunks
                    lists["chunks"].append({**area, "data": tiles, _LINE: part.line})
        elif child.tag == "properties":
            lists["properties"] = [item.attributes for item in child.all("property")]
        elif child.tag == "image":
            content["image"] = child.attributes.get("source", "embedded")
            content |= {f"image{side}": child.attributes.get(side) for side in ("width", "height")}
        elif child.tag == "tileoffset" or (child.tag, element.tag) == ("objectgroup", "tile"):
            content[child.tag] = _as_json(child)
        elif child.tag in _LISTS:
            lists.setdefault(_LISTS[child.tag], []).append(_as_json(child))
    return content | lists


def _layers(source: Source, content: Any, group: Layer) -> Iterator[Layer]:
    for item in content["layers"]:
        x, y = (_number(source, item, name, 0) for name in ("offsetx", "offsety"))
        factors = {_number(source, item, name, 1) for name in ("parallaxx", "parallaxy")}
        chunks = None
        if "layers" not in item and ("data" in item or "chunks" in item):
            chunks = [_chunk(source, area, item) for area in item.get("chunks", [item])]
        layer = Layer(
            (*group.names, str(item.get("name", ""))),
            layer_mark(item) or group.mark,
            (group.offset[0] + x, group.offset[1] + y),
            group.has_parallax or factors != {1},
            group.is_hidden or item.get("visible") in (False, "0", "false"),
            chunks,
            list(item.get("objects") or ()),
            bool(item.get("image")),
        )
        yield from _layers(source, item, layer) if "layers" in item else [layer]


def _chunk(source: Source, area: Mapping[Any, Any], layer: Mapping[str, Any]) -> Chunk:
    area, line = {"x": 0, "y": 0, **area}, area.get(_LINE)
    row, col, height, width = (whole(source, area, n, line) for n in ("y", "x", "height", "width"))
    source.check_shape((height, width), line=line)
    encoding, compression = (str(layer.get(n) or "").lower() for n in ("encoding", "compression"))
    return Chunk(row, col, height, width, area["data"], encoding, compression, line)


def whole(source: Source, attributes: Mapping[str, Any], name: str, line: int | None = None) -> int:
    value = attributes.get(name)
    if not re.fullmatch(r"-?\d{1,12}(\.0)?", str(value).strip()):
        raise source.error(f"{name} must be a whole number, not {shown(value)}", line)
    return int(float(str(value)))


def as_number(value: object) -> float:
    """NaN for anything but a number of a size that Tiled could save."""
    try:
        number = float(str(value))
    except ValueError:
        return math.nan
    return number if abs(number) < 1e12 else math.nan


def _number(source: Source, layer: Mapping[Any, Any], name: str, default: float) -> float:
    if math.isnan(number := as_number(default if layer.get(name) in (None, "") else layer[name])):
        raise source.error(f"{name} must be a number, not {shown(layer[name])}", layer.get(_LINE))
    return number
