"""Lines of sight and smoothing on hexes, against points sampled densely along each line."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import leastway as lw
from oracle import GridSpec
from strategies import LAYOUTS, cost_arrays, free_cells, perhaps_blocked

SHAPE = (6, 7)


@st.composite
def hex_grids(draw):
    options = {"layout": draw(st.sampled_from(LAYOUTS)), "spacing": draw(st.sampled_from([1, 2.5]))}
    options["step_cost"] = draw(st.sampled_from(["enter", "mean"]))
    costs = draw(cost_arrays(SHAPE, ["even", "patches", "zeros"]))
    return draw(perhaps_blocked(GridSpec(costs, options)))


def centre(spec, cell):
    line, along = cell if spec.options["layout"].endswith("r") else cell[::-1]
    return complex(along + spec.is_shifted(cell) / 2, line * 3**0.5 / 2)


def sampled_price(spec, a, b, is_sight=False):
    blocked = {step for step in spec.blocked if not is_sight or step[::-1] in spec.blocked}
    if a == b:
        return 0 if spec.is_free(a) else math.inf
    cells = list(itertools.product(range(-1, SHAPE[0] + 1), range(-1, SHAPE[1] + 1)))
    centres = np.array([centre(spec, cell) for cell in cells])
    costs = np.pad(spec.costs, 1, constant_values=np.inf).ravel()
    start, end = centre(spec, a), centre(spec, b)
    prices = []
    for aside in (1e-3j, -1e-3j):
        # Far enough aside that a sample falls in each corner that the line then clips.
        points = np.linspace(start, end, 12_000) + aside * (end - start) / abs(end - start)
        near = np.flatnonzero(abs(centres[:, None] - points[::300]).min(axis=1) < 1)
        inside = near[abs(points[:, None] - centres[near]).argmin(axis=1)]
        crossed = costs[inside]
        if not blocked.isdisjoint(itertools.pairwise(cells[at] for at in dict.fromkeys(inside))):
            crossed[:] = np.inf
        if spec.options["step_cost"] == "enter" and crossed[0] < math.inf:
            crossed[inside == inside[0]] = spec.costs[b]
        prices.append(crossed.mean() * abs(end - start) * spec.options["spacing"])
    return min(prices)


@given(hex_grids(), st.data())
def test_sight_is_symmetric_and_matches_the_sampled_line(spec, data):
    grid, a, b = spec.build(), data.draw(free_cells(spec)), data.draw(free_cells(spec))
    expected = sampled_price(spec, a, b, is_sight=True) < math.inf
    assert grid.line_of_sight(a, b) == grid.line_of_sight(b, a) == expected


@given(hex_grids(), st.data())
def test_a_smoothed_path_is_clear_and_no_dearer(spec, data):
    grid = spec.build()
    path = grid.path(data.draw(free_cells(spec)), data.draw(free_cells(spec)))
    assume(path)
    smoothed = grid.smooth(path)
    assert (smoothed[0], smoothed[-1]) == (path[0], path[-1])
    assert smoothed.cost <= path.cost
    legs = sum(sampled_price(spec, a, b) for a, b in itertools.pairwise(smoothed))
    assert smoothed.cost == pytest.approx(legs, rel=0.01, abs=0.05)


def test_smoothing_keeps_links_and_names_a_blocked_leg():
    grid = lw.HexGrid(walls=[[0, 0, 0, 1, 0]])
    grid.link((0, 2), (0, 4), 7)
    path = grid.path((0, 0), (0, 4))
    assert (list(grid.smooth(path)), grid.smooth(path).cost) == ([(0, 0), (0, 2), (0, 4)], 9)
    assert not grid.smooth(grid.path((0, 0), (0, 3)))
    grid[0, 1] = lw.WALL
    with pytest.raises(lw.LeastwayError, match=r"path\[0\] \(0, 0\) to path\[1\] \(0, 1\)"):
        grid.smooth(path)
