"""A trace as arrays, from which the page can show any step without replaying those before it."""

from __future__ import annotations

from collections import Counter
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from leastway.play._sheets import Sheet
    from leastway.trace import Trace, Visit

MOST_STEPS = 100_000
NEVER = 2**31 - 1
_COLUMNS = "opened", "left", "parents", "replaces", "order"


def timeline_of(sheet: Sheet, trace: Trace) -> dict[str, Any]:
    """There is an entry for each time that a node was put on the open list, in that order.

    Step n is the nth expansion. An entry is on the list from step `opened` until step `left`. Then
    it is expanded, as `order` tells, or gives way to a cheaper entry that `replaces` it.
    """
    visits: list[Visit] = []
    columns: list[list[int]] = [[] for _ in _COLUMNS]
    opened, left, parents, replaces, order = columns
    # A node has several entries at once where the way that it was entered matters.
    waiting: dict[tuple[Any, bool], list[int]] = {}
    steps = min(len(trace.expanded), MOST_STEPS)
    # The entries that are neither expanded nor open at the end, and so must get replaced.
    doomed = Counter(chain(*trace.opened)) - Counter(chain(trace.expanded, trace.open))

    def add(visit: Visit, step: int, parent: int) -> None:
        rivals = waiting.setdefault((visit.node, visit.backward), [])
        dearer = [r for r in rivals if doomed[visits[r]] and visit.g <= visits[r].g]
        beaten = min(dearer, key=lambda rival: visits[rival].g) if dearer else -1
        if beaten >= 0:
            rivals.remove(beaten)
            doomed[visits[beaten]] -= 1
            left[beaten] = step
        rivals.append(len(visits))
        visits.append(visit)
        opened.append(step)
        left.append(NEVER)
        parents.append(parent)
        replaces.append(beaten)

    for at, visit in enumerate(trace.expanded[:steps]):
        if visit.parent is None and not visit.backward:  # the start, of a search or of a trip's leg
            for entry in (entry for rivals in waiting.values() for entry in rivals):
                left[entry] = at
            waiting.clear()
            for root in _roots(trace, at):
                add(root, at, -1)
        rivals = waiting[visit.node, visit.backward]
        entry = next(rival for rival in rivals if visits[rival] == visit)
        rivals.remove(entry)
        left[entry] = at + 1
        order.append(entry)
        for neighbour in trace.opened[at]:
            add(neighbour, at + 1, entry)

    return {
        **sheet.spots([visit.node for visit in visits]),
        **{name: np.array(column, np.intc) for name, column in zip(_COLUMNS, columns, strict=True)},
        "g": np.array([visit.g for visit in visits], np.float64),
        "h": np.array([visit.h for visit in visits], np.float64),
        "backward": np.array([visit.backward for visit in visits], np.uint8),
    }


def _roots(trace: Trace, first: int) -> list[Visit]:
    """What is open before the step `first` of a search: its start, and if two-way its goals."""
    roots = [trace.expanded[first]]
    for at in range(first + 1, len(trace.expanded)):
        if (visit := trace.expanded[at]).parent is None:
            if not visit.backward:
                return roots
            roots.append(visit)
    return roots + [visit for visit in trace.open if visit.parent is None and visit.backward]
