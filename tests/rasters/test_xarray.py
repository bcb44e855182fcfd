import copy
import math
import os
import pickle
import subprocess
import sys

import dask.array as da
import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import xarray as xr

import leastway as lw
from leastway._geometry.frames import frame_of_state
from leastway._rasters.keywords import OPTIONS
from leastway.errors import FileError, FormatError, InputError, InputTypeError
from leastway.formats import FORMATS

CELLS = np.arange(1, 43, dtype=np.int16).reshape(6, 7)
DEGREES = {"transform": (0.1 / 3, 0, 7.1, 0, -0.07, 46.3), "crs": "EPSG:4326"}
TURNED = {"transform": (3, 4, 6e5, 4, -3, 5e6)}
PLACES = [{}, DEGREES, TURNED]

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning", "ignore:Scales differ")


def field(grid):
    return grid.field_from([(0, 0)])


def plain(**coords):
    shape = [len(labels) for labels in coords.values()]
    return xr.DataArray(CELLS[: shape[0], : shape[1]], coords, list(coords))


def assert_aligned(grid, source):
    result = field(grid).to_xarray()
    xr.align(result, source, join="exact")
    assert (result + source).size == source.size


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("how", [{}, {"masked": True}, {"mask_and_scale": True}, {"chunks": 4}])
def test_an_opened_raster_gives_the_grid_that_load_does(raster, place, how):
    file = raster(CELLS, nodata=9, stated={"scales": [0.5], "offsets": [3]}, **place)
    array = rioxarray.open_rasterio(file, **how)
    grid, loaded = lw.Grid.from_xarray(array), lw.load(file)
    assert (grid.transform, grid.crs) == (loaded.transform, loaded.crs)
    assert np.array_equal(field(grid).costs, field(loaded).costs)
    assert_aligned(grid, array)
    assert_aligned(loaded, array)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    "part", [np.s_[2:, 3:], np.s_[::2, 1::3], np.s_[::-1, ::-1], np.s_[4:5, 2:], np.s_[1:2, 3:4]]
)
def test_a_slice_lies_where_its_coordinates_say(raster, place, part):
    file = raster(CELLS, **place)
    array = rioxarray.open_rasterio(file)[0][part]
    grid, whole = lw.Grid.from_xarray(array), lw.load(file)
    cells = np.array(list(np.ndindex(grid.shape)))
    there = np.argwhere(np.ones_like(CELLS)).reshape(6, 7, 2)[part].reshape(-1, 2)
    assert grid.to_world(cells) == pytest.approx(whole.to_world(there), rel=1e-13)
    assert np.array_equal(grid[:, :], CELLS[part])
    assert_aligned(grid, array)


def test_a_window_aligns_with_the_whole_raster(raster):
    array = rioxarray.open_rasterio(file := raster(CELLS, **DEGREES))
    bounds = (7.14, 45.9, 7.33, 46.22)
    for grid in (lw.load(file, bounds=bounds), lw.Grid.from_xarray(array, bounds=bounds)):
        assert_aligned(grid, array[:, 1:, 1:])


def test_only_the_window_of_a_dask_array_is_computed():
    asked = []

    def block(block_id=None):
        asked.append(block_id)
        return np.ones((10_000, 10), np.uint8)

    cells = da.map_blocks(block, chunks=((10_000,) * 9, (10,) * 9), meta=np.uint8([[]]))
    array = xr.DataArray(cells, {"y": np.arange(90_000) * 5, "x": np.arange(90) * 5})
    assert lw.Grid.from_xarray(array, bounds=(60, 50_010, 70, 50_020)).shape == (3, 3)
    assert asked == [(1, 1)]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_plain_degrees_keep_their_names_and_numbers_through_saving(tmp_path, dtype):
    lon, lat = (np.linspace(start, start + 0.004, 5, dtype=dtype) for start in (170.1, 60))
    array = plain(lon=lon, lat=lat[:4])
    grid = lw.Grid.from_xarray(array)
    assert grid[grid.cell_at(170.103, 60.001)] == array[3, 1]
    assert grid.path((0, 0), (1, 0)).cost == pytest.approx(111.4 * 1.5, rel=0.01)
    grid.save(tmp_path / "a.lw")
    assert (tmp_path / "a.lw").read_bytes()[8] == 6
    others = lw.load(tmp_path / "a.lw"), pickle.loads(pickle.dumps(grid)), copy.copy(grid)
    for each in (grid, *others, grid.with_costs(grid[:, :])):
        assert_aligned(each, array)
    result = pickle.loads(pickle.dumps(field(grid))).to_xarray()
    assert (result.dims, result.lon.dtype, result.rio.crs) == (("lat", "lon"), dtype, "EPSG:4326")


def test_the_usual_coordinates_need_no_newer_file(raster, tmp_path):
    lw.Grid.from_xarray(rioxarray.open_rasterio(raster(CELLS))).save(tmp_path / "a.lw")
    assert (tmp_path / "a.lw").read_bytes()[8] == 1


