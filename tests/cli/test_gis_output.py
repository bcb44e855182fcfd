import json
from pathlib import Path

import numpy as np
import pyproj
import pytest
import rasterio

import leastway as lw


def raster(name, crs, transform):
    with rasterio.open(name, "w", "GTiff", 3, 1, 1, crs, rasterio.Affine(*transform), "uint8") as d:
        d.write(np.ones((1, 1, 3), np.uint8))


def line_of(outcome):
    (feature,) = outcome.json["features"]
    assert feature["geometry"]["type"] == "LineString"
    return np.array(feature["geometry"]["coordinates"])


def test_a_projected_route_is_written_in_degrees(run):
    # Zone 32 puts 9 degrees east on the equator at (500000, 0).
    raster("utm.tif", "EPSG:32632", (100, 0, 499950, 0, -100, 50))
    outcome = run("path utm.tif --from 0,0 --to 0,2 --geojson")
    assert line_of(outcome)[[0, -1]] == pytest.approx(np.array([(9, 0), (9.0017973, 0)]), abs=1e-6)
    assert outcome.json["features"][0]["properties"]["cost"] == 200


def test_a_route_in_degrees_keeps_longitude_first(run):
    raster("deg.tif", "EPSG:4326", (0.5, 0, -75, 0, -0.5, 41))
    line = line_of(run("path deg.tif --world --from -74.9,40.9 --to -74.9,40.9 --geojson"))
    assert line.tolist() == [[-74.75, 40.75]] * 2


def test_a_route_over_the_antimeridian_is_cut_there(run):
    raster("fiji.tif", "EPSG:32660", (100_000, 0, 700_000, 0, -100_000, 100_000))
    (feature,) = run("path fiji.tif --from 0,0 --to 0,2 --geojson").json["features"]
    west, east = feature["geometry"]["coordinates"]
    assert feature["geometry"]["type"] == "MultiLineString"
    assert (west[-1][0], east[0][0], west[-1][1]) == (180, -180, east[0][1])
    assert 179 < west[0][0] < 180 and -180 < east[-1][0] < -178


@pytest.mark.parametrize(
    ("west", "trip", "parts"),
    [
        (178, "0,0 --to 0,2", [[178.5, 179.5, 180], [-180, -179.5]]),
        (178, "0,2 --to 0,0", [[-179.5, -180], [180, 179.5, 178.5]]),
        (178.5, "0,0 --to 0,2", [[179, 180], [-180, -179]]),
        (179.5, "0,0 --to 0,2", [[-180, -179, -178]]),
        (177.5, "0,0 --to 0,2", [[178, 179, 180]]),
        (-181, "0,1 --via 0,0 --to 0,1", [[-179.5, -180], [180, 179.5, 180], [-180, -179.5]]),
        (200, "0,0 --to 0,1", [[-159.5, -158.5]]),
    ],
)
def test_geojson_keeps_between_the_antimeridians_sides(run, west, trip, parts):
    raster("sea.tif", "EPSG:4326", (1, 0, west, 0, -1, 0.5))
    geometry = run(f"path sea.tif --from {trip} --geojson").json["features"][0]["geometry"]
    lines = geometry["coordinates"] if len(parts) > 1 else [geometry["coordinates"]]
    assert lines == [[[longitude, 0] for longitude in part] for part in parts]
    points = run("field sea.tif --from 0,0 --geojson").json["features"]
    assert all(abs(point["geometry"]["coordinates"][0]) <= 180 for point in points)


def test_every_output_has_the_files_own_crs_and_not_a_near_match(run):
    own = "+proj=utm +zone=32 +ellps=intl +towgs84=-225,-65,9"
    raster("own.tif", own, (100, 0, 499950, 0, -100, 4_400_050))
    to_degrees = pyproj.Transformer.from_crs(own, 4326, always_xy=True).transform
    degrees = to_degrees(500_000, 4_400_000)
    run("prepare own.tif -o own.lw")
    for name in ("own.tif", "own.lw"):
        line = line_of(run(f"path {name} --from 0,0 --to 0,2 --geojson"))
        assert line[0] == pytest.approx(degrees, abs=1e-8)
        assert run(f"field {name} --from 0,0 -o cost.tif").err == ""
        with rasterio.open("cost.tif") as written:
            kept = [written.crs, run(f"info {name} --json").json["crs"], lw.load(name).crs]
        for crs in kept:
            moved = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform(5e5, 44e5)
            assert moved == pytest.approx(degrees, abs=1e-8)


