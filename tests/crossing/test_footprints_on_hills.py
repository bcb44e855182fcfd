"""A cell with no elevation is a wall, also for a unit whose mask does not cover it."""

import pickle

import numpy as np

import leastway as lw


def test_a_masks_uncovered_corner_cannot_stand_on_a_void(tmp_path):
    hills = lw.Grid(elevation=[[0, np.nan, 0, 0]]).inflated(footprint=np.array([[False, True]]))
    hills.save(tmp_path / "hills.lw")
    for grid in (hills, lw.load(tmp_path / "hills.lw"), pickle.loads(pickle.dumps(hills))):
        assert grid[0, :].tolist() == [lw.WALL, lw.WALL, 1, lw.WALL]
