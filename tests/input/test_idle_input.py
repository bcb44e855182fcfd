"""Input that would change nothing gets a warning that says what to write."""

import warnings

import networkx as nx
import numpy as np
import pytest

import leastway as lw


def run(code):
    names = {"g": lw.Grid(walls=np.zeros((5, 5))), "lw": lw, "np": np, "nx": nx}
    names |= {"cube": lw.Grid(walls=np.zeros((3, 3, 3)), wrap=True), "graph": lw.Graph([(1, 2)])}
    exec(compile(code, "user.py", "exec"), names)
    return names


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("g[0][0] = lw.WALL", r"grid\[row, col\] = cost"),
        ("g[0][1:3] += 1", r"grid\[row, col\] = cost"),
        ("g[:, :][np.eye(5, dtype=bool)] = 3", r"grid\[row, col\] = cost"),
        ("cube[0][1][2] = 3", r"grid\[row, col\] = cost"),
        ("lw.Grid(walls=[[0]], corners='squeeze')", "add diagonal=True"),
        ("lw.Grid(walls=[[0]], corners='cut', diagonal=False)", "add diagonal=True"),
        ("g.link((0, 0), (0, 1), 50)", r"write grid\[cell\] = cost"),
        ("g.link((0, 0), (0, 1), lw.WALL, both_ways=False)", r"write grid\[cell\] = cost"),
        ("cube.link((0, 0, 0), (2, 0, 0), 2)", r"write grid\[cell\] = cost"),
        ("g.field_to({(0, 1): 100})", r"list\(goals\)"),
        ("g.path_to_nearest((0, 0), {(0, 1): 0.5})", r"list\(goals\)"),
        ("graph.field_from({1: 100})", r"list\(sources\)"),
        ("lw.Grid(costs=[[0, 1], [0, 0]])", "as walls= or walkable="),
        ("lw.HexGrid(tiles=['.#'], legend={'.': True, '#': False})", "as walls= or walkable="),
        ("g.with_costs(np.eye(5) > 0)", "as walls= or walkable="),
        ("g.inflated(0.9)", "centres of cells, which are 1 apart"),
        (
            "lw.Grid(elevation=[[0, np.nan]]).field_to([(0, 0), (0, 1)])",
            r"goal \(0, 1\).*nearest_f",
        ),
        ("lw.Grid(elevation=[[0, 1]], max_slope=30)", "math.radians"),
        ("lw.search(1, lambda n: n == 2, lambda n: [])", "is_goal="),
    ],
)
def test_it_is_warned_of_once_at_the_users_line(code, advice):
    with pytest.warns(lw.LeastwayWarning, match=advice) as caught:
        run(code)
    assert [warning.filename for warning in caught] == ["user.py"]


def test_a_chained_assignment_is_seen_in_a_hot_loop_too():
    with pytest.warns(lw.LeastwayWarning) as caught:
        run("def edit():\n for _ in range(300):\n  g[0][0] = 2\nedit()")
    assert len(caught) == 300


@pytest.mark.parametrize(
    "code",
    [
        "row = g[0]; row[0] = 5; assert type(row) is np.ndarray and g[0, 0] == 1",
        "a = np.zeros(5); a[0] = g[0][0]; a[g[0] > 0] = 2",
        "g[0] += 1; g[g[:, :] > 1] *= 2; g[1] = g[0]; assert g[1, 0] == 4",
        "g.link((0, 0), (1, 1), 50); g.link((0, 0), (1, 1), lw.WALL)",
        "g.link((0, 0), (0, 1), 0.5); g.link((0, 0), (0, 1), lw.WALL)",
        "g[0, 1] = 9; g.link((0, 0), (0, 1), 5)",
        "graph.field_from(nx.path_graph([1, 2]).nodes); g.field_to(dict.fromkeys([(0, 1)]))",
        "g[tuple(zip((0, 1), (2, 4)))] = 5; assert g[2, 4] == 5",
        "lw.Grid(costs=[[0, 1, lw.WALL]]); lw.Grid(costs=[[0, 1]], walls=[[0, 0]])",
        "lw.Grid(costs=np.ma.masked_equal([[0, 1], [1, 1]], 0))",
        "g.inflated(0); g.inflated(1); g.inflated(0.5, margin=2)",
        "g[0, 0] = lw.WALL; g.field_to([(0, 0), (1, 1)])",
    ],
)
def test_what_has_an_effect_is_not(code):
    with warnings.catch_warnings(record=True, action="always") as caught:
        run(code)
    assert caught == []


def test_one_filter_makes_the_warnings_errors_before_any_edit():
    grid = lw.Grid(walls=[[0, 0]])
    with warnings.catch_warnings(action="error", category=lw.LeastwayWarning):
        with pytest.raises(UserWarning):
            grid.link((0, 0), (0, 1), 50)
        grid[0, 1] = 99
    assert grid.path((0, 0), (0, 1)).cost == 99
