"""Edge tables and JSON adjacency."""

import csv
import io
import json

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from leastway.errors import FormatError, InputTypeError

pytestmark = pytest.mark.filterwarnings("error::leastway.LeastwayWarning")

CLEAN = "from,to,weight\nNew York,Bré,1.5\nBré,Cork,2000\nNew York,Cork,7000\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n") + ",,,\n \n",
        CLEAN.replace(",", ";").replace("1.5", "1,5").replace("000", ".000"),
        CLEAN.replace(",", ";").replace("1.5", "1,5").replace("000", "\u00a0000"),
        CLEAN.replace("2000", '"2,000"'),
        CLEAN.replace("é", "e\u0301", 1),
        CLEAN.replace("from,to,weight", "Source ,TARGET,Distance (km)"),
        CLEAN.replace("from,to,weight", "city_a,city_b,km"),
        CLEAN.replace("from,to,weight", "here,there,toll"),
        CLEAN.replace("from,to,weight\n", ""),
        "# " + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Roads of the west\n\n" + CLEAN,
        "Exported,2024-05-01\nRows,3\n,,\n" + CLEAN,
        ",cost,note,to,from\n0,1.5,slow,Bré,New York\n1,2000,,Cork,Bré\n2,7e3,,Cork,New York\n",
        '"New York" Bré  1.5\nBré\tCork 2000\n "New York" Cork 7000 \n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(load, text):
    graph = load("a.csv", text)
    assert sorted(graph.nodes) == ["Bré", "Cork", "New York"]
    path = graph.path("New York", "Cork")
    assert (path.cost, list(path.edges)) == (2001.5, [0, 1])
    assert not graph.path("Cork", "Bré")


@given(
    st.lists(st.tuples(*[st.text('ab ,;"', min_size=1, max_size=3).map("n{}n".format)] * 2)),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_the_csv_module_writes_is_read_back(tmp_path_factory, pairs, delimiter, quoting):
    edges = [(*pair, n + 0.5) for n, pair in enumerate([("x", "y"), *pairs])]
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting)
    writer.writerows([("from", "to", "weight"), *edges])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(text.getvalue().encode())
    graph, oracle = lw.load(path), nx.MultiDiGraph()
    oracle.add_weighted_edges_from(edges)
    assert set(graph.nodes) == set(oracle)
    for tail, head, _ in edges:
        assert graph.path(tail, head).cost == nx.dijkstra_path_length(oracle, tail, head)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named_by_option(load, encoding):
    with pytest.raises(FormatError, match=r"line \d: this is not utf-8 text.*encoding="):
        load("a.csv", CLEAN.encode(encoding))
    assert "Bré" in load("a.csv", CLEAN.encode(encoding), encoding=encoding).nodes


@pytest.mark.parametrize(
    ("rows", "nodes"),
    [
        ('"1",1e+05\n100000.0,2502605852', [1, 100000, 2502605852]),
        ("9007199254740993,9007199254740992", [9007199254740992, 9007199254740993]),
        ("1\u00a0003,7", [7, 1003]),
        ("9223372036854775808,1", [1, 2**63]),
        ("1 2,3", ["1 2", "3"]),
        ("007,7", ["007", "7"]),
        ("1.1,1.10", ["1.1", "1.10"]),
        ("NA,nan\nnull,1", ["1", "NA", "nan", "null"]),
        ("#1,#2", ["#1", "#2"]),
    ],
)
def test_labels_are_integers_only_if_all_of_them_are(load, rows, nodes):
    assert sorted(load("a.csv", "from,to\n" + rows).nodes) == nodes


@pytest.mark.parametrize(
    "text", ["start,end\nend,b\n", "a,start\nstart,end\n", "start,end,1\nend,b,1\n"]
)
def test_nodes_named_like_columns_are_not_taken_for_a_header(load, text):
    assert load("a.csv", text).path("start", "end").cost == 1


def test_header_settles_a_table_of_words(load):
    assert len(load("a.csv", "cat,dog\nA,B\n").nodes) == 4
    assert len(load("a.csv", "cat,dog\nA,B\n", header=True).nodes) == 2
    assert len(load("a.csv", "from,to\nA,B\n", header=False).nodes) == 4


def test_an_unclear_weight_is_named_by_option(load):
    text = "from,to,length,time\nA,B,3,4\n"
    with pytest.raises(FormatError, match="any of 'length', 'time'; name one with weight="):
        load("a.csv", text)
    for weight, cost in (("Time", 4), (2, 3), (None, 1)):
        assert load("a.csv", text, weight=weight).path("A", "B").cost == cost
    with pytest.raises(FormatError, match="'lenght' is not a column; the columns are 'from', "):
        load("a.csv", text, weight="lenght")


