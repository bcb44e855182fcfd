"""Finds the edges that lie on each other, such as the two directions of a street."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._geometry.shapes import Shapes
    from leastway._roads.place import Place


class Courses(NamedTuple):
    """For each edge, the `first` edge with the same two ends and the same bends, and whether it
    is `flipped`: it runs against that one."""

    first: NDArray[np.intc]
    flipped: NDArray[np.uint8]

    def fraction_on(self, edge: int, place: Place) -> float:
        """Of an edge that the place lies on."""
        is_along = self.flipped.item(edge) == self.flipped.item(place.edge)
        return place.fraction if is_along else 1 - place.fraction


def courses_of(tails: NDArray[np.intc], heads: NDArray[np.intc], shapes: Shapes) -> Courses:
    ahead, behind = _digests(shapes)
    is_turned = (tails > heads) | ((tails == heads) & (ahead > behind))
    ends = np.minimum(tails, heads).astype(np.int64) << 32 | np.maximum(tails, heads)
    digests = np.where(is_turned, behind, ahead)
    order = np.lexsort((digests, ends)) if len(shapes.bends) else np.argsort(ends, kind="stable")
    ends, digests, is_new = ends[order], digests[order], np.ones(len(order), bool)
    is_new[1:] = (ends[1:] != ends[:-1]) | (digests[1:] != digests[:-1])
    first = np.empty(len(order), np.intc)
    first[order] = order[is_new][is_new.cumsum() - 1]
    return Courses(first, (is_turned != is_turned[first]).view(np.uint8))


def _digests(shapes: Shapes) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """A 64-bit hash of each edge's bends in order, and one of them from last to first."""
    counts, hashes = np.diff(shapes.first), np.zeros(len(shapes.bends), np.uint64)
    for column in (shapes.bends + 0.0).view(np.uint64).T:  # -0.0 becomes 0.0
        hashes = _mixed(hashes + column)
    before = np.arange(len(hashes)) - np.repeat(shapes.first[:-1], counts)
    digests = []
    for position in (before, np.repeat(counts, counts) - 1 - before):
        sums = np.zeros(len(hashes) + 1, np.uint64)
        np.cumsum(_mixed(hashes + position.astype(np.uint64)), out=sums[1:])
        digests.append(np.diff(sums[shapes.first]))
    return digests[0], digests[1]


def _mixed(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    for _ in range(2):
        words = (words ^ words >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return words ^ words >> np.uint64(29)
