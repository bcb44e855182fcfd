import itertools
import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from leastway._geometry.isochrones import Stretches, isochrones

shapely = pytest.importorskip("shapely")


def stretches_of(roads, *sources, one_way=()):
    """The field of plain distance over roads that are pairs of points."""
    graph = nx.DiGraph()
    graph.add_nodes_from(sources)
    arcs = [*roads, *(road[::-1] for road in roads), *one_way]
    graph.add_weighted_edges_from((a, b, math.dist(a, b)) for a, b in arcs)
    costs = nx.multi_source_dijkstra_path_length(graph, set(sources))
    starts, ends = np.array([*arcs, *((s, s) for s in sources)], float).transpose(1, 0, 2)
    first = np.array([costs.get(tuple(start), math.inf) for start in starts.tolist()])
    return Stretches(starts, ends, first, first + np.hypot(*(ends - starts).T))


def lattice(size, step=100, west=0):
    cells = nx.grid_2d_graph(size, size).edges
    return [tuple((west + x * step, y * step) for x, y in road) for road in cells]


def chain(points):
    return list(itertools.pairwise(map(tuple, np.asarray(points, float).tolist())))


def holds(area, *point):
    return shapely.intersects_xy(area, *point)


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_areas_hold_the_road_within_each_level_and_no_other(seed):
    random = np.random.default_rng(seed)
    shifts = random.uniform(-30, 30, (6, 6, 2)) * (seed % 2)
    roads = [
        tuple(tuple((100 * np.array(end) + shifts[end]).tolist()) for end in road)
        for road in nx.grid_2d_graph(6, 6).edges
        if random.random() < 0.8
    ]
    sources = {roads[at][0] for at in random.integers(len(roads), size=2)}
    stretches = stretches_of(roads[::2], *sources, one_way=roads[1::2])
    levels = random.choice([0, 100, 200, *random.uniform(0, 700, 3)], 3).tolist()
    areas = isochrones(stretches, levels, False)

    spots = {}
    for a, b, first, last in zip(*stretches, strict=True):
        for share in np.arange(0.05, 1, 0.1):
            spot = tuple((a + share * (b - a)).round(6))
            cost = first * (1 - share) + last * share
            spots[spot] = min(cost, spots.get(spot, math.inf))
    points, costs = shapely.points(list(spots)), np.array(list(spots.values()))
    for level, area in zip(levels, areas, strict=True):
        assert area.is_valid
        assert area.geom_type in ("Polygon", "MultiPolygon")
        inside = shapely.intersects(area, points)
        assert inside[costs <= level].all()
        assert not inside[costs > level + 2].any()
        assert all(area.covers(b) for a, b in zip(levels, areas, strict=True) if a <= level)


def test_a_straight_road_ends_where_the_budget_does():
    stretches = stretches_of([((0, 0), (1000, 0))], (0, 0))
    far, none, start, near, whole = isochrones(stretches, [700, -1, 0, 250, math.inf], False)
    assert [a.bounds[2] for a in (start, near, far)] == pytest.approx([0, 250, 700], abs=0.5)
    assert none.is_empty
    assert holds(start, 0, 0)
    assert holds(whole, 1000, 0)
    assert 0 < whole.area < 20 * 1000


def test_a_street_reached_from_both_ends_keeps_its_middle_out():
    stretches = stretches_of([((0, 0), (1000, 0))], (0, 0), (1000, 0))
    apart, met = isochrones(stretches, [400, 500], False)
    assert holds(apart, [399, 402, 598, 601], 0).tolist() == [True, False, False, True]
    assert met.covers(shapely.LineString([(0, 0), (1000, 0)]))


@pytest.mark.parametrize("ask", ["field_from", "field_to"])
def test_places_on_a_long_road_get_its_whole_margin(ask):
    graph = lw.Graph([(0, 1, 1000)], directed=False, positions=[(7, 3), (607, 803)])
    places = graph.snap([(7 + 0.6 * along, 3 + 0.8 * along) for along in (333, 777)])
    [area] = getattr(graph, ask)(places).isochrones([100])
    along = np.array([231, 235, 333, 431, 435, 675, 679, 875, 879])
    beside = holds(area, 7 + 0.6 * along + 0.8 * 3, 3 + 0.8 * along - 0.6 * 3)
    assert along[beside].tolist() == [235, 333, 431, 679, 875]


