"""Where a subcommand's results go, and how they are spelt in JSON and CSV."""

from __future__ import annotations

import csv
import json
import math
import os
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from leastway._checks import printable
from leastway._describe import world_of
from leastway._files import replacing
from leastway._roads.place import Place
from leastway.errors import FileError, InputError

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

KINDS = {
    ".txt": "text",
    ".json": "json",
    ".csv": "csv",
    ".geojson": "geojson",
    ".tif": "geotiff",
    ".tiff": "geotiff",
    ".npy": "npy",
}

_MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|(nov|dec)(ember)?)"
)
# What a spreadsheet would run as a formula, or turn into a truth value, a number or a date.
_NOT_KEPT = re.compile(
    r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20].*|[\t\r\n'].*|true|false"
    r"|\s*\(?[$\u20ac\u00a3]?[.,]?\d[\d\s./:%)-]*(e[+-]?\d+|[ap]m)?"
    rf"|\d+[ /-]?{_MONTH}([ /-]?\d+)?|{_MONTH}[ /-]?\d+",
    re.IGNORECASE | re.DOTALL,
)
_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")  # a spreadsheet keeps 15 digits


class Outputs:
    """Checks the files before any work, and replaces them only once all of them are ready.

    Attributes:
        kind: That of the main result, which goes to `file` if there is one, or else to stdout.
    """

    def __init__(self, file: str | None, kinds: Sequence[str], **switches: bool) -> None:
        asked = [kind for kind, is_on in switches.items() if is_on]
        if len(asked) > 1:
            raise InputError(f"give --{asked[0]} or --{asked[1]}, not both")
        self.file, self.kind = file, asked[0] if asked else "text"
        self._files: list[str] = []
        self._ready: dict[str, bytes] = {}
        if file is None:
            return
        suffixes = [suffix for suffix, kind in KINDS.items() if kind in kinds]
        suffix = self.expect("--output", file, None if asked else suffixes)
        if not asked:
            self.kind = KINDS[suffix]
        elif KINDS.get(suffix, "text") not in (self.kind, "text", self.kind.removeprefix("geo")):
            raise InputError(f"--{self.kind} does not fit the suffix of --output {file}")

    def expect(self, flag: str, file: str, suffixes: Sequence[str] | None) -> str:
        """Note a file that is to be written, and return its suffix."""
        suffix = check_target(flag, file, suffixes)
        if any(_is_same(file, other) for other in self._files):
            raise InputError(f"{flag} {file}: two results cannot go to one file")
        self._files.append(file)
        return suffix

    def spare(self, inputs: Iterable[Any]) -> None:
        for given in filter(None, inputs):
            for file in self._files:
                if _is_same(file, given):
                    raise InputError(f"{file} is an input, and will not be overwritten")

    def add(self, file: str, content: bytes) -> None:
        self._ready[file] = content

    def finish(
        self,
        summary: Sequence[str],
        writers: Mapping[str, Callable[[], Any]],
        is_worth_keeping: bool = True,
    ) -> None:
        """Write the files, and print the result or, if that went to a file, the summary.

        A writer gives text, bytes, or a function that replaces a file by itself.
        """
        saves = {}
        if self.file is not None and is_worth_keeping:
            content = writers[self.kind]()
            if isinstance(content, str):
                # Excel takes a CSV for UTF-8 only if it starts with a byte order mark.
                needs_mark = self.kind == "csv" and not content.isascii()
                content = content.encode("utf-8-sig" if needs_mark else "utf-8", "backslashreplace")
            if callable(content):
                saves[self.file] = content
            else:
                self.add(self.file, content)
        if self.file is None and self.kind != "text":
            printed = writers[self.kind]()
            if sys.stdout.isatty():  # a pipe or file gets the labels as they are
                printed = lines(printed.split("\n")[:-1])
        else:
            printed = writers["text"]() if self.file is None else lines(summary)
            printed += lines(f"wrote {file}" for file in [*self._ready, *saves])
        with ExitStack() as drafts:
            for file, content in self._ready.items():
                stream = drafts.enter_context(replacing(file))
                stream.write(content)
                stream.flush()  # a full disk shows here, before any file is replaced
            for file, save in saves.items():
                save(file)
        print(printed, end="")


def check_target(flag: str, file: str, suffixes: Sequence[str] | None) -> str:
    path = Path(os.path.expanduser(file))
    if os.path.isdir(path):
        raise FileError(f"{flag} {file}: this is a folder, not a file")
    if suffixes is not None and path.suffix.lower() not in suffixes:
        raise InputError(f"{flag} {file}: the name must end in {' or '.join(suffixes)}")
    if not os.path.isdir(path.parent):
        raise FileError(f"{flag} {file}: there is no folder {path.parent}")
    return path.suffix.lower()


def _is_same(one: Any, other: Any) -> bool:
    one, other = (os.path.realpath(os.path.expanduser(file)) for file in (one, other))
    both_exist = os.path.exists(one) and os.path.exists(other)
    return os.path.samefile(one, other) if both_exist else one == other


def lines(texts: Iterable[str]) -> str:
    """Text for a person to read."""
    return "".join(f"{printable(text)}\n" for text in texts)


def finite(value: Any) -> Any:
    """A number or nested lists of them, with None for infinity, which JSON lacks."""
    if isinstance(value, list):
        return list(map(finite, value))
    return value if value < math.inf else None


def as_json(value: Any) -> str:
    return json.dumps(value, allow_nan=False, default=str) + "\n"


def as_csv(header: Sequence[Any], rows: Iterable[Iterable[Any]]) -> str:
    """Labels in the rows must have passed through `kept_as_text`."""
    written: list[str] = []
    # The writer quotes a label with a carriage return only if its own lines end in one.
    writer = csv.writer(SimpleNamespace(write=written.append), lineterminator="\r\n")
    writer.writerow(header)
    writer.writerows(rows)
    return "".join(f"{row[:-2]}\n" for row in written)


def kept_as_text(label: Any) -> str:
    """The label, behind an apostrophe if a spreadsheet would run it or change it."""
    text = str(label)
    if _PLAIN_INTEGER.fullmatch(text):
        return text
    # Where the list separator is a semicolon or tab, what follows one starts a cell.
    guarded = re.sub(r"([;\t\r\n])(?=[\s\"]*[=+\-@])", r"\1'", text)
    return "'" + guarded if _NOT_KEPT.fullmatch(text) else guarded


def node_columns(map: Any, nodes: Any) -> dict[str, list[Any]]:
    """The CSV columns that say which nodes these are, and where. A `Place` has no label."""
    if hasattr(map, "shape"):
        axes = ("row", "col") if len(map.shape) == 2 else ("x", "y", "z")
        columns = dict(zip(axes, nodes.T.tolist(), strict=True))
    else:
        columns = {"node": ["" if isinstance(n, Place) else kept_as_text(n) for n in nodes]}
    if world := world_of(map):
        axes = ("lon", "lat") if world.geographic else ("x", "y", "z")
        columns.update(zip(axes, world.locate(nodes).round(9).T.tolist(), strict=False))
    return columns
