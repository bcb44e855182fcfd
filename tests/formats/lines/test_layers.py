import json
import socket
import sqlite3
import sys
import zipfile
from contextlib import closing

import numpy as np
import pytest

import leastway as lw
from leastway.errors import (
    FormatError,
    InputError,
    LeastwayWarning,
    MissingExtraError,
    TooLargeError,
)

shapely = pytest.importorskip("shapely")
raw = pytest.importorskip("pyogrio.raw")

COURSES = [[(9, 48), (9.001, 48), (9.004, 48)], [(9.001, 48), (9.001, 48.002)]]
LINES = [shapely.LineString(course) for course in COURSES]
COLUMNS = {"name": ["Hauptstraße", "Côte"], "minutes": [8, 5], "oneway": ["no", "yes"]}

pytestmark = pytest.mark.filterwarnings("ignore:'crs' was not provided")


@pytest.fixture
def save(tmp_path):
    def save(name, shapes=LINES, crs="EPSG:4326", **options):
        columns = [np.array(c, object if n != "minutes" else int) for n, c in COLUMNS.items()]
        options.setdefault("geometry_type", shapes[0].geom_type)
        raw.write(
            str(tmp_path / name), shapely.to_wkb(shapes), columns, list(COLUMNS), crs=crs, **options
        )
        return tmp_path / name

    return save


def collection(courses=COURSES, **members):
    features = [
        {
            "type": "Feature",
            "id": 1,
            "properties": {name: column[row] for name, column in COLUMNS.items()}
            | {"type": "link"},
            "geometry": {"type": "LineString", "coordinates": course},
        }
        for row, course in enumerate(courses)
    ]
    return json.dumps(
        {"type": "FeatureCollection", **members, "features": features}, ensure_ascii=False
    )


