"""A round robot crosses a flat. A point could slip through the hatch; the robot takes the doors.

pip install ".[plot]"
python examples/robot.py [picture.png]
"""

import math
import sys

import matplotlib.pyplot as plt
import numpy as np

import leastway as lw

CELL = 0.05  # all lengths are in metres
RADIUS = 0.25
START, GOAL = (1.0, 1.0), (11.0, 1.0)  # x, y

# Rectangles, as left, top, right and bottom.
ROOMS = [(0.1, 0.1, 5.9, 3.9), (6.1, 0.1, 11.9, 3.9), (0.1, 4.1, 8.4, 6.9), (8.6, 4.1, 11.9, 6.9)]
OPENINGS = [
    (3.8, 3.9, 4.8, 4.1),
    (8.4, 5.4, 8.6, 6.4),
    (10.4, 3.9, 11.4, 4.1),
    (5.9, 0.8, 6.1, 1.2),
]
FURNITURE = [
    (1.8, 1.5, 3.4, 2.5),
    (5.8, 4.1, 6.8, 5.5),
    (8.4, 1.8, 10.6, 2.6),
    (0.1, 5.9, 2.6, 6.9),
]


def floor_plan():
    walls = np.ones(cell(12, 7), bool)
    for rectangles, is_wall in (ROOMS + OPENINGS, False), (FURNITURE, True):
        for left, top, right, bottom in rectangles:
            (first_row, first_col), (end_row, end_col) = cell(left, top), cell(right, bottom)
            walls[first_row:end_row, first_col:end_col] = is_wall
    return walls


def cell(x, y):
    return round(y / CELL), round(x / CELL)


def plan(walls):
    """The robot's own map, its path, and the path that a point would take."""
    grid = lw.Grid(walls=walls, diagonal=True, spacing=CELL)
    # One cell's diagonal more covers the walls' corners, and legs that pass between centres.
    roomy = grid.inflated(RADIUS + CELL * math.sqrt(2), margin=0.4)
    ends = cell(*START), cell(*GOAL)
    return roomy, roomy.path(*ends, any_angle=True), grid.path(*ends, any_angle=True)


def main(picture=None):
    walls = floor_plan()
    roomy, path, point = plan(walls)
    length = CELL * np.linalg.norm(np.diff(path.nodes, axis=0), axis=1).sum()
    print(f"The robot drives {length:.1f} m; a point would go {point.cost:.1f} m.")

    figure, axes = plt.subplots(figsize=(10, 6), layout="constrained")
    shades = np.where(walls, 12, np.minimum(roomy[:], 5))
    axes.imshow(shades, cmap="Greys", vmin=1, extent=(0, 12, 7, 0))
    for route, label, style in (point, "a point", "C1--"), (path, "the robot", "C0.-"):
        axes.plot(*CELL * (route.nodes[:, ::-1].T + 0.5), style, label=label)
    for center in CELL * (path.nodes[[0, len(path) // 2, -1], ::-1] + 0.5):
        axes.add_patch(plt.Circle(center, RADIUS, alpha=0.5))
    axes.set(xlabel="metres", title="Grey is too near a wall; the fading band costs extra")
    axes.legend(loc="lower left")
    if picture:
        figure.savefig(picture)
    else:
        plt.show()
    plt.close(figure)


if __name__ == "__main__":
    main(*sys.argv[1:2])
