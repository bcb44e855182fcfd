"""The command on graphs whose edges have shapes."""

import csv
import io
import json
import math
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import leastway as lw
from leastway._describe import World

pytest.importorskip("osmium")
shapely = pytest.importorskip("shapely")

PLACES = {
    "Church": (8.0025, 47.0049),
    "Station": (8.0113, 47.0032),
    "Farm": (8.0108, 47.0009),
    "Mill": (8.0034, 47.0011),
}
TRIP = "path village.osm --world --from 8.0025,47.0049 --to 8.0108,47.0009"
TABLE = "village-places.csv"
LOOSE = "--alternatives 3 --max-overlap 1 --max-stretch 9"


@pytest.fixture
def village(run):
    return lw.load("village.osm")


@pytest.fixture
def spots(village):
    return village.snap(list(PLACES.values()))


def rows_of(outcome):
    return list(csv.DictReader(io.StringIO(outcome.out)))


def write_lines(file, *lines):
    """Each line is its points and its properties."""
    features = [
        {"type": "Feature", "geometry": {"type": "LineString", "coordinates": c}, "properties": p}
        for c, p in lines
    ]
    Path(file).write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def test_a_route_runs_along_the_shapes_between_the_snapped_points(run, village, spots):
    path = village.path(spots[0], spots[2])
    outcome = run(f"{TRIP} --geojson")
    (feature,) = outcome.json["features"]
    assert outcome.err == "" and len(path.geometry) > len(path.nodes)
    assert np.allclose(feature["geometry"]["coordinates"], path.geometry, rtol=0, atol=1e-9)
    for name in ("length", "time"):
        assert feature["properties"][name] == pytest.approx(path.total(name))


def test_json_and_csv_keep_their_form_with_no_label_for_a_place(run, village, spots):
    path, answer = village.path(spots[0], spots[2]), run(f"{TRIP} --json").json
    assert answer["nodes"] == [None, *path.nodes[1:-1], None] and answer["edges"] == path.edges
    assert answer["world"][0] == pytest.approx(spots[0].point) == answer["geometry"][0]
    assert [(snap["role"], snap["distance"]) for snap in answer["snaps"]] == [
        ("from", spots[0].distance),
        ("to", spots[2].distance),
    ]
    rows = rows_of(run(f"{TRIP} --csv"))
    assert [row["node"] for row in rows] == ["", *map(str, path.nodes[1:-1]), ""]
    assert [[float(row["lon"]), float(row["lat"])] for row in rows] == answer["world"]


@pytest.mark.parametrize("flags", ["", "--profile walk", "--weight length"])
def test_the_streets_of_each_leg_add_up_to_that_leg(run, flags):
    rng = np.random.default_rng(4)
    points = rng.uniform((8, 47), (8.012, 47.008), (40, 2)).tolist()
    points[5:7] = [8.003, 47.0032], points[4]  # on a junction, and a place met twice
    Path("p.csv").write_text("lon,lat\n" + "".join(f"{x},{y}\n" for x, y in points))
    run(f"prepare village.osm -o v.lw {flags}")
    graph, answer = lw.load("v.lw"), run("path v.lw --stops p.csv --json").json
    places = graph.snap(points)
    for leg in range(len(points) - 1):
        path = graph.path(*places[leg : leg + 2])
        own = [street for street in answer["streets"] if street["leg"] == leg]
        assert sum(street["length"] for street in own) == pytest.approx(path.total("length"))
        assert sum(street["cost"] for street in own) == pytest.approx(path.cost)


def test_a_loop_counts_only_the_part_that_is_taken(run):
    ring = [[8, 47], [8.001, 47], [8.001, 47.001], [8, 47.001], [8, 47]]
    write_lines(
        "ring.geojson", (ring, {"NAME": "Ring"}), ([[8, 47], [7.999, 47]], {"NAME": "Spur"})
    )
    for start in ("8.0005,47", "8,47.0005"):
        answer = run(f"path ring.geojson --world --from {start} --to 7.9995,47 --json").json
        assert [street["name"] for street in answer["streets"]] == ["Ring", "Spur"]
        assert sum(street["cost"] for street in answer["streets"]) == pytest.approx(answer["cost"])


