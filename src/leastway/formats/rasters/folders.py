"""Copies or links a raster into a folder of its own, with only the side files that are safe.

GDAL opens some of a raster's neighbours, such as an .ovr or an .aux, with any driver at all.
"""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from leastway.errors import InputError
from leastway.formats.copies import copy_to, member_path, opened_zip, safe_name, unzip
from leastway.formats.rasters.names import rasters_among
from leastway.formats.source import Source, listed, shown

# Headers, data, projections and world files.
_SIDE_FILE = re.compile(r"\.(hdr|prj|aux\.xml|msk|ige|sgrd|rdc|ref|gri|tab|wld|\w\ww|[a-z]{3,4}w)")
_MASK = "=mask"  # a name under which GDAL does not look for one


class Copy(Source):
    """A raster in a folder of its own. Errors give the name of the original."""


def mask_of(source: Source) -> Path:
    return source.path.with_name(_MASK if isinstance(source, Copy) else f"{source.path.name}.msk")


@contextmanager
def set_apart(source: Source, member: str | None = None) -> Iterator[Source]:
    """The raster, or that `member` of a zip. It keeps its name, which places an SRTM tile."""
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
    with opened_zip(source) as archive:
        return rasters_among(archive.namelist())


def chosen(source: Source, names: list[str], layer: Any, kind: str) -> str:
    """The name that `layer` stands for, which may leave out the folder and the suffix."""
    if isinstance(layer, list | tuple) and len(layer) == 1:
        [layer] = layer
    if layer is None and len(names) != 1:
        advice = f", {listed(names)}; choose one with layer=" if names else ""
        raise source.error(f"there are {len(names)} {kind}{advice}")
    fitting = [name for name in names if layer in (None, name)]
    paths = {name: member_path(name) for name in names}
    fitting = fitting or [name for name in names if layer in (paths[name].name, paths[name].stem)]
    if len(fitting) != 1:
        raise InputError(f"layer must be one of {listed(names)}, not {shown(layer)}")
    return fitting[0]


def _gather(source: Source, folder: Path) -> Path:
    plain = source.plain_path
    path = folder / safe_name(plain.name)
    if source.packing:
        copy_to(source.open(), path)
    else:
        _link(source.path, path)
    for name in () if source.is_pipe else _side_files(plain.name, os.listdir(plain.parent)):
        if (plain.parent / name).is_file():
            _link(plain.parent / name, folder / safe_name(name))
    return path


def _unzip(source: Source, member: str, folder: Path) -> Path:
    main = member_path(member)
    with opened_zip(source) as archive:
        beside = {
            path.name: entry
            for entry in archive.infolist()
            if (path := member_path(entry.filename)).parent == main.parent
        }
        names = [main.name, *_side_files(main.name, beside)]
        unzip(source, archive, {beside[name]: folder / safe_name(name) for name in names})
    return folder / safe_name(main.name)


def _side_files(main: str, names: Iterable[str]) -> list[str]:
    """The names that are the raster's with another suffix; for an ArcInfo grid, all .adf files."""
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


def _link(file: Path, path: Path) -> None:
    try:
        path.symlink_to(file.absolute())
    except OSError:  # Windows keeps links for administrators
        copy_to(file.open("rb"), path)
