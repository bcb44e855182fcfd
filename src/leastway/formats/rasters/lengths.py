"""Finds a file that is cut short, where GDAL would make up zeros, which are free ground, and one
that is not what the header beside it describes."""

import math
import re
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from leastway.formats.rasters.names import RAW_SUFFIXES
from leastway.formats.source import Source

_NETCDF_SIZES = dict(enumerate((1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8), 1))  # by the type's number
_LONGEST_NAME, _MOST_DIMENSIONS, _MOST_ITEMS = 256, 1024, 2**20
_BT_HEADER = 256


def check_length(source: Source, dataset: Any) -> None:
    """The drivers that are not named here report a short file themselves."""
    driver, cells = dataset.driver, math.prod(dataset.shape) * dataset.count
    if driver not in ("ENVI", "EHdr", "RRASTER", "RST", "BT", "HFA"):
        return
    stated = dataset.tags(1, ns="IMAGE_STRUCTURE").get("NBITS", "") if cells else ""
    is_packed = driver in ("EHdr", "HFA") and stated in list("1234567")
    kind = dataset.dtypes[0].replace("complex_int16", "int32") if cells else "uint8"
    bits = int(stated) if is_packed else 8 * np.dtype(kind).itemsize
    if driver == "HFA":
        if (spill := source.path.with_suffix(".ige")).exists() and cells:
            blocks = zip(dataset.shape, dataset.block_shapes[0], strict=True)
            cells = math.prod(-(-extent // side) * side for extent, side in blocks) * dataset.count
            _require(source, spill, cells * bits // 8)
        return
    needed = _start(source, dataset) + -(-cells * bits // 8)
    if driver in ("ENVI", "EHdr") and needed != source.size:
        problem = f"it has {source.size:,} bytes, but the .hdr beside it describes {needed:,}"
        if source.suffix not in RAW_SUFFIXES:
            raise source.error(
                f"{problem}; if it is in another format, make it a GeoTIFF with gdal_translate"
            )
        if needed < source.size and not is_packed:
            source.warn(f"{problem}; the rest is left out, so check that the header is its own")
    _require(source, _beside(source, ".gri") if driver == "RRASTER" else source.path, needed)


def _start(source: Source, dataset: Any) -> int:
    """The bytes before the first cell."""
    if dataset.driver == "ENVI":
        header = dataset.tags(ns="ENVI")
        if header.get("file_compression", "0") != "0":
            raise source.error("ENVI's own compression is not read; unpack the file first")
        return (
            int(text) if re.fullmatch(r"\d{1,18}", text := header.get("header_offset", "")) else 0
        )
    if dataset.driver == "EHdr":
        with _beside(source, ".hdr").open("rb") as stream:
            skips = re.findall(rb"(?im)^[ \t]*skipbytes[ \t]+(\d{1,18})", stream.read(1 << 20))
        return int(skips[-1]) if skips else 0
    return _BT_HEADER if dataset.driver == "BT" else 0


def _beside(source: Source, suffix: str) -> Path:
    wanted = source.path.with_suffix(suffix)
    alike = (path for path in wanted.parent.iterdir() if path.name.lower() == wanted.name.lower())
    return wanted if wanted.exists() else next(alike, wanted)


def check_netcdf(source: Source) -> None:
    """This comes before GDAL, since the NetCDF library crashes on some damaged classic headers."""
    with source.path.open("rb") as stream:
        try:
            needed = _end_of_netcdf(stream, source.size) if stream.read(3) == b"CDF" else 0
        except (LookupError, ValueError):
            raise source.error("the NetCDF header is damaged or cut short") from None
    _require(source, source.path, needed)


def _require(source: Source, path: Path, needed: int) -> None:
    if (size := path.stat().st_size) < needed:
        raise source.error(f"{path.name} is cut short: it has {size:,} bytes of {needed:,}")


def _end_of_netcdf(stream: BinaryIO, file_size: int) -> int:
    """Where the data end, by a classic file's header."""
    version = stream.read(1)[0]

    def number(size: int = 8 if version == 5 else 4, most: float = math.inf) -> int:
        if len(content := stream.read(size)) < size or (value := int.from_bytes(content)) > most:
            raise ValueError
        return value

    def skip(item_size: int = 1, most: int = _LONGEST_NAME) -> None:
        stream.seek(-(-number(most=most) * item_size // 4) * 4, 1)

    def items() -> range:
        number(4)  # the tag of the list
        return range(number(most=_MOST_ITEMS))

    def skip_attributes() -> None:
        for _ in items():
            skip()
            skip(_NETCDF_SIZES[number(4)], file_size)

    records, extents = number(), []
    for _ in items():
        skip()
        extents.append(number())
    skip_attributes()
    end = first_record_end = record_size = 0
    for _ in items():
        skip()
        shape = [extents[number()] for _ in range(number(most=_MOST_DIMENSIONS))]
        skip_attributes()
        size = _NETCDF_SIZES[number(4)] * math.prod(filter(None, shape))
        number()  # the size again, unless it is large
        start = number(4 if version == 1 else 8)
        if all(shape):
            end = max(end, start + size)
        else:  # the dimension of the records has the extent 0
            first_record_end, record_size = max(first_record_end, start + size), record_size + size
    return max(end, first_record_end + (records - 1) * record_size if records else 0)
