"""`path.reason`: why there is no path."""

import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed
from leastway._core.search.regions import UndirectedRegions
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


def chain(size):
    """One way from 0 up to `size`, and a closed edge on to one more node."""
    return lw.Graph.from_arrays(range(size + 1), range(1, size + 2), [1] * size + [lw.WALL])


@pytest.mark.parametrize("size", [5, 5000])
def test_an_edit_never_makes_a_reason_false(size):
    graph = chain(size)
    back, read, unread = graph.path(3, 0), graph.path(0, size + 1), graph.path(0, size + 1)
    graph[0, 1] = 7
    assert back.reason == "one-way steps cut the goal 0 off from the start 3"
    assert "separate regions" in read.reason
    graph[size, size + 1] = 1
    assert "separate regions" in read.reason
    assert unread.reason.startswith("the start 0 and" if size == 5 else "no steps lead from")
    assert graph.path(size + 1, 0).reason.startswith("one-way steps")


def test_a_failed_path_does_not_keep_its_map_alive():
    graph = chain(5000)
    path, now = graph.path(3, 0), graph._snapshot
    arrays = [weakref.ref(array) for array in (now.network.weights, now.names.array)]
    del graph, now
    assert [array() for array in arrays] == [None, None]
    assert path.reason == "no steps lead from the start 3 to the goal 0"


def test_dropped_region_labels_clear_their_weak_references():
    graph, cleared = chain(5), []
    labels = weakref.ref(graph._snapshot.caches.need(UndirectedRegions), cleared.append)
    graph[5, 6] = 1
    assert len(cleared) == 1
    assert labels() is None


def test_threads_that_read_reasons_at_once_all_get_the_precise_one():
    graph = chain(400_000)
    paths = [graph.path(400_000, goal) for goal in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda path: path.reason.startswith("one-way steps"), paths))
