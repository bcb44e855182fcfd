"""Cost rasters in GeoTIFF and Esri ASCII, through rasterio."""

from __future__ import annotations

import math
import os
import re
import shutil
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway.errors import InputError, MissingExtraError
from leastway.formats.grids.ground import cell_sizes, looks_geographic
from leastway.formats.source import MAX_PIXELS, Source, shown
from leastway.frame import Frame
from leastway.grid import Grid

if TYPE_CHECKING:
    from numpy.typing import NDArray


def read_geotiff(source: Source, **given: Any) -> Grid:
    source.require_unpacked()
    return _read(source, source.path, {"driver": "GTiff"}, **given)


def read_esri(source: Source, **given: Any) -> Grid:
    _check_ascii_cells(source)
    with tempfile.TemporaryDirectory() as folder:
        # GDAL gets a clean copy, as it stumbles on a byte order mark or a blank line.
        copy = Path(folder, "grid.asc")
        with copy.open("w", encoding="utf-8") as stream:
            stream.writelines(line.strip() + "\n" for _, line in source.lines())
        for suffix in (".prj", ".PRJ"):
            if os.path.isfile(projection := source.plain_path.with_suffix(suffix)):
                shutil.copyfile(projection, copy.with_suffix(".prj"))
        return _read(source, copy, {"driver": "AAIGrid", "DATATYPE": "Float64"}, **given)


def _read(
    source: Source,
    path: Path,
    how: dict[str, str],
    /,
    *,
    band: int | None = None,
    geographic: bool | None = None,
    values: str | None = None,
    legend: Mapping[Any, float] | None = None,
    **rules: Any,
) -> Grid:
    if values is not None and legend is not None:
        raise InputError("give values= or legend=, not both")
    meaning = _checks.choice(
        values or "costs", "values", ("walls", "walkable", "costs"), any_case=True
    )

    # Files beside a raster may give its CRS, transform and nodata, so they are consulted for those.
    with _opened(source, path, how, alone=False) as dataset:
        source.check_shape(dataset.shape, MAX_PIXELS)
        band = _band(source, dataset, band)
        transform, crs = dataset.transform, dataset.crs
        nodata = dataset.nodatavals[band - 1]
        scale, offset = dataset.scales[band - 1], dataset.offsets[band - 1]
    cells, missing = _cells(source, path, how, band, nodata)
    if (scale, offset) != (1, 0):
        cells = cells * np.float64(scale) + offset

    placed = not transform.is_identity
    if not placed and values is None and legend is None and _is_two_toned(cells):
        raise source.error(
            "this looks like a picture, not a cost raster; give format='image', or values='costs'"
        )
    if geographic is not None:
        geographic = _checks.flag(geographic, "geographic")
    elif crs:
        geographic = bool(crs.is_geographic)
    else:
        geographic = looks_geographic(source, transform[:6], cells.shape)
    frame = Frame(transform[:6], crs.to_string() if crs else None, geographic)

    rules.setdefault("diagonal", True)
    rules.setdefault("step_cost", "mean")
    if "spacing" not in rules:
        rules["spacing"] = cell_sizes(source, frame, len(cells))
    layer = cells if missing is None else np.ma.array(cells, mask=missing)
    if legend is not None:
        rules.update(tiles=layer, legend=legend)
    else:
        rules[meaning] = layer
    grid = Grid(**rules)
    if placed:
        grid._frame = frame
    return grid


