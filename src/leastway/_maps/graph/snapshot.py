"""One version of a graph."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.graph.network import Network
from leastway._core.graph.workspace import GraphSteps, GraphWorkspace
from leastway._core.methods.lists import for_graph
from leastway._core.routing.method import ALGORITHM_NAMES
from leastway._core.search.topology import Caches
from leastway._maps.graph.late_edges import LateEdges
from leastway._maps.query import STATUSES, Query
from leastway._maps.snapshot import Snapshot
from leastway._roads.data import Columns, frozen
from leastway._roads.roads import Roads
from leastway.errors import InputError
from leastway.path import Path

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.routing.router import Router
    from leastway._core.routing.workspace import Outcome
    from leastway._core.search.sweep import Sweeper
    from leastway._geometry.shapes import Shapes
    from leastway._indexes.base import Index
    from leastway._indexes.graphs import Outdated
    from leastway._maps.graph.positions import Positions
    from leastway._names.labels import LabelNames


class GraphSnapshot(Snapshot):
    """It has no `index` while that is `outdated`: an edit has changed weights, and the hierarchy is
    yet to take them up."""

    names: LabelNames
    roads: Roads
    has_edges = True

    def __init__(
        self,
        network: Network,
        roads: Roads,
        positions: Positions | None,
        index: Index | None = None,
        caches: Caches | None = None,
        names: LabelNames | None = None,
    ) -> None:
        self.network, self.roads, self.positions = network, roads, positions
        self.directed = roads.directed
        if positions is not None and roads.shapes is not None:
            positions.cover(roads.shapes.bends)
        self.outdated: Outdated | None = None
        if names is None and network.turns is not None:
            from leastway._roads.names import JunctionNames

            names = JunctionNames(roads.names, network.turns)
        super().__init__(
            caches or Caches(network), names or roads.names, index, GraphWorkspace, for_graph
        )

    @staticmethod
    def of(
        names: LabelNames,
        tails: NDArray[np.intc],
        heads: NDArray[np.intc],
        weights: NDArray[np.float64],
        directed: bool,
        positions: Positions | None,
    ) -> GraphSnapshot:
        """Of a plain graph. It keeps `weights` without a copy, and an edit may write to them."""
        roads = plain_roads(names, tails, heads, directed, positions)
        return GraphSnapshot.on(roads, weights, positions)

    @staticmethod
    def on(
        roads: Roads, weights: NDArray[np.float64], positions: Positions | None
    ) -> GraphSnapshot:
        turns = None
        if roads.forbidden:
            from leastway._roads.turns import split

            turns = split(roads)
        edges = roads.tails, roads.heads, weights, roads.directed
        points = None if positions is None else positions.in_space()
        return GraphSnapshot(
            Network(len(roads.names.array), *edges, points, turns), roads, positions
        )

    def furnished(
        self,
        *,
        shapes: Shapes | None = None,
        edge_data: Columns | None = None,
        forbidden: Iterable[Sequence[int]] = (),
        notes: Mapping[str, str | int] | None = None,
    ) -> GraphSnapshot:
        """A plain graph that was just built, with these added. The two share arrays, so this one
        must not be used afterwards."""
        sequences = tuple(dict.fromkeys(tuple(map(int, edges)) for edges in forbidden))
        if shapes is not None:
            first = np.ascontiguousarray(shapes.first, np.int64)
            shapes = shapes._replace(first=first, bends=np.ascontiguousarray(shapes.bends, float))
        roads = self.roads.replace(
            shapes=shapes,
            data=frozen(edge_data or {}),
            forbidden=sequences,
            notes=dict(notes or {}),
        )
        if sequences:
            return self.on(roads, self.network.weights, self.positions)
        return GraphSnapshot(self.network, roads, self.positions)

    def reweighted(self, weights: NDArray[np.float64]) -> GraphSnapshot:
        """With no index. It keeps `weights` without a copy."""
        network = self.network.reweighted(weights)
        return GraphSnapshot(network, self.roads, self.positions, names=self.names)

    def with_index(self, index: Index | None) -> GraphSnapshot:
        return GraphSnapshot(
            self.network, self.roads, self.positions, index, self.caches, self.names
        )

    def caught_up(self, queries: float) -> GraphSnapshot:
        assert self.outdated is not None
        if not self.outdated.is_due(self.network, queries):
            return self
        return self.with_index(self.outdated.dissection.index_for(self.network))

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
            None,
            self.roads if trail.size else self.roads.of_no_path,
        )

    def labels_of(self, trail: IntList) -> list[Any]:
        return self.names.labels_of(trail)

    def edges_of(
        self, trail: NDArray[np.intc], edges: NDArray[np.intc]
    ) -> NDArray[np.intc] | LateEdges:
        is_late = len(edges) < len(trail) - 1
        return LateEdges(self.network.out, trail.tobytes()) if is_late else edges.copy()

    def with_copies(self, node: int) -> list[int]:
        return self.network.with_copies(node) if node < self.network.size else [node]

    def own_weights(self) -> NDArray[np.float64]:
        """The graph's, whatever edges a question has closed."""
        return self.network.weights

    def has_only_nodes(self) -> bool:
        """Whether each end of the question is one node of the network."""
        return self.network.turns is None

    def sweeper(self, router: Router) -> Sweeper:
        if self.has_only_nodes():
            return super().sweeper(router)
        from leastway._core.graph.sweeps import EndSweeper

        return EndSweeper(router.workspace)  # type: ignore[arg-type]

    def open_nodes(self) -> NDArray[np.uint8]:
        return np.ones(self.network.size, np.uint8)

    def unrestricted(self) -> GraphSnapshot:
        """As if no turn were forbidden."""
        if self.network.turns is None:
            return self
        return self.on(self.roads.replace(forbidden=()), self.network.weights.copy(), None)

    @staticmethod
    def bare_steps(topology: Network, backward: bool) -> GraphSteps:
        return GraphSteps(topology, backward)


def plain_roads(
    names: LabelNames,
    tails: NDArray[np.intc],
    heads: NDArray[np.intc],
    directed: bool,
    positions: Positions | None,
) -> Roads:
    if positions is None:
        return Roads(names, tails, heads, directed, None, None, False)
    points = np.ascontiguousarray(positions.points)
    return Roads(names, tails, heads, directed, points, positions.crs, positions.geographic)
