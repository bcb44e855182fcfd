"""A graph as a file's facts and arrays, and back."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastway._indexes.stored import Arrays, all_below, are_costs, require, take
from leastway._maps.graph.positions import Positions
from leastway._maps.graph.snapshot import GraphSnapshot, plain_roads
from leastway._names.labels import LabelNames
from leastway._roads import state as furnishings
from leastway._saving.labels import take_labels


def pack(graph: GraphSnapshot) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The labels may be any objects, as a pickle can hold them."""
    network, positions = graph.network, graph.positions
    facts = {"kind": "graph", "directed": graph.directed, "geographic": False, "crs": None}
    arrays = {"tails": network.tails, "heads": network.heads, "weights": network.weights.copy()}
    arrays["labels"] = graph.names.array
    if positions is not None:
        facts |= {"geographic": positions.geographic, "crs": positions.crs}
        arrays["positions"] = positions.points
    more_facts, more_arrays = furnishings.pack(graph.roads)
    return facts | more_facts, arrays | more_arrays


def unpack(facts: dict[str, Any], arrays: Arrays) -> GraphSnapshot:
    labels = take_labels(arrays)
    tails = take(arrays, "tails", np.intc, None)
    heads = take(arrays, "heads", np.intc, len(tails))
    weights = take(arrays, "weights", np.float64, len(tails))
    require(max(len(labels), 2 * len(tails)) < 2**31 - 2, "size")
    require(all_below(tails, len(labels)) and all_below(heads, len(labels)), "edges")
    require(are_costs(weights), "weights")

    directed, geographic, crs = facts["directed"], facts["geographic"], facts["crs"]
    require(type(directed) is type(geographic) is bool and isinstance(crs, str | None), "settings")
    positions = None
    if "positions" in arrays:
        points = take(arrays, "positions", np.float64, len(labels), None)
        require(points.shape[1] in (2, 3), "positions")
        positions = Positions(points, geographic, crs, lambda at: f"position {at}")
    plain = plain_roads(LabelNames(labels), tails, heads, directed, positions)
    # Arrays that arrive as pickle buffers may be read-only, or shared with another copy.
    return GraphSnapshot.on(furnishings.unpack(plain, facts, arrays), weights.copy(), positions)
