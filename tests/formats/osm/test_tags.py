"""What each profile makes of the tags of one way, or of a barrier on it."""

import math

import pytest

import leastway as lw
from leastway.errors import FormatError, InputError, InputTypeError

ELSEWHERE = "88 89"  # so that a closed way leaves a graph


@pytest.fixture
def speeds_on(roads):
    """The speeds in km/h along a way and against it, with 0 where there is no path."""

    def speeds_on(tags, profile="drive", **options):
        graph = roads(f"11 12 13 | {tags}", ELSEWHERE, profile=profile, **options)
        if 11 not in graph.nodes:
            return 0, 0
        paths = graph.path(11, 13), graph.path(13, 11)
        return tuple(round(3.6 * p.total("length") / p.cost, 1) if p else 0 for p in paths)

    return speeds_on


# For driving, cycling and walking: > along the way, < against it, = both, x neither.
@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("highway=residential", "==="),
        ("highway=motorway", ">xx"),
        ("highway=motorway oneway=no", "=xx"),
        ("highway=motorway bicycle=yes", ">>x"),
        ("highway=motorway_link", "=xx"),
        ("highway=trunk motorroad=yes", "=xx"),
        ("highway=trunk motorroad=yes access=yes foot=yes", "=x="),
        ("highway=footway", "xx="),
        ("highway=footway access=yes", "xx="),
        ("highway=footway bicycle=designated", "x=="),
        ("highway=footway motor_vehicle=yes", "xx="),
        ("highway=cycleway", "x=x"),
        ("highway=track", "x=="),
        ("highway=track motor_vehicle=yes", "==="),
        ("highway=path sac_scale=mountain_hiking", "xx="),
        ("highway=construction construction=primary access=yes foot=yes", "xxx"),
        ("highway=proposed", "xxx"),
        ("construction=yes", "xxx"),
        ("highway=primary construction=primary", "xxx"),
        ("railway=platform", "xx="),
        ("railway=rail", "xxx"),
        ("construction=minor", "==="),
        ("highway=service service=emergency_access", "x=="),
        ("access=private", "xxx"),
        ("access=destination", "==="),
        ("access=no foot=yes", "xx="),
        ("access=no vehicle=yes", "==x"),
        ("vehicle=no bicycle=yes", "x=="),
        ("access=yes motor_vehicle=no", "x=="),
        ("motor_vehicle=no motorcar=yes", "==="),
        ("motor_vehicle=yes motorcar=no", "x=="),
        ("motor_vehicle=agricultural;forestry", "x=="),
        ("motor_vehicle=delivery; destination", "==="),
        ("access=no motorcar=unknown", "xxx"),
        ("hgv=no psv=no", "==="),
        ("bicycle=use_sidepath", "=x="),
        ("motor_vehicle:backward=no", ">=="),
        ("vehicle:forward=no bicycle=yes", "<=="),
        ("access=no access:forward=yes", ">>>"),
        ("oneway=yes", ">>="),
        ("oneway=true", ">>="),
        ("oneway=-1", "<<="),
        ("oneway=reversible", "xx="),
        ("oneway=alternating", "==="),
        ("oneway=yes bicycle=yes motorcar=yes", ">>="),
        ("junction=roundabout", ">>="),
        ("junction=roundabout oneway=no", "==="),
        ("oneway:motor_vehicle=yes", ">=="),
        ("oneway=yes oneway:bicycle=no", ">=="),
        ("oneway:bicycle=-1", "=<="),
        ("oneway=yes oneway:bus=no", ">>="),
        ("oneway=yes cycleway=opposite", ">=="),
        ("oneway=-1 cycleway:right=opposite_lane", "<=="),
        ("oneway=yes cycleway=opposite oneway:bicycle=yes", ">>="),
        ("oneway=yes cycleway:left=lane", ">>="),
        ("oneway=yes cycleway:left=lane cycleway:left:oneway=-1", ">=="),
        ("oneway=yes cycleway:left=separate cycleway:left:oneway=no", ">>="),
        ("oneway=yes bicycle:backward=yes", ">=="),
        ("oneway:foot=yes", "==>"),
        ("highway=steps conveying=backward", "xx<"),
        ("highway=pedestrian area=yes", "xx="),
        ("route=ferry", "==="),
        ("route=ferry foot=yes", "x=="),
        ("route=ferry foot=yes motorcar=yes bicycle=no", "=x="),
        ("route=ferry ferry=primary foot=yes", "==="),
        ("route=bus", "xxx"),
    ],
)
def test_who_may_go_which_way(speeds_on, tags, expected):
    speeds = (speeds_on(tags, profile) for profile in ("drive", "bike", "walk"))
    assert "".join("x><="[bool(along) + 2 * bool(back)] for along, back in speeds) == expected


