"""Samples of rasters, line layers and OpenStreetMap.

GDAL writes the binary ones. Where changing bytes would only break a container or a checksum, the
fuzzer changes what is inside, and `pack` builds the container.
"""

import bz2
import gzip
import io
import json
import sqlite3
import struct
import tempfile
import zipfile
import zlib
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import numpy as np
import pyogrio.raw
import rasterio
import rasterio.shutil
import shapely

from samples import Sample, command

ESRI = "ncols 2\nnrows 2\nxllcorner 500\nyllcorner 900\ncellsize 30\nNODATA_value -9\n1 2.5\n-9 4\n"
PRJ = rasterio.CRS.from_epsg(32632).to_wkt(version="WKT1_ESRI")
PAM = """<PAMDataset><SRS>EPSG:3857</SRS><GeoTransform>500,30,0,960,0,-30</GeoTransform>
<PAMRasterBand band="1"><NoDataValue>4</NoDataValue><UnitType>ft</UnitType><Offset>1</Offset>
<Scale>0.5</Scale></PAMRasterBand></PAMDataset>"""
HEIGHTS = {"values": "elevation"}
WINDOW = {"bounds": (530, 900, 560, 930)}
HILL = {"hill.asc": ESRI}
GEOJSON = """{"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name":
"EPSG:4326"}}, "features": [{"type": "Feature", "properties": {"minutes": 2.5, "oneway": "yes"},
"geometry": {"type": "LineString", "coordinates": [[8, 47, 5], [8.001, 47, 5], [8.002, 47, 6]]}},
{"type": "Feature", "properties": {"minutes": 4, "oneway": "no", "refs": [1, 2]}, "geometry":
{"type": "MultiLineString", "coordinates": [[[8.0015, 47.00001], [8.002, 47.001]]]}}]}"""
BY_COLUMNS = {"weight": "minutes", "oneway": "oneway"}
# These run on a GeoPackage whose one layer is called a.
GEOPACKAGE_EDITS = """UPDATE gpkg_ogr_contents SET feature_count = 2;
UPDATE gpkg_geometry_columns SET srs_id = 4326, z = 0, geometry_type_name = "GEOMETRY";
UPDATE gpkg_contents SET data_type = "features"; UPDATE a SET minutes = 3, oneway = "FT";
ALTER TABLE a RENAME TO b; CREATE VIEW a AS SELECT * FROM b LIMIT 2"""
# `_junction` puts tags in the braces.
JUNCTION = """<osm version="0.6"><node id="1" lon="8" lat="47"/><node id="2" lon="8.001" lat="47"/>
<node id="3" lon="8.002" lat="47">{node}</node><node id="4" lon="8.001" lat="47.001"/>
<node id="-5" lon="8.003" lat="47"/><way id="1"><nd ref="1"/><nd ref="2"/>{road}</way>
<way id="2"><nd ref="2"/><nd ref="3"/>{way}</way><way id="3"><nd ref="2"/><nd ref="4"/><nd ref="1"/>
<nd ref="2"/>{road}</way><way id="4"><nd ref="3"/><nd ref="-5"/><nd ref="9"/>{road}</way>
<relation id="1"><member type="way" ref="1" role="from"/><member type="node" ref="2" role="via"/>
<member type="way" ref="3" role="to"/>{relation}</relation><relation id="2"><member type="way"
ref="1" role="from"/><member type="way" ref="2" role="via"/><member type="way" ref="4" role="to"/>
{relation}</relation></osm>"""
# A line each for a node, a way and a relation.
CAR_TAGS = """barrier=gate|locked=yes|motorcar=destination
highway=primary|oneway=-1|maxspeed=30 mph|maxspeed:forward=DE:zone30|surface=gravel|name=A b
type=restriction|restriction=only_left_turn|except=psv;bicycle"""
BIKE_TAGS = """barrier=stile|bicycle=dismount
route=ferry|duration=PT1H30M|oneway=yes|cycleway:left:oneway=-1|access:conditional=no @ wet
type=restriction:bicycle|restriction=no_u_turn"""
FOOT_TAGS = """access=private|highway=elevator
route=ferry|duration=1:30:05|conveying=backward|sac_scale=mountain_hiking|area=yes
type=restriction|restriction:foot=no_entry"""
OVERPASS = """<osm version="0.6"><way id="1"><nd ref="1" lon="8" lat="47"/><nd ref="2" lon="8.1"
lat="47"/><tag k="highway" v="road"/></way><way id="-2" action="delete"><nd ref="1"/></way>
<remark>done</remark></osm>"""


