"""Every row and column of an edge table that bears on the route is used, warned of or refused."""

import math

import pytest

import leastway as lw
from leastway.errors import FormatError
from leastway.formats.points import read_points

pytestmark = pytest.mark.filterwarnings("error::leastway.LeastwayWarning")

DOCKS = "from,to,cost\nDepot,# 1 Dock,1\n# 1 Dock,Yard,1\nDepot,Yard,9\n"
BOTH_WAYS = "source,target,cost,reverse_cost,km\n1,2,1,1,10\n2,3,1,4,20\n3,1,9,-1,50\n"


@pytest.mark.parametrize(
    "text",
    [
        DOCKS,
        DOCKS.replace(",", "\t"),
        DOCKS.replace("#", "%"),
        DOCKS.partition("\n")[2],
        "# docks, yards, and depots\n" + DOCKS + "# checked\n## Depot,Yard,1\n",
        "Depot # 1\n# Yard 1\nDepot Yard 9\n",
    ],
)
def test_a_row_that_begins_with_a_node_is_no_comment(load, text):
    path = load("a.csv", text).path("Depot", "Yard")
    assert (path.cost, list(path.edges)) == (2, [0, 1])


def test_labels_that_all_begin_as_comments_do_are_read(load):
    assert load("a.csv", "from,to,cost\n# 1,# 2,1\n# 2,# 3,1\n").path("# 1", "# 3").cost == 2


def test_a_row_made_into_a_comment_is_left_out_with_a_warning(load):
    with pytest.warns(lw.LeastwayWarning, match=r"line 3: .*as a comment \(2 such lines\)"):
        graph = load("a.csv", "from,to,cost\nA,B,9\n# A,B,1\n# B,A,1\n")
    assert graph.path("A", "B").cost == 9