def test_map_flags_reach_the_readers(run, refuse):
    def cost(flags):
        return run(f"{TRIP} --json {flags}").json["cost"]

    def expected(**options):
        graph = lw.load("village.osm", **options)
        return graph.path(*graph.snap([PLACES["Church"], PLACES["Farm"]])).cost

    assert cost("--profile walk --weight length") == expected(profile="walk", weight="length")
    slow = expected(speeds={"residential": 5, "service": 4})
    assert cost("--speed residential=5 --speed service=4") == slow != cost("")
    assert cost("--speed residential=5,service=4") == slow
    for text in ("residential", "=3", "residential=fast", "residential=2,5"):
        assert "--speed takes CLASS=KMH" in refuse(f"{TRIP} --speed {text}")
    assert "has no --speed;" in refuse("info towns.csv --speed a=1")

    first, second = [[8, 47], [8.001, 47]], [[8.00101, 47], [8.002, 47]]
    write_lines("l.geojson", (first, {"t": 4, "one": "yes"}), (second, {"t": 6, "one": "no"}))
    lines = "path l.geojson --layer l --weight t --tolerance 2 --world --json"
    assert run(f"{lines} --from 8,47 --to 8.002,47").json["cost"] == pytest.approx(10)
    assert run("info l.geojson --oneway one --json").json["edges"] == 3
    assert "one --layer" in refuse("info l.geojson --layer a --layer b")


def test_far_points_draw_a_warning_or_with_a_limit_an_error(run, refuse):
    far = "path village.osm --world --from 8.018,47.003 --to 8.003,47.003"
    outcome = run(far)
    assert outcome.status == 0 and outcome.err.count("\n") == 1
    assert "--from 8.018,47.003 lies 4" in outcome.err
    assert run(f"{far} --max-distance 500").err == ""
    assert "--max-distance is 400" in refuse(f"{far} --max-distance 400")

    Path("p.csv").write_text("id,lon,lat\na,8.018,47.003\nb,8.003,47.003\nc,8.02,47.003\n")
    warning = run("matrix village.osm p.csv").err
    assert warning.count("\n") == 1 and "line 4: c lies" in warning
    assert "2 of 3 points lie beyond 300 m, on lines 2, 4" in warning
    assert "p.csv, line 4" in refuse("field village.osm --sources p.csv --max-distance 500")


def test_avoid_closes_the_road_at_that_point(run, village):
    trip = "path village.osm --world --from 8.003,47.0045 --to 8.0091,47.005 --json"
    closing = run(f"{trip} --avoid 8.006,47.0083").json
    start, goal, closed = village.snap([(8.003, 47.0045), (8.0091, 47.005), (8.006, 47.0083)])
    assert "North Road" in [street["name"] for street in run(trip).json["streets"]]
    assert "Old Bridge" in [street["name"] for street in closing["streets"]]
    assert closing["cost"] == village.path(start, goal, avoid=[closed]).cost
    snap = closing["snaps"][-1]
    assert (snap["role"], snap["edge"], snap["distance"]) == ("avoid", closed.edge, closed.distance)


def test_avoid_closes_a_junction_by_its_label_or_its_coordinates(run, village):
    route = village.path(8, 6)
    junction, (lon, lat) = route[1], village.path(route[1], 6).geometry[0]
    detour = village.path(8, 6, avoid=[junction])
    assert detour.cost > route.cost
    for place in (junction, f"lon={lon},lat={lat}"):
        answer = run(f"path village.osm --from 8 --to 6 --avoid {place} --json").json
        assert answer["edges"] == detour.edges


def test_fields_matrices_and_pictures_take_a_closed_road(run, village, spots):
    closed, flag = [village.snap((8.0065, 47.0031))], "--world --avoid 8.0065,47.0031"
    expected = village.cost_matrix(spots, spots, avoid=closed)
    assert (expected > village.cost_matrix(spots, spots)).any()
    assert run(f"matrix village.osm {TABLE} {flag} --json").json["costs"] == expected.tolist()
    field = run(f"field village.osm --from 8.0025,47.0049 {flag} --json --plot f.png").json
    assert field["costs"] == village.field_from(spots[:1], avoid=closed).costs.tolist()
    assert run(f"{TRIP} {flag} --plot p.png --animate p.html").status == 0


def test_a_field_tells_the_time_only_if_its_costs_are_seconds(run):
    assert (
        "at cost 51.5512 (52 s)"
        in run("field village.osm --world --from 8.0025,47.0049 --max-cost 60").out
    )
    assert " s)" not in run("field village.osm --from 8 --weight length").out


