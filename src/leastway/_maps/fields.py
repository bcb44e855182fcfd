"""Sweeps a whole map into a `Field`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _arrays, _checks
from leastway._core.routing.batches import exits_of
from leastway._maps.avoidance import Avoidance
from leastway._maps.progress import Progress, reporter
from leastway._maps.query import FieldQuery, checked_limit, dearest_allowed
from leastway.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.routing.router import Router
    from leastway._maps.snapshot import Snapshot, Swept
    from leastway.field import Field


class Offers(NamedTuple):
    """Ways to reach some nodes: the cost of each, and the node before it or -1."""

    nodes: NDArray[np.intc]
    costs: NDArray[np.float64]
    parents: NDArray[np.intc]

    def only(self, chosen: NDArray[Any]) -> Offers:
        return Offers(self.nodes[chosen], self.costs[chosen], self.parents[chosen])

    def cheapest(self) -> NDArray[np.intp]:
        """The position of the first of the cheapest for each node."""
        order = np.lexsort((self.costs, self.nodes))
        return order[np.unique(self.nodes[order], return_index=True)[1]]


def field(
    make: Callable[[Any, Router, Sweeping], Field],
    snapshot: Snapshot,
    values: Any,
    backward: bool,
    initial: Any,
    max_cost: float | None,
    avoid: Any,
    workers: int | None,
    progress: Progress,
    any_angle: bool,
) -> Field:
    """To the nearest of `values` if `backward`, or else from it."""
    if initial is not None and max_cost is not None and _checks.real(max_cost, "max_cost") < 0:
        limit = dearest_allowed(_checks.real(max_cost, "max_cost"))
    else:
        limit = checked_limit(max_cost)
    if any_angle := _checks.flag(any_angle, "any_angle"):
        snapshot.check_continuous()
    workers = None if workers is None else _checks.whole(workers, "workers", 1)
    report, size, lender = reporter(progress), snapshot.topology.size, snapshot.lender(avoid)
    avoided = lender.nodes if isinstance(lender, Avoidance) else None
    role = "goals" if backward else "sources"
    roots = snapshot.names.nodes(values, role)
    if _arrays.is_collection(initial):
        _checks.in_order(values, role, "initial")
    initial = None if initial is None else _checked_initial(initial, len(roots), role)
    sweeping = Sweeping(roots, initial, backward, limit, avoided, workers, any_angle)
    with snapshot.borrowed(lender) as router:
        if report:
            router.workspace.watch.listener = lambda done: report(min(done, size - 1), size)
        made = make(snapshot, router, sweeping)
    if report:
        report(size, size)
    return made


class Sweeping(FieldQuery):
    """Runs the query, and sees to the avoided nodes that a path may start on."""

    def own(self) -> Offers:
        """The roots, at their initial costs."""
        totals = np.zeros(len(self.roots)) if self.initial is None else self.initial
        return Offers(self.roots, totals, np.full(len(self.roots), -1, np.intc))

    def run(self, snapshot: Snapshot, router: Router, own: Offers, *more: Offers) -> Swept:
        """As `Snapshot.sweep`, from these roots. `more` sources must not be avoided."""
        avoided, limit, roots = self.avoided, self.limit, own.nodes
        exits = partial(exits_of, router.workspace, snapshot.steps_of_field(router, self))
        if avoided is not None and not self.backward:
            at, heads, prices = exits(roots)
            first_steps = Offers(heads, own.costs[at] + prices, roots[at])
            more = (*more, first_steps)
        sources, totals, _ = map(np.concatenate, zip(own, *more, strict=True)) if more else own
        costs, parents, was_cut_off = snapshot.sweep(router, sources, totals, self)
        if avoided is not None:
            # The sweep took them for walls, but a path may start on one.
            if self.backward:
                at, heads, prices = exits(avoided)
                first_steps = Offers(avoided[at], costs[heads] + prices, heads)
            was_cut_off |= _take_up(first_steps, costs, parents, limit)
            is_pending = (own.costs < costs[roots]) | np.isin(roots, first_steps.nodes)
            own = own.only(is_pending & snapshot.are_open(roots))
            was_cut_off |= _take_up(own, costs, parents, limit)
        return costs, parents, was_cut_off


def _checked_initial(initial: Any, count: int, role: str) -> NDArray[np.float64]:
    """Inf leaves a source out."""
    numbers = _arrays.one_for_each(initial, count, "initial", role)
    is_bad = ~((abs(numbers) <= _checks.LARGEST_COST) | (numbers == inf))
    if is_bad.any():
        raise InputError(
            f"initial[{is_bad.argmax()}] is {numbers[is_bad.argmax()]:g}; it must lie within "
            f"{_checks.LARGEST_COST:g} of 0, or be lw.WALL to leave that one out"
        )
    return numbers


def _take_up(offers: Offers, costs: Any, parents: Any, limit: float) -> bool:
    """Give each node its cheapest offer, unless it has a cheaper way. Returns whether the limit has
    kept any from being reached."""
    nodes, totals, before = offers.only(offers.cheapest())
    wins = (totals < inf) & (totals <= costs[nodes])
    is_taken = wins & (totals <= limit)
    costs[nodes[is_taken]], parents[nodes[is_taken]] = totals[is_taken], before[is_taken]
    return bool((wins & ~is_taken).any())
