import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import leastway as lw
from leastway._rasters import rings
from leastway._rasters.isochrones import Reached, isochrones
from leastway.frame import Frame

shapely = pytest.importorskip("shapely")
pytest.importorskip("contourpy")

COSTS = arrays(
    float,
    array_shapes(min_dims=2, max_dims=2, max_side=7),
    elements=st.sampled_from([-2, 0, 1, 1 + 1e-15, 2, 3, 1e150, np.inf, np.inf]),
    fill=st.nothing(),
)
FRAMES = [None, Frame((30, 0, 6e5, 0, -10, 5e6)), Frame((1 / 3600, 0, 179, 0, 1 / 3600, -80))]
LEVELS = [-3, -2, 0, 0.3, 0.99, 1, 1.6, 2, 3, 1e149, np.inf]


def drawn(costs, levels, frame=None):
    costs = np.array(costs, float)
    return isochrones(Reached(costs.shape, costs), frame, None, levels)


@settings(max_examples=80)
@given(COSTS, st.sampled_from(FRAMES))
def test_areas_are_valid_and_nested_and_hold_just_the_centres_within(costs, frame):
    cells = np.moveaxis(np.indices(costs.shape), 0, -1)
    points = cells[..., ::-1] if frame is None else frame.to_world(cells)
    areas, numbers = drawn(costs, LEVELS, frame), np.flatnonzero(costs < np.inf)
    sparse = Reached(costs.shape, costs.ravel()[numbers], numbers)
    assert isochrones(sparse, frame, None, LEVELS) == areas
    for level, area, lower in zip(LEVELS, areas, [areas[0], *areas], strict=False):
        assert area.is_valid, shapely.is_valid_reason(area)
        within = (costs <= level) & (costs < np.inf)
        for test in (shapely.contains_xy, shapely.intersects_xy):
            assert (test(area, points[..., 0], points[..., 1]) == within).all()
        assert lower.is_empty or area.covers(lower)
    size = 1 if frame is None else abs(frame.transform[0] * frame.transform[4])
    assert areas[-1].area / size == pytest.approx(np.isfinite(costs).sum(), rel=1e-3)


def test_an_area_reaches_the_edges_of_walls_and_the_level_between_centres():
    [area] = drawn([[0, 1, 2, 3], [np.inf] * 4], [1.75])
    assert area.equals(shapely.box(-0.5, -0.5, 1.75, 0.5))


def test_a_wall_is_a_square_hole():
    [area] = drawn([[0, 1, 2], [1, np.inf, 3], [2, 3, 4]], [4])
    assert area.equals(shapely.box(-0.5, -0.5, 2.5, 2.5) - shapely.box(0.5, 0.5, 1.5, 1.5))
    assert area.exterior.is_ccw


def test_a_cone_gives_a_circle_on_a_turned_grid():
    cone = np.hypot(*(np.indices((61, 61)) - 30))
    [area] = drawn(cone, [25], Frame((3, 4, 100, 4, -3, 200)))
    assert area.area == pytest.approx(np.pi * 125**2, rel=1e-3)


def test_a_bounded_field_gives_the_area_that_a_whole_one_does():
    grid = lw.Grid(costs=np.ones((300, 400)), transform=(30, 0, 6e5, 0, -30, 5e6))
    whole, bounded = (grid.field_from([(200, 310)], max_cost=most) for most in (np.inf, 300))
    assert bounded.isochrones([200])[0].equals(whole.isochrones([200])[0])
    with pytest.raises(lw.LeastwayError, match="max_cost=300"):
        bounded.isochrones([301])


def test_islands_and_holes_go_to_the_right_shells():
    costs = np.random.default_rng(0).random((60, 70))
    for level, area in zip((0.6, 0.8), drawn(costs, [0.6, 0.8]), strict=True):
        assert area.is_valid
        assert (shapely.contains_xy(area, *np.indices(costs.shape)[::-1]) == (costs <= level)).all()


def test_far_apart_catchments_take_no_room_for_the_box_round_them():
    grid = lw.Grid(walls=np.zeros((2000, 2000), bool))
    sources = [(at, at * 37 % 1980 + 10) for at in range(10, 1990, 20)]
    field = grid.field_from(sources, max_cost=3)
    [one] = grid.field_from(sources[:1], max_cost=3).isochrones([2.5])
    tracemalloc.start()
    [area] = field.isochrones([2.5])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2e6
    assert shapely.area(area.geoms).tolist() == [one.area] * len(sources)


@pytest.mark.parametrize("tile", [1, 2, 5])
def test_clusters_traced_apart_give_the_area_traced_whole(monkeypatch, tile):
    monkeypatch.setattr(rings, "_TILE", tile)
    rng = np.random.default_rng(tile)
    costs = np.where(rng.random((40, 50)) < 0.7, rng.random((40, 50)), np.inf)
    numbers, levels = np.flatnonzero(costs < np.inf), [0.02, 0.1, 0.5, 0.9]
    apart = isochrones(Reached(costs.shape, costs.ravel()[numbers], numbers), None, None, levels)
    assert shapely.equals_exact(apart, drawn(costs, levels), normalize=True).all()


def test_a_lack_of_memory_is_our_error(monkeypatch):
    monkeypatch.setattr(Reached, "boxes", lambda *_: np.empty(2**60, bool))
    with pytest.raises(lw.errors.TooLargeError, match="not enough memory for these isochrones"):
        drawn([[1]], [1])


def test_levels_keep_their_order_and_one_below_every_cost_is_empty():
    high, none, again = drawn([[1, 2]], np.array([2, 0, 2]))
    assert (high.area, none.geom_type, none.is_empty, again.area) == (2, "Polygon", True, 2)
    assert drawn(np.empty((0, 0)), [1])[0].is_empty


@pytest.mark.parametrize(
    ("levels", "message"), [(3, r"write \[3\]"), ([np.nan], "NaN"), ([6], "max_cost=5")]
)
def test_bad_levels_are_refused(levels, message):
    with pytest.raises(lw.LeastwayError, match=message):
        isochrones(Reached((2, 2), np.zeros((2, 2))), None, None, levels, 5)


@pytest.mark.parametrize(
    ("shape", "layout", "reason"), [((2, 2), "odd-r", "hexes"), ((2, 2, 2), None, "3-D")]
)
def test_hexes_and_voxels_are_refused(shape, layout, reason):
    with pytest.raises(lw.LeastwayError, match=reason):
        isochrones(Reached(shape, np.zeros(shape)), None, layout, [1])
