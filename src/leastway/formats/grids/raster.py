"""Cost rasters in GeoTIFF and Esri ASCII, through rasterio."""

from __future__ import annotations

import math
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._geometry.cell_sizes import cell_sizes
from leastway._geometry.crs import read_crs
from leastway._geometry.transforms import read_transform
from leastway.errors import InputError
from leastway.formats.gdal import guarded_rasterio
from leastway.formats.source import MAX_PIXELS, Source, shown
from leastway.frame import Frame
from leastway.grid import Grid

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Nobody maps ground in cells of a centimetre or less, but that much of a degree is a kilometre.
SURELY_DEGREES = 0.01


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
    transform: Any = None,
    crs: Any = None,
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
        placed = transform is not None or not dataset.transform.is_identity
        transform = dataset.transform[:6] if transform is None else read_transform(transform)
        if crs is not None and not placed:
            raise InputError("crs needs world coordinates, which this file lacks; give transform=")
        advice = "give geographic=False" if crs is None else "is the crs given right?"
        crs, is_in_degrees = read_crs(dataset.crs if crs is None else crs)
        nodata = dataset.nodatavals[band - 1]
        scale, offset = dataset.scales[band - 1], dataset.offsets[band - 1]
    cells, missing = _cells(source, path, how, band, nodata)
    if (scale, offset) != (1, 0):
        cells = cells * np.float64(scale) + offset

    if not placed and values is None and legend is None and _is_two_toned(cells):
        raise source.error(
            "this looks like a picture, not a cost raster; give format='image', or values='costs'"
        )
    if geographic is not None:
        geographic = _checks.flag(geographic, "geographic")
    elif crs:
        geographic = is_in_degrees
    else:
        geographic = _looks_geographic(source, transform, cells.shape)
    frame = Frame(transform, crs, geographic)

    rules.setdefault("diagonal", True)
    rules.setdefault("step_cost", "mean")
    if "spacing" not in rules:
        try:
            rules["spacing"] = cell_sizes(frame, len(cells), advice)
        except InputError as error:
            raise source.error(str(error)) from None
    layer = cells if missing is None else np.ma.array(cells, mask=missing)
    if legend is not None:
        rules.update(tiles=layer, legend=legend)
    else:
        rules[meaning] = layer
    if rules["spacing"] is None:
        rules["spacing"] = 1.0  # an explicit None asks for a grid's default, not the raster's
    return Grid(**rules, transform=frame if placed else None)


@contextmanager
def _opened(source: Source, path: Path, how: dict[str, str], alone: bool) -> Iterator[Any]:
    """The dataset, by one named driver: others, such as VRT, fetch the URLs that a file holds."""
    kind = "a GeoTIFF" if how["driver"] == "GTiff" else "an Esri ASCII grid"
    with (
        guarded_rasterio(
            f"{source.name}: rasters need",
            lambda error: source.error(f"cannot be read as {kind}: {error}"),
            GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR" if alone else "FALSE",
            GDAL_CACHEMAX=64 << 20,  # each block is read once; more would only hold a second copy
        ) as rasterio,
        rasterio.open(path.absolute(), **how) as dataset,
    ):
        yield dataset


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


def _looks_geographic(source: Source, transform: Sequence[float], shape: Sequence[int]) -> bool:
    """Whether a raster that has no CRS, like most Esri ASCII files, is in degrees."""
    width, _, west, _, height, top = transform
    east, bottom = west + width * shape[1], top + height * shape[0]
    fits_the_globe = max(abs(top), abs(bottom)) <= 90.5 and -180.5 <= west < east <= 360.5
    starts_at_zero = west == 0 and min(abs(top), abs(bottom)) < 1e-9
    if not fits_the_globe or starts_at_zero:
        return False
    if width <= SURELY_DEGREES:
        return True
    if width < 1 or east - west == 360:
        raise source.error(
            f"there is no CRS, and cells of {width:g} could be degrees or a length; "
            "give geographic=True or geographic=False"
        )
    return False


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
