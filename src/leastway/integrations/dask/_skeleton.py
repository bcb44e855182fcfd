"""Which of a chunk's cells keep their totals between its runs.

A chunk's *window* is the chunk and a *halo* of one cell all round, and all places here count from
the window's corner. Lines cut the window into *tiles*, and some of those lines into larger
*sections*. Neighbours share a line, so every step lies within one tile and within one section.
The *skeleton* is those lines, the halo among them, and the chunk's own edge.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Box = tuple[tuple[int, int], ...]  # a start and a stop for each axis
Piece = tuple[int, ...]  # which tile or section
Side = tuple[int, ...]  # -1, 0 or 1 for each axis: the way to a neighbour

# Smaller tiles make a rerun sweep less, but take more calls and a larger skeleton.
TILE = 256
LARGEST_SECTION = {2: 2600, 3: 200}  # cells a side, by the number of axes: about 150 MB to sweep


class Part(NamedTuple):
    """The skeleton's cells in a box: their positions in the skeleton, and in the box."""

    members: NDArray[np.intp]
    places: NDArray[np.intp]


class Cuts:
    """A window cut into pieces, which are tiles or sections."""

    def __init__(self, lines: list[list[int]]) -> None:
        self.lines = lines

    def pieces(self) -> Iterator[Piece]:
        return product(*(range(len(lines) - 1) for lines in self.lines))

    def around(self, first: Piece, last: Piece) -> Iterator[Piece]:
        """The pieces from `first` to `last`, and those that touch them."""
        axes = zip(first, last, self.lines, strict=True)
        return product(*(range(max(a - 1, 0), min(b + 2, len(lines) - 1)) for a, b, lines in axes))

    def box(self, piece: Piece) -> Box:
        pairs = zip(piece, self.lines, strict=True)
        return tuple((lines[at], lines[at + 1] + 1) for at, lines in pairs)


class Skeleton:
    def __init__(self, shape: tuple[int, ...], tile: int, section: int) -> None:
        self.shape, self.window = shape, tuple(extent + 2 for extent in shape)
        self.tiles, self.sections = Cuts([]), Cuts([])
        self._tiles_in_each: list[int] = []
        for extent in shape:
            sections = -(-(extent + 1) // section)
            tiles_in_each = -(-(extent + 1) // (sections * tile))
            count = sections * tiles_in_each
            lines = [at * (extent + 1) // count for at in range(count + 1)]
            self.tiles.lines.append(lines)
            self.sections.lines.append(lines[::tiles_in_each])
            self._tiles_in_each.append(tiles_in_each)
        self.own: Box = tuple((1, extent + 1) for extent in shape)
        self._lines = [np.union1d(lines, (1, lines[-1] - 1)) for lines in self.tiles.lines]
        self._numbers = self._numbers_in(tuple((0, extent) for extent in self.window))
        self._parts: dict[Box, Part] = {}
        self.size = len(self._numbers)

    @cached_property
    def members(self) -> dict[Piece, NDArray[np.intp]]:
        return {tile: self.part(self.tiles.box(tile)).members for tile in self.tiles.pieces()}

    @cached_property
    def outlines(self) -> NDArray[np.bool_]:
        """Which of its cells lie on the border of a section."""
        places = np.unravel_index(self._numbers, self.window)
        return np.logical_or.reduce(list(map(np.isin, places, self.sections.lines)))

    def section_of(self, tile: Piece) -> Piece:
        return tuple(at // count for at, count in zip(tile, self._tiles_in_each, strict=True))

    def tiles_in(self, section: Piece) -> list[Piece]:
        pairs = zip(section, self._tiles_in_each, strict=True)
        return list(product(*(range(at * count, (at + 1) * count) for at, count in pairs)))

    def edge(self, side: Side) -> Box:
        """The chunk's cells that lie in the halo of its neighbour on this side."""
        pairs = zip(side, self.shape, strict=True)
        return tuple(((1, 2), (1, n + 1), (n, n + 1))[way + 1] for way, n in pairs)

    def halo(self, side: Side) -> Box:
        """That neighbour's cells that lie in this window."""
        pairs = zip(side, self.shape, strict=True)
        return tuple(((0, 1), (1, n + 1), (n + 1, n + 2))[way + 1] for way, n in pairs)

    def part(self, box: Box) -> Part:
        """In the order of the cells, so that two windows list those that they share alike."""
        if box not in self._parts:
            numbers = self._numbers_in(box)
            places = np.transpose(np.unravel_index(numbers, self.window)) - np.transpose(box)[0]
            self._parts[box] = Part(self._numbers.searchsorted(numbers), places)
        return self._parts[box]

    def _numbers_in(self, box: Box) -> NDArray[np.intp]:
        spans, found = [np.arange(*span) for span in box], []
        for axis, lines in enumerate(self._lines):
            is_line = np.isin(spans[axis], lines)
            mesh = np.ix_(*spans[:axis], spans[axis][is_line], *spans[axis + 1 :])
            found.append(np.ravel_multi_index(mesh, self.window).ravel())
            spans[axis] = spans[axis][~is_line]  # so that no cell comes twice
        return np.sort(np.concatenate(found))


skeleton_of = lru_cache(maxsize=16)(Skeleton)


def opposite(side: Side) -> Side:
    return tuple(-way for way in side)


def overlap(a: Box, b: Box) -> Box | None:
    box = tuple((max(x[0], y[0]), min(x[1], y[1])) for x, y in zip(a, b, strict=True))
    return box if all(start < stop for start, stop in box) else None


def slices(box: Box, within: Box) -> tuple[slice, ...]:
    """Where `box` is, in an array of the cells `within` another."""
    pairs = zip(box, within, strict=True)
    return tuple(slice(start - first, stop - first) for (start, stop), (first, _) in pairs)


def shape_of(box: Box) -> tuple[int, ...]:
    return tuple(stop - start for start, stop in box)
