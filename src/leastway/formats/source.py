"""A file being read: its bytes and text, the limits on its size, and errors that name it."""

from __future__ import annotations

import bz2
import gzip
import io
import json
import math
import os
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from leastway._checks import counted as counted
from leastway._files import name_of
from leastway.errors import (
    FileError,
    FormatError,
    InputError,
    LeastwayError,
    MissingFileError,
    TooLargeError,
    warn,
)

File = str | os.PathLike[str]

MAX_CELLS = 2_000_000_000
# Compression lets a small image or raster stand for gigabytes, so these stop sooner.
MAX_PIXELS = 1_000_000_000
MAX_BYTES = 4 << 30
# A packed file may unpack to UNPACKED_BYTES, or to UNPACKED_RATIO times its size if that is more.
UNPACKED_BYTES = 128 << 20
UNPACKED_RATIO = 50
BEGINNING = 20_000  # characters
_PACKINGS = {".gz": "gzip", ".bz2": "bzip2"}


class _Unpacked(io.RawIOBase):
    """The content of a gzip or bzip2 file, up to the limit for its size."""

    def __init__(self, source: Source) -> None:
        self.source, self.size = source, 0
        is_gzip = source.packing == "gzip"
        self.stream = gzip.GzipFile(source.path) if is_gzip else bz2.BZ2File(source.path)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        packing = self.source.packing
        try:
            count = self.stream.readinto(buffer)
        except (OSError, EOFError, zlib.error) as error:
            raise self.source.error(f"this is not a whole {packing} file: {error}") from None
        self.size += count
        self.source.check_unpacked(self.size, f"a {packing} file")
        return count

    def close(self) -> None:
        self.stream.close()
        super().close()


