"""Alternative routes."""

import time
from functools import partial
from itertools import islice
from math import inf

import networkx as nx
import numpy as np

from benchmarks import road_peers
from benchmarks.harness import Row, time_each, versus

MIDDLE = 5000  # nodes; NetworkX would take minutes for each trip across a whole city


def some_trips(graph, roads, count):
    ends = np.random.default_rng(0).integers(len(roads.points), size=(2, 10 * count))
    return ends[:, graph.path_costs(*ends) < inf].T.tolist()[:count]


def ten_cheapest(roads):
    graph, peer = roads.graph(), nx.DiGraph()
    peer.add_weighted_edges_from(roads.arcs())
    trips = some_trips(graph, roads, 5)
    ask = partial(graph.alternatives, k=10, max_overlap=1, max_stretch=inf)
    began = time.perf_counter()
    answers = [list(islice(nx.shortest_simple_paths(peer, *trip, "weight"), 10)) for trip in trips]
    theirs = (time.perf_counter() - began) / len(trips)
    for trip, paths in zip(trips, answers, strict=True):
        costs = [nx.path_weight(peer, path, "weight") for path in paths]
        assert [path.cost for path in ask(*trip)] == costs
    work = f"{roads.name}: the 10 cheapest paths, against NetworkX"
    return versus(work, theirs, time_each(ask, trips), 100)


def run(data):
    cities = road_peers.road_maps(data)
    for roads in cities:
        yield ten_cheapest(roads.centre(MIDDLE))
    graph = cities[0].graph()
    trips = some_trips(graph, cities[0], 20)
    found = np.mean([len(graph.alternatives(*trip)) for trip in trips])
    yield Row(
        f"{cities[0].name}: three routes that share little",
        1e3 * time_each(graph.alternatives, trips),
        "ms",
        detail=f"{found:.1f} found on average",
    )
