import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

import leastway as lw
from leastway import plot
from leastway._describe import GROUND_COLOURS, WALL_COLOUR, QuantileScale
from leastway.plot._scene import CLOSED, FIELD, OPEN
from strategies import seeds


def drawn(*what, **options):
    return plot.draw(*what, ax=Figure((4, 4)).subplots(), **options)


def colours_at(ax, points):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1, :, :3].astype(int)
    return [tuple(pixels[int(y), int(x)]) for x, y in ax.transData.transform(points)]


def tinted(colour):
    return np.multiply(GROUND_COLOURS[0], to_rgb(colour))


@pytest.mark.parametrize("size", [10, 100])
@pytest.mark.parametrize("transform", [None, (2, 0, 7, 0, -2, 9), (0.6, -0.8, -5, 0.8, 0.6, 3)])
def test_walls_and_the_path_lie_where_their_cells_do(size, transform):
    walls = np.zeros((size, size - 2), bool)
    walls[: size // 2, size // 2 :] = True
    grid = lw.Grid(walls=walls, transform=transform)
    place = grid.to_world if transform else lambda cells: np.array(cells)[:, ::-1]
    path = grid.path((size - 1, 0), (size - 1, 3))
    ax = drawn(grid, path)
    assert ax.lines[0].get_xydata() == pytest.approx(place(path.nodes))
    near, far = size // 4, size * 6 // 10
    cells = [(near, far), (far, near), (far, far)]
    assert colours_at(ax, place(cells)) == [WALL_COLOUR, *[GROUND_COLOURS[0]] * 2]
    assert ax.yaxis_inverted() == (transform is None)


@pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])
def test_neighbouring_hexes_are_drawn_one_apart(layout):
    grid = lw.HexGrid(walls=np.zeros((4, 5)), layout=layout)
    ax = drawn(grid, [grid.path((0, 0), (3, 4)), grid.path((3, 0), (0, 4))])
    for line in ax.lines:
        assert np.hypot(*np.diff(line.get_xydata(), axis=0).T) == pytest.approx(1)
    assert len(ax.lines) == 2


def test_a_path_over_a_seam_is_not_drawn_across_the_map():
    grid = lw.Grid(walls=np.zeros((1, 9)), wrap=True)
    xs = drawn(grid, grid.path((0, 1), (0, 8))).lines[0].get_xdata()
    assert np.array_equal(xs, [1, 0, np.nan, 8], equal_nan=True)


def test_a_field_colours_only_what_it_reaches():
    grid = lw.Grid(walls=[[0, 0, 0, 1, 0]])
    ax = drawn(grid, field=grid.field_from([(0, 0)]))
    far, wall, cut_off = colours_at(ax, [(2, 0), (3, 0), (4, 0)])
    assert (far, wall, cut_off) == (FIELD(1.0, bytes=True)[:3], WALL_COLOUR, GROUND_COLOURS[0])
    assert len(ax.figure.axes) == 2
    assert len(drawn(grid, field=grid.field_to([(0, 0)]), colorbar=False).figure.axes) == 1


def test_a_trace_shows_open_and_closed_cells_with_their_scores():
    grid = lw.Grid(walls=[[0, 0, 0, 0]])
    ax = drawn(grid, grid.path((0, 1), (0, 2), trace=True))
    colours = colours_at(ax, [(col - 0.33, -0.3) for col in (0, 1, 3)])
    assert np.allclose(colours, [tinted(OPEN), tinted(CLOSED), GROUND_COLOURS[0]], atol=1)
    first_cell = [text.get_text() for text in ax.texts if text.get_position()[0] < 0.5]
    assert first_cell == ["3", "1", "2"]


def test_voxels_are_seen_along_their_last_axis():
    walls = np.zeros((3, 4, 5), bool)
    walls[0, 3] = True
    grid = lw.Grid(walls=walls)
    ax = drawn(grid, grid.path((2, 0, 0), (2, 1, 4), trace=True), field=grid.field_to([(2, 1, 4)]))
    assert colours_at(ax, [(3, 0)]) == [WALL_COLOUR]
    assert ax.lines[0].get_xydata()[-1].tolist() == [1, 2]


