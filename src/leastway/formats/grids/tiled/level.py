"""A Tiled map's layers, laid on one grid."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from leastway.formats.grids.tiled.chunks import Chunk, tiles_of
from leastway.formats.grids.tiled.file import Layer, as_number, read_map, whole
from leastway.formats.source import Source, shown

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAX_TILES = 100_000_000  # in the map, and in all the layers that are read together


class Patch(NamedTuple):
    """A chunk, unpacked and laid on the grid."""

    area: tuple[slice, slice]
    tiles: NDArray[np.uint32]
    lost: NDArray[np.uint32]  # the tiles that an offset moves off the map


class Level:
    """The map's attributes and layers, and the cells that it spans.

    Attributes:
        top, left: The editor's row and column for the cell (0, 0).
        is_cropped: Whether the grid leaves out the editor's origin, to keep within the limit.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self._patches: dict[Layer, list[Patch]] = {}
        self.attributes, self.layers = read_map(source)
        self.orientation = kind = str(self.attributes.get("orientation")).lower()
        if kind not in ("orthogonal", "isometric", "hexagonal"):
            kind = "staggered isometric" if kind == "staggered" else shown(kind)
            raise source.error(f"{kind} maps are not read; orthogonal, isometric and hexagonal are")

        height, width = (whole(source, self.attributes, name) for name in ("height", "width"))
        chunks = [chunk for layer in self.layers for chunk in layer.chunks or ()]
        self._enclose([*map(_corners, chunks), (0, 0, height, width)])
        # An infinite map's own width and height mean nothing, and its tiles may lie anywhere.
        is_infinite = self.attributes.get("infinite") in (True, "1", "true") or any(
            chunk.row or chunk.col for chunk in chunks
        )
        self.is_cropped = is_infinite and bool(chunks) and math.prod(self.shape) > MAX_TILES
        if self.is_cropped:
            self._enclose([_corners(c) for layer in self.layers for c in self._shifted(layer)])
        source.check_shape(self.shape, MAX_TILES)

    def shift(self, layer: Layer) -> tuple[float, float]:
        """The layer's offset in rows and columns. On isometric and hexagonal maps an offset may
        stand for height, so it is not applied there."""
        if self.orientation != "orthogonal":
            return 0, 0
        width, height = (as_number(self.attributes.get(f"tile{n}")) for n in ("width", "height"))
        x, y = layer.offset
        return (y / height, x / width) if width >= 1 and height >= 1 else (0, 0)

    def patches(self, layer: Layer) -> list[Patch]:
        if layer not in self._patches:
            self._patches[layer] = [self._patch(chunk) for chunk in self._shifted(layer)]
        return self._patches[layer]

    def _patch(self, chunk: Chunk) -> Patch:
        tiles, (height, width) = tiles_of(self.source, chunk), self.shape
        row, col = chunk.row - self.top, chunk.col - self.left
        area = _within(row, chunk.height, height), _within(col, chunk.width, width)
        kept = _within(-row, height, chunk.height), _within(-col, width, chunk.width)
        is_lost = np.ones(tiles.shape, np.bool_)
        is_lost[kept] = False
        return Patch(area, tiles[kept], tiles[is_lost])

    def _shifted(self, layer: Layer) -> list[Chunk]:
        # Ties go to the tile's own cell: a layer set half a tile off has not moved to another.
        rows, cols = (int(math.copysign(math.ceil(abs(n) - 0.5), n)) for n in self.shift(layer))
        return [c._replace(row=c.row + rows, col=c.col + cols) for c in layer.chunks or ()]

    def _enclose(self, boxes: list[tuple[int, int, int, int]]) -> None:
        tops, lefts, bottoms, rights = zip(*boxes, strict=True)
        self.top, self.left = min(tops) // 2 * 2, min(lefts) // 2 * 2  # even, to keep a hex layout
        self.shape = max(bottoms) - self.top, max(rights) - self.left


def count_tiles(layers: list[Layer]) -> int:
    return sum(chunk.height * chunk.width for layer in layers for chunk in layer.chunks or ())


def _corners(chunk: Chunk) -> tuple[int, int, int, int]:
    return chunk.row, chunk.col, chunk.row + chunk.height, chunk.col + chunk.width


def _within(start: int, length: int, size: int) -> slice:
    """The part of a range that lies from 0 to `size`."""
    return slice(min(max(start, 0), size), min(max(start + length, 0), size))
