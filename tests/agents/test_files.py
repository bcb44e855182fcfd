"""`Plan.save`."""

import csv
import json
import os
import pickle
import re
from itertools import pairwise

import numpy as np
import pytest

import leastway as lw
from leastway.errors import FileError, InputError, InputTypeError

HALL = lw.Grid(walls=[[0, 0, 0], [1, 0, 1]])
LABELS = ["=A1", "007", "Zo\u00eb, jr", (1, 2)]


def on_squares():
    return HALL.plan([(0, 0), (0, 2)], [(0, 2), (0, 0)])


def on_hexes():
    return lw.HexGrid(walls=np.zeros((2, 3))).plan([(0, 0)], [(1, 2)])


def on_cubes():
    return lw.Grid(walls=np.zeros((2, 2, 3))).plan([(0, 0, 0)], [(1, 1, 2)])


def on_a_graph():
    chain = lw.Graph([(a, b, 2) for a, b in pairwise(LABELS)])
    return chain.plan([LABELS[0], LABELS[2]], [LABELS[2], LABELS[3]])


def failed():
    return HALL.plan([(0, 0), (0, 2)], [(0, 1), (0, 1)])


def rows_in(file):
    with open(file, encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def test_json_has_the_figures_and_each_path(tmp_path):
    (plan := on_squares()).save(tmp_path / "plan.JSON")
    assert json.loads((tmp_path / "plan.JSON").read_text()) == {
        "status": "found",
        "reason": None,
        "cost": plan.cost,
        "lower_bound": 4,
        "is_optimal": False,
        "makespan": plan.makespan,
        "agents": [{"cost": path.cost, "nodes": path.nodes.tolist()} for path in plan.paths],
    }


@pytest.mark.parametrize(
    ("make", "axes"), [(on_squares, "row col"), (on_hexes, "row col"), (on_cubes, "x y z")]
)
def test_csv_has_a_row_for_each_agent_and_tick(make, axes, tmp_path):
    (plan := make()).save(str(tmp_path / "plan.Csv"))
    header, *rows = rows_in(tmp_path / "plan.Csv")
    assert header == ["agent", "tick", *axes.split()]
    assert np.array(rows, int).tolist() == [
        [agent, tick, *plan.positions[tick, agent]]
        for agent in range(len(plan.paths))
        for tick in range(plan.makespan + 1)
    ]


def test_labels_stay_text_in_csv_and_unchanged_in_json(tmp_path):
    for name in ("plan.csv", "plan.json"):
        on_a_graph().save(tmp_path / name)
    nodes = [row[2] for row in rows_in(tmp_path / "plan.csv")]
    assert nodes == ["node", "'=A1", "'007", LABELS[2], LABELS[2], "(1, 2)", "(1, 2)"]
    assert (tmp_path / "plan.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert json.loads((tmp_path / "plan.json").read_text())["agents"] == [
        {"cost": 4, "nodes": LABELS[:3], "edges": [0, 1]},
        {"cost": 2, "nodes": [LABELS[2], [1, 2]], "edges": [2]},
    ]


def test_the_visualizers_text_has_the_column_first(tmp_path):
    HALL.plan([(1, 1), (0, 0)], [(0, 2), (0, 0)]).save(tmp_path / "plan.TXT")
    assert (tmp_path / "plan.TXT").read_bytes() == (
        b"0:(1,1),(0,0),\n1:(1,0),(0,0),\n2:(2,0),(0,0),\n"
    )


@pytest.mark.parametrize("is_pickled", [False, True])
@pytest.mark.parametrize(
    ("make", "kind"), [(on_hexes, "hexes"), (on_cubes, "a 3-D grid"), (on_a_graph, "a graph")]
)
def test_the_visualizers_text_is_only_for_squares(make, kind, is_pickled, tmp_path):
    plan = pickle.loads(pickle.dumps(make())) if is_pickled else make()
    with pytest.raises(InputError, match=f"2-D grids of squares, but this plan is on {kind}"):
        plan.save(tmp_path / "plan.txt")
    assert os.listdir(tmp_path) == []


def test_only_json_can_say_that_there_is_no_plan(tmp_path):
    (plan := failed()).save(tmp_path / "plan.json")
    facts = json.loads((tmp_path / "plan.json").read_text(), parse_constant=pytest.fail)
    assert (facts["status"], facts["reason"]) == ("blocked", plan.reason)
    assert [facts[key] for key in ("cost", "makespan", "agents")] == [None, None, []]
    for file in (tmp_path / "plan.csv", tmp_path / "plan.txt"):
        file.write_text("old")
        with pytest.raises(InputError, match=f"no plan to write, since {re.escape(plan.reason)}"):
            plan.save(file)
        assert file.read_text() == "old"


@pytest.mark.parametrize(
    ("make", "suffixes"),
    [(on_squares, "json csv txt"), (on_a_graph, "json csv"), (on_cubes, "csv"), (failed, "json")],
)
def test_an_unpickled_plan_writes_the_same(make, suffixes, tmp_path):
    plan = make()
    for suffix in suffixes.split():
        plan.save(one := tmp_path / f"a.{suffix}")
        pickle.loads(pickle.dumps(plan)).save(other := tmp_path / f"b.{suffix}")
        assert one.read_bytes() == other.read_bytes()


@pytest.mark.parametrize(("map", "axes"), [(HALL, "row,col"), (lw.Graph([(1, 2)]), "node")])
def test_a_plan_for_no_agents_is_a_header(map, axes, tmp_path):
    map.plan([], []).save(tmp_path / "plan.csv")
    assert (tmp_path / "plan.csv").read_text() == f"agent,tick,{axes}\n"


def test_a_bad_file_is_refused(tmp_path):
    for name in ("plan.lw", "plan"):
        with pytest.raises(InputError, match=r"\.json, \.csv, or \.txt"):
            on_squares().save(tmp_path / name)
    with pytest.raises(FileError, match="cannot be written"):
        on_squares().save(tmp_path / "absent" / "plan.csv")
    with pytest.raises(InputTypeError, match="must be a path"):
        on_squares().save(3)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (file := tmp_path / "plan.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(FileError, match="No space"):
        on_squares().save(file)
    assert (file.read_text(), os.listdir(tmp_path)) == ("old", ["plan.csv"])
