"""Fields whose sources start at costs of their own."""

import itertools
import math
import pickle
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from leastway._maps.grid import sweeps
from leastway.errors import InputError, InputTypeError
from oracle import dijkstra, reversed_adjacency
from strategies import grids, maps, seeds, some_nodes

INITIAL = {
    "whole": lambda random, count: random.choice([-3, -1, 0, 2, 2, math.inf], count),
    "mixed": lambda random, count: random.uniform(-20, 20, count),
    "wide": lambda random, count: (
        random.choice([-1, 1], count) * 10 ** random.uniform(-20, 20, count)
    ),
}


@given(maps() | grids(in_blocks=True), seeds, st.sampled_from(list(INITIAL)), st.booleans())
def test_each_node_gets_the_least_sum_of_a_start_and_a_way(spec, random, kind, inward):
    built, adjacency = spec.build(), spec.adjacency()
    roots = some_nodes(spec, random)
    initial = INITIAL[kind](random, len(roots))
    limit = random.choice([math.inf, math.inf, -1.5001, 4.0001])
    with mock.patch.multiple(sweeps, CELLS_FOR_A_THREAD=1, BLOCKS_FOR_A_THREAD=0):
        sweep = built.field_to if inward else built.field_from
        field = sweep(roots, initial=initial, max_cost=limit, workers=int(random.integers(1, 3)))
    field = pickle.loads(pickle.dumps(field))
    steps = reversed_adjacency(adjacency) if inward else adjacency
    costs = {node: cost for node, cost in dijkstra(steps, roots, initial).items() if cost <= limit}
    expected = [costs.get(node, math.inf) for node in spec.nodes()]
    assert field.costs.ravel() == pytest.approx(expected, rel=1e-9, abs=1e-9)
    assert np.array_equal(field.owner >= 0, field.costs < math.inf)
    for node in filter(costs.__contains__, some_nodes(spec, random, 20)):
        path, owner = field.path(node), field.owner[node]
        outward, total = list(path)[:: -1 if inward else 1], initial[owner]
        assert (outward[0], outward[-1]) == (roots[owner], node)
        for a, b in itertools.pairwise(outward):
            total += steps[a][b]
        assert path.cost == field.costs[node] == pytest.approx(total, rel=1e-9, abs=1e-9)


def test_a_better_goal_draws_units_past_a_nearer_one():
    field = lw.Grid(walls=np.zeros((1, 5))).field_to([(0, 1), (0, 4)], initial=[0, -10])
    assert field.costs.tolist() == [[-6, -7, -8, -9, -10]]
    assert (field.owner.tolist(), field.next((0, 1))) == ([[1] * 5], (0, 2))


def test_of_one_node_given_twice_the_cheaper_owns_it():
    field = lw.Graph([(0, 1)]).field_from([0, 0, 0], initial=[5, 2, 2])
    assert (field.costs.tolist(), field.owner.tolist()) == ([2, 3], [1, 1])


def test_one_number_goes_for_all():
    assert lw.Graph([(0, 1)]).field_from([0], initial=-0.5).costs.tolist() == [-0.5, 0.5]


@pytest.mark.parametrize(
    ("initial", "error", "message"),
    [
        ([1], InputError, "for each of the sources, 2 in all"),
        (np.zeros((2, 2)), InputError, r"has shape \(2, 2\)"),
        ([0, math.nan], InputError, r"initial\[1\] is nan"),
        ([-math.inf, 0], InputError, r"initial\[0\] is -inf"),
        ([0, 1e200], InputError, "within 1e.150 of 0"),
        ([0, "a"], InputTypeError, "must be a number"),
        ([0, [1, 2]], InputTypeError, r"initial\[1\] must be a number"),
        ({1, 2}, InputTypeError, "must be a sequence"),
        ("12", InputTypeError, "must be a number"),
    ],
)
def test_a_bad_initial_cost_is_named(initial, error, message):
    with pytest.raises(error, match=message):
        lw.Grid(walls=np.zeros((2, 2))).field_from([(0, 0), (1, 1)], initial=initial)


def test_a_set_has_no_order_to_pair_the_costs_by():
    graph = lw.Graph([(0, 1)])
    with pytest.raises(InputTypeError, match="sources is paired with initial in order"):
        graph.field_from({0, 1}, initial=[1, 2])
    assert graph.field_from({0, 1}, initial=3).costs.tolist() == [3, 3]
