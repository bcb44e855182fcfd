"""Each peer as a function of the walls, giving `ask(start, goal)` on a map that it has built."""

import math

import nano_astar
import numpy as np
import pyastar2d
import tcod.path
from pathfinding.core.diagonal_movement import DiagonalMovement
from pathfinding.core.grid import Grid as SlowGrid
from pathfinding.finder.a_star import AStarFinder
from w9_pathfinding import envs, pf

# Where a peer solves another problem than ours with 8 neighbours.
DIFFERENCES = {
    "pyastar2d": "prices diagonals at 1 and squeezes between walls",
    "tcod": "squeezes between walls, and prices diagonals at 99/70",
}


def nano(walls, diagonal):
    heuristic = "octile" if diagonal else "manhattan"
    return lambda start, goal: nano_astar.astar(walls, start, goal, heuristic, diagonal)


def pyastar(walls, diagonal):
    weights = np.where(walls, np.inf, 1).astype(np.float32)
    return lambda start, goal: pyastar2d.astar_path(weights, start, goal, allow_diagonal=diagonal)


def w9(walls, diagonal):
    moves = envs.DiagonalMovement
    grid = envs.Grid(
        np.where(walls, -1.0, 1.0).tolist(),
        diagonal_movement=moves.only_when_no_obstacle if diagonal else moves.never,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    finder = pf.AStar(grid)
    return lambda start, goal: finder.find_path(start[::-1], goal[::-1])


def libtcod(walls, diagonal):
    cost = (walls == 0).astype(np.int8)
    prices = {"cardinal": 70, "diagonal": 99 if diagonal else 0}
    return lambda start, goal: tcod.path.path2d(
        cost, start_points=[start], end_points=[goal], **prices
    )


def python_pathfinding(walls, diagonal):
    grid = SlowGrid(matrix=(walls == 0).astype(int).tolist())
    moves = DiagonalMovement.only_when_no_obstacle if diagonal else DiagonalMovement.never
    finder = AStarFinder(diagonal_movement=moves)

    def ask(start, goal):
        return finder.find_path(grid.node(*start[::-1]), grid.node(*goal[::-1]), grid)

    ask.grid = grid
    return ask


PEERS = {
    "nano-astar": nano,
    "pyastar2d": pyastar,
    "w9-pathfinding": w9,
    "tcod": libtcod,
    "python-pathfinding": python_pathfinding,
}
