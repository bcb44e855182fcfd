"""Cost matrices that outgrow one machine, as Dask arrays."""

from __future__ import annotations

import pickle
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._describe import AnyMap, names_of
from leastway._maps.base import Map
from leastway._maps.query import checked_limit
from leastway._roads.place import listed, places_among
from leastway.errors import InputTypeError
from leastway.integrations.dask._graphs import array_of, need_dask, new_name

if TYPE_CHECKING:
    from numpy.typing import NDArray

    # The larger side, the nodes avoided, and the places: those with numbers, and those avoided.
    Shared = tuple[AnyMap, NDArray[np.intc], NDArray[np.intc], list[Any], list[Any]]

_FEWEST_CHUNKS = 64
_MOST_COSTS_IN_A_CHUNK = 2**23


def cost_matrix(
    map: AnyMap,
    sources: Any,
    targets: Any,
    *,
    max_cost: float = inf,
    avoid: Any = None,
    chunk_size: int | None = None,
) -> Any:
    """`map.cost_matrix(sources, targets, ...)` as a lazy Dask array, of the map as it is now.

    >>> import leastway as lw
    >>> from leastway.integrations.dask import cost_matrix
    >>> cost_matrix(lw.Graph([("a", "b", 2)]), ["a", "b"], ["a", "b"]).compute()
    array([[ 0.,  2.],
           [inf,  0.]])

    Args:
        chunk_size: How many sources go in one task; or targets, if those are fewer.
    """
    need_dask()
    import cloudpickle
    import dask.array

    if not isinstance(map, Map):
        raise InputTypeError(f"map must be a Grid, HexGrid or Graph, not a {type(map).__name__}")
    if chunk_size is not None:
        chunk_size = _checks.whole(chunk_size, "chunk_size", 1)
    # Tasks carry node numbers: a label that is equal only to itself would not survive the trip.
    names, avoid = names_of(map), listed(avoid)
    few, many = names.nodes(sources, "sources"), names.nodes(targets, "targets")
    avoided = names.nodes_or_mask([] if avoid is None else avoid, "avoid")
    checked_limit(max_cost)
    if not (len(few) and len(many)):
        return dask.array.empty((len(few), len(many)), chunks=-1)
    backward = len(many) < len(few)  # each node of the smaller side costs one sweep
    if backward:
        few, many = many, few
    if chunk_size is None:
        chunk_size = max(1, min(len(few) // _FEWEST_CHUNKS, _MOST_COSTS_IN_A_CHUNK // len(many)))

    places = getattr(names, "found", []), places_among(avoid)
    # The map is one task, whose result each worker fetches once. Scattered data would be gone
    # with the workers that held it, but a task can be run again.
    shared = new_name("map")
    inputs = {shared: (partial(_unpack, cloudpickle.dumps((map, many, avoided, *places))),)}
    parts = [few[at : at + chunk_size] for at in range(0, len(few), chunk_size)]
    rows = array_of(
        "matrix",
        (tuple(len(part) for part in parts), (len(many),)),
        lambda index: (partial(_rows, parts[index[0]], backward, max_cost), shared),
        inputs,
    )
    return rows.T if backward else rows


def _unpack(packed: bytes) -> Shared:
    return pickle.loads(packed)


def _rows(
    few: NDArray[np.intc], backward: bool, max_cost: float, shared: Shared
) -> NDArray[np.float64]:
    map, many, avoided, places, avoided_places = shared
    names = names_of(map)
    if places:
        names.nodes(places, "places")  # which gives them the same numbers again
    labels, avoid = names.labels, names.labels(avoided)
    avoid = avoid + avoided_places if avoided_places else avoid
    # Dask runs a task on each of its threads, so a task starts none of its own.
    ends = (labels(many), labels(few)) if backward else (labels(few), labels(many))
    costs = map.cost_matrix(*ends, max_cost=max_cost, avoid=avoid, workers=1)
    return costs.T if backward else costs
