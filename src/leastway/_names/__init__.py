"""Turns a map's cells or labels into the kernels' node numbers, and back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from collections.abc import Callable

    import numpy as np
    from numpy.typing import NDArray


class Names(Protocol):
    """`role` says in an error what the value was meant to be, such as "start". `layout` is None
    unless the cells are hexes. `shaped` lays a value for each node out as a user expects it."""

    layout: str | None

    @property
    def quick_node(self) -> Callable[[Any], int]:
        """`node` for values of the usual types. It gives -1 where `node` must decide."""

    def node(self, value: Any, role: str) -> int: ...
    def nodes(self, values: Any, role: str) -> NDArray[np.intc]: ...
    def nodes_or_mask(self, values: Any, role: str) -> NDArray[np.intc]: ...
    def is_one(self, value: Any) -> bool: ...
    def label(self, node: int) -> Any: ...
    def labels(self, nodes: NDArray[np.intc]) -> Any: ...
    def shaped(self, by_node: NDArray[Any]) -> NDArray[Any]: ...
