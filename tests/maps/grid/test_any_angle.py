"""Line of sight, any-angle paths and smoothing, against legs worked out cell by cell."""

import math
import statistics

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from oracle import GridSpec, dijkstra, near
from sight_oracle import lazy_theta_star, sees, visibility_graph, walk_legs
from strategies import CORNERS, cells, cost_arrays, free_cells, perhaps_blocked, seeds

BRIEFLY = settings(max_examples=settings().max_examples // 2)  # the oracles are slow


@st.composite
def straight_grids(draw):
    """Those on which two cells have one straight line between them."""
    ndim = draw(st.sampled_from([2, 2, 3]))
    shape = tuple(draw(seeds).integers(1, 20 if ndim == 2 else 8, ndim).tolist())
    sizes = st.sampled_from([1, 0.3, 2.5])
    options = {
        "diagonal": draw(st.sampled_from([True, True, False])),
        "corners": draw(st.sampled_from(CORNERS)),
        "step_cost": draw(st.sampled_from(["enter", "mean"])),
        "spacing": draw(st.one_of(sizes, st.tuples(*[sizes] * ndim))),
    }
    if ndim == 2 and options["diagonal"] and not isinstance(options["spacing"], tuple):
        options["diagonal_cost"] = draw(st.sampled_from([None, None, 1, 1.4, 2]))
    link = st.tuples(cells(shape), cells(shape), st.sampled_from([0, 0.5, 3, 50]), st.booleans())
    links = draw(st.one_of(st.just([]), st.lists(link, max_size=4)))
    costs = draw(st.one_of(cost_arrays(shape, ["even"]), cost_arrays(shape)))
    return draw(perhaps_blocked(GridSpec(costs, options, links)))


def drawn(rows, **options):
    return lw.Grid(tiles=rows.split(), legend={".": 1, "#": lw.WALL}, **options)


@BRIEFLY
@given(straight_grids(), seeds)
def test_line_of_sight_is_exact_and_symmetric(spec, random):
    grid = spec.build()
    for _ in range(12):
        a = random.integers(spec.costs.shape)
        b = np.clip(a + random.integers(-5, 6, len(a)), 0, np.subtract(spec.costs.shape, 1))
        a, b = tuple(a.tolist()), tuple(b.tolist())
        assert grid.line_of_sight(a, b) is grid.line_of_sight(b, a) is sees(spec, a, b)


@pytest.mark.parametrize("corners", CORNERS)
def test_every_way_through_the_corner_of_a_cube(corners):
    for walls in range(64):
        costs = np.where([0, *(walls >> bit & 1 for bit in range(6)), 0], np.inf, 1)
        spec = GridSpec(costs.reshape(2, 2, 2), {"diagonal": True, "corners": corners})
        is_step = (1, 1, 1) in spec.adjacency()[0, 0, 0]
        assert spec.build().line_of_sight((0, 0, 0), (1, 1, 1)) is is_step


def test_without_diagonals_a_line_may_not_touch_a_wall():
    assert drawn(".. ..").line_of_sight((0, 0), (1, 1))
    assert not drawn(".# ..", corners="squeeze").line_of_sight((0, 0), (1, 1))


def test_a_long_line_misses_a_corner_by_a_hair():
    walls = np.zeros((2, 200_001), bool)
    walls[0, 100_001] = True
    grid = lw.Grid(walls=walls)
    assert grid.line_of_sight((0, 0), (1, 200_000))
    assert not grid.line_of_sight((0, 1), (1, 200_000))


@BRIEFLY
@given(straight_grids(), st.data())
def test_an_any_angle_path_is_clear_and_never_dearer(spec, data):
    grid = spec.build()
    for _ in range(3):
        start, goal = data.draw(free_cells(spec)), data.draw(free_cells(spec))
        closest = data.draw(st.booleans())
        steps = grid.path(start, goal, closest=closest)
        legs, smoothed = grid.path(start, goal, closest=closest, any_angle=True), grid.smooth(steps)
        assert smoothed[-1:] == steps[-1:]
        if legs[-1:] != steps[-1:]:  # diagonals made another of the closest cells the cheapest
            assert not legs and not spec.options["diagonal"]
            gaps = (np.subtract([legs[-1], steps[-1]], goal) * spec.options["spacing"]) ** 2
            assert gaps[0].sum() == near(gaps[1].sum())
        for path in legs, smoothed:
            assert path.status == steps.status
            assert path.cost <= steps.cost
            assert path[:1] == steps[:1]
            if len(path):
                walk_legs(spec, path)
                assert grid.smooth(path).cost <= path.cost


def test_of_equally_close_cells_an_any_angle_path_takes_the_cheapest_by_its_own_moves():
    grid = lw.Grid(costs=[[lw.WALL, 2, 5], [1, 5, 1]])
    steps = grid.path((1, 2), (0, 0), closest=True)
    legs = grid.path((1, 2), (0, 0), closest=True, any_angle=True)
    assert (steps[-1], steps.cost) == ((1, 0), 6)
    assert (legs[-1], legs.cost) == ((0, 1), near(2 * math.sqrt(2)))


@BRIEFLY
@given(straight_grids(), st.data())
def test_a_leg_of_one_step_costs_what_the_step_does(spec, data):
    grid, start = spec.build(), data.draw(free_cells(spec))
    for step in spec.steps(start):
        head = spec.moved(start, step)
        if spec.is_free(head) and len(path := grid.path(start, head)) == 2:
            assert grid.smooth(list(path)).cost == near(path.cost)


def test_smoothing_does_not_clip_a_wall():
    grid = drawn(".#. ...")
    for path in grid.smooth(grid.path((0, 0), (0, 2))), grid.path((0, 0), (0, 2), any_angle=True):
        assert (list(path), path.cost) == ([(0, 0), (1, 0), (1, 2), (0, 2)], 4)


def test_a_shortcut_is_not_taken_through_a_swamp():
    grid = lw.Grid(costs=[[1, 50, 50, 50, 1], [1, 1, 1, 1, 1]], diagonal=True)
    path = grid.path((0, 0), (0, 4), any_angle=True)
    assert path.cost == near(2 + 2 * math.sqrt(2))


@pytest.mark.parametrize("diagonal", [False, True])
def test_paths_come_near_the_shortest_in_the_visibility_graph(diagonal):
    random = np.random.default_rng(3)
    costs = np.ones((14, 14))
    for row, col in random.integers(0, 13, (8, 2)):
        costs[row : row + 2, col : col + 2] = np.inf
    spec = GridSpec(costs, {"diagonal": diagonal})
    grid, legs = spec.build(), visibility_graph(spec)
    ratios = [
        grid.path(start, goal, any_angle=True).cost / least
        for start in list(legs)[::9]
        for goal, least in dijkstra(legs, [start]).items()
        if goal != start
    ]
    assert min(ratios) > 1 - 1e-9
    assert statistics.mean(ratios) < (1.005 if diagonal else 1.03)


def test_a_goal_in_plain_sight_is_one_leg_away():
    random = np.random.default_rng(0)
    grid = lw.Grid(walls=random.random((30, 30)) < 0.03)
    for start, goal in random.integers(30, size=(200, 2, 2)):
        if grid.line_of_sight(start, goal) and (start != goal).any():
            assert len(grid.path(start, goal, any_angle=True)) == 2


def test_a_path_of_many_bends_outgrows_the_workspace():
    walls = np.zeros((1201, 3), bool)
    walls[1::4, :2] = walls[3::4, 1:] = True
    spec = GridSpec(np.where(walls, np.inf, 1), {"diagonal": True})
    path = spec.build().path((0, 0), (1200, 0), any_angle=True)
    assert len(path) == 1201
    walk_legs(spec, path)


def test_max_cost_limits_the_legs_and_not_the_steps():
    grid = lw.Grid(walls=np.zeros((4, 5)))
    assert grid.path((0, 0), (3, 4), any_angle=True, max_cost=5).cost == 5
    short = grid.path((0, 0), (3, 4), any_angle=True, max_cost=4.9)
    assert (short.status, len(short), short.cost) == ("limit", 0, math.inf)
    partial = grid.path((0, 0), (3, 4), any_angle=True, max_cost=4.9, closest=True)
    assert (partial.status, len(partial)) == ("limit", 2)
    assert 0 < partial.cost <= 4.9


def test_the_other_options_reach_the_search():
    grid, ends = drawn("..... .###. ....."), ((1, 0), (1, 4))
    assert grid.path(*ends, any_angle=True, max_expansions=1).status == "limit"
    assert grid.path(*ends, any_angle=True, timeout=0).status == "limit"
    assert grid.path(*ends, any_angle=True, algorithm="dijkstra").algorithm == "dijkstra"
    traced = grid.path(*ends, any_angle=True, trace=True)
    assert len(traced.trace.expanded) == traced.expanded
    with pytest.raises(ZeroDivisionError):
        grid.path(*ends, any_angle=True, heuristic=lambda cell, goal: 1 / 0)
    assert list(grid.path_to_nearest((0, 0), [(2, 4), (0, 3)], any_angle=True)) == [(0, 0), (0, 3)]


def test_legs_follow_edits():
    grid = lw.Grid(walls=np.zeros((3, 5)), diagonal=True)
    assert len(grid.path((1, 0), (1, 4), any_angle=True)) == 2
    for cost in lw.WALL, 9, 1:
        grid[1, 2] = cost
        assert grid.line_of_sight((1, 0), (1, 4)) is (cost < lw.WALL)
        path = grid.path((1, 0), (1, 4), any_angle=True)
        assert path.cost == near(4 if cost == 1 else 2 * math.sqrt(5))


def test_smoothing_names_the_place_where_a_path_is_broken():
    grid = drawn(".#. ...")
    with pytest.raises(lw.LeastwayError, match=r"path\[1\] \(0, 0\) to path\[2\] \(0, 2\)"):
        grid.smooth([(1, 0), (0, 0), (0, 2)])
    with pytest.raises(lw.LeastwayError, match=r"path\[0\] \(0, 1\) is a wall"):
        grid.smooth([(0, 1)])
    with pytest.raises(IndexError, match=r"path\[1\] \(5, 5\) is outside"):
        grid.smooth([(0, 0), (5, 5)])
    with pytest.raises(lw.LeastwayError, match="no cells"):
        grid.smooth([])


def test_a_round_trip_smooths_to_its_start():
    assert list(drawn(".. ..").smooth([(0, 0), (0, 0), (0, 1), (1, 1), (0, 0)])) == [(0, 0)]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"wrap": True}, "wraps"),
        ({"spacing": (1, [1, 2])}, "rows differ"),
        ({"diagonal": True, "diagonal_cost": 3}, "from 1 to 2"),
    ],
)
def test_grids_without_straight_lines_are_refused(options, reason):
    grid = drawn(".. ..", **options)
    with pytest.raises(lw.LeastwayError, match=f"any_angle.*{reason}"):
        grid.path((0, 0), (1, 1), any_angle=True)
    with pytest.raises(lw.LeastwayError, match=f"smooth.*{reason}"):
        grid.smooth(grid.path((0, 0), (1, 1)))


