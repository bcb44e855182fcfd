"""Finds the point nearest to each of many others."""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch

    LEAF = 256


class PointTree:
    """A k-d tree (Bentley 1975) over 3-D points, kept implicit: the middle of each range of
    `order` splits it. Among equally near points the first wins. There must be at least one."""

    def __init__(self, points: NDArray[np.float64]) -> None:
        self.points = points
        self.order = np.arange(len(points), dtype=np.intc)
        self.axes = np.zeros(len(points), np.uint8)
        ranges = [(0, len(points))]
        order, axes = np.asarray(self.order), np.asarray(self.axes)
        while ranges:
            first, end = ranges.pop()
            if end - first > LEAF:
                middle = (first + end) // 2
                inside = points[order[first:end]]
                axis = int(np.ptp(inside[:: (end - first) // 64], axis=0).argmax())
                order[first:end] = order[first:end][inside[:, axis].argpartition(middle - first)]
                axes[middle] = axis
                ranges += [(first, middle), (middle + 1, end)]

    def nearest(self, queries: NDArray[np.float64]) -> NDArray[np.intc]:
        found = np.empty(queries.shape[0], np.intc)
        watch = Watch()
        with cython.nogil:
            for at in range(queries.shape[0]):
                watch.poll()
                x, y, z = queries[at, 0], queries[at, 1], queries[at, 2]
                found[at] = self._search((x, y, z), 0, self.order.shape[0], (INF, 0))[1]
        return np.asarray(found)

    def _search(
        self, query: tuple[float, float, float], first: int, end: int, best: tuple[float, int]
    ) -> tuple[float, int]:
        if end - first <= LEAF:
            for at in range(first, end):
                best = self._better(query, self.order[at], best)
            return best
        middle = (first + end) // 2
        axis = self.axes[middle]
        along = query[0] if axis == 0 else query[1] if axis == 1 else query[2]
        beyond = along - self.points[self.order[middle], axis]
        best = self._better(query, self.order[middle], best)
        if beyond < 0:
            best = self._search(query, first, middle, best)
            return (
                self._search(query, middle + 1, end, best) if beyond * beyond <= best[0] else best
            )
        best = self._search(query, middle + 1, end, best)
        return self._search(query, first, middle, best) if beyond * beyond <= best[0] else best

    def _better(
        self, query: tuple[float, float, float], point: int, best: tuple[float, int]
    ) -> tuple[float, int]:
        x = query[0] - self.points[point, 0]
        y = query[1] - self.points[point, 1]
        z = query[2] - self.points[point, 2]
        distance = x * x + y * y + z * z
        if distance < best[0] or (distance == best[0] and point < best[1]):
            return distance, point
        return best