def test_a_graph_is_drawn_at_its_positions():
    positions = {node: (node, node**2) for node in range(40)}
    graph = lw.Graph([(node, node + 1) for node in range(39)], positions=positions)
    ax = drawn(graph, graph.path(2, 4, trace=True), field=graph.field_from([0]))
    assert ax.lines[0].get_xydata().tolist() == [[2, 4], [3, 9], [4, 16]]


def test_a_small_graph_is_laid_out_and_its_labels_stay_text():
    graph = lw.Graph([("$\\no{$", "b", 7), ("b", "c", 1), ("x", "y", 1)])
    ax = drawn(graph, graph.path("$\\no{$", "c"))
    ax.figure.savefig(io.BytesIO())
    assert {"$\\no{$", "7"} <= {text.get_text() for text in ax.texts}
    assert np.hypot(*np.diff(ax.lines[0].get_xydata(), axis=0).T) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize(
    "single", [lw.Graph({"a": {}}), lw.Grid(walls=[[0]]), lw.HexGrid(walls=[[0]])]
)
def test_a_map_of_one_node_can_be_drawn(single):
    node = "a" if isinstance(single, lw.Graph) else (0, 0)
    assert len(drawn(single, single.path(node, node)).lines[0].get_xydata()) == 1


def test_a_replay_has_a_frame_for_each_expansion_and_one_for_the_end(tmp_path):
    grid = lw.Grid(walls=[[0, 1, 0], [0, 0, 0]])
    path = grid.path((0, 0), (0, 2), trace=True)
    plot.animate(grid, path, tmp_path / "a.gif", fps=4)
    closed = []
    with Image.open(tmp_path / "a.gif") as replay:
        assert (replay.n_frames, replay.info["duration"]) == (len(path.trace.expanded) + 1, 250)
        for frame in range(replay.n_frames - 1):
            replay.seek(frame)
            difference = np.asarray(replay.convert("RGB")) - tinted(CLOSED)
            closed.append((np.abs(difference).max(axis=2) < 12).sum())
    assert (np.diff(closed) > 0).all()


@pytest.mark.parametrize("goal", [(0, 29), (1, 0)])
def test_a_failed_search_can_be_replayed(tmp_path, goal):
    walls = np.ones((2, 30), bool)
    walls[0, [0, 1, 29]] = False
    grid = lw.Grid(walls=walls)
    path = grid.path((0, 0), goal, trace=True)
    plot.animate(grid, path, tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as replay:
        assert replay.n_frames == len(path.trace.expanded) + 1


def test_a_search_on_a_graph_can_be_replayed(tmp_path):
    graph = lw.Graph([("a", "b", 1), ("b", "c", 1), ("a", "c", 3)])
    plot.animate(graph, graph.path("a", "c", trace=True), tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as replay:
        assert replay.n_frames == 4


def test_unknown_space_around_a_map_in_the_world_is_cropped():
    walkable = np.zeros((200, 200), bool)
    walkable[50:60, 100:110] = True
    grid = lw.Grid(walkable=walkable, transform=(1, 0, 0, 0, 1, 0))
    ax = drawn(grid)
    assert (*ax.get_xlim(), *ax.get_ylim()) == (98, 112, 48, 62)


def test_what_cannot_be_drawn_is_named(tmp_path):
    grid, other = lw.Grid(walls=[[0, 0]]), lw.Grid(walls=[[0], [0]])
    path = grid.path((0, 0), (0, 1))
    chain = lw.Graph([(node, node + 1) for node in range(600)])
    for words, attempt in {
        "needs a Grid": lambda: drawn(path),
        "field=": lambda: drawn(grid, grid.field_to([(0, 0)])),
        "outside the grid": lambda: drawn(other, path),
        "the field has shape": lambda: drawn(other, field=grid.field_to([(0, 0)])),
        "positions=": lambda: drawn(chain),
        "trace=True": lambda: plot.animate(grid, path, tmp_path / "a.gif"),
        "end in .gif": lambda: plot.animate(grid, path, tmp_path / "a.mp4"),
    }.items():
        with pytest.raises(lw.LeastwayError, match=words):
            attempt()


@pytest.mark.parametrize("gap", [np.inf, np.nan, np.ma.masked])
def test_an_array_of_costs_spans_the_fields_colours_and_leaves_its_gaps_bare(gap):
    grid, costs = lw.Grid(walls=np.zeros((1, 3))), np.ma.array([[100.0, 101, 0]])
    costs[0, 2] = gap
    cells = [(0, 0), (1, 0), (2, 0)]
    near, far, bare = colours_at(drawn(grid, field=costs), cells)
    assert [near, far] == [FIELD(end, bytes=True)[:3] for end in (0.0, 1.0)]
    assert bare == colours_at(drawn(grid), cells)[2]


def all_differ(colours):
    return (np.abs(np.diff(np.array(colours, int), axis=0)).sum(axis=1) > 20).all()


@pytest.mark.parametrize("kind", [lw.Grid, lw.HexGrid])
def test_a_very_dear_patch_leaves_other_costs_apart(kind):
    grid = kind(costs=[[1, 1, 2, 3, 4, 1e9]])
    cells = [(col, 0) for col in range(1, 6)]
    assert all_differ(colours_at(drawn(grid), cells))
    assert all_differ(colours_at(drawn(grid, field=grid.field_from([(0, 0)])), cells))
    encoded = re.search(r'base64,([^"]+)', grid._repr_html_())[1]
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))))
    assert all_differ(pixels[12, 36:140:24])


