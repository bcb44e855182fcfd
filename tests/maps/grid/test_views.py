import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

import leastway as lw
from leastway._maps.grid.colours import WALL_COLOUR


def thumbnail(grid):
    encoded = re.search(r'base64,([^"]+)', grid._repr_html_())[1]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))))


def test_a_small_grid_prints_its_cells():
    grid = lw.Grid(costs=[[1, 5, lw.WALL], [1, 1, 2.5]], diagonal=True)
    assert repr(grid) == "<Grid: 2 x 3, 8 neighbours, 1 wall, costs 1 to 5>\n.5#\n..+"


@pytest.mark.parametrize(
    ("layout", "lines"),
    [
        ("odd-r", ["# .", " . ."]),
        ("even-r", [" # .", ". ."]),
        ("odd-q", ["#", "  .", ".", "  ."]),
        ("even-q", ["  .", "#", "  .", "."]),
    ],
)
def test_hexes_print_shifted(layout, lines):
    grid = lw.HexGrid(walls=[[1, 0], [0, 0]], layout=layout)
    assert repr(grid).splitlines() == [f"<HexGrid: 2 x 2, {layout}, 1 wall>", *lines]
    is_wall = (thumbnail(grid) == WALL_COLOUR).all(axis=2)
    assert (np.argwhere(is_wall).mean(axis=0) < np.divide(is_wall.shape, 2)).all()
    assert is_wall.sum() == pytest.approx(24**2 * 3**0.5 / 2, rel=0.05)


def test_a_large_or_solid_grid_prints_one_line_and_has_a_small_picture():
    wide, solid = lw.Grid(walls=np.eye(2000, dtype=bool)), lw.Grid(walls=np.ones((2, 3, 4)))
    assert repr(wide) == "<Grid: 2000 x 2000, 4 neighbours, 2,000 walls>"
    assert repr(solid) == "<Grid: 2 x 3 x 4, 6 neighbours, 24 walls>"
    assert max(thumbnail(wide).shape) <= 360
    assert (thumbnail(solid) == WALL_COLOUR).all()


def test_the_notebook_picture_has_the_walls_in_place():
    walls = np.array([[0, 1, 0], [0, 0, 1]], bool)
    pixels = thumbnail(lw.Grid(walls=walls))[::24, ::24]
    assert np.array_equal((pixels == WALL_COLOUR).all(axis=2), walls)
