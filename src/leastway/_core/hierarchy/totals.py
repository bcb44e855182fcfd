"""Matrices of a second value, summed along a hierarchy's cheapest paths with no unpacking.

The value is summed once for each shortcut and each entry of the core's table. It then rides beside
the cost through the searches of `buckets.py`.
"""

from typing import Any

import cython
import numpy as np

from leastway._core.base.lists import doubled

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.machine import INF, prefetch
    from leastway._core.base.watch import Watch
    from leastway._core.graph.network import Arcs
    from leastway._core.hierarchy.graph_query import GraphQuery
    from leastway._core.hierarchy.upward import UpwardSearch

    Floats = NDArray[np.float64]

SUM = np.dtype(
    [("cost", np.float64), ("total", np.float64), ("place", np.intc), ("column", np.intc)]
)


def edges_of_runs(runs: NDArray[np.intc], arcs: Arcs) -> NDArray[np.intc]:
    """The edge from each node of `runs` to the next, and the one back, each plus 1; 0 for none."""
    edges = np.zeros((runs.shape[0], 2), np.intc)
    with cython.nogil:
        for at in range(runs.shape[0] - 1):
            edges[at, 0] = 1 + arcs.cheapest_edge(runs[at], runs[at + 1])
            edges[at, 1] = 1 + arcs.cheapest_edge(runs[at + 1], runs[at])
    return np.asarray(edges)


def totals_of_pieces(pieces: NDArray[np.intc], of_runs: "Floats") -> "Floats":
    """The total along each piece. `of_runs` has the value of each of the `edges_of_runs`."""
    totals = np.empty((pieces.shape[0], 2))
    with cython.nogil:
        for pair in range(pieces.shape[0]):
            first, second = pieces[pair, 0], pieces[pair, 1]
            if first >= 0:
                for flip in range(2):
                    ahead = totals[first >> 1, (first & 1) ^ flip]
                    totals[pair, flip] = ahead + totals[second >> 1, (second & 1) ^ flip]
                continue
            start, steps, ahead, back = ~first, second, 0.0, 0.0
            for at in range(min(start, start + steps), max(start, start + steps)):
                ahead += of_runs[at, 0]
                back += of_runs[at, 1]
            flip = steps < 0
            totals[pair, flip], totals[pair, 1 - flip] = ahead, back
    return np.asarray(totals).ravel()


def totals_of_table(
    table_before: NDArray[np.ushort],
    first_out: NDArray[np.intc],
    arcs: NDArray[Any],
    of_pieces: "Floats",
    watch: Watch,
) -> "Floats":
    """The total along the cheapest path between each two core nodes."""
    size = table_before.shape[0]
    totals, waiting = np.empty((size, size)), np.empty(size + 1, np.intc)
    row = np.zeros(size)  # filled out of order, so it had better stay in the cache
    summed_for = np.full(size, -1, np.intc)
    # Rows that follow each other reach most nodes by the same arc, and so in the same order.
    orders = np.tile(np.arange(size, dtype=np.intc), (2, 1))
    known_before, known_step = np.full(size, -1, np.intc), np.empty(size)
    core_start = first_out.shape[0] - 1 - size
    with cython.nogil:
        for source in range(size):
            row[source], summed_for[source] = 0.0, source
            old, new, count = source & 1, 1 - (source & 1), 1
            orders[new, 0] = source
            for target in range(size):
                node, depth = orders[old, target], 0
                while summed_for[node] != source:
                    waiting[depth], summed_for[node] = node, source
                    depth += 1
                    node = table_before[source, node]
                while depth:
                    depth -= 1
                    before, node = node, waiting[depth]
                    if known_before[node] != before:
                        arc = first_out[core_start + before]
                        end = first_out[core_start + before + 1]
                        while arc < end and arcs[arc].head != core_start + node:
                            arc += 1
                        known_before[node] = before
                        known_step[node] = of_pieces[arcs[arc].piece] if arc < end else INF
                    row[node] = row[before] + known_step[node]
                    orders[new, count] = node
                    count += 1
            for node in range(size):
                totals[source, node] = row[node]
            watch.poll()
    return np.asarray(totals)


