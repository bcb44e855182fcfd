"""Sets a raster apart in a folder of its own, unpacked, with only the side files that are safe.

GDAL opens some of a raster's neighbours, such as an .ovr or an .aux, with any driver at all.
"""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from leastway.errors import InputError, TooLargeError
from leastway.formats.rasters.names import rasters_among
from leastway.formats.source import UNPACKED_BYTES, UNPACKED_RATIO, MAX_BYTES, Source, listed, shown

# Headers, data, projections and world files.
_SIDE_FILE = re.compile(r"\.(hdr|prj|aux\.xml|msk|ige|sgrd|rdc|ref|gri|tab|wld|\w\ww|[a-z]{3,4}w)")
_MASK = "=mask"  # a name under which GDAL does not look for one
_SAFE = re.compile(r"[^\w .,()+-]")


class Copy(Source):
    """A raster in a folder of its own. Errors give the name of the original."""


def mask_of(source: Source) -> Path:
    return source.path.with_name(_MASK if isinstance(source, Copy) else f"{source.path.name}.msk")


@contextmanager
def set_apart(source: Source, member: str | None = None) -> Iterator[Source]:
    """The raster under its own name, by which an SRTM tile is placed; or that `member` of a zip."""
    with tempfile.TemporaryDirectory(prefix="leastway-") as name:
        # The side files of an ArcInfo grid are looked for beside its folder.
        (folder := Path(name, Path(name).name)).mkdir()
        path = _gather(source, folder) if member is None else _unzip(source, member, folder)
        if not path.stat().st_size:
            raise source.error("the raster is empty")
        for mask in [file for file in folder.iterdir() if file.suffix.lower() == ".msk"]:
            if mask != path:
                mask.replace(folder / _MASK)
        copy = Copy(path)
        copy.name = source.name
        yield copy


def rasters_in_zip(source: Source) -> list[str]:
    with _archive(source) as archive:
        return rasters_among(archive.namelist())


def chosen(source: Source, names: list[str], layer: Any, kind: str) -> str:
    """The name that `layer` stands for, which may leave out the folder and the suffix."""
    if isinstance(layer, list | tuple) and len(layer) == 1:
        [layer] = layer
    if layer is None and len(names) != 1:
        advice = f", {listed(names)}; choose one with layer=" if names else ""
        raise source.error(f"there are {len(names)} {kind}{advice}")
    fitting = [name for name in names if layer in (None, name)]
    fitting = fitting or [name for name in names if layer in (_path(name).name, _path(name).stem)]
    if len(fitting) != 1:
        raise InputError(f"layer must be one of {listed(names)}, not {shown(layer)}")
    return fitting[0]


def _gather(source: Source, folder: Path) -> Path:
    plain = source.plain_path
    path = folder / _SAFE.sub("_", plain.name)
    if source.packing:
        _copy(source.open(), path)
    else:
        _link(source.path, path)
    for name in () if source.is_pipe else _side_files(plain.name, os.listdir(plain.parent)):
        if (plain.parent / name).is_file():
            _link(plain.parent / name, folder / _SAFE.sub("_", name))
    return path


def _unzip(source: Source, member: str, folder: Path) -> Path:
    main = _path(member)
    with _archive(source) as archive:
        beside = {
            path.name: entry
            for entry in archive.infolist()
            if (path := _path(entry.filename)).parent == main.parent
        }
        names = [main.name, *_side_files(main.name, beside)]
        limit = min(max(UNPACKED_BYTES, UNPACKED_RATIO * source.size), MAX_BYTES)
        if sum(beside[name].file_size for name in names) > limit:
            raise TooLargeError(
                f"{source.name}: the file unpacks to more than {limit >> 20} MiB, the "
                "limit for a zip file of its size; if you trust it, unpack it first"
            )
        for name in names:
            if beside[name].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # With the others, zipfile unpacks a whole block before it looks at the stated size.
                raise source.error(f"{shown(name)} is not packed by deflate; unpack it first")
            _copy(archive.open(beside[name]), folder / _SAFE.sub("_", name))
    return folder / _SAFE.sub("_", main.name)


@contextmanager
def _archive(source: Source) -> Iterator[zipfile.ZipFile]:
    source.require_unpacked()
    try:
        with zipfile.ZipFile(source.path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise source.error(f"cannot be read as a zip file: {error}") from None


def _side_files(main: str, names: Iterable[str]) -> list[str]:
    """Each is named after the raster, with its suffix or without, but for an ArcInfo grid's."""
    if main.lower().endswith(".adf"):
        return [name for name in names if name != main and name.lower().endswith(".adf")]
    starts = main.lower(), os.path.splitext(main)[0].lower()
    return [
        name
        for name in names
        if name != main
        and any(
            name.lower().startswith(start) and _SIDE_FILE.fullmatch(name[len(start) :].lower())
            for start in starts
        )
    ]


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/"))


def _copy(stream: IO[bytes], path: Path) -> None:
    with stream, path.open("xb") as copy:
        shutil.copyfileobj(stream, copy)


def _link(file: Path, path: Path) -> None:
    try:
        path.symlink_to(file.absolute())
    except OSError:  # Windows keeps links for administrators
        _copy(file.open("rb"), path)
