"""One version of a graph: a `Town` that searches once for all goals, and may have lost nodes.

test_models.py holds it against `Town.cost`. `avoid` is always a frozenset of plain ends.
"""

import heapq
import itertools
import math
from dataclasses import dataclass, replace

import numpy as np
import shapely

import leastway as lw
from crossing.models.remembering import remembered
from leastway._describe import furnished
from leastway._geometry.shapes import Shapes
from oracle import graph_adjacency, regions_of
from road_oracle import Town, close


@dataclass
class RoadModel(Town):
    is_placed: bool = True  # whether the graph has positions
    is_geographic: bool = False
    dropped: frozenset = frozenset()  # labels

    def build(self):
        tails, heads = zip(*map(self.ends_of, range(len(self.edges))), strict=True)
        options, shapes = {"directed": self.directed, "nodes": self.labels}, None
        if self.is_placed:
            options |= {"positions": self.points, "geographic": self.is_geographic}
            first = np.cumsum([0, *(len(edge[2]) for edge in self.edges)])
            shapes = Shapes(first, np.reshape([b for edge in self.edges for b in edge[2]], (-1, 2)))
        plain = lw.Graph.from_arrays(tails, heads, self.weights, **options)
        data = {"toll": self.tolls.copy()}
        return furnished(plain, shapes=shapes, edge_data=data, forbidden=self.forbidden)

    def on_the_globe(self):
        def degrees(points):
            return [(x, 0.8 * y) for x, y in points]

        edges = [(tail, head, degrees(bends)) for tail, head, bends in self.edges]
        return replace(self, points=degrees(self.points), edges=edges, is_geographic=True)

    @remembered
    def nodes(self):
        return [label for label in self.labels if label not in self.dropped]

    def is_free(self, end):
        return True

    def ends_of(self, edge):
        return tuple(10 * node + 3 for node in self.edges[edge][:2])

    def point_of(self, end):
        """In space, where the nearer point on the globe is the nearer too."""
        point = end.point if isinstance(end, lw.Place) else self.points[end // 10]
        if not self.is_geographic:
            return point
        lon, lat = map(math.radians, point)
        return math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)

    @remembered
    def adjacency(self):
        edges = [(*self.ends_of(edge), weight) for edge, weight in enumerate(self.weights.tolist())]
        return graph_adjacency(self.nodes(), edges, self.directed)

    @remembered
    def edges_by_node(self):
        edges = {label: [] for label in self.labels}
        for edge in range(len(self.edges)):
            for end in set(self.ends_of(edge)):
                edges[end].append(edge)
        return edges

    def edges_near(self, end):
        node = self.ends_of(end.edge)[0] if isinstance(end, lw.Place) else end
        return self.edges_by_node()[node]

    @remembered
    def exits(self, here, cuts):
        """Each (edge, node, price) by which to leave it. `cuts` are the avoided places."""
        return [
            (edge, there, self.weights.item(edge) * abs(b - a))
            for edge in self.edges_near(here)
            for there in set(self.ends_of(edge))
            for a, b in self.parts(here, there, edge, cuts)
        ]

    @remembered
    def rules(self):
        """The forbidden sequences, and all their beginnings."""
        beginnings = {rule[:n] for rule in self.forbidden for n in range(len(rule))}
        return set(self.forbidden), beginnings | {()}

    @remembered
    def after(self, last, edge):
        """As much of the latest edges as begins a forbidden sequence; None if they end one."""
        rules, beginnings = self.rules()
        endings = [(*last, edge)[at:] for at in range(len(last) + 2)]
        return next(filter(beginnings.__contains__, endings)) if rules.isdisjoint(endings) else None

    @remembered
    def arrivals(self, start, avoid):
        """For each node reached, its cost for each value of `after`."""
        cuts = frozenset(end for end in avoid if isinstance(end, lw.Place))
        order, queue, reached = itertools.count(1), [(0.0, 0, start, ())], {}
        while queue:
            cost, _, here, last = heapq.heappop(queue)
            if last not in reached.setdefault(here, {}):
                reached[here][last] = cost
                for edge, there, price in self.exits(here, cuts):
                    if there not in avoid and (latest := self.after(last, edge)) is not None:
                        heapq.heappush(queue, (cost + price, next(order), there, latest))
        return reached

    def least(self, start, goal, avoid=frozenset(), turn_cost=0):
        start, goal = self.plain(start), self.plain(goal)
        reached = self.arrivals(start, avoid)
        if goal in reached or not isinstance(goal, lw.Place):
            return min(reached.get(goal, {}).values(), default=math.inf)
        ways = (
            cost + self.weights.item(edge) * abs(b - a)
            for edge in self.edges_near(goal)
            for here in {start, *self.ends_of(edge)}
            for a, b in self.parts(here, goal, edge, avoid)
            for last, cost in reached.get(here, {}).items()
            if self.after(last, edge) is not None
        )
        return min(ways, default=math.inf)

    def costs_from(self, start, avoid, turn_cost=0):
        return np.array([self.least(start, node, avoid) for node in self.nodes()])

    def field(self, roots, backward, avoid, sample):
        """A row for each root, and the ends that its columns stand for. Backward each takes a
        search of its own, so a large graph gives only the `sample`."""
        ends = sample if backward and len(self.nodes()) > 10 else [*self.nodes(), *sample]
        pairs = [(end, root) if backward else (root, end) for root in roots for end in ends]
        return np.reshape([self.least(*pair, avoid) for pair in pairs], (len(roots), -1)), ends

    def steps_from(self, end, avoid=frozenset()):
        cuts, steps = frozenset(each for each in avoid if isinstance(each, lw.Place)), {}
        for _, there, price in self.exits(self.plain(end), cuts):
            if there not in avoid:
                steps[there] = min(price, steps.get(there, math.inf))
        return steps

    @remembered
    def regions(self):
        return regions_of(self.adjacency())

    def are_joined(self, a, b):
        return b in self.regions()[a]

    def distance(self, a, b):
        return math.dist(self.point_of(a), self.point_of(b))

    def distances_to(self, goal):
        return np.array([self.distance(node, goal) for node in self.nodes()])

    def prices_of(self, path, avoid, stops=()):
        """What the path may be said to cost, after checking each step and its totals. There are two
        ways round a loop to a place. A leg begins at each stop."""
        nodes, edges, last, shares = path.nodes, path.edges, (), []
        assert len(edges) == len(nodes) - 1
        assert avoid.isdisjoint(nodes[1:])
        for at, edge in enumerate(edges):
            last = self.after(() if at in stops else last, edge)
            assert last is not None, f"the turn onto edge {edge} is forbidden"
            shares.append({abs(b - a) for a, b in self.parts(*nodes[at : at + 2], edge, avoid)})
            assert shares[-1], f"edge {edge} does not lead from {nodes[at]} to {nodes[at + 1]}"
        tolls, prices = np.nan_to_num(self.tolls), []
        for taken in itertools.product(*shares):
            if path.total(tolls) == close(tolls[edges] @ taken):
                prices.append(self.weights[edges] @ taken)
                if not np.isnan(self.tolls[edges]).any():
                    assert path.total("toll") == close(path.total(tolls))
                if self.is_placed and edges and not self.is_geographic:
                    lengths = [shapely.LineString(self.line(edge)).length for edge in edges]
                    assert shapely.LineString(path.geometry).length == close(np.dot(lengths, taken))
        return prices
