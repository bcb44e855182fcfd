"""The chordal completion of a graph: every shortcut that contracting in a given order could need.

It depends on no weights. Each of its arcs leads from a lower rank to a higher one, and stands for
both directions. A node's lowest head is its parent in the elimination tree, and its other heads are
ancestors too, so their depths in that tree tell them apart.
"""

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.watch import Watch

LONGEST_RUN = 2**15
TOP_SHARE = 100  # a node is in the top if one search in so many may pass it
TOP_DEPTH = 2048  # and if it lies no deeper, since pruning takes a table by depth


class Completion:
    """Call `count`, and then `build` if it gave True. `ranks` must be a permutation.

    `build` changes the ranks to others that give the same arcs. Those below `fringe` go to nodes
    with at most two heads and only such nodes below them, which are most of a road map. Those from
    `top` on go to the few that many searches pass.

    | Array | For each | Holds |
    | --- | --- | --- |
    | `slots` | arc of the graph | Twice its arc here, plus 1 if it leads down; -1 for a loop |
    | `first_up`, `depths` | node | Its first arc; its depth |
    | `heads`, `head_depths` | arc | Its head, and the depth of that |
    | `pieces` | arc | Its place in `runs`, which holds unless a triangle is cheaper |
    | `bypasses` | fringe node with two heads | Its first arc, and the arc that joins the heads |
    | `inward` | arc above the fringe, by head | That arc, and the end of its tail's arcs |

    A bypass's arc is inverted (~) if its run leads through that node already.
    """

    def __init__(
        self,
        first_out: NDArray[np.intc],
        heads: NDArray[np.intc],
        ranks: NDArray[np.intc],
        watch: Watch,
    ) -> None:
        self.graph_first, self.graph_heads, self.watch = first_out, heads, watch
        self.size = len(ranks)
        self.ranks = np.array(ranks, np.intc)
        self.first_lower = np.empty(self.size + 2, np.intc)
        self.lower = np.empty(len(heads), np.intc)
        self.parents = np.full(self.size, -1, np.intc)
        self.degrees = np.zeros(self.size, np.intc)
        self.marks = np.empty(self.size, np.intc)
        self.arc_count = self.triangle_count = self.fringe = self.top = self.height = 0

    def count(self, most_arcs: int, most_triangles: int) -> bool:
        """Count arcs and triangles, and give up as soon as there are too many."""
        with cython.nogil:
            self._list_lower()
            for node in range(self.size):
                self.marks[node] = node
                for at in range(self.first_lower[node], self.first_lower[node + 1]):
                    # The tails of a node's arcs lie on the tree's paths up from its neighbours.
                    tail = self.lower[at]
                    while self.marks[tail] != node:
                        self.marks[tail] = node
                        self.arc_count += 1
                        self.triangle_count += self.degrees[tail]
                        self.degrees[tail] += 1
                        if self.parents[tail] < 0:
                            self.parents[tail] = node
                        tail = self.parents[tail]
                if self.arc_count > most_arcs or self.triangle_count > most_triangles:
                    break
                if node & 255 == 0:
                    self.watch.poll()
        return self.arc_count <= most_arcs and self.triangle_count <= most_triangles

    def build(self) -> None:
        self._rank_depth_first()
        self._list_arcs()
        self._list_inward()
        self._find_slots()
        self._lay_runs(self._list_bypasses())
        spent = np.empty(0, np.intc)
        self.first_lower = self.lower = self.parents = self.degrees = self.marks = spent
        self.graph_first = self.graph_heads = spent

    def _list_lower(self) -> None:
        """List each node's lower neighbours in the graph, all by rank, with a counting sort."""
        self.first_lower[:] = 0
        for node in range(self.size):
            for arc in range(self.graph_first[node], self.graph_first[node + 1]):
                self.first_lower[max(self.ranks[node], self.ranks[self.graph_heads[arc]]) + 2] += 1
        for node in range(self.size):
            self.first_lower[node + 2] += self.first_lower[node + 1]
        for node in range(self.size):
            for arc in range(self.graph_first[node], self.graph_first[node + 1]):
                one, other = self.ranks[node], self.ranks[self.graph_heads[arc]]
                self.lower[self.first_lower[max(one, other) + 1]] = min(one, other)
                self.first_lower[max(one, other) + 1] += 1

    def _rank_depth_first(self) -> None:
        """Rank the fringe, the middle and then the top, each in the tree's post-order."""
        sizes, tiers = np.ones(self.size, np.intc), np.zeros(self.size, np.uint8)
        places, depths = np.empty(self.size, np.intc), np.zeros(self.size, np.intc)
        by_place = np.empty(self.size, np.intc)
        with cython.nogil:
            for node in range(self.size):
                if self.degrees[node] > 2:
                    tiers[node] = 1
                if self.parents[node] >= 0:
                    sizes[self.parents[node]] += sizes[node]
                    tiers[self.parents[node]] |= tiers[node]
            end = self.size
            for node in range(self.size - 1, -1, -1):
                parent = self.parents[node]
                if parent < 0:
                    places[node] = end - 1
                    end -= sizes[node]
                else:
                    places[node], depths[node] = places[parent] - 1, depths[parent] + 1
                    places[parent] -= sizes[node]
                by_place[places[node]] = node
                if (
                    tiers[node]
                    and sizes[node] * TOP_SHARE >= self.size
                    and depths[node] < TOP_DEPTH
                ):
                    tiers[node] = 2
                self.height = max(self.height, depths[node] + 1)
        order = np.asarray(by_place)[np.argsort(np.asarray(tiers)[by_place], kind="stable")]
        self.fringe, self.top = np.searchsorted(np.asarray(tiers)[order], [1, 2])
        renamed = np.full(self.size + 1, -1, np.intc)  # the last is for a root's parent
        renamed[order] = np.arange(self.size)
        self.ranks, self.parents = renamed[self.ranks], renamed[np.asarray(self.parents)[order]]
        self.degrees, self.depths = np.asarray(self.degrees)[order], np.asarray(depths)[order]

    def _list_arcs(self) -> None:
        """The same climbs as in `count`, which leave each node's heads in order."""
        self.first_up = np.zeros(self.size + 2, np.intc)
        self.heads = np.empty(self.arc_count, np.intc)
        self.head_depths = np.empty(self.arc_count, np.intc)
        self.nodes_by_rank = np.empty(self.size, np.intc)
        with cython.nogil:
            self._list_lower()
            for node in range(self.size):
                self.first_up[node + 2] = self.first_up[node + 1] + self.degrees[node]
                self.nodes_by_rank[self.ranks[node]] = node
            for node in range(self.size):
                self.marks[node] = node
                for at in range(self.first_lower[node], self.first_lower[node + 1]):
                    tail = self.lower[at]
                    while self.marks[tail] != node:
                        self.marks[tail] = node
                        arc = self.first_up[tail + 1]
                        self.first_up[tail + 1] += 1
                        self.heads[arc], self.head_depths[arc] = node, self.depths[node]
                        tail = self.parents[tail]
                if node & 255 == 0:
                    self.watch.poll()

    def _list_inward(self) -> None:
        """A node's last arc is left out, since a triangle takes an arc and a later one."""
        self.first_in = np.zeros(self.size + 2, np.intc)
        self.inward = np.empty((self.arc_count - self.first_up[self.fringe], 2), np.intc)
        with cython.nogil:
            for node in range(self.fringe, self.size):
                for arc in range(self.first_up[node], self.first_up[node + 1] - 1):
                    self.first_in[self.heads[arc] + 2] += 1
            for node in range(self.size):
                self.first_in[node + 2] += self.first_in[node + 1]
            for node in range(self.fringe, self.size):
                for arc in range(self.first_up[node], self.first_up[node + 1] - 1):
                    at = self.first_in[self.heads[arc] + 1]
                    self.first_in[self.heads[arc] + 1] += 1
                    self.inward[at, 0], self.inward[at, 1] = arc, self.first_up[node + 1]
                if node & 1023 == 0:
                    self.watch.poll()

    def _find_slots(self) -> None:
        self.slots = np.empty(self.graph_heads.shape[0], np.intc)
        with cython.nogil:
            for node in range(self.size):
                for arc in range(self.graph_first[node], self.graph_first[node + 1]):
                    tail, head = self.ranks[node], self.ranks[self.graph_heads[arc]]
                    if tail < head:
                        self.slots[arc] = 2 * self._arc_between(tail, head)
                    else:
                        self.slots[arc] = (
                            2 * self._arc_between(head, tail) + 1 if head < tail else -1
                        )
                if node & 4095 == 0:
                    self.watch.poll()

    def _arc_between(self, tail: int, head: int) -> int:
        low, high = self.first_up[tail], self.first_up[tail + 1] - 1
        while low < high:
            middle = (low + high) >> 1
            if self.heads[middle] < head:
                low = middle + 1
            else:
                high = middle
        return low

    def _list_bypasses(self) -> NDArray[np.intc]:
        """Returns the steps of each arc's run, or 0 if it has none.

        A chain of nodes is the same path whatever the weights, so it is spelled out just once.
        """
        steps, has_rivals = np.zeros(self.arc_count, np.intc), np.zeros(self.arc_count, np.uint8)
        bypasses, count = np.empty((self.fringe, 2), np.intc), 0
        with cython.nogil:
            for arc in range(self.slots.shape[0]):
                if self.slots[arc] >= 0:
                    steps[self.slots[arc] >> 1] = 1
            for node in range(self.fringe):
                arc = self.first_up[node]
                if self.first_up[node + 1] - arc < 2:
                    continue
                across = self._arc_between(self.heads[arc], self.heads[arc + 1])
                length = steps[arc] + steps[arc + 1]
                if (
                    steps[across]
                    or has_rivals[across] | has_rivals[arc] | has_rivals[arc + 1]
                    or length > LONGEST_RUN
                ):
                    has_rivals[across] = True
                else:
                    steps[across], across = length, ~across
                bypasses[count, 0], bypasses[count, 1] = arc, across
                count += 1
        self.bypasses = np.array(bypasses[:count])
        return np.asarray(steps)

    def _lay_runs(self, steps: NDArray[np.intc]) -> None:
        """Longer runs come first, and the two halves of each share its nodes."""
        self.pieces = np.zeros((self.arc_count, 2), np.intc)
        runs, end = np.empty(2 * self.slots.shape[0], np.intc), 0
        bypass = self.bypasses.shape[0]
        with cython.nogil:
            for node in range(self.size - 1, -1, -1):
                first = self.first_up[node]
                if node < self.fringe and self.first_up[node + 1] - first == 2:
                    bypass -= 1
                    if self.bypasses[bypass, 1] < 0:
                        across = ~self.bypasses[bypass, 1]
                        sign = 1 if self.pieces[across, 1] > 0 else -1
                        start = ~self.pieces[across, 0] + sign * steps[first]
                        runs[start] = self.nodes_by_rank[node]
                        self._place(first, start, -sign * steps[first])
                        self._place(first + 1, start, sign * steps[first + 1])
                        continue
                for arc in range(first, self.first_up[node + 1]):
                    if steps[arc]:
                        runs[end] = self.nodes_by_rank[node]
                        runs[end + steps[arc]] = self.nodes_by_rank[self.heads[arc]]
                        self._place(arc, end, steps[arc])
                        end += steps[arc] + 1
                    else:  # any run will do, as it stays only while the arc is closed
                        self._place(arc, 0, 1)
        self.runs = np.array(runs[:end])

    def _place(self, arc: int, start: int, steps: int) -> None:
        self.pieces[arc, 0], self.pieces[arc, 1] = ~start, steps
