"""Every index, on small maps of every kind, against the oracle."""

import math
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed, maze, table_sides
from oracle import GridSpec, check_path, dijkstra, near, walk
from strategies import GraphSpec, even_grids, graphs, grids, maps, nodes_of, seeds

INDEXES = ("hierarchy", "subgoals", "landmarks")


def some_nodes(spec, random, count):
    if isinstance(spec, GraphSpec):
        return random.integers(spec.size, size=count).tolist()
    return list(
        map(tuple, random.integers(spec.costs.shape, size=(count, spec.costs.ndim)).tolist())
    )


def check_everything(spec, random, table_side):
    built, adjacency = indexed(spec.build(), table_side), spec.adjacency()
    starts, goals = some_nodes(spec, random, 6), some_nodes(spec, random, 6)
    paths = built.paths(starts, goals, workers=1)
    for start, goal, path in zip(starts, goals, paths, strict=True):
        check_path(adjacency, path, start, goal)
        assert built.path(start, goal) == path
        tries_a_star = isinstance(spec, GridSpec) and built._snapshot.terrain.cost_array is None
        assert path.algorithm in INDEXES or not built.is_prepared or tries_a_star
    assert built.path_costs(starts, goals, workers=1).tolist() == [path.cost for path in paths]

    costs = [dijkstra(adjacency, [start]) for start in starts]
    expected = np.array([[row.get(goal, math.inf) for goal in goals] for row in costs])
    assert built.cost_matrix(starts, goals, workers=1) == near(expected)
    nearest = built.path_to_nearest(starts[0], goals)
    assert nearest.cost == near(expected[0].min())
    if nearest:
        assert nearest[0] == starts[0] and nearest[-1] in goals
        walk(adjacency, nearest)
    return paths


@given(graphs(), seeds, table_sides)
def test_a_hierarchy_gives_cheapest_paths_and_names_their_edges(spec, random, table_side):
    for path in check_everything(spec, random, table_side):
        taken = [spec.edges[edge] for edge in path.edges]
        ends = tuple if spec.directed else set
        assert [ends(edge[:2]) for edge in taken] == [ends(step) for step in pairwise(path)]
        assert not path or sum(edge[2] for edge in taken) == near(path.cost)


@given(even_grids(20), seeds, table_sides)
def test_even_ground_gives_cheapest_paths(spec, random, table_side):
    check_everything(spec, random, table_side)


@given(grids(), seeds)
def test_every_other_grid_gives_cheapest_paths(spec, random):
    check_everything(spec, random, None)


@given(maps(), st.data(), table_sides)
def test_options_mean_what_they_do_without_an_index(spec, data, table_side):
    plain, prepared = spec.build(), indexed(spec.build(), table_side)
    start, goal = data.draw(nodes_of(spec)), data.draw(nodes_of(spec))
    cost = plain.path(start, goal).cost
    options = [{"max_cost": cost}, {"max_cost": cost / 2}, {"timeout": 0}, {"timeout": 60}]
    options += [{"algorithm": "dijkstra"}, {"trace": True}, {"heuristic": lambda a, b: 0}]
    if getattr(spec, "positions", ()) is not None:
        options.append({"closest": True})
    for option in options:
        expected, path = plain.path(start, goal, **option), prepared.path(start, goal, **option)
        assert (path.found, path.cost) == (expected.found, near(expected.cost)), option
        assert (path.trace is None) == (expected.trace is None)
    assert prepared.path(start, goal, max_expansions=2).expanded <= 2


@pytest.mark.parametrize("options", [{}, {"diagonal": True}, {"diagonal": True, "spacing": (1, 3)}])
def test_long_and_short_trips_on_a_grid_wider_than_a_word(options):
    random = np.random.default_rng(1)
    costs = np.ones((70, 150))
    for row, col, rows, cols in random.integers((70, 150, 9, 9), size=(110, 4)):
        costs[row : row + rows, col : col + cols] = np.inf
    spec = GridSpec(costs, options)
    grid, adjacency = spec.build().prepare(), spec.adjacency()
    start = next(cell for cell in adjacency if cell > (35, 70))
    best = dijkstra(adjacency, [start])
    paths = [grid.path(start, goal) for goal in adjacency]
    assert [path.cost for path in paths] == near([best.get(cell, math.inf) for cell in adjacency])
    assert {path.algorithm for path in paths} == {"subgoals", "jps"}
    for path in filter(None, paths[::40]):
        walk(adjacency, path)


