"""Grids with elevation. The property tests of the other folders draw such grids too."""

import math
import pickle
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra as scipy_dijkstra

import leastway as lw
from leastway._core.blocks.visit import kernels
from leastway.errors import InputError, InputTypeError
from oracle import GridSpec, check_path, near, tobler, walk
from strategies import SLOPE_COSTS, block_ends, even_grids, seeds, with_hills
from sweeping import kernel

DEGREES = {"transform": (1 / 1200, 0, 1, 0, -1 / 1200, 63), "crs": 4326}


def hills(shape, relief=900, seed=0):
    heights = gaussian_filter(np.random.default_rng(seed).random(shape), 3)
    return relief * (heights - heights.min()) / np.ptp(heights)


def explicit_graph(heights, friction, spacing, slope_cost, max_slope):
    """Eight neighbours and the mean rule, built with arrays and not by the tests' own oracle."""
    height, width = (np.broadcast_to(size, len(heights)) for size in spacing)
    rows, cols = (index.ravel() for index in np.indices(heights.shape))
    parts = []
    for down, across in np.argwhere(np.ones((3, 3))) - 1:
        fits = np.isin(rows + down, rows) & np.isin(cols + across, cols) & bool(down or across)
        a, b = (rows[fits], cols[fits]), (rows[fits] + down, cols[fits] + across)
        run = np.hypot(down * (height[a[0]] + height[b[0]]), across * (width[a[0]] + width[b[0]]))
        slope = (heights[b] - heights[a]) / (run / 2)
        price = run / 2 * slope_cost(slope) * (friction[a] + friction[b]) / 2
        is_open = (abs(slope) <= max_slope) & (price < np.inf)
        ends = [np.ravel_multi_index(end, heights.shape)[is_open] for end in (a, b)]
        parts.append((price[is_open], *ends))
    prices, tails, heads = map(np.concatenate, zip(*parts, strict=True))
    return csr_array((prices, (tails, heads)), shape=(heights.size,) * 2)


@pytest.mark.parametrize("max_slope", [math.inf, 0.45])
@pytest.mark.parametrize("slope_cost", ["tobler", *SLOPE_COSTS[:2]])
@pytest.mark.parametrize("place", [{"spacing": 30}, DEGREES])
def test_every_question_agrees_with_scipy(place, slope_cost, max_slope, tmp_path):
    heights, friction = hills((70, 83), 400), 1 + hills((70, 83), 2, 1)
    heights[20:24, 10:50] = np.nan
    rules = {"diagonal": True, "corners": "squeeze", "step_cost": "mean", **place}
    built = lw.Grid(
        elevation=heights, costs=friction, slope_cost=slope_cost, max_slope=max_slope, **rules
    )
    function = slope_cost if callable(slope_cost) else tobler
    graph = explicit_graph(heights, friction, built.spacing, function, max_slope)
    home, others = (35, 41), [(0, 0), (69, 82), (3, 60), (50, 2)]
    out, back = (
        scipy_dijkstra(g, indices=35 * 83 + 41).reshape(70, 83) for g in (graph, graph.T.tocsr())
    )
    assert np.isfinite(out).mean() > 0.3 and not np.allclose(out, back)
    built.prepare().save(tmp_path / "hills.lw")
    for grid in built, lw.load(tmp_path / "hills.lw"), pickle.loads(pickle.dumps(built)):
        assert np.allclose(grid.field_from([home]).costs, out, rtol=1e-12, atol=0)
        assert np.allclose(grid.field_to([home]).costs, back, rtol=1e-12, atol=0)
        assert grid.cost_matrix([home], others)[0] == near([out[cell] for cell in others])
        assert [grid.path(cell, home).cost for cell in others] == near([back[c] for c in others])


