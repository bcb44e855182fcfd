import contextlib
import gzip
import math
import os
import socket
import struct
import zipfile

import numpy as np
import pytest
import rasterio
import rasterio.shutil
import xarray as xr
from scipy.io import netcdf_file

import leastway as lw
from leastway.errors import FormatError, InputError, TooLargeError

# A tile of DTED level 0, which is the pickiest of the formats.
CELLS = np.random.default_rng(0).integers(1, 99, (121, 121), np.int16)
CELLS[3, 4] = -32767
COSTS = np.where(CELLS < 0, math.inf, CELLS)
PLACE = (1 / 120, 0, 1 - 1 / 240, 0, -1 / 120, 43 + 1 / 240)
KINDS = [
    ("GTiff", "tif", {}),
    ("AAIGrid", "asc", {}),
    ("HFA", "img", {"use_spill": True}),
    ("EHdr", "bil", {}),
    ("ENVI", "dat", {}),
    ("netCDF", "nc", {}),
    ("netCDF", "grd", {"format": "NC4"}),
    ("JP2OpenJPEG", "jp2", {"reversible": True, "quality": 100}),
    ("SAGA", "sdat", {}),
    ("RST", "rst", {}),
    ("GS7BG", "grd", {}),
    ("RRASTER", "grd", {}),
    ("DTED", "dt0", {}),
    ("BT", "bt", {}),
]


def zipped(file, members):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file


@pytest.mark.parametrize(("driver", "suffix", "options"), KINDS)
def test_each_format_is_read_plain_or_zipped_but_not_cut_short(
    raster, tmp_path, driver, suffix, options
):
    (folder := tmp_path / "made").mkdir()
    source = raster(CELLS, transform=PLACE, crs="EPSG:4326", nodata=-32767)
    rasterio.shutil.copy(source, file := folder / f"a.{suffix}", driver=driver, **options)
    members = {f"data/{path.name}": path.read_bytes() for path in folder.iterdir()}
    archive = zipped(tmp_path / "a.zip", members | {f"__MACOSX/data/._a.{suffix}": "x"})
    for grid in (lw.load(path, values="costs") for path in (file, archive)):
        assert np.array_equal(grid[:, :], COSTS)
        assert (grid.transform, grid.crs) == (pytest.approx(PLACE), "EPSG:4326")
    part = lw.load(file, values="costs", bounds=(1.02, 42.97, 1.04, 42.99))
    assert np.array_equal(part[:, :], COSTS[1:5, 2:6])
    largest = max(folder.iterdir(), key=os.path.getsize)
    os.truncate(largest, largest.stat().st_size - 200)
    with pytest.raises(FormatError, match=rf"a\.{suffix}"):
        lw.load(file, values="costs")


@pytest.mark.parametrize(
    ("driver", "name"),
    [
        *(("EHdr", "a.flt"), ("ENVI", "a.dat"), ("RRASTER", "a.grd"), ("RST", "a.rst")),
        *(("SAGA", "a.sdat"), ("BT", "a.bt"), ("GSBG", "a.grd"), ("GS7BG", "a.grd")),
    ],
)
def test_a_small_raw_file_that_lacks_a_byte_is_refused(raster, tmp_path, driver, name):
    source = raster(np.full((4, 50), 5, "f4"), transform=(30, 0, 600_000, 0, -30, 5_000_000))
    rasterio.shutil.copy(source, file := tmp_path / name, driver=driver)
    assert (lw.load(file, values="costs")[:, :] == 5).all()
    data = tmp_path / "a.gri" if driver == "RRASTER" else file
    os.truncate(data, data.stat().st_size - 1)
    for bounds in (None, (600_000, 0, 600_030, 5_000_000)):
        with pytest.raises(FormatError, match=name):
            lw.load(file, values="costs", bounds=bounds)


def test_a_jpeg_2000_of_many_tiles_that_is_cut_short_is_refused(raster, tmp_path):
    source, file = raster(np.tile(CELLS[10:20], 30)), tmp_path / "a.jp2"
    rasterio.shutil.copy(source, file, driver="JP2OpenJPEG", reversible=True, quality=100)
    os.truncate(file, file.stat().st_size - 7)
    with pytest.raises(FormatError, match=r"a\.jp2"):
        lw.load(file)


