"""Lets a kernel that runs without the GIL answer Ctrl-C, keep a deadline and report progress."""

from collections.abc import Callable

import cython

if not cython.compiled:
    from leastway._core.base.machine import INF, check_signals, seconds

    EFFORT_PER_LOOK = 16

# Taking the GIL back can wait 5 ms behind another thread, so it is done rarely.
SECONDS_BETWEEN_VISITS = 0.04


class Watch:
    """A kernel calls `poll` about once a millisecond, and keeps `done` current if it can.

    `listener(done)` is called now and then with the GIL; it stops the kernel by raising.

    A query that `is_sliced` runs a little at a time. Its loops add their expansions to `spent`, and
    return PAUSED when they `must_pause`.
    """

    if not cython.compiled:
        must_pause: "Callable[[int, int], bool]"  # in the .pxd

    def __init__(self, listener: Callable[[int], object] | None = None) -> None:
        self.listener = listener
        self.done = 0
        self.deadline = INF
        self.next_visit = 0.0
        self.is_sliced, self.spent = False, 0

    def set_timeout(self, timeout: float) -> None:
        self.deadline = INF if timeout == INF else seconds() + timeout

    def begin_slice(self, timeout: float, max_expansions: int) -> None:
        self.pause_at, self.most_spent = seconds() + timeout, self.spent + max_expansions
        self.has_worked, self.unclocked = False, 0

    def poll(self) -> int:
        """1 if the deadline has passed, else 0. Raises on Ctrl-C."""
        now = seconds()
        if now >= self.next_visit:
            self.next_visit = now + SECONDS_BETWEEN_VISITS
            self._visit_python()
        return now >= self.deadline

    def _visit_python(self) -> int:
        check_signals()
        if self.listener is not None:
            self.listener(self.done)
        return 0


class Callbacks:
    """The Python functions that one thread's searches call during the current query.

    `heuristic(node)` returns a number that is neither negative nor NaN. `tracer` is described at
    `Search._record`.
    """

    def __init__(self) -> None:
        self.watch = Watch()
        self.heuristic: Callable[[int], float] | None = None
        self.tracer: Callable[[bool, int, int, float, float, int, bool], object] | None = None

    def clear(self) -> None:
        self.heuristic = self.tracer = self.watch.listener = None
        self.watch.deadline, self.watch.done = INF, 0
