"""`save` and `lw.load`. The files in version*/ pin the formats, and are never written again."""

import math
import os
import pickle
import re
import struct
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed, maze, table_sides
from leastway._describe import furnished, view_graph
from leastway._saving.container import read_file, write_file
from leastway.errors import FileError, FormatError, InputTypeError
from oracle import check_path, near
from strategies import maps, nodes_of, seeds

KEPT = Path(__file__).parent / "version1"
TRIPS = {
    "graph": ("start", ("end", 1.5), "hierarchy", 30.5),
    "two-way-graph": (2**40, 2**40 + 99, "hierarchy", 18),
    "grid": ((0, 0), (12, 12), "subgoals", 82),
    "hexgrid": ((0, 0), (12, 12), "landmarks", 67),
    "voxels": ((0, 0, 0), (2, 3, 4), "astar", 9.5),
    "raster": ((0, 0), (2, 2), "astar", 123),
}
NEWER = KEPT.with_name("version2")
PLACED_HEXES = KEPT.with_name("version3") / "hexes.lw"
FENCES = KEPT.with_name("version4") / "fences.lw"
VILLAGE = KEPT.with_name("version5") / "village.lw"
HILLS = KEPT.with_name("version6") / "hills.lw"
NEWER_TRIPS = {  # the ends, a door that cost 1 when prepared, and the costs with it shut and open
    "mixed": ((0, 0), (19, 32), (10, 16), 176, 153),
    "volume": ((0, 0, 0), (8, 2, 9), (4, 1, 4), 75, 52),
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "map.lw"


@settings(max_examples=settings().max_examples // 2)
@given(maps(), st.data(), st.booleans(), table_sides)
def test_any_map_comes_back_as_it_was(file, spec, data, prepares, table_side):
    built = indexed(spec.build(), table_side) if prepares else spec.build()
    built.save(file)
    loaded = lw.load(file)
    start, goal = data.draw(nodes_of(spec)), data.draw(nodes_of(spec))
    path, expected = loaded.path(start, goal), built.path(start, goal)
    assert (type(loaded), path, path.algorithm) == (type(built), expected, expected.algorithm)
    check_path(spec.adjacency(), path, start, goal)


@pytest.mark.parametrize("name", TRIPS)
def test_files_of_version_1_still_load(name):
    start, goal, algorithm, cost = TRIPS[name]
    loaded = lw.load(KEPT / f"{name}.lw")
    path = loaded.path(start, goal)
    assert (path.algorithm, path.cost) == (algorithm, near(cost))
    assert loaded.path(start, goal, algorithm="dijkstra").cost == near(cost)


@pytest.mark.parametrize("name", NEWER_TRIPS)
def test_files_of_version_2_still_load_and_know_what_was_raised(name):
    start, goal, door, shut, opened = NEWER_TRIPS[name]
    loaded = lw.load(NEWER / f"{name}.lw")
    for cost in (shut, opened):
        path = loaded.path(start, goal)
        assert (path.algorithm, path.cost) == ("landmarks", near(cost))
        assert loaded.path(start, goal, algorithm="dijkstra").cost == near(cost)
        loaded[door] = 1


def test_version_3_still_places_its_hexes():
    pickled = pickle.loads(PLACED_HEXES.with_suffix(".pickle").read_bytes())
    for grid in (lw.load(PLACED_HEXES), pickled):
        assert (grid.cell_at(38, 50), grid.to_world((0, 1)).tolist()) == ((1, 1), [38, 28])
        assert list(grid.path((0, 0), (0, 2))) == [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]


def test_version_4_keeps_its_blocked_steps_and_knows_which_came_after_the_index():
    pickled, field = pickle.loads(FENCES.with_suffix(".pickle").read_bytes())
    for grid in (lw.load(FENCES), pickled):
        assert grid.path_costs([(0, 0), (0, 1), (3, 3)], [(0, 1), (0, 0), (3, 4)]).tolist() == [
            5,
            1,
            4,
        ]
        grid.unblock((3, 3), (3, 4))
        assert grid.is_prepared and grid.path((3, 3), (3, 4)).cost == 1
        grid.unblock((0, 0), (0, 1))
        assert not grid.is_prepared
    assert (field.costs[0, 0], field.owner[0, 0], field.path((5, 5)).reason) == (
        -2,
        1,
        "the goal (5, 5) is avoided",
    )


def test_version_5_keeps_shapes_data_turns_and_the_order_for_new_weights():
    pickled, start, goal, path, field = pickle.loads(VILLAGE.with_suffix(".pickle").read_bytes())
    assert (path.nodes, len(path.geometry)) == ([start, 2, 3, 2, goal], 9)
    assert (round(path.cost), round(path.total("time"))) == (692, 71)
    assert (field.path(goal).nodes, round(field.path(7).cost)) == (path.nodes, 2100)
    assert field.isochrones([100])[0].area > 0
    for roads in (lw.load(VILLAGE), pickled):
        again = roads.path(start, goal)
        assert (again.algorithm, again.cost) == ("hierarchy", near(path.cost))
        assert np.allclose(again.geometry, path.geometry)
        assert roads.edge_data["name"][again.edges[-1]] == "Church Lane"
        assert view_graph(roads).notes["profile"] == "drive"
        assert roads.with_weights("time").path(start, goal).cost == near(path.total("time"))


def test_version_6_keeps_slopes_coordinates_and_every_kind_of_field():
    pickled, sparse, continuous = pickle.loads(HILLS.with_suffix(".pickle").read_bytes())
    for hills in (lw.load(HILLS), pickled):
        there, back = hills.path((0, 0), (17, 19)), hills.path((17, 19), (0, 0))
        assert (there.algorithm, round(there.cost, 6), round(back.cost, 6)) == (
            "landmarks",
            1117.936491,
            836.82039,
        )
        assert hills.path((0, 0), (9, 9)).status == "blocked"
        assert hills.field_from([(0, 0)]).to_xarray().dims == ("northing", "easting")
    mule = lw.load(HILLS.with_stem("mule"))
    assert [mule.path(*ends).cost for ends in [((0, 0), (0, 2)), ((0, 2), (0, 0))]] == [9, math.inf]
    assert (sparse.path((5, 8)).cost, sparse.owner[200, 201], sparse.costs[9, 9]) == (
        30,
        1,
        math.inf,
    )
    assert sparse.isochrones([15])[0].bounds == (40.0, 580.0, 2020.0, 2560.0)
    assert (list(continuous.path((0, 9))), round(continuous.costs[0, 9], 6)) == (
        [(7, 0), (6, 4), (5, 6), (0, 9)],
        12.427242,
    )


def test_a_graph_from_version_1_takes_new_weights_and_stays_prepared():
    graph, (start, goal, _, cost) = lw.load(KEPT / "graph.lw"), TRIPS["graph"]
    path = graph.with_weights(2 * view_graph(graph).weights).path(start, goal)
    assert (path.algorithm, path.cost) == ("hierarchy", near(2 * cost))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("first_bend", -1), ("first_bend", 10**6), ("bends", math.nan), ("forbidden", 10**6)),
        *(("first_forbidden", 1), ("data.4", -1), ("data.4.text", 0), ("index.dissection", 10**6)),
    ],
)
def test_road_arrays_that_cannot_be_right_are_refused(file, name, value):
    facts, arrays = read_file(VILLAGE)
    arrays[name][1] = value
    write_file(file, facts, arrays)
    with pytest.raises(FormatError, match="damaged"):
        lw.load(file)


