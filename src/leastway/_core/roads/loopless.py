"""The loopless paths of a trip, cheapest first (Yen, 1971).

The paths found so far form a tree of prefixes. Each prefix stands for all the paths that begin with
it and then go some new way, and waits in a queue under a lower bound of their cost. Only the prefix
at the front gets a spur search. That is A* under the costs of a shortest-path tree to the goal, and
ends at the first node from which the tree's own way is clear.

Where turns are restricted a junction is several nodes, and a loop counts only if it could be cut
out. The *shadow* of a path is the node that it would be at with the loop cut. If the shadow cannot
take the path's next edge the loop was needed, and if it catches up with the path it was not.
"""

from typing import Any

import cython
import numpy as np

from leastway._core.base.lists import doubled
from leastway._core.base.pages import lazy_zeros

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList, Table
    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch
    from leastway._core.graph.network import Network
    from leastway._core.queues.heap import Heap

BRANCH = np.dtype(
    [("cost", float), ("parent", np.intc), ("arc", np.intc), ("stamp", np.intc)], align=True
)
LABEL = np.dtype(
    [("g", float), *((name, np.intc) for name in ("node", "parent", "arc", "shadow"))], align=True
)
MARKS = np.dtype(
    [("g", float), *((name, np.intc) for name in ("seen", "taken", "barred", "flooded"))],
    align=True,
)
NO_JUNCTIONS, NO_SURCHARGES = np.empty(0, np.intc), np.empty(0, np.float32)

WORK_PER_POLL = 16384
FEW_NODES = 32
TREE_PER_STRAY = 8  # the tree doubles when searches have expanded an eighth as much outside it
TIE = 1 + 1e-14  # sums in another order differ so much; telling them apart would search every tie


def scratch(size: int, dtype: Any) -> NDArray[Any]:
    """Zeros for one query, which pays only for the pages that it touches."""
    return lazy_zeros(size, dtype, is_one_of_many=True)


class Trip:
    """A network with two more nodes, `source` and `sink`, and a few more arcs, the accesses.

    `accesses` has a row of (tail, head, weight, edge) for each. They are numbered after the
    network's arcs. The edges on which the ends lie are `closed`, except to the accesses: to travel
    the whole of one would be a loop.

    Arcs that are the same stretch of road have the same `road_of`, which is below `arc_count`.
    """

    def __init__(
        self,
        network: "Network",
        junctions: "NDArray[np.intc] | None",
        accesses: list[tuple[int, int, float, int]],
        closed: set[int],
    ) -> None:
        self.network = network
        self.out, self.back = self.network.out, self.network.back
        self.source, self.sink = network.size, network.size + 1
        self.junctions = NO_JUNCTIONS if junctions is None else junctions
        self.first_access = self.out.heads.shape[0]
        self.arc_count = self.first_access + len(accesses)
        self.tails, self.heads, self.edges, self.roads = np.empty((4, len(accesses)), np.intc)
        self.weights = np.empty(len(accesses))
        self.ends, self.closed = Table(2 * len(accesses), 0), Table(len(closed), 0)
        self.has_closed = bool(closed)
        for edge in closed:
            self.closed.put(edge, 1)
        roads: dict[object, int] = {}
        for at in range(len(accesses)):
            tail, head, weight, edge = accesses[at]
            self.tails[at], self.heads[at] = tail, head
            self.weights[at], self.edges[at] = weight, edge
            road = self.junction_of(tail), self.junction_of(head), weight, edge
            self.roads[at] = roads.setdefault(road, self.first_access + at)
            self.ends.put(tail, 1)
            self.ends.put(head, 1)
        self.watch = Watch()
        self.work = self.expanded = 0
        self.next_poll = WORK_PER_POLL

    def is_closed(self, edge: int) -> bool:
        return self.has_closed and self.closed.get(edge) != 0

    def junction_of(self, node: int) -> int:
        return self.junctions[node] if node < self.junctions.shape[0] else node

    def head_of(self, arc: int) -> int:
        at = arc - self.first_access
        return self.out.heads[arc] if at < 0 else self.heads[at]

    def weight_of(self, arc: int) -> float:
        at = arc - self.first_access
        return self.out.weights[arc] if at < 0 else self.weights[at]

    def edge_of(self, arc: int) -> int:
        at = arc - self.first_access
        return self.out.edges[arc] if at < 0 else self.edges[at]

    def road_of(self, arc: int) -> int:
        at = arc - self.first_access
        return self.out.edges[arc] if at < 0 else self.roads[at]

    def next_arc(self, node: int, arc: int) -> int:
        """The open arc out of `node` that comes after `arc`. -1 stands before and after all."""
        if node < self.source:
            for later in range(
                max(arc + 1, self.out.first_out[node]), self.out.first_out[node + 1]
            ):
                if self.out.weights[later] < INF and not self.is_closed(self.out.edges[later]):
                    return later
        if self.ends.get(node):
            for later in range(max(arc + 1, self.first_access), self.arc_count):
                if self.tails[later - self.first_access] == node:
                    return later
        return -1

    def follow(self, node: int, edge: int) -> int:
        """Where `edge` leads from `node`; -1 if that turn is forbidden."""
        arc = self.next_arc(node, -1)
        while arc >= 0 and self.edge_of(arc) != edge:
            arc = self.next_arc(node, arc)
        return self.head_of(arc) if arc >= 0 else -1

    def spend(self, work: int) -> int:
        self.work += work
        if self.work >= self.next_poll:
            self.next_poll = self.work + WORK_PER_POLL
            self.watch.poll()
        return 0


