"""One version of a graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from leastway._core.graph.network import Network
from leastway._core.graph.workspace import GraphSteps, GraphWorkspace
from leastway._core.methods.lists import for_graph
from leastway._core.routing.method import ALGORITHM_NAMES
from leastway._core.search.topology import Caches
from leastway._maps.graph.late_edges import LateEdges
from leastway._maps.query import STATUSES, Query
from leastway._maps.snapshot import Snapshot
from leastway.errors import InputError
from leastway.path import Path

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.routing.workspace import Outcome
    from leastway._indexes.base import Index
    from leastway._maps.graph.positions import Positions
    from leastway._names.labels import LabelNames


class GraphSnapshot(Snapshot):
    names: LabelNames
    has_edges = True

    def __init__(
        self,
        network: Network,
        names: LabelNames,
        positions: Positions | None,
        index: Index | None = None,
        caches: Caches | None = None,
    ) -> None:
        self.network, self.positions, self.directed = network, positions, not network.two_way
        super().__init__(caches or Caches(network), names, index, GraphWorkspace, for_graph)

    @classmethod
    def of(
        cls,
        names: LabelNames,
        tails: NDArray[np.intc],
        heads: NDArray[np.intc],
        weights: NDArray[np.float64],
        directed: bool,
        positions: Positions | None,
    ) -> Self:
        """It takes `weights` for its own, and an edit may write to them."""
        points = None if positions is None else positions.in_space()
        network = Network(len(names.array), tails, heads, weights, directed, points)
        return cls(network, names, positions)

    def with_index(self, index: Index) -> Self:
        return type(self)(self.network, self.names, self.positions, index, self.caches)

    def check_fit(self, query: Query, goal_count: int) -> None:
        if query.algorithm == "jps":
            raise InputError("algorithm='jps' needs a plain 2-D grid, but this is a graph")
        if self.positions is None:
            query.require_distances("the graph positions=, or the query a heuristic=")

    def path_of(self, outcome: Outcome) -> Path:
        trail, edges = outcome.trail, outcome.edges
        is_late = edges.size < trail.size - 1
        return Path(
            self.names.labels_of(trail),
            outcome.cost,
            STATUSES[outcome.status],
            outcome.expanded,
            ALGORITHM_NAMES[outcome.algorithm],
            LateEdges(self.network.out, trail.to_bytes()) if is_late else edges.to_array(),
        )

    def labels_of(self, trail: IntList) -> list[Any]:
        return self.names.labels_of(trail)

    def edges_of(
        self, trail: NDArray[np.intc], edges: NDArray[np.intc]
    ) -> NDArray[np.intc] | LateEdges:
        is_late = len(edges) < len(trail) - 1
        return LateEdges(self.network.out, trail.tobytes()) if is_late else edges.copy()

    def field_details(
        self, parents: NDArray[np.intc], backward: bool
    ) -> tuple[NDArray[np.intc], None]:
        return self.network.edges_to_parents(parents, backward), None

    def open_nodes(self) -> NDArray[np.uint8]:
        return np.ones(self.network.size, np.uint8)

    @staticmethod
    def bare_steps(topology: Network, backward: bool) -> GraphSteps:
        return GraphSteps(topology, backward)