def _written(write):
    """The files that `write(folder)` makes, by name."""
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder))
        return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def _raster(name, driver, crs="EPSG:32632", count=1, **creation):
    def write(folder):
        transform = rasterio.Affine(30, 0, 500, 0, -30, 960)
        if crs == "EPSG:4326":
            transform = rasterio.Affine(0.5, 0, 8, 0, -0.5, 47)
        with rasterio.open("", "w+", "MEM", 3, 2, count, crs, transform, "int16", 6) as dataset:
            dataset.write(np.arange(1, 1 + 6 * count, dtype="int16").reshape(count, 2, 3))
            rasterio.shutil.copy(dataset, folder / name, driver=driver, **creation)

    files = _written(write)
    return {key: content for key, content in files.items() if not key.endswith(".aux.xml")}


def _lines(name, **creation):
    courses = [(8, 47), (8.001, 47), (8.002, 47)], [(8.001, 47), (8.001, 47.001)]
    shapes = shapely.to_wkb(list(map(shapely.LineString, courses)))
    columns = [np.array([2.5, 4]), np.array(["yes", "no"], object)]
    layer = {"geometry_type": "LineString", "crs": "EPSG:4326", "layer_options": creation}
    return _written(
        lambda folder: pyogrio.raw.write(
            str(folder / name), shapes, columns, ["minutes", "oneway"], **layer
        )
    )


def _each_of(files, opens, options):
    """A sample for each file of a set, with the others beside it."""
    return [Sample(name, files[name], options, files, opens) for name in sorted(files)]