def test_fields_on_voxels_and_graphs_are_scaled_by_rank_too():
    voxels = lw.Grid(costs=np.array([1, 1, 1, 1e9]).reshape(1, 4, 1))
    ax = drawn(voxels, field=voxels.field_from([(0, 0, 0)]))
    assert all_differ(colours_at(ax, [(col, 0) for col in range(4)]))
    graph = lw.Graph([(0, 1, 1), (1, 2, 1), (2, 3, 1e9)])
    discs = drawn(graph, field=graph.field_from([0])).collections[1]
    assert all_differ(discs.get_facecolors() * 255)


@pytest.mark.parametrize("levels", [[1, 5], [1, 2, 1000], [0.5, 2, 3, 1e6], [1e7, 1e7 + 1]])
def test_the_bar_names_each_of_a_few_costs_beside_its_colour(levels):
    costs = np.full((9, 9), float(levels[0]))
    costs[0, : len(levels)] = levels
    ax = drawn(lw.Grid(costs=costs))
    cells = colours_at(ax, [(col, 0) for col in range(len(levels))])
    bar = ax.figure.axes[1]
    assert [float(label.get_text()) for label in bar.get_yticklabels()] == levels
    assert all_differ(cells)
    assert np.allclose(bar.collections[-1].to_rgba(levels, bytes=True)[:, :3], cells, atol=2)


def test_the_bar_spans_many_costs_with_true_labels_that_do_not_crowd():
    costs = np.random.default_rng(0).uniform(1, 2, (30, 30))
    costs[0, :2] = 1, 1e6
    bar = drawn(lw.Grid(costs=costs)).figure.axes[1]
    ticks = bar.get_yticks()
    assert [float(label.get_text()) for label in bar.get_yticklabels()] == ticks.tolist()
    assert (ticks[0], ticks[-1], len(ticks)) == (1, 1e6, 7)
    assert np.diff(bar.collections[-1].norm(ticks)).min() > 0.08


@given(seeds)
def test_shares_follow_the_ranks_of_the_costs(random):
    costs = np.round(random.lognormal(0, 3, random.integers(2, 2000)), random.integers(3))
    costs[:2] = 0, 1e5
    distinct = np.unique(costs)
    middles = np.array([(costs < cost).sum() + (costs == cost).sum() / 2 for cost in distinct])
    among_all, among_distinct, sizes = (
        (values - values[0]) / np.ptp(values)
        for values in (middles, np.arange(len(distinct)), distinct)
    )
    expected = (3 * among_all + 3 * among_distinct + sizes) / 7
    assert QuantileScale(costs).share_of(distinct) == pytest.approx(expected, abs=1 / 250)


