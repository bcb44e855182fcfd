"""Building graphs, their positions, and what a bad one is told."""

import copy
import math
import pickle
from decimal import Decimal

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.sparse import coo_array

import leastway as lw
from strategies import graphs, seeds


@pytest.mark.parametrize(
    "labels",
    [
        [1, 2, 3],
        [-7, 2**40, 0],
        [2**63 + 5, 2**63 + 6, 1],
        ["a", "b", "c"],
        [(0, 0), (0, 1), (1, 1)],
        [1, "1", 1.5],
    ],
)
def test_any_labels_come_back_as_given(labels):
    a, b, c = labels
    edges = [(a, b, 2), (a, b, 1), (b, b, 0), (b, c, 0), (a, c, 5)]
    frame = pd.DataFrame(edges)
    for graph in (
        lw.Graph(edges),
        lw.Graph(iter(edges)),
        lw.Graph.from_arrays(*zip(*edges, strict=True)),
        lw.Graph.from_arrays(
            frame[0].astype(object), pd.Series([e[1] for e in edges], dtype=object), frame[2]
        ),
    ):
        path = graph.path(a, c)
        assert (path.nodes, path.cost, path.edges) == (labels, 1, [1, 3])
        assert list(map(type, path.nodes)) == list(map(type, labels))
        assert set(graph.nodes) == set(labels)
        assert graph.field_to([c]).next([a, c]) == [b, c]
        assert not graph.path(c, a)


def test_unsigned_and_signed_ids_mix_without_rounding():
    big = 2**63 + 1
    graph = lw.Graph.from_arrays(np.array([big, big + 1], np.uint64), np.array([-1, 2]), [3, 4])
    assert graph.path(big + 1, 2).cost == 4
    assert not graph.path(big, 2)


def test_edges_default_to_one_and_may_lead_both_ways():
    with pytest.warns(lw.LeastwayWarning, match="has no weight"):
        graph = lw.Graph([("A", "B", Decimal("1.5")), ("B", "C")], directed=False)
    path = graph.path("C", "A")
    assert (path.cost, path.edges) == (2.5, [1, 0])


def test_an_adjacency_dict_keeps_lone_nodes_and_its_order():
    assert lw.Graph({"z": {"b": 1}, "lone": {}}).nodes == ["z", "lone", "b"]
    assert lw.Graph([]).nodes == lw.Graph({}).nodes == []


def test_scipy_entries_are_edges_even_if_zero_or_parallel():
    graph = lw.Graph.from_scipy(coo_array(([4, 3, 0], ([0, 0, 1], [1, 1, 2])), shape=(4, 4)))
    assert graph.field_from([0]).costs.tolist() == [0, 3, 3, math.inf]
    assert graph.path(0, 2).edges == [1, 2]


def test_networkx_graphs_keep_their_direction_and_edge_order():
    multi = nx.MultiGraph([(1, 2, {"length": 5}), (1, 2, {"length": 2}), (2, 3, {})])
    with pytest.warns(lw.LeastwayWarning, match="has no attribute"):
        path = lw.Graph.from_networkx(multi, weight="length").path(3, 1)
    assert (path.cost, [list(multi.edges)[at] for at in path.edges]) == (3, [(2, 3, 0), (1, 2, 1)])
    assert lw.Graph.from_networkx(multi, weight=None).path(3, 1).cost == 2
    assert not lw.Graph.from_networkx(multi, lambda a, b, data: data.get("length")).path(3, 1)
    assert not lw.Graph.from_networkx(nx.path_graph(3, nx.DiGraph)).path(2, 0)


def test_an_osmnx_graph_brings_its_own_positions():
    roads = nx.MultiDiGraph(crs="epsg:4326")
    roads.add_node("east", x=1.0, y=80.0)
    roads.add_node("north", x=0.0, y=80.5)
    roads.add_edge("east", "north", length=60_000)
    # A degree of longitude is short this far north.
    assert lw.Graph.from_networkx(roads, "length").nearest_node((0, 80)) == "east"
    roads.graph["crs"] = "EPSG:32633"
    assert lw.Graph.from_networkx(roads, "length").nearest_node((0, 80)) == "north"


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_positions_guide_the_search_in_any_unit(unit):
    lattice = nx.grid_2d_graph(30, 30)
    edges = [(a, b, unit) for a, b in lattice.edges]
    graph = lw.Graph(edges, directed=False, positions={node: node for node in lattice})
    path = graph.path((15, 0), (15, 29))
    assert (path.algorithm, path.cost) == ("astar", pytest.approx(29 * unit))
    assert path.expanded < 60


@given(seeds)
def test_nearest_node_matches_a_scan(random):
    geographic = bool(random.integers(2))
    points = random.integers((-180, -90), (180, 90), (random.integers(1, 1500), 2))
    graph = lw.Graph.from_arrays(
        [], [], nodes=range(len(points)), positions=points, geographic=geographic
    )
    queries = random.uniform((-180, -90), (180, 90), (5, 2))
    for query, node in zip(queries, graph.nearest_node(queries), strict=True):
        gaps = np.linalg.norm(points - query, axis=1)
        if geographic:
            (lon, lat), (lon0, lat0) = np.radians(points).T, np.radians(query)
            gaps = (
                np.sin((lat - lat0) / 2) ** 2
                + np.cos(lat) * np.cos(lat0) * np.sin((lon - lon0) / 2) ** 2
            )
        assert gaps[node] == pytest.approx(gaps.min())
        assert graph.nearest_node(query) == node


