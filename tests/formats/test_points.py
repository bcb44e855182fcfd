import pytest

from leastway.errors import FormatError, TooLargeError
from leastway.formats.agents import read_agents
from leastway.formats.points import read_points
from leastway.formats.slope_costs import read_slope_costs

NAMES = ["Depot", "Shop 2"]


@pytest.mark.parametrize(
    ("text", "options", "kind", "names"),
    [
        ("1,2\n3,4\n", {}, "cells", None),
        ("1 2\r\n\r\n3.0 4\r\n", {}, "cells", None),
        ("Depot,1,2\nShop 2,3,4\n", {}, "cells", NAMES),
        ("1,2,Depot\n3,4,Shop 2\n", {}, "cells", NAMES),
        ("Stops\n\nCol;Name;ROW;\n2;Depot;1;\n4;Shop 2;3;\n", {}, "cells", NAMES),
        ("row,col\n1,2\n3,4\n", {"world": True}, "cells", None),
        ("1,2\n3,4\n", {"world": True}, "world", None),
        ("y,x,note\n2,1,a\n4,3,b\n", {}, "world", None),
        ("id,lat,lon\nDepot,2,1\nShop 2,4,3\n", {"nodes": [5]}, "world", NAMES),
    ],
)
def test_points_with_or_without_header_and_names(write, text, options, kind, names):
    points = read_points(write("p.csv", text), **options)
    assert (points.kind, points.values, points.names) == (kind, [(1, 2), (3, 4)], names)
    assert type(points.values[0][0]) is (int if kind == "cells" else float)


def test_voxels_have_three_coordinates(write):
    for text in ("z,y,x\n3,2,1\n", "1,2,3\n", "Depot,1,2,3\n"):
        assert read_points(write("p.csv", text), ndim=3).values == [(1, 2, 3)]


@pytest.mark.parametrize(
    ("text", "nodes", "names"),
    [
        ("0\n7\n", [0, 7], None),
        ("0\n7\n", ["0", "7"], None),
        ("New York\nLos Angeles\n", ["New York", "Los Angeles"], None),
        ("Node\nNew York\nLos Angeles\n", ["New York", "Los Angeles"], None),
        ("node\nname\n", ["node", "name"], None),
        ("Depot,0\nShop 2,7\n", [0, 7], NAMES),
        ("id,name\n0,Depot\n7,Shop 2\n", [0, 7], NAMES),
        ("name,x,y,node\nDepot,1,1,0\nShop 2,2,2,7\n", [0, 7], NAMES),
    ],
)
def test_nodes_come_as_the_graphs_own_labels(write, text, nodes, names):
    points = read_points(write("p.csv", text), nodes=nodes)
    assert (points.kind, points.values, points.names) == ("nodes", nodes, names)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("1,2\n\n3,4.5\n", {}, r"line 3: \(3.0, 4.5\) is not a cell"),
        ("x,y\n1,nan\n", {}, "line 2: .* not a finite point"),
        ("down,across\n1,2\n", {}, "line 1: 'down' .*a header should say row, col"),
        ("a,1,2\nTotal,1,2\n", {}, "line 2: remove this row of totals"),
        ("1,2,3,4\n", {}, "add a header that calls them row and col"),
        ("1,2,3\n", {}, "add a header that calls them row and col"),
        ("1\n8\n", {"nodes": [1]}, "line 2: the graph has no node '8'"),
        ("1,2\n", {"nodes": [1, 2]}, "add a header that calls them node, or x and y"),
    ],
)
def test_bad_points_name_their_line(write, text, options, message):
    with pytest.raises(FormatError, match=message):
        read_points(write("p.csv", text), **options)


@pytest.mark.parametrize("reader", [read_points, read_agents, read_slope_costs])
def test_a_table_of_too_many_columns_is_refused(write, reader):
    with pytest.raises(
        TooLargeError, match=r"a\.csv: 100,001 columns is over the limit of 100,000"
    ):
        reader(write("a.csv", "a," * 100_000 + "b\n1,2\n"))
