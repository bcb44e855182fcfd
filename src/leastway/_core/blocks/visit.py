"""One thread's visits to blocks: the kernel settles a block, and this says who must hear of it."""

from functools import cache
from typing import Any

import cython
import numpy as np

from leastway._core.base.lists import doubled

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.codes import EAST, FLOAT32, FLOAT64, SOUTH, SOUTH_EAST, UNREAD
    from leastway._core.base.machine import INF, lowest_bit
    from leastway._core.blocks.estimates import Estimates
    from leastway._core.blocks.kernel import (
        PAY_BOTH,
        PAY_FROM,
        PAY_TO,
        SQUARE,
        Block,
        Bounds,
        Ground,
        decoded,
        kernel_count,
        numbered_kernel,
    )
    from leastway._core.blocks.tiling import Tiling
    from leastway._core.grid.barriers import TILE
    from leastway._core.grid.links import Links
    from leastway._core.grid.steps import GridSteps
    from leastway._core.grid.terrain import Terrain

CALL = np.dtype([("key", np.float64), ("target", np.intc), ("dirty", np.uint16, 3)], align=True)

FIRST_ROW, FIRST_COLUMN = 0xFF, 0x0101010101010101  # of a face in 3-D

kernel_number = kernel_count() - 1


def kernels() -> list[str]:
    """Those that this processor can run. Sweeps use the last."""
    return ["portable", "AVX2", "AVX-512"][: kernel_count()]


def use_kernel(name: str) -> None:
    """For later sweeps, in tests and benchmarks."""
    global kernel_number
    kernel_number = kernels().index(name)


