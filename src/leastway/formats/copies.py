"""Copies a file, or members of a zip file, into a folder of our own for a library to read."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from leastway.formats.source import UNPACKED_RATIO, Source, shown


def safe_name(name: str) -> str:
    """Without the characters that GDAL takes for a folder, an archive or a URL."""
    return re.sub(r"[^\w .,()+-]", "_", name)


def copy_to(stream: IO[bytes], path: Path) -> Path:
    """Write the stream to a new file, and close it."""
    with stream, path.open("xb") as copy:
        shutil.copyfileobj(stream, copy, 1 << 20)
    return path


def member_path(name: str) -> PurePosixPath:
    """Zip files that were made on Windows may have backslashes."""
    return PurePosixPath(name.replace("\\", "/"))


@contextmanager
def opened_zip(source: Source) -> Iterator[zipfile.ZipFile]:
    source.require_unpacked()
    try:
        with zipfile.ZipFile(source.path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise source.error(f"cannot be read as a zip file: {error}") from None


def unzip(
    source: Source,
    archive: zipfile.ZipFile,
    members: Mapping[zipfile.ZipInfo, Path],
    ratio: int = UNPACKED_RATIO,
) -> None:
    """Write each member to its path, unless together they are over the limit for `ratio`."""
    source.check_unpacked(sum(member.file_size for member in members), "a zip file", ratio)
    for member, path in members.items():
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # With the others, zipfile unpacks a whole block before it looks at the stated size.
            name = member_path(member.filename).name
            raise source.error(f"{shown(name)} is not packed by deflate; unpack it first")
        if path.exists():
            raise source.error(f"two files in it would be {shown(path.name)}; unpack it first")
        copy_to(archive.open(member), path)
