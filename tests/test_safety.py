"""Threads, interrupts, callbacks, forks and long lives."""

import copy
import gc
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import leastway as lw
from indexing import indexed
from leastway._core.methods.turns import TurnSearch

ALGORITHMS = ["auto", "astar", "dijkstra", "bidirectional"]
# Checks and sanitizers slow the kernels several times over.
IS_SLOWED = os.environ.get("LEASTWAY_CHECKED") == "1" or "ASAN_OPTIONS" in os.environ
CTRL_C_SECONDS = 2 if IS_SLOWED else 0.2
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
    "turns": ("rough", lambda m: m.path(*ENDS, turn_cost=3)),
    "any_angle": ("rough", lambda m: m.path(*ENDS, any_angle=True)),
    "field": ("rough", lambda m: m.field_from(ENDS[:1])),
    "continuous": ("rough", lambda m: m.field_from(ENDS[:1], any_angle=True)),
    "paths": ("noise", lambda m: m.paths([ENDS[0]] * 40, [ENDS[1]] * 40, workers=2)),
    "matrix": ("rough", lambda m: m.cost_matrix(ENDS, ENDS, workers=2)),
    "search": ("rough", lambda m: lw.search(0, -1, lambda n: [(n + 1, 1)])),
}


def time_to_stop(call, grid):
    """After Ctrl-C, in processor time, which other programs do not stretch."""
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
        return time.process_time() - began[0]
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


@posix_only
@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_a_long_call_and_leaves_the_map_usable(large, name):
    kind, call = LONG_CALLS[name]
    grid = large[kind]
    expected = grid.path((0, 0), (8, 8))
    limit = CTRL_C_SECONDS * (2 if name in ("paths", "matrix") else 1)  # for two workers
    # The process may stall once for another cause. A slow kernel would be slow on a new map too.
    assert time_to_stop(call, grid) < limit or time_to_stop(call, copy.copy(grid)) < limit
    assert grid._snapshot.topology.readers == 0
    assert grid.path((0, 0), (8, 8)) == expected


@contextmanager
def ticking(handler, seconds):
    """Calls `handler` whenever Ctrl-C could be answered, but at most once in so many seconds."""
    previous = signal.signal(signal.SIGPROF, lambda *_: handler())
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


