"""Views of what a field reaches. On a sparse field they never make an array of every cell."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._fields.sparse import Sparse

if TYPE_CHECKING:
    from numpy.typing import NDArray

Field = Any  # the class cannot be imported, since it lies in the layer above


def kept_costs(field: Field) -> NDArray[np.float64]:
    """Every cost that is finite, perhaps among infinite ones."""
    return field._costs.values if isinstance(field._costs, Sparse) else field.costs


def costs_in(field: Field, window: tuple[slice, ...]) -> NDArray[np.float64]:
    """`field.costs[window]`, on a grid."""
    names: Any = field._names
    is_sparse = isinstance(field._costs, Sparse)
    return field._costs[names.select(window)] if is_sparse else field.costs[window]


def shape_of(field: Field) -> tuple[int, ...]:
    names: Any = field._names
    return names.shape if isinstance(field._costs, Sparse) else field.costs.shape


def span_of(field: Field) -> NDArray[Any]:
    """On a 2-D grid, the corners of the box round the cells that are reached, if any are."""
    if isinstance(field._costs, Sparse):
        lines = field._names.labels(field._costs.nodes).T
    else:
        lines = [np.flatnonzero((field.costs < np.inf).any(axis)) for axis in (1, 0)]
    return np.array([(at.min(), at.max()) for at in lines if len(at)], int).reshape(-1, 2).T


def listed(field: Field) -> tuple[NDArray[Any], NDArray[np.float64], NDArray[np.intc]]:
    """Where `field.costs` is finite, as `np.argwhere` gives it; those costs, and their owners."""
    if not isinstance(kept := field._costs, Sparse):
        is_reached = field.costs < np.inf
        return np.argwhere(is_reached), field.costs[is_reached], field.owner[is_reached]
    return field._names.labels(kept.nodes), kept.values, field._owners().values
