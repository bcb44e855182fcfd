"""Adjacency matrices, JSON lists of nodes and edges, and what NetworkX writes."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import leastway as lw
from leastway.errors import FormatError

pytestmark = pytest.mark.filterwarnings("error::leastway.LeastwayWarning")

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
LABELS = {"numbers": int, "words": "n{}".format, "tuples": lambda n: divmod(n, 3)}


def sample(kind, label):
    graph, chance = kind(), np.random.default_rng(1)
    for tail, head in chance.integers(0, 8, (20, 2)).tolist():
        graph.add_edge(label(tail), label(head), weight=chance.uniform(1, 9), name="a, 'b' {c}")
    return graph


def assert_same_costs(graph, oracle, weight="weight"):
    assert set(graph.nodes) == set(oracle)
    for start, costs in nx.all_pairs_dijkstra_path_length(oracle, weight=weight):
        expected = [costs.get(goal, np.inf) for goal in oracle]
        assert [graph.path(start, goal).cost for goal in oracle] == pytest.approx(expected)


@pytest.mark.parametrize("label", LABELS.values(), ids=LABELS)
@pytest.mark.parametrize("kind", KINDS)
def test_networkx_edge_lists_are_read_back(tmp_path, kind, label):
    oracle, path = sample(kind, label), tmp_path / "a.edgelist"
    for delimiter in " ," if label is LABELS["tuples"] else " ,\t":
        for write, options in [
            (nx.write_edgelist, {}),
            (nx.write_edgelist, {"data": False}),
            (nx.write_weighted_edgelist, {}),
        ]:
            write(oracle, path, delimiter=delimiter, **options)
            graph = lw.load(path, directed=oracle.is_directed())
            assert_same_costs(graph, oracle, None if options else "weight")


@pytest.mark.parametrize("label", [*LABELS.values(), str], ids=[*LABELS, "digits"])
@pytest.mark.parametrize("kind", KINDS)
def test_networkx_json_is_read_back(load, kind, label):
    oracle = sample(kind, label)
    oracle.add_node(label(99))
    for content in (
        nx.node_link_data(oracle, edges="links"),
        nx.node_link_data(oracle, edges="edges"),
        nx.adjacency_data(oracle),
    ):
        assert_same_costs(load("a.json", json.dumps(content)), oracle)


def test_an_edge_lists_attributes_may_be_any_objects(load):
    text = "0 1 {'length': np.float64(1.5), 'shape': <LINE (0 0, 1 1)>}\n1 2 {'length': inf}\n"
    graph = load("a.txt", text)
    assert (graph.path(0, 1).cost, graph.path(0, 2).cost) == (1.5, np.inf)


def test_labels_with_spaces_need_another_delimiter(load):
    with pytest.raises(FormatError, match=r"line 2: .*delimiter=','"):
        load("a.txt", "a b {}\nNew York b {}\n")
    assert "New York" in load("a.txt", "a,b,{}\nNew York,b,{}\n").nodes


ROWS = [{"source": 0, "target": 1, "weight": 1}, {"source": 1, "target": 2, "weight": 1}]


@pytest.mark.parametrize(
    "content",
    [
        {"nodes": [0, 1, 2], "edges": [[0, 1], [1, 2]]},
        {"Vertices": [0, 1, 2], "Edges": [[0, 1, 1], [1, 2, {"weight": 1}]]},
        {"edges": [[0, 1], [1, 2]]},
        {"nodes": [{}, {}, {}], "links": [{"from": 0, "to": 1}, {"from": 1, "to": 2}]},
        {"graph": {"directed": True, "nodes": [{"id": n} for n in range(3)], "edges": ROWS}},
        {"elements": {"edges": [{"data": row} for row in ROWS]}},
        ROWS,
        pd.DataFrame(ROWS).to_dict("list"),
        pd.DataFrame(ROWS).to_dict(),
    ],
)
def test_lists_of_edges_in_json_give_the_graph(load, content):
    graph = load("a.json", json.dumps(content))
    assert (graph.nodes, graph.path(0, 2).cost) == ([0, 1, 2], 2)
    assert not graph.path(2, 0)


@pytest.mark.parametrize(
    "content",
    [
        [["A", "B", 3]],
        {"nodes": [{"name": "A"}, {"name": "B"}], "links": [{"source": 0, "target": 1, "km": 3}]},
        {"nodes": {"A": {}, "B": {}}, "edges": [{"u": "A", "v": "B", "metadata": {"cost": 3}}]},
        {"A": {"B": {"0": {"weight": 5}, "1": {"weight": 3}}}},
        {"nodes": ["A", "B"], "edges": [{"from": "B", "to": "A", "cost": 1, "reverse_cost": 3}]},
    ],
)
def test_named_nodes_in_json(load, content):
    assert load("a.json", json.dumps(content)).path("A", "B").cost == 3


@pytest.mark.parametrize(
    "content",
    [
        {"nodes": ["edges"], "edges": ["end"]},
        {"nodes": [["edges", 1]], "edges": [["end", 1]]},
        {"a": [["links", 1]], "links": [["end", 1]]},
        {"source": ["target"], "target": ["end"]},
    ],
)
def test_nodes_may_be_called_nodes_or_links(load, content):
    assert load("a.json", json.dumps(content)).path(next(iter(content)), "end").cost == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"grid": [[0, 1], [0, 0]], "start": [0, 0]}, "'grid' holds a matrix"),
        ({"board": [[0, 1], [0, 0]]}, "'board' holds a matrix"),
        ({"V": [0, 1, 2], "E": [[0, 1], [1, 2]]}, "'E' holds a matrix.*call it 'edges'"),
        ({"graph": {"A": {"B": 1}}}, "'graph' holds the graph"),
        ({"nodes": [0, 1], "roads": [[0, 1]]}, "no list of pairs called"),
        ({"nodes": ["A", "B"], "edges": ["A-B"]}, "no list of pairs called"),
        ({"edges": [[0, 1]], "links": [[1, 2]]}, "both 'edges', 'links'"),
        ({"nodes": [1, 1.0], "edges": []}, "nodes 0 and 1 are both 1.0"),
        ({"edges": [{"here": 0, "there": 1}]}, "source= and target=; edge 0 has 'here'"),
        ({"edges": [[0, 1, -1]]}, "from 0 to 1, -1, is not a number of 0 or more"),
    ],
)
def test_json_that_is_no_plain_graph_is_refused(load, content, message):
    with pytest.raises(FormatError, match=message):
        load("a.json", json.dumps(content))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"edges": [[0, 1, 5], [1, 2]]}, r"no 'weight' counts as 1 \(1 edge, the first from 1"),
        ({"nodes": ["a"], "edges": [["a", "b"]]}, "1 node that the list of nodes lacks"),
        ({"edges": [[0, 1]], "weights": [5]}, "'weights' is left out"),
        ({"edges": [[0, 1]], "weights": {"0-1": 5}}, "'weights' is left out"),
        ({"edges": [[0, 1]], "undirected": True}, "'undirected' is left out"),
        ({"nodes": [{"id": 0, "blocked": True}], "edges": []}, "1 node marked as closed"),
    ],
)
def test_what_json_leaves_in_doubt_is_warned_of(load, content, message):
    with pytest.warns(lw.LeastwayWarning, match=message):
        load("a.json", json.dumps(content))


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ('{"1": ["1.0"], "1.0": ["2"]}', ["1", "1.0", "2"]),
        ('{"nodes": [1, "1", "1.0"], "edges": [[1, "1"], ["1", "1.0"]]}', [1, "1", "1.0"]),
        ("1 1.0 {}\n1.0 2 {}\n", ["1", "1.0", "2"]),
    ],
)
def test_labels_that_a_file_keeps_apart_stay_apart(load, text, nodes):
    assert load("a.txt", text).path(nodes[0], nodes[-1]).nodes == nodes


@pytest.mark.parametrize(
    "text",
    [
        ",{0},{1},{2}\n{0},0,2,9\n{1},0,0,3\n{2},1,0,0\n",
        "from/to;{0};{1};{2}\n{0};0;2;9\n{1};;0;3\n{2};1;-;0\n",
        "Distances\n,{2},{1},{0}\n{0},9,2,0\n{1},3,0,inf\n{2},0,NA,1\n",
    ],
)
@pytest.mark.parametrize("labels", [("A", "B", "C"), (0, 1, 2), (1, 2, 3), (10, 20, 5)])
def test_the_same_labels_down_and_across_give_a_graph(load, text, labels):
    graph, (a, b, c) = load("a.csv", text.format(*labels)), labels
    assert graph.nodes == list(labels)
    assert (graph.path(a, c).cost, graph.path(b, a).cost) == (5, 4)
    assert list(graph.path(a, c).edges) in ([0, 2], [1, 2])
    assert load("a.csv", text.format(*labels), weight=None).path(a, c).cost == 1


def test_a_large_adjacency_matrix_is_read_back(load):
    oracle = nx.relabel_nodes(nx.path_graph(300), "n{}".format)
    graph = load("a.csv", nx.to_pandas_adjacency(oracle).to_csv())
    assert graph.path("n299", "n0").cost == 299


def test_a_square_of_costs_that_pandas_numbered_is_a_grid(load):
    costs = [[1, 2, 3], [2, 1, 2], [3, 2, 1]]
    assert load("a.csv", pd.DataFrame(costs).to_csv())[:, :].tolist() == costs
    with pytest.warns(lw.LeastwayWarning, match="every cost is 0 or 1"):
        assert load("a.csv", pd.DataFrame(1 - np.eye(3)).to_csv(), values="costs").shape == (3, 3)


@pytest.mark.parametrize(
    ("rows", "kind"),
    [([[0, 1, 0], [1, 0, 1], [0, 1, 0]], lw.Graph), ([[0, 1, 0], [0, 0, 0], [0, 1, 0]], lw.Grid)],
)
def test_a_numbered_square_of_zeros_and_ones_could_be_either(load, rows, kind):
    text = pd.DataFrame(rows).to_csv()
    with pytest.warns(lw.LeastwayWarning, match="could be a grid or a graph's adjacency matrix"):
        assert isinstance(load("a.csv", text), kind)
    assert load("a.csv", text, format="matrix").shape == (3, 3)
    assert load("a.csv", text, format="adjacency-matrix").nodes == [0, 1, 2]


def test_a_numbered_maze_with_a_goal_is_a_grid(load, drawn):
    text = pd.DataFrame([[0, 0, 9], [1, 0, 1], [0, 0, 0]]).to_csv()
    with pytest.warns(lw.LeastwayWarning, match="read as a grid"):
        assert drawn(load("a.csv", text)) == ".../#.#/..."


def test_a_mask_with_named_rows_and_columns_is_a_grid(load, drawn):
    mask = pd.DataFrame(np.eye(2, 3, dtype=bool), ["r0", "r1"], ["c0", "c1", "c2"])
    assert drawn(load("a.csv", mask.to_csv())) == "#../.#."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",A,B,sum/A,0,1,1/B,2,0,2", "2 x 3; give 'sum' both a row and a column"),
        ("city,A,B/A,0,1/B,1,0/C,4,2", "3 x 2; give 'C' both a row and a column"),
        ("city,Ash,Bay,Cove/Ash,0,1,2/Bay,1,0,3/cove,1,2,0", "'cove' has no column"),
        ("city,A,B,note/A,0,1,old/B,1,0,new", "line 2: 'old' in column 'note' is not a number"),
        (",New.York,Rome/New York,0,5/Rome,5,0", "'New York' has no column"),
        ("A,B,C,name/0,1,4,A/1,0,2,B/4,2,0,C", "labels of its rows in the first column"),
        (",name,A,B,C/0,A,0,1,4/1,B,1,0,2/2,C,4,2,0", "labels of its rows in the first column"),
        ("Ash,Bay,Cove/0,1,2/1,0,3/1,2,0", "format='adjacency-matrix'"),
    ],
)
def test_a_slip_in_an_adjacency_matrix_is_named(load, text, message):
    with pytest.raises(FormatError, match=message):
        load("a.csv", text.replace("/", "\n"))


def test_an_adjacency_matrix_with_no_index_is_named_by_format(load):
    assert load("a.txt", "0 4\n0 0\n", format="adjacency-matrix").path(0, 1).cost == 4
    assert load("a.txt", "A B\n0 4\n0 0\n", format="adjacency-matrix").path("A", "B").cost == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",A,B,C\nA,0,1,2\nB,,0,3\nC,,,0\n", "one half of the table is empty"),
        (",A,B,C\nA,0,0,2\nB,inf,0,3\nC,1,1,0\n", r"0 is taken for no edge \(1 cell\)"),
    ],
)
def test_cells_of_an_adjacency_matrix_that_may_be_edges_are_warned_of(load, text, message):
    with pytest.warns(lw.LeastwayWarning, match=message):
        load("a.csv", text)
