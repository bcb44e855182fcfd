"""Pictures of graphs whose edges have shapes."""

import numpy as np
import pytest

import leastway as lw
from leastway._describe import furnished, view_graph
from leastway._geometry.shapes import Shapes, firsts_of

Figure = pytest.importorskip("matplotlib.figure").Figure

POINTS = np.array([(0.0, 0), (10, 0), (20, 0), (10, 10)])
# Tail, head and bends: two streets between the same junctions, a one-way street and a loop.
STREETS = [
    (0, 1, [(3, 2), (7, 2)]),
    (1, 0, [(7, 2), (3, 2)]),
    (0, 1, [(5, -8)]),
    (1, 0, [(5, -8)]),
    (1, 2, []),
    (2, 1, []),
    (2, 3, [(20, 10)]),
    (3, 0, [(0, 10)]),
    (3, 3, [(8, 14), (12, 14)]),
    (3, 3, [(12, 14), (8, 14)]),
]


def line_of(tail, head, bends):
    return np.array([POINTS[tail], *bends, POINTS[head]])


def roads(directed=True, move=lambda points: points, **options):
    tails, heads, bends = zip(*STREETS, strict=True)
    lengths = [np.hypot(*np.diff(line_of(*street), axis=0).T).sum() for street in STREETS]
    graph = lw.Graph.from_arrays(
        tails, heads, lengths, directed=directed, positions=move(POINTS), **options
    )
    flat = move(np.array([bend for some in bends for bend in some], float))
    return furnished(graph, shapes=Shapes(firsts_of(np.array(list(map(len, bends)))), flat))


def draw(graph, *paths, **options):
    return lw.plot.draw(graph, *paths, ax=Figure().subplots(), **options)


def pieces_in(collection):
    """Each straight piece, and the number of the line that holds it."""
    for number, line in enumerate(collection.get_paths()):
        for piece in np.stack([line.vertices[:-1], line.vertices[1:]], axis=1):
            if not np.isnan(piece).any():
                yield piece, number


def as_set(piece):
    return frozenset(map(tuple, piece.tolist()))


def test_each_open_street_is_drawn_once_along_its_shape():
    graph = roads()
    graph[3, 0] = lw.WALL
    lines = [line_of(*street) for street in STREETS if street[:2] != (3, 0)]
    expected = {as_set(line[at : at + 2]) for line in lines for at in range(len(line) - 1)}
    ax = draw(graph)
    drawn = [as_set(piece) for piece, _ in pieces_in(ax.collections[0])]
    assert set(drawn) == expected and len(drawn) == len(expected)
    assert ax.get_ylim()[0] < -8 and ax.get_ylim()[1] > 14


def test_a_route_takes_parts_of_edges_and_is_marked_at_its_places():
    graph = roads()
    start, goal = graph.snap([(5, 2.5), (21, 5)])
    ax = draw(graph, graph.path(start, goal, trace=True))
    assert np.allclose(ax.lines[0].get_xydata(), [(5, 2), (7, 2), (10, 0), (20, 0), (20, 5)])
    assert np.allclose([dots.get_offsets()[0] for dots in ax.collections[-2:]], [(5, 2), (20, 5)])
    assert np.allclose(draw(graph, [start, 1]).lines[0].get_xydata(), [(5, 2), (10, 0)])


def test_alternatives_show_even_where_they_share_a_road():
    graph = roads(directed=False)
    first, second = draw(graph, graph.alternatives(0, 2, max_overlap=1, max_stretch=9)).lines
    assert first.get_color() != second.get_color() and first.get_zorder() > second.get_zorder()
    assert first.get_linewidth() + 2 < second.get_linewidth()


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("verb", ["field_from", "field_to"])
@pytest.mark.parametrize("point", [(4, 2), (20, 7), (9, 12), (10, 0)])
def test_a_field_colours_each_piece_by_the_cost_of_getting_there(directed, verb, point):
    from leastway.plot._still import scene_of

    graph = roads(directed)
    root = graph.snap(point)
    scene, ax = scene_of(graph), Figure().subplots()
    scene.frame(ax)
    scale = scene.draw_field_of(ax, getattr(graph, verb)([root]))
    pieces, numbers = zip(*pieces_in(ax.collections[0]), strict=True)
    places = graph.snap(np.mean(pieces, axis=1))
    ends = [[root], places] if verb == "field_from" else [places, [root]]
    expected = scene.field_colours(scale.share_of(graph.cost_matrix(*ends).ravel()))
    assert np.abs(ax.collections[0].get_colors()[list(numbers)] - expected).max() < 0.04
    lengths = np.hypot(*np.diff(pieces, axis=1)[:, 0].T)
    assert lengths.sum() == pytest.approx(view_graph(graph).weights[[0, 2, 4, 6, 7, 8]].sum())


def test_a_field_that_stopped_and_an_array_colour_only_what_was_reached():
    graph = roads()
    field = graph.field_from([1], max_cost=12)
    for given, top in ((field, 2), (field.costs, 0)):
        coloured = draw(graph, field=given).collections[1]
        points = np.vstack([piece for piece, _ in pieces_in(coloured)])
        assert points[points[:, 0] > 19.9, 1].max() == pytest.approx(top, abs=0.2)
        assert points[:, 1].max() < 2.2


def test_roads_over_the_180th_meridian_stay_together():
    def move(points):
        return (points / 100 + (179.95, 0) + 180) % 360 - 180

    graph = roads(move=move, geographic=True)
    ax = draw(graph, graph.path(0, 2))
    assert np.ptp(ax.get_xlim()) < 0.3 and np.ptp(ax.lines[0].get_xdata()) == pytest.approx(0.2)