@contextmanager
def _opened(source: Source, path: Path, how: dict[str, str], alone: bool) -> Iterator[Any]:
    """The dataset, by one named driver: others, such as VRT, fetch the URLs that a file holds."""
    try:
        import rasterio
        from rasterio._err import CPLE_BaseError  # GDAL's errors, some of which arrive unwrapped
        from rasterio.errors import CRSError, NotGeoreferencedWarning, RasterioError
    except ImportError:
        raise MissingExtraError(
            f'{source.name}: rasters need rasterio; run pip install ".[geo]" in the Leastway '
            "checkout"
        ) from None
    listing = "EMPTY_DIR" if alone else "FALSE"
    try:
        with (
            warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning),
            # Each block is read once, so a large cache would only hold a second copy.
            rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN=listing, GDAL_CACHEMAX=64 << 20),
            rasterio.open(path.absolute(), **how) as dataset,
        ):
            yield dataset
    except (RasterioError, CRSError, CPLE_BaseError, UnicodeError) as error:
        kind = "a GeoTIFF" if how["driver"] == "GTiff" else "an Esri ASCII grid"
        raise source.error(f"cannot be read as {kind}: {error.__cause__ or error}") from None


def _band(source: Source, dataset: Any, band: object) -> int:
    if band is None:
        bands = [n for n, use in enumerate(dataset.colorinterp, 1) if use.name != "alpha"]
        if len(bands) != 1:
            raise source.error(
                f"there are {dataset.count} bands; choose one with band=, counting from 1, "
                "or give format='image' for a picture"
            )
        return bands[0]
    if not isinstance(band, int | np.integer) or not 1 <= band <= dataset.count:
        raise InputError(f"band must be from 1 to {dataset.count}, not {band!r}")
    return int(band)


def _cells(
    source: Source, path: Path, how: dict[str, str], band: int, nodata: float | None
) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """A band's values, and where it has none."""
    # Asked for a mask, GDAL opens neighbouring files with any driver, so it is shown none.
    with _opened(source, path, how, alone=True) as dataset:
        if "complex" in dataset.dtypes[band - 1]:
            raise source.error("the cells are complex numbers, which cannot be costs")
        cells = dataset.read(band)
        masks = []
        if [flag.name for flag in dataset.mask_flag_enums[band - 1]] != ["all_valid"]:
            masks.append(dataset.read_masks(band) == 0)
        if nodata is not None and nodata != dataset.nodatavals[band - 1]:
            with np.errstate(over="ignore"):
                masks.append(cells == nodata)
    if os.path.isfile(mask_file := Path(f"{path}.msk")):
        with _opened(Source(mask_file), mask_file, {"driver": "GTiff"}, alone=True) as dataset:
            if dataset.shape != cells.shape:
                raise source.error(f"the mask {mask_file} has another size than the raster")
            masks.append(dataset.read(min(band, dataset.count)) == 0)
    if cells.dtype.kind == "f":
        masks.append(np.isnan(cells))
    for mask in masks[1:]:
        masks[0] |= mask
    return cells, masks[0] if masks and masks[0].any() else None


def _is_two_toned(cells: NDArray[Any]) -> bool:
    black = cells.size - np.count_nonzero(cells)
    return bool(cells.dtype == np.uint8 and 0 < black == np.count_nonzero(cells != cells.max()))


def _check_ascii_cells(source: Source) -> None:
    """GDAL reads a word as 0, which is free ground, and overlooks cells beyond the last row."""
    size: dict[str, int] = {}
    count = 0
    for number, line in source.lines():
        words = line.lower().replace(",", ".").replace("null", "nan").split()
        if not count and re.fullmatch(r"n(cols|rows)|[xy]ll\w+|cellsize|d[xy]|nodata\w*", words[0]):
            if words[0] in ("ncols", "nrows") and re.fullmatch(r"\d{1,18}", words[-1]):
                size[words[0]] = int(words[-1])
                if len(size) == 2:
                    source.check_shape(list(size.values()), MAX_PIXELS, number)
            words = words[1:]
        else:
            count += len(words)
        for word in words:
            try:
                float(word)
            except ValueError:
                raise source.error(f"{shown(word)} is not a number", number) from None
    if len(size) < 2:
        raise source.error("an Esri ASCII grid begins with the lines 'ncols N' and 'nrows N'")
    if count != math.prod(size.values()):
        raise source.error(f"there are {count:,} cells, not {size['nrows']} x {size['ncols']}")
