"""The questions that every kind of map answers."""

from __future__ import annotations

import os
from _thread import allocate_lock
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from leastway import _checks
from leastway._core.batches import fill_rows, route_pairs, sweep_field
from leastway._core.lists import IntList
from leastway._core.router import METHOD_NAMES, Pool
from leastway._core.sweep import spread_owners
from leastway._maps.progress import Progress, reporter
from leastway._maps.query import STATUSES, Heuristic, Query
from leastway._maps.workers import share_out
from leastway.errors import InputError
from leastway.field import Field
from leastway.path import Path

if TYPE_CHECKING:
    from os import PathLike

    from numpy.typing import NDArray


class Map:
    """A query borrows a router from `_pool`, which pins that version of the map. An edit takes
    `_editing`, and replaces the pool unless it can change the map in place."""

    _pool: Pool
    _editing = allocate_lock()
    __iter__ = None  # indexing must not make a map look like a sequence

    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    def path(
        self,
        start: Any,
        goal: Any,
        *,
        algorithm: str = "auto",
        heuristic: Heuristic | None = None,
        heuristic_weight: float = 1.0,
        max_cost: float = inf,
        max_expansions: int | None = None,
        timeout: float | None = None,
        closest: bool = False,
        trace: bool = False,
    ) -> Path:
        """The cheapest path from `start` to `goal`. If there is none, its `status` says why.

        >>> import leastway as lw
        >>> lw.Graph([("a", "b", 1), ("b", "c", 1), ("a", "c", 3)]).path("a", "c").nodes
        ['a', 'b', 'c']

        Args:
            algorithm: `"auto"`, `"astar"`, `"dijkstra"`, `"bidirectional"` or `"jps"`.
            heuristic: `heuristic(node, goal)`, in place of the map's own estimate. The path is
                the cheapest if it never overestimates.
            heuristic_weight: Above 1 the search is greedier, and the path may cost up to that
                many times the least.
            max_cost: Give up on paths that cost more.
            max_expansions: Give up after expanding this many nodes.
            timeout: Give up after this many seconds.
            closest: With no path to the goal, lead to the reached node that is nearest to it.
            trace: Record the search in `path.trace`.
        """
        query = None
        if not (
            algorithm == "auto"
            and heuristic is None
            and max_expansions is timeout is None
            and closest is trace is False
            and heuristic_weight == 1.0
            and max_cost == inf
        ):
            query = Query(
                algorithm,
                heuristic,
                heuristic_weight,
                max_cost,
                max_expansions,
                timeout,
                closest,
                trace,
            )
        return self._path(start, goal, query)

    def path_to_nearest(
        self,
        start: Any,
        goals: Any,
        *,
        algorithm: str = "auto",
        heuristic: Heuristic | None = None,
        heuristic_weight: float = 1.0,
        max_cost: float = inf,
        max_expansions: int | None = None,
        timeout: float | None = None,
        closest: bool = False,
        trace: bool = False,
    ) -> Path:
        """The cheapest path to any of `goals`, by one search. The options are those of `path`.

        >>> import leastway as lw
        >>> list(lw.Grid(walls=[[0, 0, 0, 0]]).path_to_nearest((0, 1), [(0, 3), (0, 0)]))
        [(0, 1), (0, 0)]
        """
        query = Query(
            algorithm,
            heuristic,
            heuristic_weight,
            max_cost,
            max_expansions,
            timeout,
            closest,
            trace,
        )
        with self._borrowed() as router:
            names = router.atlas.names
            source, targets = names.node(start, "start"), names.nodes(goals, "goals")
            self._check_fit(query, router.atlas, len(targets))
            query.hand_to(router, names.label, lambda: list(map(names.label, targets.tolist())))
            router.route_to_nearest(source, targets)
            path = self._answer(router)
        path.trace = query.trace()
        return path

    def paths(
        self, starts: Any, goals: Any, *, workers: int | None = None, progress: Progress = None
    ) -> list[Path]:
        """The path from each start to the goal at the same position, on `workers` threads.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[0, 0, 1]])
        >>> [str(path.status) for path in grid.paths([(0, 0), (0, 0)], [(0, 1), (0, 2)])]
        ['found', 'blocked']
        """
        answers: dict[int, list[Path]] = {}

        def work(router: Any, part: slice) -> None:
            trails = IntList()
            costs, facts = route_pairs(router, sources[part], targets[part], trails)
            nodes, edges = self._unpack(router.atlas, trails)
            layout = router.atlas.names.layout
            first, paths = 0, []
            for cost, (status, method, expanded, end) in zip(
                costs.tolist(), facts.tolist(), strict=True
            ):
                taken = None if edges is None else edges[first : max(end - 1, first)].copy()
                outcome = cost, STATUSES[status], expanded, METHOD_NAMES[method]
                paths.append(Path(nodes[first:end].copy(), *outcome, taken, layout))
                first = end
            answers[part.start] = paths

        with self._pinned() as pool:
            sources, targets = _pairs(pool, starts, goals)
            share_out(pool, len(sources), work, workers, progress)
        return [path for first in sorted(answers) for path in answers[first]]

    def path_costs(
        self, starts: Any, goals: Any, *, workers: int | None = None, progress: Progress = None
    ) -> NDArray[np.float64]:
        """Like `paths`, but only the costs: `inf` where there is no path.

        >>> import leastway as lw
        >>> lw.Grid(walls=[[0, 0, 1]]).path_costs([(0, 0), (0, 0)], [(0, 1), (0, 2)])
        array([ 1., inf])
        """

        def work(router: Any, part: slice) -> None:
            costs[part] = route_pairs(router, sources[part], targets[part], None)[0]

        with self._pinned() as pool:
            sources, targets = _pairs(pool, starts, goals)
            costs = np.empty(len(sources))
            share_out(pool, len(sources), work, workers, progress)
        return costs

    def cost_matrix(
        self, sources: Any, targets: Any, *, workers: int | None = None, progress: Progress = None
    ) -> NDArray[np.float64]:
        """The cost from every source (rows) to every target (columns); `inf` for no path.

        >>> import leastway as lw
        >>> lw.Graph([("a", "b", 2)]).cost_matrix(["a", "b"], ["a", "b"])
        array([[ 0.,  2.],
               [inf,  0.]])
        """

        def work(router: Any, part: slice) -> None:
            fill_rows(router, few[part], many, backward, rows[part])

        with self._pinned() as pool:
            names = pool.atlas.names
            few, many = names.nodes(sources, "sources"), names.nodes(targets, "targets")
            _checks.room_for(8 * len(few) * len(many), f"a {len(few)} x {len(many)} matrix")
            rows = matrix = np.empty((len(few), len(many)))
            if pool.index and pool.index.fill_matrix(pool, few, many, matrix, workers, progress):
                return matrix
            backward = len(many) < len(few)  # one sweep for each node of the smaller side
            if backward:
                few, many, rows = many, few, matrix.T
            share_out(pool, len(few), work, workers, progress, largest_slice=16)
        return matrix

    def field_from(
        self, sources: Any, *, max_cost: float = inf, progress: Progress = None
    ) -> Field:
        """The cheapest way from the nearest of `sources` to every node.

        >>> import leastway as lw
        >>> lw.Grid(costs=[[1, 5, 2]]).field_from([(0, 0)]).costs
        array([[0., 5., 7.]])
        """
        return self._field(sources, False, max_cost, progress)

    def field_to(self, goals: Any, *, max_cost: float = inf, progress: Progress = None) -> Field:
        """The cheapest way from every node to the nearest of `goals`.

        >>> import leastway as lw
        >>> lw.Grid(costs=[[1, 5, 2]]).field_to([(0, 0)]).costs
        array([[0., 1., 6.]])
        """
        return self._field(goals, True, max_cost, progress)

    def prepare(self, *, progress: Progress = None) -> Self:
        """Build an index, which later queries use. An edit drops it. Returns this map.

        >>> import leastway as lw
        >>> graph = lw.Graph([("a", "b", 1), ("b", "c", 1), ("a", "c", 3)]).prepare()
        >>> path = graph.path("a", "c")
        >>> path.nodes, path.algorithm
        (['a', 'b', 'c'], 'hierarchy')

        A map that no index would help is left as it is.
        """
        from leastway._indexes.choice import build_index

        report = reporter(progress) or (lambda done, total: None)
        with self._pinned("this index") as pool:
            if pool.index is None:
                index = build_index(
                    pool.atlas, lambda share: report(min(int(1000 * share), 999), 1000)
                )
                with self._editing:
                    if index is not None and self._pool is pool:  # else an edit has outdated it
                        self._pool = index.pool_for(pool.atlas)
        report(1000, 1000)
        return self

    def save(self, file: str | PathLike[str]) -> None:
        """Write the map and its index to a file, usually named `.lw`, that `lw.load` reads."""
        from leastway._saving.state import write_state

        state: Any = self.__getstate__()
        write_state(state, file)

    # What each kind of map supplies.

    def _check_fit(self, query: Query, atlas: Any, goal_count: int) -> None:
        """Raise if the query asks for something that this map cannot do."""
        raise NotImplementedError

    def _unpack(self, atlas: Any, trail: IntList) -> tuple[Any, NDArray[np.intc] | None]:
        """A trail as a path's nodes, and on a graph the edge that follows each."""
        raise NotImplementedError

    def _field_details(
        self, atlas: Any, parents: NDArray[np.intc], backward: bool
    ) -> tuple[NDArray[np.intc] | None, NDArray[np.uint8] | None]:
        """On a graph each node's edge to its parent; on a grid a copy of the free cells' bits."""
        raise NotImplementedError

    # The same for all maps.

    def _path(self, start: Any, goal: Any, query: Query | None) -> Path:
        # Small maps are won or lost here, so this does without the context manager.
        pool = self._pool
        try:
            router = pool.borrow()
            try:
                names = router.atlas.names
                source, target = names.node(start, "start"), names.node(goal, "goal")
                if query is not None:
                    self._check_fit(query, router.atlas, 1)
                    query.hand_to(router, names.label, lambda: [names.label(target)])
                router.route(source, target)
                path = self._answer(router)
            finally:
                pool.give_back(router)
        except MemoryError as error:
            raise _checks.out_of_memory(error, "this search") from None
        if query is not None:
            path.trace = query.trace()
        return path

    def _answer(self, router: Any) -> Path:
        atlas = router.atlas
        nodes, edges = self._unpack(atlas, router.trail)
        status, method = STATUSES[router.status], METHOD_NAMES[router.method]
        return Path(nodes, router.cost, status, router.expanded, method, edges, atlas.names.layout)

    def _field(self, values: Any, backward: bool, max_cost: float, progress: Progress) -> Field:
        max_cost = inf if max_cost is None else _checks.non_negative(max_cost, "max_cost")
        report = reporter(progress)
        with self._borrowed() as router:
            atlas = router.atlas
            roots = atlas.names.nodes(values, "goals" if backward else "sources")
            _checks.room_for(12 * atlas.size, "a field of this map")
            if report:
                router.watch.listener = lambda done: report(min(done, atlas.size - 1), atlas.size)
            costs, parents, was_cut_off = sweep_field(router, roots, backward, max_cost)
            edges, free = self._field_details(atlas, parents, backward)
        if report:
            report(atlas.size, atlas.size)
        return Field(
            atlas.names, roots, costs, parents, edges, backward, spread_owners, free, was_cut_off
        )

    @staticmethod
    def _index_state(pool: Pool) -> tuple[str, Any] | None:
        return None if pool.index is None else (pool.index.kind, pool.index.arrays())

    def _restore_index(self, state: tuple[str, Any] | None) -> None:
        if state is not None:
            from leastway._indexes.choice import restore_index

            self._pool = restore_index(self._pool.atlas, *state).pool_for(self._pool.atlas)

    @contextmanager
    def _pinned(self, work: str = "this search") -> Iterator[Pool]:
        """One version of the map, which no edit changes while it is held."""
        pool = self._pool
        pool.pin(1)
        try:
            yield pool
        except MemoryError as error:
            raise _checks.out_of_memory(error, work) from None
        finally:
            pool.pin(-1)

    @contextmanager
    def _borrowed(self) -> Iterator[Any]:
        with self._pinned() as pool:
            router = pool.borrow()
            try:
                yield router
            finally:
                pool.give_back(router)


if hasattr(os, "register_at_fork"):
    # The thread that held the lock does not live on in the child; its edit is whole or absent.
    os.register_at_fork(after_in_child=lambda: setattr(Map, "_editing", allocate_lock()))


def _pairs(pool: Pool, starts: Any, goals: Any) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
    sources, targets = (
        pool.atlas.names.nodes(starts, "starts"),
        pool.atlas.names.nodes(goals, "goals"),
    )
    if len(sources) != len(targets):
        raise InputError(
            f"starts and goals are paired one by one, but there are {len(sources)} starts and "
            f"{len(targets)} goals; cost_matrix pairs each with each"
        )
    return sources, targets
