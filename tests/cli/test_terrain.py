import csv
import json
import math
from pathlib import Path

import numpy as np
import pytest
import rasterio
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from leastway._describe import reached
from leastway.formats.slope_costs import read_slope_costs
from strategies import seeds

HILLS = "valley.asc --values elevation"
ENDS = "--from 11,3 --to 25,44"


def tobler(slope):
    return 0.6 * math.exp(3.5 * abs(slope + 0.05))


def ramp(*heights, name="ramp.asc"):
    """One row of cells of 100 m, with no CRS."""
    head = f"ncols {len(heights)}\nnrows 1\nxllcorner 1000\nyllcorner 1000\ncellsize 100\n"
    Path(name).write_text(head + " ".join(map(str, heights)) + "\n")
    return f"{name} --values elevation --from 0,0 --to 0,{len(heights) - 1}"


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def test_a_hike_has_its_length_climb_descent_and_time(run):
    trip = ramp(500, 530, 520, 520)
    seconds = 100 * (tobler(0.3) + tobler(-0.1) + tobler(0))
    answer = run(f"path {trip} --json").json
    figures = [answer[name] for name in ("length", "climb", "descent", "time", "cost")]
    assert figures == pytest.approx([300, 30, 10, seconds, seconds])
    assert answer["elevation"] == [500, 530, 520, 520]
    assert (
        "length 300 m, climb 30 m, descent 10 m, time 5 min 47 s, 4 cells"
        in run(f"path {trip}").out
    )
    assert [float(row["elevation"]) for row in rows_of(run(f"path {trip} --csv").out)][1] == 530
    properties = run(f"path {HILLS} {ENDS} --geojson").json["features"][0]["properties"]
    assert properties["climb"] > properties["descent"] > 0


@pytest.mark.parametrize("placing", ["0.01,0,8,0,-0.01,60", "60,0,0,0,-1,60 --wrap 1"])
def test_on_level_ground_in_degrees_the_length_is_what_was_priced(run, placing):
    np.save("flat.npy", np.zeros((9, 6)))
    line = f"path flat.npy --values elevation --crs EPSG:4326 --transform {placing} --diagonal"
    answer = run(f"{line} --from 0,0 --to 8,5 --json").json
    assert answer["length"] * tobler(0) == pytest.approx(answer["cost"], rel=1e-9)


@pytest.mark.parametrize("flags", ["--slope-cost mule.csv", "--turn-cost 5", "--margin 200"])
def test_a_cost_that_is_not_seconds_is_not_called_time(run, flags):
    answer = run(f"path {HILLS} {ENDS} {flags} --json").json
    assert "time" not in answer and answer["climb"] > 0


def test_the_sketch_shows_heights_under_walls_and_the_path(run):
    trip = ramp(0, 0, 10, 30, 50, 70, 100, -9999).replace("0,7", "0,1")
    sketch, key, _ = run(f"path {trip} --nodata -9999").out.splitlines()
    assert (sketch, key) == ("SG.-~=^#", "heights from  . 0  - 20  ~ 40  = 60  ^ 80")


@pytest.mark.parametrize(
    ("limit", "status"),
    [("1", 0), ("0.99", 1), ("100%", 0), ("99%", 1), ("45deg", 0), ("44\u00b0", 1), ("90deg", 0)],
)
def test_max_slope_takes_each_unit(run, limit, status):
    outcome = run(f"path {ramp(0, 100)} --max-slope {limit}")
    assert (outcome.status, outcome.err) == (status, "")
    assert (f"within --max-slope {limit}" in outcome.out) == bool(status)


def test_a_slope_that_looks_like_degrees_is_warned_of(run):
    assert "write 30% or 30deg" in run(f"path {ramp(0, 1)} --max-slope 30").err
    Path("t.csv").write_text("slope,cost\n-30,1\n30,1\n")
    assert "call its column degrees" in run(f"path {ramp(0, 1)} --slope-cost t.csv").err


