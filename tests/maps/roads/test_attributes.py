"""What NetworkX graphs and GraphML files bring with them, which must be the same."""

import math
from decimal import Decimal

import networkx as nx
import numpy as np
import pytest

import leastway as lw
from leastway._describe import view_graph
from leastway.errors import LeastwayWarning

shapely = pytest.importorskip("shapely")

BENT = [[0, 0], [2, 3], [7, 4], [10, 0]]


def streets(geometry, kind=nx.MultiDiGraph):
    G = kind(crs="EPSG:32632")
    G.add_nodes_from((node, {"x": 10.0 * node, "y": 0.0}) for node in range(3))
    G.add_edge(0, 1, length=14.0, osmid=[5, 6], name="Elm", lanes="2", oneway=False, ref="007")
    G.add_edge(1, 2, length=10.0, osmid=7, name=["Oak", "St John's"], oneway=False, ref="12")
    if geometry is not None:
        G[0][1][0]["geometry"] = geometry
    return G


@pytest.fixture(params=["networkx", "graphml", "read by networkx"])
def convert(request, tmp_path):
    def convert(G, **options):
        if request.param == "networkx":
            return lw.Graph.from_networkx(G, "length", **options)
        for *_, record in (G := G.copy()).edges(data=True):
            record.update({name: str(value) for name, value in record.items()})
        nx.write_graphml(G, path := tmp_path / "streets.graphml")
        if request.param == "graphml":
            return lw.load(path, **options)
        G = nx.read_graphml(path, int)
        return lw.Graph.from_networkx(G, lambda a, b, record: float(record["length"]), **options)

    return convert


@pytest.mark.parametrize("line", [BENT, BENT[::-1], [[*point, 9] for point in BENT]])
def test_shapes_run_with_the_path_whichever_way_they_were_drawn(convert, line):
    graph = convert(streets(shapely.LineString(line), nx.MultiGraph))
    assert graph.path(0, 2).geometry.tolist() == [*BENT, [20, 0]]
    assert graph.path(1, 0).geometry.tolist() == BENT[::-1]
    assert "geometry" not in graph.edge_data


def test_attributes_are_typed(convert):
    graph = convert(streets(None, nx.MultiGraph))
    data = {name: column.tolist() for name, column in graph.edge_data.items()}
    data.pop("id", None)  # which NetworkX's reader adds
    assert data.pop("lanes") == pytest.approx([2, math.nan], nan_ok=True)
    assert graph.edge_data["oneway"].dtype == bool
    assert data == {
        "length": [14, 10],
        "osmid": ["5;6", "7"],
        "name": ["Elm", "Oak;St John's"],
        "oneway": [False, False],
        "ref": ["007", "12"],
    }
    assert view_graph(graph).shapes.first.tolist() == [0, 0, 0]


def test_other_positions_leave_the_shapes_out(convert):
    G = streets(shapely.LineString(BENT), nx.MultiGraph)
    graph = convert(G, positions={0: (0, 0), 1: (0, 1), 2: (0, 2)})
    assert view_graph(graph).shapes is None
    assert graph.path(0, 2).total("length") == 24


def test_a_crs_alone_gives_no_shapes(convert):
    G = streets(None)
    for *_, record in G.edges(data=True):
        del record["osmid"], record["oneway"]
    assert view_graph(convert(G)).shapes is None


def test_a_line_that_stops_short_of_its_nodes_keeps_its_ends(convert):
    graph = convert(streets(shapely.LineString(BENT[1:3]), nx.MultiGraph))
    assert graph.path(0, 1).geometry.tolist() == BENT


@pytest.mark.parametrize(
    "geometry",
    [
        shapely.Point(1, 1),
        shapely.LineString([(5e5, 4e6), (5e5, 4.1e6)]),
        "LINESTRING (0 0, 1, 10 0)",
        "LINESTRING (0 0, nan 1, 10 0)",
        "LINESTRING (0 0, a b)",
    ],
)
def test_unusable_geometry_is_left_out_with_a_warning(convert, geometry):
    with pytest.warns(LeastwayWarning, match="geometry of 1 of 2 edges is left out"):
        graph = convert(streets(geometry, nx.MultiGraph))
    assert graph.path(0, 1).geometry.tolist() == [[0, 0], [10, 0]]


def test_the_ways_back_of_a_mixed_file_have_shapes_and_data(tmp_path):
    nodes = (
        f'<node id="{n}"><data key="x">{n}</data><data key="y">0</data></node>' for n in "0123"
    )
    (path := tmp_path / "mixed.graphml").write_text(
        f"""<graphml><key id="k" for="edge" attr.name="kind"><default>lane</default></key>
        <graph edgedefault="undirected">{"".join(nodes)}
        <edge source="0" target="1"><data key="geometry">LINESTRING(0 0,0 1,1 1,1 0)</data></edge>
        <edge source="3" target="2" directed="true"/>
        <edge source="1" target="2"><data key="k">road</data>
        <data key="geometry">LINESTRING(1 0,2 2,2 0)</data></edge></graph></graphml>"""
    )
    graph = lw.load(path)
    assert graph.edge_data["kind"].tolist() == ["lane", "lane", "road", "lane", "road"]
    course = [[3, 0], [2, 0], [2, 2], [1, 0], [1, 1], [0, 1], [0, 0]]
    assert graph.path(3, 0).geometry.tolist() == course


def test_any_values_are_taken():
    pairs = {
        "huge": (10**400, 1),
        "id": (2**60 + 1, None),
        "exact": (Decimal("1.5"), np.float32(2)),
        "gap": ("a", math.nan),
        "geometry": ("curved", "straight"),
        "complex": (1j, 2),
        "object": ({}, object()),
        "series": (np.zeros(99), [0] * 99),
        3: (1, 2),
    }
    G = nx.Graph([(at, at + 1, {name: pair[at] for name, pair in pairs.items()}) for at in (0, 1)])
    graph = lw.Graph.from_networkx(G, None)
    assert view_graph(graph).shapes is None
    assert {name: column.tolist() for name, column in graph.edge_data.items()} == {
        "huge": [str(10**400), "1"],
        "id": [str(2**60 + 1), ""],
        "exact": [1.5, 2],
        "gap": ["a", ""],
        "geometry": ["curved", "straight"],
        "complex": ["1j", "2"],
    }


def test_attributes_without_end_do_not_fill_the_memory():
    G = nx.Graph((at, at + 1, {f"tag{at}": 1, "weight": 2}) for at in range(1500))
    with pytest.warns(LeastwayWarning, match="leaves out the rarest"):
        graph = lw.Graph.from_networkx(G)
    assert graph.path(0, 5).total("weight") == 10


def test_a_town_that_osmnx_saved_has_shapes_as_long_as_its_edges(data):
    graph = lw.load(data / "roads/graphml/piedmont.graphml")
    geod = pytest.importorskip("pyproj").Geod(ellps="WGS84")
    paths = [path for goal in graph.nodes[1::9] if (path := graph.path(graph.nodes[0], goal))]
    assert len(paths) > 30
    for path in paths:
        assert geod.line_length(*path.geometry.T) == pytest.approx(path.cost, rel=0.004)
