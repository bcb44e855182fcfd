"""Decides a file's format from its suffix and, where formats share one, from how it begins."""

import os
import re
from collections.abc import Mapping
from typing import Any

from leastway._saving import MAGIC
from leastway.errors import InputError
from leastway.formats.catalog import FORMATS, Format
from leastway.formats.grids.printed import printed_name
from leastway.formats.rasters.names import ENVI_SUFFIXES, rasters_among
from leastway.formats.source import Source
from leastway.formats.tables.marks import mark_letters

_TRANSLATE = "which is not read; make it a GeoTIFF with gdal_translate"
_NOT_MAPS = {
    ".scen": "holds queries, not a map; run it with `leastway check` or `leastway agents`",
    ".3dscen": "holds queries, not a map; run it with `leastway check`",
    ".tsx": "is a Tiled tileset; load the map that uses it",
    ".tsj": "is a Tiled tileset; load the map that uses it",
    ".xlsx": "is a workbook; save the sheet as CSV",
    ".xls": "is a workbook; save the sheet as CSV",
    ".ods": "is a workbook; save the sheet as CSV",
    ".vrt": "names other files, which are not opened; make it a GeoTIFF with gdal_translate",
    **dict.fromkeys((".grib", ".grib2", ".grb", ".grb2"), f"is GRIB, {_TRANSLATE}"),
    ".hdr": "is a raster's header; load the file of the same name beside it",
    ".sgrd": "is a raster's header; load the .sdat file beside it",
    ".rdc": "is a raster's header; load the .rst file beside it",
    ".osc": "holds changes to OpenStreetMap, not a map; load an extract",
    ".o5m": "is OpenStreetMap data in a form that is not read; convert it to .osm.pbf",
}


# A pipe has no suffix, but these formats say what they are in their first bytes.
_SIGNATURES = {
    ".npy": rb"\x93NUMPY",
    ".png": rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|P[1-6]\r?\n",
    ".tif": rb"II[*+]\0|MM\0[*+]",
    ".graphml": rb"(?s)\W*<.*<graphml|\W*<graphml",
    ".tmx": rb"(?s)\W*<.*<map\s|\W*<map\s",
    ".3dmap": rb"voxel \d+ \d+ \d+\s",
    ".gr": rb"(c.*\n)*p sp \d",
    ".gpkg": rb"SQLite format 3\0",
    ".fgb": rb"(?s)fgb.fgb",
    ".osm": rb"(?s)\0...\n\tOSMHeader|\W*<(.*<)?osm\s",
}
# A list of objects, or of lists that begin with two labels which are not a text map's cells.
_EDGE_RECORDS = re.compile(
    r'\[\s*(\{\s*"|\[\s*"[^"]*"\s*,\s*("[^"]*"\s*,\s*[\d{]|"[^"]{2}|"[A-Za-z]"\s*\]))'
)
_FEATURES = re.compile(r'(?s)\{\s*"type"\s*:\s*"FeatureCollection".*"features"\s*:\s*\[\s*\{')


def identify(source: Source, format: str | None, options: Mapping[str, Any]) -> Format:
    if format is None:
        with source.path.open("rb") as stream:
            first = stream.read(4096)
        if first.startswith(MAGIC):  # a saved map may have any suffix
            return FORMATS["saved"]
        suffix = source.suffix
        if source.is_pipe:
            first = _first_bytes(source)
            suffix = next((s for s, form in _SIGNATURES.items() if re.match(form, first)), ".txt")
    else:
        name = str(format).lower()
        if name in FORMATS:
            return FORMATS[name]
        suffix = "." + name.lstrip(".")

    if suffix in (".txt", ".csv", ".tsv"):
        return FORMATS[_typed_format(source, options)]
    if suffix == ".json":
        return FORMATS[_json_format(source)]
    if suffix == ".zip" and (zipped := _zipped_format(source)):
        return FORMATS[zipped]
    if suffix == ".gpkg" and _is_for_tiles(source, options):
        # GDAL reads a damaged tile as zeros, and the read succeeds.
        raise source.error(f"this GeoPackage holds a raster, {_TRANSLATE}")
    if suffix == ".py" and _is_printed(source):
        return FORMATS["json-matrix"]
    if suffix == ".map" and _is_drawn(source.beginning, {"values": options.get("values")}):
        return FORMATS["text"]
    for entry in FORMATS.values():
        if suffix in entry.suffixes:
            return entry

    names = ", ".join(FORMATS)
    if format is not None:
        raise InputError(f"there is no format {format!r}; the formats are {names}")
    if suffix in _NOT_MAPS:
        raise source.error(f"this file {_NOT_MAPS[suffix]}")
    if re.match(_SIGNATURES[".osm"], _first_bytes(source)):  # downloads are "map" or "x.xml"
        return FORMATS["osm"]
    if suffix in ENVI_SUFFIXES and _has_envi_header(source):
        return FORMATS["raster"]
    raise source.error(f"the file's suffix names no format; give format= as one of {names}")


