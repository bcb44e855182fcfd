"""The searches on one NetworkX graph under one weight, with NetworkX's own answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, reduce
from math import inf
from operator import add
from typing import Any, NamedTuple

import numpy as np

from leastway._checks import brief
from leastway.integrations.networkx._arcs import LARGEST_WHOLE, PLAIN_NUMBERS, WeighedArcs
from leastway.integrations.networkx._landmarks import NO_BOUNDS, SLACK, UNREACHED, Landmarks

# Landmarks cost less than converting the graph did, so they need not wait for many searches.
_SWEEPS_BEFORE_LANDMARKS = 2


class Route(NamedTuple):
    nodes: list[Any]
    weights: list[Any]

    @property
    def length(self) -> Any:
        return reduce(add, self.weights, 0)  # sum() rounds floats differently


class Routes:
    """Every node given must be in the graph. A search raises EditedError if its route takes an edge
    whose weight has changed."""

    def __init__(self, graph: Any, weight: Any) -> None:
        self._graph, self._weight = graph, weight
        self._labels = np.fromiter(graph, object, len(graph))
        self._numbers = dict(zip(graph, range(len(graph)), strict=True))
        self._out = self._read(graph._adj)
        self._landmarks: Landmarks | None = None
        self._expanded = 0

    def confirm_sample(self) -> None:
        self._out.confirm_sample()

    def dijkstra(self, sources: Iterable[Any], target: Any, cutoff: float) -> Route | None:
        starts, goal = [self._numbers[source] for source in sources], self._numbers[target]
        limit, bounds = cutoff, NO_BOUNDS
        with self._out.borrowed() as search:

            def reaches_goal(is_guided: bool) -> bool:
                search.begin(limit, is_guided, None, *bounds)
                for start in starts:
                    search.add_start(start)
                return bool(search.run(goal))

            if self._landmarks is not None:
                # A* finds what the path costs, and Dijkstra within that cost finds which it is.
                bounds = self._landmarks.bounds_to(goal)
                limit = min(cutoff * (1 + SLACK), UNREACHED / 4)
                if not reaches_goal(is_guided=True):
                    return None
                limit = search.cost_of(goal) * (1 + SLACK)
            route = None
            if reaches_goal(is_guided=False) and (goal in starts or search.cost_of(goal) <= cutoff):
                route = self._route(self._out, search, goal)
            self._expanded += search.closed.size
        has_done_enough = self._expanded > _SWEEPS_BEFORE_LANDMARKS * len(self._labels)
        if self._landmarks is None and has_done_enough:
            self._landmarks = Landmarks(self._out, self._graph.is_directed(), starts[0])
        return route

    def astar(
        self, source: Any, target: Any, heuristic: Callable[[Any, Any], Any], cutoff: float
    ) -> Route | None:
        label = self._labels.item

        def estimate(node: int) -> float:
            h = heuristic(label(node), target)
            if not is_plain(h):
                raise NotImplementedError(f"the heuristic returned {brief(h)}")
            return h

        with self._out.borrowed() as search:
            search.begin(cutoff, True, estimate, *NO_BOUNDS)
            search.add_start(self._numbers[source])
            goal = self._numbers[target]
            return self._route(self._out, search, goal) if search.run(goal) else None

    def two_way(self, source: Any, target: Any) -> tuple[Any, list[Any]] | None:
        """The length and the nodes. The ends must differ."""
        with self._out.borrowed() as forward, self._back.borrowed() as backward:
            for search, end in ((forward, source), (backward, target)):
                search.begin(inf, False, None, *NO_BOUNDS)
                search.add_start(self._numbers[end])
            meeting = forward.meet(backward)
            if meeting < 0:
                return None
            first = self._route(self._out, forward, meeting)
            second = self._route(self._back, backward, meeting)
        return first.length + second.length, first.nodes + second.nodes[-2::-1]

    def tree(self, sources: Iterable[Any], cutoff: float, backward: bool = False) -> Tree:
        arcs = self._back if backward else self._out
        with arcs.borrowed() as search:
            search.begin(cutoff, False, None, *NO_BOUNDS)
            for source in sources:
                search.add_start(self._numbers[source])
            search.run(-1)
            return Tree(search.expanded(), self._labels, arcs, cutoff)

    @cached_property
    def _back(self) -> WeighedArcs:
        return self._read(self._graph._pred) if self._graph.is_directed() else self._out

    def _read(self, adjacency: Any) -> WeighedArcs:
        return WeighedArcs(adjacency, self._numbers, self._weight, self._graph.is_multigraph())

    def _route(self, arcs: WeighedArcs, search: Any, end: int) -> Route:
        start, taken = search.way_to(end)
        nodes = [self._labels[start], *self._labels[arcs.heads[taken]].tolist()]
        return Route(nodes, arcs.confirmed(taken))


class Tree:
    """The nodes that a search reached, nearest first, and so the sources before all others."""

    def __init__(self, entries: Any, labels: Any, arcs: WeighedArcs, cutoff: float) -> None:
        self._entries, self._arcs, self._cutoff = entries, arcs, cutoff
        self._labels, self._weights = labels, arcs.given
        self._nodes = labels[entries["node"]].tolist()
        self._source_count = np.count_nonzero(entries["parent"] < 0)
        self._steps = entries[self._source_count :]

    def lengths(self) -> dict[Any, Any]:
        lengths = dict.fromkeys(self._nodes[: self._source_count], 0)
        others = self._nodes[self._source_count :]
        if self._weights.dtype != object:
            sums = self._steps["g"].astype(self._weights.dtype).tolist()
            lengths.update(zip(others, sums, strict=True))
            return lengths
        # Among mixed weights, a length's type depends on which of them it adds.
        weights = self._weights[self._steps["arc"]].tolist()
        for node, parent, weight in zip(others, self._parents(), weights, strict=True):
            lengths[node] = lengths[parent] + weight
        return lengths

    def paths(self) -> dict[Any, list[Any]]:
        paths = {source: [source] for source in self._nodes[: self._source_count]}
        for node, parent in zip(self._nodes[self._source_count :], self._parents(), strict=True):
            paths[node] = paths[parent] + [node]
        return paths

    def paths_as_discovered(self) -> dict[Any, list[Any]]:
        """In the order in which the search first saw the nodes, not that in which it took them."""
        arcs, nodes = self._arcs, self._entries["node"]
        counts = arcs.first_out[nodes + 1] - arcs.first_out[nodes]
        tried = np.repeat(arcs.first_out[nodes + 1] - counts.cumsum(), counts)
        tried += np.arange(len(tried))
        is_within = np.repeat(self._entries["g"], counts) + arcs.weights[tried] <= self._cutoff
        seen = self._labels[arcs.heads[tried[is_within]]].tolist()
        paths = self.paths()
        return {node: paths[node] for node in self._nodes[: self._source_count] + seen}

    def _parents(self) -> list[Any]:
        return self._labels[self._steps["parent"]].tolist()


def is_plain(number: Any) -> bool:
    """Whether it adds and compares as a double does."""
    if isinstance(number, float):
        return number == number
    return type(number) in PLAIN_NUMBERS and abs(number) < LARGEST_WHOLE // 2
