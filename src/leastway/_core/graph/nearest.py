"""Finds the point nearest to each of many others."""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch
    from leastway._core.search.kdtree import KdTree


class PointTree:
    """Of 3-D points, at least one. Among equally near ones the first wins. Threads may share it.
    `work` counts the points and boxes that its searches have measured."""

    def __init__(self, points: NDArray[np.float64]) -> None:
        self.tree, self.work = KdTree(), 0
        self._plant(points)

    def nearest(self, queries: NDArray[np.float64]) -> NDArray[np.intc]:
        found = np.empty(queries.shape[0], np.intc)
        watch, work = Watch(), 0
        with cython.nogil:
            for at in range(queries.shape[0]):
                watch.poll()
                x, y, z = queries[at, 0], queries[at, 1], queries[at, 2]
                probe = self.tree.nearest((x, y, z), (x, y, z), INF)
                found[at] = probe.number
                work += probe.work
        self.work += work
        return np.asarray(found)

    def _plant(self, points: NDArray[np.float64]) -> None:
        with cython.nogil:
            self.tree.clear(points.shape[0])
            for at in range(points.shape[0]):
                x, y, z = points[at, 0], points[at, 1], points[at, 2]
                self.tree.add((x, y, z))
            self.tree.split_all()
