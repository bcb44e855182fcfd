"""`begin` and `Search.run`, against `path`."""

import copy
import gc
import itertools
import math
import os
import signal
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed, maze
from leastway.errors import InputError, InputTypeError
from oracle import GridSpec, check_path, near, walk
from sight_oracle import walk_legs
from strategies import (
    GraphSpec,
    even_grids,
    grids,
    maps,
    nodes_of,
    path_options,
    random_steps,
    seeds,
    some_nodes,
)

TINY = 1e-9  # seconds, which every piece of work outlasts
budgets = st.sampled_from([{"max_expansions": 1}, {"max_expansions": 7}, {"timeout": TINY}])


def runs_of(search, **budget):
    paths = []
    while not search.done:
        paths.append(search.run(**budget))
        assert len(paths) < 100_000
    return paths


def rough(side=60, seed=0):
    return lw.Grid(costs=np.random.default_rng(seed).uniform(1, 9, (side, side)), diagonal=True)


@settings(max_examples=3 * settings().max_examples)
@given(maps() | grids(in_blocks=True) | even_grids(40), seeds, budgets, st.booleans(), st.data())
def test_the_runs_end_where_path_does(spec, random, budget, prepares, data):
    built = indexed(spec.build()) if prepares else spec.build()
    options = data.draw(path_options(spec))
    start, goal = data.draw(nodes_of(spec)), data.draw(nodes_of(spec))
    avoid = some_nodes(spec, random, random.choice([0, 4]))
    *unfinished, last = runs_of(built.begin(start, goal, avoid=avoid, **options), **budget)
    expected = built.path(start, goal, avoid=avoid, **options)
    assert (last.found, last.cost) == (expected.found, near(expected.cost))
    if "max_cost" not in options:
        assert (last.status, last.reason) == (expected.status, expected.reason)
    if "trace" in options and last:
        assert last.trace == expected.trace

    walled = spec.without(set(avoid) - {start})
    adjacency = walled.adjacency()
    for path in [*unfinished[:: len(unfinished) // 5 + 1], last]:
        if len(path) and "any_angle" in options:
            walk_legs(walled, path)
        elif len(path) and "turn_cost" not in options:
            walk(adjacency, path)
        assert not len(path) or path[0] == start
    for path in unfinished:
        assert (path.status, path.reason) == ("limit", "the search has not finished; run it again")
        assert "closest" in options or not len(path)
    if "any_angle" not in options:
        counts = itertools.pairwise([0, *(path.expanded for path in [*unfinished, last])])
        assert all(
            after - before <= budget.get("max_expansions", math.inf) for before, after in counts
        )


@given(maps() | grids(in_blocks=True), seeds, budgets, st.booleans(), st.data())
def test_each_search_sees_the_map_as_it_began(spec, random, budget, prepares, data):
    built = indexed(spec.build()) if prepares else spec.build()
    searches = []
    for _ in range(5):
        start, goal = data.draw(nodes_of(spec)), data.draw(nodes_of(spec))
        avoid, options = some_nodes(spec, random, random.integers(3)), data.draw(path_options(spec))
        expected = built.path(start, goal, avoid=avoid, **options)
        searches.append((built.begin(start, goal, avoid=avoid, **options), expected))
        for _ in range(4):
            searches[random.integers(len(searches))][0].run(**budget)
            (node,), cost = (
                some_nodes(spec, random, 1),
                random.choice([math.inf, math.inf, 1, 0.125]),
            )
            if isinstance(spec, GraphSpec):
                if spec.edges:
                    built[spec.edges[random.integers(len(spec.edges))][:2]] = cost
            elif random.integers(8):
                built[node] = cost
            elif random.integers(2):
                built.link(node, *some_nodes(spec, random, 1), cost)
            else:
                for step in random_steps(spec, random, 1):
                    built.block(*step)
    while unfinished := [search for search, _ in searches if not search.done]:
        for search in unfinished:
            search.run(**budget)
    for search, expected in searches:
        assert (search.run().found, search.run().cost) == (expected.found, near(expected.cost))


@pytest.mark.parametrize("options", [{}, {"any_angle": True}, {"closest": True}, {"turn_cost": 1}])
@pytest.mark.parametrize("grid", [rough(100), lw.Grid(walls=maze(101), diagonal=True)])
def test_no_work_is_done_twice(grid, options):
    ends = (0, 0), (99, 98)
    *unfinished, last = runs_of(grid.begin(*ends, **options), timeout=TINY)
    whole = grid.path(*ends, **options)
    assert len(unfinished) > 3
    assert any(map(len, unfinished)) == ("closest" in options)
    assert (last, last.expanded, last.algorithm) == (whole, whole.expanded, whole.algorithm)


def test_a_sweep_keeps_to_each_runs_budget():
    paths = runs_of(rough(200).begin((0, 0), (199, 199)), max_expansions=3000)
    assert paths[-1].algorithm == "sweep"
    assert 2000 < np.diff([path.expanded for path in paths]).max() <= 3000


def test_a_unit_in_a_dead_end_gets_out():
    """Starting afresh from the closest cell at each frame would not."""
    walls = np.zeros((40, 40), bool)
    walls[5:35, 30] = walls[5, 10:30] = walls[34, 10:30] = True
    search = lw.Grid(walls=walls).begin((20, 29), (20, 39), closest=True)
    first, *_, last = runs_of(search, max_expansions=20)
    assert (first.status, first[-1], last.status, last[-1]) == (
        "limit",
        (20, 29),
        "found",
        (20, 39),
    )


def test_budgets_at_begin_hold_for_all_the_runs():
    last = runs_of(rough().begin((0, 0), (59, 59), max_expansions=50), max_expansions=20)[-1]
    assert (last.status, last.expanded) == ("limit", 50)
    assert last.reason == "the search stopped at its limit, max_expansions=50"
    assert rough().begin((0, 0), (59, 59), timeout=0).run().status == "limit"


def test_the_time_between_runs_does_not_count():
    search = rough().begin((0, 0), (59, 59), timeout=0.3)
    search.run(max_expansions=5)
    threading.Event().wait(0.4)
    assert search.run()


def test_a_budget_of_zero_does_nothing_and_a_finished_search_repeats_itself():
    grid = rough()
    search = grid.begin((0, 0), (59, 59))
    for path in (search.run(timeout=0), search.run(max_expansions=0)):
        assert (path.status, path.expanded, path.nodes.shape) == ("limit", 0, (0, 2))
    assert repr(search) == "<Search from (0, 0) to (59, 59): open, 0 expanded>"
    assert search.run() is search.run(max_expansions=0)
    assert search.done and grid.begin((3, 3), (3, 3)).run(max_expansions=0)


def test_an_edit_to_a_cell_does_not_copy_the_map_for_open_searches():
    grid = rough()
    search, cost, snapshot = (
        grid.begin((0, 0), (59, 59)),
        grid.path((0, 0), (59, 59)).cost,
        grid._snapshot,
    )
    grid[30, :] = lw.WALL
    assert grid._snapshot is snapshot
    for step in range(3000):  # until the history is full
        grid[0, 1] = 1 + step
    assert grid._snapshot is not snapshot
    assert (search.run().cost, grid.path((0, 0), (59, 59)).status) == (cost, "unreachable")


def test_a_reason_is_that_of_the_map_as_it_was():
    grid = lw.Grid(walls=[[0, 1, 0]])
    searches = [grid.begin((0, 0), goal) for goal in [(0, 1), (0, 2)]]
    grid[0, 1] = 1
    on_wall, apart = (search.run().reason for search in searches)
    assert on_wall == "the goal (0, 1) is on a wall" and "separate regions" in apart


def test_a_large_mask_is_avoided_beside_other_searches():
    grid, mask = lw.Grid(walls=np.zeros((101, 101))), maze(101)
    searches = [grid.begin((0, 0), (100, 100), avoid=avoid) for avoid in (mask, None)]
    for search in searches * 2:
        search.run(max_expansions=9)
    expected = lw.Grid(walls=mask).path((0, 0), (100, 100)).cost
    assert [search.run().cost for search in searches] == [expected, 200]


def test_a_dropped_search_frees_all_that_it_held():
    grid = rough()
    search = grid.begin((0, 0), (59, 59))
    search.run(max_expansions=5)
    gc.disable()
    try:
        snapshot = weakref.ref(grid._snapshot)
        del search
        grid.link((0, 0), (59, 59), 1)
        assert grid._snapshot is snapshot()
        assert grid.begin((0, 0), (59, 59)).run().cost == 1
        del grid
        assert snapshot() is None
    finally:
        gc.enable()


def test_after_an_error_it_starts_afresh():
    calls = itertools.count()

    def heuristic(cell, goal):
        if next(calls) == 50:
            raise KeyboardInterrupt
        return 0

    grid = rough(20)
    search = grid.begin((0, 0), (19, 19), heuristic=heuristic)
    with pytest.raises(KeyboardInterrupt):
        runs_of(search, max_expansions=3)
    assert search.run().cost == near(grid.path((0, 0), (19, 19)).cost)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer that sends signals")
def test_ctrl_c_at_any_moment_leaves_the_map_usable():
    code = """
import random, signal, numpy as np, leastway as lw
grid = lw.Grid(costs=np.arange(1, 2501).reshape(50, 50))
cost = grid.path((0, 0), (49, 49), avoid=[(0, 1)]).cost
signal.signal(signal.SIGALRM, signal.default_int_handler)
random.seed(0)
for _ in range(1500):
    search = grid.begin((0, 0), (49, 49), avoid=[(0, 1)])
    try:
        signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 1e-4))
        while True:
            search.run(1e-9)
    except KeyboardInterrupt:
        assert search.run().cost == cost"""
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0


def test_searches_share_a_copy_of_the_map_unless_they_differ_widely():
    grid, random = rough(200), np.random.default_rng(0)
    crowds = [random.integers(1, 199, (count, 2)) for count in (500, 500, 5000)]
    searches = [grid.begin(crowd[at], (199, 199), avoid=crowd) for crowd in crowds for at in (0, 1)]
    stages = [search._stage for search in searches]
    assert stages == [stages[0]] * 4 + [stages[4]] * 2 and stages[0] is not stages[4]
    for search in searches * 3:
        search.run(timeout=TINY)
    expected = [grid.path(crowd[at], (199, 199), avoid=crowd) for crowd in crowds for at in (0, 1)]
    assert [search.run() for search in searches] == expected


def test_a_budget_at_begin_keeps_the_method_that_fits_in_it():
    grid = lw.Grid(costs=np.random.default_rng(0).integers(1, 4, (120, 120))).prepare()
    search = grid.begin((62, 51), (117, 100), max_expansions=3000)
    assert runs_of(search, max_expansions=100)[-1].cost == 141


def test_avoiding_only_its_start_it_takes_the_method_that_path_does():
    walls = np.random.default_rng(0).random((60, 60)) < 0.2
    grid, options = lw.Grid(walls=walls, diagonal=True).prepare(), {"any_angle": True}
    for avoid in (None, [(0, 0)]):
        path = grid.path((0, 0), (0, 16), avoid=avoid, **options)
        assert grid.begin((0, 0), (0, 16), avoid=avoid, **options).run() == path


def test_on_its_way_to_another_unit_it_shows_how_far_it_has_got():
    search = rough().begin((0, 0), (59, 59), avoid=[(59, 59)], closest=True)
    *unfinished, last = runs_of(search, max_expansions=500)
    assert 1 < len(unfinished[0]) < len(unfinished[-1])
    assert (last.status, math.dist(last[-1], (59, 59))) == ("blocked", 1)


def test_any_threads_may_run_searches_while_the_map_is_edited():
    grid = rough(80)
    goals = [(79, col) for col in range(0, 80, 8)]
    expected = grid.cost_matrix([(0, 0)], goals)[0]
    searches = [grid.begin((0, 0), goal) for goal in goals]

    def serve():
        while not all(search.done for search in searches):
            for search in searches:
                search.run(timeout=TINY)

    threads = [threading.Thread(target=serve) for _ in range(3)]
    for thread in threads:
        thread.start()
    for col in range(80):
        grid[40, col] = lw.WALL
    for thread in threads:
        thread.join()
    assert [search.run().cost for search in searches] == near(expected)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_finishes_a_search_whose_turn_was_taken_at_the_fork():
    code = """
import os, threading, time, numpy as np, leastway as lw
grid = lw.Grid(costs=np.arange(1, 401).reshape(20, 20))
search, cost = grid.begin((0, 0), (19, 19)), grid.path((0, 0), (19, 19)).cost
search.run(max_expansions=5)
grid[10, :] = lw.WALL
threading.Thread(target=search._stage.turn.acquire).start(); time.sleep(0.1)
if os.fork() == 0:
    os._exit(search.run().cost != cost)
raise SystemExit(os.waitstatus_to_exitcode(os.wait()[1]))"""
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0


@pytest.mark.skipif(
    not os.path.exists("/proc/self/statm") or "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="reads the resident memory of a plain Linux process",
)
@pytest.mark.parametrize("costs", ["np.where(noise < 0.2, np.inf, 1)", "1 + 8 * noise"])
def test_open_searches_take_memory_for_what_they_have_explored(costs):
    code = f"""
import os, numpy as np, leastway as lw
random = np.random.default_rng(0)
noise = random.random((1024, 1024))
grid = lw.Grid(costs={costs}, diagonal=True)
def resident():
    return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
before, searches = resident(), []
for start in grid.nearest_free(random.integers(300, size=(200, 2))):
    goal, units = grid.nearest_free((1000, 1000)), random.integers(900, size=(100, 2))
    searches.append(grid.begin(start, goal, avoid=units))
    searches[-1].run(max_expansions=200)
    grid[tuple(units[0])] = lw.WALL
print(sum(not search.done for search in searches), (resident() - before) / 200)"""
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    still_open, each = map(float, ran.stdout.split())
    assert still_open > 180 and each < 600_000  # a whole workspace is 17 MB


@given(st.integers(0, 2**32))
@settings(max_examples=5)
def test_a_finished_search_leaves_its_workspace_fit_for_the_next(seed):
    random = np.random.default_rng(seed)
    spec = GridSpec(np.where(random.random((40, 40)) < 0.3, np.inf, random.uniform(1, 3, (40, 40))))
    grid, adjacency = spec.build(), spec.adjacency()
    for _ in range(20):
        ends = some_nodes(spec, random, 2)
        check_path(adjacency, runs_of(grid.begin(*ends), timeout=TINY)[-1], *ends)


def test_mistakes_are_refused_with_the_reason():
    grid = rough(5)
    with pytest.raises(InputTypeError, match="has no option 'workers'"):
        grid.begin((0, 0), (1, 1), workers=2)
    with pytest.raises(InputError, match="needs a plain 2-D grid"):
        lw.Graph([(1, 2)]).begin(1, 2, algorithm="jps")
    search = grid.begin((0, 0), (4, 4))
    with pytest.raises(InputError, match="timeout must be 0 or more"):
        search.run(timeout=-1)
    with pytest.raises(InputTypeError, match="max_expansions must be a whole number"):
        search.run(max_expansions=np.array([1, 2]))
    with pytest.raises(InputTypeError, match="cannot be pickled or copied"):
        copy.copy(search)
    with pytest.raises(InputError, match="cannot run another search"):
        grid.begin((0, 0), (4, 4), heuristic=lambda cell, goal: search.run().cost).run()
    assert search.run()