def _first_bytes(source: Source) -> bytes:
    with source.open() as stream:
        return stream.read(4096)


def _typed_format(source: Source, options: Mapping[str, Any]) -> str:
    beginning = source.beginning
    if re.match(r"type\s+octile\s", beginning, re.IGNORECASE):
        return "movingai"
    if re.match(r"ncols\s+\d+\s+nrows\s", beginning, re.IGNORECASE):
        return "esri"
    if re.match(r'\{\s*"', beginning) or _EDGE_RECORDS.match(beginning):
        return _json_format(source)
    if _is_printed(source):
        return "json-matrix"
    if _is_drawn(beginning, options):
        return "text"

    from leastway.formats.graphs.printed import is_printed_edge_list
    from leastway.formats.tables.table_kind import table_kind

    return "edges" if is_printed_edge_list(source) else table_kind(source, options)


def _is_printed(source: Source) -> bool:
    """Whether the text is nested lists that stand for a grid."""
    name = printed_name(source.beginning)
    if re.match(r"""([\w ]+=\s*)?\{\s*(["']?)\w+\2\s*:""", source.beginning) or re.search(
        r"(?i)(?<![a-z])(edge|link|arcs|adj)", name or ""
    ):
        raise source.error(
            "this looks like a graph in a program's notation; save it as JSON or as an edge table, "
            "or give format='json-matrix' if it is a grid"
        )
    return name is not None


def _is_drawn(text: str, options: Mapping[str, Any]) -> bool:
    """Whether the text has one character for each cell."""
    legend = options.get("legend")
    if isinstance(legend, Mapping) and any(isinstance(symbol, str) for symbol in legend):
        return True
    # Most, not all: a stray symbol should get the text reader's error, with its place.
    symbols = re.sub(r'[\s,;"]', "", text)
    has_columns = re.search(r"\S[ \t]*[,;|]|\S[ \t]+\S", text)
    if has_columns and re.search(r"\d", text):
        return False
    usual = "#.SG\u2588" if has_columns else "#.SGsg019\u2588"
    if options.get("values") is not None:
        if re.fullmatch(r"(\s*+\d++\.\d++)++\s*", text):
            return False  # a column of decimals
        usual += "2345678"
    if re.search(r"[#.\d]", symbols):
        usual += "".join(set("".join(mark_letters(symbols.count))) - set(usual + "sg"))
    return 2 * sum(map(symbols.count, usual)) > len(symbols)


def _json_format(source: Source) -> str:
    if _EDGE_RECORDS.match(source.beginning):
        return "node-link"
    if source.beginning.startswith("[") or printed_name(source.beginning) is not None:
        return "json-matrix"
    if _FEATURES.match(source.beginning):  # which spares parsing a large layer twice
        return "lines"
    if re.search(r'"tilewidth"\s*:\s*"?\d', source.text):
        return "tiled"
    if _is_feature_collection(source.document):
        return "lines"

    from leastway.formats.graphs.json_kind import graph_kind

    return graph_kind(source)


def _is_feature_collection(content: object) -> bool:
    return (
        isinstance(content, dict)
        and content.get("type") == "FeatureCollection"
        and isinstance(content.get("features"), list)
    )


def _has_envi_header(source: Source) -> bool:
    path = source.plain_path
    return not source.is_pipe and any(
        path.with_name(f"{name}.hdr").is_file() for name in (path.stem, path.name)
    )


def _is_for_tiles(source: Source, options: Mapping[str, Any]) -> bool:
    """Whether a GeoPackage has a raster, and either no shapes or options that lines do not take."""
    from leastway.formats.lines.geopackage import content_kinds

    kinds = content_kinds(source.path)
    # A GIS that has the file open keeps new layers in the write-ahead log, which was not read.
    may_have_shapes = "features" in kinds or os.path.exists(f"{source.path}-wal")
    is_for_lines = may_have_shapes and options.keys() <= set(FORMATS["lines"].options)
    return not is_for_lines and not kinds.isdisjoint(("tiles", "2d-gridded-coverage"))


def _zipped_format(source: Source) -> str | None:
    import zipfile

    try:
        with zipfile.ZipFile(source.path) as archive:
            names = [name.lower() for name in archive.namelist()]
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise source.error(f"this is not a whole zip file: {error}") from None
    if any(name.endswith(".shp") for name in names):
        return "lines"
    return "raster" if rasters_among(names) else None
