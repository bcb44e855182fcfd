"""What a map's tilesets say of its tiles. That informs warnings, and never the costs."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from leastway.errors import LeastwayError
from leastway.formats.grids.tiled.file import as_number, read_document
from leastway.formats.grids.tiled.marks import items_of, tile_mark
from leastway.formats.references import is_local
from leastway.formats.source import Source


class Tilesets:
    """The embedded tilesets, and those whose files are present. Tiles go by their global ids."""

    def __init__(self, source: Source, attributes: Mapping[str, Any]) -> None:
        self._grid = [as_number(attributes.get(name)) for name in ("tilewidth", "tileheight")]
        external = cache(lambda name: _Tileset(_external(source, name)))
        self._by_first = {
            first: external(str(entry["source"])) if "source" in entry else _Tileset(entry)
            for entry in items_of(attributes.get("tilesets"))
            if (first := as_number(entry.get("firstgid"))) > 0
        }
        self._firsts = sorted(self._by_first)
        self.have_marks = any(tileset.marks for tileset in self._by_first.values())

    def lack(self, tile: int) -> bool:
        """Whether the tile is certainly in none of them."""
        tileset, local = self._find(tile)
        return local >= as_number(tileset.content.get("tilecount")) and local not in tileset.tiles

    def mark(self, tile: int) -> str | None:
        tileset, local = self._find(tile)
        return tileset.marks.get(local)

    def overhangs(self, tile: int) -> bool:
        """Whether the tile's picture covers more than half of a cell beside its own."""
        tileset, local = self._find(tile)
        content, own = tileset.content, tileset.tiles.get(local, {})
        offset = content["tileoffset"] if isinstance(content.get("tileoffset"), dict) else {}
        for side, axis, sign, grid in zip(
            ("width", "height"), "xy", (1, -1), self._grid, strict=True
        ):
            size = as_number(own.get(side) or own.get(f"image{side}") or content.get(f"tile{side}"))
            if content.get("tilerendersize") == "grid":
                size = grid
            start = sign * as_number(offset.get(axis, 0))  # pictures grow to the right and up
            if start < -grid / 2 or start + size > grid * 1.5:
                return True
        return False

    def _find(self, tile: int) -> tuple[_Tileset, float]:
        if not (index := bisect_right(self._firsts, tile)):
            return _Tileset({"tilecount": 0}), math.inf
        first = self._firsts[index - 1]
        return self._by_first[first], tile - first


class _Tileset:
    def __init__(self, content: Mapping[str, Any]) -> None:
        self.content = content
        self.tiles = {as_number(tile.get("id")): tile for tile in items_of(content.get("tiles"))}
        # Before Tiled 1.2, JSON kept a tile's shapes and its properties apart, each under its id.
        for key in ("tiles", "tileproperties"):
            for local, facts in content[key].items() if isinstance(content.get(key), dict) else ():
                if isinstance(facts, dict):
                    tile = self.tiles.setdefault(as_number(local), {})
                    tile |= facts if key == "tiles" else {"properties": facts}
        self.marks = {
            local: mark for local, tile in self.tiles.items() if (mark := tile_mark(tile))
        }


def _external(source: Source, name: str) -> Mapping[str, Any]:
    """A tileset's own file, or nothing if that cannot be read."""
    if is_local(name) and name.lower().endswith((".tsx", ".tsj", ".json", ".xml")):
        with suppress(LeastwayError, OSError):
            content = read_document(Source(source.plain_path.parent / name), "tileset")
            return content if isinstance(content, dict) else {}
    return {}
