"""One version of a map, and the single paths that are found on it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, Self
from weakref import ref

import numpy as np

from leastway import _checks
from leastway._core.base.watch import Callbacks
from leastway._core.routing.router import DEFAULTS, Pool, Router
from leastway._core.search.overlay import Overlay
from leastway._core.search.regions import UndirectedRegions
from leastway._core.search.topology import Caches, Topology
from leastway._failure import Failure
from leastway._maps.avoidance import Avoidance, Lender
from leastway.errors import InputError
from leastway.path import Path, Status

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.base.lists import IntList
    from leastway._core.grid.lattice import Lattice
    from leastway._core.methods.lists import Makers
    from leastway._core.routing.workspace import Outcome, Workspace
    from leastway._core.search.neighbors import Neighbors
    from leastway._core.search.sweep import Sweeper
    from leastway._indexes.base import Index
    from leastway._maps.query import FieldQuery, Query
    from leastway._maps.stage import Stage
    from leastway._names import Names
    from leastway._roads.roads import Roads

# Costs and parents by node, as arrays or `Sparse`, and whether `max_cost` left any node out.
Swept = tuple[Any, Any, bool]

_BLOCKED, _UNREACHABLE = Status.BLOCKED, Status.UNREACHABLE  # looking a member up is slow
_QUICK_FLOOD = 4096  # nodes


class EdgeNumbers(Protocol):
    def tolist(self) -> list[int]: ...


class Snapshot:
    """Owns the topology, its names, its caches and its index. `pool` lends routers for them.

    A query pins the snapshot that it starts on. An edit changes one in place only if nothing pins
    it and its index allows that; otherwise it makes another.
    """

    has_edges = False
    roads: Roads | None = None  # of a graph
    sweep_name = "dijkstra"  # the algorithm of its `sweeper`
    stage: Stage | None = None  # where its open searches run

    def __init__(
        self,
        caches: Caches,
        names: Names,
        index: Index | None,
        new_workspace: Callable[..., Workspace],
        list_methods: Callable[[Makers], Makers],
    ) -> None:
        self.caches, self.names, self.index = caches, names, index
        self.is_behind = False  # whether its index is yet to take up an edit
        self._quick_node = names.quick_node
        self.topology = topology = caches.topology
        methods = list_methods([] if index is None else [index.method])
        # The functions must not hold `self`, or only the garbage collector could free a map.
        self.new_router = new_router = partial(_new_router, new_workspace, methods)
        self.pool = Pool(topology, lambda: new_router(caches))
        self._overlays = Pool(topology, lambda: new_router(Overlay(caches)))

    # What each kind of map supplies.

    def with_index(self, index: Index) -> Snapshot:
        """A snapshot that shares this one's topology and caches."""
        raise NotImplementedError

    def check_fit(self, query: Query, goal_count: int) -> None:
        """Raise if the query asks for something that this map cannot do."""
        raise NotImplementedError

    def path_of(self, outcome: Outcome) -> Path:
        raise NotImplementedError

    def labels_of(self, trail: IntList) -> Any:
        """As `path.nodes` holds them."""
        raise NotImplementedError

    def edges_of(self, trail: NDArray[np.intc], edges: NDArray[np.intc]) -> EdgeNumbers:
        """If the map `has_edges`, what a path keeps of those that come with its trail."""
        raise NotImplementedError

    def open_nodes(self) -> NDArray[np.uint8]:
        """A new array, with a 1 for each node that is no wall."""
        raise NotImplementedError

    @staticmethod
    def bare_steps(topology: Any, backward: bool) -> Neighbors:
        """Enough of the steps to join all that the map joins, at any prices."""
        raise NotImplementedError

    def caught_up(self, queries: float) -> Snapshot:
        """If it `is_behind`, the one on which to run so many queries. It must be pinned."""
        raise NotImplementedError

    def equip(self, router: Router) -> None:
        """Ready for this question a router that is from none of its lenders."""

    def with_copies(self, node: int) -> list[int]:
        """All the nodes that its label stands for."""
        return [node]

    def skips_nodes(self) -> bool:
        """Whether a query may expand far fewer nodes than lie as near the start as the goal."""
        return self.index is not None

    def fill_caches(self, caches: Caches) -> None:
        """Make those of a copy that a first search would need, and that take long."""

    def are_open(self, nodes: NDArray[np.intc]) -> NDArray[np.bool_]:
        return np.ones(len(nodes), bool)

    def sweeps_back_to(self, starts: NDArray[np.intc], lender: Lender) -> bool:
        """Whether a sweep from the goals prices these starts as `path` does. To it an avoided start
        is a wall, which is stepped off but never passed."""
        return True

    def nodes_as_near(
        self, ends: NDArray[np.intc], others: NDArray[np.intc]
    ) -> NDArray[np.float64]:
        """For each pair, about how many nodes lie as near its end as its other node; or more."""
        return np.full(len(ends), float(self.topology.size))

    def sweeper(self, router: Router) -> Sweeper:
        from leastway._core.routing.batches import NodeSweeper

        return NodeSweeper(router.workspace)

    def sweep(
        self,
        router: Router,
        sources: NDArray[np.intc],
        initial: NDArray[np.float64],
        asked: FieldQuery,
    ) -> Swept:
        """From these sources, in place of the roots that were asked for."""
        from leastway._core.routing.batches import sweep_field

        _checks.room_for(12 * self.topology.size, "a field of this map")
        return sweep_field(router, sources, initial, asked.backward, asked.limit)

    def steps_of_field(self, router: Router, asked: FieldQuery) -> Neighbors:
        """The forward ones that its sweep takes."""
        return router.workspace.forward

    def steps_of_agents(self) -> tuple[Neighbors, Lattice | None, int]:
        """All the steps at their true prices, and the `diagonals` and `stride` of a `Roadmap`."""
        return self.bare_steps(self.topology, False), None, 0

    def check_continuous(self) -> None:
        """Raise unless the map has continuous fields."""
        raise InputError("any_angle needs a Grid: a graph has no ground between its edges")

    # The same for all maps.

    def lender(self, avoid: Any) -> Lender:
        """Of routers that keep off the nodes of `avoid`, as a caller gives it."""
        if avoid is None:
            return self.pool
        if type(avoid) is Avoidance:
            return avoid
        nodes = self.names.nodes_or_mask(avoid, "avoid")
        return Avoidance(nodes, self.topology, self._overlays) if len(nodes) else self.pool

    def path(self, start: Any, goal: Any, query: Query | None) -> Path:
        """No query stands for the default options."""
        # Small maps are won or lost here, so this does without the context manager.
        names, quick_node = self.names, self._quick_node
        pool: Lender = self.pool
        source, target = quick_node(start), quick_node(goal)
        if source < 0 or target < 0:
            source, target = names.node(start, "start"), names.node(goal, "goal")
        options, recorder = DEFAULTS, None
        try:
            if query is not None:
                pool = self.lender(query.avoid)
            router = pool.borrow()
            try:
                if query is not None:
                    self.check_fit(query, 1)
                    options, recorder = query.for_router(names.label, [target])
                outcome = router.route(options, source, target)
                path = self.path_of(outcome)
                if outcome.status:
                    self.explain(path, source, [target], query, pool)
            finally:
                pool.give_back(router)
        except MemoryError as error:
            raise _checks.out_of_memory(error, "this search") from None
        if recorder is not None:
            path.trace = recorder.trace()
        return path

    def path_to_nearest(self, start: Any, goals: Any, query: Query) -> Path:
        source, targets = self.names.node(start, "start"), self.names.nodes(goals, "goals")
        lender = self.lender(query.avoid)
        with self.borrowed(lender) as router:
            return self.search(router, lender, source, targets, query)

    def search(
        self, router: Router, lender: Lender, source: int, targets: NDArray[np.intc], query: Query
    ) -> Path:
        """`path_to_nearest`, between node numbers, on a router from that lender."""
        self.check_fit(query, len(targets))
        options, recorder = query.for_router(self.names.label, targets)
        path = self.path_of(router.route_to_nearest(options, source, targets))
        if not path:
            self.explain(path, source, targets.tolist(), query, lender)
        if recorder is not None:
            path.trace = recorder.trace()
        return path

    def steps(self, label: Any, avoid: Any = None) -> list[tuple[Any, float]]:
        # A user's own search calls this at every node, so it too does without the context manager.
        node, label_of, pool = self.names.node(label, "node"), self.names.label, self.lender(avoid)
        router = pool.borrow()
        try:
            if self.topology.is_wall(node):
                return []
            router.admit(node)
            prices = router.workspace.forward.cheapest_steps(node)
        finally:
            pool.give_back(router)
        steps = [(label_of(head), price) for head, price in prices.items()]
        if self.roads is not None and self.roads.forbidden:  # of a junction's copies, the cheapest
            return list(dict(sorted(steps, key=lambda step: -step[1])).items())
        return steps

    def explain(
        self,
        path: Path,
        start: int,
        goals: list[int],
        query: Query | None,
        lender: Lender,
        earlier: Topology | None = None,
    ) -> None:
        """Give its `failure` to a path that was not found."""
        path._failure = self.failure(path.status, start, goals, query, lender, earlier)

    def failure(
        self,
        status: Status,
        start: int,
        goals: list[int],
        query: Query | None,
        lender: Lender,
        earlier: Topology | None = None,
    ) -> Failure:
        """Call it while the snapshot is still pinned. `earlier` is the version that was searched,
        if the map has been edited since."""
        label, topology = self.names.label, earlier or self.topology
        failure = Failure(label(start), label(goals[0]) if goals else None, len(goals))
        avoided = lender if isinstance(lender, Avoidance) else ()
        if status is _UNREACHABLE and avoided:
            failure.avoids = True
        elif status is _UNREACHABLE and topology.two_way:
            failure.are_joined = False
        elif status is _UNREACHABLE and earlier is None:
            # Telling one-way steps from separate regions takes a flood. On a large map that waits
            # until someone asks, but a path must not keep such a map alive.
            from leastway._maps.regions import are_joined

            regions = self.caches.need(UndirectedRegions)
            if topology.size <= _QUICK_FLOOD:
                failure.are_joined = are_joined(topology, regions, self.bare_steps, start, goals)
            else:
                failure.are_joined = partial(_joined_later, ref(self), ref(regions), start, goals)
        elif status is _BLOCKED:
            failure.start_is_wall = topology.is_wall(start)
            others = [goal for goal in goals if goal == start or goal not in avoided]
            failure.goals_are_walls = bool(goals) and all(map(topology.is_wall, others))
            failure.avoids = len(others) < len(goals)
        elif query is not None and status is not _UNREACHABLE:
            failure.budgets = query.budgets()
        return failure

    @contextmanager
    def pinned(self, work: str = "this search") -> Iterator[Self]:
        """No edit changes the snapshot meanwhile. `work` is named if memory runs out."""
        self.topology.pin(1)
        try:
            yield self
        except MemoryError as error:
            raise _checks.out_of_memory(error, work) from None
        finally:
            self.topology.pin(-1)

    @contextmanager
    def borrowed(self, lender: Lender | None = None) -> Iterator[Router]:
        pool = lender or self.pool
        try:
            router = pool.borrow()
            try:
                yield router
            finally:
                pool.give_back(router)
        except MemoryError as error:
            raise _checks.out_of_memory(error, "this search") from None


def _new_router(
    new_workspace: Callable[..., Workspace],
    methods: Makers,
    on: Caches | Overlay,
    is_sliced: bool = False,
) -> Router:
    """On the topology of those caches, or of that overlay."""
    caches, callbacks = on.caches if isinstance(on, Overlay) else on, Callbacks()
    callbacks.watch.is_sliced = is_sliced
    workspace = new_workspace(caches.topology, caches, callbacks)
    if isinstance(on, Overlay):
        workspace.overlay = on
    return Router(workspace, methods)


def _joined_later(
    snapshot: ref[Snapshot], regions: ref[UndirectedRegions], start: int, goals: list[int]
) -> bool | None:
    from leastway._maps.regions import are_joined

    if (owner := snapshot()) is None or (labels := regions()) is None:
        return None
    with owner.pinned():
        return are_joined(owner.topology, labels, owner.bare_steps, start, goals)
