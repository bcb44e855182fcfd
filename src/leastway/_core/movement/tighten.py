"""Pulls a path tight, like a string: into few straight legs that cost no more than it did.

One pass joins each waypoint to a far one that it can reach for no more. Then each bend is
dropped, cut off or moved, round after round, while that makes the path cheaper.
"""

from typing import Any

import cython
import numpy as np

from leastway._core.base.lists import doubled

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, floor
    from leastway._core.base.watch import EFFORT_PER_LOOK, Watch
    from leastway._core.grid.lattice import Cell, steps_between
    from leastway._core.movement.sight import Sight

    MOST_ROUNDS, CELLS_BETWEEN_POLLS = 12, 200_000

WAYPOINT = np.dtype(
    [*((name, np.intc) for name in ("layer", "row", "col", "is_settled")), ("price", np.float64)]
)
TIE = 1e-12  # prices that differ by a smaller share are equal, but for rounding
WORTH_A_ROUND = 1e-4  # the share of the cost that a round must save to earn another


class Tightener:
    """A pass reads the first `count` of `points` and writes the first `size` of `kept`. A
    waypoint's price is that of the leg into it. The pass goes on at point `at`; it is the pull
    until there have been any `rounds`.

    The bend in hand runs from `before` by `first` and `second`, mostly one cell, to `after`.
    """

    def __init__(self, sight: Sight, watch: Watch) -> None:
        self.sight = sight
        self.lattice = self.sight.lattice
        self.watch = watch
        self.points, self.kept = np.empty(256, WAYPOINT), np.empty(256, WAYPOINT)
        self.is_paused, self.at = False, 0

    def tighten(self, trail: IntList) -> float:
        """Replace the trail by waypoints and return their cost. Its first cell must be free.

        Inf says that the leg into position `bad_leg` is blocked. Past the watch's deadline the
        path is left as tight as it has got. So it is if it `is_paused`; the next call then goes on.
        """
        if not self.is_paused:
            if not self._read(trail):
                return INF
            self.rounds, self.cost = 0, INF
        self.is_paused = False
        while self._relax() if self.rounds else self._pull():
            is_as_long, old_cost = self.size == self.count, self.cost
            self._commit()
            self.cost = self._price(0, self.count - 1)
            gains_little = is_as_long and self.cost >= old_cost * (1 - WORTH_A_ROUND)
            if self.rounds == MOST_ROUNDS or gains_little:
                break
            self.rounds += 1
        trail.size, cost = 0, 0.0
        for at in range(self.size + self.count - self.at):
            point: Any = self.kept[at] if at < self.size else self.points[self.at + at - self.size]
            trail.append(self.lattice.node_at(point.layer, point.row, point.col))
            cost += point.price
        return cost

    def tighten_nodes(self, nodes: NDArray[np.intc], trail: IntList) -> float:
        trail.size = 0
        for at in range(nodes.shape[0]):
            trail.append(nodes[at])
        with cython.nogil:
            cost = self.tighten(trail)
        return cost

    def _read(self, trail: IntList) -> bool:
        self.size, self.is_late, self.sight.walked = 0, False, 0
        previous = self.lattice.locate(trail.items[0])
        for at in range(trail.size):
            cell = self.lattice.locate(trail.items[at])
            price = self.sight.price(previous, cell, INF)
            if price == INF:
                self.bad_leg = at
                return False
            self._keep(cell, price, False)
            previous = cell
            self._is_late()
        self._commit()
        return True

    def _pull(self) -> bool:
        """Reach out from each anchor by strides that double until one fails, and then halve. A pass
        returns whether it is over."""
        last = self.count - 1
        if self.at == 0:
            self._keep(self._cell(0), 0.0, False)
            self.at = 1
        while self.at <= last and not self._pauses():
            anchor = self.at - 1
            reach, price = anchor + 1, self.points[anchor + 1].price
            stride, is_growing = 1, True
            if anchor == 0:
                stride, is_growing = last - 1, False  # a goal in plain sight is never missed
            while stride and reach < last and not self._is_late():
                ahead = min(reach + stride, last)
                limit = (price + self._price(reach, ahead)) * (1 + TIE)
                direct = self.sight.price(self._cell(anchor), self._cell(ahead), limit)
                if direct < INF:
                    reach, price = ahead, direct
                is_growing = is_growing and direct < INF
                stride = 2 * stride if is_growing else stride // 2
            self._keep(self._cell(reach), price, False)
            self.at = reach + 1
        return not self.is_paused

    def _relax(self) -> bool:
        while self.at < self.count and not self._pauses():
            at = self.at
            if at == 0 or at == self.count - 1 or self.points[at].is_settled or self._is_late():
                self._keep(self._cell(at), self.points[at].price, True)
            else:
                self._improve_bend(at)
            self.at += 1
        return not self.is_paused

    def _pauses(self) -> bool:
        self.is_paused = self.watch.must_pause(0, EFFORT_PER_LOOK)
        return self.is_paused

    def _improve_bend(self, at: int) -> int:
        top = self.size - 1
        self.before = self._last_kept()
        self.first = self.second = self._cell(at)
        self.after = self._cell(at + 1)
        self.price_in, self.price_out = self.points[at].price, self.points[at + 1].price
        self.price_between = 0.0
        limit = (self.price_in + self.price_out) * (1 + TIE)
        direct = self.sight.price(self.before, self.after, limit)
        if direct < INF:
            self.price_out = direct
        else:
            is_cut = self._cut_corner(self._cell(at))
            is_split = steps_between(self.first, self.second) > 0
            if (is_split or not self._nudge()) and not is_cut:
                return self._keep(self.first, self.price_in, True)
            self._keep(self.first, self.price_in, False)
            if is_split:
                self._keep(self.second, self.price_between, False)
        self.kept[top].is_settled = self.points[at + 1].is_settled = False
        self.points[at + 1].price = self.price_out
        return 0

    def _cut_corner(self, bend: "Cell") -> bool:
        """Try to slide the bend along either leg, or to split it along both; far, then near."""
        legs = steps_between(bend, self.before), steps_between(bend, self.after)
        distance = max(legs[0], legs[1]) * 2 // 3
        while distance:
            back = self._along(bend, self.before, self.after, distance)
            ahead = self._along(bend, self.after, self.before, distance)
            if (
                (distance < legs[0] and self._try_bend(back, back))
                or (distance < legs[1] and self._try_bend(ahead, ahead))
                or (distance < min(legs[0], legs[1]) and self._try_bend(back, ahead))
            ):
                return True
            distance = distance // 2
        return False

    def _nudge(self) -> bool:
        """Move the bend from cell to neighbouring cell while that pays."""
        moved, move, misses = False, 0, 0
        while misses < self.lattice.move_count and self.sight.walked < 8 * CELLS_BETWEEN_POLLS:
            cell = (
                self.first[0] + self.lattice.d_layer[move],
                self.first[1] + self.lattice.d_row[move],
                self.first[2] + self.lattice.d_col[move],
            )
            if steps_between(cell, self.first) and self._try_bend(cell, cell):
                moved, misses = True, 0
            else:
                move = (move + 1) % self.lattice.move_count
                misses += 1
        return moved

    def _try_bend(self, first: "Cell", second: "Cell") -> bool:
        """Take the way by these cells, if it is cheaper than the bend in hand."""
        budget = (self.price_in + self.price_between + self.price_out) * (1 - 8 * TIE)
        least_between = self.sight.length(first, second) * self.sight.terrain.cheapest
        least_out = self.sight.length(second, self.after) * self.sight.terrain.cheapest
        price_in = self.sight.price(self.before, first, budget - least_between - least_out)
        if price_in == INF:
            return False
        price_between = self.sight.price(first, second, budget - price_in - least_out)
        if price_between == INF:
            return False
        price_out = self.sight.price(second, self.after, budget - price_in - price_between)
        if price_in + price_between + price_out >= budget:
            return False
        self.first, self.second = first, second
        self.price_in, self.price_between, self.price_out = price_in, price_between, price_out
        return True

    def _along(self, bend: "Cell", toward: "Cell", away: "Cell", distance: int) -> "Cell":
        """The cell `distance` steps along a leg, on its outer side: walls lie inside the bend."""
        share = min(distance / max(1.0, steps_between(bend, toward)), 1.0)
        z, y, x = 1.0 * toward[0] - bend[0], 1.0 * toward[1] - bend[1], 1.0 * toward[2] - bend[2]
        w, v, u = 1.0 * away[0] - bend[0], 1.0 * away[1] - bend[1], 1.0 * away[2] - bend[2]
        overlap = (z * w + y * v + x * u) / max(1.0, z * z + y * y + x * x)
        return (
            bend[0] + round_away(share * z, w - overlap * z),
            bend[1] + round_away(share * y, v - overlap * y),
            bend[2] + round_away(share * x, u - overlap * x),
        )

    def _price(self, first: int, last: int) -> float:
        # Summed afresh: a difference of running totals would lose cheap legs after dear ones.
        price = 0.0
        for at in range(first + 1, last + 1):
            price += self.points[at].price
        return price

    def _keep(self, cell: "Cell", price: float, is_settled: bool) -> int:
        if self.size and steps_between(cell, self._last_kept()) == 0:
            return 0
        if self.size == self.kept.shape[0]:
            self._grow()
        self.kept[self.size].layer, self.kept[self.size].row, self.kept[self.size].col = cell
        self.kept[self.size].price = price
        self.kept[self.size].is_settled = is_settled
        self.size += 1
        return 0

    def _commit(self) -> int:
        for at in range(self.size):
            self.points[at] = self.kept[at]
        self.count, self.size, self.at = self.size, 0, 0
        return 0

    def _is_late(self) -> bool:
        if self.sight.walked > CELLS_BETWEEN_POLLS:
            self.sight.walked = 0
            self.is_late = self.watch.poll()  # type: ignore[assignment]
        return self.is_late

    def _cell(self, at: int) -> "Cell":
        return self.points[at].layer, self.points[at].row, self.points[at].col

    def _last_kept(self) -> "Cell":
        top = self.size - 1
        return self.kept[top].layer, self.kept[top].row, self.kept[top].col

    def _grow(self) -> int:
        self.points, self.kept = doubled(self.points), doubled(self.kept)
        return 0


def no_dearer(cost: float, old_cost: float) -> float:
    """One leg and the steps along it are the same sum, but for the last bits."""
    return old_cost if old_cost < cost <= old_cost * (1 + 1e-9) else cost


def round_away(position: float, pull: float) -> int:
    """Round down if the pull is upward, else up; but not for an error in the last bits."""
    rounded = floor(position + 1e-6) if pull > 0 else -floor(1e-6 - position)
    return cython.cast(cython.int, rounded)
