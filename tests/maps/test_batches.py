import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from leastway._maps import shared_ends
from oracle import check_path, dijkstra, near
from strategies import GraphSpec, grids, maps, nodes_of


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


@settings(max_examples=settings().max_examples // 2)
@given(st.one_of(maps(), grids(in_blocks=True)), st.data())
def test_pairs_that_share_a_sweep_match_the_oracle_for_any_workers(spec, data):
    built, adjacency = spec.build(), spec.adjacency()
    home, away, *others = (data.draw(nodes_of(spec)) for _ in range(9))
    pairs = [(home, other) for other in others] + [(other, away) for other in others]
    starts, goals = zip(*data.draw(st.permutations([*pairs, (away, home)])), strict=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shared_ends, "LEAST_EFFORT", 1e6)
        patch.setattr(shared_ends, "SETTING_UP", 0)
        paths = built.paths(list(starts), list(goals), workers=1)
        assert built.paths(list(starts), list(goals), workers=3) == paths
        costs = built.path_costs(list(starts), list(goals))
    assert costs.tolist() == near([path.cost for path in paths])
    for start, goal, path in zip(starts, goals, paths, strict=True):
        check_path(adjacency, path, start, goal)
        assert path.found == (path.reason is None)
        if isinstance(spec, GraphSpec) and path:
            assert sum(spec.edges[edge][2] for edge in path.edges) == near(path.cost)


@pytest.mark.parametrize("order", [1, -1])
def test_many_units_with_one_end_take_about_one_sweep(order):
    random = np.random.default_rng(0)
    grid, reports = lw.Grid(costs=random.uniform(1, 9, (200, 200))), []
    ends = [random.integers(200, size=(300, 2)), [(9, 9)] * 300][::order]
    paths = grid.paths(*ends, progress=lambda *report: reports.append(report))
    assert sum(path.expanded for path in paths) <= 3 * 200 * 200
    assert reports == sorted(reports) and reports[-1] == (300, 300)


def test_whether_pairs_share_a_sweep_does_not_depend_on_earlier_failures():
    random = np.random.default_rng(5)
    walls = random.random((120, 120)) < 0.36
    free, grid = np.argwhere(~walls), lw.Grid(walls=walls)
    ends = np.repeat(random.choice(free, 30), 40, 0), random.choice(free, 1200)
    first, again = (grid.paths(*ends, workers=workers) for workers in (1, 4))
    assert first == again
    assert [path.algorithm for path in first] == [path.algorithm for path in again]


def test_so_they_do_on_a_graph():
    graph = lw.Graph.from_arrays(range(4999), range(1, 5000), directed=False)
    paths = graph.paths(range(2000, 5000, 10), [0] * 300)
    assert sum(path.expanded for path in paths) <= 3 * 5000
    assert paths[-1].edges == list(range(4989, -1, -1))


def test_a_sealed_unit_does_not_make_short_trips_sweep_the_whole_map():
    grid = lw.Grid(costs=np.random.default_rng(0).uniform(1, 9, (1000, 1000)))
    grid[19:22, 19:22] = lw.WALL
    grid[20, 20] = 1
    starts = [(30, col) for col in range(40)] + [(20, 20)]
    paths = grid.paths(starts, [(0, 0)] * 41)
    assert [path.status for path in paths] == ["found"] * 40 + ["unreachable"]
    assert sum(path.expanded for path in paths[:-1]) < 200_000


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
