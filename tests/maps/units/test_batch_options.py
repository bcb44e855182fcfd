"""The options of `path` on batches, and `max_cost` on matrices."""

import math
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed
from leastway._maps import shared_ends
from leastway.errors import InputError, InputTypeError
from oracle import dijkstra, near
from strategies import grids, maps, path_options, seeds, some_nodes


@given(maps() | grids(in_blocks=True), seeds, st.booleans(), st.sampled_from([1, 2]), st.data())
def test_each_pair_gets_what_path_gives_it(spec, random, prepares, workers, data):
    built = indexed(spec.build()) if prepares else spec.build()
    starts = some_nodes(spec, random, 10)
    goals = some_nodes(spec, random, 1) * 7 + some_nodes(spec, random, 3)
    options = data.draw(path_options(spec)) | {"avoid": starts[: random.choice([0, 6])]}
    reports = []
    with mock.patch.multiple(shared_ends, MARGIN=0, SETTING_UP=0, LEAST_EFFORT=1e9):
        paths = built.paths(
            starts, goals, workers=workers, progress=lambda *r: reports.append(r), **options
        )
        if "trace" not in options:
            costs = built.path_costs(starts, goals, workers=workers, **options)
            assert costs == near([path.cost for path in paths])
    assert reports[-1] == max(reports) == (10, 10)
    for start, goal, path in zip(starts, goals, paths, strict=True):
        expected = built.path(start, goal, **options)
        assert (path.found, path.cost, path.trace) == (
            expected.found,
            near(expected.cost),
            expected.trace,
        )
        assert "max_cost" in options or path.reason == expected.reason


@given(maps() | grids(in_blocks=True), seeds, st.booleans())
def test_a_matrix_stops_at_max_cost(spec, random, prepares):
    built, adjacency = indexed(spec.build()) if prepares else spec.build(), spec.adjacency()
    sources, targets = (some_nodes(spec, random, random.integers(1, 6)) for _ in range(2))
    costs = np.array(
        [[dijkstra(adjacency, [a]).get(b, math.inf) for b in targets] for a in sources]
    )
    limit = random.choice(costs.ravel())
    matrix = built.cost_matrix(sources, targets, max_cost=limit * (1 + 1e-9))
    assert matrix == near(np.where(costs <= limit * (1 + 1e-9), costs, np.inf))


def test_a_prepared_graphs_matrix_stops_there_too():
    graph, nodes = lw.Graph.from_arrays(range(999), range(1, 1000)).prepare(), range(0, 1000, 5)
    expected = np.subtract.outer(nodes, nodes).T
    expected = np.where((expected >= 0) & (expected <= 10), expected, np.inf)
    assert np.array_equal(graph.cost_matrix(nodes, nodes, max_cost=10), expected)


def test_a_budget_is_each_pairs_own():
    grid = lw.Grid(costs=[np.arange(1, 21)])
    paths = grid.paths([(0, 0)] * 8, [(0, 3)] * 7 + [(0, 19)], max_expansions=5)
    assert [bool(path) for path in paths] == [True] * 7 + [False]
    assert paths[-1].reason == "the search stopped at its limit, max_expansions=5"


def test_options_that_do_not_fit_are_refused():
    graph = lw.Graph([(0, 1)])
    with pytest.raises(InputTypeError, match="no option 'any_angle'"):
        graph.paths([0], [1], any_angle=True)
    with pytest.raises(InputError, match="closest=True needs"):
        graph.path_costs([0], [1], closest=True)
    with pytest.raises(InputError, match="no paths to hold a trace"):
        graph.path_costs([0], [1], trace=True)
    with pytest.raises(InputError, match="max_cost must be 0 or more"):
        graph.cost_matrix([0], [1], max_cost=-1)
