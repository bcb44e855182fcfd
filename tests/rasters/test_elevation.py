import math

import numpy as np
import pytest
import rasterio
import rioxarray
import xarray as xr

import leastway as lw
from leastway.errors import FormatError, InputError

HEIGHTS = np.array([[0.0, 6, -3], [10, 2, 5]])
MUD = np.array([[1.0, 2, 3], [4, 5, 6]])
UTM = (30, 0, 600_000, 0, -40, 5_000_000)
FOOT = 1200 / 3937

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")  # rioxarray's


def tobler(run, rise):
    return run * 0.6 * math.exp(3.5 * abs(rise / run + 0.05))


def costs(grid):
    return grid.field_from([(0, 0)]).costs


def by_hand(**options):
    rules = {"elevation": HEIGHTS, "spacing": (40, 30), "diagonal": True, "step_cost": "mean"}
    return pytest.approx(costs(lw.Grid(**rules | options)), rel=1e-6)


def test_heights_are_scaled_and_priced_by_their_slopes(raster):
    stored = np.int16([[0, 60, -32768]])
    file = raster(stored, nodata=-32768, stated={"scales": [0.1], "offsets": [-50]})
    assert costs(lw.load(file, values="elevation"))[0].tolist() == pytest.approx(
        [0, tobler(30, 6), math.inf]
    )
    rules = {"slope_cost": lambda slopes: 1 + slopes**2, "max_slope": 0.22}
    assert costs(lw.load(raster(HEIGHTS), values="Elevation", **rules)) == by_hand(**rules)


@pytest.mark.parametrize("name", ["a.npy", "a.csv"])
def test_an_array_or_a_table_holds_heights_or_friction(raster, tmp_path, name):
    def saved(cells):
        file = tmp_path / name
        np.save(file, cells) if name == "a.npy" else np.savetxt(file, cells, "%.1f", ",")
        return file

    grid = lw.load(saved(HEIGHTS), values="elevation", spacing=(40, 30), nodata=5, friction=MUD)
    assert costs(grid) == by_hand(costs=MUD, walls=HEIGHTS == 5)
    grid = lw.load(raster(HEIGHTS), values="elevation", friction=saved(MUD))
    assert costs(grid) == by_hand(costs=MUD)
    with pytest.raises(InputError, match="nodata needs values='elevation'"):
        lw.load(saved(MUD), nodata=1)


@pytest.mark.parametrize("option", [{"slope_cost": "tobler"}, {"max_slope": 1}, {"friction": MUD}])
def test_an_option_for_heights_is_refused_on_costs(raster, option):
    with pytest.raises(InputError, match="needs values='elevation'"):
        lw.load(raster(MUD), **option)


def test_friction_takes_the_window_and_its_nodata_is_a_wall(raster):
    file = raster(HEIGHTS)
    noisy = np.add(UTM, [1e-13, 0, 1e-9, 0, 0, -1e-9])
    mud = raster(MUD, "b.img", noisy, "EPSG:32632+5773", driver="HFA", nodata=3)
    array, masked = rioxarray.open_rasterio(mud), np.ma.masked_equal(MUD, 3)
    for friction in (mud, str(mud), array, array[..., 1:], masked, masked[:, 1:]):
        grid = lw.load(file, values="elevation", friction=friction, bounds=(600_030, 0, 7e5, 6e6))
        assert grid[:, :].tolist() == [[2, math.inf], [5, 6]]


def test_friction_in_text_matches_by_its_prj(raster):
    place = {"transform": (1 / 1200, 0, 1 / 3, 0, -1 / 1200, 43), "crs": "EPSG:4258"}
    mud = raster(MUD, "b.asc", driver="AAIGrid", **place)
    assert lw.load(raster(HEIGHTS, **place), values="elevation", friction=mud)[1, 2] == 6


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"cells": MUD.T}, "its size is 3 x 2 cells, not 2 x 3"),
        ({"transform": (31, *UTM[1:])}, r"its cell size is \(31, -40\), not \(30, -40\)"),
        ({"transform": (*UTM[:5], 5_000_020)}, r"its origin is \(600000, 5000020\), not .*\)"),
        ({"crs": "EPSG:32633"}, "its CRS is 'EPSG:32633', not 'EPSG:32632'"),
    ],
)
def test_friction_on_another_grid_is_refused(raster, change, difference):
    mud = raster(**{"cells": MUD, "name": "b.tif"} | change)
    for friction in (mud, rioxarray.open_rasterio(mud)):
        with pytest.raises(InputError, match=f"than the elevation: {difference}. Warp"):
            lw.load(raster(HEIGHTS), values="elevation", friction=friction)


