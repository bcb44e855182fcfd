"""Building grids, and what a bad one is told."""

import copy
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from scipy.sparse import coo_array, csgraph
from skimage.graph import route_through_array

import leastway as lw
from oracle import GridSpec
from strategies import COSTS, grids

INF = math.inf
FREE = [[0, 0], [0, 0]]


@pytest.mark.parametrize(
    "source",
    [
        {"walls": [[0, 7], [0, 0]], "costs": [[1, 1], [2, 1]]},
        {"walkable": [[1, math.nan], [5, 1]], "costs": [[1, -9], [2, 1]]},
        {"costs": [[1, math.nan], [2, 1]]},
        {"costs": np.ma.masked_equal([[1, -9999], [2, 1]], -9999)},
        {"tiles": [".#", "~."], "legend": {".": 1, "~": 2, "#": lw.WALL}},
        {"tiles": "\n.█\r\n~.\n", "legend": {".": 1, "~": 2, "█": lw.WALL}},
        {"tiles": [[0, 1], [9, 0]], "legend": {0: 1, 9: 2, 1: lw.WALL}},
        {"tiles": [[-5, 10**12], [9, -5]], "legend": {-5: 1, 9: 2, 10**12: math.nan}},
        {"tiles": [["grass", 1], ["mud", "grass"]], "legend": {"grass": 1, "mud": 2, 1: INF}},
        {"tiles": np.ma.masked_equal([[0, 4], [9, 0]], 4), "legend": {0: 1, 9: 2}},
    ],
)
def test_every_source_gives_the_same_costs(source):
    for kind in (lw.Grid, lw.HexGrid):
        built = kind(**source)
        assert (built.shape, built[:].tolist()) == ((2, 2), [[1, INF], [2, 1]])


def test_the_grid_keeps_its_own_copy():
    costs = np.array([[1.0, 2.0]])
    grid = lw.Grid(costs=costs)
    costs[:] = 9
    copy = grid[:]
    copy[0, 0] = 9
    grid[0, 1] = 3
    assert (grid[:].tolist(), costs.tolist()) == ([[1, 3]], [[9, 9]])


def test_costs_keep_all_their_digits():
    costs = np.array([[1, 1], [0.1, 2**40 + 1]])
    assert np.array_equal(lw.Grid(costs=costs)[:], costs)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs one of walls="),
        ({"walls": FREE, "walkable": FREE}, "not both"),
        ({"tiles": FREE}, "go together"),
        ({"walls": [[0, 0], [0]]}, r"ragged: walls\[0\] has length 2, but walls\[1\] has length 1"),
        ({"costs": [[[1], [1]], [[1], 1]]}, r"costs\[1\]\[1\] is not a row"),
        ({"tiles": ["..", "."], "legend": {".": 1}}, r"tiles\[1\] has length 1"),
        ({"tiles": ["..", ".x"], "legend": {".": 1}}, r"tile 'x' at \(1, 1\) is not in the legend"),
        ({"tiles": [[0, 3]], "legend": {0: 1}}, r"tile 3 at \(0, 1\)"),
        ({"tiles": FREE, "legend": {0: -1}}, "legend's cost for 0 must be 0 or more"),
        ({"costs": [[1, 1], [-2, 1]]}, r"cost at \(1, 0\) must be 0 or more, not -2"),
        ({"costs": [[-1, -1]]}, r"cost at \(0, 0\)"),
        ({"costs": [[1, -INF]]}, r"cost at \(0, 1\)"),
        ({"costs": [[1, 1e308]]}, "a wall is lw.WALL"),
        ({"costs": [[1, None]]}, r"costs at \(0, 1\) must be a number"),
        ({"costs": [[1, "2"]]}, r"costs at \(0, 1\) must be a number"),
        ({"costs": [[1j]]}, "must be a number"),
        ({"walls": ["..", ".#"]}, "rows of text go in tiles="),
        ({"walls": [0, 0]}, "2-D or 3-D"),
        ({"walls": [[]]}, "no cells"),
        ({"walls": FREE, "costs": [[1]]}, r"shape \(2, 2\), but the costs have \(1, 1\)"),
        ({"walls": np.broadcast_to(0, (50_000, 50_000))}, "at most 2,000,000,000 cells"),
        ({"walls": FREE, "corners": "round"}, "corners must be one of 'avoid', 'cut', 'squeeze'"),
        ({"walls": FREE, "step_cost": "leave"}, "step_cost must be one of"),
        ({"walls": FREE, "diagonal": "no"}, "True or False"),
        ({"walls": FREE, "spacing": 0}, "positive length"),
        ({"walls": FREE, "spacing": (1, 2, 3)}, "one value, or 2"),
        ({"walls": FREE, "spacing": (1, [1, 2, 3])}, "for each row"),
        ({"walls": FREE, "wrap": (True,)}, "one value, or 2"),
        ({"walls": FREE, "diagonal_cost": 1}, "needs diagonal=True"),
        ({"walls": [FREE], "diagonal": True, "diagonal_cost": 1}, "for 2-D grids"),
        ({"walls": FREE, "layout": "pointy"}, "layout must be one of"),
        ({"walls": [FREE], "layout": "odd-r"}, "is 2-D"),
        ({"walls": [[0]], "layout": "odd-q", "wrap": True}, "even number of columns"),
    ],
)
def test_a_bad_grid_is_told_why(options, message):
    with pytest.raises(lw.LeastwayError, match=message) as caught:
        (lw.HexGrid if "layout" in options else lw.Grid)(**options)
    assert isinstance(caught.value, ValueError)


