"""`path_via`: one path through several stops."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed
from oracle import dijkstra, near
from strategies import GraphSpec, even_grids, free_cells, maps, nodes_of

ROOM = [[0] * 5] * 5


def visits_in_order(path, stops):
    at, nodes = 0, list(path)
    for stop in stops:
        at = nodes.index(stop, at)
    return (nodes[0], nodes[-1]) == (stops[0], stops[-1])


@given(maps(), st.booleans(), st.data())
def test_a_trip_costs_what_its_cheapest_legs_do(spec, prepared, data):
    stops = data.draw(st.lists(nodes_of(spec), min_size=1, max_size=4))
    adjacency, built = spec.adjacency(), indexed(spec.build()) if prepared else spec.build()
    legs = list(pairwise(stops)) or [(stops[0], stops[0])]
    costs = [dijkstra(adjacency, [a]).get(b, math.inf) for a, b in legs]
    path = built.path_via(stops)
    assert path.cost == near(sum(costs))
    if math.inf in costs:
        assert (len(path), path.status) == (0, built.path(*legs[costs.index(math.inf)]).status)
        return
    assert path.found and visits_in_order(path, stops)
    assert path.cost == near(sum(adjacency[a][b] for a, b in pairwise(path)))
    if isinstance(spec, GraphSpec):
        taken = [spec.edges[edge] for edge in path.edges]
        assert [{a, b} for a, b, _ in taken] == list(map(set, pairwise(path)))
        assert path.cost == near(sum(weight for _, _, weight in taken))
    assert built.path_via(stops, max_cost=path.cost).cost == near(path.cost)
    if path.cost:
        assert built.path_via(stops, max_cost=0.99 * path.cost).status == "limit"


@given(even_grids(12), st.data())
def test_straight_legs_keep_the_stops(spec, data):
    stops = data.draw(st.lists(free_cells(spec), min_size=2, max_size=4))
    grid = spec.build()
    stepped = grid.path_via(stops)
    once = grid.smooth(stepped)
    for path in (once, grid.smooth(once), grid.path_via(stops, any_angle=True)):
        assert (path.status, path.reason) == (stepped.status, stepped.reason)
        if path:
            assert visits_in_order(path, stops) and path.cost <= stepped.cost * (1 + 1e-9)
            assert all(grid.line_of_sight(a, b) for a, b in pairwise(path))


def test_smoothing_on_hexes_keeps_the_stops():
    grid = lw.HexGrid(walls=ROOM)
    stops = [(0, 0), (4, 2), (0, 4)]
    assert list(grid.smooth(grid.path_via(stops))) == stops


def test_a_trip_whose_nodes_were_cut_is_smoothed_as_a_plain_path():
    grid = lw.Grid(walls=ROOM)
    trip = grid.path_via([(0, 0), (0, 4), (4, 4)])
    trip.nodes = trip.nodes[2:]
    assert list(grid.smooth(trip)) == [(0, 2), (4, 4)]


def test_a_budget_holds_for_the_whole_trip():
    grid, stops = lw.Grid(walls=ROOM), [(0, 0), (0, 4), (4, 4), (4, 0)]
    whole = grid.path_via(stops, algorithm="dijkstra")
    assert grid.path_via(stops, algorithm="dijkstra", max_expansions=whole.expanded) == whole
    cut = grid.path_via(stops, algorithm="dijkstra", max_expansions=whole.expanded - 2)
    assert (cut.status, cut.expanded) == ("limit", whole.expanded - 2)
    assert grid.path_via(stops, timeout=0).status == "limit"
    partial = grid.path_via(stops, max_cost=6, closest=True)
    assert (partial[-1], partial.cost) == ((2, 4), 6)
    assert partial.reason == "the search stopped at its limit, max_cost=6"


def test_a_turn_at_a_stop_is_free():
    assert lw.Grid(walls=ROOM).path_via([(0, 0), (0, 4), (4, 3)], turn_cost=10).cost == 19


def test_the_trace_holds_every_leg():
    grid, stops = lw.Grid(walls=ROOM), [(0, 0), (0, 2), (2, 2)]
    legs = [grid.path(*ends, trace=True).trace for ends in pairwise(stops)]
    assert grid.path_via(stops, trace=True).trace.expanded == legs[0].expanded + legs[1].expanded


def test_all_legs_see_one_version_of_the_map():
    grid = lw.Grid(walls=[[0, 0, 0]])

    def wall_up(cell, goal):
        grid[0, 2] = lw.WALL
        return 0

    assert grid.path_via([(0, 0), (0, 1), (0, 2)], heuristic=wall_up).cost == 2
    assert not grid.path((0, 0), (0, 2))


@pytest.mark.parametrize(
    ("stops", "options", "message"),
    [
        ([], {}, "stops is empty"),
        ({(0, 0), (0, 1)}, {}, "cannot be a set"),
        ((0, 0), {}, "stops must be a sequence of cells"),
        ([(0, 0), (0, 1), (9, 9)], {}, r"stops\[2\] \(9, 9\) is outside"),
        (np.zeros((2, 2), int), {"turn_cost": 1}, "HexGrid has no option 'turn_cost'; it takes"),
        ([(0, 0)], {"max_cost": -1}, "max_cost must be 0 or more"),
    ],
)
def test_bad_input_is_refused_before_any_search(stops, options, message):
    with pytest.raises(lw.LeastwayError, match=message):
        lw.HexGrid(walls=[[0, 1]]).path_via(stops, **options)
