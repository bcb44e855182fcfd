import math
import tracemalloc

import numpy as np
import pytest
import rasterio
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from leastway.errors import FormatError, InputError, InputTypeError, OutsideError, TooLargeError

CELLS = np.arange(1.0, 31).reshape(5, 6)
HEADER = "ncols 6\nnrows 5\nxllcorner 600000\nyllcorner 4999800\ndx 30\ndy 40\n"
EDGES = st.lists(st.integers(-2, 14), min_size=2, max_size=2, unique=True).map(sorted)


@settings(max_examples=40)
@given(across=EDGES, down=EDGES, per_line=st.sampled_from([1, 4, 6, 30]))
def test_a_window_has_the_cells_that_its_box_overlaps(raster, tmp_path, across, down, per_line):
    words = [f"{cell:g}{' ' if cell % per_line else chr(10)}" for cell in CELLS.flat]
    (tmp_path / "a.asc").write_text(HEADER + "".join(words))
    (left, right), (top, bottom) = 6e5 + 15 * np.array(across), 5e6 - 20 * np.array(down)
    rows, cols = (
        [at for at in range(extent) if halves[0] < 2 * at + 2 and 2 * at < halves[1]]
        for extent, halves in ((5, down), (6, across))
    )
    for file in (raster(CELLS), tmp_path / "a.asc"):
        if not rows or not cols:
            with pytest.raises(OutsideError, match=r"own are \(600000, 4999800, 600180, 5000000\)"):
                lw.load(file, bounds=(left, bottom, right, top))
            continue
        grid = lw.load(file, bounds=(left, bottom, right, top))
        assert grid[:, :].tolist() == CELLS[np.ix_(rows, cols)].tolist()
        assert grid.transform == (30, 0, 6e5 + 30 * cols[0], 0, -40, 5e6 - 40 * rows[0])


def test_a_window_of_a_raster_over_the_limit_takes_little_memory(tmp_path):
    profile = {"tiled": True, "blockxsize": 512, "blockysize": 512, "sparse_ok": True, "nodata": 0}
    place = None, rasterio.Affine(10, 0, 0, 0, -10, 9e5), "uint8"
    with rasterio.open(tmp_path / "a.tif", "w", "GTiff", 90_000, 90_000, 1, *place, **profile) as f:
        f.write(np.uint8([[3, 4]]), 1, window=((80_000, 80_001), (70_000, 70_002)))
    with pytest.raises(TooLargeError):
        lw.load(tmp_path / "a.tif", bounds=(0, 0, 9e5, 8e5))
    tracemalloc.start()
    grid = lw.load(tmp_path / "a.tif", bounds=(700_000, 99_990, 700_030, 100_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert grid[:, :].tolist() == [[3, 4, math.inf]]
    assert peak < 1e6


def test_a_window_of_the_globe_has_its_rows_sizes_and_does_not_wrap(raster):
    file = raster(np.ones((18, 36)), transform=(10, 0, 0, 0, -10, 90), crs="EPSG:4326")
    globe, part = lw.load(file), lw.load(file, bounds=(-60, 50, -10, 70))
    assert (part.shape, part.transform[2]) == ((2, 5), 300)
    assert part.path((1, 0), (1, 4)).cost > 3 * part.path((1, 0), (1, 1)).cost
    assert part.path((0, 0), (1, 1)).cost == globe.path((2, 30), (3, 31)).cost
    with pytest.raises(InputError, match="cross the meridian"):
        lw.load(file, bounds=(-30, 0, 30, 10))
    assert lw.load(file, bounds=(0, -math.inf, 360, 0)).shape == (9, 36)


def test_a_rounded_edge_adds_no_cell(raster):
    file = raster(np.ones((9, 9)), transform=(0.1, 0, 7, 0, -0.1, 47), crs="EPSG:4326")
    assert lw.load(file, bounds=(7.3, 46.3, 7.6, 46.7)).shape == (4, 3)


def test_a_window_of_a_turned_raster_keeps_its_cells_in_place(raster):
    file = raster(CELLS, transform=(3, -4, 100, 4, 3, 200))
    x, y = lw.load(file).to_world((3, 2))
    part = lw.load(file, bounds=(x - 1, y - 1, x + 1, y + 1))
    assert (part[:, :].tolist(), part.to_world((0, 0)).tolist()) == ([[CELLS[3, 2]]], [x, y])


def test_masks_take_the_window_too(raster):
    file = raster(CELLS)
    with rasterio.open(file, "r+") as dataset:
        dataset.write_mask(CELLS != 9)
    part = lw.load(file, bounds=(600_030, 4_999_920, 600_090, 4_999_960))
    assert part[:, :].tolist() == [[8, math.inf]]


@pytest.mark.parametrize(
    ("bounds", "error", "message"),
    [
        ((5, 0, 1, 9), InputError, "left and right must rise, but they are 5 and 1"),
        ((0, 9, 1, 9), InputError, "bottom and top must rise"),
        ((0, 0, math.nan, 9), InputError, "left and right"),
        ((0, 0, 1), InputTypeError, "four numbers"),
        ("0011", InputTypeError, "four numbers"),
    ],
)
def test_bad_bounds_are_refused(raster, bounds, error, message):
    with pytest.raises(error, match=message):
        lw.load(raster(CELLS), bounds=bounds)


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_bounds_need_coordinates(raster):
    file = raster(CELLS, transform=(1, 0, 0, 0, 1, 0), crs=None)
    with pytest.raises(InputError, match="bounds needs world coordinates"):
        lw.load(file, bounds=(0, 0, 2, 2))
    assert lw.load(file, bounds=(0, 0, 4, 2), transform=(2, 0, 0, 0, 2, 0)).shape == (1, 2)


def test_a_short_text_is_refused_though_the_window_is_whole(tmp_path):
    (tmp_path / "a.asc").write_text(HEADER + "1 " * 29)
    with pytest.raises(FormatError, match="29 cells"):
        lw.load(tmp_path / "a.asc", bounds=(6e5, 4_999_990, 600_010, 5e6))


@pytest.mark.parametrize(
    ("nodata", "walls"), [(None, [0]), (7, [1]), ([0, 7], [0, 1]), ([], []), (math.nan, [])]
)
def test_nodata_replaces_the_files_own_before_scaling(raster, nodata, walls):
    file = raster(np.int16([[0, 7, 14]]), nodata=0, stated={"scales": [0.5]})
    expected = [math.inf if at in walls else 3.5 * at for at in range(3)]
    assert lw.load(file, nodata=nodata)[0, :].tolist() == expected


@pytest.mark.parametrize(("stored", "nodata"), [(-9999.9, -9999.9), (-3.4028235e38, -3.4e38)])
def test_nodata_is_compared_as_a_float32(raster, stored, nodata):
    file = raster(np.float32([[stored, 1, np.nan]]))
    assert lw.load(file, nodata=nodata)[0, :].tolist() == [math.inf, 1, math.inf]


def test_nodata_that_cannot_be_meant_is_told_of(raster):
    file = raster(np.uint16([[65535, 1]]), nodata=65535)
    with pytest.warns(lw.LeastwayWarning, match=r"give nodata=\[1.0, 65535.0\]"):
        lw.load(file, nodata=1)
    for nodata in (-9999, 0.5):
        with pytest.raises(InputError, match="no cell of type uint16"):
            lw.load(file, nodata=nodata)
    for nodata in ("1", False):
        with pytest.raises(InputTypeError, match="nodata must be a number"):
            lw.load(file, nodata=nodata)
