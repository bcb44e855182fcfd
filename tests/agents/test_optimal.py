"""Whether a plan exists, and its least cost, against a search over joint positions."""

import csv
import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from agents.referee import Referee, aisles, drawn, scattered, with_agents
from leastway._core.agents.optimal.cbs import ConflictSearch
from leastway._maps.agents import planning, roadmaps
from oracle import GridSpec, near
from strategies import GraphSpec, seeds, with_blocks


def walls(random, shape):
    return np.where(random.random(shape) < random.choice([0, 0.2, 0.35]), math.inf, 1.0)


@st.composite
def tiny_maps(draw):
    """Each step costs the same."""
    random = draw(seeds)
    kind = draw(st.sampled_from(["square", "blocked", "graph", "hex", "king", "cube", "torus"]))
    if kind == "graph":
        size = int(random.integers(2, 8))
        edges = [(a, b, 2.5) for a, b in random.integers(size, size=(size + 2, 2)).tolist()]
        return GraphSpec(size, edges, draw(st.booleans()), None)
    options = {
        "hex": {"layout": "odd-r"},
        "king": {"diagonal": True, "diagonal_cost": 1, "corners": "squeeze"},
        "torus": {"wrap": (False, True)},
    }.get(kind, {})
    shape = (2, 2, 2) if kind == "cube" else [(2, 3), (3, 3), (2, 4), (1, 5)][random.integers(4)]
    spec = GridSpec(walls(random, shape), options)
    return draw(with_blocks(st.just(spec))) if kind == "blocked" else spec


@given(with_agents(tiny_maps(), 3))
def test_a_plan_is_found_just_if_there_is_one_and_the_optimum_is_met(instance):
    referee, starts, goals = instance
    built, least = referee.spec.build(), referee.least_cost(starts, goals)
    first = built.plan(starts, goals, timeout=None)
    best = built.plan(starts, goals, timeout=0.2, optimal=True)
    if least == math.inf:
        assert (first.status, first.cost, first.lower_bound) == ("unreachable", least, least)
        assert not best
        return
    for plan in (first, best) if best else (first,):
        referee.check_plan(plan, starts, goals)
        assert plan.lower_bound <= least <= plan.cost


def searched_alone(spec, starts, goals, known):
    """Conflict-based search, with no good plan to make up for one that it prunes by mistake."""
    snapshot, options = spec.build()._snapshot, planning.checked_options(None, 0, True, 0, 1, None)
    planner = planning._Planner(snapshot, *roadmaps.paired_ends(snapshot, starts, goals), options)
    problem = planner._problem(roadmaps.roadmap_of(snapshot))
    search = ConflictSearch(problem.distances, problem.starts, problem.goals, 2**26)
    search.run(known, 3000)
    return search, search.solution >= 0 and planner._answer(problem.roadmap, search.schedule())


@st.composite
def crossings(draw):
    """Two agents whose routes cross in the open, and perhaps a third."""
    random = draw(seeds)
    costs = np.where(random.random((7, 7)) < random.choice([0, 0.08]), math.inf, 1.0)
    lag, (a, b) = int(random.integers(1, 3)), random.integers(3, 6, 2).tolist()
    starts = [(lag, 0), (0, lag), (6, int(random.integers(7)))]
    goals = [(a, b + 1), (a + 1, b), (int(random.integers(1, 4)), int(random.integers(1, 6)))]
    count = int(random.integers(2, 4))
    costs[tuple(np.array(starts + goals).T)] = 1
    count -= count == 3 and goals[2] in goals[:2]
    return Referee(GridSpec(costs)), starts[:count], goals[:count]


CORRIDORS = [
    drawn(".###.", ".....", ".###."),
    drawn("..##..", "......"),
    drawn(".....", ".###.", ".....", "##.##"),
    drawn(".#.#.", "....."),
]


@given(
    st.one_of(with_agents(st.sampled_from(CORRIDORS), 3), crossings(), with_agents(tiny_maps(), 3))
)
def test_splitting_conflicts_loses_no_cheapest_plan(instance):
    referee, starts, goals = instance
    if starts and (least := referee.least_cost(starts, goals)) < math.inf:
        ticks = round(least / (referee.wait or 1))
        search, plan = searched_alone(referee.spec, starts, goals, ticks + 5)
        assert search.bound <= ticks
        if plan:
            assert plan.cost == near(least)
            for before, after in pairwise(plan.positions):
                referee.check_tick(before, after)


@pytest.mark.parametrize(
    ("rows", "starts", "goals", "cost"),
    [
        (["." * 40] * 40, [(1, 0), (0, 1)], [(38, 39), (39, 38)], 153),  # a rectangle
        ([f".{'#' * 38}.", "." * 40, f".{'#' * 38}."], [(0, 0), (0, 39)], [(2, 39), (2, 0)], 122),
        (["." * 60, f"{'#' * 57}.##"], [(0, 0), (0, 57)], [(0, 59), (0, 58)], 118),  # at a goal
    ],
)
def test_the_many_like_ways_to_meet_are_ruled_out_at_once(rows, starts, goals, cost):
    search, plan = searched_alone(drawn(*rows), starts, goals, 2 * cost)
    assert (search.bound, plan.cost) == (cost, cost)


def test_a_plan_that_is_not_proved_in_time_is_the_best_so_far():
    spec = aisles()
    starts, goals = scattered(spec, 100)
    plan = spec.build().plan(starts, goals, optimal=True, timeout=1.0)
    Referee(spec).check_plan(plan, starts, goals)
    assert not plan.is_optimal
    assert Referee(spec).alone(starts, goals) <= plan.lower_bound < plan.cost
    assert plan.cost <= spec.build().plan(starts, goals).cost


def test_the_search_for_a_proof_stops_at_its_limit_of_memory(monkeypatch):
    monkeypatch.setattr("leastway._maps.agents.proving.SEARCH_MEMORY", 50_000)
    spec = aisles()
    plan = spec.build().plan(*scattered(spec, 100), optimal=True, timeout=None)
    assert (plan.status, plan.is_optimal) == ("found", False)


def test_optimal_is_refused_where_steps_differ_in_cost():
    with pytest.raises(ValueError, match=r"steps all cost the same.*1 to 1\.41421; use improve="):
        drawn("..", "..", diagonal=True).build().plan([(0, 0)], [(1, 1)], optimal=True)


def test_the_published_optima_are_met(data):
    folder = data / "mapf" / "bgu"
    rows = list(csv.DictReader((folder / "optimal.csv").read_text().splitlines()))
    assert len(rows) == 41
    for row in rows:
        lines = (folder / row["file"]).read_text().split()
        middle = lines.index("Agents:")
        cells = lines[lines.index("Grid:") + 2 : middle]
        spec = drawn(*("".join(c if c == "." else "#" for c in line) for line in cells))
        ends = [tuple(map(int, line.split(",")[1:])) for line in lines[middle + 2 :]]
        goals, starts = [end[:2] for end in ends], [end[2:] for end in ends]  # in that order
        plan = lw.Grid(costs=spec.costs).plan(starts, goals, optimal=True, timeout=60)
        assert (plan.cost, plan.is_optimal) == (int(row["sum_of_costs"]), True), row["file"]
        Referee(spec).check_plan(plan, starts, goals)
