"""`block` and `unblock`. Other tests draw their maps with blocked steps too."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from indexing import indexed
from leastway.errors import InputError, OutsideError
from oracle import GridSpec, check_path, dijkstra, near, walk
from strategies import even_grids, free_cells, grids, random_steps, seeds, with_blocks


def open_grid(*shape, **options):
    return lw.Grid(walls=np.zeros(shape), **options)


@given(with_blocks(even_grids(30)), seeds, st.booleans())
def test_jumps_stop_at_blocked_steps(spec, random, has_odd_cells):
    if has_odd_cells:
        spec.costs[(random.random(spec.costs.shape) < 0.03) & (spec.costs < np.inf)] = 5
    grid, adjacency = spec.build(), spec.adjacency()
    for start, goal in random.integers(spec.costs.shape, size=(6, 2, 2)).tolist():
        start, goal = tuple(start), tuple(goal)
        check_path(adjacency, grid.path(start, goal, algorithm="jps"), start, goal)


@given(st.one_of(grids(), even_grids(12)), seeds, st.booleans(), st.data())
def test_answers_follow_a_run_of_edits(spec, random, prepares, data):
    grid = indexed(spec.build()) if prepares else spec.build()
    for _ in range(6):
        steps = random_steps(spec, random, random.integers(1, 2 + spec.costs.size // 2))
        both_ways, edit = bool(random.integers(2)), random.integers(5)
        if edit < 2 and spec.blocked:
            steps = [step for step in sorted(spec.blocked) if random.integers(2)]
        changed = {*steps, *(step[::-1] for step in steps if both_ways)}
        tails, heads = [a for a, _ in steps], [b for _, b in steps]
        if edit < 2:
            grid.unblock(tails, heads, both_ways)
            spec = replace(spec, blocked=spec.blocked - changed)
        elif edit < 4:
            grid.block(tails, heads, both_ways)
            spec = replace(spec, blocked=spec.blocked | changed)
        else:
            cell = tuple(random.integers(spec.costs.shape).tolist())
            grid[cell] = spec.costs[cell] = random.choice([1, math.inf])
        adjacency = spec.adjacency()
        for _ in range(3):
            start, goal = data.draw(free_cells(spec)), data.draw(free_cells(spec))
            check_path(adjacency, grid.path(start, goal), start, goal)


@given(seeds, st.sampled_from(["avoid", "cut", "squeeze"]), st.booleans())
def test_the_floods_of_a_wide_map_stop_at_blocked_steps(random, corners, diagonal):
    spec = GridSpec(np.where(random.random((3, 150)) < 0.05, np.inf, 1))
    spec.options = {"diagonal": diagonal, "corners": corners}
    cut = int(random.integers(149))
    fence = [((a, cut), b) for a in range(3) for b in spec.neighbors((a, cut)) if b[1] > cut]
    spec.blocked = frozenset(fence[random.integers(2) :] + random_steps(spec, random, 20))
    grid, adjacency = spec.build(), spec.adjacency()
    for start, goal in random.integers((3, 150), size=(8, 2, 2)).tolist():
        check_path(adjacency, grid.path(start, goal), tuple(start), tuple(goal))


@pytest.mark.parametrize(
    ("corners", "costs"),
    [("avoid", [2, math.inf]), ("cut", [2**0.5, math.inf]), ("squeeze", [2**0.5, 2**0.5])],
)
def test_a_diagonal_needs_its_ways_round(corners, costs):
    grid = open_grid(2, 2, diagonal=True, corners=corners)
    for side, cost in zip([(0, 1), (1, 0)], costs, strict=True):
        grid.block((0, 0), side)
        assert grid.path((0, 0), (1, 1)).cost == near(cost)


def test_a_ledge_is_seen_across_and_jumped_down_but_not_climbed():
    grid = open_grid(4, 5, diagonal=True)
    grid.block([(2, col) for col in range(5)], [(1, col) for col in range(5)], both_ways=False)
    assert grid.line_of_sight((3, 0), (0, 4)) and grid.line_of_sight((0, 4), (3, 0))
    assert grid.path((0, 4), (3, 0), any_angle=True).cost == 5
    assert grid.path((3, 0), (0, 4)).reason.startswith("one-way steps cut the goal")
    with pytest.raises(InputError, match="blocks the way"):
        grid.smooth([(3, 0), (0, 4)])
    grid.block([(2, col) for col in range(5)], [(1, col) for col in range(5)])
    assert not grid.line_of_sight((3, 0), (0, 4))
    assert "separate regions" in grid.path((3, 0), (0, 4)).reason


def test_a_link_passes_a_blocked_step():
    grid = open_grid(1, 2)
    grid.block((0, 0), (0, 1))
    grid.link((0, 0), (0, 1), 7)
    assert grid.path((0, 0), (0, 1)).cost == 7


def test_copies_have_blocks_of_their_own():
    grid = open_grid(2, 2)
    grid.block((0, 0), (0, 1))
    copies = [grid.with_costs(np.ones((2, 2))), grid.inflated(0), pickle.loads(pickle.dumps(grid))]
    grid.unblock((0, 0), (0, 1))
    assert [each.path((0, 0), (0, 1)).cost for each in (grid, *copies)] == [1, 3, 3, 3]


def test_landmarks_outlast_a_door_but_not_the_opening_of_a_wall_that_they_knew(tmp_path):
    spec = GridSpec(np.random.default_rng(0).uniform(1, 9, (40, 40)))
    spec.blocked = frozenset({((5, 5), (5, 6)), ((5, 6), (5, 5))})
    grid = indexed(spec.build())
    grid.block((9, 9), (9, 10))
    grid.save(tmp_path / "door.lw")
    for each in (grid, lw.load(tmp_path / "door.lw")):
        each.unblock((9, 9), (9, 10))
        assert each.is_prepared
        walk(spec.adjacency(), path := each.path((9, 9), (39, 39)))
        assert path.cost == near(dijkstra(spec.adjacency(), [(9, 9)])[39, 39])
        each.unblock((5, 5), (5, 6), both_ways=False)
        assert not each.is_prepared


@pytest.mark.parametrize(
    "form", [list, tuple, np.array, iter, lambda cells: pd.DataFrame(cells, columns=["row", "col"])]
)
def test_many_cells_come_in_any_form(form):
    grid = open_grid(2, 3)
    grid.block(form([(0, 0), (1, 0)]), form([(0, 1), (1, 1)]))
    assert not grid.path((0, 0), (0, 2))
    grid.link(form([(0, 0), (1, 0)]), form([(0, 2), (1, 2)]), [5, 1.5])
    assert grid.path((0, 0), (0, 2)).cost == 3.5


def test_one_cell_goes_with_each_of_many_and_none_is_no_edit():
    grid = open_grid(3, 3)
    grid.block((1, 1), [cell for cell, _ in grid.steps((1, 1))])
    grid.block([], [])
    grid.link(np.empty((0, 2), int), (0, 0), 1)
    assert grid.steps((1, 1)) == []
    grid.link([(0, 0), (2, 2), (0, 0)], (1, 1), [1, 2, 3], both_ways=False)
    assert grid.cost_matrix([(0, 0), (2, 2)], [(1, 1)]).tolist() == [[3], [2]]


@pytest.mark.parametrize(
    ("edit", "error", "message"),
    [
        (lambda g: g.block((0, 0), (1, 1)), InputError, r"\(0, 0\) and \(1, 1\) are not neigh"),
        (lambda g: g.unblock((0, 0), (0, 0)), InputError, "not neighbours"),
        (lambda g: g.block((0, 0), [(0, 1), (0, 2)]), InputError, r"\(pair 1\) are not"),
        (lambda g: g.block([(0, 0)], [(0, 1), (1, 0)]), InputError, "a has 1 cell and b has 2"),
        (lambda g: g.block((0, 0), [(0, 1), (-1, 0)]), OutsideError, r"b\[1\] \(-1, 0\)"),
        (lambda g: g.block((0, 0), (0, 1), "yes"), TypeError, "both_ways must be True or False"),
        (
            lambda g: g.link((0, 0), [(2, 2), (0, 2)], [1]),
            InputError,
            "each of the links, 2 in all",
        ),
        (lambda g: g.link([(0, 0), (2, 0)], (2, 2), [1, -1]), InputError, r"from \(2, 0\) must"),
        (lambda g: g.block({(0, 0), (1, 0)}, [(0, 1), (1, 1)]), TypeError, "cannot be a set"),
        (lambda g: g.link((0, 0), {(2, 1), (2, 2)}, [1, 2]), TypeError, "b is paired with cost"),
        (lambda g: g.link([(0, 0)], (2, 2), [math.nan]), InputError, "must be 0 or more"),
    ],
)
def test_a_refused_edit_names_its_cause_and_changes_nothing(edit, error, message):
    grid = open_grid(3, 3)
    with pytest.raises(error, match=message):
        edit(grid)
    assert pickle.dumps(grid) == pickle.dumps(open_grid(3, 3))
