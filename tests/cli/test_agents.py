"""`leastway agents`."""

import csv
import io
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import leastway as lw

CELLS = "start_row,start_col,goal_row,goal_col"
ENDS = [[[0, 1], [0, 6]], [[4, 2], [3, 0]]]


def table(*rows, name="a.csv"):
    Path(name).write_text("\n".join(rows) + "\n", encoding="utf-8")


def ends_in(outcome):
    return [[agent["nodes"][0], agent["nodes"][-1]] for agent in outcome.json["agents"]]


@pytest.fixture
def yard(run):
    """An open map of 3 rows and 4 columns, and a scenario whose third agent repeats a start."""
    table("type octile", "height 3", "width 4", "map", *["...."] * 3, name="yard.map")
    rows = (f"0\tyard.map\t4\t3\t{ends}\t1" for ends in ("0\t0\t3\t1", "0\t2\t1\t2", "0\t0\t2\t2"))
    table("version 1", *rows, name="yard.scen")


@pytest.fixture
def swap(run):
    """The cheapest plan costs 7, and the two paths alone 4."""
    table("...", "#.#", name="hall.txt")
    table(CELLS, "0,0,0,2", "0,2,0,0")


def test_a_scenario_has_four_neighbours_unless_told_otherwise(run, yard):
    status, out, err = run("agents yard.map yard.scen --count 2")
    assert (status, err) == (0, "")
    assert "2 agents, 4 ticks, cost 5, optimal" in out and "4 neighbours, as in the MAPF" in out
    diagonal = run("agents yard.map yard.scen --count 1 --diagonal --json")
    assert diagonal.json["cost"] == pytest.approx(2 + 2**0.5)
    assert ends_in(diagonal) == [[[0, 0], [1, 3]]]
    table(CELLS, "0,0,1,3")
    assert "8 neighbours; --no-diagonal" in run("agents yard.map a.csv").out
    lw.load("yard.map").save("yard.lw")
    assert "8 neighbours, as saved" in run("agents yard.lw yard.scen --count 1").out


def test_a_scenario_is_known_by_its_first_line_on_standard_input(run, yard, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path("yard.scen").read_bytes())))
    assert run("agents yard.map - --count 2 --json").json["cost"] == 5


def test_a_scenario_of_voxels_has_six_neighbours(run):
    table("voxel 2 2 2", "1 0 0", name="box.3dmap")
    table("version 1", "box.3dmap", "0 0 0 1 1 1 1.73 1", name="box.3dscen")
    assert run("agents box.3dmap box.3dscen --json").json["cost"] == 3


def test_a_benchmark_has_the_published_bound(run, data):
    files = (data / "mapf" / f"random-32-32-20{end}" for end in (".map", "-random-1.scen"))
    status, out, _ = run("agents --count 100", *files)
    assert status == 0 and re.match(r"100 agents, \d+ ticks, cost \d+, lower bound 2253 ", out)


@pytest.mark.parametrize(
    ("rows", "flags", "names"),
    [
        (["0,1,0,6", "4,2,3,0"], "", None),
        (["Al 0 1 0 6", "Bo 4 2 3 0"], "", ["Al", "Bo"]),
        ([f"{CELLS},robot,note", "0,1,0,6,7,x", "4,2,3,0,,y"], "", ["7", 1]),
        (["Shift 2", "To Col;To Row;ColFrom;RowFrom", "6;0;1;0", "0;3;2;4"], "", None),
        (["Start (row),Start (col),End (row),End (col)", "0,1,0,6", "4,2,3,0"], "", None),
        (["start,goal", '"(0, 1)","(0, 6)"', "4 2,3 0"], "", None),
        (['"Start (col, row)",goal [Row Col]', '"(1,0)",0 6', "2 4,3 0"], "", None),
        (["start (cell),goal (cell)", "0 1,0 6", "4 2,3 0"], "", None),
        ([CELLS, "0,1,0,6", "4,2,3,0", "99,99,0,0"], "--count 2", None),
        (
            ["a,b,c,d,e", "0,1,0,6,5", "4,2,3,0,6"],
            "--start-columns a,b --goal-columns c,d --id-column e",
            ["5", "6"],
        ),
    ],
)
def test_the_forms_of_a_table(run, rows, flags, names):
    table(*rows)
    outcome = run(f"agents lesson.txt a.csv --json {flags}")
    assert (ends_in(outcome), outcome.err) == (ENDS, "")
    assert [agent.get("name") for agent in outcome.json["agents"]] == (names or [None, None])


def test_tables_for_cubes_hexes_and_graphs(run):
    np.save("box.npy", np.zeros((2, 2, 3), bool))
    table("start_x,start_y,start_z,goal_x,goal_y,goal_z", "0,0,0,1,1,2")
    assert ends_in(run("agents box.npy a.csv --values walls --json")) == [[[0, 0, 0], [1, 1, 2]]]
    lw.HexGrid(walls=np.zeros((3, 3))).save("hexes.lw")
    table(CELLS, "0,0,2,1")
    assert run("agents hexes.lw a.csv --json").json["cost"] == 2
    for rows in (["van,from,to", "V1,Alder,Birch"], ["V1,Alder,Birch"]):
        table(*rows)
        assert (
            run("agents towns.csv a.csv --csv").out == "agent,tick,node\nV1,0,Alder\nV1,1,Birch\n"
        )


