"""Snapping, held against shapely's distances and NetworkX's components."""

import math

import networkx as nx
import numpy as np
import pandas as pd
import pyproj
import pytest
import shapely
from hypothesis import given

import leastway as lw
from leastway._describe import extent_of
from road_oracle import close, towns
from strategies import seeds

pytestmark = pytest.mark.filterwarnings("ignore:.* lies far from the graph")  # random ones may

GEOD = pyproj.Geod(ellps="WGS84")


def ring(points, **options):
    """Two-way edges from each point to the next, and back to the first."""
    ends = np.arange(len(points))
    return lw.Graph.from_arrays(
        ends, np.roll(ends, -1), directed=False, positions=points, **options
    )


def open_arcs(town):
    arcs = [
        edge[:2] for edge, weight in zip(town.edges, town.weights, strict=True) if weight < math.inf
    ]
    roads = nx.DiGraph(arcs + [arc[::-1] for arc in arcs if not town.directed])
    roads.add_nodes_from(range(len(town.points)))
    return roads


def main_nodes(town):
    return max(nx.strongly_connected_components(open_arcs(town)), key=lambda c: (len(c), -min(c)))


@given(towns(most_nodes=12), seeds)
def test_a_point_snaps_to_the_nearest_spot_of_the_main_network(town, random):
    town.forbidden = []
    graph, main = town.graph(), main_nodes(town)
    points = random.uniform(-20, 120, (random.choice([3, 20]), 2))
    edges = [
        e for e, edge in enumerate(town.edges) if {*edge[:2]} <= main and town.weights[e] < math.inf
    ]
    for point, place in zip(shapely.points(points), graph.snap(points), strict=True):
        line = shapely.LineString(town.line(place.edge))
        assert line.interpolate(place.fraction, normalized=True).coords[0] == close(place.point)
        assert point.distance(shapely.Point(place.point)) == close(place.distance)
        if len(main) > 1:
            assert place.edge in edges
            assert place.distance == close(
                point.distance(shapely.MultiLineString([*map(town.line, edges)]))
            )
    smaller = graph.largest_component()
    assert smaller.nodes == [10 * node + 3 for node in sorted(main)]
    kept = [e for e, edge in enumerate(town.edges) if {*edge[:2]} <= main]
    assert smaller.edge_data["toll"].tolist() == town.tolls[kept].tolist()


@given(towns(), seeds)
def test_forbidden_turns_leave_snapped_places_and_the_largest_component_joined(town, random):
    graph = town.graph()
    smaller = graph.largest_component()
    costs = smaller.cost_matrix(smaller.nodes, smaller.nodes, workers=1)
    assert (costs < math.inf).all()
    assert (costs >= graph.cost_matrix(smaller.nodes, smaller.nodes, workers=1) - 1e-9).all()
    if len(smaller.nodes) > 1:
        places = graph.snap(random.uniform(0, 100, (5, 2)))
        assert (graph.cost_matrix(places, places, workers=1) < math.inf).all()


@pytest.mark.parametrize("middle", [(1.5, 42.5), (25.0, 78.0), (180.0, -17.0)])
def test_degrees_are_measured_on_the_ground(middle):
    random = np.random.default_rng(0)
    corners, points = (np.add(middle, random.uniform(-0.05, 0.05, (count, 2))) for count in (5, 14))
    along = np.linspace(corners, np.roll(corners, -1, axis=0), 8000).reshape(-1, 2)
    for rows in (corners, points):
        rows[:, 0] = (rows[:, 0] + 180) % 360 - 180
    graph = ring(corners, geographic=True)
    for point, place in zip(points, graph.snap(points, 1e4), strict=True):
        least = GEOD.inv(*np.broadcast_to(point, along.shape).T, *along.T)[2].min()
        assert place.distance == pytest.approx(least, abs=0.1)
        assert place.distance == pytest.approx(GEOD.inv(*point, *place.point)[2], abs=1e-3)
        assert graph.snap(tuple(point.tolist()), 1e4).point == close(place.point)
        assert abs(place.point[0]) <= 180


