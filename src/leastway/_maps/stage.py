"""Where a map's open searches run."""

from __future__ import annotations

import os
from _thread import RLock
from typing import TYPE_CHECKING

from leastway._core.methods.lists import import_deferred
from leastway._core.routing.router import Pool, Router
from leastway._core.search.overlay import Overlay

if TYPE_CHECKING:
    from collections.abc import Callable

    from leastway._core.search.topology import Caches

FEW_ROUTERS, FEW_NODES = 4, 2**22


class Stage:
    """The overlay that open searches take turns on, each showing its own version of the map. So an
    edit need not copy the map for their sake. The topology must be pinned."""

    def __init__(self, caches: Caches, new_router: Callable[[Overlay, bool], Router]) -> None:
        import_deferred()  # which would overrun the first slice
        self.overlay = overlay = Overlay(caches)
        self.pool = Pool(overlay.topology, lambda: new_router(overlay, True))
        self.turn, self.process = RLock(), os.getpid()
        self.is_busy = False  # for the thread whose turn it is, so that it can tell a nested run

    def is_usable(self) -> bool:
        """After a fork, the thread that had its turn is gone."""
        return self.process == os.getpid() and not self.overlay.history.is_stale

    def take_back(self, router: Router, is_idle: bool) -> None:
        """A router keeps the pages that its searches have touched, which saves the next one time.
        If many were used again, each would come to hold all of them."""
        topology = self.overlay.topology
        if is_idle and topology.readers <= max(FEW_ROUTERS, FEW_NODES // topology.size):
            self.pool.give_back(router)
        else:
            topology.pin(-1)
