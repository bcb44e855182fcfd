"""Trips through stops, single steps and the reason for no path."""

import math
from functools import partial
from itertools import pairwise

import numpy as np
from pathfinding.core.diagonal_movement import DiagonalMovement

import leastway as lw
from benchmarks import maps
from benchmarks.grid_peers import nano, python_pathfinding
from benchmarks.harness import Row, best_time, duration, versus


def run(data):
    tile_map = maps.tile_maps(data)[0]
    grid = lw.Grid(walls=tile_map.walls, diagonal=True)
    stops = [start for start, _ in tile_map.queries[::5]]
    yield trip(tile_map, grid, stops)
    yield steps(tile_map, grid, stops)
    yield reason(tile_map)


def trip(tile_map, grid, stops):
    ask = nano(tile_map.walls, True)

    def theirs():
        return [ask(*leg) for leg in pairwise(stops)]

    length = sum(math.dist(*step) for leg in theirs() for step in pairwise(leg[0]))
    assert math.isclose(grid.path_via(stops).cost, length)
    work = f"`path_via` {len(stops)} stops on {tile_map.name}, against nano-astar leg by leg"
    return versus(work, best_time(theirs), best_time(partial(grid.path_via, stops)))


def steps(tile_map, grid, cells):
    peer = python_pathfinding(tile_map.walls, True).grid
    rule = DiagonalMovement.only_when_no_obstacle

    def theirs():
        for row, col in cells:
            node = peer.node(col, row)
            [(near, peer.calc_cost(node, near)) for near in peer.neighbors(node, rule)]

    ours = best_time(lambda: list(map(grid.steps, cells)), 50)
    work = "`steps` of one cell, against python-pathfinding's neighbours and costs"
    return versus(work, best_time(theirs, 50) / len(cells), ours / len(cells))


def reason(tile_map):
    """The goal is a cell apart from the rest, which a first query has found out."""
    walls = np.pad(tile_map.walls, (2, 0), constant_values=1)
    walls[0, 0] = 0
    grid, start = lw.Grid(walls=walls), tuple(np.argwhere(walls == 0)[-1].tolist())
    assert "separate regions" in grid.path(start, (0, 0)).reason
    bare = best_time(lambda: [grid.path(start, (0, 0)) for _ in range(100)], 50) / 100
    worded = best_time(lambda: [grid.path(start, (0, 0)).reason for _ in range(100)], 50) / 100
    work = "A refused query with its `reason` read, over the query alone"
    return Row(work, worded / bare, detail=f"{duration(worded)} and {duration(bare)}")
