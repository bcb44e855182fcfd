"""Turn restrictions."""

from itertools import product

import pytest

from leastway.errors import TooLargeError

# Four arms round the node 22: from the south, and to the west, north and east.
CROSS = ("21 22", "22 12", "22 23", "22 32")
LEFT = "from=w1 via=n22 to=w2 | "
# A dual carriageway, north by 21 22 23 and south by 43 42 41, with two ways between 22 and 42.
DUAL = ("21 22", "22 23", "22 32", "42 32", "43 42", "42 41", "32 33")


def detours(graph, starts, goals):
    """The pairs that have no path without turning round."""
    paths = {pair: graph.path(*pair) for pair in product(starts, goals)}
    return {pair for pair, p in paths.items() if not p or len(set(p.nodes)) < len(p.nodes)}


@pytest.mark.parametrize(
    ("tags", "bound"),
    [
        ("restriction=no_left_turn", "drive bike"),
        ("restriction=no_left_turn except=psv; bicycle", "drive"),
        ("restriction=no_left_turn except=motorcar", "bike"),
        ("restriction=no_left_turn except=bus", "drive bike"),
        ("restriction=no_left_turn restriction:bicycle=none", "drive"),
        ("restriction=no_left_turn hour_on=7 hour_off=9", "drive bike"),
        ("restriction:motor_vehicle=no_left_turn", "drive"),
        ("restriction:bicycle=no_left_turn", "bike"),
        ("restriction:bicycle=give_way", ""),
        ("restriction:foot=no_left_turn", "walk"),
        ("restriction:hgv=no_left_turn", ""),
        ("type=restriction:hgv restriction=no_left_turn", ""),
        ("type=restriction:motorcar restriction=no_left_turn", "drive"),
        ("type=route restriction=no_left_turn", ""),
    ],
)
def test_whom_a_restriction_binds(roads, counts, tags, bound):
    ends = [21, 12, 23, 32]
    for profile in ("drive", "bike", "walk"):
        graph = roads(*CROSS, relations=[LEFT + tags], profile=profile)
        assert detours(graph, ends, ends) == ({(21, 12)} if profile in bound else set())
        assert counts(graph) == ({"restrictions": 1} if profile in bound else {})


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        (LEFT + "restriction=only_left_turn", {(21, 23), (21, 32)}),
        ("from=w1 from=w3 via=n22 to=w2 | restriction=no_entry", {(21, 12), (23, 12)}),
        ("from=w1 via=n22 to=w2 to=w4 | restriction=no_exit", {(21, 12), (21, 32)}),
    ],
)
def test_a_restriction_may_forbid_several_turns(roads, relation, expected):
    ends = [21, 12, 23, 32]
    assert detours(roads(*CROSS, relations=[relation]), ends, ends) == expected


def test_a_u_turn_on_one_way_leaves_the_way_open(roads):
    ways = ("21 22", "22 23 24", "22 12", "23 33 | oneway=yes")
    left = "from=w1 via=n22 to=w3 | restriction=no_left_turn"
    assert roads(*ways, relations=[left]).path(21, 12).nodes == [21, 22, 23, 22, 12]
    graph = roads(*ways, relations=[left, "from=w2 via=n23 to=w2 | restriction=no_u_turn"])
    assert graph.path(21, 12).nodes == [21, 22, 23, 24, 23, 22, 12]


def test_the_kind_of_turn_tells_which_part_of_an_unsplit_way_is_meant(roads):
    ends = [21, 23, 12]
    graph = roads("21 22 23", "22 12", relations=[LEFT + "restriction=no_left_turn"])
    assert detours(graph, ends, ends) == {(21, 12)}
    graph = roads("12 22", "21 22 23", relations=[LEFT + "restriction=only_right_turn"])
    assert detours(graph, ends, ends) == {(12, 23)}


def test_a_restriction_onto_a_loop_leaves_its_other_end_open(roads):
    graph = roads(
        "21 22", "22 12 13 33 32 22", "12 2", relations=[LEFT + "restriction=no_left_turn"]
    )
    assert graph.path(21, 2).total("length") > 700
    assert graph.path(2, 21).total("length") < 400


