import itertools
import math
import warnings

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from leastway._describe import view_graph, world_of
from leastway.errors import InputError, InputTypeError, LeastwayWarning

shapely = pytest.importorskip("shapely")
gpd = pytest.importorskip("geopandas")
Line = shapely.LineString

MAIN, SIDE = Line([(0, 0), (30, 0), (100, 0)]), Line([(30, 0), (30, 40)])


def frame(lines, crs=None, **columns):
    return gpd.GeoDataFrame(columns, geometry=list(lines), crs=crs)


def route(graph, start, goal):
    return graph.path(*graph.nearest_node([start, goal]))


def chain(count):
    return [Line([(at, 0), (at + 1, 0)]) for at in range(count)]


def ways(values):
    graph = lw.Graph.from_lines(chain(len(values)), oneway=values)
    signs = {(True, True): "=", (True, False): ">", (False, True): "<", (False, False): "x"}
    steps = itertools.pairwise(range(len(values) + 1))
    return "".join(signs[bool(graph.path(a, b)), bool(graph.path(b, a))] for a, b in steps)


points = st.tuples(st.integers(0, 4), st.integers(0, 3))
rows = st.tuples(st.lists(points, min_size=2, max_size=5), st.integers(0, 9), st.integers(-1, 1))


@settings(max_examples=80)
@given(st.lists(rows, min_size=1, max_size=6), st.booleans())
@pytest.mark.filterwarnings("ignore:.*share no vertex")
def test_paths_match_those_along_every_segment(rows, is_directed):
    lines, oracle = [Line(row[0]) for row in rows], nx.MultiDiGraph()
    for line, (vertices, cost, way) in zip(lines, rows, strict=True):
        oracle.add_nodes_from(vertices)
        for a, b in itertools.pairwise(vertices):
            for sign in (way,) if way and is_directed else (1, -1):
                oracle.add_edge(*(a, b)[::sign], weight=cost * math.dist(a, b) / (line.length or 1))
    table = frame(lines, effort=[row[1] for row in rows], way=[row[2] for row in rows])
    graph = lw.Graph.from_lines(table, "effort", "way" if is_directed else None)
    places = list(map(tuple, world_of(graph).outline.tolist()))
    assert graph.nodes == list(range(len(set(places))))
    costs = nx.single_source_dijkstra_path_length(oracle, places[0])
    for goal in graph.nodes[1:]:
        path = graph.path(0, goal)
        assert path.cost == pytest.approx(costs.get(places[goal], math.inf))
        if path:
            course = list(map(tuple, path.geometry.tolist()))
            assert all(oracle.has_edge(*step) for step in itertools.pairwise(course))
            assert path.total("length") == pytest.approx(Line(course).length)
            assert path.total("effort") == pytest.approx(path.cost)


def test_lines_join_at_a_shared_vertex_but_not_where_they_cross():
    graph = lw.Graph.from_lines(iter([MAIN, SIDE, Line([(60, -20), (60, 20)])]))
    assert route(graph, (100, 0), (30, 40)).cost == 110
    assert not route(graph, (0, 0), (60, 20))
    assert graph.edge_data["line"].tolist() == [0, 0, 1, 2]


def test_unsplit_lines_keep_their_numbers_and_the_ways_back_follow():
    lines = [Line([(0, 0), (0, 0), (1, 1), (1, 1), (2, 0)]), Line([(2, 0), (2, 0)]), *chain(4)[2:]]
    assert "4 undirected edges" in repr(lw.Graph.from_lines(lines))
    graph = lw.Graph.from_lines(lines, [5, 6, 7, 8], oneway=[0, 1, -1, 0])
    assert graph.edge_data["line"].tolist() == [0, 1, 2, 3, 0, 3]
    assert (graph.path(3, 0).edges, graph.path(3, 0).cost) == ([5, 2, 4], 20)


def test_lines_that_run_together_are_split_only_where_they_part():
    graph = lw.Graph.from_lines([MAIN, MAIN.reverse()], oneway=True)
    assert graph.edge_data["line"].tolist() == [0, 1]
    bus = Line([(0, 9), (0, 0), (30, 0), (100, 0), (100, 9)])
    assert lw.Graph.from_lines([MAIN, bus]).edge_data["length"].tolist() == [100, 9, 100, 9]


def test_amounts_are_shared_out_and_other_columns_copied():
    amounts = ["Shape_Leng", "travelTime", "FT_MINUTES", "dist_km", "toll", "length", "effort"]
    others = ["speed", "lanes", "cost_per_km", "max_weight", "toll_id", "line", "km/h"]
    columns = {name: [10, 4] for name in amounts + others}
    table = frame([MAIN, SIDE], **columns, name=["High St", None], lit=[True, False])
    data = dict(lw.Graph.from_lines(table.set_axis([7, 3]), "effort").edge_data)
    assert data.pop("length").tolist() == [30, 70, 40]
    assert data.pop("line").tolist() == [0, 0, 1]
    assert data.pop("name").tolist() == ["High St", "High St", ""]
    assert data.pop("lit").dtype == bool
    assert len(data) == len(columns)
    for name, column in data.items():
        expected = [3, 7, 4] if name.removeprefix("layer_") in amounts else [10, 10, 4]
        assert column.tolist() == pytest.approx(expected), name


