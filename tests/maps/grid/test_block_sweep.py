"""The block sweep, on grids larger than a block and with every kernel that this machine runs."""

import math
import pickle
import threading
import time
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed
from leastway._core.blocks.visit import kernels
from oracle import GridSpec, check_path, dijkstra, near, reversed_adjacency, walk
from strategies import block_ends, grids, seeds
from sweeping import any_kernel, kernel, threads_on_any_grid

FEWER = settings(max_examples=settings().max_examples // 2)


def rough(side, seed=0):
    return np.random.default_rng(seed).uniform(1, 9, (side, side))


@given(grids(in_blocks=True), seeds, any_kernel, st.booleans())
def test_paths_and_matrices_are_the_cheapest(spec, random, name, prepares):
    grid, adjacency = spec.build(), spec.adjacency()
    start, *goals = block_ends(spec, random, 6)
    costs = dijkstra(adjacency, [start])
    expected = [costs.get(goal, math.inf) for goal in goals]
    with kernel(name):
        if prepares:
            indexed(grid)
        for goal in goals:
            check_path(adjacency, grid.path(start, goal), start, goal)
        assert grid.cost_matrix([start], goals)[0] == near(expected)
        costs = dijkstra(reversed_adjacency(adjacency), [start])
        inward = [costs.get(goal, math.inf) for goal in goals]
        assert grid.cost_matrix(goals, [start])[:, 0] == near(inward)
        nearest = grid.path_to_nearest(start, goals)
    assert nearest.cost == near(min(expected))
    if nearest:
        assert nearest[0] == start and nearest[-1] in goals
        walk(adjacency, nearest)


@given(grids(in_blocks=True), seeds, st.booleans(), st.sampled_from([1, 1, 0.5]))
def test_a_field_is_right_and_the_same_for_any_kernel_and_threads(spec, random, inward, share):
    grid, adjacency = spec.build(), spec.adjacency()
    roots = block_ends(spec, random, random.integers(1, 4))
    steps = reversed_adjacency(adjacency) if inward else adjacency
    costs = dijkstra(steps, roots)
    max_cost = math.inf if share == 1 else 1.00001 * np.median([0, *costs.values()])
    fields = []
    for name, workers in zip(kernels() * 3, (1, 2, 5), strict=False):
        with kernel(name), threads_on_any_grid():
            sweep = grid.field_to if inward else grid.field_from
            fields.append(sweep(roots, max_cost=max_cost, workers=workers))
    assert len({pickle.dumps(field) for field in fields}) == 1

    field, cells = fields[0], list(np.ndindex(spec.costs.shape))
    within = {cell: cost for cell, cost in costs.items() if cost <= max_cost}
    expected = [within.get(cell, math.inf) for cell in cells]
    assert np.allclose(field.costs.ravel(), expected, rtol=1e-9, atol=0)
    for cell, parent in zip(cells, map(tuple, field.next(cells).tolist()), strict=True):
        if cell in within and cell not in roots:
            assert math.isclose(within[parent] + steps[parent][cell], within[cell])
        else:
            assert parent == cell
    assert np.array_equal(field.owner >= 0, field.costs < math.inf)  # so parents make no cycle
    for cell in block_ends(spec, random, 3):
        if cell in within:
            walk(adjacency, field.path(cell))
        elif cell in costs:
            assert field.path(cell).status == "limit"


@FEWER
@given(grids(in_blocks=True), seeds, any_kernel, st.booleans())
def test_closest_and_max_cost_keep_their_meaning(spec, random, name, prepares):
    grid, adjacency = spec.build(), spec.adjacency()
    start, *goals = block_ends(spec, random, 3)
    if not (costs := dijkstra(adjacency, [start])):
        return
    max_cost = random.choice([math.inf, 1.00001 * np.median(list(costs.values()))])
    reached = {cell: cost for cell, cost in costs.items() if cost <= max_cost}
    if prepares:
        indexed(grid)
    for goal in goals:
        with kernel(name):
            plain = grid.path(start, goal, max_cost=max_cost, timeout=60)
            path = grid.path(start, goal, max_cost=max_cost, closest=True)
        assert plain.found == path.found == (goal in reached)
        assert plain.status == "limit" or plain.found or goal not in costs
        gaps = {cell: spec.straight_line(cell, goal) for cell in reached}
        least = min(gaps.values())
        nearest = [cell for cell in reached if math.isclose(gaps[cell], least)]
        walk(adjacency, path)
        assert path[-1] in nearest
        assert path.cost == near(min(reached[cell] for cell in nearest))


def test_a_goal_reached_at_too_high_a_cost_does_not_end_the_search_for_the_closest():
    grid = lw.Grid(costs=1 + rough(60) / 100)
    grid.link((30, 0), (30, 59), 45)
    path, expected = (
        grid.path((30, 1), (30, 59), closest=True, max_cost=44, algorithm=name)
        for name in ("auto", "dijkstra")
    )
    assert (path.status, path[-1], path.cost) == ("limit", expected[-1], near(expected.cost))


def test_the_closest_cell_is_swept_for_even_once_the_goal_is_known_to_be_cut_off():
    grid = lw.Grid(costs=rough(80))
    grid[50] = lw.WALL
    expected = grid.path((0, 0), (70, 9), closest=True, algorithm="dijkstra")
    path = grid.path((0, 0), (70, 9), closest=True)
    assert (path.status, path.algorithm, path[-1]) == ("unreachable", "sweep", (49, 9))
    assert path.cost == near(expected.cost)


def test_max_expansions_admits_all_that_a_star_would_and_is_never_passed():
    grid, ends = lw.Grid(costs=rough(150), diagonal=True), ((70, 70), (120, 100))
    swept, by_cells = grid.path(*ends), grid.path(*ends, algorithm="astar")
    assert by_cells.expanded < swept.expanded <= 150 * 150
    assert grid.path(*ends, max_expansions=swept.expanded).algorithm == "sweep"
    for budget in (swept.expanded - 1, by_cells.expanded):
        path = grid.path(*ends, max_expansions=budget)
        assert (path.cost, path.expanded <= budget) == (near(swept.cost), True)
    path = grid.path(*ends, max_expansions=by_cells.expanded - 1)
    assert (path.status, path.expanded) == ("limit", by_cells.expanded - 1)


def test_a_sweep_that_runs_out_of_time_leads_to_a_cell_by_the_cheapest_way():
    grid = lw.Grid(costs=rough(1500), diagonal=True)
    assert grid.path((0, 0), (99, 99), timeout=0).status == "limit"
    assert grid.path((0, 0), (99, 99), timeout=60).algorithm == "sweep"
    path = grid.path((0, 0), (1499, 1499), timeout=0.002, closest=True)
    assert (path.status, path.algorithm) == ("limit", "sweep")
    assert path.cost == near(grid.path((0, 0), path[-1], algorithm="dijkstra").cost)


@pytest.mark.parametrize("cost", [0, 1e-30])
def test_ground_that_adds_nothing_is_crossed_by_the_fewest_steps(cost):
    costs = np.full((50, 70), cost)
    costs[:, :2] = 1
    spec = GridSpec(costs, {"diagonal": True, "wrap": (True, False)})
    grid, adjacency = spec.build(), spec.adjacency()
    for path in (grid.path((5, 0), (5, 69)), grid.field_from([(5, 0)]).path((5, 69))):
        walk(adjacency, path)
        assert (path.cost, len(path)) == (1, 70)


def test_even_hexes_keep_to_the_straight_line_where_the_walls_let_them():
    walls = np.zeros((120, 120), bool)
    walls[60, 5:] = True
    path = lw.HexGrid(walls=walls).path((0, 60), (119, 60))
    assert path.algorithm == "sweep"
    assert set(path.nodes[-3:, 1]) <= {58, 59, 60}


def test_paths_that_tie_do_not_bring_a_block_up_again_and_again():
    walls = np.zeros((120, 90, 60), bool)
    walls[110, 70:, 40:] = True
    grid = lw.Grid(walls=walls, diagonal=True)
    assert grid.path((0, 0, 0), (112, 85, 55)).algorithm == "sweep"
    with grid._snapshot.borrowed() as router:
        sweep = grid._snapshot.sweeper(router).sweep
        assert sweep.visits < 2 * sweep.tiling.count


def test_edits_between_sweeps_are_seen():
    spec = GridSpec(rough(40), {"diagonal": True})
    grid, random = spec.build(), np.random.default_rng(1)
    for change in range(6):
        start, goal, a, b = block_ends(spec, random, 4)
        grid[a] = spec.costs[a] = [0, math.inf, 50][change % 3]
        spec.links.append((start, b, 1, change % 2 == 0))
        grid.link(*spec.links[-1])
        check_path(spec.adjacency(), grid.path(start, goal), start, goal)


def test_a_large_field_takes_the_threads_that_it_is_given():
    grid, counts = lw.Grid(costs=rough(1200), diagonal=True), {}
    for workers in (1, 3):
        seen = set()

        def note(frame, event, argument, seen=seen):
            seen.add(threading.get_ident())

        threading.setprofile(note)
        try:
            counts[workers] = grid.field_to([(600, 600)], workers=workers), len(seen)
        finally:
            threading.setprofile(None)
    assert counts[1][1] == 0 and counts[3][1] > 1
    assert pickle.dumps(counts[1][0]) == pickle.dumps(counts[3][0])


def test_a_fields_progress_starts_afresh_and_its_costs_go_with_it():
    grid, reports = lw.Grid(costs=rough(300)), []
    costs = weakref.ref(grid.field_from([(0, 0)])._costs.base)
    assert costs() is None
    time.sleep(0.05)  # so that the first look at the clock reports
    grid.field_from([(0, 0)], progress=lambda done, total: reports.append(done / total))
    assert reports == sorted(reports) and reports[0] < 0.5


def test_progress_can_stop_a_field_on_several_threads():
    def stop(done, total):
        raise KeyboardInterrupt

    grid, before = lw.Grid(costs=rough(300)), threading.active_count()
    with threads_on_any_grid(), pytest.raises(KeyboardInterrupt):
        grid.field_from([(0, 0)], workers=3, progress=stop)
    assert threading.active_count() == before
    assert grid.field_from([(0, 0)]).costs[-1, -1] == near(grid.path((0, 0), (299, 299)).cost)


@pytest.mark.parametrize("built", [lw.Grid(walls=[[0]]), lw.Graph([((0, 0), 1)])])
@pytest.mark.parametrize("workers", [0, 1.5, "2"])
def test_a_bad_number_of_workers_is_refused(built, workers):
    with pytest.raises(lw.LeastwayError, match="workers"):
        built.field_from([(0, 0)], workers=workers)
