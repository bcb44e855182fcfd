"""Crowds: each tick is legal, whatever changes between ticks, and agents do arrive."""

import math
import pickle
import threading
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from agents.referee import Referee, aisles, as_nodes, drawn, noise, scattered, with_agents
from oracle import GridSpec
from strategies import maps, seeds


def march(crowd, referee, ticks):
    """The number of ticks until all have arrived, or else None."""
    for tick in range(ticks):
        if crowd.arrived.all():
            return tick
        referee.check_tick(crowd.positions, crowd.step())
    return None


@pytest.mark.filterwarnings("ignore:the goals? of agent")
@given(with_agents(maps(), 30), seeds)
def test_each_tick_is_legal_while_agents_goals_and_walls_change(instance, random):
    referee, nodes, goals = instance
    built = referee.spec.build()
    crowd, places = built.crowd(nodes, goals), list(referee.steps)
    for change in random.integers(8, size=12) if nodes else ():
        agent, place = int(random.integers(len(nodes))), places[random.integers(len(places))]
        if change == 0:
            goals[agent] = goals[random.integers(len(goals))]
            crowd.set_goals([agent], [goals[agent]])
        elif change == 1:
            goals[agent] = place
            crowd.set_goals(agent, place)
        elif change == 2 and len(nodes) > 1:
            del nodes[agent], goals[agent]
            crowd.remove(agent)
        elif change == 3 and place not in nodes and place in referee.steps:
            nodes, goals = [*nodes, place], [*goals, nodes[agent]]
            crowd.add(nodes[-1:], goals[-1:])
        elif change == 4 and place not in nodes and isinstance(referee.spec, GridSpec):
            built[place], referee = lw.WALL, Referee(referee.spec.without([place]))
        assert as_nodes(crowd.positions) == nodes
        nodes, before = as_nodes(crowd.step()), nodes
        referee.check_tick(before, nodes)
        assert crowd.arrived.tolist() == [a == b for a, b in zip(nodes, goals, strict=True)]


@given(with_agents(maps(), 1))
def test_an_agent_alone_takes_a_cheapest_path(instance):
    referee, starts, goals = instance
    crowd, cost = referee.spec.build().crowd(starts, goals), 0
    for _ in range(len(referee.steps) * len(starts)):
        (before,), (after,) = as_nodes(crowd.positions), as_nodes(crowd.step())
        cost += referee.steps[before].get(after, 0)
    least = referee.alone(starts, goals)
    assert cost == pytest.approx(least if least < math.inf else 0, rel=1e-5)


@given(with_agents(st.builds(noise, st.integers(3, 6), st.just(0.35), st.integers(0, 999)), 4, 0.6))
def test_a_few_agents_arrive_wherever_they_have_a_plan(instance):
    referee, starts, goals = instance
    built = referee.spec.build()
    if built.plan(starts, goals, timeout=None):
        assert march(built.crowd(starts, goals), referee, 600) is not None


def two_rooms(corridor, **options):
    rows = ["." * 8 + ("." if row == 4 else "#") * corridor + "." * 8 for row in range(9)]
    return drawn(*rows, **options)


@pytest.mark.parametrize("corridor", [1, 30])
@pytest.mark.parametrize("options", [{}, {"diagonal": True}, {"layout": "odd-r"}])
@pytest.mark.parametrize("shares_goals", [False, True])
def test_two_groups_pass_through_one_door(corridor, options, shares_goals):
    spec = two_rooms(corridor, **options)
    left = [(row, col) for row in range(9) for col in range(2)]
    right = [(row, 15 + corridor - col) for row, col in left]
    goals = [right[8]] * 18 + [left[8]] * 18 if shares_goals else right + left
    crowd, referee = spec.build().crowd(left + right, goals), Referee(spec)
    for _ in range(2000):
        if crowd.arrived.all():
            break
        if shares_goals:
            crowd.remove(crowd.arrived)
        referee.check_tick(crowd.positions, crowd.step())
    assert crowd.arrived.all()


@pytest.mark.parametrize(
    ("spec", "count", "stations"),
    [
        (aisles(), 100, slice(None)),
        (noise(20, 0.25), 100, slice(None)),
        (drawn(*["#.#.#.#.#.#.#"] * 3, "." * 13, *["#.#.#.#.#.#.#"] * 3), 10, slice(6)),
    ],
)
def test_a_fleet_keeps_delivering(spec, count, stations):
    random, goals = np.random.default_rng(0), sorted(scattered(spec, spec.costs.size)[0])[stations]
    crowd = spec.build().crowd(scattered(spec, count)[0], random.choice(goals, count))
    late_deliveries = np.zeros(count, int)
    for tick in range(1600):
        crowd.step()
        late_deliveries += crowd.arrived * (tick >= 600)
        crowd.set_goals(crowd.arrived, random.choice(goals, crowd.arrived.sum()))
    assert late_deliveries.min() > 0


