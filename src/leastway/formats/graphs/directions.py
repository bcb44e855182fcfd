"""Builds a graph from a file's edges, whose columns may make them one-way, two-way or closed."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway.formats.source import Source, counted, listed, shown
from leastway.formats.tables import flags
from leastway.formats.tables.columns import obvious_weight
from leastway.formats.tables.table import plain
from leastway.graph import Graph

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BACK = ("reverse", "rev", "backward", "back")
# Other things differ by direction too, as lanes_backward does, and say nothing of a way back.
_MEASURE = "cost|weight|time|duration|length|dist|km|miles|minutes"
_MEANS_BACK = re.compile(
    rf"(reverse|backward|rcost)$|(?=.*(reverse(?!d)|backward|return)).*({_MEASURE})"
)


class Edges(ABC):
    """The ends of a file's edges, and the names of its other columns or attributes."""

    def __init__(self, source: Source, tails: Any, heads: Any, names: Sequence[str]) -> None:
        self.source, self.tails, self.heads, self.names = source, tails, heads, names

    @abstractmethod
    def cells(self, name: str) -> list[str]:
        """Each edge's value as text, which is empty if it has none."""

    @abstractmethod
    def numbers(self, names: Sequence[str]) -> NDArray[np.float64]:
        """A row for each edge, with a column for each name."""

    @abstractmethod
    def line_of(self, edge: int) -> int | None: ...

    def describe(self, edge: int) -> str:
        ends = self.tails[edge], self.heads[edge]
        tail, head = (shown(end.item() if isinstance(end, np.generic) else end) for end in ends)
        return f"from {tail} to {head}"

    def warn(self, concerned: NDArray[np.bool_], problem: str, advice: str) -> None:
        if concerned.any():
            first = int(concerned.argmax())
            count = f"{counted(int(concerned.sum()), 'edge')}, the first {self.describe(first)}"
            self.source.warn(f"{problem} ({count}); {advice}", self.line_of(first))

    def warn_of_unweighted(self, lacking: NDArray[np.bool_], weight: str) -> None:
        problem = f"an edge with no {shown(weight)} counts as 1"
        self.warn(lacking, problem, "give each edge one, or give weight=None")

    def check(self, weights: NDArray[np.float64]) -> None:
        for edge in np.flatnonzero(~(weights >= 0))[:1].tolist():
            problem = f"the weight is {weights[edge]:g} {self.describe(edge)}"
            raise self.source.error(f"{problem}, but weights must be 0 or more", self.line_of(edge))

    def graph(self, weight: str | None, directed: Any, default: bool = True, **rest: Any) -> Graph:
        """The graph by that weight, or by 1 for each edge. The way back along edge i is n + i.

        `directed` is the user's option, or None, and `default` is what the file says.
        """
        pairs = _priced_both_ways(self.names, weight)
        if weight in pairs.values():
            pairs = {}  # the user has asked for the costs of the ways back alone
        along, back = self._costs(weight, pairs)
        if back is None and (found := self._directions()):
            along, back, default = self._by_flags(along, *found, directed, default)
        is_closed = self._closed()
        tails, heads, weights = self.tails, self.heads, np.where(is_closed, np.inf, along)
        if back is not None:
            tails, heads = _joined(tails, heads), _joined(heads, tails)
            weights = np.concatenate([weights, np.where(is_closed, np.inf, back)])
        directed = default if directed is None else directed
        return Graph.from_arrays(tails, heads, weights, directed=directed, **rest)

    def _costs(self, weight: str | None, pairs: dict[str, str]) -> tuple[Any, Any]:
        """The weights along the edges, and against them if the file has such a column."""
        used = set(pairs.values())
        if left := [name for name in names_of_ways_back(self.names, weight) if name not in used]:
            self.source.warn(
                f"{listed(left)} is left out; the ways back are read from a pair of names such "
                "as cost and reverse_cost"
            )
        own = weight if weight in pairs else None
        weights = np.ones(len(self.tails))
        if weight is not None and own is None:
            self.check(weights := self.numbers([weight])[:, 0])
        if not pairs:
            return weights, None

        name = own or min(pairs, key=lambda name: plain(name) != "cost")
        costs = self.numbers([name, pairs[name]]).T
        for side in costs:
            self.check(np.abs(side))
        # As in pgRouting, a negative cost closes that direction.
        along, back = np.where((costs < 0) | (costs == np.inf), np.inf, costs if own else weights)
        return along, back

    def _directions(self) -> tuple[str, NDArray[Any]] | None:
        """The name that says which way each edge leads, and those ways."""
        found = None
        for name in self.names:
            if (meanings := flags.DIRECTIONS.get(plain(name))) is None:
                continue
            cells = self.cells(name)
            ways = {cell: meanings.get(flags.word(cell)) for cell in dict.fromkeys(cells)}
            filled = [cell for cell in ways if cell]
            if {"B"} <= set(filled) <= set(flags.AS_IN_SHAPEFILES):
                ways |= flags.AS_IN_SHAPEFILES
            is_known = any(ways[cell] for cell in filled)
            is_coded = plain(name).startswith("dir") and set(filled) <= {"-1", "0", "1", "2"}
            if not filled or (plain(name) in flags.VAGUE and not is_known and not is_coded):
                continue
            if plain(name) in flags.VAGUE and flags.BOTH not in ways.values():
                # "backward" may only describe a row whose ends are in the order of travel.
                ways |= {cell: None for cell in filled if ways[cell] == flags.AGAINST}
            if unknown := [cell for cell, way in ways.items() if way is None]:
                self.warn(
                    np.array([ways[cell] is None for cell in cells]),
                    f"{shown(name)} is left out, since {listed(unknown[:3])} is no clear direction",
                    "call it oneway, with the values yes, no or -1",
                )
                continue
            these = np.array([ways[cell] for cell in cells])
            found = found or (name, these)
            problem = f"{shown(name)} is left out, since it disagrees with {shown(found[0])}"
            self.warn(these != found[1], problem, "keep one of them")
        return found

    def _by_flags(
        self, weights: Any, name: str, ways: NDArray[Any], directed: Any, default: bool
    ) -> tuple[Any, Any, bool]:
        """The weights along and against the edges, and whether the graph is directed."""
        is_both = ways == flags.BOTH
        pairs = [(self.tails[edge], self.heads[edge]) for edge in np.flatnonzero(is_both).tolist()]
        if default and set(pairs) == {(head, tail) for tail, head in pairs}:
            is_both[:] = False  # each way has its own row already, as OSMnx saves them
        is_against = ways == flags.AGAINST
        if directed is not None or not default:
            as_given = default if directed is None else directed
            overruled = is_both | is_against if as_given else ways != flags.BOTH
            problem = f"{shown(name)} is overruled by directed={bool(as_given)}"
            self.warn(overruled, problem, "leave that out to follow it")
            return weights, None, default
        if is_both.all() or not (is_both | is_against).any():
            return weights, None, not is_both.any()
        back = np.where(is_both | is_against, weights, np.inf)
        return np.where(is_against, np.inf, weights), back, True

    def _closed(self) -> NDArray[np.bool_]:
        is_closed = np.zeros(len(self.tails), np.bool_)
        for name in self.names:
            closing = flags.CLOSING.get(plain(name))
            if not (values := closing or flags.MAYBE_CLOSING.get(plain(name))):
                continue
            words = np.array(list(map(flags.word, self.cells(name))), object)
            says_so = np.isin(words, values)
            if closing:
                is_closed |= says_so
                says_so = ~np.isin(words, (*flags.YES, *flags.NO, ""))
            problem = f"{shown(name)} may close some edges, but they are left open"
            self.warn(says_so, problem, "call it closed, with the values yes or no")
        return is_closed


