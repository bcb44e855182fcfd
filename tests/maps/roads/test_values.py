"""Values by edge: data, totals, loads and new weights; and the checks on turns."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed, table_sides
from leastway._describe import furnished
from road_oracle import close, some_ends, towns
from strategies import seeds


def triangle():
    plain = lw.Graph([("a", "b", 1), ("b", "c", 1), ("a", "c", 3)])
    names = np.array(["High St", "", "Bypass"], object)
    return furnished(plain, edge_data={"km": np.array([4.0, 5, 6]), "name": names})


def lattice(side):
    nodes = np.arange(side * side).reshape(side, side)
    ends = np.append(nodes[1:], nodes[:, 1:]), np.append(nodes[:-1], nodes[:, :-1])
    weights = np.random.default_rng(0).uniform(1, 2, len(ends[0]))
    return lw.Graph.from_arrays(*ends, weights, directed=False), weights


@settings(max_examples=max(settings().max_examples // 2, 1))
@given(towns(most_nodes=25, has_ties=False), seeds, table_sides, st.booleans())
def test_a_hierarchys_totals_are_those_of_the_sweeps(town, random, table_side, is_customized):
    graph = town.graph()
    ends = some_ends(town, graph, random, 30)
    prepared = indexed(town.graph(), table_side)
    prepared = prepared.with_weights(town.weights) if is_customized else prepared
    expected = graph.cost_matrix(ends, ends, workers=1, total="toll")
    assert prepared.cost_matrix(ends, ends, workers=1, total="toll") == close(expected)
    assert prepared.cost_matrix(ends, ends, workers=1, total=town.weights) == close(
        graph.cost_matrix(ends, ends, workers=1)
    )


@given(seeds, table_sides)
def test_a_total_counts_no_loop_that_costs_nothing(random, table_side):
    """In a tree only one path leads anywhere, however many of its edges are free."""
    heads = np.arange(1, 20)
    tree = lw.Graph.from_arrays(
        random.integers(heads), heads, random.integers(0, 2, 19), directed=False
    )
    values = random.uniform(1, 2, 19)
    expected = tree.with_weights(values).cost_matrix(range(20), range(20), workers=1)
    assert indexed(tree, table_side).cost_matrix(
        range(20), range(20), workers=1, total=values
    ) == close(expected)


def test_each_direction_of_a_symmetric_graph_has_its_own_values():
    chain = [(n, n + 1) for n in range(9)]
    graph = lw.Graph(chain + [edge[::-1] for edge in chain]).prepare()
    steps = np.arange(10) - np.arange(10)[:, None]
    totals = graph.cost_matrix(range(10), range(10), total=[1] * 9 + [100] * 9)
    assert totals.tolist() == np.where(steps > 0, steps, -100 * steps).tolist()


def test_values_come_by_name_or_as_any_array():
    graph = triangle()
    path = graph.path("a", "c")
    minutes = pd.to_timedelta(pd.Series([1, 2, 3]), "min")
    assert (path.total("km"), path.total(minutes), path.total([True, True, False])) == (9, 180, 2)
    assert math.isnan(path.total(np.ma.masked_equal([1, 2, 3], 2)))
    assert graph.with_weights("km").path("a", "c").edges == [2]
    assert graph.with_weights(np.ma.masked_equal([1, 2, 9], 2)).path("a", "c").cost == 9
    assert graph.path("a", "c").cost == 2


def test_edge_data_cannot_be_changed_by_accident_and_follows_an_added_edge():
    graph = triangle()
    with pytest.raises(ValueError, match="read-only"):
        graph.edge_data["km"][0] = math.inf
    with pytest.raises(lw.LeastwayError, match="cannot be changed"):
        graph.edge_data["toll"] = np.ones(3)
    assert pd.DataFrame(pickle.loads(pickle.dumps(graph.edge_data))).shape == (3, 2)
    weights = np.ones(3)
    other, weights[:] = graph.with_weights(weights), 7
    graph["c", "a"] = other["a", "c"]
    assert graph.edge_data["name"].tolist() == ["High St", "", "Bypass", ""]
    assert math.isnan(graph.path("c", "a").total("km")) and graph["c", "a"] == 1


def test_a_pickled_path_keeps_its_line_and_totals_but_not_the_graph():
    lines = [shapely.LineString([(x, 0), (x + 0.5, 1), (x + 1, 0)]) for x in range(2000)]
    graph = lw.Graph.from_lines(lines)
    path = graph.path(*graph.snap([(0.25, 0.5), (2.0, 0.0)]))
    copy = pickle.loads(data := pickle.dumps(pickle.loads(pickle.dumps(path))))
    assert (copy, copy.geometry.tolist()) == (
        path,
        [[0.25, 0.5], [0.5, 1], [1, 0], [1.5, 1], [2, 0]],
    )
    assert (copy.total("length"), copy.total(np.ones(2000))) == close((path.cost, 1.75))
    assert len(data) < 2000


def test_trips_with_no_path_are_counted_in_a_warning():
    with pytest.warns(lw.LeastwayWarning, match="1 of 2 pairs has no path, so 7 of the trips"):
        assert triangle().edge_loads(["a", "c"], ["c", "a"], [2, 7]).tolist() == [2, 2, 0]


@pytest.mark.parametrize("is_prepared", [False, True])
def test_loads_of_many_pairs_that_share_their_ends(is_prepared):
    graph, weights = lattice(12)
    graph = graph.prepare() if is_prepared else graph
    origins, destinations = np.repeat([0, 77], 144), np.tile(np.arange(144), 2)
    taken = [edge for path in graph.paths(origins, destinations) for edge in path.edges]
    assert (
        graph.edge_loads(origins, destinations).tolist()
        == np.bincount(taken, None, len(weights)).tolist()
    )


def test_a_large_graph_takes_up_edits_when_that_pays(monkeypatch):
    monkeypatch.setattr("leastway._indexes.graphs.SMALL_GRAPH", 0)
    (graph, _), (plain, _) = lattice(12), lattice(12)
    graph.prepare()[0, 1] = plain[0, 1] = lw.WALL
    paths = [graph.path(0, 143) for _ in range(10)]
    assert [path.algorithm == "hierarchy" for path in paths] == [False] * 8 + [True] * 2
    assert [path.cost for path in paths] == close([plain.path(0, 143).cost] * 10)
    graph[0, 1] = plain[0, 1] = 0.1
    assert graph.is_prepared and graph.paths([0] * 9, range(9))[0].algorithm == "hierarchy"
    assert graph.prepare().path(0, 143).cost == close(plain.path(0, 143).cost)


def test_a_graph_with_no_order_for_new_weights_is_contracted_again(monkeypatch):
    monkeypatch.setattr("leastway._indexes.customizable.dissection_ranks", lambda *_: None)
    graph = triangle().prepare()
    assert graph.with_weights("km").path("a", "c").algorithm == "hierarchy"
    graph["a", "b"] = 9
    assert (graph.is_prepared, graph.path("a", "c").cost) == (False, 3)


def test_a_forbidden_turn_may_force_a_loop_and_is_free_at_a_stop():
    graph = lw.Graph([("s", "x"), ("x", "g"), ("x", "p"), ("p", "x")]).prepare()
    before = graph.begin("s", "g")
    graph.forbid_turns(0, [1])
    assert graph.path("s", "g").nodes == ["s", "x", "p", "x", "g"]
    assert graph.path_via(["s", "x", "g"]).cost == before.run().cost == 2
    assert (graph.nodes, repr(graph)) == (
        ["s", "x", "g", "p"],
        "<Graph: 4 nodes, 4 directed edges>",
    )
    graph.forbid_turns(np.array([3]), np.array([1]))
    assert graph.path("s", "g").status == "unreachable"


def test_in_an_undirected_graph_a_turn_is_forbidden_one_way():
    graph = lw.Graph([("x", "s"), ("g", "x")], directed=False)
    graph.forbid_turns([0], [1])
    assert (graph.path("s", "g").found, graph.path("g", "s").edges) == (False, [1, 0])


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda g: g.path("a", "c").total("miles"), "no edge has 'miles'; .* are 'km'"),
        (lambda g: g.cost_matrix(["a"], ["c"], total="name"), "'name' is text"),
        (lambda g: g.path("a", "c").total([1, 2]), r"each of the 3 edges, but has shape \(2,\)"),
        (lambda g: g.with_weights(2), "a name in edge_data or an array"),
        (lambda g: g.with_weights([1, -1, 1]), "edge 1, from 'b' to 'c', must be 0 or more"),
        (lambda g: g.with_weights([1, "x", 1]), r"with_weights\[.\] must be a number"),
        (lambda g: g.edge_loads(["a"], ["b", "c"]), "1 origins and 2 destinations"),
        (lambda g: g.edge_loads({"a", "b"}, ["b", "c"]), "cannot be a set"),
        (lambda g: g.edge_loads(["a"], ["b"], [math.nan]), r"trips\[0\] is nan"),
        (lambda g: g.forbid_turns([1], [0]), "edge 1, from 'b' to 'c', does not lead on to edge 0"),
        (lambda g: g.forbid_turns([0], [3]), r"to_edges\[0\] is 3, but .* 0 to 2"),
        (lambda g: g.forbid_turns([("a", "b")], [1]), "must be an edge's number"),
        (lambda g: g.forbid_turns([0, 0], [1, 1, 1]), "paired one by one"),
        (lambda g: g.alternatives("a", "c", k=0), "k must be 1 or more"),
        (lambda g: g.alternatives("a", "c", max_overlap=70), "from 0 to 1"),
        (lambda g: g.alternatives("a", "c", max_stretch=0.4), "must be 1 or more"),
        (lambda g: g.path("a", "c").geometry, "with positions"),
        (lambda g: g.field_from(["a"]).isochrones([1]), "with positions"),
        (lambda g: lw.Grid(walls=[[0]]).path((0, 0), (0, 0)).total([1]), "only a path on a Graph"),
    ],
)
def test_bad_values_are_refused(ask, message):
    with pytest.raises(lw.LeastwayError, match=message):
        ask(triangle())
