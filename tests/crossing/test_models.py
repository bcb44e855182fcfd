"""The stories' models give what the slower oracles do."""

import math

from hypothesis import given, settings

from crossing.models.grid import GridModel
from crossing.models.roads import RoadModel
from oracle import dijkstra, near
from road_oracle import close, some_ends, towns
from strategies import grids, seeds, some_nodes

fewer = settings(max_examples=settings().max_examples // 5)


@fewer
@given(grids(), seeds)
def test_a_grids_model_has_the_steps_costs_and_distances_of_its_spec(spec, random):
    model, (start, *avoid) = GridModel.of(spec), some_nodes(spec, random, 3)
    assert model.adjacency() == {cell: near(steps) for cell, steps in spec.adjacency().items()}
    costs = dijkstra(spec.without(set(avoid) - {start}).adjacency(), [start])
    expected = [costs.get(cell, math.inf) for cell in spec.nodes()]
    assert model.costs_from(start, frozenset(avoid)) == near(expected)
    distances = [spec.straight_line(cell, start) for cell in spec.nodes()]
    assert model.distances_to(start) == near(distances)


@fewer
@given(towns(), seeds)
def test_a_graphs_model_has_the_costs_of_its_town(town, random):
    model, ends = RoadModel(**vars(town)), some_ends(town, town.graph(), random, 5)
    avoid = frozenset(map(town.plain, ends[: random.integers(3)]))
    for start in ends[1:3]:
        for goal in ends:
            assert model.least(start, goal, avoid) == close(town.cost(start, goal, avoid))
