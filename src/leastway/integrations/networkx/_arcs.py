"""A NetworkX adjacency as arrays, in the order in which NetworkX would walk it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._checks import LARGEST_COST, brief
from leastway._core.search.in_order import OrderedSearch

if TYPE_CHECKING:
    from numpy.typing import NDArray

# These add up as doubles do, so long as whole numbers stay below LARGEST_WHOLE.
PLAIN_NUMBERS = frozenset({int, float, bool, np.float64, np.int64})
LARGEST_WHOLE = 2**53
_SAMPLED_ARCS = 100  # reading them takes a fraction of the time that NetworkX's dispatch does


class EditedError(NotImplementedError):
    """A weight is not what it was when it was read, though NetworkX's cache was not cleared."""


class Arcs:
    """The arcs out of node n lie at `first_out[n]` up to `first_out[n + 1]`."""

    def __init__(
        self, first_out: NDArray[np.intc], heads: NDArray[np.intc], weights: NDArray[np.float64]
    ) -> None:
        self.first_out, self.heads, self.weights = first_out, heads, weights
        self._idle: list[OrderedSearch] = []

    def reversed(self) -> Arcs:
        size = len(self.first_out) - 1
        tails = np.repeat(np.arange(size, dtype=np.intc), np.diff(self.first_out))
        order = np.argsort(self.heads)
        first_out = _starts(np.bincount(self.heads, minlength=size))
        return Arcs(first_out, tails[order], self.weights[order])

    @contextmanager
    def borrowed(self) -> Iterator[OrderedSearch]:
        """A workspace that no other thread, and no heuristic that searches too, is using."""
        try:
            search = self._idle.pop()
        except IndexError:
            search = OrderedSearch(self.first_out, self.heads, self.weights)
        try:
            yield search
        finally:
            self._idle.append(search)


class WeighedArcs(Arcs):
    """`given` has the weights in their own types, whose sums are NetworkX's lengths."""

    def __init__(
        self, adjacency: Mapping[Any, Any], numbers: dict[Any, int], weight: Any, is_multi: bool
    ) -> None:
        rows = [adjacency[label] for label in numbers]
        self._edges, self._weight, self._is_multi = edges_in(rows), weight, is_multi
        weights, self.given = read_weights(self._edges, weight, is_multi)
        heads = np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), np.intc)
        super().__init__(_starts(np.fromiter(map(len, rows), np.intc)), heads, weights)
        count = len(weights)
        self._sample = np.linspace(0, count - 1, min(count, _SAMPLED_ARCS)).round().astype(np.intc)

    def confirmed(self, arcs: NDArray[np.intc]) -> list[Any]:
        """The weights of these arcs. Raises EditedError if the graph now has others."""
        given = self.given[arcs].tolist()
        now = _values(self._edges[arcs].tolist(), self._weight, self._is_multi)
        if not set(map(type, now)) <= PLAIN_NUMBERS or now != given:
            raise EditedError(f"the weights {brief(self._weight)} changed during the search")
        return given

    def confirm_sample(self) -> None:
        """Reading every weight again would take longer than the search."""
        self.confirmed(self._sample)


def edges_in(rows: Iterable[Any]) -> NDArray[Any]:
    """The graph's own dict for each arc: of attributes, or on a multigraph of keys."""
    return np.fromiter(chain.from_iterable(row.values() for row in rows), object)


def read_weights(
    edges: NDArray[Any], weight: Any, is_multi: bool
) -> tuple[NDArray[np.float64], NDArray[Any]]:
    """Each arc's weight as a double, and as it was given.

    Raises NotImplementedError for weights that doubles would add or order differently.
    """
    values = _values(edges.tolist(), weight, is_multi)
    kinds = set(map(type, values))
    doubles = _as_doubles(values, kinds, weight)
    if kinds == {float}:
        return doubles, doubles
    return doubles, np.array(values, np.int64 if kinds == {int} else object)


def _values(edges: list[Any], weight: Any, is_multi: bool) -> list[Any]:
    try:
        if is_multi:
            return [min([data.get(weight, 1) for data in keys.values()]) for keys in edges]
        return [data.get(weight, 1) for data in edges]
    except TypeError:
        raise NotImplementedError(f"the weights {brief(weight)} are not all numbers") from None


def _as_doubles(values: list[Any], kinds: set[type], weight: Any) -> NDArray[np.float64]:
    if odd := kinds - PLAIN_NUMBERS:
        names = ", ".join(sorted(kind.__name__ for kind in odd))
        raise NotImplementedError(f"the weights {brief(weight)} hold values of type {names}")
    too_large = NotImplementedError(f"the weights {brief(weight)} are too large to add exactly")
    try:
        weights = np.array(values, np.float64)
    except OverflowError:
        raise too_large from None
    if not ((weights >= 0) & (weights < np.inf)).all():
        raise NotImplementedError(f"a weight {brief(weight)} is negative, infinite or NaN")
    if weights.max(initial=0) > LARGEST_COST:
        raise too_large
    # Half, because a two-way search adds two lengths.
    if kinds - {float, np.float64} and weights.sum() >= LARGEST_WHOLE / 2:
        raise too_large
    return weights


def _starts(counts: NDArray[Any]) -> NDArray[np.intc]:
    return np.concatenate(([0], counts.cumsum())).astype(np.intc)
