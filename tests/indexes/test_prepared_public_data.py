"""Real maps against SciPy and published lengths. LEASTWAY_ALL_ROWS=1 runs every map and row."""

import gzip
import os

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import leastway as lw
from leastway.formats.scenarios import read_scenarios

EVERYTHING = os.environ.get("LEASTWAY_ALL_ROWS") == "1"


def chosen(data, pattern, sample):
    files = sorted(data.glob(pattern))
    files = [file for file in files if EVERYTHING or file.name.split(".")[0] in sample]
    assert files
    return files


def read_arcs(file):
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt") as lines:
        return np.array([line.split()[1:] for line in lines if line[0] == "a"], np.int64).T


def test_road_networks_agree_with_scipy_before_and_after(data):
    for file in chosen(data, "roads/dimacs*/*.gr*", ["rome99", "bremen_time"]):
        tails, heads, weights = read_arcs(file)
        by_weight = np.argsort(weights, kind="stable")
        size = max(tails.max(), heads.max()) + 1
        kept = by_weight[np.unique((tails * size + heads)[by_weight], return_index=True)[1]]
        matrix = csr_array((weights[kept], (tails[kept], heads[kept])), (size, size))
        starts, goals = np.random.default_rng(0).choice(tails, (2, 1000 if EVERYTHING else 40))
        expected = np.array([dijkstra(matrix, indices=start)[goals] for start in starts])

        graph = lw.load(file)
        for is_prepared in (False, True):
            paths = (graph.prepare() if is_prepared else graph).paths(starts, goals)
            assert [path.cost for path in paths] == expected.diagonal().tolist(), file
            for path, start, goal in zip(paths, starts, goals, strict=True):
                assert (path.algorithm == "hierarchy") == is_prepared
                if path:
                    assert [*tails[path.edges], goal] == path.nodes == [start, *heads[path.edges]]
                    assert weights[path.edges].sum() == path.cost
        assert np.array_equal(graph.cost_matrix(starts, goals), expected), file


def test_the_published_corsica_distances(data):
    graph = lw.load(data / "roads/edgelists/road_corsica.txt").prepare()
    starts, goals, costs = np.loadtxt(data / "roads/edgelists/road_corsica_ch.txt", np.int64).T
    assert len(costs) == 39
    assert graph.path_costs(starts, goals).tolist() == costs.tolist()
    assert graph.cost_matrix(starts, goals).diagonal().tolist() == costs.tolist()


def test_prepared_grids_give_the_published_lengths(data):
    for file in chosen(data, "grids/*/*.scen", ["brc202d", "rmtst01", "Berlin_0_256", "AR0011SR"]):
        if file.parent.name == "wc3":  # whose published lengths are not exact
            continue
        queries = read_scenarios(file)
        grid = lw.load(queries.find_map()).prepare()
        free = grid[:, :] == 1
        for row in range(0, len(queries), 1 if EVERYTHING else 5):
            path = grid.path(tuple(queries.starts[row]), tuple(queries.goals[row]))
            assert path.cost == pytest.approx(queries.lengths[row], abs=queries.tolerances[row])
            if path:
                rows, cols = path.index
                steps = np.diff(path.nodes, axis=0)
                assert np.array_equal(
                    path.nodes[[0, -1]], [queries.starts[row], queries.goals[row]]
                )
                assert abs(steps).max(initial=1) == 1 and free[rows, cols].all()
                assert free[rows[1:], cols[:-1]].all() and free[rows[:-1], cols[1:]].all()
                assert np.hypot(*steps.T).sum() == pytest.approx(path.cost)