@pytest.mark.parametrize("vias", ["via=w3 via=w4", "via=w4 via=w3"])
def test_via_ways_bind_only_those_who_take_them_all(roads, vias):
    ends = [21, 23, 33, 41, 43]
    graph = roads(*DUAL, relations=[f"from=w1 {vias} to=w6 | restriction=no_u_turn"])
    assert detours(graph, ends, ends) == {(21, 41)}
    graph = roads(*DUAL, relations=[f"from=w1 {vias} to=w6 | restriction=only_u_turn"])
    assert detours(graph, ends, ends) == {(21, 23), (21, 33), (21, 43)}


@pytest.mark.parametrize(("to", "missing"), [("w99", []), ("w2", [12])])
def test_the_only_turn_may_lead_off_the_map(roads, to, missing):
    relation = f"from=w1 via=n22 to={to} | restriction=only_left_turn"
    graph = roads(*CROSS, relations=[relation], missing=missing)
    assert graph.path(21, 22) and graph.path(23, 21)
    assert not graph.path(21, 23)


@pytest.mark.parametrize("tags", ["access=no", "oneway=-1", "highway=construction"])
def test_the_only_turn_onto_a_closed_way_is_obeyed_and_counted(roads, counts, tags):
    graph = roads(
        "21 22", f"22 12 | {tags}", "22 23", relations=[LEFT + "restriction=only_left_turn"]
    )
    assert graph.path(23, 21) and not graph.path(21, 23)
    assert counts(graph) == {"restrictions that leave no way on": 1}


@pytest.mark.parametrize(
    ("relation", "note"),
    [
        (LEFT + "restriction:conditional=no_left_turn @ (Mo)", "conditional"),
        (LEFT + "restriction=no_left_turn_on_red", "conditional"),
        (LEFT + "restriction=left", "broken"),
        (LEFT + "note=none", "broken"),
        ("from=w1 via=n22 | restriction=only_left_turn", "broken"),
        ("from=w1 to=w2 | restriction=no_left_turn", "broken"),
        ("from=w1 via=n23 to=w2 | restriction=only_left_turn", "broken"),
        ("from=w1 via=n21 to=w2 | restriction=only_left_turn", "broken"),
        ("from=n21 via=n22 to=w2 | restriction=no_left_turn", "broken"),
        ("from=w1 via=n22 via=w3 to=w2 | restriction=no_left_turn", "broken"),
        ("from=w1 via=w3 to=w2 | restriction=only_left_turn", "broken"),
        ("from=w99 via=n22 to=w2 | restriction=no_left_turn", "edge"),
        ("from=w1 via=n22 to=w99 | restriction=no_left_turn", "edge"),
        ("from=w1 via=w99 to=w2 | restriction=no_left_turn", "edge"),
    ],
)
def test_a_restriction_that_cannot_be_used_is_counted(roads, counts, relation, note):
    graph = roads(*CROSS, relations=[relation])
    assert not detours(graph, [21], [12, 23, 32])
    [(name, count)] = counts(graph).items()
    assert note in name and count == 1


def test_a_barrier_may_have_a_hundred_edges_each_way(roads):
    spokes = [f"1 {end}" for end in range(2, 103)]
    graph = roads(*spokes[:100], nodes={1: "barrier=wall"})
    assert graph.path(2, 1) and not graph.path(2, 3)
    with pytest.raises(TooLargeError, match=r"a\.osm: 101 edges meet at the node 1,"):
        roads(*spokes, nodes={1: "barrier=wall"})


def test_via_ways_past_the_limit_are_refused(roads):
    via = " ".join(map(str, range(2, 504)))  # the last way makes each of these a junction
    relation = "from=w1 via=w2 to=w3 | restriction=only_straight_on"
    with pytest.raises(TooLargeError, match="501 edges are on the via ways from the node 2,"):
        roads("1 2", via, "503 504", via, relations=[relation])
