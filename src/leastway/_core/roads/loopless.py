"""The loopless paths of a trip, cheapest first (Yen, 1971).

The paths found so far form a tree of prefixes. Each prefix stands for all the paths that begin with
it and then go some new way, and waits in a queue under a lower bound of their cost. Only the prefix
at the front gets a spur search. That is A* under the costs of a shortest-path tree to the goal, and
ends at the first node from which the tree's own way is clear.

Where turns are restricted a junction is several nodes, and a loop counts only if it could be cut
out. The *shadow* of a path is the node that it would be at with the loop cut. If the shadow cannot
take the path's next edge the loop was needed, and if it catches up with the path it was not.
"""

import cython
import numpy as np

from leastway._core.base.lists import doubled
from leastway._core.roads.trips import scratch

if not cython.compiled:
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.queues.heap import Heap
    from leastway._core.roads.trips import Tree, Trip, Walk

LABEL = np.dtype(
    [("g", float), *((name, np.intc) for name in ("node", "parent", "arc", "shadow"))], align=True
)
MARKS = np.dtype(
    [("g", float), *((name, np.intc) for name in ("seen", "taken", "barred", "flooded"))],
    align=True,
)

FEW_NODES = 32
TREE_PER_STRAY = 8  # the tree doubles when searches have expanded an eighth as much outside it
TIE = 1 + 1e-14  # sums in another order differ so much; telling them apart would search every tie


