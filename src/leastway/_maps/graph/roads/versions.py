"""New graphs made from one: with other weights, or with only its main network."""

from __future__ import annotations

from typing import Any

import numpy as np

from leastway._maps.graph.edges import checked_weights
from leastway._maps.graph.positions import Positions
from leastway._maps.graph.snapshot import GraphSnapshot
from leastway._names.labels import LabelNames
from leastway._roads.data import frozen, numbers_by_edge
from leastway.errors import InputTypeError


def with_weights(old: GraphSnapshot, values: Any) -> GraphSnapshot:
    roads = old.roads
    numbers = numbers_by_edge(values, roads.data, len(roads.tails), "with_weights")
    if numbers.dtype == bool:
        raise InputTypeError(
            "with_weights takes weights, not a mask; to close the edges of a mask, give "
            "np.where(mask, np.inf, weights)"
        )
    with old.pinned("this graph"):
        new = old.reweighted(checked_weights(numbers, roads.tails, roads.heads, roads.names.label))
        if prepared := old.index or old.outdated:
            return new.with_index(prepared.dissection.index_for(new.network))  # type: ignore[union-attr]
    return new


def largest_component(old: GraphSnapshot) -> GraphSnapshot:
    from leastway._roads.components import in_largest, sized_components

    roads, network, positions = old.roads, old.network, old.positions
    with old.pinned("this graph"):
        is_kept = in_largest(*sized_components(network.out, network))
        weights = network.weights.copy()
        if network.turns is not None:
            is_kept = np.isin(np.arange(len(roads.names.array)), network.turns.junctions[is_kept])
        edges = np.flatnonzero(is_kept[roads.tails] & is_kept[roads.heads])
        node_numbers, edge_numbers = is_kept.cumsum(dtype=np.intc) - 1, np.full(len(weights), -1)
        edge_numbers[edges] = np.arange(len(edges))
        forbidden = (tuple(map(edge_numbers.item, sequence)) for sequence in roads.forbidden)
        if positions is not None:
            positions = Positions(
                positions.points[is_kept], positions.geographic, positions.crs, str
            )
        roads = roads.replace(
            names=LabelNames(roads.names.array[is_kept]),
            tails=node_numbers[roads.tails[edges]],
            heads=node_numbers[roads.heads[edges]],
            points=positions and positions.points,
            shapes=roads.shapes and roads.shapes.of_edges(edges),
            data=frozen({name: column[edges] for name, column in roads.data.items()}),
            forbidden=tuple(sequence for sequence in forbidden if -1 not in sequence),
        )
        return old.on(roads, weights[edges], positions)