@pytest.mark.parametrize("damage", [{"dtypes": ["O", "O"]}, {"labels": [["a"], []]}, {"dims": "y"}])
def test_damaged_coordinates_are_refused(damage):
    state = {"dims": ["y", "x"], "labels": [[], []], "dtypes": ["int64"] * 2, **TURNED}
    with pytest.raises(FormatError, match="damaged"):
        frame_of_state(state | damage)


def test_an_array_without_coordinates_keeps_its_dimensions():
    array = xr.DataArray(CELLS, dims=["north", "east"])
    assert_aligned(lw.Grid(costs=CELLS), xr.DataArray(CELLS, dims=["y", "x"]))
    assert_aligned(lw.Grid.from_xarray(array), array)
    assert_aligned(lw.Grid.from_xarray(array, transform=(5, 0, 0, 0, -5, 0)), array)
    array = plain(y=[3], x=[1, 2, 9])
    assert_aligned(lw.Grid.from_xarray(array, transform=(5, 0, 0, 0, -5, 0)), array)


def test_rioxarray_is_not_needed():
    code = """import sys; sys.modules.update(rioxarray=None, rasterio=None, dask=None)
import leastway as lw, xarray as xr
array = xr.DataArray([[1, 3], [1, 1]], {"y": [0, 5], "x": [0, 10]}, attrs={"crs": "EPSG:32632"})
assert lw.Grid.from_xarray(array).field_from([(0, 0)]).to_xarray().sel(y=0, x=10) == 20"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_dataset_gives_its_one_variable_and_its_grid_mapping():
    mapping = pyproj.CRS(32632).to_cf()
    del mapping["crs_wkt"]
    mud = plain(y=[5e6, 5e6 + 10], x=[6e5, 6e5 + 10]).assign_attrs(grid_mapping="utm")
    dataset = xr.Dataset({"mud": mud, "utm": ((), 0, mapping)})
    grid = lw.Grid.from_xarray(dataset)
    assert grid.cell_at({"lon": 10.2722, "lat": 45.14639}) == (0, 1)
    with pytest.warns(lw.LeastwayWarning, match="decode_coords"):
        lw.Grid.from_xarray(dataset.mud)
    dataset["snow"] = mud * 2
    with pytest.raises(InputError, match="Dataset of 'mud', 'snow'; choose one"):
        lw.Grid.from_xarray(dataset)
    assert lw.Grid.from_xarray(dataset, layer="snow")[0, 0] == 2


def test_a_band_is_chosen_with_its_own_scale(raster):
    array = rioxarray.open_rasterio(raster([CELLS, CELLS + 1], stated={"scales": [1, 10]}))
    assert lw.Grid.from_xarray(array, band=2)[0, 0] == lw.Grid.from_xarray(array[1])[0, 0] == 20
    with pytest.raises(InputError, match="2 layers along 'band'"):
        lw.Grid.from_xarray(array)


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (plain(y=[0, 5], x=[0, 5, 10, 20, 25]), "'x' .* position 2 to 3 it goes from 10 to 20"),
        (plain(lat=[0, 1], lon=[178, 179, -180]), "'lon' .* from 179 to -180"),
        (plain(y=[5, 5], x=[0, 5]), "'y' .* not evenly spaced"),
        (plain(y=[0], x=[0, 5]), "gives no cell size"),
        (plain(y=["a", "b"], x=[0, 5]), "must hold finite numbers"),
        (plain(y=[0, 5], x=[0, 5]).drop_vars("x"), "'x' of array is missing"),
        (plain(y=[0, 5], x=[0, 5])[0], "two named dimensions"),
        (
            plain(y=[0, 5], x=[0, 5])
            .assign_coords(x=("x", [0, 5], {"units": "km"}))
            .assign_attrs(crs=3413),
            "'x' is in 'km'",
        ),
        (
            xr.DataArray(CELLS, dims=["j", "i"]).assign_coords(
                lon=(["j", "i"], CELLS**2), lat=(["j", "i"], CELLS)
            ),
            "'lon' .* not evenly spaced",
        ),
    ],
)
def test_coordinates_that_are_no_raster_are_refused(array, message):
    with pytest.raises(InputError, match=message):
        lw.Grid.from_xarray(array)


def test_other_arrays_and_options_are_refused():
    assert set(FORMATS["raster"].options) == OPTIONS
    with pytest.raises(InputTypeError, match=r"lw\.Grid\(costs="):
        lw.Grid.from_xarray(CELLS)
    with pytest.raises(InputTypeError, match="no option 'costs'; it takes band, "):
        lw.Grid.from_xarray(xr.DataArray(CELLS), costs=CELLS)


@pytest.mark.filterwarnings("ignore:Transform that is non-rectilinear")
@pytest.mark.parametrize("place", PLACES)
def test_a_field_goes_out_through_rioxarray_or_to_a_geotiff(raster, tmp_path, place):
    grid = lw.load(raster(CELLS, nodata=9, **place))
    found = grid.field_from([(0, 0), (5, 6)])
    bands = np.where(found.costs < math.inf, [found.costs, found.owner], np.nan)
    array = found.to_xarray()
    assert np.array_equal(array.owner, found.owner)
    assert array.rio.reproject(3857).rio.crs == 3857
    (array + field(grid).to_xarray() * 0).rio.to_raster(tmp_path / "sum.tif")
    found.save(tmp_path / "b.TIF")
    for name, count in (("sum.tif", 1), ("b.TIF", 2)):
        with rasterio.open(tmp_path / name) as dataset:
            assert np.array_equal(dataset.read(), bands[:count], equal_nan=True)
            assert (dataset.transform[:6], dataset.crs) == (pytest.approx(grid.transform), grid.crs)
    with rasterio.open(tmp_path / "b.TIF") as dataset:
        assert dataset.descriptions == ("cost", "owner") and math.isnan(dataset.nodata)


def test_hexes_and_voxels_have_plain_dimensions_and_no_geotiff(tmp_path):
    hexes, voxels = lw.HexGrid(costs=CELLS), lw.Grid(costs=[CELLS, CELLS])
    for found, reason in ((field(hexes), "hexes"), (voxels.field_from([(0, 0, 0)]), "3-D")):
        assert found.to_xarray().dims[-2:] == ("row", "col")
        with pytest.raises(InputError, match=reason):
            found.save(tmp_path / "a.tif")
    with pytest.raises(InputError, match=r"must end in \.tif"):
        field(lw.Grid(costs=CELLS)).save(tmp_path / "a.png")
    assert not os.listdir(tmp_path)


def test_a_geotiff_is_written_whole_or_not_at_all(tmp_path):
    resource = pytest.importorskip("resource")
    found = field(lw.Grid(costs=np.random.default_rng(0).random((300, 260))))
    (tmp_path / "a.tif.aux.xml").write_text("<PAMDataset/>")
    found.save(file := tmp_path / "a.tif")
    before, limits = file.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    for room in (len(before) // 2, len(before) - 10):
        with pytest.raises(FileError, match=r"a\.tif: cannot be written"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
            try:
                found.save(file)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (os.listdir(tmp_path), file.read_bytes()) == (["a.tif"], before)


def hills():
    return xr.DataArray(np.ones((3, 3)), {"y": [75.1, 45.1, 15.1], "x": [15.0, 45, 75]})


def test_heights_whose_coordinates_are_dropped_get_a_warning():
    with pytest.warns(lw.LeastwayWarning, match="coordinates of elevation.*from_xarray"):
        lw.Grid(elevation=hills())
    lw.Grid(costs=hills())
    lw.Grid(elevation=xr.DataArray(np.ones((3, 3)), dims=("y", "x")))
    lw.Grid(elevation=hills(), transform=(30, 0, 0, 0, -30, 90))
    rounded = hills().assign_coords(y=hills().y.astype("f4"), band=2)
    lw.Grid(elevation=hills().assign_coords(band=1), costs=rounded, spacing=30)


@pytest.mark.parametrize("name", ["costs", "walls", "walkable"])
def test_a_layer_that_lies_elsewhere_than_the_heights_is_refused(name):
    for layer, difference in [
        (hills().T, r"dimensions are \('x', 'y'\), not \('y', 'x'\)"),
        (hills()[::-1], "'y' runs the other way"),
        (hills().assign_coords(x=[30.0, 60, 90]), "'x' is 30.0 at position 0, not 15.0"),
    ]:
        with pytest.raises(lw.LeastwayError, match=f"{name} is on another grid.*{difference}"):
            lw.Grid(elevation=hills(), spacing=30, **{name: layer})


def test_a_scale_that_overflows_a_cell_is_an_error_and_makes_no_wall():
    cells = xr.DataArray([[1, -1.7e308]], dims=("y", "x"), attrs={"scale_factor": 2})
    assert lw.Grid.from_xarray(cells, nodata=-1.7e308)[0, :].tolist() == [2, np.inf]
    with pytest.raises(InputError, match=r"-1.7e\+308 is not finite under the scale 2"):
        lw.Grid.from_xarray(cells)
    with pytest.raises(InputError, match="not finite under the scale 1000"):
        lw.Grid.from_xarray(
            cells.assign_attrs(scale_factor=1, units="km"), values="elevation", spacing=1
        )


def test_attributes_that_hold_lists_where_names_belong():
    cells = xr.DataArray([[1, 2]], dims=("y", "x"))
    boxed = cells.assign_attrs(bounds=[0, 0, 2, 1]).to_dataset(name="mud")
    assert lw.Grid.from_xarray(boxed)[0, :].tolist() == [1, 2]
    with pytest.warns(lw.LeastwayWarning, match="not among its coordinates"):
        lw.Grid.from_xarray(cells.assign_attrs(grid_mapping=["crs"]))
    with pytest.raises(lw.LeastwayError, match="crs must be an EPSG code"):
        lw.Grid.from_xarray(cells.assign_coords(crs=((), 0, {"crs_wkt": np.arange(2)})))