def test_each_kind_of_edge_data_comes_back(file):
    data = {"é": np.array([1.5, np.nan]), "n": np.array([2**62, -1]), "on": np.array([True, False])}
    data["name"] = np.array(["\ud800 =1", ""], object)
    furnished(lw.Graph([(0, 1), (1, 2)]), edge_data=data).save(file)
    loaded = lw.load(file).edge_data
    assert {name: (array.dtype, repr(array)) for name, array in loaded.items()} == {
        name: (array.dtype, repr(array)) for name, array in data.items()
    }
    assert struct.unpack_from("<I", file.read_bytes(), 8) == (5,)


@pytest.mark.parametrize("name", ["blocked_heads", "index.blocked_heads"])
@pytest.mark.parametrize("head", [-1, 0, 2, 400])
def test_a_blocked_step_between_no_neighbours_is_refused(file, name, head):
    facts, arrays = read_file(FENCES)
    arrays[name][0] = head
    write_file(file, facts, arrays)
    with pytest.raises(FormatError, match="blocked steps"):
        lw.load(file)


def test_a_file_has_the_oldest_version_that_holds_it(file):
    sources = KEPT / "hexgrid.lw", NEWER / "mixed.lw", PLACED_HEXES, FENCES
    for version, source in enumerate(sources, 1):
        lw.load(source).save(file)
        assert file.read_bytes()[8:12] == struct.pack("<I", version)


