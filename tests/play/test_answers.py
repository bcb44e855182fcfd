"""What the page is told, held against the oracles; and the programs that it hands out."""

import base64
import math
import re
import time
import zlib
from contextlib import chdir
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from agents.referee import Referee
from leastway.errors import InputError, TooLargeError
from leastway.play import _board, _preparing, _program
from leastway.play._examples import EXAMPLES
from leastway.play._replay import search_page
from oracle import GridSpec, dijkstra, near, reversed_adjacency
from play.asking import MAPS, Tab, path_of_program, unpack
from road_oracle import close, towns
from strategies import graphs, grids, seeds

flat_grids = grids().filter(lambda spec: spec.costs.ndim == 2)
OPTIONS = [{}, {}, *({"algorithm": name} for name in ("astar", "dijkstra", "bidirectional"))]


def drawn_on(spec, random):
    """A tab with random edits, rules and ends, and the map that those should make."""
    tab, costs, options = Tab.on_map(spec.build()), spec.costs.astype(float), dict(spec.options)
    places = random.integers(costs.size, size=random.integers(8)).tolist()
    values = {at: float(random.choice([np.inf, np.inf, 0, 1, 2.5, 7])) for at in places}
    tab.paint(values)
    costs.flat[list(values)] = list(values.values())
    tab.start, tab.goal = random.integers(costs.size, size=2).tolist()
    if tab.rules and not tab.picture["rulesAreFixed"] and random.integers(2):
        corners = str(random.choice(["avoid", "cut", "squeeze"]))
        tab.rules = {"diagonal": bool(random.integers(2)), "corners": corners}
        options |= tab.rules
        if not options["diagonal"]:
            options.pop("diagonal_cost", None)
    return tab, replace(spec, costs=costs, options=options)