def test_lines_round_a_wrap_are_refused():
    with pytest.raises(lw.LeastwayError, match="wraps"):
        drawn("..", wrap=True).line_of_sight((0, 0), (0, 1))


def test_any_angle_is_as_short_without_diagonals_and_follows_edits():
    random = np.random.default_rng(0)
    walls = random.random((40, 40)) < 0.15
    straight, diagonal = lw.Grid(walls=walls), lw.Grid(walls=walls, diagonal=True)
    for cost in [lw.WALL, 1, 0.2, 5, 1] * 4:
        start, goal, cell = map(tuple, random.choice(np.argwhere(~walls), 3).tolist())
        path = straight.path(start, goal, any_angle=True)
        assert path == diagonal.path(start, goal, any_angle=True)
        for grid in (straight, diagonal):
            grid[path[len(path) // 2] if path else cell] = cost
            if cost == 0.2:
                grid.link(start, cell, 1)


@pytest.mark.parametrize("block", [1, 3, 6])
def test_any_angle_is_on_average_no_longer_than_lazy_theta_star(block):
    random = np.random.default_rng(0)
    walls = (random.random((60 // block,) * 2) < 0.2).repeat(block, 0).repeat(block, 1)
    spec = GridSpec(np.where(walls, np.inf, 1), {"diagonal": True})
    grid, adjacency = spec.build(), spec.adjacency()
    paths = [
        grid.path(*ends, any_angle=True) for ends in random.choice(np.argwhere(~walls), (40, 2))
    ]
    paths = [path for path in paths if path]
    theirs = [lazy_theta_star(adjacency, grid.line_of_sight, path[0], path[-1]) for path in paths]
    assert len(paths) > 30
    assert sum(path.cost for path in paths) <= sum(theirs)
