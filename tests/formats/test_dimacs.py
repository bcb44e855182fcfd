import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from leastway.errors import FormatError
from leastway.formats.graphs import dimacs
from leastway.formats.source import Source

ARCS = "c a comment\np sp 4 3\na 1 2 9\na 1 2 5\nc another\na 2 3 0\n"
PLACES = "p aux sp co 4\nv 2 10 0\nv 1 0 0\nv 4 -50 -50\nv 3 20 0\n"


@pytest.mark.parametrize(
    "text",
    [
        ARCS,
        ARCS.replace("\n", " \r\n\r\n"),
        ARCS.replace("\n", "\r"),
        "\ufeff" + ARCS.replace(" ", "\t").rstrip(),
        ARCS.upper(),
        ARCS.replace(" 5", " 5.0"),
    ],
)
@pytest.mark.parametrize("name", ["a.gr", "a.gr.gz"])
def test_arcs_are_directed_and_the_cheapest_parallel_one_counts(load, name, text):
    graph = load(name, text)
    assert list(graph.nodes) == [1, 2, 3, 4]
    path = graph.path(1, 3)
    assert (path.cost, list(path.edges)) == (5, [1, 2])
    assert not graph.path(3, 1)


def test_a_file_without_a_header_has_the_nodes_that_it_mentions(load):
    graph = load("a.gr", "a 0 5000000000 2\na 5000000000 7 0.5\n", directed=False)
    assert list(graph.nodes) == [0, 7, 5000000000]
    assert graph.path(7, 0).cost == 2.5


@pytest.mark.parametrize("name", ["a.co", "a.co.gz"])
def test_coordinates_are_found_beside_the_arcs(write, name):
    for path in write("a.gr.gz", ARCS), write(name, PLACES):
        assert [lw.load(path).nearest_node(p) for p in ((9, 1), (1, 1), (-40, -40))] == [2, 1, 4]


def test_coordinates_elsewhere_are_named_and_may_be_microdegrees(load, write):
    places = write("d.co", "v 1 -73000000 41000000\nv 2 -74000000 41000000\n")
    graph = load("t.gr", "a 1 2 3\n", positions=places, geographic=True)
    assert graph.nearest_node((-73.9, 41)) == 2


def test_incomplete_coordinates_can_be_left_out(load, write):
    write("a.co", "v 1 0 0\n")
    with pytest.raises(FormatError, match=r"a\.co: .*node 2; give positions=None"):
        load("a.gr", ARCS)
    assert load("a.gr", ARCS, positions=None).path(1, 3).cost == 5


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("a 2 3 -1", "line 6: the weight is -1"),
        ("a 2 5 1", "line 6: the arc from 2 to 5 leaves the nodes 1 to 4"),
        ("a 2 3", "line 6: expected 'a TAIL HEAD WEIGHT', not 'a 2 3'"),
        ("a 2 3 1 1", "line 6: expected"),
        ("a 2.5 3 1", "line 6: expected"),
        ("e 2 3 1", "line 6: expected"),
        ("", "line 2: 3 lines are declared, but 2 follow"),
    ],
)
def test_a_bad_arc_names_its_line(load, last, message):
    with pytest.raises(FormatError, match=message):
        load("a.gr", ARCS.replace("a 2 3 0", last))


NUMBERS = st.integers(-(10**18) + 1, 10**18 - 1) | st.integers(0, 99)
RECORDS = st.builds("a {}  {}\t{}".format, NUMBERS, NUMBERS, NUMBERS)
CLEAN_LINES = RECORDS | st.sampled_from(["", " ", "c 1 2 3", "a 0 0 0 "])
ODD_LINES = st.text("a c-.19\t", max_size=9) | st.just("a 1 2 " + "9" * 19)


@given(st.lists(CLEAN_LINES), st.none() | ODD_LINES, st.integers(1, 60))
def test_the_compiled_scan_agrees_with_parsing_by_line(tmp_path_factory, lines, odd, block):
    path = tmp_path_factory.getbasetemp() / "scanned.gr"
    path.write_text("\n".join(["c", *lines]))
    records = dimacs._Records(Source(path), "p sp NODES ARCS", "a TAIL HEAD WEIGHT")
    records.data += (odd or "").encode() + b"\n"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dimacs, "BLOCK", block)
        scanned = records._scan()
    assert scanned is not None or odd is not None
    if scanned is not None:
        for fast, slow in zip(scanned, records._parse(), strict=True):
            assert fast.astype(slow.dtype).tolist() == slow.tolist()


def test_a_node_with_two_places_is_refused(load, write):
    write("a.co", "v 1 0 0\nv 2 5 5\nv 2 5 5\nv 1 9 9\n")
    with pytest.raises(FormatError, match=r"a\.co, line 4: the node 1 already has other"):
        load("a.gr", "a 1 2 3\n")
