"""When agents have no plan, and when a call must stop."""

import math
import os
import signal
import threading
import time

import numpy as np
import pytest

import leastway as lw
from agents.referee import aisles, drawn, noise, scattered
from leastway._maps.agents import roadmaps
from leastway.errors import TooLargeError

ROOMS = drawn("...#.", "#..#.").build()
CELLS = {name: divmod(at, 5) for at, name in enumerate("abcXfWdeYg")}
NO_PASSING = "cannot get past each other: no order of moves lets all arrive"


@pytest.mark.parametrize(
    ("starts", "goals", "status", "reason"),
    [
        ("aba", "cde", "blocked", "agents 0 and 2 share the start (0, 0)"),
        ("ab", "dd", "blocked", "agents 0 and 1 share the goal (1, 1)"),
        ("aW", "bc", "blocked", "the start of agent 1, (1, 0), is on a wall"),
        ("ab", "XY", "blocked", "the goals of agents 0 and 1 are on walls; the first is (0, 3)"),
        ("ab", "bf", "unreachable", "agent 1 cannot arrive: no steps lead from (0, 1) to (0, 4)"),
        ("afg", "egf", "unreachable", f"agents 1 and 2 {NO_PASSING}"),
    ],
)
def test_the_reason_names_the_agents(starts, goals, status, reason):
    plan = ROOMS.plan(map(CELLS.get, starts), map(CELLS.get, goals), improve=1, optimal=True)
    assert (plan.status, plan.reason, bool(plan), plan.is_optimal) == (status, reason, False, False)
    assert (plan.cost, plan.makespan, plan.positions.shape) == (math.inf, 0, (0, len(starts), 2))
    assert [(len(path), path.cost, path.reason) for path in plan.paths] == [
        (0, math.inf, reason)
    ] * len(starts)


def test_a_label_with_braces_stays_text():
    plan = lw.Graph([("{0}", "b")]).plan(["{0}", "{0}"], ["b", "b"])
    assert plan.reason == "agents 0 and 1 share the start '{0}'"
    assert (plan.positions, plan.paths[0].edges) == ([], [])


def test_a_long_list_of_agents_is_cut_short():
    plan = ROOMS.plan([(0, 0)] * 1000, [(0, 1)] * 1000)
    assert plan.reason == "agents 0, 1, 2, 3, 4, 5, 6, 7 and 992 more share the start (0, 0)"


@pytest.mark.parametrize("is_one_way", [False, True])
def test_an_impossible_swap_is_found_among_many_agents(is_one_way):
    spec = noise(20, 0)
    starts, goals = scattered(spec, 100)
    costs = np.pad(spec.costs, ((0, 0), (0, 8)), constant_values=math.inf)
    costs[5, 20 if is_one_way else 21 :] = 1
    grid = lw.Grid(costs=costs)
    if is_one_way:
        grid.block((5, 20), (5, 19), both_ways=False)
    plan = grid.plan([*starts, (5, 22), (5, 25)], [*goals, (5, 27), (5, 21)], timeout=None)
    assert plan.status == "unreachable"
    assert plan.reason.startswith("agents 100 and 101 cannot get past each other")


def test_agents_on_a_ring_cannot_change_their_order():
    ring = lw.Graph([(n, (n + 1) % 12) for n in range(12)], directed=False)
    assert ring.plan([0, 1, 2], [5, 6, 7])
    assert ring.plan([0, 1, 2], [6, 5, 7]).reason.startswith("agents 0, 1 and 2 cannot")


def comb():
    """A tree with too little room for its agents to pass, and too many states to show that."""
    edges = [(n, n + 1) for n in range(59)] + [(n, 100 + n) for n in range(0, 60, 2)]
    graph = lw.Graph(edges, directed=False)
    return graph, graph.nodes[2:], graph.nodes[:1:-1]


