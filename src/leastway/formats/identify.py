"""Decides a file's format from its suffix and, where formats share one, from how it begins."""

import re
from collections.abc import Mapping
from typing import Any

from leastway._saving import MAGIC
from leastway.errors import InputError
from leastway.formats.catalog import FORMATS, Format
from leastway.formats.source import Source

_NOT_MAPS = {
    ".scen": "holds queries, not a map; run it with `leastway check`",
    ".3dscen": "holds queries, not a map; run it with `leastway check`",
    ".tsx": "is a Tiled tileset; load the map that uses it",
    ".tsj": "is a Tiled tileset; load the map that uses it",
    ".xlsx": "is a workbook; save the sheet as CSV",
    ".xls": "is a workbook; save the sheet as CSV",
    ".ods": "is a workbook; save the sheet as CSV",
    ".osm": "is raw OpenStreetMap data; save its road network as GraphML with OSMnx",
    ".pbf": "is raw OpenStreetMap data; save its road network as GraphML with OSMnx",
}


def identify(source: Source, format: str | None, options: Mapping[str, Any]) -> Format:
    if format is None:
        with source.path.open("rb") as stream:
            if stream.read(len(MAGIC)) == MAGIC:  # `save` takes any name
                return FORMATS["saved"]
        suffix = source.suffix
    else:
        name = str(format).lower()
        if name in FORMATS:
            return FORMATS[name]
        suffix = "." + name.lstrip(".")

    if suffix in (".txt", ".csv", ".tsv"):
        return FORMATS[_typed_format(source, options)]
    if suffix == ".json":
        return FORMATS[_json_format(source)]
    if suffix == ".map" and _is_drawn(source.beginning):
        return FORMATS["text"]
    for entry in FORMATS.values():
        if suffix in entry.suffixes:
            return entry

    names = ", ".join(FORMATS)
    if format is not None:
        raise InputError(f"there is no format {format!r}; the formats are {names}")
    if suffix in _NOT_MAPS:
        raise source.error(f"this file {_NOT_MAPS[suffix]}")
    raise source.error(f"the file's suffix names no format; give format= as one of {names}")


def _typed_format(source: Source, options: Mapping[str, Any]) -> str:
    beginning = source.beginning
    if re.match(r"type\s+octile\s", beginning, re.IGNORECASE):
        return "movingai"
    if re.match(r"ncols\s+\d+\s+nrows\s", beginning, re.IGNORECASE):
        return "esri"
    if re.match(r"\[\s*\[", beginning):
        return "json-matrix"
    if _is_drawn(beginning, options.get("legend")):
        return "text"

    from leastway.formats.tables.tablekind import table_kind

    return table_kind(source, options)


def _is_drawn(text: str, legend: object = None) -> bool:
    """Whether the text has one character for each cell."""
    if isinstance(legend, Mapping) and any(isinstance(symbol, str) for symbol in legend):
        return True
    # Most, not all: a stray symbol should get the text reader's error, with its place.
    symbols = re.sub(r'[\s,;"]', "", text)
    has_columns = re.search(r"\S[ \t]*[,;|]|\S[ \t]+\S", text)
    if has_columns and re.search(r"\d", text):
        return False
    usual = "#.SG" if has_columns else "#.SGsg019"
    return 2 * sum(map(symbols.count, usual)) > len(symbols)


def _json_format(source: Source) -> str:
    if source.beginning.startswith("["):
        return "json-matrix"
    if re.search(r'"tilewidth"\s*:\s*"?\d', source.text):
        return "tiled"
    return "adjacency"
