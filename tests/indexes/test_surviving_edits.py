"""An edit that changes nothing keeps any index. Landmarks also outlast dearer ground."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed, maze
from oracle import check_path
from strategies import block_ends, cells, even_grids, free_cells, graphs, grids, seeds


@given(st.one_of(grids(), even_grids(12)), st.data())
def test_writing_a_grids_own_costs_back_keeps_its_index(spec, data):
    grid, cell = indexed(spec.build()), data.draw(cells(spec.costs.shape))
    had_index, cost = grid.is_prepared, grid[cell]
    grid[cell] = cost
    grid[...] = spec.costs
    grid[spec.costs == np.inf] = np.nan
    grid[[cell, cell]] = [77, cost]
    for a, b, price, both_ways in spec.links[-1:]:
        grid.link(a, b, price, both_ways)
    if not spec.links:
        grid.link(cell, data.draw(cells(spec.costs.shape)), lw.WALL)
    assert grid.is_prepared == had_index
    start, goal = data.draw(free_cells(spec)), data.draw(free_cells(spec))
    check_path(spec.adjacency(), grid.path(start, goal), start, goal)

    spec.costs = spec.costs.astype(float)
    grid[cell] = spec.costs[cell] = cost / 2 if cost < np.inf else 77
    assert grid.is_prepared == (had_index and cost == 0)
    check_path(spec.adjacency(), grid.path(start, goal), start, goal)


def uneven(side=60):
    return lw.Grid(costs=np.random.default_rng(0).integers(2, 9, (side, side)), diagonal=True)


@settings(max_examples=settings().max_examples // 2)
@given(st.one_of(grids(in_blocks=True), even_grids()), seeds)
def test_landmarks_outlast_edits_that_leave_nothing_cheaper_than_it_was(spec, random):
    grid, first = indexed(spec.build()), spec.costs.astype(float)
    if not grid.is_prepared or grid._snapshot.index.kind == "subgoals":
        return
    spec.costs, links = first.copy(), spec.links
    for turn in range(3):
        for cell in block_ends(spec, random, 8):
            dearer = random.choice([np.inf, first[cell], 1.1 * first[cell] + 3]).item()
            grid[cell] = spec.costs[cell] = dearer
        patch = random.random(first.shape) < random.choice([0.02, 0.5])
        grid[patch] = spec.costs[patch] = first[patch] * random.choice([1, 3])
        for a, b, cost, _ in links[-1:]:
            spec.links = [*links, (a, b, [np.inf, cost + 1, cost][turn], False)]
            grid.link(*spec.links[-1])
        if random.integers(2):
            grid = pickle.loads(pickle.dumps(grid))
        assert grid.is_prepared
        adjacency = spec.adjacency()
        for start, goal in zip(*(block_ends(spec, random, 2) for _ in range(2)), strict=True):
            check_path(adjacency, grid.path(start, goal), start, goal)


def test_a_door_that_was_shut_when_saved_may_reopen(tmp_path):
    grid = uneven()
    grid.link((0, 0), (50, 50), 9)
    before, cost = grid.prepare().path((0, 1), (59, 59)), grid[30, 30]
    grid[30, 30] = lw.WALL
    grid.link((0, 0), (50, 50), lw.WALL)
    grid.save(tmp_path / "map.lw")
    loaded = lw.load(tmp_path / "map.lw")
    loaded[30, 30] = cost
    loaded.link((0, 0), (50, 50), 9)
    path = loaded.path((0, 1), (59, 59))
    assert (path, path.algorithm) == (before, "landmarks")


@pytest.mark.parametrize(
    "edit",
    [
        lambda grid: grid.__setitem__((30, 30), 1),
        lambda grid: grid.__setitem__((5, 5), 100),
        lambda grid: grid.__setitem__(([(9, 9), (30, 30)]), [50, 1]),
        lambda grid: grid.__setitem__(30, 1),
        lambda grid: grid.link((0, 0), (50, 50), 8),
        lambda grid: grid.link((0, 0), (1, 50), 1e6),
    ],
)
def test_anything_cheaper_than_it_was_drops_the_landmarks(edit):
    grid = uneven()
    grid[5, 5] = lw.WALL
    grid.link((0, 0), (50, 50), 9)
    edit(grid.prepare())
    assert not grid.is_prepared


def test_preparing_again_measures_the_ground_as_it_now_is():
    grid = uneven(200).prepare()
    index = grid._snapshot.index
    assert grid.prepare()._snapshot.index is index
    grid[...] = 3 * grid[...]
    ends = (50, 50), (150, 100)
    blunt, fresh = grid.path(*ends), grid.with_costs(grid[...]).prepare().path(*ends)
    assert grid.prepare().path(*ends).expanded == fresh.expanded < blunt.expanded / 2


def test_an_edit_during_a_search_keeps_the_landmarks_and_spares_that_search():
    grid = uneven().prepare()
    before = grid.path((0, 0), (59, 59))

    def shut(node, goal):
        grid[before[30]] = lw.WALL
        return 0

    assert grid.path((0, 0), (59, 59), heuristic=shut).cost == pytest.approx(before.cost)
    after = grid.path((0, 0), (59, 59))
    assert after.algorithm == "landmarks" and before[30] not in list(after)


@given(graphs(), st.data())
def test_writing_the_cheapest_weight_back_keeps_a_graphs_index(spec, data):
    graph = indexed(spec.build())
    assert graph.is_prepared
    for tail, head, _ in spec.edges[:6]:
        graph[tail, head] = graph[tail, head]
    assert graph.is_prepared
    start, goal = (data.draw(st.integers(0, spec.size - 1)) for _ in range(2))
    check_path(spec.adjacency(), graph.path(start, goal), start, goal)


@pytest.mark.parametrize("edge", [("a", "b"), ("a", "c"), ("c", "d")])
def test_only_an_added_edge_drops_the_index_and_earlier_paths_are_spared(edge):
    graph = lw.Graph([("a", "b", 5), ("a", "b", 1), ("b", "c", 1)]).prepare()
    before = graph.path("a", "c")
    graph[edge] = 0.5
    assert (graph.is_prepared, graph[edge], before.edges) == (edge == ("a", "b"), 0.5, [1, 2])


def test_a_new_link_drops_the_index():
    grid = lw.Grid(walls=maze())
    assert not grid.is_prepared and grid.prepare().is_prepared
    grid.link((0, 0), (40, 40), 1)
    assert (grid.is_prepared, grid.path((0, 0), (40, 40)).cost) == (False, 1)