def test_the_time_runs_out():
    graph, starts, goals = comb()
    began = time.monotonic()
    plan = graph.plan(starts, goals, timeout=0.05)
    assert time.monotonic() - began < 5
    assert (plan.status, plan.cost) == ("limit", math.inf)
    assert plan.reason.startswith(
        "the search stopped at its limit, timeout=0.05, and at best agents"
    )
    assert 0 < plan.lower_bound <= graph.path_costs(starts, goals).sum()


def test_the_time_runs_out_before_the_distances_are_known():
    spec = aisles()
    plan = spec.build().plan(*scattered(spec, 3), timeout=0)
    assert plan.status == "limit"
    assert plan.reason.endswith("timeout=0, before it had measured the way for agents 1 and 2")
    assert spec.build().plan([(0, 0), (0, 1)], [(0, 0), (0, 1)], timeout=0).is_optimal


def test_a_map_with_too_many_steps_is_refused_from_a_sample(monkeypatch):
    grid, counts = lw.Grid(walls=np.zeros((4200, 4200), bool)), []
    monkeypatch.setattr(roadmaps, "MOST_STEPS", 50_000_000)
    check = roadmaps._check_steps
    monkeypatch.setattr(roadmaps, "_check_steps", lambda n: counts.append(n) or check(n))
    with pytest.raises(TooLargeError, match="a map of 50,000,000 steps, and this one has more"):
        grid.plan([(0, 0)], [(0, 1)])
    assert counts[0] < 4 * 4200 * 4199


def test_the_memory_runs_out(monkeypatch):
    monkeypatch.setattr("leastway._maps.agents.problem.SEARCH_MEMORY", 2**10)
    monkeypatch.setattr("leastway._maps.agents.problem.TICKS_PER_STEP", 1)
    graph, starts, goals = comb()
    plan = graph.plan(starts, goals, timeout=None)
    assert plan.reason.startswith("the search stopped at its limit of memory, and at best agents")


def test_tables_that_cannot_fit_are_refused_at_once(monkeypatch):
    monkeypatch.setattr("leastway._checks._memory", lambda: 2**26)
    spec = noise(200, 0)
    for ask in (spec.build().plan, spec.build().crowd):
        with pytest.raises(TooLargeError, match="distances to 1,000 goals from 40,000 nodes"):
            ask(*scattered(spec, 1000))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"timeout": -1}, "timeout must be 0 or more"),
        ({"improve": True}, "improve must be a number, not True"),
        ({"improve": math.inf}, "improve must be from 0"),
        ({"optimal": "yes"}, "optimal must be True or False"),
        ({"seed": 1.5}, "seed must be a whole number"),
        ({"workers": 0}, "workers must be 1 or more"),
        ({"progress": 3}, "progress must be True or a function"),
        ({"goals": []}, "there are 1 start and 0 goals"),
        ({"goals": [(9, 9)]}, r"goals\[0\] \(9, 9\) is outside"),
        ({"starts": {(0, 0), (0, 1)}}, "cannot be a set"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(lw.LeastwayError, match=message):
        ROOMS.plan(**{"starts": [(0, 0)], "goals": [(0, 1)]} | options)


@pytest.mark.parametrize("question", ["plan", "crowd"])
def test_places_and_forbidden_turns_are_refused(question):
    road = lw.Graph([(0, 1), (1, 2)], positions=[(0, 0), (4, 0), (8, 0)])
    with pytest.raises(TypeError, match="agents stand on nodes, but goals holds a Place"):
        getattr(road, question)([0], [road.snap((1, 1))])
    road.forbid_turns(0, 1)
    with pytest.raises(ValueError, match="agents need a graph without forbidden turns"):
        getattr(road, question)([0], [1])


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("options", [None, {"improve": 60, "workers": 2}, {"optimal": True}])
def test_ctrl_c_stops_each_stage_while_other_threads_run(options):
    built, *ends = (aisles().build(), *scattered(aisles(), 60)) if options else comb()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    began, threads = time.monotonic(), threading.active_count()
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            built.plan(*ends, timeout=60, **options or {})
    finally:
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, previous)
    assert time.monotonic() - began < 10
    assert (built._snapshot.topology.readers, threading.active_count()) == (0, threads)