def blocks(size):
    walls = np.random.default_rng(0).random((size // 8, size // 8)) < 0.25
    return lw.Grid(walls=walls.repeat(8, 0).repeat(8, 1), diagonal=True)


def streets(size):
    random, nodes = np.random.default_rng(0), np.arange(size * size).reshape(size, size)
    has_crossing = random.random((size - 1, size)) < 0.15
    tails = np.append(nodes[:, :-1], nodes[:-1][has_crossing])
    heads = np.append(nodes[:, 1:], nodes[1:][has_crossing])
    return lw.Graph.from_arrays(tails, heads, random.random(len(tails)), directed=False)


@posix_only
@pytest.mark.parametrize(("make", "size"), [(streets, 300), (blocks, 800), (rough, 500)])
def test_prepare_is_never_long_deaf_to_ctrl_c(make, size):
    built = make(size)
    times = [time.thread_time()]
    with ticking(lambda: times.append(time.thread_time()), 0.005):
        built.prepare()
    assert np.diff([*times, time.thread_time()]).max() < CTRL_C_SECONDS


def corner_trips(size):
    return [(0, 0), (size - 1, 0)], [(size - 1, size - 1), (0, size - 1)]


def cleared(grid):
    for cells in corner_trips(grid.shape[0]):
        grid[np.array(cells)] = 1
    return grid


WORKSPACES = {
    "hierarchy": (lambda: indexed(streets(60), -3000), ([0, 59], [3599, 3540]), {}),
    "subgoals": (lambda: indexed(cleared(blocks(160)), -300), corner_trips(160), {}),
    "landmarks": (lambda: indexed(rough(160)), corner_trips(160), {}),
    "turns": (lambda: rough(60), corner_trips(60), {"turn_cost": 3}),
    "any_angle": (lambda: rough(160), corner_trips(160), {"any_angle": True}),
}


@posix_only
def test_an_interrupted_way_down_a_continuous_field_can_be_asked_for_again():
    grid, sources = rough(500), [(0, 0), (499, 9)]
    expected, field = (grid.field_from(sources, any_angle=True) for _ in range(2))

    def interrupt():
        if armed:
            armed.clear()
            raise KeyboardInterrupt

    armed = [True]
    with ticking(interrupt, 0.003), pytest.raises(KeyboardInterrupt):
        while True:
            field.path((250, 499))
    assert field.path((250, 499)) == expected.path((250, 499))
    assert np.array_equal(field.owner, expected.owner)


@posix_only
@pytest.mark.parametrize("name", WORKSPACES)
def test_an_interrupt_leaves_nothing_behind_in_a_workspace(name):
    make, (starts, goals), options = WORKSPACES[name]
    built = make()

    def answers():
        paths = [built.path(*ends, **options) for ends in zip(starts, goals, strict=True)]
        return paths, built.cost_matrix(starts * 4, goals * 4, workers=1).tolist()

    def interrupt():
        if armed:
            armed.clear()
            raise KeyboardInterrupt

    expected, armed = answers(), []
    for _ in range(8):
        with ticking(interrupt, 0.003), pytest.raises(KeyboardInterrupt):
            armed.append(True)
            while True:
                answers()
        assert answers() == expected


def test_python_runs_while_a_search_does(large):
    """With switching on a timer all but off, only a search that lets go of the GIL lets us in."""
    grid, interval = large["noise"], sys.getswitchinterval()
    grid.path((0, 0), (5, 5))
    worker = threading.Thread(target=grid.path, args=ENDS, kwargs={"timeout": 0.3})
    sys.setswitchinterval(100)
    try:
        worker.start()
        assert grid._snapshot.topology.readers == 1
        assert grid.path((0, 0), (5, 5))
    finally:
        sys.setswitchinterval(interval)
        worker.join()


@pytest.mark.parametrize(
    "options",
    [{"algorithm": name} for name in (*ALGORITHMS, "jps")]
    + [{"turn_cost": 2}, {"any_angle": True}, {"has_landmarks": True}],
    ids=str,
)
def test_the_query_stamp_wraps_round(options):
    """A hierarchy has no stamps: it clears what it touched."""
    random, options = np.random.default_rng(0), dict(options)
    walls = random.random((20, 20)) < 0.15
    if options.pop("has_landmarks", False):
        rules = {"diagonal": True, "corners": "cut"}
        grid, fresh = (indexed(lw.Grid(walls=walls, **rules)) for _ in range(2))
    else:
        grid, fresh = (lw.Grid(walls=walls, diagonal="any_angle" in options) for _ in range(2))
    queries = random.choice(np.argwhere(~walls), (12, 2))
    for query in queries:  # leaves low stamps behind, which the wrap must not revive
        grid.path(*query, **options)
    with grid._snapshot.borrowed() as router:
        search = router.method(TurnSearch).by_state or router.workspace.search
    search.stamp = 2**32 - 4 * 256
    for query in queries[::-1]:
        assert grid.path(*query, **options) == fresh.path(*query, **options)
    assert search.stamp <= 12 * 256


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
    assert built._snapshot.topology.readers == 0


@posix_only
@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="a fork can leave its allocator locked")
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


@posix_only
@pytest.mark.parametrize("delay", [0, 0.004])
def test_a_child_forked_during_a_first_use_can_search_and_collects_garbage(delay):
    run_alone(f"""
import gc, os, signal, threading, time, leastway as lw
def ask():
    return lw.Grid(walls=[[0, 0]]).paths([(0, 0)], [(0, 1)], workers=1)[0].cost
threading.Thread(target=ask).start()
time.sleep({delay})
if (child := os.fork()) == 0:
    signal.alarm(20)
    os._exit(not (gc.isenabled() and ask() == 1))
assert os.waitpid(child, 0)[1] == 0
""")


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="reads memory use from /proc")
@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer holds on to freed memory")
def test_memory_stays_flat_over_a_million_queries_and_a_thousand_threads():
    grown = run_alone("""
import threading, numpy as np, leastway as lw
grid, graph = lw.Grid(walls=np.eye(200)[:, ::-1] * (np.arange(200) % 9)), lw.Graph([(1, 2), (2, 3)])
roads, even = lw.Graph([(1, 2), (2, 3)]).prepare(), lw.Grid(walls=np.eye(9)[::-1][1:]).prepare()
def ask_others(rounds):
    for _ in range(rounds):
        roads.path(1, 3), even.path((0, 0), (7, 8))
        grid.path((0, 0), (1, 2), turn_cost=1), grid.path((0, 0), (1, 2), any_angle=True)
def ask(rounds):
    for _ in range(rounds):
        grid.path((0, 0), (1, 2)), grid.path((0, 0), (1, 198)), graph.path(1, 3), graph.path(3, 1)
def in_threads(count):
    for _ in range(count // 4):
        threads = [threading.Thread(target=grid.path, args=((0, 0), (199, 199))) for _ in range(4)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
def resident():
    return int(open("/proc/self/statm").read().split()[1]) * 4096
ask(1000), ask_others(100), in_threads(40)
before = resident()
ask(250_000), ask_others(20_000), in_threads(1000)
for _ in range(5000):
    grid.path((0, 0), (1, 2), heuristic=lambda a, b: 0, trace=True)
print(resident() - before)
""")
    assert int(grown) < 4e6  # 4 bytes a query


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="reads memory use from /proc")
def test_a_path_across_a_huge_grid_takes_little_memory():
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    huge_pages = Path("/sys/kernel/mm/transparent_hugepage/enabled")
    if huge_pages.exists() and "[always]" in huge_pages.read_text():
        pytest.skip("this system gives huge pages unasked")
    grid = lw.Grid(walls=np.zeros((9000, 9000), bool))
    before = resident()
    assert grid.path((0, 0), (8999, 0), algorithm="astar").cost == 8999
    assert resident() - before < 16 * 9000**2 / 4


@pytest.mark.parametrize("prepared", [False, True])
def test_a_dropped_map_is_freed_without_the_collector(prepared):
    grid = rough(20).prepare() if prepared else rough(20)
    gc.disable()
    try:
        grid.path((0, 0), (19, 19), algorithm="bidirectional", trace=True)
        costs = weakref.ref(grid._snapshot.terrain.cost_array)
        del grid
        assert costs() is None
    finally:
        gc.enable()


@pytest.mark.skipif(
    (3, 12) <= sys.version_info < (3, 12, 3), reason="these Pythons start no thread by then"
)
def test_a_batch_runs_in_a_thread_that_outlives_the_main_one():
    printed = run_alone("""
import threading, leastway as lw
def later():
    threading.main_thread().join()
    print(lw.Grid(walls=[[0, 0, 0]]).path_costs([(0, 0)] * 2, [(0, 1), (0, 2)], workers=2))
threading.Thread(target=later).start()""")
    assert printed.strip() == "[1. 2.]"