def test_the_bytes_that_a_header_skips_count_and_spare_ones_get_a_warning(tmp_path):
    (tmp_path / "a.hdr").write_text("nrows 1\nncols 2\nnbits 8\nSKIPBYTES 3\nxdim 5\nydim 5\n")
    (file := tmp_path / "a.bil").write_bytes(b"abc\1\2")
    assert lw.load(file)[0, :].tolist() == [1, 2]
    file.write_bytes(b"abc\1")
    with pytest.raises(FormatError, match="cut short: it has 4 bytes of 5"):
        lw.load(file)
    file.write_bytes(b"abc\1\2\3")
    with pytest.warns(lw.LeastwayWarning, match="has 6 bytes, but the .hdr beside it describes 5"):
        lw.load(file)


@pytest.mark.parametrize("driver", ["EHdr", "ENVI"])
def test_another_file_s_header_does_not_make_a_raster_raw(raster, tmp_path, driver):
    cells = np.arange(1, 13, dtype="u2").reshape(3, 4)
    raster(cells, "a.bil", driver=driver).rename(tmp_path / "a.r16")
    for other, name in [("SAGA", "a.sdat"), ("HFA", "a.img"), ("GSBG", "a.grd")]:
        rasterio.shutil.copy(raster(cells), tmp_path / name, driver=other)
        assert np.array_equal(lw.load(tmp_path / name)[:, :], cells)
    assert np.array_equal(lw.load(tmp_path / "a.r16", format="raster")[:, :], cells)
    for other, name in [("GPKG", "a.gpkg"), ("PNG", "a.png"), ("PNG", "a.picture")]:
        with pytest.raises(FormatError, match="gdal_translate"):
            lw.load(raster(cells, name, driver=other), format="raster", values="elevation")


def test_grib_and_a_geopackage_s_raster_are_refused_with_advice(raster):
    for driver, name in [("GPKG", "a.gpkg"), ("GRIB", "a.grb2")]:
        file = raster(np.ones((2, 2), "f4"), name, driver=driver)
        for options in ({}, {"values": "elevation"}, {"format": "raster"}):
            with pytest.raises(FormatError, match="gdal_translate"):
                lw.load(file, **options)


def test_an_ascii_grid_has_one_band(raster):
    file = raster([[1.0, 2]], "a.asc", driver="AAIGrid")
    assert lw.load(file, band=1)[0, 1] == 2
    with pytest.raises(InputError, match="band must be from 1 to 1"):
        lw.load(file, band=2)


def test_an_xyz_grid_gets_no_zeros_for_its_gaps_and_words(tmp_path):
    def loaded(text):
        (tmp_path / "a.xyz").write_text(text)
        return lw.load(tmp_path / "a.xyz")

    text = "X Y Z\n505 915 1.5\n515 915 2\n525 915 3\n505 905 4\n525 905 6\n"
    for form in (text, text.replace(" ", ","), text.replace(" ", ";").replace(".", ",")):
        assert loaded(form)[:, :].tolist() == [[1.5, 2, 3], [4, math.inf, 6]]
    assert loaded(text).transform == (10, 0, 500, 0, -10, 920)
    with pytest.raises(FormatError, match="5 points for 2 x 3 cells"):
        loaded(text.replace("1.5", "0"))
    with pytest.raises(FormatError, match="line 901: '0 0 void' is not"):
        loaded(
            "".join(f"{x} {y} 5\n" for y in range(-29, 1) for x in range(-29, 1)).replace(
                "\n0 0 5", "\n\n0 0 void"
            )
        )


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("Survey of May\nx y z\n0 1 5\n1 1 5\n0 0 5\n1 0 5\n", "line 2: 'x y z'"),
        ("0 1 5 7\n1 1 5 7\n0 0 5 7\n1 0 5 7\n", "line 1: '0 1 5 7'"),
        ("0,1,5,7\n1,1,5,7\n0,0,5,7\n1,0,5,7\n", "line 1: '0,1,5,7'"),
        ("0 1 5\n1 1 nan\n0 0 5\n1 0 5\n", "line 2: '1 1 nan'"),
        ('"0","1","5"\n"1","1","5"\n', "line 1: "),
    ],
)
def test_an_xyz_line_that_is_not_three_numbers_is_named(tmp_path, text, place):
    (tmp_path / "a.xyz").write_text(text)
    with pytest.raises(FormatError, match=f"{place}.*is not three numbers"):
        lw.load(tmp_path / "a.xyz")


