"""`turn_cost`, against Dijkstra over pairs of a cell and a heading."""

import heapq
import itertools
import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from oracle import GridSpec, near
from strategies import even_grids, free_cells, grids

BRIEFLY = settings(max_examples=settings().max_examples // 2)  # the oracles are slow

square_grids = grids().filter(lambda spec: "layout" not in spec.options)


def moves_of(spec):
    """For each free cell, a list of (head, step, price). A link's step is None."""
    links = {}
    for a, b, cost, both_ways in spec.links:
        links |= {(a, b): cost, (b, a): cost} if both_ways else {(a, b): cost}
    moves = {cell: [] for cell in np.ndindex(spec.costs.shape) if spec.is_free(cell)}
    for cell, listed in moves.items():
        for step in spec.steps(cell):
            head = spec.moved(cell, step)
            if spec.is_free(head) and spec.lets_pass(cell, step):
                tail = cell if spec.options.get("step_cost") == "mean" else head
                cost = (float(spec.costs[head]) + float(spec.costs[tail])) / 2
                if (factor := spec.slope_factor(cell, step)) < math.inf:
                    listed.append((head, step, cost * spec.length(cell, step) * factor))
    for (a, b), cost in links.items():
        if a in moves and b in moves:
            moves[a].append((b, None, cost))
    return moves


def onward(moves, cell, heading, turn_cost):
    for head, step, price in moves[cell]:
        is_turn = None not in (heading, step) and step != heading
        yield head, step or heading, price + turn_cost * is_turn


def least_costs(moves, start, turn_cost):
    order = itertools.count()
    heap, seen, least = [(0, 0, start, None)] * (start in moves), set(), {}
    while heap:
        cost, _, cell, heading = heapq.heappop(heap)
        if (cell, heading) not in seen:
            seen.add((cell, heading))
            least.setdefault(cell, cost)
            for head, step, price in onward(moves, cell, heading, turn_cost):
                heapq.heappush(heap, (cost + price, next(order), head, step))
    return least


def walked_cost(moves, path, turn_cost):
    """Two cells may be joined in several ways, by a link or round a narrow wrap."""
    costs = {None: 0}
    for a, b in itertools.pairwise(path):
        ways = [
            (cost + price, step)
            for heading, cost in costs.items()
            for head, step, price in onward(moves, a, heading, turn_cost)
            if head == b
        ]
        costs = {step: cost for cost, step in sorted(ways, key=lambda way: -way[0])}
    return min(costs.values())


def turns(path):
    return len(path.waypoints) - 2


@BRIEFLY
@given(st.one_of(square_grids, even_grids(12)), st.sampled_from([0.01, 0.7, 5, 1e6]), st.data())
def test_the_path_is_the_cheapest_with_its_turns(spec, turn_cost, data):
    grid, moves, start = spec.build(), moves_of(spec), data.draw(free_cells(spec))
    least = least_costs(moves, start, turn_cost)
    goals = [data.draw(free_cells(spec)) for _ in range(3)]
    for goal, algorithm in zip(goals, ["auto", "astar", "dijkstra"], strict=True):
        path = grid.path(start, goal, turn_cost=turn_cost, algorithm=algorithm)
        assert path.status == grid.path(start, goal).status
        assert path.cost == near(least.get(goal, math.inf))
        if path:
            assert (path[0], path[-1]) == (start, goal)
            assert path.cost == near(walked_cost(moves, path, turn_cost))
    nearest = grid.path_to_nearest(start, goals, turn_cost=turn_cost)
    assert nearest.cost == near(min(least.get(goal, math.inf) for goal in goals))


@BRIEFLY
@given(even_grids(16), st.sampled_from([1e-9, 1e-300]), st.sampled_from([1, 1e7]), st.data())
def test_a_tiny_cost_gives_the_fewest_turns_among_the_shortest(spec, tiny, scale, data):
    spec.costs *= scale
    start, goal = data.draw(free_cells(spec)), data.draw(free_cells(spec))
    moves = moves_of(spec)
    unit = spec.costs.min() * spec.length((0, 0), (0, 1))
    for listed in moves.values():  # in whole numbers, where a turn is 1 and sums are exact
        listed[:] = [(h, s, round(Fraction(p / unit) * 10**9) * 1000) for h, s, p in listed]
    least = least_costs(moves, start, 1).get(goal)
    path = spec.build().path(start, goal, turn_cost=tiny)
    assert (walked_cost(moves, path, 1) if path else None) == least


@pytest.mark.parametrize("options", [{}, {"diagonal": True}, {"spacing": 0.1, "diagonal": True}])
def test_open_ground_takes_one_turn_and_little_work(options):
    path = lw.Grid(walls=np.zeros((900, 2000)), **options).path((0, 0), (899, 1999), turn_cost=1e-9)
    assert turns(path) == 1
    assert path.expanded < 10_000


def test_no_staircase_among_equal_paths():
    path = lw.Grid(walls=np.zeros((4, 4))).path((0, 0), (3, 3), turn_cost=0.001)
    assert (turns(path), path.cost) == (1, 6.001)


def test_a_link_keeps_the_heading():
    grid = lw.Grid(walls=[[0, 0, 1, 0, 0], [1, 1, 1, 0, 1]])
    grid.link((0, 1), (0, 3), 2)
    assert grid.path((0, 0), (0, 4), turn_cost=10).cost == 4
    assert grid.path((0, 0), (1, 3), turn_cost=10).cost == 14


def test_a_short_trip_in_a_large_volume_takes_little_memory():
    # 27 states for each of these cells would be more than 32 bits can number.
    grid = lw.Grid(walls=np.broadcast_to(False, (440, 440, 440)), diagonal=True)
    grid.path((0, 0, 0), (0, 0, 1), turn_cost=1)
    tracemalloc.start()
    path = grid.path((439, 439, 439), (430, 435, 439), turn_cost=1)
    grown = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert path.cost == near(5 + 4 * math.sqrt(2) + 1)
    assert grown < 1e7


def test_budgets_count_the_turns():
    grid, ends = lw.Grid(walls=np.zeros((4, 4))), ((0, 0), (3, 3))
    assert grid.path(*ends, turn_cost=1, max_cost=7).cost == 7
    assert grid.path(*ends, turn_cost=1, max_cost=6.9).status == "limit"
    assert grid.path(*ends, turn_cost=1, timeout=0).status == "limit"
    assert grid.path((0, 0), (0, 0), turn_cost=1, max_expansions=0).cost == 0
    partial = grid.path(*ends, turn_cost=1, max_expansions=3, closest=True)
    assert (partial.status, partial.expanded, partial[0]) == ("limit", 3, (0, 0))
    assert grid.path(*ends, turn_cost=1).cost == 7


def test_closest_leads_beside_a_walled_goal():
    grid = lw.Grid(walls=[[0, 0, 0], [0, 0, 1], [0, 0, 1]])
    path = grid.path((0, 0), (2, 2), turn_cost=2, closest=True)
    assert (path.status, path[-1], path.cost) == ("blocked", (2, 1), 5)


def test_the_trace_and_the_heuristic_are_told_cells():
    spec = GridSpec(np.random.default_rng(0).uniform(1, 3, (9, 9)), {"diagonal": True})
    asked = set()

    def heuristic(cell, goal):
        asked.add(cell)
        return math.dist(cell, goal) * (sum(cell) % 2)

    path = spec.build().path((0, 0), (8, 5), turn_cost=1, heuristic=heuristic, trace=True)
    assert path.cost == near(least_costs(moves_of(spec), (0, 0), 1)[8, 5])
    assert set(path) <= {visit.node for visit in path.trace.expanded} <= asked
    assert path.trace.expanded[-1].g == near(path.cost)


def test_turns_follow_edits_and_ignore_an_index():
    grid = lw.Grid(walls=np.zeros((3, 5)))
    assert grid.path((1, 0), (1, 4), turn_cost=1).cost == 4
    grid[1, 2] = lw.WALL
    assert grid.path((1, 0), (1, 4), turn_cost=1).cost == 8
    assert grid.prepare().path((1, 0), (1, 4), turn_cost=1).cost == 8
    grid.link((1, 0), (1, 4), 0.5)
    assert grid.path((1, 0), (1, 4), turn_cost=1).cost == 0.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"turn_cost": -1}, "turn_cost must be 0 or more"),
        ({"turn_cost": math.nan}, "turn_cost must be 0 or more"),
        ({"turn_cost": math.inf}, "turn_cost must be at most"),
        ({"turn_cost": "1"}, "turn_cost must be a number"),
        ({"turn_cost": 1, "algorithm": "jps"}, "takes no turn_cost"),
        ({"turn_cost": 1, "algorithm": "bidirectional"}, "takes no turn_cost"),
        ({"turn_cost": 1, "any_angle": True}, "not both"),
        ({"any_angle": "yes"}, "any_angle must be True or False"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message):
    with pytest.raises(lw.LeastwayError, match=message):
        lw.Grid(walls=[[0, 0]]).path((0, 0), (0, 1), **options)