class Tree:
    """Shortest paths to the sink, grown on demand; or with such a tree as `guide`, from the source
    in the order of A*. The guide must not grow between `restart` and the last `grow`.

    With `surcharges`, each road costs so many times its weight more, and turning off a road that
    has a surcharge costs the `toll`.
    """

    def __init__(self, trip: Trip, guide: "Tree | None") -> None:
        self.trip, self.is_forward = trip, guide is not None
        if guide is not None:
            self.guide = guide
        self.arcs = self.trip.out if self.is_forward else self.trip.back
        self.branches = scratch(self.trip.sink + 1, BRANCH)
        self.surcharges, self.toll = NO_SURCHARGES, 0.0
        self.open, self.settled = Heap(), IntList()
        self.stamp = 0
        self.restart()

    def restart(self) -> int:
        self.stamp += 2  # a node has one less while it is open
        self.open.size = self.settled.size = 0
        return self._reach(self.trip.source if self.is_forward else self.trip.sink, 0.0, -1, -1)

    def has(self, node: int) -> bool:
        return self.branches[node].stamp == self.stamp

    def estimate(self, node: int) -> float:
        """A consistent lower bound of the cost to the sink, exact for the nodes that it `has`."""
        if self.has(node):
            return self.branches[node].cost
        return self.open.keys[0] if self.open.size else INF

    def grow(self, radius: float, most_nodes: int, last: int) -> int:
        """Stop beyond `radius`, at `most_nodes` in all, or on settling the node `last`."""
        while self.open.size and self.open.keys[0] <= radius and self.settled.size < most_nodes:
            node = self.open.pop()
            if self.has(node):
                continue
            self.branches[node].stamp = self.stamp
            self.settled.append(node)
            self._expand(node)
            if node == last:
                break
        return 0

    def add_way(self, node: int, arcs: "IntList") -> int:
        """Append the arcs between the root and a node that it `has`, in the order of travel."""
        first = arcs.size
        while self.branches[node].parent >= 0:
            arcs.append(self.branches[node].arc if self.is_forward else self._arc_out(node))
            node = self.branches[node].parent
        if self.is_forward:
            arcs.reverse(first)
        return 0

    def _arc_out(self, node: int) -> int:
        """The network numbers its backward arcs differently."""
        back = self.branches[node].arc
        if back >= self.trip.first_access:
            return back
        edge, head = self.arcs.edges[back], self.branches[node].parent
        arc = self.trip.out.first_out[node]
        while self.trip.out.edges[arc] != edge or self.trip.out.heads[arc] != head:
            arc += 1
        return arc

    def _expand(self, node: int) -> int:
        cost, work = self.branches[node].cost, 1
        if node < self.trip.source:
            for arc in range(self.arcs.first_out[node], self.arcs.first_out[node + 1]):
                if not self.trip.is_closed(self.arcs.edges[arc]):
                    weight = self.arcs.weights[arc]
                    if self.surcharges.shape[0]:
                        weight = self._surcharged(node, self.arcs.edges[arc], weight)
                    self._reach(self.arcs.heads[arc], cost + weight, node, arc)
                work += 1
        if self.trip.ends.get(node):
            for arc in range(self.trip.first_access, self.trip.arc_count):
                near, far = self.trip.tails[arc - self.trip.first_access], self.trip.head_of(arc)
                if not self.is_forward:
                    near, far = far, near
                if near == node:
                    weight = self.trip.weight_of(arc)
                    if self.surcharges.shape[0]:
                        weight = self._surcharged(node, self.trip.road_of(arc), weight)
                    self._reach(far, cost + weight, node, arc)
        self.trip.expanded += 1
        return self.trip.spend(work)

    def _surcharged(self, node: int, road: int, weight: float) -> float:
        if self.surcharges[road]:
            return weight * (1 + self.surcharges[road])
        before = self.branches[node].arc
        if before >= 0 and self.surcharges[self.trip.road_of(before)]:
            return weight + self.toll
        return weight

    def _reach(self, node: int, cost: float, parent: int, arc: int) -> int:
        stamp = self.branches[node].stamp
        if stamp == self.stamp or (stamp == self.stamp - 1 and self.branches[node].cost <= cost):
            return 0
        key = cost + self.guide.estimate(node) if self.is_forward else cost
        if key < INF:
            self.branches[node].cost, self.branches[node].stamp = cost, self.stamp - 1
            self.branches[node].parent, self.branches[node].arc = parent, arc
            self.open.push(key, node)
        return 0


