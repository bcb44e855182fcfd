"""Esri ASCII grids. GDAL reads the header and the .prj file, but not the cells: it takes a word
for 0, which is free ground, and overlooks cells beyond the last row."""

from __future__ import annotations

import math
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.errors import warn
from leastway.formats.rasters.raster import Raster, grid_of, opened
from leastway.formats.source import MAX_PIXELS, Source, shown

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway.grid import Grid

Lines = Iterator[tuple[int, list[str]]]

_KEY = re.compile(r"n(cols|rows)|[xy]ll(corner|cent(er|re))|cellsize|d[xy]|nodata\w*")
# As C libraries print them, Microsoft's old and new among them, and GRASS.
_NAN = re.compile(r"[-+]?(nan[qs]?(\(\w*\))?|[qs]nan|1\.#([qs]nan|ind)0*)|null")
_INFINITY = re.compile(r"([-+]?)1\.#inf0*")


def read(source: Source, **options: Any) -> Grid:
    lines = ((number, line.lower().replace(",", ".").split()) for number, line in source.lines())
    header, rest = _header(source, lines)
    cells = _cells(source, rest, int(header["nrows"]), int(header["ncols"]))
    missing = np.isnan(cells)
    if (nodata := header.pop("nodata", None)) is not None:
        missing |= _are_nodata(cells, nodata)
    transform, crs = _placing(source, header, options.get("crs") is None)
    raster = Raster(cells, missing if missing.any() else None, transform, crs)
    return grid_of(source, raster, **options)


def _header(source: Source, lines: Lines) -> tuple[dict[str, float], Lines]:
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
                source.check_shape([int(header["ncols"]), int(header["nrows"])], MAX_PIXELS, number)
    if not {"ncols", "nrows"} <= header.keys():
        raise source.error("an Esri ASCII grid begins with the lines 'ncols N' and 'nrows N'")
    origin = sorted(key for key in header if key[1:3] == "ll")
    if origin not in ([], ["xllcorner", "yllcorner"], ["xllcenter", "yllcenter"]):
        raise source.error(
            f"the header has {' and '.join(origin)}; it needs xllcorner and yllcorner, "
            "or xllcenter and yllcenter"
        )
    return header, lines


def _cells(source: Source, lines: Lines, rows: int, cols: int) -> NDArray[np.float64]:
    """The format lets a row run over any number of lines."""

    def numbers(line: int, words: list[str]) -> list[float]:
        try:
            return list(map(float, words))
        except ValueError:
            return [_number(source, word, line) for word in words]

    cells = np.fromiter(chain.from_iterable(numbers(*line) for line in lines), np.float64)
    if len(cells) != rows * cols:
        raise source.error(f"there are {len(cells):,} cells, not {rows} x {cols}")
    return cells.reshape(rows, cols)


def _number(source: Source, word: str, line: int) -> float:
    if _NAN.fullmatch(word):
        return math.nan
    try:
        return float(_INFINITY.sub(r"\1inf", word))
    except ValueError:
        raise source.error(f"{shown(word)} is not a number", line) from None


def _are_nodata(cells: NDArray[np.float64], nodata: float) -> NDArray[np.bool_]:
    """The header and the cells may print one float32 to different lengths."""
    if abs(nodata) > 1e30:  # the type's limit, perhaps to six digits
        return np.isclose(cells, nodata, rtol=1e-5, atol=0)
    with np.errstate(over="ignore"):
        return (cells == nodata) | (
            (cells.astype(np.float32) == np.float32(nodata)) & (nodata != 0)
        )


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
        with opened(source, copy, "AAIGrid", alone=False) as dataset:
            transform, crs = dataset.transform, dataset.crs
    if projection is not None and needs_crs and not crs:
        warn(f"{projection} cannot be read as a CRS, and is left out; give crs=")
    return transform, crs
