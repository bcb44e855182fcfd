"""Sweeps a whole map into a `Field`."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from leastway import _checks
from leastway._maps.progress import Progress, reporter
from leastway._maps.query import dearest_allowed
from leastway.field import Field

if TYPE_CHECKING:
    from leastway._maps.snapshot import Snapshot


def field(
    snapshot: Snapshot,
    values: Any,
    backward: bool,
    max_cost: float | None,
    workers: int | None,
    progress: Progress,
) -> Field:
    """To the nearest of `values` if `backward`, or else from it."""
    limit = inf if max_cost is None else dearest_allowed(_checks.non_negative(max_cost, "max_cost"))
    workers = None if workers is None else _checks.whole(workers, "workers", 1)
    report, size = reporter(progress), snapshot.topology.size
    with snapshot.borrowed() as router:
        roots = snapshot.names.nodes(values, "goals" if backward else "sources")
        _checks.room_for(12 * size, "a field of this map")
        if report:
            router.workspace.watch.listener = lambda done: report(min(done, size - 1), size)
        costs, parents, was_cut_off = snapshot.sweep(router, roots, backward, limit, workers)
        edges, free = snapshot.field_details(parents, backward)
    if report:
        report(size, size)
    return Field(snapshot.names, roots, costs, parents, edges, backward, free, was_cut_off)
