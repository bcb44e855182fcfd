"""Writes a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from leastway.errors import FileError, InputTypeError


def name_of(file: str | os.PathLike[str]) -> str:
    """The path that a user gave, as text."""
    try:
        return os.fsdecode(file)
    except TypeError:
        raise InputTypeError(f"file must be a path, not {type(file).__name__}") from None


@contextmanager
def replacing(file: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Write beside the file and then rename, so that a failure leaves any old file whole."""
    name = name_of(file)
    try:
        path = Path(os.path.realpath(os.path.expanduser(name)))
        if path.exists() and not path.is_file():
            raise OSError(f"this is {'a folder' if path.is_dir() else 'a pipe or device'}")
        draft = path.with_name(f".{os.urandom(8).hex()}.part")
        try:
            with draft.open("xb") as stream:
                if path.exists():
                    draft.chmod(path.stat().st_mode & 0o777)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()
    except FileError:
        raise  # from another file that is being written along with this one
    except OSError as error:
        raise FileError(f"{name}: cannot be written: {error.strerror or error}") from None
