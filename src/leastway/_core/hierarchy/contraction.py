"""Builds a contraction hierarchy (Geisberger, Sanders, Schultes and Delling 2008).

Nodes leave the graph one by one, the least important first. Wherever the cheapest way between
two neighbours led through the node, a shortcut takes its place. Weights are only ever added
and compared, so their scale does not matter.
"""

from typing import Any

import cython
import numpy as np

from leastway._core.base.lists import doubled

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, prefetch
    from leastway._core.base.watch import Watch
    from leastway._core.queues.heap import Heap

SPAN = np.dtype([("start", np.intp), ("count", np.intc), ("room", np.intc)], align=True)
MARK = np.dtype([("cost", np.float64), ("to_beat", np.float64)])

# Longer lists are not searched on each change, which would take a hub quadratic time.
LONG_LIST = 512
# A node with more pairs of neighbours than this is not contracted.
MOST_PAIRS = 40_000
# A witness search gives up after so many arcs. That can add a shortcut, but never lose one.
WITNESS_ARCS = 1500
ESTIMATE_ARCS = 100
MOST_PIECES = 2**30
SAMPLING = 32  # one node in so many
# A node may leave this much ahead of its turn, which saves most of the second looks.
SLACK = 1.0
# As a cost, no way improves on it; as a cost to beat, none does.
BARRED = -1.0
# The priority of a node with too many pairs: after all others.
CROWDED = 1e18


