"""Moves points to the nearest spot on a graph's edges, as measured on the ground."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from leastway._core.roads.segments import SegmentTree
from leastway._geometry.shapes import spans
from leastway._roads.place import Place

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.roads.lines import Lines
    from leastway._geometry.ground import Ground
    from leastway._geometry.shapes import Segments
    from leastway._roads.courses import Courses

    Floats = NDArray[np.float64]

# In metres. A chord of this length stays within a centimetre of the curved ground.
LONGEST_CHORD = 500.0
MOST_MORE_CHORDS = 200_000  # that cutting long segments may add, besides four for each segment


class Snapper:
    """A search tree of the edges, of which there must be some. Edges that lie on each other, a
    course, go in once. `chosen` comes from `MainEdges`, and says which of them a place gets."""

    def __init__(self, segments: Segments, lines: Lines, ground: Ground, courses: Courses) -> None:
        self._lines, self._ground, self._flipped = lines, ground, courses.flipped
        segments = segments.only(courses.first[segments.edges] == segments.edges)
        ends = self._ends_in_space(segments)
        if self._ground.globe is not None:
            lengths = self._ground.spanned(ends[:, 3:] - ends[:, :3])
            if lengths.max() > LONGEST_CHORD:
                segments = _shortened(segments, lengths, self._ground)
                ends = self._ends_in_space(segments)
        slack = 1e-14 * float(abs(ends).max())  # for rounding, so that a node snaps to itself
        fractions = np.stack([segments.froms, segments.tos], axis=1)
        self._tree = SegmentTree(ends, segments.edges, fractions, slack)

    def one(self, point: tuple[float, ...], chosen: NDArray[np.intc]) -> Place:
        ground = self._ground
        x, y, z = in_space = ground.point_in_space(point)
        course, fraction = self._tree.nearest_to(x, y, z, chosen)
        edge = chosen.item(course)
        fraction = 1 - fraction if self._flipped.item(edge) else fraction
        spot = self._lines.point_at(edge, fraction)
        return Place(edge, fraction, spot, ground.between(in_space, ground.point_in_space(spot)))

    def many(self, points: Floats, chosen: NDArray[np.intc]) -> list[Place]:
        ground = self._ground
        in_space = ground.in_space(points)
        courses, along = self._tree.nearest(in_space, chosen)
        numbers = chosen[courses]
        edges = numbers.tolist()
        fractions = np.where(self._flipped[numbers], 1 - along, along).tolist()
        spots = list(map(self._lines.point_at, edges, fractions))
        distances = ground.spanned(in_space - ground.in_space(np.array(spots)))
        return list(map(Place, edges, fractions, spots, distances.tolist()))

    def _ends_in_space(self, segments: Segments) -> Floats:
        return np.hstack(
            [self._ground.in_space(segments.starts), self._ground.in_space(segments.ends)]
        )


def _shortened(segments: Segments, lengths: Floats, ground: Ground) -> Segments:
    """Cut into pieces that follow the curve of the globe."""
    longest = max(LONGEST_CHORD, lengths.sum() / (MOST_MORE_CHORDS + 4 * len(lengths)))
    counts = np.maximum(np.ceil(lengths / longest), 1).astype(np.int64)
    whole = segments.only(np.repeat(np.arange(len(counts)), counts))
    piece, pieces = spans(0 * counts, counts), np.repeat(counts, counts)
    return whole.between(piece / pieces, (piece + 1) / pieces, ground.turn)
