"""The costs that a field's isochrones are drawn from, held against the field's own paths."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from leastway._roads.stretches import stretches_of
from road_oracle import some_ends, towns
from strategies import seeds

pytestmark = pytest.mark.filterwarnings("ignore:.* lies far from the graph")  # random ones may


@settings(max_examples=max(settings().max_examples // 2, 1))
@given(towns(), seeds, st.booleans())
def test_the_cost_along_the_roads_is_that_of_a_path_to_each_spot(town, random, backward):
    graph = town.graph()
    *roots, cut = some_ends(town, graph, random, 3)
    sweep = graph.field_to if backward else graph.field_from
    field = sweep(roots, initial=[0, 2], avoid=[cut] * random.integers(2))
    sweep = field._costs, backward, field._roots, field._avoided
    starts, ends, start_costs, end_costs = stretches_of(field._reach, *sweep)
    lines = shapely.linestrings(np.stack([starts, ends], axis=1))
    for place in graph.snap(random.uniform(0, 100, (6, 2))):
        point = shapely.Point(place.point)
        if place.fraction in (0, 1) or place in (*roots, cut):
            continue
        on = np.flatnonzero((shapely.distance(lines, point) < 1e-9) & (start_costs < math.inf))
        shares = shapely.line_locate_point(lines[on], point, normalized=True)
        costs = start_costs[on] + shares * (end_costs[on] - start_costs[on])
        assert costs.min(initial=math.inf) == pytest.approx(field.path(place).cost, abs=1e-6)


def test_no_road_leads_to_an_avoided_goal():
    road = lw.Graph([("a", "b", 100)], directed=False, positions={"a": (0, 0), "b": (100, 0)})
    goal = road.snap((50, 1))
    (area,) = road.field_to([goal], avoid=[goal]).isochrones([30])
    assert not area.intersects(shapely.MultiPoint([(30, 0), (70, 0)]))


def test_isochrones_count_parts_of_edges_within_max_cost():
    road = lw.Graph([("a", "b", 100)], directed=False, positions={"a": (0, 0), "b": (100, 0)})
    field = road.field_from([road.snap((50, 1))], max_cost=30)
    wide, narrow = field.isochrones(np.array([30, 10]))
    assert (wide.bounds[::2], narrow.bounds[::2]) == (
        pytest.approx((20, 80), abs=3),
        pytest.approx((40, 60), abs=3),
    )
    for levels, message in (
        ([31], "stopped at max_cost=30"),
        ([math.nan], "NaN"),
        (5, r"write \[5\]"),
    ):
        with pytest.raises(lw.LeastwayError, match=message):
            field.isochrones(levels)