def test_closest_goes_by_the_heuristic_where_there_are_no_positions():
    graph = lw.Graph({0: {1: 1, 7: 5}, 7: {8: 1}, 9: {}})
    path = graph.path(0, 9, closest=True, heuristic=lambda node, goal: abs(goal - node) / 10)
    assert (path.status, path.nodes, path.cost, path.edges) == ("unreachable", [0, 7, 8], 6, [1, 2])


@given(graphs())
def test_a_copy_answers_the_same_and_is_its_own(spec):
    graph = spec.build()
    before = graph.field_from([0]).costs
    for twin in (pickle.loads(pickle.dumps(graph)), copy.copy(graph)):
        assert np.array_equal(twin.field_from([0]).costs, before)
        twin[0, spec.size - 1] = 0
        assert np.array_equal(graph.field_from([0]).costs, before)


AB = [("a", "b")]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: lw.Graph(5), "adjacency dict or edges"),
        (lambda: lw.Graph(["ab"]), r"edge 0 must be \(tail, head\)"),
        (lambda: lw.Graph({"a": ["b"]}), "neighbours of 'a' must be a dict"),
        (lambda: lw.Graph({"a": {"b": "1"}}), "edge 0, from 'a' to 'b', must be a number"),
        (lambda: lw.Graph([([], "b")]), "hashable"),
        (lambda: lw.Graph(nx.Graph()), "from_networkx"),
        (lambda: lw.Graph.from_arrays([1, 2], [1]), "2 tails but 1 heads"),
        (lambda: lw.Graph.from_arrays([1], [2], [1, 2]), "1 edges, but the weights"),
        (lambda: lw.Graph.from_arrays(np.array([1, np.nan]), [1, 2]), "tail of edge 1 is missing"),
        (lambda: lw.Graph.from_arrays([1], [2], nodes=[1, 2, 1]), "lists 1 twice"),
        (lambda: lw.Graph.from_arrays([1], [5], nodes=[1, 2]), r"heads\[0\] 5 is not a node"),
        (lambda: lw.Graph.from_scipy(np.eye(2)), "sparse"),
        (lambda: lw.Graph.from_scipy(coo_array((2, 3))), "square"),
        (lambda: lw.Graph(AB, positions={"a": (0, 0)}), "no point for the node 'b'"),
        (lambda: lw.Graph(AB, positions=np.eye(2)), "mapping from node to point"),
        (lambda: lw.Graph([(0, 2)], positions=np.eye(2)), "2 rows and there is a node 2"),
        (lambda: lw.Graph([(0, 1)], positions=[(0, 0), (0, np.nan)]), "node 1 .* not finite"),
        (
            lambda: lw.Graph([(0, 0)], positions=[(47, -122)], geographic=True),
            "longitude, latitude",
        ),
        (lambda: lw.Graph(AB, geographic=True), "needs positions="),
        (lambda: lw.Graph(AB).nearest_node((0, 0)), "needs a graph with positions="),
        (lambda: lw.Graph(AB).path("a", "c"), "goal 'c' is not a node of the graph"),
        (lambda: lw.Graph(AB).path([], "b"), r"start \[\] is not a node"),
        (lambda: lw.Graph([(1, 2)]).paths([1, 3], [2, 2]), r"starts\[1\] 3 is not a node"),
        (lambda: lw.Graph(AB).path("a", "b", algorithm="jps"), "this is a graph"),
        (lambda: lw.Graph(AB).path("a", "b", closest=True), "how near the goal is"),
        (lambda: lw.Graph(AB).path("a", "b", heuristic_weight=2), "no estimate to weigh"),
        (lambda: lw.Graph(AB)["b", "a"], "no edge leads from 'b' to 'a'"),
    ],
)
def test_bad_input_is_told_why(attempt, message):
    with pytest.raises(lw.LeastwayError, match=message):
        attempt()


def test_an_unknown_node_is_a_key_error():
    with pytest.raises(KeyError):
        lw.Graph(AB).path("x", "a")


PLACES = pd.DataFrame({"id": [2, 0, 1], "x": [20, 0, 10], "y": 0})


@pytest.mark.parametrize(
    "options",
    [
        {"positions": PLACES.set_index("id")},
        {"positions": PLACES.set_index("id"), "nodes": [0, 1, 2]},
        {"positions": PLACES.set_index("id").apply(tuple, axis=1)},
        {"positions": PLACES.sort_values("id", ignore_index=True)[["x", "y"]]},
        {"positions": PLACES.sort_values("id")[["x", "y"]], "nodes": [0, 1, 2]},
        {"positions": zip([0, 10, 20], [0, 0, 0], strict=True)},
    ],
)
def test_a_table_of_positions_gives_each_node_its_own_point(options):
    graph = lw.Graph.from_arrays([0, 1], [1, 2], **options)
    assert graph.nearest_node(zip(PLACES.x, PLACES.y, strict=True)) == [2, 0, 1]


def test_a_table_of_positions_may_be_indexed_by_text():
    places = pd.DataFrame([(0, 0), (5, 0)], index=["b", "a"])
    assert lw.Graph([("a", "b")], positions=places).nearest_node((0, 0)) == "b"


def test_an_index_that_could_be_nodes_or_row_numbers_is_not_guessed():
    with pytest.raises(lw.LeastwayError, match=r"\[1, 2, 0\], could be the nodes or old row"):
        lw.Graph([(0, 1), (1, 2)], positions=PLACES.sort_values("id")[["x", "y"]])


def test_a_dataframes_header_is_not_taken_for_nodes():
    with pytest.raises(lw.LeastwayError, match=r"sources must be 1-D, but has shape \(2, 1\)"):
        lw.Graph([(0, 1)]).cost_matrix(pd.DataFrame([1, 1]), [1])
