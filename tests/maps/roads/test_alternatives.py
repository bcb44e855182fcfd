"""The cheapest loopless paths, and routes that share little."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations, pairwise
from math import inf
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leastway._core.graph.network import Network
from leastway._maps.graph.alternatives import Accesses, find_routes

CHEAPEST = {"max_overlap": 1, "max_stretch": inf}
WEIGHTS = [[1], [0, 1], [0, 0, 1, 2, inf], range(1, 30), [0.1, 0.2, 0.3, 0.7]]


@dataclass(frozen=True)
class Spot:
    """A place between two nodes, so far along from the lower."""

    low: int
    high: int
    along: float


@dataclass
class Town:
    size: int
    edges: list  # of (tail, head, weight)
    directed: bool
    forbidden: list
    start: object
    goal: object

    def steps(self):
        """(from, to, edge, cost), with the edges cut at the ends that are places."""
        for edge, (tail, head, weight) in enumerate(self.edges):
            low, high = sorted((tail, head))
            stops = [(0, low), (1, high)]
            for end in {self.start, self.goal}:
                if isinstance(end, Spot) and (end.low, end.high) == (low, high):
                    stops.append((end.along, end))
            for (here, a), (there, b) in pairwise(sorted(stops, key=lambda stop: stop[0])):
                if weight < inf and (tail == low or not self.directed):
                    yield a, b, edge, weight * (there - here)
                if weight < inf and tail != head and (tail == high or not self.directed):
                    yield b, a, edge, weight * (there - here)

    def is_legal(self, steps):
        edges = tuple(step[2] for step in steps)
        return not any(
            edges[at : at + len(turn)] == turn
            for turn in self.forbidden
            for at in range(len(edges))
        )

    def has_needless_loop(self, steps):
        stops = [self.start, *(step[1] for step in steps)]
        return any(
            stops[a] == stops[b] and self.is_legal(steps[:a] + steps[b:])
            for a, b in combinations(range(len(stops)), 2)
        )

    def pending(self, steps):
        """The forbidden turns that these steps have begun."""
        edges = tuple(step[2] for step in steps)
        begun = (turn[:n] for turn in self.forbidden for n in range(1, len(turn)))
        return frozenset(part for part in begun if edges[-len(part) :] == part)

    def every_route(self):
        steps = list(self.steps())

        def onward(route, at, states):
            if at == self.goal:
                if not self.has_needless_loop(route):
                    yield route
                return
            for step in steps:
                if step[0] == at and step[1] != self.start and self.is_legal([*route, step]):
                    state = step[1], self.pending([*route, step])
                    if state not in states:
                        yield from onward([*route, step], step[1], states | {state})

        return list(onward([], self.start, set()))

    def alternatives(self, k, max_overlap, max_stretch):
        """Each route as steps, after checking that it can be travelled at its cost."""
        costs = {step[:3]: step[3] for step in self.steps()}
        routes = []
        for stops, edges, cost in ask(self, k, max_overlap, max_stretch):
            assert (stops[0], stops[-1]) == (self.start, self.goal)
            named = [(a, b, edge) for (a, b), edge in zip(pairwise(stops), edges, strict=True)]
            route = [(*step, costs[step]) for step in named]
            assert cost == pytest.approx(cost_of(route))
            assert self.is_legal(route)
            assert not self.has_needless_loop(route)
            routes.append(route)
        return routes


def ask(town, k, max_overlap, max_stretch):
    begun = {turn[:n] for turn in town.forbidden for n in range(1, len(turn))}
    states = [(node, ()) for node in range(town.size)]
    states += [(town.edges[part[-1]][1], part) for part in sorted(begun)]
    arcs = []
    for number, (node, past) in enumerate(states):
        for edge, (tail, head, weight) in enumerate(town.edges):
            suffixes = [(*past, edge)[at:] for at in range(len(past) + 1)]
            if tail == node and not set(suffixes) & set(town.forbidden):
                state = head, next((part for part in suffixes if part in begun), ())
                arcs.append((number, states.index(state), weight, edge))
    columns = np.array(arcs, float).reshape(-1, 4).T.copy()
    tails, heads, _, edges = np.nan_to_num(columns, posinf=0).astype(np.intc)
    network = Network(len(states), tails, heads, columns[2], town.directed, None)
    for side in {network.out, network.back}:
        side.arrays()[3][:] = edges[side.arrays()[3]]
    junctions = np.array([node for node, _ in states], np.intc)

    def accesses(end, arrives):
        if not isinstance(end, Spot):
            rows = [(n, 0, -1) for n in np.flatnonzero(junctions == end)[: None if arrives else 1]]
        else:
            rows = []
            back = [] if town.directed else [(b, a, w, e) for a, b, w, e in arcs]
            for a, b, weight, edge in arcs + back:
                if sorted(junctions[[a, b]]) == [end.low, end.high] and (arrives or a < town.size):
                    share = end.along if (junctions[a] == end.low) == arrives else 1 - end.along
                    rows.append((a if arrives else b, weight * share, edge))
        nodes, costs, edges = np.array(rows, float).reshape(-1, 3).T
        return Accesses(nodes.astype(np.intc), costs, edges.astype(np.intc))

    places = [isinstance(end, Spot) for end in (town.start, town.goal)]
    ways = [(step[3], step[2]) for step in town.steps() if step[:2] == (town.start, town.goal)]
    direct = min(ways) if ways and all(places) else None
    ends = accesses(town.start, False), accesses(town.goal, True)
    split = junctions if begun else None
    for route in find_routes(network, split, *ends, direct, k, max_overlap, max_stretch):
        stops = [town.start] * places[0] + junctions[route.nodes].tolist() + [town.goal] * places[1]
        yield stops, route.edges.tolist(), route.cost


def cost_of(route):
    return sum(step[3] for step in route)


def shared_by(one, other):
    def roads(route):
        return Counter((frozenset(step[:2]), *step[2:]) for step in route)

    return sum(road[2] for road in (roads(one) & roads(other)).elements())


@st.composite
def towns(draw):
    random = Random(draw(st.integers(0, 2**32)))
    size, weights = random.randint(2, 7), random.choice(WEIGHTS)
    directed = random.random() < 0.7
    edges = []
    for _ in range(random.randint(size, 2 * size)):
        tail, head = random.randrange(size), random.randrange(size)
        edges.append((tail, head, random.choice(weights)))
        if directed and random.random() < 0.5:
            edges.append((head, tail, random.choice(weights)))
    forbidden = []
    for _ in range(random.choice([0, 2, 5]) if directed else 0):
        turn = [random.randrange(len(edges))]
        for _ in range(random.choice([1, 1, 2, 3])):
            onward = [at for at, edge in enumerate(edges) if edge[0] == edges[turn[-1]][1]]
            turn += random.sample(onward, min(1, len(onward)))
        if len(turn) > 1:
            forbidden.append(tuple(turn))
    streets = [sorted(edge[:2]) for edge in edges if edge[0] != edge[1]][: random.choice([1, 9])]
    if not directed and 0 in weights:  # costs then cannot tell which way a place faces
        streets = []
    ends = [
        Spot(*random.choice(streets), along)
        if streets and random.random() < 0.4
        else random.randrange(size)
        for along in random.sample([0.25, 0.5, 0.625], 2)
    ]
    return Town(size, edges, directed, forbidden, *ends)


@given(towns(), st.sampled_from([1, 3, 10**18, 10**18]), st.sampled_from([1, 1.5, inf, inf]))
def test_the_cheapest_paths_are_those_of_brute_force(town, k, stretch):
    least = {}
    for route in town.every_route():
        stops = tuple(step[1] for step in route)
        least[stops] = min(least.get(stops, inf), cost_of(route))
    costs = sorted(least.values())
    costs = [cost for cost in costs if stretch == inf or cost <= costs[0] * stretch + 1e-9]
    routes = town.alternatives(k, 1, stretch)
    assert [cost_of(route) for route in routes] == pytest.approx(costs[:k])
    assert len({tuple(step[1] for step in route) for route in routes}) == len(routes)


@given(
    towns(),
    st.sampled_from([2, 3, 10**18]),
    st.sampled_from([0, 0.5, 0.7, 0.99]),
    st.sampled_from([1, 1.4, 3, inf]),
)
def test_routes_share_little_and_a_small_graph_has_no_more(town, k, overlap, stretch):
    every, routes = town.every_route(), town.alternatives(k, overlap, stretch)
    if not every:
        assert not routes
        return
    costs = [cost_of(route) for route in routes]
    limit = inf if stretch == inf else stretch * costs[0] + 1e-9
    assert costs[0] == pytest.approx(min(map(cost_of, every)))
    assert all(a <= b + 1e-9 <= limit + 1e-9 for a, b in pairwise(costs))
    assert len(set(map(tuple, routes))) == len(routes) <= k

    def differ(one, other):
        return shared_by(one, other) <= overlap * min(cost_of(one), cost_of(other)) + 1e-9

    assert all(differ(*pair) for pair in combinations(routes, 2))
    if len(routes) < k and not town.forbidden:
        for other in every:
            # Of the edges that join two places directly, only the cheapest is offered.
            is_direct = all(isinstance(stop, Spot) for stop in other[0][:2]) if other else False
            if other not in routes and cost_of(other) <= limit and not is_direct:
                assert not all(differ(other, route) for route in routes)
