"""`inflated(footprint=...)`, against a unit that is placed and moved cell by cell."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import leastway as lw
from leastway.errors import InputError, InputTypeError
from oracle import near
from strategies import grids, seeds


def for_unit(spec, offsets):
    """The map on which a single cell stands for the unit."""
    costs, blocked = np.full(spec.costs.shape, math.inf), set()
    for corner in spec.nodes():
        cells = {offset: spec.moved(corner, offset) for offset in offsets}
        is_astride = any(
            math.dist(a, b) == 1 and {(cells[a], cells[b]), (cells[b], cells[a])} <= spec.blocked
            for a, b in itertools.combinations(offsets, 2)
        )
        if all(map(spec.is_free, cells.values())) and not is_astride:
            costs[corner] = spec.costs[cells[offsets[0]]]
        for step in spec.steps(corner):
            is_stopped = any(
                (cell, spec.moved(cell, step)) in spec.blocked for cell in cells.values()
            )
            if is_stopped and spec.is_inside(spec.moved(corner, step)):
                blocked.add((corner, spec.moved(corner, step)))
    return replace(spec, costs=costs, blocked=frozenset(blocked))


@given(grids(), seeds, st.booleans())
def test_the_unit_fits_and_moves_where_all_its_cells_do(spec, random, is_box):
    assume("layout" not in spec.options)
    sides = tuple(random.integers(1, 4, spec.costs.ndim).tolist())
    mask = np.ones(sides, bool) if is_box else random.random(sides) < 0.5
    assume(mask.any())
    grid = spec.build().inflated(footprint=sides if is_box else mask)
    expected = for_unit(spec, list(map(tuple, np.argwhere(mask).tolist())))
    assert np.array_equal(grid[:], expected.costs)
    for cell, steps in expected.adjacency().items():
        assert dict(grid.steps(cell)) == near(steps)


@pytest.mark.parametrize("is_thin", [False, True])
@pytest.mark.parametrize(("gap", "passes"), [(1, False), (2, True)])
def test_a_unit_of_two_by_two_needs_a_gap_of_two(gap, passes, is_thin):
    grid = lw.Grid(walls=np.zeros((7, 6)), diagonal=True)
    shut = [col for col in range(6) if not 2 <= col < 2 + gap]
    if is_thin:
        grid.block([(3, col) for col in shut], [(4, col) for col in shut])
    else:
        grid[3, shut] = lw.WALL
    assert grid.path((0, 0), (5, 4))
    assert grid.inflated(footprint=(2, 2)).path((0, 0), (5, 4)).found is passes


def test_a_unit_larger_than_the_map_fits_nowhere():
    assert np.isinf(lw.Grid(walls=np.zeros((2, 2))).inflated(footprint=(1, 9))[:]).all()


def test_a_radius_says_that_it_does_not_mind_thin_walls():
    grid = lw.Grid(walls=np.zeros((2, 2)))
    grid.block((0, 0), (0, 1))
    with pytest.warns(lw.LeastwayWarning, match="not of blocked steps"):
        assert grid.inflated(1).path((0, 0), (0, 1)).cost == 3


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({}, InputTypeError, "either a radius or a footprint"),
        ({"radius": 1, "footprint": (2, 2)}, InputTypeError, "either a radius or a footprint"),
        ({"margin": 1, "footprint": (2, 2)}, InputError, "go with a radius"),
        ({"footprint": 2}, InputTypeError, r"2 whole numbers, as in \(2, 2\), or a 2-D mask"),
        ({"footprint": (2, 2, 2)}, InputTypeError, "2 whole numbers"),
        ({"footprint": [[1], [1, 1]]}, InputTypeError, "2 whole numbers"),
        ({"footprint": (2, 0)}, InputError, "must be 1 or more"),
        ({"footprint": (2, 1.5)}, InputTypeError, "must be a whole number"),
        ({"footprint": [(0, 0), (0, 1), (1, 0)]}, InputError, "looks like a list of offsets"),
        ({"footprint": [(1, 0), (2, 0)]}, InputError, "looks like a list of offsets"),
        ({"footprint": [[0]]}, InputError, "covers no cell"),
        ({"footprint": (10**6, 10**6)}, InputError, "at most 65,536 cells"),
    ],
)
def test_a_bad_footprint_is_refused(options, error, message):
    with pytest.raises(error, match=message):
        lw.Grid(walls=np.zeros((3, 3))).inflated(**options)


def test_hexes_are_refused_with_the_reason():
    with pytest.raises(InputError, match="shifted, so a HexGrid takes no footprint"):
        lw.HexGrid(walls=np.zeros((3, 3))).inflated(footprint=(2, 2))