def test_unclear_ends_are_named_by_option(load):
    text = "road,here,there,cost\n7,1,2,5\n"
    with pytest.raises(FormatError, match="source= and target=; the columns are 'road'"):
        load("a.csv", text)
    assert load("a.csv", text, source="there", target="here").path(2, 1).cost == 5


def test_a_doubtful_decimal_mark_is_named_by_option(load):
    text = "from;to;cost\nA;B;1,234\n"
    with pytest.raises(FormatError, match=r"line 2: '1,234' .*two ways; give decimal="):
        load("a.csv", text)
    assert load("a.csv", text, decimal=",").path("A", "B").cost == 1.234
    assert load("a.csv", text, decimal=".").path("A", "B").cost == 1234


def test_points_between_thousands_are_not_taken_for_decimals(load):
    text = "from;to;cost\nA;B;750\nB;C;1.200\n"
    with pytest.raises(FormatError, match=r"line 3: '1\.200' .*two ways"):
        load("a.csv", text)
    assert load("a.csv", text, decimal=",").path("A", "C").cost == 1950


def test_delimiter_names_an_unusual_one(load):
    assert load("a.txt", "A:B:2\n", delimiter=":").path("A", "B").cost == 2


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("C,D,-2", "the weight is -2"),
        ("C,D,NaN", "the weight is nan"),
        ("C,D,#N/A", "'#N/A' in column 'weight' is not a number"),
        ("C,D", "the empty cell in column 'weight'"),
        ("Total,,3", "the edge has no node in column 'to'"),
        ("C,D,1,5", "'5' lies beyond the table's 3 columns"),
        ('C,"D,1\nE,F,2', "a quotation mark is opened and not closed"),
        ("1.23457E+11,D,1", "a spreadsheet has rounded the id"),
    ],
)
def test_a_bad_row_names_its_line(load, row, message):
    with pytest.raises(FormatError, match=rf"a\.csv, line 6: {message}"):
        load("a.csv", f"{CLEAN}\n{row}\n")


def test_a_bad_first_row_is_not_dropped_as_a_header(load):
    with pytest.raises(FormatError, match="line 1: 'n/a'"):
        load("a.csv", "A,B,n/a\nB,C,1\nC,D,2\n")


def test_a_grids_option_is_refused(load):
    with pytest.raises(InputTypeError, match="edges format has no option 'diagonal'"):
        load("a.csv", CLEAN, diagonal=True)


def test_positions_may_come_from_a_table_of_nodes(load, write):
    nodes = write("nodes.csv", "lat,lon,id\n60,10,1\n61,10,2\n0,0,3\n")
    graph = load("a.csv", "u,v\n1,2\n", positions=nodes)
    assert graph.nearest_node((10, 60.9)) == 2
    with pytest.raises(FormatError, match=r"nodes\.csv: there is no row for the node 4"):
        load("a.csv", "u,v\n1,4\n", positions=nodes)


@pytest.mark.parametrize(
    ("adjacency", "cost"),
    [
        ({"A": {"B": 1.5}, "B": {"C": 2}, "D": {}}, 3.5),
        ({"A": ["B"], "B": ["C"], "D": []}, 2),
        ({"A": [["B", 1.5]], "B": [["C", 0]], "D": []}, 1.5),
        ({"A": {"B": {"weight": 4}}, "B": {"C": {"weight": 2, "lanes": 1}}, "D": {}}, 6),
    ],
)
def test_json_adjacency_in_its_usual_forms(load, adjacency, cost):
    graph = load("a.json", json.dumps(adjacency))
    assert sorted(graph.nodes) == ["A", "B", "C", "D"]
    assert graph.path("A", "C").cost == cost
    assert load("a.json", json.dumps(adjacency), directed=False).path("C", "A").cost == cost
    assert load("a.json", json.dumps(adjacency), weight=None).path("A", "C").cost == 2


def test_row_i_of_an_array_of_positions_is_the_node_i(load):
    graph = load("a.json", '{"1": [0]}', positions=[(0, 0), (9, 9)])
    assert graph.nearest_node((8, 8)) == 1


def test_json_keys_and_numbers_name_the_same_nodes(load):
    assert load("a.json", '{"0": [1], "1": [2]}').path(0, 2).nodes == [0, 1, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"A": {"B": -1}}', "from 'A' to 'B', -1, is not a number of 0 or more"),
        ('{"A": {"B": null}}', "from 'A' to 'B', null"),
        ('{"A": {"B": "1"}}', "is text"),
        ('{"A": "B"}', "the neighbours of 'A'"),
        ('{"A": ["B"], "A": ["C"]}', "'A' is given twice"),
        ('{"A": ["B"]\n"B": []}', "line 2"),
    ],
)
def test_bad_adjacency_names_the_place(load, text, message):
    with pytest.raises(FormatError, match=message):
        load("a.json", text)
