"""Changes, adds or closes a graph's edge."""

from typing import Any

import numpy as np

from leastway._checks import brief
from leastway._maps.graph.edges import check_ends
from leastway._maps.graph.snapshot import GraphSnapshot
from leastway._names.labels import LabelNames, as_labels, number_ends
from leastway.errors import UnknownNodeError


def set_edge(old: GraphSnapshot, ends: tuple[Any, Any], weight: float) -> GraphSnapshot:
    """Returns the same snapshot if nothing changed or it could be changed in place."""
    network, names = old.network, old.names
    tail, head = map(names.find, ends)
    edges = network.out.edges_between(tail, head) if min(tail, head) >= 0 else []
    before = [network.weights.item(edge) for edge in edges]
    if set(before) == {weight}:
        return old
    # A search sees only the cheapest of parallel edges.
    index = old.index if weight == min(before, default=np.inf) else None
    # The paths of a prepared graph look up their edges late, so its arcs must not change.
    in_place, keeps_arcs = edges and index is old.index, index is not None
    if in_place and network.edit_edges(old.caches, tail, head, weight, keeps_arcs):
        return old
    if not edges and weight == np.inf:
        raise UnknownNodeError(
            f"there is no edge from {brief(ends[0])} to {brief(ends[1])} to close"
        )
    tails, heads = network.tails, network.heads
    if edges:
        weights = network.weights.copy()
        weights[edges] = weight
    else:
        names = _names_with(old, ends)
        tails = np.append(tails, np.intc(names.find(ends[0])))
        heads = np.append(heads, np.intc(names.find(ends[1])))
        weights = np.append(network.weights, weight)
    new = GraphSnapshot.of(names, tails, heads, weights, old.directed, old.positions)
    return new if index is None else new.with_index(index)


def _names_with(graph: GraphSnapshot, ends: tuple[Any, Any]) -> LabelNames:
    names = graph.names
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
