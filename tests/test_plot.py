import io

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

import leastway as lw
from leastway import plot
from leastway._describe import GROUND_COLOURS, WALL_COLOUR
from leastway.plot._scene import CLOSED, FIELD, OPEN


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