def test_columns_of_pandas_own_types():
    import pandas as pd

    table = frame(
        chain(2),
        lanes=pd.array([2, None], "Int64"),
        oneway=pd.array([True, None], "boolean"),
        kind=pd.Categorical(["lane", None]),
        built=pd.to_datetime(["2001-02-03", None]),
        time=pd.to_timedelta([1, 2], "min"),
        text=["1.5", " 2 "],
    )
    graph = lw.Graph.from_lines(table, "time", "oneway")
    assert (graph.path(0, 2).cost, graph.path(2, 0).cost) == (180, math.inf)
    data = {name: column[:2].tolist() for name, column in graph.edge_data.items()}
    assert (data["kind"], data["built"]) == (["lane", ""], ["2001-02-03", ""])
    assert data["lanes"] == pytest.approx([2, math.nan], nan_ok=True)
    assert lw.Graph.from_lines(table, "text", False).path(0, 2).total("text") == 3.5


@pytest.mark.parametrize("crs", [4326, 3857, 32618, 2263])
def test_lengths_and_the_tolerance_are_metres_on_the_ground(crs):
    lines = [Line([(0, 0), (0, 1000)]), Line([(2, 500), (300, 500)])]
    series = gpd.GeoSeries(lines, crs=32618).translate(585_000, 4_510_000).to_crs(crs)
    assert not lw.Graph.from_lines(series, tolerance=1.9).path(0, 3)
    graph = lw.Graph.from_lines(series, tolerance=2.1)
    assert graph.path(0, 3).cost == pytest.approx(800, rel=0.002)
    assert lw.Graph.from_lines(series[:1]).nearest_node({"lon": -74, "lat": 40.7}) == 0


def test_lines_cut_at_the_antimeridian_join():
    halves = shapely.MultiLineString([[(179.99, 0), (180, 0)], [(-180, 0), (-179.99, 0)]])
    assert lw.Graph.from_lines(frame([halves], 4326)).path(0, 2).cost == pytest.approx(2226, abs=1)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([True, False, None], ">=="),
        (["Yes", " no", "-1", "", "TRUE"], ">=<=>"),
        (np.array([1, 0, -1, np.nan]), ">=<="),
        (["F", "T", "B"], "><="),
        (["t", "f"], ">="),
        (["FT", "tf", None, "B"], "><=="),
        (["Y", "N"], ">="),
    ],
)
def test_spellings_of_one_way(values, expected):
    assert ways(values) == expected


def test_one_way_for_all_closed_unclear_or_unnamed():
    graph = lw.Graph.from_lines(chain(2), oneway=True)
    assert (bool(graph.path(0, 2)), bool(graph.path(2, 0))) == (True, False)
    with pytest.warns(LeastwayWarning, match="N closes a line both ways.*row 1"):
        assert ways(["FT", "N"]) == ">x"
    with pytest.raises(InputError, match="row 1 is 'reversible', which is no direction"):
        ways(["yes", "reversible"])
    with pytest.raises(InputError, match="false and true, or along and against"):
        ways(["F", "T"])
    table = frame(chain(2), ONE_WAY=["B", "F"])
    with pytest.warns(LeastwayWarning, match="give oneway='ONE_WAY'"):
        lw.Graph.from_lines(table)
    assert lw.Graph.from_lines(table, oneway=False).path(2, 0)
    assert lw.Graph.from_lines(frame(chain(2), oneway=["no", None], dir=["N", "S"])).path(2, 0)


def test_parts_rings_and_other_shapes():
    parts = shapely.MultiLineString([[(0, 0), (1, 0)], [(5, 0), (8, 0)]])
    ring = shapely.LinearRing([(8, 0), (9, 0), (9, 1)])
    mixed = shapely.GeometryCollection([shapely.Point(3, 3), Line([(1, 0), (5, 0)])])
    shapes = [None, parts, shapely.box(0, 0, 1, 1), ring, Line(), mixed]
    with (
        pytest.warns(LeastwayWarning, match=r"not lines .*\(2 in all\).* Polygon in row 2"),
        pytest.warns(LeastwayWarning, match=r"no geometry .*\(2 in all\).* row 0"),
    ):
        graph = lw.Graph.from_lines(shapes, [None, 8, -1, 1, math.nan, 100])
    assert graph.edge_data["line"].tolist() == [1, 1, 3, 5]
    assert route(graph, (0, 0), (5, 0)).cost == 102


def test_heights_tell_a_bridge_from_a_crossroads():
    low = Line([(-5, 0, 0), (0, 0, 0), (5, 0, 9)])
    for height, cost in ((0.1, 10), (6, math.inf)):
        graph = lw.Graph.from_lines([low, Line([(0, -5, 0), (0, 0, height), (0, 5, 0)])])
        assert route(graph, (5, 0), (0, 5)).cost == cost
    with pytest.warns(LeastwayWarning, match="heights differ"):
        graph = lw.Graph.from_lines([low, Line([(0, 0, 6), (0, 5, 6)])])
    assert route(graph, (5, 0), (0, 5)).cost == 10


