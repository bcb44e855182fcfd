import contextlib
import math
import socket
import sys

import numpy as np
import pytest
import rasterio
from PIL import Image

import leastway as lw
from leastway._describe import world_of
from leastway.errors import FormatError, InputError, MissingExtraError, TooLargeError

UTM = rasterio.Affine(30, 0, 600_000, 0, -40, 5_000_000)
ASCII = "ncols 3\nnrows 2\nxllcorner 500\nyllcorner 900\ncellsize 10\nNODATA_value -9999\n"
CELLS = "0.1 2 -9999\n3 4 5\n"


@pytest.fixture
def tiff(tmp_path):
    def tiff(cells, transform=UTM, crs="EPSG:32632", mask=None, scale=None, **profile):
        bands = np.array(cells, ndmin=3)
        count, height, width = bands.shape
        path = tmp_path / "a.tif"
        with rasterio.open(
            path, "w", "GTiff", width, height, count, crs, transform, bands.dtype, **profile
        ) as dataset:
            dataset.write(bands)
            if mask is not None:
                dataset.write_mask(np.array(mask))
            if scale is not None:
                dataset.scales = [scale]
        return path

    return tiff


def test_a_step_costs_its_ground_length_times_the_mean_of_its_cells(tiff):
    grid = lw.load(tiff(np.uint8([[1, 3], [5, 2]])))
    costs = [grid.path((0, 0), goal).cost for goal in ((0, 1), (1, 0), (1, 1))]
    assert costs == pytest.approx([30 * 2, 40 * 3, 50 * 1.5])


def test_options_override_the_gis_rules(tiff):
    grid = lw.load(tiff(np.uint8([[1, 3], [5, 2]])), diagonal=False, step_cost="enter", spacing=1)
    assert grid.path((0, 0), (1, 1)).cost == 5


def test_the_transform_and_crs_are_kept(tiff):
    grid = lw.load(tiff(np.ones((2, 3))))
    assert grid.cell_at(600_070, 4_999_950) == (1, 2)
    assert (grid.crs, world_of(grid).geographic) == ("EPSG:32632", False)


@pytest.mark.parametrize(
    ("dtype", "nodata"), [("uint8", 0), ("int16", -32768), ("float32", -3.4e38), ("f4", math.nan)]
)
def test_nodata_is_a_wall(tiff, drawn, dtype, nodata):
    path = tiff(np.array([[1, nodata, 2]], dtype), nodata=nodata)
    assert drawn(lw.load(path)) == ".#."
    assert lw.load(path, legend={1: 7, 2: 8})[0, :].tolist() == [7, math.inf, 8]
    assert drawn(lw.load(path, values="walkable")) == ".#."


@pytest.mark.parametrize("internal", [True, False])
def test_a_mask_makes_walls(tiff, drawn, internal):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=internal):
        path = tiff(np.ones((1, 3)), mask=[[True, False, True]])
    assert drawn(lw.load(path)) == ".#."


def test_nodata_may_be_set_in_a_file_beside_the_raster(tiff, write, drawn):
    band = '<PAMRasterBand band="1"><NoDataValue>2</NoDataValue></PAMRasterBand>'
    path = tiff(np.uint8([[1, 2]]))
    write("a.tif.aux.xml", f"<PAMDataset>{band}</PAMDataset>")
    assert drawn(lw.load(path)) == ".#"


def test_packed_values_are_scaled(tiff):
    assert lw.load(tiff(np.int16([[10, 30]]), scale=0.5))[0, :].tolist() == [5, 15]


def test_several_bands_need_a_choice(tiff):
    path = tiff(np.uint8([[[1]], [[2]]]))
    with pytest.raises(FormatError, match="2 bands; choose one with band="):
        lw.load(path)
    assert lw.load(path, band=2)[0, 0] == 2
    with pytest.raises(InputError, match="band must be from 1 to 2"):
        lw.load(path, band=0)


def test_a_negative_cost_names_the_file_and_cell(tiff):
    with pytest.raises(InputError, match=r"a\.tif: .*\(0, 1\)"):
        lw.load(tiff(np.int16([[1, -9999]])))