def test_a_number_sign_begins_a_points_name(write):
    with pytest.warns(lw.LeastwayWarning, match="line 3: .*read as a row"):
        points = read_points(write("p.csv", "name,row,col\nDepot,1,2\n# 1 Dock,3,4\n"))
    assert points.names == ["Depot", "# 1 Dock"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("# towns/Ash,50.1,8/Bay,50.1,9.8/Cove,51,9/# roads/Ash,Bay,60/Bay,Cove,80", 6),
        ("# towns/Ash,50.1,8/# roads/Ash,Bay,60/Bay,Cove,80", 4),
        ("Ash,50,8/Bay,50,9/Cove,51,9//Ash,Bay,60/Bay,Cove,80", 5),
        ("Ash,50.1,8/Bay,50.2,9/Cove,51,9/Ash,Bay,60/Bay,Cove,80", 4),
        ("from,to,km/Ash,Bay,60/Bay,Cove,80/,,/Ash,50,8/Bay,50,9/Cove,51,9", 5),
        ("# nodes/1,50.1,8/2,50.2,9/3,51,9/# edges/1,2,60/2,3,80", 6),
        ("name,x,y/Ash,50,8/Bay,50,9//from,to,km/Ash,Bay,60", 5),
        ("id,x,y/1,50,8/2,50,9/from,to,km,lanes/1,2,60,1", 4),
        ("name,lat,lon/Ash,50,8/Bay,50,9/# roads/Ash,Bay,60", 5),
        ("".join(f"{n},{n}.5,8/" for n in range(300)) + "# edges/1,2,60", 302),
        ("from,to/A,B/B,C//town,county/A,Kent/B,Kent/C,Essex", 5),
        ("from,to/A,B//town,height/A,10/B,20", 4),
        ("from,to/A,B/from,to/B,C", 3),
        ("from,to/A,B//source,target/B,C", 4),
        ("from,to,km/A,B,1/name,x,y/A,1,2", 3),
        ("A,B,1/from,to,km/B,C,1", 2),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_second_table_is_refused_by_its_line(load, text, line):
    with pytest.raises(FormatError, match=f"line {line}: .*(second|header)"):
        load("a.csv", text.replace("/", "\n"))


@pytest.mark.parametrize(
    "text",
    [
        "# north\nA,B,1\nB,C,1\n\n# south\nC,D,1\nD,E,1\n",
        "A,1,1\nA,2,5\n\n1,B,1\n2,B,5\n\nB,D,1\nD,E,1\n",
    ],
)
def test_groups_of_edges_are_one_table(load, text):
    assert load("a.csv", text).path("A", "E").cost == 4


def test_points_have_no_decimal_option_so_a_doubt_is_a_warning(write):
    assert read_points(write("p.tsv", "x\ty\n42.507\t2\n")).values == [(42.507, 2)]
    with pytest.warns(lw.LeastwayWarning, match="two ways.*write it without grouping"):
        read_points(write("p.tsv", "x\ty\n1.200\t950\n"))


def test_points_above_a_header_are_not_dropped(write):
    with pytest.raises(FormatError, match="line 2: this header stands below data, on line 1"):
        read_points(write("p.csv", "gate,1,2\nname,row,col\nvault,3,4\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A;B;1\nB,C,1\nC,D,1\n", "line 1: 'A;B;1' is left out as a title"),
        ("0,A,B,5\n1,B,C,6\n2,C,A,6\n", "column 2 is left out, though it names nodes"),
        ("from,to,,note\nA,B,5,slow\n", "column 2 has numbers but no name"),
        ("from,to\n1,2\n1.0,3\n", "line 3: '1' and '1.0' are read as one node"),
        ("from,to,cost\nA,B,1.200\nB,C,950\n", "line 2: '1.200' .*two ways"),
        ("from,to,cost,reverse_time\nA,B,1,2\n", "'reverse_time' is left out"),
        ("from,to,oneway\nA,B,yes\nB,C,sometimes\n", "line 3: 'oneway' is left out"),
        ("from,to,cost,return_cost\nA,B,1,2\n", "'return_cost' is left out"),
        ("from,to,km,direction\nA,B,3,0\n", "'direction' is left out"),
        ("from,to,status\nA,B,open\nB,C,Closed\n", r"line 3: 'status' may close .*\(1 edge"),
        ("A B 2\nB C\n", "line 2: an edge with no 'weight' counts as 1"),
    ],
)
def test_what_is_left_out_or_in_doubt_gets_one_warning(load, text, message):
    with pytest.warns(lw.LeastwayWarning, match=message) as caught:
        load("a.csv", text)
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        ("lanes,lanes:backward", "2,1"),
        ("speed_forward,speed_backward", "50,30"),
        ("feed,feedback", "x,"),
        ("type", "both"),
        ("type", "reverse"),
        ("colour", "#00ff00"),
    ],
)
def test_columns_that_only_describe_an_edge_change_nothing(load, names, cells):
    graph = load("a.csv", f"from,to,length,{names}\nA,B,3,{cells}\n")
    assert (graph.path("A", "B").cost, graph.path("B", "A").cost) == (3, math.inf)


def test_a_colour_is_no_weight(load):
    assert load("a.csv", "from,to,colour\nA,B,#00ff00\n").path("A", "B").cost == 1


def test_a_row_called_backward_is_not_turned_unless_others_lead_both_ways(load):
    text = "from,to,km,direction\nA,B,1,forward\nB,A,2,backward\n"
    with pytest.warns(lw.LeastwayWarning, match="line 3: 'direction' is left out"):
        assert load("a.csv", text).path("B", "A").cost == 2
    graph = load("a.csv", text + "B,C,4,<->\n")
    assert (graph.path("B", "A").cost, graph.path("C", "B").cost) == (math.inf, 4)


def test_two_columns_of_one_name_need_a_position(load):
    text = "from,to,cost,cost\nA,B,1,2\n"
    with pytest.raises(FormatError, match=r"any of 'cost \(column 2\)', 'cost \(column 3\)'"):
        load("a.csv", text)
    assert load("a.csv", text, weight=3).path("A", "B").cost == 2


