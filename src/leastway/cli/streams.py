"""Standard output that reports any failed write, and standard error that ignores one."""

from __future__ import annotations

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from leastway.errors import FileError


class ReaderLeftError(Exception):
    """The program that read standard output has closed the pipe, as `head` does."""


class _Guarded(io.TextIOBase):
    """Flushes each write, so that a failure shows there and then. None is a closed stream."""

    def __init__(self, stream: TextIO | None, may_fail: bool) -> None:
        self._stream, self._may_fail = stream, may_fail

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return getattr(self._stream, "encoding", None) or "utf-8"

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def fileno(self) -> int:
        return super().fileno() if self._stream is None else self._stream.fileno()

    def write(self, text: str) -> int:
        try:
            if self._stream is None:
                raise OSError(errno.EBADF, "it is closed")
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            if self._may_fail:
                return len(text)
            if isinstance(error, BrokenPipeError):
                raise ReaderLeftError from None
            cause = error.strerror or error
            raise FileError(f"standard output cannot be written: {cause}") from None
        return len(text)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """A failure to write a message is ignored: there is nowhere left to report it."""
    with ExitStack() as stack:
        out, err = (stack.enter_context(_buffered(stream)) for stream in (sys.stdout, sys.stderr))
        stack.enter_context(redirect_stdout(_Guarded(out, may_fail=False)))
        stack.enter_context(redirect_stderr(_Guarded(err, may_fail=True)))
        yield


@contextmanager
def _buffered(stream: Any) -> Iterator[TextIO | None]:
    """The process's own streams are opened afresh. Unbuffered, they drop the rest of a short write
    in silence; buffered, they keep what failed, and fail again as Python exits."""
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="backslashreplace")  # for labels that a terminal lacks
    if stream is None or stream not in (sys.__stdout__, sys.__stderr__):
        yield stream
        return
    fresh = os.fdopen(stream.fileno(), "w", -1, stream.encoding, stream.errors, closefd=False)
    try:
        yield fresh
    finally:
        with suppress(OSError):  # only what a write has already failed on
            fresh.close()
