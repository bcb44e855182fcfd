"""A search that runs a little at a time."""

from __future__ import annotations

from math import inf
from time import monotonic
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from leastway import _checks
from leastway._core.base.lists import IntList
from leastway._core.search.overlay import History
from leastway._maps.avoidance import Avoidance
from leastway._maps.query import Query, checked_budgets
from leastway._maps.stage import Stage
from leastway.errors import InputError, InputTypeError
from leastway.path import Path, Status

if TYPE_CHECKING:
    from leastway._core.routing.router import Router
    from leastway._maps.snapshot import Snapshot

__all__ = ["Search"]

_NO_TRAIL, _NO_NODES = IntList(), np.empty(0, np.intc)
LONGEST_MAKE_UP = 0.0005  # seconds
UNFINISHED = "the search has not finished; run it again"


class Search:
    """What `begin` returns: a search that is spread over several calls, such as one a frame.

    >>> import leastway as lw
    >>> search = lw.Grid(costs=[[1, 2, 3, 4]]).begin((0, 0), (0, 3))
    >>> search.run(max_expansions=2), search.done
    (<Path limit>, False)
    >>> search.run().cost, search.done
    (9.0, True)

    It sees the map as it was at `begin`, and ends at the cost that `path` gave then. It holds no
    thread, and may be dropped at any time.
    """

    _stage: Stage | None = None  # until it is done
    _router: Router | None = None  # from its first run on

    def __init__(self, snapshot: Snapshot, start: Any, goal: Any, query: Query) -> None:
        names, topology = snapshot.names, snapshot.topology
        self._snapshot, self._query = snapshot, query._replace(avoid=None)
        self._start, self._goal = names.node(start, "start"), names.node(goal, "goal")
        self._lender = lender = snapshot.lender(query.avoid)
        self._avoided = lender.nodes if isinstance(lender, Avoidance) else _NO_NODES
        self._options, self._recorder = query.for_router(names.label, [self._goal])
        no_nodes = snapshot.labels_of(_NO_TRAIL)
        edges = _NO_NODES if snapshot.has_edges else None
        self._path = Path(
            no_nodes, inf, Status.LIMIT, 0, query.algorithm, edges, names.layout, snapshot.roads
        )
        self._path._failure = UNFINISHED
        with snapshot.pinned():
            snapshot.check_fit(query, 1)
            history = snapshot.caches.need(History)
            self._version, self._cheapest = len(history.edits), topology.cheapest
            self._stage = self._find_stage()
            history.keep()

    @property
    def done(self) -> bool:
        """Whether `run` has given the final answer, which it then gives again."""
        return self._stage is None

    def run(self, timeout: float | None = None, max_expansions: int | None = None) -> Path:
        """Go on for at most so many seconds or expansions; with neither, to the end.

        Until the search is `done`, the path's status is `"limit"`. With `closest=True` it leads to
        the nearest node so far, and otherwise it is empty.
        """
        began = monotonic()
        expansions, timeout = checked_budgets(max_expansions, timeout)
        stage = self._stage
        if stage is None or (0 in (expansions, timeout) and self._start != self._goal):
            return self._path
        if not stage.is_usable():
            self._drop_router()
            with self._snapshot.pinned():
                stage = self._stage = self._find_stage()
        # Ctrl-C may come just after the lock is taken, so that too lies within the `try`.
        try:
            if stage.turn.acquire(timeout=timeout if timeout < 1e6 else -1):
                self._take_turn(stage, began + timeout, expansions)
        finally:
            try:  # noqa: SIM105, as a context manager could be interrupted
                stage.turn.release()
            except RuntimeError:
                pass  # it never had its turn
        return self._path

    def __repr__(self) -> str:
        ends = (_checks.brief(self._snapshot.names.label(end)) for end in (self._start, self._goal))
        state = self._path.status if self.done else "open"
        return f"<Search from {' to '.join(ends)}: {state}, {self._path.expanded:,} expanded>"

    def __reduce__(self) -> NoReturn:
        raise InputTypeError("a Search cannot be pickled or copied; the path that it gives can")

    def __del__(self) -> None:
        self._close()

    def _find_stage(self) -> Stage:
        """The map's latest, unless that shows something too different. The snapshot is pinned."""
        snapshot, stage = self._snapshot, self._snapshot.stage
        if stage is not None and stage.is_usable():
            takes_turns = snapshot.topology.keepers > 0
            if stage.overlay.is_quick_to_show(self._avoided, takes_turns):
                return stage
        stage = Stage(snapshot.caches, snapshot.new_router)
        stage.overlay.show(self._avoided, self._version, self._cheapest)
        snapshot.fill_caches(stage.overlay.caches)
        snapshot.stage = stage
        return stage

    def _take_turn(self, stage: Stage, deadline: float, expansions: float) -> None:
        if stage.is_busy:
            raise InputError("a heuristic cannot run another search that was begun on its own map")
        try:
            stage.is_busy = True
            if self._stage is not None:  # another thread may have finished it
                self._run(stage, deadline, expansions)
        except BaseException as error:
            self._drop_router()  # the next run starts afresh
            if isinstance(error, MemoryError):
                raise _checks.out_of_memory(error, "this search") from None
            raise
        finally:
            stage.is_busy = False

    def _run(self, stage: Stage, deadline: float, expansions: float) -> None:
        snapshot, overlay, router = self._snapshot, stage.overlay, self._router
        if router is None:
            router = self._router = stage.pool.borrow()
            snapshot.equip(router)
            router.begin_slices(self._options, self._start, self._goal, expansions)
        began = monotonic()
        router.show(self._avoided, self._version, self._cheapest, self._start)
        now = monotonic()
        # Searching for less time than it took to switch would get nowhere.
        timeout = max(deadline - now, min(now - began, LONGEST_MAKE_UP) * router.is_paused)
        path = snapshot.path_of(router.run_slice(timeout, expansions))
        if self._recorder is not None:
            path.trace = self._recorder.trace()
        if router.is_paused:
            path.expanded, path._failure = router.workspace.watch.spent, UNFINISHED
        elif not path:
            with snapshot.pinned():
                is_edited = len(overlay.history.edits) != self._version
                ends, earlier = (self._start, [self._goal]), overlay.topology if is_edited else None
                snapshot.explain(path, *ends, self._query, self._lender, earlier)
        self._path = path
        if not router.is_paused:
            self._router = None
            stage.take_back(router, True)
            self._close()

    def _drop_router(self) -> None:
        if self._stage is not None and self._router is not None:
            router, self._router = self._router, None
            self._stage.take_back(router, False)

    def _close(self) -> None:
        if self._stage is not None:
            self._drop_router()
            self._snapshot.topology.keepers -= 1
            self._stage = None
