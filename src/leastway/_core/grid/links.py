"""A grid's portals and stairs."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from numpy.typing import NDArray

    from leastway._core.base.lists import Table
    from leastway._core.base.machine import INF


class Links:
    """One-way links, at most one from a tail to a head. There is room to `set` so many `more`.

    Links are numbered as they are made, up to `size`, and `count` of them are not removed. A number
    is never used again and keeps its ends and cost, so whoever keeps notes need read only the new
    ones. Those from a node are a list: `first_from`, and then `after` until -1. `before` leads the
    other way, and from the first to the last.

    `back` holds them turned round. `unpaired` counts those with no partner that leads back. None
    costs less than `cheapest`.
    """

    if not cython.compiled:  # these are written in the .pxd
        first_from: "Callable[[int], int]"
        tails_in: "Callable[[int], int]"
        is_removed: "Callable[[int], bool]"

    def __init__(
        self, tails: Any, heads: Any, costs: Any, more: int = 0, has_back: bool = True
    ) -> None:
        room = len(tails) + more
        self.tails, self.heads, self.after, self.before = np.empty((4, room), np.intc)
        self.costs = np.empty(room)
        self.firsts, self.words = Table(room, -1), Table(room, 0)
        self.count = self.size = self.unpaired = 0
        self.cheapest = INF
        if has_back:
            self.numbers, self.back = Table(room, -1), Links([], [], [], room, False)
            ends = np.array([tails, heads], np.intc)
            self._set_all(ends[0], ends[1], np.array(costs, np.float64))

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Copies of the tails, heads and costs, sorted by tail."""
        tails, heads, costs = np.asarray(self.tails), np.asarray(self.heads), np.asarray(self.costs)
        kept = np.flatnonzero(np.asarray(self.before)[: self.size] >= 0)
        kept = kept[np.argsort(tails[kept], kind="stable")]
        return tails[kept], heads[kept], costs[kept]

    def copy(self, more: int = 0) -> "Links":
        """Without the numbers of removed links."""
        return Links(*self.arrays(), more) if self.count or more else NO_LINKS

    def price(self, tail: int, head: int) -> float:
        """Inf if no link leads from one to the other."""
        link = self.numbers.get(_pair(tail, head))
        return INF if link < 0 or self.is_removed(link) else self.costs[link]

    def differs(
        self, tails: NDArray[np.intc], heads: NDArray[np.intc], costs: NDArray[np.float64]
    ) -> bool:
        """Whether setting these would change anything."""
        at = 0
        while at < tails.shape[0] and costs[at] == self.price(tails[at], heads[at]):
            at += 1
        return at < tails.shape[0]

    def is_undercut(
        self, tails: NDArray[np.intc], heads: NDArray[np.intc], costs: NDArray[np.float64]
    ) -> bool:
        """Whether any of these is new, or cheaper than the link that it would replace."""
        at = 0
        while at < tails.shape[0] and costs[at] >= self.price(tails[at], heads[at]):
            at += 1
        return at < tails.shape[0]

    def set(self, tail: int, head: int, cost: float) -> None:
        """Add or replace a link, or with a cost of inf remove it."""
        change = cython.declare(cython.int, 0)
        if self.price(tail, head) < INF:
            link = self.numbers.get(_pair(tail, head))
            self._remove(link)
            self.back._remove(link)
            change -= 1
        if cost < INF:
            self.numbers.put(_pair(tail, head), self.size)
            self._append(tail, head, cost)
            self.back._append(head, tail, cost)
            change += 1
        if tail != head:
            self.unpaired += -change if self.price(head, tail) < INF else change
        self.cheapest = min(self.cheapest, cost) if self.count else INF

    def _set_all(
        self, tails: NDArray[np.intc], heads: NDArray[np.intc], costs: NDArray[np.float64]
    ) -> None:
        for at in range(tails.shape[0]):
            self.set(tails[at], heads[at], costs[at])

    def _append(self, tail: int, head: int, cost: float) -> None:
        link, first = self.size, self.first_from(tail)
        self.tails[link], self.heads[link], self.costs[link] = tail, head, cost
        self.after[link] = -1
        if first < 0:
            self.before[link] = link
            self._set_first(tail, link)
        else:
            self.before[link] = self.before[first]
            self.after[self.before[first]] = link
            self.before[first] = link
        self.size += 1
        self.count += 1

    def _remove(self, link: int) -> None:
        first = self.first_from(self.tails[link])
        before, after = self.before[link], self.after[link]
        if link == first:
            self._set_first(self.tails[link], after)
        else:
            self.after[before] = after
        self.before[first if after < 0 else after] = before
        self.before[link] = -1
        self.count -= 1

    def _set_first(self, tail: int, link: int) -> None:
        self.firsts.put(tail, link)
        bit, bits = 1, self.tails_in(tail >> 6)
        bit <<= tail & 63
        self.words.put(tail >> 6, bits & ~bit if link < 0 else bits | bit)


def _pair(tail: int, head: int) -> int:
    return tail << 32 | head


NO_LINKS = Links([], [], [])
