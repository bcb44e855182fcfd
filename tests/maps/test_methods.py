"""A map's list of methods is all there is to choosing one."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from leastway._core.methods import lists
from leastway._core.methods.best_first import BestFirst
from leastway._core.routing.method import Deferred
from oracle import check_path
from strategies import even_grids, free_cells, grids

SHORTCUTS = [kind for kind in lists.for_grid() if kind is not BestFirst]


@given(st.one_of(grids(), even_grids(12)), st.permutations(SHORTCUTS), st.data())
def test_any_order_of_any_of_the_methods_gives_the_cheapest_path(spec, kinds, data):
    methods = [*kinds[: data.draw(st.integers(0, len(kinds)))], BestFirst]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("leastway._maps.grid.snapshot.for_grid", lambda indexed: methods)
        grid = spec.build()
    start, goal = data.draw(free_cells(spec)), data.draw(free_cells(spec))
    check_path(spec.adjacency(), grid.path(start, goal), start, goal)


def test_auto_runs_the_first_on_the_list_that_fits(monkeypatch):
    assert lw.Grid(walls=[[0, 0]]).path((0, 0), (0, 1)).algorithm == "jps"
    methods = [kind for kind in lists.for_grid() if kind is not lists.JUMPS]
    monkeypatch.setattr("leastway._maps.grid.snapshot.for_grid", lambda indexed: methods)
    assert lw.Grid(walls=[[0, 0]]).path((0, 0), (0, 1)).algorithm == "astar"


def test_each_method_is_on_a_list_or_comes_with_an_index():
    files = {file.stem for file in Path(lists.__file__).parent.glob("*.py")}
    makers = *lists.for_grid(), *lists.for_graph()
    kinds = [maker.load() if isinstance(maker, Deferred) else maker for maker in makers]
    listed = {kind.__module__.split(".")[-1] for kind in kinds}
    indexed = {"hierarchy", "landmarks", "face_landmarks", "subgoals"}
    assert files - listed == {"__init__", "lists", *indexed}