def zipped(folder, *prefixes):
    parts = list(folder.glob("roads.*"))
    with zipfile.ZipFile(folder / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for prefix in prefixes:
            for part in parts:
                archive.write(part, prefix + part.name)
    return folder / "all.zip"


def check(path, **options):
    graph = lw.load(path, weight="minutes", oneway="oneway", **options)
    start, goal = graph.nearest_node([(9.004, 48), (9.001, 48.002)])
    path = graph.path(start, goal)
    assert path.cost == pytest.approx(11)
    assert path.total("length") == pytest.approx(446.3, abs=0.1)
    assert graph.edge_data["name"][path.edges].tolist() == COLUMNS["name"]
    assert not graph.path(goal, start)


@pytest.mark.parametrize("suffix", [".shp", ".gpkg", ".geojson", ".json", ".fgb"])
def test_each_format_reads_alike_under_any_name_and_without_geopandas(save, suffix, monkeypatch):
    path = save(f"roads{suffix}", driver="GeoJSON" if suffix == ".json" else None)
    monkeypatch.setitem(sys.modules, "geopandas", None)
    check(path)
    for part in list(path.parent.iterdir()):
        part.rename(part.with_name(f"new! 1.2;ä{part.suffix.upper()}"))
    check(path.with_name(f"new! 1.2;ä{suffix.upper()}"))


def test_zipped_shapefiles(save, tmp_path, monkeypatch):
    save("roads.shp")
    check(zipped(tmp_path, "../data/", "__MACOSX/data/._"))
    with pytest.raises(FormatError, match=r"several layers.*'a_roads'"):
        lw.load(zipped(tmp_path, "a/", "b/"))
    check(tmp_path / "all.zip", layer="b_roads")
    monkeypatch.setattr("leastway.formats.source.UNPACKED_BYTES", 100)
    monkeypatch.setattr("leastway.formats.lines.datasets._ZIP_RATIO", 0)
    with pytest.raises(TooLargeError, match="unpacks to more"):
        lw.load(tmp_path / "all.zip")


def test_the_one_layer_of_lines_is_taken_and_several_need_a_name(save):
    path = save("town.gpkg", shapely.points([(0, 0), (1, 1)]), layer="stops")
    with pytest.raises(FormatError, match="no lines; 'stops' is of the type Point"):
        lw.load(path)
    check(save("town.gpkg", layer="roads"))
    save("town.gpkg", LINES[::-1], layer="rivers")
    with pytest.raises(FormatError, match="'roads', 'rivers'; choose one with layer="):
        lw.load(path)
    check(path, layer="roads")
    with pytest.raises(FormatError, match=r"called 'rods'; there are .*'roads'"):
        lw.load(path, layer="rods")
    with pytest.raises(InputError, match=r"town.gpkg: there are no lines, only .* Point"):
        lw.load(path, layer="stops")


def test_missing_parts_of_a_shapefile(save):
    path = save("roads.shp")
    path.with_suffix(".dbf").unlink()
    with pytest.warns(LeastwayWarning, match=r"'roads.dbf' is missing"):
        assert set(lw.load(path).edge_data) == {"length", "line"}
    save("roads.shp").with_suffix(".prj").unlink()
    with pytest.warns(LeastwayWarning, match=r"no .prj"):
        assert lw.load(path, oneway=False).path(0, 2).cost == pytest.approx(0.004)
    path.with_suffix(".shx").unlink()
    with pytest.raises(FormatError, match=r"'roads.shx' is missing"):
        lw.load(path)


@pytest.mark.parametrize("name", ["roads.shp", "roads.gpkg", "roads.fgb"])
def test_coordinates_that_are_not_degrees_need_no_crs(save, name):
    path = save(name, shapely.transform(LINES, lambda points: points * 1000), crs=None)
    assert lw.load(path, oneway=False).edge_data["length"].sum() == pytest.approx(6)


@pytest.mark.parametrize("name", ["roads.gpkg", "roads.fgb"])
def test_standard_input_is_told_by_its_content(save, monkeypatch, name):
    with save(name).open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert len(lw.load("-", oneway=False).nodes) == 4


def test_encodings(save, write):
    save("plain.shp").with_suffix(".cpg").unlink()
    check(path := save("roads.shp", encoding="cp1252"))
    check(path.with_name("plain.shp"))
    path.with_name("plain.cpg").write_text("1252")  # which is wrong
    check(path.with_name("plain.shp"), encoding="utf-8")
    check(save("roads.gpkg"), encoding="UTF-8")
    path.with_suffix(".cpg").unlink()
    check(path, encoding="cp1252")
    with pytest.raises(FormatError, match="give its encoding"):
        lw.load(path)
    with pytest.raises(InputError, match="no text encoding 'elvish'"):
        lw.load(path, encoding="elvish")
    with pytest.raises(InputError, match="always in UTF-8"):
        lw.load(save("roads.gpkg"), encoding="cp1252")
    check(write("a.geojson.gz", "\ufeff" + collection()))
    check(write("a.geojson", collection().encode("utf-16")), encoding="utf-16")


def test_geojson_in_other_coordinates(load):
    courses = [[(500_000, 0), (500_100, 0)], [(500_100.5, 0), (500_200, 0)]]
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32632"}}
    options = {"oneway": False, "tolerance": 1}
    assert load("a.geojson", collection(courses, crs=crs), **options).path(0, 2).cost == 200
    with pytest.warns(LeastwayWarning, match="taken as plain x and y"):
        assert load("a.geojson", collection(courses), **options).path(0, 2).cost == 200


@pytest.mark.parametrize("suffix", [".shp", ".dbf", ".shx", ".gpkg", ".geojson", ".fgb"])
def test_a_file_cut_short_is_an_error(save, suffix):
    path = save("roads" + (".shp" if suffix in (".dbf", ".shx") else suffix))
    part = path.with_suffix(suffix)
    part.write_bytes(part.read_bytes()[: {".gpkg": 9000, ".shx": -8}.get(suffix, -30)])
    with pytest.raises(FormatError, match=path.name) as caught:
        lw.load(path, oneway=False)
    assert "leastway-" not in str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Feature"', '"feature"', "row 0 must have the type 'Feature', not 'feature'"),
        ('"type": "Feature",', "", "row 0 must have the type 'Feature'"),
        ("48.002", '"48.002"', "coordinates of row 1 are not all numbers"),
        ("48.002", "null", "coordinates of row 1 are not all numbers"),
        ('"type": "FeatureCollection",', "", "this is not GeoJSON"),
    ],
)
def test_features_that_gdal_would_drop_are_errors(load, old, new, message):
    with pytest.raises(FormatError, match=message):
        load("a.geojson", collection().replace(old, new, 1))


def test_a_layer_with_no_features(load):
    with pytest.raises(FormatError, match=r"a.geojson: there are no lines"):
        load("a.geojson", collection([]))