class Source:
    """An input file, whose content is read on demand and then kept.

    Attributes:
        name: What messages call it.
        packing: "gzip" or "bzip2", by its suffix; or None.
        plain_path, suffix: Its path and lower-case suffix, without the .gz or .bz2.
    """

    is_pipe = False

    def __init__(self, file: File, encoding: str | None = None) -> None:
        self.path = Path(os.path.expanduser(name_of(file)))
        self.name = str(self.path)
        self.given_encoding, self.encoding = encoding, encoding or "utf-8"
        self.packing = _PACKINGS.get(self.path.suffix.lower())
        self.plain_path = self.path.with_suffix("") if self.packing else self.path
        self.suffix = self.plain_path.suffix.lower()
        if not os.path.exists(self.path):
            raise MissingFileError(f"{self.name}: there is no such file")
        if not self.path.is_file():
            kind = "a folder" if self.path.is_dir() else "a pipe or device"
            raise FileError(f"{self.name}: this is {kind}, not a file")
        self.size = self.path.stat().st_size
        self._warned: set[str] = set()
        self._is_checked = False
        if self.size == 0:
            raise self.error("the file is empty")

    def __fspath__(self) -> str:
        return str(self.path)

    def open(self) -> BinaryIO:
        """The content as a stream, unpacked if the name ends in .gz or .bz2."""
        if self.size > MAX_BYTES:
            raise TooLargeError(f"{self.name}: the file is over the limit of {MAX_BYTES >> 30} GiB")
        return io.BufferedReader(_Unpacked(self)) if self.packing else self.path.open("rb")

    def check_packing(self) -> None:
        """Unpack the file and keep nothing: a slow parser would take long to meet the limit."""
        if self.packing and not self._is_checked:
            with self.open() as stream:
                while stream.read(1 << 20):
                    pass
            self._is_checked = True

    @cached_property
    def data(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    @cached_property
    def text(self) -> str:
        """The whole content, with every line ended by a line feed alone."""
        data = self.data
        try:
            text = data.decode(self.encoding).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            raise self.error(
                f"this is not {self.encoding} text; save the file as UTF-8 or, for a table or "
                "text map, give its encoding, such as encoding='cp1252' or encoding='utf-16'",
                data.count(b"\n", 0, error.start) + 1,
            ) from None
        except (LookupError, TypeError):
            raise InputError(f"there is no text encoding {self.encoding!r}") from None
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self._check_beginning(text)
        return text

    def stream(self) -> Iterator[str]:
        """The lines of `text`, with their line feeds, without holding them all."""
        self.check_packing()
        count = 0
        try:
            with self.open() as content, io.TextIOWrapper(content, self.encoding) as lines:
                for count, line in enumerate(lines, 1):
                    yield line if count > 1 else line.removeprefix("\ufeff")
        except (UnicodeError, LookupError, TypeError):
            # Decoding the whole names the line at fault.
            yield from islice(io.StringIO(self.text), count, None)

    @cached_property
    def beginning(self) -> str:
        """Enough of the text to tell its format by."""
        lines, size = [], 0
        for line in self.stream():
            lines.append(line)
            if (size := size + len(line if size else line.lstrip())) >= BEGINNING:
                break
        self._check_beginning(text := "".join(lines))
        return text.lstrip()[:BEGINNING]

    def _check_beginning(self, text: str) -> None:
        if not text or text.isspace():
            raise self.error("the file is empty")
        if fence := re.match(r"\s*```", text):
            raise self.error("remove the code fence (```) around the content", self.line_at(fence))

    def release(self) -> None:
        """Let go of the content. It is read again if it is needed."""
        for name in ("data", "text", "document"):
            vars(self).pop(name, None)

    @staticmethod
    def line_at(match: re.Match[str]) -> int:
        """The number of the line on which a match in the text ends."""
        return match.string.count("\n", 0, match.end()) + 1

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, each with its number."""
        for number, line in enumerate(self.text.split("\n"), 1):
            if line and not line.isspace():
                yield number, line

    def json(self, **hooks: Any) -> Any:
        text = self.text
        try:
            return json.loads(text, **hooks)
        except json.JSONDecodeError as error:
            problem = f"this is not JSON: {error.msg}, near {shown(text[error.pos :][:20])}"
            if re.search(r",\s*[\]}]", text[max(0, error.pos - 80) : error.pos + 80]):
                problem += "; JSON allows no comma after the last item"
            raise self.error(problem, error.lineno) from None
        except RecursionError:
            raise self.error("the JSON is nested too deeply to be a map") from None
        except LeastwayError:
            raise
        except ValueError as error:
            raise self.error(f"this is not JSON: {error}") from None

    @cached_property
    def document(self) -> Any:
        """The content as JSON in which no key hides an earlier one."""

        def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            if len(content := dict(pairs)) < len(pairs):
                [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
                raise self.error(f"the key {shown(key)} is given twice in one object")
            return content

        return self.json(object_pairs_hook=without_repeats)

    def place(self, line: int | None = None) -> str:
        return self.name if line is None else f"{self.name}, line {line}"

    def error(self, problem: str, line: int | None = None) -> FormatError:
        return FormatError(f"{self.place(line)}: {problem}")

    def warn(self, problem: str, line: int | None = None) -> None:
        """Warn once, however often the file is read."""
        if (message := f"{self.place(line)}: {problem}") not in self._warned:
            self._warned.add(message)
            warn(message)

    def check_filling(self, filled: int, given: int, longest_line: int) -> None:
        """Refuse to fill short rows out to many times the cells that the file gives."""
        if filled > 10 * given + 1_000_000:
            raise self.error("the row is far longer than the rest", longest_line)

    def check_shape(
        self, shape: Sequence[int], limit: int = MAX_CELLS, line: int | None = None
    ) -> None:
        """Refuse a size that a header declares, before any memory is set aside for it."""
        size = " x ".join(map(str, shape))
        if min(shape) < 1:
            raise self.error(f"a map of {size} has no cells", line)
        if math.prod(shape) > limit:
            raise TooLargeError(f"{self.place(line)}: {size} is over the limit of {limit:,} cells")

    def check_unpacked(
        self, size: int, kind: str, ratio: int = UNPACKED_RATIO, remedy: str = "unpack it first"
    ) -> None:
        """Refuse to unpack to `size` bytes, if that is over the limit for a file of this size."""
        if size > (limit := min(max(UNPACKED_BYTES, ratio * self.size), MAX_BYTES)):
            raise TooLargeError(
                f"{self.name}: the file unpacks to more than {limit >> 20} MiB, the limit for "
                f"{kind} of its size; if you trust it, {remedy}"
            )

    def require_unpacked(self) -> None:
        """For the formats whose libraries open the file themselves."""
        if self.packing:
            raise self.error(
                f"this format is not read through {self.packing}; unpack the file first"
            )

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        """Put the file's name before errors from below, such as those of a map's constructor."""
        try:
            yield
        except LeastwayError as error:
            if not str(error).startswith(self.name):
                error.args = (f"{self.name}: {error}",)
            raise
        except MemoryError:
            raise TooLargeError(f"{self.name}: there is not enough memory for this map") from None
        except OSError as error:
            raise FileError(f"{self.name}: cannot be read: {error.strerror or error}") from None


def shown(value: object) -> str:
    """A value from a file, quoted and cut short for a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def listed(values: Sequence[object]) -> str:
    return ", ".join(map(shown, values[:30])) + (", ..." if len(values) > 30 else "")
