"""Points mean the same in every form, to `nearest_node`, `cell_at` and `positions=`."""

from collections import namedtuple

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow as pa
import pyproj
import pytest
import shapely

import leastway as lw
from leastway._describe import world_of

LON, LAT = [1.5, 1.6], [42.5, 42.4]
PAIRS = list(zip(LON, LAT, strict=True))
UTM = list(map(pyproj.Transformer.from_crs(4326, 32631, always_xy=True).transform, LON, LAT))
LatLng = namedtuple("LatLng", "lat lng")
SHAPES = gpd.GeoSeries(shapely.points(PAIRS), crs=4326)

BARE = {
    "tuples": PAIRS,
    "array": np.array(PAIRS),
    "unnamed columns": pd.DataFrame(PAIRS),
    "y and x": pd.DataFrame({"Y": LAT, "pop": [3, 4], "X": LON}),
    "POINT_X": pd.DataFrame({"POINT_Y": LAT, "POINT_X": LON}),
    "shapely": [shapely.Point(pair) for pair in PAIRS],
    "shapely and tuples": [shapely.Point(PAIRS[0]), PAIRS[1]],
    "multipoint": shapely.MultiPoint(PAIRS),
    "series of tuples": pd.Series(PAIRS),
    "GeoSeries with no CRS": gpd.GeoSeries(shapely.points(PAIRS)),
}
ON_THE_GLOBE = {
    "lat and lon": pd.DataFrame({"lat": LAT, "lon": LON}),
    "long names": pd.DataFrame({"Latitude (deg)": LAT, "z": [9, 9], "LONGITUDE": LON}),
    "stop_lat": pd.DataFrame({"stop_lat": LAT, "stop_lon": LON}),
    "arrow": pa.table({"lat": LAT, "lng": LON}),
    "structured": np.rec.fromarrays([LAT, LON], names="lat,lon"),
    "dicts": [{"lat": lat, "lon": lon} for lon, lat in PAIRS],
    "named tuples": list(map(LatLng, LAT, LON)),
    "GeoSeries": SHAPES,
    "GeoSeries with heights": SHAPES.force_3d(900),
    "GeoDataFrame": gpd.GeoDataFrame({"x": [0, 0], "y": [0, 0]}, geometry=SHAPES),
}


def forms(*tables):
    named = {name: form for table in tables for name, form in table.items()}
    return pytest.mark.parametrize("points", named.values(), ids=named)


def projected_graph():
    return lw.Graph([(0, 1)], positions=gpd.GeoSeries(shapely.points(UTM), crs=32631))


@forms(BARE, ON_THE_GLOBE, {"projected": SHAPES.to_crs(32631), "dict": {"lat": LAT, "lon": LON}})
def test_on_a_map_in_degrees(points):
    positions = dict(enumerate([*PAIRS, *zip(LAT, LON, strict=True)]))
    graph = lw.Graph([(0, 1), (2, 3)], positions=positions, geographic=True)
    assert graph.nearest_node(points) == [0, 1]
    grid = lw.Grid(costs=np.ones((9, 9)), transform=(0.1, 0, 1.05, 0, -0.1, 42.95), crs=4326)
    assert grid.cell_at(points).tolist() == grid.cell_at(LON, LAT).tolist() == [[4, 4], [5, 5]]


@forms(ON_THE_GLOBE)
def test_points_that_name_their_system_are_converted_for_a_projected_map(points):
    assert projected_graph().nearest_node(points) == [0, 1]
    grid = lw.Grid(walls=np.zeros((99, 99)), transform=(500, 0, 36e4, 0, -500, 472e4), crs=32631)
    assert grid.cell_at(points).tolist() == grid.cell_at(UTM).tolist()


@forms(BARE, ON_THE_GLOBE)
def test_as_positions(points):
    world = world_of(lw.Graph([(0, 1)], positions=points))
    assert world.outline.tolist() == np.array(PAIRS).tolist()
    assert world.geographic == any(points is form for form in ON_THE_GLOBE.values())


@pytest.mark.parametrize(
    "point",
    [
        PAIRS[1],
        shapely.Point(*PAIRS[1], 900),
        {"lat": LAT[1], "lon": LON[1]},
        LatLng(LAT[1], LON[1]),
        pd.DataFrame({"name": ["a", "b"], "lat": LAT, "lon": LON}).iloc[1],
    ],
)
def test_one_point_gives_one_node(point):
    assert lw.Graph([(0, 1)], positions=SHAPES).nearest_node(point) == 1


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({"id": [9, 7], "lat": LAT, "lon": LON}),
        pd.DataFrame({"lat": LAT, "lon": LON, "name": [7, 9]}, pd.Index([9, 7], name="osmid")),
        pa.table({"stop_name": ["a", "b"], "stop_id": [9, 7], "stop_lat": LAT, "stop_lon": LON}),
        gpd.GeoDataFrame({"node": [9, 7]}, geometry=SHAPES),
        {9: LatLng(LAT[0], LON[0]), 7: LatLng(LAT[1], LON[1])},
    ],
)
def test_a_table_of_positions_says_which_node_each_row_is(table):
    graph = lw.Graph([(7, 9)], positions=table)
    assert graph.nearest_node(PAIRS) == [9, 7] and world_of(graph).geographic
    assert not world_of(lw.Graph([(7, 9)], positions=table, geographic=False)).geographic


