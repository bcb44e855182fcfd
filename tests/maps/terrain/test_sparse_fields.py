"""A field with `max_cost` keeps only what it reaches, and answers as the whole one would."""

import math
import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from leastway._fields.sparse import Sparse
from oracle import dijkstra, near
from strategies import block_ends, grids, seeds, some_nodes
from sweeping import any_kernel, kernel, sparse_on_any_grid, threads_on_any_grid


def facts(path):
    return list(path), path.cost, path.status, path.reason


@given(grids(in_blocks=True), seeds, any_kernel, st.booleans())
def test_it_is_the_same_as_a_dense_one(spec, random, name, inward):
    grid, cells = spec.build(), spec.nodes()
    roots = block_ends(spec, random, random.integers(4))
    costs = dijkstra(spec.adjacency(), roots)
    options = {"max_cost": np.quantile([0, *costs.values()], random.choice([0, 0.2, 1]))}
    if random.integers(2):
        options["initial"] = random.choice([0, -1, 2.5, math.inf], len(roots))
    if random.integers(2):
        options["avoid"] = some_nodes(spec, random, 20) + roots[:1]
    sweep = grid.field_to if inward else grid.field_from
    dense = sweep(roots, **options)
    with kernel(name), sparse_on_any_grid():
        other_way = grid.field_from if inward else grid.field_to
        other_way(block_ends(spec, random, 2), max_cost=2 * options["max_cost"])  # leaves traces
        sparse = sweep(roots, **options)
    with sparse_on_any_grid(10**9), threads_on_any_grid():
        outgrown = sweep(roots, **options, workers=2)
    assert isinstance(sparse._costs, Sparse) and not isinstance(dense._costs, Sparse)
    for field in sparse, pickle.loads(pickle.dumps(sparse)), outgrown:
        assert repr(field) == repr(dense)
        assert np.array_equal(field.next(cells), dense.next(cells))
        for cell in roots + block_ends(spec, random, 5):
            assert facts(field.path(cell)) == facts(dense.path(cell))
            assert field.next(cell) == dense.next(cell)
        assert np.array_equal(field.costs, dense.costs)
        assert np.array_equal(field.owner, dense.owner)


@pytest.mark.parametrize("any_angle", [False, True])
def test_catchments_far_apart_take_memory_only_for_what_they_reach(any_angle):
    grid = lw.Grid(walls=np.zeros((3000, 3000), bool), diagonal=True)
    schools, options = [(20, 20), (2900, 2950)], {"max_cost": 15, "any_angle": any_angle}
    grid.field_from(schools, **options)
    tracemalloc.start()
    try:
        fields = [grid.field_from(schools, **options) for _ in range(5)]
        assert fields[0].path((2900, 2940)).cost == near(10)
        assert fields[0].path((1500, 1500)).status == "limit"
        assert fields[0].next((20, 25)) == (20, 24)
        assert "nodes reached" in repr(fields[0])
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()
    assert fields[0].costs.shape == grid.shape
    assert (fields[0].owner[20, 30], fields[0].owner[2900, 2940], fields[0].owner[0, 99]) == (
        0,
        1,
        -1,
    )


def test_later_edits_and_fields_do_not_change_it():
    grid = lw.Grid(walls=np.zeros((400, 400), bool))
    field = grid.field_from([(5, 5)], max_cost=3)
    grid[5, 6] = grid[300, 300] = lw.WALL
    later = grid.field_from([(5, 5)], max_cost=3)
    assert (field.path((5, 7)).cost, later.path((5, 7)).status) == (2, "limit")
    assert (field.path((300, 300)).status, later.path((300, 300)).status) == ("limit", "blocked")


def test_its_isochrones_are_those_of_the_whole_field():
    costs = np.random.default_rng(0).uniform(1, 3, (400, 400))
    grid = lw.Grid(costs=costs, diagonal=True, transform=(10, 0, 500, 0, -10, 9000))
    (small,) = grid.field_from([(200, 390)], max_cost=400).isochrones([300])
    (whole,) = grid.field_from([(200, 390)]).isochrones([300])
    assert small.area > 0 and small.symmetric_difference(whole).area < 1e-6
    assert grid.field_from([], max_cost=400).isochrones([300])[0].is_empty
