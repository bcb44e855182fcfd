"""A map as the kernels hold it, and the caches that are worked out from it."""

import cython

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from leastway._core.base.machine import INF

    Kind = TypeVar("Kind", bound="Cache")


class Topology:
    """A map's nodes, and the steps between them with their prices. All threads share it.

    `two_way` says that wherever a step leads, another leads back; `has_distances`, that the nodes
    lie in space. An edit may change it in place only while it has no `readers`, in one call that
    holds the GIL throughout. Its `keepers` are open searches: they can undo an edit to a node, but
    not one to a step. `splits` counts the edits that could have cut a region in two; it decides
    only how hard a search looks for a goal that is sealed in. No cell, or on a graph no edge, costs
    less than `cheapest`. A grid `has_lone_diagonals` if the steps round an open one may be closed.
    """

    def __init__(self, size: int, two_way: bool, has_distances: bool) -> None:
        self.size, self.two_way, self.has_distances = size, two_way, has_distances
        self.readers = self.splits = self.keepers = 0
        self.cheapest, self.has_lone_diagonals = 0.0, False

    def pin(self, change: int) -> None:
        """Begin (1) or end (-1) reading it."""
        self.readers += change

    def is_wall(self, node: int) -> bool:
        return not self.is_open(node)

    def is_open(self, node: int) -> bool:
        return True

    def cost_of(self, node: int) -> float:
        """The node's own cost; inf for a wall."""
        return 0.0 if self.is_open(node) else INF

    def write(self, caches: "Caches", node: int, cost: float) -> int:
        """Give the node a cost that it can hold, and tell the caches."""
        raise NotImplementedError

    def copy(self) -> "Topology":
        """With nodes of its own to `write` to. It shares the steps."""
        raise NotImplementedError

    def follow(self, original: "Topology") -> None:
        """For a copy: take up the edits that the original's steps have had."""

    def cheapest_step(self) -> float:
        """No step costs less."""
        return 0.0

    def typical_step(self) -> float:
        """Sets the width of the buckets, and so only the speed."""
        return 4.0

    def has_weak_heuristic(self) -> bool:
        """Whether a search from both ends beats A* with the map's own estimates."""
        return False


class Cache:
    """Something worked out from a topology, which is its constructor's one argument.

    An edit in place tells it of each change. It brings itself up to date and returns true, or else
    it is dropped and `is_stale`. A cost of inf stands for a wall, or for no step.
    """

    is_stale: bool

    def survives_cell(self, node: int, old: float, new: float) -> bool:
        return False

    def survives_step(self, tail: int, head: int, old: float, new: float) -> bool:
        """The step is a graph's edge, a grid's link, or one that a barrier blocks or did block."""
        return False


class Caches:
    """At most one cache of each class, made when it is first needed."""

    def __init__(self, topology: Topology) -> None:
        self.topology = topology
        self.kept: list[Cache] = []

    def need(self, kind: "Callable[[Any], Kind]") -> "Kind":
        """The topology must be pinned."""
        if self._find(kind) is None:
            made = kind(self.topology)
            if self._find(kind) is None:  # another thread may have been quicker
                self.kept.append(made)
        return self._find(kind)

    def tell_cell(self, node: int, old: float, new: float) -> int:
        for at in range(len(self.kept) - 1, -1, -1):
            cache = self.kept[at]
            if not cache.survives_cell(node, old, new):
                cache.is_stale = True
                del self.kept[at]
        return 0

    def tell_step(self, tail: int, head: int, old: float, new: float) -> int:
        for at in range(len(self.kept) - 1, -1, -1):
            cache = self.kept[at]
            if not cache.survives_step(tail, head, old, new):
                cache.is_stale = True
                del self.kept[at]
        return 0

    def _find(self, kind: object) -> "Any":
        for cache in self.kept:
            if type(cache) is kind:
                return cache
        return None