def test_the_world_frame_and_positions_are_kept(file):
    lw.load(KEPT / "raster.lw").save(file)
    assert lw.load(file).to_world((0, 0)).tolist() == [115, 275]
    lw.load(KEPT / "two-way-graph.lw").save(file)
    assert lw.load(file).nearest_node((8.9, 9.2)) == 2**40 + 99


def test_a_loaded_map_can_be_edited():
    graph, grid = lw.load(KEPT / "graph.lw"), lw.load(KEPT / "grid.lw")
    graph["start", 0] = grid[0, 0] = lw.WALL
    assert not graph.path("start", 0) and not grid.path((0, 0), (0, 1))


def test_labels_keep_their_types(file):
    labels = ["7", 7, 2.5, math.inf, 2**80, "Zoë\ud800", ("a", (1, 2.0)), (), True, np.int16(3)]
    lw.Graph([("hub", label) for label in labels]).save(file)
    assert repr(lw.load(file).nodes) == repr(["hub", *labels[:-1], 3])


@pytest.mark.parametrize("label", [frozenset([1]), b"raw", ("a", range(2)), 1j])
def test_a_label_that_cannot_be_stored_is_refused_by_name(tmp_path, label):
    with pytest.raises(InputTypeError, match=re.escape(repr(label))):
        lw.Graph([("a", label)]).save(tmp_path / "map.lw")
    assert not list(tmp_path.iterdir())


def test_a_saved_map_loads_under_any_name(tmp_path):
    lw.Grid(walls=maze()).save(tmp_path / "level.txt")
    assert lw.load(tmp_path / "level.txt").shape == maze().shape


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    lw.Grid(walls=[[0]]).save(tmp_path / "map.lw")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(FileError, match=r"map\.lw: cannot be written: No space left"):
        lw.Grid(walls=maze()).save(tmp_path / "map.lw")
    assert [path.name for path in tmp_path.iterdir()] == ["map.lw"]
    assert lw.load(tmp_path / "map.lw").shape == (1, 1)


@pytest.mark.parametrize("name", ["missing/map.lw", "."])
def test_a_place_that_cannot_hold_the_file_is_named(tmp_path, name):
    with pytest.raises(FileError, match=re.escape(f"{tmp_path / name}: cannot be written")):
        lw.Grid(walls=[[0]]).save(tmp_path / name)


def test_a_file_cut_short_anywhere_says_so(file):
    whole = (KEPT / "voxels.lw").read_bytes()
    for length in range(1, len(whole), 3):
        file.write_bytes(whole[:length])
        with pytest.raises(FormatError, match=r"map\.lw: the file is cut short"):
            lw.load(file)


@pytest.mark.parametrize("sums_apart_from", [0, 2**30])
def test_any_flipped_bit_is_noticed(file, sums_apart_from, monkeypatch):
    monkeypatch.setattr("leastway._saving.container.SUM_APART_FROM", sums_apart_from)
    whole = (KEPT / "voxels.lw").read_bytes()
    for at in range(len(whole)):
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        with pytest.raises(FormatError):
            lw.load(file)


def test_a_newer_file_asks_for_an_upgrade(file):
    whole = (KEPT / "voxels.lw").read_bytes()
    file.write_bytes(whole[:8] + struct.pack("<I", 99) + whole[12:])
    with pytest.raises(FormatError, match=r"format version 99.*upgrade"):
        lw.load(file)


@np.errstate(all="ignore")
def forge_array(array, random):
    change = random.integers(8)
    if change == 0 or not array.size:
        return array[:-1]
    if change == 1:
        return np.zeros(array.shape, np.uint8)
    values = array[random.choice(array.dtype.names)] if array.dtype.names else array.reshape(-1)
    wild = [-1, 0, 1, len(values), 2**31 - 1, -(2**31), random.integers(200)]
    if values.dtype.kind == "f":
        wild += [math.nan, math.inf, 1e308]
    for at in random.integers(len(values), size=random.choice([1, 1, 30])):
        values[at] = np.array(random.choice(wild if change < 4 else values)).astype(values.dtype)
    return array


def forge_fact(facts, random):
    name = random.choice(list(facts))
    if isinstance(facts[name], dict):
        return forge_fact(facts[name], random)
    wild = [None, -1, 0, 1e300, 10**400, True, "x", "subgoals", "graph", [], [3, 4], [[1]], {}]
    facts[name] = wild[random.integers(len(wild))]