def test_stops_and_goals_come_from_tables(run, village, spots):
    def cost(flags):
        return run(f"path village.osm --json {flags}").json["cost"]

    depot = village.snap((8.001, 47.003))
    assert cost(f"--stops {TABLE}") == village.path_via(spots).cost
    round_trip = f"--stops {TABLE} --world --from 8.001,47.003 --to 8.001,47.003"
    assert cost(round_trip) == village.path_via([depot, *spots, depot]).cost
    assert cost(f"--from 7 --goals {TABLE}") == village.path_to_nearest(7, spots).cost
    assert run("path dungeon.txt --stops guards.csv --json").json["cost"] == 17 + 68


def test_the_goal_that_is_reached_is_named(run, village, spots):
    for start in (7, 8, 13):
        name = list(PLACES)[village.cost_matrix([start], spots).argmin()]
        line = f"path village.osm --from {start} --goals {TABLE}"
        assert f" to {name} (" in run(line).out and run(f"{line} --json").json["goal"] == name
    assert run(f"{line} --max-cost 0 --json").json["goal"] is None
    Path("g.csv").write_text("name,lon,lat\nFar,8.0108,47.0009\nCross,8.009,47.0031\n")
    assert run("path village.osm --from 1 --goals g.csv --json").json["goal"] == "Cross"
    Path("g.csv").write_text("name,row,col\nFar,2,6\nNear,2,2\n")
    assert run("path lesson.txt --goals g.csv --json").json["goal"] == "Near"


def test_flags_for_a_layer_do_as_the_messages_say(run, refuse):
    write_lines("l.geojson", ([[8, 47], [8.001, 47]], {"2030": 4, "oneway": "yes"}))
    line = "path l.geojson --from 1 --to 0 --weight 2030 --json"
    assert "--no-oneway" in run(line).err
    outcome = run(f"{line} --no-oneway")
    assert (outcome.json["cost"], outcome.err) == (4, "")
    assert "not for roads" in refuse("info l.geojson --unweighted")
    write_lines("l.geojson", ([[800, 470], [900, 470]], {}))
    assert "save the layer with its CRS" in run(f"matrix l.geojson {TABLE}").err


def test_isochrones_may_be_repeated(run):
    answer = run("field village.osm --from 1 --isochrones 9 --isochrones 5,7 --geojson").json
    assert [feature["properties"]["cost"] for feature in answer["features"]] == [5, 7, 9]


def test_alternatives_are_in_every_output(run, village, spots):
    paths = village.alternatives(spots[0], spots[2], k=3, max_overlap=1, max_stretch=9)
    answer = run(f"{TRIP} {LOOSE} --json").json
    assert len(paths) == 3 and answer["cost"] == paths[0].cost
    assert [route["edges"] for route in answer["alternatives"]] == [path.edges for path in paths]
    features = run(f"{TRIP} {LOOSE} --geojson").json["features"]
    assert [(f["properties"]["route"], f["properties"]["cost"]) for f in features] == [
        (number, path.cost) for number, path in enumerate(paths, 1)
    ]
    numbers = [row["route"] for row in rows_of(run(f"{TRIP} {LOOSE} --csv"))]
    assert [numbers.count(number) for number in "123"] == list(map(len, paths))
    assert run(f"{TRIP} {LOOSE} --plot routes.svg").out.count("\nroute ") == 3
    assert "3: cost" in Path("routes.svg").read_text()


def test_alternatives_with_no_path_say_why(run):
    outcome = run("path towns.csv --from Elm --to Alder --alternatives 2 --json")
    assert outcome.status == 1 and outcome.json["alternatives"] == []
    assert "one-way" in outcome.json["reason"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (f"{TRIP} --max-overlap 0.5", "limits --alternatives"),
        (f"{TRIP} --alternatives 0", "1 or more"),
        (f"{TRIP} --alternatives 2 --max-overlap 2", "--max-overlap must"),
        (f"{TRIP} --alternatives 2 --max-stretch 0.5", "--max-stretch multiplies"),
        (f"{TRIP} --speed service=-1", "--speed service"),
        (f"{TRIP} --alternatives 2 --avoid 8,47", "--avoid is for a single search"),
        (f"{TRIP} --alternatives 2 --closest", "--closest is for a single search"),
        (f"{TRIP} --alternatives 2 --animate a.gif", "--animate is for a single search"),
        (f"{TRIP} --alternatives 2 --via 8.003,47.003", "between two places"),
        (f"{TRIP} --via 8.003,47.003 --stops {TABLE}", "not both"),
        (f"{TRIP} --id-column name", "none was given"),
        (f"{TRIP} --max-distance nan", "0 or more"),
        (f"path village.osm --stops {TABLE} -o {TABLE}", "is an input"),
        ("path village.osm --from 1 --to 7 --max-distance 9", "these places are nodes"),
        ("path towns.csv --from Alder --to Elm --max-distance 9", "graphs with shapes"),
        ("path lesson.txt --alternatives 2", "is a grid"),
        ("field village.osm --from 1 --isochrones 5 --csv", "need -o FILE.geojson or --plot"),
        ("field village.osm --from 1 --isochrones 1,000 --geojson", "takes costs"),
        ("field village.osm --from 1 --isochrones 9 --max-cost 5 --geojson", "beyond --max-cost"),
        (f"field village.osm --from 1 --goals {TABLE}", "not both"),
        (f"matrix village.osm {TABLE} --total name", "choose from length, time"),
        ("matrix dungeon.txt guards.csv --total length", "is a grid"),
    ],
)
def test_what_does_not_go_together_is_refused(refuse, line, reason):
    assert reason in refuse(line)


