"""Dijkstra and A* that settle ties first come, first served, as NetworkX does.

The main loop takes equal keys in whichever order is fastest. The NetworkX backend must return
NetworkX's own path among equals, and its dicts in NetworkX's order, so here each entry of the open
list draws a ticket, counting from 1, and the lower ticket wins a tie.
"""

from collections.abc import Callable
from typing import Any

import cython
import numpy as np

from leastway._core.base.lists import doubled

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch

ENTRY = np.dtype(
    [("g", float), ("h", float), ("node", np.intc), ("parent", np.intc), ("arc", np.intc)],
    align=True,
)
TICKETS = np.dtype([("best", np.intc), ("closed", np.intc)])
SLOT = np.dtype([("key", float), ("ticket", np.intc)], align=True)


class TicketQueue:
    """A binary min-heap of (key, ticket). Tickets must be pushed in rising order."""

    def __init__(self) -> None:
        self.slots = np.zeros(256, SLOT)
        self.size = 0

    def push(self, key: float, ticket: int) -> int:
        if self.size == self.slots.shape[0]:
            self._grow()
        hole = self.size
        self.size += 1
        while hole > 0:
            above = (hole - 1) >> 1
            if self.slots[above].key <= key:
                break
            self.slots[hole] = self.slots[above]
            hole = above
        self.slots[hole].key, self.slots[hole].ticket = key, ticket
        return 0

    def pop(self) -> int:
        """The queue must not be empty."""
        first = self.slots[0].ticket
        self.size -= 1
        hole = 0
        while 2 * hole + 1 < self.size:
            # The old last slot still lies at `size`, and stands in for a missing child.
            child = 2 * hole + 1
            child += self._precedes(child + 1, child)
            if not self._precedes(child, self.size):
                break
            self.slots[hole] = self.slots[child]
            hole = child
        self.slots[hole] = self.slots[self.size]
        return first

    def _precedes(self, a: int, b: int) -> bool:
        if self.slots[a].key == self.slots[b].key:
            return self.slots[a].ticket < self.slots[b].ticket
        return self.slots[a].key < self.slots[b].key

    def _grow(self) -> int:
        self.slots = doubled(self.slots)
        return 0


