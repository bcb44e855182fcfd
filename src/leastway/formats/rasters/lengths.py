"""Finds a file that is cut short, where GDAL would make up zeros, which are free ground."""

import math
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from leastway.formats.source import Source

_NETCDF_SIZES = dict(enumerate((1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8), 1))  # by the type's number
_LONGEST_NAME, _MOST_DIMENSIONS, _MOST_ITEMS = 256, 1024, 2**20


def check_length(source: Source, dataset: Any) -> None:
    path, needed = source.path, 0
    cells = math.prod(dataset.shape) * dataset.count
    if dataset.driver == "ENVI":
        header = dataset.tags(ns="ENVI")
        if header.get("file_compression", "0") != "0":
            raise source.error("ENVI's own compression is not read; unpack the file first")
        start = int(text) if (text := header.get("header_offset", "")).isdecimal() else 0
        needed = start + cells * np.dtype(dataset.dtypes[0]).itemsize
    elif dataset.driver == "HFA" and (spill := path.with_suffix(".ige")).exists():
        bits = dataset.tags(1, ns="IMAGE_STRUCTURE").get("NBITS")
        blocks = zip(dataset.shape, dataset.block_shapes[0], strict=True)
        cells = math.prod(-(-extent // side) * side for extent, side in blocks) * dataset.count
        path, needed = spill, cells * int(bits or 8 * np.dtype(dataset.dtypes[0]).itemsize) // 8
    _require(source, path, needed)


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
