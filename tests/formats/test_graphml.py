import gzip
import tracemalloc

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from leastway._describe import world_of
from leastway.errors import FormatError, TooLargeError

pytestmark = pytest.mark.filterwarnings("error::leastway.errors.LeastwayWarning")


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
    ],
)
def test_the_crs_is_kept(load, written, crs):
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


def document(*parts, keys="", default="directed"):
    graph = f'<graph edgedefault="{default}">\n' + "\n".join(parts) + "\n</graph>"
    return f'<graphml xmlns:y="http://www.yworks.com/xml/graphml">{keys}{graph}</graphml>'


def key(identifier, name, domain="edge", default=None):
    inside = "" if default is None else f"<default>{default}</default>"
    return f'<key id="{identifier}" for="{domain}" attr.name="{name}">{inside}</key>'


def data(**values):
    return "".join(f'<data key="{name}">{value}</data>' for name, value in values.items())


def node(name, inside=""):
    return f'<node id="{name}">{inside}</node>'


def link(tail, head, inside="", more=""):
    return f'<edge source="{tail}" target="{head}" {more}>{inside}</edge>'


def drawing(label="", source="none", target="standard"):
    arrows = f'<y:Arrows source="{source}" target="{target}"/>'
    label = f'<y:EdgeLabel width="9.5">{label}<y:LabelModel/>\n</y:EdgeLabel>'
    return data(d9=f"<y:PolyLineEdge>{arrows}{label}</y:PolyLineEdge>")


def warns(message):
    return pytest.warns(lw.LeastwayWarning, match=message)


@pytest.mark.parametrize("ids", [("1", "1.0"), ("100000", "1e+05"), ("\u00e9", "e\u0301")])
def test_different_ids_are_different_nodes(load, ids):
    graph = load("a.graphml", document(*map(node, [*ids, 2]), link(ids[0], 2)))
    assert graph.nodes == [*ids, "2"]
    assert graph.path(ids[0], "2") and not graph.path(ids[1], "2")


def test_whole_numbers_that_stay_distinct_are_integers(load):
    assert load("a.graphml", document(link("1.0", "1e+05"))).nodes == [1, 100_000]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([link(1, 2, drawing("7")), link(2, 3, drawing("cost: 9"))], r"labels \(2, such as '7' on"),
        ([link(1, 2, data(d9='<y:Label Text="7"/>'))], r"labels \(1,"),
        ([link(1, 2, more='weight="7"')], r"labels \(1,"),
        ([link(1, 2, data(toll=7)), link(2, 3, data(toll="none"))], r"edges' 'toll' \(1\)"),
        ([link(1, 2, data(weight=1.0, distance=7))], r"edges' 'distance' \(1\)"),
        ([node(1), node(2, data(cost=7)), link(1, 2)], r"nodes' 'cost' \(1\)"),
    ],
    ids=["yEd", "yEd Live", "XML attribute", "few", "all ones", "nodes"],
)
def test_numbers_beside_edges_that_all_cost_one_are_warned_of(load, parts, message):
    with warns(f"each edge costs 1, though .*{message}"):
        assert load("a.graphml", document(*parts)).path(1, 2).cost == 1
    assert load("a.graphml", document(*parts), weight=None).path(1, 2).cost == 1


def test_names_and_ids_are_not_taken_for_weights(load):
    text = document(link(1, 2, drawing("e1") + data(id=4, name="Route 66")))
    assert load("a.graphml", text).path(1, 2).cost == 1


def test_edges_that_lack_the_weight_are_counted(load):
    with pytest.raises(FormatError, match=r"line 3: .* missing from 2 of 3; .*<default>"):
        load("a.graphml", document(link(1, 2, data(weight=4)), link(2, 3), link(3, 4)))


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("reverse_cost", 5, "'reverse_cost' is left out"),
        ("rcost", 5, "'rcost' is left out"),
        ("closed", True, "'closed' may close some edges"),
        ("bidirectional", True, "oneway data of 1 of 1 edges"),
        ("Type", "Undirected", "oneway data of 1 of 1 edges"),
    ],
)
def test_data_that_an_edge_table_would_follow_gets_one_warning(load, name, value, message):
    text = document(link(1, 2, data(cost=1, k=value)), keys=key("k", name))
    with pytest.warns(lw.LeastwayWarning, match=message) as caught:
        graph = load("a.graphml", text)
    assert (len(caught), graph.path(1, 2).cost, bool(graph.path(2, 1))) == (1, 1, False)


def test_a_colour_is_no_weight(load):
    assert load("a.graphml", document(link(1, 2, data(colour="#00ff00")))).path(1, 2).cost == 1


@pytest.mark.parametrize(
    ("outer", "inner", "reaches"),
    [("undirected", "directed", False), ("directed", "undirected", True), ("undirected", "", True)],
)
def test_a_nested_graph_has_its_own_default_direction(load, outer, inner, reaches):
    nested = f'<graph edgedefault="{inner}">{node("a")}{node("b")}{link("a", "b")}</graph>'
    graph = load("a.graphml", document(node("g", nested), link("g", "a"), default=outer))
    assert graph.path("g", "b").cost == 2
    assert bool(graph.path("b", "a")) == reaches
    assert bool(graph.path("a", "g")) == (outer == "undirected")


def test_a_key_names_an_attribute_only_in_its_own_domain(load):
    keys = key("d0", "weight") + key("d0", "x", "node") + key("d1", "weight", "node", default=9)
    text = document(link(1, 2, data(d0=4, d2=6)), keys=keys)
    assert load("a.graphml", text).path(1, 2).cost == 4


