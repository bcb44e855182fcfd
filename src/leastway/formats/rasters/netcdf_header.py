"""Checks the header of a classic NetCDF file. The NetCDF library crashes on some damaged ones."""

import math
from typing import BinaryIO

from leastway.formats.rasters.file_sizes import require_size
from leastway.formats.source import Source

_TYPE_SIZES = dict(enumerate((1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8), 1))  # by the type's number
_LONGEST_NAME, _MOST_DIMENSIONS, _MOST_ITEMS = 256, 1024, 2**20


def check_netcdf(source: Source) -> None:
    """Refuse a damaged header, or a file shorter than it states. Any other format passes."""
    with source.path.open("rb") as stream:
        try:
            needed = _end_of_data(stream, source.size) if stream.read(3) == b"CDF" else 0
        except (LookupError, ValueError):
            raise source.error("the NetCDF header is damaged or cut short") from None
    require_size(source, source.path, needed)


def _end_of_data(stream: BinaryIO, file_size: int) -> int:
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
            skip(_TYPE_SIZES[number(4)], file_size)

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
        size = _TYPE_SIZES[number(4)] * math.prod(filter(None, shape))
        number()  # the size again, unless it is large
        start = number(4 if version == 1 else 8)
        if all(shape):
            end = max(end, start + size)
        else:  # the dimension of the records has the extent 0
            first_record_end, record_size = max(first_record_end, start + size), record_size + size
    return max(end, first_record_end + (records - 1) * record_size if records else 0)
