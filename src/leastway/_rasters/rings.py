"""The rings round a set of cells, from contourpy. Cells that meet only at a corner are apart."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway.errors import missing_extra

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Ints = NDArray[np.intp]
    Box = tuple[NDArray[np.bool_], Any]  # the cells of the set there, and its first cell

_TILE = 32  # cells with an empty tile between them are traced apart
_BYTES_A_CELL = 32  # contourpy's, in a box


def box_of(within: NDArray[np.bool_]) -> Iterator[Box]:
    """The smallest box that holds the set, unless the set is empty."""
    rows, cols = (np.flatnonzero(within.any(axis=axis)) for axis in (1, 0))
    if len(rows):
        yield within[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1], (rows[0], cols[0])


def boxes_of(cells: Ints) -> Iterator[Box]:
    """A box for each cluster of the cells, so that the ground between clusters takes no room."""
    if not len(cells):
        return
    width = int(cells[:, 1].max()) // _TILE + 2
    tiles, tile_of = np.unique(cells // _TILE @ (width, 1), return_inverse=True)
    labels = _clusters(tiles.tolist(), width)[tile_of]
    order = labels.argsort(kind="stable")
    for cluster in np.split(cells[order], np.flatnonzero(np.diff(labels[order])) + 1):
        first = cluster.min(axis=0)
        within = np.zeros(cluster.max(axis=0) - first + 1, bool)
        within[tuple((cluster - first).T)] = True
        yield within, first


def _clusters(tiles: list[int], width: int) -> Ints:
    """For each tile, the first of those that are joined to it by their sides."""
    labels: dict[int, int] = {}
    left = set(tiles)
    for first in tiles:
        stack = [first]
        while stack:
            if (tile := stack.pop()) in left:
                left.remove(tile)
                labels[tile] = first
                stack += tile - 1, tile + 1, tile - width, tile + width
    return np.array([labels[tile] for tile in tiles])


def crossings(boxes: Iterable[Box]) -> tuple[Ints, Ints, Ints, Ints] | None:
    """For each step across a ring, in order and with the first repeated, the cells inside and
    outside; where each ring begins in those; and where each polygon begins in the rings."""
    if not (traced := list(itertools.starmap(_traced, boxes))):
        return None
    points, ring_sizes, polygon_sizes = map(np.concatenate, zip(*traced, strict=True))
    inner = np.rint(points).astype(np.intp)
    outer = inner + np.rint(4 * (points - inner)).astype(np.intp)
    rings, polygons = (np.append(0, n.cumsum(dtype=np.intp)) for n in (ring_sizes, polygon_sizes))
    return inner, outer, rings, polygons


def _traced(within: NDArray[np.bool_], first: Any) -> tuple[Any, Any, Any]:
    try:
        import contourpy
    except ImportError:
        raise missing_extra("isochrones on a grid need contourpy", "geo") from None
    _checks.room_for(_BYTES_A_CELL * within.size, "an isochrone of this extent")
    tracer = contourpy.contour_generator(z=np.pad(within, 1), fill_type="ChunkCombinedOffsetOffset")
    # At this height a vertex is nearest to its inner cell, and cells that meet at a corner part.
    filled: Any = tracer.filled(0.75, 2)
    [points], [rings], [polygons] = filled
    return points[:, ::-1] + first - 1, np.diff(rings), np.diff(polygons)
