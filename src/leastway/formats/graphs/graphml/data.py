"""GraphML's keys and data. Any attribute may prove to be the weight, so the numbers of each are
kept. Text is kept only for edges, packed, and their geometry as coordinates."""

from __future__ import annotations

import math
import re
from array import array
from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.polylines import Polylines
from leastway._names.values import column_of, commonest
from leastway.formats.source import Source, listed, shown
from leastway.formats.tables.table import SAMPLE_ROWS

if TYPE_CHECKING:
    from numpy.typing import NDArray

_QUANTITY = re.compile(r"[^\w#]{0,3}\d|[\w ]{1,20}[=:] ?\d")  # such as $5, 5 km or cost: 5


class _Column:
    """One key's values. Elements go by their index among those of their kind."""

    __slots__ = ("first_text", "indices", "numbers", "quantities", "sample", "texts")

    def __init__(self) -> None:
        self.indices, self.numbers = array("i"), array("d")
        self.sample: list[str] = []
        self.first_text: tuple[int, str] | None = None  # that is not a number
        self.quantities = 0
        self.texts = bytearray()  # each ended by a zero, which XML cannot hold


class Attributes:
    """The attributes of the nodes, of the edges or of the graph.

    Keys may share a name: NetworkX declares one for each type that an attribute's values have.
    An attribute with no <key> goes by the key that its data gives.
    """

    def __init__(self, source: Source, domain: str) -> None:
        self.source, self.domain = source, domain
        self.lines = array("q")  # of each element
        self.polylines = Polylines()
        self._keeps_text = domain == "edge"
        self._columns: defaultdict[str, _Column] = defaultdict(_Column)
        self._own_names: dict[str, str] = {}
        self._other_names: dict[str, str] = {}  # of keys that are declared for other elements
        self._defaults: dict[str, dict[str, None]] = {}

    def declare(self, key: dict[str, str], line: int) -> None:
        identifier, name = key.get("id", ""), _name_of(key)
        if not self._is_for_these(key):
            self._other_names[identifier] = name
            return
        if (former := self._own_names.get(identifier, name)) != name and self.domain != "graph":
            self.source.warn(
                f"the {self.domain} key {shown(identifier)} is declared "
                f"as {shown(former)} and as {shown(name)}, and the last counts; use two ids",
                line,
            )
        self._own_names[identifier] = name

    def set_default(self, key: dict[str, str], text: str) -> None:
        if self._is_for_these(key):
            self._defaults.setdefault(_name_of(key), {})[text] = None

    def add(self, key: str, index: int, text: str) -> None:
        column = self._columns[key]
        if len(column.sample) < SAMPLE_ROWS:
            column.sample.append(text)
        column.indices.append(index)
        if self._keeps_text:
            if self._own_names.get(key, key) != "geometry":
                column.texts += f"{text}\0".encode()
            elif text:
                self.polylines.add_wkt(index, text)
        if column.first_text is None:
            try:
                column.numbers.append(float(text))
                column.quantities += 1
                return
            except ValueError:
                column.first_text = index, text
        if _QUANTITY.match(text):
            column.quantities += 1

    def samples(self) -> dict[str, list[str]]:
        """Each attribute's first values, defaults included."""
        samples = {}
        for name, columns in self._by_name().items():
            texts = {i: text for c in columns for i, text in zip(c.indices, c.sample, strict=False)}
            if name in self._defaults:
                *_, default = self._defaults[name]
                first = range(min(len(self.lines), SAMPLE_ROWS))
                samples[name] = [texts.get(index, default) for index in first]
            else:
                samples[name] = [texts[index] for index in sorted(texts)[:SAMPLE_ROWS]]
        return samples

    def quantities(self) -> dict[str, int]:
        """How many of each attribute's values are numbers, with or without a unit."""
        return {name: sum(c.quantities for c in cs) for name, cs in self._by_name().items()}

    def given(self, name: str) -> NDArray[np.bool_]:
        """Which elements have a value for the attribute, if only its default."""
        given = np.full(len(self.lines), name in self._defaults)
        for column in self._by_name().get(name, ()):
            given[np.asarray(column.indices)] = True
        return given

    def numbers(self, name: str) -> NDArray[np.float64]:
        """The attribute of each element; NaN where it is not `given`."""
        columns = self._by_name()[name]
        if texts := [column.first_text for column in columns if column.first_text]:
            raise self._not_a_number(name, *min(texts))
        indices = np.concatenate([np.empty(0, np.intc), *(column.indices for column in columns)])
        own = np.concatenate([np.empty(0), *(column.numbers for column in columns)])
        numbers = np.full(len(self.lines), math.nan)
        lacks = np.bincount(indices, minlength=len(numbers)) == 0
        if name in self._defaults and lacks.any():
            numbers[:] = self._default(name, int(lacks.argmax()))
        numbers[indices] = own
        if len(clashes := indices[(numbers[indices] != own) & ~np.isnan(own)]):
            values = listed(own[indices == clashes[0]].tolist())
            problem = f"the {self.domain} has more than one {name!r}: {values}"
            raise self.source.error(problem, self.lines[clashes[0]])
        return numbers

    def columns(self) -> dict[str, NDArray[Any]]:
        """Each attribute but the geometry, as `edge_data` holds it."""
        size, columns = len(self.lines), {}
        by_name = self._by_name()
        by_name.pop("geometry", None)
        counts = {name: sum(len(c.indices) for c in keys) for name, keys in by_name.items()}
        kept, problem = commonest(counts, size)
        if problem:
            self.source.warn(problem)
        for name in kept:
            *_, default = self._defaults.get(name, [""])
            texts = np.empty(size, object)
            texts.fill(default)
            for column in by_name[name]:
                if column.texts:
                    own = column.texts.decode().split("\0")[:-1]
                    texts[np.asarray(column.indices)[: len(own)]] = np.array(own, object)
            # yEd's drawings are data with no text.
            if texts.any() and (typed := column_of(texts.tolist(), parse=True)) is not None:
                columns[name] = typed
        return columns

    def _default(self, name: str, index: int) -> float:
        numbers = set()
        for text in self._defaults[name]:
            try:
                numbers.add(float(text))
            except ValueError:
                raise self._not_a_number(name, index, text) from None
        if len(numbers) > 1:
            problem = f"the {self.domain} has no {name!r}, whose keys have different defaults"
            raise self.source.error(f"{problem}: {listed(sorted(numbers))}", self.lines[index])
        return numbers.pop()

    def _not_a_number(self, name: str, index: int, text: str) -> Exception:
        problem = f"the {self.domain}'s {name!r} is {shown(text)}, not a number"
        return self.source.error(problem, self.lines[index])

    def _is_for_these(self, key: dict[str, str]) -> bool:
        return key.get("for", "all").strip().lower() in (self.domain, "all")

    def _by_name(self) -> dict[str, list[_Column]]:
        names = self._other_names | self._own_names
        columns: dict[str, list[_Column]] = {name: [] for name in self._defaults if self.lines}
        for key, column in self._columns.items():
            columns.setdefault(names.get(key, key), []).append(column)
        return columns


def _name_of(key: dict[str, str]) -> str:
    return key.get("attr.name", key.get("id", ""))
