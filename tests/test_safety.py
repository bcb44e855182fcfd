"""Threads, interrupts, callbacks, forks and long lives."""

import gc
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path

import numpy as np
import pytest

import leastway as lw

ALGORITHMS = ["auto", "astar", "dijkstra", "bidirectional"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and fork")


def rough(size):
    return lw.Grid(
        costs=np.random.default_rng(0).integers(1, 9, (size, size), np.uint8), diagonal=True
    )


def run_alone(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def large():
    noise = np.random.default_rng(0).random((4000, 4000), np.float32) < 0.25
    noise[:9, :9] = noise[-9:, -9:] = False
    return {"rough": rough(4000), "noise": lw.Grid(walls=noise, diagonal=True)}


ENDS = (0, 0), (3999, 3999)
LONG_CALLS = {
    **{name: ("rough", lambda m, name=name: m.path(*ENDS, algorithm=name)) for name in ALGORITHMS},
    "jps": ("noise", lambda m: m.path(*ENDS)),
    "field": ("rough", lambda m: m.field_from(ENDS[:1])),
    "paths": ("noise", lambda m: m.paths([ENDS[0]] * 40, [ENDS[1]] * 40, workers=2)),
    "matrix": ("rough", lambda m: m.cost_matrix(ENDS, ENDS, workers=2)),
    "search": ("rough", lambda m: lw.search(0, -1, lambda n: [(n + 1, 1)])),
}


@posix_only
@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_a_long_call_and_leaves_the_map_usable(large, name):
    kind, call = LONG_CALLS[name]
    grid = large[kind]
    expected = grid.path((0, 0), (8, 8))
    began = []

    def interrupt():
        began.append(time.process_time())
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.05, interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            for _ in range(100):
                call(grid)
        # Processor time, which a busy machine does not stretch; two workers spend it twice as fast.
        spent = (time.process_time() - began[0]) / (2 if name in ("paths", "matrix") else 1)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    assert spent < (2 if os.environ.get("LEASTWAY_CHECKED") else 0.2)
    assert grid._pool.lent == 0
    assert grid.path((0, 0), (8, 8)) == expected


def test_python_runs_while_a_search_does(large):
    """With switching on a timer all but off, only a search that lets go of the GIL lets us in."""
    grid, interval = large["noise"], sys.getswitchinterval()
    grid.path((0, 0), (5, 5))
    worker = threading.Thread(target=grid.path, args=ENDS, kwargs={"timeout": 0.3})
    sys.setswitchinterval(100)
    try:
        worker.start()
        assert grid._pool.lent == 1
        assert grid.path((0, 0), (5, 5))
    finally:
        sys.setswitchinterval(interval)
        worker.join()


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "jps"])
def test_the_query_stamp_wraps_round(algorithm):
    random = np.random.default_rng(0)
    walls = random.random((20, 20)) < 0.15
    grid, fresh = lw.Grid(walls=walls), lw.Grid(walls=walls)
    queries = random.choice(np.argwhere(~walls), (12, 2))
    for query in queries:  # leaves low stamps behind, which the wrap must not revive
        grid.path(*query, algorithm=algorithm)
    with grid._borrowed() as router:
        router.search.stamp = 2**32 - 4 * 256
    for query in queries[::-1]:
        assert grid.path(*query, algorithm=algorithm) == fresh.path(*query, algorithm=algorithm)
    assert router.search.stamp <= 12 * 256


@pytest.mark.parametrize("built", [rough(6), lw.Graph([((0, 0), (1, 1)), ((1, 1), (5, 5))])])
def test_a_callback_may_raise_or_ask_the_same_map(built):
    expected = built.path((0, 0), (5, 5))

    def failing(node, goal):
        return 1 / (node == (0, 0))

    with pytest.raises(ZeroDivisionError):
        built.path((0, 0), (5, 5), heuristic=failing, trace=True)
    for workers in (1, 2):
        with pytest.raises(ZeroDivisionError):
            built.paths([(0, 0)] * 9, [(5, 5)] * 9, workers=workers, progress=lambda *_: 1 / 0)
    assert built.path((0, 0), (5, 5)) == expected
    perfect = built.path((0, 0), (5, 5), heuristic=lambda a, b: built.path(a, b).cost)
    assert perfect.cost == pytest.approx(expected.cost)
    assert built._pool.lent == 0


@posix_only
def test_a_forked_child_can_search_and_edit_whatever_its_parent_was_doing():
    run_alone("""
import os, signal, threading, numpy as np, leastway as lw
grid = lw.Grid(walls=np.zeros((300, 300)))
grid.paths([(0, 0)] * 2, [(0, 1)] * 2, workers=2)  # Python cannot fork safely during an import
stop = threading.Event()
def search():
    while not stop.is_set():
        grid.paths([(0, 0)] * 8, [(299, 299)] * 8, workers=2)
def edit():
    while not stop.is_set():
        grid[100:200, 100:200] = 1
threads = [threading.Thread(target=job, daemon=True) for job in (search, edit)]
[thread.start() for thread in threads]
for _ in range(12):
    if (child := os.fork()) == 0:
        signal.alarm(20)
        grid[0, 1] = lw.WALL
        costs = grid.path_costs([(0, 0)] * 4, [(0, 2)] * 4, workers=2)
        os._exit(costs.tolist() != [4] * 4)
    assert os.waitpid(child, 0)[1] == 0
stop.set()
[thread.join() for thread in threads]
assert grid.path((0, 0), (0, 2)).cost == 2
""")


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="reads memory use from /proc")
@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer holds on to freed memory")
def test_memory_stays_flat_over_a_million_queries_and_a_thousand_threads():
    grown = run_alone("""
import threading, numpy as np, leastway as lw
grid, graph = lw.Grid(walls=np.eye(200)[:, ::-1] * (np.arange(200) % 9)), lw.Graph([(1, 2), (2, 3)])
def ask(rounds):
    for _ in range(rounds):
        grid.path((0, 0), (1, 2)), grid.path((0, 0), (1, 198)), graph.path(1, 3), graph.path(3, 1)
def in_threads(count):
    for _ in range(count // 4):
        threads = [threading.Thread(target=grid.path, args=((0, 0), (199, 199))) for _ in range(4)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
def resident():
    return int(open("/proc/self/statm").read().split()[1]) * 4096
ask(1000), in_threads(40)
before = resident()
ask(250_000), in_threads(1000)
for _ in range(5000):
    grid.path((0, 0), (1, 2), heuristic=lambda a, b: 0, trace=True)
print(resident() - before)
""")
    assert int(grown) < 4e6  # 4 bytes a query


@pytest.mark.parametrize("prepared", [False, True])
def test_a_dropped_map_is_freed_without_the_collector(prepared):
    grid = rough(20).prepare() if prepared else rough(20)
    gc.disable()
    try:
        grid.path((0, 0), (19, 19), algorithm="bidirectional", trace=True)
        costs = weakref.ref(grid._pool.atlas.cost_array)
        del grid
        assert costs() is None
    finally:
        gc.enable()
