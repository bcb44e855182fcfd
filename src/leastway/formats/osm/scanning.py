"""All calls to pyosmium.

A Python call for each tag and node would cost several times the parsing. So osmium filters the
file and writes what is left as OPL, its format of one line for each object, to be read in bulk.
"""

from __future__ import annotations

import ctypes
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.errors import LeastwayError, missing_extra
from leastway.formats.copies import copy_to
from leastway.formats.osm.editing import deleted_objects
from leastway.formats.osm.pbf import check_pbf
from leastway.formats.source import Source
from leastway.formats.xmltree import MAX_TAG_BYTES, too_long

if TYPE_CHECKING:
    from numpy.typing import NDArray

try:
    import osmium
except ImportError:
    raise missing_extra("OpenStreetMap files need pyosmium", "osm") from None

_BATCH = 2000  # the most nodes that a way may have
_NOWHERE = 999.0  # the longitude of a node that the file lacks
_AS_NUMBERS = str.maketrans("nxy,", "    ")


@contextmanager
def scanning(source: Source, node_keys: tuple[str, ...]) -> Iterator[Scan]:
    with tempfile.TemporaryDirectory(prefix="leastway-", ignore_cleanup_errors=True) as folder:
        yield Scan(source, Path(folder), node_keys)


class Scan:
    """One pass over a file, which keeps every node's location and the objects that bear on routes.

    Attributes:
        deleted: The objects to pass over, each as its kind and id.
    """

    def __init__(self, source: Source, folder: Path, node_keys: tuple[str, ...]) -> None:
        self._source, self._folder = source, folder
        self._pool = osmium.io.ThreadPool()
        self._locations = osmium.NodeLocationsForWays(osmium.index.create_map("flex_mem"))
        self._locations.ignore_errors()
        self._locations.apply_nodes_to_ways = False  # a way may come before its nodes

        with source.open() as stream:
            first = stream.read(4096)
        is_pbf = first[4:15] == b"\n\tOSMHeader"
        if not is_pbf and b"<" not in first.lstrip()[:8]:
            raise source.error("this is not OpenStreetMap data, either as PBF or as XML")
        path = source.path.absolute()  # osmium would download a name that begins with "http:"
        if source.packing:
            path = copy_to(source.open(), folder / "unpacked")
        if is_pbf:
            check_pbf(source, path)
        else:
            _check_tags(source, path)
        self._file = osmium.io.File(path, "pbf" if is_pbf else "osm")

        with self._explained(), self._reader(self._file) as reader:
            if reader.header().has_multiple_object_versions:
                raise source.error("this holds the history of a map, or changes; load an extract")
            self._write(reader, "objects", self._locations, *_filters(node_keys))
        self.deleted = set() if is_pbf else deleted_objects(self._plain(path))

    def lines(self) -> Iterator[str]:
        """The roads and ferries, the nodes with any of `node_keys`, and the relations, as OPL."""
        with (self._folder / "objects").open(encoding="utf-8", errors="replace") as lines:
            yield from lines

    def locate(self, ids: NDArray[np.int64]) -> NDArray[np.float64]:
        """The longitude and latitude of each of these sorted nodes, or NaN if the file lacks it."""
        points = np.full((len(ids), 2), np.nan)
        unsigned = int(np.searchsorted(ids, 0))
        with self._explained():
            if unsigned:
                points[:unsigned] = self._locate_new(ids[:unsigned].tolist())
            if unsigned < len(ids):
                points[unsigned:] = self._locate_stored(ids[unsigned:])
        points[~(np.abs(points) <= (180, 90)).all(axis=1)] = np.nan
        return points

    def _locate_stored(self, ids: NDArray[np.int64]) -> NDArray[np.float64]:
        """Has osmium fill in the locations of made-up ways that list the nodes."""
        with (self._folder / "wanted").open("w", encoding="ascii", newline="\n") as wanted:
            for at in range(0, len(ids), _BATCH):
                wanted.write(f"w1 Nn{',n'.join(map(str, ids[at : at + _BATCH].tolist()))}\n")
        self._locations.apply_nodes_to_ways = True
        with self._reader(osmium.io.File(self._folder / "wanted", "opl")) as reader:
            self._write(reader, "located", self._locations)
        with (self._folder / "located").open(encoding="ascii") as lines:
            nodes = (line.partition(" N")[2].replace("xy", f"x{_NOWHERE}y0") for line in lines)
            rows = [np.fromstring(text.translate(_AS_NUMBERS), sep=" ") for text in nodes]
        return np.concatenate(rows).reshape(-1, 3)[:, 1:]

    def _locate_new(self, ids: list[int]) -> list[tuple[float, float]]:
        """Nodes that were drawn in an editor have negative ids, which osmium does not store."""
        points = dict.fromkeys(ids, (_NOWHERE, 0.0))
        nodes: Any = osmium.FileProcessor(self._file, osmium.osm.NODE, self._pool)
        for node in nodes:
            if node.id in points and node.location.valid():
                points[node.id] = node.lon, node.lat
        return list(points.values())

    def _plain(self, path: Path) -> Source:
        plain = Source(path) if self._source.packing else self._source
        plain.name = self._source.name
        return plain

    def _reader(self, file: osmium.io.File) -> osmium.io.Reader:
        return osmium.io.Reader(file, thread_pool=self._pool)

    def _write(self, reader: osmium.io.Reader, name: str, *handlers: Any) -> None:
        file = osmium.io.File(self._folder / name, "opl,add_metadata=false,locations_on_ways=true")
        writer = osmium.SimpleWriter(file, thread_pool=self._pool)
        now_and_then = osmium.filter.KeyFilter("barrier", "bridge", "junction", "type")
        try:
            osmium.apply(reader, *handlers, writer, now_and_then, _Interruptible())
        finally:
            try:
                writer.close()
            except Exception:
                # A writer that has failed throws from its destructor, which ends the process.
                ctypes.pythonapi.Py_IncRef(ctypes.py_object(writer))
                raise

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except LeastwayError:
            raise
        except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as error:
            problem = f"this cannot be read as OpenStreetMap data: {error}"
            if re.search("EOF|truncated|no element found|unclosed token", str(error)):
                problem += "; the file seems to be cut short"
            elif re.search("inside <member>|: center", str(error)):
                problem += "; end the Overpass query with `(._;>;); out;`"
            raise self._source.error(problem) from None


def _check_tags(source: Source, path: Path) -> None:
    """osmium, too, parses XML with expat, which takes quadratic time over one long tag."""
    with path.open("rb") as stream:
        while len(piece := stream.read(MAX_TAG_BYTES)) == MAX_TAG_BYTES:
            if b"<" not in piece:
                raise too_long(source)


class _Interruptible:
    """A handler that does nothing. Python notices Ctrl-C only when osmium calls back into it."""

    def node(self, _: object) -> None:
        pass

    way = relation = node


def _filters(node_keys: tuple[str, ...]) -> list[Any]:
    kinds = osmium.osm
    filters = [
        (osmium.filter.KeyFilter(*node_keys), kinds.NODE),
        (osmium.filter.KeyFilter("highway", "route", "railway"), kinds.WAY),
        (osmium.filter.KeyFilter("type"), kinds.RELATION),
        (osmium.filter.EntityFilter(kinds.NOTHING), kinds.CHANGESET),
    ]
    for each, kind in filters:
        each.enable_for(kind)
    return [each for each, _ in filters]
