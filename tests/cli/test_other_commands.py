import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import leastway as lw
from leastway.cli import console

ARENA = "type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n"


def scenario(*rows):
    Path("a.map").write_text(ARENA)
    lines = ["0\tmaps/a.map\t4\t2\t" + row.replace(" ", "\t") for row in rows]
    Path("a.map.scen").write_text("\n".join(["version 1", *lines]))


def test_a_field_runs_from_or_to_its_places(run):
    Path("m.json").write_text("[[1, 5, 2, null]]")
    assert run("field m.json --from 0,0 --json").json["costs"] == [[0, 5, 7, None]]
    assert run("field m.json --from 0,0 --workers 2 --json").json["costs"] == [[0, 5, 7, None]]
    assert "--workers must be" in run("field m.json --from 0,0 --workers 0").err
    assert run("field m.json --to 0,0 --json").json["costs"] == [[0, 1, 6, None]]
    assert run("field m.json --from 0,0 --from 0,2 --max-cost 1 --csv").out == (
        "row,col,cost,owner\n0,0,0.0,0\n0,2,0.0,1\n"
    )
    assert run("field m.json --from 0,0").out.startswith("0  5  7  -\nfrom 0,0: 3 cells")
    run("field m.json --from 0,0 -o f.npy --plot f.svg")
    assert np.load("f.npy").tolist() == [[0, 5, 7, np.inf]]
    assert "<svg" in Path("f.svg").read_text(encoding="utf-8")


def test_a_field_on_a_graph_lists_its_nodes(run, refuse):
    answer = run("field towns.csv --from Cedar --json").json
    costs = dict(zip(answer["nodes"], answer["costs"], strict=True))
    assert (costs["Elm"], costs["Alder"]) == (17, None)
    assert "Fir,2.0,0\n" in run("field towns.csv --from Cedar --csv").out
    assert "GeoTIFF" in refuse("field towns.csv --from Cedar -o f.tif")


def test_a_field_from_a_wall_fails(run):
    assert run("field lesson.txt --from 2,4 -o f.csv") == (1, "", "no field: 2,4 is on a wall\n")
    assert not os.path.exists("f.csv")


def test_a_matrix_has_sources_as_rows(run):
    Path("a.csv").write_text("name;node\n=home;Alder\nwork;Elm\n")
    Path("b.csv").write_text("Cedar\n")
    assert run("matrix towns.csv a.csv --csv").out == (
        "from,'=home,work\n'=home,0.0,26.0\nwork,,0.0\n"
    )
    assert run("matrix towns.csv a.csv b.csv --json").json == {
        "sources": ["=home", "work"],
        "targets": ["Cedar"],
        "costs": [[9], [None]],
    }


def test_a_matrix_names_points_that_are_blocked_or_outside(run, refuse):
    Path("p.csv").write_text("row,col\n0,0\n2,4\n")
    assert run("matrix lesson.txt p.csv").err == "warning: p.csv: 2,4 is on a wall\n"
    Path("p.csv").write_text("row,col\n0,0\n9,4\n")
    assert "p.csv, line 3" in refuse("matrix lesson.txt p.csv")
    Path("p.csv").write_text("name,row,col\nZürich,0,0\n", encoding="cp1252")
    assert "--points-encoding cp1252" in refuse("matrix lesson.txt p.csv")
    assert run("matrix lesson.txt p.csv --points-encoding cp1252").status == 0


def test_a_prepared_file_keeps_its_rules_and_index(run):
    assert run("prepare towns.csv --undirected -o towns.lw").status == 0
    answer = run("path towns.lw --from Elm --to Alder --json").json
    assert (answer["cost"], answer["algorithm"]) == (20, "hierarchy")
    assert run("info towns.lw --json").json["prepared"] is True
    assert run("info towns.csv --json").json["prepared"] is False


def test_a_saved_tiled_map_is_still_drawn_from_the_top(run):
    layer = '{"type": "tilelayer", "name": "Walls", "width": 2, "height": 2, "data": [0, 1, 0, 0]}'
    Path("a.tmj").write_text(
        '{"orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8,'
        f' "layers": [{layer}]}}'
    )
    run("prepare a.tmj -o a.lw")
    assert run("path a.lw --from 0,0 --to 1,1").out.startswith("S#\n*G\n")


def test_info_counts_regions_under_the_rules(run):
    np.save("board.npy", np.indices((400, 400)).sum(axis=0) % 2)
    facts = run("info board.npy --diagonal --json").json
    assert (facts["shape"], facts["walls"], facts["regions"]) == ([400, 400], 80_000, 80_000)
    assert "regions          1\n" in run("info board.npy --diagonal --corners squeeze").out


def test_check_accepts_rounded_lengths_and_zero_for_unreachable(run):
    scenario("0 0 1 1 1.41421", "0 0 3 0 0", "0 0 1 0 1")
    status, out, err = run("check a.map.scen")
    assert (status, err) == (0, "")
    assert "3 of 3 rows match" in out and " ms" in out
    assert run("check a.map.scen --every 2 --prepare --json").json["queries"] == 2


def test_check_reports_each_mismatch_with_its_line(run):
    scenario("0 0 1 1 1.41421", "0 0 1 0 1.5", "2 0 0 0 2", "0 0 0 1 0")
    status, out, _ = run("check a.map.scen --algorithm astar")
    assert status == 1
    assert "line 3: 0,0 to 0,1: found 1, published 1.5" in out
    assert "line 4: 0,2 to 0,0: found an end on a wall" in out
    assert [row["line"] for row in run("check a.map.scen --json").json["mismatches"]] == [3, 4, 5]


def test_check_refuses_a_map_that_does_not_fit(refuse):
    scenario("0 0 9 0 9")
    assert "line 2: an end is outside" in refuse("check a.map.scen")
    assert "is for a 2 x 4 grid" in refuse("check a.map.scen --map lesson.txt")


def test_check_runs_voxel_scenarios(run):
    Path("v.3dmap").write_text("voxel 2 2 3\n0 0 2\n")
    Path("v.3dmap.3dscen").write_text("version 1\nv.3dmap\n0 0 0 1 1 1 1.73205081 1.0\n")
    assert "1 of 1 rows match" in run("check v.3dmap.3dscen").out


def test_check_agrees_with_published_scenarios(run, data):
    outcome = run("check --json", data / "grids/gppc/rmtst01.map.scen")
    assert (outcome.status, outcome.json["queries"], outcome.json["unreachable"]) == (0, 470, 2)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_progress_bar_is_drawn_on_a_terminal_only(run, monkeypatch, is_terminal):
    scenario("0 0 1 0 1")
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(console, "PROGRESS_DELAY", 0)
    monkeypatch.setenv("TERM", "xterm")
    assert run("check a.map.scen --json").json["queries"] == 1
    assert ("100%" in screen.getvalue()) == is_terminal


def python(*arguments):
    home = {"PYTHONPATH": str(Path(lw.__file__).parents[1])}
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, env=os.environ | home
    )


def test_help_loads_none_of_the_extras():
    done = python("-X", "importtime", "-m", "leastway", "--help")
    assert done.returncode == 0 and "matrix" in done.stdout
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"matplotlib", "rasterio", "dask", "PIL", "scipy", "networkx", "pandas"}


def test_a_missing_extra_says_how_to_install_it(run):
    done = python(
        "-c",
        "import sys; sys.modules['matplotlib'] = None; from leastway.cli import main;"
        "sys.exit(main(['path', 'lesson.txt', '--plot', 'a.png']))",
    )
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1 and "[plot]" in done.stderr
