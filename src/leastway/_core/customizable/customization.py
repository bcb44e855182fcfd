"""Gives the arcs of a completion their weights, and keeps those that a cheapest path needs.

These are the basic and the perfect customisation of Dibbelt, Strasser and Wagner, "Customizable
Contraction Hierarchies" (2016). Arc k has two sides: 2k is the way up it, and 2k + 1 the way down.
Each side has a weight, and a row of pieces that is read from the arc's tail to its head.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch
    from leastway._core.customizable.completion import Completion
    from leastway._core.customizable.pairs import (
        Halves,
        Pair,
        halves_of,
        if_below,
        lesser,
        load_pair,
        pair_of,
        plus,
        plus_halves,
        store_if_below,
        store_pair,
        swapped,
    )


class Customization:
    """One thread's workspace. Call `weigh`, `prune`, and then `write` for each side.

    If the weights make it `is_symmetric`, side 0 serves both ways.
    """

    def __init__(self, completion: Completion) -> None:
        self.completion = completion
        top = self.completion.top
        side = int(np.asarray(self.completion.depths)[top:].max(initial=0)) + 1
        self.weights = np.empty(2 * self.completion.arc_count)
        self.arc_to = np.empty(self.completion.height, np.intc)
        self.detours, self.between = np.empty(2 * side), np.empty(side * side)
        self.kept = np.empty((self.completion.size - top, 2), np.intc)
        self.is_symmetric = False

    def weigh(self, weights: NDArray[np.float64], watch: Watch) -> NDArray[np.intc]:
        """Give each arc the cost of the cheapest way between its ends through lower nodes, and
        return the pieces. Lower nodes win ties, which keeps free round trips out of those."""
        pieces = np.empty(4 * self.completion.arc_count, np.intc)
        self._take(weights, pieces)
        self._weigh_fringe(pieces)
        self._weigh_rest(pieces, watch)
        return np.asarray(pieces).reshape(-1, 2)

    def prune(self, watch: Watch) -> None:
        """Close each arc in the top that a way through another head matches.

        Lower down that would take longer than it could save in thousands of searches.
        """
        with cython.nogil:
            for node in range(self.completion.size - 1, self.completion.top - 1, -1):
                self._prune_arcs_of(node)
                if node & 15 == 0:
                    watch.poll()

    def write(self, side: int, arc_type: Any) -> tuple[NDArray[np.intc], NDArray[Any]]:
        """One side's arcs, as a search takes them. Those below the top stay even if closed."""
        top = self.completion.top
        first_out = np.array(self.completion.first_up[: self.completion.size + 1])
        first_out[top + 1 :] = first_out[top] + np.asarray(self.kept)[:, side].cumsum()
        arcs = np.empty(first_out[len(first_out) - 1] + 1, arc_type)
        self._copy_kept(side, arcs)
        return first_out, arcs[: len(arcs) - 1]

    def _take(self, given: NDArray[np.float64], pieces: NDArray[np.intc]) -> None:
        """Start from the graph's own arcs. Of parallel ones the cheapest counts."""
        weights, runs, slots = self.weights, self.completion.pieces, self.completion.slots
        with cython.nogil:
            for arc in range(runs.shape[0]):
                start, steps = runs[arc, 0], runs[arc, 1]
                pieces[4 * arc], pieces[4 * arc + 1] = start, steps
                pieces[4 * arc + 2], pieces[4 * arc + 3] = start, steps
                _set(weights, arc, pair_of(INF, INF))
            for arc in range(given.shape[0]):
                if slots[arc] >= 0:
                    weights[slots[arc]] = min(weights[slots[arc]], given[arc])
            self.is_symmetric = True
            for arc in range(runs.shape[0]):
                if weights[2 * arc] != weights[2 * arc + 1]:
                    self.is_symmetric = False
                    break

    def _weigh_fringe(self, pieces: NDArray[np.intc]) -> None:
        weights, bypasses = self.weights, self.completion.bypasses
        with cython.nogil:
            for at in range(bypasses.shape[0]):
                arc, across = bypasses[at, 0], bypasses[at, 1]
                weight = plus(swapped(_get(weights, arc)), _get(weights, arc + 1))
                if across < 0:
                    _set(weights, ~across, weight)
                else:
                    _offer(weights, pieces, across, weight, _halves(arc, arc + 1))

    def _weigh_rest(self, pieces: NDArray[np.intc], watch: Watch) -> None:
        """Try each lower triangle: down an arc into a node, and up a later one of that tail."""
        # As locals, these stay in registers. Attributes would be read again after every store.
        weights, arc_to, head_depths = self.weights, self.arc_to, self.completion.head_depths
        first_up, first_in = self.completion.first_up, self.completion.first_in
        inward = self.completion.inward
        with cython.nogil:
            for node in range(self.completion.fringe, self.completion.size):
                for arc in range(first_up[node], first_up[node + 1]):
                    arc_to[head_depths[arc]] = arc
                for at in range(first_in[node], first_in[node + 1]):
                    into = inward[at, 0]
                    to_middle, halves = swapped(_get(weights, into)), _halves(into, into)
                    for arc in range(into + 1, inward[at, 1]):
                        halves = plus_halves(halves, halves_of(0, 4, 0, 4))
                        weight = plus(to_middle, _get(weights, arc))
                        _offer(weights, pieces, arc_to[head_depths[arc]], weight, halves)
                if node & 63 == 0:
                    watch.poll()

    def _prune_arcs_of(self, node: int) -> None:
        """`between` is a triangular table by depth. It has the true costs between the node's heads,
        which are its ancestors, and gains those from the node to them.

        A tie closes only the arc to the higher head, so two arcs never close each other.
        """
        weights, head_depths = self.weights, self.completion.head_depths
        detours, between = self.detours, self.between
        first, end = self.completion.first_up[node], self.completion.first_up[node + 1]
        own_row, closed = _row(self.completion.depths[node]), pair_of(INF, INF)
        for arc in range(first, end):
            _set(detours, arc - first, closed)
        ups = downs = 0
        for arc in range(first, end):
            weight, row = _get(weights, arc), _row(head_depths[arc])
            by_lower, by_higher = _get(detours, arc - first), closed
            for other in range(arc + 1, end):
                across = _get(between, row + head_depths[other])
                by_higher = lesser(by_higher, plus(_get(weights, other), swapped(across)))
                detour = lesser(_get(detours, other - first), plus(weight, across))
                _set(detours, other - first, detour)
            _set(between, own_row + head_depths[arc], lesser(weight, lesser(by_lower, by_higher)))
            unmatched = if_below(weight, by_lower, weight, closed)
            _set(weights, arc, if_below(by_higher, weight, closed, unmatched))
            goes_up, goes_down = weights[2 * arc] < INF, weights[2 * arc + 1] < INF
            ups, downs = ups + goes_up, downs + goes_down
        self.kept[node - self.completion.top, 0] = ups
        self.kept[node - self.completion.top, 1] = downs

    def _copy_kept(self, side: int, arcs: NDArray[Any]) -> None:
        """Each is written and only then counted or not, so `arcs` needs room for one more."""
        weights, heads = self.weights, self.completion.heads
        count, below_top = 0, self.completion.first_up[self.completion.top]
        with cython.nogil:
            for arc in range(heads.shape[0]):
                weight = weights[2 * arc + side]
                arcs[count].weight, arcs[count].head = weight, heads[arc]
                arcs[count].piece = 2 * (2 * arc + side)
                if arc < below_top or weight < INF:
                    count += 1


def _get(pairs: NDArray[np.float64], at: int) -> Pair:
    return load_pair(cython.address(pairs[2 * at]))


def _set(pairs: NDArray[np.float64], at: int, pair: Pair) -> None:
    store_pair(cython.address(pairs[2 * at]), pair)


def _offer(
    weights: NDArray[np.float64], pieces: NDArray[np.intc], arc: int, weight: Pair, halves: Halves
) -> None:
    old = _get(weights, arc)
    _set(weights, arc, lesser(weight, old))
    store_if_below(weight, old, cython.address(pieces[4 * arc]), halves)


def _row(depth: int) -> int:
    return (depth * (depth - 1)) >> 1


def _halves(into: int, onward: int) -> Halves:
    """The pieces of both sides of a shortcut: back along the other side of one arc, then on."""
    return halves_of(4 * into + 3, 4 * onward, 4 * into + 1, 4 * onward + 2)
