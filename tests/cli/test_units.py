"""--avoid, --initial and --footprint, and maps with blocked steps."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import leastway as lw


@pytest.fixture
def yard(run):
    Path("yard.txt").write_text("S....\n.....\n....G\n")
    Path("posts.csv").write_text("row,col\n0,0\n0,2\n")


def test_a_path_goes_round_what_it_avoids_and_the_sketch_shows_it(run, yard):
    out = run("path yard.txt --to 0,2 --avoid 0,0 --avoid 0,1 --avoid 1,1").out
    assert out.splitlines()[:3] == ["SxG..", "*x*..", "***.."]
    assert "cost 6," in out


def test_an_avoided_goal_is_the_reason(run, yard):
    status, out, _ = run("path yard.txt --avoid 2,4")
    assert (status, out.splitlines()[-1]) == (1, "no path: the goal 2,4 is avoided")


def test_smoothing_and_any_angles_keep_off_it(run, yard):
    assert run("path yard.txt --smooth --json").json["nodes"] == [[0, 0], [2, 4]]
    for flag in ("--smooth", "--any-angle"):
        assert len(run(f"path yard.txt --avoid 1,2 {flag} --json").json["nodes"]) > 2


def test_a_graph_avoids_nodes_and_a_raster_takes_world_coordinates(run):
    line = "path towns.csv --undirected --from Alder --to Elm --json"
    second = run(line).json["nodes"][1]
    assert second not in run(line, "--avoid", second).json["nodes"]
    line = "field marsh.asc --world --from 500015,5200135 --avoid 500045,5200135 --json"
    assert run(line).json["costs"][0][:2] == [0, None]


def test_a_field_takes_initial_costs(run, refuse, yard):
    field = run(
        "field yard.txt --to 0,0 --to 0,4 --initial -9 --initial -12 --avoid 0,2 --json"
    ).json
    assert field["costs"][0] == [-9, -8, -10, -11, -12]
    assert run("field yard.txt --initial -9").out.endswith("the dearest at cost -3\n")
    assert "there are 2 for 1 place" in refuse("field yard.txt --initial 1 --initial 2")
    assert "initial[0] is nan" in refuse("field yard.txt --initial nan")


def test_a_matrix_avoids_and_stops(run, yard):
    assert run("matrix yard.txt posts.csv --avoid 0,1 --json").json["costs"] == [[0, 4], [4, 0]]
    assert run("matrix yard.txt posts.csv --max-cost 1 --json").json["costs"] == [
        [0, None],
        [None, 0],
    ]


def test_a_footprint_must_fit(run, refuse, yard):
    assert run("path yard.txt --footprint 2x2 --to 1,3 --json").json["cost"] == 4
    reason = run("path yard.txt --footprint 2,2 --json").json["reason"]
    assert reason == "the goal 2,4 is too near a wall for the footprint 2,2"
    assert "--footprint must be 2 whole numbers" in refuse("path yard.txt --footprint 2")
    assert "--footprint is for grids" in refuse("info towns.csv --footprint 2,2")


def test_a_bad_place_names_the_flag(refuse, yard):
    assert "--avoid 9,9: this is outside the map" in refuse("path yard.txt --avoid 9,9")


def test_a_saved_maps_blocked_steps_hold_and_are_counted(run):
    grid = lw.Grid(walls=np.zeros((2, 2)))
    grid.block((0, 0), (0, 1))
    grid.save("fence.lw")
    assert run("path fence.lw --from 0,0 --to 0,1 --json").json["cost"] == 3
    assert "0,0 -> 1,0 -> 1,1 -> 0,1" in run("path fence.lw --from 0,0 --to 0,1").out
    assert run("info fence.lw --json").json["blocked_steps"] == 2


@pytest.mark.parametrize(
    "flags", ["path --plot p.png", "path --animate p.gif", "field --plot p.png"]
)
def test_pictures_show_what_is_avoided(run, yard, flags):
    command, flag, file = flags.split()
    pictures = []
    for more in ("", "--avoid 2,0"):
        assert run(f"{command} yard.txt --from 0,3 {flag} {file} {more}").status == 0
        with Image.open(file) as image:
            pictures.append((np.asarray(image.convert("L")) < 80).sum())
    assert pictures[1] > pictures[0] + 50
