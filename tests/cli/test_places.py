"""Places that are typed, and tables of them, follow one rule in every subcommand."""

import warnings
from pathlib import Path

import networkx as nx
import pytest

from leastway.cli import main

UTM = "--transform 100,0,499950,0,-100,50 --crs EPSG:32632"  # (500000, 0) is 9 degrees east


@pytest.fixture
def roads(run):
    def roads(crs, *xs):
        graph = nx.MultiGraph([(1, 2, {"length": 200})], crs=crs)
        graph.add_nodes_from((node, {"x": float(x), "y": 0.0}) for node, x in enumerate(xs, 1))
        nx.write_graphml(graph, "roads.graphml")

    return roads


@pytest.mark.parametrize("map", ["roads.graphml", f"lesson.txt {UTM}"])
@pytest.mark.parametrize(
    ("header", "start", "goal"),
    [
        ("", "9,0", "9.0018,0"),
        ("", "500000,0", "500200,0"),
        ("x,y", "9,0", "9.0018,0"),
        ("lat,lon", "0,9", "0,9.0018"),
        ("y,x", "0,500000", "0,500200"),
    ],
)
def test_the_subcommands_agree_on_a_projected_map(run, roads, map, header, start, goal):
    roads("EPSG:32632", 500_000, 500_200)
    Path("p.csv").write_text(f"{header}\n{start}\n{goal}\n")
    if header:
        start, goal = (
            ",".join(
                map_ + "=" + n for map_, n in zip(header.split(","), end.split(","), strict=True)
            )
            for end in (start, goal)
        )
    matrix = run(f"matrix {map} p.csv --world --json")
    path = run(f"path {map} --world --from {start} --to {goal} --json")
    field = run(f"field {map} --world --from {start} --max-cost 200")
    assert (matrix.json["costs"][0][1], path.json["cost"]) == (200, 200)
    assert "dearest at cost 200" in field.out and matrix.err + path.err + field.err == ""


def test_numbers_that_lie_on_the_map_both_ways_are_its_own_and_are_warned_of(run, roads):
    roads("+proj=tmerc +lon_0=9 +datum=WGS84", 0, 200)
    trip = "path roads.graphml --world --json --from x=200,y=0 --to"
    doubtful, named = run(trip, "9.0018,0"), run(trip, "lon=9.0018,lat=0")
    assert (doubtful.json["nodes"], named.json["nodes"], named.err) == ([2, 1], [2], "")
    assert "name them" in doubtful.err


def test_a_longitude_is_near_a_graph_whichever_way_round_it_is_counted(run, roads, refuse):
    roads("EPSG:4326", 199, 201)
    assert run("path roads.graphml --world --from -161,0 --to -159,0 --json").json["nodes"] == [
        1,
        2,
    ]
    assert "far from the graph" in refuse("path roads.graphml --world --from 0,0 --to -159,0")
    assert "x and y, or lon and lat" in refuse("path roads.graphml --world --from a=1,b=2 --to 1,2")


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("GEOID,lat,lng,pop\n06001,0,9,5\n06002,0,9.0018,7", ""),
        ("pop,INTPTLAT,INTPTLONG,GEOID20\n5,0,9,06001\n7,0,9.0018,06002", ""),
        ("stop_name,stop_id,stop_lat,stop_lon\nA,06001,0,9\nB,06002,0,9.0018", ""),
        ("zip,Latitude,Longitude\n06001,0,9\n06002,0,9.0018", ""),
        ("zip;lat;lon\n06001;0;9,000\n06002;0;9,002", ""),
        ("name,lat,lon,zip\nA,0,9,06001\nB,0,9.0018,06002", "--id-column ZIP"),
        ("Shops\nid,n,e\n06001,0,9\n06002,0,9.0018", "--place-columns e,n --world"),
        ("id,junction\n06001,1\n06002,2", "--place-columns junction"),
        (
            "id,a_lat,a_lon,b_lat,b_lon\n06001,5,5,0,9\n06002,5,5,0,9.0018",
            "--place-columns b_lat,b_lon",
        ),
    ],
)
def test_a_matrix_is_named_by_the_tables_ids(run, roads, text, flags):
    roads("EPSG:32632", 500_000, 500_200)
    Path("p.csv").write_text(text)
    outcome = run(f"matrix roads.graphml p.csv --json {flags}").json
    assert (outcome["sources"], outcome["costs"]) == (["06001", "06002"], [[0, 200], [200, 0]])


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (
            "a_lat,a_lon,b_lat,b_lon\n0,9,0,9",
            "",
            "'b_lon' and 'b_lat'; choose with --place-columns",
        ),
        ("lat,lon\n0,9", "--id-column zip", "--id-column zip is not a column"),
        ("station,zone_id\n1,2\n2,2", "", "line 1: the graph has no node 'zone_id'"),
        ("e,n\n9,0", "--place-columns e,n", "for coordinates add --world"),
        ("lat,lon\n0,9\n\n9,0", "", "line 4: the point is far from the graph"),
        ("x,y\n9,0\n500000,0", "", "some points are in degrees and others are not"),
    ],
)
def test_a_table_that_cannot_be_placed_is_refused(roads, refuse, text, flags, message):
    roads("EPSG:32632", 500_000, 500_200)
    Path("p.csv").write_text(text)
    assert message in refuse(f"matrix roads.graphml p.csv {flags}")