def test_a_fields_places_come_from_a_table_and_keep_their_names(run, village, spots):
    for flag, field in (("sources", village.field_from(spots)), ("goals", village.field_to(spots))):
        answer = run(f"field village.osm --{flag} {TABLE} --json").json
        assert answer["costs"] == field.costs.tolist() and answer["places"] == list(PLACES)
        assert [snap["name"] for snap in answer["snaps"]] == list(PLACES)
        rows = rows_of(run(f"field village.osm --{flag} {TABLE} --csv"))
        assert [row["place"] for row in rows] == [list(PLACES)[at] for at in field.owner]


def test_isochrones_are_the_librarys_polygons(run, village, spots):
    line = "field village.osm --world --from 8.0025,47.0049 --isochrones 60,20 --geojson"
    features = run(f"{line} --plot areas.svg").json["features"]
    assert [feature["properties"] for feature in features] == [{"cost": 20}, {"cost": 60}]
    areas = village.field_from(spots[:1]).isochrones([20, 60])
    for feature, area in zip(features, areas, strict=True):
        written = shapely.geometry.shape(feature["geometry"])
        assert written.is_valid and written.symmetric_difference(area).area < 1e-3 * area.area
    assert "within 60" in Path("areas.svg").read_text()


@pytest.mark.parametrize(
    ("crs", "x", "y", "side", "parts"),
    [
        ("EPSG:4326", 8, 47, 0.1, 1),
        ("EPSG:4326", 180, -17, 0.1, 2),
        ("EPSG:32760", 819_400, 8_118_000, 9000, 2),
        ("EPSG:3031", 0, 0, 9000, 1),
    ],
)
def test_polygons_follow_the_right_hand_rule_and_are_cut_at_180(crs, x, y, side, parts):
    from leastway.formats.export.geojson import of_areas

    pyproj = pytest.importorskip("pyproj")
    middle = shapely.Point(x, y)
    ring = middle.buffer(side).difference(middle.buffer(side / 3))
    world = World(crs, crs == "EPSG:4326", None, None)
    first, empty = of_areas(world, [(ring, {}), (shapely.Polygon(), {})])["features"]
    written = shapely.geometry.shape(first["geometry"])
    assert empty["geometry"] is None and written.is_valid
    assert len(shapely.get_parts(written)) == parts
    assert written.bounds[0] >= -180 and written.bounds[2] <= 180
    for part in shapely.get_parts(written):
        assert part.exterior.is_ccw and not any(hole.is_ccw for hole in part.interiors)
    to_degrees = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform
    for reach, is_inside in ((0.2, False), (0.6, True), (1.2, False)):
        for angle in np.arange(0.1, 6.2, 0.5):
            lon, lat = to_degrees(*(x, y) + side * reach * np.array([np.cos(angle), np.sin(angle)]))
            assert written.contains(shapely.Point((lon + 180) % 360 - 180, lat)) == is_inside


def test_a_long_matrix_has_a_row_for_each_pair(run, village, spots):
    line = f"matrix village.osm {TABLE} --long --max-cost 100"
    rows, records = rows_of(run(f"{line} --csv")), run(f"{line} --json").json
    assert list(rows[0]) == ["from", "to", "cost", "time", "length", "from_snap", "to_snap"]
    assert rows == [{k: "" if v is None else str(v) for k, v in r.items()} for r in records]
    assert len(run(line).out.splitlines()) == 17 and 0 < [r["cost"] for r in rows].count("") < 12
    at = dict(zip(PLACES, spots, strict=True))
    assert [(r["from"], r["to"]) for r in records] == [(a, b) for a in at for b in at]
    for record in records:
        start, goal = at[record["from"]], at[record["to"]]
        path = village.path(start, goal, max_cost=100)
        sums = [path.cost, path.total("time"), path.total("length")] if path else [None] * 3
        assert list(record.values())[2:] == pytest.approx(
            [*sums, round(start.distance, 3), round(goal.distance, 3)]
        )