def lattice_edges(side, random):
    nodes = np.arange(side * side).reshape(side, side)
    tails, heads = np.append(nodes[1:], nodes[:, 1:]), np.append(nodes[:-1], nodes[:, :-1])
    return tails, heads, random.uniform(1, 2, len(tails))


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_a_hierarchy_is_exact_at_any_scale(scale):
    random = np.random.default_rng(2)
    tails, heads, weights = lattice_edges(30, random)
    edges = np.append(tails, heads), np.append(heads, tails), scale * np.append(weights, weights**2)
    plain, prepared = lw.Graph.from_arrays(*edges), lw.Graph.from_arrays(*edges).prepare()
    nodes = random.integers(900, size=80)
    assert prepared.cost_matrix(nodes, nodes) == near(plain.cost_matrix(nodes, nodes))


def test_a_path_over_free_edges_visits_no_node_twice():
    tails, heads, _ = lattice_edges(20, np.random.default_rng(3))
    graph = lw.Graph.from_arrays(tails, heads, np.zeros(len(tails)), directed=False).prepare()
    for path in graph.paths(range(400), range(399, -1, -1)):
        assert path.cost == 0 and len(set(path)) == len(path)


def test_shortcuts_longer_than_a_run_unpack_both_ways():
    graph = lw.Graph.from_arrays(range(19_999), range(1, 20_000), directed=False).prepare()
    assert graph.path(3, 19_990).nodes == list(range(3, 19_991))
    assert graph.path(19_990, 3).edges == list(range(19_989, 2, -1))


def test_hubs_with_thousands_of_edges():
    leaves = np.arange(2, 9002)
    tails, weights = np.repeat([0, 1], 9000), np.append(leaves, leaves[::-1] * 2)
    graph = lw.Graph.from_arrays(tails, np.tile(leaves, 2), weights, directed=False).prepare()
    assert graph.path(0, 1).nodes == [0, 9001, 1]
    assert graph.path(5, 7).cost == 12


def test_a_matrix_wider_than_one_set_of_buckets():
    graph = lw.Graph.from_arrays(range(9999), range(1, 10_000), directed=False).prepare()
    sources, targets, reports = np.arange(0, 10_000, 50), np.arange(10_000), []
    matrix = graph.cost_matrix(sources, targets, progress=lambda *report: reports.append(report))
    assert np.array_equal(matrix, abs(sources[:, None] - targets))
    assert reports == sorted(reports) and reports[-1] == (400, 400)


def test_a_graph_with_no_hierarchy_says_so_and_still_answers():
    ends = np.random.default_rng(4).integers(2200, size=(2, 600_000))
    graph = lw.Graph.from_arrays(*ends)
    expected = graph.path(0, 1)
    with pytest.warns(UserWarning, match="will not help"):
        assert graph.prepare().path(0, 1) == expected


def test_landmarks_cut_the_search_on_a_hex_maze():
    plain, prepared = lw.HexGrid(walls=maze(161)), lw.HexGrid(walls=maze(161)).prepare()
    before, after = plain.path((80, 80), (120, 80)), prepared.path((80, 80), (120, 80))
    assert (after.algorithm, after.cost) == ("landmarks", before.cost)
    assert after.expanded < 0.7 * before.expanded


def test_trips_among_lone_walls_stay_with_jumps():
    walls = np.random.default_rng(6).random((160, 160)) < 0.05
    walls[80, 60] = walls[100, 100] = False
    plain, prepared = lw.Grid(walls=walls, diagonal=True), lw.Grid(walls=walls, diagonal=True)
    path = prepared.prepare().path((80, 60), (100, 100))
    assert (path.algorithm, path) == ("jps", plain.path((80, 60), (100, 100)))


def test_open_ground_gets_no_landmarks_since_they_would_only_slow_it():
    grid = lw.HexGrid(walls=np.zeros((40, 40))).prepare()
    assert grid.path((0, 0), (39, 39)).algorithm == "astar"