class TotalBuckets:
    """The targets' buckets, which threads can share. The `notes` of a node run from its
    `first_note` up to its `last_note`. Where the core has a table, the `exit_` arrays have each
    target's ways out of it, in whole fours."""

    def __init__(
        self, query: GraphQuery, targets: Any, values: Any, of_pieces: Any, of_table: Any
    ) -> None:
        self.targets, self.values = targets, values
        self.of_pieces, self.of_table = of_pieces, of_table
        self.notes: NDArray[Any] = np.empty(256, SUM)
        self.note_count = 0
        self._climb_from_targets(query)
        notes = self.notes.base[: self.note_count]  # type: ignore[index]
        is_exit = notes["place"] < 0
        exit_notes, notes = notes[is_exit], notes[~is_exit]
        self.exit_places, self.exits = ~exit_notes["place"], np.unique(~exit_notes["place"])
        self.exit_costs, self.exit_totals = exit_notes["cost"].copy(), exit_notes["total"].copy()
        self.exit_columns = exit_notes["column"][::4].copy()
        self.notes = notes = notes.take(np.argsort(notes["place"]))
        places, firsts, counts = np.unique(notes["place"], return_index=True, return_counts=True)
        bounds = np.zeros((2, cython.cast(GraphQuery, query).ranks.shape[0]), np.intc)
        bounds[:, places] = firsts, firsts + counts
        self.first_note, self.last_note = bounds

    def _climb_from_targets(self, query: GraphQuery) -> None:
        totals = np.empty(query.ranks.shape[0])
        with cython.nogil:
            for column in range(self.targets.shape[0]):
                if column & 15 == 0:
                    query.watch.poll()
                self._climb(query, query.backward, self.targets[column], totals)
                end = query.backward.reached_count
                if self.of_table.shape[0]:
                    end = query.backward.first_entry
                    query.backward.choose_portals()
                    for at in range((query.backward.portal_count + 3) & ~3):
                        portal = query.backward.portals[min(at, query.backward.portal_count - 1)]
                        node = query.backward.core_start + portal
                        self._note(query.backward.labels[node].cost, totals[node], ~portal, column)
                for at in range(end):
                    node = query.backward.reached[at]
                    self._note(query.backward.labels[node].cost, totals[node], node, column)

    def _note(self, cost: float, total: float, place: int, column: int) -> int:
        if self.note_count == self.notes.shape[0]:
            self._grow()
        self.notes[self.note_count].cost, self.notes[self.note_count].total = cost, total
        self.notes[self.note_count].place, self.notes[self.note_count].column = place, column
        self.note_count += 1
        return 0

    def _grow(self) -> int:
        self.notes = doubled(self.notes)
        return 0

    def _climb(self, query: GraphQuery, climb: UpwardSearch, end: int, totals: "Floats") -> int:
        """Sweep up to the core, and give each node that it reaches its total."""
        climb.clear()
        for way in range(query.ends.list_accesses(end, climb is query.backward)):
            access = query.ends.accesses[way]
            rank = query.ranks[access.node]
            if access.cost < climb.labels[rank].cost:
                climb.add_start(rank, access.cost, end)
                totals[rank] = self.values[access.edge] * access.share if access.share else 0.0
        climb.sweep()
        for at in range(climb.reached_count):
            self._sum_to(query, climb, climb.reached[at], totals)
        return 0

    def _sum_to(self, query: GraphQuery, climb: UpwardSearch, node: int, totals: "Floats") -> None:
        label, flip = climb.labels[node], climb is query.backward
        if label.before >= 0:
            totals[node] = totals[label.before] + self.of_pieces[label.piece ^ flip]

    def fill_rows(
        self, query: GraphQuery, sources: NDArray[np.intc], max_cost: float, rows: "Floats"
    ) -> None:
        """Write a row for each source; inf where no path is within `max_cost`."""
        totals = np.empty(query.ranks.shape[0])
        by_portals = np.zeros(self.of_table.shape[0], np.intc)
        by_exits, used = np.empty((2, rows.shape[1]), np.intc)
        costs, sums = np.empty(rows.shape[1]), np.empty(rows.shape[1])
        with cython.nogil:
            for row in range(sources.shape[0]):
                query.watch.poll()
                costs[:] = INF
                for column in range(costs.shape[0] if query.has_direct_ways(sources[row]) else 0):
                    costs[column] = query.ends.direct_cost(sources[row], self.targets[column])
                    step = query.ends.step
                    sums[column] = self.values[step.edge] * step.share if step.share else 0.0
                self._climb(query, query.forward, sources[row], totals)
                for at in range(query.forward.first_entry):
                    node = query.forward.reached[at]
                    self._scan(node, query.forward.labels[node].cost, totals[node], costs, sums)
                if self.of_table.shape[0]:
                    self._cross_by_table(
                        query.forward, totals, costs, sums, by_portals, by_exits, used
                    )
                else:
                    query.forward.enter_core()
                    while query.forward.frontier() < INF:
                        node = query.forward.settle()
                        self._sum_to(query, query.forward, node, totals)
                        self._scan(node, query.forward.labels[node].cost, totals[node], costs, sums)
                for column in range(costs.shape[0]):
                    is_found = cython.declare(cython.bint, costs[column] < INF)
                    rows[row, column] = (
                        sums[column] if is_found & (costs[column] <= max_cost) else INF
                    )

    def _scan(self, node: int, cost: float, total: float, costs: "Floats", sums: "Floats") -> None:
        for at in range(self.first_note[node], self.last_note[node]):
            note = self.notes[at]
            if cost + note.cost < costs[note.column]:
                costs[note.column], sums[note.column] = cost + note.cost, total + note.total

    def _cross_by_table(
        self,
        forward: UpwardSearch,
        totals: "Floats",
        costs: "Floats",
        sums: "Floats",
        by_portals: NDArray[np.intc],
        by_exits: NDArray[np.intc],
        used: NDArray[np.intc],
    ) -> None:
        """`Buckets._cross_by_table`, which must here also find the portal and the exit that won.

        It compares costs in groups of four, and at first notes only the winning group: in
        `by_portals` for each way out of the core, and in `by_exits` for each column. Each choice is
        made by a mask, since the processor could not predict a branch.
        """
        forward.choose_portals()
        last = forward.portal_count - 1
        for at in range(self.exits.shape[0]):
            forward.across[self.exits[at]] = INF
        for first in range(0, forward.portal_count, 4):
            second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
            a, to_a = forward.portals[first], forward.portal_costs[first]
            b, to_b = forward.portals[second], forward.portal_costs[second]
            c, to_c = forward.portals[third], forward.portal_costs[third]
            d, to_d = forward.portals[fourth], forward.portal_costs[fourth]
            for at in range(self.exits.shape[0]):
                out = self.exits[at]
                by_ab = min(to_a + forward.table[a, out], to_b + forward.table[b, out])
                by_cd = min(to_c + forward.table[c, out], to_d + forward.table[d, out])
                cost, least = min(by_ab, by_cd), forward.across[out]
                by_portals[out] = _either(cost < least, first, by_portals[out])
                forward.across[out] = min(cost, least)
        by_exits[:] = -1
        for at in range(0, self.exit_costs.shape[0], 4):
            by_ab = min(self._by_exit(forward, at), self._by_exit(forward, at + 1))
            by_cd = min(self._by_exit(forward, at + 2), self._by_exit(forward, at + 3))
            cost, column = min(by_ab, by_cd), self.exit_columns[at >> 2]
            least = costs[column]
            by_exits[column] = _either(cost < least, at, by_exits[column])
            costs[column] = min(cost, least)
        # Many columns leave the core by one node, whose total is worked out once.
        count = 0
        for column in range(costs.shape[0]):
            first = note = by_exits[column]
            if first >= 0:
                for at in range(first + 1, first + 4):
                    note = _either(self._by_exit(forward, at) <= costs[column], at, note)
                by_exits[column], out = note, self.exit_places[note]
                used[count], first = out, by_portals[out]
                count += first >= 0
                by_portals[out] = min(first, ~first)  # negative once it is listed
        for at in range(count):
            out = used[at]
            first = way = ~by_portals[out]
            for other in range(first + 1, first + 4):
                note = min(other, last)
                cost = forward.portal_costs[note] + forward.table[forward.portals[note], out]
                way = _either(cost <= forward.across[out], note, way)
            by_portals[out] = forward.portals[way]
            prefetch(cython.address(self.of_table[forward.portals[way], out]))
        for at in range(count):
            a, out = by_portals[used[at]], used[at]
            forward.across[out] = totals[forward.core_start + a] + self.of_table[a, out]
        for column in range(costs.shape[0]):
            note = by_exits[column]
            if note >= 0:
                sums[column] = forward.across[self.exit_places[note]] + self.exit_totals[note]

    def _by_exit(self, forward: UpwardSearch, note: int) -> float:
        return forward.across[self.exit_places[note]] + self.exit_costs[note]


def _either(is_first: int, first: int, second: int) -> int:
    return second ^ ((second ^ first) & -is_first)
