"""Finds the nearest point on any of many straight segments, in a tree of bounding boxes."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.machine import INF, sqrt
    from leastway._core.base.watch import Watch

    LEAF = 8
    Floats = NDArray[np.float64]
    Probe = Any


class SegmentTree:
    """A segment is two points in space, and lies on one of the `courses` between two `fractions` of
    it. A point within `slack` of a segment's end is at that end. Threads may share it.

    Box b holds a range of the segments, whose halves are in boxes 2b and 2b + 1. A search passes
    over the courses that have no `chosen` edge, -1; at least one must have.
    """

    def __init__(self, segments: Any, courses: Any, fractions: Any, slack: float) -> None:
        order = np.arange(len(segments))
        self.boxes = np.empty((2 << (len(segments) // LEAF).bit_length(), 6))
        self._plant(segments, order)
        self.segments, self.fractions = segments.take(order, 0), fractions.take(order, 0)
        self.courses, self.slack = courses.take(order), slack

    def _plant(self, segments: "Floats", order: NDArray[np.intp]) -> None:
        keys, watch = np.empty(order.shape[0]), Watch()
        with cython.nogil:
            self._split(1, 0, order.shape[0], segments, order, keys, watch)

    def _split(
        self,
        box: int,
        low: int,
        high: int,
        segments: "Floats",
        order: NDArray[np.intp],
        keys: "Floats",
        watch: Watch,
    ) -> int:
        widest = 0
        for axis in range(3):
            least, most = INF, -INF
            for at in range(low, high):
                a, b = segments[order[at], axis], segments[order[at], axis + 3]
                least, most = min(least, min(a, b)), max(most, max(a, b))
            self.boxes[box, axis], self.boxes[box, axis + 3] = least, most
            if most - least > self.boxes[box, widest + 3] - self.boxes[box, widest]:
                widest = axis
        if high - low <= LEAF:
            return 0
        if high - low > 4096:
            watch.poll()
        for at in range(low, high):
            keys[at] = segments[order[at], widest] + segments[order[at], widest + 3]
        middle = (low + high) >> 1
        self._select(low, high - 1, middle, order, keys)
        self._split(2 * box, low, middle, segments, order, keys, watch)
        return self._split(2 * box + 1, middle, high, segments, order, keys, watch)

    def _select(
        self, low: int, high: int, middle: int, order: NDArray[np.intp], keys: "Floats"
    ) -> None:
        """Hoare's: leave no greater key before the middle, and no smaller one after it."""
        while low < high:
            a, b, c = keys[low], keys[middle], keys[high]
            pivot, left, right = max(min(a, b), min(max(a, b), c)), low, high
            while left <= right:
                while keys[left] < pivot:
                    left += 1
                while keys[right] > pivot:
                    right -= 1
                if left <= right:
                    keys[left], keys[right] = keys[right], keys[left]
                    order[left], order[right] = order[right], order[left]
                    left, right = left + 1, right - 1
            if right < middle:
                low = left
            if left > middle:
                high = right

    def nearest(
        self, points: "Floats", chosen: NDArray[np.intc]
    ) -> "tuple[NDArray[np.intc], Floats]":
        """For each point the nearest course, and the share of it that lies before the spot."""
        found, fractions = np.empty(points.shape[0], np.intc), np.empty(points.shape[0])
        watch = Watch()
        with cython.nogil:
            for at in range(points.shape[0]):
                watch.poll()
                probe = self._probe(points[at, 0], points[at, 1], points[at, 2], chosen)
                found[at], fractions[at] = self.courses[probe.segment], self._fraction(probe)
        return np.asarray(found), np.asarray(fractions)

    def nearest_to(
        self, x: float, y: float, z: float, chosen: NDArray[np.intc]
    ) -> tuple[int, float]:
        probe = self._probe(x, y, z, chosen)
        return self.courses[probe.segment], self._fraction(probe)

    def _probe(self, x: float, y: float, z: float, chosen: NDArray[np.intc]) -> "Probe":
        if not cython.compiled:
            probe: Probe = None
        probe.point[0], probe.point[1], probe.point[2] = x, y, z
        probe.least, probe.along, probe.segment = INF, 0.0, 0
        self._visit(cython.address(probe), 1, 0, self.segments.shape[0], chosen)
        return probe

    def _visit(
        self, probe: "Probe", box: int, low: int, high: int, chosen: NDArray[np.intc]
    ) -> None:
        if high - low <= LEAF:
            for at in range(low, high):
                if chosen[self.courses[at]] >= 0:
                    self._measure(probe, at)
            return
        middle = (low + high) >> 1
        to_first, to_second = self._gap(probe, 2 * box), self._gap(probe, 2 * box + 1)
        if to_second < min(to_first, probe.least):
            self._visit(probe, 2 * box + 1, middle, high, chosen)
            to_second = INF
        if to_first < probe.least:
            self._visit(probe, 2 * box, low, middle, chosen)
        if to_second < probe.least:
            self._visit(probe, 2 * box + 1, middle, high, chosen)

    def _gap(self, probe: "Probe", box: int) -> float:
        """The square of the distance to it."""
        square = 0.0
        for axis in range(3):
            at = probe.point[axis]
            gap = max(max(self.boxes[box, axis] - at, at - self.boxes[box, axis + 3]), 0.0)
            square += gap * gap
        return square

    def _measure(self, probe: "Probe", segment: int) -> None:
        ahead = length = square = 0.0
        for axis in range(3):
            step = self.segments[segment, axis + 3] - self.segments[segment, axis]
            ahead += step * (probe.point[axis] - self.segments[segment, axis])
            length += step * step
        along = 0.0 if ahead <= 0 else 1.0 if ahead >= length else ahead / length
        for axis in range(3):
            step = self.segments[segment, axis + 3] - self.segments[segment, axis]
            gap = probe.point[axis] - self.segments[segment, axis] - along * step
            square += gap * gap
        if square < probe.least:
            probe.least, probe.along, probe.segment = square, along, segment

    def _fraction(self, probe: "Probe") -> float:
        length = 0.0
        for axis in range(3):
            step = self.segments[probe.segment, axis + 3] - self.segments[probe.segment, axis]
            length += step * step
        before, after = self.fractions[probe.segment, 0], self.fractions[probe.segment, 1]
        if min(probe.along, 1 - probe.along) * sqrt(length) <= self.slack:
            return before if probe.along < 0.5 else after
        return min(before + probe.along * (after - before), after)
