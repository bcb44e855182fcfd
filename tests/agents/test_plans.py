"""First plans and improved ones, walked by the referee."""

import math
import pickle
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from agents.referee import Referee, aisles, drawn, noise, scattered, with_agents
from oracle import GridSpec, near
from strategies import GraphSpec, maps

PINNED = Path(__file__).parents[1] / "saving" / "version7"


@given(with_agents(maps(), 25, 0.4), st.sampled_from([0, 0.004]), st.sampled_from([1, 3]))
def test_a_plan_is_legal_on_any_map(instance, improve, workers):
    referee, starts, goals = instance
    built = referee.spec.build()
    plan = built.plan(starts, goals, timeout=0.05, improve=improve, workers=workers)
    alone = referee.alone(starts, goals)
    if plan:
        referee.check_plan(plan, starts, goals)
        assert plan.lower_bound == near(alone)
        assert plan.cost <= built.plan(starts, goals).cost * (1 + 1e-12)
    else:
        assert plan.status == "unreachable" or (plan.status == "limit" and alone < math.inf)


@given(with_agents(maps(), 1))
def test_an_agent_alone_takes_a_cheapest_path(instance):
    referee, starts, goals = instance
    plan = referee.spec.build().plan(starts, goals)
    assert plan.cost == pytest.approx(referee.alone(starts, goals), rel=1e-5)


@pytest.mark.parametrize(
    ("spec", "count"),
    [
        (aisles(), 150),
        (noise(24, 0.3), 130),
        (noise(12, 0), 135),
        (noise(16, 0.3, diagonal=True, corners="squeeze"), 120),
        (noise(16, 0.2, layout="odd-r"), 120),
        (GridSpec(np.ones((4, 5, 5)), {"diagonal": True, "wrap": True}), 80),
        (GridSpec(np.random.default_rng(0).integers(0, 9, (16, 16)).astype(float)), 120),
    ],
)
@pytest.mark.parametrize("workers", [1, 3])
def test_a_crowded_map_is_solved_and_improved(spec, count, workers):
    built, (starts, goals), referee = spec.build(), scattered(spec, count), Referee(spec)
    first = built.plan(starts, goals, timeout=None)
    better = built.plan(starts, goals, timeout=None, improve=0.1, workers=workers)
    referee.check_plan(better if workers > 1 else first, starts, goals)
    assert first.lower_bound == better.lower_bound < better.cost <= first.cost


def test_improving_makes_a_plan_much_cheaper():
    spec = noise(20, 0.1)
    built, (starts, goals) = spec.build(), scattered(spec, 50)
    first = built.plan(starts, goals)
    excess = (
        built.plan(starts, goals, improve=seconds).cost - first.lower_bound for seconds in (0.1, 3)
    )
    assert any(left < 0.4 * (first.cost - first.lower_bound) for left in excess)


@pytest.mark.parametrize("costs", [np.ones((9, 9)), np.full((9, 9), 0.1) + np.eye(9) / 7])
def test_improving_ends_once_no_agent_is_delayed(costs):
    grid, starts, goals = lw.Grid(costs=costs), [(0, 0), (0, 5)], [(0, 4), (8, 1)]
    began = time.monotonic()
    plans = [grid.plan(starts, goals, improve=60, seed=seed) for seed in range(10)]
    assert all(plan.is_optimal for plan in plans)
    assert time.monotonic() - began < 30


def test_the_seed_fixes_the_plan():
    spec = aisles()
    ends, built = scattered(spec, 100), spec.build()
    plans = [built.plan(*ends, seed=5), spec.build().plan(*ends, seed=5, workers=1, timeout=99)]
    assert np.array_equal(plans[0].positions, plans[1].positions)
    assert not np.array_equal(plans[0].positions, built.plan(*ends, seed=10**30).positions)


def test_a_wait_costs_the_cheapest_step_and_ends_at_the_last_arrival():
    edges = [("a", "x", 5), ("x", "b", 5), ("c", "x", 5), ("x", "d", 5), ("far", "away", 2)]
    plan = lw.Graph(edges).plan(["a", "c", "far"], ["b", "d", "far"])
    assert sorted(path.cost for path in plan.paths) == [0, 10, 12]
    assert (plan.cost, plan.lower_bound, plan.makespan, plan.is_optimal) == (22, 20, 3, False)
    assert plan.positions[0] == ["a", "c", "far"]


