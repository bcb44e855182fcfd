import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from oracle import dijkstra, near, reversed_adjacency, walk
from strategies import GraphSpec, maps, nodes_of


@given(maps(), st.data(), st.booleans(), st.sampled_from([math.inf, math.inf, 0, 4.0001]))
def test_a_field_holds_the_cheapest_way_to_every_node(spec, data, inward, max_cost):
    built, adjacency = spec.build(), spec.adjacency()
    roots = data.draw(st.lists(nodes_of(spec), max_size=3))
    field = (built.field_to if inward else built.field_from)(roots, max_cost=max_cost)
    costs = dijkstra(reversed_adjacency(adjacency) if inward else adjacency, roots)
    nodes = list(range(spec.size) if isinstance(spec, GraphSpec) else np.ndindex(spec.costs.shape))
    assert field.costs.size == field.owner.size == len(nodes)

    for node, following in zip(nodes, np.asarray(field.next(nodes)).tolist(), strict=True):
        path = field.path(node)
        following = tuple(following) if isinstance(following, list) else following
        assert following == field.next(node)
        if node not in costs or costs[node] > max_cost:
            assert (field.costs[node], field.owner[node], following) == (math.inf, -1, node)
            assert (path.found, path.cost, len(path)) == (False, math.inf, 0)
            assert path.status == "blocked" or node in adjacency
            assert path.status == "limit" or node not in costs
            continue
        assert field.costs[node] == near(costs[node]) == path.cost
        walk(adjacency, path)
        homeward = list(path) if inward else list(path)[::-1]
        assert (homeward[0], following) == (node, homeward[:2][-1])
        assert field.owner[node] == roots.index(homeward[-1])


def test_ten_thousand_units_follow_one_field():
    random = np.random.default_rng(0)
    grid = lw.Grid(walls=random.random((60, 60)) < 0.15, diagonal=True)
    grid[30, 30] = 1
    field = grid.field_to([(30, 30)])
    units = random.permutation(np.argwhere(field.costs < np.inf).repeat(4, axis=0))[:10_000]
    for _ in range(80):
        units = field.next(units)
    assert units.shape == (10_000, 2)
    assert (units == 30).all()


def test_a_field_outlives_edits_and_pickles():
    grid = lw.Grid(walls=np.zeros((1, 3)))
    field = grid.field_from([(0, 0)])
    grid[0, 1] = lw.WALL
    for copy in (field, pickle.loads(pickle.dumps(field))):
        assert copy.costs.tolist() == [[0, 1, 2]]
        assert list(copy.path((0, 2))) == [(0, 0), (0, 1), (0, 2)]


def test_a_field_reports_progress_to_the_end():
    reports = []
    lw.Grid(walls=np.zeros((200, 200))).field_from([(0, 0)], progress=lambda *r: reports.append(r))
    assert len(reports) >= 2
    assert reports == sorted(reports)
    assert reports[-1][0] == reports[-1][1]


@pytest.mark.parametrize(
    ("built", "node"),
    [(lw.Grid(walls=[[0, 0]]), (0, 1)), (lw.Graph([("ab", "a"), ("b", "a")]), "ab")],
)
def test_one_node_in_place_of_a_sequence_is_explained(built, node):
    with pytest.raises(lw.LeastwayError, match=r"sequence of .* for one .* write \["):
        built.field_from(node)


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, np.nonzero])
@pytest.mark.parametrize("shape", [(3, 2), (3, 4), (2, 2, 2)])
def test_a_mask_given_for_cells_is_refused_with_the_remedy(form, shape):
    with pytest.raises(lw.LeastwayError, match=r"goals must be .* np\.argwhere\(mask\)"):
        lw.Grid(walls=np.zeros(shape)).field_to(form(np.ones(shape, bool)))