class Visitor:
    """`totals` has the cost so far of each node, as kernel.h codes it.

    A visit writes to its own block alone. It adds to `calls` the neighbours with which it shares a
    lowered cell, and to `arrivals` the nodes that links and steps across a seam lead to, with the
    cost there as the key. Whoever takes those sets the counts back to 0. `block.was_cut_off` says
    that a cell was left out for costing more than `max_cost`.
    """

    ground: "Ground"
    block: "Block"
    bounds: "Bounds"

    def __init__(self, terrain: Terrain, tiling: Tiling, totals: NDArray[np.uint64]) -> None:
        self.terrain, self.tiling, self.totals = terrain, tiling, totals
        self.lattice = self.terrain.lattice
        self.forward = GridSteps(terrain, False, False)
        self.backward = GridSteps(terrain, True, False)
        self.calls, self.arrivals = np.empty(32, CALL), np.empty(32, CALL)
        self.marked_links: Links | None = None
        self.marked = 0
        if self.lattice.ndim == 2:
            lines = self.terrain.weights.shape[0]
            self.weights = np.empty((3, 1 + lines + SQUARE))
            for at in range(self.weights.shape[1]):
                line = min(max(at - 1, 0), lines - 1)
                self.weights[0, at] = self.terrain.weights[line, EAST]
                self.weights[1, at] = self.terrain.weights[line, SOUTH]
                self.weights[2, at] = self.terrain.weights[line, SOUTH_EAST]
        if self.lattice.hex_axis:
            moves = [self.lattice.hex_moves[self.lattice.line_shifts[odd]] for odd in range(2)]
            self.slants = _hex_slants(tuple(moves), self.lattice.hex_axis == 1)

    def begin(self, backward: bool, max_cost: float) -> int:
        """Before each sweep, since the terrain may have been edited."""
        self.is_backward, self.max_cost = backward, max_cost
        self.call_count = self.arrival_count = self.reached = 0
        self.block.was_cut_off = False
        self.bounds.max_cost, self.bounds.given = max_cost, cython.NULL
        for axes in range(8):
            self.bounds.terms[axes] = 0.0
        self.kernel = numbered_kernel(kernel_number)
        if self.terrain.links.count:
            self._mark_links()
        self.ground.totals = cython.address(self.totals[0])
        self.ground.free = cython.address(self.terrain.free[0])
        self.ground.barriers, self.ground.is_backward = cython.NULL, backward
        if self.terrain.barriers.count and self.lattice.ndim == 3:
            self.ground.barriers = cython.address(self.terrain.barriers.masks[0])
            self.ground.barrier_tails = cython.address(self.terrain.barriers.tails[0])
        self.ground.is_continuous = False
        self._point_to_slopes()
        self.ground.stride, self.ground.plane = self.lattice.stride, self.lattice.plane
        self.ground.ndim, self.ground.corners = self.lattice.ndim, self.lattice.corners
        self.ground.source = self.terrain.head_source(False)
        self.ground.payer = (
            PAY_BOTH if self.terrain.takes_mean else PAY_FROM if backward else PAY_TO
        )
        if self.ground.source == FLOAT32:
            self.ground.costs = cython.address(self.terrain.costs32[0])
        elif self.ground.source == FLOAT64:
            self.ground.costs = cython.address(self.terrain.costs64[0])
        else:
            self.ground.even_cost, self.ground.payer = self.terrain.step_base(0, UNREAD), PAY_TO
        for axes in range(8 if self.lattice.ndim == 3 else 0):
            move = 13 + 9 * (axes >> 2) + 3 * (axes >> 1 & 1) + (axes & 1)
            self.ground.weights[axes] = self.terrain.weights[0, move]
        return 0

    def _point_to_slopes(self) -> None:
        self.ground.slopes.heights = self.ground.slopes.table = cython.NULL
        if self.terrain.slopes is None:
            return
        self.ground.slopes.heights = cython.address(self.terrain.slopes.heights[0])
        self.ground.slopes.too_steep = self.terrain.slopes.too_steep
        self.ground.slopes.length_of_weight = 1 + self.terrain.takes_mean
        if self.terrain.slopes.has_table:
            self.ground.slopes.table = cython.address(self.terrain.slopes.table[0, 0])
            self.ground.slopes.table_row = self.terrain.slopes.table.shape[1]

    def visit(self, block: int, dirty: Any, estimates: Estimates | None) -> int:
        """`dirty` has a mask for each axis, of the lines with cells that were lowered."""
        self.place = self.tiling.place_of(block)
        place = [self.place[0], self.place[1], self.place[2]]
        self._go_to(block, cython.address(self.block))
        for axis in range(3):
            self.block.dirty[axis] = dirty[axis]
        if self.lattice.ndim == 2:
            at = 1 + place[1] * self.tiling.pitch * self.lattice.rows_differ
            self.block.across = cython.address(self.weights[0, at])
            self.block.down = cython.address(self.weights[1, at])
            self.block.slanting = cython.address(self.weights[2, at])
        if self.lattice.hex_axis:  # the pitch is odd, so blocks begin on odd and even lines in turn
            self.block.slants = cython.address(self.slants[place[self.lattice.hex_axis] & 1, 0])
        self.kernel.settle(cython.address(self.ground), cython.address(self.block))
        self.reached += self.block.reached
        self._call_neighbors(block, place, estimates)
        if self.lattice.wraps or self.terrain.links.count:
            self._leave_block(block, place)
        return 0

    def prefetch(self, block: int) -> None:
        where = cython.declare(Block)
        self._go_to(block, cython.address(where))
        self.kernel.prefetch(cython.address(self.ground), cython.address(where))

    def clear(self, block: int) -> None:
        """Make its cells unreached."""
        where = cython.declare(Block)
        self._go_to(block, cython.address(where))
        self.kernel.clear(cython.address(self.ground), cython.address(where))

    def _go_to(self, block: int, where: Any) -> None:
        place = self.tiling.place_of(block)
        where.barred = cython.NULL
        is_flat = cython.declare(cython.bint, self.lattice.ndim == 2)
        if self.terrain.barriers.count and is_flat and self.terrain.barriers.tile_counts[block]:
            where.barred = cython.address(
                self.terrain.barriers.tiles[cython.cast(cython.Py_ssize_t, block) * TILE]
            )
        where.first = self.tiling.first_node(place)
        where.extent[0] = self.tiling.extent_of(0, place[0])
        where.extent[1] = self.tiling.extent_of(1, place[1])
        where.extent[2] = self.tiling.extent_of(2, place[2])

    def _call_neighbors(self, block: int, place: Any, estimates: Estimates | None) -> int:
        """A neighbour's key is the least among the lowered cells that it shares. Those that share
        only an edge or a corner are called with the first face that holds it."""
        if self.call_count + 26 > self.calls.shape[0]:
            self._grow()
        first, last = [0, 0, 0], [0, 0, 0]
        for axis in range(3):
            first[axis] = -(place[axis] > 0)
            last[axis] = place[axis] < self.tiling.counts[axis] - 1
        for side in range(6 - 2 * self.lattice.ndim, 6):
            axis, way, cells = side >> 1, 2 * (side & 1) - 1, self.block.on_faces[side]
            if not (cells and first[axis] <= way <= last[axis]):
                continue
            if estimates is not None:
                estimates.bound(cython.address(self.bounds), self.place, side, cells)
            key = self.kernel.face_keys(
                cython.address(self.ground),
                cython.address(self.block),
                side,
                cython.address(self.bounds),
            )
            target = block + way * self.tiling.strides[axis]
            self._call(target, side, 0, 0, cells, key)
            for by_row in range(first[1] * (axis == 0), last[1] * (axis == 0) + 1):
                for by_col in range(first[2] * (axis < 2), last[2] * (axis < 2) + 1):
                    if by_row or by_col:
                        self._call_aside(target, side, by_row, by_col)
        return 0

    def _call_aside(self, target: int, side: int, by_row: int, by_col: int) -> None:
        cells, pitch = self.block.on_faces[side], self.tiling.pitch
        if by_row:
            cells &= FIRST_ROW << 56 * (by_row > 0)
        if by_col:
            cells &= (FIRST_COLUMN if self.lattice.ndim == 3 else 1) << pitch * (by_col > 0)
        key, rest = INF, cells
        while rest:
            key, rest = min(key, self.block.faces[side][lowest_bit(rest)]), rest & (rest - 1)
        target += by_row * self.tiling.strides[1] + by_col
        self._call(target, side, by_row, by_col, cells, key)

    def _call(
        self, target: int, side: int, by_row: int, by_col: int, cells: int, key: float
    ) -> None:
        """`cells` are those of the face that the target shares."""
        if key == INF:
            return
        outer, inner = 1, cells
        if self.lattice.ndim == 3:
            outer = inner = 0
            for line in range(8):
                outer |= (cells >> 8 * line & 255 != 0) << line
                inner |= cells >> 8 * line & 255
        at, last = self.call_count, 1 << self.tiling.pitch
        self.call_count += 1
        self.calls[at].key, self.calls[at].target = key, target
        self.calls[at].dirty[0] = outer
        self.calls[at].dirty[1] = (
            last if by_row < 0 else 1 if by_row else outer if side < 2 else inner
        )
        self.calls[at].dirty[2] = last if by_col < 0 else 1 if by_col else inner
        self.calls[at].dirty[side >> 1] = 1 if side & 1 else last

    def _leave_block(self, block: int, place: Any) -> int:
        """Take the links and the steps across a seam, from cells that may have been lowered."""
        has_links = self.terrain.links.count and self.link_ends[block] >> self.is_backward & 1
        seam_layers, seam_rows = self._seam_lines(0, place[0]), self._seam_lines(1, place[1])
        seam_cols = self._seam_lines(2, place[2])
        if not (has_links or seam_layers | seam_rows | seam_cols):
            return 0
        for layer in range(self.block.extent[0]):
            for row in range(self.block.extent[1]):
                cells = self.block.lowered[layer * self.tiling.side + row]
                if self.block.dirty[0] >> layer & self.block.dirty[1] >> row & 1:
                    cells |= self.block.dirty[2]
                first = self.block.first + layer * self.ground.plane + row * self.ground.stride
                seam = 0xFFFF if (seam_layers >> layer | seam_rows >> row) & 1 else seam_cols
                if cells and has_links and self.is_backward:
                    seam |= self._link_tails(self.terrain.links.back, first)
                elif cells and has_links:
                    seam |= self._link_tails(self.terrain.links, first)
                cells &= seam
                while cells:
                    if self.is_backward:
                        self._leave_cell(self.backward, first + lowest_bit(cells))
                    else:
                        self._leave_cell(self.forward, first + lowest_bit(cells))
                    cells &= cells - 1
        return 0

    def _seam_lines(self, axis: int, index: int) -> int:
        if not self.lattice.wrap[axis]:
            return 0
        first = index == 0
        return first | (index == self.tiling.counts[axis] - 1) << (self.block.extent[axis] - 1)

    def _link_tails(self, links: Links, first: int) -> int:
        """As a mask, in the block's row that begins at this node."""
        shift = first & 63
        cells = links.tails_in(first >> 6) >> shift & 0xFFFF
        if shift > 48:
            cells |= (links.tails_in((first >> 6) + 1) & 0xFFFF) << (64 - shift)
        return cells & ((1 << self.block.extent[2]) - 1)

    def _leave_cell(self, steps: GridSteps, node: int) -> int:
        total = decoded(self.totals[node])
        if total == INF or total > self.max_cost:
            self.block.was_cut_off |= total < INF
            return 0
        count = steps.list_steps(node)
        moves = steps.listed
        for step in range(count):
            if not moves or steps.heads[step] != node + self.lattice.offset[lowest_bit(moves)]:
                if self.arrival_count == self.arrivals.shape[0]:
                    self._grow()
                self.arrivals[self.arrival_count].key = total + steps.prices[step]
                self.arrivals[self.arrival_count].target = steps.heads[step]
                self.arrival_count += 1
            moves &= moves - 1
        return 0

    def _mark_links(self) -> int:
        """For each block, 1 if it is home to a link's tail, and 2 if to a head. Removed links
        count too, so that after an edit only the new ones need be read."""
        if self.marked_links is not self.terrain.links:
            self._clear_marks()
        for link in range(self.marked, self.terrain.links.size):
            self.link_ends[self.tiling.home_of(self.terrain.links.tails[link])] |= 1
            self.link_ends[self.tiling.home_of(self.terrain.links.heads[link])] |= 2
        self.marked = self.terrain.links.size
        return 0

    def _clear_marks(self) -> int:
        self.link_ends = np.zeros(self.tiling.count, np.uint8)
        self.marked_links, self.marked = self.terrain.links, 0
        return 0

    def _grow(self) -> int:
        self.calls, self.arrivals = doubled(self.calls), doubled(self.arrivals)
        return 0


@cache
def _hex_slants(moves: tuple[int, ...], by_rows: bool) -> NDArray[np.uint16]:
    """`slants` of kernel.h, for a block whose first shifted line is even, and for one where it is
    odd. `moves` are those out of a hex in an even line, and in an odd one."""
    slants = np.zeros((2, 2, 2, 2, 2), np.uint16)
    for first, along_cols, back, line, side in np.ndindex(slants.shape):
        ahead, aside = 1 if back else -1, 1 if side else -1
        move = 4 + (3 * aside + ahead if along_cols else 3 * ahead + aside)
        for odd_place, places in enumerate((0x5555, 0xAAAA)):
            parity = first + (odd_place if along_cols == by_rows else line)
            slants[first, along_cols, back, line, side] |= places * (moves[parity % 2] >> move & 1)
    return slants.reshape(2, -1)
