"""A field as the state of a pickle, and back.

Cells are numbered in NumPy's order with no border, whatever the kernels do.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _pickles
from leastway._fields.sparse import Sparse
from leastway._geometry.frames import frame_of_state, frame_state
from leastway._names.cells import CellNames

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._names import Names

# The attributes that are not a user's or a subclass's: those of 0.1.0, and those added since.
_OWN = {"_names", "_roots", "_leads_to_roots", "_costs", "_parents", "_edges", "_free", "_owner"}
_OWN |= {"_was_cut_off", "_spread_owners"}
_NEWER = {"_initial", "_avoided", "_reach", "_shaped", "_frame", "_limit", "_ways"}


def state_of(field: Any) -> dict[str, Any]:
    """A sparse array is stored as its cells and their values. A continuous field stores its grid,
    and only the parents that the sweep gave it; the rest are worked out again on demand."""
    names, costs, parents = field._names, field._costs, field._parents
    roots, avoided = field._roots, field._avoided
    state: dict[str, Any] = {
        "version": _pickles.VERSION,
        "leads_to_roots": field._leads_to_roots,
        "was_cut_off": field._was_cut_off,
        "initial": field._initial,
        "attributes": {name: vars(field)[name] for name in vars(field).keys() - _OWN - _NEWER},
    }
    if not isinstance(names, CellNames):
        state |= {"labels": names.array, "edges": field._edges}
        state["reach"] = field._reach and field._reach.state()
        return state | {"roots": roots, "costs": costs, "parents": parents, "avoided": avoided}

    number = names.cell_numbers
    if isinstance(costs, Sparse):
        state["costs"] = number(costs.nodes), costs.values
    else:
        state["costs"] = names.shaped(costs).ravel()
    if isinstance(parents, Sparse):
        state["parents"] = number(parents.nodes), _renumbered(parents.values, number)
    else:
        state["parents"] = _by_cell(parents, names.shaped)
    return state | {
        "shape": names.shape,
        "layout": names.layout,
        "free": None if field._free is None else names.bits_by_cell(field._free),
        "roots": number(roots),
        "avoided": None if avoided is None else number(avoided),
        "frame": frame_state(field._frame),
        "limit": field._limit,
        "grid": field._ways and field._ways.grid(),
    }


def restore(field: Any, state: dict[str, Any], initialise: Callable[..., None]) -> None:
    state = _upgraded(state) if _pickles.is_from_0_1(state) else state
    roots, costs, parents, free = state["roots"], state["costs"], state["parents"], None
    avoided, reach, backward = state.get("avoided"), None, state["leads_to_roots"]
    names: Names
    if "shape" in state:
        names = cells = CellNames(state["shape"], state["layout"])
        costs, parents = _by_node(cells, costs, parents)
        roots, free = cells.nodes_of_numbers(roots), cells.bits_by_node(state["free"])
        avoided = None if avoided is None else cells.nodes_of_numbers(avoided)
    elif state.get("reach"):
        from leastway._roads.reach import Reach

        reach = Reach.of_state(state["labels"], state["reach"])
        names = reach.names(costs, backward)
    else:
        from leastway._names.labels import LabelNames

        names = LabelNames(state["labels"])
    facts = backward, free, state["was_cut_off"], state.get("initial"), avoided, reach
    initialise(field, names, roots, costs, parents, state.get("edges"), *facts)
    field._frame, field._limit = frame_of_state(state.get("frame")), state.get("limit", math.inf)
    if state.get("grid") is not None:
        field._ways = state["grid"]._snapshot.ways_down(backward, costs, parents, avoided)
    vars(field).update(state["attributes"])


def _by_node(cells: CellNames, costs: Any, parents: Any) -> tuple[Any, Any]:
    size, node_of = math.prod(cells.padded), cells.nodes_of_numbers
    if isinstance(costs, tuple):
        costs = Sparse(size, node_of(costs[0]), costs[1], np.inf)
    else:
        costs = cells.by_node(costs, np.inf)
    if isinstance(parents, tuple):
        return costs, Sparse(size, node_of(parents[0]), _renumbered(parents[1], node_of), -1)
    nodes = np.append(cells.shaped(np.arange(size, dtype=np.intc)), np.intc(-1))
    return costs, cells.by_node(nodes.take(parents), -1)


def _renumbered(parents: NDArray[np.intc], number: Callable[[Any], Any]) -> NDArray[np.intc]:
    numbers = np.full(len(parents), -1, np.intc)
    numbers[parents >= 0] = number(parents[parents >= 0])
    return numbers


def _by_cell(
    parents: NDArray[np.intc], inside: Callable[[NDArray[Any]], NDArray[Any]]
) -> NDArray[np.intc]:
    """For each cell its parent's number among the cells. `inside` takes the border off an array."""
    nodes = inside(np.arange(len(parents), dtype=np.intc)).ravel()
    numbers = np.full(len(parents), -1, np.intc)  # no parent, -1, reads the border's last node
    numbers[nodes] = np.arange(len(nodes), dtype=np.intc)
    return numbers.take(inside(parents).ravel())


def _upgraded(old: dict[str, Any]) -> dict[str, Any]:
    """The attributes that 0.1.0 pickled, as a state."""
    state = {name.removeprefix("_"): old[name] for name in _OWN}
    state["attributes"] = {name: old[name] for name in old.keys() - _OWN}
    names = state.pop("names")
    if isinstance(names, np.ndarray):
        return state | {"labels": names}
    padding = _pickles.Padding01(names.shape)
    return state | {
        "shape": names.shape,
        "layout": names.layout,
        "roots": padding.cell_numbers(state["roots"]),
        "costs": padding.by_cell(state["costs"]),
        "parents": _by_cell(state["parents"], padding.by_cell),
        "free": padding.bits_by_cell(state["free"]),
    }