@pytest.mark.parametrize(
    ("built", "start", "goal", "status", "cost"),
    [
        (lw.Graph({"a": {}, "b": {}}), "a", "b", "unreachable", math.inf),
        (lw.Graph([("a", "b", 1e-9)]), "a", "b", "found", 1e-9),
        (lw.Graph([("a", "b", 0)]), "a", "b", "found", 0),
        (lw.Grid(costs=[[1, 3, 3, 1], [1, 1, 1, 1]]), (0, 0), (0, 3), "found", 5),
        (lw.Grid(costs=[[1, 9, 1], [1, 1, 1]]), (0, 0), (0, 2), "found", 4),
        (lw.Grid(costs=[[1] * 5, [0.1] * 5]), (0, 0), (0, 4), "found", 1.5),
        (lw.Grid(walls=[[1]]), (0, 0), (0, 0), "blocked", math.inf),
        (lw.Grid(walls=[[0, 0, 1]]), (0, 0), (0, 2), "blocked", math.inf),
        (lw.Grid(walls=[[0, 0], [0, 0]]), (1, 1), (1, 1), "found", 0),
        (lw.Grid(walls=[[0, 1], [1, 0]], diagonal=True), (0, 0), (1, 1), "unreachable", math.inf),
    ],
)
def test_inputs_that_other_libraries_get_wrong(built, start, goal, status, cost):
    path = indexed(built).path(start, goal)
    assert (path.status, path.cost) == (status, near(cost))
    assert built.cost_matrix([start], [goal])[0, 0] == near(cost)


def test_no_wandering_on_open_ground():
    grid = lw.Grid(walls=np.zeros((5, 7)), diagonal=True).prepare()
    assert list(grid.path((2, 0), (2, 6))) == [(2, col) for col in range(7)]


def test_empty_maps_can_be_prepared():
    with warnings.catch_warnings(action="error"):
        assert lw.Graph([]).prepare().cost_matrix([], []).shape == (0, 0)
        assert lw.HexGrid(walls=[[1]]).prepare().path((0, 0), (0, 0)).status == "blocked"


def each_kind():
    graph = lw.Graph.from_arrays(*lattice_edges(12, np.random.default_rng(5)), directed=False)
    return [
        pytest.param(graph, 0, 143, "hierarchy", id="graph"),
        pytest.param(lw.Grid(walls=maze()), (0, 0), (40, 40), "subgoals", id="grid"),
        pytest.param(lw.HexGrid(walls=maze()), (0, 0), (40, 40), "landmarks", id="hexgrid"),
    ]


@pytest.mark.parametrize(("built", "start", "goal", "algorithm"), each_kind())
def test_threads_and_pickles_get_the_same_path(built, start, goal, algorithm):
    assert built.prepare() is built
    first = built.path(start, goal)
    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(lambda _: built.path(start, goal) == first, range(1000)))
    copied = pickle.loads(pickle.dumps(built)).path(start, goal)
    assert (copied, copied.algorithm) == (first, algorithm)
    assert pickle.loads(pickle.dumps(first)) == first


@pytest.mark.parametrize(("built", "start", "goal", "algorithm"), each_kind()[:2])
def test_an_edit_drops_subgoals_and_reweighs_a_graphs_hierarchy(built, start, goal, algorithm):
    before = built.prepare().path(start, goal)
    built[tuple(before[3:5]) if isinstance(built, lw.Graph) else before[len(before) // 2]] = lw.WALL
    after = built.path(start, goal)
    assert (after.algorithm in INDEXES) == isinstance(built, lw.Graph) and after != before
    assert built.prepare().path(start, goal).cost == near(after.cost)


def test_a_link_drops_the_index():
    grid = lw.Grid(walls=maze()).prepare()
    grid.link((0, 0), (40, 40), 1)
    assert grid.path((0, 0), (40, 40)).cost == 1


def test_a_path_keeps_its_edges_through_an_edit_and_a_pickle():
    graph = lw.Graph([("a", "b", 2), ("a", "b", 1)]).prepare()
    path = graph.path("a", "b")
    graph["a", "b"] = lw.WALL
    assert path.edges == pickle.loads(pickle.dumps(path)).edges == [1]


def test_an_edit_made_while_preparing_is_kept():
    graph = lw.Graph.from_arrays(*lattice_edges(12, np.random.default_rng(5)), directed=False)

    def edit(done, total):
        if done < total:
            graph[0, 143] = 0.5

    assert graph.prepare(progress=edit).path(0, 143).cost == 0.5


@pytest.mark.parametrize(("built", "start", "goal", "algorithm"), each_kind())
def test_progress_can_interrupt_and_leaves_the_map_usable(built, start, goal, algorithm):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        built.prepare(progress=interrupt)
    assert built.path(start, goal).algorithm not in INDEXES
    reports = []
    built.prepare(progress=lambda done, total: reports.append(done / total))
    assert reports == sorted(reports) and reports[0] < reports[-1] == 1
    assert built.path(start, goal).algorithm == algorithm
