"""An edit that changes nothing keeps the index, and any other drops it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed, maze
from oracle import check_path
from strategies import cells, even_grids, free_cells, graphs, grids


@given(st.one_of(grids(), even_grids(12)), st.data())
def test_writing_a_grids_own_costs_back_keeps_its_index(spec, data):
    grid, cell = indexed(spec.build()), data.draw(cells(spec.costs.shape))
    had_index, cost = grid.is_prepared, grid[cell]
    grid[cell] = cost
    grid[...] = spec.costs
    grid[spec.costs == np.inf] = np.nan
    grid[[cell, cell]] = [77, cost]
    for a, b, price, both_ways in spec.links[-1:]:
        grid.link(a, b, price, both_ways)
    if not spec.links:
        grid.link(cell, data.draw(cells(spec.costs.shape)), lw.WALL)
    assert grid.is_prepared == had_index
    start, goal = data.draw(free_cells(spec)), data.draw(free_cells(spec))
    check_path(spec.adjacency(), grid.path(start, goal), start, goal)

    spec.costs = spec.costs.astype(float)
    grid[cell] = spec.costs[cell] = 77
    assert not grid.is_prepared
    check_path(spec.adjacency(), grid.path(start, goal), start, goal)


@given(graphs(), st.data())
def test_writing_the_cheapest_weight_back_keeps_a_graphs_index(spec, data):
    graph = indexed(spec.build())
    assert graph.is_prepared
    for tail, head, _ in spec.edges[:6]:
        graph[tail, head] = graph[tail, head]
    assert graph.is_prepared
    start, goal = (data.draw(st.integers(0, spec.size - 1)) for _ in range(2))
    check_path(spec.adjacency(), graph.path(start, goal), start, goal)


@pytest.mark.parametrize("edge", [("a", "b"), ("a", "c"), ("c", "d")])
def test_a_changed_or_added_edge_drops_the_index_and_spares_earlier_paths(edge):
    graph = lw.Graph([("a", "b", 5), ("a", "b", 1), ("b", "c", 1)]).prepare()
    before = graph.path("a", "c")
    graph[edge] = 0.5
    assert (graph.is_prepared, graph[edge], before.edges) == (False, 0.5, [1, 2])


def test_a_new_link_drops_the_index():
    grid = lw.Grid(walls=maze())
    assert not grid.is_prepared and grid.prepare().is_prepared
    grid.link((0, 0), (40, 40), 1)
    assert (grid.is_prepared, grid.path((0, 0), (40, 40)).cost) == (False, 1)
