"""Presents a file to GDAL so that only the intended driver reads it, and nothing is fetched.

pyogrio cannot name a driver: GDAL goes by the content, and some drivers follow the URLs in it.
pyogrio also takes marks in a path, such as "!", for those of an archive. So a file's kind is
settled here, and GDAL gets a copy under a plain name.
"""

from __future__ import annotations

import codecs
import os
import re
import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from leastway.errors import InputError
from leastway.formats.copies import copy_to, member_path, opened_zip, safe_name, unzip
from leastway.formats.lines.geojson import check_geojson
from leastway.formats.lines.geopackage import check_views
from leastway.formats.lines.limits import check_table
from leastway.formats.source import Source, shown

SHAPEFILE, GEOPACKAGE, FLATGEOBUF, GEOJSON = "a shapefile", "a GeoPackage", "FlatGeobuf", "GeoJSON"

# Each holds a zero byte, where GDAL's drivers for text formats stop looking for their signatures.
_SIGNATURES = {
    SHAPEFILE: re.compile(rb"\0\0\x27\x0a"),
    GEOPACKAGE: re.compile(rb"SQLite format 3\0"),
    FLATGEOBUF: re.compile(rb"(?s)fgb.fgb....\0"),
}
_KINDS = {".shp": SHAPEFILE, ".gpkg": GEOPACKAGE, ".fgb": FLATGEOBUF}
_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_ZIP_RATIO = 200  # the padding of a .dbf packs far better than most data does
_LEAST_ROW_BYTES = 8  # in FlatGeobuf


@contextmanager
def opened(source: Source) -> Iterator[Dataset]:
    with tempfile.TemporaryDirectory(prefix="leastway-") as folder:
        yield Dataset(source, Path(folder))