@pytest.mark.parametrize(
    ("table", "cost"),
    [
        ("slope,cost\n-1,4\n0,1\n1,3\n", 2),
        ("1 3\n-1 4\n0 1\n", 2),
        ("# cost slope\n3 1\n4 -1\n1 0\n", 2),
        ("My mule\n\nCost (s/m);Slope (%);Note\n4,0;-100;\n1,0;0;level\n3,0;100;\n", 2),
        ("Slope [\u00b0],cost\n-45,4\n0,1\n45,3\n", 1 + 2 * math.degrees(math.atan(0.5)) / 45),
    ],
)
def test_a_table_of_slope_costs_is_interpolated_and_closed_beyond_its_ends(run, table, cost):
    Path("t.csv").write_text(table, "utf-8")
    answer = run(f"path {ramp(0, 50, 150, 50)} --slope-cost t.csv --json").json
    assert answer["cost"] == pytest.approx(100 * (cost + 3 + 4))
    outcome = run(f"path {ramp(0, 101)} --slope-cost t.csv")
    assert outcome.status == 1 and "within the slopes in t.csv" in outcome.out


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("slope,cost\n0,1\n1,2\n", "no step could go down"),
        ("slope,cost\n-1,1\n1,2\n-1,3\n", "line 4: the slope -1 is on line 2 too"),
        ("slope,speed\n-1,1\n1,2\n", "one called cost"),
        ("degrees,percent,cost\n-45,-100,1\n45,100,2\n", "one called cost"),
        ("angle,cost\n-1,1\n1,2\n", "unclear or unknown"),
        ("slope (rad),cost\n-1,1\n1,2\n", "unclear or unknown"),
        ("degrees,cost\n-100,1\n1,2\n", "line 2: -100 degrees is no slope"),
        ("slope,cost\nnan,1\n1,2\n", "line 2: nan"),
        ("slope,cost\n-1,1\n1,-2\n", "line 3: a cost must be"),
        ("slope,cost\n-1,inf\n1,2\n", "line 2: a cost must be"),
        ("slope,cost\n-1,\n1,2\n", "line 2: the empty cell"),
        ("slope,cost\n-10%,1\n10%,2\n", "any unit in the header"),
    ],
)
def test_a_doubtful_table_of_slope_costs_is_refused(tmp_path, table, cause):
    (tmp_path / "t.csv").write_text(table)
    with pytest.raises(lw.LeastwayError, match=cause):
        read_slope_costs(tmp_path / "t.csv")


def test_every_subcommand_takes_the_terrain(run):
    flags = "--friction valley-scrub.asc --max-slope 0.4 --bounds 600000,5150500,604800,5153000"
    grid = lw.load(
        "valley.asc",
        values="elevation",
        friction="valley-scrub.asc",
        max_slope=0.4,
        bounds=(600000, 5150500, 604800, 5153000),
    )
    huts = grid.cell_at([(600350, 5152450), (602650, 5151750), (604450, 5151050)])
    costs = grid.cost_matrix(huts, huts)
    assert run(f"prepare {HILLS} {flags} -o v.lw").status == 0
    for map in (f"{HILLS} {flags}", "v.lw"):
        assert run(f"matrix {map} valley-huts.csv --json").json["costs"] == pytest.approx(costs)
        hike = run(f"path {map} --stops valley-huts.csv --json").json
        assert hike["time"] == pytest.approx(costs[0, 1] + costs[1, 2])
        run(f"field {map} --goals valley-huts.csv -o f.npy")
        assert np.allclose(np.load("f.npy"), grid.field_to(huts).costs)
        facts = run(f"info {map} --json").json
        assert (facts["shape"], facts["slope_cost"], facts["max_slope"]) == (
            [25, 48],
            "tobler",
            0.4,
        )


def test_info_tells_of_heights_only_where_there_are_some(run):
    ramp(5, 0, 90, 255)
    text = run("info ramp.asc --values elevation --nodata 0,255 --max-slope 1").out
    assert "elevation        5 to 90\n" in text and "max slope        1 (45 degrees)\n" in text
    assert "elevation" not in run("info ramp.asc --json").json


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("info valley.asc --max-slope 1", "--max-slope is for heights, so it needs --values elev"),
        (f"info {HILLS} --friction marsh.asc", "--friction is on another grid"),
        (f"info {HILLS} --bounds 0,0,1,1", "--bounds (0, 0, 1, 1) lie outside"),
        (f"info {HILLS} --bounds 1,2,3", "--bounds takes left,bottom,right,top"),
        (f"info {HILLS} --nodata -9,999", "--nodata takes"),
        (f"info {HILLS} --max-slope 91deg", "--max-slope takes"),
        (f"info {HILLS} --max-slope nan", "--max-slope takes"),
        (f"info {HILLS} --slope-cost 1+slope**2", "there is no file '1+slope**2'"),
        (f"path {HILLS} {ENDS} --any-angle", "--any-angle is not for elevation"),
        (f"path {HILLS} {ENDS} --smooth", "--smooth is not for elevation"),
        (f"path {HILLS} {ENDS} --slope-cost mule.csv -o mule.csv", "is an input"),
        (f"field {HILLS} --from 0,0 --any-angle", "--any-angle is not for elevation"),
        ("field towns.csv --from Elm --any-angle", "towns.csv is a graph"),
        ("field marsh.asc --from 0,0 --any-angle --diagonal-cost 1", "with --any-angle"),
        ("field dungeon.txt --isochrones 5 --geojson", "needs world coordinates"),
        (f"field {HILLS} --from 0,0 --initial-column delay", "is for a table of places"),
        (f"field {HILLS} --sources valley-huts.csv --initial-column no", "--initial-column no is"),
        (f"field {HILLS} --sources valley-huts.csv --initial-column name", "line 2: 'Lake'"),
        (f"field {HILLS} --sources valley-huts.csv --initial-column delay --initial 1", "outside"),
    ],
)
def test_refusals_are_in_the_commands_words(refuse, line, words):
    assert words in refuse(line)


