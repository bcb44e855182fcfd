"""One version of a grid: the rules of `GridSpec` on whole arrays, searched by SciPy.

That is quick enough to follow a grid of many blocks through its edits. test_models.py holds it
against `GridSpec` itself. `avoid` is always a frozenset of cells.
"""

import itertools
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from crossing.models.remembering import remembered
from oracle import GridSpec, tobler
from sight_oracle import walk_legs

LINK = -1  # in place of a heading


class Moves(NamedTuple):
    """Every step that the shape and the slopes allow, between flat cell numbers. `ways` has the
    cells along each of its ways round by straight steps, and `corners` those that it must enter."""

    tails: np.ndarray
    heads: np.ndarray
    headings: np.ndarray
    lengths: np.ndarray
    factors: np.ndarray
    ways: np.ndarray
    corners: np.ndarray


def moves_of(spec):
    shape, options = spec.costs.shape, spec.options
    cells, wraps, parts = np.argwhere(np.ones(shape)), spec.per_axis("wrap", False), []
    groups = [cells]
    if "layout" in options:
        is_shifted = spec.is_shifted(tuple(cells.T))
        groups = [group for group in (cells[is_shifted], cells[~is_shifted]) if len(group)]
    orders = list(itertools.permutations(range(len(shape))))
    taken = [[np.isin(orders[0], order[:n]) for n in range(len(shape) + 1)] for order in orders]
    for group in groups:
        for heading, step in enumerate(spec.steps(group[0].tolist())):
            starts = group[(wraps | ((group + step >= 0) & (group + step < shape))).all(axis=1)]
            ways = starts[:, None, None] + np.multiply(taken, step)
            ways = np.ravel_multi_index(np.moveaxis(ways, -1, 0), shape, "wrap")
            lengths = np.array([spec.length((row,), step) for row in range(shape[0])])
            corners = np.where(np.multiply(taken, step).any(axis=2), ways, ways[..., -1:])
            ends, headings = (ways[:, 0, 0], ways[:, 0, -1]), np.full(len(ways), heading)
            parts.append((*ends, headings, lengths[starts[:, 0]], ways, corners[..., 1:-1]))
    tails, heads, headings, lengths, *ways = map(np.concatenate, zip(*parts, strict=True))
    factors = np.ones(len(tails))
    if "elevation" in options:
        slopes = (options["elevation"].flat[heads] - options["elevation"].flat[tails]) / lengths
        is_gentle = abs(slopes) <= options.get("max_slope", math.inf)
        factors = np.where(is_gentle, options.get("slope_cost", tobler)(slopes), math.inf)
    columns = tails, heads, headings, lengths, factors, *ways
    return Moves(*(column[factors < math.inf] for column in columns))