def test_rounding_does_not_part_equal_costs_nor_a_dear_start_join_unequal_ones():
    assert len(QuantileScale(np.array([0.3, 0.1 + 0.2, np.inf])).costs) == 1
    costs = 1e9 + np.linspace(0, 50, 10_000)
    assert QuantileScale(costs).share_of(costs[5000]) == pytest.approx(0.5, abs=0.01)


CELLS = [(0, 0), (0, 2), (1, 2)]


@pytest.mark.parametrize(
    "form", [list, tuple, iter, np.array, pd.DataFrame, lambda cells: np.array(cells, float)]
)
def test_plain_cells_are_drawn_as_a_path(form):
    grid = lw.Grid(walls=np.zeros((2, 3)))
    (line,) = drawn(grid, form(CELLS)).lines
    assert line.get_xydata().tolist() == [[0, 0], [2, 0], [2, 1]]
    several = [form(CELLS), [], grid.path((0, 0), (0, 1)), [(1, 1)]]
    assert [len(line.get_xdata()) for line in drawn(grid, several).lines] == [3, 2, 1]
    assert len(drawn(grid, np.array([CELLS, CELLS])).lines) == 2


@pytest.mark.parametrize("labels", [["ab", "cd", "e"], [7, 8, 9], [(0, 0), (0, 1), (1, 1)]])
def test_plain_labels_are_drawn_as_a_path(labels):
    a, b, c = labels
    graph = lw.Graph([(a, b, 1), (b, c, 1)], positions={a: (0, 0), b: (1, 5), c: (2, 0)})
    (line,) = drawn(graph, [c, b]).lines
    assert line.get_xydata().tolist() == [[2, 0], [1, 5]]
    assert [len(line.get_xdata()) for line in drawn(graph, [labels, (a, b)]).lines] == [3, 2]


def test_a_list_that_is_no_path_is_refused_with_its_place():
    grid, graph = lw.Grid(walls=np.zeros((3, 3))), lw.Graph([("a", "b", 1)])
    for map, paths, words in [
        (grid, (0, 1), "for one cell write [(0, 1)]"),
        (grid, [(0, 0), (0, 3)], "paths[1] (0, 3) is outside"),
        (grid, [CELLS, [(0, 0), (0.5, 1)]], "paths[1][1] must be a cell"),
        (grid, set(CELLS), "in order"),
        (grid, np.eye(3, dtype=bool), "mask"),
        (grid, None, "must be a Path"),
        (graph, ["a", "z"], "paths[1] 'z' is not a node"),
        (graph, {"a": ["a"], "b": ["a", "b"]}, "in order"),
        (graph, "ab", "in order"),
    ]:
        with pytest.raises(lw.LeastwayError, match=re.escape(words)):
            drawn(map, paths)


def two_rooms(kind=lw.Grid, **rules):
    walls = np.zeros((3, 7))
    walls[:, 3] = 1
    grid = kind(walls=walls, **rules)
    grid.link((0, 1), (0, 5), 1, both_ways=False)
    return grid


def gaps(ax):
    return int(np.isnan(ax.lines[0].get_xdata()).sum())


@pytest.mark.parametrize("kind", [lw.Grid, lw.HexGrid])
def test_a_link_is_a_gap_between_two_rings(kind):
    grid = two_rooms(kind)
    path = grid.path((2, 0), (2, 6))
    for form in (path, list(path), grid.smooth(path)):
        ax = drawn(grid, form)
        assert colours_at(ax, [(3, 0)]) == [WALL_COLOUR]
        assert ax.lines[0].get_xydata()[ax.lines[0].get_markevery()].tolist() == [[1, 0], [5, 0]]


