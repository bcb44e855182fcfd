"""Slow, obvious answers against which every fast path is held.

A map here is an adjacency dict {node: {neighbour: cost}}; `GridSpec.adjacency` builds one
straight from the rules in the manual.
"""

import heapq
import itertools
import math
from dataclasses import dataclass, field, replace

import numpy as np
import pytest

import leastway as lw


def dijkstra(adjacency, sources, initial=None):
    """The cost of every node that can be reached."""
    order = itertools.count()
    starts = zip(itertools.repeat(0.0) if initial is None else initial, sources, strict=False)
    heap = sorted(
        (cost, next(order), at) for cost, at in starts if at in adjacency and cost < math.inf
    )
    costs = {}
    while heap:
        cost, _, node = heapq.heappop(heap)
        if node not in costs:
            costs[node] = cost
            for neighbor, price in adjacency[node].items():
                heapq.heappush(heap, (cost + price, next(order), neighbor))
    return costs


def reversed_adjacency(adjacency):
    back = {node: {} for node in adjacency}
    for node, neighbors in adjacency.items():
        for neighbor, price in neighbors.items():
            back[neighbor][node] = price
    return back


def regions_of(adjacency):
    """For each node, the set of those that steps join it to, whichever way they lead."""
    regions = {node: frozenset([node]) for node in adjacency}
    for tail, heads in adjacency.items():
        for head in heads:
            if head not in regions[tail]:
                merged = regions[tail] | regions[head]
                regions.update(dict.fromkeys(merged, merged))
    return regions


def near(value):
    return pytest.approx(value, rel=1e-9, abs=0)


def walk(adjacency, path):
    """Check that each step is legal and that they add up to the path's cost."""
    nodes = list(path)
    assert nodes[0] in adjacency
    assert len(set(nodes)) == len(nodes), "the path visits a node twice"
    for a, b in itertools.pairwise(nodes):
        assert b in adjacency[a], f"no step leads from {a} to {b}"
    assert path.cost == near(sum(adjacency[a][b] for a, b in itertools.pairwise(nodes)))


def check_path(adjacency, path, start, goal):
    """Check that `path` is a cheapest one, or gives the right reason for being none."""
    best = dijkstra(adjacency, [start]).get(goal, math.inf)
    assert path.cost == near(best)
    if best == math.inf:
        on_wall = start not in adjacency or goal not in adjacency
        assert (path.status, len(path)) == ("blocked" if on_wall else "unreachable", 0)
    else:
        assert (path.status, path[0], path[-1]) == ("found", start, goal)
        walk(adjacency, path)


def tobler(slope):
    return 0.6 * np.exp(3.5 * abs(slope + 0.05))


def graph_adjacency(nodes, edges, directed=True):
    adjacency = {node: {} for node in nodes}
    for tail, head, weight in edges:
        for a, b in [(tail, head)] if directed else [(tail, head), (head, tail)]:
            if weight < adjacency[a].get(b, math.inf):
                adjacency[a][b] = weight
    return adjacency


# (row, column) steps out of a line that is not shifted, and out of one that is.
HEX_STEPS = {
    "r": (
        [(0, -1), (0, 1), (-1, -1), (-1, 0), (1, -1), (1, 0)],
        [(0, -1), (0, 1), (-1, 0), (-1, 1), (1, 0), (1, 1)],
    ),
    "q": (
        [(-1, 0), (1, 0), (-1, -1), (0, -1), (-1, 1), (0, 1)],
        [(-1, 0), (1, 0), (0, -1), (1, -1), (0, 1), (1, 1)],
    ),
}


