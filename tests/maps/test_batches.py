import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from oracle import check_path, dijkstra, near
from strategies import maps, nodes_of


@given(maps(), st.data(), st.integers(0, 6))
def test_pairs_match_the_oracle_for_any_workers(spec, data, count):
    built, adjacency = spec.build(), spec.adjacency()
    starts, goals = ([data.draw(nodes_of(spec)) for _ in range(count)] for _ in range(2))
    paths = built.paths(starts, goals, workers=1)
    for path, start, goal in zip(paths, starts, goals, strict=True):
        check_path(adjacency, path, start, goal)
        assert path == built.path(start, goal)
    assert built.paths(starts, goals, workers=3) == paths
    assert built.path_costs(starts, goals).tolist() == [path.cost for path in paths]


@given(maps(), st.data())
def test_a_matrix_matches_the_oracle_for_any_workers(spec, data):
    built, adjacency = spec.build(), spec.adjacency()
    sources, targets = (data.draw(st.lists(nodes_of(spec), max_size=5)) for _ in range(2))
    matrix = built.cost_matrix(sources, targets, workers=1)
    assert matrix.shape == (len(sources), len(targets))
    for row, source in zip(matrix.tolist(), sources, strict=True):
        costs = dijkstra(adjacency, [source])
        assert row == near([costs.get(target, math.inf) for target in targets])
    assert np.array_equal(built.cost_matrix(sources, targets, workers=2), matrix)


def test_a_matrix_of_close_points_on_a_large_map_matches_the_field():
    random = np.random.default_rng(0)
    costs = random.uniform(1, 5, (400, 400))
    costs[201, 201] = np.inf
    grid = lw.Grid(costs=costs, diagonal=True)
    points = np.array([(200, 200), (203, 205), (201, 201), (200, 200), (199, 204)])
    expected = [grid.field_from([point]).costs[tuple(points.T)] for point in points]
    np.testing.assert_allclose(grid.cost_matrix(points, points), expected, rtol=1e-12)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("method", ["paths", "path_costs", "cost_matrix"])
def test_progress_counts_up_to_the_total(method, workers):
    cells = np.argwhere(np.ones((8, 8)))
    reports = []
    batch = getattr(lw.Grid(walls=np.zeros((8, 8))), method)
    batch(cells, cells[::-1], workers=workers, progress=lambda *report: reports.append(report))
    assert reports == sorted(reports)
    assert reports.count((64, 64)) == 1


def test_progress_true_prints_to_stderr(capsys):
    lw.Graph([(1, 2)]).paths([1], [2], progress=True)
    assert capsys.readouterr() == ("", "\r100%\n")


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([(0, 0)], [(0, 0), (0, 1)]), {}, "1 starts and 2 goals"),
        (([(0, 0), (0, 5)], [(0, 0), (0, 1)]), {}, r"starts\[1\] \(0, 5\) is outside"),
        (([(0, 0)], [(0, 0.5)]), {}, r"goals\[0\] must be a cell"),
        (([(0, 0)], [(0, 1)]), {"workers": 0}, "workers must be 1 or more"),
        (([(0, 0)], [(0, 1)]), {"progress": "yes"}, "progress must be"),
        ((5, 5), {}, "starts must be a sequence of cells"),
    ],
)
def test_bad_batches_are_refused(arguments, options, message):
    with pytest.raises(lw.LeastwayError, match=message):
        lw.Grid(walls=[[0, 0]]).paths(*arguments, **options)


def test_a_matrix_that_memory_cannot_hold_is_refused():
    many = np.zeros(3_000_000, int)
    with pytest.raises(lw.LeastwayError, match=r"3000000 x 3000000 matrix|not enough memory"):
        lw.Graph([(0, 1)]).cost_matrix(many, many)