@pytest.mark.parametrize(
    ("tags", "profile", "expected"),
    [
        ("", "drive", (25, 25)),
        ("maxspeed=50", "drive", (40, 40)),
        ("maxspeed=50 km/h", "drive", (40, 40)),
        ("maxspeed=30 mph", "drive", (38.6, 38.6)),
        ("maxspeed=10 knots", "drive", (14.8, 14.8)),
        ("maxspeed=50;30", "drive", (24, 24)),
        ("maxspeed=RO:urban", "drive", (40, 40)),
        ("maxspeed=DE:rural", "drive", (80, 80)),
        ("maxspeed=DE:zone:30", "drive", (24, 24)),
        ("maxspeed:type=GB:zone20", "drive", (25.7, 25.7)),
        ("maxspeed=walk", "drive", (5.6, 5.6)),
        ("maxspeed=none highway=motorway", "drive", (100, 0)),
        ("maxspeed=50 highway=service", "drive", (15, 15)),
        ("maxspeed=0", "drive", (25, 25)),
        ("maxspeed=50 maxspeed:backward=30 maxspeed:hgv=10", "drive", (40, 24)),
        ("maxspeed=100 surface=gravel", "drive", (40, 40)),
        ("maxspeed=50", "bike", (16, 16)),
        ("maxspeed=10", "bike", (10, 10)),
        ("highway=footway bicycle=dismount", "bike", (5, 5)),
        ("maxspeed=3", "walk", (5, 5)),
    ],
)
def test_speeds_follow_the_class_and_the_limit(speeds_on, tags, profile, expected):
    assert speeds_on(tags, profile) == expected


@pytest.mark.parametrize(
    ("tags", "speeds", "expected"),
    [
        ("", {"residential": 70}, 70),
        ("maxspeed=50", {"residential": 70}, 50),
        ("maxspeed=50", {"residential": 10}, 10),
        ("highway=primary", {"primary": 0}, 0),
        ("highway=primary", {"motorway": 9}, 60),
        ("highway=track", {"track": 9}, 9),
        ("highway=raceway", {"raceway": 200}, 200),
        ("highway=track access=private", {"track": 9}, 0),
        ("route=ferry duration=5", {"ferry": 0}, 0),
    ],
)
def test_a_users_speeds_override_the_profile(speeds_on, tags, speeds, expected):
    assert speeds_on(tags, speeds=speeds) == (expected, expected)


@pytest.mark.parametrize("speed", [-1, math.nan, math.inf, 1e-300, "30", None, True])
def test_a_speed_that_is_nonsense_is_refused(roads, speed):
    with pytest.raises((InputError, InputTypeError), match=r"speeds\['primary'\]"):
        roads("11 12", speeds={"primary": speed})


def test_other_bad_options_are_named(roads):
    with pytest.raises(InputTypeError, match="speeds must map highway values"):
        roads("11 12", speeds=30)
    with pytest.raises(InputTypeError, match="highway values, not 3"):
        roads("11 12", speeds={3: 30})
    with pytest.raises(InputError, match="profile must be one of 'drive', 'bike', 'walk'"):
        roads("11 12", profile="car")
    with pytest.raises(InputError, match="weight must be one of 'time', 'length'"):
        roads("11 12", weight="way")
    with pytest.warns(lw.LeastwayWarning, match="'residental', which no way.* 'residential'"):
        roads("11 12", speeds={"residental": 30})
    with pytest.raises(FormatError, match="no way is open to the profile 'drive'"):
        roads("11 12", speeds={"residential": 0})


