"""Looks into a GeoPackage with SQLite, before GDAL opens it."""

import sqlite3
from contextlib import AbstractContextManager, closing, suppress
from itertools import count
from pathlib import Path

from leastway.errors import FormatError, TooLargeError
from leastway.formats.source import Source, shown

# A view is a query, which may never end. It gets this many steps of SQLite's virtual machine, or
# VIEW_STEPS_A_BYTE for each byte of the file if that is more.
VIEW_STEPS, VIEW_STEPS_A_BYTE = 5_000_000, 10
_STEPS_A_CALL = 10_000


def content_kinds(path: Path) -> set[str]:
    """Such as "features" and "tiles". A file that cannot be read has none."""
    try:
        with _opened(path, "immutable=1") as database:
            is_table = "SELECT 1 FROM sqlite_master WHERE name = 'gpkg_contents' AND type = 'table'"
            if not database.execute(is_table).fetchone():
                return set()
            rows = database.execute("SELECT lower(data_type) FROM gpkg_contents")
            return {kind for (kind,) in rows}
    except (sqlite3.Error, UnicodeError):
        return set()


def check_views(source: Source, path: Path, layer: str | None = None) -> None:
    """Run the view called `layer`, if there is one, within the limits.

    With no layer, run what GDAL does to list the layers: the views that stand for the format's own
    tables, and the first row of each other view.
    """
    with _opened(path, "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1") as database:
        database.text_factory = bytes
        try:
            views = database.execute(
                "SELECT name FROM sqlite_master WHERE type = 'view'"
            ).fetchall()
        except (sqlite3.Error, UnicodeError):
            return  # GDAL will say what is wrong with the file
        for name in (name.decode(errors="replace") for (name,) in views):
            if name.lower().startswith("gpkg") if layer is None else name.lower() == layer.lower():
                _run_view(source, database, name)
            elif layer is None:
                with suppress(FormatError):  # a broken view matters only if it is the layer
                    _run_view(source, database, name, "LIMIT 1")


def _run_view(source: Source, database: sqlite3.Connection, name: str, clause: str = "") -> None:
    limit, steps = max(VIEW_STEPS, VIEW_STEPS_A_BYTE * source.size), count(step=_STEPS_A_CALL)
    database.set_progress_handler(lambda: next(steps) > limit, _STEPS_A_CALL)
    quoted = name.replace('"', '""')
    remedy, size = "export the layer as a table", 0
    try:
        for row in database.execute(f'SELECT * FROM "{quoted}" {clause}'):
            size += sum(len(value) for value in row if isinstance(value, bytes))
            source.check_unpacked(size, "a GeoPackage", remedy=remedy)
    except (sqlite3.Error, UnicodeError) as error:
        if next(steps) > limit:
            raise TooLargeError(
                f"the view {shown(name)} takes over {limit:,} steps of SQLite, the limit for a "
                f"GeoPackage of its size; {remedy}"
            ) from None
        raise source.error(f"the view {shown(name)} cannot be read: {error}; {remedy}") from None


def _opened(path: Path, mode: str) -> AbstractContextManager[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True))
