"""Chunks hand each other the totals on their edges until none falls. This runs on the client.

Every total is the cost of a real path, summed step by step from its source, and in the end no step
can lower one. So the totals are Dijkstra's to the last bit, in whatever order the chunks run.

No step is missed, since neighbours never run at once. A step needs the costs of its bounding box,
which up to four chunks share (eight in 3-D). The last of those to be read has the whole box in its
window, and takes the step. Whenever the total at its tail falls after that, the tail's own chunk
runs again, and by then has the whole box too.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from heapq import heappop, heappush
from itertools import product
from math import inf
from typing import Any

import numpy as np

from leastway.integrations.dask import _skeleton
from leastway.integrations.dask._chunk import Chunk, Settled, Sources, settle
from leastway.integrations.dask._graphs import Index, needed_for, new_name
from leastway.integrations.dask._layers import Raster
from leastway.integrations.dask._runners import current_runner
from leastway.integrations.dask._skeleton import Side, opposite, skeleton_of


class Exchange:
    """`rules` are Grid's for the whole raster, checked. `chunks` has only those that have a source
    or lie beside one that has run. `keys` has the least fresh total of each that must run."""

    def __init__(self, raster: Raster, rules: dict[str, Any], limit: float) -> None:
        self.raster, self.rules, self.limit = raster, dict(rules), limit
        self.wrap = self.rules.pop("wrap")
        self.section = _skeleton.LARGEST_SECTION[len(raster.shape)]
        if callable(rules.get("slope_cost")):  # a Grid then keeps a factor for every step
            self.section = -(-self.section // 2)
        most_axes = len(raster.shape) if rules["diagonal"] else 1
        sides = product((-1, 0, 1), repeat=len(raster.shape))
        self.sides = [side for side in sides if 0 < np.count_nonzero(side) <= most_axes]
        self.chunks: dict[Index, Chunk] = {}
        self.keys: dict[Index, float] = {}
        self.queue: list[tuple[float, Index]] = []

    def add_sources(self, sources: Sources) -> None:
        pairs = zip(self.raster.starts, sources.places.T, strict=True)
        homes = [np.searchsorted(starts, at, "right") - 1 for starts, at in pairs]
        numbers = np.ravel_multi_index(homes, tuple(map(len, self.raster.chunks)))
        order = np.argsort(numbers)
        for group in np.split(order, np.unique(numbers[order], return_index=True)[1])[1:]:
            chunk = self._chunk(index := tuple(int(home[group[0]]) for home in homes))
            places, initial = sources.places[group] - chunk.corner + 1, sources.initial[group]
            chunk.sources = Sources(places, initial)
            self._enqueue(index, initial.min())

    def run(self) -> None:
        tasks = self.raster.tasks(optimized=True)
        with closing(current_runner()) as runner:
            while self.keys or runner.running:
                while runner.has_room() and (index := self._next(runner.running)):
                    keys, name = tasks.keys_at(index), new_name("settle")
                    chunk = self.chunks[index]
                    if chunk.checksum is not None:  # only the first run needs the sources
                        chunk = replace(chunk, sources=self._no_sources())
                    task = partial(settle, chunk), *keys
                    runner.start(index, {**needed_for(keys, tasks.graph), name: task}, name)
                self._take(*runner.next_result())

    def _next(self, running: dict[Index, Any]) -> Index | None:
        """The cheapest chunk with no neighbour that runs, or that waits and is cheaper: its result
        would soon be out of date. One that is passed over is queued again after that neighbour."""
        while self.queue:
            key, index = heappop(self.queue)
            if self.keys.get(index) == key and not any(
                other in running or self.keys.get(other, inf) < key
                for _, other in self._neighbors(index)
            ):
                del self.keys[index]
                return index
        return None

    def _take(self, index: Index, settled: Settled) -> None:
        chunk = self.chunks[index]
        # An array from a worker may be read-only.
        chunk.totals, chunk.checksum = settled.totals.copy(), settled.checksum
        chunk.is_fresh = np.zeros_like(chunk.is_fresh)
        for side, other in self._neighbors(index):
            if settled.edges:
                self._chunk(other).halo[opposite(side)] = settled.edges[side]
            self._hand_over(chunk, side, other)
        if settled.edges and any(other == index for _, other in self._neighbors(index)):
            # It wraps round to itself, and has run with walls in place of its own far edge.
            for side, box_on in product(chunk.sides, (chunk.skeleton.edge, chunk.skeleton.halo)):
                self._refresh(index, chunk.skeleton.part(box_on(side)).members)
        for other in {other for _, other in self._neighbors(index) if other in self.keys}:
            heappush(self.queue, (self.keys[other], other))

    def _hand_over(self, chunk: Chunk, side: Side, index: Index) -> None:
        """Tell a neighbour of the totals in the cells that the two share."""
        other, back = self.chunks[index], opposite(side)
        mine, theirs = chunk.skeleton, other.skeleton

        def lower(source: _skeleton.Box, target: _skeleton.Box) -> Any:
            offers, members = chunk.totals[mine.part(source).members], theirs.part(target).members
            is_lower = offers < other.totals[members]
            other.totals[members[is_lower]] = offers[is_lower]
            return members[is_lower]

        in_halo = lower(mine.edge(side), theirs.halo(back))
        on_edge = lower(mine.halo(side), theirs.edge(back))
        # Once the neighbour has been read, this chunk takes the steps into it by itself.
        self._refresh(index, in_halo if other.checksum is None else on_edge)

    def _refresh(self, index: Index, members: Any) -> None:
        chunk = self.chunks[index]
        chunk.is_fresh[members] = True
        self._enqueue(index, chunk.totals[members].min(initial=inf))

    def _enqueue(self, index: Index, key: float) -> None:
        if key < self.keys.get(index, inf):
            self.keys[index] = key
            heappush(self.queue, (key, index))

    def _neighbors(self, index: Index) -> Iterator[tuple[Side, Index]]:
        counts = [len(sizes) for sizes in self.raster.chunks]
        for side in self.sides:
            axes = zip(index, side, counts, self.wrap, strict=True)
            other = tuple((at + way) % n if wraps else at + way for at, way, n, wraps in axes)
            if all(0 <= at < count for at, count in zip(other, counts, strict=True)):
                yield side, other

    def _chunk(self, index: Index) -> Chunk:
        if index not in self.chunks:
            raster = self.raster
            corner = tuple(starts[at] for starts, at in zip(raster.starts, index, strict=True))
            shape = tuple(sizes[at] for sizes, at in zip(raster.chunks, index, strict=True))
            layout = shape, _skeleton.TILE, self.section
            rows = range(corner[0] - 1, corner[0] + shape[0] + 1)
            spacing = [
                tuple(size[row % len(size)] for row in rows) if type(size) is tuple else size
                for size in self.rules["spacing"]
            ]
            cells = skeleton_of(*layout).size
            self.chunks[index] = Chunk(
                corner,
                layout,
                [side for side, _ in self._neighbors(index)],
                raster.layers,
                {**self.rules, "spacing": spacing},
                self.limit,
                self._no_sources(),
                np.full(cells, inf),
                np.zeros(cells, bool),
            )
        return self.chunks[index]

    def _no_sources(self) -> Sources:
        return Sources(np.empty((0, len(self.raster.shape)), np.intp), np.empty(0))
