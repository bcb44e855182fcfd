"""Floods: which nodes can be reached, at whatever cost. One beside a search finds a sealed goal."""

import cython
import numpy as np

from leastway._core.base.pages import lazy_zeros

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.codes import FOUND, LIMIT, NO_LIMIT, RUNNING, UNREACHABLE
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import lowest_bit
    from leastway._core.base.watch import Watch
    from leastway._core.search.neighbors import Neighbors
    from leastway._core.search.topology import Topology

    WORK_PER_NODE, WORK_PER_POLL, LEAST_WORK, RECENT = 2, 32768, 12, 256


class Flood:
    """One thread's flood, which can be paused. A subclass may `spread` a whole word at once.

    `words` has two masks for every 64 nodes: those reached, and those of them that have yet to
    spread. It is allocated on first use. A unit of `work` takes about 20 ns.
    """

    if not cython.compiled:
        reach: "Callable[[int, int], int]"  # written in the .pxd

    def __init__(self, size: int, forward: Neighbors, backward: Neighbors, watch: Watch) -> None:
        self.size, self.forward, self.backward, self.watch = size, forward, backward, watch
        self.touched, self.waiting = IntList(), IntList()
        self.is_ready = False

    def begin(self, backward: bool, target: int) -> int:
        """It will end early if it reaches `target`, which may be -1."""
        if not self.is_ready:
            self._make_words()
        for at in range(self.touched.size):
            self.words[self.touched.items[at], 0] = self.words[self.touched.items[at], 1] = 0
        self.touched.size = self.waiting.size = self.work = 0
        self.is_backward, self.target, self.next_poll = backward, target, WORK_PER_POLL
        return 0

    def add(self, node: int) -> int:
        """The node must be open."""
        one = 1
        return self.reach(node >> 6, one << (node & 63))

    def advance(self, allowance: int) -> int:
        """FOUND at the target, UNREACHABLE if nothing is left, LIMIT if time ran out, or RUNNING
        once all its work has reached the allowance."""
        while self.target < 0 or not (self.words[self.target >> 6, 0] >> (self.target & 63)) & 1:
            if self.waiting.size == 0:
                return UNREACHABLE
            if self.work >= allowance:
                return RUNNING
            if self.work >= self.next_poll:
                self.next_poll = self.work + WORK_PER_POLL
                if self.watch.poll():
                    return LIMIT
            self.waiting.size -= 1
            word = self.waiting.items[self.waiting.size]
            bits, self.words[word, 1] = self.words[word, 1], 0
            self.spread(word, bits)
        return FOUND

    def fill_from(self, start: int) -> bool:
        """Reach all that `start` leads to. False if time ran out."""
        self.begin(False, -1)
        self.add(start)
        return self.advance(NO_LIMIT) == UNREACHABLE

    def paint(self, labels: NDArray[np.uint16], label: int) -> None:
        """Give the label to each node reached."""
        for at in range(self.touched.size):
            word = self.touched.items[at]
            bits = self.words[word, 0]
            while bits:
                first = lowest_bit(bits)
                gaps = ~bits >> first
                end = first + lowest_bit(gaps) if gaps else 64
                for node in range(64 * word + first, 64 * word + end):
                    labels[node] = label
                with cython.overflowcheck(False):  # a run may reach the top bit
                    bits &= (bits | (bits - 1)) + 1

    def spread(self, word: int, bits: int) -> int:
        """Take every step out of these nodes of a word, or into them, and count the work."""
        while bits:
            node = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            if self.is_backward:
                self._spread_by(self.backward, node)
            else:
                self._spread_by(self.forward, node)
            self.work += WORK_PER_NODE
        return 0

    def _spread_by(self, steps: Neighbors, node: int) -> int:
        for step in range(steps.list_steps(node)):
            head = steps.heads[step]
            if not (self.words[head >> 6, 0] >> (head & 63)) & 1:
                self.add(head)
        return 0

    def _make_words(self) -> int:
        count = 2 * (self.size // 64 + 1)
        self.words = lazy_zeros(count, np.ulonglong, False, self.watch.is_sliced).reshape(-1, 2)
        self.is_ready = True
        return 0


class Reachability:
    """Floods back from the goals while a search runs, with a small share of the work.

    A search learns that a goal is sealed in only by covering all the rest of the map. If the flood
    runs dry first, this `has_proof`, and `flood` holds a set that cuts the start off from the
    goals. If the flood reaches the start, it has nothing more to do.
    """

    def __init__(self, topology: Topology, flood: Flood) -> None:
        self.topology, self.flood, self.goals = topology, flood, IntList()
        self.splits, self.queries_since_split = 0, RECENT
        self.reset()

    def reset(self) -> None:
        """Until `aim` is called, it rules nothing out."""
        self.is_on = self.has_begun = self.has_proof = False

    def aim(self, start: int, goals: IntList) -> int:
        if self.splits != self.topology.splits:
            self.splits, self.queries_since_split = self.topology.splits, 0
        self.queries_since_split += 1
        self.start, self.is_on = start, True
        self.goals.size = 0
        return self.goals.extend(goals)

    def rules_out(self, effort: int) -> bool:
        """Whether the flood shows that there is no path. `effort` is what the search has spent so
        far, in units of about 100 ns: one node of A*."""
        if not self.is_on:
            return self.has_proof
        allowance = self._share_of(effort)
        if allowance < LEAST_WORK:
            return False
        if not self.has_begun:
            self.flood.begin(True, self.start)
            for at in range(self.goals.size):
                if self.topology.is_open(self.goals.items[at]):
                    self.flood.add(self.goals.items[at])
            self.has_begun = True
        return self._settle(self.flood.advance(allowance))

    def rules_out_beforehand(self, effort: int) -> bool:
        """For a search that will not ask again. A start that is sealed in would spare it that
        effort, so that is looked for first."""
        allowance = self._share_of(effort) // 8
        if self.is_on and not self.has_begun and self.goals.size == 1 and allowance >= LEAST_WORK:
            self.flood.begin(False, self.goals.items[0])
            self.flood.add(self.start)
            self._settle(self.flood.advance(allowance))
        return self.rules_out(effort)

    def _share_of(self, effort: int) -> int:
        """A region that was there from the start is found once, and its label lasts. Edits may
        seal off new ones again and again, which is worth a larger share while they go on."""
        return LEAST_WORK + effort // 8 if self.queries_since_split <= RECENT else effort // 128

    def _settle(self, status: int) -> bool:
        self.is_on, self.has_proof = status == RUNNING, status == UNREACHABLE
        return self.has_proof
