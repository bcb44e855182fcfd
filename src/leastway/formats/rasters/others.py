"""The other rasters that GDAL reads, and any raster in a zip file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from leastway._rasters.keywords import grid_keywords
from leastway.errors import InputError
from leastway.formats.catalog import FORMATS
from leastway.formats.rasters import esri, geotiff, netcdf, text_grids
from leastway.formats.rasters.bands import raster_of
from leastway.formats.rasters.file_sizes import check_size
from leastway.formats.rasters.folders import chosen, rasters_in_zip, set_apart
from leastway.formats.rasters.names import RAW_SUFFIXES
from leastway.formats.rasters.netcdf_header import check_netcdf
from leastway.formats.rasters.opening import opened
from leastway.formats.source import Source
from leastway.grid import Grid

if TYPE_CHECKING:
    from leastway._rasters.raster import Raster

# None of these opens another dataset that a file names, as VRT, WMS, ERS and many more do.
_OF_HEIGHTS = ("SRTMHGT", "USGSDEM", "DTED", "BT")
_DRIVERS = (
    *_OF_HEIGHTS,
    *("GTiff", "HFA", "netCDF", "JP2OpenJPEG", "SAGA", "RST"),
    *("GSAG", "GSBG", "GS7BG", "RRASTER", "AIG", "XYZ"),
)
# These take any file at all for bare cells, if an .hdr of its name lies beside it.
_RAW_DRIVERS = ("EHdr", "ENVI")
_NOT_RAW = {".gri", *(suffix for entry in FORMATS.values() for suffix in entry.suffixes)}
_NOT_RAW -= set(RAW_SUFFIXES)
_HEADERS = {".sdat": ".sgrd", ".rst": ".rdc"} | dict.fromkeys(
    (".bil", ".bip", ".bsq", ".flt"), ".hdr"
)


def read(source: Source, **options: Any) -> Grid:
    with as_raster(source, options) as raster:
        return Grid(**grid_keywords(raster, options))


@contextmanager
def as_raster(given: Source, options: Mapping[str, Any] | None) -> Iterator[Raster]:
    layer, member = (options or {}).get("layer"), None
    with given.path.open("rb") as stream:
        is_zip = stream.read(4) == b"PK\3\4"
    if is_zip:
        names = rasters_in_zip(given)
        if len(names) == 1 and names[0].lower().endswith(".nc"):
            [member] = names  # and `layer` is one of its variables
        else:
            member, layer = chosen(given, names, layer, "rasters in the zip file"), None
    with ExitStack() as stack:
        source = stack.enter_context(set_apart(given, member))
        if source.suffix in FORMATS["geotiff"].suffixes and layer is None:
            yield stack.enter_context(geotiff.as_raster(source, options))
        elif _is_esri_ascii(source) and layer is None:
            yield stack.enter_context(esri.as_raster(source, options))
        else:
            # GDAL's own errors name no line.
            points = text_grids.count_points(source) if source.suffix == ".xyz" else None
            dataset = stack.enter_context(_dataset(source, layer))
            check_size(source, dataset)
            if dataset.driver == "XYZ":
                text_grids.check_count(source, points or text_grids.count_points(source), dataset)
            raster = raster_of(source, dataset, options)
            if _has(source, ".prj") and not dataset.crs and (options or {}).get("crs") is None:
                source.warn("its .prj cannot be read as a CRS, and is left out; give crs=")
            is_of_heights = dataset.driver in _OF_HEIGHTS or source.suffix == ".dem"
            has_meaning = options is None or options.get("values") or options.get("legend")
            if is_of_heights and not has_meaning:
                raise source.error(
                    "this format holds heights; give values='elevation' to price the slopes, or "
                    "values='costs' if each number is a cost"
                )
            is_placed_here = dataset.driver == "netCDF" and (options or {}).get("transform") is None
            in_degrees = is_placed_here and netcdf.is_in_degrees(source, dataset)
            yield raster._replace(geographic=in_degrees or None)


def _has(source: Source, suffix: str) -> bool:
    """Whether a raster that has been set apart came with such a side file."""
    return any(path.suffix.lower() == suffix for path in source.path.parent.iterdir())


def _is_esri_ascii(source: Source) -> bool:
    with source.path.open("rb") as stream:
        return source.suffix == ".asc" or stream.read(64).lstrip().lower().startswith(b"ncols")


def _name_for_gdal(source: Source) -> str | Path:
    """The path, made relative if the file is in Imagine's format.

    Such a file names those that hold its cells, and GDAL resolves any ".." in those names. From an
    absolute path that could lead to /vsicurl/, which opens a URL. From a relative one it cannot.
    """
    with source.path.open("rb") as stream:
        is_imagine = stream.read(4).upper() == b"EHFA"
    if is_imagine and not source.path.drive:
        folder = os.path.relpath(source.path.parent.resolve())
        return os.path.join(os.curdir, folder, source.path.name)
    return source.path


@contextmanager
def _dataset(source: Source, layer: Any) -> Iterator[Any]:
    header = _HEADERS.get(source.suffix)
    if header and not _has(source, header):
        raise source.error(f"its header, {source.path.stem}{header}, is not beside it")
    check_netcdf(source)
    drivers = _DRIVERS if source.suffix in _NOT_RAW else _DRIVERS + _RAW_DRIVERS
    with opened(source, _name_for_gdal(source), drivers, alone=False) as dataset:
        if dataset.driver == "netCDF":
            with netcdf.variable_of(source, dataset, layer) as variable:
                yield variable
        elif layer is None:
            yield dataset
        else:
            raise InputError("layer chooses in a NetCDF or zip file, and this is neither")
