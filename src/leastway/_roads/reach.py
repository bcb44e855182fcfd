"""What a graph's field keeps of the graph, so that it can answer for places and draw isochrones."""

from __future__ import annotations

from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._names.labels import LabelNames
from leastway._roads.names import FieldNames, PlaceNames, ends_of
from leastway._roads.place import Place
from leastway._roads.roads import Roads

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.graph.network import Network
    from leastway._roads.turns import Turns


class Approach(NamedTuple):
    """The last step to a place, in the order of the sweep: the cost with it, the node that it comes
    from and its edge. There is no edge, -1, if the place is that root."""

    cost: float
    node: int
    edge: int


class Reach:
    """The graph as it was when a field was swept, up to `limit`.

    The field's arrays have an entry for each of the network's `size` nodes. If any root is a place
    or has copies, they go on with one for each root, which stands for its label in `roots`.
    """

    def __init__(
        self,
        roads: Roads,
        turns: Turns | None,
        weights: NDArray[np.float64],
        limit: float,
        roots: list[Any],
    ) -> None:
        self.roads, self.turns, self.weights = roads, turns, weights
        self.limit, self.roots = limit, roots
        self.size = len(roads.names.array if turns is None else turns.junctions)

    def names(self, costs: NDArray[np.float64], backward: bool) -> LabelNames:
        if self.turns is None and not self.roots:
            return self.roads.names
        return FieldNames(self.roads.names, self.turns, self.roots, costs, backward)

    def takes(self, value: Any) -> bool:
        """Whether it is a place, on a graph that can have those."""
        return type(value) is Place and self.roads.points is not None

    @cached_property
    def network(self) -> Network:
        from leastway._core.graph.network import Network

        roads = self.roads
        edges = roads.tails, roads.heads, self.weights, roads.directed
        return Network(len(roads.names.array), *edges, None, self.turns)

    def place_names(self) -> PlaceNames:
        return PlaceNames(self.roads.names, self.roads, self.size, self.weights, self.roads.cuts)

    def approach(
        self, place: Place, costs: NDArray[np.float64], backward: bool, avoided: Any
    ) -> Approach:
        """The cheapest last step to a place that is not a node. It uses no `avoided` node."""
        near = self._roots_by_course.get(self.roads.courses.first.item(place.edge), [])
        names = self.place_names()
        end, others = names.find(place), [names.find(self.roots[at]) for at in near]
        ends = ends_of(names, self.network)
        ways = [Approach(inf, -1, -1)]
        for at, other in zip(near, others, strict=True):
            cost, edge = ends.direct_way(end, other) if backward else ends.direct_way(other, end)
            ways.append(Approach(costs.item(self.size + at) + cost, self.size + at, edge))
        for node, cost, edge in ends.accesses_of(end, not backward):
            if not (backward and node in avoided):
                ways.append(Approach(costs.item(node) + cost, node, edge))
        return min(ways, key=lambda way: (way.cost, way.edge >= 0))

    def state(self) -> dict[str, Any]:
        """For a pickle. It has the split graph too, whose numbers the field's arrays go by."""
        from leastway._roads.state import pack

        roads = self.roads
        return {
            "edges": (roads.tails, roads.heads, roads.directed),
            "positions": (roads.points, roads.crs, roads.geographic),
            "furnishings": pack(roads),
            "turns": self.turns and tuple(self.turns),
            "weights": self.weights,
            "limit": self.limit,
            "roots": self.roots,
            "cuts": list(roads.cuts),
        }

    @classmethod
    def of_state(cls, labels: NDArray[Any], state: dict[str, Any]) -> Reach:
        from leastway._roads.state import unpack
        from leastway._roads.turns import Turns

        plain = Roads(LabelNames(labels), *state["edges"], *state["positions"])
        turns = state["turns"] and Turns(*state["turns"])
        rest = state["weights"].copy(), state["limit"], state["roots"]
        return cls(unpack(plain, *state["furnishings"]).avoiding(state["cuts"]), turns, *rest)

    @cached_property
    def _roots_by_course(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for at, root in enumerate(self.roots):
            if type(root) is Place:
                found.setdefault(self.roads.courses.first.item(root.edge), []).append(at)
        return found
