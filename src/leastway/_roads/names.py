"""Names for the nodes that a user does not see as such: copies of junctions, and places."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import dist
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.graph.ends import Ends, Places
from leastway._core.graph.labels import IntegerLabels
from leastway._geometry.shapes import spans
from leastway._names.labels import LabelNames
from leastway._roads.place import Place, places_among
from leastway.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.graph.network import Network
    from leastway._roads.roads import Roads
    from leastway._roads.turns import Turns


class _Wider(LabelNames):
    """Base of the names that add nodes to the `inner` ones, whose look-up tables they share."""

    def __init__(self, inner: LabelNames) -> None:
        self.inner, self.array, self._first = inner, inner.array, inner._first

    @property
    def listed(self) -> list[Any]:
        return self.inner.listed

    @property
    def quick_node(self) -> Callable[[Any], int]:
        return self.inner.quick_node

    def find(self, value: Any) -> int:
        return self.inner.find(value)


class JunctionNames(_Wider):
    """For a graph with forbidden turns. A label stands for the junction itself, and each copy of a
    junction has that junction's label."""

    def __init__(self, inner: LabelNames, turns: Turns) -> None:
        super().__init__(inner)
        self._all, self._first_copy = inner.array[turns.junctions], turns.first_copy
        self._integers = None if self._all.dtype == object else IntegerLabels(self._all, False)

    def nodes_or_mask(self, values: Any, role: str) -> NDArray[np.intc]:
        """The nodes with all their copies, since this reads the nodes to avoid."""
        nodes = self.inner.nodes_or_mask(values, role)
        firsts = self._first_copy[nodes]
        copies = spans(firsts, self._first_copy[nodes + 1] - firsts)
        return np.concatenate([nodes, copies], dtype=np.intc)

    def label(self, node: int) -> Any:
        return self._all.item(node)

    def labels(self, nodes: NDArray[np.intc]) -> list[Any]:
        return self._all.take(nodes).tolist()


class PlaceNames(_Wider):
    """For one question. It numbers the places that it is asked to find, from the network's `size`
    on, and lists them in `places` for the kernels. One at an end of its edge is that node.

    The `cuts` are the places to avoid. `weights` are as they were before those closed any edge.
    Only a search for the closest node needs the places `in_space`.
    """

    places: Places | None = None

    def __init__(
        self,
        inner: LabelNames,
        roads: Roads,
        size: int,
        weights: NDArray[np.float64],
        avoided: Sequence[Place],
        in_space: Callable[[tuple[float, ...]], tuple[float, ...]] = lambda point: (0.0, 0.0, 0.0),
    ) -> None:
        super().__init__(inner)
        self.roads, self.size, self.weights, self._in_space = roads, size, weights, in_space
        self.found: list[Place] = []
        self._number_of: dict[Place, int] = {}
        for place in avoided:
            self.find(place)
        self.cuts = self.found.copy()
        if self.places is not None:
            self.places.cut_count = len(self.cuts)

    def find(self, value: Any) -> int:
        if type(value) is not Place:
            return self.inner.find(value)
        if (number := self._number_of.get(value)) is not None:
            return number
        roads, edge, fraction = self.roads, value.edge, value.fraction
        if not _lies_on(value, roads):
            raise InputError(
                f"{value!r} does not lie on this graph, whose edges have other numbers or lines; "
                "snap its point again"
            )
        if fraction in (0, 1):
            return (roads.heads if fraction else roads.tails).item(edge)
        if self.places is None:
            edges = roads.tails, roads.heads, self.weights, roads.directed
            self.places = Places(*edges, *roads.courses)
        number = self.size + self.places.add(edge, fraction, *self._in_space(value.point))
        self._number_of[value] = number
        self.found.append(value)
        return number

    def nodes_or_mask(self, values: Any, role: str) -> NDArray[np.intc]:
        """The places among them have become `cuts` already, unless they are nodes."""
        if places_among(values):
            kept = (v for v in values if type(v) is not Place or v.fraction in (0, 1))
            values = [self.label(self.find(v)) if type(v) is Place else v for v in kept]
        return self.inner.nodes_or_mask(values, role)

    def label(self, node: int) -> Any:
        return self.inner.label(node) if node < self.size else self.found[node - self.size]

    def labels(self, nodes: NDArray[np.intc]) -> list[Any]:
        return with_extras(self.inner, nodes, self.size, self.found)

    def labels_of(self, trail: IntList) -> list[Any]:
        return self.labels(trail.to_array()) if self.found else self.inner.labels_of(trail)


class FieldNames(_Wider):
    """For a field's arrays. A label gives the node that holds its cost: the cheapest copy at which
    to arrive, or on the way to a goal the junction itself."""

    def __init__(
        self,
        names: LabelNames,
        turns: Turns | None,
        roots: list[Any],
        costs: NDArray[np.float64],
        backward: bool,
    ) -> None:
        super().__init__(names if turns is None else JunctionNames(names, turns))
        self._size, self._roots = len(costs) - len(roots), roots
        self._holders = np.arange(len(names.array), dtype=np.intc)
        if turns is not None and not backward:
            copies = np.arange(len(names.array), self._size)
            copies = copies[costs[copies] < costs[turns.junctions[copies]]]
            copies = copies[np.argsort(-costs[copies], kind="stable")]
            self._holders.put(turns.junctions[copies], copies)  # in order, so the cheapest holds

    def node(self, value: Any, role: str) -> int:
        return self._holders.item(self.inner.node(value, role))

    def nodes(self, values: Any, role: str) -> NDArray[np.intc]:
        return self._holders[self.inner.nodes(values, role)]

    def label(self, node: int) -> Any:
        return self.inner.label(node) if node < self._size else self._roots[node - self._size]

    def labels(self, nodes: NDArray[np.intc]) -> list[Any]:
        return with_extras(self.inner, nodes, self._size, self._roots)

    def shaped(self, by_node: NDArray[Any]) -> NDArray[Any]:
        return by_node[self._holders]


def ends_of(names: LabelNames, network: Network) -> Ends:
    """For the places that the names have found so far, if they take any."""
    ends = Ends(network)
    if isinstance(names, PlaceNames) and names.places is not None:
        ends.places = names.places
    return ends


def with_extras(
    names: LabelNames, nodes: NDArray[np.intc], size: int, extras: list[Any]
) -> list[Any]:
    """The labels, where the nodes from `size` on stand for the `extras`."""
    labels = names.labels(np.minimum(nodes, size - 1))
    for at in (nodes >= size).nonzero()[0].tolist():
        labels[at] = extras[nodes.item(at) - size]
    return labels


def _lies_on(place: Place, roads: Roads) -> bool:
    """It allows for rounding, since a pickled place may have been snapped on another machine."""
    try:
        if not (0 <= place.edge < len(roads.tails) and 0 <= place.fraction <= 1):
            return False
        point = roads.lines.point_at(place.edge, place.fraction)
        return point == place.point or dist(point, place.point) <= 1e-10 * max(1, *map(abs, point))
    except (TypeError, ValueError):
        return False
