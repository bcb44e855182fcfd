"""A grid's costs are copied, checked and surveyed in bands of rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import leastway as lw
from leastway._maps.grid import arrays as reading

COSTS = st.sampled_from([0, 1, 2, 2.5, 0.1, 2**24 + 1, np.inf, np.nan])


@given(array_shapes(min_dims=2, max_dims=3, max_side=7), st.integers(1, 30), st.data())
def test_every_cell_keeps_its_cost_whatever_the_bands(shape, band, data):
    costs = data.draw(arrays(np.float64, shape, elements=COSTS))
    walls = data.draw(st.none() | arrays(bool, shape))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "CELLS_IN_A_BAND", band)
        grid = lw.Grid(costs=costs, walls=walls)
    is_wall = np.isnan(costs) | (False if walls is None else walls)
    expected = np.where(is_wall, np.inf, costs)
    assert np.array_equal(grid[:], expected)
    for cell in np.ndindex(shape):
        assert (grid.path(cell, cell).status == "blocked") == (expected[cell] == np.inf)


@pytest.mark.parametrize("shape", [(700, 500), (70, 70, 70)])
def test_one_cell_in_the_last_band_counts(shape):
    costs, last = np.full(shape, 2, np.float32), tuple(extent - 1 for extent in shape)
    costs[last] = -1
    with pytest.raises(ValueError, match=rf"cost at \({last[0]}, {last[1]}"):
        lw.Grid(costs=costs)
    costs[last] = 0.5
    grid = lw.Grid(costs=costs)
    assert grid._snapshot.terrain.cheapest == 0.5
    assert grid.path((0,) * len(shape), last).cost == 2 * sum(last) - 1.5
