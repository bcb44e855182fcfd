"""Inputs that other path libraries have got wrong, on every way of asking."""

import math
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

import leastway as lw

ALGORITHMS = ["auto", "astar", "dijkstra", "bidirectional"]


def grid(text, **options):
    rows = [row.replace("#", "inf").split() for row in text.split("/")]
    return lw.Grid(costs=np.array(rows, float), **options)


def every_answer(built, start, goal):
    """The cost by each algorithm and entry point, before and after `prepare`."""
    costs = []
    for m in (built, pickle.loads(pickle.dumps(built)).prepare()):
        costs += [m.path(start, goal, algorithm=algorithm).cost for algorithm in ALGORITHMS]
        costs += [
            m.path_to_nearest(start, [goal]).cost,
            m.paths([start], [goal])[0].cost,
            m.path_costs([start], [goal])[0],
            m.cost_matrix([start], [goal])[0, 0],
            m.cost_matrix([start, start], [goal])[1, 0],
            m.field_from([start]).path(goal).cost,
            m.field_to([goal]).path(start).cost,
        ]
    return costs


DIAMOND = [object() for _ in range(4)]
CASES = {
    "heuristic too high": (grid("1 3 3 1 / 1 1 1 1"), (0, 0), (0, 3), 5),
    "first contact": (grid("1 9 1 / 1 1 1"), (0, 0), (0, 2), 4),
    "costs under 1": (grid("1 1 1 1 1 / .1 .1 .1 .1 .1"), (0, 0), (0, 4), 1.5),
    "start and goal on a wall": (grid("#"), (0, 0), (0, 0), math.inf),
    "goal on a wall": (grid("1 1 #"), (0, 0), (0, 2), math.inf),
    "start is the goal": (grid("1 1 / 1 1"), (1, 0), (1, 0), 0),
    "avoid": (grid("1 # / # 1", diagonal=True), (0, 0), (1, 1), math.inf),
    "cut": (grid("1 # / # 1", diagonal=True, corners="cut"), (0, 0), (1, 1), math.inf),
    "squeeze": (grid("1 # / # 1", diagonal=True, corners="squeeze"), (0, 0), (1, 1), 2**0.5),
    "tiny edge": (lw.Graph([("a", "b", 1e-9)]), "a", "b", 1e-9),
    "zero edge": (lw.Graph([("a", "b", 0)]), "a", "b", 0),
    "no edge": (lw.Graph({"a": {}, "b": {}}), "a", "b", math.inf),
    "unordered nodes": (
        lw.Graph([(DIAMOND[a], DIAMOND[b]) for a, b in [(0, 1), (0, 2), (1, 3), (2, 3)]]),
        DIAMOND[0],
        DIAMOND[3],
        2,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_cost_is_right_however_it_is_asked(name):
    built, start, goal, cost = CASES[name]
    if name == "unordered nodes":  # a pickle would make new objects
        costs = [built.path(start, goal, algorithm=algorithm).cost for algorithm in ALGORITHMS]
        costs.append(built.prepare().path(start, goal).cost)
    else:
        costs = every_answer(built, start, goal)
    assert costs == pytest.approx([cost] * len(costs), rel=1e-12, abs=0)


def test_an_inconsistent_heuristic():
    graph = lw.Graph([("s", "a", 1), ("s", "b", 4), ("a", "b", 1), ("b", "t", 4)])
    assert graph.path("s", "t", heuristic=lambda node, goal: 5 * (node == "a")).cost == 6


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "jps"])
@pytest.mark.parametrize("diagonal_cost", [None, 1])
def test_no_wandering_on_open_ground(algorithm, diagonal_cost):
    built = lw.Grid(walls=np.zeros((5, 7)), diagonal=True, diagonal_cost=diagonal_cost)
    path = built.path((2, 0), (2, 6), algorithm=algorithm)
    assert (list(path), path.cost) == ([(2, col) for col in range(7)], 6)
    assert list(built.path((1, 1), (1, 1), algorithm=algorithm)) == [(1, 1)]


def test_cells_are_row_then_column():
    walls = np.array([[False, True], [False, False]])
    path = lw.Grid(walls=walls).path((0, 0), (1, 1))
    assert list(path) == [(0, 0), (1, 0), (1, 1)]
    assert not walls[path.index].any()