def test_a_path_on_a_graph_has_the_edges_of_its_moves():
    places = {"a": (0, 0), "x": (1, 0), "b": (2, 0), "c": (1, 1), "d": (1, -1)}
    edges = [("a", "x", 9), ("x", "a", 1), ("x", "b", 1), ("c", "x", 1), ("d", "x", 1)]
    plan = lw.Graph(edges, directed=False, positions=places).plan(["a", "c"], ["b", "d"])
    for opened in (plan, pickle.loads(pickle.dumps(plan))):
        assert sorted(map(len, opened.paths)) == [3, 4]
        assert [path.edges for path in opened.paths] == [[1, 2], [3, 4]]
        assert opened.paths[0].geometry.tolist() == [[0, 0], [1, 0], [2, 0]]
        assert opened.paths[1].geometry.tolist() == [[1, 1], [1, 0], [1, -1]]
        assert opened.paths[1].total([1, 2, 3, 4, 5]) == 9


@pytest.mark.parametrize(
    ("shape", "starts", "goals"),
    [
        ((2, 2), [(0, 0), (0, 1)], [(1, 1), (1, 0)]),
        ((2, 2, 2), [(0, 0, 0), (0, 0, 1)], [(1, 1, 1), (1, 1, 0)]),
        ((2, 2, 2), [(0, 0, 1), (1, 0, 1)], [(1, 1, 1), (0, 1, 1)]),
    ],
)
def test_diagonals_do_not_cross(shape, starts, goals):
    assert lw.Grid(walls=np.zeros(shape), diagonal=True).plan(starts, goals).makespan > 1


def test_a_plan_follows_each_kind_of_edit():
    grid, ends = drawn("...", "...").build(), ([(0, 0)], [(0, 2)])
    costs = [grid.plan(*ends).cost]
    grid[0, 1] = lw.WALL
    costs.append(grid.plan(*ends).cost)
    grid.block((1, 0), (1, 1))
    costs.append(grid.plan(*ends).cost)
    grid.link((0, 0), (0, 2), 7)
    assert [*costs, grid.plan(*ends).cost] == [2, 4, math.inf, 7]
    graph = GraphSpec(2, [(0, 1, 3)], True, None).build()
    assert graph.plan([0], [1]).cost == 3
    graph[0, 1] = 4
    assert graph.prepare().plan([0], [1]).cost == 4


def test_a_long_line_of_agents_is_pushed_without_recursion():
    count = 100_000
    line = np.stack([np.zeros(count, int), np.arange(count)], axis=1)
    crowd = lw.Grid(walls=np.zeros((1, count + 1))).crowd(line, np.full((count, 2), (0, count)))
    assert np.array_equal(crowd.step(), line + np.array([0, 1]))


def test_no_agents_need_no_ticks():
    plan = drawn("#").build().plan([], [], optimal=True, improve=5)
    assert (plan.cost, plan.positions.shape, plan.paths, plan.is_optimal) == (
        0,
        (1, 0, 2),
        [],
        True,
    )


def test_progress_rises_to_its_total():
    spec, reports = aisles(), []
    spec.build().plan(*scattered(spec, 100), improve=0.2, progress=lambda *r: reports.append(r))
    assert reports == sorted(reports)
    assert len(reports) > 1
    assert reports[-1] == (1000, 1000) != reports[-2]


def samples():
    grid, graph = drawn("...", "#.#").build(), lw.Graph([("a", "b", 2), ("b", ("c", 1), 3)])
    swap = [(0, 0), (0, 2)], [(0, 2), (0, 0)]
    failed = grid.plan([(0, 0)], [(1, 0)])
    return grid.plan(*swap, optimal=True), graph.plan(["a", "b"], ["b", ("c", 1)]), failed


@pytest.mark.parametrize("is_pinned", [False, True])
def test_a_pickle_opens_whole(is_pinned):
    pickled = (PINNED / "plans.pickle").read_bytes() if is_pinned else pickle.dumps(samples())
    assert b"_maps" not in pickled
    on_grid, on_graph, failed = pickle.loads(pickled)
    referee = Referee(drawn("...", "#.#"))
    referee.check_plan(on_grid, [(0, 0), (0, 2)], [(0, 2), (0, 0)])
    assert repr(on_grid) == "<Plan found, 2 agents, 4 ticks, cost 7, optimal>"
    assert on_graph.positions == [["a", "b"], ["b", ("c", 1)]]
    assert [(path.cost, path.edges) for path in on_graph.paths] == [(2, [0]), (3, [1])]
    assert (failed.status, failed.reason) == ("blocked", samples()[2].reason)
