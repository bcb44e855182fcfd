"""Subgoal graphs on even ground (Uras, Koenig and Hernandez 2013).

A cheapest path need only bend at a subgoal: a free cell at a convex corner of a wall. Two cells
are neighbours when every way between them that would be cheapest on open ground is free and
passes no subgoal. Those ways fill a parallelogram, or a rectangle where there are no diagonals.

A taut path grazes corners and never runs at one head-on. So a way that slants one way counts
only the corners that point across it, which leaves the graph far fewer arcs than the paper's.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, highest_bit, lowest_bit
    from leastway._core.base.watch import Watch
    from leastway._core.hierarchy.query import HierarchyQuery
    from leastway._core.hierarchy.upward import UpwardSearch

    Spot = Any

# What a scan stops at, besides walls: nothing, any subgoal, or those that a slanting way grazes.
WALLS, STRAIGHT, FALLING, RISING = 0, 1, 2, 3


def _packed(layer: NDArray[np.bool_]) -> NDArray[np.ulonglong]:
    """The layer's bits row by row, and then, from a new word, column by column."""
    parts = [np.packbits(cells.ravel(), bitorder="little") for cells in (layer, layer.T)]
    padded = np.concatenate([np.pad(part, (0, -len(part) & 7)) for part in parts])
    return padded.view("<u8").astype(np.ulonglong, copy=False)


def _grazed(free: NDArray[np.bool_], slant: int) -> NDArray[np.bool_]:
    """The subgoals of ways that run down and right (`slant` 1), or down and left (-1)."""
    shifted = {-1: slice(None, -2), 0: slice(1, -1), 1: slice(2, None)}
    middle = shifted[0]
    grazed = np.zeros_like(free)
    for down in (-1, 1):
        row, col = shifted[down], shifted[-down * slant]
        grazed[middle, middle] |= ~free[row, col] & free[row, middle] & free[middle, col]
    return grazed & free


