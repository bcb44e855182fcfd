"""The questions that every kind of map answers."""

from __future__ import annotations

import os
from _thread import allocate_lock
from math import inf
from operator import length_hint
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast

from leastway._maps.query import Heuristic, Query, checked_query
from leastway._maps.snapshot import Snapshot
from leastway._roads.place import Place, listed, places_among
from leastway.errors import InputTypeError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway._maps.agents.crowd import Crowd
    from leastway._maps.agents.plan import Plan
    from leastway._maps.progress import Progress
    from leastway._maps.searches import Search
    from leastway.field import Field
    from leastway.path import Path

MANY = 1000  # queries, for a batch that does not say how many it has
Kind = TypeVar("Kind", bound=Snapshot)


class Map(Generic[Kind]):
    """Each question reads `_snapshot` once. An edit holds `_editing` while it changes or replaces
    that. Batches, fields, trips and indexes are imported on first use, to keep start-up short."""

    _snapshot: Kind
    _editing = allocate_lock()
    _OPTIONS = Query._fields[: Query._fields.index("any_angle")]  # those that `path` takes
    _make_field: Any  # (snapshot, router, sweeping) -> Field
    __iter__ = None  # indexing must not make a map look like a sequence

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
        avoid: Any = None,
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
            avoid: Nodes that are walls for this query alone. The path may start on one.
        """
        query = None
        if not (
            algorithm == "auto"
            and heuristic is None
            and max_expansions is timeout is avoid is None
            and closest is trace is False
            and heuristic_weight == 1.0
            and max_cost == inf
        ):
            budgets = max_cost, max_expansions, timeout
            query = checked_query(
                algorithm, heuristic, heuristic_weight, *budgets, closest, trace, avoid
            )
        snapshot = self._snapshot
        if snapshot.is_behind or avoid is not None or type(start) is Place or type(goal) is Place:
            snapshot = self._asked(1, query and query.avoid, start, goal)
        return snapshot.path(start, goal, query)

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
        avoid: Any = None,
    ) -> Path:
        """The cheapest path to any of `goals`, by one search. The options are those of `path`.

        >>> import leastway as lw
        >>> list(lw.Grid(walls=[[0, 0, 0, 0]]).path_to_nearest((0, 1), [(0, 3), (0, 0)]))
        [(0, 1), (0, 0)]
        """
        budgets = max_cost, max_expansions, timeout
        query = checked_query(
            algorithm, heuristic, heuristic_weight, *budgets, closest, trace, avoid
        )
        return self._asked(1, query.avoid).path_to_nearest(start, goals, query)

    def path_via(self, stops: Any, **options: Any) -> Path:
        """The cheapest path through `stops` in order, from the first to the last.

        >>> import leastway as lw
        >>> list(lw.Grid(walls=[[0, 0, 0]]).path_via([(0, 1), (0, 2), (0, 0)]))
        [(0, 1), (0, 2), (0, 1), (0, 0)]

        The options are those of `path`. A budget holds for the whole trip. Each leg starts afresh,
        so a turn at a stop is free.
        """
        from leastway._maps.trips import path_via

        query = self._query(options)
        if avoided := places_among(query.avoid):
            # As with a node, later legs may pass the start.
            stops = listed(stops)
            start = next(iter(stops)) if places_among(stops) else None
            if type(start) is Place and start in avoided:
                query = query._replace(avoid=[end for end in query.avoid if start != end])
        return path_via(self._asked(1, query.avoid), stops, query)

    def begin(self, start: Any, goal: Any, **options: Any) -> Search:
        """A search for `path(start, goal, **options)`, which its `run` does a little at a time.

        >>> import leastway as lw
        >>> search = lw.Grid(walls=[[0, 0, 0]]).begin((0, 0), (0, 2))
        >>> while not search.done:
        ...     path = search.run(timeout=0.002)
        >>> path.cost
        2.0

        A budget that is given here holds for all the runs together.
        """
        from leastway._maps.searches import Search

        query = self._query(options)
        return Search(self._asked(0, query.avoid, start, goal), start, goal, query)

    def paths(
        self,
        starts: Any,
        goals: Any,
        *,
        workers: int | None = None,
        progress: Progress = None,
        **options: Any,
    ) -> list[Path]:
        """The path from each start to the goal at the same position, on `workers` threads.

        >>> import leastway as lw
        >>> grid = lw.Grid(walls=[[0, 0, 1]])
        >>> [str(path.status) for path in grid.paths([(0, 0), (0, 0)], [(0, 1), (0, 2)])]
        ['found', 'blocked']

        The options are those of `path`. A budget holds for each pair.
        """
        from leastway._maps.pairs import paths

        query = self._query(options) if options else None
        return paths(
            self._asked(length_hint(starts, MANY), query and query.avoid),
            starts,
            goals,
            query,
            workers,
            progress,
        )

    def path_costs(
        self,
        starts: Any,
        goals: Any,
        *,
        workers: int | None = None,
        progress: Progress = None,
        **options: Any,
    ) -> NDArray[np.float64]:
        """Like `paths`, but only the costs: `inf` where there is no path.

        >>> import leastway as lw
        >>> lw.Grid(walls=[[0, 0, 1]]).path_costs([(0, 0), (0, 0)], [(0, 1), (0, 2)])
        array([ 1., inf])
        """
        from leastway._maps.pairs import path_costs

        query = self._query(options) if options else None
        return path_costs(
            self._asked(length_hint(starts, MANY), query and query.avoid),
            starts,
            goals,
            query,
            workers,
            progress,
        )

    def cost_matrix(
        self,
        sources: Any,
        targets: Any,
        *,
        max_cost: float = inf,
        avoid: Any = None,
        workers: int | None = None,
        progress: Progress = None,
    ) -> NDArray[np.float64]:
        """The cost from every source (rows) to every target (columns); `inf` for no path, or for
        none within `max_cost`.

        >>> import leastway as lw
        >>> lw.Graph([("a", "b", 2)]).cost_matrix(["a", "b"], ["a", "b"])
        array([[ 0.,  2.],
               [inf,  0.]])
        """
        from leastway._maps.matrices import cost_matrix

        avoid = listed(avoid)
        return cost_matrix(
            self._asked(inf, avoid), sources, targets, max_cost, avoid, workers, progress
        )

    def field_from(
        self,
        sources: Any,
        *,
        initial: Any = None,
        max_cost: float = inf,
        avoid: Any = None,
        workers: int | None = None,
        progress: Progress = None,
        any_angle: bool = False,
    ) -> Field:
        """The cheapest way from the nearest of `sources` to every node.

        >>> import leastway as lw
        >>> lw.Grid(costs=[[1, 5, 2]]).field_from([(0, 0)]).costs
        array([[0., 5., 7.]])

        A large grid is swept on up to `workers` threads. The result does not depend on how many.

        Args:
            initial: A starting cost for each source, of any sign. All costs include it, and so
                does `max_cost`.
            avoid: Nodes that are walls for this field alone. A source may be one.
            any_angle: On a 2-D grid, the cost of ways in any direction, whose isolines are round.
        """
        return self._field(sources, False, initial, max_cost, avoid, workers, progress, any_angle)

    def field_to(
        self,
        goals: Any,
        *,
        initial: Any = None,
        max_cost: float = inf,
        avoid: Any = None,
        workers: int | None = None,
        progress: Progress = None,
        any_angle: bool = False,
    ) -> Field:
        """The cheapest way from every node to the nearest of `goals`.

        >>> import leastway as lw
        >>> lw.Grid(costs=[[1, 5, 2]]).field_to([(0, 0)]).costs
        array([[0., 1., 6.]])

        The options are those of `field_from`. An avoided node holds the cost of stepping off it.
        """
        return self._field(goals, True, initial, max_cost, avoid, workers, progress, any_angle)

    def plan(
        self,
        starts: Any,
        goals: Any,
        timeout: float | None = 10.0,
        improve: float = 0.0,
        optimal: bool = False,
        seed: int = 0,
        workers: int | None = None,
        progress: Progress = None,
    ) -> Plan:
        """Paths on which agents go from `starts` to `goals`, all at once and without collisions.

        >>> import leastway as lw
        >>> plan = lw.Grid(walls=[[0, 0, 0], [1, 0, 1]]).plan([(0, 0), (0, 2)], [(0, 2), (0, 0)])
        >>> plan.cost, plan.makespan
        (7.0, 4)

        Each step or wait takes a tick. No two agents share a node, swap, or cross diagonals.

        Args:
            timeout: The seconds allowed for finding a plan, and with `optimal` for proving it.
            improve: Further seconds to spend on making it cheaper, on `workers` threads.
            optimal: Seek the cheapest plan. If time runs out, the best so far is not `is_optimal`.
            seed: Without `improve`, the same one gives the same plan.
        """
        from leastway._maps.agents.planning import checked_options, plan

        options = checked_options(timeout, improve, optimal, seed, workers, progress)
        return plan(self._snapshot, starts, goals, options)

    def crowd(self, starts: Any, goals: Any, seed: int = 0) -> Crowd:
        """Agents that move without collisions one tick at a time, while goals and the map change.

        >>> import leastway as lw
        >>> crowd = lw.Grid(walls=[[0, 0, 0]]).crowd([(0, 0), (0, 1)], [(0, 2), (0, 2)])
        >>> crowd.step().tolist(), crowd.arrived.tolist()
        ([[0, 1], [0, 2]], [False, True])
        """
        from leastway._maps.agents.crowd import Crowd

        return Crowd(self, starts, goals, seed)

    def steps(self, node: Any, *, avoid: Any = None) -> list[tuple[Any, float]]:
        """Each node that one step leads to from `node`, and the cost of the cheapest such step.

        >>> import leastway as lw
        >>> lw.Grid(costs=[[1, 5], [lw.WALL, 1]]).steps((0, 0))
        [((0, 1), 5.0)]

        Links count as steps, and a wall has none. It fits the `successors` of `lw.search`.
        """
        if avoid is None and type(node) is not Place:
            return self._snapshot.steps(node)
        avoid = listed(avoid)
        return self._asked(0, avoid, node).steps(node, avoid)

    @property
    def is_prepared(self) -> bool:
        """Whether the map has an index: `prepare` built one, and no edit has dropped it."""
        snapshot = self._snapshot
        return snapshot.index is not None or snapshot.is_behind

    def prepare(self, *, progress: Progress = None) -> Self:
        """Build an index, which later queries use. Returns this map.

        >>> import leastway as lw
        >>> graph = lw.Graph([("a", "b", 1), ("b", "c", 1), ("a", "c", 3)]).prepare()
        >>> path = graph.path("a", "c")
        >>> path.nodes, path.algorithm
        (['a', 'b', 'c'], 'hierarchy')

        A map that no index would help is left as it is. On uneven ground the index outlasts edits
        that leave no cell cheaper than it is now. A graph's outlasts new weights, after
        which calling this again makes queries quicker. Any other change drops an index.
        """
        from leastway._indexes.choice import build_index
        from leastway._maps.progress import reporter

        report = reporter(progress) or (lambda done, total: None)
        with self._snapshot.pinned("this index") as snapshot:
            if snapshot.index is None or not snapshot.index.is_sharp(snapshot.topology):
                index = build_index(
                    snapshot.topology, lambda share: report(min(int(1000 * share), 999), 1000)
                )
                with self._editing:
                    if index is not None and self._snapshot is snapshot:  # else it is outdated
                        self._snapshot = cast(Kind, snapshot.with_index(index))
        report(1000, 1000)
        return self

    @classmethod
    def _of(cls, snapshot: Kind) -> Self:
        made = object.__new__(cls)
        made._snapshot = snapshot
        return made

    def _current(self, queries: float) -> Kind:
        """The snapshot for so many queries that could use an index, which may first have to take
        up some edits."""
        snapshot = self._snapshot
        if not snapshot.is_behind:
            return snapshot
        with snapshot.pinned("this index"):
            current = cast(Kind, snapshot.caught_up(queries))
            with self._editing:
                if self._snapshot is snapshot:  # else it is outdated
                    self._snapshot = current
        return current

    def _asked(self, queries: float, avoid: Any, *ends: Any) -> Kind:
        """The snapshot to put one question to. `ends` are all of its ends, if they are known."""
        return self._snapshot

    def _field(
        self,
        roots: Any,
        backward: bool,
        initial: Any,
        max_cost: float,
        avoid: Any,
        workers: int | None,
        progress: Progress,
        any_angle: bool,
    ) -> Field:
        from leastway._maps.fields import field

        avoid = listed(avoid)
        options = initial, max_cost, avoid, workers, progress, any_angle
        return field(self._make_field, self._asked(0, avoid), roots, backward, *options)

    def _query(self, options: dict[str, Any]) -> Query:
        for name in options:
            if name not in self._OPTIONS:
                raise InputTypeError(
                    f"a path on a {type(self).__name__} has no option {name!r}; "
                    f"it takes {', '.join(self._OPTIONS)}"
                )
        return checked_query(**options)


if hasattr(os, "register_at_fork"):
    # The thread that held the lock does not live on in the child; its edit is whole or absent.
    os.register_at_fork(after_in_child=lambda: setattr(Map, "_editing", allocate_lock()))
