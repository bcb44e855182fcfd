import math
import runpy
import time
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from oracle import check_path, dijkstra, near, reversed_adjacency, walk
from strategies import graphs, seeds


@st.composite
def trips(draw):
    """An adjacency, a goal, and a heuristic that never overestimates but is inconsistent."""
    spec, random = draw(graphs()), draw(seeds)
    steps, goal = spec.adjacency(), int(random.integers(spec.size))
    left = dijkstra(reversed_adjacency(steps), [goal])
    estimates = {n: left.get(n, 7) * random.choice([0, 0.5, 0.999]) for n in steps}
    return steps, goal, lambda node, goal: estimates[node]


def successors(steps):
    return lambda node: steps[node].items()


def count_up(n):
    yield n + 1, 1


@given(trips())
def test_the_path_is_the_cheapest_with_or_without_a_heuristic(trip):
    steps, goal, heuristic = trip
    for options in (
        {},
        {"algorithm": "dijkstra"},
        {"algorithm": "astar"},
        {"heuristic": heuristic},
    ):
        check_path(steps, lw.search(0, goal, successors(steps), **options), 0, goal)


@given(trips(), st.sampled_from([0, 0.5, 1.5, 10]))
def test_a_weighted_heuristic_keeps_its_bound(trip, weight):
    steps, goal, heuristic = trip
    best = dijkstra(steps, [0]).get(goal, math.inf)
    path = lw.search(0, goal, successors(steps), heuristic, heuristic_weight=weight)
    assert path.found == (best < math.inf)
    if path:
        walk(steps, path)
        assert path.cost <= best * max(weight, 1) * (1 + 1e-9)


def test_an_inconsistent_heuristic_reopens_a_state():
    steps = {"s": {"a": 1, "b": 4}, "a": {"b": 1}, "b": {"t": 4}, "t": {}}
    path = lw.search("s", "t", successors(steps), lambda state, goal: 5 * (state == "a"))
    assert (path.nodes, path.cost) == (["s", "a", "b", "t"], 6)


@given(trips())
def test_is_goal_finds_the_nearest_state_that_passes(trip):
    steps, goal, _ = trip
    costs = [cost for node, cost in dijkstra(steps, [0]).items() if node >= goal]
    path = lw.search(0, None, successors(steps), is_goal=lambda node: node >= goal)
    assert path.cost == near(min(costs, default=math.inf))
    if path:
        assert path[-1] >= goal
        walk(steps, path)


@given(trips(), st.sampled_from([0, 0.7, 1, 2]), st.booleans())
def test_max_cost_admits_just_the_paths_within_it(trip, share, is_guided):
    steps, goal, heuristic = trip
    best = dijkstra(steps, [0]).get(goal)
    limit = 3 if best is None else share * best
    path = lw.search(0, goal, successors(steps), heuristic if is_guided else None, max_cost=limit)
    if best is None:
        assert path.status in ("limit", "unreachable")
    elif best <= limit:
        check_path(steps, path, 0, goal)
    else:
        assert (path.status, path.nodes, path.cost) == ("limit", [], math.inf)


@given(trips(), st.integers(1, 12))
def test_max_expansions_stops_only_a_search_that_needs_more(trip, budget):
    steps, goal, heuristic = trip
    whole = lw.search(0, goal, successors(steps), heuristic)
    path = lw.search(0, goal, successors(steps), heuristic, max_expansions=budget)
    if whole.expanded <= budget:
        assert path == whole
    else:
        assert (path.status, path.expanded) == ("limit", budget)


@pytest.mark.parametrize("budget", ["max_cost", "max_expansions", "timeout"])
def test_a_budget_of_zero_is_a_limit_but_arriving_is_free(budget):
    assert lw.search(0, 1, count_up, **{budget: 0}).status == "limit"
    path = lw.search(0, 0, count_up, **{budget: 0})
    assert (path.status, path.nodes, path.cost) == ("found", [0], 0)


def test_a_timeout_ends_an_endless_search():
    began = time.monotonic()
    assert lw.search(0, -1, count_up, timeout=0.05).status == "limit"
    assert time.monotonic() - began < 2


@given(trips(), seeds)
def test_closest_leads_to_the_least_estimate_and_the_cheapest_among_those(trip, random):
    steps = trip[0]
    gaps, costs = random.integers(1, 5, len(steps)).tolist(), dijkstra(steps, [0])
    path = lw.search(0, "away", successors(steps), lambda node, goal: gaps[node], closest=True)
    gap, cost = min((gaps[node], cost) for node, cost in costs.items())
    assert (path.status, gaps[path[-1]], path.cost) == ("unreachable", gap, near(cost))
    walk(steps, path)


