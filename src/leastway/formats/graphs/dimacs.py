"""Graphs of the 9th DIMACS Challenge: arcs in a .gr file, and coordinates in the .co beside it."""

from __future__ import annotations

import codecs
import io
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._core.base.records import scan_records
from leastway.errors import MissingFileError, TooLargeError
from leastway.formats.graphs.common import check_weights, with_positions
from leastway.formats.source import Source, shown
from leastway.graph import Graph

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A header may declare this many nodes beyond those that its arcs could reach.
MAX_ISOLATED_NODES = 10_000_000
BLOCK = 4 << 20  # bytes scanned between chances to answer Ctrl-C


class _Records:
    """The lines of one file: comments, perhaps a problem line, then a letter and three numbers."""

    def __init__(self, source: Source, problem_form: str, record_form: str) -> None:
        self.source, self.record_form = source, record_form
        self.data = source.data.removeprefix(codecs.BOM_UTF8)
        if b"\r" in self.data:
            self.data = self.data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if not self.data.endswith(b"\n"):
            self.data += b"\n"
        self.start = 0  # the number of lines up to and including the problem line
        self.counts: list[int] = []
        for number, fields in islice(self._lines(), 1):
            if fields[0].lower() == b"p":
                text = b" ".join(fields).decode("latin-1")
                pattern = re.sub("[A-Z]+", r"(\\d{1,18})", problem_form)
                if not (match := re.fullmatch(pattern, text, re.IGNORECASE)):
                    raise source.error(f"expected {problem_form!r}, not {shown(text)}", number)
                self.start, self.counts = number, [int(count) for count in match.groups()]
        self.first, self.second, self.third = self._scan() or self._parse()
        if self.counts and self.counts[-1] != len(self.first):
            problem = f"{self.counts[-1]:,} lines are declared, but {len(self.first):,} follow"
            raise source.error(problem, self.start)

    def line_of(self, record: int) -> int:
        return next(islice(self._lines(), record, None))[0]

    def _lines(self) -> Iterator[tuple[int, list[bytes]]]:
        for number, line in enumerate(io.BytesIO(self.data), 1):
            fields = line.split()
            if number > self.start and fields and fields[0][:1] not in b"cC":
                yield number, fields

    def _scan(self) -> tuple[NDArray[Any], ...] | None:
        """The three columns, if the file keeps to the letter of the format."""
        data, stream = self.data, io.BytesIO(self.data)
        at = sum(map(len, islice(stream, self.start)))
        columns = np.empty((3, data.count(b"\n")), np.int64)
        count = 0
        while at < len(data) and count >= 0:
            end = data.find(b"\n", at + BLOCK) + 1 or len(data)
            count = scan_records(memoryview(data)[at:end], ord(self.record_form[0]), columns, count)
            at = end
        return tuple(columns[:, :count]) if count >= 0 else None

    def _parse(self) -> tuple[NDArray[Any], ...]:
        """The three columns line by line, which allows fractions and names a bad line."""
        letter = self.record_form[0].encode()
        types = (np.int64, np.int64 if letter == b"a" else np.float64, np.float64)
        columns: tuple[list[Any], ...] = ([], [], [])
        for number, fields in self._lines():
            try:
                if fields[0].lower() != letter:
                    raise ValueError
                for column, kind, field in zip(columns, types, fields[1:], strict=True):
                    column.append(kind(field.decode()))
            except (ValueError, OverflowError):
                text = shown(b" ".join(fields).decode("latin-1"))
                problem = f"expected {self.record_form!r}, not {text}"
                raise self.source.error(problem, number) from None
        return tuple(np.array(column, kind) for column, kind in zip(columns, types, strict=True))


def read(source: Source, **rules: Any) -> Graph:
    if source.suffix == ".co":
        if (arcs_file := _beside(source, ".gr")) is None:
            raise MissingFileError(f"{source.name}: these are coordinates, with no .gr beside them")
        return read(Source(arcs_file), **{"positions": source.path} | rules)

    arcs = _Records(source, "p sp NODES ARCS", "a TAIL HEAD WEIGHT")
    tails, heads, weights = arcs.first, arcs.second, arcs.third
    check_weights(source, weights, arcs.line_of)
    nodes = _declared_nodes(arcs) if arcs.counts else np.union1d(tails, heads)
    if not len(nodes):
        raise source.error("the file has no nodes")

    positions = rules.setdefault("positions", _beside(source, ".co"))
    if isinstance(positions, str | os.PathLike) and (file := Source(positions)).suffix == ".co":
        rules["positions"] = _coordinates(file, nodes, bool(rules.get("geographic")))
    elif positions is not None:
        rules = with_positions(rules, nodes.tolist())
    return Graph.from_arrays(tails, heads, weights, nodes=nodes, **rules)


def _declared_nodes(arcs: _Records) -> NDArray[np.int64]:
    count, tails, heads = arcs.counts[0], arcs.first, arcs.second
    if count > 2 * len(tails) + MAX_ISOLATED_NODES:
        raise TooLargeError(
            f"{arcs.source.place(arcs.start)}: {count:,} nodes for {len(tails):,} arcs is over "
            f"the limit of {MAX_ISOLATED_NODES:,} nodes without an arc"
        )
    # The format counts from 1, but some programs write it counting from 0.
    first = 0 if (tails == 0).any() or (heads == 0).any() else 1
    last = first + count - 1
    outside = (np.minimum(tails, heads) < first) | (np.maximum(tails, heads) > last)
    if outside.any():
        arc = int(outside.argmax())
        problem = f"the arc from {tails[arc]} to {heads[arc]} leaves the nodes {first} to {last}"
        raise arcs.source.error(problem, arcs.line_of(arc))
    return np.arange(first, last + 1)


def _beside(source: Source, suffix: str) -> Path | None:
    for ending in (suffix, suffix + ".gz", suffix.upper(), suffix.upper() + ".GZ"):
        if os.path.isfile(path := source.plain_path.with_name(source.plain_path.stem + ending)):
            return path
    return None


def _coordinates(source: Source, nodes: NDArray[np.int64], geographic: bool) -> NDArray[np.float64]:
    """The point of each of the sorted `nodes`."""
    records = _Records(source, "p aux sp co NODES", "v NODE X Y")
    points = np.stack([records.second, records.third], axis=1, dtype=np.float64)
    if not np.array_equal(records.first, nodes):
        if not (present := np.isin(nodes, records.first)).all():
            raise source.error(
                f"there are no coordinates for the node {nodes[present.argmin()]}; "
                "give positions=None to load the graph without any"
            )
        order = np.argsort(records.first, kind="stable")
        listed, points = records.first[order], points[order]
        moved = (listed[1:] == listed[:-1]) & (points[1:] != points[:-1]).any(axis=1)
        if moved.any():
            record = int(order[1:][moved].min())
            problem = f"the node {records.first[record]} already has other coordinates"
            raise source.error(problem, records.line_of(record))
        points = points[np.searchsorted(listed, nodes)]
    if geographic and np.abs(points).max() > 360:
        points /= 1e6  # the Challenge's road maps are in millionths of a degree
    return points
