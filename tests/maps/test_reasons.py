"""`path.reason`: why there is no path."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed
from oracle import dijkstra, regions_of
from strategies import maps, nodes_of

SPLIT = [[0, 0, 1, 0, 0]]


def true_reason(adjacency, start, goal):
    here, there = f"the start {start}", f"the goal {goal}"
    walls = [end for end, node in ((here, start), (there, goal)) if node not in adjacency]
    if walls:
        return ", and ".join(f"{end} is on a wall" for end in walls)
    if goal in dijkstra(adjacency, [start]):
        return None
    if goal in regions_of(adjacency)[start]:
        return f"one-way steps cut {there} off from {here}"
    return f"{here} and {there} lie in separate regions"


@given(maps(), st.booleans(), st.data())
def test_the_reason_is_the_true_one(spec, prepared, data):
    pairs = data.draw(st.lists(st.tuples(nodes_of(spec), nodes_of(spec)), min_size=1, max_size=5))
    adjacency, built = spec.adjacency(), indexed(spec.build()) if prepared else spec.build()
    expected = [true_reason(adjacency, *pair) for pair in pairs]
    assert [built.path(*pair).reason for pair in pairs] == expected
    assert [path.reason for path in built.paths(*zip(*pairs, strict=True))] == expected
    assert [built.path_to_nearest(a, [b]).reason for a, b in pairs] == expected


@pytest.mark.parametrize(
    ("ask", "reason"),
    [
        (lambda m: m.path((0, 0), (0, 2), closest=True), "the goal (0, 2) is on a wall"),
        (lambda m: m.smooth(m.path((0, 2), (0, 0))), "the start (0, 2) is on a wall"),
        (
            lambda m: m.path((0, 0), (0, 1), max_cost=0.5, max_expansions=1_000_000),
            "the search stopped at its limit, max_cost=0.5 or max_expansions=1000000",
        ),
        (lambda m: m.path_to_nearest((0, 0), [(0, 2), (0, 2)]), "every goal is on a wall"),
        (
            lambda m: m.path_to_nearest((0, 0), [(0, 2), (0, 4)]),
            "the start (0, 0) and every goal lie in separate regions",
        ),
        (lambda m: m.path_to_nearest((0, 0), []), "no goal was given"),
        (lambda m: m.path_via([(0, 0), (0, 2), (0, 1)]), "the waypoint (0, 2) is on a wall"),
        (
            lambda m: m.path_via([(0, 0), (0, 1), (0, 4)]),
            "the waypoint (0, 1) and the goal (0, 4) lie in separate regions",
        ),
        (lambda m: m.field_from([(0, 0)]).path((0, 1)), None),
        (lambda m: m.field_from([(0, 0)]).path((0, 2)), "the goal (0, 2) is on a wall"),
        (lambda m: m.field_to([(0, 2)]).path((0, 0)), "every goal is on a wall"),
        (lambda m: m.field_from([]).path((0, 0)), "no source was given"),
        (
            lambda m: m.field_to([(0, 0)]).path((0, 4)),
            "no steps lead from the start (0, 4) to any goal",
        ),
        (
            lambda m: m.field_from([(0, 0)], max_cost=0.5).path((0, 1)),
            "the field stopped at its max_cost without reaching the goal (0, 1)",
        ),
        (
            lambda m: lw.search((0, 0), (0, 4), m.steps),
            "no steps lead from the start (0, 0) to the goal (0, 4)",
        ),
        (
            lambda m: lw.search((0, 0), None, m.steps, is_goal=lambda cell: False),
            "no steps lead from the start (0, 0) to any goal",
        ),
        (
            lambda m: lw.search((0, 0), (0, 4), m.steps, max_expansions=1),
            "the search stopped at its limit, max_expansions=1",
        ),
    ],
)
def test_every_question_gives_its_reason_and_a_pickle_keeps_it(ask, reason):
    path = ask(lw.Grid(walls=SPLIT))
    assert path.reason == pickle.loads(pickle.dumps(path)).reason == reason


def test_a_reason_is_of_the_map_as_it_was_searched():
    grid = lw.Grid(walls=SPLIT)
    blocked, apart = grid.path((0, 0), (0, 2)), grid.path((0, 0), (0, 4))
    grid[0, 2] = 1
    assert "on a wall" in blocked.reason and "separate regions" in apart.reason

    graph = lw.Graph([("a", "b", 1), ("c", "b", lw.WALL)])
    read, unread = graph.path("a", "c"), graph.path("a", "c")
    assert "separate regions" in read.reason
    graph["c", "b"] = 1
    assert "separate regions" in read.reason
    assert unread.reason == "no steps lead from the start 'a' to the goal 'c'"
    assert graph.path("a", "c").reason == "one-way steps cut the goal 'c' off from the start 'a'"
