"""Reads paths out of a block sweep, which keeps totals and no parents."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import LIMIT
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, fabs
    from leastway._core.base.watch import Watch
    from leastway._core.blocks.kernel import ESTIMATE_WEIGHT
    from leastway._core.blocks.sweep import BlockSweep
    from leastway._core.grid.heuristic import GridHeuristic
    from leastway._core.grid.steps import GridSteps
    from leastway._core.grid.terrain import Terrain
    from leastway._core.search.heuristic import Heuristic, remoteness_to_match
    from leastway._core.search.sweep import Sweeper

SIGN = 2**63


class Trails(Sweeper):
    """A sweep from one `source`. `geometry` measures straight lines, once it has been aimed."""

    def __init__(self, terrain: Terrain, watch: Watch, geometry: Heuristic, algorithm: int) -> None:
        self.sweep = BlockSweep(terrain, watch)
        self.geometry: GridHeuristic = geometry  # type: ignore[assignment]
        self.forward, self.backward = self.sweep.visitor.forward, self.sweep.visitor.backward
        self.flat, self.algorithm = IntList(), algorithm

    def settle(
        self, source: int, goals: IntList, backward: bool, max_cost: float, most_expanded: int
    ) -> bool:
        self.source = source
        self.sweep.begin(backward, max_cost)
        self.sweep.arrive(source, 0.0)
        at = 0
        while at < goals.size and self.sweep.run(goals.items[at], most_expanded) != LIMIT:
            at += 1
        self.expanded = self.sweep.visitor.reached
        return at == goals.size

    def cost_of(self, node: int) -> float:
        return self.sweep.total_at(node)

    def trace_back(self, node: int, trail: IntList) -> int:
        return self.lay(node, trail, False)

    def closest(self) -> int:
        """Of the cells whose totals are final, the nearest to the goals; of those, the cheapest."""
        least_key = self.sweep.least_key()
        self.nearest, self.gap = self.source, self.geometry.remoteness(self.source, INF)
        # The last blocks lie far out, and so are the likeliest to rule out the others.
        for at in range(self.sweep.touched.size - 1, -1, -1):
            block = self.sweep.touched.items[at]
            if at % 256 == 255:
                self.sweep.watch.poll()
            if self.sweep.blocks[block].has_totals:
                self._compare_block(block, least_key)
        return self.nearest

    def _compare_block(self, block: int, least_key: float) -> int:
        place = self.sweep.tiling.place_of(block)
        first = self.sweep.tiling.first_node(place)
        layers = self.sweep.tiling.extent_of(0, place[0])
        rows = self.sweep.tiling.extent_of(1, place[1])
        cols = self.sweep.tiling.extent_of(2, place[2])
        plane, stride = self.sweep.lattice.plane, self.sweep.lattice.stride
        last = first + (layers - 1) * plane + (rows - 1) * stride + cols - 1
        if self._gap_of(first, last, 0.0) < INF:
            for layer in range(layers):
                for row in range(rows):
                    node = first + layer * plane + row * stride
                    self._compare_row(node, node + cols, least_key)
        return 0

    def _compare_row(self, node: int, end: int, least_key: float) -> int:
        """One look at the goals rules out most runs of reached cells."""
        dearest = min(self.sweep.max_cost, least_key)
        while node < end:
            first, least = node, INF
            while node < end:
                total = self.sweep.total_at(node)
                if total == INF or total > dearest:
                    break
                least = min(least, total)
                node += 1
            if node > first and self._gap_of(first, node - 1, least) < INF:
                for cell in range(first, node):
                    self._compare_cell(cell, least_key)
            node += 1
        return 0

    def _compare_cell(self, node: int, least_key: float) -> int:
        total = self.sweep.total_at(node)
        gap = self._gap_of(node, node, total)
        if gap < INF and total + ESTIMATE_WEIGHT * self.geometry.estimate(node) <= least_key:
            self.nearest, self.gap = node, gap
        return 0

    def _gap_of(self, first: int, last: int, total: float) -> float:
        """Of a box with these corners and no lower total; inf if it has no closer cell."""
        is_cheaper = total < self.cost_of(self.nearest)
        if self.gap == 0 and not is_cheaper:
            return INF
        return self.geometry.box_remoteness(first, last, remoteness_to_match(self.gap, is_cheaper))

    def lay(self, node: int, trail: IntList, keeps_to_line: bool) -> int:
        """Append the nodes from one that was reached, back to the source. On even ground it may be
        asked to settle ties in favour of the straight line."""
        if self.sweep.visitor.is_backward:
            return self._lay(self.forward, node, trail, keeps_to_line)
        return self._lay(self.backward, node, trail, keeps_to_line)

    def _lay(self, back: GridSteps, node: int, trail: IntList, keeps_to_line: bool) -> int:
        trail.append(node)
        while node != self.source:
            lower = self._lower_neighbor(back, node, keeps_to_line)
            if lower >= 0:
                node = lower
                trail.append(node)
            else:
                node = self._cross_flat(back, node, trail)
        return 0

    def _lower_neighbor(self, back: GridSteps, node: int, keeps_to_line: bool) -> int:
        """One with a lower total, from which the step accounts for this one's; or -1."""
        here, count = fabs(self.sweep.total_at(node)), back.list_steps(node)
        lower, least = -1, INF
        for step in range(count):
            total = fabs(self.sweep.total_at(back.heads[step]))
            through = total + back.prices[step] if total < here else INF
            lower = back.heads[step] if through < least else lower
            least = min(least, through)
        if least > here:
            return -1
        for step in range(count if keeps_to_line else 0):
            # The same steps in another order add up to other last bits.
            total = self.sweep.total_at(back.heads[step])
            if (
                total < here
                and total + back.prices[step] <= least * (1 + 4e-15)
                and self.geometry.drift(back.heads[step]) < self.geometry.drift(lower)
            ):
                lower = back.heads[step]
        return lower

    def _cross_flat(self, back: GridSteps, node: int, trail: IntList) -> int:
        """Where steps add nothing to the total, take the fewest of them to a cell that has a lower
        neighbour, or to the source. Append those after `node`, and return the last.

        `flat` is the search's queue: each node, and the place of the one that it was seen from. The
        sign of a total marks it as seen.
        """
        here, at = self.sweep.total_at(node), 0
        self.flat.size = 0
        self.flat.append(node)
        self.flat.append(-1)
        self.sweep.totals[node] |= SIGN
        while node != self.source and self._lower_neighbor(back, node, False) < 0:
            for step in range(back.list_steps(node)):
                head = back.heads[step]
                is_level = self.sweep.total_at(head) == here == here + back.prices[step]
                if is_level and not self.sweep.totals[head] & SIGN:
                    self.sweep.totals[head] |= SIGN
                    self.flat.append(head)
                    self.flat.append(at)
            at += 2
            node = self.flat.items[at]
            if at % 32768 == 0:
                self.sweep.watch.poll()
        first = trail.size
        while at > 0:
            trail.append(self.flat.items[at])
            at = self.flat.items[at + 1]
        trail.reverse(first)
        for at in range(0, self.flat.size, 2):
            self.sweep.totals[self.flat.items[at]] &= ~SIGN
        return node
