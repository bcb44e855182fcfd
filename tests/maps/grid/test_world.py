"""`transform=`, `crs=`, `spacing` and `with_costs`."""

import math
import pickle
import sys
from dataclasses import replace

import numpy as np
import pyproj
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st
from rasterio import Affine

import leastway as lw
from oracle import GridSpec, check_path
from strategies import cost_arrays, free_cells, grids

COSTS = 1 + np.arange(12).reshape(3, 4) % 5
UTM = (30, 0, 500_000, 0, -20, 5_200_000)
DEGREES = (0.01, 0, 10, 0, -0.01, 60)
sizes = st.sampled_from([0.05, 1, 30, -0.5, -30])


@given(cost_arrays((4, 5)), sizes, sizes, st.sampled_from([0, 90, 30, -135]), st.data())
def test_a_transform_places_the_cells_and_sets_their_size(costs, width, height, turn, data):
    affine = Affine.translation(700, -40) @ Affine.rotation(turn) @ Affine.scale(width, height)
    given_as = data.draw(
        st.sampled_from([affine, affine[:6], list(affine), np.reshape(affine[:], (3, 3))])
    )
    grid = lw.Grid(costs=costs, diagonal=True, transform=given_as)
    assert (grid.transform, grid.crs) == (affine[:6], None)
    assert grid.spacing == pytest.approx((abs(height), abs(width)))
    spec = GridSpec(costs, {"diagonal": True, "spacing": (abs(height), abs(width))})
    start, goal = data.draw(free_cells(spec)), data.draw(free_cells(spec))
    check_path(spec.adjacency(), grid.path(start, goal), start, goal)
    point = rasterio.transform.xy(affine, *start)
    assert grid.to_world(start) == pytest.approx(point) and grid.cell_at(*point) == start


@pytest.mark.parametrize(
    "crs", [4326, "epsg:4326", "EPSG:4258", rasterio.CRS.from_epsg(4326), pyproj.CRS(4326).to_wkt()]
)
def test_cells_in_degrees_are_measured_in_metres(crs):
    grid = lw.Grid(costs=np.ones((3, 4)), transform=DEGREES, crs=crs)
    for goal in ((0, 3), (2, 0)):
        metres = pyproj.Geod(ellps="WGS84").inv(*grid.to_world((0, 0)), *grid.to_world(goal))[2]
        assert grid.path((0, 0), goal).cost == pytest.approx(metres, rel=1e-6)


@pytest.mark.parametrize(("transform", "crs"), [(UTM, "EPSG:32632"), (DEGREES, "EPSG:4326")])
def test_an_array_with_a_transform_is_the_map_that_its_geotiff_is(transform, crs, tmp_path):
    with rasterio.open(
        tmp_path / "a.tif", "w", "GTiff", 4, 3, 1, crs, Affine(*transform), "int32"
    ) as file:
        file.write(COSTS, 1)
    np.save(tmp_path / "a.npy", COSTS)
    options = {
        "diagonal": True,
        "step_cost": "mean",
        "transform": transform,
        "crs": pyproj.CRS(crs),
    }
    lw.load(tmp_path / "a.tif").save(tmp_path / "loaded.lw")
    for built in (lw.Grid(costs=COSTS, **options), lw.load(tmp_path / "a.npy", **options)):
        built.save(tmp_path / "built.lw")
        assert (tmp_path / "built.lw").read_bytes() == (tmp_path / "loaded.lw").read_bytes()
    for copy in (lw.load(tmp_path / "built.lw"), pickle.loads(pickle.dumps(built))):
        assert (copy.transform, copy.crs, copy.spacing) == (transform, crs, built.spacing)