@pytest.mark.parametrize("crs", ["EPSG:3857", "EPSG:2263", "EPSG:32618"])
def test_a_projected_graph_gives_metres_too(crs):
    geopandas = pytest.importorskip("geopandas")
    ends = geopandas.GeoSeries.from_xy([-74.0, -73.99], [40.7, 40.7], crs=4326).to_crs(crs)
    place = lw.Graph([(0, 1)], positions=ends).snap({"lon": -73.995, "lat": 40.701})
    assert (place.distance, place.fraction) == pytest.approx((111.05, 0.5), rel=1e-3)


def test_an_island_and_a_one_way_trap_are_passed_over():
    points = {"a": (0, 0), "b": (9, 0), "c": (9, 9), "trap": (0, 4), "x": (1, 3), "y": (2, 3)}
    edges = ["ab", "bc", "ca", "xy", "yx", ("a", "trap")]
    graph = lw.Graph(map(tuple, edges), positions=points)
    assert graph.snap((0.5, 3.5)).point == close((2, 2))
    graph["trap", "a"] = 1
    assert graph.snap((0.5, 3.5)).point == close((0, 3.5))
    graph["trap", "a"] = lw.WALL
    assert graph.snap((0.5, 3.5)).point == close((2, 2))


@pytest.mark.parametrize(("size", "y"), [(99, 0), (100, 5)])
def test_a_large_island_is_a_network_of_its_own(size, y):
    chains = [(n, n + 1) for n in range(300 + size - 1) if n != 299]
    points = [(n % 300, 5 * (n // 300)) for n in range(300 + size)]
    assert lw.Graph(chains, directed=False, positions=points).snap((7.5, 6)).point == (7.5, y)


def test_a_network_with_no_way_back_is_snapped_to_all_the_same():
    river = lw.Graph(
        [(n, n + 1) for n in range(30)] + [(1, 0)], positions=[(n, 0) for n in range(31)]
    )
    assert river.path(*river.snap([(20.5, 1), (25.25, 1)])).cost == close(4.75)


def test_a_point_on_a_node_is_that_node():
    corners = [(1.51234, 42.51), (1.52, 42.51717), (1.5, 42.53)]
    graph = lw.Graph([(0, 1), (1, 2), (2, 0)], positions=corners, geographic=True)
    for places in (graph.snap(corners), graph.snap(corners * 9)[:3]):
        assert [graph.path(place, 1).nodes for place in places] == [[0, 1], [1], [2, 0, 1]]


def test_a_point_by_a_far_bend_belongs_to_the_graph():
    hairpin = lw.Graph.from_lines([shapely.LineString([(0, 0), (0, 90), (20, 90), (20, 0)])])
    extent = extent_of(hairpin.largest_component())
    assert extent.high.tolist() == [20, 90] and extent.holds(np.array([[0.5, 95]])).all()


def test_the_forms_of_points():
    graph = ring([(0, 0), (4, 0), (4, 4)])
    place = graph.snap((1.0, -1.0))
    assert graph.snap(shapely.Point(1, -1)) == graph.snap([1, -1]) == place
    assert graph.snap(pd.DataFrame({"y": [-1], "x": [1]})) == [place]
    assert graph.snap([]) == []
    assert ring([(0, 0, 0), (4, 0, 4), (9, 9, 9)]).snap((2, -1, 2)).point == close((2, 0, 2))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda g: g.snap([(1, 0), (2, -3), (2, -4)], 2), "point 1 is 3 from .* so is 1 more"),
        (lambda g: g.snap((2, -3), max_distance=-1), "max_distance must be 0 or more"),
        (lambda g: g.snap((math.nan, 0.0)), "not finite"),
        (lambda g: g.with_weights([math.inf] * 3).snap((0, 0)), "no open edge"),
        (lambda g: lw.Graph([(0, 1)]).snap((0, 0)), "needs a graph with positions"),
    ],
)
def test_what_cannot_be_snapped_is_refused(ask, message):
    with pytest.raises(lw.LeastwayError, match=message):
        ask(ring([(0, 0), (4, 0), (4, 4)]))
