"""Random road networks, and a slow search of them that remembers the last few edges taken."""

import heapq
import itertools
import math
import warnings
from dataclasses import dataclass

import numpy as np
import pytest
import shapely
from hypothesis import strategies as st

import leastway as lw
from leastway._describe import furnished
from leastway._geometry.shapes import Shapes
from strategies import seeds


@dataclass
class Town:
    """Edge e is (tail, head, bends). Node n has the label 10n + 3."""

    points: list
    edges: list
    weights: np.ndarray
    tolls: np.ndarray
    directed: bool
    forbidden: list

    @property
    def labels(self):
        return [10 * node + 3 for node in range(len(self.points))]

    def graph(self):
        tails, heads = (10 * np.array([edge[end] for edge in self.edges]) + 3 for end in (0, 1))
        plain = lw.Graph.from_arrays(
            tails,
            heads,
            self.weights,
            directed=self.directed,
            nodes=self.labels,
            positions=self.points,
        )
        first = np.cumsum([0, *(len(edge[2]) for edge in self.edges)])
        bends = np.reshape([bend for edge in self.edges for bend in edge[2]], (-1, 2))
        data = {"toll": self.tolls.copy(), "length": self.lengths()}
        return furnished(
            plain, shapes=Shapes(first, bends), edge_data=data, forbidden=self.forbidden
        )

    def line(self, edge):
        tail, head, bends = self.edges[edge]
        return [self.points[tail], *bends, self.points[head]]

    def lengths(self):
        return np.array([shapely.LineString(self.line(e)).length for e in range(len(self.edges))])

    def plain(self, end):
        """A place at the end of its edge is that node."""
        if isinstance(end, lw.Place) and end.fraction in (0, 1):
            return 10 * self.edges[end.edge][int(end.fraction)] + 3
        return end

    def fraction(self, end, edge, side):
        """Where it lies on the edge, or None. A node must be at that side."""
        if not isinstance(end, lw.Place):
            return side if 10 * self.edges[edge][side] + 3 == end else None
        (tail, head, bends), theirs = self.edges[edge], self.edges[end.edge]
        if (tail, head, bends) == theirs:
            return end.fraction
        return 1 - end.fraction if (head, tail, bends[::-1]) == theirs else None

    def is_cut(self, edge, a, b, avoid):
        """Whether going from one fraction to the other passes an avoided place or ends on one."""
        cuts = (self.fraction(end, edge, 0) for end in avoid if isinstance(end, lw.Place))
        return any(cut is not None and (a < cut <= b or b <= cut < a) for cut in cuts)

    def parts(self, here, there, edge, avoid=()):
        """Each way to go between them along the edge, as two fractions."""
        for side in (0,) if self.directed else (0, 1):
            a, b = self.fraction(here, edge, side), self.fraction(there, edge, 1 - side)
            if a is None or b is None or self.weights[edge] == math.inf:
                continue
            if (a >= b if side else a <= b) and not self.is_cut(edge, a, b, avoid):
                yield a, b

    def breaks_rule(self, edges):
        return any(tuple(edges[-len(rule) :]) == rule for rule in self.forbidden)

    def cost(self, start, goal, avoid=()):
        start, goal, avoid = self.plain(start), self.plain(goal), list(map(self.plain, avoid))
        order, seen = itertools.count(), set()
        queue = [(0.0, 0, start, ())]
        while queue:
            cost, _, here, last = heapq.heappop(queue)
            if here == goal:
                return cost
            if (here, last) in seen:
                continue
            seen.add((here, last))
            for edge, (tail, head, _) in enumerate(self.edges):
                for there in {10 * tail + 3, 10 * head + 3, goal}:
                    if there in avoid or self.breaks_rule((*last, edge)):
                        continue
                    for a, b in self.parts(here, there, edge, avoid):
                        price = self.weights[edge] * abs(b - a)
                        heapq.heappush(
                            queue, (cost + price, next(order), there, (*last, edge)[-3:])
                        )
        return math.inf

    def walk(self, path, start=None, goal=None, avoid=(), stops=(), initial=0.0):
        """Checks each step, the cost, the totals and the line."""
        nodes, edges, avoid = path.nodes, path.edges, list(map(self.plain, avoid))
        assert len(edges) == len(nodes) - 1
        assert start is None or nodes[0] == self.plain(start)
        assert goal is None or nodes[-1] == self.plain(goal)
        assert not set(nodes[1:]) & set(avoid) - {nodes[0] if stops else None}
        shares, since = [], 0
        for at, edge in enumerate(edges):
            since = at if at in stops else since
            assert not self.breaks_rule(edges[since : at + 1])
            shares.append(
                min(abs(b - a) for a, b in self.parts(nodes[at], nodes[at + 1], edge, avoid))
            )
        assert path.cost == close(initial + self.weights[edges] @ shares)
        assert path.total("toll") == close(self.tolls[edges] @ shares)
        line = shapely.geometry.shape(path)
        assert line.length == close(self.lengths()[edges] @ shares) == path.total("length")
        for end in (0, -1):
            point = (
                nodes[end].point
                if isinstance(nodes[end], lw.Place)
                else self.points[nodes[end] // 10]
            )
            assert tuple(path.geometry[end]) == point


def close(value):
    return pytest.approx(value, rel=1e-9, abs=1e-9)


@st.composite
def towns(draw, most_nodes=7, has_ties=True):
    """With loops, parallel roads, two-way streets, closed edges and forbidden turns."""
    random, size = draw(seeds), draw(st.integers(2, most_nodes))
    directed, edges = draw(st.booleans()), []

    def spots(count):
        return list(map(tuple, random.uniform(0, 100, (count, 2)).tolist()))

    for _ in range(random.integers(size, 2 * size + 1)):
        tail, head = random.integers(size, size=2).tolist()
        bends = spots(random.integers(3) + 2 * (tail == head))
        edges.append((tail, head, bends))
        if random.random() < (0.7 if directed else 0.1):
            edges.append((head, tail, bends[::-1]))
    edges = [edges[at] for at in random.permutation(len(edges))]
    weights = random.uniform(1, 10, len(edges))
    if has_ties and draw(st.booleans()):
        weights = random.integers(0, 4, len(edges)).astype(float)
    weights[1:][random.random(len(edges) - 1) < 0.08] = np.inf

    forbidden = []
    for _ in range(draw(st.sampled_from([0, 2, 3 * size]))):
        rule = [int(random.integers(len(edges)))]
        at = edges[rule[0]][1]
        for _ in range(random.choice([1, 1, 1, 2, 3])):
            ways = [(e, edge[1]) for e, edge in enumerate(edges) if edge[0] == at]
            ways += [(e, edge[0]) for e, edge in enumerate(edges) if edge[1] == at and not directed]
            if ways:
                edge, at = ways[random.integers(len(ways))]
                rule.append(edge)
        forbidden += [tuple(rule)] * (len(rule) > 1)
    return Town(spots(size), edges, weights, random.uniform(-1, 5, len(edges)), directed, forbidden)


def some_ends(town, graph, random, count):
    """Nodes and places, with several places on one edge."""
    points = random.uniform(0, 100, (count, 2))
    points[1::2] = points[0] + random.uniform(-3, 3, points[1::2].shape)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* lies far from the graph")
        places = graph.snap(points)
    return [place if random.random() < 0.7 else int(random.choice(town.labels)) for place in places]
