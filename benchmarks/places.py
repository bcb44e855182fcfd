"""Snapping, and matrices of a second value."""

import itertools
import time

import networkx as nx
import numpy as np
import osmnx
import shapely

import leastway as lw
from benchmarks import maps, road_peers
from benchmarks.harness import Row, best_time, duration, versus

POINTS = 100_000


def run(data):
    for name in ("lowermanhattan", "piedmont"):
        if file := maps.find(data, f"{name}.graphml"):
            yield snapping(name, streets_in(file))
    if data is None:
        yield snapping("generated streets", generated_streets())
    for roads in road_peers.road_maps(data):
        yield from totals(roads)


def streets_in(file):
    """In metres, since OSMnx measures in the graph's own coordinates."""
    saved = nx.read_graphml(file, force_multigraph=True)
    streets = nx.MultiDiGraph(crs="EPSG:4326")
    for node, data in saved.nodes(data=True):
        streets.add_node(int(node), x=float(data["x"]), y=float(data["y"]))
    for tail, head, data in saved.edges(data=True):
        shape = {"geometry": shapely.from_wkt(data["geometry"])} if "geometry" in data else {}
        streets.add_edge(int(tail), int(head), length=float(data["length"]), **shape)
    return osmnx.projection.project_graph(osmnx.truncate.largest_component(streets, strongly=True))


def generated_streets():
    roads, streets = road_peers.generated_roads(60), nx.MultiDiGraph(crs="EPSG:32632")
    streets.add_nodes_from((n, {"x": 5e5 + x, "y": y}) for n, (x, y) in enumerate(roads.points))
    streets.add_weighted_edges_from(roads.arcs(), "length")
    return osmnx.truncate.largest_component(streets, strongly=True)


def snapping(name, streets):
    """OSMnx builds its tree at each call, so we take a new graph each time too."""
    nodes = np.array([(data["x"], data["y"]) for _, data in streets.nodes(data=True)])
    points = np.random.default_rng(0).uniform(nodes.min(axis=0), nodes.max(axis=0), (POINTS, 2))
    graphs = [lw.Graph.from_networkx(streets, "length") for _ in range(6)]
    _, distances = osmnx.nearest_edges(streets, *points[:2000].T, return_dist=True)
    assert np.allclose(
        [place.distance for place in graphs.pop().snap(points[:2000], 1e6)], distances
    )
    ours = best_time(lambda: graphs.pop().snap(points, 1e6))
    theirs = best_time(lambda: osmnx.nearest_edges(streets, *points.T))
    return versus(f"{name}: snapping {POINTS:,} points, against OSMnx", theirs, ours, 3)


def totals(roads):
    def plain_matrix():
        return graph.cost_matrix(*ends, workers=1)

    graph, random = roads.graph().prepare(), np.random.default_rng(0)
    ends = random.integers(len(roads.points), size=(2, 1000))
    places = graph.snap(roads.points[ends.ravel()] + 1)
    values = random.uniform(1, 2, (3, len(roads.tails))) * roads.weights
    began = time.perf_counter()
    graph.cost_matrix(*ends, total=values[0], workers=1)
    first, plain = time.perf_counter() - began, best_time(plain_matrix)
    work = f"{roads.name}: the first 1000 x 1000 matrix with `total=`, over the plain one"
    yield Row(work, first / plain, detail=f"{duration(first)} against {duration(plain)}")
    some = graph.cost_matrix(*ends[:, :40], total=roads.weights)
    assert np.array_equal(some, graph.cost_matrix(*ends[:, :40])), roads.name
    fresh = itertools.cycle(values)  # more than the graph keeps sums for
    for work, ask, at_most in (
        (
            "with new values for `total=`",
            lambda: graph.cost_matrix(*ends, total=next(fresh), workers=1),
            4,
        ),
        (
            "with the same `total=` again",
            lambda: graph.cost_matrix(*ends, values[0], workers=1),
            None,
        ),
        ("of places", lambda: graph.cost_matrix(places[:1000], places[1000:], workers=1), None),
    ):
        times = [(best_time(ask, 1), best_time(plain_matrix, 2)) for _ in range(7)]  # in turn
        took, plain = map(min, zip(*times, strict=True))
        detail = f"{duration(took)} against {duration(plain)}"
        work = f"{roads.name}: a 1000 x 1000 matrix {work}, over the plain one"
        yield Row(work, took / plain, at_most=at_most, detail=detail)
