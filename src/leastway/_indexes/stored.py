"""Reads arrays that came from a file, and so may hold anything."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from leastway._checks import LARGEST_COST
from leastway.errors import FormatError

if TYPE_CHECKING:
    from leastway._core.grid.lattice import Lattice
    from leastway._core.grid.terrain import Terrain
    from leastway._names.cells import CellNames

Arrays = Mapping[str, NDArray[Any]]


def require(holds: object, what: str) -> None:
    if not holds:
        raise FormatError(f"its {what} cannot be right")


def take(arrays: Arrays, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
    """The named array, if it has this type and shape. None stands for any length."""
    if name not in arrays:
        raise FormatError(f"it has no array {name!r}")
    array = arrays[name]
    require(
        array.dtype == dtype
        and array.ndim == len(shape)
        and all(want in (None, got) for want, got in zip(shape, array.shape, strict=True)),
        f"array {name!r}",
    )
    return np.require(array, requirements=["C", "A"])


def take_floats(arrays: Arrays, name: str, count: int) -> NDArray[Any]:
    """The named array, which may be of float32 or of float64."""
    is_narrow = name in arrays and arrays[name].dtype == np.float32
    return take(arrays, name, np.float32 if is_narrow else np.float64, count)


def all_below(array: NDArray[Any], limit: int) -> bool:
    """Whether every entry is an index into something of this length."""
    return array.size == 0 or bool(array.min() >= 0 and array.max() < limit)


def is_permutation(array: NDArray[Any], size: int) -> bool:
    """Whether it holds each number below `size` once."""
    if len(array) != size or not all_below(array, size):
        return False
    is_present = np.zeros(size, bool)
    is_present[array] = True
    return bool(is_present.all())


def are_costs(values: NDArray[Any]) -> bool:
    """Whether each is a cost that a map takes, or inf."""
    if not values.min(initial=0) >= 0:
        return False
    return values.dtype == np.float32 or bool((values[values > LARGEST_COST] == np.inf).all())


def blocked_arrays(terrain: Terrain, names: CellNames) -> dict[str, NDArray[Any]]:
    tails, heads = map(names.cell_numbers, terrain.barriers.arrays())
    return {"blocked_tails": tails, "blocked_heads": heads}


def take_blocked(
    arrays: Arrays, names: CellNames, lattice: Lattice
) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
    """The steps that `blocked_arrays` stored, as tails and heads."""
    tails = take_cells(arrays, "blocked_tails", None, names, "blocked steps")
    heads = take_cells(arrays, "blocked_heads", len(tails), names, "blocked steps")
    require(lattice.next_pair(tails, heads, 0, False) < 0, "blocked steps")
    return tails, heads


def take_cells(
    arrays: Arrays, name: str, count: int | None, names: CellNames, what: str
) -> NDArray[np.intc]:
    """The nodes of an array of flat cell numbers."""
    cells = take(arrays, name, np.int64, count)
    require(all_below(cells, math.prod(names.shape)), what)
    return names.nodes_of_numbers(cells)
