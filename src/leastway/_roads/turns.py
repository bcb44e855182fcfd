"""Forbidden turns, as a plain graph in which the junctions that have them are split.

A copy of a junction stands for having come along the beginning of a forbidden sequence of edges, as
a state does in the string matcher of Aho and Corasick (1975). It lacks the arcs that would finish
one. A dart is an edge with a direction: 2e along edge e, and 2e + 1 against it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _arrays
from leastway._checks import brief, in_order, room_for
from leastway._geometry.shapes import firsts_of
from leastway.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._roads.roads import Roads, Sequences


class Turns(NamedTuple):
    """`junctions` has that of each node. The first nodes are their own, and the copies of junction
    n follow, from `first_copy[n]` up to the next one's. The rest are the arcs, with their edges."""

    junctions: NDArray[np.intc]
    first_copy: NDArray[np.intc]
    tails: NDArray[np.intc]
    heads: NDArray[np.intc]
    edges: NDArray[np.intc]


def split(roads: Roads) -> Turns | None:
    if not roads.forbidden:
        return None
    size = len(roads.names.array)
    ends = np.stack([roads.tails, roads.heads], axis=1).ravel()  # dart d leads to ends[d ^ 1]
    darts = np.arange(0, len(ends), 2 if roads.directed else 1)
    banned = {way for edges in roads.forbidden for way in _ways(edges, roads)}
    beginnings = {way[:length] for way in banned for length in range(1, len(way))}
    states = sorted(beginnings, key=lambda way: (ends.item(way[-1] ^ 1), way))
    if not states:
        return None
    copy_of = {way: size + at for at, way in enumerate(states)}
    junctions = ends[[way[-1] ^ 1 for way in states]]

    leads_to = ends[np.arange(len(ends)) ^ 1]  # the node, from a junction that is not a copy
    for way in states:
        if len(way) == 1:
            leads_to[way[0]] = copy_of[way]
    by_tail = darts[np.argsort(ends[darts], kind="stable")]
    first_out = firsts_of(np.bincount(ends[darts], minlength=size))
    room_for(150 * int(np.diff(first_out)[junctions].sum()), "splitting these junctions")
    arcs = []
    for way, junction in zip(states, junctions.tolist(), strict=True):
        for dart in by_tail[first_out[junction] : first_out[junction + 1]].tolist():
            endings = [(*way[at:], dart) for at in range(len(way))]
            if banned.isdisjoint(endings):
                head = next((copy_of[each] for each in endings if each in copy_of), None)
                arcs.append(
                    (copy_of[way], leads_to.item(dart) if head is None else head, dart >> 1)
                )
    more = np.array(arcs, np.intc).reshape(-1, 3).T
    return Turns(
        np.concatenate([np.arange(size), junctions], dtype=np.intc),
        (size + firsts_of(np.bincount(junctions, minlength=size))).astype(np.intc),
        *(
            np.concatenate(pair, dtype=np.intc)
            for pair in zip((ends[darts], leads_to[darts], darts >> 1), more, strict=True)
        ),
    )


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
    ways: list[tuple[tuple[int, ...], int]] = [((), -1)]
    for edge in edges:
        tail, head = roads.tails.item(edge), roads.heads.item(edge)
        steps = [(2 * edge, tail, head)]
        if not roads.directed:
            steps.append((2 * edge + 1, head, tail))
        ways = [((*way, dart), b) for way, at in ways for dart, a, b in steps if at in (-1, a)]
    return [way for way, _ in ways]
