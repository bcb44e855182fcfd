"""Jump point search on ground that is even but for some cells and links."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from oracle import GridSpec, dijkstra, near, walk
from strategies import CORNERS, even_grids, seeds

# As multiples of the usual cost.
ODD_COSTS = [[3], [0.5], [0], [0, 0.3, 2, 6], [1 - 1e-12, 1 + 1e-7], [1e-9, 1e9], [1e-200, 1e60]]
LINK_COSTS = [0, 0.5, 1, 2**0.5, 4, 1e4]


def any_cell(spec, random):
    return tuple(random.integers(spec.costs.shape).tolist())


def any_patch(spec, random):
    return tuple(slice(at, at + random.choice([1, 1, 2, 5])) for at in any_cell(spec, random))


def any_link(spec, random):
    """Half of them are so short that they compete with steps."""
    tail, head = any_cell(spec, random), any_cell(spec, random)
    if random.random() < 0.5:
        head = tuple(np.clip(head, np.subtract(tail, 2), np.add(tail, 2)).tolist())
    return tail, head, float(random.choice(LINK_COSTS)), bool(random.integers(2))


@st.composite
def odd_grids(draw):
    """A grid, and the costs that its cells may have: the usual one first."""
    random, options = draw(seeds), draw(even_grids(1)).options
    options["step_cost"] = draw(st.sampled_from(["enter", "mean"]))
    longest = draw(st.sampled_from([(8, 8), (18, 18), (18, 18), (4, 140), (140, 4)]))
    shape = tuple(random.integers(np.add(longest, 1) // 2, np.add(longest, 1)).tolist())
    costs = random.choice([1, 0.1, 3]) * np.array([1.0, *draw(st.sampled_from(ODD_COSTS))])
    spec = GridSpec(np.full(shape, costs[0]), options)
    for _ in range(draw(st.sampled_from([1, 3, 0, 12]))):
        spec.costs[any_patch(spec, random)] = random.choice(costs[1:])
    spec.costs[random.random(shape) < draw(st.sampled_from([0.05, 0, 0.25]))] = np.inf
    spec.costs[0, 0] = costs[0]
    spec.links = [any_link(spec, random) for _ in range(draw(st.sampled_from([0, 1, 12])))]
    return spec, costs


def trips(spec, random, count):
    """The map's steps, a start, the costs from it, and some free goals."""
    adjacency = spec.adjacency()
    start, *goals = map(tuple, random.choice(list(adjacency), count + 1).tolist())
    return adjacency, start, dijkstra(adjacency, [start]), goals


def check_trips(spec, grid, random, count):
    adjacency, start, costs, goals = trips(spec, random, count)
    for goal in goals:
        path = grid.path(start, goal, algorithm="jps")
        assert path.cost == near(costs.get(goal, math.inf))
        assert grid.path(start, goal).cost == near(path.cost)
        if path:
            assert (path[0], path[-1]) == (start, goal)
            walk(adjacency, path)


@given(odd_grids(), seeds)
def test_jumps_find_the_cheapest_path_past_odd_cells_and_links(odd, random):
    check_trips(odd[0], odd[0].build(), random, 12)


@given(odd_grids(), seeds)
def test_jumps_follow_odd_cells_and_links_that_come_and_go(odd, random):
    spec, costs = odd
    grid = spec.build()
    for _ in range(3):
        check_trips(spec, grid, random, 4)
        spec.links.append(any_link(spec, random))
        grid.link(*spec.links[-1])
        tail, head, _, both_ways = spec.links[random.integers(len(spec.links))]
        spec.links.append((tail, head, math.inf, both_ways))
        grid.link(*spec.links[-1])
        odd_cells = map(tuple, np.argwhere(spec.costs != costs[0])[:3].tolist())
        for index in [*odd_cells, tail, any_patch(spec, random), any_cell(spec, random)]:
            grid[index] = spec.costs[index] = random.choice([*costs, costs[0], lw.WALL])
        grid[0, 0] = spec.costs[0, 0] = costs[0]
    check_trips(spec, grid, random, 4)


@given(odd_grids(), seeds)
def test_jumps_past_odd_cells_keep_budgets_and_bounds(odd, random):
    spec, grid = odd[0], odd[0].build()
    adjacency, start, costs, goals = trips(spec, random, 4)
    nearest = min(costs.get(goal, math.inf) for goal in goals)
    assert grid.path_to_nearest(start, goals).cost == near(nearest)
    for goal in set(goals) & set(costs):
        best = costs[goal]
        assert grid.path(start, goal, algorithm="jps", max_cost=best * (1 + 1e-9))
        assert not best or not grid.path(start, goal, algorithm="jps", max_cost=best * (1 - 1e-7))
        greedy = grid.path(start, goal, algorithm="jps", heuristic_weight=2)
        assert greedy.cost <= 2 * best * (1 + 1e-9)
        walk(adjacency, greedy)


