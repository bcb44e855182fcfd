"""`inflated`, against the distance from every cell to every wall."""

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.ndimage import distance_transform_edt

import leastway as lw
from oracle import GridSpec, check_path
from strategies import free_cells, grids, seeds

BRIEFLY = settings(max_examples=settings().max_examples // 2)  # the oracles are slow


def clearance(spec):
    walls = list(map(tuple, np.argwhere(spec.costs == np.inf).tolist()))
    distances = np.empty(spec.costs.shape)
    for cell in np.ndindex(distances.shape):
        distances[cell] = min((spec.straight_line(cell, wall) for wall in walls), default=math.inf)
    return distances


@BRIEFLY
@pytest.mark.filterwarnings("ignore:the radius keeps clear of walls, but not of blocked steps")
@given(grids(), seeds, st.sampled_from([0, 0.3, 1, 2.5, 3.2]), st.sampled_from([0, 2]), st.data())
def test_walls_grow_and_all_else_is_kept(spec, random, radius, margin, data):
    assume(not any(isinstance(size, list) for size in spec.per_axis("spacing", 1)))
    spec.costs[spec.costs == np.inf] = 1
    spec.costs.flat[random.integers(spec.costs.size, size=random.integers(4))] = np.inf
    grid, distances = spec.build(), clearance(spec)
    costs = np.where(distances <= radius + 1e-9, np.inf, spec.costs.astype(float))
    if margin:
        costs *= 1 + 5 * np.clip(1 - (distances - radius) / margin, 0, 1)
    inflated = grid.inflated(radius, margin=margin, penalty=5 if margin else None)
    assert type(inflated) is type(grid)
    np.testing.assert_allclose(inflated[:], costs, rtol=1e-9)
    np.testing.assert_array_equal(grid[:], spec.costs)
    start, goal = data.draw(free_cells(spec)), data.draw(free_cells(spec))
    adjacency = GridSpec(costs, spec.options, spec.links, spec.blocked).adjacency()
    check_path(adjacency, inflated.path(start, goal), start, goal)


@pytest.mark.parametrize(("shape", "spacing"), [((300, 211), (1, 0.7)), ((30, 41, 52), (2, 1, 3))])
def test_large_maps_agree_with_scipy(shape, spacing):
    walls = np.random.default_rng(0).random(shape) < 0.001
    distances = distance_transform_edt(~walls, spacing)
    inflated = lw.Grid(walls=walls, spacing=spacing).inflated(4.05, margin=1000, penalty=1000)
    np.testing.assert_allclose(inflated[:], np.where(distances > 4.05, 1005.05 - distances, np.inf))


def test_a_radius_of_whole_cells_reaches_the_last_of_them():
    grid = lw.Grid(walls=[[1, 0, 0, 0, 0]], spacing=0.05)
    assert grid.inflated(0.15)[0, :].tolist() == [math.inf] * 4 + [1]


def test_the_copy_is_independent_and_drops_the_index():
    walls = np.zeros((9, 9))
    walls[4, 4] = 1
    grid = lw.Grid(walls=walls).prepare()
    inflated = grid.inflated(1)
    assert (grid.path((4, 0), (4, 8)).cost, inflated.path((4, 0), (4, 8)).cost) == (10, 12)
    grid.inflated(0)[0, 0] = lw.WALL
    assert grid[0, 0] == 1


def test_world_coordinates_are_kept(tmp_path):
    file = tmp_path / "site.asc"
    file.write_text(
        "ncols 3\nnrows 1\nxllcorner 10\nyllcorner 20\ncellsize 2\nNODATA_value -1\n-1 1 1"
    )
    inflated = lw.load(file).inflated(2)
    assert inflated.to_world((0, 2)).tolist() == [15, 21]
    assert inflated[0, :].tolist() == [math.inf, math.inf, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"radius": -1}, "radius must be 0 or more"),
        ({"radius": math.inf}, "radius must be at most"),
        ({"radius": "1"}, "radius must be a number"),
        ({"radius": 1, "margin": math.nan}, "margin must be 0 or more"),
        ({"radius": 1, "penalty": 2}, "needs a margin"),
        ({"radius": 0, "margin": 9, "penalty": 1e150}, "highest cost in the margin"),
    ],
)
def test_bad_sizes_are_refused(options, message):
    with pytest.raises(lw.LeastwayError, match=message):
        lw.Grid(costs=[[lw.WALL, 5]]).inflated(**options)


def test_rows_of_differing_size_are_refused():
    with pytest.raises(lw.LeastwayError, match="rows differ"):
        lw.Grid(walls=[[0], [1]], spacing=(1, [1, 2])).inflated(1)
