"""The cheapest loopless paths, and routes that share little."""

import os
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import combinations, islice, pairwise
from math import inf
from random import Random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from leastway._core.roads.trips import Trip
from leastway._describe import furnished, view_graph
from leastway._geometry.shapes import Shapes
from leastway._maps.graph.roads import alternatives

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
        # On a parabola no street passes through a node, or runs along another.
        points = np.array([(node, node**2) for node in range(self.size)], float)
        columns = zip(*self.edges, strict=True)
        nodes = np.arange(self.size)
        graph = lw.Graph.from_arrays(
            *map(list, columns), nodes=nodes, directed=self.directed, positions=points
        )
        graph = furnished(graph, forbidden=self.forbidden)
        ends = [self.place(end, points) for end in (self.start, self.goal)]
        named = dict(zip(ends, (self.start, self.goal), strict=True))
        costs = {step[:3]: step[3] for step in self.steps()}
        routes = []
        for path in graph.alternatives(*ends, k, max_overlap, max_stretch):
            assert [path.nodes[0], path.nodes[-1]] == ends
            stops = pairwise(named.get(node, node) for node in path.nodes)
            steps = [(*pair, edge) for pair, edge in zip(stops, path.edges, strict=True)]
            route = [(*step, costs[step]) for step in steps]
            assert path.cost == pytest.approx(cost_of(route))
            assert self.is_legal(route)
            assert not self.has_needless_loop(route)
            routes.append(route)
        return routes

    def place(self, end, points):
        if not isinstance(end, Spot):
            return end
        edge = [sorted(edge[:2]) for edge in self.edges].index([end.low, end.high])
        fraction = end.along if self.edges[edge][0] == end.low else 1 - end.along
        point = points[end.low] + end.along * (points[end.high] - points[end.low])
        return lw.Place(edge, fraction, tuple(point.tolist()), 0.0)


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
    for _ in range(random.choice([0, 2, 5] if directed else [0, 2])):
        turn = [random.randrange(len(edges))]
        for _ in range(random.choice([1, 1, 2, 3])):
            onward = [at for at, edge in enumerate(edges) if edge[0] == edges[turn[-1]][1]]
            turn += random.sample(onward, min(1, len(onward)))
        if len(turn) > 1:
            forbidden.append(tuple(turn))
    streets = [sorted(edge[:2]) for edge in edges if edge[0] != edge[1]][: random.choice([1, 9])]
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


def streets(side, weights=None, more=(), directed=False):
    """A square of streets between the nodes below `side**2`, and some more edges of weight 1."""
    nodes = np.arange(side * side).reshape(side, side)
    ends = np.stack([np.append(nodes[1:], nodes[:, 1:]), np.append(nodes[:-1], nodes[:, :-1])])
    if directed:
        ends = np.hstack([ends, ends[::-1]])
    weights = np.ones(ends.shape[1]) if weights is None else weights(ends.shape[1])
    ends = np.hstack([np.array(more, int).reshape(-1, 2).T, ends])
    return lw.Graph.from_arrays(*ends, np.append(np.ones(len(more)), weights), directed=directed)


def uneven(count):
    return np.random.default_rng(0).uniform(1, 3, count)