def test_closest_gives_what_a_budget_allowed():
    path = lw.search(0, 99, count_up, lambda n, goal: goal - n, max_cost=3, closest=True)
    assert (path.status, path.nodes, path.cost) == ("limit", [0, 1, 2, 3], 3)


@given(trips())
def test_the_trace_accounts_for_every_visit(trip):
    steps, goal, heuristic = trip
    path = lw.search(0, goal, successors(steps), heuristic, trace=True)
    assert path == lw.search(0, goal, successors(steps), heuristic)
    assert len(path.trace.expanded) == path.expanded
    still_open = {0: path.trace.expanded[0]}
    for visit, opened in zip(path.trace.expanded, path.trace.opened, strict=True):
        assert visit.f == near(min(other.f for other in still_open.values()))
        assert still_open.pop(visit.node) == visit
        for child in opened:
            g = visit.g + steps[visit.node][child.node]
            assert child[1:4] == (g, heuristic(child.node, goal), visit.node)
            still_open[child.node] = child
    assert set(path.trace.open) == set(still_open.values())


def test_states_are_never_ordered():
    s, a, b, t = (object() for _ in range(4))
    steps = {s: {a: 1, b: 1}, a: {t: 1}, b: {t: 1}, t: {}}
    assert lw.search(s, t, successors(steps), trace=True).cost == 2


def test_a_large_space_outgrows_the_first_workspace():
    assert lw.search(0, 5000, count_up).nodes == list(range(5001))


def test_the_cheapest_of_repeated_steps_counts_and_walls_do_not():
    steps = [(1, 5), (1, Fraction(1, 2)), (1, np.float32(2)), (2, lw.WALL)]
    assert lw.search(0, 1, lambda n: steps).cost == 0.5
    assert lw.search(0, 2, lambda n: steps).status == "unreachable"


def test_a_test_for_the_goal_may_be_an_object_that_is_false():
    class Goals(list):
        def __call__(self, state):
            return state == 3

    assert lw.search(0, None, count_up, is_goal=Goals(), max_cost=9).cost == 3


@pytest.mark.parametrize(
    ("found", "message"),
    [
        (None, r"successors\(0\) must yield \(state, cost\), but returned None"),
        ([1], r"successors\(0\) must yield .* not 1"),
        ([(1, 1, 1)], r"not \(1, 1, 1\)"),
        ([([1], 1)], "hashable"),
        ([(1, -1)], "the cost from 0 to 1 must be 0 or more"),
        ([(1, math.nan)], "the cost from 0 to 1 must be 0 or more"),
        ([(1, "2")], "the cost from 0 to 1 must be a number"),
        ([(1, 10**400)], "too large"),
        ({(1, 2): 5}, r"a dict.*\.items\(\)"),
    ],
)
def test_bad_successors_are_named(found, message):
    with pytest.raises(lw.LeastwayError, match=message):
        lw.search(0, 9, lambda state: found)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": [0]}, "start must be hashable"),
        ({"goal": [0]}, "goal must be hashable"),
        ({"goal": None}, "either a goal or is_goal"),
        ({"is_goal": bool}, "either a goal or is_goal"),
        ({"goal": None, "is_goal": 3}, "is_goal must be a function"),
        ({"successors": {}}, "successors must be a function"),
        ({"algorithm": "bidirectional"}, "predecessors"),
        ({"algorithm": "jps"}, "a grid"),
        ({"closest": True}, "heuristic="),
        ({"heuristic": lambda state, goal: math.nan}, "NaN"),
        ({"heuristic": lambda state, goal: None}, "must be a number"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(lw.LeastwayError, match=message):
        lw.search(**{"start": 0, "goal": 3, "successors": count_up} | options)


@pytest.mark.parametrize("error", [TypeError, ValueError, KeyboardInterrupt])
def test_an_error_in_the_callers_own_code_arrives_as_it_is(error):
    def fails(state):
        yield state + 1, 1
        raise error("mine")

    with pytest.raises(error, match=r"^mine$"):
        lw.search(0, 9, fails)


def test_the_hardest_eight_puzzle_takes_31_moves(capsys):
    runpy.run_path(Path(__file__).parents[2] / "examples/eight_puzzle.py")["main"]()
    assert capsys.readouterr().out.startswith("31 moves")