def test_agents_with_one_goal_settle_round_it_and_arrive_in_turn():
    spec = noise(15, 0, diagonal=True)
    crowd = spec.build().crowd(scattered(spec, 40)[0], [(7, 7)] * 40)
    settled = [crowd.step() for _ in range(60)]
    assert np.array_equal(settled[30], settled[-1])
    assert abs(settled[-1] - 7).max() <= 5
    for left in range(40, 0, -1):
        assert (len(crowd), crowd.arrived.sum()) == (left, 1)
        crowd.remove(crowd.arrived)
        crowd.step()
    assert crowd.step().shape == (0, 2)


def test_an_agent_gets_through_a_queue_that_fills_its_corridor():
    spec = two_rooms(6)
    queue = [(4, col) for col in range(8, 14)]
    crowd = spec.build().crowd([*queue, (0, 21)], [(4, 8)] * 6 + [(0, 0)])
    assert any(crowd.step()[-1].tolist() == [0, 0] for _ in range(200))


@pytest.mark.parametrize("depth", [1, 4])
def test_a_queue_lets_each_agent_out_of_a_dead_end_in_a_few_ticks(depth):
    spec = drawn(*["." * 15] * 15, *["#######.#######"] * depth)
    homes, has_been = np.argwhere(spec.costs == 1)[:60], np.zeros(60, bool)
    crowd = spec.build().crowd(homes, (14 + depth, 7))
    for _ in range(60 * (2 * depth + 7)):
        crowd.step()
        leaving = crowd.arrived & ~has_been
        has_been |= leaving
        crowd.set_goals(leaving, homes[leaving])
    assert has_been.all()


@pytest.mark.parametrize(
    ("starts", "goals"), [([], []), ([(5, 0)], [(5, 3)]), ([(5, 0), (5, 1)], [(5, 0), (5, 0)])]
)
def test_a_stalled_few_are_freed_though_others_can_never_arrive(starts, goals):
    spec = drawn("#.#.#", "....#", ".####", ".####", "#####", "..#.#")
    crowd = spec.build().crowd([(0, 1), (1, 0), (2, 0), *starts], [(0, 1), (3, 0), (0, 3), *goals])
    referee = Referee(spec)
    for _ in range(200):
        referee.check_tick(crowd.positions, crowd.step())
    assert crowd.arrived[:3].all()


def test_an_agent_waits_for_a_door_to_open():
    grid = drawn("..#..").build()
    crowd = grid.crowd([(0, 0)], [(0, 4)])
    assert {crowd.step()[0, 1] for _ in range(70)} == {0}
    grid[0, 2] = 5
    assert [crowd.step()[0, 1] for _ in range(5)] == [1, 2, 3, 4, 4]


@pytest.mark.parametrize("seed", range(5))
def test_an_agent_with_no_way_to_its_goal_is_got_out_of_a_dead_end(seed):
    crowd = drawn("......#.", "..######").build().crowd([(0, 0), (0, 4)], [(0, 5), (0, 7)], seed)
    assert any(crowd.step()[0, 1] == 5 for _ in range(40))


def test_a_crowd_follows_links_blocks_and_edges():
    spec = drawn("....", "....")
    grid = spec.build()
    crowd = grid.crowd([(0, 0)], [(0, 3)])
    assert crowd.step().tolist() == [[0, 1]]
    grid.block((0, 1), (0, 2))
    assert crowd.step().tolist() == [[1, 1]]
    grid.link((1, 1), (0, 3), 1)
    assert crowd.step().tolist() == [[0, 3]]
    graph = lw.Graph([("a", "b"), ("b", "c")])
    crowd = graph.crowd(["a"], ["c"])
    graph["a", "new"] = graph["new", "c"] = 0.1
    assert [crowd.step(), crowd.step()] == [["new"], ["c"]]


def test_an_agent_steps_off_a_wall_that_is_built_on_it():
    grid = drawn("....", "....", "....").build()
    crowd = grid.crowd([(0, 0), (0, 2), (1, 3)], [(0, 3), (0, 2), (1, 3)])
    grid[0, 0] = grid[0, 2] = lw.WALL
    ticks = np.array([crowd.step() for _ in range(60)])
    assert (grid[ticks[..., 0], ticks[..., 1]] == 1).all()
    assert crowd.arrived.tolist() == [True, False, True]


