"""Parses maps from the Tiled editor, in XML (.tmx) or JSON (.tmj), down to their tile numbers.

PyTMX and pytiled-parser are not used: both unpack layers without a limit, and both need the
tilesets, which a map of walls does not.
"""

from __future__ import annotations

import base64
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.formats.source import Source, shown
from leastway.formats.xmltree import Element, read_xml

if TYPE_CHECKING:
    from numpy.typing import NDArray

TILE_BITS = 0x0FFFFFFF  # the top four bits flip and turn the tile


@dataclass(frozen=True)
class Chunk:
    """A rectangle of a layer's tiles, not yet unpacked."""

    row: int
    col: int
    height: int
    width: int
    data: str | list[Any]
    encoding: str
    compression: str
    line: int | None


@dataclass(frozen=True)
class Layer:
    names: tuple[str, ...]  # the groups that hold it, then its own
    chunks: list[Chunk] | None  # None for a layer of objects or an image


def read_tiled(source: Source) -> tuple[Mapping[str, Any], list[Layer]]:
    """The map's attributes, and its layers from the bottom up."""
    if re.match(rb"(\xef\xbb\xbf)?\s*\{", source.data) or source.suffix in (".json", ".tmj"):
        content = source.json()
        if not isinstance(content, dict) or "layers" not in content:
            raise source.error("this file has no layers; for a tileset, load the map that uses it")
        try:
            return content, list(_json_layers(source, content, ()))
        except (AttributeError, KeyError, TypeError) as error:
            raise source.error(f"the layers are not as Tiled saves them: {error!r}") from None
    root = read_xml(source, "map")
    return root.attributes, list(_xml_layers(source, root, ()))


def whole(source: Source, attributes: Mapping[str, Any], name: str, line: int | None = None) -> int:
    value = attributes.get(name)
    if not re.fullmatch(r"-?\d{1,12}(\.0)?", str(value).strip()):
        raise source.error(f"{name} must be a whole number, not {shown(value)}", line)
    return int(float(str(value)))


def _chunk(
    source: Source, area: Mapping[str, Any], data: Any, how: Mapping[str, Any], line: int | None
) -> Chunk:
    area = {"x": 0, "y": 0, **area}
    row, col, height, width = (whole(source, area, n, line) for n in ("y", "x", "height", "width"))
    source.check_shape((height, width), line=line)
    encoding, compression = (str(how.get(n) or "").lower() for n in ("encoding", "compression"))
    return Chunk(row, col, height, width, data, encoding, compression, line)


def _json_layers(source: Source, group: Any, names: tuple[str, ...]) -> Iterator[Layer]:
    for layer in group["layers"]:
        path = (*names, str(layer.get("name", "")))
        if "layers" in layer:
            yield from _json_layers(source, layer, path)
        elif "data" in layer or "chunks" in layer:
            areas = layer.get("chunks", [layer])
            yield Layer(path, [_chunk(source, area, area["data"], layer, None) for area in areas])
        else:
            yield Layer(path, None)


def _xml_layers(source: Source, group: Element, names: tuple[str, ...]) -> Iterator[Layer]:
    for layer in group.children:
        path = (*names, layer.attributes.get("name", ""))
        if layer.tag == "group":
            yield from _xml_layers(source, layer, path)
        elif layer.tag in ("objectgroup", "imagelayer"):
            yield Layer(path, None)
        elif layer.tag == "layer":
            chunks = []
            for data in layer.all("data"):
                for part in list(data.all("chunk")) or [data]:
                    area = (layer if part is data else part).attributes
                    tiles = part.text or [t.attributes.get("gid", "0") for t in part.all("tile")]
                    if tiles:  # an empty layer of an infinite map has no chunks
                        chunks.append(_chunk(source, area, tiles, data.attributes, part.line))
            yield Layer(path, chunks)


def tiles_of(source: Source, chunk: Chunk) -> NDArray[np.uint32]:
    """The chunk's global tile ids; 0 is an empty cell."""
    count = chunk.height * chunk.width
    try:
        if isinstance(chunk.data, str) and chunk.encoding == "base64":
            tiles = np.frombuffer(_unpacked(chunk, base64.b64decode(chunk.data), 4 * count), "<u4")
        else:
            items = chunk.data.split(",") if isinstance(chunk.data, str) else chunk.data
            tiles = np.array(items, np.int64)
            if tiles.ndim != 1 or ((tiles < 0) | (tiles >= 1 << 32)).any():
                raise ValueError("a tile id is not from 0 to 4294967295")
    except (ValueError, TypeError, OverflowError, zlib.error) as error:
        problem = f"a layer's tiles cannot be read: {str(error)[:200]}"
        raise source.error(problem, chunk.line) from None
    if len(tiles) != count:
        problem = f"a layer of {chunk.width} x {chunk.height} has {len(tiles):,} tiles"
        raise source.error(problem, chunk.line)
    return (tiles & TILE_BITS).astype(np.uint32, copy=False).reshape(chunk.height, chunk.width)


def _unpacked(chunk: Chunk, packed: bytes, size: int) -> bytes:
    if not chunk.compression:
        return packed
    if chunk.compression not in ("zlib", "gzip"):
        raise ValueError(f"{chunk.compression} compression is not read; save with zlib or as CSV")
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)  # takes either header
    data = unpacker.decompress(packed, size + 1)
    if len(data) > size:
        raise ValueError(f"they unpack to more than its {chunk.width} x {chunk.height} cells")
    if not unpacker.eof:
        raise ValueError("the data is cut short")
    return data
