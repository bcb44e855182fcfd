"""Levels from the Tiled editor, with the walls chosen by layer or by tile."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway.errors import FormatError, InputTypeError, TooLargeError, warn
from leastway.formats.grids.tiledfile import TILE_BITS, Layer, read_tiled, tiles_of, whole
from leastway.formats.source import Source, listed, shown
from leastway.frame import Frame
from leastway.grid import Grid
from leastway.hexgrid import HexGrid

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAX_TILES = 100_000_000  # in the map, and in all the layers that are read together
WALL_LAYERS = ("collision", "collisions", "wall", "walls", "obstacle", "obstacles", "blocked")
HEX_RULES = ("step_cost", "spacing", "wrap")


def read(
    source: Source,
    *,
    layer: str | Iterable[str] | None = None,
    wall_tiles: int | Iterable[int] | None = None,
    legend: Mapping[int, float] | None = None,
    layout: str | None = None,
    **rules: Any,
) -> Grid | HexGrid:
    attributes, layers = read_tiled(source)
    orientation = str(attributes.get("orientation")).lower()
    if orientation not in ("orthogonal", "isometric", "hexagonal"):
        kind = "staggered isometric" if orientation == "staggered" else shown(orientation)
        raise source.error(f"{kind} maps are not read; orthogonal, isometric and hexagonal are")

    prices = None if wall_tiles is None and legend is None else _prices(wall_tiles, legend)
    if layer is not None:
        chosen = _named_layers(source, layers, layer)
    elif prices is not None:
        chosen = layers
    else:
        chosen = _usual_wall_layers(source, layers)
    top, left, shape = _extent(source, attributes, layers)
    costs = _costs(source, chosen, prices, top, left, shape)

    if orientation == "hexagonal":
        if others := sorted(rules.keys() - HEX_RULES):
            raise InputTypeError(
                f"a hexagonal map has no option {others[0]!r}; "
                f"it takes layer, wall_tiles, legend, layout, {', '.join(HEX_RULES)}"
            )
        return HexGrid(costs=costs, layout=layout or _layout(attributes), **rules)
    if layout is not None:
        raise InputTypeError(f"layout is for hexagonal maps, and this one is {orientation}")
    if orientation == "orthogonal" and rules.get("transform") is None:
        width, height = (whole(source, attributes, name) for name in ("tilewidth", "tileheight"))
        rules["transform"] = Frame((width, 0, left * width, 0, height, top * height), y_down=True)
        if rules.get("spacing") is None:
            rules["spacing"] = 1.0  # costs count in tiles, not pixels
    return Grid(costs=costs, **rules)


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


def _tile_layer_names(layers: list[Layer]) -> str:
    return listed([layer.names[-1] for layer in layers if layer.chunks is not None]) or "none"


def _named_layers(source: Source, layers: list[Layer], wanted: object) -> list[Layer]:
    """The layers that have one of the names, or lie in a group that has."""
    names = list(wanted) if isinstance(wanted, list | tuple | set) else [wanted]
    chosen = set()
    for name in map(str, names):
        found = [n for n, layer in enumerate(layers) if name in layer.names] or [
            n for n, layer in enumerate(layers) if name.casefold() in map(str.casefold, layer.names)
        ]
        if all(layers[n].chunks is None for n in found):
            problem = f"the layer {name!r} holds no tiles" if found else f"no layer is {name!r}"
            raise source.error(f"{problem}; the tile layers are {_tile_layer_names(layers)}")
        chosen.update(found)
    return [layers[n] for n in sorted(chosen)]


def _usual_wall_layers(source: Source, layers: list[Layer]) -> list[Layer]:
    chosen = [
        layer
        for layer in layers
        if layer.chunks is not None and any(name.lower() in WALL_LAYERS for name in layer.names)
    ]
    if not chosen:
        warn(
            f"{source.name}: every cell is free until you choose the walls with layer= or "
            f"wall_tiles=; the tile layers are {_tile_layer_names(layers)}"
        )
    return chosen


def _extent(
    source: Source, attributes: Mapping[str, Any], layers: list[Layer]
) -> tuple[int, int, tuple[int, int]]:
    """The editor's row and column for the cell (0, 0), and the grid's shape."""
    chunks = [chunk for layer in layers for chunk in layer.chunks or ()]
    # An infinite map may reach above or left of the origin. An even shift keeps a hex layout.
    top = min([0, *(chunk.row for chunk in chunks)]) // 2 * 2
    left = min([0, *(chunk.col for chunk in chunks)]) // 2 * 2
    bottom = max([whole(source, attributes, "height"), *(c.row + c.height for c in chunks)])
    right = max([whole(source, attributes, "width"), *(c.col + c.width for c in chunks)])
    shape = bottom - top, right - left
    source.check_shape(shape, MAX_TILES)
    return top, left, shape


def _costs(
    source: Source,
    layers: list[Layer],
    prices: dict[int, float] | None,
    top: int,
    left: int,
    shape: tuple[int, int],
) -> NDArray[np.float64]:
    """A wall on any layer is a wall; otherwise the topmost tile with a price sets the cost."""
    chunks = [chunk for layer in layers for chunk in layer.chunks or ()]
    if sum(chunk.height * chunk.width for chunk in chunks) > MAX_TILES:
        raise TooLargeError(f"{source.name}: the layers are over the limit of {MAX_TILES:,} tiles")
    costs = np.ones(shape)
    empty = np.ones(shape, np.bool_)
    for chunk in chunks:
        tiles = tiles_of(source, chunk)
        row, col = chunk.row - top, chunk.col - left
        area = np.s_[row : row + chunk.height, col : col + chunk.width]
        empty[area] &= tiles == 0
        if prices is None:
            costs[area][tiles != 0] = math.inf
            continue
        for tile in prices.keys() & set(np.unique(tiles).tolist()) - {0}:
            costs[area][(tiles == tile) & (costs[area] < math.inf)] = prices[tile]
    if prices and 0 in prices:
        costs[empty] = prices[0]
    return costs


def _layout(attributes: Mapping[str, Any]) -> str:
    axis, index = (str(attributes.get(name)).lower() for name in ("staggeraxis", "staggerindex"))
    if axis not in ("x", "y") or index not in ("odd", "even"):
        raise FormatError("the hexagonal map has no staggeraxis or staggerindex; give layout=")
    return f"{index}-{'r' if axis == 'y' else 'q'}"
