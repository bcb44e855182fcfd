"""What `layer`, `wall_tiles` and `legend` choose: the layers to read, and each tile's cost."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway.errors import InputTypeError, TooLargeError
from leastway.formats.grids.tiled.chunks import TILE_BITS
from leastway.formats.grids.tiled.file import Layer
from leastway.formats.grids.tiled.level import MAX_TILES, Level, count_tiles
from leastway.formats.source import listed

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Choice:
    """The options, applied to one map.

    Attributes:
        named: The layers that each name in `layer` stands for.
        prices: The cost of each tile that `wall_tiles` or `legend` lists.
        layers: The layers to read, from the bottom up.
    """

    def __init__(self, level: Level, layer: Any, wall_tiles: Any, legend: Any) -> None:
        self.level, self.prices = level, _prices(wall_tiles, legend)
        self.has_layer, self.has_wall_tiles = layer is not None, wall_tiles is not None
        self.is_by_tile = self.has_wall_tiles or legend is not None
        self.named: dict[str, list[Layer]] = {}
        if self.has_layer:
            names = layer if isinstance(layer, list | tuple | set) else [layer]
            self.named = {name: _named(level, name) for name in map(str, names)}
            wanted = {layer for layers in self.named.values() for layer in layers}
            self.layers = [layer for layer in level.layers if layer in wanted]
        else:
            self.layers = [
                layer
                for layer in level.layers
                if layer.chunks is not None and (self.is_by_tile or layer.has_wall_name)
            ]

    def is_solid(self, layer: Layer) -> bool:
        """Whether the tiles that no option lists are walls, on a layer that is read."""
        return not self.has_wall_tiles and (layer.has_wall_name or not self.is_by_tile)

    def costs(self) -> NDArray[np.float64]:
        """A wall on any layer is a wall; otherwise the topmost tile with a price sets the cost."""
        level, prices = self.level, self.prices
        if count_tiles(self.layers) > MAX_TILES:
            problem = f"the layers are over the limit of {MAX_TILES:,} tiles"
            raise TooLargeError(f"{level.source.name}: {problem}")
        costs = np.ones(level.shape)
        is_used = np.zeros(level.shape, np.bool_)
        priced = np.array([0, *sorted(prices.keys() - {0})], np.uint32)
        price_of = np.array([prices.get(tile, 1) for tile in priced.tolist()], np.float64)
        for layer in self.layers:
            is_solid = self.is_solid(layer)
            for area, tiles, _ in level.patches(layer):
                cells, has_tile = costs[area], tiles != 0
                is_used[area] |= has_tile
                if not prices:
                    cells[has_tile & is_solid] = math.inf
                    continue
                index = priced.searchsorted(tiles, "right") - 1
                is_listed = priced[index] == tiles
                is_changed = has_tile & (is_listed | is_solid) & (cells < math.inf)
                np.copyto(cells, np.where(is_listed, price_of[index], math.inf), where=is_changed)
        if 0 in prices:
            costs[~is_used] = prices[0]
            if is_used.all() and len(prices) > 1:
                level.source.warn(
                    "tile 0 stands for an empty cell, and this map has none; a tile's global id "
                    "is the one that Tiled shows plus its tileset's firstgid, which is at least 1"
                )
        return costs


def tile_layer_names(layers: list[Layer]) -> str:
    return listed([layer.names[-1] for layer in layers if layer.chunks is not None]) or "none"


def _named(level: Level, name: str) -> list[Layer]:
    """The layers that have the name, or lie in a group that has."""
    layers = level.layers
    found = [layer for layer in layers if name in layer.names] or [
        layer for layer in layers if name.casefold() in map(str.casefold, layer.names)
    ]
    if all(layer.chunks is None for layer in found):
        problem = f"the layer {name!r} holds no tiles" if found else f"no layer is {name!r}"
        raise level.source.error(f"{problem}; the tile layers are {tile_layer_names(layers)}")
    return found


def _prices(wall_tiles: Any, legend: Any) -> dict[int, float]:
    if legend is not None and not isinstance(legend, Mapping):
        raise InputTypeError(f"legend must map tile ids to costs, not {legend!r}")
    if not isinstance(wall_tiles, Iterable) or isinstance(wall_tiles, str):
        wall_tiles = [] if wall_tiles is None else [wall_tiles]
    prices = {}
    for tile, cost in [*(legend or {}).items(), *((tile, math.inf) for tile in wall_tiles)]:
        if not isinstance(tile, int | np.integer) or not 0 <= tile <= TILE_BITS:
            raise InputTypeError(f"a tile is given by its global id, from 0 up, not {tile!r}")
        prices[int(tile)] = _checks.within(cost, f"the cost of tile {tile}", 0, math.inf)
    return prices
