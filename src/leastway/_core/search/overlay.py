"""A private copy of a map, on which some nodes are walls and later edits are undone.

Every method runs on it as on any map. It is kept from one query to the next, and changing what it
shows costs only the difference.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.search.topology import Cache, Caches, Topology


class History(Cache):
    """The edits made in place, each as (tail, head, old cost, new cost). A node's has no head, -1.
    A version of the map is a number of them.

    Past a certain length it is dropped, or else, while open searches need it, it pins the topology
    for good, so that the next edit is made on a copy.
    """

    def __init__(self, topology: Topology) -> None:
        self.topology, self.has_frozen = topology, False
        self.edits: list[Any] = []

    def survives_cell(self, node: int, old: float, new: float) -> bool:
        return self.survives_step(node, -1, old, new)

    def survives_step(self, tail: int, head: int, old: float, new: float) -> bool:
        if len(self.edits) >= many_of(self.topology) and not self.has_frozen:
            if not self.topology.keepers:
                return False
            self.topology.readers += 1
            self.has_frozen = True
        self.edits.append((tail, head, old, new))
        return True


class Overlay:
    """`topology` is the `original` as it was at `version`, with walls on the `avoided` nodes but
    for one that is `admitted`. `earlier` has what the nodes edited since cost then.

    The original must be pinned while an overlay is made, shown or made to admit a node. The overlay
    is of no more use once its `history` is stale.
    """

    if not cython.compiled:
        lists: "Callable[[int], bool]"  # in the .pxd

    def __init__(self, caches: Caches) -> None:
        self.original, self.history = caches.topology, caches.need(History)
        self.topology = self.original.copy()
        self.caches = Caches(self.topology)
        self.avoided, self.admitted, self.is_new = IntList(), -1, True
        self.marks = np.zeros(self.original.size // 8 + 1, np.uint8)
        self.version = len(self.history.edits)
        self.earlier: dict[int, float] = {}

    def is_quick_to_show(self, nodes: NDArray[np.intc]) -> bool:
        """If not, a new overlay is quicker: it has no caches to keep up."""
        if self.history.is_stale:
            return False
        if self.is_new or self.avoided.size + nodes.shape[0] <= many_of(self.topology):
            return True
        kept = 0
        for at in range(nodes.shape[0]):
            kept += self.lists(nodes[at])
        return self.avoided.size + nodes.shape[0] - 2 * kept <= many_of(self.topology)

    def show(self, nodes: NDArray[np.intc], version: int, cheapest: float) -> None:
        """`cheapest` is the original's at that version. The estimates go by it, so with the same
        one a query takes the same course whatever was shown before."""
        self.cheapest, self.is_new = cheapest, False
        is_same = cython.declare(cython.bint, self._avoids_just(nodes))
        if version != self.version or not is_same:
            self._go_to(version)
        if not is_same:
            self._avoid(nodes)
        self.topology.cheapest = cheapest

    def admit(self, node: int) -> int:
        """Open an avoided node, or with -1 none, and close the one before. It must show the
        original's latest version."""
        before, self.admitted = self.admitted, node
        if before >= 0:
            self._refresh(before)
        if node >= 0:
            self._refresh(node)
        self.topology.cheapest = self.cheapest
        return 0

    def _avoids_just(self, nodes: NDArray[np.intc]) -> bool:
        if nodes.shape[0] != self.avoided.size:
            return False
        differences = 0
        for at in range(nodes.shape[0]):
            differences |= nodes[at] ^ self.avoided.items[at]
        return differences == 0

    def _go_to(self, version: int) -> int:
        """No step is edited while a search is open, so none is ever undone."""
        edits = self.history.edits
        self.earlier = {}
        for node, head, old, _ in reversed(edits[version:]):
            if head < 0:
                self.earlier[node] = old
        between = edits[min(version, self.version) : max(version, self.version)]
        self.topology.follow(self.original)
        for tail, head, old, new in between:
            if head >= 0:
                self.caches.tell_step(tail, head, old, new)
        for node, head, _, _ in between:
            if head < 0:
                self._refresh(node)
        self.version = version
        return 0

    def _avoid(self, nodes: NDArray[np.intc]) -> int:
        self.avoided.reserve(nodes.shape[0])
        for at in range(self.avoided.size):
            self.marks[self.avoided.items[at] >> 3] = 0
        for at in range(nodes.shape[0]):
            self.marks[nodes[at] >> 3] |= 1 << (nodes[at] & 7)
        self.admitted = -1
        for at in range(self.avoided.size):
            if not self.lists(self.avoided.items[at]):
                self._refresh(self.avoided.items[at])
        for at in range(nodes.shape[0]):
            self.avoided.items[at] = nodes[at]
            self._refresh(nodes[at])
        self.avoided.size = nodes.shape[0]
        return 0

    def _refresh(self, node: int) -> int:
        if self.lists(node) and node != self.admitted:
            cost = INF
        elif self.earlier and node in self.earlier:
            cost = self.earlier[node]
        else:
            cost = self.original.cost_of(node)
        return self.topology.write(self.caches, node, cost)


def many_of(topology: Topology) -> int:
    """So many changes take about as long as a new copy."""
    return 1024 + topology.size // 64