def test_an_array_with_no_keyword_is_not_guessed_at():
    with pytest.raises(TypeError, match="say what the numbers mean"):
        lw.Grid(FREE)


def test_what_memory_cannot_hold_is_refused(monkeypatch):
    grid = lw.Grid(walls=np.zeros((3000, 3000), bool))
    monkeypatch.setattr("leastway._checks._memory", lambda: 1e8)
    with pytest.raises(MemoryError, match=r"needs 0\.1 GB"):
        grid.field_from([(0, 0)])
    with pytest.raises(lw.LeastwayError, match=r"needs 0\.8 GB"):
        lw.Grid(walls=np.broadcast_to(0, (20_000, 20_000)))


@pytest.mark.parametrize(
    ("start", "options", "message"),
    [
        ((2, 0), {}, r"start \(2, 0\) is outside the grid, whose shape is \(2, 2\)"),
        ((10**30, 0), {}, "outside"),
        ((0, 0, 0), {}, "cell of 2 whole numbers"),
        ((0.5, 0), {}, "cell of 2 whole numbers"),
        ((math.nan, 0), {}, "cell of 2 whole numbers"),
        ("00", {}, "cell of 2 whole numbers"),
        (None, {}, "cell of 2 whole numbers"),
        ((0, 0), {"algorithm": "bfs"}, "algorithm must be one of"),
        ((0, 0), {"algorithm": "dijkstra", "heuristic": min}, "takes no heuristic"),
        ((0, 0), {"algorithm": "bidirectional", "heuristic_weight": 2}, "no heuristic_weight"),
        ((0, 0), {"heuristic": "manhattan"}, "must be a function"),
        ((0, 0), {"heuristic": lambda a, b: math.nan}, r"value at \(0, 0\) is NaN"),
        ((0, 0), {"heuristic": lambda a, b: None}, "must be a number"),
        ((0, 0), {"heuristic_weight": -1}, "0 or more"),
        ((0, 0), {"heuristic_weight": INF}, "at most"),
        ((0, 0), {"max_cost": math.nan}, "0 or more"),
        ((0, 0), {"max_expansions": 1.5}, "whole number"),
        ((0, 0), {"timeout": -1}, "0 or more"),
    ],
)
def test_a_bad_query_is_told_why(start, options, message):
    grid = lw.Grid(walls=FREE)
    with pytest.raises(lw.LeastwayError, match=message):
        grid.path(start, (1, 1), **options)
    assert grid.path([0, 0], np.array([1.0, 1.0])).cost == 2