def test_a_crs_that_a_geotiff_cannot_hold_is_warned_of(run):
    placing = ["--transform", "1,0,0,0,-1,5", "--crs", "+proj=healpix +ellps=WGS84"]
    assert "cannot hold" in run("field lesson.txt -o cost.tif", *placing).err


def test_a_route_on_mars_keeps_its_own_degrees(run):
    raster("mars.tif", "IAU_2015:49900", (1, 0, 10, 0, -1, 0.5))
    outcome = run("path mars.tif --world --from lon=10.5,lat=0 --to 11.5,0 --geojson")
    assert line_of(outcome).tolist() == [[10.5, 0], [11.5, 0]] and "not of the Earth" in outcome.err


def test_a_projected_road_network_is_written_in_degrees(run):
    import networkx as nx

    roads = nx.MultiDiGraph([(1, 2, {"length": 200})], crs="EPSG:32632")
    roads.add_nodes_from([(1, {"x": 500000, "y": 0}), (2, {"x": 500200, "y": 0})])
    nx.write_graphml(roads, "roads.graphml")
    line = line_of(run("path roads.graphml --from 1 --to 2 --geojson"))
    assert line == pytest.approx(np.array([(9, 0), (9.0017973, 0)]), abs=1e-6)


def test_a_map_with_no_crs_keeps_its_coordinates_and_says_so(run, robot_map):
    outcome = run("path floor.yaml --from 0,0 --to 0,1 --geojson")
    assert line_of(outcome).tolist() == [[-1.75, -0.75], [-1.25, -0.75]]
    assert "no CRS" in outcome.err


def test_a_geotiff_field_lies_over_its_map(run):
    assert run("field marsh.asc --from 0,0 -o cost.tif").status == 0
    with rasterio.open("cost.tif") as written, rasterio.open("marsh.asc") as given:
        assert (written.transform, written.crs.to_epsg()) == (given.transform, 32632)
        costs = written.read(1, masked=True).filled(np.inf)
    assert np.array_equal(costs, lw.load("marsh.asc").field_from([(0, 0)]).costs)


def test_a_field_in_geojson_has_a_point_for_each_cell_reached(run):
    raster("deg.tif", "EPSG:4326", (0.5, 0, -75, 0, -0.5, 41))
    run("field deg.tif --from 0,0 --max-cost 50000 -o cost.geojson")
    features = json.loads(Path("cost.geojson").read_text())["features"]
    assert [f["geometry"]["coordinates"] for f in features] == [[-74.75, 40.75], [-74.25, 40.75]]


def test_points_in_degrees_are_placed_on_a_projected_map(run, refuse, robot_map):
    raster("utm.tif", "EPSG:32632", (100, 0, 499950, 0, -100, 50))
    Path("p.csv").write_text("name,lat,lon\nwest,0,9\neast,0,9.0018\n")
    assert run("matrix utm.tif p.csv --json").json["costs"] == [[0, 200], [200, 0]]
    assert "no CRS" in refuse("matrix floor.yaml p.csv")


def test_a_transform_and_a_crs_place_any_grid(run, refuse):
    placing = "--transform 30,0,500000,0,-30,5200150 --crs EPSG:32632"
    line = run(f"path lesson.txt {placing} --geojson").json["features"][0]
    assert line["properties"]["cost"] == 9 * 30
    assert line["geometry"]["coordinates"][0] == pytest.approx([9.00059, 46.95420], abs=1e-5)
    assert "coordinates are lengths" in refuse("info room.yaml --crs 4326")
    assert "six numbers" in refuse("info lesson.txt --transform 30,0")
    assert (
        "--crs says" in (error := refuse("info lesson.txt --crs 4326")) and "--transform" in error
    )


@pytest.mark.parametrize("name", ["marsh.asc", "room.yaml"])
def test_a_transform_or_a_crs_replaces_the_files_own(run, name):
    own = run(f"info {name} --json").json
    assert run(f"info {name} --crs EPSG:25832 --json").json == own | {"crs": "EPSG:25832"}
    moved = run(f"info {name} --transform 2,0,100,0,-3,0 --json").json
    assert (moved["spacing"], moved["x"][0], moved["crs"]) == ([3, 2], 100, own["crs"])


def test_the_seams_warning_names_flags_that_settle_it(run):
    raster("globe.tif", "EPSG:4326", (120, 0, -180, 0, -1, 0.5))
    trip = "path globe.tif --spacing 1 --from 0,0 --to 0,2 --json"
    assert "--wrap 1 joins them, and --wrap none keeps" in run(trip).err
    outcomes = [run(trip, "--wrap", axes) for axes in ("1", "none")]
    assert [(outcome.json["cost"], outcome.err) for outcome in outcomes] == [(1, ""), (2, "")]
