"""`avoid=`: nodes that are walls for one question."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._core.routing.router import Pool, Router
    from leastway._core.search.topology import Topology


class Lender(Protocol):
    """A `Pool`, or an `Avoidance`."""

    def borrow(self) -> Router: ...
    def give_back(self, router: Router) -> None: ...


class Avoidance:
    """Lends routers on whose map these `nodes` are walls. Each has an overlay of its own, since it
    opens one avoided node after another for the paths that start there. It comes with none open."""

    def __init__(self, nodes: NDArray[np.intc], topology: Topology, pool: Pool) -> None:
        self.nodes, self._topology, self._pool = nodes, topology, pool

    def borrow(self) -> Router:
        router = self._pool.borrow()
        try:
            if not router.workspace.overlay.is_quick_to_show(self.nodes, False):
                router = self._pool.make_router()
            version = len(router.workspace.overlay.history.edits)
            router.show(self.nodes, version, self._topology.cheapest, -1)
        except BaseException:
            self._topology.pin(-1)  # and the overlay, which may be half done, is dropped
            raise
        return router

    def give_back(self, router: Router) -> None:
        self._pool.give_back(router)

    def without(self, node: int) -> Avoidance:
        return Avoidance(self.nodes[self.nodes != node], self._topology, self._pool)

    def __contains__(self, node: int) -> bool:
        at = int(self._in_order.searchsorted(self.nodes.dtype.type(node)))
        return at < len(self.nodes) and self._in_order.item(at) == node

    @cached_property
    def _in_order(self) -> NDArray[np.intc]:
        return self.nodes.take(self.nodes.argsort())