def test_a_goal_on_a_wall_is_warned_of():
    crowd = drawn(".#.").build().crowd([(0, 0), (0, 2)], [(0, 0), (0, 2)])
    with pytest.warns(
        lw.LeastwayWarning, match=r"goal of agent 1, \(0, 1\), is on a wall; an agent"
    ):
        crowd.set_goals([1], [(0, 1)])
    assert crowd.step().tolist() == [[0, 0], [0, 2]]


def test_tables_are_shared_and_used_again():
    spec = replace(noise(12, 0), options={"diagonal": True})
    starts, goals = scattered(spec, 100)
    crowd = spec.build().crowd(starts[:30], goals[:3] * 10)
    for first in range(0, 96, 3):
        crowd.set_goals(range(30), goals[first : first + 3] * 10)
        crowd.step()
    assert crowd._march.distances.capacity == 3
    crowd.remove(range(3, 30))
    assert march(crowd, Referee(spec), 30) is not None


def test_the_seed_fixes_the_moves():
    spec = aisles()
    crowds = [spec.build().crowd(*scattered(spec, 80), seed=seed) for seed in (1, 1, 2)]
    first, same, other = ([crowd.step().tolist() for _ in range(20)] for crowd in crowds)
    assert first == same != other


def test_threads_take_turns_with_one_crowd():
    spec = aisles()
    shared, alone = (spec.build().crowd(*scattered(spec, 150)) for _ in range(2))
    threads = [threading.Thread(target=lambda: [shared.step() for _ in range(40)]) for _ in "abc"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert np.array_equal(shared.positions, [alone.step() for _ in range(120)][-1])


def test_an_interrupted_step_moves_nobody():
    grid = noise(400, 0).build()
    crowd = grid.crowd([(0, 0), (0, 1)], [(0, 0), (0, 2)])
    crowd.step()
    crowd._march.distances.watch.listener = lambda done: 1 / 0
    crowd.set_goals([0], [(399, 399)])
    with pytest.raises(ZeroDivisionError):
        crowd.step()
    assert crowd.positions.tolist() == [[0, 0], [0, 2]]
    assert crowd.step().sum(axis=1).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: c.add([(0, 1)], [(0, 0)]), r"agents 1 and 2 share the node \(0, 1\)"),
        (lambda c: c.add([(0, 3)], [(0, 0)]), r"start of agent 2, \(0, 3\), is on a wall"),
        (lambda c: c.set_goals([0, 1], [(0, 0)]), "there are 2 agents and 1 goal"),
        (lambda c: c.set_goals({0, 1}, [(0, 0), (0, 1)]), "cannot be a set"),
        (lambda c: c.set_goals(0, (5, 5)), "is outside the grid"),
        (lambda c: c.remove([0, 2]), "there is no agent 2: the crowd has 2"),
        (lambda c: c.remove(-1), "there is no agent -1"),
        (lambda c: c.remove([True]), "numbers, or a mask of 2 flags"),
        (lambda c: c.remove("a"), "numbers, or a mask of 2 flags"),
        (lambda c: c.remove([(0, 1)]), "numbers, or a mask of 2 flags"),
        (pickle.dumps, "a Crowd cannot be pickled"),
    ],
)
def test_a_bad_call_is_named_and_changes_nothing(call, message):
    crowd = drawn("...#").build().crowd([(0, 0), (0, 1)], [(0, 1), (0, 2)])
    with pytest.raises(lw.LeastwayError, match=message):
        call(crowd)
    assert crowd.step().tolist() == [[0, 1], [0, 2]]
    assert repr(crowd) == "<Crowd of 2 agents, 2 arrived>"


def test_diagonals_never_cross_where_a_link_stands_in_for_a_blocked_step():
    """Each agent has eight steps, but none to the other, whose diagonal it would cross."""
    grid = lw.Grid(walls=np.zeros((6, 6)), diagonal=True, corners="squeeze")
    grid.block((2, 2), (2, 3))
    grid.link([(2, 2), (2, 3)], [(0, 0), (0, 5)], 50)
    moved = grid.crowd([(2, 2), (2, 3)], [(3, 3), (3, 2)]).step().tolist()
    assert moved != [[3, 3], [3, 2]] and ([3, 3] in moved or [3, 2] in moved)
