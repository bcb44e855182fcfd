"""Reference systems of every kind, on graphs and rasters, and the seam of a globe."""

import math
import pickle
import sys

import networkx as nx
import numpy as np
import pyproj
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from leastway._describe import world_of

WGS_84 = [
    "epsg:4326",
    "+init=epsg:4326",
    "{'init': 'epsg:4326'}",
    "+proj=longlat +ellps=WGS84 +datum=WGS84 +no_defs",
    "urn:ogc:def:crs:OGC:1.3:CRS84",
    pyproj.CRS(4326).to_wkt(),
    pyproj.CRS(4326).to_wkt("WKT1_ESRI"),
]
MARS = "+proj=longlat +a=3396190 +b=3376200"
GLOBE = (1, 0, -180, 0, -1, 1.5)


@pytest.fixture(params=["networkx", "graphml"])
def roads(request, tmp_path):
    """Of its two nodes, the first is nearer (-3, 58.5) on the ground, and the second in degrees."""

    def roads(crs, north=58.5):
        graph = nx.MultiDiGraph([(1, 2, {"length": 200})], crs=crs)
        graph.add_nodes_from([(1, {"x": -2.985, "y": north}), (2, {"x": -3, "y": north + 0.01})])
        if request.param == "networkx":
            return lw.Graph.from_networkx(graph, "length")
        graph.graph["crs"] = str(crs)
        nx.write_graphml(graph, tmp_path / "roads.graphml")
        return lw.load(tmp_path / "roads.graphml")

    return roads


@pytest.mark.parametrize(
    "crs", [*WGS_84, "EPSG:4277", 4230, pyproj.CRS(4277), {"init": "epsg:4277"}, "NAD83", MARS]
)
def test_a_graph_in_any_degrees_is_measured_on_the_ground(roads, crs):
    assert roads(crs).nearest_node((-3, 58.5)) == 1


@pytest.mark.parametrize("crs", ["EPSG:27700", "{'proj': 'utm', 'zone': 30, 'south': False}"])
def test_a_projected_graph_is_planar(roads, crs):
    assert roads(crs).nearest_node((-3, 58.5)) == 2


def test_a_graph_in_grads_reaches_100_at_the_pole_and_is_saved_so(roads, tmp_path):
    (graph := roads("EPSG:4807", 95)).save(tmp_path / "a.lw")
    for copy in (graph, lw.load(tmp_path / "a.lw"), pickle.loads(pickle.dumps(graph))):
        assert copy.nearest_node((-3, 95)) == 1


@pytest.mark.parametrize("crs", ["foo", "EPSG:1", "file:///crs.wkt"])
def test_a_graphs_crs_that_cannot_be_read_is_warned_of(roads, crs):
    with pytest.warns(lw.LeastwayWarning, match="crs is left out"):
        assert world_of(roads(crs)).crs is None


@pytest.mark.parametrize("crs", WGS_84)
def test_without_pyproj_wgs_84_is_known(roads, crs, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyproj", None)
    assert roads(crs).nearest_node({"lat": 58.5, "lon": -3}) == 1


@pytest.mark.parametrize("crs", ["EPSG:4277", "EPSG:43260", MARS, pyproj.CRS(32630).to_wkt()])
def test_without_pyproj_any_other_crs_is_kept_and_warned_of(roads, crs, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyproj", None)
    with pytest.warns(lw.LeastwayWarning, match=r"without pyproj.*\[geo\]"):
        assert world_of(roads(crs)).crs == crs


@pytest.mark.parametrize("crs", [MARS, "IAU_2015:30100", 4807, rasterio.CRS.from_epsg(4277)])
def test_cells_are_measured_on_the_crss_own_ellipsoid_and_in_its_unit(crs):
    grid = lw.Grid(costs=np.ones((3, 4)), transform=(0.01, 0, 10, 0, -0.01, 60), crs=crs)
    geod, degrees = pyproj.CRS(crs).get_geod(), 0.9 if crs == 4807 else 1
    for goal in ((0, 3), (2, 0)):
        metres = geod.inv(*degrees * grid.to_world([(0, 0), goal]).ravel())[2]
        assert grid.path((0, 0), goal).cost == pytest.approx(metres, rel=1e-6)


def test_a_part_of_a_name_is_no_crs():
    with pytest.raises(lw.LeastwayError, match="'Pulkovo' is not a CRS's full name"):
        lw.Grid(costs=[[1]], transform=GLOBE, crs="Pulkovo")


@pytest.mark.parametrize(
    ("columns", "transform", "crs"),
    [
        (360, GLOBE, 4326),
        (360, (1, 0, 0, 0, -1, 1.5), 4326),
        (360, (-1, 0, 180, 0, 1, -1.5), 4326),
        (2160, (0.166667, 0, -180, 0, -1, 1.5), 4326),
        (400, (1, 0, -200, 0, -1, 1.5), 4807),
    ],
)
def test_paths_cross_the_seam_of_a_whole_globe(columns, transform, crs, tmp_path):
    costs = np.ones((3, columns))
    profile = "GTiff", columns, 3, 1, f"EPSG:{crs}", rasterio.Affine(*transform), "float64"
    with rasterio.open(tmp_path / "a.tif", "w", *profile) as file:
        file.write(costs, 1)
    for grid in (lw.Grid(costs=costs, transform=transform, crs=crs), lw.load(tmp_path / "a.tif")):
        path = grid.path((1, columns - 1), (1, 0))
        assert (len(path), path.cost) == (2, pytest.approx(40_075_017 / columns, rel=1e-4))
    assert len(lw.load(tmp_path / "a.tif", wrap=False).path((1, columns - 1), (1, 0))) == columns


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (361, {"transform": (1, 0, -180.5, 0, -1, 1.5), "crs": 4326}),
        (360, {"transform": GLOBE, "crs": 4326, "spacing": 1}),
        (8, {"transform": (40_075_016.7 / 8, 0, -20_037_508.34, 0, -1e6, 3e6), "crs": 3857}),
    ],
)
def test_a_seam_that_is_left_open_is_warned_of(columns, options):
    with pytest.warns(lw.LeastwayWarning, match=r"round the globe.*wrap=\(False, True\)"):
        grid = lw.Grid(costs=np.ones((3, columns)), **options)
    assert len(grid.path((1, 0), (1, columns - 1))) == columns
    assert len(lw.Grid(costs=np.ones((3, columns - 2)), **options).steps((1, 0))) == 3


def test_a_whole_globe_still_has_lines_of_sight():
    grid = lw.Grid(costs=np.ones((3, 360)), transform=GLOBE, crs=4326)
    grid[1, 5] = lw.WALL
    assert (grid.line_of_sight((0, 0), (0, 9)), grid.line_of_sight((1, 0), (1, 9))) == (True, False)
    with pytest.warns(lw.LeastwayWarning, match="over its seam"):
        assert not grid.line_of_sight((1, 0), (1, 359))


@given(st.integers(-360, 310), st.sampled_from([50, 360]), st.integers(-720, 720))
def test_a_longitude_is_found_whichever_way_round_it_is_counted(west, columns, halves):
    grid = lw.Grid(costs=np.ones((1, columns)), transform=(1, 0, west, 0, -1, 1), crs=4326)
    if (column := math.floor(halves / 2 - west) % 360) < columns:
        assert grid.cell_at(halves / 2, 0.5) == (0, column)
    else:
        with pytest.raises(IndexError, match="outside the map"):
            grid.cell_at(halves / 2, 0.5)
    with pytest.raises(IndexError, match="outside the map"):
        grid.cell_at(500_000, 0.5)
