"""Gives the arcs of a completion their weights, and keeps those that a cheapest path needs.

These are the basic and the perfect customisation of Dibbelt, Strasser and Wagner, "Customizable
Contraction Hierarchies" (2016). An arc has two sides: 0 is the way up it, and 1 the way down.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from numpy.typing import NDArray

    from leastway._core.base.machine import INF
    from leastway._core.base.watch import Watch
    from leastway._core.customizable.completion import Completion

MOST_DEPTH = 2048  # deeper nodes keep all their open arcs, which bounds the memory for `between`


class Customization:
    """One thread's workspace. Call `weigh`, `prune`, and then `write` for each of the `sides`.

    If both sides of every arc weigh the same, only side 0 is worked out.
    """

    def __init__(self, completion: Completion) -> None:
        self.completion = completion
        height = self.completion.height
        self.weights = np.empty((self.completion.arc_count, 2))
        self.best, self.halves = np.empty((height, 2)), np.empty((height, 2), np.longlong)
        self.detours = np.empty(height)
        self.between = np.empty((2, min(height, MOST_DEPTH), min(height, MOST_DEPTH)))
        self.kept = np.empty((2, self.completion.size - self.completion.fringe), np.intc)
        self.sides = 2

    def weigh(self, weights: NDArray[np.float64], watch: Watch) -> NDArray[np.intc]:
        """Give each arc the cost of the cheapest way between its ends through lower nodes.

        Returns the pieces: a row for each side of each arc, all read from tail to head.
        """
        with cython.nogil:
            self._take(weights)
        pieces = np.empty((self.sides * self.completion.arc_count, 2), np.intc)
        self.pieces = pieces
        with cython.nogil:
            if self.sides == 1:
                self._weigh(1, watch)
            else:
                self._weigh(2, watch)
        self.pieces = np.empty((0, 2), np.intc)
        return pieces

    def prune(self, watch: Watch) -> None:
        """Close each arc above the fringe that a way through another head matches."""
        with cython.nogil:
            for node in range(self.completion.size - 1, self.completion.fringe - 1, -1):
                for side in range(self.sides):
                    self.kept[side, node - self.completion.fringe] = self._prune(node, side)
                if node & 255 == 0:
                    watch.poll()

    def write(self, side: int, arc_type: Any) -> tuple[NDArray[np.intc], NDArray[Any]]:
        """One side's arcs, as a search takes them. Those of the fringe stay even if closed."""
        plan = self.completion
        first_out = np.empty(plan.size + 1, np.intc)
        with cython.nogil:
            for node in range(plan.fringe + 1):
                first_out[node] = plan.first_up[node]
            for node in range(plan.fringe, plan.size):
                first_out[node + 1] = first_out[node] + self.kept[side, node - plan.fringe]
        arcs = np.empty(first_out[plan.size] + 1, arc_type)
        self._copy_kept(side, arcs)
        return np.asarray(first_out), arcs[: first_out[plan.size]]

    def _copy_kept(self, side: int, arcs: NDArray[Any]) -> None:
        """Each is written and only then counted or not, so `arcs` needs room for one more."""
        count, fringe_arcs = 0, self.completion.first_up[self.completion.fringe]
        with cython.nogil:
            for arc in range(self.weights.shape[0]):
                weight = self.weights[arc, side]
                arcs[count].weight, arcs[count].head = weight, self.completion.heads[arc]
                arcs[count].piece = 2 * (self.sides * arc + side)
                stays = (weight < INF) | (arc < fringe_arcs)
                count += stays

    def _take(self, weights: NDArray[np.float64]) -> None:
        """Of parallel arcs the cheapest counts."""
        for arc in range(self.weights.shape[0]):
            self.weights[arc, 0] = self.weights[arc, 1] = INF
        for arc in range(weights.shape[0]):
            slot = self.completion.slots[arc]
            if slot >= 0:
                old = self.weights[slot >> 1, slot & 1]
                self.weights[slot >> 1, slot & 1] = min(old, weights[arc])
        self.sides = 1
        for arc in range(self.weights.shape[0]):
            if self.weights[arc, 0] != self.weights[arc, 1]:
                self.sides = 2
                break

    def _weigh(self, sides: int, watch: Watch) -> int:
        """`sides` is a constant where this is inlined, so the compiler makes a loop for each.

        Lower middles come first and win ties, which keeps free round trips out of the pieces.
        """
        for arc in range(self.weights.shape[0]):
            for side in range(sides):
                self.pieces[sides * arc + side, 0] = self.completion.pieces[arc, 0]
                self.pieces[sides * arc + side, 1] = self.completion.pieces[arc, 1]
        for at in range(self.completion.bypasses.shape[0]):
            arc, across = self.completion.bypasses[at, 0], self.completion.bypasses[at, 1]
            self._bypass(arc, across, 0, sides)
            if sides == 2:
                self._bypass(arc, across, 1, sides)
        for node in range(self.completion.fringe, self.completion.size):
            if self.completion.first_in[node] < self.completion.first_in[node + 1]:
                self._weigh_arcs_of(node, sides)
            if node & 255 == 0:
                watch.poll()
        return 0

    def _bypass(self, arc: int, across: int, side: int, sides: int) -> None:
        back = sides - 1 - side
        weight = self.weights[arc, back] + self.weights[arc + 1, side]
        if across < 0:
            self.weights[~across, side] = weight
        elif weight < self.weights[across, side]:
            self.weights[across, side] = weight
            self.pieces[sides * across + side, 0] = 2 * (sides * arc + back) + 1
            self.pieces[sides * across + side, 1] = 2 * (sides * (arc + 1) + side)

    def _weigh_arcs_of(self, node: int, sides: int) -> None:
        """Try each lower triangle: down an arc into the node, and up a later one of that tail."""
        first, end = self.completion.first_up[node], self.completion.first_up[node + 1]
        for arc in range(first, end):
            depth = self.completion.head_depths[arc]
            for side in range(sides):
                self.best[depth, side], self.halves[depth, side] = self.weights[arc, side], -1
        for at in range(self.completion.first_in[node], self.completion.first_in[node + 1]):
            into = self.completion.inward[at, 0]
            down, up = self.weights[into, sides - 1], self.weights[into, 0]
            for arc in range(into + 1, self.completion.inward[at, 1]):
                depth, halves = self.completion.head_depths[arc], (into << 32) + arc
                self._offer(depth, 0, down + self.weights[arc, 0], halves)
                if sides == 2:
                    self._offer(depth, 1, up + self.weights[arc, 1], halves)
        for arc in range(first, end):
            depth = self.completion.head_depths[arc]
            for side in range(sides):
                self.weights[arc, side], halves = self.best[depth, side], self.halves[depth, side]
                if halves >= 0:
                    row, back = sides * arc + side, sides - 1 - side
                    self.pieces[row, 0] = 2 * (sides * (halves >> 32) + back) + 1
                    self.pieces[row, 1] = 2 * (sides * (halves & 0x7FFFFFFF) + side)

    def _offer(self, depth: int, side: int, weight: float, halves: int) -> None:
        old, old_halves = self.best[depth, side], self.halves[depth, side]
        # A mask in place of a branch, which the processor could not predict.
        better = weight < old
        self.best[depth, side] = min(old, weight)
        self.halves[depth, side] = old_halves ^ ((old_halves ^ halves) & -better)

    def _prune(self, node: int, side: int) -> int:
        """Returns how many arcs stay. `between` has the true costs between the node's heads, by
        their depths, and gains those to and from the node.

        Only an arc that nothing has matched so far may close others, so of several that tie one
        always stays.
        """
        first, end = self.completion.first_up[node], self.completion.first_up[node + 1]
        own, back, kept = self.completion.depths[node], self.sides - 1 - side, 0
        if own >= self.between.shape[1]:
            for arc in range(first, end):
                stays = self.weights[arc, side] < INF
                kept += stays
            return kept
        for arc in range(first, end):
            self.detours[arc - first] = INF
        for by in range(first, end):
            weight, depth = self.weights[by, side], self.completion.head_depths[by]
            if weight < self.detours[by - first]:
                for arc in range(first, end):
                    onward = self.between[side, depth, self.completion.head_depths[arc]]
                    self.detours[arc - first] = min(self.detours[arc - first], weight + onward)
        self.between[side, own, own] = INF
        for arc in range(first, end):
            weight, detour = self.weights[arc, side], self.detours[arc - first]
            depth = self.completion.head_depths[arc]
            self.between[side, own, depth] = self.between[back, depth, own] = min(weight, detour)
            stays = weight < detour
            self.weights[arc, side] = weight if stays else INF
            kept += stays
        return kept
