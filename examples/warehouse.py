"""A fleet of robots fetches orders from the shelves of a warehouse, and takes them to the packers.

    python examples/warehouse.py [robots] [ticks]

Goals keep changing, so the fleet is a crowd, which plans one tick at a time.
"""

import sys

import numpy as np

import leastway as lw

ROWS, COLS = 22, 46
PACKERS = np.array([(row, col) for col in (0, COLS - 1) for row in range(2, ROWS, 4)])


def shelves():
    """Racks of 2 x 8 cells, between aisles that are two robots wide."""
    walls = np.zeros((ROWS, COLS), bool)
    for row in range(2, ROWS - 2, 4):
        for col in range(4, COLS - 8, 10):
            walls[row : row + 2, col : col + 8] = True
    return walls


class Warehouse:
    """Each robot drives to a shelf, picks up an order, drops it at a packer, and starts again."""

    def __init__(self, robots, seed=0):
        self.random = np.random.default_rng(seed)
        self.walls = walls = shelves()
        self.bays = np.argwhere(~walls & (np.roll(walls, 1, 0) | np.roll(walls, -1, 0)))
        self.goals = self.random.choice(self.bays, robots)
        self.is_loaded = np.zeros(robots, bool)
        self.deliveries = np.zeros(robots, int)
        starts = self.random.choice(np.argwhere(~walls), robots, replace=False)
        self.fleet = lw.Grid(walls=walls).crowd(starts, self.goals, seed)

    def tick(self):
        self.fleet.step()
        arrived = self.fleet.arrived
        dropping, picking = arrived & self.is_loaded, arrived & ~self.is_loaded
        self.deliveries += dropping
        self.is_loaded ^= arrived
        # Robots may share a goal: they queue for it.
        self.goals[picking] = self.random.choice(PACKERS, picking.sum())
        self.goals[dropping] = self.random.choice(self.bays, dropping.sum())
        self.fleet.set_goals(arrived, self.goals[arrived])

    def __str__(self):
        floor = np.where(self.walls, "#", ".")
        floor[tuple(PACKERS.T)] = "P"
        floor[tuple(self.fleet.positions.T)] = np.where(self.is_loaded, "@", "o")
        return "\n".join(map("".join, floor))


def main(robots=80, ticks=1000):
    warehouse = Warehouse(robots)
    for _ in range(ticks):
        warehouse.tick()
    print(warehouse)
    print("# shelf, P packer, o empty robot, @ loaded robot")
    made = warehouse.deliveries
    print(f"{made.sum():,} deliveries in {ticks:,} ticks; {made.min()} to {made.max()} a robot")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:3]))