def test_surfers_text_never_shifts_its_cells(tmp_path):
    def loaded(cells):
        (tmp_path / "a.grd").write_text(f"DSAA\n2 2\n500 530\n900 930\n1 4\n{cells}")
        return lw.load(tmp_path / "a.grd")[:, :].tolist()

    for cells in "1 1.70141e+038\n3 4", "1\t1.70141E38 \r\n\r\n3\r\n4\r\n\x1a":
        assert loaded(cells) == [[3, 4], [1, math.inf]]
    faults = {
        "1,5 2\n3 4\n": "line 6: '1,5' is not a number",
        "1 2\n3 void 4\n": "line 7: 'void' is not a number",
        "1 2 9\n3 4\n": "5 cells, not 2 x 2",
        "1 2\n3\n": "3 cells, not 2 x 2",
    }
    for cells, message in faults.items():
        with pytest.raises(FormatError, match=message):
            loaded(cells)


def arcinfo(folder):
    """A grid of 2 x 3 floats, in one block of 4 x 256."""
    block = np.full((4, 256), np.finfo("f4").min, ">f4")
    block[:2, :3].flat[:5] = 1, 2, 3, 4, 5
    words = block.nbytes // 2

    def indexed(content):
        return struct.pack(">Ih18xI72x", 9994, -1, 50 + len(content) // 2) + content

    layout = 2, 0, 30.0, 30.0, 8, 512, 256, 1, 4
    files = {
        "hdr": b"GRID1.2\0" + struct.pack(">8x2i232x2d16x5i", *layout),
        "dblbnd": struct.pack(">4d", 600, 900, 690, 960),
        "sta": struct.pack(">4d", 1, 5, 3, 1),
        "w001001": indexed(struct.pack(">H", words) + block.tobytes()),
        "w001001x": indexed(struct.pack(">2i", 50, words)),
        "prj": b"Projection UTM\nZone 32\nDatum WGS84\nUnits METERS\n",
    }
    folder.mkdir()
    for name, content in files.items():
        (folder / f"{name}.adf").write_bytes(content)
    return folder


def test_an_arcinfo_grid_is_read_by_any_of_its_files_but_not_cut_short(tmp_path):
    folder = arcinfo(tmp_path / "dem")
    archive = zipped(
        tmp_path / "a.zip", {f"dem/{f.name}": f.read_bytes() for f in folder.iterdir()}
    )
    for file in (folder / "hdr.adf", folder / "w001001.adf", archive):
        grid = lw.load(file)
        assert grid[:, :].tolist() == [[1, 2, 3], [4, 5, math.inf]]
        assert grid.transform == (30, 0, 600, 0, -30, 960)
        assert rasterio.CRS.from_user_input(grid.crs).to_epsg() == 32632
    for name in ("w001001x.adf", "w001001.adf"):
        whole = (folder / name).read_bytes()
        (folder / name).write_bytes(whole[:-4])
        with pytest.raises(FormatError, match=r"hdr\.adf"):
            lw.load(folder / "hdr.adf")
        (folder / name).write_bytes(whole)


def test_an_srtm_tile_is_placed_by_its_name_and_needs_a_meaning(tmp_path):
    tile = np.full((1201, 1201), 7, ">i2")
    tile[0, 1] = -32768
    (tmp_path / "S03W072.hgt.gz").write_bytes(gzip.compress(tile.tobytes(), 1))
    zipped(tmp_path / "S03W072.SRTMGL3.hgt.zip", {"S03W072.hgt": tile.tobytes()})
    for file in tmp_path.iterdir():
        grid = lw.load(file, values="costs", bounds=(-72, -2.0001, -71.999, -2))
        assert grid[:, :].tolist() == [[7, math.inf]]
        with pytest.raises(FormatError, match="holds heights; give values='elevation'"):
            lw.load(file)


def test_a_packed_geotiff_keeps_the_files_beside_it(raster, tmp_path):
    (tmp_path / "b.tif.gz").write_bytes(gzip.compress(raster([[1.0, 2]]).read_bytes()))
    band = '<PAMRasterBand band="1"><NoDataValue>2</NoDataValue></PAMRasterBand>'
    (tmp_path / "b.tif.aux.xml").write_text(f"<PAMDataset>{band}</PAMDataset>")
    assert lw.load(tmp_path / "b.tif.gz")[0, :].tolist() == [1, math.inf]


def test_a_zipped_raster_keeps_its_mask(raster, tmp_path):
    file = raster(np.uint8([[1, 2]]), "a.bil", driver="EHdr")
    raster(np.uint8([[0, 255]]), "a.bil.msk")
    members = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    for path in (file, zipped(tmp_path / "a.zip", members)):
        assert lw.load(path)[0, :].tolist() == [math.inf, 2]


def test_several_rasters_in_a_zip_file_need_a_choice(raster, tmp_path):
    members = {f"../{n}.tif": raster([[float(n)]]).read_bytes() for n in (1, 2)}
    file = zipped(tmp_path / "a.zip", members)
    with pytest.raises(FormatError, match=r"2 rasters in the zip file, '\.\./1\.tif', .*layer="):
        lw.load(file)
    assert lw.load(file, layer="2")[0, 0] == 2
    with pytest.raises(InputError, match="layer must be one of"):
        lw.load(file, layer="3")


def netcdf(file, longitudes):
    with netcdf_file(file, "w") as out:
        out.createDimension("time", None)
        axes = ("lat", [40, 42], "degrees_north"), ("lon", longitudes, "degrees_east")
        for name, values, units in axes:
            out.createDimension(name, len(values))
            out.createVariable(name, "d", [name])[:] = values
            out.variables[name].units = units
        out.createVariable("mud", "f", ["lat", "lon"])[:] = [[1, 2, 3], [4, 5, 6]]
        out.createVariable("snow", "h", ["time", "lat", "lon"])[:] = np.full((2, 2, 3), 9)
    return file


def test_a_netcdf_variable_is_chosen_and_its_degrees_are_known(tmp_path):
    file = netcdf(tmp_path / "a.nc", [10, 12, 14])
    with pytest.raises(FormatError, match=r"2 variables, .*'mud'.*layer="):
        lw.load(file)
    grid = lw.load(file, layer="mud")
    assert grid[grid.cell_at(14, 40)] == 3
    assert grid.path((0, 0), (0, 1)).cost > 1e5
    assert lw.load(file, layer="snow", band=2)[0, 0] == 9
    os.truncate(file, file.stat().st_size - 1)
    with pytest.raises(FormatError, match="cut short"):
        lw.load(file, layer="snow", band=2)


def test_a_damaged_netcdf_header_is_refused_before_it_can_crash_the_library(tmp_path):
    content = bytearray(netcdf(tmp_path / "a.nc", [10, 12, 14]).read_bytes())
    content[12] = 0x7F  # in the count of dimensions
    (tmp_path / "a.nc").write_bytes(content)
    with pytest.raises(FormatError, match="header is damaged"):
        lw.load(tmp_path / "a.nc")


def test_uneven_netcdf_coordinates_are_not_left_out_in_silence(tmp_path):
    with pytest.warns(lw.LeastwayWarning, match="uneven coordinates"):
        lw.load(netcdf(tmp_path / "a.nc", [10, 12, 24]), layer="mud")
    lon = np.arange(20.0)
    lon[4:7] += [0.6, 0.9, 0.6]
    array = xr.DataArray(np.ones((3, 20)), {"lat": [1.0, 2, 3], "lon": lon}, name="mud")
    array.to_netcdf(tmp_path / "b.nc", engine="scipy")
    with pytest.raises(FormatError, match="lon is not evenly spaced"):
        lw.load(tmp_path / "b.nc")


def test_netcdf_axes_without_attributes_or_in_another_order_are_not_misread(tmp_path):
    def saved(**coords):
        xr.DataArray(np.ones((3, 3)), coords, name="mud").to_netcdf(
            tmp_path / "a.nc", engine="scipy"
        )
        return tmp_path / "a.nc"

    assert lw.load(saved(lat=[40.0, 41, 42], lon=[5.0, 6, 7])).path((0, 0), (1, 0)).cost > 1e5
    with pytest.warns(lw.LeastwayWarning, match="no coordinates that GDAL can use") as caught:
        lw.load(saved(y=[40.0, 41, 42], x=[5.0, 6, 7]))
    assert caught[0].filename == __file__
    lon = "lon", [5.0, 6, 7], {"units": "degrees_east"}
    with pytest.raises(FormatError, match=r"order \(x, y\)"):
        lw.load(saved(lon=lon, lat=("lat", [40.0, 41, 42], {"units": "degrees_north"})))


def test_an_idle_layer_a_bad_prj_and_a_missing_header_are_named(raster, tmp_path):
    file = raster(np.uint8([[1, 1]]), "a.bil", driver="EHdr")
    with pytest.raises(InputError, match="layer chooses in a NetCDF or zip file"):
        lw.load(file, layer="a")
    (tmp_path / "a.prj").write_text("UTM, I think")
    with pytest.warns(lw.LeastwayWarning, match=r"\.prj cannot be read"):
        lw.load(file)
    (tmp_path / "a.hdr").unlink()
    with pytest.raises(FormatError, match=r"its header, a\.hdr, is not beside it"):
        lw.load(file)


def test_a_zip_bomb_and_a_vast_header_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("leastway.formats.source.UNPACKED_BYTES", 1 << 20)
    with pytest.raises(TooLargeError, match="unpacks to more than 1 MiB"):
        lw.load(zipped(tmp_path / "a.zip", {"a.bil": "1", "a.hdr": bytes(2 << 20)}))
    as_text = b"DSAA\n900000 900000\n0 9e6\n0 9e6\n1 2\n1 2\n"
    for content in as_text, struct.pack("<4s2h6d2f", b"DSBB", 32000, 32000, *[0, 9] * 4):
        (tmp_path / "a.grd").write_bytes(content)
        with pytest.raises(TooLargeError, match="over the limit"):
            lw.load(tmp_path / "a.grd")


@pytest.fixture
def url(monkeypatch):
    """Of a listener, to which nothing may have connected by the end of the test."""
    monkeypatch.setenv("GDAL_HTTP_TIMEOUT", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}/b.tif"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def fetchers(url):
    """Datasets that GDAL fetches for as soon as it opens them."""
    yield f"""<VRTDataset rasterXSize="2" rasterYSize="2"><VRTRasterBand dataType="Byte" band="1"
        subClass="VRTRawRasterBand"><SourceFilename>/vsicurl/{url}</SourceFilename>
        </VRTRasterBand></VRTDataset>"""
    yield f"<GDAL_WMTS><GetCapabilitiesUrl>{url}</GetCapabilitiesUrl></GDAL_WMTS>"
    yield f'<GDAL_WMS><Service name="TiledWMS"><ServerUrl>{url}</ServerUrl></Service></GDAL_WMS>'


@pytest.mark.parametrize(
    "name", ["a.vrt", "a.img", "a.nc", "a.tif", "N42E001.hgt", "a.xyz", "hdr.adf"]
)
def test_a_dataset_that_fetches_is_refused_under_any_name(tmp_path, url, name):
    for text in fetchers(url):
        (tmp_path / name).write_text(text)
        for file in (tmp_path / name, zipped(tmp_path / "a.zip", {name: text})):
            for format in (None, "raster"):
                with pytest.raises(FormatError):
                    lw.load(file, format=format)


@pytest.mark.parametrize(("driver", "suffix", "options"), [*KINDS, ("XYZ", "xyz", {})])
def test_no_side_file_opens_a_connection(raster, tmp_path, url, driver, suffix, options):
    source = raster(abs(CELLS), "source.tif", transform=PLACE, crs="EPSG:4326", nodata=-32767)
    rasterio.shutil.copy(source, file := tmp_path / f"a.{suffix}", driver=driver, **options)
    virtual = next(fetchers(url))
    overview = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">/vsicurl/{url}</MDI>'
    sides = [
        ("a.aux", f"EHFA_HEADER_TAG {virtual}"),
        (f"{file.name}.AUX", f"EHFA_HEADER_TAG {virtual}"),
        (f"{file.name}.ovr", virtual),
        (f"{file.name}.msk", virtual),
        (f"{file.name}.aux.xml", f"<PAMDataset>{overview}</Metadata></PAMDataset>"),
        (f"{file.name}.aux.xml", f"<PAMDataset><SRS>{url}</SRS></PAMDataset>"),
    ]
    for name, text in sides:
        (tmp_path / name).write_text(text)
        with contextlib.suppress(*[FormatError] * name.endswith((".msk", ".xml"))):
            assert lw.load(file, values="costs", bounds=(1, 42, 1.001, 42.001)).shape == (1, 1)
        (tmp_path / name).unlink()


def test_no_neighbour_of_an_arcinfo_grid_opens_a_connection(tmp_path, url):
    folder = arcinfo(tmp_path / "dem")
    for name in ("dem.ovr", "dem.aux", "dem.msk", "dem/hdr.adf.ovr", "dem/hdr.aux", "dem/x.adf"):
        (tmp_path / name).write_text(f"EHFA_HEADER_TAG {next(fetchers(url))}")
    for name in ("hdr.adf", "x.adf"):
        with contextlib.suppress(*[FormatError] * (name == "x.adf")):
            assert lw.load(folder / name)[0, 1] == 2


def test_a_name_within_a_raster_opens_no_connection(raster, tmp_path, url):
    with rasterio.open(file := raster(np.ones((2, 2))), "r+") as dataset:
        dataset.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=f"/vsicurl/{url}")
    with pytest.raises(FormatError, match="names another file"):
        lw.load(file)
    spill = b"q" * 100 + b".ige"
    content = raster(np.ones((2, 2)), "q" * 100 + ".img", driver="HFA", use_spill=True).read_bytes()
    for depth in range(9):
        name = f"{'../' * depth}vsicurl/{url}".encode().ljust(len(spill), b"\0")
        (tmp_path / "a.img").write_bytes(content.replace(spill, name))
        with pytest.raises(FormatError, match="external data file"):
            lw.load(tmp_path / "a.img")