class LooplessPaths:
    """Each `advance` leaves the next path in `walk`. None is above `limit`, but for rounding.

    Paths are sequences of nodes, unless it `parts_parallels`.

    Prefix 0 is the source alone, and any other is `parents[p]` and then `arcs[p]`. The first way on
    from p is p + 1, and the rest follow it in `siblings`. `prefixes` lists those of the walk.
    """

    def __init__(self, trip: Trip, parts_parallels: bool) -> None:
        self.trip, self.parts_parallels = trip, parts_parallels
        self.tree, self.walk = Tree(trip, None), Walk(trip)
        self.parents, self.arcs, self.siblings = IntList(), IntList(), IntList()
        self.prefixes, self.flood = IntList(), IntList()
        self.queue, self.open = Heap(), Heap()
        self.labels = np.zeros(256, LABEL)
        self.marks = scratch(self.trip.sink + 1, MARKS)
        self.limit = INF
        self.stamp = self.strays = 0
        self.prefixes.append(self._add_prefix(-1, -1))
        self.walk.trace()
        self.queue.push(0.0, 0)

    def advance(self) -> bool:
        """False if there are no more."""
        with cython.nogil:
            is_found = self.advance_within(INF)
        return is_found != 0

    def advance_within(self, most_work: float) -> int:
        """0 also if the trip's work passes `most_work`."""
        while self.queue.size and self.queue.keys[0] <= self.limit and self.trip.work < most_work:
            bound = self.queue.keys[0]
            prefix = self.queue.pop()
            rival = self.queue.keys[0] if self.queue.size else INF
            self._load(prefix)
            cost = self._search(prefix, rival * TIE, most_work)
            if cost == INF:
                continue
            # A path that is not yet due is forgotten, and found again: most never come due.
            self.queue.push(max(cost, bound), prefix)
            if self.found >= 0 and cost <= rival * TIE and self._take(prefix):
                return 1
            if self.strays > self._most_strays():
                self.strays = 0
                self.tree.grow(self.limit, 2 * self.tree.settled.size + 256, self.trip.source)
        return 0

    def _most_strays(self) -> int:
        return self.tree.settled.size // TREE_PER_STRAY + FEW_NODES if self.tree.settled.size else 0

    def _add_prefix(self, parent: int, arc: int) -> int:
        self.parents.append(parent)
        self.arcs.append(arc)
        self.siblings.append(0)
        return self.parents.size - 1

    def _load(self, prefix: int) -> int:
        """Make the walk begin with this prefix, which then ends at position `depth`."""
        self.depth = 0
        if prefix == 0:
            return 0
        node = self.trip.head_of(self.arcs.items[prefix])
        self.depth = self.walk.position_of(node)
        if self.depth < self.prefixes.size and self.prefixes.items[self.depth] == prefix:
            return 0
        # The whole of its path, since the prefixes along one path often come due together.
        while prefix + 1 < self.parents.size and self.parents.items[prefix + 1] == prefix:
            prefix += 1
        self.prefixes.size = self.walk.arcs.size = 0
        while prefix:
            self.prefixes.append(prefix)
            self.walk.arcs.append(self.arcs.items[prefix])
            prefix = self.parents.items[prefix]
        self.prefixes.append(0)
        self.prefixes.reverse(0)
        self.walk.arcs.reverse(0)
        self.walk.trace()
        self.depth = self.walk.position_of(node)
        return 0

    def _take(self, prefix: int) -> int:
        """Add the path that the search found to the tree of prefixes. 0 if it has a loop."""
        spur, label = self.depth, self.found
        self.walk.arcs.size, self.prefixes.size = spur, spur + 1
        while label:
            self.walk.arcs.append(self.labels[label].arc)
            label = self.labels[label].parent
        self.walk.arcs.reverse(spur)
        self.tree.add_way(self.labels[self.found].node, self.walk.arcs)
        self.walk.trace()
        loop = self.walk.first_loop()
        last = loop if loop else self.walk.arcs.size
        for at in range(spur, last):
            added = self._add_prefix(self.prefixes.items[at], self.walk.arcs.items[at])
            self.prefixes.append(added)
            if at == spur and added != prefix + 1:
                self.siblings.items[added] = self.siblings.items[prefix + 1]
                self.siblings.items[prefix + 1] = added
            if at + 1 < last:
                self.depth = at + 1
                bound = self._bound()
                if bound < INF and bound <= self.limit:
                    self.queue.push(bound, added)
        return loop == 0

    def _bound(self) -> float:
        """Of the paths that leave the walk at `depth`."""
        node, onward = self.walk.nodes.items[self.depth], self.walk.arcs.items[self.depth]
        if self.trip.edge_of(onward) < 0:  # this node is the goal
            return INF
        least = INF
        arc = self.trip.next_arc(node, -1)
        while arc >= 0:
            head = self.trip.head_of(arc)
            if not (self._is_same(arc, onward) or self._is_in_prefix(head)):
                least = min(least, self.trip.weight_of(arc) + self.tree.estimate(head))
            arc = self.trip.next_arc(node, arc)
        return self.walk.costs[self.depth] + least

    def _is_same(self, arc: int, other: int) -> bool:
        if self.parts_parallels:
            return arc == other
        return self.trip.head_of(arc) == self.trip.head_of(other)

    def _is_in_prefix(self, node: int) -> bool:
        return 0 < self.walk.position_of(node) <= self.depth

    def _search(self, prefix: int, rival: float, most_work: float) -> float:
        """The cost of the prefix's cheapest new path, which joins the tree at the label `found`.
        If the search gives way first, `found` is -1 and the cost a lower bound. inf for no path.

        Once it is dearer than the `rival` it does as much work again, so that beginning afresh
        each time wastes no more than a fixed share.
        """
        self.stamp += 1
        self.found, self.label_count, self.open.size = -1, 0, 0
        self.flood.size = self.flood_done = 0
        self._mark_flooded(self.trip.sink)
        way = self._first_way(prefix)
        while way:
            self.marks[self.trip.head_of(self.arcs.items[way])].taken = self.stamp
            way = self.siblings.items[way]
        self._add_label(self.walk.nodes.items[self.depth], self.walk.costs[self.depth], -1, -1, -1)
        self._expand(0, prefix)
        count = while_due = 0
        while self.open.size and self.open.keys[0] <= self.limit:
            key = self.open.keys[0]
            if key <= rival:
                while_due = count
            if count > 2 * while_due + FEW_NODES or self.trip.work >= most_work:
                return key
            label = self.open.pop()
            node, is_plain = self.labels[label].node, self.labels[label].shadow < 0
            if is_plain and self.labels[label].g > self.marks[node].g:
                continue
            if self.flood_done == self.flood.size and self.marks[node].flooded != self.stamp:
                continue
            if not self.tree.has(node):
                self.strays += 1
                if self.strays > self._most_strays():
                    return key
            elif is_plain and self._has_clear_way(node):
                self.found = label
                return key
            self._expand(label, prefix)
            count += 1
            if count > FEW_NODES // 4 and self.flood_done < self.flood.size:
                self._spread_flood()
        return INF

    def _first_way(self, prefix: int) -> int:
        return prefix + 1 if self.parents.size > 1 else 0

    def _is_taken(self, prefix: int, arc: int) -> bool:
        if self.marks[self.trip.head_of(arc)].taken != self.stamp:
            return False
        if not self.parts_parallels:
            return True
        way = self._first_way(prefix)
        while way and self.arcs.items[way] != arc:
            way = self.siblings.items[way]
        return way != 0

    def _expand(self, label: int, prefix: int) -> int:
        node, work = self.labels[label].node, 1
        arc = self.trip.next_arc(node, -1)
        while arc >= 0:
            if label or not self._is_taken(prefix, arc):
                self._relax(label, arc)
            arc = self.trip.next_arc(node, arc)
            work += 1
        self.trip.expanded += 1
        return self.trip.spend(work)

    def _relax(self, label: int, arc: int) -> int:
        """A label with a shadow may yet prove needless, so it stands in for no other."""
        head, g = self.trip.head_of(arc), self.labels[label].g + self.trip.weight_of(arc)
        if self.marks[head].seen == self.stamp and self.marks[head].g <= g:
            return 0
        key = g + self.tree.estimate(head)
        if key == INF or key > self.limit or self._is_in_prefix(head):
            return 0
        shadow = self._shadow(self.labels[label].node, self.trip.edge_of(arc), head)
        if shadow != head and self.labels[label].shadow >= 0:
            shadow = self.trip.follow(self.labels[label].shadow, self.trip.edge_of(arc))
        if shadow == head or self._has_passed(label, head):
            return 0
        if shadow < 0:
            self.marks[head].g, self.marks[head].seen = g, self.stamp
        return self.open.push(key, self._add_label(head, g, label, arc, shadow))

    def _has_passed(self, label: int, node: int) -> bool:
        """Labels with shadows leave no marks, and could go round a cycle for ever."""
        while self.labels[label].shadow >= 0:
            if self.labels[label].node == node:
                return True
            label = self.labels[label].parent
        return False

    def _shadow(self, tail: int, edge: int, head: int) -> int:
        """Where the edge leads from the prefix's other visits to the junction of `tail`: to `head`
        if it does from any. -1 if nowhere."""
        shadow, at = -1, self.walk.first_visit(tail)
        while 0 < at <= self.depth and shadow != head:
            if self.walk.nodes.items[at] != tail:
                onward = self.trip.follow(self.walk.nodes.items[at], edge)
                shadow = onward if onward >= 0 else shadow
            at = self.walk.later.items[at]
        return shadow

    def _add_label(self, node: int, g: float, parent: int, arc: int, shadow: int) -> int:
        label = self.label_count
        if label == self.labels.shape[0]:
            self._grow()
        self.label_count += 1
        self.labels[label].node, self.labels[label].g = node, g
        self.labels[label].parent, self.labels[label].arc = parent, arc
        self.labels[label].shadow = shadow
        return label

    def _has_clear_way(self, node: int) -> bool:
        """Whether the tree's way to the sink keeps off the junctions of the prefix."""
        ahead = node
        while self.marks[ahead].barred != self.stamp:
            if ahead == self.trip.sink:
                return True
            if 0 < self.walk.first_visit(ahead) <= self.depth:
                break
            ahead = self.tree.branches[ahead].parent
            self.trip.work += 1
        while node != ahead:
            self.marks[node].barred = self.stamp
            node = self.tree.branches[node].parent
        return False

    def _spread_flood(self) -> int:
        """One more node of those that can reach the sink. If the prefix walls in the goal they soon
        run out, and that saves the search from going through the rest of the map."""
        node = self.flood.items[self.flood_done]
        self.flood_done += 1
        if node < self.trip.source:
            for arc in range(self.trip.back.first_out[node], self.trip.back.first_out[node + 1]):
                edge = self.trip.back.edges[arc]
                if self.trip.back.weights[arc] < INF and not self.trip.is_closed(edge):
                    self._flood_back(self.trip.back.heads[arc], edge, node)
        elif node == self.trip.sink:
            for at in range(self.trip.heads.shape[0]):
                if self.trip.heads[at] == node:
                    self._flood_back(self.trip.tails[at], self.trip.edges[at], node)
        return 0

    def _flood_back(self, tail: int, edge: int, head: int) -> int:
        self.trip.work += 1
        if self.marks[tail].flooded == self.stamp or self._is_in_prefix(tail):
            return 0
        return 0 if self._shadow(tail, edge, head) == head else self._mark_flooded(tail)

    def _mark_flooded(self, node: int) -> int:
        self.marks[node].flooded = self.stamp
        return self.flood.append(node)

    def _grow(self) -> int:
        self.labels = doubled(self.labels)
        return 0