def test_the_advice_on_nodata_can_be_typed(run):
    warning = run(f"info {HILLS} --nodata 0").err
    outcome = run(f"info {HILLS} --json --nodata", warning.split("--nodata '")[1].rstrip("'\n"))
    assert (outcome.err, outcome.json["walls"]) == ("", 28)


def test_a_table_gives_starting_costs_and_names_the_owners(run):
    Path("row.txt").write_text(".......\n")
    Path("t.csv").write_text("Depots\n\nid;row;col;wait\nmid;0;3;1,5\n# shut\nend;0;6;-0,25\n")
    line = "field row.txt --from 0,0 --sources t.csv --initial-column wait --csv"
    rows = rows_of(run(line).out)
    assert [float(row["cost"]) for row in rows] == [0, 1, 2, 1.5, 1.75, 0.75, -0.25]
    assert [row["place"] for row in rows] == ["0,0"] * 3 + ["mid"] + ["end"] * 3
    assert rows_of(run(f"{line} --initial 9").out)[0]["place"] == "mid"


def test_a_tables_blocked_sources_go_by_their_names(run):
    walls = "".join(f"w{col},0,{col}\n" for col in range(9))
    Path("t.csv").write_text(f"id,row,col\nin,1,1\n{walls}")
    warnings = run("field dungeon.txt --sources t.csv").err.splitlines()
    assert warnings[0] == "warning: t.csv: w0 is on a wall"
    assert warnings[5:] == ["warning: 9 places in all are blocked"]


def test_a_geotiff_has_cost_and_owner(run):
    line = f"field {HILLS} --goals valley-huts.csv --initial-column delay --max-cost 1500"
    assert run(f"{line} -o f.tif").out.endswith("(24 min 59 s)\nwrote f.tif\n")
    answer = run(f"{line} --json").json
    with rasterio.open("f.tif") as written:
        cost, owner = written.read()
    assert np.array_equal(cost, np.array(answer["costs"], float), equal_nan=True)
    assert np.array_equal(np.nan_to_num(owner, nan=-1), answer["owner"])
    assert np.nanmax(owner) == 2


@pytest.mark.filterwarnings("ignore:the map has no CRS")
def test_continuous_isochrones_on_even_ground_are_circles(run):
    np.save("even.npy", np.ones((81, 81)))
    line = "field even.npy --values costs --transform 1,0,-40.5,0,-1,40.5 --from 40,40 --any-angle"
    summary = run(f"{line} --isochrones 20,30 -o i.geojson").out
    assert summary.splitlines()[0] == run(f"{line} --max-cost 30").out.strip()
    features = json.loads(Path("i.geojson").read_text())["features"]
    assert [feature["properties"]["cost"] for feature in features] == [20, 30]
    for feature in features:
        radii = np.hypot(*shapely.get_coordinates(shapely.geometry.shape(feature["geometry"])).T)
        assert np.allclose(radii, feature["properties"]["cost"], rtol=0.006)


@pytest.mark.parametrize(
    "output", ["", "--csv", "--geojson", "--isochrones 300 --geojson", "--plot f.png"]
)
def test_a_bounded_field_makes_no_array_of_the_whole_raster(run, monkeypatch, output):
    def never(self):
        pytest.fail("a whole array was made")

    monkeypatch.setattr("leastway._fields.sparse.Sparse.whole", never)
    np.save("wide.npy", np.ones((400, 400)))
    line = "field wide.npy --values costs --transform 30,0,500000,0,-30,5200000 --crs EPSG:32632"
    assert run(f"{line} --from 9,9 --from 300,390 --max-cost 300 {output}").status == 0
    with pytest.raises(pytest.fail.Exception):
        run(f"{line} --from 9,9 --max-cost 300 -o f.npy")


@settings(max_examples=25)
@given(seeds, st.booleans(), st.booleans())
def test_what_a_bounded_field_reaches_is_that_of_its_whole_arrays(seed, any_angle, backward):
    rng = np.random.default_rng(seed)
    grid = lw.Grid(costs=rng.choice([0, 1, 1, 2, lw.WALL], (260, 260)), diagonal=True)
    roots, initial = rng.integers(100, 108, (6, 2)), rng.integers(0, 4, 6)
    field = (grid.field_to if backward else grid.field_from)(
        roots, initial=initial, max_cost=rng.integers(8), any_angle=any_angle
    )
    cells, costs, owners = reached.listed(field)
    window = np.s_[90:120:2, 95:260:3]
    assert np.array_equal(reached.costs_in(field, window), field.costs[window])
    assert np.array_equal(cells, np.argwhere(field.costs < np.inf))
    assert np.array_equal(costs, field.costs[*cells.T])
    assert np.array_equal(owners, field.owner[*cells.T])
    span = [cells.min(axis=0).tolist(), cells.max(axis=0).tolist()] if len(cells) else []
    assert reached.span_of(field).reshape(-1, 2).tolist() == span
