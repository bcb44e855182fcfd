"""`nearest_free`, against the distances to all cells."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from leastway.errors import InputError, OutsideError
from strategies import grids, seeds, some_nodes


@given(grids() | grids(in_blocks=True), seeds, st.sampled_from([0, 0.9, 0.99]))
def test_it_is_the_first_of_the_nearest(spec, random, share):
    spec.costs[random.random(spec.costs.shape) < share] = np.inf
    grid, cells, avoid = spec.build(), some_nodes(spec, random, 4), some_nodes(spec, random, 3)
    avoid = (avoid + cells[:1]) * random.integers(2)
    free = list(filter(spec.without(avoid).is_free, spec.nodes()))
    if not free:
        with pytest.raises(InputError, match="there is no nearest free cell"):
            grid.nearest_free(cells[0], avoid=avoid)
        return
    for cell, found in zip(cells, grid.nearest_free(cells, avoid=avoid).tolist(), strict=True):
        gaps = np.array([spec.straight_line(cell, other) for other in free])
        expected = free[np.argmax(gaps <= gaps.min() * (1 + 1e-12))]
        assert tuple(found) == grid.nearest_free(cell, avoid=avoid) == expected


def test_it_reaches_across_a_wide_sea():
    walls = np.ones((700, 900), bool)
    walls[699, 3] = False
    assert lw.Grid(walls=walls).nearest_free((0, 899)) == (699, 3)


def test_no_cells_give_none_and_one_outside_is_named():
    grid = lw.Grid(walls=[[0, 1]])
    assert grid.nearest_free([]).shape == (0, 2)
    with pytest.raises(OutsideError, match=r"cells\[1\] \(0, 2\)"):
        grid.nearest_free([(0, 0), (0, 2)])
