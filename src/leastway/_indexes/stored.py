"""Reads arrays that came from a file, and so may hold anything."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from leastway.errors import FormatError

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


def all_below(array: NDArray[Any], limit: int) -> bool:
    """Whether every entry is an index into something of this length."""
    return array.size == 0 or bool(array.min() >= 0 and array.max() < limit)
