"""Fields with `any_angle`: against their own equation, and against answers that are known."""

import gc
import itertools
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pyproj
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import distance_transform_edt, gaussian_filter

import leastway as lw
from leastway._core.blocks.visit import kernels
from leastway.errors import InputError, InputTypeError
from oracle import dijkstra, reversed_adjacency
from sight_oracle import is_clear, leg_cost
from strategies import block_ends, grids, seeds, some_nodes
from sweeping import kernel, sparse_on_any_grid

FEWER = settings(max_examples=settings().max_examples // 2)
SHARES = np.linspace(0, 1, 401)


def flattened(spec):
    unfit = {"elevation", "slope_cost", "max_slope", "diagonal_cost"}
    return replace(spec, options={key: spec.options[key] for key in spec.options.keys() - unfit})


planes = grids(in_blocks=True).filter(lambda s: s.costs.ndim == 2 and "layout" not in s.options)
planes = planes.map(flattened)


def with_diagonals(spec):
    if spec.options["diagonal"]:
        return spec
    return replace(spec, options=spec.options | {"diagonal": True, "corners": "avoid"})


def least_way_in(spec, costs, steps, cell):
    """By a step, or from one of many points between two neighbours."""
    least = min((costs[other] + price for other, price in steps[cell].items()), default=math.inf)
    for slant in itertools.product((-1, 1), repeat=2):
        for straight in (slant[0], 0), (0, slant[1]):
            a, b = ((cell[0] + row, cell[1] + col) for row, col in (straight, slant))
            if a in steps[cell] and b in steps[cell] and max(costs[a], costs[b]) < math.inf:
                near, far = spec.length(cell, straight), spec.length(cell, slant)
                rate = min(steps[cell][a] / near, steps[cell][b] / far)
                length = np.sqrt(near**2 + SHARES**2 * (far**2 - near**2))
                saved = (1 - SHARES) * near + SHARES * far - length
                blend = (1 - SHARES) * (costs[a] + steps[cell][a])
                least = min(
                    least, (blend + SHARES * (costs[b] + steps[cell][b]) - rate * saved).min()
                )
    return least


@settings(max_examples=settings().max_examples // 5)  # the oracle is slow
@given(planes, seeds, st.booleans())
def test_each_cell_costs_its_least_way_in_or_a_straight_leg(spec, random, inward):
    spacing = spec.options["spacing"]
    options = {"wrap": False}
    if isinstance(spacing, tuple) and isinstance(spacing[1], list):
        options["spacing"] = (0.7, 2)
    blocked = frozenset(step for step in spec.blocked if math.dist(*step) < 2)
    spec = replace(spec, options=spec.options | options, links=[], blocked=blocked)
    grid, roots = spec.build(), block_ends(spec, random, 2)
    costs = (grid.field_to if inward else grid.field_from)(roots, any_angle=True).costs
    steps = with_diagonals(spec).adjacency()
    steps = steps if inward else reversed_adjacency(steps)
    for cell in steps.keys() - set(roots):
        least = least_way_in(spec, costs, steps, cell)
        room = 2e-4 * max(steps[cell].values(), default=0) + 1e-12 * costs[cell]
        assert costs[cell] <= least + room
        if costs[cell] + room < least:
            legs = [leg_cost(spec, *(cell, root)[:: 1 if inward else -1]) for root in roots]
            assert any(math.isclose(costs[cell], leg, rel_tol=1e-9) for leg in legs)


@FEWER
@given(planes, seeds, st.booleans())
def test_it_reaches_what_steps_do_and_its_paths_cross_no_wall(spec, random, inward):
    roots = block_ends(spec, random, random.integers(1, 4))
    initial = random.choice([0, 0, -3, 2.5], len(roots))
    avoid = some_nodes(spec, random, 30) + roots[:1] if random.integers(3) == 0 else []
    grid, options = spec.build(), {"initial": initial, "avoid": avoid, "any_angle": True}
    sweep = grid.field_to if inward else grid.field_from
    field, walled = sweep(roots, **options), with_diagonals(spec).without(avoid)
    steps, cells = walled.adjacency(), spec.nodes()
    if not avoid:
        by_steps = dijkstra(reversed_adjacency(steps) if inward else steps, roots, initial)
        most = np.reshape([by_steps.get(cell, math.inf) for cell in cells], spec.costs.shape)
        assert np.array_equal(field.costs < math.inf, most < math.inf)
        assert (field.costs <= most + 1e-9 * abs(most) + 1e-12).all()
        assert (field.costs >= initial.min()).all()
    for cell in block_ends(spec, random, 4):
        path = field.path(cell)
        assert path.cost == field.costs[cell]
        if path:
            ends = (cell, roots[field.owner[cell]])[:: 1 if inward else -1]
            assert (path[0], path[-1]) == ends
            opened = with_diagonals(spec).without(set(avoid) - {path[0]})
            for a, b in itertools.pairwise(path):
                assert is_clear(opened, a, b) or b in steps.get(a, ()) or b in opened.adjacency()[a]
    assert np.array_equal(field.owner >= 0, field.costs < math.inf)  # so parents make no cycle
    for cell, parent in zip(cells, map(tuple, field.next(cells).tolist()), strict=True):
        if parent != cell and cell not in avoid and parent not in avoid:
            assert cell in steps[parent] if not inward else parent in steps[cell]
            assert field.costs[parent] <= field.costs[cell]


@FEWER
@given(planes, seeds)
def test_kernels_max_cost_and_pickles_give_the_same_field(spec, random):
    grid, roots, fields = spec.build(), block_ends(spec, random, 2), []
    options = {"any_angle": True, "avoid": some_nodes(spec, random, random.choice([0, 9]))}
    for name in kernels():
        with kernel(name):
            fields.append(grid.field_from(roots, **options))
    costs = fields[0].costs
    assert all(np.array_equal(field.costs, costs) for field in fields)
    limit = 1.01 * np.median([0, *costs[costs < math.inf]])
    dense = grid.field_from(roots, max_cost=limit, **options)
    with sparse_on_any_grid():
        sparse = grid.field_from(roots, max_cost=limit, **options)
    within = costs < 0.99 * limit
    assert np.allclose(dense.costs[within], costs[within], rtol=1e-3, atol=0)
    assert (dense.costs[costs > 1.01 * limit] == math.inf).all()
    for field in sparse, *pickle.loads(pickle.dumps([sparse, dense])):
        for cell in block_ends(spec, random, 3):
            assert field.path(cell) == dense.path(cell)
        assert np.array_equal(field.costs, dense.costs)
        assert np.array_equal(field.owner, dense.owner)


def distances(shape, cell, spacing=1):
    rows, cols = np.indices(shape)
    height, width = np.broadcast_to(spacing, 2)
    return np.hypot(height * (rows - cell[0]), width * (cols - cell[1]))


@pytest.mark.parametrize("spacing", [1, 30, (1, 2), (3, 1), (1, 10)])
@pytest.mark.parametrize("options", [{}, {"diagonal": True, "step_cost": "mean"}])
def test_even_ground_gives_circles(spacing, options):
    grid = lw.Grid(costs=np.full((401, 401), 2.5), spacing=spacing, **options)
    field = grid.field_from([(200, 200)], any_angle=True)
    exact = 2.5 * distances(grid.shape, (200, 200), spacing)
    assert (field.costs >= exact * (1 - 1e-12)).all() and (field.costs <= exact * 1.005).all()
    assert list(field.path((3, 120))) == [(200, 200), (3, 120)]


@pytest.mark.parametrize("crowd", ["scattered", "roads"])
def test_a_lone_source_stays_round_beside_a_crowd_of_them(crowd):
    sources = np.random.default_rng(0).random((500, 500)) < 0.02
    sources = sources if crowd == "scattered" else np.indices((500, 500))[0] % 8 == 0
    sources[250:], sources[400, 400] = False, True
    field = lw.Grid(walls=np.zeros((500, 500))).field_from(np.argwhere(sources), any_angle=True)
    exact = distance_transform_edt(~sources)
    assert np.allclose(field.costs[exact > 50], exact[exact > 50], rtol=0.003, atol=0)
    assert np.allclose(field.costs, exact, rtol=0.003, atol=0.25)


def test_the_step_off_an_avoided_cell_may_be_diagonal_on_any_grid():
    grid, options = lw.Grid(costs=[[1, 9], [9, 1]]), {"avoid": [(0, 0)], "any_angle": True}
    assert grid.field_from([(0, 0)], **options).costs[1, 1] == 2**0.5
    assert grid.field_to([(1, 1)], **options).costs[0, 0] == 2**0.5


def test_a_raster_in_degrees_gives_geodesics():
    transform = (0.25, 0, -30, 0, -0.25, 75)
    grid = lw.Grid(costs=np.ones((160, 320)), transform=transform, crs=4326)
    field, globe = grid.field_from([(90, 20)], any_angle=True), pyproj.Geod(ellps="WGS84")
    points = grid.to_world(np.argwhere(np.ones(grid.shape)))
    source = np.broadcast_to(grid.to_world((90, 20)), points.shape)
    exact = globe.inv(*source.T, *points.T)[2].reshape(grid.shape)
    assert np.allclose(field.costs[30:], exact[30:], rtol=0.005, atol=0)
    path = field.path((90, 300))
    assert globe.line_length(*grid.to_world(path).T) < 1.002 * exact[90, 300]
    assert path.nodes[:, 0].min() < 75  # it bends toward the pole


def test_a_speed_that_rises_evenly_gives_the_known_times():
    speed, source, rise = 1 + np.indices((400, 400))[0] / 100, (100, 150), 1 / 100
    apart = distances(speed.shape, source)
    exact = np.arccosh(1 + (rise * apart) ** 2 / (2 * speed * speed[source])) / rise
    field = lw.Grid(costs=1 / speed, step_cost="mean").field_from([source], any_angle=True)
    assert np.allclose(field.costs[:300], exact[:300], rtol=0.003, atol=0)


def shadow_error(scale):
    """Behind a wall across the upper half, as a share of the way round its end."""
    side, source = 40 * scale, (5 * scale, 5 * scale)
    walls = np.zeros((side, side), bool)
    walls[: 20 * scale, 15 * scale] = True
    field = lw.Grid(walls=walls).field_from([source], any_angle=True)
    near, far = ((20 * scale - 0.5, 15 * scale + side) for side in (-0.5, 0.5))
    exact = math.dist(source, near) + 1 + distances(walls.shape, far)
    behind = np.s_[: 20 * scale, 15 * scale + 1 :]
    return abs(field.costs[behind] / exact[behind] - 1).max()


def snell_error(scale):
    """Beyond a shore where the cost triples."""
    costs, source = np.ones((40 * scale, 40 * scale)), (5 * scale, 5 * scale)
    costs[20 * scale :] = 3
    grid = lw.Grid(costs=costs, step_cost="mean")
    field, shore = grid.field_from([source], any_angle=True), np.linspace(0, 40 * scale, 20001)
    line, errors = 20 * scale - 0.5, []
    for row, col in itertools.product(range(25 * scale, 40 * scale, 7 * scale), repeat=2):
        ways = np.hypot(line - source[0], shore - source[1]) + 3 * np.hypot(row - line, shore - col)
        errors.append(field.costs[row, col] / ways.min() - 1)
        errors.append(grid.smooth(field.path((row, col)).nodes).cost / ways.min() - 1)
    return abs(np.array(errors)).max()


@pytest.mark.parametrize(("error", "last"), [(shadow_error, 0.007), (snell_error, 0.001)])
def test_finer_cells_come_closer_to_the_exact_answer(error, last):
    coarse, middle, fine = map(error, (1, 4, 16))
    assert coarse > 1.5 * middle > 1.5**2 * fine and fine < last


@pytest.mark.parametrize("corners", ["avoid", "cut"])
def test_nothing_leaks_through_a_diagonal_wall_or_a_thin_one(corners):
    grid = lw.Grid(walls=np.eye(40), diagonal=True, corners=corners)
    reached = grid.field_from([(3, 5)], any_angle=True).costs < np.inf
    assert np.array_equal(reached, np.triu(np.ones((40, 40), bool), 1))
    grid = lw.Grid(walls=np.zeros((40, 40)), diagonal=True, corners=corners)
    grid.block([(row, 20) for row in range(40)], [(row, 21) for row in range(40)])
    assert (grid.field_from([(3, 19)], any_angle=True).costs[:, 21:] == np.inf).all()


def test_the_border_between_two_sources_is_straight_at_any_angle():
    sources = [(140, 146), (160, 153)]
    field = lw.Grid(walls=np.zeros((300, 300))).field_from(sources, any_angle=True)
    first, second = (distances((300, 300), source) for source in sources)
    off_border = abs(first**2 - second**2) / (2 * math.dist(*sources))
    assert off_border[field.owner != (second < first)].max(initial=0) < 1.5


@pytest.mark.parametrize("seed", range(3))
def test_paths_over_smooth_costs_cost_what_the_field_says(seed):
    random = np.random.default_rng(seed)
    noise = gaussian_filter(random.random((300, 300)), 8)
    grid = lw.Grid(costs=1 + 9 * (noise - noise.min()) / np.ptp(noise), step_cost="mean")
    field = grid.field_to([(10, 10), (290, 20)], any_angle=True)
    for cell in random.integers(150, 300, (10, 2)).tolist():
        path = field.path(cell)
        assert grid.smooth(path.nodes).cost == pytest.approx(path.cost, rel=0.005)


def test_neither_edits_nor_writing_to_its_costs_change_its_paths():
    walls = np.zeros((30, 30), bool)
    walls[:25, 15] = True
    grid = lw.Grid(walls=walls)
    expected = grid.field_from([(0, 0)], any_angle=True).path((0, 29))
    field = grid.field_from([(0, 0)], any_angle=True)
    grid[0, 15], grid[25:, 15] = 1, lw.WALL
    field.costs[:] = np.nan
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(field.path, [(0, 29)] * 9)) == [expected] * 9
    assert grid.path((0, 0), (0, 29)).cost == 29


def test_a_dropped_field_lets_the_grid_be_edited_in_place():
    grid = lw.Grid(walls=np.zeros((5, 5)))
    gc.disable()
    try:
        grid.field_from([(0, 0)], any_angle=True).path((4, 4))
        assert grid._snapshot.terrain.readers == 0
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("built", "node", "words"),
    [
        (lw.Graph([(1, 2, 3)]), 1, "a graph"),
        (lw.HexGrid(walls=[[0]]), (0, 0), "has hexes"),
        (lw.Grid(walls=[[[0]]]), (0, 0, 0), "is 3-D"),
        (lw.Grid(walls=[[0]], diagonal=True, diagonal_cost=1), (0, 0), "diagonal_cost=1"),
    ],
)
def test_other_maps_are_refused_with_the_reason(built, node, words):
    with pytest.raises(InputError, match=words):
        built.field_from([node], any_angle=True)
    with pytest.raises(InputTypeError, match="any_angle"):
        built.field_from([node], any_angle="yes")
