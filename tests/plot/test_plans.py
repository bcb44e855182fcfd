"""Pictures and animations of plans."""

import pickle
import weakref

import numpy as np
import pytest
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from PIL import Image, ImageSequence

import leastway as lw
from leastway import plot
from leastway._describe import GROUND_COLOURS
from leastway.errors import InputError
from leastway.plot import _motion, _stage
from leastway.plot._agents import COLOURS
from leastway.plot._still import scene_of

HALL = lw.Grid(walls=[[0, 0, 0], [1, 0, 1]])
SWAP = [(0, 0), (0, 2)], [(0, 2), (0, 0)]
ROAD = [(0, 0), (0, 3), (4, 3)]


def road():
    from shapely import LineString

    return lw.Graph.from_lines([LineString(ROAD), LineString([(6, 3), (4, 3)])])


def large_graph():
    return lw.Graph([(n, n + 1) for n in range(40)], positions={n: (n, n % 2) for n in range(41)})


KINDS = {
    "framed": lambda: (lw.Grid(walls=np.zeros((2, 3)), transform=(2, 0, 7, 0, -2, 9)), *SWAP),
    "hexes": lambda: (lw.HexGrid(walls=np.zeros((2, 3))), *SWAP),
    "relief": lambda: (lw.Grid(elevation=np.eye(3) / 9), *SWAP),
    "cubes": lambda: (lw.Grid(walls=np.zeros((2, 2, 2))), [(0, 0, 0)], [(1, 1, 1)]),
    "labelled": lambda: (lw.Graph([("a", "$b"), ("$b", "c")]), ["a", "$b"], ["$b", "c"]),
    "graph": lambda: (large_graph(), [0, 9], [2, 9]),
    "roads": lambda: (road(), [0], [1]),
}


def frames_of(file):
    with Image.open(file) as gif:
        return [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(gif)]


def centre_of(agent, frame):
    """The x and y of the pixels in an agent's own colour."""
    return np.argwhere(abs(frame - COLOURS[agent, :3] * 255).max(axis=2) < 6).mean(axis=0)[::-1]


@pytest.mark.parametrize("kind", KINDS)
def test_a_plan_is_drawn_and_animated_on_each_kind_of_map(kind, tmp_path, monkeypatch):
    map, starts, goals = KINDS[kind]()
    plan, scene = pickle.loads(pickle.dumps(map.plan(starts, goals))), scene_of(map)
    *_, routes, diamonds, discs = plot.draw(map, plan, ax=Figure().subplots()).collections
    assert np.asarray(diamonds.get_offsets()) == pytest.approx(scene.points(goals))
    assert np.unique(discs.get_offsets(), axis=0).tolist() == sorted(scene.points(starts).tolist())
    assert len(routes.get_paths()) == len(starts)

    monkeypatch.setattr(_motion, "MOST_FRAMES", 2)
    plot.animate(map, plan, tmp_path / "plan.GIF")
    first, last = frames_of(tmp_path / "plan.GIF")
    assert np.hypot(*(centre_of(0, last) - centre_of(0, first))) > 10


def test_agents_glide_to_their_goals_and_leave_no_trace(tmp_path):
    lane = lw.Grid(walls=np.zeros((1, 3)))
    plot.animate(lane, lane.plan([(0, 0)], [(0, 2)]), tmp_path / "plan.gif", fps=10)
    frames = frames_of(tmp_path / "plan.gif")
    xs, ys = np.array([centre_of(0, frame) for frame in frames]).T
    assert len(frames) > 10 and np.ptp(ys) < 2
    assert (np.diff(xs) > 0).all() and np.diff(xs).max() < np.ptp(xs) / 6
    assert frames[-1][round(ys[0]) - 12, round(xs[0]) - 12].tolist() == list(GROUND_COLOURS[0])
    with Image.open(tmp_path / "plan.gif") as gif:
        assert gif.info["loop"] == 0
        gif.seek(1)
        assert gif.info["duration"] == 100


def test_an_agent_jumps_through_a_portal():
    ring = lw.Grid(walls=np.zeros((1, 9)), wrap=(False, True))
    plan = ring.plan([(0, 1)], [(0, 7)])
    xs = scene_of(ring).follow(plan.paths[0], np.array([0.5, 1.4, 1.6, 2.5, 9]))[:, 0]
    assert xs.tolist() == [0.5, 0, 8, 7.5, 7]
    routes = plot.draw(ring, plan, ax=Figure().subplots()).collections[1]
    assert np.isnan(routes.get_paths()[0].vertices[:, 0]).tolist() == [0, 0, 1, 0, 0]


def test_an_agent_keeps_to_a_roads_shape_either_way():
    graph = road()
    ends = graph.nearest_node([(0, 0), (6, 3)])
    times = np.array([0, 1 / 7, 5 / 7, 1.5, 2])
    points = [(0, 0), (0, 1), (2, 3), (5, 3), (6, 3)]
    for start, goal, when in ((*ends, times), (*ends[::-1], 2 - times)):
        (path,) = graph.plan([start], [goal]).paths
        assert scene_of(graph).follow(path, when) == pytest.approx(np.array(points))


def test_a_thousand_agents_have_bounded_frames_and_none_is_kept(tmp_path, monkeypatch):
    grid = lw.Grid(walls=np.zeros((40, 90)))
    starts = np.argwhere(np.ones((40, 25)))
    plan = grid.plan(starts, starts + np.array([0, 65]))
    capture, taken, alive = _stage.Stage.capture, [], []

    def watched(*arguments):
        taken.append(weakref.ref(frame := capture(*arguments)))
        alive.append(sum(earlier() is not None for earlier in taken))
        return frame

    monkeypatch.setattr(_stage.Stage, "capture", watched)
    monkeypatch.setattr(_motion, "MOST_FRAMES", 5)
    plot.animate(grid, plan, tmp_path / "plan.gif")
    assert plan.makespan >= 65 and len(frames_of(tmp_path / "plan.gif")) == 5 and max(alive) <= 2


def test_with_no_plan_the_map_is_drawn_but_not_animated(tmp_path):
    for plan, problem in (
        (HALL.plan([(0, 0)], [(1, 0)]), "no plan to animate: the goal of agent 0"),
        (HALL.plan([], []), "no agents"),
    ):
        (ground,) = plot.draw(HALL, plan, ax=Figure().subplots()).collections
        assert not isinstance(ground, LineCollection)
        with pytest.raises(InputError, match=problem):
            plot.animate(HALL, plan, tmp_path / "plan.gif")
    assert list(tmp_path.iterdir()) == []


def test_agents_that_are_home_make_one_frame(tmp_path):
    plot.animate(HALL, HALL.plan(SWAP[0], SWAP[0]), tmp_path / "plan.gif")
    assert len(frames_of(tmp_path / "plan.gif")) == 1


def test_a_plan_for_another_map_is_refused(tmp_path):
    small, plan = lw.Grid(walls=[[0, 0]]), HALL.plan(*SWAP)
    with pytest.raises(lw.LeastwayError, match="outside"):
        plot.draw(small, plan, ax=Figure().subplots())
    with pytest.raises(lw.LeastwayError, match="outside"):
        plot.animate(small, plan, tmp_path / "plan.gif")