class OrderedSearch:
    """One thread's workspace. A query is `begin`, `add_start`, then `run` or `meet`.

    The arcs out of node n lie at `first_out[n]` up to `first_out[n + 1]`; their weights are finite
    and 0 or more. A node's tickets are those of its cheapest entry and of the one last expanded.
    """

    def __init__(
        self, first_out: NDArray[np.intc], heads: NDArray[np.intc], weights: NDArray[np.float64]
    ) -> None:
        self.first_out, self.heads, self.weights = first_out, heads, weights
        self.tickets = np.zeros(len(first_out) - 1, TICKETS)
        self.entries = np.zeros(256, ENTRY)
        self.count = 0
        self.closed = IntList()
        self.queue = TicketQueue()
        self.watch = Watch()

    def begin(
        self,
        limit: float,
        is_guided: bool,
        heuristic: Callable[[int], float] | None,
        table: NDArray[np.float64],
        aim: NDArray[np.float64],
    ) -> None:
        """Nodes come in the order of g + h if `is_guided`, else of g; g + h may not pass `limit`.

        h is `heuristic(node)`, or else the greatest of 0 and `aim - table[node]`. `table` is not
        read if `aim` is empty.
        """
        for ticket in range(1, self.count + 1):
            node = self.entries[ticket].node
            self.tickets[node].best = self.tickets[node].closed = 0
        self.count = self.closed.size = self.queue.size = 0
        self.limit, self.is_guided, self.heuristic = limit, is_guided, heuristic
        self.table, self.aim = table, aim

    def add_start(self, node: int) -> None:
        if not self.tickets[node].best:
            self._open(node, 0.0, 0.0, -1, -1)

    def run(self, goal: int) -> int:
        """1 if `goal` was reached. With a goal of -1, all within the limit is searched."""
        if self.heuristic is not None:
            try:
                return self._run(goal)  # calls Python at every node, so keep the GIL
            finally:
                self.heuristic = None
        with cython.nogil:
            found = self._run(goal)
        return found

    def meet(self, other: "OrderedSearch") -> int:
        """Take turns with a search from the goal. The node where they best join, or -1."""
        with cython.nogil:
            meeting = self._meet(other)
        return meeting

    def cost_of(self, node: int) -> float:
        return self.entries[self.tickets[node].best].g if self.tickets[node].best else INF

    def way_to(self, node: int) -> tuple[int, NDArray[np.intc]]:
        """The start from which an open or closed node was reached, and the arcs taken."""
        arcs = IntList()
        ticket = self.tickets[node].closed or self.tickets[node].best
        while self.entries[ticket].parent >= 0:
            arcs.append(self.entries[ticket].arc)
            ticket = self.tickets[self.entries[ticket].parent].closed
        arcs.reverse(0)
        return self.entries[ticket].node, arcs.to_array()

    def expanded(self) -> NDArray[Any]:
        """A copy of the entries that were expanded, in that order."""
        return np.asarray(self.entries).view(ENTRY).take(self.closed.to_array())

    def _run(self, goal: int) -> int:
        while self.queue.size:
            node = self._take()
            if node < 0:
                continue
            if node == goal:
                return 1
            self._expand(node)
        return 0

    def _meet(self, other: "OrderedSearch") -> int:
        self.best_cost, self.meeting = INF, -1
        while self.queue.size and other.queue.size:
            if self._take_turn(other, self):
                return self.meeting
            if self.queue.size and other._take_turn(self, self):
                return self.meeting
        return -1

    def _take_turn(self, far: "OrderedSearch", referee: "OrderedSearch") -> int:
        """1 if both sides have now closed the same node. `referee` keeps the best meeting."""
        node = self._take()
        if node < 0:
            return 0
        if far.tickets[node].closed:
            return 1
        first = self.count + 1
        self._expand(node)
        for ticket in range(first, self.count + 1):
            through = self.entries[ticket].g + far.cost_of(self.entries[ticket].node)
            if through < referee.best_cost:
                referee.best_cost, referee.meeting = through, self.entries[ticket].node
        return 0

    def _take(self) -> int:
        """Close the first open node and return it; -1 if a cheaper entry has done so already."""
        ticket = self.queue.pop()
        node = self.entries[ticket].node
        if self.tickets[node].closed and self.tickets[node].best != ticket:
            return -1
        self.tickets[node].closed = ticket
        self.closed.append(ticket)
        if self.closed.size & 4095 == 0:
            self.watch.poll()
        return node

    def _expand(self, node: int) -> int:
        g_here = self.entries[self.tickets[node].closed].g
        for arc in range(self.first_out[node], self.first_out[node + 1]):
            head = self.heads[arc]
            g = g_here + self.weights[arc]
            known = self.tickets[head].best
            if known and self.entries[known].g <= g:
                continue
            h = self.entries[known].h if known else self._estimate(head)
            if g + h <= self.limit:
                self._open(head, g, h, node, arc)
        return 0

    def _open(self, node: int, g: float, h: float, parent: int, arc: int) -> int:
        if self.count + 1 == self.entries.shape[0]:
            self._grow()
        self.count += 1
        ticket = self.count
        self.entries[ticket].g, self.entries[ticket].h = g, h
        self.entries[ticket].node = node
        self.entries[ticket].parent, self.entries[ticket].arc = parent, arc
        self.tickets[node].best = ticket
        return self.queue.push(g + h if self.is_guided else g, ticket)

    def _estimate(self, node: int) -> float:
        if self.heuristic is not None:
            return self._ask(node)
        h = 0.0
        for column in range(self.aim.shape[0]):
            h = max(h, self.aim[column] - self.table[node, column])
        return h

    def _ask(self, node: int) -> float:
        return self.heuristic(node)  # type: ignore[misc]

    def _grow(self) -> int:
        if self.entries.shape[0] > 2**30:
            raise MemoryError("the open list has run out of tickets")
        self.entries = doubled(self.entries)
        return 0
