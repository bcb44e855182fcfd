"""A k-d tree (Bentley 1975) over 3-D points, with a tight box round each subtree."""

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Sequence
    from typing import Any

    from numpy.typing import NDArray

    from leastway._core.base.lists import scrambled
    from leastway._core.base.machine import INF, fabs
    from leastway._core.search.heuristic import PointSet

    LEAF, NONE = 8, 2147483647
    Box = Probe = Any  # structs of the .pxd

ITEM = np.dtype([("at", np.float64, 3), ("number", np.intc)], align=True)
BOX = np.dtype(
    [("low", np.float64, 3), ("high", np.float64, 3), ("lowest", np.intc), ("is_split", np.intc)]
)


class KdTree(PointSet):
    """Points are numbered as they are added, and among equally near ones the first wins. An offset
    along an axis is taken the shorter way round its period, and then multiplied by its scale.

    Box 1 holds all `items`, and boxes 2b and 2b + 1 hold the halves of box b. Each knows the
    `lowest` number in it, so ties are pruned too. A box is split when a search first enters it,
    which spares most of the work if there are few searches. Threads may share the tree, and call
    `nearest`, only after `split_all`.
    """

    def __init__(
        self,
        scales: "Sequence[float]" = (1.0, 1.0, 1.0),
        periods: "Sequence[float]" = (INF, INF, INF),
    ) -> None:
        self.scales, self.periods = scales, periods
        self.wraps = min(periods) < INF
        self._make_room(LEAF)

    def clear(self, room: int) -> int:
        if room > self.items.shape[0]:
            self._make_room(room)
        self.size, self.has_root = 0, False
        return 0

    def add(self, point: tuple[float, float, float]) -> int:
        item = cython.address(self.items[self.size])
        item.at[0], item.at[1], item.at[2] = point
        item.number = self.size
        self.size += 1
        return 0

    def split_all(self) -> None:
        self.boxes[1], self.has_root = self._box_round(0, self.size), True
        self._split_below(1, 0, self.size)

    def gap(
        self, low: tuple[float, float, float], high: tuple[float, float, float], bound: float
    ) -> float:
        if not self.has_root:
            self.boxes[1], self.has_root = self._box_round(0, self.size), True
        probe = self.nearest(low, high, bound)
        self.work += probe.work
        return INF if probe.number == NONE else probe.gap

    def nearest(
        self, low: tuple[float, float, float], high: tuple[float, float, float], bound: float
    ) -> "Any":
        """The `number` of the point nearest to a box, and its `gap`, unless that is above `bound`.
        `work` counts the points and boxes that were measured."""
        probe = cython.declare(Probe)
        probe.low[0], probe.low[1], probe.low[2] = low
        probe.high[0], probe.high[1], probe.high[2] = high
        probe.gap, probe.number, probe.work = bound, NONE, 0
        self._search(cython.address(probe), 1, 0, self.size)
        return probe

    def _search(self, probe: "Any", box: int, first: int, end: int) -> None:
        if end - first <= LEAF:
            for at in range(first, end):
                gap = self._gap(probe, self.items[at].at, self.items[at].at)
                if self._beats(probe, gap, self.items[at].number):
                    probe.gap, probe.number = gap, self.items[at].number
            return
        if not self.boxes[box].is_split:
            self._split(box, first, end)
        middle, left = (first + end) >> 1, 2 * box
        one, other = cython.address(self.boxes[left]), cython.address(self.boxes[left + 1])
        gap, other_gap = (
            self._gap(probe, one.low, one.high),
            self._gap(probe, other.low, other.high),
        )
        is_left_first = gap < other_gap or (gap == other_gap and one.lowest < other.lowest)
        if is_left_first and self._beats(probe, gap, one.lowest):
            self._search(probe, left, first, middle)
        if self._beats(probe, other_gap, other.lowest):
            self._search(probe, left + 1, middle, end)
        if not is_left_first and self._beats(probe, gap, one.lowest):
            self._search(probe, left, first, middle)

    def _beats(self, probe: "Any", gap: float, number: int) -> bool:
        return gap < probe.gap or (gap == probe.gap and number < probe.number)

    def _gap(self, probe: "Any", low: "Any", high: "Any") -> float:
        """Boxes and points share this sum, so rounding never puts a box beyond a point in it."""
        probe.work += 1
        x = self._along(0, probe, low[0], high[0])
        y = self._along(1, probe, low[1], high[1])
        z = self._along(2, probe, low[2], high[2])
        return x * x + y * y + z * z

    def _along(self, axis: int, probe: "Any", low: float, high: float) -> float:
        gap = max(low - probe.high[axis], probe.low[axis] - high)
        if self.wraps:
            span = max(high, probe.high[axis]) - min(low, probe.low[axis])
            gap = min(gap, self.periods[axis] - span)
        return 0.5 * (gap + fabs(gap)) * self.scales[axis]  # 0 if they overlap, with no branch

    def _split_below(self, box: int, first: int, end: int) -> None:
        if end - first > LEAF:
            self._split(box, first, end)
            self._split_below(2 * box, first, (first + end) >> 1)
            self._split_below(2 * box + 1, (first + end) >> 1, end)

    def _split(self, box: int, first: int, end: int) -> None:
        """At the median of its longest side."""
        widest, most = 0, 0.0
        for axis in range(3):
            width = (self.boxes[box].high[axis] - self.boxes[box].low[axis]) * self.scales[axis]
            if width > most:
                widest, most = axis, width
        middle = (first + end) >> 1
        self._select(widest, first, end - 1, middle)
        self.boxes[2 * box] = self._box_round(first, middle)
        self.boxes[2 * box + 1] = self._box_round(middle, end)
        self.boxes[box].is_split = True

    def _box_round(self, first: int, end: int) -> "Any":
        box = cython.declare(Box)
        box.lowest, box.is_split = NONE, False
        for axis in range(3):
            box.low[axis], box.high[axis] = INF, -INF
        for at in range(first, end):
            box.lowest = min(box.lowest, self.items[at].number)
            for axis in range(3):
                box.low[axis] = min(box.low[axis], self.items[at].at[axis])
                box.high[axis] = max(box.high[axis], self.items[at].at[axis])
        return box

    def _select(self, axis: int, first: int, last: int, middle: int) -> None:
        """Hoare's quickselect: no item before `middle` is then beyond any from there on."""
        while first < last:
            # Points often come in order, so no fixed place makes a good pivot.
            chosen = first + (scrambled(first + last) >> 33) % (last - first + 1)
            pivot, left, right = self.items[chosen].at[axis], first, last
            while left <= right:
                while self.items[left].at[axis] < pivot:
                    left += 1
                while self.items[right].at[axis] > pivot:
                    right -= 1
                if left <= right:
                    self.items[left], self.items[right] = self.items[right], self.items[left]
                    left += 1
                    right -= 1
            if right < middle:
                first = left
            if middle < left:
                last = right

    def _make_room(self, room: int) -> int:
        self.items: NDArray[Any] = np.empty(room, ITEM)
        self.boxes: NDArray[Any] = np.empty(4 * (room // LEAF + 1), BOX)
        return 0
