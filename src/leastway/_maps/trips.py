"""One path through several stops: a search for each leg, and the legs joined."""

from __future__ import annotations

from itertools import accumulate
from time import monotonic
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._failure import Failure
from leastway._maps.avoidance import Avoidance
from leastway.errors import InputError, InputTypeError
from leastway.path import Path
from leastway.trace import Trace

if TYPE_CHECKING:
    from leastway._maps.query import Query
    from leastway._maps.snapshot import Snapshot


def path_via(snapshot: Snapshot, stops: Any, query: Query, goals: Any = None) -> Path:
    """Through the stops in order and then, if there are `goals`, on to the nearest of them."""
    if isinstance(stops, set | frozenset):
        raise InputTypeError("stops are visited in order, so they cannot be a set; give a list")
    nodes = snapshot.names.nodes(stops, "stops")
    if not len(nodes):
        raise InputError("stops is empty; it needs at least the start")
    ends = list(nodes[1:, None])
    if goals is not None:
        ends.append(snapshot.names.nodes(goals, "goals"))
    ends = ends or [nodes]

    legs: list[Path] = []
    left, lender = query, snapshot.lender(query.avoid)
    if isinstance(lender, Avoidance):
        for node in snapshot.with_copies(nodes.item(0)):
            lender = lender.without(node)  # later legs may pass it, or end there
    with snapshot.borrowed(lender) as router:
        for start, targets in zip(nodes.tolist(), ends, strict=False):
            began = monotonic()
            legs.append(leg := snapshot.search(router, lender, start, targets, left))
            if isinstance(failure := leg._failure, Failure):
                is_first, is_last = len(legs) == 1, len(legs) == len(ends)
                failure.roles = (
                    "start" if is_first else "waypoint",
                    "goal" if is_last else "waypoint",
                )
                failure.budgets = failure.budgets and query.budgets()
                break
            left = left._replace(
                spent=left.spent + leg.cost,
                max_expansions=max(left.max_expansions - leg.expanded, 0),
                timeout=max(left.timeout - (monotonic() - began), 0),
            )
    return _joined(legs)


def _joined(legs: list[Path]) -> Path:
    """All but the last were found. If that one is empty, so is the whole."""
    first, last = legs[0], legs[-1]
    if len(legs) == 1:
        return first
    used = legs if len(last) else [last]
    pieces = [used[0].nodes, *(leg.nodes[1:] for leg in used[1:])]
    nodes: Any
    if isinstance(first.nodes, np.ndarray):
        nodes, edges = np.concatenate(pieces), None
    else:
        nodes = [node for piece in pieces for node in piece]
        edges = np.array([edge for leg in used for edge in leg.edges], np.intc)
    algorithm = "+".join(dict.fromkeys(leg.algorithm for leg in legs))
    cost, expanded = sum(leg.cost for leg in used), sum(leg.expanded for leg in legs)
    path = Path(nodes, cost, last.status, expanded, algorithm, edges, first._layout, first._roads)
    path._failure = last._failure
    path._stops = tuple(accumulate(len(leg) - 1 for leg in used))
    if traces := [leg.trace for leg in legs if leg.trace is not None]:
        path.trace = Trace(
            [visit for trace in traces for visit in trace.expanded],
            [visit for trace in traces for visit in trace.open],
            [visits for trace in traces for visits in trace.opened],
        )
    return path