@given(odd_grids(), seeds)
def test_jumps_past_odd_cells_end_at_the_closest_cell(odd, random):
    spec, goal = odd[0], any_cell(odd[0], random)
    spec.costs[goal] = lw.WALL if any(goal) else 1
    adjacency, start, costs, _ = trips(spec, random, 0)
    path = spec.build().path(start, goal, algorithm="jps", closest=True)
    walk(adjacency, path)
    gaps = {cell: spec.straight_line(cell, goal) for cell in costs}
    least = min(gaps.values())
    assert gaps[path[-1]] == near(least)
    assert path.cost == near(min(costs[cell] for cell in costs if gaps[cell] <= least * (1 + 1e-9)))


@pytest.mark.parametrize("options", [{}, *({"diagonal": True, "corners": c} for c in CORNERS)])
def test_jumps_stop_at_odd_cells_in_any_word_of_the_bitmap(options):
    random = np.random.default_rng(2)
    costs = random.choice([1, 0, 0.2, 9, np.inf], (70, 131), p=[0.99, 0.002, 0.002, 0.003, 0.003])
    spec = GridSpec(costs, options, [((3, 3), (60, 120), 40, False)])
    check_trips(spec, spec.build(), random, 60)


@pytest.mark.parametrize("cost", [3, 0.5, 0])
def test_one_odd_cell_or_link_adds_little_work(cost):
    grid = lw.Grid(walls=np.zeros((200, 200)), diagonal=True)
    grid[100, 100] = cost
    grid.link((50, 50), (150, 20), 1000)
    path = grid.path((0, 0), (199, 199))
    assert path.algorithm == "jps"
    assert path.expanded < 100
    assert ((100, 100) in list(path)) == (cost < 1)


def test_a_link_made_on_a_wall_is_taken_once_that_opens():
    grid = lw.Grid(walls=[[0, 1, 1, 0]])
    assert grid.path((0, 0), (0, 0))
    grid.link((0, 1), (0, 3), 5, both_ways=False)
    grid[0, 1] = 1
    assert grid.path((0, 0), (0, 3)).cost == 6


def test_rough_ground_is_not_jumped():
    costs = np.random.default_rng(0).choice([1, 1, 1, 3], (100, 100))
    assert lw.Grid(costs=costs).path((0, 0), (99, 99)).algorithm != "jps"


@pytest.mark.parametrize(
    ("algorithm", "walls", "maps"), [("jps", 0.1, range(150)), ("dijkstra", 0.15, [835, 1022])]
)
def test_a_path_does_not_cross_itself_where_rounding_hides_the_loop(algorithm, walls, maps):
    for seed in maps:
        random = np.random.default_rng(seed)
        costs = np.where(random.random((12, 12)) < walls, np.inf, 1e-200)
        costs[:, :2] = 1
        spec = GridSpec(costs, {"diagonal": True, "corners": "cut"})
        path = spec.build().path((0, 0), any_cell(spec, random), algorithm=algorithm)
        assert len(set(path)) == len(path)


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra"])
@pytest.mark.parametrize("spacing", [(1, 1e-30), (2.5e-16, 1)])
def test_a_path_does_not_cross_itself_where_rounding_hides_an_axis(spacing, algorithm):
    for seed in range(1500):
        random = np.random.default_rng(seed)
        grid = lw.Grid(walls=random.random((48, 48)) < 0.2, spacing=spacing, diagonal=False)
        for start, goal in random.integers(48, size=(2, 2, 2)).tolist():
            path = grid.path(tuple(start), tuple(goal), algorithm=algorithm)
            assert len(set(path)) == len(path)


@pytest.mark.parametrize(("seed", "goal"), [(276, (49, 49)), (283, (43, 55)), (686, (54, 51))])
def test_a_swept_path_does_not_cross_itself_where_rounding_hides_the_loop(seed, goal):
    random = np.random.default_rng(seed)
    patches = random.choice([2.5e-16, 5e-16, np.inf], (16, 16), p=[0.85, 0.1, 0.05])
    costs = patches.repeat(5, 0).repeat(5, 1)
    costs[:2, :2] = 1
    spec = GridSpec(costs, {"diagonal": False})
    path = spec.build().path((0, 0), goal)
    assert path.algorithm == "sweep"
    walk(spec.adjacency(), path)
