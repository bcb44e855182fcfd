"""A long array of which only a few entries are kept."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Sparse:
    """Of `size` entries, those at the rising positions `nodes` have `values`, and the rest `fill`.
    It is indexed by a position, or by an array of them."""

    def __init__(self, size: int, nodes: NDArray[np.intc], values: NDArray[Any], fill: Any) -> None:
        self.size, self.nodes, self.values = size, nodes, values
        self.fill = values.dtype.type(fill)

    def __getitem__(self, nodes: Any) -> Any:
        if not len(self.nodes):
            return np.full(np.shape(nodes), self.fill)[()]
        at = self.positions(nodes)
        return np.where(self._keeps(nodes, at), self.values.take(at, mode="clip"), self.fill)[()]

    def __setitem__(self, nodes: NDArray[np.intc], values: Any) -> None:
        if len(new := np.unique(nodes[~self._keeps(nodes, self.positions(nodes))])):
            at = self.positions(new)
            self.nodes = np.insert(self.nodes, at, new)
            self.values = np.insert(self.values, at, self.fill)
        self.values[self.positions(nodes)] = values

    def item(self, node: int) -> Any:
        at = int(self.nodes.searchsorted(np.intc(node)))
        is_kept = at < len(self.nodes) and self.nodes.item(at) == node
        return self.values.item(at) if is_kept else self.fill.item()

    def positions(self, nodes: Any) -> Any:
        """In `nodes`, of those that it has."""
        return self.nodes.searchsorted(np.asarray(nodes, np.intc))  # a wider type would copy them

    def whole(self) -> NDArray[Any]:
        _checks.room_for(self.size * self.values.itemsize, "a field's whole array")
        array = np.full(self.size, self.fill)
        array[self.nodes] = self.values
        return array

    def _keeps(self, nodes: Any, at: Any) -> Any:
        return self.nodes.take(at, mode="clip") == nodes if len(self.nodes) else at > 0
