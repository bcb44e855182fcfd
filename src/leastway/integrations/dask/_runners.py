"""Runs tasks one by one as they become known, on whichever scheduler Dask would use."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from leastway.integrations.dask._graphs import Graph, Index


class Runner:
    """Runs each task at once, in the caller's thread. Subclasses run several at a time."""

    def __init__(self, get: Callable[..., Any]) -> None:
        self.get = get
        self.running: dict[Index, Any] = {}
        self._finished: SimpleQueue[Index] = SimpleQueue()

    def has_room(self) -> bool:
        return not self.running

    def start(self, index: Index, graph: Graph, key: str) -> None:
        self.running[index] = future = self._submit(graph, key)
        future.add_done_callback(lambda _: self._finished.put(index))

    def next_result(self) -> tuple[Index, Any]:
        while True:
            try:
                index = self._finished.get(timeout=0.2)  # on Windows, Ctrl-C ends no wait
            except Empty:
                continue
            result = self.running[index].result()
            del self.running[index]
            return index, result

    def close(self) -> None:
        """Leave nothing running."""

    def _submit(self, graph: Graph, key: str) -> Any:
        future: Future[Any] = Future()
        future.set_result(self.get(graph, key))
        return future


class OnThreads(Runner):
    def __init__(self, get: Callable[..., Any], threads: int) -> None:
        super().__init__(get)
        self.threads, self.pool = threads, ThreadPoolExecutor(threads, "leastway-dask")

    def has_room(self) -> bool:
        return len(self.running) < self.threads

    def close(self) -> None:
        self.pool.shutdown(cancel_futures=True)

    def _submit(self, graph: Graph, key: str) -> Any:
        return self.pool.submit(self.get, graph, key)


class OnCluster(Runner):
    """A task holds all that it needs, so the scheduler can give a lost worker's to another."""

    def __init__(self, client: Any) -> None:
        super().__init__(client.get)
        self.client, self.threads, self.counted_at = client, 0, -float("inf")

    def has_room(self) -> bool:
        if monotonic() > self.counted_at + 2:  # workers come and go
            self.threads, self.counted_at = sum(self.client.nthreads().values()), monotonic()
        # Twice as many, so that a worker has its next task while the last one's result travels.
        return len(self.running) < max(2 * self.threads, 1)

    def close(self) -> None:
        if self.running:
            self.client.cancel(list(self.running.values()))

    def _submit(self, graph: Graph, key: str) -> Any:
        return self.get(graph, key, sync=False)


def current_runner() -> Runner:
    import dask
    from dask.base import get_scheduler, named_schedulers
    from dask.local import get_sync
    from dask.system import CPU_COUNT

    get = get_scheduler()
    if hasattr(client := getattr(get, "__self__", None), "nthreads"):
        return OnCluster(client)
    if get is get_sync:
        return Runner(get)
    # Dask's own local schedulers would start a pool for each task. Sweeps release the GIL.
    get = get_sync if get is None or get in named_schedulers.values() else get
    return OnThreads(get, dask.config.get("num_workers", None) or CPU_COUNT)
