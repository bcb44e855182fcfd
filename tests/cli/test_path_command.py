import csv
import itertools
import math
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import leastway as lw


def test_the_marks_give_the_ends_and_the_path_is_drawn(run):
    Path("m.txt").write_text("S#G\n...\n")
    status, out, err = run("path m.txt")
    assert (status, err) == (0, "")
    assert out.startswith("S#G\n***\ncost 4, 5 cells from 0,0 to 0,2")


def test_json_has_the_status_cost_and_nodes(run):
    answer = run("path lesson.txt --from 0,0 --to 2,2 --diagonal --json").json
    assert answer["status"] == "found"
    assert answer["cost"] == pytest.approx(2 * math.sqrt(2))
    assert answer["nodes"] == [[0, 0], [1, 1], [2, 2]]


def test_json_stays_strict_with_no_path(run):
    outcome = run("path lesson.txt --to 2,4 --json")
    assert outcome.status == 1
    assert [outcome.json[key] for key in ("status", "cost", "nodes")] == ["blocked", None, []]


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--from 0,3 --to 0,0", "the start 0,3 is on a wall"),
        ("--from 0,0 --to 0,3", "the goal 0,3 is on a wall"),
        ("--from 0,3 --to 0,3", "the start 0,3 is on a wall, and the goal 0,3 is on a wall"),
        ("--from 0,0 --via 0,3 --to 0,1", "the waypoint 0,3 is on a wall"),
        ("--from 0,0 --to 0,4", "the start 0,0 and the goal 0,4 lie in separate regions"),
        ("--from 0,0 --to 0,3 --to 0,4", "the start 0,0 and every goal lie in separate regions"),
        ("--from 0,0 --to 0,2 --max-cost 1", "the search stopped at its limit, --max-cost 1"),
    ],
)
def test_no_path_says_why(run, flags, reason):
    Path("m.txt").write_text("...#.\n")
    status, out, _ = run(f"path m.txt {flags}")
    assert (status, out.splitlines()[-1]) == (1, f"no path: {reason}")


def test_one_way_edges_are_told_from_separate_regions(run):
    Path("g.csv").write_text("from,to\na,b\nc,d\n")
    assert "one-way" in run("path g.csv --from b --to a").out
    assert "separate regions" in run("path g.csv --from a --to d").out
    assert run("path g.csv --from b --to a --undirected").status == 0


def test_closest_gives_a_partial_path_and_still_fails(run):
    outcome = run("path lesson.txt --to 2,4 --closest --json")
    assert (outcome.status, outcome.json["nodes"][-1], outcome.json["cost"]) == (1, [2, 3], 2)


def test_waypoints_are_visited_in_order_under_one_budget(run):
    line = "path towns.csv --undirected --from Alder --via Birch --via Fir --to Elm --json"
    answer = run(line).json
    assert answer["nodes"] == ["Alder", "Birch", "Cedar", "Fir", "Elm"]
    assert (answer["cost"], answer["edges"]) == (28, [0, 3, 6, 8])
    assert run(line, "--max-cost", 28).status == 0
    over = run(line, "--max-cost", 27).json
    assert (over["status"], over["nodes"], over["cost"]) == ("limit", [], None)


def test_the_nearest_of_several_goals_wins(run):
    Path("m.txt").write_text("G..S.G\n")
    assert run("path m.txt --json").json["nodes"][-1] == [0, 5]


@pytest.mark.parametrize(
    ("flags", "rules", "options"),
    [
        ("--diagonal --corners cut", {"diagonal": True, "corners": "cut"}, {}),
        ("--diagonal --diagonal-cost 1", {"diagonal": True, "diagonal_cost": 1}, {}),
        ("--spacing 2,3", {"spacing": (2, 3)}, {}),
        ("--wrap 1", {"wrap": (False, True)}, {}),
        ("--wrap all", {"wrap": True}, {}),
        (
            "--legend #=1.5,G=4 --step-cost mean",
            {"legend": {"#": 1.5, "G": 4}, "step_cost": "mean"},
            {},
        ),
        ("--algorithm dijkstra", {}, {"algorithm": "dijkstra"}),
        ("--heuristic-weight 3", {}, {"heuristic_weight": 3}),
        ("--max-expansions 1", {}, {"max_expansions": 1}),
        ("--turn-cost 2", {}, {"turn_cost": 2}),
        ("--diagonal --any-angle", {"diagonal": True}, {"any_angle": True}),
    ],
)
def test_flags_mean_what_the_keywords_do(run, flags, rules, options):
    expected = lw.load("lesson.txt", **rules).path((2, 1), (2, 6), **options)
    answer = run(f"path lesson.txt --json {flags}").json
    assert answer["nodes"] == expected.nodes.tolist()
    assert answer["cost"] == (expected.cost if expected else None)
    assert (answer["algorithm"], answer["expanded"]) == (expected.algorithm, expected.expanded)
    assert answer != run("path lesson.txt --json").json


@pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])
@pytest.mark.parametrize("seed", range(5))
def test_smooth_on_hexes_sketches_an_unbroken_way_that_covers_no_wall(run, layout, seed):
    walls = np.random.default_rng(seed).random((8, 8)) < 0.15
    walls[[0, 7]] = walls[:, 7] = False
    grid = lw.HexGrid(walls=walls, layout=layout)
    grid.save("m.lw")
    line = "path m.lw --from 0,0 --to 7,1 --smooth"
    assert (
        run(line, "--json").json["nodes"] == grid.smooth(grid.path((0, 0), (7, 1))).nodes.tolist()
    )
    rows = run(line).out.splitlines()[:-1]
    if layout.endswith("q"):
        rows = ["".join(row.ljust(16)[col] for row in rows) for col in range(0, 16, 2)]
    symbols = np.array([list(row.replace(" ", "")) for row in rows])
    symbols = symbols.T if layout.endswith("q") else symbols
    assert np.array_equal(symbols == "#", walls)
    assert lw.HexGrid(walkable=np.isin(symbols, list("S*G")), layout=layout).path((0, 0), (7, 1))


@pytest.mark.parametrize("flag", ["", "--smooth", "--any-angle"])
def test_the_sketch_and_the_list_show_no_line_along_a_link(run, monkeypatch, flag):
    grid = lw.Grid(walls=[[0, 0, 0, 0, 1, 0, 0, 0, 0]])
    grid.link((0, 2), (0, 6), 1)
    grid.save("m.lw")
    line = f"path m.lw --from 0,0 --to 0,8 {flag}"
    assert run(line).out.startswith("S**.#.**G\n")
    monkeypatch.setenv("COLUMNS", "5")
    assert run(line).out.startswith("0,0 -> 0,2 -> 0,6 -> 0,8\n")


def test_smooth_pulls_the_path_taut_and_the_sketch_shows_its_legs(run):
    line = "path lesson.txt --from 0,0 --to 4,3 --smooth"
    answer = run(line, "--json").json
    assert (answer["nodes"], answer["cost"]) == ([[0, 0], [4, 3]], 5)
    assert run(line).out.count("*") == 3


def test_a_radius_closes_narrow_gaps(run):
    Path("m.txt").write_text("....#....\n....#....\n.S.....G.\n....#....\n....#....\n")
    assert run("path m.txt").status == 0
    assert "separate regions for the radius 1.2" in run("path m.txt --radius 1.2").out
    assert "too near a wall" in run("path m.txt --radius 1.2 --from 1,3").out
    expected = lw.load("m.txt").inflated(0, margin=2, penalty=5).path((2, 1), (2, 7)).cost
    assert run("path m.txt --margin 2 --penalty 5 --json").json["cost"] == expected > 6


def test_world_coordinates_may_be_negative(run, robot_map):
    line = "path floor.yaml --world --from -1.75,0.75 --to 0.75,0.75 --no-diagonal"
    answer = run(line, "--json").json
    assert (answer["cost"], answer["world"][0], answer["nodes"][0]) == (5.5, [-1.75, 0.75], [3, 0])
    drawn = run(line).out.splitlines()
    assert (drawn[0][0], drawn[0][3], drawn[3][3]) == ("S", "#", "*")  # as in the image
    assert "from -1.75,0.75 to 0.75,0.75" in drawn[-1]


def test_points_snap_to_a_graph_but_not_from_far_away(run, refuse):
    Path("g.csv").write_text("from,to\n-1,7\n")
    Path("at.csv").write_text("node,lon,lat\n-1,-74.0,40.7\n7,-73.9,40.8\n")
    line = "path g.csv --positions at.csv"
    assert run(f"{line} --from -1 --to 7").status == 0
    assert run(f"{line} --world --from -74.01,40.7 --to -73.9,40.79 --json").json["nodes"] == [
        -1,
        7,
    ]
    assert "longitude comes first" in refuse(f"{line} --world --from 40.7,-74 --to 40.8,-73.9")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("path nowhere.txt", "nowhere.txt: there is no such file"),
        ("path", "Missing argument"),
        ("path lesson.txt --frm 1,1", "--frm"),
        ("path lesson.txt --from 1", "--from 1: a cell is 2 whole numbers"),
        ("path lesson.txt --from nan,1", "a cell is 2 whole numbers"),
        ("path lesson.txt --to 0,-1", "outside the map, whose shape is 5 x 8"),
        ("path lesson.txt --from 0,0 --from 0,1", "--via"),
        ("path lesson.txt --world --from 1,1", "no world coordinates"),
        ("path lesson.txt --world", "no world coordinates"),
        ("path marsh.asc --from 1.0,2.0 --to 0,0", "add --world"),
        ("path lesson.txt --algorithm fast", "--algorithm must be one of"),
        ("path lesson.txt --max-cost -1", "--max-cost must"),
        ("path lesson.txt --diagonal-cost 1", "it needs --diagonal"),
        ("path lesson.txt --band 2", "no --band; it takes --legend"),
        ("path lesson.txt --legend T", "KEY=COST"),
        ("path lesson.txt --legend T=tree", "not a number or wall"),
        ("path lesson.txt --wrap 2", "axes from 0 to 1"),
        ("path lesson.txt --json --csv", "not both"),
        ("path lesson.txt --json -o a.csv", "does not fit"),
        ("path lesson.txt --geojson", "needs world coordinates"),
        ("path lesson.txt --explored", "needs --plot"),
        ("path lesson.txt -o a.xlsx", "must end in"),
        ("path lesson.txt -o no/a.csv", "there is no folder no"),
        ("path lesson.txt --animate a.mp4", "must end in .gif"),
        ("path marsh.asc", "give --from ROW,COL and --to ROW,COL"),
        ("path marsh.asc --from 500015,5200015 --to 0,0", "add --world"),
        ("path towns.csv --from alder --to Elm", "did you mean 'Alder'?"),
        ("path towns.csv --from Alder --to Elm --smooth", "is a graph"),
        ("path towns.csv --from Alder --to Elm --radius 1", "is a graph"),
        ("path towns.csv --weight km --unweighted", "not both"),
    ],
)
def test_bad_input_gets_one_line(refuse, line, words):
    assert words in refuse(line)