@pytest.mark.parametrize(("row", "east", "south"), [(0, 55_800, 111_404), (60, 111_319, 110_574)])
def test_degrees_become_metres_at_each_rows_latitude(tiff, row, east, south):
    path = tiff(np.ones((62, 2)), rasterio.Affine(1, 0, 10, 0, -1, 60.5), "EPSG:4326")
    grid = lw.load(path)
    assert grid.path((row, 0), (row, 1)).cost == pytest.approx(east, abs=2)
    assert grid.path((row, 0), (row + 1, 0)).cost == pytest.approx(south, abs=10)


def test_turned_cells_keep_their_size_and_skewed_ones_are_refused(tiff):
    turned = lw.load(tiff(np.ones((2, 2)), rasterio.Affine(3, -8, 0, 4, 6, 0)))
    assert (turned.path((0, 0), (0, 1)).cost, turned.path((0, 0), (1, 0)).cost) == (5, 10)
    with pytest.raises(FormatError, match="skewed"):
        lw.load(tiff(np.ones((2, 2)), rasterio.Affine(3, 1, 0, 0, -3, 0)))


def test_a_maze_saved_as_tiff_is_not_taken_for_costs(tmp_path, drawn):
    Image.fromarray(np.uint8([[0, 255]])).save(path := tmp_path / "a.tif")
    with pytest.raises(FormatError, match="format='image'"):
        lw.load(path)
    assert drawn(lw.load(path, format="image")) == "#."


def test_a_vast_sparse_raster_is_refused(tmp_path):
    profile = {"tiled": True, "blockxsize": 4096, "blockysize": 4096, "sparse_ok": True}
    path = tmp_path / "a.tif"
    rasterio.open(path, "w", "GTiff", 90_000, 90_000, 1, None, UTM, "float32", **profile).close()
    with pytest.raises(TooLargeError, match="limit of 1,000,000,000"):
        lw.load(path)


@pytest.mark.parametrize(
    "text",
    [
        ASCII + CELLS,
        (ASCII.upper() + CELLS).replace("\n", " \r\n").replace(" ", "\t"),
        ASCII + CELLS.replace("0.1", "0,1").replace("\n", " "),
        ASCII.replace("llcorner 500", "llcenter 505").replace("corner 900", "center 905") + CELLS,
        "\ufeff\n" + ASCII + " \n" + CELLS,
    ],
)
@pytest.mark.parametrize("name", ["a.asc", "a.txt", "a.asc.gz"])
def test_esri_ascii_reads_the_same_however_it_was_saved(load, name, text):
    grid = load(name, text)
    assert grid[:, :].tolist() == [[0.1, 2, math.inf], [3, 4, 5]]
    assert grid.cell_at(501, 901) == (1, 0)
    assert grid.path((1, 0), (1, 1)).cost == 35


@pytest.mark.parametrize(
    "word", ["-nan", "NaN", "+nan", "-nan(ind)", "1.#QNAN", "-1.#IND00", "null", "inf", "1.#INF"]
)
@pytest.mark.parametrize("at", [0, 1, 5])
def test_every_spelling_of_nan_and_infinity_is_a_wall(load, word, at):
    cells = ["1"] * at + [word] + ["1"] * (5 - at)
    assert load("a.asc", ASCII + " ".join(cells))[:, :].ravel().tolist() == [
        math.inf if cell == word else 1 for cell in cells
    ]


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("NODATA_value nan", "nan"),
        ("NODATA_value -nan", "-nan"),
        ("NODATA_value -inf", "-inf"),
        ("nodata 7", "7.0"),
        ("NODATA_value -3.4028234663852886e+38", "-3.40282e+38"),
        ("NODATA_value -9999.900390625", "-9999.9"),
    ],
)
def test_ascii_nodata_is_a_wall_however_it_is_written(load, header, cell):
    grid = load("a.asc", ASCII.replace("NODATA_value -9999", header) + f"{cell} 1 1\n1 1 1")
    assert grid[0, :].tolist() == [math.inf, 1, 1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("xllcorner", "xllcenter", "has xllcenter and yllcorner"),
        ("cellsize 10", "cellsize 10\ncellsize 20", "line 6: cellsize is given twice"),
        ("cellsize 10", "cellsize 10 20", "line 5: cellsize takes one number"),
        ("ncols 3", "ncols 2.5", "line 1: ncols must be a whole number"),
    ],
)
def test_a_header_that_says_two_things_is_refused(load, old, new, message):
    with pytest.raises(FormatError, match=message):
        load("a.asc", ASCII.replace(old, new) + CELLS)