def test_toblers_function_is_exact_to_the_last_digits_in_every_kernel():
    rises = np.concatenate([np.linspace(0, 2, 2001), np.geomspace(1e-300, 189, 500)])
    rises = np.concatenate([rises, -rises])
    heights = np.full((2 * len(rises), 2), np.nan)
    heights[::2] = np.stack([0 * rises, rises], axis=1)
    grid, starts = lw.Grid(elevation=heights), [(2 * at, 0) for at in range(len(rises))]
    by_steps = [grid.steps(start)[0][1] for start in starts]
    assert np.allclose(by_steps, tobler(rises), rtol=2e-13, atol=0)
    assert np.allclose(by_steps[:2001], tobler(rises[:2001]), rtol=3e-15, atol=0)
    for name in kernels():
        with kernel(name):
            assert grid.field_from(starts).costs[::2, 1].tolist() == by_steps


def test_a_walk_takes_the_known_times():
    grid = lw.Grid(elevation=[[0, 0, -50, 50]], spacing=1000)
    level, best, up = (grid.path((0, at), (0, at + 1)).cost for at in range(3))
    assert 3600 / np.array([level, best, up]) == pytest.approx([5.037, 6, 3.549], abs=1e-3)  # km/h


@settings(max_examples=settings().max_examples // 2)
@given(with_hills(even_grids(20)), seeds, st.booleans())
def test_edits_count_at_once_even_where_slopes_cut_the_map_up(spec, random, prepares):
    grid = spec.build()
    if prepares:
        grid.prepare()
    for _ in range(3):
        adjacency = spec.adjacency()
        for start, goal in zip(*[iter(block_ends(spec, random, 6))] * 2, strict=True):
            check_path(adjacency, grid.path(start, goal), start, goal)
        for cell in block_ends(spec, random, 6):
            grid[cell] = spec.costs[cell] = random.choice([np.inf, 1, 1, 0.5, 4])


@given(with_hills(even_grids(20)), seeds, st.sampled_from([30, 190, 1000]))
def test_cliffs_give_huge_costs_but_no_wrong_ones(spec, random, scale):
    options = {key: spec.options[key] for key in spec.options.keys() - {"slope_cost"}}
    options |= {"elevation": scale * options["elevation"], "max_slope": 190}
    spec = GridSpec(spec.costs, options)
    options = {key: options[key] for key in options.keys() - {"max_slope"}}
    grid, adjacency = GridSpec(spec.costs, options).build(), spec.adjacency()
    start, goal = block_ends(spec, random, 2)
    for algorithm in "auto", "astar", "bidirectional":
        check_path(adjacency, grid.path(start, goal, algorithm=algorithm), start, goal)
    check_path(adjacency, grid.prepare().path(start, goal), start, goal)
    if path := grid.field_from([start]).path(goal):
        walk(adjacency, path)


def test_opening_a_corner_opens_a_diagonal_that_has_no_way_round():
    grid = lw.Grid(elevation=[[0, 50], [50, 0]], walls=[[0, 1], [0, 0]], max_slope=1, diagonal=True)
    assert "separate regions" in grid.path((0, 0), (1, 1)).reason
    grid[0, 1] = 1
    assert list(grid.path((0, 0), (1, 1))) == [(0, 0), (1, 1)]


def test_a_slope_of_exactly_the_most_is_open():
    for slope_cost in "tobler", abs:
        grid = lw.Grid(elevation=[[0, 3, 6.001]], spacing=10, max_slope=0.3, slope_cost=slope_cost)
        assert grid.path((0, 0), (0, 1)) and grid.path((0, 1), (0, 0))
        assert not grid.path((0, 1), (0, 2)) and not grid.path((0, 2), (0, 1))


def test_a_drop_that_cannot_be_climbed_is_a_one_way_step():
    grid = lw.Grid(elevation=[[9, 0]], slope_cost=lambda slope: np.where(slope > 1, lw.WALL, 2))
    assert grid.path((0, 0), (0, 1)).cost == 2
    assert "one-way" in grid.path((0, 1), (0, 0)).reason


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, ">i2", np.float32])
def test_whole_and_narrow_heights_do_not_wrap_round(dtype):
    grid = lw.Grid(elevation=np.array([[200, 100]], dtype), spacing=100)
    assert grid.path((0, 0), (0, 1)).cost == near(100 * tobler(-1))


