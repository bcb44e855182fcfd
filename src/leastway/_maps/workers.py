"""Shares the slices of a batch among threads, each with a router of its own."""

import os
from collections.abc import Callable
from contextlib import suppress

from leastway import _checks
from leastway._core.routing.router import Router
from leastway._maps.avoidance import Lender
from leastway._maps.progress import Progress, reporter

THREADS_PER_CORE = 4  # at most, whatever `workers` asks for
FEW_THREADS = 64  # each holds a workspace, so more are started only on a machine with the cores


class _StoppedError(Exception):
    """Ends a worker whose batch has failed or was interrupted."""


def share_out(
    pool: Lender,
    total: int,
    work: Callable[[Router, slice], object],
    workers: int | None,
    progress: Progress,
    largest_slice: int = 256,
) -> None:
    """Call `work(router, part)` on slices that together cover `range(total)`.

    Progress is reported from the calling thread. When this returns or raises, no worker runs.
    """
    report = reporter(progress) or (lambda done, total: None)
    workers = min(worker_count(workers), total)
    if workers > FEW_THREADS:
        workers = min(workers, max(FEW_THREADS, THREADS_PER_CORE * worker_count(None)))
    step = max(1, min(total // (32 * max(workers, 1)), largest_slice))
    if workers <= 1 and not progress:
        step = largest_slice
    parts = iter([slice(first, min(first + step, total)) for first in range(0, total, step)])
    finished: list[int] = []
    stopping = False

    def stop_if_asked(done: int) -> None:
        if stopping:
            raise _StoppedError

    def serve(after_each: Callable[[int], object]) -> None:
        router = pool.borrow()
        router.workspace.watch.listener = stop_if_asked
        try:
            for part in parts:
                work(router, part)
                finished.append(part.stop - part.start)
                after_each(part.stop)
        finally:
            pool.give_back(router)

    if workers <= 1:
        serve(lambda done: done < total and report(done, total))
    else:
        # Plain threads: an executor refuses work once the program's main thread has returned.
        from queue import Empty, SimpleQueue
        from threading import Thread

        outcomes: SimpleQueue[BaseException | None] = SimpleQueue()

        def serve_in_thread() -> None:
            try:
                serve(stop_if_asked)
                outcomes.put(None)
            except BaseException as error:
                outcomes.put(error)

        threads = [Thread(target=serve_in_thread, name="leastway") for _ in range(workers)]
        try:
            for thread in threads:
                thread.start()
            running = workers
            while running:
                with suppress(Empty):
                    if (error := outcomes.get(timeout=0.05)) is not None:
                        raise error
                    running -= 1
                if (done := sum(finished)) < total:
                    report(done, total)
        finally:
            stopping = True
            for thread in filter(Thread.is_alive, threads):
                thread.join()
    report(total, total)


def worker_count(workers: int | None) -> int:
    """None stands for one on each core."""
    if workers is not None:
        return _checks.whole(workers, "workers", 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
