"""A graph as a file's facts and arrays, and back."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastway._checks import LARGEST_COST, brief
from leastway._indexes.stored import Arrays, all_below, require, take
from leastway._maps.graph.positions import Positions
from leastway._maps.graph.snapshot import GraphSnapshot, plain_roads
from leastway._names.labels import LabelNames
from leastway._roads import state as furnishings
from leastway.errors import InputTypeError

DEEPEST_TUPLE = 32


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


def with_labels_as_text(arrays: Arrays) -> Arrays:
    """For a file, which holds no objects."""
    if "labels" not in arrays or arrays["labels"].dtype != object:
        return arrays
    labels = [_storable(label, label, 0) for label in arrays["labels"].tolist()]
    text = json.dumps(labels, ensure_ascii=False, separators=(",", ":"))
    encoded = np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
    return dict(("label_text", encoded) if item[0] == "labels" else item for item in arrays.items())


def unpack(facts: dict[str, Any], arrays: Arrays) -> GraphSnapshot:
    if "label_text" in arrays:
        listed = json.loads(take(arrays, "label_text", np.uint8, None).tobytes())
        require(isinstance(listed, list), "labels")
        labels = np.fromiter((_restored(label, 0) for label in listed), object, len(listed))
    elif "labels" in arrays and arrays["labels"].dtype == object:
        labels = arrays["labels"]
    else:
        labels = take(arrays, "labels", np.int64, None)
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


def are_costs(values: NDArray[Any]) -> bool:
    if not values.min(initial=0) >= 0:
        return False
    return values.dtype == np.float32 or bool((values[values > LARGEST_COST] == np.inf).all())


def _storable(part: Any, label: Any, depth: int) -> Any:
    if isinstance(part, np.integer | np.floating | np.str_ | np.bool_):
        part = part.item()
    if type(part) in (str, float, bool) or (type(part) is int and part.bit_length() < 2048):
        return part
    if type(part) is tuple and depth < DEEPEST_TUPLE:
        return [_storable(item, label, depth + 1) for item in part]
    kind = type(part).__name__
    if type(part) in (int, tuple):
        raise InputTypeError(f"a node cannot be saved: its label holds too large a {kind}")
    raise InputTypeError(
        f"the node {brief(label)} cannot be saved: a file holds labels that are ints, floats, "
        f"strings or tuples of them, not {kind}"
    )


def _restored(label: Any, depth: int) -> Any:
    if type(label) is list and depth < DEEPEST_TUPLE:
        return tuple([_restored(item, depth + 1) for item in label])
    require(type(label) in (int, str, float, bool), "labels")
    return label
