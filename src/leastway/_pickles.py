"""What a pickle names: one function, `leastway._unpickle`. Its state holds only plain values and
arrays, and a version. Pickles of 0.1.0 name private classes, which have stand-ins here."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.errors import FormatError

if TYPE_CHECKING:
    from numpy.typing import NDArray

VERSION = 7  # of the states. Those of 0.1.0 have none


def _unpickle(kind: str | type) -> object:
    """An empty object for `__setstate__` to fill. `kind` is a public name, or a user's subclass."""
    return object.__new__(getattr(sys.modules["leastway"], kind) if isinstance(kind, str) else kind)


_unpickle.__module__ = "leastway"


def reduced(value: object) -> tuple[Any, ...]:
    """What `__reduce__` returns."""
    kind = type(value)
    is_ours = kind.__module__.startswith("leastway.")
    return _unpickle, (kind.__name__ if is_ours else kind,), value.__getstate__()


def is_from_0_1(state: Any) -> bool:
    """Raises if the state is from a later release than this one."""
    if not isinstance(state, dict) or "version" not in state:
        return True
    if state["version"] > VERSION:
        raise FormatError(
            f"the pickle has version {state['version']}, and this Leastway reads only up to "
            f"version {VERSION}; upgrade Leastway"
        )
    return False


class Padding01:
    """How 0.1.0 numbered a grid's nodes: row by row, inside a border. This must never change."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.padded = (*[extent + 2 for extent in shape[:-1]], 8 * ((shape[-1] + 9) // 8 | 1))

    def by_cell(self, by_node: NDArray[Any]) -> NDArray[Any]:
        return by_node.reshape(self.padded)[tuple(slice(1, n + 1) for n in self.shape)].ravel()

    def bits_by_cell(self, bits: NDArray[np.uint8]) -> NDArray[np.uint8]:
        by_node = np.unpackbits(bits, count=math.prod(self.padded), bitorder="little")
        return np.packbits(self.by_cell(by_node), bitorder="little")

    def cell_numbers(self, nodes: NDArray[Any]) -> NDArray[np.int64]:
        cells = tuple(index - 1 for index in np.unravel_index(nodes, self.padded))
        return np.asarray(np.ravel_multi_index(cells, self.shape), np.int64)


class _Fields(tuple[Any, ...]):
    """Stands in for a named tuple."""

    def __new__(cls, *fields: Any) -> _Fields:
        return super().__new__(cls, fields)


class CellNames:
    """Has the attributes `shape` and `layout`."""


Ground = Rules = _Fields
LabelNames = np.asarray
spread_owners = None

for _module in ("_grids.ground", "_grids.rules", "_grids.cells", "_graphs.labels", "_core.sweep"):
    sys.modules[f"leastway.{_module}"] = sys.modules[__name__]
