"""Places and forbidden turns in every question, held against a search that knows no splitting."""

import copy
import math
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from leastway.integrations import dask
from road_oracle import close, some_ends, towns
from strategies import seeds

fewer = settings(max_examples=max(settings().max_examples // 2, 1))
OPTIONS = [
    {},
    {"algorithm": "astar"},
    {"algorithm": "dijkstra", "trace": True},
    {"algorithm": "bidirectional"},
    {"algorithm": "bidirectional", "trace": True},
    {"heuristic": lambda node, goal: 0},
    {"closest": True},
    {"max_cost": 1e6},
]


def setting(town, random, count):
    graph = town.graph()
    graph = graph.prepare() if random.random() < 0.5 else graph
    avoid = random.choice(town.labels, random.choice([0, 0, 1, 2])).tolist()
    ends = some_ends(town, graph, random, count + 1)
    if random.random() < 0.25:
        avoid.append(ends[random.choice([0, 1, -1, -1])])
    return graph, ends[:count], avoid


def check(town, path, start, goal, avoid):
    assert (path.cost if path else math.inf) == close(town.cost(start, goal, avoid))
    if path:
        town.walk(path, start, goal, avoid)
    else:
        assert path.reason


@given(towns(), seeds)
def test_a_path_is_the_cheapest_with_any_options(town, random):
    graph, ends, avoid = setting(town, random, 4)
    for start, goal in (ends[:2], ends[1::-1], ends[2:], (ends[0], ends[0])):
        options = OPTIONS[random.integers(len(OPTIONS))] if random.random() < 0.6 else {}
        check(town, graph.path(start, goal, avoid=avoid or None, **options), start, goal, avoid)
    search = graph.begin(*ends[:2], avoid=avoid)
    while not search.done:
        path = search.run(max_expansions=1)
        graph.path(*ends[2:])
    check(town, path, *ends[:2], avoid)


@fewer
@given(towns(), seeds)
def test_the_nearest_of_several_goals_and_a_trip_through_them(town, random):
    graph, (start, *goals), avoid = setting(town, random, 4)
    path = graph.path_to_nearest(start, goals, avoid=avoid)
    assert path.cost == close(min(town.cost(start, goal, avoid) for goal in goals))
    if path:
        town.walk(path, start, None, avoid)
        assert path[-1] in map(town.plain, goals)

    trip, avoid = (
        graph.path_via([start, *goals], avoid=avoid),
        set(map(town.plain, avoid)) - {town.plain(start)},
    )
    legs = zip([start, *goals], goals, strict=False)
    assert trip.cost == close(sum(town.cost(*leg, avoid) for leg in legs))
    if trip:
        town.walk(trip, start, goals[-1], avoid, trip._stops)


@fewer
@given(towns(has_ties=False), seeds, st.sampled_from([math.inf, 9.0]))
def test_batches_matrices_totals_and_loads_agree_with_single_paths(town, random, max_cost):
    graph, ends, avoid = setting(town, random, 9)
    sources, targets = (ends[:3], ends[1:]) if random.random() < 0.5 else (ends[1:], ends[:3])
    starts, goals = [s for s in sources for _ in targets], targets * len(sources)
    paths = graph.paths(starts, goals, avoid=avoid, workers=1)
    for at in random.choice(len(paths), 5):
        check(town, paths[at], starts[at], goals[at], avoid)
    shape = len(sources), len(targets)
    costs = np.reshape([path.cost for path in paths], shape)
    tolls = np.reshape([path.total("toll") for path in paths], shape)
    assert graph.path_costs(starts, goals, avoid=avoid, workers=1).reshape(shape) == close(costs)
    for total, expected in ((None, costs), ("toll", tolls)):
        matrix = graph.cost_matrix(
            sources, targets, total=total, workers=1, avoid=avoid, max_cost=max_cost
        )
        assert matrix == close(np.where(costs <= max_cost, expected, np.inf))
    if not avoid:
        trips = random.uniform(0, 9, len(starts)) * (costs.ravel() < np.inf)
        loads = graph.edge_loads(starts, goals, trips)
        assert loads @ town.tolls == close(trips @ np.nan_to_num(tolls.ravel(), posinf=0))


@pytest.mark.filterwarnings("ignore:next has led to a junction")
@fewer
@given(towns(), seeds, st.booleans(), st.sampled_from([math.inf, 6.5]))
def test_a_field_has_the_cheapest_way_to_each_node_and_place(town, random, backward, max_cost):
    graph, ends, avoid = setting(town, random, 5)
    roots, initial = ends[:2], random.choice([0, 0, -2, 3], 2)
    sweep = graph.field_to if backward else graph.field_from
    field = sweep(roots, initial=initial, avoid=avoid, max_cost=max_cost)
    field = pickle.loads(pickle.dumps(field)) if random.random() < 0.3 else field
    assert field.costs.shape == field.owner.shape == (len(town.labels),)
    for at, end in enumerate([*town.labels, *ends[1:]]):
        pairs = [(end, root) if backward else (root, end) for root in roots]
        costs = initial + [town.cost(*pair, avoid) for pair in pairs]
        least, path = min(costs) if min(costs) <= max_cost else math.inf, field.path(end)
        assert path.cost == close(least)
        if at < len(town.labels):
            assert field.costs[at] == close(least)
            assert costs[field.owner[at]] == close(least) if path else field.owner[at] == -1
        if path:
            root = path[-1 if backward else 0]
            paid = min(initial[[town.plain(each) == root for each in roots]])
            town.walk(path, *((end, None) if backward else (None, end)), avoid, initial=paid)
            ahead = path.nodes if backward else path.nodes[::-1]
            assert town.plain(field.next([end])[0]) == ahead[min(1, len(path) - 1)]


@fewer
@given(towns(), seeds)
def test_edits_and_new_weights_keep_the_turns_and_the_index(town, random):
    graph, ends, _ = setting(town, random, 4)
    was_prepared, before = graph.is_prepared, graph.path(*ends[:2])
    weights = random.choice([0, 1, 2.5, 7, np.inf], len(town.edges))
    other, new = graph.with_weights(weights), replace(town, weights=weights)
    check(new, other.path(*ends[:2]), *ends[:2], ())

    edited = replace(town, weights=town.weights.copy())
    for _ in range(3):
        pair, weight = (
            town.edges[random.integers(len(town.edges))][:2],
            random.choice([0.5, 9, np.inf]),
        )
        graph[10 * pair[0] + 3, 10 * pair[1] + 3] = weight
        for edge, (tail, head, _) in enumerate(town.edges):
            if pair == (tail, head) or (pair == (head, tail) and not town.directed):
                edited.weights[edge] = weight
        assert graph.is_prepared == other.is_prepared == was_prepared
        if random.random() < 0.6:
            check(edited, graph.path(*ends[2:]), *ends[2:], ())
    check(edited, pickle.loads(pickle.dumps(graph)).path(*ends[:2]), *ends[:2], ())
    check(town, before, *ends[:2], ())


@fewer
@given(towns(), seeds)
def test_steps_from_a_place_or_a_split_junction(town, random):
    graph, (end,), avoid = setting(town, random, 1)
    here, expected = town.plain(end), {}
    for there in set(town.labels) - (set(map(town.plain, avoid)) - {here}):
        for edge, weight in enumerate(town.weights):
            for a, b in town.parts(here, there, edge, avoid):
                expected[there] = min(expected.get(there, math.inf), weight * abs(b - a))
    steps = graph.steps(end, avoid=avoid)
    assert len(steps) == len(expected) or here in map(town.plain, avoid)
    assert dict(steps) | {here: 0} == close(expected | {here: 0})


def street(**options):
    return lw.Graph([("a", "b", 10)], positions={"a": (0, 0), "b": (10, 0)}, **options)


def test_two_places_on_a_one_way_edge_are_joined_one_way():
    graph = street()
    first, second = graph.snap([(2, 1), (7, 1)])
    path, back = graph.path(first, second), graph.path(second, first)
    assert (path.nodes, path.edges, path.cost) == ([first, second], [0], close(5))
    assert path.geometry.tolist() == [[2, 0], [7, 0]]
    assert (back.status, back.geometry.shape, back.total([1])) == ("unreachable", (0, 2), math.inf)
    assert "<Place (7, 0), 70% along edge 0>" in back.reason


def test_a_place_is_refused_by_a_graph_that_it_does_not_lie_on():
    place = street().snap((2, 1))
    other = lw.Graph([("a", "b")], positions={"a": (0, 5), "b": (10, 5)})
    with pytest.raises(ValueError, match="does not lie on this graph"):
        other.path(place, "b")
    with pytest.raises(KeyError, match="is not a node"):
        lw.Graph([("a", "b")]).path(place, "b")
    assert street().with_weights([5]).path(place, "b").cost == 4
    assert street().path(pickle.loads(pickle.dumps(place)), "b").cost == 8


def test_closest_goes_by_the_point_of_the_place():
    points = {"a": (0, 0), "b": (100, 0), "s": (0, 9), "mid": (60, 9), "far": (100, 9)}
    graph = lw.Graph([("a", "b"), ("b", "a"), ("s", "mid"), ("mid", "far")], positions=points)
    assert graph.path("s", graph.snap((55, 0)), closest=True).nodes == ["s", "mid"]


def test_a_heuristic_and_a_trace_see_the_places():
    graph, seen = street(directed=False), set()
    start, goal = graph.snap([(2, 1), (7, 1)])
    path = graph.path(start, goal, heuristic=lambda *ends: seen.add(ends) or 0, trace=True)
    assert [visit.node for visit in path.trace.expanded] == [start, "a", goal]
    assert seen == {(node, goal) for node in (start, goal, "a", "b")}


def test_many_places_at_once_and_on_two_threads():
    graph = street(directed=False)
    places = graph.snap(np.column_stack([np.linspace(0.1, 9.9, 300), np.ones(300)]))
    xs = np.array([place.point[0] for place in places])
    assert graph.path_costs(places, places[::-1], workers=2) == close(abs(xs - xs[::-1]))
    assert graph.prepare().cost_matrix(places, places, workers=2) == close(abs(xs - xs[:, None]))
    assert graph.path_to_nearest("b", places, algorithm="astar").nodes == ["b", places[-1]]


def square():
    points = {"a": (0, 0), "b": (10, 0), "c": (10, 10), "d": (0, 10)}
    edges = [(*ends, 10) for ends in ("ab", "bc", "cd", "da")]
    graph = lw.Graph(edges, directed=False, positions=points)
    return graph, *graph.snap([(2, 0), (8, 0), (5, 0)])


@pytest.mark.parametrize("form", [iter, tuple, lambda ends: np.array(ends, object), pd.Series])
def test_places_may_come_in_any_collection(form):
    graph, p, q, between = square()
    assert graph.path(p, q, avoid=form([between])).cost == close(34)
    assert graph.path_via(form([p, q, p]), avoid=form([p])).cost == close(12)
    assert graph.field_from(form([p]), avoid=form([between])).path(q).cost == close(34)
    for total in (None, [10] * 4):
        assert graph.cost_matrix(form([p]), form([q]), total, avoid=form([between])) == close(34)
    assert dask.cost_matrix(
        graph, form([p]), form([q, "b"]), avoid=form([between])
    ).compute() == close(np.array([[34, 32]]))


@pytest.mark.parametrize("is_prepared", [False, True])
def test_using_up_a_paths_nodes_leaves_its_line_and_totals(is_prepared):
    graph, p, _, _ = square()
    graph = graph.prepare() if is_prepared else graph
    for path, line in (
        (graph.path(p, "c"), [[2, 0], [10, 0], [10, 10]]),
        (graph.path("a", "d"), [[0, 0], [0, 10]]),
    ):
        path.nodes.reverse()
        path.nodes.pop()
        for each in (path, copy.copy(path)):
            assert (each.geometry.tolist(), each.total([10] * 4)) == (line, close(path.cost))


def test_next_warns_where_it_could_lead_into_a_forbidden_turn():
    graph = lw.Graph(map(tuple, ["ab", "bc", "bd", "dc"]))
    graph.forbid_turns(0, 1)
    field = graph.field_to(["c"])
    assert (field.path("a").nodes, field.next(["b", "d"])) == (list("abdc"), ["c", "c"])
    with pytest.warns(lw.LeastwayWarning, match="follow field.path"):
        assert field.next("a") == "b"


def test_alternatives_on_undirected_loops_have_their_own_lines_and_come_to_an_end():
    ring = shapely.LineString([(10, 0), (20, 0), (20, 10), (10, 10), (10, 0)])
    graph = lw.Graph.from_lines([shapely.LineString([(0, 0), (10, 0)]), ring])
    for ends, costs in (([(20, 9), (0, 0)], [29]), ([(12, 0), (20, 3)], [11, 29])):
        paths = graph.alternatives(*graph.snap(ends), max_stretch=9)
        assert [shapely.geometry.shape(path).length for path in paths] == close(costs)
        assert [path.cost for path in paths] == close(costs)
    edges = [(4, 1, 3), (4, 4, 3), (0, 4, 3), (4, 3, 3), (4, 4, 1)]
    graph = lw.Graph(edges, directed=False)
    graph.forbid_turns([1, 2, 4], [0, 0, 3])
    assert graph.alternatives(0, 1, 99, max_overlap=1, max_stretch=math.inf)[0].cost == 7
