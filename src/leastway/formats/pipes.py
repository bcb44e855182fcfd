"""Standard input and the shell's pipes, which can be read only once and have no suffix."""

import os
import re
import shutil
import sys
import tempfile
import weakref
from contextlib import nullcontext
from pathlib import Path

from leastway.errors import FileError, FormatError, TooLargeError
from leastway.formats.source import MAX_BYTES, File, Source

_STANDARD_INPUT = ("-", "/dev/stdin")
_DESCRIPTOR = re.compile(r"/(dev|proc/self)/fd/\d+")  # what a shell makes of <(command)
_PACKINGS = {"gzip": rb"\x1f\x8b\x08", "bzip2": rb"BZh[1-9]1AY&SY"}


def open_source(file: File, encoding: str | None = None) -> Source:
    """Open a file or pipe that the user named. For a file that another names, use `Source`."""
    if isinstance(file, Source):
        return file
    name = os.fspath(file) if isinstance(file, str | os.PathLike) else None
    if isinstance(name, str) and (name in _STANDARD_INPUT or _DESCRIPTOR.fullmatch(name)):
        return _Pipe(name, encoding)
    return Source(file, encoding)


class _Pipe(Source):
    """A copy on disk, since readers go back in a file and some libraries want its path."""

    is_pipe = True

    def __init__(self, name: str, encoding: str | None) -> None:
        is_standard = name in _STANDARD_INPUT
        title = "standard input" if is_standard else name
        if is_standard and sys.stdin is None:
            raise FileError(f"{title}: it is closed")
        try:
            folder = tempfile.mkdtemp(prefix="leastway-")
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            with (
                nullcontext(sys.stdin.buffer) if is_standard else open(name, "rb") as pipe,
                Path(folder, "map").open("wb") as copy,
            ):
                while piece := pipe.read(1 << 20):
                    if copy.tell() + copy.write(piece) > MAX_BYTES:
                        raise TooLargeError(
                            f"{title}: it is over the limit of {MAX_BYTES >> 30} GiB"
                        )
                size = copy.tell()
        except OSError as error:
            raise FileError(f"{title}: cannot be read: {error.strerror or error}") from None
        if not size:
            raise FormatError(f"{title}: it is empty")
        super().__init__(copy.name, encoding)
        self.name = title
        with self.path.open("rb") as stream:
            first = stream.read(10)
        self.packing = next((k for k, form in _PACKINGS.items() if re.match(form, first)), None)
        self.plain_path = Path("-")  # so files that it names are sought in the current folder
