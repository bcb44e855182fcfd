"""Changes, adds or closes a graph's edge, and forbids turns."""

from typing import Any

import numpy as np

from leastway._checks import brief
from leastway._maps.graph.edges import check_ends
from leastway._maps.graph.snapshot import GraphSnapshot
from leastway._names.labels import LabelNames, as_labels, number_ends
from leastway._roads.data import with_blank_row
from leastway.errors import UnknownNodeError


def set_edge(old: GraphSnapshot, ends: tuple[Any, Any], weight: float) -> GraphSnapshot:
    """Returns the same snapshot if nothing changed or it could be changed in place."""
    network = old.network
    tail, head = map(old.names.find, ends)
    edges = network.edges_between(tail, head) if min(tail, head) >= 0 else []
    if not edges:
        return _with_edge(old, ends, weight)
    before = [network.weights.item(edge) for edge in edges]
    if set(before) == {weight}:
        return old
    # The paths of a prepared graph look up their edges late, so its arcs must not change.
    if old.index is None and network.edit_edges(old.caches, tail, head, weight):
        if old.outdated is not None:
            old.outdated.queries = 0
        return old
    weights = network.weights.copy()
    weights[edges] = weight
    new = old.reweighted(weights)
    if prepared := old.index or old.outdated:
        new.outdated = prepared.dissection.outdated()  # type: ignore[union-attr]
        new.is_behind = new.outdated is not None
        if not new.is_behind and weight == min(before) and network.turns is None:
            return new.with_index(old.index)  # it holds only the cheapest of parallel edges
    return new


def forbid_turns(old: GraphSnapshot, from_edges: Any, to_edges: Any) -> GraphSnapshot:
    """Returns the same snapshot if all were forbidden already."""
    from leastway._roads.turns import checked_turns

    roads = old.roads
    forbidden = tuple(dict.fromkeys(roads.forbidden + checked_turns(from_edges, to_edges, roads)))
    if len(forbidden) == len(roads.forbidden):
        return old
    with old.pinned("these forbidden turns"):
        return old.on(roads.replace(forbidden=forbidden), old.network.weights.copy(), old.positions)


def _with_edge(old: GraphSnapshot, ends: tuple[Any, Any], weight: float) -> GraphSnapshot:
    """The new edge is straight."""
    if weight == np.inf:
        raise UnknownNodeError(
            f"there is no edge from {brief(ends[0])} to {brief(ends[1])} to close"
        )
    roads, names = old.roads, _names_with(old, ends)
    shapes = roads.shapes
    roads = roads.replace(
        names=names,
        tails=np.append(roads.tails, np.intc(names.find(ends[0]))),
        heads=np.append(roads.heads, np.intc(names.find(ends[1]))),
        shapes=shapes and shapes._replace(first=np.append(shapes.first, shapes.first[-1])),
        data=with_blank_row(roads.data),
    )
    return old.on(roads, np.append(old.network.weights, weight), old.positions)


def _names_with(graph: GraphSnapshot, ends: tuple[Any, Any]) -> LabelNames:
    names = graph.roads.names
    if all(names.find(end) >= 0 for end in ends):
        return names
    labels = as_labels(ends, "the edge")
    check_ends(labels[:1], labels[1:])
    distinct = number_ends(labels[:1], labels[1:], None)[0].listed
    added = [end for end in distinct if names.find(end) < 0]
    if graph.positions is not None:
        raise UnknownNodeError(
            f"{brief(added[0])} is not a node of the graph, and a new one would have no position"
        )
    return LabelNames(as_labels([*names.listed, *added], "nodes"))
