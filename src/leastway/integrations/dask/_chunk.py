"""What a worker does with one chunk: settle its skeleton, or fill in its field."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

import numpy as np

from leastway._maps.grid.totals import totals_from
from leastway.errors import InputError
from leastway.grid import Grid
from leastway.integrations.dask._layers import Layer
from leastway.integrations.dask._skeleton import (
    Box,
    Piece,
    Side,
    Skeleton,
    overlap,
    shape_of,
    skeleton_of,
    slices,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Edges = dict[Side, list[NDArray[Any]]]  # the values of each layer


class Sources(NamedTuple):
    places: NDArray[np.intp]  # a row for each
    initial: NDArray[np.float64]

    def within(self, box: Box) -> Sources:
        """Those in the box, counted from its corner."""
        starts, stops = np.transpose(box)
        is_inside = ((self.places >= starts) & (self.places < stops)).all(axis=1)
        return Sources(self.places[is_inside] - starts, self.initial[is_inside])


class Settled(NamedTuple):
    """What a run gives back. Only the first has `edges`."""

    totals: NDArray[np.float64]
    edges: Edges
    checksum: int
    swept: int  # cells


@dataclass
class Chunk:
    """All that is kept of a chunk between its runs, and all that a task needs but its cells.

    `totals` has the least cost yet found for each cell of the skeleton, and `is_fresh` marks those
    from which the chunk has yet to be swept. `halo` has the edges of the neighbours that have been
    read; the others count as walls. `checksum` is None until the chunk itself has been read.
    """

    corner: tuple[int, ...]  # its first cell, in the whole raster
    layout: tuple[tuple[int, ...], int, int]  # the arguments of its skeleton
    sides: list[Side]  # those that have a neighbour
    layers: list[Layer]
    rules: dict[str, Any]  # for a Grid of its window
    limit: float
    sources: Sources
    totals: NDArray[np.float64]
    is_fresh: NDArray[np.bool_]
    halo: Edges = field(default_factory=dict)
    checksum: int | None = None

    @property
    def skeleton(self) -> Skeleton:
        return skeleton_of(*self.layout)


def settle(chunk: Chunk, *blocks: Any) -> Settled:
    """Lower the totals until no step in the window can."""
    window = Window(chunk, blocks)
    if is_first := chunk.checksum is None:
        window.check_cells()
    spread = Spread(window, is_first)
    spread.run()
    return Settled(spread.totals, window.edges if is_first else {}, window.checksum, spread.swept)


def filler(chunk: Chunk) -> Callable[..., NDArray[np.float64]]:
    """A task that gives the field of a chunk whose totals are final. It keeps only
    the totals on the borders of sections."""
    rest = replace(chunk, totals=np.empty(0), is_fresh=np.empty(0, bool))
    return partial(_fill, rest, chunk.totals[chunk.skeleton.outlines])


def _fill(chunk: Chunk, outlines: NDArray[np.float64], *blocks: Any) -> NDArray[np.float64]:
    window, skeleton = Window(chunk, blocks), chunk.skeleton
    known = np.full(skeleton.size, inf)
    known[skeleton.outlines] = outlines
    costs = np.empty(skeleton.shape)
    for box in map(skeleton.sections.box, skeleton.sections.pieces()):
        if own := overlap(box, skeleton.own):
            totals = known[skeleton.part(box).members]
            swept = window.sweep(box, totals, totals < inf, chunk.sources.within(box))
            if own == skeleton.own:
                return swept[slices(own, box)]
            costs[slices(own, skeleton.own)] = swept[slices(own, box)]
    return costs


class Window:
    """A chunk that has been read, in its halo."""

    def __init__(self, chunk: Chunk, blocks: tuple[Any, ...]) -> None:
        self.chunk, self.skeleton = chunk, chunk.skeleton
        self.blocks = [np.asanyarray(block) for block in blocks]
        for layer, block in zip(chunk.layers, self.blocks, strict=True):
            if block.shape != self.skeleton.shape:
                raise InputError(
                    f"the chunk of {layer.name} at {chunk.corner} has shape {block.shape}, but its "
                    f"Dask array says {self.skeleton.shape}"
                )
        # Copies, since a view would keep the whole chunk alive.
        self.edges = {
            side: [values.copy() for values in self._values(self.skeleton.edge(side))]
            for side in chunk.sides
        }
        self.checksum = crc32(b"".join(a.tobytes() for edge in self.edges.values() for a in edge))
        if chunk.checksum not in (None, self.checksum):
            raise InputError(
                f"the chunk at {chunk.corner} has changed since it was first read; each is read "
                "several times, so store the raster first, and leave it alone until the field has "
                "been computed"
            )

    def check_cells(self) -> None:
        """A Grid would do this too, but name the cell by its place in the window."""
        skeleton = self.skeleton
        for box in map(skeleton.sections.box, skeleton.sections.pieces()):
            if own := overlap(box, skeleton.own):
                corner = np.add(self.chunk.corner, [start - 1 for start, _ in own])
                for layer, values in zip(self.chunk.layers, self._values(own), strict=True):
                    layer.check(values, corner)

    def sweep(
        self,
        box: Box,
        totals: NDArray[np.float64],
        chosen: NDArray[np.bool_],
        sources: Sources | None,
    ) -> NDArray[np.float64]:
        """The field in a box, from its sources and the chosen cells of its part of the skeleton."""
        places, initial = self.skeleton.part(box).places[chosen], totals[chosen]
        if sources:
            places = np.concatenate((places, sources.places))
            initial = np.concatenate((initial, sources.initial))
        return totals_from(self._grid(box), places, initial, self.chunk.limit)

    def _grid(self, box: Box) -> Grid:
        skeleton, chunk = self.skeleton, self.chunk
        patches = [
            (shared, [values[slices(shared, halo)] for values in edge])
            for side, edge in chunk.halo.items()
            if (shared := overlap(box, halo := skeleton.halo(side)))
        ]
        if own := overlap(box, skeleton.own):
            patches.append((own, self._values(own)))
        arrays = {}
        for at, layer in enumerate(chunk.layers):
            dtype = np.result_type(np.float32, *(values[at] for _, values in patches))
            arrays[layer.name] = array = np.empty(shape_of(box), dtype)
            for axis in range(array.ndim):
                array.swapaxes(0, axis)[[0, -1]] = layer.wall  # where the halo is unknown
            for shared, values in patches:
                array[slices(shared, box)] = values[at]
        rows = slice(*box[0])
        spacing = [size[rows] if type(size) is tuple else size for size in chunk.rules["spacing"]]
        return Grid(**{**chunk.rules, **arrays, "spacing": spacing})

    def _values(self, box: Box) -> list[NDArray[Any]]:
        where = slices(box, self.skeleton.own)
        pairs = zip(self.chunk.layers, self.blocks, strict=True)
        return [layer.floats(block[where]) for layer, block in pairs]


class Spread:
    """Sweeps the tile with the cheapest fresh cell, until none has any. So a rerun goes only as far
    as totals fall. The first run sweeps each section whole when it comes to it, which is quicker.

    `seen` has the totals that each tile is settled with; a cell is fresh to it if it is lower now.
    """

    def __init__(self, window: Window, is_first: bool) -> None:
        self.window, self.skeleton, chunk = window, window.skeleton, window.chunk
        self.totals, self.swept = chunk.totals.copy(), 0  # a task may be run again
        before = np.where(chunk.is_fresh, inf, chunk.totals)
        self.seen = {tile: before[members] for tile, members in self.skeleton.members.items()}
        self.waiting: dict[Piece, float] = {}
        self.unswept: dict[Piece, Sources] = {}
        for section in self.skeleton.sections.pieces() if is_first else ():
            self.unswept[section] = own = chunk.sources.within(self.skeleton.sections.box(section))
            if len(own.initial):
                self.waiting[self.skeleton.tiles_in(section)[0]] = own.initial.min()
        self._look_at(self.seen)

    def run(self) -> None:
        skeleton = self.skeleton
        while self.waiting:
            tile = min(self.waiting, key=self.waiting.__getitem__)
            if (section := skeleton.section_of(tile)) in self.unswept:
                tiles, box = skeleton.tiles_in(section), skeleton.sections.box(section)
                self._sweep(box, inf, self.unswept.pop(section))
            else:
                tiles = [tile]
                self._sweep(skeleton.tiles.box(tile), self.seen[tile], None)
            for tile in tiles:
                self.seen[tile] = self.totals[skeleton.members[tile]]
                self.waiting.pop(tile, None)
            self._look_at(skeleton.tiles.around(tiles[0], tiles[-1]))

    def _sweep(self, box: Box, seen: Any, sources: Sources | None) -> None:
        members, places = self.skeleton.part(box)
        now = self.totals[members]
        costs = self.window.sweep(box, now, now < seen, sources)
        self.totals[members] = np.minimum(now, costs[tuple(places.T)])
        self.swept += costs.size

    def _look_at(self, tiles: Iterable[Piece]) -> None:
        for tile in tiles:
            now = self.totals[self.skeleton.members[tile]]
            least = now.min(initial=self.waiting.get(tile, inf), where=now < self.seen[tile])
            if least < inf:
                self.waiting[tile] = least