@pytest.mark.parametrize("seed", range(12))
def test_a_tolerance_mends_a_shaken_network(seed):
    """Long streets have no vertex where the short ones stop short of them or overshoot."""
    random = np.random.default_rng(seed)
    streets = [[(0, y), (500, y)] for y in range(0, 400, 100)]
    streets += [[(x, y), (x, y + 100)] for x in range(0, 600, 100) for y in range(0, 300, 100)]
    streets = np.array(streets, float)[random.permutation(len(streets))]
    shaken = shapely.linestrings(streets + random.uniform(-0.3, 0.3, streets.shape))
    with pytest.warns(LeastwayWarning, match="share no vertex.*tolerance=1 "):
        lw.Graph.from_lines(shaken)
    graph = lw.Graph.from_lines(shaken, tolerance=1)
    corners = np.array(list(itertools.product(range(0, 600, 100), range(0, 400, 100))))
    assert (len(graph.nodes), len(graph.edge_data["line"])) == (24, 38)
    nodes = graph.nearest_node(corners)
    blocks = np.abs(corners[:, None] - corners).sum(axis=2)
    assert graph.cost_matrix(nodes, nodes) == pytest.approx(blocks, abs=4)


def test_an_end_on_a_side_is_warned_of_and_the_line_it_meets_does_not_move():
    lines = [Line([(0, 0), (100, 0)]), SIDE]
    with pytest.warns(LeastwayWarning, match=r"row 1, at \(30.0, 0.0\)"):
        assert not lw.Graph.from_lines(lines).path(0, 3)
    lines[1] = Line([(30, 0.5), (30, 40)])
    graph = lw.Graph.from_lines(lines, [10, 1], tolerance=0.5)
    path = route(graph, (0, 0), (30, 40))
    assert (path.geometry.tolist(), path.cost) == ([[0, 0], [30, 0], [30, 40]], 4)


def test_a_tolerance_closes_a_ring_and_keeps_short_lines():
    assert (
        len(lw.Graph.from_lines([Line([(0, 0), (9, 0), (9, 9), (0, 0.5)])], tolerance=1).nodes) == 1
    )
    graph = lw.Graph.from_lines(chain(50), tolerance=5)
    assert (len(graph.nodes), graph.path(0, 50).cost) == (51, 50)
    comb = [Line([(x, 0), (x, 50)]) for x in range(9)]
    with pytest.warns(LeastwayWarning, match="chain of ends"):
        lw.Graph.from_lines(comb, tolerance=1)


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_every_end_within_the_tolerance_of_a_line_reaches_it(seed):
    random = np.random.default_rng(seed)
    steps = random.normal(size=(8, 3, 2)) * random.choice([0.3, 3], (8, 1, 1))
    lines = shapely.linestrings(random.uniform(0, 9, (8, 1, 2)) + steps.cumsum(axis=1))
    oracle = nx.empty_graph(8)
    near = shapely.dwithin(shapely.boundary(lines)[:, None], lines, 0.7)
    oracle.add_edges_from(np.argwhere(near).tolist())
    with warnings.catch_warnings(action="ignore"):
        graph = lw.Graph.from_lines(lines, np.ones(8), tolerance=0.7)
    rows = graph.edge_data["line"]
    nodes = view_graph(graph).tails[np.unique(rows, return_index=True)[1]]
    joined = np.isfinite(graph.cost_matrix(nodes, nodes))
    assert (joined == np.isfinite(nx.floyd_warshall_numpy(oracle))).all()


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        ([], {}, "there are no lines"),
        ([shapely.Point(0, 0)], {}, "no lines, only shapes of the type Point"),
        ("roads.shp", {}, "lw.load a file's name"),
        ([MAIN, [(0, 0), (1, 1)]], {}, "row 1 must be a shapely line"),
        ([MAIN, Line([(0, 0), (math.inf, 1)])], {}, "row 1 has the point"),
        (frame([Line([(0, 0), (5e5, 4e6)])], 4326), {}, "not .longitude, latitude"),
        (frame([MAIN], km=[1]), {"weight": "kms"}, "names no column; the columns are 'km'"),
        (frame([MAIN, SIDE], km=[1, None]), {"weight": "km"}, "'km' of row 1 is missing"),
        (frame([MAIN, SIDE], km=["1", "far"]), {"weight": "km"}, r"km\[1\] must be a number"),
        ([MAIN, SIDE], {"weight": [1, -1]}, "weight of row 1 must be 0 or more"),
        ([MAIN, SIDE], {"weight": [1]}, "one for each of the lines"),
        ([MAIN, SIDE], {"oneway": [1]}, "1 value for 2 lines"),
        ([MAIN], {"oneway": 1.5}, "oneway is a column's name"),
        ([MAIN], {"tolerance": -1}, "tolerance must be from 0"),
    ],
)
def test_bad_input_is_named(lines, options, message):
    with pytest.raises((InputError, InputTypeError), match=message):
        lw.Graph.from_lines(lines, **options)