def test_costs_may_fall_along_a_stretch():
    ends = np.array([[0.0, 0]]), np.array([[100.0, 0]])
    [area] = isochrones(Stretches(*ends, np.array([10.0]), np.array([0.0])), [3], False)
    assert area.bounds[0] == pytest.approx(70, abs=0.1)


@pytest.mark.parametrize(("size", "step"), [(2, 100), (3, 1), (9, 0.001), (9, 5000)])
def test_blocks_are_filled_in_any_unit(size, step):
    [area] = isochrones(stretches_of(lattice(size, step), (0, 0)), [100 * step], False)
    side = (size - 1) * step
    assert area.covers(shapely.box(0, 0, side, side))
    assert area.area < 1.2 * side**2


@pytest.mark.parametrize("turn", [1.5 * math.pi, 2 * math.pi])
def test_a_bay_or_a_lake_stays_open(turn):
    angles = np.linspace(0, turn, 200)
    shore = np.stack([2000 * np.cos(angles) - 2000, 2000 * np.sin(angles)], 1).round(6)
    for town in ([], lattice(5)):
        [area] = isochrones(stretches_of(chain(shore) + town, (0, 0)), [1e6], False)
        assert not area.intersects(shapely.Point(-2000, 0).buffer(1500))


def test_a_tunnel_leaves_no_slit_but_a_yard_with_no_way_in_stays_out():
    tunnel, yard = chain([(-300, 250), (220, 240), (800, 250)]), [((120, 450), (180, 450))]
    [area] = isochrones(stretches_of(lattice(6) + tunnel + yard, (0, 0)), [5000], False)
    assert area.covers(shapely.box(0, 0, 500, 400))
    assert not holds(area, [-50, 150, 550], [245, 450, 245]).any()


def test_the_outline_has_no_ears_where_the_budget_runs_out():
    comb = [*chain([(0, 0), (100, 0), (200, 0)]), *(((x, 0), (x, 900)) for x in (0, 100, 200))]
    feet = (0, 0), (100, 0), (200, 0)
    [area] = isochrones(stretches_of(comb + lattice(7, west=10**5), *feet), [400], False)
    assert area.bounds[3] == pytest.approx(400, abs=1)


def test_far_flung_sources_give_the_areas_that_each_gives_alone():
    roads = lattice(8) + lattice(8, west=500_000)
    [alone] = isochrones(stretches_of(roads, (300, 300)), [250], False)
    [both] = isochrones(stretches_of(roads, (300, 300), (500_300, 300)), [250], False)
    assert [part.area for part in both.geoms] == pytest.approx([alone.area] * 2, rel=0.25)


@pytest.mark.parametrize("west", [15, 179.99])
def test_degrees_far_north_give_the_area_that_metres_do(west):
    flat = stretches_of(lattice(9), (400, 400))
    degree = np.array([math.cos(math.radians(78)), 1]) * 111_000
    ends = [(points / degree + (west + 180, 78)) % 360 - (180, 0) for points in flat[:2]]
    [plain] = isochrones(flat, [330], False)
    [area] = isochrones(Stretches(*ends, *flat[2:]), [330], True)
    assert area.is_valid
    assert -180 <= area.bounds[0] < area.bounds[2] <= 180
    assert area.area * degree.prod() == pytest.approx(plain.area, rel=0.05)
    assert holds(area, *ends[0][flat.start_costs <= 330].T).all()


def test_nothing_but_a_source_or_nothing_at_all():
    [dot] = isochrones(stretches_of([], (3, 4)), [1], False)
    assert holds(dot, 3, 4)
    none = Stretches(np.empty((0, 2)), np.empty((0, 2)), np.empty(0), np.empty(0))
    assert [area.is_empty for area in isochrones(none, [1, 2], True)] == [True, True]