def test_coordinates_go_to_cells_and_to_the_nearest_nodes(run):
    for rows, flag in ((["start_x,start_y,goal_x,goal_y"], ""), ([], "--world")):
        table(*rows, "500015,5200135,500045,5200135")
        assert run(f"agents marsh.asc a.csv --csv {flag}").out.splitlines() == [
            "agent,tick,row,col,x,y",
            "0,0,0,0,500015.0,5200135.0",
            "0,1,0,1,500045.0,5200135.0",
        ]
    table("from_lat,from_lon,to_lat,to_lon", "47.0059,8.003,47.003,8.0001")
    table("from (lat lon),to (lon lat)", "47.0059 8.003,8.0001 47.003", name="b.csv")
    for file in ("a.csv", "b.csv"):
        (agent,) = run(f"agents village.osm {file} --profile walk --json").json["agents"]
        assert (agent["world"][0], agent["world"][-1]) == ([8.003, 47.006], [8.0, 47.003])


@pytest.mark.parametrize(
    ("rows", "flags", "problem"),
    [
        ([CELLS, "0,1,0,6", "4,2,3,8"], "", "a.csv, line 3: the goal (3, 8) is outside"),
        ([CELLS, "0,1,0,6", "4,2.5,3,0"], "", "line 3: (4.0, 2.5) is not a cell"),
        ([CELLS, "0,1,,6"], "", "line 2: the empty cell in column 'goal_row'"),
        (["a,b,c,d", "0,1,0,6"], "", "line 1: 'a' in column 0 is not a number; a header should"),
        (["0,1,0"], "", "line 1: it is unclear which of 3 columns hold the start and the goal"),
        (["start,goal", "1,2 3"], "", "line 2: '1' in column 'start' is not 2 numbers"),
        ([f"{CELLS},to_row", "0,1,0,6,2"], "", "'goal_row' or 'to_row'; choose with --start-col"),
        ([f"name,{CELLS}", "A,0,1,0,6", "A,4,2,3,0"], "", "line 3: the agent on line 2 is called"),
        ([f"name,{CELLS}", "A,0,1,0,6", "Total,0,1,0,6"], "", "line 3: remove this row of totals"),
        (["start_x,start_y,goal_x,goal_y", "0,1,0,2"], "", "call the columns start_row"),
        (["start (x y),goal (x y)", "0 1,0 2"], "", "call the columns start_row"),
        (["start (x y z),goal (x y z)", "0 1 0,0 2 0"], "", "'start (x y z)' do not fit the map"),
        ([f"name,{CELLS}", "1,0,1,0,6", ",4,2,3,0"], "", "line 3: the agent has no name, and"),
        ([CELLS, "0,1,0,6"], "--world", "it lists cells, so drop --world"),
        ([CELLS, "0,1,0,6"], "--count 2", "--count is 2, but a.csv has 1 agent"),
        ([CELLS, "0,1,0,6"], "--count 0", "--count must be 1 or more"),
        ([CELLS, "0,1,0,6"], "--start-columns 0,1", "both --start-columns and --goal-columns"),
        ([CELLS, "0,1,0,6"], "--start-columns p,q --goal-columns 2,3", "--start-columns p is not"),
        ([CELLS, "0,1,0,6"], "--seed -1", "--seed must be 0 or more"),
        ([CELLS, "0,1,0,6"], "--optimal --diagonal", "use --improve instead, or on a 2-D"),
        ([CELLS, "0,1,0,6"], "--csv --visualizer", "not both"),
        ([CELLS, "0,1,0,6"], "-o a.csv", "a.csv is an input"),
    ],
)
def test_bad_input_is_named(refuse, rows, flags, problem):
    table(*rows)
    assert problem in refuse(f"agents lesson.txt a.csv {flags}")


def test_agents_must_fit_the_map(refuse, yard):
    assert "is for a 3 x 4 grid, but lesson.txt is 5 x 8" in refuse("agents lesson.txt yard.scen")
    assert "--id-column is for a table" in refuse("agents yard.map yard.scen --id-column a")
    table("start,goal", "Alder,Elm", "Birch,Oak")
    assert "line 3: the graph has no node 'Oak'" in refuse("agents towns.csv a.csv")
    assert "squares, but towns.csv is a graph" in refuse("agents towns.csv a.csv -o plan.txt")


def test_what_does_not_change_the_plan_gets_a_warning(run):
    table(f"{CELLS},start_time,via_row,goal2_row,size", "0,0,0,1,5,1,1,1")
    status, _, err = run("agents lesson.txt a.csv --footprint 1,2")
    assert status == 0 and "'start_time' is left out" in err and "each holds one cell" in err
    assert err.count("is left out") == 4


