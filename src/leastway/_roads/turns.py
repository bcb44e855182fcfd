"""Forbidden turns, as a plain graph in which the junctions that have them are split.

A copy of a junction stands for having come along the beginning of a forbidden sequence of edges, as
a state does in the string matcher of Aho and Corasick (1975). It lacks the arcs that would finish
one. A dart is an edge with a direction: 2e along edge e, and 2e + 1 against it.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _arrays
from leastway._checks import brief, in_order, room_for
from leastway._geometry.shapes import firsts_of, spans
from leastway.errors import InputError, InputTypeError, TooLargeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._roads.roads import Roads, Sequences

MOST_ADDED_ARCS = 20_000_000
MOST_LOOPS = 6  # in one sequence on an undirected graph, where each doubles the ways to take it


class Turns(NamedTuple):
    """`junctions` has that of each node. The first nodes are their own, and the copies of junction
    n follow, from `first_copy[n]` up to the next one's. The rest are the arcs, with their edges."""

    junctions: NDArray[np.intc]
    first_copy: NDArray[np.intc]
    tails: NDArray[np.intc]
    heads: NDArray[np.intc]
    edges: NDArray[np.intc]


class _Trie:
    """The beginnings of forbidden sequences, as states. State 0 is the empty one, and the rest are
    numbered in the order of their darts.

    Attributes:
        last_darts: The dart that ends each state but 0.
        children: For each state, the state that each dart extends it to, if any.
        banned: For each state, the darts that would finish a sequence.
    """

    def __init__(self, ways: Iterable[tuple[int, ...]]) -> None:
        self.last_darts: list[int] = []
        self.children: list[dict[int, int]] = [{}]
        self.banned: list[list[int]] = [[]]
        for way in sorted(ways):
            state = 0
            for dart in way[:-1]:
                state = self.children[state].setdefault(dart, len(self.children))
                if state == len(self.children):
                    self.last_darts.append(dart)
                    self.children.append({})
                    self.banned.append([])
            self.banned[state].append(way[-1])


def split(roads: Roads) -> Turns | None:
    trie = _Trie(way for edges in roads.forbidden if len(edges) > 1 for way in _ways(edges, roads))
    if not trie.last_darts:
        return None
    size = len(roads.names.array)
    ends = np.stack([roads.tails, roads.heads], axis=1).ravel()  # dart d leads to ends[d ^ 1]
    darts = np.arange(0, len(ends), 2 if roads.directed else 1)
    copied = ends[np.array(trie.last_darts) ^ 1]
    by_junction = np.argsort(copied, kind="stable")
    junctions = np.concatenate([np.arange(size), copied[by_junction]], dtype=np.intc)
    copies = np.zeros(len(trie.children), np.intc)  # the node of each state
    copies[1 + by_junction] = np.arange(size, len(junctions))

    # Each node has a row of arcs, with one for each dart out of its junction.
    degrees = np.bincount(ends[darts], minlength=size)[junctions]
    first = firsts_of(degrees)
    _check_size(int(first[-1]) - len(darts))
    by_tail = darts[np.argsort(ends[darts], kind="stable")]
    columns = np.zeros(len(ends), np.intp)
    columns[by_tail] = np.arange(len(darts)) - first[ends[by_tail]]
    arc_darts = by_tail[spans(first[junctions], degrees)]
    heads, is_open = ends[arc_darts ^ 1], np.ones(len(arc_darts), bool)

    # Breadth first, a copy inherits the row of the node for its longest proper suffix. That is the
    # node to which its last dart led before the copy took that node's place.
    queue = [(0, 0)]
    for state, suffix in queue:
        row = first.item(copies.item(state))
        if state:
            inherited = slice(first.item(suffix), first.item(suffix + 1))
            own = slice(row, row + degrees.item(suffix))
            heads[own], is_open[own] = heads[inherited], is_open[inherited]
        for dart in trie.banned[state]:
            is_open[row + columns.item(dart)] = False
        for dart, child in trie.children[state].items():
            arc = (row if state else first.item(ends.item(dart))) + columns.item(dart)
            queue.append((child, heads.item(arc)))
            heads[arc] = copies.item(child)

    arcs = np.flatnonzero(is_open)
    arcs[: len(darts)] = first[ends[darts]] + columns[darts]  # in the order of their edges
    return Turns(
        junctions,
        (size + firsts_of(np.bincount(copied, minlength=size))).astype(np.intc),
        np.repeat(np.arange(len(junctions), dtype=np.intc), degrees)[arcs],
        heads[arcs],
        (arc_darts[arcs] >> 1).astype(np.intc),
    )