@pytest.mark.parametrize(
    ("name", "cells", "legend"),
    [
        ("m.csv", "11,21,41\n41,41,41\n", "11=1,21=wall,41=2"),
        ("m.csv", "2,3,4\n4,4,4\n", "2=1,3=wall,4=2"),
        ("m.txt", "234\n444\n", "2=1,3=wall,4=2"),
        ("m.txt", ".T~\n~~~\n", "T=wall,~=2"),
        ("m.txt", ".=4\n444\n", "==wall,4=2"),
    ],
)
def test_a_legend_prices_codes_and_symbols(run, name, cells, legend):
    Path(name).write_text(cells)
    outcome = run(f"path {name} --from 0,0 --to 0,2 --json --legend {legend}")
    assert (outcome.err, outcome.json["cost"]) == ("", 8)


def test_advice_from_a_reader_names_flags_that_work(run, refuse):
    Path("m.json").write_text("[[0, 2], [3, 0]]")
    assert "--values walls (nonzero is a wall)" in refuse("info m.json")
    assert run("info m.json --values walls --json").json["walls"] == 2
    assert run("info m.json --legend 0=1,2=wall --legend 3=5 --json").json["costs"] == [1, 5]
    Path("g.csv").write_text("from,to,a,b\nx,y,3,4\n")
    assert "with --weight, or give --unweighted" in refuse("info g.csv")
    assert run("path g.csv --from x --to y --weight b --json").json["cost"] == 4
    assert run("path g.csv --from x --to y --unweighted --json").json["cost"] == 1


@pytest.mark.parametrize(
    "flags", ["--to 2,4", "--to 9,9", "--algorithm fast", "--plot folder.png", "--plot loop.png"]
)
def test_a_failed_run_leaves_the_output_as_it_was(run, flags):
    Path("route.csv").write_text("precious")
    os.mkdir("folder.png")
    if "loop" in flags:  # passes the early checks, and fails only when it is written
        if os.name == "nt":
            pytest.skip("symbolic links need a privilege on Windows")
        os.symlink("gone/picture.png", "loop.png")
    before = sorted(os.listdir())
    assert run(f"path lesson.txt -o route.csv {flags}").status != 0
    assert (Path("route.csv").read_text(), sorted(os.listdir())) == ("precious", before)


def test_an_input_is_never_overwritten(refuse, robot_map):
    assert "is an input" in refuse("path lesson.txt -o ./lesson.txt")
    assert "is an input" in refuse("path floor.yaml --from 0,0 --to 0,1 --plot floor.png")
    assert "is an input" in refuse("matrix dungeon.txt guards.csv -o guards.csv")


def test_labels_in_csv_stay_text(run):
    guarded = ["=1+1", "+x", "-x", "@x", "007", "1-2", "1E5", "TRUE", "Mar 3", "1" * 17]
    plain = ["12", "-3", "Zürich", "May", "a,b", "5th Avenue", "Marsh 3"]
    labels = guarded + plain
    with open("g.csv", "w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("from", "to"), *itertools.pairwise(labels)])
    assert run("path g.csv -o out.csv --from", labels[0], "--to", labels[-1]).status == 0
    with open("out.csv", newline="", encoding="utf-8-sig") as stream:
        written = [row["node"] for row in csv.DictReader(stream)]
    assert written == [f"'{label}" for label in guarded] + plain


def test_labels_cannot_command_the_terminal(run):
    Path("g.json").write_text('{"a": {"\\u001b[2J": 1}, "\\u001b[2J": {"b": 1}}')
    assert run("path g.json --from a --to b").out.startswith("a -> \\x1b[2J -> b\n")


def test_pictures_are_written_beside_clean_json(run):
    Path("m.txt").write_text("S.G\n")
    outcome = run("path m.txt --json --plot a.png --explored --animate a.gif")
    assert (outcome.json["cost"], outcome.err) == (2, "")
    with Image.open("a.png") as picture, Image.open("a.gif") as replay:
        assert (picture.format, replay.n_frames) == ("PNG", 4)
