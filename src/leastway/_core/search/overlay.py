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

    from leastway._core.base.codes import MOST_SWITCHED
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF
    from leastway._core.search.topology import Cache, Caches, Topology

    READS_PER_CHANGE = 16


class History(Cache):
    """The edits made in place, each as (tail, head, old cost, new cost). A node's has no head, -1.
    A version of the map is a number of them.

    Past a certain length it is dropped, unless open searches need it. Once they have had too many
    edits to undo, it pins the topology for good, so that the next is made on a copy.
    """

    def __init__(self, topology: Topology) -> None:
        self.topology, self.kept = topology, 0
        self.edits: list[Any] = []

    def keep(self) -> int:
        """Count a search that opens now among the `keepers`, and return its version."""
        if not self.topology.keepers:
            self.kept = 0
        self.topology.keepers += 1
        return len(self.edits)

    def survives_cell(self, node: int, old: float, new: float) -> bool:
        return self.survives_step(node, -1, old, new)

    def survives_step(self, tail: int, head: int, old: float, new: float) -> bool:
        if self.topology.keepers:
            self.kept += 1
            self.topology.readers += self.kept == MOST_SWITCHED
        elif len(self.edits) >= _many_of(self.topology):
            return False
        self.edits.append((tail, head, old, new))
        return True


class Overlay:
    """`topology` is the `original` as it was at `version`, with walls on the `avoided` nodes but
    for one that is `admitted`. `earlier` has what the nodes edited since, up to version `latest`,
    cost then.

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
        self.version = self.latest = len(self.history.edits)
        self.earlier: dict[int, float] = {}

    def is_quick_to_show(self, nodes: NDArray[np.intc], takes_turns: bool) -> bool:
        """If not, a new overlay is quicker: it has no caches to keep up. A search that
        `takes_turns` with others pays for the difference at each."""
        most = cython.declare(
            cython.Py_ssize_t, MOST_SWITCHED if takes_turns else _many_of(self.topology)
        )
        if self.history.is_stale:
            return False
        if self.is_new or self.avoided.size + nodes.shape[0] <= most or self._avoids_just(nodes):
            return True
        kept = 0
        for at in range(nodes.shape[0]):
            kept += self.lists(nodes[at])
        changes = self.avoided.size + nodes.shape[0] - 2 * kept
        return changes + takes_turns * nodes.shape[0] // READS_PER_CHANGE <= most

    def show(self, nodes: NDArray[np.intc], version: int, cheapest: float) -> None:
        """`cheapest` is the original's at that version. The estimates go by it, so with the same
        one a query takes the same course whatever was shown before."""
        self.cheapest, self.is_new = cheapest, False
        if version != self.version or len(self.history.edits) != self.latest:
            self._go_to(version)
        if not self._avoids_just(nodes):
            self._avoid(nodes)
        self.topology.cheapest = cheapest

    def admit(self, node: int) -> int:
        """Open an avoided node, or with -1 none, and close the one before. The original must have
        had no edit since `show`."""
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
        self.version, self.latest = version, len(edits)
        return 0

    def _avoid(self, nodes: NDArray[np.intc]) -> int:
        self.avoided.reserve(nodes.shape[0])
        self.admit(-1)
        for at in range(nodes.shape[0]):
            if not self.lists(nodes[at]):
                self.topology.write(self.caches, nodes[at], INF)
        for at in range(self.avoided.size):
            self.marks[self.avoided.items[at] >> 3] = 0
        for at in range(nodes.shape[0]):
            self.marks[nodes[at] >> 3] |= 1 << (nodes[at] & 7)
        for at in range(self.avoided.size):
            if not self.lists(self.avoided.items[at]):
                self._refresh(self.avoided.items[at])
        for at in range(nodes.shape[0]):
            self.avoided.items[at] = nodes[at]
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


def _many_of(topology: Topology) -> int:
    """So many changes take about as long as a new copy."""
    return 1024 + topology.size // 64
