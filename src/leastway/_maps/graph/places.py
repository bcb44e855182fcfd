"""Lets places stand for nodes in one question."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._failure import Failure
from leastway._maps.avoidance import Avoidance, Lender
from leastway._maps.graph.snapshot import GraphSnapshot
from leastway._roads.names import PlaceNames
from leastway.path import Path, Status

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.routing.router import Pool, Router
    from leastway._core.search.topology import Topology
    from leastway._maps.query import Query
    from leastway._maps.stage import Stage
    from leastway._roads.place import Place


class _Equipper:
    """Wraps a pool, and gives each router that it lends the places of the present question."""

    def __init__(self, pool: Pool, names: PlaceNames) -> None:
        self._pool, self._names, self.give_back = pool, names, pool.give_back

    def borrow(self) -> Router:
        return _equipped(self._pool.borrow(), self._names)

    def make_router(self) -> Router:
        return _equipped(self._pool.make_router(), self._names)


def _equipped(router: Router, names: PlaceNames) -> Router:
    router.workspace.ends.places = names.places  # type: ignore[attr-defined]
    return router


class SnapshotWithPlaces(GraphSnapshot):
    """The `base` snapshot, but with names that number places too. A question must find all its
    ends before it borrows a router. To avoid places, it has a base of its own on which their edges
    are closed."""

    names: PlaceNames

    def __init__(self, base: GraphSnapshot, avoided: Sequence[Place]) -> None:
        assert base.positions is not None
        roads = base.roads
        weights = base.network.weights.copy() if avoided else base.network.weights
        in_space = base.positions.one_in_space
        names = PlaceNames(base.names, roads, base.network.size, weights, avoided, in_space)
        if names.cuts:
            courses, is_cut = roads.courses.first, np.zeros(len(weights), bool)
            is_cut[courses[[place.edge for place in names.cuts]]] = True
            base = base.reweighted(np.where(is_cut[courses], np.inf, weights))
        vars(self).update(vars(base))
        self.base, self.names, self.roads = base, names, roads.avoiding(names.cuts)
        self.pool = _Equipper(base.pool, self.names)  # type: ignore[assignment]
        self._overlays = _Equipper(base._overlays, self.names)  # type: ignore[assignment]

    @property
    def stage(self) -> Stage | None:
        return self.base.stage

    @stage.setter
    def stage(self, stage: Stage | None) -> None:
        self.base.stage = stage

    def equip(self, router: Router) -> None:
        _equipped(router, self.names)

    def own_weights(self) -> NDArray[np.float64]:
        return self.names.weights

    def has_only_nodes(self) -> bool:
        return not self.names.found and self.base.has_only_nodes()

    def sweeps_back_to(self, starts: NDArray[np.intc], lender: Lender) -> bool:
        """An avoided start may reach a place with no node between."""
        return not (self.names.found and isinstance(lender, Avoidance))

    def steps(self, label: Any, avoid: Any = None) -> list[tuple[Any, float]]:
        end, cheapest = self.names.node(label, "node"), {}
        if end < self.network.size:
            return super().steps(label, avoid)
        with self.borrowed(self.lender(avoid)) as router:
            accesses = router.workspace.ends.accesses_of(end, False)  # type: ignore[attr-defined]
            for node, cost, _ in sorted(accesses, key=lambda access: -access[1]):
                if not router.workspace.topology.is_wall(node):
                    cheapest[self.names.label(node)] = cost
        return list(cheapest.items())

    def explain(
        self,
        path: Path,
        start: int,
        goals: list[int],
        query: Query | None,
        lender: Lender,
        earlier: Topology | None = None,
    ) -> None:
        """To the kernels an avoided place is no wall, but a goal that no edge leads to."""
        cuts = range(self.network.size, self.network.size + len(self.names.cuts))
        avoided = lender if isinstance(lender, Avoidance) else ()
        if cuts and goals and all(goal in cuts or goal in avoided for goal in goals):
            failure = Failure(self.names.label(start), self.names.label(goals[0]), len(goals))
            failure.goals_are_walls = failure.avoids = True
            path.status, path._failure = Status.BLOCKED, failure
        else:
            super().explain(path, start, goals, query, lender, earlier)

    def failure(
        self,
        status: Status,
        start: int,
        goals: list[int],
        query: Query | None,
        lender: Lender,
        earlier: Topology | None = None,
    ) -> Failure:
        if max([start, *goals]) < self.network.size and not self.names.cuts:
            return self.base.failure(status, start, goals, query, lender, earlier)
        if status is not Status.UNREACHABLE:
            return super().failure(status, start, goals, query, lender, earlier)
        label = self.names.label  # places belong to no region
        failure = Failure(label(start), label(goals[0]) if goals else None, len(goals))
        failure.avoids = isinstance(lender, Avoidance) or bool(self.names.cuts)
        return failure
