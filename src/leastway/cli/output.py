"""Where a subcommand's results go, and the columns that say where a node is."""

from __future__ import annotations

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from leastway._checks import printable
from leastway._describe import world_of
from leastway._files import replacing
from leastway._files.spelling import as_csv as as_csv
from leastway._files.spelling import as_json as as_json
from leastway._files.spelling import cell_columns, encoded
from leastway._files.spelling import finite as finite
from leastway._files.spelling import kept_as_text as kept_as_text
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


class Outputs:
    """Checks the files before any work, and replaces them only once all of them are ready.

    Attributes:
        kind: The form of the main result, which goes to `file` if there is one, or else to stdout.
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

    def protect(self, inputs: Iterable[Any]) -> None:
        """Refuse to write to any of these files."""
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
                content = encoded(content, self.kind == "csv")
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


def node_columns(map: Any, nodes: Any) -> dict[str, list[Any]]:
    """The CSV columns that say which nodes these are, and where. A `Place` has no label."""
    if hasattr(map, "shape"):
        columns = cell_columns(nodes)
    else:
        columns = {"node": ["" if isinstance(n, Place) else kept_as_text(n) for n in nodes]}
    if world := world_of(map):
        axes = ("lon", "lat") if world.geographic else ("x", "y", "z")
        columns.update(zip(axes, world.locate(nodes).round(9).T.tolist(), strict=False))
    return columns