def test_a_long_matrix_suits_any_map(run):
    rows = rows_of(run("matrix dungeon.txt guards.csv --long --csv"))
    assert len(rows) == 9 and rows[1] == {"from": "gate", "to": "cellar", "cost": "17.0"}


def test_a_square_matrix_sums_another_column(run, village, spots):
    answer = run(f"matrix village.osm {TABLE} --total length --json").json
    assert answer["totals"] == village.cost_matrix(spots, spots, total="length").tolist()
    assert "costs" not in answer and len(answer["snaps"]) == 4


def test_a_total_with_gaps_is_not_taken_for_no_path(run):
    first, second = [[8, 47], [8.001, 47]], [[8.001, 47], [8.002, 47]]
    write_lines("l.geojson", (first, {"toll": 4}), (second, {"toll": None}))
    Path("p.csv").write_text("lon,lat\n8,47\n8.001,47\n8.002,47\n")
    outcome = run("matrix l.geojson p.csv --total toll --json")
    assert outcome.json["totals"][0] == [0, 4, None] and "left out for 4 pairs" in outcome.err


def test_a_graph_with_no_shapes_keeps_its_nearest_nodes_and_has_isochrones(run):
    Path("e.csv").write_text("from,to,cost\na,b,10\nb,c,10\n")
    Path("n.csv").write_text("node,x,y\na,0,0\nb,10,0\nc,10,10\n")
    plain = "e.csv --positions n.csv --world --from 3,1"
    answer = run(f"path {plain} --to 9,8 --json").json
    assert answer["nodes"] == ["a", "b", "c"] and not {"snaps", "geometry"} & set(answer)
    outcome = run(f"field {plain} --isochrones 15 --geojson")
    area = shapely.geometry.shape(outcome.json["features"][0]["geometry"])
    assert area.contains(shapely.Point(10, 4)) and not area.contains(shapely.Point(10, 8))
    assert area.exterior.is_ccw and "no CRS" in outcome.err


def test_info_tells_of_roads_and_a_saved_map_keeps_it_all(run):
    facts = run("info village.osm --json").json
    assert (
        facts["shapes"] and facts["forbidden_turns"] == 1 and facts["notes"]["profile"] == "drive"
    )
    assert {"length", "time", "name"} <= set(facts["edge_data"])
    run("prepare village.osm -o v.lw")
    assert run("info v.lw --json").json | {"format": "osm", "prepared": False} == facts
    before, after = (
        run(f"{line} --json").json for line in (TRIP, TRIP.replace("village.osm", "v.lw"))
    )
    assert [s["name"] for s in after["streets"]] == [s["name"] for s in before["streets"]]
    assert after["geometry"] == before["geometry"] and math.isclose(after["time"], before["time"])
    assert not {"shapes", "edge_data", "notes"} & set(run("info towns.csv --json").json)


def test_names_of_streets_and_places_stay_text(run):
    name = '=1+1,"\x1b[2J<b>$x$'
    write_lines("l.geojson", ([[8, 47], [8.001, 47.001], [8.002, 47]], {"name": name}))
    with open("p.csv", "w", newline="") as file:
        rows = [("name", "lon", "lat"), ("007", 8, 47), (name, 8.001, 47), ("c", 8.0018, 47)]
        csv.writer(file).writerows(rows)
    text = run("path l.geojson --stops p.csv --plot p.svg").out
    assert "\x1b" not in text and text.count("\\x1b[2J") == 4
    assert ElementTree.parse("p.svg").find(".//b") is None
    assert run("path l.geojson --stops p.csv --json").json["streets"][0]["name"] == name
    pair = rows_of(run("matrix l.geojson p.csv --long --csv"))[1]
    assert (pair["from"], pair["to"]) == ("'007", f"'{name}")
    assert run("matrix l.geojson p.csv --long --json").json[1]["to"] == name
    assert rows_of(run("field l.geojson --sources p.csv --csv"))[0]["place"] == "'007"


def test_the_pictures_of_a_search_take_places(run):
    assert run(f"{TRIP} --plot a.png --explored --animate a.gif").status == 0
    assert Path("a.png").read_bytes()[1:4] == b"PNG" and Path("a.gif").read_bytes()[:3] == b"GIF"