@pytest.mark.parametrize(
    "heights", [[[0, np.nan, 0]], [[0, np.inf, 0]], np.ma.masked_equal([[0, -32768, 0]], -32768)]
)
def test_a_cell_with_no_elevation_stays_a_wall(heights):
    grid = lw.Grid(elevation=heights)
    with pytest.warns(lw.LeastwayWarning, match=r"\(0, 1\) has no elevation"):
        grid[0, 1] = 1
    with pytest.warns(lw.LeastwayWarning, match="stays a wall"):
        grid[:, :] = 2
    for made in grid, grid.with_costs([[2, 2, 2]]), grid.with_costs([[2, 3, 2]]):
        assert made[0, :].tolist() == [2, np.inf, 2]
        assert made.path((0, 0), (0, 2)).status == "unreachable"


def test_grids_made_from_it_keep_the_slopes_and_the_caller_keeps_the_array():
    heights = np.array([[0.0, 1, 1], [0, 1, 1]])
    grid = lw.Grid(elevation=heights)
    heights[:] = 0
    for made in grid, grid.with_costs(np.ones((2, 3))), grid.inflated(0.5):
        assert made.path((0, 0), (0, 1)).cost == near(tobler(1))
    assert "elevation 0 to 1" in repr(grid)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"elevation": np.zeros((1, 2, 2))}, InputError, "take its one band"),
        ({"elevation": [[0, 1e200]]}, InputError, "elevation at (0, 1) is 1e+200"),
        ({"elevation": [[0, "a"]]}, InputTypeError, "elevation at (0, 1)"),
        ({"elevation": [[True, False]]}, InputTypeError, "not flags"),
        ({"costs": [[1, 1, 1]]}, InputError, "has shape (1, 2), but costs has (1, 3)"),
        ({"slope_cost": "naismith"}, InputError, "'tobler'"),
        ({"slope_cost": None}, InputTypeError, "or a function"),
        ({"slope_cost": lambda slope: slope}, InputError, "gives -1 for a slope of -1"),
        ({"slope_cost": lambda slope: slope * np.nan}, InputError, "gives nan"),
        ({"slope_cost": lambda slope: [1, 2, 3]}, InputTypeError, "a number for each"),
        ({"slope_cost": lambda slope: slope > 0}, InputTypeError, "a number for each"),
        ({"max_slope": -1}, InputError, "max_slope"),
        ({"max_slope": math.nan}, InputError, "max_slope"),
        ({"elevation": None, "costs": [[1]], "slope_cost": "tobler"}, InputError, "elevation="),
        ({"elevation": None, "costs": [[1]], "max_slope": 1}, InputError, "elevation="),
    ],
)
def test_bad_input_is_named(options, error, words):
    with pytest.raises(error, match=re.escape(words)):
        lw.Grid(**{"elevation": [[0, 1]]} | options)


def test_a_function_of_one_number_fails_with_a_hint():
    with pytest.raises(ValueError, match="given an array of slopes"):
        lw.Grid(elevation=[[0, 1, 3]], slope_cost=lambda slope: max(slope, 1))


@pytest.mark.parametrize(
    "ask",
    [
        lambda grid: grid.path((0, 0), (0, 1), any_angle=True),
        lambda grid: grid.paths([(0, 0)], [(0, 1)], any_angle=True),
        lambda grid: grid.begin((0, 0), (0, 1), any_angle=True),
        lambda grid: grid.path_via([(0, 0), (0, 1)], any_angle=True),
        lambda grid: grid.path((0, 0), (0, 1), algorithm="jps"),
        lambda grid: grid.field_to([(0, 0)], any_angle=True),
        lambda grid: grid.smooth([(0, 0), (0, 1)]),
        lambda grid: grid.line_of_sight((0, 0), (0, 1)),
    ],
)
def test_what_would_ignore_the_hills_is_refused(ask):
    with pytest.raises(InputError, match="elevation"):
        ask(lw.Grid(elevation=[[0, 1]], diagonal=True))