class Dataset:
    """A layer's file, with its `kind` and the `path` that pyogrio is to open."""

    def __init__(self, source: Source, folder: Path) -> None:
        self.source, self._folder = source, folder
        with source.open() as stream:
            start = stream.read(16)
        is_zip = start.startswith(b"PK")
        kinds = (kind for kind, signature in _SIGNATURES.items() if signature.match(start))
        self.kind = SHAPEFILE if is_zip else next(kinds, GEOJSON)
        if self.kind == GEOJSON and source.suffix in _KINDS:
            raise source.error(f"this is not {_KINDS[source.suffix]}: it begins {shown(start)}")

        if self.kind == GEOJSON:
            self.path = f"GeoJSON:{self._copy_geojson()}"
        elif self.kind == SHAPEFILE:
            self.path = str(folder)  # whose layers are its shapefiles
            self._unzip() if is_zip else self._copy_shapefile()
        elif str(source.encoding).lower() not in ("utf-8", "utf8"):
            raise InputError(f"{self.kind} is always in UTF-8, so it takes no encoding=")
        else:
            self.path = str(self._single_file())

    def has(self, layer: str, suffix: str) -> bool:
        return (self._folder / f"{layer}{suffix}").exists()

    def layers(self, pyogrio: Any) -> list[list[Any]]:
        """The name of each layer, and its type of shape."""
        if self.kind == GEOPACKAGE:
            check_views(self.source, Path(self.path))
        return pyogrio.list_layers(self.path).tolist()

    def read(self, pyogrio: Any, layer: str) -> Any:
        """What `pyogrio.raw.read` gives. It sets memory aside for the rows that the file claims."""
        source, where = self.source, None
        if self.kind == SHAPEFILE:
            self._check_parts(layer)
        elif self.kind == GEOPACKAGE:
            check_views(source, Path(self.path), layer)
            where = "1 = 1"  # so GDAL counts the rows: the count in the file may be out of date
        elif self.kind == FLATGEOBUF:
            facts = pyogrio.read_info(self.path, layer)
            if (rows := facts["features"]) > os.path.getsize(self.path) // _LEAST_ROW_BYTES:
                raise source.error(f"it is too short for the {rows:,} rows that its header states")
            check_table(source, max(rows, 1), len(facts["fields"]))
        return pyogrio.raw.read(
            self.path, layer, self._encoding(layer), where=where, datetime_as_string=True
        )

    def _check_parts(self, layer: str) -> None:
        """GDAL reads what it can of a shapefile whose parts do not match, and says nothing."""
        with (main := self._folder / f"{layer}.shp").open("rb") as stream:
            if main.stat().st_size < 2 * int.from_bytes(stream.read(28)[24:]):
                raise self.source.error(f"{shown(main.name)} is cut short")
        # The index gives the place and the length of each shape, in units of two bytes.
        lengths = np.fromfile(self._folder / f"{layer}.shx", ">u4", offset=100)[1::2]
        if 2 * int(lengths.sum(dtype=np.uint64)) > main.stat().st_size:
            raise self.source.error(f"the .shx lists more than {shown(main.name)} holds")
        if not self.has(layer, ".dbf"):
            return
        with (table := self._folder / f"{layer}.dbf").open("rb") as stream:
            rows, start, width = struct.unpack("<4xIHH", stream.read(12).ljust(12, b"\xff"))
        if table.stat().st_size < start + rows * width:
            raise self.source.error(f"{shown(table.name)} is cut short")
        if rows != (shapes := len(lengths)):
            raise self.source.error(f"there are {shapes:,} shapes, but {rows:,} rows in the .dbf")

    def explained(self, error: BaseException) -> str:
        if isinstance(error, UnicodeError):
            return "its text is not UTF-8; give its encoding, such as encoding='cp1252'"
        return f"cannot be read as {self.kind}: {self.in_own_names(str(error))}"

    def in_own_names(self, message: str) -> str:
        message = message.partition("; It might help to specify the correct driver")[0]
        return re.sub(rf"(GeoJSON:)?{re.escape(str(self._folder))}[/\\]?", "", message)

    def _encoding(self, layer: str) -> str | None:
        """None leaves it to GDAL. A shapefile may state its own, in a .cpg or in the .dbf."""
        if self.kind != SHAPEFILE or not self.has(layer, ".dbf"):
            return None
        if not (encoding := self.source.given_encoding):
            with (self._folder / f"{layer}.dbf").open("rb") as stream:
                code_page = stream.read(30)[29:]
            return None if self.has(layer, ".cpg") or any(code_page) else "UTF-8"
        try:
            codecs.lookup(encoding)
        except (LookupError, TypeError):
            raise InputError(f"there is no text encoding {encoding!r}") from None
        return encoding

    def _single_file(self) -> Path:
        source, path = self.source, self.source.path.absolute()
        suffix = ".gpkg" if self.kind == GEOPACKAGE else ".fgb"
        if path.suffix == suffix and not re.search(r"^/vsi|[!;?\t\r\n]", str(path)):
            return path  # such a file may be large, and hold much else
        copy = self._copy(source.open(), f"layer{suffix}")
        if (log := Path(f"{path}-wal")).is_file():  # the edits of a GIS that has it open
            self._copy(log.open("rb"), f"{copy.name}-wal")
        return copy

    def _copy_geojson(self) -> Path:
        source = self.source
        check_geojson(source)
        copy = self._folder / f"{safe_name(source.plain_path.stem)}.geojson"
        copy.write_text(source.text, "utf-8")
        source.release()
        return copy

    def _copy_shapefile(self) -> None:
        self.source.require_unpacked()
        path = self.source.path
        self._copy(self.source.open(), f"{safe_name(path.stem)}.shp")
        for suffix in _SHAPEFILE_PARTS[1:]:
            for part in (path.with_suffix(suffix), path.with_suffix(suffix.upper())):
                if part.is_file():
                    self._copy(part.open("rb"), safe_name(path.stem) + suffix)
                    break
        self._check_indexes()

    def _unzip(self) -> None:
        with opened_zip(self.source) as archive:
            paths = ((member_path(member.filename), member) for member in archive.infolist())
            members = {
                path: member
                for path, member in paths
                if path.suffix.lower() in _SHAPEFILE_PARTS
                and not path.name.startswith("._")  # what macOS adds
            }
            stems = {path.with_suffix("") for path in members}
            is_flat = len({stem.name.lower() for stem in stems}) == len(stems)
            copies = {}
            for path, member in members.items():
                stem = safe_name(path.stem if is_flat else str(path.with_suffix("")))
                copies[member] = self._folder / (stem + path.suffix.lower())
            unzip(self.source, archive, copies, _ZIP_RATIO)
        self._check_indexes()

    def _check_indexes(self) -> None:
        if not (shapefiles := sorted(self._folder.glob("*.shp"))):
            raise self.source.error("the zip file holds no shapefile")
        for path in shapefiles:
            if not self.has(path.stem, ".shx"):
                raise self.source.error(
                    f"{shown(path.stem + '.shx')} is missing; a shapefile needs it, and its .dbf "
                    "and .prj, beside the .shp"
                )

    def _copy(self, stream: IO[bytes], name: str) -> Path:
        return copy_to(stream, self._folder / name)
