"""After any sequence of edits a map answers as a freshly built one does."""

import math
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from oracle import check_path, near
from strategies import cells, even_grids, graphs, grids, nodes_of, seeds

NEW_COSTS = st.sampled_from([lw.WALL, lw.WALL, 1, 1, 0.1, 3, 0, 1e-9, 1e60, math.nan])


def check_query(spec, built, data):
    start, goal = data.draw(nodes_of(spec)), data.draw(nodes_of(spec))
    path = built.path(start, goal)
    check_path(spec.adjacency(), path, start, goal)
    assert path.cost == near(spec.build().path(start, goal).cost)


@given(st.one_of(grids(), even_grids(12)), st.data(), seeds)
def test_edited_grids_stay_exact(spec, data, random):
    grid = spec.build()
    spec.costs = spec.costs.astype(float)
    shape = spec.costs.shape
    for _ in range(6):
        check_query(spec, grid, data)
        cell, cost = data.draw(cells(shape)), data.draw(NEW_COSTS)
        kind = data.draw(st.sampled_from(["cell", "cell", "slices", "mask", "link", "undo"]))
        if kind == "link":
            spec.links.append(
                (cell, data.draw(cells(shape)), random.choice([0, 2, np.inf]), cost > 1)
            )
            grid.link(*spec.links[-1])
        elif kind == "undo":
            grid[cell] = cost
            grid[cell] = 7
            grid[cell] = spec.costs[cell]
        else:
            slices = tuple(slice(at, at + 3) for at in cell)
            index = {"cell": cell, "slices": slices, "mask": random.random(shape) < 0.3}[kind]
            grid[index] = cost
            spec.costs[index] = math.inf if math.isnan(cost) else cost
        assert np.array_equal(grid[...], spec.costs)
    check_query(spec, grid, data)


@given(even_grids(20), st.data())
def test_jumps_follow_walls_that_come_and_go(spec, data):
    grid = spec.build()
    ground = spec.costs.min() if spec.costs.min() < math.inf else 1
    for _ in range(4):
        check_query(spec, grid, data)
        for _ in range(8):
            cell = data.draw(cells(spec.costs.shape))
            grid[cell] = spec.costs[cell] = ground if grid[cell] == lw.WALL else lw.WALL


def test_ground_that_is_even_again_is_jumped_again():
    grid = lw.Grid(walls=np.zeros((9, 9)))
    for cost, is_jumped in [(5, False), (1, True), (0.5, False), (lw.WALL, True)]:
        grid[::2, ::2] = cost
        assert (grid.path((4, 3), (3, 3)).algorithm == "jps") == is_jumped
    grid[:] = 2
    assert (grid.path((0, 0), (8, 8)).algorithm, grid.path((0, 0), (8, 8)).cost) == ("jps", 32)


@given(graphs(), st.data())
def test_edited_graphs_stay_exact(spec, data):
    graph = spec.build()
    for _ in range(6):
        check_query(spec, graph, data)
        ends = st.tuples(nodes_of(spec), nodes_of(spec))
        if spec.edges:
            ends |= st.sampled_from([edge[:2] for edge in spec.edges])
        pair, weight = data.draw(ends), data.draw(st.sampled_from([lw.WALL, 0, 0.01, 1, 500]))
        same = [pair] if spec.directed else [pair, pair[::-1]]
        if any(edge[:2] in same for edge in spec.edges):
            spec.edges = [(a, b, weight if (a, b) in same else w) for a, b, w in spec.edges]
        elif weight < lw.WALL:
            spec.edges.append((*pair, weight))
        else:
            continue
        graph[pair] = weight
        assert graph[pair] == weight
    check_query(spec, graph, data)


def test_an_edge_may_bring_new_nodes_unless_they_need_positions():
    graph = lw.Graph([(1, 2)])
    graph[2, "x"] = 4
    assert (graph.nodes, graph.path(1, "x").edges) == ([1, 2, "x"], [0, 1])
    placed = lw.Graph([(0, 1)], positions=[(0, 0), (1, 0)])
    with pytest.raises(KeyError, match="no position"):
        placed[1, 2] = 1
    assert placed.nodes == [0, 1]


@pytest.mark.parametrize(
    ("index", "cost", "message"),
    [
        ((0, 1), -1, r"cost at \(0, 1\) must be 0 or more"),
        (np.s_[:, :], [[5, 5, 5], [5, -2, 5]], r"cost at \(1, 1\)"),
        ((0, 1), 1e300, "above the limit"),
        ((0, 1), "wall", "takes a cost"),
        ((0, 1), True, "takes a cost"),
        ((0, -1), 5, "outside the grid"),
        ((2, 0), 5, "outside the grid"),
        (np.s_[-1, :], 5, "outside the grid"),
        (np.s_[7, :], 5, "outside the grid"),
        (([0, 1], [0, -1]), 5, "outside the grid"),
        (np.s_[0, :], [5, 5], "do not fit"),
        (np.ones((3, 3), bool), 5, r"mask of shape \(2, 3\)"),
    ],
)
def test_a_refused_edit_changes_nothing(index, cost, message):
    grid = lw.Grid(costs=[[1, 2, 3], [4, 5, 6]])
    with pytest.raises(lw.LeastwayError, match=message):
        grid[index] = cost
    assert grid[:].tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    ("edge", "weight", "message"),
    [
        (("a", "b"), -1, "from 'a' to 'b' must be 0 or more"),
        (("a", "c"), math.nan, "must be 0 or more"),
        (("b", "a"), lw.WALL, "no edge from 'b' to 'a' to close"),
        (("a", []), 1, "hashable"),
        ("a", 1, r"graph\[tail, head\]"),
    ],
)
def test_a_refused_edge_changes_nothing(edge, weight, message):
    graph = lw.Graph([("a", "b", 2)])
    with pytest.raises(lw.LeastwayError, match=message):
        graph[edge] = weight
    assert (graph.nodes, graph["a", "b"]) == (["a", "b"], 2)


def test_a_paths_cells_are_cells_in_an_index():
    grid = lw.Grid(walls=np.zeros((3, 3)))
    path = grid.path((0, 0), (0, 2))
    grid[path.nodes[1]] = 4
    assert grid[path.nodes].tolist() == grid[path.index].tolist() == [1, 4, 1]
    assert grid[:].sum() == 12


def test_a_running_search_keeps_the_map_it_began_with():
    grid = lw.Grid(walls=np.zeros((1, 5)))

    def meddle(node, goal):
        grid[0, 3] = lw.WALL
        return 0

    assert grid.path((0, 0), (0, 4), heuristic=meddle).cost == 4
    assert grid.path((0, 0), (0, 4)).status == "unreachable"


def test_searching_threads_see_an_edit_whole_or_not_at_all():
    grid = lw.Grid(walls=np.zeros((40, 40)))
    seen, stop = set(), threading.Event()

    def search():
        while not stop.is_set():
            seen.add(grid.path((0, 0), (0, 39)).cost)
            seen.update(grid.path_costs([(0, 0)] * 2, [(0, 39)] * 2, workers=1).tolist())

    threads = [threading.Thread(target=search) for _ in range(3)]
    for thread in threads:
        thread.start()
    try:
        for cost in [lw.WALL, 1, 3, 1] * 40:
            grid[:30, 20] = cost
            assert grid.path((0, 0), (0, 39)).cost == {lw.WALL: 99, 1: 39, 3: 41}[cost]
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    assert seen <= {39, 41, 99}