@pytest.mark.parametrize(
    ("built", "reason"),
    [
        (lw.Grid(walls=FREE, wrap=True), "wraps"),
        (lw.Grid(walls=FREE, diagonal=True, diagonal_cost=3), "longer than two"),
        (lw.Grid(walls=[FREE]), "3-D"),
        (lw.HexGrid(walls=FREE), "hexes"),
    ],
)
def test_jumps_say_why_they_do_not_fit(built, reason):
    corner = (0,) * len(built.shape)
    with pytest.raises(ValueError, match=reason):
        built.path(corner, corner, algorithm="jps")


@given(grids())
def test_a_copy_has_the_same_costs_rules_and_links(spec):
    grid = spec.build()
    corner = [(0,) * spec.costs.ndim]
    for twin in (pickle.loads(pickle.dumps(grid)), copy.copy(grid)):
        assert type(twin) is type(grid)
        assert np.array_equal(twin.field_to(corner).costs, grid.field_to(corner).costs)
        twin[...] = lw.WALL
        assert np.array_equal(grid[...], spec.costs)


def test_waypoints_are_the_ends_and_turns():
    path = lw.Grid(walls=[[0, 0, 0], [1, 1, 0], [1, 1, 0]]).path((0, 0), (2, 2))
    assert path.waypoints.tolist() == [[0, 0], [0, 2], [2, 2]]
    assert lw.Grid(walls=FREE).path((0, 0), (0, 0)).waypoints.tolist() == [[0, 0]]
    assert lw.Grid(walls=[[1]]).path((0, 0), (0, 0)).waypoints.shape == (0, 2)
    for layout, goal in {
        "odd-r": (5, 2),
        "even-r": (5, 3),
        "odd-q": (2, 5),
        "even-q": (3, 5),
    }.items():
        straight = lw.HexGrid(walls=np.zeros((6, 6)), layout=layout).path((0, 0), goal)
        assert (len(straight), len(straight.waypoints)) == (6, 2)


def test_a_path_says_what_its_map_does_not_have():
    assert not hasattr(lw.Grid(walls=FREE).path((0, 0), (1, 1)), "edges")
    with pytest.raises(lw.LeastwayError, match="only a path on a grid"):
        _ = lw.Graph([(1, 2)]).path(1, 2).index


@pytest.mark.parametrize("kind", COSTS)
def test_costs_agree_with_scikit_image(kind):
    costs = COSTS[kind](np.random.default_rng(0), (90, 120))
    grid = lw.Grid(costs=costs, diagonal=True, corners="squeeze", step_cost="mean")
    expected = route_through_array(costs.astype(float), (2, 3), (88, 110))[1]
    for algorithm in ("auto", "astar"):
        path = grid.path((2, 3), (88, 110), algorithm=algorithm)
        assert path.cost == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("kind", COSTS)
@pytest.mark.parametrize(
    ("shape", "diagonal"), [((70, 80), True), ((9, 11, 10), True), ((14, 15, 16), False)]
)
def test_large_fields_agree_with_scipy(kind, shape, diagonal):
    random = np.random.default_rng(0)
    costs = COSTS[kind](random, shape)
    costs[random.random(shape) < 0.1] = np.inf
    costs.flat[0] = costs.min()
    spec = GridSpec(costs, {"diagonal": diagonal})
    number = np.arange(costs.size).reshape(shape)
    arcs = [
        (number[a], number[b], w) for a, out in spec.adjacency().items() for b, w in out.items()
    ]
    tails, heads, weights = zip(*arcs, strict=True)
    matrix = coo_array((weights, (tails, heads)), (costs.size,) * 2).tocsr()
    grid, corner = spec.build(), [(0,) * len(shape)]
    for field, arcs in ((grid.field_from(corner), matrix), (grid.field_to(corner), matrix.T)):
        np.testing.assert_allclose(field.costs.ravel(), csgraph.dijkstra(arcs, indices=0), 1e-12)
