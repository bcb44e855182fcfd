"""Esri ASCII grids. GDAL reads only the header and the .prj file here. Among the cells it would
read a word as 0, which is free ground, and ignore any beyond the last row."""

from __future__ import annotations

import math
import os
import re
import shutil
import tempfile
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._rasters.keywords import grid_keywords
from leastway._rasters.raster import Raster, Window, checked_band, shape_of
from leastway.formats.rasters.opening import check_sides, opened, transform_of
from leastway.formats.source import MAX_PIXELS, Source, shown
from leastway.grid import Grid

if TYPE_CHECKING:
    from numpy.typing import NDArray


Lines = Iterator[tuple[int, list[str]]]

_PIECE = re.compile(r".{1,1000000}\S*")  # a whole grid may stand on one line
_KEY = re.compile(r"n(cols|rows)|[xy]ll(corner|cent(er|re))|cellsize|d[xy]|nodata\w*")
# NaN and infinity as GRASS and C libraries print them, such as Microsoft's 1.#QNAN.
_NAN = re.compile(r"[-+]?(nan[qs]?(\(\w*\))?|[qs]nan|1\.#([qs]nan|ind)0*)|null")
_INFINITY = re.compile(r"([-+]?)1\.#inf0*")


def read(source: Source, **options: Any) -> Grid:
    with as_raster(source, options) as raster:
        return Grid(**grid_keywords(raster, options))


@contextmanager
def as_raster(source: Source, options: Mapping[str, Any] | None) -> Iterator[Raster]:
    """The raster can be read only once: its text is streamed, to hold no more than the window."""
    if (band := (options or {}).get("band")) is not None:
        checked_band(band, 1)
    is_whole = options is not None and options.get("bounds") is None
    with closing(_lines(source)) as lines:
        header, rest = _header(source, lines, MAX_PIXELS if is_whole else 2**62)
        shape = int(header["nrows"]), int(header["ncols"])
        nodata = [header.pop("nodata")] if "nodata" in header else []
        transform, crs = _placing(source, header, (options or {}).get("crs") is None)
        read = partial(_cells, source, rest, shape)
        yield Raster(shape, read, transform, crs, nodata=nodata, error=source.error)


def _lines(source: Source) -> Generator[tuple[int, list[str]]]:
    if source.beginning:  # which refuses what is not text
        for number, line in enumerate(source.stream(), 1):
            for piece in _PIECE.findall(line):
                if words := piece.lower().replace(",", ".").split():
                    yield number, words


def _header(source: Source, lines: Lines, limit: int) -> tuple[dict[str, float], Lines]:
    header: dict[str, float] = {}
    for number, words in lines:
        if not _KEY.fullmatch(words[0]):
            lines = chain([(number, words)], lines)
            break
        key = "nodata" if words[0].startswith("nodata") else words[0].replace("centre", "center")
        if len(words) != 2:
            raise source.error(f"{words[0]} takes one number, not {len(words) - 1}", number)
        value = _number(source, words[1], number)
        if key in header and header[key] != value:
            raise source.error(f"{words[0]} is given twice", number)
        header[key] = value
        if key in ("ncols", "nrows"):
            if not value.is_integer():
                raise source.error(f"{key} must be a whole number, not {value:g}", number)
            if {"ncols", "nrows"} <= header.keys():
                source.check_shape(
                    size := [int(header["ncols"]), int(header["nrows"])], limit, number
                )
                check_sides(source, size)
    if not {"ncols", "nrows"} <= header.keys():
        raise source.error("an Esri ASCII grid begins with the lines 'ncols N' and 'nrows N'")
    origin = sorted(key for key in header if key[1:3] == "ll")
    if origin not in ([], ["xllcorner", "yllcorner"], ["xllcenter", "yllcenter"]):
        raise source.error(
            f"the header has {' and '.join(origin)}; it needs xllcorner and yllcorner, "
            "or xllcenter and yllcenter"
        )
    return header, lines


def _cells(
    source: Source, lines: Lines, shape: tuple[int, int], window: Window
) -> NDArray[np.float64]:
    """The format lets a row run over any number of lines."""
    source.check_shape(shape_of(window), MAX_PIXELS)
    (rows, cols), width = window, shape[1]
    count = 0

    def pieces() -> Iterator[list[float]]:
        nonlocal count
        for line, words in lines:
            first, count = count, count + len(words)
            for row in range(max(first // width, rows.start), min(-(-count // width), rows.stop)):
                start = row * width - first
                wanted = words[max(start + cols.start, 0) : max(start + cols.stop, 0)]
                try:
                    yield list(map(float, wanted))
                except ValueError:
                    yield [_number(source, word, line) for word in wanted]

    cells = np.fromiter(chain.from_iterable(pieces()), np.float64)
    if count != math.prod(shape):
        raise source.error(f"there are {count:,} cells, not {shape[0]} x {width}")
    return cells.reshape(shape_of(window))


def _number(source: Source, word: str, line: int) -> float:
    if _NAN.fullmatch(word):
        return math.nan
    try:
        return float(_INFINITY.sub(r"\1inf", word))
    except ValueError:
        raise source.error(f"{shown(word)} is not a number", line) from None


def _placing(source: Source, header: dict[str, float], needs_crs: bool) -> tuple[Any, Any]:
    """The transform and the CRS, from a clean copy of the header."""
    names = (source.plain_path.with_suffix(suffix) for suffix in (".prj", ".PRJ"))
    projection = next(filter(os.path.isfile, names), None)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "grid.asc")
        keys = dict.fromkeys(["ncols", "nrows", *header])
        copy.write_text("".join(f"{key} {header[key]:.17g}\n" for key in keys) + "0\n" * 64)
        if projection is not None:
            shutil.copyfile(projection, copy.with_suffix(".prj"))
        with opened(source, copy, ["AAIGrid"], alone=False) as dataset:
            transform, crs = transform_of(dataset), dataset.crs
    if projection is not None and needs_crs and not crs:
        source.warn(f"{projection.name} cannot be read as a CRS, and is left out; give crs=")
    return transform, crs
