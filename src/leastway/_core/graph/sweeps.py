"""Sweeps between ends that may be places or split junctions, and sums along their paths."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.codes import DIJKSTRA, NO_LIMIT
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.graph.workspace import GraphWorkspace
    from leastway._core.routing.batches import settle_for
    from leastway._core.routing.router import Router
    from leastway._core.search.sweep import Sweeper


class EndSweeper(Sweeper):
    """`best` is the access that `cost_of` last chose. It has no node, -1, if the way is direct."""

    def __init__(self, workspace: GraphWorkspace) -> None:
        self.workspace, self.algorithm = workspace, DIJKSTRA
        self.ends = self.workspace.ends
        self.wanted, self.walked, self.unsummed = IntList(), IntList(), IntList()
        self.best: Any

    def settle(
        self, source: int, goals: IntList, backward: bool, max_cost: float, most_expanded: int
    ) -> bool:
        self.source, self.backward, self.wanted.size = source, backward, 0
        self.workspace.begin_sweep(0.0)
        for way in range(self.ends.list_accesses(source, backward)):
            node = self.ends.accesses[way].node
            if self.workspace.topology.is_open(node):
                self.workspace.sweep.add_source(node, self.ends.accesses[way].cost, INF)
        for at in range(goals.size):
            for way in range(self.ends.list_accesses(goals.items[at], not backward)):
                node = self.ends.accesses[way].node
                if self.workspace.topology.is_open(node):
                    self.wanted.append(node)
        if backward:
            is_done = self.workspace.sweep.run(
                self.workspace.backward, self.wanted, max_cost, most_expanded
            )
        else:
            is_done = self.workspace.sweep.run(
                self.workspace.forward, self.wanted, max_cost, most_expanded
            )
        self.expanded = self.workspace.sweep.expanded
        return is_done

    def cost_of(self, node: int) -> float:
        if self.backward:
            least = self.ends.direct_cost(node, self.source)
        else:
            least = self.ends.direct_cost(self.source, node)
        self.best = self.ends.step
        self.best.node = -1
        for way in range(self.ends.list_accesses(node, not self.backward)):
            access = self.ends.accesses[way]
            cost = self.workspace.sweep.costs[access.node] + access.cost
            if cost < least:
                least, self.best = cost, access
        return least

    def trace_back(self, node: int, trail: IntList) -> int:
        self.cost_of(node)
        if node >= self.ends.size:
            trail.append(node)
        self.workspace.sweep.trace_back(self.best.node, trail)
        if self.source >= self.ends.size and self.source != node:
            trail.append(self.source)
        return 0

    def fill_totals(
        self,
        router: Router,
        sources: NDArray[np.intc],
        targets: NDArray[np.intc],
        backward: bool,
        max_cost: float,
        values: NDArray[np.float64],
        rows: NDArray[np.float64],
    ) -> None:
        """As `fill_rows`, but with the sum of the edges' values along each path. It must not go
        `backward` if any node is avoided."""
        self.values, self.totals = values, np.empty(self.ends.size)
        self.is_summed = np.zeros(self.ends.size, np.uint8)
        with cython.nogil:
            for row in range(sources.shape[0]):
                self.workspace.watch.poll()
                is_swept = settle_for(
                    router, self, sources[row], targets, backward, max_cost, NO_LIMIT
                )
                for column in range(targets.shape[0]):
                    cost = self.cost_of(targets[column]) if is_swept else INF
                    rows[row, column] = INF
                    if cost < INF and cost <= max_cost:
                        rows[row, column] = self._part(self.best)
                        if self.best.node >= 0:
                            self._sum_to(self.best.node)
                            rows[row, column] += self.totals[self.best.node]
                for at in range(self.walked.size):
                    self.is_summed[self.walked.items[at]] = False
                self.walked.size = 0

    def _part(self, access: Any) -> float:
        return self.values[access.edge] * access.share if access.share else 0.0

    def _sum_to(self, node: int) -> int:
        """Work out the `totals` of the node and of those before it, each once in a sweep."""
        here = node
        while here >= 0 and not self.is_summed[here]:
            self.unsummed.append(here)
            here = self.workspace.sweep.parents[here]
        while self.unsummed.size:
            self.unsummed.size -= 1
            here = self.unsummed.items[self.unsummed.size]
            parent = self.workspace.sweep.parents[here]
            if parent >= 0:
                if self.backward:
                    edge = self.workspace.arcs.cheapest_edge(here, parent)
                else:
                    edge = self.workspace.arcs.cheapest_edge(parent, here)
                self.totals[here] = self.totals[parent] + self.values[edge]
            elif self.source >= self.ends.size:
                if self.backward:
                    self.ends.price(here, self.source)
                else:
                    self.ends.price(self.source, here)
                self.totals[here] = self._part(self.ends.step)
            else:
                self.totals[here] = 0.0
            self.is_summed[here] = True
            self.walked.append(here)
        return 0