def weight_among(source: Source, samples: Mapping[str, Sequence[str]]) -> str | None:
    """The obvious weight, which is not that of the ways back."""
    backs = set(_ways_back(samples).values())
    return obvious_weight(source, {name: samples[name] for name in samples if name not in backs})


def is_about_ways(name: str) -> bool:
    return plain(name) in flags.FLAGS or bool(_MEANS_BACK.match(plain(name)))


def names_of_ways_back(names: Collection[str], weight: str | None) -> list[str]:
    """The names, other than the weight's, that seem to price the ways back."""
    backs = set(_priced_both_ways(names, weight).values())
    return [n for n in names if n != weight and (n in backs or _MEANS_BACK.match(plain(n)))]


def _priced_both_ways(names: Collection[str], weight: str | None) -> dict[str, str]:
    pairs = _ways_back(names).items()
    return {
        name: back for name, back in pairs if name == weight or re.search(_MEASURE, plain(name))
    }


def _ways_back(names: Collection[str]) -> dict[str, str]:
    """For each name such as cost that has one, the name such as reverse_cost."""
    by_plain = {plain(name): name for name in names if plain(name)}
    pairs = {}
    for stem, name in by_plain.items():
        forms = [form for back in _BACK for form in (back + stem, stem + back)]
        forms += [stem.replace("forward", "backward")] * ("forward" in stem)
        for form in [*forms, "rcost"] if stem == "cost" else forms:
            if form in by_plain:
                pairs[name] = by_plain[form]
    return pairs


def _joined(first: Any, second: Any) -> Any:
    return first + second if isinstance(first, list) else np.concatenate([first, second])
