"""`steps`: the neighbours of one node."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from oracle import check_path, near
from strategies import maps, nodes_of


@given(maps(), st.data())
def test_steps_are_those_that_the_rules_give(spec, data):
    adjacency, built = spec.adjacency(), spec.build()
    for node, expected in adjacency.items():
        steps = built.steps(node)
        assert len(steps) == len(expected) and dict(steps) == near(expected)
    start, goal = data.draw(nodes_of(spec)), data.draw(nodes_of(spec))
    if start not in adjacency:
        assert built.steps(start) == []
    elif goal in adjacency:
        check_path(adjacency, lw.search(start, goal, built.steps), start, goal)


def test_steps_follow_an_edit_and_refuse_an_unknown_node():
    grid = lw.Grid(walls=[[0, 0]])
    assert grid.steps((0, 0)) == [((0, 1), 1)]
    grid[0, 1] = 4
    assert grid.steps((0, 0)) == [((0, 1), 4)]
    with pytest.raises(IndexError, match=r"node \(0, 2\) is outside"):
        grid.steps((0, 2))
    with pytest.raises(KeyError, match="node 'c' is not a node"):
        lw.Graph([("a", "b")]).steps("c")