class Walk:
    """A way from the source. Fill `arcs`, then `trace` them.

    Position 0 is the source, and `arcs[p]` leads on from `nodes[p]`, reached at `costs[p]`.
    A junction's visits are a list of positions: from `visits[junction]`, through `later`, to 0.
    """

    def __init__(self, trip: Trip) -> None:
        self.trip = trip
        self.arcs, self.nodes, self.later = IntList(), IntList(), IntList()
        self.costs = np.zeros(256)
        self.visits = scratch(self.trip.sink + 1, np.intc)

    def trace(self) -> int:
        for at in range(self.nodes.size):
            self.visits[self.trip.junction_of(self.nodes.items[at])] = 0
        self.nodes.size = self.later.size = 0
        self.nodes.append(self.trip.source)
        while self.costs.shape[0] <= self.arcs.size:
            self._grow()
        for at in range(self.arcs.size):
            self.nodes.append(self.trip.head_of(self.arcs.items[at]))
            self.costs[at + 1] = self.costs[at] + self.trip.weight_of(self.arcs.items[at])
        self.cost = self.costs[self.arcs.size]
        self.later.reserve(self.nodes.size)
        for at in range(self.arcs.size, 0, -1):
            junction = self.trip.junction_of(self.nodes.items[at])
            self.later.items[at], self.visits[junction] = self.visits[junction], at
        return self.trip.spend(self.arcs.size)

    def first_visit(self, node: int) -> int:
        return self.visits[self.trip.junction_of(node)]

    def position_of(self, node: int) -> int:
        """The first, or 0."""
        at = self.first_visit(node)
        while at and self.nodes.items[at] != node:
            at = self.later.items[at]
        return at

    def first_loop(self) -> int:
        """The first position by which a loop has proved needless, or 0."""
        first = self.nodes.size
        for left in range(1, self.nodes.size):
            back = self.later.items[left]
            while 0 < back < first:
                shadow, at = self.nodes.items[left], back
                while shadow >= 0 and shadow != self.nodes.items[at] and at < self.arcs.size:
                    shadow = self.trip.follow(shadow, self.trip.edge_of(self.arcs.items[at]))
                    at += 1
                if shadow == self.nodes.items[at]:
                    first = min(first, at)
                back = self.later.items[back]
        return first if first < self.nodes.size else 0

    def route(self) -> "tuple[NDArray[np.intc], NDArray[np.intc], float]":
        """The network's nodes, its edges, and the cost."""
        made = np.empty(self.arcs.size, np.intc)
        edges = made
        count = 0
        for at in range(self.arcs.size):
            edges[count] = self.trip.edge_of(self.arcs.items[at])
            count += edges[count] >= 0
        return self.nodes.array[1 : self.arcs.size].copy(), made[:count], self.cost

    def _grow(self) -> int:
        self.costs = doubled(self.costs)
        return 0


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
