"""The bends of a graph's edges."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._geometry.ground import Ground

    Floats = NDArray[np.float64]


class Segments(NamedTuple):
    """Straight pieces of `edges`, each between two points and two fractions of its edge."""

    edges: NDArray[np.intc]
    starts: Floats
    ends: Floats
    froms: Floats
    tos: Floats

    def only(self, chosen: NDArray[Any]) -> Segments:
        return Segments(*(part[chosen] for part in self))

    def between(self, first: Floats, last: Floats, turn: float) -> Segments:
        """The part of each from one share of it to another. Longitudes repeat after a `turn`."""
        steps = self.ends - self.starts
        is_cut = abs(steps[:, 0]) > turn / 2
        steps[is_cut, 0] -= np.copysign(turn, steps[is_cut, 0])
        starts, ends = (
            np.where(share[:, None] == 1, self.ends, self.starts + share[:, None] * steps)
            for share in (first, last)
        )
        froms, tos = (
            np.where(share == 1, self.tos, self.froms + share * (self.tos - self.froms))
            for share in (first, last)
        )
        return Segments(self.edges, starts, ends, froms, tos)


class Shapes(NamedTuple):
    """Edge e runs from its tail's position, by `bends[first[e] : first[e + 1]]`, to its head's. The
    bends are in the coordinates of the positions, and a straight edge has none."""

    first: NDArray[np.int64]
    bends: NDArray[np.float64]

    def of_edges(self, edges: NDArray[Any]) -> Shapes:
        counts = self.first[edges + 1] - self.first[edges]
        return Shapes(firsts_of(counts), self.bends[spans(self.first[edges], counts)])

    def lengths(
        self, tails: NDArray[Any], heads: NDArray[Any], points: Floats, ground: Ground
    ) -> Floats:
        """Of each edge, on the ground."""
        steps = self._step_lengths(tails, heads, points, ground)
        return np.add.reduceat(steps, self._first_steps()[:-1]) if len(tails) else steps

    def fractions(
        self, tails: NDArray[Any], heads: NDArray[Any], points: Floats, ground: Ground
    ) -> Floats:
        """The share of its edge's length that lies before each bend."""
        if not len(self.bends):
            return np.empty(0)
        steps, first = self._step_lengths(tails, heads, points, ground), self._first_steps()
        counts = np.diff(first)
        lengths = np.add.reduceat(steps, first[:-1])
        shares = steps / np.repeat(np.where(lengths > 0, lengths, 1), counts)
        # Each edge's last step takes the sum back to about 0, so that it never loses digits.
        shares[first[1:] - 1] -= lengths > 0
        sums = np.cumsum(shares)
        sums -= np.repeat(np.append(0, sums[first[1:-1] - 1]), counts)
        return np.delete(sums, first[1:] - 1).clip(0, 1)

    def segments(
        self, tails: NDArray[Any], heads: NDArray[Any], points: Floats, fractions: Floats
    ) -> Segments:
        """All of them, edge by edge."""
        edges = np.repeat(np.arange(len(tails), dtype=np.intc), np.diff(self.first) + 1)
        starts, ends = self._step_ends(points[tails], self.bends, points[heads])
        return Segments(edges, starts, ends, *self._step_ends(0.0, fractions, 1.0))

    def _first_steps(self) -> NDArray[np.int64]:
        return self.first + np.arange(len(self.first))

    def _step_ends(self, at_tails: Any, at_bends: Floats, at_heads: Any) -> tuple[Floats, Floats]:
        """Some value at the start of each straight step, and at its end."""
        starts = np.insert(at_bends, self.first[:-1], at_tails, axis=0)
        return starts, np.insert(at_bends, self.first[1:], at_heads, axis=0)

    def _step_lengths(
        self, tails: NDArray[Any], heads: NDArray[Any], points: Floats, ground: Ground
    ) -> Floats:
        nodes = ground.in_space(points)
        starts, ends = self._step_ends(nodes[tails], ground.in_space(self.bends), nodes[heads])
        return ground.spanned(ends - starts)


def firsts_of(counts: NDArray[Any]) -> NDArray[np.int64]:
    """Where each of several lists begins when they lie end to end, and where the last one ends."""
    first = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=first[1:])
    return first


def spans(starts: NDArray[Any], counts: NDArray[Any]) -> NDArray[np.int64]:
    """The ranges of these starts and lengths, end to end."""
    first = firsts_of(counts)
    return np.repeat(starts - first[:-1], counts) + np.arange(first[-1])