def run_program(tab, folder, **question):
    answer = tab.ask("program", is_new=False, **question)
    if answer["needs"]:
        tab.ask("download", is_new=False)["content"].tofile(folder / answer["needs"])
    with chdir(folder):
        return path_of_program(answer["program"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@given(flat_grids, seeds, st.sampled_from(["path", "search", "field"]))
def test_a_drawn_grids_path_is_the_cheapest_and_its_program_finds_the_same(
    folder, spec, random, view
):
    tab, spec = drawn_on(spec, random)
    options = {} if view == "field" else OPTIONS[random.integers(len(OPTIONS))]
    answer, adjacency = tab.ask(view, **options), spec.adjacency()
    (start, goal), cells = tab.cells([tab.start, tab.goal]), tab.cells(answer["route"]["nodes"])
    best = dijkstra(adjacency, [start]).get(goal)
    if best is None:
        assert (answer["cost"], cells) == (None, []) and answer["reason"]
    else:
        assert (cells[0], cells[-1], answer["reason"]) == (start, goal, None)
        assert answer["cost"] == near(best) == sum(adjacency[a][b] for a, b in pairwise(cells))
    assert list(run_program(tab, folder, view=view, **options)) == cells


@given(flat_grids, seeds)
def test_a_fields_arrows_lead_to_the_goal_at_its_costs(spec, random):
    tab, spec = drawn_on(spec, random)
    answer, adjacency = tab.ask("field"), spec.adjacency()
    best = dijkstra(reversed_adjacency(adjacency), tab.cells([tab.goal]))
    everywhere = tab.cells(range(spec.costs.size))
    assert answer["costs"].tolist() == near([best.get(cell, math.inf) for cell in everywhere])
    for cell, onward in zip(everywhere, tab.cells(answer["next"]), strict=True):
        if cell in best and [cell] != tab.cells([tab.goal]):
            assert best[cell] == near(adjacency[cell][onward] + best[onward])
        else:
            assert onward == cell


@given(graphs().filter(lambda spec: spec.positions is not None and spec.edges), seeds)
def test_a_graph_with_closed_and_dearer_edges(folder, spec, random):
    tab, edges = Tab.on_map(spec.build()), list(spec.edges)
    values = {at: [np.inf, 9.5][at % 2] for at in random.integers(len(edges), size=3).tolist()}
    tab.paint(values)
    for at, value in values.items():
        edges[at] = *edges[at][:2], value
    tab.start, tab.goal = random.integers(spec.size, size=2).tolist()
    answer, adjacency = tab.ask("path"), replace(spec, edges=edges).adjacency()
    path = run_program(tab, folder)
    assert path.cost == near(dijkstra(adjacency, [tab.start]).get(tab.goal, math.inf))
    assert answer["cost"] == (path.cost if path else None)
    points = tab.picture["points"].reshape(-1, 2)
    assert answer["route"]["points"].tolist() == points[path.nodes].ravel().tolist()


@pytest.mark.filterwarnings("ignore:.* lies far from the graph")
@given(towns(), seeds, st.sampled_from(["path", "search", "field"]))
def test_pins_are_snapped_onto_roads_and_joined_along_them(town, random, view):
    graph = town.graph()
    tab, closed = Tab.on_map(graph), int(random.integers(len(town.edges)))
    tab.start, tab.goal = random.uniform(-500, 500, (2, 2)).tolist()
    places = [graph.snap(tab.desk._home.sheet.pin(end, "")) for end in (tab.start, tab.goal)]
    tab.paint({closed: np.inf})
    town.weights[closed] = np.inf
    answer, best = tab.ask(view), town.cost(*places)
    assert answer["cost"] == (close(best) if best < math.inf else None)
    assert "Place" not in str(answer["reason"])
    if best < math.inf:
        line = answer["route"]["points"].reshape(-1, 2)
        assert line[[0, -1]].ravel() == pytest.approx(answer["ends"]["points"])


@given(flat_grids, seeds)
def test_a_crowd_moves_by_the_rules_of_the_drawing(spec, random):
    tab, spec = drawn_on(spec, random)
    free, referee = np.flatnonzero(spec.costs < np.inf), Referee(spec)
    agents = random.permutation(free)[:6].tolist()
    for tick in range(4):
        moves = tab.ask("tick", is_new=tick == 0, agents=agents)
        assert moves["before"].tolist() == agents
        referee.check_tick(tab.cells(agents), tab.cells(moves["after"]))
        assert moves["arrived"].tolist() == (moves["after"] == tab.goal).tolist()
        agents = [node for node in moves["after"].tolist() if node != tab.goal]


def test_a_crowd_is_refused_where_turns_are_forbidden():
    with pytest.raises(InputError, match="cannot heed forbidden turns"):
        Tab.on_file(MAPS / "village.osm").ask("tick", agents=[0])


def test_an_agent_that_is_painted_over_moves_to_the_nearest_room():
    tab = Tab.on_map(lw.Grid(walls=np.zeros((1, 6))))
    tab.paint({0: np.inf, 5: np.inf})
    moves = tab.ask("tick", agents=[0, 1], goal=5)
    assert (moves["before"].tolist(), moves["reason"]) == ([2, 1], "the goal is on a wall")
    tab.paint(dict.fromkeys(range(5), np.inf))
    assert tab.ask("tick", agents=[0, 1], goal=5)["before"].tolist() == [5]


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_opens_on_a_path_that_its_program_finds(name, folder):
    tab = Tab(source={"example": name})
    cells = tab.cells(tab.ask("path")["route"]["nodes"])
    assert len(cells) > 10 and list(run_program(tab, folder)) == cells


@pytest.mark.parametrize(
    ("file", "flags", "spelt"),
    [
        ("dungeon.txt", {"wrap": "1"}, "tiles=rows"),
        ("room.yaml", {"radius": 0.3, "margin": 0.5}, ".inflated(radius=0.3, margin=0.5)"),
        ("marsh.asc", {}, "grid.with_costs(costs)"),
        ("valley.asc", {"values": "elevation", "friction": "valley-scrub.asc"}, "friction="),
        ("valley.asc", {"values": "elevation", "slope_cost": "mule.csv"}, "valley-edited.lw"),
        ("village.osm", {"profile": "walk"}, 'graph.edge_data["time"]'),
        ("trails.geojson", {"oneway": "oneway"}, "graph.snap(("),
    ],
)
def test_a_files_program_runs_in_any_folder(file, flags, spelt, folder):
    with chdir(MAPS):
        tab = Tab.on_file(file, **flags)
    assert tab.ask("path")["cost"] > 0
    if tab.rules and not tab.picture["rulesAreFixed"]:
        tab.rules = {"diagonal": not tab.rules["diagonal"], "corners": "cut"}
    tab.paint({1: 4.5, 2: np.inf})
    answer, path = tab.ask("path"), run_program(tab, folder)
    assert spelt in tab.ask("program")["program"]
    assert answer["cost"] == (path.cost if path else None)
    assert not tab.rules or list(path) == tab.cells(answer["route"]["nodes"])


def test_many_edits_are_packed_and_too_many_are_downloaded(folder, monkeypatch):
    tab = Tab.on_file(MAPS / "valley-scrub.asc", values="costs")
    tab.paint({at: 1 + at / 7 for at in range(0, 1500, 2)})
    cells = tab.cells(tab.ask("path")["route"]["nodes"])
    assert "zlib" in tab.ask("program")["program"] and list(run_program(tab, folder)) == cells
    monkeypatch.setattr(_program, "MOST_PACKED", 100)
    assert tab.ask("program")["needs"] and list(run_program(tab, folder)) == cells


def test_labels_and_file_names_stay_text_in_a_program(tmp_path):
    labels = ['a"); raise SystemExit #', "b'\\\n"]
    file = tmp_path / 'it\'s "x".lw'
    lw.Graph([(*labels, 2)], positions=dict(zip(labels, [(0, 1), (1, 0)], strict=True))).save(file)
    tab = Tab.on_file(file)
    tab.start, tab.goal = 0, 1
    tab.paint({0: 3})
    path = path_of_program(tab.ask("program")["program"])
    assert (path.nodes, path.cost) == (labels, 3)


def test_a_slow_grid_is_prepared_meanwhile_and_so_is_its_program(folder, monkeypatch):
    monkeypatch.setattr(_board, "SLOW", 0)
    monkeypatch.setattr(_preparing, "DELAY", 0)
    tab = Tab(source={"example": "Open country"})
    first = answer = tab.ask("path")
    deadline = time.monotonic() + 30
    while answer["algorithm"] == first["algorithm"] and time.monotonic() < deadline:
        answer = tab.ask("path", is_new=False)
    assert answer["algorithm"] == "landmarks" and answer["cost"] == near(first["cost"])
    path = run_program(tab, folder)
    assert (path.algorithm, list(path)) == ("landmarks", tab.cells(answer["route"]["nodes"]))


def test_a_download_holds_the_edits_rules_links_and_blocks(tmp_path):
    spec = GridSpec(
        np.ones((3, 4)), {"spacing": 2}, [((0, 0), (2, 3), 1, True)], {((0, 0), (0, 1))}
    )
    tab = Tab.on_map(spec.build())
    tab.paint({5: np.inf, 6: 3})
    tab.ask("download")["content"].tofile(tmp_path / "a.lw")
    spec.costs[1, 1:3] = np.inf, 3
    loaded = lw.load(tmp_path / "a.lw")
    assert {cell: dict(loaded.steps(cell)) for cell in spec.adjacency()} == spec.adjacency()
    tab.rules = {"diagonal": True, "corners": "avoid"}
    with pytest.raises(InputError, match="keeps the rules"):
        tab.ask("path")


def test_a_map_without_marks_opens_on_a_path_in_its_largest_region():
    walls = np.ones((30, 30))
    walls[0, 0] = walls[15, 15] = walls[20:, 3:] = 0
    tab = Tab.on_map(lw.Grid(walls=walls))
    assert tab.ask("path")["cost"] > 20
    assert "on a wall" in Tab.on_map(lw.Grid(walls=[[1]])).ask("path")["reason"]


@pytest.mark.parametrize(
    "text",
    [
        "0 1 0\n0 0 9",
        "[[0, 1, 0],\r\n [0, 0, 9]]",
        "maze = [[0,1,0],[0,0,9]]",
        "0\t1\t0\n0\t0\t9\n\n",
        "010\n009",
        "S#.\n..G",
    ],
)
def test_a_matrix_is_pasted_in_any_usual_form(text):
    tab = Tab(source={"text": text})
    assert tab.picture["values"].tolist() == [1, np.inf, 1, 1, 1, 1]
    assert (tab.start, tab.goal, tab.ask("path")["cost"]) == (0, 5, 3)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (" \n", "nothing in the box"),
        ("0 1 0\n0 0\n0 0 0", "the pasted text, line 2"),
        ("0 5\n2 0", "more here than 0s, 1s and one 9; choose below"),
        ("from,to\na,b", "the pasted text"),
        ('{"tilewidth": 8, "tilesets": [{"source": "/etc/hostname"}]}', "the pasted text"),
        ("[[[0]]]", "3-D"),
        ("..\n.x", "'x'[^=]*$"),
    ],
)
def test_what_cannot_be_pasted_is_refused_with_the_cause(text, problem):
    with pytest.raises(lw.LeastwayError, match=problem):
        Tab(source={"text": text})