def test_positions_come_from_a_table_of_stops(run):
    Path("e.csv").write_text("from,to,cost\nS1,S2,5\n")
    stops = "stop_name,stop_id,stop_lat,stop_lon\nA,S1,58.5,-2.985\nB,S2,58.51,-3\n"
    Path("stops.txt").write_text(stops)
    trip = "path e.csv --positions stops.txt --world --from -3,58.5 --to -3,58.51 --json"
    assert run(trip).json["nodes"] == ["S1", "S2"]
    Path("stops.txt").write_text(stops + "C,S2,58.52,-3\n")
    assert "line 4 gives the node 'S2' a second point" in run(trip).err


def test_each_warning_comes_once_and_can_be_made_an_error(run, capsys):
    twice_read = run("path lesson.txt --wrap 1 --corners cut")
    assert twice_read.err.count("--corners cut changes nothing") == 1
    Path("p.csv").write_text("row,col\n2,4\n0,0")
    with warnings.catch_warnings(action="error"):
        assert main(["matrix", "lesson.txt", "p.csv"]) == 2
    assert capsys.readouterr().err == "error: p.csv: 2,4 is on a wall\n"


def test_named_coordinates_need_no_world_flag(run, refuse):
    named = run("path marsh.asc --from x=500015,y=5200135 --to 4,7 --json").json
    assert named["nodes"] == run("path marsh.asc --from 0,0 --to 4,7 --json").json["nodes"]
    assert "a cell is 2 whole numbers" in refuse("path lesson.txt --from x=1,y=2")


def test_a_label_that_looks_like_named_coordinates_is_a_label(run):
    Path("edges.csv").write_text('source,target\n"x=0,y=0",b\nb,c\n')
    Path("at.csv").write_text('node,x,y\n"x=0,y=0",9,9\nb,5,5\nc,0,0\n')
    answer = run("path edges.csv --positions at.csv --from x=0,y=0 --to c --json").json
    assert answer["nodes"] == ["x=0,y=0", "b", "c"]


def test_swapped_numbers_get_a_hint(run, refuse):
    assert "a cell is ROW,COL, so did you mean 2,7?" in refuse("path lesson.txt --to 7,2")
    assert "did you mean" not in refuse("path lesson.txt --to 7,7")
    pytest.importorskip("pyproj")
    assert run("field marsh.asc --world --from 9.001,46.954").status == 0
    assert "longitude comes first" in refuse("field marsh.asc --world --from 46.954,9.001")
    assert "comes first" not in refuse("field marsh.asc --world --from 46,8")


@pytest.mark.parametrize("line", ["matrix marsh.asc", "path marsh.asc --goals", "agents marsh.asc"])
def test_a_gis_layer_is_not_mistaken_for_a_table(refuse, line):
    Path("huts.gpkg").write_bytes(b"SQLite format 3\0\x10\xff\xfe")
    for layer in ("trails.geojson", "huts.gpkg"):
        assert f"{layer} is a GIS layer" in refuse(line, layer)


def test_a_repeated_flag_that_takes_one_value_gets_a_warning(run):
    outcome = run("path lesson.txt --to 0,0 --to 4,7 --json --json -o a.json --output b.json")
    assert outcome.err == "warning: --output is given 2 times, and only the last is used\n"
    assert Path("b.json").exists() and not Path("a.json").exists()
