"""Reads maps from files. `catalog` lists the formats; each has a module with a `read` function."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from leastway.formats.catalog import FORMATS, Format
from leastway.formats.identify import identify
from leastway.formats.pipes import open_source
from leastway.formats.source import File, Source

if TYPE_CHECKING:
    from leastway.graph import Graph
    from leastway.grid import Grid
    from leastway.hexgrid import HexGrid

__all__ = ["FORMATS", "Format", "Marks", "format_of", "load", "read_marks"]


def load(file: File, *, format: str | None = None, **options: Any) -> Grid | HexGrid | Graph:
    """Read a map from a file, under the rules that are usual for its format.

    The suffix gives the format, unless `format` names one, such as "edges", or another suffix.
    The options are the keywords of `Grid`, `HexGrid` or `Graph`, which override the format's
    rules, and the format's own. docs/files.md lists both. The file "-" is standard input.
    """
    with _reading(file, format, options) as (source, chosen):
        chosen.check(options)
        options.pop("encoding", None)
        reader = import_module(f"{__name__}.{chosen.module}")
        with _with_friction(options) as options:
            return getattr(reader, chosen.function)(source, **options)


def format_of(file: File, *, format: str | None = None, **options: Any) -> Format:
    """The format in which `load` would read the file."""
    with _reading(file, format, options) as (_, chosen):
        return chosen


class Marks(NamedTuple):
    """The cells that a typed map marks with S, and with G or 9, in reading order."""

    starts: list[tuple[int, ...]]
    goals: list[tuple[int, ...]]


def read_marks(file: File, *, format: str | None = None, **options: Any) -> Marks:
    """The marks on the map that `load` reads with these arguments. Most formats have none."""
    with _reading(file, format, options) as (source, chosen):
        if not chosen.has_marks:
            return Marks([], [])
        return Marks(*import_module(f"{__name__}.{chosen.module}").marks(source, **options))


@contextmanager
def _with_friction(options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The options, with a `friction` file opened as a raster that has not been read yet."""
    with ExitStack() as stack:
        if isinstance(file := options.get("friction"), str | bytes | os.PathLike):
            options = options | {"friction": _friction(file, stack)}
        yield options


def _friction(file: Any, stack: ExitStack) -> Any:
    with _reading(file, None, {"values": "costs", "friction": None}) as (source, chosen):
        if "friction" not in chosen.options:
            raise source.error(f"friction must be a raster or a matrix, not a {chosen.name} file")
        reader = import_module(f"{__name__}.{chosen.module}")
        return stack.enter_context(reader.as_raster(source, None))


@contextmanager
def _reading(
    file: File, format: str | None, options: dict[str, Any]
) -> Iterator[tuple[Source, Format]]:
    source = open_source(file, options.get("encoding"))
    with source.named_in_errors():
        yield source, identify(source, format, options)
    source.release()
