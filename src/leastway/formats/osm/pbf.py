"""Checks the blocks of a PBF file before osmium reads it.

osmium unpacks any number of blocks, however well they are packed, and crashes on a string that
holds a zero byte. The file is a series of protocol buffers: a header and a blob for each block.
"""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from leastway.formats.source import Source

_LONGEST_HEADER, _LONGEST_BLOCK = 64 << 10, 32 << 20  # the format's own limits
# The numbers of the fields that are read.
_KIND, _BLOB_SIZE = 1, 3  # of a header
_RAW, _RAW_SIZE, _ZLIB = 1, 2, 3  # of a blob
_STRING_TABLE = 1  # of a block
_VARINT, _BYTES = 0, 2  # the types of a field
_FIXED_SIZES = {1: 8, 5: 4}  # of the other types
# A run of strings that are under 128 bytes long and hold no zero. A loop would be far slower.
_CLEAN_STRINGS = re.compile(
    b"(?:\n(?:%s))*+" % b"|".join(rb"\x%02x[^\0]{%d}" % (size, size) for size in range(128))
)


def check_pbf(source: Source, path: Path) -> None:
    """`path` is the source's own, or that of a copy without its gzip or bzip2."""
    try:
        sizes = (len(blob.get(_RAW, b"")) + blob.get(_RAW_SIZE, 0) for blob in _blobs(path))
        source.check_unpacked(sum(sizes), "a PBF file", remedy="convert it to XML")
        for blob in _blobs(path):
            for number, value in _fields(_block(blob)):
                if number == _STRING_TABLE and _has_zero_byte(value):
                    raise source.error("a tag or another text in it holds a zero byte")
    except (EOFError, LookupError, TypeError, zlib.error):
        raise source.error("a block of this PBF file is damaged or cut short") from None


def _blobs(path: Path) -> Iterator[dict[int, Any]]:
    """The fields of each blob that holds objects."""
    with path.open("rb") as stream:

        def message(size: int, longest: int) -> dict[int, Any]:
            if size > longest or len(content := stream.read(size)) < size:
                raise EOFError
            return dict(_fields(content))

        while start := stream.read(4):
            header = message(int.from_bytes(start), _LONGEST_HEADER)
            blob = message(header[_BLOB_SIZE], _LONGEST_BLOCK)
            if header[_KIND] != b"OSMHeader":
                yield blob


def _block(blob: dict[int, Any]) -> bytes:
    """The blob's content, or nothing if it is packed by a rarer method than zlib."""
    if _RAW in blob or _ZLIB not in blob:
        return blob.get(_RAW, b"")
    return zlib.decompressobj().decompress(blob[_ZLIB], min(blob[_RAW_SIZE], _LONGEST_BLOCK) + 1)


def _has_zero_byte(strings: bytes) -> bool:
    at = 0
    while (at := _CLEAN_STRINGS.match(strings, at).end()) < len(strings):  # type: ignore[union-attr]
        _, string, at = _field(strings, at)
        if b"\0" in string:
            return True
    return False


def _fields(message: bytes) -> Iterator[tuple[int, Any]]:
    at = 0
    while at < len(message):
        number, value, at = _field(message, at)
        yield number, value


def _field(message: bytes, at: int) -> tuple[int, Any, int]:
    """The number of the field that begins here, its integer or bytes, and where it ends."""
    key, at = _varint(message, at)
    number, kind = divmod(key, 8)
    if kind == _VARINT:
        return number, *_varint(message, at)
    size, at = _varint(message, at) if kind == _BYTES else (_FIXED_SIZES[kind], at)
    if at + size > len(message):
        raise EOFError
    return number, message[at : at + size], at + size


def _varint(message: bytes, start: int) -> tuple[int, int]:
    """An integer of seven bits to a byte, lowest first, and where it ends."""
    value = 0
    for place, byte in enumerate(message[start : start + 10]):
        value |= (byte & 127) << 7 * place
        if byte < 128:
            return value, start + place + 1
    raise EOFError