@pytest.mark.parametrize("name", [*TRIPS, *NEWER_TRIPS])
@given(seeds)
@settings(max_examples=settings().max_examples // 2)
def test_a_forged_file_is_refused_or_harmless(file, name, random):
    """Its checksum is right. Under LEASTWAY_CHECKED=1 any stray read fails this test."""
    facts, arrays = read_file((KEPT if name in TRIPS else NEWER) / f"{name}.lw")
    if random.random() < 0.2:
        forge_fact(facts, random)
    else:
        victim = random.choice(list(arrays))
        arrays[victim] = forge_array(arrays[victim], random)
    write_file(file, facts, arrays)
    with suppress(FormatError):
        loaded = lw.load(file)
        is_graph = isinstance(loaded, lw.Graph)
        nodes = loaded.nodes if is_graph else list(np.ndindex(loaded.shape))
        ends = [nodes[at] for at in random.integers(len(nodes), size=12)]
        for path in loaded.paths(ends, ends[::-1], workers=1):
            assert not (is_graph and path) or len(path.edges) == len(path) - 1
        assert loaded.cost_matrix(ends, ends, workers=1).shape == (12, 12)


def test_shortcuts_that_unpack_without_end_leave_the_query_to_a_search(file):
    facts, arrays = read_file(KEPT / "two-way-graph.lw")
    pieces = arrays["index.pieces"]
    pieces[1:] = 2 * np.arange(len(pieces) - 1)[:, None]  # each is twice the one before
    write_file(file, facts, arrays)
    start, goal, _, cost = TRIPS["two-way-graph"]
    assert lw.load(file).path(start, goal).cost == cost


@pytest.mark.filterwarnings("error")
def test_forged_weights_that_overflow_in_a_matrix_count_as_no_way(file):
    walls = np.random.default_rng(0).random((13, 13)) < 0.2
    indexed(lw.Grid(walls=walls, spacing=1e100), 0).save(file)
    facts, arrays = read_file(file)
    arrays["index.up_arcs"]["weight"] = 1e300
    write_file(file, facts, arrays)
    ends = np.argwhere(~walls)
    assert lw.load(file).cost_matrix(ends, ends, workers=1)[0, -1] == math.inf
    assert lw.Grid(walls=walls).path(ends[0], ends[-1])


def save_with_forbidden(graph, file, edges):
    graph.forbid_turns([0], [1])
    graph.save(file)
    facts, arrays = read_file(file)
    arrays |= {"forbidden": np.intc(edges), "first_forbidden": np.int64([0, len(edges)])}
    write_file(file, facts, arrays)


def test_a_long_forbidden_sequence_loads_and_holds(file):
    chain = lw.Graph.from_arrays(range(5000), range(1, 5001))
    save_with_forbidden(chain, file, range(5000))
    assert lw.load(file).path_costs([0, 1, 0], [4999, 5000, 5000]).tolist() == [
        4999,
        4999,
        math.inf,
    ]


def test_a_forbidden_sequence_of_many_loops_is_refused(file):
    """Each can be taken either way round, so 60 of them make 2**60 sequences."""
    save_with_forbidden(lw.Graph([(0, 1), (1, 1)], directed=False), file, [1] * 60)
    with pytest.raises(lw.LeastwayError, match="over 6 loops"):
        lw.load(file)


@pytest.mark.filterwarnings("error")
def test_agents_walk_on_slopes_priced_near_the_largest_float(file):
    lw.Grid(elevation=[[0, 1, 3]], slope_cost=lambda slopes: 1e300 * abs(slopes)).save(file)
    assert lw.load(file).plan([(0, 0)], [(0, 2)]).cost == near(3e300)
    lw.Grid(elevation=np.zeros((2, 2)), slope_cost=lambda slopes: 1e308, spacing=(1.5, 1)).save(
        file
    )
    plan = lw.load(file).plan([(0, 0), (1, 0)], [(0, 1), (1, 1)], improve=0.001)
    assert (plan.makespan, plan.cost) == (1, math.inf)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("crs", "geographic"),
    [
        ("+proj=merc +to_meter=1e300", False),
        *(("+proj=longlat +R=1e300", g) for g in (False, True)),
    ],
)
def test_a_crs_whose_distances_overflow_is_refused_when_snapping(file, crs, geographic):
    facts, arrays = read_file(VILLAGE)
    write_file(file, facts | {"crs": crs, "geographic": geographic}, arrays)
    with pytest.raises(lw.LeastwayError, match=r"must be from 1e-30 to 1e\+30 metres"):
        lw.load(file).snap(arrays["positions"][0])