def test_x_and_y_serve_a_map_that_cannot_place_degrees():
    both = pd.DataFrame({"lon": LON, "lat": LAT, "x": [9, 0], "y": [0, 0], "z": [5, 5]})
    assert lw.Graph([(0, 1)], positions=[(0, 0), (9, 0)]).nearest_node(both) == [1, 0]
    assert lw.Graph([(0, 1)], positions=[(9, 0, -9), (0, 0, 5)]).nearest_node(both) == [1, 1]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: projected_graph().nearest_node(PAIRS), "for degrees write"),
        (lambda: lw.Graph([(0, 1)], positions=SHAPES).nearest_node((42.45, 1.55)), "other way"),
        (lambda: lw.Graph([(0, 1)], positions=PAIRS).nearest_node(SHAPES), "the map has no CRS"),
        (lambda: projected_graph().nearest_node({"lon": UTM[0][0], "lat": UTM[0][1]}), "as x, y"),
        (lambda: lw.Graph([(0, 1)], positions=pd.DataFrame({"lat": LAT, "lo": LON})), "that order"),
        (
            lambda: lw.Graph([(0, 0)], positions=pd.DataFrame({"id": 0, "x": LON, "y": LAT})),
            "gives the node 0 a second point",
        ),
    ],
)
def test_points_that_may_be_misread_are_warned_of(ask, message):
    with pytest.warns(lw.LeastwayWarning, match=message) as caught:
        ask()
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("points", "message"),
    [
        (gpd.GeoSeries([shapely.Point(1, 2), None]), r"\[1\] is None, not a point"),
        ([shapely.box(0, 0, 1, 1)], "centroid"),
        (shapely.Point(), "not a point"),
        ({"a_lat": 1, "a_lon": 2, "b_lat": 3, "b_lon": 4}, "'a_lon' and 'a_lat', or 'b_lon'"),
        (pd.DataFrame({"id": [1], "a": [1], "b": [2]}), "unclear which of the columns"),
        (pd.DataFrame({"lat": [1, None], "lon": [2, 3]}), r"point 1 is \(3.0, nan\)"),
        (np.ma.masked_equal([[1, 2]], 2), r"point 0 is \(1.0, nan\)"),
        ([PAIRS[0], LatLng(1, 2)], "mixes"),
        ({"lat": [1, 2], "lon": [1]}, "2 or 3 numbers each"),
    ],
)
def test_what_is_not_points_is_refused(points, message):
    with pytest.raises(lw.LeastwayError, match=message):
        lw.Graph([(0, 1)], positions=SHAPES).nearest_node(points)


@pytest.mark.parametrize(
    "text",
    [
        "station,x,y,zone_id\n2,0,0,0\n1,5,0,1\n0,9,0,2",
        "station,x,y,zone_id\n2,0,0,1\n1,5,0,1\n0,9,0,2",
        "x,y,valid,node\n0,0,0,2\n5,0,1,1\n9,0,2,0",
        "kind,x,y,stopId\na,0,0,2\nb,5,0,1\nc,9,0,0",
    ],
)
def test_a_file_and_a_table_agree_on_the_column_of_nodes(tmp_path, text):
    (file := tmp_path / "p.csv").write_text(text)
    (edges := tmp_path / "e.csv").write_text("from,to\n0,1\n1,2")
    table = pd.read_csv(file)
    for positions in (file, table, table.to_dict("records"), list(table.itertuples(index=False))):
        assert lw.load(edges, positions=positions).nearest_node((0, 0)) == 2


def test_a_column_called_node_must_hold_the_nodes():
    with pytest.raises(lw.LeastwayError, match="no point for the node 0"):
        lw.Graph([(0, 1)], positions=pd.DataFrame({"node": ["1", "0"], "x": LON, "y": LAT}))


@pytest.mark.parametrize("names", ["x y height", "pos_z pos_x pos_y", "x y grid"])
def test_a_third_coordinate_is_kept_under_any_name(names):
    table = pd.DataFrame({name: 0 if name[-1] in "xy" else [1, 0] for name in names.split()})
    graph = lw.Graph([(0, 1)], positions=table)
    assert (graph.nearest_node(table), graph.nearest_node((0, 0, 1))) == ([0, 1], 0)


def test_positions_with_a_crs_are_flat():
    heights = SHAPES.to_crs(32631).force_3d(900)
    assert lw.Graph([(0, 1)], positions=heights).nearest_node(UTM) == [0, 1]


def test_a_projected_map_may_run_past_the_180th_meridian():
    grid = lw.Grid(costs=np.ones((4, 40)), transform=(1e5, 0, 18e6, 0, -1e5, 2e5), crs=3857)
    assert grid.cell_at({"lon": [178, -178], "lat": [-0.1, -0.1]}).tolist() == [[2, 18], [2, 22]]
