"""Names a grid's nodes: cells as tuples, and NumPy indexes of many."""

from __future__ import annotations

import math
from functools import partial
from operator import index as as_int
from operator import length_hint
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays
from leastway._checks import brief, only_keys
from leastway._core.grid.lattice import node_of_cell, nodes_of_rows, nodes_of_tuples, padded_shape
from leastway.errors import InputError, InputTypeError, OutsideError, warn

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.typing import NDArray

_CELL_AT_HINT = "; for world coordinates, use cell_at"


class CellNames:
    is_placed = False  # whether the grid has world coordinates, which users mistake for cells

    def __init__(self, shape: tuple[int, ...], layout: str | None) -> None:
        self.shape = shape
        self.layout = layout
        self.padded = padded_shape(shape)
        self.strides = (self.padded[-2] * self.padded[-1], self.padded[-1], 1)[-len(shape) :]
        self.inside = tuple(slice(1, extent + 1) for extent in shape)
        self.quick_node: Callable[[Any], int] = partial(node_of_cell, shape, self.strides)

    def node(self, value: Any, role: str) -> int:
        if (node := self.quick_node(value)) >= 0:
            return node
        try:
            if isinstance(value, bytes | set | frozenset | dict):
                raise TypeError
            cell = tuple(map(_whole, value))
        except (TypeError, ValueError, OverflowError):
            cell = ()
        if len(cell) != len(self.shape):
            raise InputTypeError(
                f"{role} must be a cell of {len(self.shape)} whole numbers, not {brief(value)}"
                + _CELL_AT_HINT * self.is_placed
            )
        if not all(0 <= at < extent for at, extent in zip(cell, self.shape, strict=True)):
            hint = _CELL_AT_HINT * self.is_placed
            if len(cell) == 2 and self.quick_node(cell[::-1]) >= 0:
                hint = f"; a cell is (row, col), so did you mean {cell[::-1]}?"
            raise OutsideError(
                f"{role} {cell} is outside the grid, whose shape is {self.shape}{hint}"
            )
        return sum((at + 1) * stride for at, stride in zip(cell, self.strides, strict=True))

    def nodes(self, values: Any, role: str) -> NDArray[np.intc]:
        only_keys(values, role)
        try:
            values = _rows(values, len(self.shape))
        except TypeError:
            raise InputTypeError(
                f"{role} must be a sequence of cells, not {brief(values)}"
            ) from None
        if (
            type(values) is list
            and (nodes := nodes_of_tuples(self.shape, self.strides, values)) is not None
        ):
            return nodes
        if self.is_one(values):
            cell = tuple(map(int, values))
            raise InputTypeError(f"{role} must be a sequence of cells; for one cell write [{cell}]")
        try:
            cells = np.asarray(values)
        except ValueError:
            cells = np.empty(0, object)
        is_whole = cells.dtype.kind in "iu" and cells.shape[1:] == (len(self.shape),)
        if is_whole:  # an unsigned number that is too large turns negative
            nodes = nodes_of_rows(self.shape, self.strides, cells.astype(np.longlong, copy=False))
            if nodes is not None:
                return nodes
        if np.ndim(cells) == 0:
            raise InputTypeError(f"{role} must be a sequence of cells, not {brief(values)}")
        if cells.dtype == bool or (
            cells.ndim == 2 and len(cells) == len(self.shape) != cells.shape[1]
        ):
            raise InputTypeError(
                f"{role} must be a sequence of cells of {len(self.shape)} whole numbers, not "
                f"{brief(values)}; np.argwhere(mask) lists the cells of a mask"
            )
        # One by one, which finds the cell to name in the error.
        return np.array(
            [self.node(cell, f"{role}[{at}]") for at, cell in enumerate(values)], np.intc
        )

    def nodes_or_mask(self, values: Any, role: str) -> NDArray[np.intc]:
        """Flags are a mask. So are numbers in the grid's shape, unless they could be cells."""
        first = values
        while isinstance(first, list | tuple) and first:
            first = first[0]
        may_be_mask = type(first) is bool or _arrays.is_array(first)
        if isinstance(values, list | tuple) and len(values) == self.shape[0]:
            may_be_mask |= length_hint(values[0]) == self.shape[1]
        if may_be_mask:
            try:
                array = _arrays.with_mask(values)
            except ValueError:  # ragged, which `nodes` will say
                array = np.empty(0)
            is_like_cells = array.shape[1:] == (len(self.shape),)
            if array.dtype == bool or (array.shape == self.shape and not is_like_cells):
                return self._nodes_in(array, role)
            if is_like_cells:
                self._warn_if_no_cells(values, array, role)
        return self.nodes(values, role)

    def _warn_if_no_cells(self, values: Any, array: NDArray[Any], role: str) -> None:
        """Warn of a mask, or an index, that happens to have the shape of a list of cells."""
        is_sequence = isinstance(values, list | tuple)
        if is_sequence and type(values[0]) is tuple:
            return
        if type(values) is tuple and len(values) == len(self.shape) and _arrays.is_array(values[0]):
            warn(
                f"{role} is read as {len(values)} cells, though np.nonzero gives this form too; "
                "give the mask itself, or else the cells in a list"
            )
        elif array.shape == self.shape and np.isin(array, (0, 1)).all():
            warn(
                f"{role} is read as cells, though it has the grid's shape; give a mask as True and "
                "False, or else the cells as tuples"
            )

    def _nodes_in(self, mask: NDArray[Any], role: str) -> NDArray[np.intc]:
        if mask.shape != self.shape or mask.dtype.kind not in "biuf":
            raise InputTypeError(
                f"{role} takes cells, or a mask of flags in the grid's shape {self.shape}, not an "
                f"array of {mask.dtype} in the shape {mask.shape}"
            )
        flags = _arrays.filled(mask if mask.dtype == bool else mask != 0, False)
        return np.flatnonzero(self.by_node(flags, False)).astype(np.intc)

    def one_or_many(self, value: Any, role: str, role_of_many: str) -> int | NDArray[np.intc]:
        if (node := self.quick_node(value)) >= 0:
            return node
        if _arrays.is_array(value):
            are_many = np.ndim(value) > 1 or np.size(value) == 0
        elif are_many := _arrays.is_collection(value) and not isinstance(value, str | bytes):
            value = list(value) if iter(value) is value else value
            are_many = _arrays.is_collection(next(iter(value), ()))
        return self.nodes(value, role_of_many) if are_many else self.node(value, role)

    def is_one(self, value: Any) -> bool:
        return (
            isinstance(value, tuple | list | np.ndarray)
            and getattr(value, "ndim", 1) == 1
            and len(value) == len(self.shape)
            and all(isinstance(at, int | np.integer) for at in value)
        )

    def label(self, node: int) -> tuple[int, ...]:
        if len(self.strides) == 2:
            row, col = divmod(node, self.strides[0])
            return row - 1, col - 1
        cell = []
        for stride in self.strides:
            at, node = divmod(node, stride)
            cell.append(at - 1)
        return tuple(cell)

    def labels(self, nodes: NDArray[Any]) -> NDArray[np.int64]:
        return np.stack(np.unravel_index(nodes, self.padded), axis=-1) - 1

    def shaped(self, by_node: NDArray[Any]) -> NDArray[Any]:
        return by_node.reshape(self.padded)[self.inside]

    def by_node(self, by_cell: NDArray[Any], border: Any) -> NDArray[Any]:
        """The reverse of `shaped`, as a new array."""
        padded = np.full(self.padded, border, by_cell.dtype)
        padded[self.inside] = by_cell.reshape(self.shape)
        return padded.ravel()

    # Files and pickles number the cells in NumPy's order, with no border.

    def cell_numbers(self, nodes: NDArray[Any]) -> NDArray[np.int64]:
        return np.asarray(np.ravel_multi_index(tuple(self.labels(nodes).T), self.shape), np.int64)

    def nodes_of_numbers(self, numbers: NDArray[Any]) -> NDArray[np.intc]:
        inside = tuple(index + 1 for index in np.unravel_index(numbers, self.shape))
        return np.asarray(np.ravel_multi_index(inside, self.padded), np.intc)

    def bits_by_cell(self, bits: NDArray[np.uint8]) -> NDArray[np.uint8]:
        by_node = np.unpackbits(bits, count=math.prod(self.padded), bitorder="little")
        return np.packbits(self.shaped(by_node), bitorder="little")

    def bits_by_node(self, bits: NDArray[np.uint8]) -> NDArray[np.uint8]:
        by_cell = np.unpackbits(bits, count=math.prod(self.shape), bitorder="little")
        return np.packbits(self.by_node(by_cell, 0), bitorder="little")

    def select(self, index: Any) -> NDArray[np.intc]:
        """The nodes that a NumPy index picks, in its shape. A negative number does not count
        from the far end, as it would in NumPy: it is outside the grid."""
        if not isinstance(index, tuple) and _arrays.is_collection(index):
            given, index = index, _rows(index, len(self.shape))
            try:
                head = np.asarray(index[:1])
            except ValueError:  # ragged, which `nodes` will say
                head = np.empty(0)
            # A range or a column of numbers picks rows, as in NumPy.
            picks_rows = head.shape == (1,) and not isinstance(given, list | np.ndarray)
            if head.dtype != bool and not picks_rows:
                return self.nodes(index, "cells")
        parts = index if isinstance(index, tuple) else (index,)
        outside = f"the index {brief(index)} is outside the grid, whose shape is {self.shape}"
        try:
            for part in parts:
                numbers = np.asarray(part)
                if numbers.dtype.kind == "i" and numbers.size and numbers.min() < 0:
                    raise OutsideError(outside)
            offsets = np.ix_(
                *[
                    np.arange(stride, (extent + 1) * stride, stride, dtype=np.intc)
                    for extent, stride in zip(self.shape, self.strides, strict=True)
                ]
            )
            first, *others = (np.broadcast_to(axis, self.shape)[index] for axis in offsets)
        except OutsideError:
            raise
        except (IndexError, TypeError, ValueError) as error:
            if "out of bounds" in str(error):
                raise OutsideError(outside) from None
            raise InputError(
                f"{brief(index)} is not a cell, slices or a mask of shape {self.shape}: {error}"
            ) from None
        return np.asarray(sum(others, first))


def _whole(number: Any) -> int:
    if isinstance(number, float | np.floating) and number == int(number):
        return int(number)
    return as_int(number)


def _rows(values: Any, ndim: int) -> Any:
    """An array or a list. Columns that are named for the axes go by their names."""
    if type(values) is list or (type(values) is np.ndarray and not values.dtype.names):
        return values
    if _arrays.is_array(values):
        from leastway._geometry.axes import cell_columns, is_axis

        names = _arrays.column_names(values)
        if columns := cell_columns(names, ndim):
            parts = [_arrays.filled(_arrays.with_mask(values[names[c]]), None) for c in columns]
            return np.stack(parts, axis=-1)
        if ndim == 2 and len(names) == 2 and all(map(is_axis, names)):
            warn(
                f"the columns {names[0]!r} and {names[1]!r} are read as the row and the column of "
                "a cell, in that order; call them row and col, or give coordinates to cell_at"
            )
        array = _arrays.with_mask(values)
        return _arrays.filled(array, False if array.dtype == bool else None)
    return list(values)
