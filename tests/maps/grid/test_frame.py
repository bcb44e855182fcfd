import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leastway.errors import InputError, InputTypeError
from leastway.frame import Frame

NORTH_UP = Frame((10, 0, 500, 0, -20, 9000), "EPSG:32632")


def test_cells_map_to_their_centres():
    assert NORTH_UP.to_world((0, 0)).tolist() == [505, 8990]
    assert NORTH_UP.to_world([(2, 1), (0, 3)]).tolist() == [[515, 8950], [535, 8990]]


def test_points_map_to_the_cell_that_holds_them_even_outside_the_grid():
    cells = NORTH_UP.to_cells([(500, 9000), (519.9, 8941), (499, 9001)])
    assert cells.dtype == np.int64
    assert cells.tolist() == [[0, 0], [2, 1], [-1, -1]]


def test_rounding_does_not_move_a_point_off_its_edge():
    assert Frame((0.05, 0, 0, 0, 0.05, 0)).to_cells((0.15, 0.35)).tolist() == [7, 3]


def test_a_far_point_stays_far():
    assert np.abs(NORTH_UP.to_cells((1e308, -1e308))).min() > 2**60


@given(st.floats(-4, 4), st.floats(0.01, 100), st.integers(-999, 999), st.integers(-999, 999))
def test_a_turned_frame_finds_its_own_cells(yaw, size, row, col):
    cos, sin = size * math.cos(yaw), size * math.sin(yaw)
    frame = Frame((cos, sin, 3, sin, -cos, -7))
    assert frame.to_cells(frame.to_world((row, col))).tolist() == [row, col]


def test_an_empty_path_has_no_points():
    assert NORTH_UP.to_world([]).shape == (0, 2)


def test_frames_pickle():
    assert pickle.loads(pickle.dumps(NORTH_UP)) == NORTH_UP


def test_bad_input_is_named():
    with pytest.raises(InputError, match="nonzero size"):
        Frame((1, 2, 0, 2, 4, 0))
    with pytest.raises(InputError, match=r"\(nan, 1.0\)"):
        NORTH_UP.to_cells((math.nan, 1))
    with pytest.raises(InputError, match=r"shape \(3,\)"):
        NORTH_UP.to_world((1, 2, 3))
    with pytest.raises(InputTypeError, match="pairs of numbers"):
        NORTH_UP.to_cells(("east", 1))
