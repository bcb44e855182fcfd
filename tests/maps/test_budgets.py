"""Every question holds a cost to `max_cost` by the same rule."""

from itertools import pairwise

import numpy as np
import pytest

import leastway as lw
from indexing import indexed

COSTS = [1, 0.1, 0.2]  # the sum of the last two is a little over 0.3
EDGES = [(0, 1, 0.1), (1, 2, 0.2)]
MAPS = {
    "grid": lambda: (lw.Grid(costs=[COSTS]), [(0, 0), (0, 1), (0, 2)]),
    "hexes": lambda: (lw.HexGrid(costs=[COSTS]), [(0, 0), (0, 1), (0, 2)]),
    "voxels": lambda: (lw.Grid(costs=[[COSTS]]), [(0, 0, 0), (0, 0, 1), (0, 0, 2)]),
    "even": lambda: (lw.Grid(costs=np.full((3, 4), 0.1)), [(0, col) for col in range(4)]),
    "graph": lambda: (lw.Graph(EDGES, positions=[(0, 0), (1, 0), (2, 0)]), [0, 1, 2]),
}
BUDGETS = [(0.3, True), (0.3 * (1 - 5e-13), True), (0.3 * (1 - 1e-11), False), (0.29, False)]


@pytest.mark.parametrize(("max_cost", "is_enough"), BUDGETS)
@pytest.mark.parametrize("is_prepared", [False, True])
@pytest.mark.parametrize("kind", MAPS)
def test_paths_trips_and_fields_agree(kind, is_prepared, max_cost, is_enough):
    built, nodes = MAPS[kind]()
    built = indexed(built) if is_prepared else built
    start, goal = nodes[0], nodes[-1]
    answers = [
        built.path_to_nearest(start, [goal], max_cost=max_cost),
        built.path_via(nodes, max_cost=max_cost),
        built.path_via([*nodes, goal], max_cost=max_cost),
        built.field_from([start], max_cost=max_cost).path(goal),
        built.field_to([goal], max_cost=max_cost).path(start),
    ]
    for algorithm in ("auto", "astar", "dijkstra", "bidirectional"):
        answers.append(built.path(start, goal, max_cost=max_cost, algorithm=algorithm))
        near = built.path(start, goal, max_cost=max_cost, algorithm=algorithm, closest=True)
        assert near[-1] == (goal if is_enough else nodes[-2])
        answers.append(near)
    assert {path.status for path in answers} == {"found" if is_enough else "limit"}


@pytest.mark.parametrize(("max_cost", "is_enough"), BUDGETS)
def test_a_search_by_successors_follows_the_same_rule(max_cost, is_enough):
    path = lw.search(0, 2, lw.Graph(EDGES).steps, max_cost=max_cost)
    assert path.found == is_enough


def test_the_closest_cell_is_never_over_the_budget():
    grid = lw.Grid(walls=np.zeros((5, 5)), diagonal=True)
    path = grid.path((0, 0), (4, 4), max_cost=1.414213562, closest=True)
    assert (path.status, path.cost) == ("limit", 1)


def test_the_allowance_is_for_a_whole_trip_and_not_for_its_last_leg():
    nodes = list(range(1001))
    graph = lw.Graph([(a, b, 0.1) for a, b in pairwise(nodes)])
    assert graph.path(0, 1000).cost != 100
    assert graph.path_via(nodes, max_cost=100 * (1 - 5e-13))
    assert not graph.path_via(nodes, max_cost=100 * (1 - 2e-12))