def test_another_encoding_needs_its_flag(run, refuse):
    Path("a.csv").write_text(f"name,{CELLS}\nZo\u00eb,0,0,0,1\n", encoding="cp1252")
    assert "--points-encoding cp1252" in refuse("agents lesson.txt a.csv")
    assert "Zo\u00eb" in run("agents lesson.txt a.csv --points-encoding cp1252").out


def test_a_reason_names_the_agents_and_no_file_is_written(run, yard):
    status, out, _ = run("agents yard.map yard.scen")
    assert status == 1 and "agents 0 (line 2) and 2 (line 4) share the start 0,0\n" in out
    table("....", name="lane.txt")
    table(f"name,{CELLS}", "Al,0,0,0,3", "{Bo},0,3,0,0")
    facts = run("agents lane.txt a.csv --json").json
    assert (facts["status"], facts["cost"], facts["agents"]) == ("unreachable", None, [])
    assert facts["reason"].startswith("agents Al and {Bo} cannot get past each other")
    for form in ("--csv", "--visualizer"):
        assert run(f"agents lane.txt a.csv {form}") == (1, "", f"no plan: {facts['reason']}\n")
    status, out, err = run("agents lane.txt a.csv -o p.csv --animate p.gif --plot p.png")
    assert status == 1 and "wrote p.png" in out and "p.gif is not written" in err
    assert [file.name for file in Path().glob("p.*")] == ["p.png"]


def test_the_files_are_those_that_a_plan_saves(run, swap):
    plan = lw.load("hall.txt").plan([(0, 0), (0, 2)], [(0, 2), (0, 0)], seed=3)
    for suffix, flag in (("json", "--json"), ("csv", "--csv"), ("txt", "--visualizer")):
        plan.save(saved := Path(f"saved.{suffix}"))
        assert run(f"agents hall.txt a.csv --seed 3 -o p.{suffix}").out.endswith(f"p.{suffix}\n")
        printed = run(f"agents hall.txt a.csv --seed 3 {flag}").out
        assert Path(f"p.{suffix}").read_text() == printed == saved.read_text()


def test_names_stay_text(run, monkeypatch):
    import matplotlib

    from leastway.plot import _motion

    monkeypatch.setitem(matplotlib.rcParams, "svg.fonttype", "none")
    monkeypatch.setattr(_motion, "MOST_FRAMES", 2)
    table(f"name,{CELLS}", "=A1,0,0,0,1", "$\\no$<b>\x1b,4,0,4,1")
    rows = list(csv.reader(io.StringIO(run("agents lesson.txt a.csv --csv").out)))
    assert rows[1][0] == "'=A1"
    out = run("agents lesson.txt a.csv --plot p.svg --animate p.gif").out
    assert "\x1b" not in out and "<b>\\x1b" in out
    assert "1  $\\no$<b>\\x1b" in ElementTree.parse("p.svg").getroot().itertext()
    assert "wrote p.html" in run("agents lesson.txt a.csv --animate p.html").out
    with Image.open("p.gif") as gif:
        assert gif.n_frames == 2


def test_the_flags_reach_the_planner(run, swap, monkeypatch):
    plan, asked = lw.Grid.plan, {}

    def first_plan(grid, starts, goals, **options):
        asked.update(options)
        return plan(grid, starts, goals, progress=options["progress"])

    monkeypatch.setattr(lw.Grid, "plan", first_plan)
    flags = "--timeout 2 --improve 3 --optimal --seed 4 --workers 1"
    status, out, err = run(f"agents hall.txt a.csv {flags}")
    assert callable(asked.pop("progress"))
    assert asked == {"timeout": 2, "improve": 3, "optimal": True, "seed": 4, "workers": 1}
    assert status == 0 and "lower bound 4" in out and "try a longer --timeout" in err


def test_running_out_of_time_names_the_flag(run):
    np.save("wide.npy", np.zeros((300, 300), bool))
    table(CELLS, *(f"0,{col},299,{299 - col}" for col in range(100)))
    status, out, _ = run("agents wide.npy a.csv --values walls --timeout 0")
    assert status == 1 and "its limit, --timeout 0" in out


def test_optimal_proves_the_cheapest_plan(run, swap):
    outcome = run("agents hall.txt a.csv --optimal --json")
    assert (outcome.json["cost"], outcome.json["is_optimal"], outcome.err) == (7, True, "")


def test_improve_makes_a_plan_cheaper(run):
    cells = np.argwhere(lw.load("lesson.txt")[:] < lw.WALL)
    random = np.random.default_rng(0)
    np.savetxt("a.csv", np.hstack([random.permutation(cells)[:14] for _ in "ab"]), "%d", ",")
    first = run("agents lesson.txt a.csv --json").json
    better = run("agents lesson.txt a.csv --json --improve 0.1 --workers 1").json
    assert first["lower_bound"] <= better["cost"] < first["cost"]