def test_what_places_a_raster_is_not_left_out_in_silence(load, write, tiff, tmp_path):
    write("a.prj", "UTM, I think")
    with pytest.warns(lw.LeastwayWarning, match=r"a\.prj cannot be read as a CRS"):
        load("a.asc", ASCII + CELLS)
    corners = [(0, 0, 0, 60), (0, 2, 60, 60), (2, 0, 0, 0)]
    points = [rasterio.control.GroundControlPoint(*corner) for corner in corners]
    with pytest.warns(lw.LeastwayWarning, match="control points"):
        lw.load(tiff(np.ones((2, 2)), None, gcps=points))
    page = Image.fromarray(np.float32([[1, 2]]))
    page.save(tmp_path / "b.tif", save_all=True, append_images=[page])
    with pytest.warns(lw.LeastwayWarning, match="first of its 2 pages"):
        lw.load(tmp_path / "b.tif")


def test_a_prj_file_gives_the_crs(load, write):
    write("a.prj", rasterio.CRS.from_epsg(32632).to_wkt(version="WKT1_ESRI"))
    assert load("a.asc", ASCII + CELLS).crs == "EPSG:32632"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("1 2 3\n4 n/a 6\n", "line 8: 'n/a' is not a number"),
        ("1 2 3\n4 5\n", "5 cells, not 2 x 3"),
        ("1 2 3 4\n5 6 7 8\n", "8 cells, not 2 x 3"),
    ],
)
def test_bad_ascii_cells_are_not_read_as_free_ground(load, cells, message):
    with pytest.raises(FormatError, match=message):
        load("a.asc", ASCII + cells)


def test_degrees_without_a_crs_are_recognised_or_asked_about(load):
    def east(cellsize, corner=8, **options):
        text = f"ncols 2\nnrows 1\nxllcorner {corner}\nyllcorner 0\ncellsize {cellsize}\n1 1\n"
        return load("a.asc", text, **options).path((0, 0), (0, 1)).cost

    assert east(0.001) == pytest.approx(111.319, abs=0.001)
    assert east(0.001, geographic=False) == east(0.001, corner=0) == 0.001
    assert east(5) == 5
    with pytest.raises(FormatError, match="geographic=True or geographic=False"):
        east(0.5)
    assert east(0.5, geographic=True) == pytest.approx(55_659, abs=1)


@pytest.mark.parametrize("name", ["a.tif", "a.tif.msk", "a.tif.ovr", "a.tif.aux.xml"])
def test_no_file_makes_the_reader_open_a_connection(tiff, write, monkeypatch, name):
    monkeypatch.setenv("GDAL_HTTP_TIMEOUT", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/b.tif"
        path = tiff(np.ones((2, 2)), crs=None)
        virtual = f"""<VRTDataset rasterXSize="2" rasterYSize="2">
            <Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>
            <VRTRasterBand dataType="Byte" band="1"><SimpleSource>
            <SourceFilename>/vsicurl/{url}</SourceFilename>
            </SimpleSource></VRTRasterBand></VRTDataset>"""
        auxiliary = f"""<PAMDataset><SRS>{url}</SRS><Metadata domain="OVERVIEWS">
            <MDI key="OVERVIEW_FILE">/vsicurl/{url}</MDI></Metadata></PAMDataset>"""
        write(name, auxiliary if name.endswith(".xml") else virtual)
        with contextlib.suppress(FormatError):
            assert lw.load(path).shape == (2, 2)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_missing_extra_says_how_to_install_it(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(MissingExtraError, match=r'pip install "\.\[geo\]"'):
        load("a.asc", ASCII + CELLS)