def test_nothing_is_fetched(load, monkeypatch):
    monkeypatch.setenv("GDAL_HTTP_TIMEOUT", "1")
    monkeypatch.setenv("no_proxy", "*")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/roads"
        with pytest.raises(FormatError, match="crs is a link"):
            load("a.geojson", collection(CRS={"type": "Link", "properties": {"href": url}}))
        virtual = (
            f"<OGRVRTDataSource><OGRVRTLayer name='a'><SrcDataSource>{url}</SrcDataSource>"
            "</OGRVRTLayer></OGRVRTDataSource>"
        )
        for name in ("a.shp", "a.gpkg", "a.fgb", "a.geojson"):
            with pytest.raises(FormatError, match="this is not"):
                load(name, virtual)
        assert load("a.geojson", collection(note=virtual), oneway=False).path(0, 2)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("module", ["pyogrio", "shapely"])
def test_a_missing_extra_is_named(load, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MissingExtraError, match=rf"need {module}.*\[geo\]"):
        load("a.geojson", collection())


def edited(path, statements):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(statements)
    return path


@pytest.mark.parametrize("count", [0, 1, 2**31 - 1])
def test_a_geopackages_stale_count_of_rows_loses_no_line(save, count):
    check(edited(save("a.gpkg"), f"UPDATE gpkg_ogr_contents SET feature_count = {count}"))


def test_a_view_is_read_unless_it_is_endless_or_vast(save, monkeypatch):
    def as_view(name, table, query):
        path = save(name, layer="a", layer_options={"SPATIAL_INDEX": "NO"})
        copy = f"CREATE TABLE b AS SELECT * FROM {table}; DROP TABLE {table}"
        return edited(path, f"{copy}; CREATE VIEW {table} AS {query}")

    monkeypatch.setattr("leastway.formats.lines.geopackage.VIEW_STEPS", 0)
    check(as_view("plain.gpkg", "a", "SELECT * FROM b"))
    endless = "WITH r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT b.* FROM r CROSS JOIN b"
    for n, (table, rows) in enumerate([("a", "n < 0"), ("a", "n > 0"), ("gpkg_contents", "n < 3")]):
        with pytest.raises(TooLargeError, match=f"the view '{table}' takes over"):
            lw.load(as_view(f"{n}.gpkg", table, f"{endless} WHERE {rows}"))
    monkeypatch.setattr("leastway.formats.source.UNPACKED_BYTES", 0)
    with pytest.raises(TooLargeError, match=r"unpacks to more .* export the layer as a table"):
        lw.load(as_view("vast.gpkg", "a", "SELECT *, zeroblob(9000000) FROM b"))
    with pytest.raises(FormatError, match=r"view 'a' cannot be read: no such function"):
        lw.load(as_view("odd.gpkg", "a", "SELECT *, ST_Length(geom) FROM b"))


def test_a_file_that_claims_more_than_it_holds_is_refused(save):
    path = save("a.fgb", layer_options={"SPATIAL_INDEX": "NO"})
    two, many = (count.to_bytes(8, "little") for count in (2, 150_000_000))
    path.write_bytes(path.read_bytes().replace(two, many, 1))
    with pytest.raises(FormatError, match="too short for the 150,000,000 rows"):
        lw.load(path)

    index = save("a.shp").with_suffix(".shx")
    content = index.read_bytes()
    index.write_bytes(
        content[:24] + (50 + 40).to_bytes(4) + content[28:100] + content[100:108] * 10
    )
    with pytest.raises(FormatError, match=r"the .shx lists more than 'a.shp' holds"):
        lw.load(index.with_suffix(".shp"))


@pytest.mark.parametrize(("rows", "each"), [(5000, 1), (1, 10_001)])
def test_geojson_with_too_many_different_properties_is_refused(load, rows, each):
    features = [
        {"type": "Feature", "properties": {f"{row}.{n}": 1 for n in range(each)}}
        for row in range(rows)
    ]
    with pytest.raises(TooLargeError, match=f"{rows:,} rows? and {rows * each:,} columns"):
        load("a.geojson", json.dumps({"type": "FeatureCollection", "features": features}))


def test_zip_members_that_would_hide_each_other_or_unpack_unbounded_are_refused(save, tmp_path):
    save("roads.shp")
    with pytest.raises(FormatError, match="two files in it would be 'a_roads"):
        lw.load(zipped(tmp_path, "a!", "a?"))
    with zipfile.ZipFile(tmp_path / "b.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.write(tmp_path / "roads.shp", "roads.shp")
    with pytest.raises(FormatError, match=r"'roads.shp' is not packed by deflate"):
        lw.load(tmp_path / "b.zip")
