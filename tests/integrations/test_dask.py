import os
import sys
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from leastway.integrations.dask import cost_matrix
from strategies import maps, nodes_of


def watched_grid(log, last_task=None):
    """A grid that notes in `log` each time that a process unpickles it or runs a task on it. The
    process that starts task number `last_task` dies, with the results that it holds."""

    def note(event):
        with log.open("a") as file:
            file.write(f"{event} {os.getpid()}\n")

    class Watched(lw.Grid):
        def __setstate__(self, state):
            note("load")
            super().__setstate__(state)

        def cost_matrix(self, *ends, **options):
            note("task")
            if last_task and log.read_text().count("task") >= last_task:
                try:
                    log.with_suffix(".lost").touch(exist_ok=False)
                    os._exit(1)
                except FileExistsError:
                    pass
            time.sleep(0.03)  # so that both workers take part
            return super().cost_matrix(*ends, **options)

    costs = np.random.default_rng(0).uniform(1, 9, (30, 30))
    cells = [(row, 29 - row) for row in range(30)]
    return Watched(costs=costs), cells, lw.Grid(costs=costs).cost_matrix(cells, cells)


def processes(log, event):
    return [line.split()[1] for line in log.read_text().splitlines() if line.startswith(event)]


@settings(max_examples=20)
@given(maps(), st.data())
def test_the_matrix_is_the_one_that_the_map_gives(spec, data):
    sources, targets = (data.draw(st.lists(nodes_of(spec), max_size=5)) for _ in "st")
    built = spec.build()
    lazy = cost_matrix(built, sources, targets, chunk_size=data.draw(st.sampled_from([None, 2, 9])))
    expected = built.cost_matrix(sources, targets)
    assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(lazy.compute(scheduler="sync"), expected, rtol=1e-12)


def test_later_edits_do_not_reach_the_matrix():
    graph = lw.Graph([("a", "b", 2)])
    before = cost_matrix(graph, ["a"], ["b"])
    graph["a", "b"] = 5
    change = cost_matrix(graph, ["a"], ["b"]) - before
    assert change.compute(scheduler="sync").tolist() == [[3]]


def test_bad_input_is_refused_before_anything_is_computed():
    graph = lw.Graph([("a", "b")])
    with pytest.raises(KeyError, match=r"targets\[1\] 'z'"):
        cost_matrix(graph, ["a"], ["b", "z"])
    with pytest.raises(ValueError, match="chunk_size"):
        cost_matrix(graph, ["a"], ["b"], chunk_size=0)
    with pytest.raises(TypeError, match="not a dict"):
        cost_matrix({}, ["a"], ["b"])


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "dask.array", None)
    with pytest.raises(ImportError, match=r"\.\[dask\]"):
        cost_matrix(lw.Graph([("a", "b")]), ["a"], ["b"])


def test_labels_that_equal_only_themselves_reach_the_workers(client):
    a, b = object(), object()
    lazy = cost_matrix(lw.Graph([(a, b, 2)]), [a, b], [b])
    assert client.compute(lazy).result(60).tolist() == [[2], [0]]


def test_each_worker_gets_the_map_once(client, tmp_path):
    grid, cells, expected = watched_grid(log := tmp_path / "log")
    matrix = client.compute(cost_matrix(grid, cells, cells)).result(60)
    np.testing.assert_array_equal(matrix, expected)
    workers = set(processes(log, "task"))
    assert len(workers) == 2 and str(os.getpid()) not in workers
    assert sorted(processes(log, "load")) == sorted(workers)


def test_a_worker_lost_midway_loses_nothing(client, tmp_path):
    grid, cells, expected = watched_grid(log := tmp_path / "log", last_task=12)
    matrix = client.compute(cost_matrix(grid, cells, cells)).result(60)
    np.testing.assert_array_equal(matrix, expected)
    assert log.with_suffix(".lost").exists()
    assert len(processes(log, "task")) > len(cells)


def test_it_takes_the_options_of_a_maps_own_matrix():
    grid, cells = lw.Grid(walls=np.zeros((3, 3))), [(0, 0), (0, 2), (2, 2)]
    options = {"avoid": [(0, 0), (0, 1)], "max_cost": 3}
    for ends in [(cells, cells[1:]), (cells[:1], cells)]:
        matrix = cost_matrix(grid, *ends, **options).compute(scheduler="sync")
        assert np.array_equal(matrix, grid.cost_matrix(*ends, **options))
    assert matrix.tolist() == [[0, np.inf, np.inf]]