def test_spacing_overrides_the_transforms_and_builds_the_same_grid_again():
    assert lw.Grid(costs=COSTS, transform=UTM, spacing=2).spacing == (2, 2)
    assert lw.Grid(costs=COSTS, transform=(1, 1, 0, 0, 1, 0), spacing=2).spacing == (2, 2)
    grid = lw.Grid(costs=COSTS, transform=DEGREES, crs=4326)
    again = lw.Grid(costs=COSTS, spacing=grid.spacing)
    assert again.path((0, 0), (2, 3)) == grid.path((0, 0), (2, 3))
    hexes = lw.HexGrid(costs=COSTS, spacing=3)
    assert (hexes.spacing, hexes.transform, hexes.crs) == ((3, 3), None, None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"crs": 4326}, "needs transform="),
        ({"transform": (1, 2, 3)}, "an Affine, or its six numbers"),
        ({"transform": "1,0,0,0,1,0"}, "an Affine, or its six numbers"),
        ({"transform": 30}, "an Affine, or its six numbers"),
        ({"transform": (1, 0, 0, 0, 1, 0, 1, 1, 1)}, "an Affine, or its six numbers"),
        ({"transform": (1, 0, "a", 0, 1, 0)}, "must be a number, not 'a'"),
        ({"transform": (1, 0, math.nan, 0, 1, 0)}, "finite, nonzero size"),
        ({"transform": (0, 0, 5, 0, 1, 0)}, "finite, nonzero size"),
        ({"transform": (1, 1, 0, 0, 1, 0)}, "skewed"),
        ({"transform": Affine(*UTM).to_gdal()}, r"looks like GDAL's; that would be \(30.0, 0.0, 5"),
        ({"transform": (0, 30, 0, 3000, 0, -30)}, "looks like GDAL's"),
        ({"transform": (0, 2, 0, 0, 0, -2)}, "looks like GDAL's"),
        ({"transform": UTM, "crs": 4326}, "reaches latitude 5.*is its crs right"),
        ({"transform": UTM, "crs": "EPSG:1"}, "reading the CRS 'EPSG:1' failed"),
        ({"transform": UTM, "crs": ""}, "reading the CRS '' failed"),
        ({"transform": UTM, "crs": 1.5}, "crs must be an EPSG code"),
        ({"transform": UTM, "costs": np.ones((2, 2, 2))}, "transform is for 2-D grids"),
    ],
)
def test_a_frame_that_cannot_be_right_is_refused(options, message):
    with pytest.raises(lw.LeastwayError, match=message):
        lw.Grid(**{"costs": COSTS} | options)


def test_an_affine_is_never_taken_for_gdals_order():
    assert lw.Grid(costs=COSTS, transform=Affine(0, 30, 0, 20, 0, -5)).spacing == (30, 20)


def test_square_cells_from_bounds_are_square():
    transform = rasterio.transform.from_bounds(0.1, 0.2, 0.6, 0.6, 5, 4)
    grid = lw.Grid(walls=np.zeros((4, 5)), transform=transform, diagonal=True, diagonal_cost=1.5)
    assert grid.path((0, 0), (1, 1)).cost == pytest.approx(0.15)


@pytest.mark.parametrize("crs", ["32632", " epsg:32632", "WGS 84 / UTM zone 32N", np.int64(32632)])
def test_a_crs_is_kept_in_a_form_that_other_programs_read(crs):
    assert lw.Grid(costs=COSTS, transform=UTM, crs=crs).crs == "EPSG:32632"


def test_without_pyproj_only_wgs_84_is_known(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyproj", None)
    assert lw.Grid(costs=COSTS, transform=DEGREES, crs=4326).spacing[0][0] > 1000
    with pytest.warns(UserWarning, match="taken to be in lengths") as caught:
        assert lw.Grid(costs=COSTS, transform=UTM, crs=32632).crs == "EPSG:32632"
    assert caught[0].filename == __file__


@given(grids(), st.data())
def test_with_costs_keeps_the_rules_and_links(spec, data):
    other = replace(spec, costs=data.draw(cost_arrays(spec.costs.shape)))
    old = spec.build()
    new = old.with_costs(other.costs)
    start, goal = data.draw(free_cells(other)), data.draw(free_cells(other))
    assert type(new) is type(old)
    check_path(other.adjacency(), new.path(start, goal), start, goal)
    new[start] = 7
    new.link(start, goal, 0)
    check_path(spec.adjacency(), old.path(start, goal), start, goal)


def test_with_costs_keeps_the_frame_but_not_the_index():
    old = lw.Grid(costs=np.ones((3, 4)), transform=UTM, crs=32632).prepare()
    new = old.with_costs(np.ma.masked_equal(COSTS, 2))
    assert (new.transform, new.crs, new.spacing) == (UTM, "EPSG:32632", (20, 30))
    assert (old.is_prepared, new.is_prepared, new[0, 1]) == (True, False, lw.WALL)
    for costs, message in (
        (COSTS.T, r"\(4, 3\), but the grid \(3, 4\)"),
        (-COSTS, r"at \(0, 0\)"),
        (None, "not None"),
    ):
        with pytest.raises(lw.LeastwayError, match=message):
            old.with_costs(costs)