def test_friction_that_is_no_raster_is_named(raster):
    file = raster(HEIGHTS)
    with pytest.raises(FormatError, match=r"b\.tif: there are 2 bands; friction must have one"):
        lw.load(file, values="elevation", friction=raster([MUD, MUD], "b.tif"))
    with pytest.raises(InputError, match="friction must be 2-D"):
        lw.load(file, values="elevation", friction=2)


def test_from_xarray_takes_a_file_of_friction_too(raster):
    heights, mud = rioxarray.open_rasterio(raster(HEIGHTS)), raster(MUD, "b.tif")
    grid = lw.Grid.from_xarray(heights, values="elevation", friction=mud)
    assert np.array_equal(grid[:], lw.load(mud)[:])


@pytest.mark.parametrize(
    ("crs", "across", "unit", "up"),
    [
        ("EPSG:32632", 1, "ft", 0.3048),
        ("EPSG:32632", 1, "metres above sea level", 1),
        ("EPSG:26910+6360", 1, "", FOOT),
        ("EPSG:2227", FOOT, "m", 1),
        ("EPSG:2227", FOOT, "US survey foot", FOOT),
    ],
)
def test_stated_units_become_metres(raster, crs, across, unit, up):
    transform = np.divide(UTM if across == 1 else (30, 0, 2e6, 0, -40, 6e5), across)
    file = raster(HEIGHTS / up, transform=transform, crs=crs, stated={"units": [unit]})
    assert costs(lw.load(file, values="elevation")) == by_hand()
    array = rioxarray.open_rasterio(file)
    assert costs(lw.Grid.from_xarray(array, values="elevation")) == by_hand()


def test_units_that_are_in_doubt_get_a_warning(raster):
    feet = {"transform": np.divide((30, 0, 2e6, 0, -40, 6e5), FOOT), "crs": "EPSG:2227"}
    file = raster(HEIGHTS / FOOT, **feet)
    with pytest.warns(lw.LeastwayWarning, match="heights, which state none"):
        assert costs(lw.load(file, values="elevation")) == by_hand()
    assert (
        costs(lw.load(raster(HEIGHTS, **feet), values="elevation", spacing=(40, 30))) == by_hand()
    )
    with pytest.warns(lw.LeastwayWarning, match="no known length"):
        lw.load(raster(HEIGHTS, stated={"units": ["K"]}), values="elevation")
    with pytest.warns(lw.LeastwayWarning, match="cells, which have no CRS"):
        lw.load(raster(HEIGHTS, crs=None, stated={"units": ["ft"]}), values="elevation")
    with pytest.warns(lw.LeastwayWarning, match="costs are not seconds"):
        lw.Grid(elevation=HEIGHTS, **feet)
    lw.Grid(elevation=HEIGHTS, slope_cost=np.exp, **feet)
    with pytest.warns(lw.LeastwayWarning, match="3.28 times too steep"):
        lw.Grid(elevation=xr.DataArray(HEIGHTS, attrs={"units": "ft"}), transform=UTM, crs=32632)


def test_web_mercator_is_measured_on_the_ground(raster):
    place = {"transform": (60, 0, 1e6, 0, -60, 8_399_768), "crs": "EPSG:3857"}  # at 60 degrees
    loaded = lw.load(raster(HEIGHTS, **place), values="elevation")
    for grid in (loaded, lw.Grid(elevation=HEIGHTS, **place)):
        assert costs(grid)[0, 1] == pytest.approx(tobler(30.076, 6), rel=1e-4)
    assert lw.load(raster(MUD, **place)).spacing == (60, 60)
    with pytest.warns(lw.LeastwayWarning, match="stretches this map unevenly"):
        lw.Grid(elevation=HEIGHTS, transform=(1e6, 0, 0, 0, -1e5, 0), crs=3413)


def test_real_mountains_are_read_from_their_zip_file(data):
    file = data / "rasters" / "N42E001.hgt.zip"
    grid = lw.load(file, values="elevation", bounds=(1.5, 42.5, 1.52, 42.52))
    with rasterio.open(f"zip://{file}!N42E001.hgt") as dataset:
        [[low], [high]] = dataset.sample(grid.to_world([(5, 0), (4, 0)]))
    assert grid.path((5, 0), (4, 0)).cost == pytest.approx(tobler(92.57, high - low), rel=1e-3)


def test_a_saved_field_loads_as_its_costs(raster, tmp_path):
    field = lw.load(raster(HEIGHTS), values="elevation").field_from([(0, 0)])
    field.save(tmp_path / "walk.tif")
    assert np.array_equal(lw.load(tmp_path / "walk.tif")[:], field.costs)
