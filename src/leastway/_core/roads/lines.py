"""The line that each edge follows: points along it, and the line of a whole path."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.machine import fabs


class Lines:
    """An edge's vertices are its tail, its bends and its head. `fractions` has the share of the
    edge's length that lies before each bend. Longitudes repeat after a `turn`, which is otherwise
    inf."""

    def __init__(
        self, tails: Any, heads: Any, points: Any, shapes: Any, fractions: Any, turn: float
    ) -> None:
        self.tails, self.heads, self.points = tails, heads, points
        self.first, self.bends = shapes
        self.fractions, self.turn, self.size = fractions, turn, points.shape[1]

    def _coordinate(self, edge: int, vertex: int, axis: int) -> float:
        if vertex == 0:
            return self.points[self.tails[edge], axis]
        if self.first[edge] + vertex > self.first[edge + 1]:
            return self.points[self.heads[edge], axis]
        return self.bends[self.first[edge] + vertex - 1, axis]

    def _fraction(self, edge: int, vertex: int) -> float:
        if vertex == 0 or self.first[edge] + vertex > self.first[edge + 1]:
            return 0.0 if vertex == 0 else 1.0
        return self.fractions[self.first[edge] + vertex - 1]

    def _vertex_before(self, edge: int, fraction: float) -> int:
        """The last one at or before that share of the edge, but never the head."""
        low, high = 0, self.first[edge + 1] - self.first[edge]
        while low < high:
            middle = (low + high + 1) >> 1
            if self._fraction(edge, middle) <= fraction:
                low = middle
            else:
                high = middle - 1
        return low

    def _locate(self, edge: int, fraction: float, point: Any) -> None:
        vertex = 0 if fraction == 0 else self._vertex_before(edge, fraction)
        before, after = self._fraction(edge, vertex), self._fraction(edge, vertex + 1)
        for axis in range(self.size):
            a, b = self._coordinate(edge, vertex, axis), self._coordinate(edge, vertex + 1, axis)
            point[axis] = a if fraction == before and fraction < 1 else b
            if before < fraction < after:
                is_cut = cython.declare(cython.bint, axis == 0 and fabs(b - a) > self.turn / 2)
                if is_cut:  # the short way lies over the 180th meridian
                    b += self.turn if b < a else -self.turn
                point[axis] = a + (b - a) * ((fraction - before) / (after - before))
                if is_cut and fabs(point[axis]) > self.turn / 2 >= fabs(a):
                    point[axis] -= self.turn if point[axis] > 0 else -self.turn

    def point_at(self, edge: int, fraction: float) -> tuple[float, ...]:
        point = [0.0, 0.0, 0.0]
        self._locate(edge, fraction, point)
        if self.size == 2:
            return point[0], point[1]
        return point[0], point[1], point[2]

    def draw(
        self, edges: NDArray[np.intc], froms: NDArray[np.float64], tos: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """The points along these parts of edges, each of which begins where the last one ends. No
        point comes twice in a row. There must be an edge."""
        room = 1
        for at in range(edges.shape[0]):
            room += self.first[edges[at] + 1] - self.first[edges[at]] + 1
        array = np.empty((room, self.size))
        line, count = array, 1
        self._locate(edges[0], froms[0], cython.address(line[0, 0]))
        for at in range(edges.shape[0]):
            edge, direction = edges[at], 1 if froms[at] <= tos[at] else -1
            last = self.first[edge + 1] - self.first[edge]
            vertex = 1 if direction > 0 else last
            while 0 < vertex <= last:
                fraction = self._fraction(edge, vertex)
                if min(froms[at], tos[at]) < fraction < max(froms[at], tos[at]):
                    for axis in range(self.size):
                        line[count, axis] = self.bends[self.first[edge] + vertex - 1, axis]
                    count += self._is_new(line, count)
                vertex += direction
            self._locate(edge, tos[at], cython.address(line[count, 0]))
            count += self._is_new(line, count) and froms[at] != tos[at]
        return array[:count]

    def _is_new(self, line: NDArray[np.float64], row: int) -> bool:
        for axis in range(self.size):  # noqa: SIM110, as a kernel has no generators
            if line[row, axis] != line[row - 1, axis]:
                return True
        return False
