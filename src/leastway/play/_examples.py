"""The ready-made maps."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from leastway.grid import Grid
from leastway.hexgrid import HexGrid

WALL = np.inf


class Example(NamedTuple):
    map: Grid | HexGrid
    start: tuple[int, int]
    goal: tuple[int, int]


def _drawn(text: str, kind: type[Grid | HexGrid] = Grid, **rules: Any) -> Example:
    rows = text.split()
    start, goal = (divmod("".join(rows).index(mark), len(rows[0])) for mark in "SG")
    legend = {".": 1, "S": 1, "G": 1, "3": 3, "5": 5, "#": WALL}
    return Example(kind(tiles=rows, legend=legend, **rules), start, goal)


def _wall_and_swamp() -> Example:
    return _drawn(
        """
        ................
        .....#....555...
        .....#...5555...
        .....#...5555...
        ..S..#...555..G.
        .....#..........
        .....#...####...
        ...###......#...
        ............#...
        ................
        """
    )


def _trap() -> Example:
    return _drawn(
        """
        ..............
        ....######....
        .........#....
        .........#....
        .S.......#..G.
        .........#....
        .........#....
        ....######....
        ..............
        """,
        diagonal=True,
    )


def _hexes() -> Example:
    return _drawn(
        """
        ......#........
        ..33..#...55...
        .333..#..555...
        ......#..55..G.
        .S...##...5....
        .....#...####..
        ..#........#...
        ..##...33......
        .......333.....
        """,
        HexGrid,
    )


def _empty() -> Example:
    return Example(Grid(walls=np.zeros((20, 32))), (10, 5), (10, 26))


def _maze(rows: int = 15, cols: int = 24) -> Example:
    """Dug depth first, and then given some loops."""
    random, walls = np.random.default_rng(3), np.ones((2 * rows + 1, 2 * cols + 1), bool)
    walls[1, 1], trail = False, [(1, 1)]
    while trail:
        row, col = trail[-1]
        beyond = [(row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)]
        if ways := [
            (r, c) for r, c in beyond if 0 < r < 2 * rows and 0 < c < 2 * cols and walls[r, c]
        ]:
            r, c = ways[random.integers(len(ways))]
            walls[r, c] = walls[(row + r) // 2, (col + c) // 2] = False
            trail.append((r, c))
        else:
            trail.pop()
    walls[2:-1:2, 1:-1:2] &= random.random((rows - 1, cols)) > 0.07
    return Example(Grid(walls=walls), (1, 1), (2 * rows - 1, 2 * cols - 1))


def _country(rows: int, cols: int, grain: float) -> Example:
    """Crags, woods and bogs that are about `grain` cells across."""
    random = np.random.default_rng(5)
    rock, wet = (_ranked_noise((rows, cols), grain * size, random) for size in (1, 1.5))
    costs = np.where(rock > 0.78, WALL, np.array([1, 3, 6])[np.digitize(wet, [0.7, 0.9])])
    grid = Grid(costs=costs, diagonal=True)
    ends = (rows // 6, cols // 12), (rows - rows // 6, cols - cols // 12)
    return Example(grid, *map(grid.nearest_free, ends))


def _ranked_noise(shape: tuple[int, int], grain: float, random: Any) -> NDArray[np.float64]:
    """Smooth, and spread evenly from 0 to 1."""
    waves = np.hypot(np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1]))
    spectrum = np.fft.rfft2(random.standard_normal(shape)) * np.exp(-((2 * grain * waves) ** 2))
    noise, shares = np.fft.irfft2(spectrum, shape), np.linspace(0, 1, 101)
    return np.interp(noise, np.quantile(noise, shares), shares)


EXAMPLES: dict[str, Callable[[], Example]] = {
    "A wall and a swamp": _wall_and_swamp,
    "A trap for the greedy": _trap,
    "Hexes": _hexes,
    "A maze": _maze,
    "Open country": lambda: _country(70, 110, 5),
    "A million cells": lambda: _country(1024, 1024, 24),
    "An empty sheet": _empty,
}
