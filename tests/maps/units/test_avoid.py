"""`avoid=`, against maps on which those nodes are walls."""

import itertools
import math
import pickle
import threading
from dataclasses import replace
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed, maze
from leastway._maps import shared_ends
from leastway.errors import InputTypeError, OutsideError, UnknownNodeError
from oracle import check_path, dijkstra, near, reversed_adjacency, walk
from sight_oracle import walk_legs
from strategies import (
    GraphSpec,
    even_grids,
    grids,
    maps,
    nodes_of,
    path_options,
    random_steps,
    seeds,
    some_nodes,
)

FEWER = settings(max_examples=settings().max_examples // 3)


def seen_from(spec, start, avoid):
    return spec.without(set(avoid) - {start})


def open_grid(*shape, **options):
    return lw.Grid(walls=np.zeros(shape), **options)


@given(maps() | grids(in_blocks=True), seeds, st.booleans(), st.data())
def test_avoided_nodes_are_walls_for_one_query(spec, random, prepares, data):
    built = indexed(spec.build()) if prepares else spec.build()
    for _ in range(3):
        start, goal = data.draw(nodes_of(spec)), data.draw(nodes_of(spec))
        avoid = some_nodes(spec, random) + [start] * random.integers(2)
        adjacency = seen_from(spec, start, avoid).adjacency()
        check_path(adjacency, built.path(start, goal, avoid=avoid), start, goal)
        assert dict(built.steps(start, avoid=avoid)) == near(adjacency.get(start, {}))
        goals = some_nodes(spec, random, 3) + [start] * random.choice([0, 0, 0, 1])
        costs = dijkstra(adjacency, [start])
        nearest = built.path_to_nearest(start, goals, avoid=avoid)
        assert nearest.cost == near(min(costs.get(goal, math.inf) for goal in goals))
    check_path(spec.adjacency(), built.path(start, goal), start, goal)


@given(grids() | even_grids(), seeds, st.data())
def test_it_works_with_every_other_option(spec, random, data):
    grid, options = spec.build(), data.draw(path_options(spec))
    for _ in range(3):
        start, goal = data.draw(nodes_of(spec)), data.draw(nodes_of(spec))
        avoid = [*some_nodes(spec, random), start]
        walled = seen_from(spec, start, avoid)
        path = grid.path(start, goal, avoid=avoid, **options)
        expected = walled.build().path(start, goal, **options)
        is_exact = not options.keys() & {"any_angle", "heuristic_weight"}
        if "max_cost" not in options:
            assert path.status == expected.status
        if is_exact:
            assert (path.found, path.cost) == (expected.found, near(expected.cost))
        if len(path) and "any_angle" in options:
            walk_legs(walled, path)
        elif len(path) and "turn_cost" not in options:
            walk(walled.adjacency(), path)
        assert all(map(walled.is_free, path))


@given(maps(), seeds, st.booleans(), st.data())
def test_it_follows_edits_between_queries(spec, random, prepares, data):
    built = indexed(spec.build()) if prepares else spec.build()
    avoid = some_nodes(spec, random)
    for _ in range(8):
        a, b = some_nodes(spec, random, 2)
        cost, edit = random.choice([math.inf, 1, 0.25, 7]), random.integers(4)
        if isinstance(spec, GraphSpec):
            if spec.edges:
                a, b, _ = spec.edges[random.integers(len(spec.edges))]
                same = {(a, b)} if spec.directed else {(a, b), (b, a)}
                spec.edges = [(*e[:2], cost if e[:2] in same else e[2]) for e in spec.edges]
                built[a, b] = cost
        elif edit < 2:
            a = avoid[0] if avoid and edit else a
            built[a] = spec.costs[a] = cost
        elif edit == 2:
            spec.links.append((a, b, cost, True))
            built.link(a, b, cost)
        else:
            for step in sorted(spec.blocked)[:1] + random_steps(spec, random, 1):
                (built.unblock if step in spec.blocked else built.block)(*step, both_ways=False)
                spec = replace(spec, blocked=spec.blocked ^ {step})
        if random.integers(2):
            avoid = avoid[1:] + some_nodes(spec, random, 1)
        start, goal = data.draw(nodes_of(spec)), data.draw(nodes_of(spec))
        path = built.path(start, goal, avoid=avoid)
        check_path(seen_from(spec, start, avoid).adjacency(), path, start, goal)


@given(maps(), seeds, st.sampled_from([1, 2]), st.booleans())
def test_batches_and_matrices_agree_with_the_oracle(spec, random, workers, prepares):
    built = indexed(spec.build()) if prepares else spec.build()
    units, goals = some_nodes(spec, random, 7), some_nodes(spec, random, 2)
    avoid = units[:5] + goals[: random.choice([0, 0, 0, 1])]
    views = {unit: seen_from(spec, unit, avoid).adjacency() for unit in units}
    costs = {unit: dijkstra(views[unit], [unit]) for unit in units}
    max_cost = random.choice([math.inf, 4.0001])
    for sources, targets in [(units, [*goals, units[0]]), (units[:2], units + goals)]:
        matrix = built.cost_matrix(
            sources, targets, avoid=avoid, max_cost=max_cost, workers=workers
        )
        expected = np.array([[costs[a].get(b, math.inf) for b in targets] for a in sources])
        assert matrix == near(np.where(expected <= max_cost, expected, np.inf))

    pairs = [(unit, goals[0]) for unit in units] + [(units[0], unit) for unit in units]
    with mock.patch.multiple(shared_ends, MARGIN=0, SETTING_UP=0, LEAST_EFFORT=1e9):
        paths = built.paths(*zip(*pairs, strict=True), avoid=avoid, workers=workers)
        alone = built.path_costs(*zip(*pairs, strict=True), avoid=avoid, workers=workers)
    assert alone == near([path.cost for path in paths])
    for (start, goal), path in zip(pairs, paths, strict=True):
        check_path(views[start], path, start, goal)


def stepping_off(spec, avoid):
    """Each avoided node has the steps that it would if it alone were open, and none leads to it."""
    adjacency = spec.without(avoid).adjacency()
    for node in set(avoid):
        if (own := seen_from(spec, node, avoid).adjacency().get(node)) is not None:
            adjacency[node] = {head: price for head, price in own.items() if head != node}
    return adjacency


@given(maps(), seeds, st.booleans(), st.booleans(), st.sampled_from([math.inf, math.inf, 4.0001]))
def test_in_a_field_an_avoided_node_is_only_stepped_off(spec, random, inward, has_initial, limit):
    built, roots = spec.build(), some_nodes(spec, random, 3)
    avoid = some_nodes(spec, random, 4) + roots[: random.integers(3)]
    initial = random.uniform(-3, 6, 3) if has_initial else None
    options = {"avoid": avoid, "initial": initial, "max_cost": limit}
    field = pickle.loads(
        pickle.dumps((built.field_to if inward else built.field_from)(roots, **options))
    )
    adjacency = stepping_off(spec, avoid)
    costs = dijkstra(reversed_adjacency(adjacency) if inward else adjacency, roots, initial)
    for node in spec.nodes():
        path = field.path(node)
        if costs.get(node, math.inf) > limit or node not in costs:
            assert (field.costs[node], field.owner[node], len(path)) == (math.inf, -1, 0)
            assert path.status == "limit" or node not in costs
            continue
        assert field.costs[node] == path.cost == pytest.approx(costs[node], rel=1e-9, abs=1e-12)
        assert roots[field.owner[node]] == path[-1 if inward else 0]
        steps = sum(adjacency[a][b] for a, b in itertools.pairwise(path))
        own = initial[field.owner[node]] if has_initial else 0
        assert own + steps == pytest.approx(path.cost, rel=1e-9, abs=1e-12)


@FEWER
@given(even_grids(12), seeds)
def test_field_to_holds_what_a_path_from_each_unit_costs(spec, random):
    grid, units, goals = spec.build(), some_nodes(spec, random), some_nodes(spec, random, 1)
    field = grid.field_to(goals, avoid=units)
    for unit in units:
        assert field.costs[unit] == near(grid.path(unit, goals[0], avoid=units).cost)


def test_a_trip_may_come_back_to_its_own_start_but_stops_at_another_unit():
    grid, units = open_grid(1, 4), [(0, 0), (0, 3)]
    assert grid.path_via([(0, 0), (0, 2), (0, 0)], avoid=units).cost == 4
    trip = grid.path_via([(0, 0), (0, 3), (0, 1)], avoid=units)
    assert (trip.status, trip.reason) == ("blocked", "the waypoint (0, 3) is avoided")


def test_reasons_tell_units_from_walls():
    grid = lw.Grid(walls=[[0, 0, 0, 1]])
    assert grid.path((0, 0), (0, 3), avoid=[(0, 1)]).reason == "the goal (0, 3) is on a wall"
    cut_off, taken = grid.paths([(0, 0)] * 2, [(0, 2), (0, 1)], avoid=[(0, 1)])
    assert cut_off.reason.endswith("to the goal (0, 2) and keep off all that is avoided")
    assert taken.reason == "the goal (0, 1) is avoided"
    assert grid.field_from([(0, 0)], avoid=[(0, 1)]).path((0, 1)).reason == taken.reason
    assert grid.field_to([(0, 1)], avoid=[(0, 1)]).path((0, 0)).status == "blocked"
    assert grid.path((0, 0), (0, 2)).cost == 2


@pytest.mark.parametrize("kind", [lw.Grid, lw.HexGrid])
def test_smoothing_keeps_off_them_too(kind):
    grid, units = kind(walls=np.zeros((3, 5))), [(1, 0), (1, 2)]
    path = grid.path((1, 0), (1, 4), avoid=units)
    assert grid.smooth(path).cost == 4 < grid.smooth(path, avoid=units).cost <= path.cost


@pytest.mark.parametrize("kind", [lw.Grid, lw.HexGrid])
def test_units_stop_a_line_of_sight_but_for_those_at_its_ends(kind):
    grid, units = kind(walls=np.zeros((1, 5))), [(0, 0), (0, 2), (0, 4)]
    assert [grid.line_of_sight((0, 0), end, avoid=units) for end in units] == [True, True, False]
    with pytest.raises(ValueError, match="a wall or an avoided cell blocks the way"):
        grid.smooth([(0, 0), (0, 3)], avoid=units)


@pytest.mark.parametrize(
    "options",
    [
        *({}, {"max_cost": 500}, {"timeout": 60}, {"max_expansions": 10**6}),
        *({"heuristic_weight": 1.2}, {"turn_cost": 0.1}),
    ],
)
def test_walking_up_to_a_unit_looks_only_on_the_way_there(options):
    grid, units = open_grid(300, 300, diagonal=True), [(200, 200), (250, 250)]
    options |= {"avoid": units, "closest": True}
    for path in (
        grid.path((195, 200), units[0], **options),
        grid.path_to_nearest((195, 200), units, **options),
    ):
        assert (path.status, path[-1], path.cost) == ("blocked", (199, 200), 4)
        assert path.expanded < 100


@given(grids(), seeds, st.sampled_from([2, 40]))
def test_it_walks_up_to_the_nearest_of_several_units(spec, random, count):
    start, *units = some_nodes(spec, random, 1 + count)
    units = [unit for unit in units if unit != start]
    adjacency = spec.without(units).adjacency()
    if units and (costs := dijkstra(adjacency, [start])):
        path = spec.build().path_to_nearest(start, units, avoid=units, closest=True)
        gaps = {cell: min(spec.straight_line(cell, unit) for unit in units) for cell in costs}
        nearest = [cell for cell in costs if gaps[cell] == near(min(gaps.values()))]
        assert path.status == "blocked" and path[-1] in nearest
        assert path.cost == near(min(map(costs.get, nearest)))
        walk(adjacency, path)


def test_a_mask_or_an_index_that_could_be_cells_is_warned_of():
    with pytest.warns(lw.LeastwayWarning, match="np.nonzero gives this form too"):
        open_grid(3, 3).path((2, 0), (2, 2), avoid=np.nonzero(MASK))
    grid, mask = open_grid(3, 2), np.array([[0, 0], [1, 1], [0, 0]])
    with pytest.warns(lw.LeastwayWarning, match="though it has the grid's shape"):
        grid.path((0, 0), (2, 0), avoid=mask)
    assert not grid.path((0, 0), (2, 0), avoid=mask != 0)
    assert grid.path((0, 0), (2, 0), avoid=[(0, 0), (1, 1), (0, 0)])


def test_a_prepared_graph_uses_its_index_where_nothing_is_in_the_way():
    graph = lw.Graph([("a", "b", 1), ("b", "c", 1), ("a", "d", 2), ("d", "c", 2)]).prepare()
    free, hindered = (graph.path("a", "c", avoid=[node]) for node in "db")
    assert (free.algorithm, free.edges, hindered.edges) == ("hierarchy", [0, 1], [2, 3])
    assert graph.path_costs(["a"], ["c"], avoid={"b"}).tolist() == [4]


MASK = np.array([[0, 1, 0], [0, 1, 0], [0, 0, 0]], bool)
CELLS = [(0, 1), (1, 1)]


@pytest.mark.parametrize(
    "avoid",
    [
        *(MASK, MASK.tolist(), MASK.astype(np.uint8), (2 * MASK).tolist(), list(MASK)),
        *(np.asfortranarray(MASK), pd.DataFrame(MASK), np.ma.array(MASK, mask=False)),
        *(set(CELLS), tuple(CELLS), [list(cell) for cell in CELLS], np.argwhere(MASK)),
        *(np.argwhere(MASK).astype(np.uint8), np.argwhere(MASK) + 0.0, CELLS + CELLS[:1]),
        *(list(np.argwhere(MASK)), dict.fromkeys(CELLS, "orc"), open_grid(3, 3).path(*CELLS)),
        pd.DataFrame({"col": [1, 1], "row": [0, 1]}),
    ],
)
def test_cells_and_masks_come_in_any_form(avoid):
    assert open_grid(3, 3).path((0, 0), (0, 2), avoid=avoid).cost == 6


def test_an_iterator_is_read_once_for_a_whole_batch_or_trip():
    grid = open_grid(3, 3)
    assert grid.path_costs([(0, 0)] * 2, [(0, 2)] * 2, avoid=iter(CELLS)).tolist() == [6, 6]
    assert grid.path_via([(0, 0), (0, 2), (0, 0)], avoid=iter(CELLS)).cost == 12
    assert lw.Graph([(1, 2), (2, 3)]).path(1, 3, avoid=iter([2])).status == "unreachable"


@pytest.mark.parametrize(
    ("built", "avoid", "error", "message"),
    [
        (open_grid(3, 3), (1, 1), InputTypeError, r"for one cell write \[\(1, 1\)\]"),
        (open_grid(3, 3), [(0, 1), (3, 0)], OutsideError, r"avoid\[1\] \(3, 0\) is outside"),
        (open_grid(3, 3), [(0, 2**70)], OutsideError, r"avoid\[0\]"),
        (open_grid(3, 3), MASK[:2], InputTypeError, r"shape \(3, 3\), not .* \(2, 3\)"),
        (open_grid(3, 3), 5, InputTypeError, "avoid must be a sequence of cells"),
        (open_grid(3, 3), True, InputTypeError, "avoid"),
        (lw.Graph([(0, 1)]), [2], UnknownNodeError, r"avoid\[0\] 2 is not a node"),
        (lw.Graph([(0, 1)]), np.array([False, True]), InputTypeError, "not a mask"),
        (lw.Graph([("ab", "c")]), "ab", InputTypeError, r"write \['ab'\]"),
    ],
)
def test_what_cannot_be_avoided_is_named(built, avoid, error, message):
    node = built.nodes[0] if isinstance(built, lw.Graph) else (0, 0)
    with pytest.raises(error, match=message):
        built.path(node, node, avoid=avoid)
    assert built.path(node, node, avoid=[]).cost == 0


def test_large_masks_and_long_runs_of_edits_keep_it_right():
    random, grid = np.random.default_rng(0), open_grid(100, 100, diagonal=True)
    walls = np.zeros((100, 100), bool)
    for share, edits in [(0.2, 0), (0.2, 3000), (0.01, 10), (0.25, 0), (0, 5000), (0.01, 1)]:
        for row, col in random.integers(1, 30, (edits, 2)).tolist():
            walls[row, col] ^= True
            grid[row, col] = lw.WALL if walls[row, col] else 1
        mask = random.random(walls.shape) < share
        mask[:1] = False
        expected = lw.Grid(walls=walls | mask, diagonal=True).field_from([(0, 0)]).costs
        for goal in map(tuple, random.integers(100, size=(10, 2)).tolist()):
            assert grid.path((0, 0), goal, avoid=mask).cost == near(expected[goal])


def test_threads_do_not_see_each_others_units():
    grid, wrong = lw.Grid(walls=maze()), []
    cost = grid.path((0, 0), (40, 40)).cost

    def ask(avoid, expected):
        for _ in range(300):
            wrong.extend({grid.path((0, 0), (40, 40), avoid=avoid).cost} - {expected})

    cases = [(None, cost), ([(2, 39), (2, 40)], math.inf), ([(0, 0), (40, 0)], cost)]
    threads = [threading.Thread(target=ask, args=case) for case in cases]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert wrong == []


def test_an_implicit_graph_avoids_states():
    def successors(n):
        return [(n + 1, 1), (2 * n, 1)]

    assert lw.search(1, 10, successors, avoid=[1, 5]).nodes == [1, 2, 4, 8, 9, 10]
    blocked = lw.search(1, 10, successors, avoid={10})
    assert (blocked.status, blocked.reason) == ("blocked", "the goal 10 is avoided")
    assert lw.search(1, 10, successors, avoid=[2]).status == "unreachable"
    assert lw.search(1, None, successors, is_goal=lambda n: n > 2, avoid=[3])[-1] == 4
    with pytest.raises(InputTypeError, match="avoid must be a sequence"):
        lw.search(1, 10, successors, avoid=5)
