"""Straight legs worked out cell by cell, and the true shortest path among walls."""

import heapq
import itertools
import math
from dataclasses import replace

import numpy as np

from oracle import GridSpec, near


def crossed(a, b):
    """Each cell whose inside the line crosses, with the share of the line that lies in it."""
    spans = [abs(q - p) for p, q in zip(a, b, strict=True)]
    # Division rounds equal fractions to equal floats, so these times tie exactly when they should.
    times = {(2 * k + 1) / (2 * span) for span in spans for k in range(span)}
    return [
        (tuple(round(p + (q - p) * (t + u) / 2) for p, q in zip(a, b, strict=True)), u - t)
        for t, u in itertools.pairwise(sorted({0, 1, *times}))
    ]


def sees(spec, a, b):
    both_ways = frozenset(step for step in spec.blocked if step[::-1] in spec.blocked)
    return is_clear(replace(spec, blocked=both_ways), a, b)


def is_clear(spec, a, b):
    judge = spec if spec.options.get("diagonal") else GridSpec(spec.costs, blocked=spec.blocked)
    cells = [cell for cell, _ in crossed(a, b)]
    return all(map(spec.is_free, cells)) and all(
        judge.lets_pass(p, np.subtract(q, p).tolist()) for p, q in itertools.pairwise(cells)
    )


def leg_cost(spec, a, b):
    """Inf if neither a clear line nor a link joins the cells."""
    price = math.inf
    for tail, head, cost, both_ways in spec.links:
        if (a, b) == (tail, head) or (both_ways and (b, a) == (tail, head)):
            price = cost if spec.is_free(a) and spec.is_free(b) else math.inf
    if not is_clear(spec, a, b):
        return price
    cells, shares = map(list, zip(*crossed(a, b), strict=True))
    if spec.options.get("step_cost") != "mean":
        cells[0] = b
    sides = abs(np.subtract(a, b)) * spec.per_axis("spacing", 1)
    diagonal = spec.options.get("diagonal_cost") or math.sqrt(2)
    length = np.linalg.norm(sides, math.inf if diagonal == 1 else 1 / math.log2(diagonal))
    mean = sum(float(spec.costs[cell]) * share for cell, share in zip(cells, shares, strict=True))
    return min(price, length * mean)


def walk_legs(spec, path):
    """Check that no leg meets a wall, and that they add up to the path's cost."""
    assert spec.is_free(path[0])
    assert all(a != b for a, b in itertools.pairwise(path))
    total = sum(leg_cost(spec, a, b) for a, b in itertools.pairwise(path))
    assert total < math.inf
    assert path.cost == near(total)


def visibility_graph(spec):
    """Every leg between the centres of two free cells."""
    free = [cell for cell in np.ndindex(spec.costs.shape) if spec.is_free(cell)]
    legs = {a: {} for a in free}
    for a, b in itertools.combinations(free, 2):
        if sees(spec, a, b):
            legs[a][b] = legs[b][a] = math.dist(a, b)
    return legs


def lazy_theta_star(adjacency, sees, start, goal):
    """The length that Lazy Theta* finds on even ground (Nash, Koenig and Tovey 2010)."""
    g, parent, closed, heap = {start: 0.0}, {start: start}, set(), [(0.0, start)]
    while goal not in closed:
        cell = heapq.heappop(heap)[1]
        if cell in closed:
            continue
        if not sees(parent[cell], cell):
            ways = [
                (g[other] + math.dist(other, cell), other)
                for other in adjacency[cell]
                if other in closed
            ]
            g[cell], parent[cell] = min(ways)
        closed.add(cell)
        for other in adjacency[cell].keys() - closed:
            cost = g[parent[cell]] + math.dist(parent[cell], other)
            if cost < g.get(other, math.inf):
                g[other], parent[other] = cost, parent[cell]
                heapq.heappush(heap, (cost + math.dist(other, goal), other))
    return g[goal]
