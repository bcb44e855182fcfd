"""Barriers and turn restrictions, as sequences of edges that no path may take."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.errors import TooLargeError
from leastway.formats.osm.extract import Extract, Restriction
from leastway.formats.osm.network import Network

if TYPE_CHECKING:
    from numpy.typing import NDArray

Edges = tuple[int, ...]

# The work grows at least as the square of each of these counts.
MAX_DEGREE = 100  # edges into, or out of, a barrier or via node
MAX_VIA_EDGES = 500  # along the via ways of one restriction

_APPLIED = "restrictions"
_BROKEN = "broken restrictions left out"
_CUT = "restrictions past the extract's edge left out"
_DEAD_END = "restrictions that leave no way on"
_IDLE = ""  # it forbids what this traveller cannot do anyway
# In degrees to the left of straight on.
_ANGLES = {
    "straight_on": (-45, 45),
    "left_turn": (20, 179.9),
    "right_turn": (-179.9, -20),
}


class Turns:
    """Applies an extract's barriers and restrictions to its network.

    Attributes:
        forbidden: The sequences.
        counts: How many barriers and restrictions apply, and how many were left out.
    """

    def __init__(self, extract: Extract, network: Network) -> None:
        self._ways, self._network = extract.ways, network
        self._way_of = network.edge_data["way"]
        self._node_sets: dict[int, set[int]] = {}
        self.forbidden: set[Edges] = set()
        self.counts: Counter[str] = Counter()

        vias = {node for each in extract.restrictions for node in each.via_nodes}
        via_ways = [way for each in extract.restrictions for way in each.via_ways]
        vias.update(network.tails[np.isin(self._way_of, via_ways)].tolist())
        vias.update(network.heads[np.isin(self._way_of, via_ways)].tolist())
        watched = np.array([*vias, *extract.barriers.tolist()], np.int64)
        self._into = _edges_by_node(network.heads, watched)
        self._out_of = _edges_by_node(network.tails, watched)
        for node, edges in (*self._into.items(), *self._out_of.items()):
            _check_count(len(edges), MAX_DEGREE, f"meet at the node {node}, a barrier or via node")

        for node in extract.barriers.tolist():
            turns = product(self._into[node], self._out_of[node])
            if through := [turn for turn in turns if not self._turns_back(*turn)]:
                self.forbidden.update(through)
                self.counts["barriers"] += 1
        self.counts.update(filter(None, map(cache(self._apply), extract.restrictions)))

    def _apply(self, restriction: Restriction) -> str:
        """Forbids what the restriction does, and gives the note in which to count it."""
        value, from_ways, via_nodes, via_ways, to_ways = restriction
        if not (from_ways and to_ways) or len(via_nodes) + bool(via_ways) != 1:
            return _BROKEN
        is_only = value.startswith("only_")
        present = [way for way in from_ways if way in self._ways]
        if not present or any(way not in self._ways for way in via_ways):
            return _CUT
        if not self._network.cut_ways.isdisjoint(via_ways):
            return _CUT

        outcome = _BROKEN
        for start, end, course in self._courses(restriction):
            if not any(start in self._nodes(way) for way in present):
                continue
            if not any(way not in self._ways or end in self._nodes(way) for way in to_ways):
                continue
            entries = [edge for edge in self._into[start] if self._way_of[edge] in from_ways]
            exits = [edge for edge in self._out_of[end] if self._way_of[edge] in to_ways]
            if entries and exits and course is not None:
                self._forbid(value, self._meant(value, entries, course, exits), course)
                found = _APPLIED
            elif entries and is_only:
                # The only allowed exit is closed or off the map. The others stay forbidden.
                for entry in entries:
                    self._allow_only((entry, *(course or ())), [])
                found = _DEAD_END
            else:
                found = _IDLE if all(way in self._ways for way in to_ways) else _CUT
            outcome = outcome if outcome == _APPLIED else found
        return outcome

    def _forbid(self, value: str, turns: list[tuple[int, int]], course: Edges) -> None:
        if not value.startswith("only_"):
            self.forbidden.update((entry, *course, exit) for entry, exit in turns)
            return
        exits = defaultdict(list)
        for entry, exit in turns:
            exits[entry].append(exit)
        for entry, allowed in exits.items():
            self._allow_only((entry, *course), allowed)

    def _allow_only(self, approach: Edges, exits: list[int]) -> None:
        for count, edge in enumerate(approach, 1):
            allowed = approach[count : count + 1] or exits
            onward = self._out_of[int(self._network.heads[edge])]
            self.forbidden.update((*approach[:count], e) for e in onward if e not in allowed)

    def _courses(self, restriction: Restriction) -> Iterator[tuple[int, int, Edges | None]]:
        """The routes through the via members, one from each end: the first node, the last, and
        the edges between, which are None if the traveller cannot go in that direction."""
        for node in restriction.via_nodes:
            yield node, node, ()
        ends = {way: self._ends(way) for way in restriction.via_ways}
        if not all(ends.values()):
            return
        ways_at = defaultdict(list)
        for way, nodes in ends.items():
            ways_at[nodes[0]].append(way)
            ways_at[nodes[-1]].append(way)
        # Mappers do not always list the via ways in order, so follow the chain that they make.
        starts = [node for node, ways in ways_at.items() if len(ways) == 1]
        if len(starts) != 2 or any(len(ways) > 2 for ways in ways_at.values()):
            return
        for start in starts:
            node, remaining, parts = start, set(ends), []
            while ways := remaining.intersection(ways_at[node]):
                remaining.remove(way := ways.pop())
                is_backward = ends[way][0] != node
                node = ends[way][0 if is_backward else -1]
                parts.append(self._along(way, is_backward))
            if not remaining:
                course = tuple(edge for part in parts for edge in part)
                _check_count(
                    len(course), MAX_VIA_EDGES, f"are on the via ways from the node {start}"
                )
                yield start, node, course if all(parts) else None

    def _along(self, way: int, is_backward: bool) -> list[int]:
        edges = range(self._way_of.searchsorted(way), self._way_of.searchsorted(way, "right"))
        chosen = [edge for edge in edges if self._network.is_backward[edge] == is_backward]
        return chosen[::-1] if is_backward else chosen

    def _meant(
        self, value: str, entries: list[int], course: Edges, exits: list[int]
    ) -> list[tuple[int, int]]:
        """A loop, or a way that was not split at the junction, meets it twice. The kind of turn
        then tells which of the pairs is meant; if it fits none, all are."""
        turns = list(product(entries, exits))
        kind = value.partition("_")[2]
        if len(turns) == 1 or course:
            return turns
        if kind == "u_turn":
            back = [turn for turn in turns if self._turns_back(*turn)]
            return back or [turn for turn in turns if abs(self._angle(*turn)) > 120] or turns
        least, most = _ANGLES.get(kind, (-180, 180))
        return [turn for turn in turns if least <= self._angle(*turn) <= most] or turns

    def _angle(self, entry: int, exit: int) -> float:
        network = self._network
        first, bends = network.shapes
        ends = network.tails[entry], network.heads[entry], network.heads[exit]
        before, via, after = network.points[network.node_ids.searchsorted(ends)]
        if first[entry] < first[entry + 1]:
            before = bends[first[entry + 1] - 1]
        if first[exit] < first[exit + 1]:
            after = bends[first[exit]]
        scale = math.cos(math.radians(via[1]))
        arriving, leaving = (math.atan2(y, x * scale) for x, y in (via - before, after - via))
        return (math.degrees(leaving - arriving) + 180) % 360 - 180

    def _turns_back(self, entry: int, exit: int) -> bool:
        stretches = self._network.stretches
        return entry != exit and stretches[entry] == stretches[exit]

    def _nodes(self, way: int) -> set[int]:
        if way not in self._node_sets:
            self._node_sets[way] = {int(node) for node in self._ways[way].nodes.split(",") if node}
        return self._node_sets[way]

    def _ends(self, way: int) -> list[int]:
        """Its first and last node, unless it has none."""
        nodes = self._ways[way].nodes
        return [int(nodes.partition(",")[0]), int(nodes.rpartition(",")[2])] if nodes else []


def _check_count(count: int, limit: int, where: str) -> None:
    if count > limit:
        raise TooLargeError(f"{count:,} edges {where}, which is over the limit of {limit}")


def _edges_by_node(ends: NDArray[Any], watched: NDArray[Any]) -> dict[int, list[int]]:
    edges = np.flatnonzero(np.isin(ends, watched))
    by_node = defaultdict(list)
    for edge, node in zip(edges.tolist(), ends[edges].tolist(), strict=True):
        by_node[node].append(edge)
    return by_node