def test_a_url_is_no_file_to_read_or_write(raster, tmp_path, url, monkeypatch):
    monkeypatch.chdir(tmp_path)
    field = lw.load(file := raster(np.ones((2, 2)))).field_from([(0, 0)])
    for name in (url, f"/vsicurl/{url}"):
        with pytest.raises(OSError, match="no such file"):
            lw.load(file, values="elevation", friction=name)
        with pytest.raises(OSError, match="cannot be written"):
            field.save(name)


def test_a_stray_point_does_not_make_an_xyz_grid_vast(tmp_path):
    (file := tmp_path / "a.xyz").write_text("0 0 1\n1 0 1\n30000 0 1\n0 1 1\n0 30000 1\n")
    with pytest.raises(TooLargeError, match="5 points span 30001 x 30001 cells"):
        lw.load(file)


def test_a_side_past_the_limit_is_refused_even_for_a_window(tmp_path, monkeypatch):
    (file := tmp_path / "a.asc").write_text("ncols 2000000000\nnrows 2\ncellsize 5\n1 2\n")
    with pytest.raises(TooLargeError, match="a side of 2,000,000,000 cells is over the limit"):
        lw.load(file, bounds=(0, 0, 5, 5))
    monkeypatch.setattr("leastway.formats.rasters.opening.MAX_SIDE", 2)
    with pytest.raises(TooLargeError, match="a side of 3 cells"):
        lw.load(netcdf(tmp_path / "a.nc", [1, 2, 3]), layer="mud", bounds=(1, 40, 2, 41))


def test_an_ascii_grid_on_one_long_line_keeps_every_number_whole(tmp_path):
    cells = np.arange(10**12, 10**12 + 160_000).reshape(400, 400)  # over two million characters
    header = "ncols 400\nnrows 400\nxllcorner 500\nyllcorner 900\ncellsize 5\n"
    (file := tmp_path / "a.asc").write_text(header + " ".join(map(str, cells.ravel().tolist())))
    assert np.array_equal(lw.load(file)[:, :], cells)
