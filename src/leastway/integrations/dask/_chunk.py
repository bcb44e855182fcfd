"""What a worker does with one chunk: settle its skeleton, or fill in its field."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

import numpy as np

from leastway import _checks
from leastway.errors import InputError, TooLargeError
from leastway.grid import Grid
from leastway.integrations.dask._layers import Layer
from leastway.integrations.dask._skeleton import (
    Box,
    Cuts,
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
    max_cost: float
    sources: Sources
    totals: NDArray[np.float64]
    is_fresh: NDArray[np.bool_]
    halo: Edges = field(default_factory=dict)
    checksum: int | None = None

    @property
    def skeleton(self) -> Skeleton:
        return skeleton_of(*self.layout)


def settle(chunk: Chunk, *blocks: Any) -> Settled:
    """Sweep from the fresh cells. A rerun goes tile by tile, and only as far as totals fall."""
    window = Window(chunk, blocks)
    totals = chunk.totals.copy()  # a task may be run again
    if chunk.checksum is None:
        window.check_cells()
        swept = window.spread(chunk.skeleton.sections, totals, chunk.sources)
        return Settled(totals, window.edges, window.checksum, swept)
    return Settled(totals, {}, window.checksum, window.spread(chunk.skeleton.tiles, totals))


def fill(chunk: Chunk, *blocks: Any) -> NDArray[np.float64]:
    """The field of a chunk whose skeleton is final."""
    window, skeleton = Window(chunk, blocks), chunk.skeleton
    costs = np.empty(skeleton.shape)
    for box in map(skeleton.sections.box, skeleton.sections.pieces()):
        if own := overlap(box, skeleton.own):
            totals = chunk.totals[skeleton.part(box).members]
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

    def spread(
        self, cuts: Cuts, totals: NDArray[np.float64], sources: Sources | None = None
    ) -> int:
        """Lower the totals, cheapest piece first, until no piece has a fresh cell or a source that
        it has not been swept from. Returns how many cells that took."""
        boxes = {piece: cuts.box(piece) for piece in cuts.pieces()}
        parts = {piece: self.skeleton.part(box) for piece, box in boxes.items()}
        before = np.where(self.chunk.is_fresh, inf, totals)
        seen = {piece: before[part.members] for piece, part in parts.items()}
        unused = {piece: sources.within(box) for piece, box in boxes.items()} if sources else {}
        waiting: dict[tuple[int, ...], float] = {}

        def look_at(piece: tuple[int, ...]) -> None:
            now = totals[parts[piece].members]
            least = now.min(initial=inf, where=now < seen[piece])
            if piece in unused:
                least = unused[piece].initial.min(initial=least)
            if least < inf:
                waiting[piece] = least

        for piece in boxes:
            look_at(piece)
        count = 0
        while waiting:
            piece = min(waiting, key=waiting.__getitem__)
            del waiting[piece]
            box, (members, places) = boxes[piece], parts[piece]
            now = totals[members]
            costs = self.sweep(box, now, now < seen[piece], unused.pop(piece, None))
            found = costs[tuple(at - start for at, (start, _) in zip(places, box, strict=True))]
            totals[members] = seen[piece] = np.minimum(now, found)
            count += costs.size
            for other in cuts.around(piece):
                look_at(other)
        return count

    def sweep(
        self,
        box: Box,
        totals: NDArray[np.float64],
        chosen: NDArray[np.bool_],
        sources: Sources | None,
    ) -> NDArray[np.float64]:
        """The field in a box, from its sources and the chosen cells of its part of the skeleton."""
        places = np.stack([at[chosen] for at in self.skeleton.part(box).places], axis=1)
        places, initial = places - [start for start, _ in box], totals[chosen]
        if initial.max(initial=0) > _checks.LARGEST_COST:
            raise TooLargeError(
                f"the field passes {_checks.LARGEST_COST:g} in the chunk at {self.chunk.corner}, "
                "and cannot be carried on from there; scale the costs down, and give walls as inf"
            )
        if sources:
            places = np.concatenate((places, sources.places))
            initial = np.concatenate((initial, sources.initial))
        # Dask runs a task on each of its threads, so a task starts none of its own.
        options = {"initial": initial, "max_cost": self.chunk.max_cost, "workers": 1}
        return self._grid(box).field_from(places, **options).costs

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