def test_keys_may_share_a_name_but_not_disagree(load):
    keys = key("a", "weight", default=2) + key("b", "weight", default=3)
    edges = link(1, 2, data(a=4)), link(2, 3, data(b=0.5))
    assert load("a.graphml", document(*edges, keys=keys)).path(1, 3).cost == 4.5
    with pytest.raises(FormatError, match=r"line 4: the edge has more than one 'weight': 1.0, 2.0"):
        load("a.graphml", document(*edges, link(3, 4, data(a=1, b=2)), keys=keys))
    with pytest.raises(FormatError, match=r"line 4: .*different defaults: 2.0, 3.0"):
        load("a.graphml", document(*edges, link(3, 4), keys=keys))
    with warns("key 'a' is declared as 'weight' and as 'cost'"):
        load("a.graphml", document(edges[0], keys=key("a", "weight") + key("a", "cost")))


def test_ports_belong_to_their_node(load):
    ports = f'<port name="in">{data(x=1, y=1)}</port><port name="out"/>'
    edges = link(1, 2, more='targetport="in"'), link(2, 3, more='sourceport="out"')
    assert (
        load("a.graphml", document(node(1), node(2, ports), node(3), *edges)).path(1, 3).cost == 2
    )


@pytest.mark.parametrize(
    ("last", "message"),
    [
        (link(2, 30), r"line 5: an edge ends at '30', which no node declares.*\(1 in all\)"),
        (node(2), "line 5: nodes that share an id are read as one, as for '2'"),
        (f"<edges>{link(2, 1)}</edges>", "line 5: the element 'edge' is left out"),
        ('<Edge source="2" target="1"/>', "'Edge' is left out"),
        (node(3, '<locator href="more.graphml"/>'), "'locator' is left out"),
        (link(1, 2, more='directed="no"'), "line 5: 'no' is not one of GraphML's directions"),
        (node(3, data(x=1, y=2)), "no positions, because only 1 of its 3 nodes have x and y"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_left_out_or_filled_in_is_warned_of(load, last, message):
    with warns(message):
        graph = load("a.graphml", document(node(1), node(2), link(1, 2), last))
    assert graph.path(1, 2) and not graph.path(2, 1)


@pytest.mark.parametrize(
    ("inside", "default"),
    [
        (drawing(target="none"), "directed"),
        (drawing(source="standard"), "directed"),
        (drawing(source="standard", target="none"), "directed"),
        (drawing(), "undirected"),
        (data(o="False"), "directed"),
        (data(o="yes"), "undirected"),
    ],
    ids=["no arrow", "two arrows", "backward", "arrow", "two-way", "one-way"],
)
def test_arrows_that_disagree_with_the_direction_are_warned_of(load, inside, default):
    text = document(link(1, 2, inside), keys=key("o", "oneway"), default=default)
    with warns("line 2: the arrows or oneway data of 1 of 1 edges"):
        assert bool(load("a.graphml", text).path(2, 1)) == (default == "undirected")
    assert load("a.graphml", text, directed=False).path(2, 1)


def test_a_two_way_street_may_be_two_edges(load):
    edges = link(1, 2, data(o="False")), link(2, 1, data(o="False"))
    assert load("a.graphml", document(*edges, keys=key("o", "oneway"))).path(2, 1).edges == [1]


@given(
    st.booleans(),
    st.lists(
        st.tuples(st.integers(0, 5), st.integers(0, 5), st.sampled_from([None, 2, 7, 0.5])),
        min_size=1,
    ),
)
def test_distances_are_those_of_networkx(tmp_path_factory, directed, edges):
    given = (nx.MultiDiGraph if directed else nx.MultiGraph)(edge_default={"weight": 3})
    given.add_edge(0, 0, weight=3)
    given.add_edges_from((a, b, {} if w is None else {"weight": w}) for a, b, w in edges)
    nx.write_graphml(given, path := tmp_path_factory.getbasetemp() / "random.graphml")
    graph = lw.load(path)
    lengths = nx.single_source_dijkstra_path_length(
        given, 0, weight=lambda _a, _b, parallel: min(e.get("weight", 3) for e in parallel.values())
    )
    assert graph.nodes == list(given)
    assert {end: graph.path(0, end).cost for end in given if graph.path(0, end)} == lengths


@pytest.mark.parametrize("name", ["a.graphml", "a.graphml.gz"])
def test_memory_follows_the_graph_and_not_the_file(write, name):
    edges = (link(n, n + 1, data(length=2, geometry="LINESTRING " * 600)) for n in range(4000))
    path = write(name, text := document(*edges))
    tracemalloc.start()
    graph = lw.load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert graph.path(0, 4000).cost == 8000
    assert peak < len(text) / 2


def test_a_gzip_stream_is_held_to_its_limit_and_its_end(tmp_path, monkeypatch):
    packed = gzip.compress(document(link(1, 2), " " * (3 << 20)).encode())
    (path := tmp_path / "a.graphml.gz").write_bytes(packed[:-9])
    with pytest.raises(FormatError, match="not a whole gzip file"):
        lw.load(path)
    monkeypatch.setattr("leastway.formats.source.UNPACKED_BYTES", 1 << 20)
    with pytest.raises(TooLargeError, match="unpacks to more than 1 MiB"):
        lw.load(path)
