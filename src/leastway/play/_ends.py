"""Chooses a start and a goal on a map that marks none, so that the page opens on a path."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.play._sheets import Sheet

TRIES = 6
MOST_COMPARED = 50_000


def far_ends(map: Any, sheet: Sheet, starts: list[int], goals: list[int]) -> list[int]:
    """Node numbers. Each end that is not given lies toward a corner of the same region."""
    if starts and goals:
        return [*starts, *goals]
    middle = sheet.labels(np.array(starts or goals or [_in_large_region(map, sheet)]))
    start = starts[0] if starts else _toward(sheet, _reached(map.field_to(middle)), 0.1, goals)
    if goals:
        return [start, *goals]
    beyond = _reached(map.field_from(sheet.labels(np.array([start]))))
    return [start, _toward(sheet, beyond, 0.9, [start])]


def _in_large_region(map: Any, sheet: Sheet) -> int:
    is_left = map[:].ravel() < np.inf if hasattr(map, "shape") else np.ones(sheet.size, bool)
    random, enough, best, most = np.random.default_rng(0), is_left.sum() / 2, 0, 0
    for _ in range(TRIES):
        if most >= enough or not is_left.any():
            break
        node = int(random.choice(np.flatnonzero(is_left)))
        reached = _reached(map.field_from(sheet.labels(np.array([node]))))
        is_left[reached] = False
        if len(reached) > most:
            best, most = node, len(reached)
    return best


def _reached(field: Any) -> NDArray[np.intp]:
    return np.flatnonzero(field.costs < np.inf)


def _toward(sheet: Sheet, nodes: NDArray[np.intp], share: float, taken: list[int]) -> int:
    """The node nearest to the point `share` along the diagonal of `nodes`, except `taken`."""
    nodes = np.setdiff1d(nodes[:: 1 + len(nodes) // MOST_COMPARED], taken).astype(np.intp)
    if not len(nodes):
        return 0 if share < 0.5 else sheet.size - 1
    points = sheet.points(nodes)
    wanted = points.min(axis=0) + share * np.ptp(points, axis=0)
    return int(nodes[np.square(points - wanted).sum(axis=1).argmin()])