def test_an_end_on_a_wall_is_blocked_at_once():
    assert grid("#").path((0, 0), (0, 0), closest=True).status == "blocked"
    path = grid("1 1 #").path((0, 0), (0, 2))
    assert (path.status, path.expanded, path.nodes.shape) == ("blocked", 0, (0, 2))
    path = grid("1 1 #").path((0, 0), (0, 2), closest=True)
    assert (path.status, path.found, path[-1], path.cost) == ("blocked", False, (0, 1), 1)


@pytest.mark.parametrize("top_cost", [1, 9])
def test_no_state_is_left_behind(top_cost):
    random = np.random.default_rng(3)
    walls = random.random((30, 30)) < 0.2
    walls[0, 0] = walls[29, 29] = False
    built = lw.Grid(costs=random.integers(1, top_cost + 1, (30, 30)), walls=walls, diagonal=True)
    first = built.path((0, 0), (29, 29))
    assert first
    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(lambda _: built.path((0, 0), (29, 29)) == first, range(1000)))
    assert pickle.loads(pickle.dumps(built)).path((0, 0), (29, 29)) == first


def test_zero_is_a_limit():
    built = grid("1 1 1 1 1")
    assert built.field_from([(0, 0)], max_cost=2).costs.tolist() == [[0, 1, 2, np.inf, np.inf]]
    assert built.field_to([(0, 0)], max_cost=0).costs.tolist() == [[0, *[np.inf] * 4]]
    for m in (built, grid("1 1 1 1 1").prepare()):
        assert m.path((0, 0), (0, 1), max_cost=0).status == "limit"
        assert m.path_to_nearest((0, 0), [(0, 1)], max_cost=0).status == "limit"


def flavours(array):
    frozen = array.copy()
    frozen.flags.writeable = False
    for dtype in (bool, np.int64, np.uint8, np.float16, ">f8", ">i4", np.longdouble, object):
        yield array.astype(dtype)
    yield from (np.asfortranarray(array), frozen, array.repeat(2, axis=1)[:, ::2], array.tolist())
    yield array[::-1, ::-1].copy()[::-1, ::-1]


@pytest.mark.parametrize("keyword", ["costs", "walkable"])
def test_array_flavours(keyword):
    for ones in flavours(np.ones((2, 3))):
        assert lw.Grid(**{keyword: ones}).path((0, 0), (1, 2)).cost == 3
    pattern = np.array([[1.0, 0, 1], [1, 1, 1]])
    for array in flavours(pattern):
        expected = pattern if keyword == "costs" else np.where(pattern, 1, np.inf)
        assert np.array_equal(lw.Grid(**{keyword: array})[:], expected)


@pytest.mark.parametrize("weight", [-2, math.nan])
def test_a_bad_weight_names_its_edge(weight):
    with pytest.raises(ValueError, match="edge 2, from 'a' to 't'"):
        lw.Graph([("s", "t", 2), ("s", "a", 3), ("a", "t", weight)])


def test_a_misspelt_weight_lists_the_attributes():
    with pytest.raises(lw.LeastwayError, match=r"'lenght'.*'length', 'name'"):
        lw.Graph.from_networkx(nx.Graph([(1, 2, {"length": 3, "name": "x"})]), weight="lenght")


def test_a_negative_index_is_outside():
    built = grid("1 1 1")
    for ask in (
        lambda: built.path((0, 0), (0, -1)),
        lambda: built.path_to_nearest((0, 0), [(0, -1)]),
        lambda: built.paths([(0, 0)], [(0, -1)]),
        lambda: built.cost_matrix([(0, 0)], np.array([(0, -1)])),
        lambda: built.field_to([(0, -1)]),
        lambda: built.field_to([(0, 0)]).next([(0, -1)]),
        lambda: built.link((0, 0), (0, -1), 1),
        lambda: built[0, -1],
    ):
        with pytest.raises(IndexError, match=r"\(0, -1\) is outside .* \(1, 3\)"):
            ask()


def test_a_second_result_leaves_the_first_alone():
    built = grid("1 1 1")
    fields = [built.field_from([(0, col)]) for col in (0, 2)]
    paths = [built.path((0, 1), (0, col)) for col in (0, 2)]
    assert [field.costs.tolist() for field in fields] == [[[0, 1, 2]], [[2, 1, 0]]]
    assert [path[-1] for path in paths] == [(0, 0), (0, 2)]


def test_a_huge_raster_costs_about_its_own_size():
    ones = np.ones((18_000, 12_000), np.uint8)
    tracemalloc.start()
    built = lw.Grid(costs=ones)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * ones.nbytes
    assert built.path((9000, 6000), (9000, 6001)).cost == 1