@dataclass
class GridSpec:
    costs: np.ndarray
    options: dict = field(default_factory=dict)
    links: list = field(default_factory=list)
    blocked: frozenset = frozenset()  # of steps, one way each

    def build(self):
        kind = lw.HexGrid if "layout" in self.options else lw.Grid
        grid = kind(costs=self.costs, **self.options)
        if self.blocked:
            grid.block(*zip(*sorted(self.blocked), strict=True), both_ways=False)
        for link in self.links:
            grid.link(*link)
        return grid

    def without(self, cells):
        """With walls on these cells."""
        costs = self.costs.copy()
        for cell in cells:
            costs[cell] = math.inf
        return replace(self, costs=costs)

    def nodes(self):
        return list(np.ndindex(self.costs.shape))

    def adjacency(self):
        """Walls are left out."""
        free = [cell for cell in np.ndindex(self.costs.shape) if self.is_free(cell)]
        adjacency = {cell: {} for cell in free}
        for cell in free:
            for step in self.steps(cell):
                head = self.moved(cell, step)
                if self.is_free(head) and self.lets_pass(cell, step):
                    cost = float(self.costs[head])
                    if self.options.get("step_cost") == "mean":
                        cost = (cost + float(self.costs[cell])) / 2
                    factor = self.slope_factor(cell, step)
                    price = cost * self.length(cell, step) * factor
                    if factor < math.inf:
                        adjacency[cell][head] = min(price, adjacency[cell].get(head, math.inf))
        links = {}
        for a, b, cost, both_ways in self.links:
            links |= {(a, b): cost, (b, a): cost} if both_ways else {(a, b): cost}
        for (a, b), cost in links.items():
            if a in adjacency and b in adjacency and cost < adjacency[a].get(b, math.inf):
                adjacency[a][b] = cost
        return adjacency

    def is_free(self, cell):
        return self.is_inside(cell) and self.costs[cell] < math.inf

    def slope_factor(self, cell, step):
        if "elevation" not in self.options:
            return 1.0
        heights = self.options["elevation"]
        rise = float(heights[self.moved(cell, step)]) - float(heights[cell])
        slope = rise / self.length(cell, step)
        if not abs(slope) <= self.options.get("max_slope", math.inf):
            return math.inf
        return float(self.options.get("slope_cost", tobler)(slope))

    def is_inside(self, cell):
        return all(0 <= at < n for at, n in zip(cell, self.costs.shape, strict=True))

    def per_axis(self, name, default):
        value = self.options.get(name, default)
        return value if isinstance(value, tuple) else (value,) * self.costs.ndim

    def moved(self, cell, step):
        parts = zip(cell, step, self.costs.shape, self.per_axis("wrap", False), strict=True)
        return tuple((at + by) % n if wraps else at + by for at, by, n, wraps in parts)

    def is_shifted(self, cell):
        parity, lines = self.options["layout"].split("-")
        return cell[lines == "q"] % 2 == (parity == "odd")

    def steps(self, cell):
        if "layout" in self.options:
            return HEX_STEPS[self.options["layout"][-1]][self.is_shifted(cell)]
        most = 3 if self.options.get("diagonal") else 1
        steps = itertools.product((-1, 0, 1), repeat=len(cell))
        return [step for step in steps if 1 <= sum(map(abs, step)) <= most]

    def lets_pass(self, cell, step):
        """Whether the blocked steps and the corner rule allow a step between free cells."""
        if (cell, self.moved(cell, step)) in self.blocked:
            return False
        rule = self.options.get("corners", "avoid")
        if rule == "squeeze" or "layout" in self.options:
            return True
        axes = [axis for axis, by in enumerate(step) if by]
        ways = [
            [
                self.moved(cell, [by * (i in order[:n]) for i, by in enumerate(step)])
                for n in range(len(order) + 1)
            ]
            for order in itertools.permutations(axes)
        ]
        are_open = [
            all(map(self.is_free, way[1:-1])) and self.blocked.isdisjoint(itertools.pairwise(way))
            for way in ways
        ]
        return all(are_open) if rule == "avoid" else any(are_open)

    def neighbors(self, cell):
        """Walls among them."""
        heads = {self.moved(cell, step) for step in self.steps(cell)} - {cell}
        return sorted(filter(self.is_inside, heads))

    def length(self, cell, step):
        rows = cell[0], (cell[0] + step[0]) % len(self.costs)
        sizes = [
            (size[rows[0]] + size[rows[1]]) / 2 if isinstance(size, list) else size
            for size in self.per_axis("spacing", 1)
        ]
        if "layout" in self.options:
            return sizes[0]
        if all(step) and self.options.get("diagonal_cost"):
            return self.options["diagonal_cost"] * sizes[0]
        return math.hypot(*(by * size for by, size in zip(step, sizes, strict=True)))

    def straight_line(self, a, b):
        """The distance between two cell centres, the short way round."""
        sizes = [np.mean(size) for size in self.per_axis("spacing", 1)]
        points = np.array([a, b], float)
        if "layout" in self.options:
            along = int(self.options["layout"][-1] == "r")
            points[:, along] += [self.is_shifted(a) / 2, self.is_shifted(b) / 2]
            sizes[1 - along] *= 3**0.5 / 2
        gaps = abs(points[0] - points[1])
        around = np.where(self.per_axis("wrap", False), abs(self.costs.shape - gaps), np.inf)
        return math.hypot(*np.minimum(gaps, around) * sizes)