@pytest.mark.parametrize("delimiter", "\t;| ")
def test_a_point_that_could_group_thousands_is_refused(load, delimiter):
    def table(*weights):
        rows = ["from,to,cost", *(f"{n},{n + 1},{weight}" for n, weight in enumerate(weights))]
        return "\n".join(rows).replace(",", delimiter)

    with pytest.raises(FormatError, match=r"line 2: '1\.200' .*two ways"):
        load("a.txt", table("1.200", "950"))
    assert load("a.txt", table("1.200", "950"), decimal=",").path(0, 2).cost == 2150
    assert load("a.txt", table("1.250", "950.000", "inf")).path(0, 2).cost == 951.25
    assert load("a.txt", table("1.250", "950", "0.5")).path(0, 2).cost == 951.25


@pytest.mark.parametrize(
    ("options", "there", "back"),
    [
        ({}, 2, 5),
        ({"weight": "cost", "directed": True}, 2, 5),
        ({"directed": False}, 2, 2),
        ({"weight": None}, 2, 1),
        ({"weight": "km"}, 30, 30),
    ],
)
def test_reverse_cost_prices_the_ways_back(load, options, there, back):
    graph = load("a.csv", BOTH_WAYS, **options)
    assert (graph.path(1, 3).cost, graph.path(3, 1).cost) == (there, back)


def test_the_way_back_along_row_i_is_numbered_n_plus_i(load):
    assert list(load("a.csv", BOTH_WAYS).path(3, 1).edges) == [4, 3]


@pytest.mark.parametrize(
    "names", ["cost,reverse_cost", "cost_s,reverse_cost_s", "COST,RCOST", "km,km_back"]
)
def test_a_negative_cost_closes_that_direction(load, names):
    graph = load("a.csv", f"source,target,{names}\n1,2,-1,3\n")
    assert (graph.path(1, 2).cost, graph.path(2, 1).cost) == (math.inf, 3)


@pytest.mark.parametrize(
    "column",
    [
        "oneway/no/yes",
        "One Way/0/1",
        "oneway//true",
        "oneway/B/F",
        "directed/False/True",
        "bidirectional/1/0",
        "Type/Undirected/Directed",
        "direction/two-way/one-way",
    ],
)
def test_a_column_may_say_which_edges_lead_both_ways(load, column):
    text = "from,to,{}\nA,B,{}\nB,C,{}\n".format(*column.split("/"))
    graph = load("a.csv", text)
    assert (graph.path("A", "C").cost, list(graph.path("B", "A").edges)) == (2, [2])
    assert not graph.path("C", "B")
    for directed in (True, False):
        with pytest.warns(lw.LeastwayWarning, match=f"overruled by directed={directed}"):
            assert bool(load("a.csv", text, directed=directed).path("C", "A")) != directed


def test_one_way_against_the_row(load):
    graph = load("a.csv", "from,to,km,oneway\nA,B,3,-1\n")
    assert (graph.path("A", "B").cost, graph.path("B", "A").cost) == (math.inf, 3)


def test_two_way_streets_with_a_row_for_each_way_gain_no_more(load):
    text = "u,v,oneway,reversed,time\n1,2,False,False,9\n2,1,False,True,4\n"
    assert load("a.csv", text).path(1, 2).cost == 9


def test_a_type_or_direction_of_another_kind_changes_nothing(load):
    graph = load("a.csv", "from,to,km,type,direction\nA,B,3,road,north\n")
    assert not graph.path("B", "A")


@pytest.mark.parametrize("column", ["closed/yes/no", "Blocked/1/0", "passable/false/"])
def test_a_column_may_close_edges(load, column):
    text = "from,to,km,{}\nA,B,1,{}\nA,B,5,{}\n".format(*column.split("/"))
    assert load("a.csv", text).path("A", "B").cost == 5


def test_towns_at_whole_coordinates_are_not_taken_for_edges_in_silence(load):
    towns, roads = "Ash,50,8\nBay,51,9\n", "Ash,Bay,60\nBay,Cove,80\n"
    for text in (f"# towns\n{towns}# roads\n{roads}", f"# roads\n{roads}# towns\n{towns}"):
        with pytest.raises(FormatError, match="line 5: a second table begins here"):
            load("a.csv", text)
    with pytest.warns(lw.LeastwayWarning, match="line 3: the second column changes here"):
        assert load("a.csv", towns + roads).path("Ash", "50").cost == 8
