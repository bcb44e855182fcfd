"""The lines on the ground that a graph's edges follow, cut into straight pieces."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from leastway._geometry.shapes import firsts_of, spans
from leastway._roads.courses import courses_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._describe import GraphView
    from leastway._geometry.shapes import Shapes


class Pieces(NamedTuple):
    """For each piece its two points, its course, and how far along that its middle lies, 0 to 1."""

    ends: NDArray[np.float64]
    course: NDArray[np.intp]
    fraction: NDArray[np.float64]


class DrawnCourses:
    """The two directions of a street share one course, which runs as the first of them does.

    Attributes:
        tails, heads: The nodes at the ends of each course.
        forward, backward: The least weight along each, and against it; `inf` if no edge goes so.
        of_edge, is_against: For each edge its course, and whether it runs the other way.
    """

    def __init__(self, view: GraphView, places: NDArray[np.float64], shapes: Shapes) -> None:
        self._places, self._shapes = places, shapes
        first, flipped = courses_of(view.tails, view.heads, shapes)
        self._edges, self.of_edge = np.unique(first, return_inverse=True)
        self.is_against = flipped.view(bool)
        self.tails, self.heads = view.tails[self._edges], view.heads[self._edges]
        weights = np.full((2, len(self._edges)), np.inf)
        np.minimum.at(weights, (self.is_against.astype(int), self.of_edge), view.weights)
        self.forward, self.backward = weights if view.directed else [weights.min(axis=0)] * 2

    def pieces(self, aspect: float, longest: float = np.inf) -> Pieces:
        """Of the open courses, in order. A unit of y is `aspect` units of x long."""
        courses = np.flatnonzero(np.minimum(self.forward, self.backward) < np.inf)
        first, bends = self._shapes.of_edges(self._edges[courses])
        counts = np.diff(first) + 1
        starts = firsts_of(counts)
        ends = np.empty((starts[-1], 2, 2))
        ends[starts[:-1], 0] = self._places[self.tails[courses]]
        ends[starts[1:] - 1, 1] = self._places[self.heads[courses]]
        before = spans(starts[:-1], counts - 1)
        ends[before, 1] = ends[before + 1, 0] = bends

        steps = ends[:, 1] - ends[:, 0]
        lengths = np.hypot(steps[:, 0], steps[:, 1] * aspect)
        cuts = (lengths // longest).astype(np.int64) + 1
        whole = np.repeat(np.arange(len(cuts)), cuts)
        shares = (spans(np.zeros_like(cuts), cuts)[:, None] + (0, 1)) / cuts[whole, None]
        cut = ends[whole, :1] * (1 - shares[..., None]) + ends[whole, 1:] * shares[..., None]

        walked = np.append(0, lengths.cumsum())
        owner = np.repeat(np.arange(len(courses)), counts)[whole]
        along = walked[whole] + lengths[whole] * shares.mean(axis=1) - walked[starts[owner]]
        total = np.diff(walked[starts])[owner]
        return Pieces(cut, courses[owner], along / np.where(total > 0, total, 1))


def as_lines(ends: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """Pieces as a few long lines, broken by NaN wherever one does not begin at the last one's end.
    Those draw far faster than one line a piece, and one line for all would overflow the renderer.
    """
    lines = []
    for at in range(0, len(ends), 4000):
        some = ends[at : at + 4000]
        is_kept = np.ones((len(some), 3), bool)
        is_kept[1:, :2] = (some[1:, 0] != some[:-1, 1]).any(axis=1)[:, None]
        points = np.concatenate([np.full((len(some), 1, 2), np.nan), some], axis=1)
        lines.append(points[is_kept][1:])
    return lines
