"""A goal that cannot be reached is refused with little search, and one that can never is."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from oracle import GridSpec, check_path, dijkstra, near
from strategies import CORNERS, graphs, grids, seeds

START, GOAL, DOOR = (2, 2), (200, 200), (196, 200)
RANDOM = np.random.default_rng(0)
NOISE = np.where(RANDOM.random((300, 300)) < 0.1, np.inf, 1)
ROUGH = RANDOM.uniform(1, 10, NOISE.shape)


def with_room(costs, kind=lw.Grid, **options):
    """The goal lies in a room whose door is open."""
    costs = costs.copy()
    costs[:5, :5] = costs[194:207, 194:207] = 1
    costs[196:205, 196:205] = np.inf
    costs[197:204, 197:204] = costs[DOOR] = 1
    return kind(costs=costs, **options)


def check_some(spec, built, random, nodes):
    adjacency = spec.adjacency()
    for start in random.choice(len(nodes), 2):
        costs = dijkstra(adjacency, [nodes[start]])
        for goal in random.choice(len(nodes), 5):
            assert built.path(nodes[start], nodes[goal]).cost == near(
                costs.get(nodes[goal], math.inf)
            )
        goals = [nodes[at] for at in random.choice(len(nodes), 3)]
        best = min(costs.get(goal, math.inf) for goal in goals)
        assert built.path_to_nearest(nodes[start], goals).cost == near(best)


@given(grids(), seeds)
def test_labels_stay_true_while_doors_and_links_open_and_shut(spec, random):
    spec.costs = np.where(random.random(spec.costs.shape) < 0.4, np.inf, 1)
    grid, cells = spec.build(), list(np.ndindex(spec.costs.shape))
    doors = [cells[at] for at in random.choice(len(cells), 8)]
    for _ in range(5):
        check_some(spec, grid, random, cells)
        for at in random.choice(len(doors), 3):
            door = doors[at]
            grid[door] = spec.costs[door] = 1 if grid[door] == lw.WALL else lw.WALL
        if spec.links and random.random() < 0.5:
            tail, head, *_ = spec.links[random.integers(len(spec.links))]
            spec.links.append((head, tail, random.choice([1, np.inf]), bool(random.integers(2))))
            grid.link(*spec.links[-1])


@given(graphs(), seeds)
def test_labels_stay_true_while_edges_open_and_shut(spec, random):
    graph = spec.build()
    for _ in range(6 if spec.edges else 0):
        check_some(spec, graph, random, range(spec.size))
        for at in random.choice(len(spec.edges), 3):
            pair, weight = spec.edges[at][:2], random.choice([np.inf, np.inf, 500])
            same = [pair] if spec.directed else [pair, pair[::-1]]
            spec.edges = [(a, b, weight if (a, b) in same else w) for a, b, w in spec.edges]
            graph[pair] = weight


@settings(max_examples=settings().max_examples // 3)
@given(st.sampled_from([(5, 150), (70, 9), (3, 3, 70)]), st.sampled_from([None, *CORNERS]), seeds)
def test_floods_cross_the_words_of_the_bitmap(shape, corners, random):
    options = {"diagonal": True, "corners": corners} if corners else {}
    spec = GridSpec(np.where(random.random(shape) < random.uniform(0.1, 0.6), np.inf, 1), options)
    cells = list(np.ndindex(shape))
    for tail, head in random.choice(len(cells), (random.integers(3), 2)):
        spec.links.append((cells[tail], cells[head], 1, bool(random.integers(2))))
    grid = spec.build()
    grid[cells[0]] = spec.costs[cells[0]] = 2  # after an edit the floods get a larger share
    check_some(spec, grid, random, cells)


@pytest.mark.parametrize(
    ("grid", "options"),
    [
        (with_room(NOISE), {}),
        (with_room(NOISE), {"any_angle": True}),
        (with_room(NOISE, diagonal=True), {"algorithm": "astar"}),
        (with_room(NOISE, diagonal=True, corners="squeeze"), {"timeout": 60}),
        (with_room(NOISE), {"turn_cost": 1}),
        (with_room(ROUGH), {}),
        (with_room(ROUGH), {"algorithm": "dijkstra"}),
        (with_room(ROUGH), {"algorithm": "bidirectional"}),
        (with_room(ROUGH), {"heuristic_weight": 2}),
        (with_room(ROUGH, wrap=True), {}),
        (with_room(ROUGH, lw.HexGrid), {}),
    ],
)
def test_a_goal_that_a_door_has_just_sealed_in_is_refused_early(grid, options):
    for most in (2000, 0, 0):
        assert grid.path(START, GOAL, **options)
        grid[DOOR] = lw.WALL
        path = grid.path(START, GOAL, **options)
        assert path.status == "unreachable"
        assert path.expanded <= most * (10 if path.algorithm == "sweep" else 1)
        grid[DOOR] = 1


def test_a_way_out_is_not_a_way_in():
    grid = with_room(NOISE)
    grid.link(GOAL, START, 5, both_ways=False)
    grid[DOOR] = lw.WALL
    path = grid.path(START, GOAL)
    assert (path.status, path.expanded < 200) == ("unreachable", True)
    assert grid.path(GOAL, START).cost == 5


def test_several_goals_are_refused_only_if_all_are_sealed_in():
    grid = with_room(NOISE)
    grid[DOOR] = lw.WALL
    assert grid.path_to_nearest(START, [GOAL, (194, 194)])[-1] == (194, 194)
    path = grid.path_to_nearest(START, [GOAL, (201, 201), DOOR])
    assert (path.status, path.expanded < 200) == ("unreachable", True)


def test_a_sealed_goal_is_still_approached():
    grid = with_room(NOISE)
    grid[DOOR] = lw.WALL
    for _ in range(2):
        path = grid.path(START, GOAL, closest=True)
        assert (path.status, math.dist(path[-1], GOAL)) == ("unreachable", 5)


def test_many_pockets_soon_cost_no_search_at_all():
    costs = NOISE.copy()
    pockets = [(row, col) for row in range(20, 290, 20) for col in range(20, 290, 20)]
    for row, col in pockets:
        costs[row - 1 : row + 2, col - 1 : col + 2] = np.inf
        costs[row, col] = 1
    grid = with_room(costs)
    paths = [grid.path(START, pocket) for pocket in pockets if pocket != GOAL]
    assert not any(paths)
    assert not any(path.expanded for path in paths[50:])


def test_more_doors_than_the_labels_can_list():
    spec = GridSpec(np.ones((3, 400)))
    spec.costs[1] = np.inf
    grid = spec.build()
    assert not grid.path((0, 0), (2, 0))
    for col in range(399, 0, -2):
        grid[1, col] = 1
    for col in range(399, 1, -2):
        grid[1, col] = lw.WALL
    spec.costs[1, 1] = 1
    check_path(spec.adjacency(), grid.path((0, 0), (2, 0)), (0, 0), (2, 0))
