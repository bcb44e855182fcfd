import networkx as nx
import pytest

import leastway as lw
from leastway._describe import world_of
from leastway.errors import FormatError


def streets(crs="epsg:4326"):
    """A graph as OSMnx saves it, with every value as text."""
    graph = nx.MultiDiGraph(crs=crs)
    for node, x in ((11, "10.0"), (12, "10.001"), (13, "10.002"), (14, "11")):
        graph.add_node(node, x=x, y="60.0")
    for tail, head, length, time in ((11, 12, 90, 9), (11, 12, 60, 30), (12, 13, 56.5, 5)):
        graph.add_edge(tail, head, osmid="1", length=str(length), travel_time=str(time))
    return "\n".join(nx.generate_graphml(graph))


def test_an_osmnx_graph_is_weighed_by_length(load):
    graph = load("a.graphml", streets())
    assert list(graph.nodes) == [11, 12, 13, 14]
    assert graph.path(11, 13).cost == 116.5
    assert not graph.path(13, 11)
    assert graph.nearest_node((10.0011, 60)) == 12


def test_options_override_the_file(load):
    assert load("a.graphml", streets(), weight="travel_time").path(11, 13).cost == 14
    assert load("a.graphml", streets(), weight=None, directed=False).path(13, 11).cost == 2
    with pytest.raises(FormatError, match=r"'lenght'; the attributes are .*'length'"):
        load("a.graphml", streets(), weight="lenght")


@pytest.mark.parametrize(
    ("written", "crs"),
    [
        ("epsg:4326", "EPSG:4326"),
        ("{'init': 'epsg:4326'}", "EPSG:4326"),
        ("+proj=utm +zone=32", "+proj=utm +zone=32"),
        ("{'proj': 'utm', 'zone': 32, 'south': True}", "+proj=utm +zone=32 +south"),
        ("file:///crs.wkt", None),
    ],
)
def test_the_crs_is_kept_unless_it_points_elsewhere(load, written, crs):
    assert world_of(load("a.graphml", streets(written))).crs == crs


def test_an_undirected_graph_with_typed_weights_and_a_default(tmp_path):
    graph = nx.Graph([("a", "b", {"weight": 2.5}), ("b", "c")], edge_default={"weight": 4.0})
    nx.write_graphml(graph, tmp_path / "a.graphml")
    assert lw.load(tmp_path / "a.graphml").path("c", "a").cost == 6.5


def bare(*edges):
    return "<graphml><graph>\n" + "\n".join(edges) + "\n</graph></graphml>"


def edge(tail, head, length, more=""):
    return f'<edge source="{tail}" target="{head}" {more}><data key="d1">{length}</data></edge>'


def test_a_file_without_keys_uses_its_one_number_and_may_mix_directions(load):
    graph = load("a.graphml", bare(edge("a", "b", 2), edge("b", "c", 3, 'directed="false"')))
    assert (graph.path("a", "c").cost, graph.path("c", "b").cost) == (5, 3)
    assert not graph.path("b", "a")


@pytest.mark.parametrize(
    ("last", "message"),
    [
        (edge(2, 3, -1), "line 4: the weight is -1"),
        (edge(2, 3, "far"), "line 4: the edge's 'd1' is 'far'"),
        ('<edge source="2" target="3"/>', "line 4: the edge has no 'd1'"),
        ('<edge source="2"/>', "line 4: the edge has no target"),
        ("<edge>", "line 5: this is not well-formed XML"),
        ("<a>" * 200, "nested more than 100 deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_edge_names_its_line(load, last, message):
    with pytest.raises(FormatError, match=message):
        load("a.graphml", bare(edge(0, 1, 1), edge(1, 2, 1), last))


def test_entities_are_refused(load):
    doctype = '<!DOCTYPE graphml [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>'
    with pytest.raises(FormatError, match=r"line 1: .*entities"):
        load("a.graphml", doctype + bare(edge("&b;", "c", 1)))
