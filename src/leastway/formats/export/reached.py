"""What a field reaches. If it keeps only those cells, none of this makes an array of all."""

# ruff: noqa: SLF001  (a field has no public way to its cells without the whole array)

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._fields.sparse import Sparse

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.field import Field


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
    initial = 0.0 if field._initial is None else field._initial
    at_roots = kept[field._roots]
    own = np.flatnonzero((at_roots == initial) & (at_roots < np.inf))[::-1]
    roots, owners = kept.positions(field._roots[own]), np.full(len(kept.nodes), -1, np.intc)
    owners.put(roots, own)  # in order, so that the first given holds
    parents = field._all_parents()[kept.nodes]
    ahead = np.where((parents < 0) | (owners >= 0), np.arange(len(owners)), kept.positions(parents))
    for _ in range(len(ahead).bit_length()):  # each round doubles the stride
        ahead = ahead[ahead]
    return field._names.labels(kept.nodes), kept.values, owners[ahead]
