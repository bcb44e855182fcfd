"""Finds what a Tiled map holds that may bear on a route, but that its costs do not show."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from leastway.errors import FormatError
from leastway.formats.grids.tiled.choice import Choice, tile_layer_names
from leastway.formats.grids.tiled.chunks import TILE_BITS
from leastway.formats.grids.tiled.file import Layer, as_number
from leastway.formats.grids.tiled.level import MAX_TILES, count_tiles
from leastway.formats.grids.tiled.marks import items_of, mark
from leastway.formats.grids.tiled.tilesets import Tilesets
from leastway.formats.source import counted, listed, shown

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass
class _Census:
    """How often each tile occurs on one layer."""

    placed: Counter[int] = field(default_factory=Counter)
    passable: Counter[int] = field(default_factory=Counter)  # on cells that are not walls
    lost: Counter[int] = field(default_factory=Counter)  # moved off the map


def omissions(choice: Choice, costs: NDArray[np.float64]) -> Iterator[str]:
    """A sentence for each kind of omission, which names the layers or tiles that it concerns."""
    level = choice.level
    if not (choice.layers or choice.has_layer or choice.is_by_tile):
        yield (
            "every cell is free until you choose the walls with layer= or wall_tiles=; the tile "
            f"layers are {tile_layer_names(level.layers)}"
        )
    if level.is_cropped and level.orientation == "isometric":  # which has no cell_at to ask
        yield f"the cell (0, 0) is Tiled's tile at x {level.left}, y {level.top}, to save space"
    survey = _Survey(choice, costs)
    for found, remedy in (
        (
            survey.wall_layers(),
            "list those ids in wall_tiles= or legend=, or name the layer in layer=",
        ),
        (survey.priced_walls(), "paint that layer with another tile if they are walls"),
        (survey.idle_layers(), "with tiles listed, layer= only says where to look for them"),
        (
            survey.absent_tiles(),
            "a tile's id is the one that Tiled shows plus its tileset's firstgid",
        ),
        (survey.hidden_layers(), "choose the layers to read with layer="),
        (survey.marked_tiles(), "list them in legend= or wall_tiles="),
        (survey.large_tiles(), "paint all that they block on a layer of walls"),
        (survey.offsets(), "move the tiles in Tiled, not the layer"),
        (survey.objects(), "only tile layers are read, so paint any walls on one"),
    ):
        if problems := list(found):
            more = f", and {len(problems) - 5:,} more like it" if len(problems) > 5 else ""
            yield f"{', and '.join(problems[:5])}{more}; {remedy}"


class _Survey:
    def __init__(self, choice: Choice, costs: NDArray[np.float64]) -> None:
        self.choice, self.level, self.listed = choice, choice.level, choice.prices.keys() - {0}
        self.tilesets = Tilesets(self.level.source, self.level.attributes)
        self.read = set(choice.layers)
        self.censuses = {layer: _Census() for layer in self.level.layers}
        is_open, allowance = costs < math.inf, MAX_TILES
        for layer in self.level.layers:
            if layer in self.read:
                self._count(layer, is_open)
            elif (layer.mark or self.tilesets.have_marks) and count_tiles([layer]) <= allowance:
                allowance -= count_tiles([layer])
                with suppress(FormatError):  # a fault in a layer that is not read stops nothing
                    self._count(layer, is_open)

    def _count(self, layer: Layer, is_open: NDArray[np.bool_]) -> None:
        patches = self.level.patches(layer)
        self.censuses[layer] = _Census(
            _census_of([patch.tiles for patch in patches]),
            _census_of([patch.tiles[is_open[patch.area]] for patch in patches]),
            _census_of([patch.lost for patch in patches]),
        )

    def _acting(self, layer: Layer, tiles: Counter[int]) -> dict[int, int]:
        """Those of a read layer's tiles that make a wall or set a cost."""
        is_solid = self.choice.is_solid(layer)
        return {tile: count for tile, count in tiles.items() if is_solid or tile in self.listed}

    def wall_layers(self) -> Iterator[str]:
        choice = self.choice
        if choice.has_layer and not choice.is_by_tile:  # the caller has said which are the walls
            return
        for layer, census in self.censuses.items():
            is_read = layer in self.read
            if layer.mark and not (is_read and choice.has_layer):
                unlisted = census.passable.keys() - (self.listed if is_read else set())
                if tiles := {tile: census.passable[tile] for tile in unlisted}:
                    yield f"the {layer} has {layer.mark}, yet nothing blocks {_with_ids(tiles)}"

    def priced_walls(self) -> Iterator[str]:
        """A layer of walls is often painted with whichever tile is at hand."""
        solid = set(filter(self.choice.is_solid, self.read))
        terrain = {tile for layer in self.read - solid for tile in self.censuses[layer].placed}
        for layer in filter(solid.__contains__, self.choice.layers):
            passable = self.censuses[layer].passable
            if tiles := {tile: passable[tile] for tile in passable.keys() & terrain}:
                yield f"legend= also prices, and so opens, {_with_ids(tiles)} on the {layer}"

    def idle_layers(self) -> Iterator[str]:
        if not self.listed or 0 in self.choice.prices:  # with 0, any tile makes a cell not empty
            return
        for name, layers in self.choice.named.items():
            placed = {layer: self.censuses[layer].placed for layer in layers}
            if any(placed.values()) and not any(self._acting(*item) for item in placed.items()):
                yield f"{shown(name)} holds no listed tile, so it makes no wall and sets no cost"

    def absent_tiles(self) -> Iterator[str]:
        """One legend may serve many maps, so a tile that this one does not use is no fault."""
        censuses = [self.censuses[layer] for layer in self.read]
        absent = self.listed - {tile for c in censuses for tile in (*c.placed, *c.lost)}
        if absent and absent == self.listed:
            yield f"no layer that is read holds any of the listed tiles, {listed(sorted(absent))}"
        elif unknown := sorted(filter(self.tilesets.lack, absent)):
            yield f"no tileset holds {len(unknown):,} of the listed tiles: {listed(unknown)}"

    def hidden_layers(self) -> Iterator[str]:
        for layer in () if self.choice.has_layer else self.choice.layers:
            acting = self._acting(layer, self.censuses[layer].placed)
            if acting and layer.is_hidden and not layer.mark:  # walls are usually hidden
                yield f"the hidden {layer} sets the cost of {counted(sum(acting.values()), 'tile')}"

    def marked_tiles(self) -> Iterator[str]:
        by_mark: dict[str, Counter[int]] = {}
        for census in self.censuses.values():
            for tile, count in census.passable.items():
                if tile not in self.listed and (reason := self.tilesets.mark(tile)):
                    by_mark.setdefault(reason, Counter())[tile] += count
        for reason, tiles in by_mark.items():
            yield f"the tileset has {reason} for {_with_ids(tiles)}, which is left out"

    def large_tiles(self) -> Iterator[str]:
        for layer in self.choice.layers if self.level.orientation == "orthogonal" else ():
            acting = self._acting(layer, self.censuses[layer].placed)
            if count := sum(n for tile, n in acting.items() if self.tilesets.overhangs(tile)):
                tiles = counted(count, "tile")
                yield f"the {layer} has {tiles} drawn over several cells but read as one"

    def offsets(self) -> Iterator[str]:
        for layer in self.choice.layers:
            census, (x, y) = self.censuses[layer], layer.offset
            offset, shift = f"the {layer} has an offset of ({x:g}, {y:g})", self.level.shift(layer)
            if lost := sum(self._acting(layer, census.lost).values()):
                yield f"{offset}, which moves {counted(lost, 'tile')} off the map"
            if not self._acting(layer, census.placed):
                continue
            if (x or y) and not any(shift):
                yield f"{offset}, which is applied only on orthogonal maps"
            elif any(cells % 1 for cells in shift):
                yield f"{offset}, which is rounded to whole tiles"
            if layer.has_parallax:
                yield f"the {layer} has a parallax factor, which is left out"

    def objects(self) -> Iterator[str]:
        for layer in self.level.layers:
            objects, is_meant = items_of(layer.objects), layer.mark or layer in self.read
            if layer.has_image and is_meant:
                yield f"the image {layer} is left out"
            if count := len(objects) if is_meant else sum(map(self._bears_on_routes, objects)):
                yield f"the object {layer} is left out, with {count:,} that may be in the way"

    def _bears_on_routes(self, item: dict[str, object]) -> bool:
        gid = as_number(item.get("gid"))
        tile = int(gid) & TILE_BITS if gid > 0 else 0
        return bool(mark(item) or tile in self.listed or self.tilesets.mark(tile))


def _census_of(pieces: list[NDArray[np.uint32]]) -> Counter[int]:
    tiles = np.concatenate([np.empty(0, np.uint32), *pieces], axis=None)
    distinct, counts = np.unique(tiles[tiles != 0], return_counts=True)
    return Counter(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))


def _with_ids(tiles: Mapping[int, int]) -> str:
    return f"{counted(sum(tiles.values()), 'tile')} (id {listed(sorted(tiles))})"