def test_the_page_is_told_what_a_map_refuses_and_where_its_clearance_ends():
    assert Tab().picture["refused"] == []
    assert Tab.on_file(MAPS / "lesson.txt", wrap="all").picture["refused"] == ["jps", "any_angle"]
    [note] = Tab.on_file(MAPS / "room.yaml", radius=0.3).picture["notes"]
    assert "those that you paint get none" in note


def test_marks_that_the_page_leaves_out_are_noted():
    assert Tab(source={"text": "S.G\nG.."}).picture["notes"] == [
        "the map marks 2 goals, and the page uses the first"
    ]


def test_a_map_past_the_limit_is_refused():
    with pytest.raises(TooLargeError, match="16,384 across, and this grid is 1 x 20000"):
        Tab.on_map(lw.Grid(walls=np.zeros((1, 20_000))))
    with pytest.raises(TooLargeError, match="open a larger map as a file"):
        Tab(source={"text": "0" * 4_000_001})


def test_a_pasted_maps_warnings_come_each_time_that_it_is_opened():
    tab = Tab(source={"text": "1,5,5\n2,5,5\n3,5,5\n4,5,5\n5,5,5\n6,5,5", "values": "costs"})
    [note] = tab.picture["notes"]
    assert "the first column counts from 1 to 6" in note
    again = tab.send("picture", source=tab.source)
    assert (again["notes"], again["warnings"], tab.picture["warnings"]) == ([note], [], [])


def test_a_replay_crosses_out_an_avoided_place():
    graph = lw.Graph([(0, 1, 4), (1, 2, 4)], positions={0: (0, 0), 1: (4, 0), 2: (4, 4)})
    page = search_page(graph, graph.path(0, 1, trace=True), avoid=[graph.snap((4, 3))])
    parcel = re.search(rb'id="parcel"[^>]*>([^<]*)', page)[1]
    avoided = unpack(zlib.decompress(base64.b64decode(parcel)))["avoided"]
    assert avoided["points"].tolist() == [500, -250]
