from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given

import leastway as lw
from leastway.classic import adjacency, matrix, nodes
from leastway.classic.nodes import Node
from oracle import GridSpec, dijkstra, graph_adjacency, near
from strategies import graphs, seeds


def rows(text):
    return [list(map(int, row)) for row in text.split(" / ")]


FOOD = rows("00010 / 00010 / 00910 / 11110 / 10000")
TOWN = graph_adjacency(
    "ABCDEFG",
    [(a, b, int(w)) for a, b, w in ["AB1", "BC2", "AD2", "BE3", "CF2", "DE1", "EF1"]],
    directed=False,
)


def random_trip(random, tiles):
    shape = random.integers(1, 9, 2)
    start, goal = (tuple(random.integers(shape).tolist()) for _ in "ab")
    return random.choice(tiles, shape), start, goal


def test_the_matrix_form_finds_the_food():
    found, last_dict, count = matrix.A_star((0, 0), (2, 2), FOOD)
    cells = matrix.path_parser((2, 2), last_dict)
    assert (found, len(cells), cells[0], cells[-1]) == (True, 5, (2, 2), (0, 0))
    assert last_dict[0, 0] == (-1, -1)
    assert 5 <= count <= len(last_dict)


@pytest.mark.parametrize("goal", [(4, 4), (3, 3)])
def test_the_matrix_form_says_when_there_is_no_path(goal):
    assert matrix.A_star((0, 0), goal, FOOD) == (False, {}, 0)
    assert matrix.path_parser(goal, {}) == []


@given(seeds)
def test_the_matrix_form_leads_back_from_every_cell_that_it_reached(random):
    tiles, start, goal = random_trip(random, [0, 0, 0, 0, 0, 9, 1, 2])
    steps = GridSpec(np.where(np.isin(tiles, [0, 9]), 1, np.inf)).adjacency()
    costs = dijkstra(steps, [start])
    found, last_dict, _ = matrix.A_star(start, goal, tiles.tolist())
    assert found is (goal in costs)
    if found:
        assert len(matrix.path_parser(goal, last_dict)) == costs[goal] + 1
    for cell in last_dict:
        cells = matrix.path_parser(cell, last_dict)
        assert cells[-1] == start
        assert all(a in steps[b] for a, b in pairwise(cells))


def test_parents_that_lead_nowhere_are_refused():
    with pytest.raises(KeyError, match=r"\(5, 5\) is not in last_dict"):
        matrix.path_parser((5, 5), {(0, 0): (-1, -1)})
    with pytest.raises(ValueError, match="circle"):
        matrix.path_parser([0, 0], {(0, 0): (0, 1), (0, 1): (0, 0)})


def test_the_node_form_goes_round_a_wall():
    cells = nodes.astar(Node(0, 0), Node(3, 3), rows("0000 / 0110 / 0000 / 0000"))
    assert (len(cells), cells[0], cells[-1]) == (7, (0, 0), (3, 3))


@given(seeds)
def test_the_node_form_takes_only_1_for_a_wall(random):
    tiles, start, goal = random_trip(random, [0, 0, 2, 1])
    steps = GridSpec(np.where(tiles == 1, np.inf, 1)).adjacency()
    cost = dijkstra(steps, [start]).get(goal)
    cells = nodes.astar(Node(*start), goal, tiles.tolist())
    if cost is None:
        assert cells is None
    else:
        assert (len(cells), cells[0], cells[-1]) == (cost + 1, start, goal)
        assert all(b in steps[a] for a, b in pairwise(cells))


def test_nodes_are_equal_by_position_and_ordered_by_f():
    a, twin, b = Node(1, 2), Node(1, 2), Node(4, 0)
    assert (a.parent, a.g, a.h, a.f) == (None, 0, 0, 0)
    a.f, twin.f, b.f = 5, 1, 3
    assert a == twin != b != (4, 0)
    assert len({a, twin, b}) == 2
    assert [node.f for node in sorted([a, twin, b])] == [1, 3, 5]
    assert a > b >= twin
    assert nodes.heuristic(a, b) == 5


@pytest.mark.parametrize("search", [matrix.A_star, nodes.astar])
@pytest.mark.parametrize(
    ("tiles", "goal", "message"),
    [
        ([[0, 0]], (0, -1), r"\(1, 2\)"),
        ([[0, 0], [0]], (0, 1), "ragged"),
        ([["0", "1"]], (0, 1), "must hold numbers"),
        ([[[0]]], (0, 0), "list of rows"),
        ([[]], (0, 0), "no cells"),
    ],
)
def test_a_bad_map_or_cell_is_named(search, tiles, goal, message):
    with pytest.raises(lw.LeastwayError, match=message):
        search((0, 0), goal, tiles)


def test_the_adjacency_form_finds_the_cheapest_way_or_none():
    assert adjacency.astar(TOWN, "A", "F") == ["A", "D", "E", "F"]
    assert adjacency.astar(TOWN, "A", "G") is None
    assert adjacency.astar(TOWN, "G", "G") == ["G"]
    with pytest.raises(KeyError, match="'Z' is not a node"):
        adjacency.astar(TOWN, "A", "Z")


def test_the_adjacency_form_follows_the_heuristic():
    def shuns_d(node, end):
        return 100 * (node == "D")

    assert "D" not in adjacency.astar(TOWN, "A", "F", heuristic=shuns_d)


@given(graphs())
def test_the_adjacency_form_agrees_with_the_oracle(spec):
    steps, end = spec.adjacency(), spec.size - 1
    cost, way = dijkstra(steps, [0]).get(end), adjacency.astar(steps, 0, end)
    if cost is None:
        assert way is None
    else:
        assert (way[0], way[-1]) == (0, end)
        assert sum(steps[a][b] for a, b in pairwise(way)) == near(cost)


def test_rows_of_text_are_refused_as_text():
    with pytest.raises(lw.errors.InputTypeError, match="grid must hold numbers"):
        nodes.astar(Node(0, 0), Node(0, 2), ["..#"])