def _check_size(added_arcs: int) -> None:
    if added_arcs > MOST_ADDED_ARCS:
        raise TooLargeError(
            f"these forbidden turns would add {added_arcs:,} arcs to the graph, and the limit is "
            f"{MOST_ADDED_ARCS:,}: each restricted way into a junction repeats all its ways out"
        )
    room_for(100 * added_arcs, "splitting these junctions")


def checked_turns(from_edges: Any, to_edges: Any, roads: Roads) -> Sequences:
    """A user's turns. One edge may go with each of many."""
    if _arrays.is_collection(from_edges) and _arrays.is_collection(to_edges):
        in_order(from_edges, "from_edges", "to_edges")
        in_order(to_edges, "to_edges", "from_edges")
    firsts = _edge_numbers(from_edges, "from_edges", len(roads.tails))
    seconds = _edge_numbers(to_edges, "to_edges", len(roads.tails))
    if firsts.ndim == seconds.ndim == 1 and len(firsts) != len(seconds):
        raise InputError(
            f"from_edges and to_edges are paired one by one, but they have {len(firsts):,} and "
            f"{len(seconds):,} edges"
        )
    columns = np.broadcast_arrays(np.atleast_1d(firsts), seconds)
    turns = tuple(zip(*(column.tolist() for column in columns), strict=True))
    for at, turn in enumerate(turns):
        if not _ways(turn, roads):
            label = roads.names.label
            first, second = (
                f"edge {e}, from {brief(label(roads.tails[e]))} to {brief(label(roads.heads[e]))},"
                for e in turn
            )
            raise InputError(f"turn {at} is no turn: {first} does not lead on to {second[:-1]}")
    return turns


def _edge_numbers(given: Any, name: str, count: int) -> NDArray[np.int64]:
    is_listed = isinstance(given, Iterable) and not _arrays.is_array(given)
    numbers = np.asarray(list(given) if is_listed else given, object if is_listed else None)
    items = numbers.ravel().tolist()
    for at, item in enumerate(items):
        place = f"{name}[{at}]" if numbers.ndim else name
        if numbers.ndim > 1 or isinstance(item, bool) or not isinstance(item, int | np.integer):
            shown = brief(numbers[0].tolist() if numbers.ndim > 1 else item)
            raise InputTypeError(f"{place} must be an edge's number, as in path.edges, not {shown}")
        if not 0 <= item < count:
            raise InputError(f"{place} is {item}, but the graph's edges are 0 to {count - 1}")
    return np.array(items, np.int64).reshape(numbers.shape[:1])


def _ways(edges: tuple[int, ...], roads: Roads) -> list[tuple[int, ...]]:
    """Each way to take the edges one after another, as darts."""
    ways: list[tuple[int, ...]] = []
    tails, heads, is_two_way = roads.tails, roads.heads, not roads.directed
    for node in {tails.item(edges[0]), (heads if is_two_way else tails).item(edges[0])}:
        choices = []
        for edge in edges:
            tail, head = tails.item(edge), heads.item(edge)
            along, against = tail == node, is_two_way and head == node
            choices.append([2 * edge] * along + [2 * edge + 1] * against)
            node ^= tail ^ head
        if len(edges) > MOST_LOOPS and sum(len(darts) > 1 for darts in choices) > MOST_LOOPS:
            raise TooLargeError(f"a forbidden sequence of edges has over {MOST_LOOPS} loops")
        ways += product(*choices)
    return ways