def check_choice(graph, paths, max_overlap=0.7, max_stretch=1.4):
    """Of paths between nodes."""
    view, start, goal = view_graph(graph), paths[0].nodes[0], paths[0].nodes[-1]
    assert paths[0].cost == pytest.approx(graph.path(start, goal).cost)
    assert all(a.cost <= b.cost <= max_stretch * paths[0].cost for a, b in pairwise(paths))
    for path in paths:
        assert (path.nodes[0], path.nodes[-1]) == (start, goal)
        assert path.cost == pytest.approx(view.weights[path.edges].sum())
    for one, other in combinations(paths, 2):
        shared = view.weights[np.intersect1d(one.edges, other.edges)].sum()
        assert shared <= max_overlap * one.cost + 1e-9


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.sampled_from(WEIGHTS[:2] + WEIGHTS[3:]), st.booleans())
def test_the_cheapest_paths_are_those_of_networkx(seed, weights, directed):
    random = Random(seed)
    peer = nx.convert_node_labels_to_integers(nx.grid_2d_graph(18, 18))
    peer = peer.to_directed() if directed else peer
    peer.remove_edges_from(random.sample(list(peer.edges), len(peer.edges) // 5))
    nx.set_edge_attributes(peer, {edge: random.choice(weights) for edge in peer.edges}, "weight")
    start, goal = random.sample(list(peer), 2)
    paths = lw.Graph.from_networkx(peer).alternatives(start, goal, 10, **CHEAPEST)
    if not nx.has_path(peer, start, goal):
        assert paths == []
        return
    expected = islice(nx.shortest_simple_paths(peer, start, goal, "weight"), 10)
    costs = [nx.path_weight(peer, nodes, "weight") for nodes in expected]
    assert [path.cost for path in paths] == pytest.approx(costs)
    assert [nx.path_weight(peer, path.nodes, "weight") for path in paths] == pytest.approx(costs)
    assert all(nx.is_simple_path(peer, path.nodes) for path in paths)
    assert len({tuple(path.nodes) for path in paths}) == len(paths)


def test_a_huge_k_gives_every_path():
    paths = streets(5).alternatives(0, 24, 10**30, **CHEAPEST)
    assert len({tuple(path.nodes) for path in paths}) == len(paths) == 8512  # OEIS A007764


@pytest.mark.parametrize("weights", [None, uneven])
@pytest.mark.parametrize("overlap", [0.7, 0.1])
def test_a_large_town_has_routes_that_share_little(weights, overlap):
    graph = streets(80, weights)
    paths = graph.alternatives(10 * 81, 70 * 81, 4, overlap)
    assert len(paths) == 4
    assert all(len(set(path.nodes)) == len(path.nodes) for path in paths)
    check_choice(graph, paths, overlap)


def test_another_road_is_preferred_to_a_cheaper_route_that_weaves():
    main = [(at, at + 1, 10) for at in range(10)]
    lay_bys = [edge for at in range(10) for edge in [(at, -1 - at, 5.5), (-1 - at, at + 1, 5.5)]]
    bypass = [(0, "x", 40), ("x", "y", 40), ("y", 10, 40)]
    paths = lw.Graph(main + lay_bys + bypass).alternatives(0, 10, 2)
    assert [path.nodes for path in paths] == [list(range(11)), [0, "x", "y", 10]]


def test_a_parallel_edge_is_another_road_but_not_another_path():
    graph = lw.Graph([("a", "b", 10), ("a", "b", 11)])
    assert [path.edges for path in graph.alternatives("a", "b")] == [[0], [1]]
    assert [path.cost for path in graph.alternatives("a", "b", **CHEAPEST)] == [10]


def test_a_route_goes_round_the_block_only_for_a_forbidden_turn():
    graph = lw.Graph([tuple(ends) for ends in ["sj", "jg", "ja", "ab", "bj"]])
    assert [path.nodes for path in graph.alternatives("s", "g", **CHEAPEST)] == [list("sjg")]
    graph.forbid_turns([0], [1])
    assert [path.nodes for path in graph.alternatives("s", "g", **CHEAPEST)] == [list("sjabjg")]


@pytest.mark.parametrize("forbidden", [(0, 4), (0, 1, 5), (0, 1, 2, 6)])
def test_the_needless_loops_of_a_restricted_junction_are_not_gone_through(forbidden):
    """The road passes a town, with countless loops back to another node of junction 901."""
    road = [(900, 901), (901, 902), (902, 903), (903, 904), (901, 905), (902, 905), (903, 905)]
    graph = streets(30, more=[*road, (901, 0), (899, 901)], directed=True)
    paths = furnished(graph, forbidden=[forbidden]).alternatives(900, 904, **CHEAPEST)
    assert [path.nodes for path in paths] == [[900, 901, 902, 903, 904]]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("options", [CHEAPEST, {"max_stretch": inf}])
def test_two_places_on_a_ring_have_a_way_round_each_side(directed, options):
    bends = [(2, 0), (2, 2), (0, 2)]
    lines = [bends, bends[::-1]] if directed else [bends]
    ring = lw.Graph([("a", "a", 8)] * len(lines), directed=directed, positions={"a": (0, 0)})
    shapes = Shapes(3 * np.arange(len(lines) + 1), np.concatenate(lines, dtype=float))
    ring = furnished(ring, shapes=shapes)
    here, there = ring.snap([(1, 0), (2, 1.5)])
    for ends in [(here, there), (there, here)]:
        assert [path.cost for path in ring.alternatives(*ends, **options)] == [2.5, 5.5]
    assert [path.cost for path in ring.alternatives(here, ring.snap((1, -1)), **options)] == [0]


@pytest.mark.parametrize("options", [CHEAPEST, {}])
@pytest.mark.parametrize(
    ("start", "goal", "count"),
    [(5050, 5253, 3), (0, 10_001, 1), (10_001, 0, 1), (10_002, 0, 0), (0, 10_002, 0)],
    ids=["nearby", "into a dead end", "out of it", "from an island", "to it"],
)
def test_a_short_trip_explores_little_of_the_map(monkeypatch, start, goal, count, options):
    trips = []
    monkeypatch.setattr(
        alternatives, "Trip", lambda *parts: trips.append(Trip(*parts)) or trips[-1]
    )
    graph = streets(100, more=[(0, 10_000), (10_000, 10_001), (10_002, 10_003)])
    assert len(graph.alternatives(start, goal, **options)) == count
    assert trips[0].expanded < 1000


def test_threads_get_the_same_routes():
    graph = streets(40, uneven)

    def ask(goal):
        paths = graph.alternatives(0, goal) + graph.alternatives(0, goal, 20, **CHEAPEST)
        return [path.nodes for path in paths]

    goals = range(100, 1600, 50)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, goals)) == list(map(ask, goals))


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("overlap", [1, 0.95])
def test_ctrl_c_stops_it(overlap):
    graph = streets(200, uneven)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer, began = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)), time.process_time()
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            graph.alternatives(0, 39_999, 50_000, overlap)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    assert time.process_time() - began < 1
    assert len(graph.alternatives(0, 201, 2)) == 2


@pytest.mark.parametrize("name", ["Helsinki.osm.pbf", "krems.osm.gz"])
def test_routes_on_real_roads_keep_the_rules(data, name):
    pytest.importorskip("osmium")
    graph = lw.load(data / "roads" / "osm" / name).largest_component()
    view, labels, counts = view_graph(graph), list(graph.nodes), []
    town = Town(0, [], True, view.forbidden, None, None)
    for start, goal in np.random.default_rng(0).choice(labels, (25, 2)).tolist():
        paths = graph.alternatives(start, goal)
        if not paths:
            assert not graph.path(start, goal)
            continue
        check_choice(graph, paths)
        counts.append(len(paths))
        for path in paths + graph.alternatives(start, goal, 3, **CHEAPEST):
            assert [labels[at] for at in view.tails[path.edges]] == path.nodes[:-1]
            assert [labels[at] for at in view.heads[path.edges]] == path.nodes[1:]
            route = list(zip(path.nodes[:-1], path.nodes[1:], path.edges, strict=True))
            town.start = start
            assert town.is_legal(route)
            assert not town.has_needless_loop(route)
    assert np.mean(counts) > 1.5
