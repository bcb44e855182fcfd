import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import leastway as lw
from leastway._rasters.isochrones import isochrones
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
    return isochrones(costs, (0, 0), costs.shape, frame, None, levels)


@settings(max_examples=80)
@given(COSTS, st.sampled_from(FRAMES))
def test_areas_are_valid_and_nested_and_hold_just_the_centres_within(costs, frame):
    cells = np.moveaxis(np.indices(costs.shape), 0, -1) + np.array([3, 5])
    points = cells[..., ::-1] if frame is None else frame.to_world(cells)
    areas = isochrones(costs, (3, 5), (20, 20), frame, None, LEVELS)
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


def test_levels_keep_their_order_and_one_below_every_cost_is_empty():
    high, none, again = drawn([[1, 2]], np.array([2, 0, 2]))
    assert (high.area, none.geom_type, none.is_empty, again.area) == (2, "Polygon", True, 2)
    assert drawn(np.empty((0, 0)), [1])[0].is_empty


@pytest.mark.parametrize(
    ("levels", "message"), [(3, r"write \[3\]"), ([np.nan], "NaN"), ([6], "max_cost=5")]
)
def test_bad_levels_are_refused(levels, message):
    with pytest.raises(lw.LeastwayError, match=message):
        isochrones(np.zeros((2, 2)), (0, 0), (2, 2), None, None, levels, 5)


@pytest.mark.parametrize(
    ("shape", "layout", "reason"), [((2, 2), "odd-r", "hexes"), ((2, 2, 2), None, "3-D")]
)
def test_hexes_and_voxels_are_refused(shape, layout, reason):
    with pytest.raises(lw.LeastwayError, match=reason):
        isochrones(np.zeros(shape), (0,) * len(shape), shape, None, layout, [1])