def test_only_a_link_that_is_taken_breaks_the_line():
    grid = lw.Grid(walls=np.zeros((6, 6)))
    grid.link((0, 0), (5, 5), 9)
    assert gaps(drawn(grid, grid.path((0, 0), (5, 5)))) == 1
    assert gaps(drawn(grid, grid.path((0, 0), (5, 5), any_angle=True))) == 0
    corner = lw.Grid(walls=[[0, 1], [1, 0]], diagonal=True)
    corner.link((0, 0), (1, 1), 1)
    assert gaps(drawn(corner, corner.path((0, 0), (1, 1)))) == 1


@pytest.mark.parametrize("options", [{}, {"any_angle": True}, {"algorithm": "bidirectional"}])
def test_no_frame_of_a_replay_draws_through_a_wall(tmp_path, options):
    grid = two_rooms()
    plot.animate(grid, grid.path((2, 0), (2, 6), trace=True, **options), tmp_path / "a.gif")
    walls = set()
    with Image.open(tmp_path / "a.gif") as replay:
        for frame in range(replay.n_frames):
            replay.seek(frame)
            is_wall = (np.asarray(replay.convert("RGB")) == WALL_COLOUR).all(axis=2)
            walls.add(is_wall[60:-60, replay.width // 2 + 18].sum())
    assert len(walls) == 1 and walls.pop() > 100


@pytest.mark.filterwarnings("error")
def test_control_characters_in_labels_are_drawn_as_escapes(tmp_path):
    graph = lw.Graph([("a\x1b", "b\x9b", 1), ("b\x9b", "\udc80\0", 1)])
    path, picture = graph.path("a\x1b", "\udc80\0", trace=True), io.BytesIO()
    ax = drawn(graph, path)
    ax.figure.savefig(picture, format="svg")
    ElementTree.fromstring(picture.getvalue())
    assert {r"a\x1b", r"b\x9b", r"\udc80\x00"} <= {text.get_text() for text in ax.texts}
    plot.animate(graph, path, tmp_path / "a.gif")


@pytest.mark.parametrize(
    ("grid", "head"),
    [
        (lw.Grid(walls=np.zeros((3, 3))), (1, 2)),
        (lw.Grid(walls=np.zeros((3, 3)), transform=(5, 1, 100, 0, -9, 50), spacing=1), (0, 1)),
        (lw.HexGrid(walls=np.zeros((3, 3)), layout="odd-q"), (2, 2)),
    ],
)
def test_a_thin_wall_is_a_bar_between_its_cells_and_a_ledge_bends_the_open_way(grid, head):
    tail, onward = drawn(grid, [(1, 1), head]).lines[0].get_xydata()
    spots = [(tail + onward) / 2, 0.7 * tail + 0.3 * onward, tail]
    grid.block((1, 1), head)
    assert [colour == WALL_COLOUR for colour in colours_at(drawn(grid), spots)] == [1, 0, 0]
    grid.unblock(head, (1, 1), both_ways=False)
    assert [colour == WALL_COLOUR for colour in colours_at(drawn(grid), spots)] == [0, 1, 0]
    assert "1 blocked step" in repr(grid)


def test_avoided_nodes_are_crossed_out():
    grid, mask = lw.Grid(walls=np.zeros((2, 3))), np.array([[0, 0, 1], [0, 0, 0]], bool)
    assert drawn(grid, avoid=mask).collections[-1].get_offsets().tolist() == [[2, 0]]
    graph = lw.Graph([("a", "b")], positions={"a": (0, 0), "b": (3, 4)})
    assert drawn(graph, avoid=["b"]).collections[-1].get_offsets().tolist() == [[3, 4]]


def cone(size=90):
    return -10 * np.hypot(*np.indices((size, size)) - size // 2)


@pytest.mark.parametrize(
    "transform", [None, (30, 0, 0, 0, -30, 0), (30, 0, 0, 0, 30, 0), (18, -24, 0, 24, 18, 0)]
)
def test_relief_is_lit_from_the_pages_upper_left(transform):
    grid = lw.Grid(elevation=cone(), transform=transform, spacing=30)
    ax = drawn(grid, colorbar=False)
    ax.apply_aspect()
    top = ax.transData.transform(grid.to_world((45, 45)) if transform else (45, 45))
    around = top + 40 * np.array([(-1, 1), (1, 1), (-1, -1), (1, -1)])
    lit, one, other, dark = map(sum, colours_at(ax, ax.transData.inverted().transform(around)))
    assert lit > one + 30 and one > dark + 30 and abs(one - other) < 20


def test_relief_in_degrees_has_its_true_aspect_and_true_slopes():
    grid = lw.Grid(elevation=cone(), transform=(0.002, 0, 8, 0, -0.001, 60.045), crs="EPSG:4326")
    ax = drawn(grid, colorbar=False)
    assert ax.get_aspect() == pytest.approx(2)
    north, west = map(sum, colours_at(ax, grid.to_world([(20, 45), (45, 20)])))
    assert abs(north - west) < 6


def test_friction_walls_and_a_field_show_on_relief():
    heights, friction = np.zeros((90, 90)) + np.arange(90), np.ones((90, 90))
    heights[:20, :20], friction[70:], friction[:20, 70:] = np.nan, 4, lw.WALL
    grid = lw.Grid(elevation=heights, costs=friction)
    points = [(10, 10), (80, 10), (21, 10), (45, 55), (45, 80)]
    ax = drawn(grid)
    void, wall, shore, plain, dear = colours_at(ax, points)
    assert void == wall == WALL_COLOUR and shore == plain and sum(dear) < sum(plain) - 100
    assert ax.figure.axes[1].get_ylabel() == "friction"
    shown = colours_at(drawn(grid, field=grid.field_from([(45, 45)], max_cost=20)), points)
    assert shown[3] != plain and shown[4] == dear


@pytest.mark.parametrize("heights", [[[5.0]], [[5, 5], [5, 5]], [[np.nan, np.nan]], [[-9, 0, 7]]])
def test_any_elevation_can_be_drawn(heights):
    grid = lw.Grid(elevation=heights)
    [colour] = colours_at(drawn(grid), [(0.1, 0.1)])
    assert (colour == WALL_COLOUR) == np.isnan(heights[0][0])


def test_a_picture_cropped_to_a_field_keeps_each_cell_in_its_place():
    from leastway.plot._still import draw_scene, focus_on, scene_of

    heights = np.zeros((500, 400))
    heights[300:304, 108:112] = np.nan
    grid = lw.Grid(elevation=heights)
    field, scene = grid.field_from([(300, 100)], max_cost=9), scene_of(grid)
    focus_on(scene, [], [], field)
    draw_scene(scene, [], field, ax := Figure((4, 4)).subplots(), False)
    assert np.ptp(scene.bounds, axis=0).max() < 60
    wall, beside, within, beyond = colours_at(ax, [(108, 300), (107, 300), (100, 288), (100, 286)])
    assert wall == WALL_COLOUR != beside
    assert beyond == colours_at(ax, [(88, 288)])[0] != within


def test_an_isochrone_on_a_grid_veils_only_its_own_band():
    from leastway.plot._areas import draw_areas, outline_of
    from leastway.plot._still import scene_of

    grid = lw.Grid(walls=np.zeros((70, 70)))
    areas = grid.field_from([(30, 40)], any_angle=True).isochrones([10, 20])
    outlines = {str(at): outline_of(scene_of(grid), area) for at, area in enumerate(areas)}
    points, alone, both = [(40, 30), (40, 45), (5, 65)], drawn(grid), drawn(grid)
    draw_areas(alone, {"0": outlines["0"]}, True)
    draw_areas(both, outlines, True)
    inner, band, outside = colours_at(both, points)
    assert inner == colours_at(alone, points)[0] != band != outside == GROUND_COLOURS[0]


def test_places_on_edges_are_crossed_out_and_joined():
    graph = lw.Graph([(0, 1, 4), (1, 2, 4)], positions={0: (0, 0), 1: (4, 0), 2: (4, 4)})
    start, closed = graph.snap([(1, 0), (4, 3)])
    ax = drawn(graph, graph.path(start, 1), avoid=[closed, 2])
    assert ax.lines[0].get_xydata().tolist() == [[1, 0], [4, 0]]
    assert [[4, 4], [4, 3]] in [marks.get_offsets().tolist() for marks in ax.collections]