class Contraction:
    """Call `run` once, then read `outcome`.

    List v of `arcs` holds the arcs out of node v, and list `node_count + v` those into it,
    turned round. A symmetric graph gives only the first half, which then serves for both.
    `halves` holds two entries for each even piece: a shortcut's halves, or an arc's ends, inverted.
    """

    def __init__(
        self,
        node_count: int,
        list_sizes: NDArray[np.intp],
        arcs: NDArray[Any],
        halves: NDArray[np.intc],
        watch: Watch,
    ) -> None:
        self.node_count = node_count
        self.inward = len(list_sizes) - node_count
        spans = np.empty(len(list_sizes), SPAN)
        spans["start"] = np.cumsum(list_sizes) - list_sizes
        spans["count"] = spans["room"] = list_sizes
        self.spans: NDArray[Any] = spans
        self.pool: NDArray[Any] = doubled(arcs)
        self.pool_size = self.live_arcs = len(arcs)
        marks = np.empty(node_count, MARK)
        marks["cost"], marks["to_beat"] = INF, BARRED
        self.marks: NDArray[Any] = marks
        self.levels = np.zeros(node_count, np.intc)
        self.slots = np.full(node_count, -1, np.intc)
        self.touched = np.empty(node_count + 1, np.intc)
        self.contracted = np.zeros(node_count, np.uint8)
        self.hops = np.ones(len(halves) // 2 + 1, np.float32)
        self.halves, self.needed = IntList(), IntList()
        self.halves.reserve(len(halves))
        self.halves.array[: len(halves)] = halves
        self.halves.size = len(halves)
        self.queue, self.heap = Heap(), Heap()
        self.watch = watch
        self.work = self.next_poll = 0

    def work_to_begin(self) -> int:
        """About what `run` will spend before it contracts any node, going by a sample."""
        with cython.nogil:
            for sample in range(self.node_count // SAMPLING):
                self._priority(sample * SAMPLING + sample * 7 % SAMPLING, ESTIMATE_ARCS)
        work, self.work, self.next_poll = self.work, 0, 0
        return work * SAMPLING

    def run(self, core_size: int, most_work: int, earned: int) -> None:
        """Contract until `core_size` nodes are left, or the graph shows no more hierarchy. Each
        node that leaves adds `earned` to `most_work`."""
        with cython.nogil:
            self._run(core_size, most_work, earned)

    def outcome(self) -> tuple[NDArray[Any], ...]:
        """Each node's level (-1 in the core), the lists' spans, their pool, and the halves.

        A contracted node keeps its arcs to the nodes that outlived it, all of a higher level.
        """
        levels = np.where(self.contracted, self.levels, -1)
        return levels, np.asarray(self.spans), np.asarray(self.pool), self.halves.to_array()

    def _run(self, core_size: int, most_work: int, earned: int) -> int:
        remaining, fewest_arcs = self.node_count, self.live_arcs
        if remaining > core_size:
            for node in range(self.node_count):
                self.queue.push(self._priority(node, ESTIMATE_ARCS), node)
                if self.work > most_work:
                    break
        while remaining > core_size and self.queue.size and self.work <= most_work:
            was_crowded = self.queue.keys[0] == CROWDED
            node = self.queue.pop()
            # Priorities go stale as neighbours leave; each is renewed when its turn comes.
            priority = self._priority(node, WITNESS_ARCS)
            if priority == CROWDED and was_crowded:
                continue
            if priority == CROWDED or (self.queue.size and priority > self.queue.keys[0] + SLACK):
                self.queue.push(priority, node)
                continue
            self._contract(node)
            remaining -= 1
            most_work += earned
            self.watch.done += 1
            # Where there is a hierarchy the graph thins out. A random one fills in.
            fewest_arcs = min(fewest_arcs, self.live_arcs)
            if self.live_arcs > 1.5 * fewest_arcs + 10_000 or self.halves.size > MOST_PIECES:
                break
        for owner in range(self.spans.shape[0]):
            if not self.contracted[owner % self.node_count]:
                self._tidy(owner)
        return 0

    def _priority(self, node: int, most_arcs: int) -> float:
        """How late the node should leave. Lists in `needed` the shortcuts that it would take."""
        if self.work >= self.next_poll:
            self.next_poll = self.work + 100_000
            self.watch.poll()
        self._tidy(node)
        if self.inward:
            self._tidy(self.inward + node)
        outs, ins = self.spans[node], self.spans[self.inward + node]
        removed = pairs = outs.count
        pairs *= ins.count
        if pairs > MOST_PAIRS:
            return CROWDED
        added_hops = removed_hops = 0.0
        for out in range(outs.start, outs.start + outs.count):
            removed_hops += self.hops[self.pool[out].piece >> 1]
        self.needed.size = 0
        self.marks[node].cost = BARRED
        for into in range(ins.start, ins.start + ins.count):
            if self.inward:
                removed += 1
                removed_hops += self.hops[self.pool[into].piece >> 1]
            # In a symmetric graph one shortcut serves both ways, so each pair is tried once.
            first = outs.start if self.inward else into + 1
            self._seek_witnesses(into, first, outs.start + outs.count, most_arcs)
            for out in range(first, outs.start + outs.count):
                if self.marks[self.pool[out].head].to_beat != BARRED:
                    self.marks[self.pool[out].head].to_beat = BARRED
                    self.needed.append(into - ins.start)
                    self.needed.append(out - outs.start)
                    added_hops += self.hops[self.pool[into].piece >> 1]
                    added_hops += self.hops[self.pool[out].piece >> 1]
        self.marks[node].cost = INF
        if removed == 0:
            return 0.0
        # Low levels keep the hierarchy flat, few arcs keep it sparse, and few hops keep it even.
        added = 0.5 * self.needed.size
        return self.levels[node] + 2 * added / removed + 2 * added_hops / removed_hops

    def _seek_witnesses(self, into: int, first: int, end: int, most_arcs: int) -> int:
        """Look for other ways, as cheap as by arc `into` and then each of arcs `first` to `end`.

        The heads to which none is found are left with a cost `to_beat`.
        """
        source = self.pool[into].head
        for out in range(first, end):
            cost = self.pool[into].weight + self.pool[out].weight
            if self.pool[out].head != source and cost < INF:
                self.marks[self.pool[out].head].to_beat = cost
        bound = self._dearest_unbeaten(first, end)
        self.marks[source].cost = 0.0
        self.touched[0] = source
        touched, scanned, next_look_back = 1, 0, 0
        self.heap.size = 0
        self.heap.push(0.0, source)
        while self.heap.size and self.heap.keys[0] <= bound and scanned < most_arcs:
            cost = self.heap.keys[0]
            node = self.heap.pop()
            span = self.spans[node]
            if cost > self.marks[node].cost or span.count > WITNESS_ARCS:
                continue
            scanned += span.count + 4
            for arc in range(span.start, span.start + span.count):
                head, new = self.pool[arc].head, cost + self.pool[arc].weight
                if (new <= bound) & (new < self.marks[head].cost):
                    self.touched[touched] = head
                    if self.marks[head].cost == INF:
                        touched += 1
                    self.marks[head].cost = new
                    self.heap.push(new, head)
                    prefetch(cython.address(self.pool[self.spans[head].start]))
                    to_beat = self.marks[head].to_beat
                    if new <= to_beat:
                        self.marks[head].to_beat = BARRED
                        if to_beat == bound:
                            bound = self._dearest_unbeaten(first, end)
            if end - first > 2 and scanned >= next_look_back:
                next_look_back = min(4 * scanned, most_arcs)
                self._look_back(first, end)
                bound = self._dearest_unbeaten(first, end)
        for at in range(touched):
            self.marks[self.touched[at]].cost = INF
        self.work += scanned + end - first
        return 0

    def _look_back(self, first: int, end: int) -> None:
        """Find the witnesses that end one arc beyond the search, which in a dense graph is most."""
        for out in range(first, end):
            head = self.pool[out].head
            to_beat, span = self.marks[head].to_beat, self.spans[self.inward + head]
            if to_beat == BARRED or span.count > WITNESS_ARCS:
                continue
            for arc in range(span.start, span.start + span.count):
                cost = self.marks[self.pool[arc].head].cost
                self.work += 1
                if (cost + self.pool[arc].weight <= to_beat) & (cost != BARRED):
                    self.marks[head].to_beat = BARRED
                    break

    def _dearest_unbeaten(self, first: int, end: int) -> float:
        dearest = BARRED
        for out in range(first, end):
            dearest = max(dearest, self.marks[self.pool[out].head].to_beat)
        return dearest

    def _contract(self, node: int) -> int:
        """Take the node out, and add the shortcuts that `_priority` has just listed."""
        self.contracted[node] = True
        self.marks[node].cost = BARRED
        self._leave_neighbours(node, 0, self.inward)
        if self.inward:
            self._leave_neighbours(node, self.inward, 0)
        for at in range(0, self.needed.size, 2):
            into = self.pool[self.spans[self.inward + node].start + self.needed.items[at]]
            out = self.pool[self.spans[node].start + self.needed.items[at + 1]]
            piece = self.halves.size
            self.halves.append(into.piece ^ 1)
            self.halves.append(out.piece)
            if piece >> 1 == self.hops.shape[0]:
                self._grow_hops()
            hops = self.hops[into.piece >> 1] + self.hops[out.piece >> 1]
            self.hops[piece >> 1] = min(hops, self.node_count)
            self._link(into.head, out.head, into.weight + out.weight, piece)
            self._link(self.inward + out.head, into.head, into.weight + out.weight, piece ^ 1)
        return 0

    def _leave_neighbours(self, node: int, own: int, theirs: int) -> None:
        span = self.spans[own + node]
        self.live_arcs -= span.count
        for at in range(span.start, span.start + span.count):
            neighbour = self.pool[at].head
            self.levels[neighbour] = max(self.levels[neighbour], self.levels[node] + 1)
            other = self.spans[theirs + neighbour]
            if other.count > LONG_LIST:
                continue
            for arc in range(other.start, other.start + other.count):
                if self.pool[arc].head == node:
                    self.pool[arc] = self.pool[other.start + other.count - 1]
                    self.spans[theirs + neighbour].count -= 1
                    self.live_arcs -= 1
                    break

    def _link(self, owner: int, head: int, weight: float, piece: int) -> int:
        """Add an arc to a list, in place of a dearer one to the same head."""
        span = self.spans[owner]
        at = span.start + span.count
        if span.count <= LONG_LIST:
            for arc in range(span.start, span.start + span.count):
                if self.pool[arc].head == head:
                    if self.pool[arc].weight <= weight:
                        return 0
                    at = arc
                    break
        if at == span.start + span.count:
            if span.count == span.room:
                room = 2 * span.count + 2
                while self.pool_size + room > self.pool.shape[0]:
                    self._grow_pool()
                for arc in range(span.count):
                    self.pool[self.pool_size + arc] = self.pool[span.start + arc]
                self.spans[owner].start, self.spans[owner].room = self.pool_size, room
                at = self.pool_size + span.count
                self.pool_size += room
            self.spans[owner].count += 1
            self.live_arcs += 1
        self.pool[at].head, self.pool[at].weight, self.pool[at].piece = head, weight, piece
        return 0

    def _tidy(self, owner: int) -> None:
        """Drop what a long list gathers: arcs to contracted nodes, and parallel arcs."""
        span = self.spans[owner]
        kept = 0
        for arc in range(span.start, span.start + span.count):
            head = self.pool[arc].head
            if self.contracted[head]:
                continue
            if self.slots[head] < 0:
                self.slots[head] = kept
                self.pool[span.start + kept] = self.pool[arc]
                kept += 1
            elif self.pool[arc].weight < self.pool[span.start + self.slots[head]].weight:
                self.pool[span.start + self.slots[head]] = self.pool[arc]
        for arc in range(span.start, span.start + kept):
            self.slots[self.pool[arc].head] = -1
        self.spans[owner].count = kept
        self.live_arcs -= span.count - kept
        self.work += span.count + 1

    def _grow_pool(self) -> int:
        self.pool = doubled(self.pool)
        return 0

    def _grow_hops(self) -> int:
        self.hops = doubled(self.hops)
        return 0
