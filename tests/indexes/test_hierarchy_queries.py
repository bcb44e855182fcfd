"""Maps large enough that searches stall, enter the core at many nodes and scan past a word."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed
from leastway.errors import UnknownNodeError
from oracle import GridSpec, dijkstra, near, walk
from strategies import CORNERS, COSTS, GraphSpec, seeds

few = settings(max_examples=max(settings().max_examples // 12, 1))
core_sizes = st.sampled_from([None, 0, 12, 40, -20])


def check_paths_from_one_start(built, adjacency, random):
    nodes = list(adjacency)
    start, *goals = (nodes[at] for at in random.integers(len(nodes), size=41))
    best = dijkstra(adjacency, [start])
    expected = [best.get(goal, math.inf) for goal in goals]
    for goal, cost in zip(goals, expected, strict=True):
        path = built.path(start, goal)
        assert path.cost == near(cost)
        if path:
            assert (path[0], path[-1]) == (start, goal)
            walk(adjacency, path)
    assert built.path_to_nearest(start, goals[:5]).cost == near(min(expected[:5]))
    assert built.cost_matrix([start] * 40, goals, workers=1)[0].tolist() == near(expected)


def streets(random, kind, one_way_share):
    nodes = np.arange(15 * 15).reshape(15, 15)
    ends = np.stack([np.append(nodes[1:], nodes[:, 1:]), np.append(nodes[:-1], nodes[:, :-1])])
    ends = ends[:, random.random(ends.shape[1]) < 0.85]
    weights = COSTS[kind](random, ends.shape[1]).astype(float).tolist()
    edges = []
    for tail, head, weight in zip(*random.permuted(ends, axis=0).tolist(), weights, strict=True):
        edges.append((tail, head, weight))
        if random.random() >= one_way_share:
            edges.append((head, tail, weight))
    return GraphSpec(nodes.size, edges, True, None)


@given(seeds, st.sampled_from(list(COSTS)), st.sampled_from([0, 0, 0.1, 0.6]), core_sizes)
def test_streets_with_ties_and_one_way_parts_give_cheapest_paths(random, kind, share, core_size):
    spec = streets(random, kind, share)
    check_paths_from_one_start(indexed(spec.build(), core_size), spec.adjacency(), random)


def long_yard(random, options):
    """Its rows or its columns are longer than two words of bits."""
    costs = np.ones((12, random.integers(120, 150)))
    for row, col, rows, cols in random.integers((12, 150, 5, 9), size=(random.integers(2, 60), 4)):
        costs[row : row + rows + 1, col : col + cols + 1] = np.inf
    return GridSpec(costs.T if random.integers(2) else costs, options)


@given(seeds, st.booleans(), core_sizes)
@few
def test_long_rows_and_columns_give_cheapest_paths(random, diagonal, core_size):
    spec = long_yard(random, {"diagonal": diagonal})
    check_paths_from_one_start(indexed(spec.build(), core_size), spec.adjacency(), random)


@given(seeds, st.sampled_from(CORNERS))
@few
def test_long_straightened_lines_keep_to_each_rule_of_corners(random, corners):
    spec = long_yard(random, {"diagonal": True, "corners": corners})
    check_paths_from_one_start(spec.build(), spec.adjacency(), random)


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("shape", [(7, 300_001), (300_001, 7)])
def test_a_very_long_line_ends_at_its_goal_and_stays_straight(shape, diagonal):
    goal = (shape[0] - 1, shape[1] - 1)
    cells = lw.Grid(walls=np.zeros(shape, bool), diagonal=diagonal).path((0, 0), goal).nodes
    assert cells[-1].tolist() == list(goal)
    assert len(cells) - 1 == (max(goal) if diagonal else sum(goal))
    assert abs(np.diff(cells, axis=0)).max() == 1
    assert abs(cells @ [goal[1], -goal[0]]).max() <= math.hypot(*goal)


@pytest.mark.parametrize(
    "labels", [range(-2, 2), range(2**63 - 4, 2**63), range(-(2**63), 4 - 2**63), [7, -3, 2**40, 0]]
)
def test_a_path_gives_back_integer_labels_of_any_size(labels):
    labels = list(labels)
    graph = lw.Graph.from_arrays(labels[:-1], labels[1:], nodes=labels).prepare()
    path = graph.path(labels[0], np.int64(labels[-1]))
    assert (path.nodes, path.edges) == (labels, [0, 1, 2])
    assert graph.paths(labels[:1], labels[-1:]) == [path]
    for stranger in (max(labels) + 1, min(labels) - 1, 10**30):
        with pytest.raises(UnknownNodeError):
            graph.path(labels[0], stranger)
