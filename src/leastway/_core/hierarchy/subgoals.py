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
    from leastway._core.base.machine import INF, highest_bit, load_word, lowest_bit, prefetch
    from leastway._core.base.watch import Watch
    from leastway._core.hierarchy.query import HierarchyQuery
    from leastway._core.hierarchy.upward import UpwardSearch

    Spot = Any
    # What a scan stops at besides walls: nothing, any subgoal, or those that a slanting way grazes.
    WALLS, STRAIGHT, FALLING, RISING = 0, 1, 2, 3
    MARGIN = 64  # bits before and after a layer, so that a word can be loaded round any cell
    SPAN = 56  # bits that a word loaded from any byte is sure to hold


def _packed(layer: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """The layer's bits row by row, and then column by column."""
    parts = [np.packbits(cells.ravel(), bitorder="little") for cells in (layer, layer.T)]
    return np.pad(np.concatenate(parts), MARGIN >> 3)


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
        # The bit at which the columns begin. The rows fill whole bytes, so no padding lies between.
        self.transposed = free.size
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
        spot = self._spot(cell)
        turned = self._turned(spot)
        self._look(STRAIGHT, cell, cell, 1, 1, self.stride, found)
        self._look(STRAIGHT, cell, cell, -1, 1, self.stride, found)
        self._look(STRAIGHT, cell, turned, 1, self.stride, self.height, found)
        self._look(STRAIGHT, cell, turned, -1, self.stride, self.height, found)
        if is_end or self._stops_at(FALLING, cell):
            self._fan(FALLING, cell, turned, 1, 1, found)
            self._fan(FALLING, cell, turned, -1, -1, found)
        if is_end or self._stops_at(RISING, cell):
            self._fan(RISING, cell, turned, 1, -1, found)
            self._fan(RISING, cell, turned, -1, 1, found)
        return 0

    def _fan(
        self, layer: int, cell: int, turned: int, down: int, right: int, found: IntList
    ) -> int:
        """Walk into a quadrant, and look along each row and column no farther than the last."""
        stride, height = self.stride, self.height
        col_room = self._room(layer, turned, down, height)
        row_room = self._room(layer, cell, right, stride)
        if not self.diagonal:
            while col_room and row_room:
                col_room -= 1
                cell += down * stride
                row_room = self._look(layer, cell, cell, right, 1, row_room, found)
            return 0
        # Where there is room, the cell beside the diagonal step is known to be free.
        while (row_room or not self._stops_at(WALLS, cell + right)) and (
            col_room or not self._stops_at(WALLS, cell + down * stride)
        ):
            cell += down * stride + right
            turned += right * height + down
            if self._stops_at(layer, cell):
                return 0 if self._stops_at(WALLS, cell) else found.append(cell)
            if col_room:
                col_room = self._look(layer, cell, turned, down, stride, col_room, found)
            if row_room:
                row_room = self._look(layer, cell, cell, right, 1, row_room, found)
        return 0

    def _look(
        self, layer: int, cell: int, bit: int, sign: int, step: int, room: int, found: IntList
    ) -> int:
        """Append a subgoal within `room` steps of a cell. Returns the room before the first stop.

        `bit` is the cell's place in the row or column, in which cells lie `step` apart.
        """
        free = self._room(layer, bit, sign, room)
        if free < room and not self._stops_at(WALLS, bit + sign * (free + 1)):
            cell += sign * (free + 1) * step
            prefetch(cython.address(self.numbers[cell]))
            found.append(cell)
        return free

    def _room(self, layer: int, bit: int, sign: int, most: int) -> int:
        """How many straight steps lead on from a bit before the layer's next stop, up to `most`."""
        free = 0
        while True:
            at = MARGIN + bit + sign * (free + 1)
            if sign > 0:
                word = self._word(layer, at >> 3) >> (at & 7)
                if word:
                    return min(free + lowest_bit(word), most)
            else:
                with cython.overflowcheck(False):  # the bits above `at` are meant to fall off
                    word = self._word(layer, (at >> 3) - 7) << (~at & 7)
                if word:
                    return min(free + 63 - highest_bit(word), most)
            free += SPAN
            if free >= most:
                return most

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
            if self._room(WALLS, self._turned(spot), down, steps) < steps:
                return False
        if turn.row == end.row:
            steps = abs(end.col - turn.col)
            return self._room(WALLS, turn.row * self.stride + turn.col, right, steps) == steps
        steps = abs(end.row - turn.row)
        return self._room(WALLS, self._turned(turn), down, steps) == steps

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

    def _stops_at(self, layer: int, bit: int) -> bool:
        return self.stops[layer, (MARGIN + bit) >> 3] >> (bit & 7) & 1

    def _word(self, layer: int, byte: int) -> int:
        first = cython.address(self.stops[layer, byte])
        return load_word(first, cython.address(self.stops[layer, byte + 7]))

    def _turned(self, spot: Spot) -> int:
        """The cell's bit among the columns."""
        return self.transposed + spot.col * self.height + spot.row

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
        self.trusts_direct_ways = True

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
        trail.reserve(2)
        for at in range(trail.size, 0, -1):
            trail.items[at] = self.corners.cells[trail.items[at - 1]]
        trail.items[0], trail.items[trail.size + 1] = start, goal
        trail.size += 2
        return 0
