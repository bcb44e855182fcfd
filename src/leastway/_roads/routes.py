"""A path on a graph as parts of edges: its line, and sums along it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._roads.data import summands
from leastway._roads.place import Place
from leastway.errors import FormatError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._roads.roads import Roads

    Floats = NDArray[np.float64]


class Route(NamedTuple):
    """The `nodes` are labels, and places at the ends and `stops`. An edge lies between each two."""

    roads: Roads
    nodes: Sequence[Any]
    edges: NDArray[np.intc]
    stops: tuple[int, ...]

    @classmethod
    def from_node(cls, roads: Roads, node: int, edges: NDArray[np.intc]) -> Route:
        """A route along whole edges, at least one. Its nodes are worked out only on an undirected
        graph, where they show which way each edge is taken."""
        if roads.directed:
            return cls(roads, (None,) * (len(edges) + 1), edges, ())
        nodes = [node]
        for both_ends in (roads.tails[edges] ^ roads.heads[edges]).tolist():
            nodes.append(both_ends ^ nodes[-1])
        numbers = np.array(nodes).clip(0, len(roads.names.array) - 1)  # a forged index may stray
        return cls(roads, roads.names.labels(numbers), edges, ())

    def geometry(self) -> Floats | None:
        """None if the graph has no positions."""
        roads, nodes = self.roads, self.nodes
        if roads.points is None:
            return None
        if not len(self.edges):
            rows = [
                roads.points[roads.names.find(n)] if type(n) is not Place else n.point
                for n in nodes
            ]
            return np.array(rows, np.float64).reshape(len(nodes), roads.points.shape[1])
        line = roads.lines.draw(self.edges, *self._parts())
        for end in (0, -1):  # measured along the way back, a place may differ in its last bits
            if type(nodes[end]) is Place:
                line[end] = nodes[end].point
        return line

    def total(self, values: Any) -> float:
        numbers = summands(values, self.roads.data, len(self.roads.tails), "total")
        return summed(numbers[self.edges], self._shares())

    def stored(self) -> dict[str, Any]:
        return self.roads.stored(self.edges, self._shares(), self.geometry())

    def _shares(self) -> Floats:
        froms, tos = self._parts()
        return abs(tos - froms)

    def _parts(self) -> tuple[Floats, Floats]:
        """The fractions of each edge at which the path takes it up and leaves it."""
        roads, nodes, edges = self.roads, self.nodes, self.edges
        count = len(edges)
        if count and edges.min() < 0:
            raise FormatError("the graph's index is damaged: it gave a step that is no edge")
        froms, tos = np.zeros(count), np.ones(count)
        if not roads.directed and count:
            numbers = np.fromiter(map(roads.names.find, nodes), np.intc, len(nodes))
            is_turned = np.where(
                numbers[:-1] < 0,
                roads.heads[edges] != numbers[1:],
                roads.tails[edges] != numbers[:-1],
            )
            froms[is_turned], tos[is_turned] = 1.0, 0.0
        for at in {0, count, *self.stops} if count else ():
            if type(place := nodes[at]) is Place:
                if at < count:
                    self._cut(at, place, nodes[at + 1], froms, tos)
                if at > 0:
                    self._cut(at - 1, place, nodes[at - 1], tos, froms)
        return froms, tos

    def _cut(self, at: int, place: Place, other: Any, near: Floats, far: Floats) -> None:
        """End the path's edge `at` on the place. `other` is the node at that edge's far end."""
        roads, edge = self.roads, self.edges.item(at)
        near[at] = here = roads.courses.fraction_on(edge, place)
        if (
            not roads.directed
            and roads.tails[edge] == roads.heads[edge]
            and type(other) is not Place
        ):
            # It takes the shorter way round a loop, unless that passes an avoided place.
            end, first = float(here > 0.5), roads.courses.first
            cuts = (cut for cut in roads.cuts if first[cut.edge] == first[edge])
            spots = (roads.courses.fraction_on(edge, cut) for cut in cuts)
            far[at] = abs(end - any(min(here, end) < spot < max(here, end) for spot in spots))


class StoredRoute(NamedTuple):
    """Stands in for the `Route` of a path that was pickled. One of an earlier release has only its
    edges, all of them whole."""

    edges: NDArray[np.intc]
    facts: dict[str, Any] | None

    def geometry(self) -> Floats | None:
        line = self.facts and self.facts["geometry"]
        return None if line is None else np.array(line)

    def total(self, values: Any) -> float:
        facts = self.facts or {"data": {}, "edge_count": None, "shares": np.ones(len(self.edges))}
        numbers = summands(values, facts["data"], facts["edge_count"], "total")
        if not isinstance(values, str):
            if len(numbers) <= self.edges.max(initial=-1):
                summands(values, {}, int(self.edges.max()) + 1, "total")  # which refuses them
            numbers = numbers[self.edges]
        return summed(numbers, facts["shares"])

    def stored(self) -> dict[str, Any] | None:
        return self.facts


def summed(values: Floats, shares: Floats) -> float:
    is_taken = shares > 0  # else an infinite value with no share would give NaN
    with np.errstate(over="ignore", invalid="ignore"):  # edge data may be of any size and sign
        return float((values[is_taken] * shares[is_taken]).sum())
