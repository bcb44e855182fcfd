"""A layer's tiles, in each of the encodings that Tiled saves."""

from __future__ import annotations

import base64
import zlib
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway.formats.source import Source

if TYPE_CHECKING:
    from numpy.typing import NDArray

TILE_BITS = 0x0FFFFFFF  # the top four bits flip and turn the tile


class Chunk(NamedTuple):
    """A rectangle of a layer's tiles, not yet unpacked."""

    row: int
    col: int
    height: int
    width: int
    data: str | list[Any]
    encoding: str
    compression: str
    line: int | None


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
