"""NetworkX with `backend="leastway"`, against NetworkX alone."""

from functools import partial

import networkx as nx
import numpy as np

from benchmarks import road_peers
from benchmarks.harness import Row, best_time, time_each, versus


def run(data):
    with nx.config(warnings_to_ignore={"cache"}):
        for roads in road_peers.road_maps(data):
            yield from road_network(roads)


def road_network(roads):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(roads.arcs())
    ends = np.random.default_rng(0).integers(len(roads.points), size=(2, 40))
    pairs = ends.T[roads.graph().path_costs(*ends) < np.inf][:12].tolist()
    source = pairs[0][0]

    def both(function, queries, at_least=None, **options):
        theirs = partial(function, graph, backend="networkx", **options)
        ours = partial(function, graph, backend="leastway", **options)
        expected = []
        their_time = time_each(lambda *ends: expected.append(theirs(*ends)), queries, patience=1)
        assert [ours(*ends) for ends in queries] == expected[: len(queries)], roads.name
        work = f"{roads.name}: `nx.{function.__name__}`, graph converted already"
        return versus(work, their_time, time_each(ours, queries), at_least)

    converting = best_time(lambda: nx.dijkstra_path(graph, *pairs[0], backend="leastway"), 1)
    yield Row(f"{roads.name}: the first call, which converts the graph", converting, "s")
    row = both(nx.dijkstra_path, pairs, 20)
    row.detail += ", once a few searches have placed the landmarks"
    yield row
    yield both(nx.shortest_path, pairs, weight="weight")
    lengths = partial(nx.single_source_dijkstra_path_length, graph, source)
    theirs, ours = (best_time(partial(lengths, backend=name)) for name in ("networkx", "leastway"))
    yield versus(f"{roads.name}: `nx.single_source_dijkstra_path_length`", theirs, ours)
