"""The bytes of a `.lw` file: a JSON header, plain arrays and a checksum."""

import json
import math
import os
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastway._core.hierarchy.upward import ARC
from leastway._files import replacing
from leastway._saving import MAGIC
from leastway.errors import FormatError

VERSION = 6  # the newest
OPENING = struct.Struct("<8sII")  # the magic, the version and the header's length
CHECKSUM = struct.Struct("<I")
CHUNK = 1 << 19  # small enough to be summed while it is still in the cache
SUM_APART_FROM = 1 << 24  # bytes

TYPES: dict[str, np.dtype[Any]] = {
    **{name: np.dtype(name) for name in ("uint8", "uint16", "int32", "int64", "uint64")},
    **{name: np.dtype(name) for name in ("float32", "float64")},
    "arc": ARC,
}


def write_file(
    file: str | os.PathLike[str],
    facts: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]],
    version: int = VERSION,
) -> None:
    type_names = {dtype: name for name, dtype in TYPES.items()}
    listing = [[name, type_names[array.dtype], array.shape] for name, array in arrays.items()]
    header = json.dumps({"map": facts, "arrays": listing}, allow_nan=False).encode()
    with replacing(file) as stream:
        opening = OPENING.pack(MAGIC, version, len(header)) + header
        stream.write(opening)
        checksum = zlib.crc32(opening)
        for array in arrays.values():
            for chunk in _chunks(np.ascontiguousarray(array, array.dtype.newbyteorder("<"))):
                stream.write(chunk)
                checksum = zlib.crc32(chunk, checksum)
        stream.write(CHECKSUM.pack(checksum))


def read_file(path: Path) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The facts and the arrays. Only their checksum is vouched for, not their meaning."""
    with path.open("rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        opening = stream.read(OPENING.size)
        if not opening.startswith(MAGIC[: len(opening)]):
            raise FormatError("this is not a map that Leastway saved")
        _require_length(size, OPENING.size)
        _, version, header_length = OPENING.unpack(opening)
        if version > VERSION:
            raise FormatError(
                f"the file has format version {version}, and this Leastway reads only up to "
                f"version {VERSION}; upgrade Leastway"
            )
        _require_length(size, OPENING.size + header_length)
        header = stream.read(header_length)
        facts, listing = _parse_header(header)
        length = OPENING.size + header_length + CHECKSUM.size
        length += sum(dtype.itemsize * math.prod(shape) for _, dtype, shape in listing)
        _require_length(size, length)
        if size > length:
            raise damaged(f"it has {size:,} bytes, but should end after {length:,}")

        stored = [np.empty(shape, dtype.newbyteorder("<")) for _, dtype, shape in listing]
        chunks = [chunk for array in stored for chunk in _chunks(array)]
        checksum = _read_and_sum(stream, chunks, zlib.crc32(opening + header))
        if stream.read() != CHECKSUM.pack(checksum):
            raise damaged("its checksum does not match")
    return facts, {
        name: array.astype(dtype, copy=False).view(dtype)
        for (name, dtype, _), array in zip(listing, stored, strict=True)
    }


def _read_and_sum(stream: BufferedReader, chunks: list[memoryview], checksum: int) -> int:
    """Summing takes as long as reading, so for a large file another thread does it."""
    filled: SimpleQueue[memoryview | None] = SimpleQueue()

    def add_up() -> None:
        nonlocal checksum
        for chunk in iter(filled.get, None):
            checksum = zlib.crc32(chunk, checksum)

    adder = Thread(target=add_up, name="leastway")
    if sum(map(len, chunks)) >= SUM_APART_FROM:
        with suppress(RuntimeError):  # no thread can start, as when the program is ending
            adder.start()
    try:
        for chunk in chunks:
            stream.readinto(chunk)
            if adder.ident is None:
                checksum = zlib.crc32(chunk, checksum)
            else:
                filled.put(chunk)
    finally:
        filled.put(None)
    if adder.ident is not None:
        adder.join()
    return checksum


def damaged(problem: object) -> FormatError:
    return FormatError(f"the file is damaged: {problem}")


def _require_length(size: int, length: int) -> None:
    if size < length:
        raise FormatError(f"the file is cut short: it has {size:,} bytes of at least {length:,}")


def _parse_header(
    header: bytes,
) -> tuple[dict[str, Any], list[tuple[str, np.dtype[Any], list[int]]]]:
    try:
        content = json.loads(header)
        listing = [(str(name), TYPES[kind], list(shape)) for name, kind, shape in content["arrays"]]
        for _, _, shape in listing:
            if not 1 <= len(shape) <= 2 or any(type(n) is not int or n >> 40 for n in shape):
                raise ValueError
        return dict(content["map"]), listing
    except (ValueError, TypeError, KeyError, RecursionError):
        raise damaged("its header cannot be read") from None


def _chunks(array: NDArray[Any]) -> Iterator[memoryview]:
    content = array.reshape(-1).view(np.uint8).data
    return (content[at : at + CHUNK] for at in range(0, len(content), CHUNK))
