"""Names a graph's nodes: any hashable labels, with a vectorised path for integers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays
from leastway._checks import brief, only_keys
from leastway._core.graph.labels import IntegerLabels
from leastway.errors import InputError, InputTypeError, UnknownNodeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList

_WHOLE = (int, np.integer)

_SNAP_HINT = "; for coordinates, use graph.snap(points)"


class LabelNames:
    """`array` has the label of each node, all different, as int64 or as objects. Immutable."""

    layout: str | None = None

    def __init__(self, array: NDArray[Any]) -> None:
        self.array = array
        # Labels that count up one by one need no table.
        counts_up = array.dtype != object and len(array) > 0 and bool((np.diff(array) == 1).all())
        # The second test is for a difference that overflows.
        self._first = int(array[0]) if counts_up and array[0] <= array[-1] else None
        self._integers = None
        if array.dtype == np.int64 and len(array):
            self._integers = IntegerLabels(np.ascontiguousarray(array), self._first is not None)

    @cached_property
    def listed(self) -> list[Any]:
        return self.array.tolist()

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        return dict(zip(self.listed, range(len(self.array)), strict=True))

    @property
    def quick_node(self) -> Callable[[Any], int]:
        return (
            self.find if self._integers is None or self._first is None else self._integers.node_of
        )

    def find(self, value: Any) -> int:
        """The node, or -1."""
        if self._first is not None and isinstance(value, _WHOLE):
            node = int(value) - self._first
            return node if 0 <= node < len(self.array) else -1
        try:
            return self._numbers.get(value, -1)
        except TypeError:
            return -1

    def node(self, value: Any, role: str) -> int:
        node = self.find(value)
        if node < 0:
            examples = f"; its nodes are such as {brief(self.array[:3].tolist())[1:-1]}"
            hint = examples if len(self.array) else ""
            hint += _SNAP_HINT * (_is_point(value) and not any(map(_is_point, self.array[:1])))
            raise UnknownNodeError(f"{role} {brief(value)} is not a node of the graph{hint}")
        return node

    def nodes(self, values: Any, role: str) -> NDArray[np.intc]:
        if isinstance(values, str | bytes) or not _arrays.is_collection(values):
            raise InputTypeError(
                f"{role} must be a sequence of nodes; for one node write [{brief(values)}]"
            )
        only_keys(values, role)
        if len(getattr(values, "columns", ())) > 1:
            raise InputTypeError(f"{role} must be a sequence of nodes, not a table{_SNAP_HINT}")
        labels = as_labels(values, role)
        if self._first is not None and labels.dtype != object:
            is_known = (labels >= self._first) & (labels <= self.array[-1])
            nodes = np.where(is_known, labels - self._first, -1).astype(np.intc)
        else:
            nodes = np.fromiter(map(self.find, labels.tolist()), np.intc, len(labels))
        if len(nodes) and nodes.min() < 0:
            if self.is_one(values):
                raise InputTypeError(
                    f"{role} must be a sequence of nodes; for one node write [{brief(values)}]"
                )
            at = int(nodes.argmin())
            self.node(labels[at], f"{role}[{at}]")
        return nodes

    def nodes_or_mask(self, values: Any, role: str) -> NDArray[np.intc]:
        """A graph takes no mask, whose flags would pass for the nodes 0 and 1."""
        if _arrays.is_collection(values) and not isinstance(values, str | bytes | Mapping):
            labels = as_labels(values, role)
            if len(labels) and isinstance(labels[0], bool | np.bool_):
                node = self.find(labels[0])
                if node < 0 or not isinstance(self.label(node), bool | np.bool_):
                    raise InputTypeError(f"on a graph {role} takes nodes, not a mask of flags")
            values = values if isinstance(values, tuple | frozenset) else labels
        return self.nodes(values, role)

    def is_one(self, value: Any) -> bool:
        if isinstance(value, str | bytes) or not _arrays.is_collection(value):
            return True
        return isinstance(value, tuple | frozenset) and self.find(value) >= 0

    def label(self, node: int) -> Any:
        return self.array.item(node)

    def labels(self, nodes: NDArray[np.intc]) -> list[Any]:
        return self.array.take(nodes).tolist()

    def labels_of(self, trail: IntList) -> list[Any]:
        if self._integers is None:
            return self.labels(trail.to_array())
        return self._integers.labels_of(trail)

    def shaped(self, by_node: NDArray[Any]) -> NDArray[Any]:
        return by_node


def as_labels(values: Any, name: str) -> NDArray[Any]:
    """A 1-D array of int64 if the values are all such, else of the values as objects."""
    if _arrays.is_array(values):
        array = _arrays.with_mask(values)
        if array.ndim != 1:
            raise InputError(f"{name} must be 1-D, but has shape {array.shape}")
        if array.dtype.kind in "mM":
            array = _as_times(array)
        array = _arrays.filled(array, None)
        if array.dtype.kind in "iu" and array.max(initial=0) <= np.iinfo(np.int64).max:
            return array.astype(np.int64)
        values = array.tolist()
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputTypeError(f"{name} must be a sequence of nodes, not {brief(values)}")
    items = list(values)
    if set(map(type, items)) <= {int, np.int64, np.int32}:
        try:
            return np.array(items, np.int64)
        except OverflowError:
            pass
    return np.fromiter(items, object, len(items))


def number_ends(
    tails: NDArray[Any], heads: NDArray[Any], nodes: Any
) -> tuple[LabelNames, NDArray[np.intc], NDArray[np.intc]]:
    """The graph's labels and its edges' ends as node numbers. Unless `nodes` lists the labels,
    integers are put in order and other labels stay in the order in which they appear."""
    if nodes is not None:
        labels = as_labels(nodes, "nodes")
        names = LabelNames(labels)
        if names._first is None and len(distinct := _distinct(labels, "nodes")) < len(labels):
            seen: set[Any] = set()
            twice = next(label for label in names.listed if label in seen or seen.add(label))  # type: ignore[func-returns-value]
            raise InputError(f"nodes lists {brief(twice)} twice, among {len(distinct)} labels")
        return names, names.nodes(tails, "tails"), names.nodes(heads, "heads")
    if tails.dtype == object or heads.dtype == object:
        ends = np.stack((tails.astype(object), heads.astype(object)), axis=1).ravel()
        names = LabelNames(as_labels(_distinct(ends, "the edges"), "nodes"))
        numbers = np.fromiter(map(names._numbers.__getitem__, ends.tolist()), np.intc, len(ends))
        return names, numbers[0::2].copy(), numbers[1::2].copy()
    ends = np.concatenate((tails, heads))
    lowest, highest = (int(ends.min()), int(ends.max())) if len(ends) else (0, -1)
    if highest - lowest < 4 * len(ends):  # dense ids need no sorting
        ends -= lowest
        is_used = np.zeros(highest - lowest + 1, bool)
        is_used[ends] = True
        labels = np.flatnonzero(is_used) + lowest
        numbers = (is_used.cumsum(dtype=np.intc) - 1)[ends]
    else:
        labels, inverse = np.unique(ends, return_inverse=True)
        numbers = inverse.astype(np.intc)
    return LabelNames(labels), numbers[: len(tails)], numbers[len(tails) :]


def _as_times(times: NDArray[Any]) -> NDArray[Any]:
    """Python's dates and durations. Below a microsecond NumPy would give integers for them."""
    if np.datetime_data(times.dtype)[0] not in ("ns", "ps", "fs", "as"):
        return times.astype(object)
    rounded = times.astype(f"{times.dtype.kind}8[us]")
    labels = rounded.astype(object)
    for at in np.flatnonzero((rounded != times) & ~np.isnat(times)):
        labels[at] = times[at]
    return labels


def _distinct(labels: NDArray[Any], where: str) -> list[Any]:
    items = labels.tolist()
    try:
        return list(dict.fromkeys(items))
    except TypeError:
        pass
    for item in items:
        try:
            hash(item)
        except TypeError:
            break
    raise InputTypeError(f"a node must be hashable, and {brief(item)} in {where} is not")


def _is_point(value: Any) -> bool:
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    return (is_pair and all(isinstance(at, float) for at in value)) or hasattr(value, "geom_type")
