"""Huge arguments to a graph's questions are answered quickly, or refused with the limit."""

import itertools

import numpy as np
import pytest
import shapely

import leastway as lw
from leastway._core.agents.improving.lns import Improver
from leastway._geometry.points import Points
from leastway._maps.agents import improving
from leastway._maps.graph.lines import gaps
from leastway._maps.graph.roads import alternatives
from leastway.errors import OutsideError, TooLargeError


def streets(side, gap=0.0):
    """Lines of length 1 - `gap`, to the east and to the north of each point of a square."""
    corners = np.argwhere(np.ones((side, side))).repeat(2, axis=0)
    ends = corners + np.tile(np.eye(2), (side * side, 1)) * (1 - gap)
    return shapely.linestrings(np.stack([corners, ends], axis=1))


def hub(spokes):
    """Edge n leads from node n + 1 to the hub, 0, and edge `spokes + n` leads back."""
    rim, middle = np.arange(1, spokes + 1), np.zeros(spokes, int)
    return lw.Graph.from_arrays(np.append(rim, middle), np.append(middle, rim))


@pytest.mark.parametrize(("overlap", "limit"), [(1, "MOST_ROUTES"), (0.9, "MOST_DETOURS")])
def test_alternatives_stop_at_their_limit(monkeypatch, overlap, limit):
    monkeypatch.setattr(alternatives, limit, 50)
    graph = lw.Graph.from_lines(streets(20))
    ends = graph.nearest_node([(0, 0), (19, 19)])
    assert len(graph.alternatives(*ends, 50, overlap)) == 50
    with pytest.raises(TooLargeError, match="over 50 alternatives, which is the limit"):
        graph.alternatives(*ends, 10**9, overlap)


@pytest.mark.parametrize("levels", [range(10**12), itertools.count(), np.zeros(1001)])
def test_levels_have_a_limit(levels):
    road, grid = lw.Graph.from_lines(streets(1)), lw.Grid(walls=[[0, 0]])
    for field in (road.field_from([0]), grid.field_from([(0, 0)])):
        assert len(field.isochrones([1] * 1000)) == 1000
        with pytest.raises(TooLargeError, match="the limit is 1,000"):
            field.isochrones(levels)


def test_lower_levels_add_few_vertices_to_an_isochrone():
    field = lw.Graph.from_lines(streets(5)).field_from([0])
    areas = field.isochrones(np.linspace(1, 20, 20))
    assert all(map(shapely.within, areas, areas[1:]))
    assert shapely.get_num_coordinates(areas[-1]) < 1000


def test_a_tolerance_that_spans_a_large_layer_is_refused():
    assert lw.Graph.from_lines(streets(50, 0.01), tolerance=0.1).path(0, 2000)
    with pytest.raises(TooLargeError, match=r"5,000 segments .* the limit is 1,000"):
        lw.Graph.from_lines(streets(50), tolerance=1e100)


def test_small_batches_join_the_same_gaps(monkeypatch):
    monkeypatch.setattr(gaps, "_BATCH_PAIRS", 20)
    graph = lw.Graph.from_lines(streets(5, 0.01), tolerance=0.1)
    assert len(graph.nodes) == 35
    assert graph.path(*graph.nearest_node([(0, 0), (4, 4)])).cost == 8


def test_a_hub_takes_a_forbidden_turn_from_each_way_in():
    graph = hub(500)
    graph.forbid_turns(range(500), range(500, 1000))
    assert graph.path(7, 9).edges == [6, 508]


def test_turns_that_would_add_too_many_arcs_are_refused():
    graph = hub(5000)
    with pytest.raises(TooLargeError, match=r"25,000,000 arcs .* the limit is 20,000,000"):
        graph.forbid_turns(range(5000), range(5000, 10_000))
    assert graph.path(1, 2).cost == 2


@pytest.mark.parametrize("count", [1, 20])
def test_a_point_beyond_the_projection_does_not_snap(count):
    # So far from its meridian UTM is stretched, and distances are measured on the globe.
    points = Points(np.array([(3e6, 4e6), (3.1e6, 4e6)]), "EPSG:32632", False)
    graph = lw.Graph([(0, 1)], directed=False, positions=points)
    with pytest.raises(OutsideError, match=r"\(1000000000.0, 0.0\) lies beyond"):
        graph.snap([(3e6, 4e6)] * count + [(1e9, 0.0)], max_distance=10)


def test_improving_a_plan_starts_only_a_few_threads_for_each_core(monkeypatch):
    seeds = []
    monkeypatch.setattr(improving, "worker_count", lambda workers: 1)
    monkeypatch.setattr(improving, "Improver", lambda *a: seeds.append(a[3]) or Improver(*a))
    assert hub(3).plan([1, 2], [2, 1], improve=0.01, workers=10**6)
    assert len(set(seeds)) == 4


@pytest.mark.filterwarnings("error")
def test_a_total_may_overflow():
    assert lw.Graph([(0, 1), (1, 2)]).path(0, 2).total([1e308, 1e308]) == np.inf


@pytest.mark.filterwarnings("error")
def test_isochrones_nest_beside_a_node_that_lies_very_far_off():
    graph = lw.Graph([(0, 1), (1, 2)], positions=[(0, 0), (1, 0), (2.0**63, 0)])
    near, far = graph.field_from([0]).isochrones([0.5, np.inf])
    assert near.within(far)