def matrix_of(size, tails, heads, prices):
    """Of parallel arcs it keeps the cheapest."""
    keys = tails * size + heads
    order = keys.argsort(kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    tails, heads = np.divmod(keys[order][firsts], size)
    prices = np.minimum.reduceat(prices[order], firsts) if len(firsts) else prices
    first_out = tails.searchsorted(np.arange(size + 1))
    return csr_array((prices, heads.astype(np.intc), first_out.astype(np.intc)), (size, size))


@dataclass
class GridModel(GridSpec):
    moves: Moves = None

    is_placed, forbidden = True, ()

    @classmethod
    def of(cls, spec):
        return cls(spec.costs.astype(float), spec.options, spec.links, spec.blocked, moves_of(spec))

    def with_costs(self, costs):
        """A cell with no elevation stays a wall."""
        is_void = np.isnan(self.options.get("elevation", 0))
        return replace(self, costs=np.where(is_void, math.inf, costs))

    def plain(self, end):
        return end

    def numbers(self, cells):
        cells = np.array(list(cells), int).reshape(-1, self.costs.ndim)
        return np.ravel_multi_index(cells.T, self.costs.shape)

    @remembered
    def nodes(self):
        return super().nodes()

    @remembered
    def are_unblocked(self):
        """For each move, and for each of its ways round."""
        size, moves = self.costs.size, self.moves
        blocked = self.numbers(itertools.chain(*self.blocked)).reshape(-1, 2) @ [size, 1]
        on_ways = np.isin(moves.ways[..., :-1] * size + moves.ways[..., 1:], blocked)
        return ~np.isin(moves.tails * size + moves.heads, blocked), ~on_ways.any(axis=2)

    @remembered
    def arcs(self, avoid):
        """Their tails, heads, prices and headings. They leave avoided cells, but enter none."""
        costs, moves = self.costs.ravel(), self.moves
        is_open = costs < math.inf
        is_open[self.numbers(avoid)] = False
        is_legal, is_way = self.are_unblocked()
        is_legal = is_legal & (costs[moves.tails] < math.inf) & is_open[moves.heads]
        corners = self.options.get("corners", "avoid")
        if self.options.get("diagonal") and corners != "squeeze":
            is_way = is_way & is_open[moves.corners].all(axis=2)
            is_legal &= is_way.all(axis=1) if corners == "avoid" else is_way.any(axis=1)
        tails, heads, headings, lengths, factors = (column[is_legal] for column in moves[:-2])
        paid = costs[heads]
        if self.options.get("step_cost") == "mean":
            paid = (paid + costs[tails]) / 2
        links = {
            (a, b): cost
            for (a, b), cost in self.link_costs().items()
            if cost < math.inf and self.is_free(a) and self.is_free(b) and b not in avoid
        }
        return (
            np.append(tails, self.numbers(a for a, _ in links)),
            np.append(heads, self.numbers(b for _, b in links)),
            np.append(paid * lengths * factors, list(links.values())),
            np.append(headings, np.full(len(links), LINK)),
        )

    def link_costs(self):
        links = {}
        for a, b, cost, both_ways in self.links:
            links |= {(a, b): cost, (b, a): cost} if both_ways else {(a, b): cost}
        return links

    @remembered
    def matrix(self, avoid):
        return matrix_of(self.costs.size, *self.arcs(avoid)[:3])

    @remembered
    def turning_matrix(self, avoid, turn_cost):
        """Layer 0 has the cells with no heading, and layer h + 1 those entered with heading h."""
        size, (tails, heads, prices, headings) = self.costs.size, self.arcs(avoid)
        layers = size * np.arange(1, 3**self.costs.ndim)
        is_link, entered = headings == LINK, size * (headings + 1)
        headed = np.arange(size, layers[-1] + size)
        parts = [
            (tails, heads + entered, prices),
            (tails + entered, heads + entered, prices),
            (headed, headed % size, np.full(len(headed), turn_cost)),
            *((tails[is_link] + at, heads[is_link] + at, prices[is_link]) for at in layers),
        ]
        return matrix_of(layers[-1] + size, *map(np.concatenate, zip(*parts, strict=True)))

    def steps_from(self, cell, avoid=frozenset()):
        matrix, (tail,) = self.matrix(avoid), self.numbers([cell])
        row = slice(*matrix.indptr[tail : tail + 2])
        heads = map(self.nodes().__getitem__, matrix.indices[row])
        return dict(zip(heads, matrix.data[row].tolist(), strict=True))

    @remembered
    def adjacency(self):
        cells, arcs = self.nodes(), self.matrix(frozenset()).tocoo()
        adjacency = {cells[at]: {} for at in np.flatnonzero(self.costs < math.inf).tolist()}
        for tail, head, price in zip(*(a.tolist() for a in (*arcs.coords, arcs.data)), strict=True):
            adjacency[cells[tail]][cells[head]] = price
        return adjacency

    @remembered
    def costs_from(self, start, avoid, turn_cost=0):
        """In the order of `nodes`. The start is open to its own path."""
        if not self.is_free(start):
            return np.full(self.costs.size, math.inf)
        avoid -= {start}
        matrix = self.turning_matrix(avoid, turn_cost) if turn_cost else self.matrix(avoid)
        costs = dijkstra(matrix, indices=self.numbers([start])[0])
        return costs.reshape(-1, self.costs.size).min(axis=0)

    def least(self, start, goal, avoid=frozenset(), turn_cost=0):
        return self.costs_from(start, avoid, turn_cost).reshape(self.costs.shape).item(goal)

    def field(self, roots, backward, avoid, _):
        """A row for each root, and the cells that its columns stand for."""
        matrix = self.matrix(avoid)
        costs = dijkstra(matrix.T if backward else matrix, indices=self.numbers(roots))
        costs[[not self.is_free(root) for root in roots]] = math.inf
        return costs, self.nodes()

    def are_joined(self, a, b):
        """Whether steps would lead between them if none were one-way."""
        regions = connected_components(self.matrix(frozenset()), directed=False)[1]
        return len(set(regions[self.numbers([a, b])])) == 1

    def distances_to(self, goal):
        """`straight_line` from every cell."""
        sizes = np.array([np.mean(size) for size in self.per_axis("spacing", 1)])
        cells = np.argwhere(np.ones(self.costs.shape))
        points = cells.astype(float)
        if "layout" in self.options:
            along = int(self.options["layout"][-1] == "r")
            points[:, along] += self.is_shifted(tuple(cells.T)) / 2
            sizes[1 - along] *= 3**0.5 / 2
        gaps = abs(points - points[self.numbers([goal])])
        around = np.where(self.per_axis("wrap", False), abs(self.costs.shape - gaps), np.inf)
        return np.linalg.norm(np.minimum(gaps, around) * sizes, axis=1)

    def prices_of(self, path, avoid, stops=(), turn_cost=0, any_angle=False):
        """What the path may cost, after checking each step. A leg begins at each stop."""
        if any_angle:
            walk_legs(self.without(avoid), path)
            return [path.cost]
        assert self.is_free(path[0])
        tails, heads, prices, headings = self.arcs(avoid)
        numbers, totals = self.numbers(path), {LINK: 0.0}
        near_path = np.flatnonzero(np.isin(tails, numbers) & np.isin(heads, numbers))
        arcs = {}
        for arc in near_path.tolist():
            arcs.setdefault((tails[arc], heads[arc]), []).append((headings[arc], prices[arc]))
        for at, step in enumerate(itertools.pairwise(numbers.tolist())):
            assert step in arcs, f"no step leads from {path[at]} to {path[at + 1]}"
            before, totals = {LINK: min(totals.values())} if at in stops else totals, {}
            for (held, paid), (heading, price) in itertools.product(before.items(), arcs[step]):
                paid += price + turn_cost * (LINK not in (held, heading) and held != heading)
                heading = held if heading == LINK else heading
                totals[heading] = min(paid, totals.get(heading, math.inf))
        return [min(totals.values())]

    def has_rows_of_one_size(self):
        return not any(isinstance(size, list) for size in self.per_axis("spacing", 1))

    def has_straight_lines(self):
        """Whether it is a `Grid` that takes `any_angle`."""
        return (
            self.options.keys().isdisjoint(["layout", "elevation"])
            and not any(self.per_axis("wrap", False))
            and self.has_rows_of_one_size()
            and 1 <= (self.options.get("diagonal_cost") or 1) <= 2
        )