def test_a_square_that_is_a_relation_is_counted_for_those_who_could_use_it(roads, counts):
    square = ["outer=w9 | type=multipolygon highway=pedestrian"]
    assert counts(roads("11 12", relations=square)) == {}
    walking = roads("11 12", relations=square, profile="walk")
    assert counts(walking) == {"multipolygon areas left out": 1}


@pytest.mark.parametrize("duration", ["90", "1:30", "01:30:00", "PT1H30M"])
def test_a_ferrys_duration_is_shared_out_by_length(roads, duration):
    graph = roads(f"11 12 14 | route=ferry duration={duration}", "12 22")
    assert graph.path(14, 11).cost == pytest.approx(5400)
    assert graph.path(11, 12).cost == pytest.approx(1800)
    assert graph.edge_data["highway"][0] == "ferry"


def test_part_of_a_ferry_does_not_take_the_whole_duration(speeds_on, roads):
    path = roads("11 12 13 | route=ferry duration=90", missing=[13]).path(11, 12)
    assert 3.6 * path.total("length") / path.cost == pytest.approx(15)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("barrier=bollard", "x=="),
        ("barrier=bollard motor_vehicle=yes", "==="),
        ("barrier=something_new", "x=="),
        ("barrier=gate", "==="),
        ("barrier=gate access=private", "xxx"),
        ("barrier=gate access=no foot=yes", "xx="),
        ("barrier=gate locked=yes bicycle=yes", "x=x"),
        ("barrier=toll_booth", "==="),
        ("barrier=stile", "xx="),
        ("barrier=fence", "xxx"),
        ("highway=crossing bicycle=no", "==="),
        ("railway=level_crossing foot=no", "==="),
        ("entrance=yes access=private", "xxx"),
        ("entrance=yes access=permissive", "==="),
        ("highway=elevator bicycle=no", "=x="),
        ("barrier=gate motor_vehicle=hgv", "x=="),
    ],
)
def test_a_barrier_cuts_the_way_but_is_reached_from_both_sides(roads, tags, expected):
    for profile, sign in zip(("drive", "bike", "walk"), expected, strict=True):
        graph = roads("11 12 13 14 15", nodes={13: tags}, profile=profile)
        assert bool(graph.path(11, 15)) == bool(graph.path(15, 11)) == (sign == "=")
        if sign == "x":
            assert all(graph.path(end, 13) and graph.path(13, end) for end in (11, 15))


@pytest.mark.parametrize(
    ("tags", "note"),
    [
        ("maxspeed=fast", "unreadable maxspeed left out"),
        ("maxspeed:conditional=30 @ wet", "conditional maxspeed left out"),
        ("motor_vehicle:conditional=no @ (Su)", "conditional access left out"),
        ("access=no access:conditional=yes @ (Su)", "conditional access left out"),
        ("oneway:conditional=yes @ (Su)", "conditional access left out"),
        ("access=maybe", "unreadable access tags left out"),
        ("oneway=sometimes", "unreadable oneway tags left out"),
        ("construction=residential", "ways tagged as out of use left out"),
        ("oneway=reversible", "reversible ways left out"),
        ("route=ferry duration=long", "unreadable durations left out"),
        ("access=destination", "ways for local traffic taken as open"),
        ("highway=service area=yes", "areas followed along their outline"),
        ("hgv:conditional=no @ (Su) maxspeed:hgv:conditional=9 @ (Su) maxspeed=signals", None),
    ],
)
def test_what_is_left_out_is_counted(roads, counts, tags, note):
    graph = roads(f"11 12 | {tags}", f"12 13 | {tags}", ELSEWHERE)
    assert counts(graph) == ({note: 2} if note else {})
