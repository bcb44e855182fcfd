"""A search step by step, for learning A* and for drawing it."""

from collections.abc import Callable
from typing import Any, NamedTuple

__all__ = ["Trace", "Visit"]


class Visit(NamedTuple):
    """A node as the search knew it: the cost `g` to get there, the estimate `h` of what is left,
    and the node before it. In the `backward` half of a two-way search, `g` counts from the goal.
    """

    node: Any
    g: float
    h: float
    parent: Any
    backward: bool = False

    @property
    def f(self) -> float:
        return self.g + self.h


class Trace(NamedTuple):
    """What `trace=True` records.

    >>> import leastway as lw
    >>> trace = lw.Grid(walls=[[0, 0], [0, 1]]).path((0, 0), (0, 1), trace=True).trace
    >>> [(visit.node, visit.g, visit.h, visit.parent) for visit in trace.expanded]
    [((0, 0), 0.0, 1.0, None), ((0, 1), 1.0, 0.0, (0, 0))]
    >>> [visit.node for visit in trace.open]
    [(1, 0)]

    Attributes:
        expanded: The nodes in the order in which they were taken from the open list.
        open: Those still on the open list at the end, least `f` first.
        opened: For each of `expanded`, the nodes that it put on the open list or improved; or
            gave a straighter way that costs the same.
    """

    expanded: list[Visit]
    open: list[Visit]
    opened: list[list[Visit]]

    def __repr__(self) -> str:
        return f"<Trace: {len(self.expanded)} expanded, {len(self.open)} still open>"


class _Recorder:
    """Listens to the search loop, which calls it for each node that it opens or closes."""

    def __init__(self, label: Callable[[int], Any]) -> None:
        self._label = label
        self._restart()

    def __call__(
        self, closing: bool, state: int, node: int, g: float, h: float, parent: int, backward: bool
    ) -> None:
        """A node has several states only where turns have a cost."""
        if closing:
            self._expanded.append(self._open.pop((state, backward)))
            self._opened.append([])
            return
        if parent < 0 and not backward:  # a second search, for the closest node, replaces the first
            self._restart()
        visit = Visit(
            self._label(node), g, h, None if parent < 0 else self._label(parent), backward
        )
        self._open[state, backward] = visit
        if parent >= 0:
            self._opened[-1].append(visit)

    def trace(self) -> Trace:
        still_open = sorted(self._open.values(), key=lambda visit: visit.f)
        return Trace(self._expanded.copy(), still_open, self._opened.copy())

    def _restart(self) -> None:
        self._expanded: list[Visit] = []
        self._opened: list[list[Visit]] = []
        self._open: dict[tuple[int, bool], Visit] = {}
