"""Turns shortcuts back into nodes.

Splitting a shortcut down to single arcs would miss the cache twice for each node. So short ones
are spelled out in one array, `runs`, where each shares the nodes of a longer one that holds it.

Row k of `pieces` describes piece 2k, and piece 2k + 1 is the same one walked backward. A row is
either two halves, both from earlier rows, or (~start, steps): the nodes from `runs[start]` to
`runs[start + steps]`, which may lie on either side.
"""

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import prefetch
    from leastway._core.base.watch import Watch

LONGEST_RUN = 64
MOST_RUN_NODES = 2**30


class RunWriter:
    """Makes `pieces` and `runs` from rows that are two halves, or an arc's (~tail, ~head)."""

    def __init__(self, halves: NDArray[np.intc]) -> None:
        self.halves = halves
        self.pieces = np.array(halves)
        self.lengths = np.ones(len(halves), np.intc)  # 0 once spelled out
        self.runs = IntList()

    def write(self, watch: Watch) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
        with cython.nogil:
            for pair in range(self.halves.shape[0]):
                first, second = self.halves[pair, 0], self.halves[pair, 1]
                if first >= 0:
                    length = self.lengths[first >> 1] + self.lengths[second >> 1]
                    self.lengths[pair] = min(length, LONGEST_RUN + 1)
            for pair in range(self.halves.shape[0] - 1, -1, -1):
                has_room = self.runs.size < MOST_RUN_NODES
                if 0 < self.lengths[pair] <= (LONGEST_RUN if has_room else 1):
                    first = 2 * pair
                    while self.halves[first >> 1, 0] >= 0:
                        first = self.halves[first >> 1, first & 1] ^ (first & 1)
                    self.runs.append(~self.halves[first >> 1, first & 1])
                    self._spell(2 * pair)
                if pair & 4095 == 0:
                    watch.poll()
        return np.asarray(self.pieces), self.runs.to_array()

    def _spell(self, piece: int) -> int:
        """Append the piece's nodes after its first, which ends `runs` already."""
        pair, flip, start = piece >> 1, piece & 1, self.runs.size - 1
        if self.halves[pair, 0] < 0:
            self.runs.append(~self.halves[pair, 1 - flip])
        else:
            self._spell(self.halves[pair, flip] ^ flip)
            self._spell(self.halves[pair, 1 - flip] ^ flip)
        if self.lengths[pair]:
            steps, self.lengths[pair] = self.lengths[pair], 0
            self.pieces[pair, 0] = ~(start + steps if flip else start)
            self.pieces[pair, 1] = -steps if flip else steps
        return 0


def can_unpack(pieces: NDArray[np.intc], run_nodes: int) -> bool:
    for pair in range(pieces.shape[0]):
        first, second = pieces[pair, 0], pieces[pair, 1]
        if first >= 0:
            if not (first < 2 * pair and 0 <= second < 2 * pair):
                return False
        else:
            start = ~first
            end = start + second
            if not (start < run_nodes and 0 <= end < run_nodes and 0 < abs(end - start) < 2**16):
                return False
    return True


class Unpacker:
    """One thread's workspace, for `pieces` that `can_unpack` and `runs` of valid nodes.

    No arc weighs less than `lightest`.
    """

    if not cython.compiled:
        prefetch_piece: "Callable[[int], None]"  # in the .pxd

    def __init__(
        self, pieces: NDArray[np.intc], runs: NDArray[np.intc], node_count: int, lightest: float
    ) -> None:
        self.pieces, self.runs = pieces, runs
        self.on_path = np.zeros(node_count // 8 + 1, np.uint8)
        self.spelled = IntList()
        self.longest = 4 * node_count
        self.lightest = lightest

    def unpack(self, first_node: int, route: IntList, cost: float, trail: IntList) -> int:
        """Use up the pieces in `route`, and leave their nodes in `trail`. 0 if far too many."""
        route.reverse(0)
        self.spelled.size = length = 0
        while route.size:
            route.size -= 1
            pair, flip = route.items[route.size] >> 1, route.items[route.size] & 1
            if self.pieces[pair, 0] >= 0:
                self.prefetch_piece(self.pieces[pair, 1 - flip])
                route.append(self.pieces[pair, 1 - flip] ^ flip)
                route.append(self.pieces[pair, flip] ^ flip)
                continue
            start, steps = ~self.pieces[pair, 0], self.pieces[pair, 1]
            prefetch(cython.address(self.runs[start]))
            prefetch(cython.address(self.runs[start + steps]))
            self.spelled.append(start + steps if flip else start)
            self.spelled.append(-steps if flip else steps)
            length += abs(steps)
            if length > self.longest:
                return 0
        trail.size = 0
        trail.append(first_node)
        trail.reserve(length)
        for at in range(0, self.spelled.size, 2):
            start, steps = self.spelled.items[at], self.spelled.items[at + 1]
            direction = 1 if steps > 0 else -1
            for step in range(abs(steps)):
                trail.items[trail.size + step] = self.runs[start + direction * (step + 1)]
            trail.size += abs(steps)
        if self.lightest <= 1e-9 * cost:  # else no round trip could be lost in the rounding
            self._erase_loops(trail)
        return 1

    def _erase_loops(self, trail: IntList) -> None:
        """Cut out round trips, which tie with the path where edges cost nothing."""
        kept = 0
        for at in range(trail.size):
            node = trail.items[at]
            bit = 1 << (node & 7)
            while self.on_path[node >> 3] & bit:
                kept -= 1
                self.on_path[trail.items[kept] >> 3] ^= 1 << (trail.items[kept] & 7)
            self.on_path[node >> 3] |= bit
            trail.items[kept] = node
            kept += 1
        trail.size = kept
        for at in range(kept):
            self.on_path[trail.items[at] >> 3] = 0
