"""One direction of a search in a contraction hierarchy: up to the core, then inside it.

Nodes are numbered by rank, and below the core every arc leads to a higher number. Taking
nodes in that order settles each one with no heap: a bitmap is the queue.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.machine import INF, lowest_bit
    from leastway._core.base.watch import Watch
    from leastway._core.queues.heap import Heap

# A piece is an arc of the graph or a shortcut; `piece ^ 1` is the same one walked backward.
ARC = np.dtype([("weight", np.float64), ("head", np.intc), ("piece", np.intc)])
LABEL = np.dtype([("cost", np.float64), ("before", np.intc), ("piece", np.intc)])


class UpwardSearch:
    """Call `clear`, `add_start` and `sweep`; then `choose_portals` or `enter_core`.

    `table` holds the costs between core nodes, or is empty. A backward search of a directed
    graph reads it `by_column`. Arcs from the core must stay in it, and weigh 0 or more. `arcs_in`
    are those of the opposite search: the arcs down into each node, turned round.
    """

    if not cython.compiled:
        prefetch_arcs: "Callable[[int], None]"  # in the .pxd

    def __init__(
        self,
        first_out: NDArray[np.intc],
        arcs: NDArray[Any],
        first_in: NDArray[np.intc],
        arcs_in: NDArray[Any],
        core_start: int,
        table: NDArray[np.float64],
        by_column: bool,
    ) -> None:
        node_count = len(first_out) - 1
        self.first_out, self.arcs, self.core_start = first_out, arcs, core_start
        self.first_in, self.arcs_in = first_in, arcs_in
        self.table, self.by_column = table, by_column
        labels = np.zeros(node_count, LABEL)
        labels["cost"] = INF
        self.labels: NDArray[Any] = labels
        self.waiting = np.zeros(node_count // 64 + 1, np.ulonglong)
        self.waiting_words = np.zeros(node_count // 4096 + 1, np.ulonglong)
        self.reached = np.empty(node_count, np.intc)
        self.reached_count = self.first_entry = self.portal_count = 0
        self.portals = np.empty(len(table), np.intc)
        self.portal_costs = np.empty(len(table), np.float64)
        self.across = np.empty(len(table), np.float64)  # room for the cost to each core node
        self.heap = Heap()
        self.swept = True

    def clear(self) -> None:
        if not self.swept:  # the last query was interrupted, and its starts are still waiting
            self.sweep()
        self.swept = False
        for at in range(self.reached_count):
            self.labels[self.reached[at]].cost = INF
        self.reached_count = 0

    def add_start(self, node: int, cost: float, origin: int) -> None:
        """A start has no node `before` it, and keeps `origin` in place of a piece."""
        if cost < self.labels[node].cost:
            self.labels[node].cost = cost
            self.labels[node].before = -1
            self.labels[node].piece = origin
            self._queue(node)
            self.prefetch_arcs(node)

    def sweep(self) -> None:
        """List in `reached` what is of use above the starts; core nodes from `first_entry` on."""
        count = self.first_entry = 0
        for group in range(self.waiting_words.shape[0]):
            while self.waiting_words[group]:
                word = 64 * group + lowest_bit(self.waiting_words[group])
                while self.waiting[word]:
                    node = 64 * word + lowest_bit(self.waiting[word])
                    self.waiting[word] &= self.waiting[word] - 1
                    if node < self.core_start and self._is_stalled(node):
                        self.labels[node].cost = INF
                        continue
                    self.reached[count] = node
                    count += 1
                    if node < self.core_start:
                        self.first_entry = count
                        self._relax_upward(node)
                self.waiting_words[group] &= self.waiting_words[group] - 1
        self.reached_count = count
        self.swept = True

    def _is_stalled(self, node: int) -> bool:
        """Whether the way down from a waiting node is as cheap (stall-on-demand).

        A tie will do: when the node was contracted, each way on from it got a shortcut or a
        witness from that higher node.
        """
        least = INF
        for at in range(self.first_in[node], self.first_in[node + 1]):
            least = min(least, self.labels[self.arcs_in[at].head].cost + self.arcs_in[at].weight)
        return least <= self.labels[node].cost

    def _relax_upward(self, node: int) -> None:
        cost = self.labels[node].cost
        for arc in range(self.first_out[node], self.first_out[node + 1]):
            head = self.arcs[arc].head
            old, new = self.labels[head], cost + self.arcs[arc].weight
            # A mask in place of a branch, which the processor could not predict.
            better = new < old.cost
            self.labels[head].cost = min(old.cost, new)
            self.labels[head].before = old.before ^ ((old.before ^ node) & -better)
            self.labels[head].piece = old.piece ^ ((old.piece ^ self.arcs[arc].piece) & -better)
            self._queue(head)
            self.prefetch_arcs(head)

    def _queue(self, node: int) -> None:
        head, one = node, 1
        self.waiting[head >> 6] |= one << (head & 63)
        self.waiting_words[head >> 12] |= one << ((head >> 6) & 63)

    def choose_portals(self) -> None:
        """List the entries to the core that no other entry reaches as cheaply.

        Portals are numbered from the core's start, as in the table, which must not be empty.
        """
        end = self.reached_count - self.first_entry
        for at in range(end):
            node = self.reached[self.first_entry + at]
            self.portals[at] = node - self.core_start
            self.portal_costs[at] = self.labels[node].cost
        kept = 0
        while kept < end:
            cheapest, least = kept, self.portal_costs[kept]
            for at in range(kept + 1, end):
                if self.portal_costs[at] < least:
                    cheapest, least = at, self.portal_costs[at]
            portal = self.portals[cheapest]
            self.portals[cheapest] = self.portals[kept]
            self.portal_costs[cheapest] = self.portal_costs[kept]
            self.portals[kept], self.portal_costs[kept] = portal, least
            kept += 1
            left = kept
            for at in range(kept, end):
                other, cost = self.portals[at], self.portal_costs[at]
                across = self.table[other, portal] if self.by_column else self.table[portal, other]
                self.portals[left], self.portal_costs[left] = other, cost
                useful = cost < least + across
                left += useful
            end = left
        self.portal_count = kept

    def enter_core(self) -> int:
        """Begin Dijkstra's search of the core from every entry that the sweep reached."""
        self.heap.size = 0
        count = self.first_entry
        for at in range(self.first_entry, self.reached_count):
            node = self.reached[at]
            # A sum can overflow to infinity, and `settle` would list such a node again.
            if self.labels[node].cost < INF:
                self.heap.push(self.labels[node].cost, node)
                self.reached[count] = node
                count += 1
        self.reached_count = count
        return 0

    def frontier(self) -> float:
        """The cost of the core node that `settle` would take next; infinite if none is left."""
        while self.heap.size:
            if self.heap.keys[0] <= self.labels[self.heap.nodes[0]].cost:
                return self.heap.keys[0]
            self.heap.pop()
        return INF

    def settle(self) -> int:
        """Expand the next core node and return it. `frontier` must just have been finite."""
        node = self.heap.pop()
        cost = self.labels[node].cost
        for arc in range(self.first_out[node], self.first_out[node + 1]):
            head, new = self.arcs[arc].head, cost + self.arcs[arc].weight
            if new < self.labels[head].cost:
                if self.labels[head].cost == INF:
                    self.reached[self.reached_count] = head
                    self.reached_count += 1
                self.labels[head].cost = new
                self.labels[head].before = node
                self.labels[head].piece = self.arcs[arc].piece
                self.heap.push(new, head)
        return node

    def tabulate(
        self, costs: NDArray[np.float64], before: NDArray[np.ushort], watch: Watch
    ) -> None:
        """Fill in the cost between each two core nodes, and the last node but one on the way."""
        with cython.nogil:
            for source in range(costs.shape[0]):
                self.clear()
                self.add_start(self.core_start + source, 0.0, source)
                self.sweep()
                self.enter_core()
                while self.frontier() < INF:
                    self.settle()
                for node in range(costs.shape[0]):
                    label = self.labels[self.core_start + node]
                    costs[source, node] = label.cost
                    has_way = label.cost < INF and node != source
                    before[source, node] = label.before - self.core_start if has_way else source
                watch.done += 1
                watch.poll()