class Corners:
    """A grid's subgoals, and the scans that find a cell's neighbours among them. Read-only.

    `free` has a border of walls, and a cell is its flat index there. `prices` are those of a step
    to the next row, to the next column and, unless it is infinite, to both.
    """

    def __init__(self, free: NDArray[np.bool_], prices: tuple[float, float, float]) -> None:
        self.height, self.stride = free.shape
        self.row_price, self.col_price, self.diagonal_price = prices
        self.diagonal = self.diagonal_price < INF
        falling, rising = _grazed(free, 1), _grazed(free, -1)
        is_subgoal = falling | rising
        walls, at_falling, at_rising = _packed(~free), _packed(falling), _packed(rising)
        layers = [walls, walls | at_falling | at_rising, walls | at_falling, walls | at_rising]
        self.stops = np.stack(layers)
        self.transposed = 32 * self.stops.shape[1]  # the bit at which the columns begin
        cells = np.flatnonzero(is_subgoal).astype(np.intc)
        numbers = np.zeros(free.size, np.intc)  # from 1; pages with no subgoal are never touched
        numbers[cells] = np.arange(1, len(cells) + 1)
        self.cells, self.numbers, self.count = cells, numbers, len(cells)

    def list_arcs(self, most_arcs: int, watch: Watch) -> tuple[NDArray[Any], ...] | None:
        """The subgoal graph as `first_out`, `heads` and `weights`; None if it is too large."""
        found = IntList()
        first_out = np.zeros(self.cells.shape[0] + 1, np.intc)
        with cython.nogil:
            for subgoal in range(self.cells.shape[0]):
                self.look_round(self.cells[subgoal], False, found)
                if found.size > most_arcs:
                    break
                first_out[subgoal + 1] = found.size
                if subgoal & 63 == 0:
                    watch.poll()
        if found.size > most_arcs:
            return None
        prices = np.empty(found.size, np.float64)
        with cython.nogil:
            for subgoal in range(self.cells.shape[0]):
                for arc in range(first_out[subgoal], first_out[subgoal + 1]):
                    prices[arc] = self.price(self.cells[subgoal], found.items[arc])
                    found.items[arc] = self.numbers[found.items[arc]] - 1
        return np.asarray(first_out), found.to_array(), np.asarray(prices)

    def look_round(self, cell: int, is_end: bool, found: IntList) -> int:
        """Append the subgoals that are neighbours of this free cell.

        A path may leave its ends in any direction, but a subgoal only in those that graze it.
        """
        origin = self._spot(cell)
        for side in range(2):
            sign = 2 * side - 1
            self._look(STRAIGHT, origin, sign, 0, self.height, found)
            self._look(STRAIGHT, origin, 0, sign, self.stride, found)
            if is_end or self._stops_at(FALLING, cell):
                self._fan(FALLING, origin, sign, sign, found)
            if is_end or self._stops_at(RISING, cell):
                self._fan(RISING, origin, sign, -sign, found)
        return 0

    def _fan(self, layer: int, spot: Spot, down: int, right: int, found: IntList) -> int:
        """Walk into a quadrant, and look along each row and column no farther than the last."""
        col_room = self._steps_to_stop(layer, spot, down, 0, self.height) - 1
        row_room = self._steps_to_stop(layer, spot, 0, right, self.stride) - 1
        if not self.diagonal:
            while col_room and row_room:
                col_room -= 1
                spot.row += down
                row_room = self._look(layer, spot, 0, right, row_room, found)
            return 0
        while self._allows_diagonal(spot, down, right):
            spot.row += down
            spot.col += right
            cell = spot.row * self.stride + spot.col
            if self._stops_at(layer, cell):
                return found.append(cell)
            col_room = self._look(layer, spot, down, 0, col_room, found)
            row_room = self._look(layer, spot, 0, right, row_room, found)
        return 0

    def _look(
        self, layer: int, spot: Spot, down: int, right: int, room: int, found: IntList
    ) -> int:
        """Append a subgoal within `room` steps. Returns the room before the first stop."""
        steps = self._steps_to_stop(layer, spot, down, right, room)
        if steps > room:
            return room
        cell = (spot.row + steps * down) * self.stride + spot.col + steps * right
        if not self._stops_at(WALLS, cell):
            found.append(cell)
        return steps - 1

    def _steps_to_stop(self, layer: int, spot: Spot, down: int, right: int, room: int) -> int:
        """Straight steps to the layer's next stop, or any number above `room`."""
        if right:
            origin = spot.row * self.stride + spot.col
        else:
            origin = self.transposed + spot.col * self.height + spot.row
        if down + right > 0:
            at = origin + 1
            while at - origin <= room:
                word = self.stops[layer, at >> 6] >> (at & 63)
                if word:
                    return at + lowest_bit(word) - origin
                at = (at | 63) + 1
        else:
            at = origin - 1
            while origin - at <= room:
                with cython.overflowcheck(False):  # the bits above `at` are meant to fall off
                    word = self.stops[layer, at >> 6] << (63 - (at & 63))
                if word:
                    return origin - at + 63 - highest_bit(word)
                at = (at & ~63) - 1
        return room + 1

    def joins(self, cell: int, other: int) -> bool:
        """Whether the way between two free cells by their `elbow` is free."""
        spot, turn, end = self._spot(cell), self._spot(self.elbow(cell, other)), self._spot(other)
        down = 1 if end.row > spot.row else -1
        right = 1 if end.col > spot.col else -1
        if self.diagonal:
            while spot.row != turn.row:
                if not self._allows_diagonal(spot, down, right):
                    return False
                spot.row += down
                spot.col += right
        else:
            steps = abs(turn.row - spot.row)
            if self._steps_to_stop(WALLS, spot, down, 0, steps) <= steps:
                return False
        if turn.row == end.row:
            steps, down = abs(end.col - turn.col), 0
        else:
            steps, right = abs(end.row - turn.row), 0
        return self._steps_to_stop(WALLS, turn, down, right, steps) > steps

    def elbow(self, cell: int, other: int) -> int:
        """Where the way turns that takes its diagonal steps first, or else its vertical ones."""
        spot, end = self._spot(cell), self._spot(other)
        rows, cols = end.row - spot.row, end.col - spot.col
        if not self.diagonal:
            return cell + rows * self.stride
        both = min(abs(rows), abs(cols))
        return cell + (both if rows > 0 else -both) * self.stride + (both if cols > 0 else -both)

    def price(self, cell: int, other: int) -> float:
        """The cost between two cells on open ground."""
        spot, end = self._spot(cell), self._spot(other)
        rows, cols = abs(end.row - spot.row), abs(end.col - spot.col)
        if not self.diagonal:
            return rows * self.row_price + cols * self.col_price
        both = min(rows, cols)
        straight = (rows - both) * self.row_price + (cols - both) * self.col_price
        return straight + both * self.diagonal_price

    def _allows_diagonal(self, spot: Spot, down: int, right: int) -> bool:
        cell = spot.row * self.stride + spot.col
        below = cell + down * self.stride
        beside = self._stops_at(WALLS, cell + right) | self._stops_at(WALLS, below)
        return not beside | self._stops_at(WALLS, below + right)

    def _stops_at(self, layer: int, cell: int) -> bool:
        return self.stops[layer, cell >> 6] >> (cell & 63) & 1

    def _spot(self, cell: int) -> Spot:
        stride = self.stride  # a 32-bit division is much the quicker on older processors
        spot = cython.declare(Spot)
        spot.row, spot.col = cell // stride, cell % stride
        return spot


class SubgoalQuery(HierarchyQuery):
    """Searches the hierarchy of the subgoal graph. Nodes are cells; trails are turning points."""

    def __init__(self, corners: Corners, *parts: Any) -> None:
        HierarchyQuery.__init__(self, *parts)
        self.corners = corners
        self.found = IntList()
        self.has_direct_ways = True

    def enter(self, climb: UpwardSearch, node: int) -> int:
        self.found.size = 0
        self.corners.look_round(node, True, self.found)
        for at in range(self.found.size):
            cell = self.found.items[at]
            rank = self.ranks[self.corners.numbers[cell] - 1]
            climb.add_start(rank, self.corners.price(node, cell), node)
        return 0

    def direct_cost(self, start: int, goal: int, to_beat: float) -> float:
        cost = self.corners.price(start, goal)
        return cost if cost < to_beat and self.corners.joins(start, goal) else INF

    def _lay_trail(self, start: int, goal: int, trail: IntList) -> int:
        self.found.size = 0
        for at in range(trail.size):
            self.found.append(self.corners.cells[trail.items[at]])
        self.found.append(goal)
        trail.size = 0
        trail.append(start)
        for at in range(self.found.size):
            if self.found.items[at] != trail.items[trail.size - 1]:
                trail.append(self.found.items[at])
        return 0