def _zip_of(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _arcinfo():
    """A grid of 2 x 3 floats, in one block of 4 x 4."""

    def indexed(content):
        return struct.pack(">Ih18xI72x", 9994, -1, 50 + len(content) // 2) + content

    layout = 2, 0, 30.0, 30.0, 8, 512, 4, 1, 4
    return {
        "hdr.adf": b"GRID1.2\0" + struct.pack(">8x2i232x2d16x5i", *layout),
        "dblbnd.adf": struct.pack(">4d", 600, 900, 690, 960),
        "sta.adf": struct.pack(">4d", 1, 7, 4, 2),
        "w001001.adf": indexed(struct.pack(">H16f", 32, *range(1, 17))),
        "w001001x.adf": indexed(struct.pack(">2i", 50, 32)),
    }


def _edited_geopackage(statements):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(GEOPACKAGE)
        database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        with suppress(sqlite3.Error, ValueError):
            database.executescript(statements.decode())
        return database.serialize()


def _junction(tags):
    def elements(line):
        pairs = (tag.partition(b"=")[::2] for tag in line.split(b"|"))
        return b"".join(b'<tag k="%s" v="%s"/>' % pair for pair in pairs)

    text = JUNCTION.encode()
    lines = b"highway=road", *tags.split(b"\n")
    for place, line in zip((b"{road}", b"{node}", b"{way}", b"{relation}"), lines, strict=False):
        text = text.replace(place, elements(line))
    return text


def _field(number, content):
    """A field of bytes in a protocol buffer."""
    size, length = len(content), b""
    while size > 127:
        size, length = size >> 7, length + bytes([size & 127 | 128])
    return bytes([number << 3 | 2]) + length + bytes([size]) + content


def _pbf(block, is_packed=False):
    def blob(kind, content):
        size = _field(0, content)[1 : -len(content) or None]
        packed = b"\x10" + size + _field(3, zlib.compress(content))
        body = packed if is_packed else _field(1, content)
        header = _field(1, kind) + b"\x18" + _field(0, body)[1 : -len(body)]
        return len(header).to_bytes(4) + header + body

    return blob(b"OSMHeader", _field(4, b"DenseNodes")) + blob(b"OSMData", block)


def _pbf_block():
    """Three nodes, and a road through them. Ids and coordinates are steps, doubled."""
    strings = b"".join(_field(1, text) for text in (b"", b"highway", b"road", b"name", b"A"))
    nodes = _field(1, b"\2\2\2") + _field(8, b"\2\x7e\2") + _field(9, b"\2\2\x7e")
    way = b"\x08\1" + _field(2, b"\1\3") + _field(3, b"\2\4") + _field(8, b"\2\2\2")
    return _field(1, strings) + _field(2, _field(2, nodes)) + _field(2, _field(3, way))


GEOPACKAGE = _lines("a.gpkg", SPATIAL_INDEX="NO")["a.gpkg"]
SHAPEFILE = _lines("a.shp")
TIFF = _raster("a.tif", "GTiff")
MASK = _raster("a.tif", "GTiff", crs=None)["a.tif"]
SRTM_WINDOW = {"bounds": (1, 42.998, 1.002, 43), **HEIGHTS}

RASTERS = [
    Sample("a.asc", ESRI),
    Sample("a.asc", ESRI, {"nodata": [4, -9], **WINDOW}),
    Sample("a.asc", ESRI, {"max_slope": 0.5, "crs": 2263, **HEIGHTS}),
    Sample("a.asc", ESRI.replace("30", "0.01").replace("00", ""), {"bounds": (5, 9, 5.01, 10)}),
    Sample("a.asc", ESRI, {"legend": {1: 2, 2.5: 3, 4: 1}, "geographic": False}),
    Sample("hill.prj", PRJ, HEIGHTS, HILL, "hill.asc"),
    Sample("a.grd", "DSAA\n2 2\n500 530\n900 930\n1 4\n1 2\n3 4\n"),
    Sample("a.xyz", "x y z\n500 930 1\n530 930 2.5\n500 900 3\n530 900 4\n"),
    Sample("a.zip", _zip_of({"dem/a.asc": ESRI, "b.asc": ESRI}), {"layer": "a"}),
    Sample("a.zip", ESRI, WINDOW, pack=lambda text: _zip_of({"a.asc": text, "a.prj": PRJ})),
    Sample("N42E001.hgt", b"\0\1\x80\0", SRTM_WINDOW, pack=lambda top: top.ljust(2 * 1201**2)),
    Sample("a.tif", TIFF["a.tif"], HEIGHTS | WINDOW),
    Sample("a.tif.gz", TIFF["a.tif"], {"values": "walls"}, pack=gzip.compress),
    Sample("a.tif.aux.xml", PAM, HEIGHTS, TIFF, "a.tif"),
    Sample("a.tif.msk", MASK, {}, TIFF, "a.tif"),
    *_each_of(_raster("a.tif", "GTiff", count=2, compress="deflate"), "a.tif", {"band": 2}),
    *_each_of(_raster("a.tif", "GTiff", crs=None, profile="baseline", tfw=True), "a.tif", {}),
    *_each_of(_raster("a.bil", "EHdr"), "a.bil", {}),
    *_each_of(_raster("a.dat", "ENVI"), "a.dat", WINDOW),
    *_each_of(_raster("a.sdat", "SAGA", crs=None), "a.sdat", {}),
    *_each_of(_raster("a.rst", "RST", crs=None), "a.rst", HEIGHTS),
    *_each_of(_raster("a.grd", "RRASTER"), "a.grd", {}),
    *_each_of(_raster("a.grd", "GSBG"), "a.grd", {}),
    *_each_of(_raster("a.grd", "GS7BG"), "a.grd", {}),
    *_each_of(_raster("a.bt", "BT", crs=None), "a.bt", HEIGHTS),
    *_each_of(_raster("a.img", "HFA", crs=None, compressed=True), "a.img", {}),
    *_each_of(_raster("a.jp2", "JP2OpenJPEG", gmljp2=False), "a.jp2", {}),
    *_each_of(_raster("a.nc", "netCDF", crs="EPSG:4326"), "a.nc", HEIGHTS),
    *_each_of(_raster("a.nc", "netCDF", count=2), "a.nc", {"layer": "Band2", **WINDOW}),
    *_each_of(_arcinfo(), "hdr.adf", {}),
    Sample("mud.asc", ESRI, {"friction": "mud.asc", **HEIGHTS, **WINDOW}, HILL, "hill.asc"),
    Sample("mud.csv", "1,2.5\n3,inf\n", {"friction": "mud.csv", **HEIGHTS}, HILL, "hill.asc"),
    Sample("a.asc", ESRI, {"friction": "hill.asc", **HEIGHTS}, HILL),
]
LINES = [
    Sample("a.geojson", GEOJSON),
    Sample("a.json", GEOJSON, {"tolerance": 5, **BY_COLUMNS}),
    Sample("a.geojson.gz", GEOJSON, {"encoding": "cp1252", "oneway": True}, pack=gzip.compress),
    *_each_of(SHAPEFILE, "a.shp", BY_COLUMNS),
    *_each_of(_lines("a.fgb"), "a.fgb", BY_COLUMNS),
    Sample("a.zip", _zip_of(SHAPEFILE), {"layer": "a"}),
    Sample("a.gpkg", GEOPACKAGE_EDITS, BY_COLUMNS, pack=_edited_geopackage),
]
OSM = [
    Sample("a.osm", _junction(CAR_TAGS.encode())),
    Sample("a.osm", CAR_TAGS, {"speeds": {"primary": 20, "track": 0}}, pack=_junction),
    Sample("a.osm", CAR_TAGS, {"weight": "length"}, pack=_junction),
    Sample("a.osm", BIKE_TAGS, {"profile": "bike"}, pack=_junction),
    Sample("a.osm", FOOT_TAGS, {"profile": "walk"}, pack=_junction),
    Sample("a.osm", OVERPASS),
    Sample("a.osm.bz2", OVERPASS, pack=bz2.compress),
    Sample("a.osm.pbf", _pbf(_pbf_block())),
    Sample("a.osm.pbf", _pbf_block(), pack=partial(_pbf, is_packed=True)),
]

_ARRAY = {
    "dims": ["lat", "lon"],
    "data": [[1, 2.5], [-9, 4]],
    "attrs": {"_FillValue": -9, "scale_factor": 2, "units": "ft", "grid_mapping": "crs"},
    "coords": {
        "lat": {"dims": ["lat"], "data": [46.5, 47.5], "attrs": {"units": "degrees_north"}},
        "lon": {"dims": ["lon"], "data": [8.5, 9.5], "attrs": {"axis": "X"}},
        "crs": {
            "dims": [],
            "data": 0,
            "attrs": {"grid_mapping_name": "latitude_longitude", "GeoTransform": "8 1 0 46 0 1"},
        },
    },
}
# For DataArray.from_dict. An array's attributes come from whatever file xarray opened.
ARRAYS = [Sample("a.json", json.dumps(_ARRAY), {"bounds": (8, 46, 9, 48), **HEIGHTS})]

_ROAD = {"road.osm": OVERPASS}
COMMANDS = [
    command("info hill.asc --bounds={}", "530,900,560,930", HILL),
    command("info hill.asc --nodata={}", "4, -9", HILL),
    command("info hill.asc --values elevation --max-slope={}", "30deg", HILL),
    command("info hill.asc --values elevation --crs={}", "+proj=utm +zone=32 +units=ft", HILL),
    command("field hill.asc --from 0,0 -o a.geojson --isochrones={}", "30,60.5", HILL),
    command("info road.osm --speed={}", "road=20,track=0", _ROAD),
    command("path road.osm --world --from 8,47 --to={}", "lat=47,lon=8.05", _ROAD),
    command("matrix road.osm a.csv", "name,lon,lat\na,8.01,47\nb,8.09,47.001\n", _ROAD),
]
