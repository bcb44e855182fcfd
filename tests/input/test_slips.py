"""Slips that new users make get the cause and the remedy, never a wrong answer in silence."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import leastway as lw

MAPS = Path(__file__).parents[2] / "examples" / "maps"


@pytest.fixture
def placed():
    """2 x 3 cells of 10 m, north up."""
    return lw.Grid(costs=[[1, 2, 3], [4, 5, 6]], transform=(10, 0, 100, 0, -10, 220))


@pytest.fixture
def layer():
    return xr.DataArray([[9.0, 1, 9], [1, 1, 1]], {"y": [215, 205], "x": [105, 115, 125]})


@pytest.fixture
def road():
    """About 1.1 km, eastwards along the equator."""
    return lw.Graph([(1, 2), (2, 1)], positions={1: (0, 0), 2: (0.01, 0)}, geographic=True)


@pytest.mark.parametrize("moved", [lambda a: a.sortby("y"), lambda a: a.assign_coords(x=a.x + 10)])
def test_a_dataarray_that_lies_elsewhere_is_not_paired_by_position(placed, layer, moved):
    with pytest.raises(ValueError, match="costs is on another grid than the map"):
        placed.with_costs(moved(layer))
    with pytest.raises(ValueError, match="avoid is on another grid"):
        placed.field_from([(1, 1)], avoid=moved(layer) > 5)
    with pytest.warns(lw.LeastwayWarning, match="the mask is on another grid"):
        placed[moved(layer) > 5] = 7


def test_a_dataarray_that_lies_on_the_grid_is_taken(placed, layer):
    assert placed.with_costs(layer)[0, :].tolist() == [9, 1, 9]
    assert placed.path((1, 0), (0, 0), avoid=layer > 5).status == "blocked"
    for array in (layer, layer.sortby("y")):
        assert lw.Grid.from_xarray(array, values="costs").with_costs(array).shape == (2, 3)
    assert placed.with_costs(placed.field_from([(0, 0)]).to_xarray())[0, 1] == 20


def test_a_transposed_square_dataarray_is_refused(placed, layer):
    square = lw.Grid(costs=[[1, 2], [3, 4]], transform=placed.transform)
    with pytest.raises(ValueError, match="its coordinate 'x'"):
        square.with_costs(layer[:, :2].T)


def test_saving_under_the_suffix_of_another_format_is_warned_of(placed, tmp_path):
    with pytest.warns(lw.LeastwayWarning, match=r"never as a \.tif file"):
        placed.save(tmp_path / "dem.TIF")
    assert lw.load(tmp_path / "dem.TIF").shape == (2, 3)


@pytest.mark.parametrize("options", [{}, {"transform": (5, 0, 0, 0, -5, 0)}])
@pytest.mark.parametrize("rounded", [lambda a: a.round(4), lambda a: a.astype("f4").astype("f8")])
def test_a_grid_takes_the_dataarray_that_it_was_built_from(options, rounded):
    axes = {"y": rounded(50 - np.arange(30) / 120), "x": rounded(10 + np.arange(40) / 120)}
    array = xr.DataArray(np.full((30, 40), 2.0), axes)
    grid = lw.Grid.from_xarray(array, **options)
    assert grid.with_costs(3 * array)[0, 0] == 6
    assert grid.path((0, 0), (0, 5), avoid=grid.field_from([(0, 0)]).to_xarray() < 0)


def test_coordinates_given_as_cells_or_nodes_get_a_hint(placed, road):
    for start in ((105, 215), (105.5, 215.5)):
        with pytest.raises(ValueError, match="use cell_at"):
            placed.path(start, (0, 0))
    with pytest.raises(IndexError, match=r"did you mean \(0, 2\)"):
        placed.path((2, 0), (0, 0))
    with pytest.raises(KeyError, match=r"graph\.snap"):
        road.path((0.0, 0.0), 2)
    with pytest.raises(TypeError, match=r"graph\.snap"):
        road.field_to(pd.DataFrame({"lon": [0.0], "lat": [0.0]}))
    with pytest.warns(lw.LeastwayWarning, match="'x' and 'y' are read as the row and the column"):
        placed.field_to(pd.DataFrame({"x": [1], "y": [0]}))


def test_a_plans_positions_go_to_the_world_whole(placed):
    world = placed.to_world(placed.plan([(0, 0)], [(0, 1)]).positions)
    assert world.tolist() == [[[105, 215]], [[115, 215]]]


def test_a_far_snap_is_warned_of_unless_a_limit_allows_it(road):
    points = [(0.005, 0.001), (0.005, 0.004)]
    with pytest.warns(lw.LeastwayWarning, match="snap moved point 1 by 44[0-9] m"):
        road.snap(points)
    assert len(road.snap(points, max_distance=500)) == 2


def test_weights_that_are_a_mask_or_out_of_order_are_noticed(road):
    with pytest.raises(TypeError, match=r"np\.where\(mask"):
        road.with_weights([True, False])
    with pytest.warns(lw.LeastwayWarning, match="sort_index"):
        road.with_weights(pd.Series([5, 3]).sort_values())
    with pytest.raises(ValueError, match="each of the 2 edges"):
        road.with_weights(range(10**30))
    assert road.with_weights(pd.Series([5, 3], [7, 2]))[1, 2] == 5


def test_a_missing_path_says_why_when_printed_or_indexed():
    path = lw.Grid(walls=[[0, 1]]).path((0, 0), (0, 1))
    assert str(path) == "<Path blocked: the goal (0, 1) is on a wall>"
    assert path[1:] == []
    with pytest.raises(IndexError, match=r"the path is empty: the goal \(0, 1\)"):
        path[0]


def test_a_callback_of_the_wrong_form_is_told_the_right_one(placed):
    with pytest.raises(TypeError, match=r"heuristic\(node, goal\)"):
        placed.path((0, 0), (1, 2), heuristic=lambda cell: 0)
    with pytest.raises(TypeError, match=r"must yield \(state, cost\)"):
        lw.search((0, 0), (2, 2), lambda cell: ((cell[0] + step, cell[1]) for step in (1, 2)))
    with pytest.raises(ValueError, match="large heuristic weight"):
        placed.path((0, 0), (1, 2), algorithm="greedy")


def test_an_agent_cannot_be_given_two_goals_at_once(placed):
    crowd = placed.crowd([(0, 0), (0, 1)], (1, 1))
    with pytest.raises(ValueError, match="agent 1 is listed twice"):
        crowd.set_goals([1, 0, 1], [(1, 0), (1, 0), (1, 2)])
    crowd.set_goals([1, 0, 1], [(0, 1), (0, 0), (0, 1)])
    assert crowd.arrived.all()


def test_a_tiled_legend_that_counts_from_zero_is_warned_of():
    with pytest.warns(lw.LeastwayWarning, match="firstgid"):
        lw.load(MAPS / "colony.tmx", legend={0: 2, 1: 1, 2: 3, 3: np.inf})
